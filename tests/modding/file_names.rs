//! Names that other systems cannot hold, and names whose accents macOS has decomposed.

use crate::common::{ARROWS, Scratch};
use crate::sharing::{RULES, entries, with_folder, zip, zip_of};
use crate::with_mod;

const COMPOSED: &str = "w\u{fc}rfel";
const DECOMPOSED: &str = "wu\u{308}rfel";

/// A zip can hold any name, whatever system the test runs on.
fn with_zip(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("thing.zip", zip("", &Vec::from_iter(names.iter().map(|&name| (name, "return {}")))));
    scratch
}

#[test]
fn a_name_that_another_system_cannot_hold_plays_but_does_not_travel() {
    let (long, twins) = ("é".repeat(128), [COMPOSED, DECOMPOSED]);
    for (names, words) in [
        (&["aux.lua"][..], ["`aux.lua`", "`aux` for a device"]),
        (&["docs/Nul .tar.gz"], ["`docs/Nul .tar.gz`", "device"]),
        (&["com¹/a.txt", "com¹/b.txt"], ["`com¹`", "1 problem"]),
        (&["LPT9"], ["`LPT9`", "device"]),
        (&["why?.txt"], ["`why?.txt`", "no `?`"]),
        (&["\"a\"/b"], ["`\"a\"`", "no `\"`"]),
        (&["notes."], ["`notes.`", "at the end"]),
        (&["old /a.txt"], ["`old `", "at the end"]),
        (&[&long], ["éé", "255 bytes"]),
        (&["Deck.lua", "deck.lua"], ["`Deck.lua` and `deck.lua`", "letter case"]),
        (&["Lib/a.lua", "lib/b.lua"], ["`Lib` and `lib`", "letter case"]),
        (&["Levels", "levels/1.txt"], ["`Levels` and `levels`", "letter case"]),
        (&["Ä.txt", "a\u{308}.txt"], ["Ä.txt", "letter case"]),
        (&["straße", "STRASSE"], ["straße", "letter case"]),
        (&twins, [COMPOSED, "accents"]),
    ] {
        let scratch = with_zip(names);
        scratch.run("check thing.zip").exits(1).says(&words).says(&["rename"]);
        scratch.run("pack thing.zip -o out.zip").exits(1).says(&words[..1]);
        scratch.run("new copy --from thing.zip").exits(1).says(&words[..1]);
        assert_eq!(entries(&scratch, ""), ["thing.zip"]);
        scratch.play("thing.zip --save", &ARROWS);
        scratch.run("replay 1 --verify").succeeds();
    }
}

#[test]
fn names_that_only_look_wrong_travel() {
    let names =
        ["auxiliary.lua", "com10.lua", "my.con", "a b.txt", "a/Deck.lua", "b/deck.lua", ".aux?", "aux.bak"];
    with_zip(&names).run("pack thing.zip -o out.zip").succeeds();
    let scratch = Scratch::new();
    scratch.write("thing.zip", zip("", &[("why?.txt", ""), (".gitignore", "why*")]));
    scratch.run("pack thing.zip -o out.zip").succeeds();
}

#[test]
fn a_mods_own_name_has_to_travel_too() {
    let scratch = with_mod("name = 'con'", "");
    scratch.run("pack con -o out.zip").exits(1).says(&["mod.toml:2", "another `name`"]);
    scratch.run("web con -o out.html").exits(1).says(&["another `name`"]);
    scratch.run("--mod con").succeeds();
    for folder in ["aux", "Nul!", "why?", "'game.'", "prn/game"] {
        scratch.run(&format!("new games/{folder}")).exits(1).says(&["could not be shared"]);
    }
    assert_eq!(entries(&scratch, ""), ["mods"]);
}

#[test]
fn install_keeps_every_file_or_refuses() {
    for names in [&["Deck.lua", "deck.lua"][..], &["Lib/a.lua", "lib/b.lua"], &["aux.lua"], &["notes."]] {
        let scratch = with_zip(names);
        let ran = scratch.run("install thing.zip").says(&["rename"]);
        let expected = if ran.status == 0 { names.len() + 3 } else { 0 };
        assert_eq!(entries(&scratch, "home/mods/thing").len(), expected);
        assert!(ran.status == 0 || !cfg!(target_os = "linux"), "{ran:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn check_names_the_stray_files_that_only_linux_can_hold() {
    use std::os::unix::ffi::OsStrExt;
    for name in [&b"12:30.txt"[..], b"a\\b", b"a\tb", b"caf\xe9.txt"] {
        let scratch = with_folder("thing");
        std::fs::write(scratch.path("thing").join(std::ffi::OsStr::from_bytes(name)), "").unwrap();
        scratch.run("check thing").exits(1).says(&["cannot be shared"]);
        scratch.run("./thing").succeeds();
    }
}

/// The files of a mod that spells `asked` what its disk spells `stored`.
fn accented(asked: &str, stored: &str) -> [(String, String); 4] {
    let rules = format!(
        "local word = require('{asked}')\nassert(word == require('{stored}'))
        return {{ spawn = function() return 2 end, status = function() return word[1] .. options.pack end }}"
    );
    [
        (
            "mod.toml".into(),
            format!("api = 1\n[options]\npack = {{ default = '{asked}/a.txt', file = true }}"),
        ),
        ("rules.lua".into(), rules),
        (format!("{stored}.lua"), "return { 'six' }".into()),
        (format!("{stored}/a.txt"), " sides".into()),
    ]
}

#[test]
fn an_accent_is_found_however_it_is_encoded() {
    for (asked, stored) in [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED), (DECOMPOSED, DECOMPOSED)] {
        let scratch = Scratch::new();
        let files = accented(asked, stored).map(|(name, text)| (format!("{stored}/{name}"), text));
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch.write("sent.zip", zip_of(&files));
        scratch.run("install sent.zip").succeeds();
        for module in ["sent.zip", stored, "wurfel"] {
            assert_eq!(scratch.end(&format!("{module} --save"), &ARROWS)["status"], "six sides");
        }
        // All of these are the same game, and it keeps the names that it has always had.
        scratch.play(&format!("wurfel --save --set pack={stored}/{stored}/a.txt"), &[]);
        assert_eq!(scratch.json("history").as_array().unwrap().len(), 1);
        scratch.write("game.json", scratch.run("export 1").says(&[&format!("\"{stored}.lua\"")]).out);
        scratch.run("replay game.json --verify").succeeds();
    }
}

#[test]
fn a_zip_need_not_say_that_its_names_are_utf_8() {
    let mut bytes = zip_of(&accented(COMPOSED, DECOMPOSED));
    for (signature, flags) in [(b"PK\x03\x04", 7), (b"PK\x01\x02", 9)] {
        let starts = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at..].starts_with(signature)));
        starts.into_iter().for_each(|start| bytes[start + flags] = 0);
    }
    let scratch = Scratch::new();
    scratch.write("sent.zip", bytes);
    assert_eq!(scratch.json("sent.zip")["status"], "six sides");
}

#[test]
fn a_gitignore_matches_an_accent_however_it_is_encoded() {
    let scratch = with_folder("thing");
    scratch.write("thing/.gitignore", format!("{COMPOSED}.lua"));
    scratch.write(&format!("thing/{DECOMPOSED}.lua"), RULES);
    scratch.run("install thing").succeeds();
    assert_eq!(entries(&scratch, "home/mods/thing"), [".installed", "mod.toml", "rules.lua"]);
}
