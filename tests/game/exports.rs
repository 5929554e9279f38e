//! `export` and `replay`.

use serde_json::{Value, json};

use crate::common::{ARROWS, Scratch};

fn exported(scratch: &Scratch) -> Value {
    scratch.run("export 1 --format json").succeeds().replies().remove(0)
}

#[test]
fn csv_has_the_opening_and_a_row_per_turn_and_no_formula() {
    let scratch = Scratch::new();
    scratch.write_mod("[board]\nwalls = [-1]", "");
    scratch.play("--mod mine --save --board '-1 2 2'", &["up", "left"]);
    let expected = "step,action,gained,score,after_move,after_spawn\n0,start,0,0,'-1 2 2,'-1 2 2\n1,left,4,4,'-1 4 .,'-1 4 2\n";
    assert_eq!(scratch.run("export 1 --format csv").succeeds().out, expected);
}

#[test]
fn undone_turns_are_not_exported() {
    let scratch = Scratch::new();
    let end = scratch.end("--save --seed 1", &[&ARROWS.repeat(2)[..], &["undo"]].concat());
    let export = exported(&scratch);
    assert_eq!(
        (&export["score"], json!(export["turns"].as_array().unwrap().len())),
        (&end["score"], end["moves"].clone())
    );
}

#[test]
fn an_export_verifies_elsewhere_and_leaves_no_trace() {
    let (here, elsewhere) = (Scratch::new(), Scratch::new());
    here.write_mod(
        "[options]\nbonus = 0.5",
        "function rules.after(game) game.state.last = require('lib.roll')() * options.bonus end",
    );
    here.write("mods/mine/lib/roll.lua", "return function() return math.random() end");
    here.write("mods/mine/logo.png", b"\x89PNG\xff\x00");
    here.play("--mod mine --save --size 5x3 --set bonus=0.1", &ARROWS.repeat(5));
    let pretty = serde_json::to_string_pretty(&exported(&here)).unwrap();
    // As PowerShell's `>` writes it.
    let utf16: Vec<u8> = format!("\u{feff}{}", pretty.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    elsewhere.write("game.json", utf16);
    assert_eq!(elsewhere.run("replay game.json --verify").succeeds().out, here.run("replay 1 --verify").out);
    elsewhere.run("replay game.json").succeeds().says(&["Turn 3, "]);
    assert!(!elsewhere.path("home").exists());
}

#[test]
fn verify_names_the_first_thing_that_was_edited() {
    let scratch = Scratch::new();
    scratch.play("--save --seed 3", &ARROWS.repeat(5));
    let honest = exported(&scratch);
    for (path, value, words) in [
        ("/score", json!(9999), "`score` is 9999"),
        ("/won", json!(true), "`won` is true"),
        ("/turns/6/score", json!(9999), "turn 7"),
        ("/turns/2/after_spawn/0/0", json!(512), "turn 3"),
        ("/turns/4/action", json!("click 1 1"), "turn 5"),
        ("/turns/4/state", json!({"a": 1}), "`state`"),
        ("/seed", json!(4), "turn 0"),
        ("/turns/1/after_move", json!([[2]]), "not the same size"),
        ("/format", json!(2), "upgrade tilemod"),
        ("/turns", json!(7), "game.json:1"),
        ("/files", json!({"../rules.lua": ""}), "not a path inside the mod"),
    ] {
        let mut edited = honest.clone();
        *edited.pointer_mut(path).unwrap() = value;
        scratch.write("game.json", edited.to_string());
        scratch.run("replay game.json --verify").exits(1).says(&[words]);
    }
}

#[test]
fn an_export_is_read_in_any_order_of_keys_and_any_encoding() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.after(game) game.state.word = 'é' end");
    scratch.play("--mod mine --save", &ARROWS);
    let (export, verified) = (exported(&scratch), scratch.run("replay 1 --verify").succeeds().out);
    let backwards: Value = export.as_object().unwrap().clone().into_iter().rev().collect();
    let text = export.to_string();
    for bytes in [
        backwards.to_string().into_bytes(),
        format!("\u{feff}{text}\r\n\u{1a}").into_bytes(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        scratch.write("game.json", bytes);
        assert_eq!(scratch.run("replay game.json --verify").succeeds().out, verified);
    }
}

#[test]
fn a_mistake_in_an_export_is_shown_on_its_line() {
    let scratch = Scratch::new();
    scratch.play("--save --seed 3", &ARROWS.repeat(5));
    let text = serde_json::to_string_pretty(&exported(&scratch)).unwrap().replace('\n', "\r\n");
    let at = text.rfind("\"gained\": ").unwrap() + "\"gained\": ".len();
    let place = format!("game.json:{}", text[..at].lines().count());
    for (mistake, shown) in [("\"many\", \"x\": ", "\"gained\": \"many\""), ("?", "\"gained\": ?")] {
        scratch.write("game.json", [&text[..at], mistake, &text[at..]].concat());
        for args in ["replay game.json", "replay game.json --verify"] {
            scratch.run(args).exits(1).says(&[&place, shown]);
        }
    }
    scratch.write("game.json", &text[..at]);
    scratch.run("replay game.json --verify").exits(1).says(&[&place, "EOF"]);
}

#[test]
fn verify_says_when_it_took_the_opening_on_trust() {
    let scratch = Scratch::new();
    scratch.play("--save --seed 3", &[&ARROWS[..], &["board 2 2 / . .", "left"]].concat());
    assert!(!scratch.run("replay 1 --verify").succeeds().out.contains("trust"));
    scratch.run("replay 2 --verify").succeeds().says(&["opening was taken on trust", "set up"]);
    let mut export = exported(&scratch);
    export["start"] = json!("reload");
    scratch.write("game.json", export.to_string());
    scratch.run("replay game.json --verify").succeeds().says(&["opening was taken on trust", "reload"]);
}

#[test]
fn verify_finds_hidden_state_as_play_does() {
    let scratch = Scratch::new();
    scratch.write_mod("", "local seen = {} -- hook");
    scratch.play("--mod mine --save", &ARROWS);
    let hiding =
        exported(&scratch).to_string().replace("-- hook", "function rules.after() seen[1] = true end");
    scratch.write("game.json", hiding);
    scratch.run("replay game.json --verify").exits(1).says(&["turn 1", "seen"]);
}

#[test]
fn a_reader_that_has_had_enough_is_no_error() {
    let scratch = Scratch::new();
    scratch.play("--save --size 20x20", &ARROWS.repeat(50));
    for format in ["json", "csv"] {
        let mut export = scratch.command(&format!("export 1 --format {format}")).spawn().unwrap();
        drop(export.stdout.take());
        assert!(export.wait().unwrap().success(), "{format}");
    }
}
