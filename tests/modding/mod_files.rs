//! A mod's files: which of them go into a game, a zip or a copy, and the encodings that they may be saved in.

use std::fs;

use crate::common::{ARROWS, Scratch};
use crate::with_mod;

const PACK_OPTION: &str = "[options]\npack = { default = 'a.txt', file = true }";
const SHOWS_PACK: &str = "function rules.status() return options.pack end";

fn write(scratch: &Scratch, files: &[(&str, &str)]) {
    files.iter().for_each(|(name, text)| scratch.write(&format!("mods/mine/{name}"), text));
}

fn exported(scratch: &Scratch, id: u32) -> Vec<String> {
    let export = scratch.run(&format!("export {id}")).succeeds().replies().remove(0);
    export["files"].as_object().unwrap().keys().cloned().collect()
}

/// The files in the mod's zip, each of which `pack` must have listed.
fn packed(scratch: &Scratch) -> Vec<String> {
    let said = scratch.run("pack mine").succeeds().out;
    let zip = zip::ZipArchive::new(fs::File::open(scratch.path("mine.zip")).unwrap()).unwrap();
    let names: Vec<String> = zip.file_names().map(|name| name.unwrap().replace("mine/", "")).collect();
    assert!(names.iter().all(|name| said.contains(&format!("  {name} ("))), "{said}");
    names
}

#[test]
fn a_game_holds_only_what_its_rules_can_use() {
    let scratch =
        with_mod(&format!("{PACK_OPTION}\n[presets]\nB = {{ options = {{ pack = 'b.txt' }} }}"), "");
    let used = ["a.txt", "b.txt", "lib/deck.lua"];
    let stray = ["c.txt", "id_rsa", "README.md", "tests.toml", "game.json", "old.v1.lua", "secret.lua"];
    used.iter().chain(&stray).for_each(|name| write(&scratch, &[(name, "")]));
    write(&scratch, &[(".gitignore", "secret.lua")]);
    scratch.play("--mod mine --save", &ARROWS);
    assert_eq!(exported(&scratch, 1), ["a.txt", "b.txt", "lib/deck.lua", "mod.toml", "rules.lua"]);
}

#[test]
fn no_stray_file_changes_the_rules_or_stops_the_game() {
    let scratch = with_mod("", "");
    let moves = scratch.end("--mod mine --save --seed 1", &ARROWS)["moves"].clone();
    let verified = scratch.run("replay 1 --verify").out;
    write(&scratch, &[("TODO.md", "ideas")]);
    (0..2_100).for_each(|number| write(&scratch, &[(&format!("shots/{number}.png"), "")]));
    fs::File::create(scratch.path("mods/mine/film.mp4")).unwrap().set_len(40 << 20).unwrap();
    assert_eq!(scratch.json("--mod mine --save")["moves"], moves);
    scratch.play("--mod mine --save --seed 1", &ARROWS);
    let rules = |said: &str| said.split("(rules ").nth(1).unwrap()[..8].to_owned();
    assert_eq!(rules(&scratch.run("replay 2 --verify").out), rules(&verified));
    scratch.run("pack mine").exits(1).says(&["its largest file is `film.mp4`", ".gitignore"]);
}

#[test]
fn another_file_of_the_mod_goes_only_into_the_games_that_choose_it() {
    let scratch = with_mod(PACK_OPTION, SHOWS_PACK);
    write(&scratch, &[("a.txt", "usual"), ("more/b.txt", "other")]);
    scratch.play("--mod mine --save --set pack=mods/mine/more/b.txt", &ARROWS);
    assert_eq!(exported(&scratch, 1), ["a.txt", "mod.toml", "more/b.txt", "rules.lua"]);
    assert_ne!(scratch.json("--mod mine --save --set pack=more/b.txt")["moves"], 0);
    write(&scratch, &[("more/b.txt", "edited")]);
    assert_eq!(scratch.json("--mod mine --save --set pack=more/b.txt")["status"], "edited");
    assert_eq!(scratch.json("resume 1")["status"], "other");
}

#[test]
fn a_game_that_was_saved_with_stray_files_goes_on_and_is_exported_without_them() {
    let scratch = with_mod(PACK_OPTION, SHOWS_PACK);
    write(&scratch, &[("a.txt", "usual"), ("b.txt", "other")]);
    scratch.write("home/saves.db", include_bytes!("../game/fixtures/saves-format-3-stray-files.db"));
    assert_eq!(exported(&scratch, 1), ["a.txt", "mod.toml", "rules.lua"]);
    assert_eq!(exported(&scratch, 2), ["a.txt", "b.txt", "mod.toml", "rules.lua"]);
    for pack in ["a.txt", "b.txt"] {
        assert_eq!(scratch.json(&format!("--mod mine --save --set pack={pack}"))["moves"], 2);
    }
}

#[test]
fn pack_install_and_new_obey_every_gitignore_of_the_repository() {
    let scratch = with_mod("", "");
    scratch.write(".git/info/exclude", "diary.txt");
    scratch.write(".gitignore", "*.env\n/mods/mine/drafts/\n/LICENSE");
    // As PowerShell writes it.
    let utf16: Vec<u8> = "\u{feff}id_rsa\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("mods/mine/.gitignore", utf16);
    write(&scratch, &[("docs/.gitignore", "!sample.env\n*.psd")]);
    let kept = ["LICENSE", "art.psd", "docs/sample.env"];
    let ignored = ["diary.txt", "docs/art.psd", "docs/id_rsa", "drafts/x.lua", "id_rsa", "prod.env"];
    kept.iter().chain(&ignored).for_each(|name| write(&scratch, &[(name, "x")]));
    assert_eq!(packed(&scratch), [&kept[..], &["mod.toml", "rules.lua"]].concat());
    scratch.run("install mods/mine").succeeds().says(&["Left out by .gitignore: diary.txt, docs/art.psd"]);
    scratch.run("new copy --from mine").succeeds();
    for folder in ["home/mods/mine", "copy"] {
        let is_there = |name: &&str| scratch.path(&format!("{folder}/{name}")).exists();
        assert!(kept.iter().all(is_there) && !ignored.iter().any(is_there), "{folder}");
    }
}

