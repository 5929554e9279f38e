//! Compiles Lua, and makes room for it on the main thread's stack.

use std::env;

/// The folder of `portable.h` and `counting.h`.
const HEADERS: &str = "src/script/lua";
/// The main thread runs Lua, and has this much stack on Linux and macOS. On Windows it would have 1 MiB.
const STACK_SIZE: usize = 8 << 20;

fn main() {
    // The built-in mods are embedded, and Cargo does not see that by itself.
    println!("cargo::rerun-if-changed=mods");
    // The script that builds the web runtime compiles Lua itself.
    let target = env::var("TARGET").unwrap_or_default();
    if !target.starts_with("wasm32") {
        compile_lua();
    }
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg=/STACK:{STACK_SIZE}");
    } else if target.contains("windows") {
        println!("cargo::rustc-link-arg=-Wl,--stack,{STACK_SIZE}");
    }
}

/// mlua could do this too, but not with `portable.h`, which makes a game the same on every system.
fn compile_lua() {
    println!("cargo::rerun-if-changed={HEADERS}/portable.h");
    println!("cargo::rerun-if-changed={HEADERS}/counting.h");
    let flags = format!("{} -I{HEADERS} -DLUA_USER_H=<counting.h>", env::var("CFLAGS").unwrap_or_default());
    // SAFETY: there is no other thread yet.
    unsafe { env::set_var("CFLAGS", flags) };
    let mut build = lua_src::Build::new();
    if env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        // This is fast enough to play, and keeps the first `cargo run` short.
        build.opt_level("1");
    }
    let lua = build.build(lua_src::Lua54);
    println!("cargo::rustc-link-search=native={}", lua.lib_dir().display());
    // mlua is linked after this crate, by which time the linker would have dropped the parts that only mlua uses.
    println!("cargo::rustc-link-lib=static:+whole-archive=lua5.4");
}
