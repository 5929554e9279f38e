//! `tilemod web` writes a mod as a page. The tests in `tests/web` play such pages in a browser.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tilemod::native::web_page;
use tilemod::play::Fit;

use crate::common::Scratch;
use crate::{read, with_mod};

const LEVELS: &str = "#####\n#@$.#\n#####\n\n######\n#@ $.#\n######\n";

fn data_of(scratch: &Scratch, page: &str) -> Value {
    let page = read(scratch, page);
    let (_, rest) = page.split_once("id=\"tilemod-data\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn names_in(scratch: &Scratch, page: &str) -> Vec<String> {
    let games = web_page::read(&scratch.path(page)).unwrap();
    games.iter().map(|(variant, _)| variant.manifest().name.clone()).collect()
}

/// `src/web/build/sources.ts` writes the record, from the files that the compilers have read.
#[test]
fn the_committed_runtime_and_page_are_built_from_these_sources() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let record: BTreeMap<String, BTreeMap<String, String>> =
        serde_json::from_slice(&fs::read(root.join("src/web/dist/sources.json")).unwrap()).unwrap();
    let hash_of = |path: &str| {
        let mut bytes = fs::read(root.join(path)).unwrap_or_default();
        bytes.retain(|&byte| byte != b'\r');
        BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(bytes))
    };
    let sources = record["runtime"].iter().chain(&record["page"]);
    let changed: Vec<_> =
        sources.filter(|(path, hash)| hash_of(path) != **hash).map(|(path, _)| path).collect();
    assert!(changed.is_empty(), "src/web/dist is older than {changed:?}: run `npm run build`, and commit it");
}

#[test]
fn a_page_is_small_and_holds_only_its_own_game() {
    let scratch = Scratch::new();
    scratch.run("web classic").succeeds().says(&["classic.html", "classic: mod.toml, rules.lua"]);
    let page = read(&scratch, "classic.html");
    assert!(page.len() < 2_000_000, "{}", page.len());
    assert!(page.contains("<title>2048</title>") && page.contains("Lua.org, PUC-Rio"));
    assert_eq!(names_in(&scratch, "classic.html"), ["classic"]);
    assert_eq!(data_of(&scratch, "classic.html")["themes"]["dark"]["background"], "#14161d");
}

#[test]
fn several_mods_or_none_make_one_page() {
    let scratch = with_mod("", "");
    scratch.run("web mine sokoban").succeeds();
    assert_eq!(names_in(&scratch, "tilemod.html"), ["mine", "sokoban"]);
    scratch.run("web -o mods").succeeds();
    let by_title = names_in(&scratch, "mods/tilemod.html");
    assert_eq!(by_title.len(), tilemod::mods::built_in_names().count());
    assert!(
        by_title.iter().position(|name| name == "classic") < by_title.iter().position(|name| name == "5x5")
    );

    scratch.run("web mine mods/mine").exits(1).says(&["`mine` and `mods/mine` are both named `mine`"]);
    for args in ["web --size 5x5", "web mine classic --size 5x5"] {
        scratch.run(args).exits(2).says(&["a page with one game"]);
    }
}

#[test]
fn nothing_private_gets_into_a_page() {
    let scratch = with_mod("[options]\nwords = { default = 'words.txt', file = true }", "");
    for name in ["words.txt", "diary.txt", "README.md", "tests.toml", ".env"] {
        scratch.write(&format!("mods/mine/{name}"), "# text");
    }
    scratch.write("private/own.txt", "my words");
    let (module, own) = (scratch.path("mods/mine"), scratch.path("private/own.txt"));
    let args = format!("web '{}' --set 'words={}'", module.display(), own.display());
    scratch.run(&args).succeeds().says(&["mine: mod.toml, rules.lua, words.txt, own.txt"]);

    let data = data_of(&scratch, "mine.html");
    let variant = &data["games"][0]["variant"];
    assert!(variant["files"].as_object().unwrap().keys().eq(["mod.toml", "rules.lua", "words.txt"]));
    assert_eq!(variant["option_files"], json!({ "words": "my words" }));
    let folder = scratch.path("").file_name().unwrap().to_str().unwrap().to_owned();
    assert!(!read(&scratch, "mine.html").contains(&folder));

    scratch.write("mods/mine/.gitignore", "words.txt");
    scratch.run("web mine").exits(1).says(&["a .gitignore leaves it out"]);
}

#[test]
fn a_script_travels_only_if_it_may_be_required() {
    for (require, files) in [
        ("require('lib.deck')", "cards.lua, lib/deck.lua, mod.toml, rules.lua\n"),
        ("require('lib.' .. 'deck')", "cards.lua, lib/deck.lua, mod.toml, old.lua, rules.lua\n"),
    ] {
        let scratch = with_mod("", require);
        for (name, code) in [("lib/deck.lua", "require 'cards'"), ("cards.lua", ""), ("old.lua", "")] {
            scratch.write(&format!("mods/mine/{name}"), code);
        }
        scratch.run("web mine").succeeds().says(&[&format!("mine: {files}")]);
        scratch.run("mine.html --json").succeeds();
    }
}

