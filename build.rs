fn main() {
    // The built-in mods are embedded, and Cargo does not see that by itself.
    println!("cargo::rerun-if-changed=mods");
}
