//! `read`: a file that a mod reads is part of its rules.

use std::fs;
use std::sync::Arc;

use tilemod::mods::Variant;
use tilemod::native::host::Watcher;
use tilemod::native::mod_folder;

use crate::common::{ARROWS, Scratch};
use crate::{read, rows_of, with_mod};

/// A mod whose status is `text`, an expression that runs as it loads, with `|` for each line end.
fn showing(manifest: &str, text: &str, files: &[(&str, &[u8])]) -> Scratch {
    let hooks = format!("local text = {text}\nfunction rules.status() return (text:gsub('\\n', '|')) end");
    let scratch = with_mod(manifest, &hooks);
    files.iter().for_each(|(name, bytes)| scratch.write(&format!("mods/mine/{name}"), bytes));
    scratch
}

fn exported(scratch: &Scratch) -> Vec<String> {
    scratch.play("--mod mine --save --seed 1", &ARROWS);
    let export = scratch.run("export 1").succeeds().replies().remove(0);
    export["files"].as_object().unwrap().keys().cloned().collect()
}

#[test]
fn the_text_is_the_same_however_it_was_saved_or_named() {
    let utf16: Vec<u8> = "\u{feff}é\r\nb\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (written, name, bytes) in [
        ("a.txt", "a.txt", "\u{feff}é\r\nb\r\n".as_bytes()),
        ("a.txt", "a.txt", &utf16),
        ("data/words.txt", "Data/WORDS.txt", "é\rb\r".as_bytes()),
        (r".\\data\\é.txt", "data/e\u{301}.txt", "é\nb\n".as_bytes()),
    ] {
        let scratch = showing("", &format!("read('{written}')"), &[(name, bytes)]);
        assert_eq!(scratch.json("--mod mine")["status"], "é|b|", "{name}");
    }
}

#[test]
fn a_file_that_cannot_be_read_gets_the_line_and_the_fix() {
    let files: [(&str, &[u8]); 6] = [
        ("README.md", b""),
        ("tests.toml", b""),
        ("words.txt", b""),
        ("data/deck.txt", b""),
        ("list.txt.txt", b""),
        (".env", b""),
    ];
    let table = "
        'readme.md' => no part of the rules => a file of its own
        'tests' .. '.toml' => no part of the rules => a file of its own
        '../mine/words.txt' => not inside the mod's folder => copy the file
        '/words.txt' => not inside the mod's folder => copy the file
        '.env' => hidden files => rename it
        'word.txt' => no such file => did you mean `words.txt`?
        'deck.txt' => no such file => did you mean `data/deck.txt`?
        'list.txt' => no such file => rename `list.txt.txt` to `list.txt`
        'rules' .. '.lua' => no script names it => spell the name out
        5 => takes a file's name => in quotes";
    for [name, cause, fix] in rows_of(table) {
        showing("", &format!("read({name})"), &files).run("--mod mine").exits(1).says(&[
            "rules.lua:4",
            &cause,
            &fix,
        ]);
    }
    let latin = showing("", "read('a.txt')", &[("a.txt", b"a\ncaf\xe9")]);
    latin.run("--mod mine").exits(1).says(&["a.txt:2", "choose UTF-8"]);
}

#[test]
fn only_the_files_that_it_may_read_go_into_a_game_or_a_page() {
    let files: [(&str, &[u8]); 7] = [
        ("a.txt", b"1"),
        ("data.lua", b"2"),
        ("words/en.txt", b"3"),
        ("words/de.txt", b"4"),
        ("words/flag.png", b"\x89PNG"),
        ("notes.txt", b"private"),
        ("draft.lua", b"read('notes.txt')"),
    ];
    let scratch = showing(
        "options.language = 'en'",
        "read 'a.txt' .. read('data.lua') .. read('words/' .. options.language .. '.txt')",
        &files,
    );
    assert_eq!(
        exported(&scratch),
        ["a.txt", "data.lua", "draft.lua", "mod.toml", "rules.lua", "words/de.txt", "words/en.txt"]
    );
    scratch.run("web mine -o page.html").succeeds();
    assert!(!read(&scratch, "page.html").contains("notes.txt"));
    assert_eq!(scratch.json("--mod page.html --set language=de")["status"], "124");

    fs::remove_dir_all(scratch.path("mods")).unwrap();
    assert_eq!(scratch.json("resume 1")["status"], "123");
    scratch.run("replay 1 --verify").succeeds();
}

