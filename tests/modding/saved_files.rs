//! Files as people's editors save them load like clean ones.

use crate::common::{ARROWS, Scratch};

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
fn so_is_a_file_of_the_players_and_an_export() {
    let scratch = Scratch::new();
    scratch.write_mod("[options]\npack = { default = 'rules.lua', file = true }", "");
    scratch.write("own.txt", windows_1252("one\ncafé"));
    scratch.run("--mod mine --set pack=own.txt").exits(2).says(&["own.txt:2", "choose UTF-8"]);
    scratch.run("replay own.txt").exits(1).says(&["own.txt:2", "choose UTF-8"]);
}
