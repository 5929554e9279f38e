//! `new`, `pack`, `install` and `remove`.

use std::fs;
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::common::Scratch;
use crate::read;

pub const MANIFEST: &str = "api = 1";
pub const RULES: &str = "return { spawn = function() return 2 end }";

pub fn with_folder(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write(&format!("{folder}/mod.toml"), MANIFEST);
    scratch.write(&format!("{folder}/rules.lua"), RULES);
    scratch
}

/// A zip with a mod in the folder `root`, and the `other` files.
pub fn zip(root: &str, other: &[(&str, &str)]) -> Vec<u8> {
    let own = [(format!("{root}mod.toml"), MANIFEST), (format!("{root}rules.lua"), RULES)];
    let files = own.into_iter().chain(other.iter().map(|&(name, text)| (name.to_owned(), text)));
    zip_of(&Vec::from_iter(files.map(|(name, text)| (name, text.to_owned()))))
}

/// A zip with just these files.
pub fn zip_of(files: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn entries(scratch: &Scratch, folder: &str) -> Vec<String> {
    let found = fs::read_dir(scratch.path(folder)).into_iter().flatten();
    let mut names: Vec<String> =
        found.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_new_mod_works_and_so_do_its_commented_ideas() {
    let scratch = Scratch::new();
    scratch.run("new 'games/My Café'").succeeds().says(&["tilemod --mod \"games/My Café\""]);
    scratch.run("check 'games/My Café'").succeeds().says(&["2 cases"]);
    assert_eq!(scratch.json("--mod 'games/My Café'")["mod"], "my-cafe");
    let file = |name| format!("games/My Café/{name}");
    let manifest = read(&scratch, &file("mod.toml"));
    assert!(
        scratch.path(&file(manifest.lines().next().unwrap().strip_prefix("#:schema ").unwrap())).is_file()
    );

    let manifest = manifest.replace("# walls", "walls").replace("# -1", "-1").replace("# bomb", "bomb");
    let rules = read(&scratch, &file("rules.lua"))
        .replace("-- function", "function")
        .replace("--  ", "")
        .replace("-- end", "end");
    scratch.write(&file("mod.toml"), manifest);
    scratch.write(&file("rules.lua"), rules);
    scratch.write(
        &file("tests.toml"),
        "[[case]]\nboard = '2 -1 . 4'\nplay = ['action bomb', 'left']\nexpect = '. -1 4 .'",
    );
    scratch.run("check 'games/My Café'").succeeds();
}

#[test]
fn new_from_a_mod_renames_it() {
    let scratch = Scratch::new();
    scratch.run("new mods/fibs --from fibonacci").succeeds();
    scratch.run("new mods/again --from fibs").succeeds();
    let end = scratch.end("--mod again --board '2 3'", &["left"]);
    assert_eq!((&end["mod"], &end["gained"]), (&"again".into(), &5.into()));
    assert_eq!(read(&scratch, "mods/again/mod.toml").matches("#:schema").count(), 1);
    scratch.run("new classic").succeeds().says(&["built-in mod `classic` has the same name"]);
}

#[test]
fn a_homepage_is_a_web_address_and_no_part_of_the_rules() {
    let scratch = Scratch::new();
    scratch.write_mod("", "");
    let moves = scratch.end("--mod mine --save --seed 1", &["left", "down"])["moves"].clone();
    scratch.write_mod("homepage = 'https://example.com/mine?a#b'", "");
    assert_eq!(scratch.json("--mod mine --save")["moves"], moves);
    let mods = scratch.json("mods");
    let mine = mods.as_array().unwrap().iter().find(|it| it["name"] == "mine").unwrap();
    assert_eq!(mine["homepage"], "https://example.com/mine?a#b");
    for wrong in
        ["javascript:alert(1)//https://a", "example.com", "https://", "http://a b", "https://a\\u001b"]
    {
        scratch.write_mod(&format!("homepage = \"{wrong}\""), "");
        scratch.run("check mine").exits(1).says(&["mod.toml:2", "not a web address"]);
    }
}

#[test]
fn new_overwrites_nothing() {
    let scratch = Scratch::new();
    for (folder, file) in [("a", "a/notes.txt"), ("b", "b/.luarc.json"), ("c", "c")] {
        scratch.write(file, "mine");
        scratch.run(&format!("new {folder}")).exits(1).says(&["already exists"]);
        assert_eq!(read(&scratch, file), "mine");
    }
    scratch.write("fresh/.git/HEAD", "");
    scratch.run("new fresh").succeeds();
    scratch.run("new other --from nothing").exits(1);
    assert!(!scratch.path("other").exists());
}

#[test]
fn packing_is_reproducible_and_leaves_out_earlier_packs() {
    let scratch = with_folder("thing-main");
    for output in ["first.zip", "thing-main/inside.zip", "thing-main/inside.bin", "thing-main/inside.bin"] {
        scratch.run(&format!("pack thing-main -o {output}")).succeeds();
    }
    for clutter in [".DS_Store", "rules.lua.bak", "mod.BAK", "lib/#deck.lua#"] {
        scratch.write(&format!("thing-main/{clutter}"), "clutter");
    }
    fs::File::options()
        .write(true)
        .open(scratch.path("thing-main/rules.lua"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    scratch.run("pack thing-main").succeeds();
    assert_eq!(
        fs::read(scratch.path("thing-main.zip")).unwrap(),
        fs::read(scratch.path("first.zip")).unwrap()
    );
    assert_eq!(scratch.json("--mod first.zip")["mod"], "thing-main");
}

#[test]
fn pack_writes_over_nothing_else_and_packs_nothing_broken() {
    let scratch = with_folder("thing");
    scratch.write("thing.zip", zip("thing/", &[]));
    scratch.run("pack classic").succeeds();
    for output in ["thing.zip", "classic.zip", "thing/rules.lua"] {
        let before = fs::read(scratch.path(output)).unwrap();
        scratch.run(&format!("pack thing -o {output}")).exits(1).says(&["not an earlier pack"]);
        assert_eq!(fs::read(scratch.path(output)).unwrap(), before);
    }
    scratch.write("thing/rules.lua", "not Lua");
    scratch.run("pack thing -o broken.zip").exits(1).says(&["not packed"]);
    assert!(!scratch.path("broken.zip").exists());
}

#[test]
fn zips_install_as_people_make_them() {
    let clutter =
        [("__MACOSX/a/._mod.toml", "x"), ("a/README.md", "x"), ("a/thing/rules.lua:Zone.Identifier", "x")];
    for (file, bytes) in [
        ("thing.zip", zip("", &[])),
        ("Thing (1).zip", zip("./", &[])),
        ("main.zip", zip("thing-master/", &[("thing-master/.git/HEAD", "x")])),
        ("a.zip", zip("a/thing/", &clutter)),
        ("b.zip", zip("v: 2/thing/", &[("/x", "x"), ("../x", "x"), ("docs/12:30\x1b.png", "x")])),
        ("c.zip", zip("thing/", &[("thing/rules.lua.bak", "x"), ("thing/#rules.lua#", "x")])),
        ("windows.ZIP", zip("a\\thing\\", &[])),
    ] {
        let scratch = Scratch::new();
        scratch.write(file, bytes);
        scratch.run(&format!("install '{file}'")).succeeds().says(&["tilemod --mod thing"]);
        assert_eq!(entries(&scratch, "home/mods/thing"), [".installed", "mod.toml", "rules.lua"]);
        scratch.run("remove thing").succeeds();
        assert_eq!(entries(&scratch, "home/mods"), [""; 0]);
    }
}

#[test]
fn a_folder_installs_from_inside_its_wrapping() {
    let scratch = with_folder("download/thing-master");
    (0..2_100).for_each(|number| scratch.write(&format!("download/pictures/{number}"), ""));
    scratch.run("install download").succeeds();
    assert_eq!(entries(&scratch, "home/mods"), ["thing"]);
}

#[test]
fn a_bad_zip_leaves_nothing() {
    let many: Vec<String> = (0..2_000).map(|number| format!("thing/{number}")).collect();
    for (bytes, cause) in [
        (zip("thing/", &[("thing/../../../outside", "x")]), "not a path inside the mod"),
        (zip("", &[("/outside", "x")]), "not a path inside the mod"),
        (zip("thing/", &[("thing/c:outside", "x")]), "not a path inside the mod"),
        (zip("thing/", &[("thing/\x1b[2J", "x")]), "not a path inside the mod"),
        (
            zip("thing/", &[("thing/big", &"0".repeat(32 << 20))]),
            "too big for a mod: its largest file is `big`",
        ),
        (zip("thing/", &many.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>()), "too big"),
        (zip("thing/", &[("thing/a", "x"), ("thing/a/b", "x")]), "cannot copy bad.zip"),
        (zip("thing/", &[("thing/a/b", "x"), ("thing\\a\\b", "y")]), "two files of the same name"),
        (
            zip("thing/", &[("thing/tests.toml", "[[case]]\nwon = true")]),
            if cfg!(windows) { r#"tilemod check "bad.zip\thing""# } else { "tilemod check bad.zip/thing" },
        ),
        (zip("thing/", &[])[..100].to_vec(), "not a zip"),
    ] {
        let scratch = Scratch::new();
        scratch.write("bad.zip", bytes);
        scratch.run("install bad.zip").exits(1).says(&[cause]);
        assert!(entries(&scratch, "home/mods").is_empty() && entries(&scratch, "home").len() <= 1, "{cause}");
    }
}

#[test]
fn a_file_that_is_no_mod_is_not_called_a_broken_zip() {
    let scratch = Scratch::new();
    scratch.write("thing.tar.gz", b"\x1f\x8b\x08");
    scratch.write("download", &zip("thing/", &[])[..100]);
    for command in ["install", "check", "--mod"] {
        let said =
            scratch.run(&format!("{command} thing.tar.gz")).exits(1).says(&["thing.tar.gz is not a mod"]);
        assert!(!said.err.contains("not a zip"));
        scratch.run(&format!("{command} ./download")).exits(1).says(&["not a zip, or not all of one"]);
    }
}

#[test]
fn replacing_takes_force_and_keeps_edits() {
    let scratch = with_folder("thing");
    scratch.run("install thing").succeeds();
    scratch.run("install thing").exits(1).says(&["--force"]);
    scratch.run("install thing --force").succeeds();
    assert_eq!(entries(&scratch, "home/mods"), ["thing"]);
    scratch.write("home/mods/thing/rules.lua", "-- my edit");
    scratch.run("install thing --force").succeeds().says(&[".removed"]);
    assert_eq!(read(&scratch, "home/mods/.removed/thing/rules.lua"), "-- my edit");
    assert_eq!(read(&scratch, "home/mods/thing/rules.lua"), RULES);
    scratch.write("home/mods/thing/.git/HEAD", "my history");
    scratch.run("remove thing").succeeds();
    assert_eq!(read(&scratch, "home/mods/.removed/thing-2/.git/HEAD"), "my history");
    scratch.run("--mod thing").succeeds();
}

#[test]
fn a_dropped_folder_appears_and_is_never_deleted() {
    let scratch = with_folder("home/mods/My Thing");
    scratch.run("--mod my-thing").succeeds();
    scratch.run("remove my-thing").succeeds();
    scratch.run("--mod my-thing").exits(1);
    assert_eq!(read(&scratch, "home/mods/.removed/My Thing/rules.lua"), RULES);
}

#[test]
fn install_takes_no_other_mods_folder() {
    let scratch = with_folder("thing");
    scratch.write("home/mods/thing/mod.toml", "api = 1\nname = 'other'");
    scratch.run("install thing --force").exits(1).says(&["in the way"]);
}

#[cfg(unix)]
#[test]
fn links_are_not_followed() {
    use std::os::unix::fs::symlink;
    let scratch = with_folder("thing");
    scratch.write("secret", "x");
    symlink(scratch.path("secret"), scratch.path("thing/link")).unwrap();
    scratch.run("install thing").succeeds();
    assert!(!scratch.path("home/mods/thing/link").exists());
    symlink(scratch.path("thing"), scratch.path("home/mods/linked")).unwrap();
    scratch.run("remove linked").succeeds();
    assert_eq!(entries(&scratch, "home/mods"), ["thing"]);
    assert_eq!(read(&scratch, "thing/rules.lua"), RULES);
}

#[test]
fn remove_takes_only_installed_names() {
    let scratch = with_folder("mods/thing");
    scratch.run("remove thing").exits(1).says(&["not installed"]);
    scratch.run("remove classic").exits(1).says(&["built in"]);
    scratch.run("remove ../../mods/thing").exits(1).says(&["unknown installed mod"]);
    assert_eq!(read(&scratch, "mods/thing/rules.lua"), RULES);
}

#[test]
fn a_name_that_hides_another_is_pointed_out() {
    with_folder("mods/thing").run("install mods/thing").succeeds().says(&["leads to mods"]);
    let scratch = with_folder("classic");
    scratch.run("install classic").succeeds().says(&["hides the built-in `classic`"]);
    scratch.run("check classic").succeeds().says(&["write ./classic"]);
}

#[test]
fn a_local_folder_with_a_built_in_name_is_pointed_out_if_it_plays_differently() {
    let scratch = Scratch::new();
    scratch.write("mods/classic/mod.toml", include_str!("../../mods/classic/mod.toml"));
    scratch.write("mods/classic/rules.lua", include_str!("../../mods/classic/rules.lua"));
    assert_eq!(scratch.run("--mod classic").succeeds().err, "");
    scratch.write("mods/classic/rules.lua", RULES);
    for command in ["--mod classic --json", "", "sim --mod classic --games 1", "daily --mod classic --plain"]
    {
        scratch.run(command).succeeds().says(&["Not the built-in `classic`", "./mods"]);
    }
}

#[test]
fn a_zip_is_installed_without_what_it_ignores() {
    let other = [
        ("a/.gitignore", "*.env\n*.lua\nbig/"),
        ("a/thing/.gitignore", "!sample.env"),
        ("a/thing/prod.env", "x"),
        ("a/thing/sample.env", "x"),
        ("a/thing/notes.lua", "x"),
        ("a/thing/big/film", &"0".repeat(33 << 20)),
    ];
    let scratch = Scratch::new();
    scratch.write("a.zip", zip("a/thing/", &other));
    scratch.run("install a.zip").succeeds().says(&["Left out by .gitignore: big/film, notes.lua, prod.env"]);
    assert_eq!(entries(&scratch, "home/mods/thing"), [".installed", "mod.toml", "rules.lua", "sample.env"]);
}

#[cfg(unix)]
#[test]
fn a_pack_that_cannot_be_written_leaves_the_earlier_one_whole() {
    let scratch = with_folder("thing");
    scratch.run("pack thing").succeeds();
    let before = fs::read(scratch.path("thing.zip")).unwrap();
    scratch.write("thing/picture", vec![b'x'; 100_000]);
    let limited = "trap '' XFSZ; ulimit -f 20; exec \"$0\" pack thing";
    let mut pack = std::process::Command::new("sh");
    pack.args(["-c", limited, crate::common::BINARY]).current_dir(scratch.path(""));
    let output = pack.env("TILEMOD_HOME", scratch.path("home")).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write thing.zip"), "{output:?}");
    assert_eq!(fs::read(scratch.path("thing.zip")).unwrap(), before);
    assert_eq!(entries(&scratch, ""), ["thing", "thing.zip"]);
}

#[test]
fn an_install_that_was_killed_between_its_renames_leaves_a_mod_and_can_be_repeated() {
    let scratch = with_folder("thing");
    scratch.run("install thing").succeeds();
    fs::rename(scratch.path("home/mods/thing"), scratch.path("home/mods/thing+")).unwrap();
    assert_eq!(scratch.json("mods").as_array().unwrap().iter().filter(|it| it["name"] == "thing").count(), 1);
    scratch.run("install thing --force").succeeds();
    assert_eq!(entries(&scratch, "home/mods"), ["thing"]);
}