#[test]
fn settings_travel_with_the_page() {
    let scratch = Scratch::new();
    scratch.write("two.xsb", LEVELS);
    for (args, fit) in [("", Fit::AnyLevel), ("--set level=2", Fit::Exact)] {
        scratch.run(&format!("web sokoban --set collection=two.xsb {args}")).succeeds();
        let [(variant, read_fit)] = &web_page::read(&scratch.path("sokoban.html")).unwrap()[..] else {
            panic!("there is not just one game")
        };
        assert_eq!((variant.player_files().next().unwrap().1.text(), *read_fit), (Some(LEVELS), fit));
    }
}

#[test]
fn a_game_that_would_not_start_makes_no_page() {
    let scratch = with_mod("", "function rules.setup( end");
    scratch.run("web mine").exits(1).says(&["rules.lua:4", "not put into a page"]);
    scratch.write("two.xsb", LEVELS);
    scratch.write("none.xsb", "no level");
    scratch.run("web sokoban --set collection=two.xsb --set level=3").exits(2).says(&["the most is 2"]);
    scratch.run("web sokoban --set collection=none.xsb").exits(1).says(&["no Sokoban level"]);
    assert!(!scratch.path("mine.html").exists() && !scratch.path("sokoban.html").exists());
}

#[test]
fn only_an_earlier_page_is_overwritten() {
    let scratch = Scratch::new();
    scratch.write("index.html", "<h1>My site</h1>");
    scratch.run("web classic -o index.html").exits(1).says(&["is not a page that tilemod wrote"]);
    assert_eq!(read(&scratch, "index.html"), "<h1>My site</h1>");
    for name in ["classic", "hex"] {
        scratch.run(&format!("web {name} -o game.html")).succeeds();
        assert_eq!(names_in(&scratch, "game.html"), [name]);
    }
    scratch.run("web classic -o missing/game.html").exits(1).says(&["cannot write"]);
}

#[test]
fn a_mods_text_cannot_end_an_element_or_fill_a_slot() {
    let trap = "</title></script><!--{{runtime}}";
    let scratch = with_mod(&format!("title = '{trap}'"), &format!("-- {trap}"));
    scratch.run("web mine").succeeds();
    assert!(read(&scratch, "mine.html").contains("<title>&lt;/title>&lt;/script>&lt;!--{{runtime}}</title>"));
    let rules = &data_of(&scratch, "mine.html")["games"][0]["variant"]["files"]["rules.lua"];
    assert_eq!(*rules, read(&scratch, "mods/mine/rules.lua"));
}

#[test]
fn a_page_is_read_after_a_change_of_encoding_and_refused_if_damaged() {
    let scratch = with_mod("title = 'Würfel'", "");
    scratch.run("web mine").succeeds();
    let page = read(&scratch, "mine.html");
    let for_windows = format!("\u{feff}{}", page.replace('\n', "\r\n"));
    scratch.write("utf16.html", Vec::from_iter(for_windows.encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(web_page::read(&scratch.path("utf16.html")).unwrap()[0].0.manifest().title, "Würfel");

    for (text, says) in [
        (page[..page.find("\"files\":{\"mod.toml").unwrap()].to_owned(), "this page is damaged"),
        (page.replace("{\"format\":1,\"games\"", "{\"format\":99,\"games\""), "a newer tilemod"),
        ("<script>1</script>".to_owned(), "is not a page"),
    ] {
        scratch.write("other.html", text);
        let error = web_page::read(&scratch.path("other.html")).unwrap_err();
        assert!(error.cause().contains(says) && error.cause().contains("other.html"), "{error}");
    }
}

#[test]
fn an_editor_gets_the_files_that_pack_would_pass_on() {
    let scratch = with_mod("", "");
    for name in ["README.md", "diary.txt", ".env"] {
        scratch.write(&format!("mods/mine/{name}"), "text");
    }
    scratch.write("mods/mine/.gitignore", "diary.txt");
    // The second run finds the first page in the mod's folder.
    for _ in 0..2 {
        let run = scratch.run("web mine --editor -o mods/mine").succeeds();
        run.says(&["mine: README.md, mod.toml, rules.lua\n", "Left out by .gitignore: diary.txt"]);
    }
    assert_eq!(
        data_of(&scratch, "mods/mine/mine-editor.html")["editor"]["other_files"],
        json!({ "README.md": "text" })
    );
    scratch.run("web mine classic --editor").exits(2).says(&["--editor is for a page with one game"]);
}

#[test]
fn an_editor_without_a_mod_starts_from_the_template() {
    let scratch = Scratch::new();
    scratch.run("web --editor").succeeds().says(&["my-game: README.md, mod.toml, rules.lua, tests.toml"]);
    assert_eq!(names_in(&scratch, "my-game-editor.html"), ["my-game"]);
    let files = data_of(&scratch, "my-game-editor.html")["games"][0]["variant"]["files"].to_string();
    assert!(!files.contains(".tilemod"), "a page has no such folder: {files}");
}

/// The fixture is the data block of a page, without its runtime.
#[test]
fn a_page_of_format_1_plays_and_installs() {
    let scratch = Scratch::new();
    scratch.write("old.html", include_bytes!("../game/fixtures/page-1.html"));
    scratch.run("old.html --plain").succeeds().says(&["3x2", "würfel"]);
    scratch.run("install old.html").succeeds();
    assert_eq!(read(&scratch, "home/mods/ferry/words.txt"), "own\n");
}
