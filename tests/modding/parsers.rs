//! Seeded random input for each parser: it is taken or refused in words, and what is taken comes back the same.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use crate::common::{ARROWS, Scratch};
use crate::docs::{REFERENCE, blocks};
use crate::with_mod;

const SPLINTERS: &[&str] = &[
    "",
    " ",
    ",",
    "/",
    ".",
    "#",
    "=",
    "-",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "'",
    "\\",
    "0",
    "1",
    "65",
    "-1",
    "0.5",
    "nan",
    "true",
    "null",
    "9223372036854775807",
    "-9223372036854775808",
    "é",
    "İ",
    "\u{a0}",
    "\u{1b}",
    "\0",
    "\n",
];

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..Config::default() }
}

/// Changes to a text: each puts a splinter in the place of a word or a sign.
fn edits() -> impl Strategy<Value = Vec<(Index, &'static str)>> {
    prop::collection::vec((any::<Index>(), select(SPLINTERS)), 0..3)
}

fn edited(text: &str, edits: &[(Index, &str)]) -> String {
    let mut pieces: Vec<&[u8]> =
        text.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()).collect();
    for (place, splinter) in edits {
        *place.get_mut(&mut pieces) = splinter.as_bytes();
    }
    String::from_utf8_lossy(&pieces.concat()).into_owned()
}

/// The reference's example of a file, without its comments.
fn example(file: &str) -> String {
    let (_, text) = blocks(&REFERENCE).find(|(_, text)| text.starts_with(&format!("# {file}"))).unwrap();
    text.parse::<toml::Table>().unwrap().to_string()
}

/// Whether the command succeeded. If not, it must have said why, in printable text.
fn is_taken(scratch: &Scratch, args: &str) -> bool {
    let ran = scratch.run(args);
    assert!(ran.status == 0 || (ran.status == 1 && ran.err.starts_with("error: ")), "{ran:?}");
    assert!(!ran.err.contains(|c: char| c.is_control() && c != '\n'), "{ran:?}");
    ran.status == 0
}

fn boards() -> impl Strategy<Value = Vec<Vec<i64>>> {
    let tile = prop_oneof![Just(0), -9..99i64, 1 - (1i64 << 53)..1 << 53];
    (1..7usize)
        .prop_flat_map(move |width| prop::collection::vec(prop::collection::vec(tile.clone(), width), 1..7))
}

proptest! {
    #![proptest_config(config(40))]

    #[test]
    fn board_text(board in boards(), gap in select(&[" ", ",", ", ", "\t"][..]), empty in select(&[".", "0"][..])) {
        let cell = |tile: &i64| if *tile == 0 { empty.to_owned() } else { tile.to_string() };
        let rows: Vec<String> = board.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(gap)).collect();
        let reply = Scratch::new().end("", &[&format!("board {}", rows.join("/"))]);
        prop_assert_eq!(&reply["board"], &json!(board));
    }

    #[test]
    fn commands(lines in prop::collection::vec(
        (select(&["left", "S", "click 1 2 right", "action Zap", "undo", "redo", "board 2 2 / . -1"][..]), edits()), 20)
    ) {
        let scratch = with_mod("[actions]\nZap = { key = 'z' }", "");
        let input: Vec<String> = lines.iter().map(|(line, edits)| edited(line, edits)).collect();
        let mut replies = scratch.run_with("--mod mine --json --seed 1", format!("# start\n{}", input.join("\n"))).replies();
        replies.retain(|reply| reply["error"].is_null());
        let echoed: Vec<&str> = replies[1..].iter().map(|reply| reply["action"].as_str().unwrap()).collect();
        prop_assert_eq!(&scratch.play("--mod mine --seed 1", &echoed), &replies);
    }

    #[test]
    fn manifests(edits in edits()) {
        let scratch = with_mod("", "");
        scratch.write("mods/mine/levels.txt", "");
        scratch.write("mods/mine/mod.toml", edited(&example("mod.toml"), &edits));
        let is_mod = is_taken(&scratch, "--mod mods/mine");
        prop_assert!(is_mod || !edits.is_empty());
        prop_assert_eq!(is_taken(&scratch, "new copy --from mods/mine") && is_taken(&scratch, "--mod copy"), is_mod);
    }

    #[test]
    fn test_files(edits in edits()) {
        let scratch = with_mod("[board]\nwidth = 2\nheight = 1\n[options]\ntarget = 8", "");
        scratch.write("mods/mine/tests.toml", edited(&example("tests.toml"), &edits));
        is_taken(&scratch, "check mine");
    }
}

#[test]
fn exports() {
    let scratch = with_mod("", "function rules.after(game) game.state.log = { game.moves, 0.5, 'x' } end");
    scratch.play("--mod mine --seed 1 --size 3x2 --save", &ARROWS);
    let export = scratch.run("export 1").succeeds().out;
    proptest!(config(100), |(edits in edits())| {
        scratch.write("game.json", edited(&export, &edits));
        prop_assert!(is_taken(&scratch, "replay game.json --verify") || !edits.is_empty());
    });
}