#[test]
fn a_page_leaves_out_the_notes_even_if_every_name_is_computed() {
    let files: [(&str, &[u8]); 4] =
        [("index.txt", b"part2"), ("part2.txt", b"2"), ("de.txt", b"3"), ("diary.txt", b"private")];
    let scratch = showing(
        "options.language = { default = 'index', choices = ['index', 'de'] }",
        "read(read('index.txt') .. '.txt') .. read(options.language .. '.txt')",
        &files,
    );
    scratch.run("web mine -o page.html").succeeds();
    assert!(!read(&scratch, "page.html").contains("diary.txt"));
    assert_eq!(scratch.json("--mod page.html --set language=de")["status"], "23");
}

#[test]
fn a_name_that_is_all_computed_may_be_that_of_any_text() {
    let files: [(&str, &[u8]); 3] = [("a.txt", b"1"), ("shot.png", b"\x89PNG"), ("README.md", b"")];
    let scratch = showing("options.name = 'a.txt'", "read(options.name)", &files);
    assert_eq!(exported(&scratch), ["a.txt", "mod.toml", "rules.lua"]);
}

#[test]
fn a_mod_with_a_read_of_its_own_gains_no_files() {
    for own in ["local function read(name) return name end", "function read(name) return name end"] {
        let scratch = showing("", &format!("nil\n{own}\ntext = read('a.txt')"), &[("a.txt", b"1")]);
        assert_eq!(exported(&scratch), ["mod.toml", "rules.lua"]);
        assert_eq!(scratch.json("--mod mine")["status"], "a.txt");
    }
}

#[test]
fn no_zip_lacks_it_even_if_git_ignores_it() {
    let scratch = showing("", "read('made/a.txt')", &[("made/a.txt", b"1"), (".gitignore", b"made/")]);
    assert_eq!(scratch.json("--mod mine")["status"], "1");
    scratch.run("pack mine").exits(1).says(&["needs `made/a.txt`"]);
    scratch.write("mods/mine/.gitignore", "");
    scratch.run("pack mine").succeeds();
    assert_eq!(scratch.json("--mod mine.zip")["status"], "1");
}

#[test]
fn an_edit_to_it_changes_the_rules_but_its_line_ends_do_not() {
    let scratch = showing("", "read('a.txt')", &[]);
    let [old, resaved, edited] = ["a\n", "a\r\n", "b\n"].map(|text| {
        scratch.write("mods/mine/a.txt", text);
        mod_folder::read(&scratch.path("mods/mine")).unwrap()
    });
    assert!(resaved.plays_like(&old) && resaved.files.fingerprint() == old.files.fingerprint());
    assert!(!edited.plays_like(&old) && edited.files.fingerprint() != old.files.fingerprint());
}

#[test]
fn saving_it_reloads_the_game_even_if_it_is_new() {
    let scratch = showing("", "read('a.txt')", &[("a.txt", b"1")]);
    let module = mod_folder::read(&scratch.path("mods/mine")).unwrap();
    let mut watcher = Watcher::new(&Variant::new(Arc::new(module))).unwrap();
    for (name, text, is_noticed) in [
        ("a.txt", "12", true),
        ("b.txt", "", false),
        ("rules.lua", "read('b.txt')", true),
        ("b.txt", "1", true),
    ] {
        scratch.write(&format!("mods/mine/{name}"), text);
        std::thread::sleep(watcher.next_poll());
        assert_eq!(watcher.has_changed(), is_noticed, "{name}");
    }
}