#[test]
fn a_repository_that_ignores_the_whole_mod_has_no_say() {
    let scratch = with_mod("", "");
    scratch.write(".git/HEAD", "");
    scratch.write(".gitignore", "*");
    write(&scratch, &[("README.md", "")]);
    assert_eq!(packed(&scratch), ["README.md", "mod.toml", "rules.lua"]);
}

#[test]
fn an_ignored_file_that_the_mod_needs_is_played_but_not_packed() {
    for needed in ["a.txt", "build/deck/init.lua", "build/card.lua", "rules.lua", "b.txt"] {
        let scratch = with_mod(PACK_OPTION, "require('build.deck')");
        write(
            &scratch,
            &[("a.txt", ""), ("build/deck/init.lua", "require 'build.card'"), ("build/card.lua", "")],
        );
        write(
            &scratch,
            &[("b.txt", ""), ("tests.toml", "[[case]]\noptions = { pack = 'b.txt' }\nmoves = 0")],
        );
        write(&scratch, &[(".gitignore", needed)]);
        scratch.run("--mod mine").succeeds();
        for command in ["pack mine", "install mods/mine"] {
            scratch
                .run(command)
                .exits(1)
                .says(&[&format!("needs `{needed}`, but a .gitignore leaves it out")]);
        }
    }
    let scratch = with_mod("", "require('level' .. 1)");
    write(&scratch, &[("level1.lua", ""), (".gitignore", "level*")]);
    scratch.run("--mod mine").exits(1).says(&["rules.lua:4", "a .gitignore leaves `level1.lua` out"]);
}

#[cfg(unix)]
#[test]
fn no_link_is_followed_in_an_ignored_folder() {
    let scratch = with_mod("[options]\npack = { default = 'build/out/secret', file = true }", "");
    write(&scratch, &[("build/x", ""), (".gitignore", "build")]);
    scratch.write("private/secret", "x");
    std::os::unix::fs::symlink(scratch.path("private"), scratch.path("mods/mine/build/out")).unwrap();
    scratch.run("--mod mine").exits(1).says(&["name a file in the mod's folder"]);
}

const FILES: [(&str, &str); 4] = [
    ("mod.toml", "api = 1\n# thé\n[tiles]\n2 = { label = \"é\" }\n"),
    ("rules.lua", "-- thé\nreturn { spawn = function() return 2 end, status = require 'status' }\n"),
    ("status.lua", "return function() return [[\ncafé]] end\n"),
    (
        "tests.toml",
        "[[case]]\nboard = '''\n. 2\n. .\n'''\nplay = 'left'\nexpect = '2 . / . .'\nstatus = 'café'\n",
    ),
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_encoding_and_line_end_gives_the_same_game() {
    let outcome = |save: fn(&str) -> Vec<u8>| {
        let scratch = Scratch::new();
        FILES.iter().for_each(|(name, text)| scratch.write(&format!("mods/Mon Café/{name}"), save(text)));
        let commands = save(&ARROWS.join("\n"));
        let played = scratch.run_with("--mod mon-cafe --seed 1 --plain", commands).succeeds().says(&["café"]);
        (played.out, scratch.run("check 'mods/Mon Café'").succeeds().says(&["1 case"]).out)
    };
    let clean = outcome(|text| text.into());
    let ways: [fn(&str) -> Vec<u8>; 7] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        |text| format!("{text}\u{1a}").into(),
        |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
    ];
    ways.into_iter().for_each(|save| assert_eq!(outcome(save), clean));
}

fn windows_1252(text: &str) -> Vec<u8> {
    text.chars().map(|latin| latin as u8).collect()
}

#[test]
fn an_encoding_that_could_only_be_guessed_is_refused_with_its_line_and_the_fix() {
    for ((name, text), line) in FILES.into_iter().zip([2, 1, 2, 8]) {
        for (bytes, line) in [(windows_1252(text), line), (utf16(text, u16::to_le_bytes), 1)] {
            let scratch = Scratch::new();
            FILES.iter().for_each(|(name, text)| scratch.write(&format!("mods/cafe/{name}"), text));
            scratch.write(&format!("mods/cafe/{name}"), bytes);
            scratch.run("check cafe").exits(1).says(&[&format!("{name}:{line}"), "choose UTF-8"]);
        }
    }
}

#[test]
fn level_files_exports_and_commands_are_refused_in_the_same_way() {
    let scratch = with_mod("[options]\npack = { default = 'rules.lua', file = true }", "");
    let text = "# one\ncafé";
    for (bytes, line) in [(windows_1252(text), 2), (utf16(text, u16::to_le_bytes), 1)] {
        scratch.write("own.txt", &bytes);
        let place = format!("own.txt:{line}");
        scratch.run("--mod mine --set pack=own.txt").exits(2).says(&[&place, "choose UTF-8"]);
        scratch.run("replay own.txt").exits(1).says(&[&place, "choose UTF-8"]);
        scratch.run_with("--mod mine", &bytes).exits(1).says(&["line 2", "choose UTF-8"]);
    }
}
