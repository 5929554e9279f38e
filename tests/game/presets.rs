//! Presets, and the words for options.

use crate::common::Scratch;

const MANIFEST: &str = "[options]
speed = { default = 0, min = 0, labels = { 0 = 'auto' } }
odds = { default = 0.1, min = 0, max = 1, title = 'Luck' }
no_guess = false
[presets]
'Very Large' = { size = '6x5', options = { speed = 3 } }";
const STATUS: &str =
    "function rules.status(game) return game.width .. ' ' .. options.speed .. ' ' .. options.odds end";

#[test]
fn a_preset_is_known_in_any_spelling_and_other_choices_go_over_it() {
    let scratch = Scratch::new();
    scratch.write_mod(MANIFEST, STATUS);
    for (args, status) in [
        ("", "4 0 0.1"),
        ("--preset 'very large'", "6 3 0.1"),
        ("--set speed=auto --preset VERY-LARGE --set odds=25%", "6 0 0.25"),
        ("--size 2x2 --preset very_large", "2 3 0.1"),
    ] {
        assert_eq!(scratch.json(&format!("--mod mine {args}"))["status"], status, "{args}");
    }
    scratch.run("--mod mine --preset 'very larg'").exits(2).says(&["did you mean `Very Large`?"]);
    scratch.run("sim --mod mine --preset very-large --games 1").succeeds().says(&["6x5, speed=3"]);
}

#[test]
fn a_setting_is_told_in_the_mods_own_words() {
    let scratch = Scratch::new();
    scratch.write_mod(MANIFEST, "");
    for (args, words) in [
        ("--preset very-large --set no_guess=on", " Very Large, No guess.\n"),
        ("--size 6x5 --set speed=3 --set odds=0.125", " Very Large, Luck 12.5%.\n"),
        ("--set speed=2", " Speed 2.\n"),
    ] {
        scratch.run(&format!("--mod mine {args}")).succeeds().says(&[words]);
    }
}

#[test]
fn a_mistake_in_the_new_keys_names_its_line_and_its_fix() {
    for (manifest, words) in [
        (
            "[presets]\nA = { options = { sped = 1 } }\n[options]\nspeed = 1",
            ["mod.toml:3", "did you mean `speed`?"],
        ),
        (
            "[presets]\nA = { options = { n = 9 } }\n[options]\nn = { default = 1, max = 2 }",
            ["mod.toml:3", "most is 2"],
        ),
        ("[presets]\nA = { size = '99x1' }", ["mod.toml:3", "64"]),
        ("[presets]\nA = {}\na = {}", ["mod.toml:4", "letter case"]),
        ("[board]\nresizable = false\n[presets]\nA = { size = '2x2' }", ["mod.toml:5", "leave out `size`"]),
        ("[goal]\ndaily = 'Hrad'\n[presets]\nHard = {}", ["mod.toml:3", "did you mean `Hard`?"]),
        ("[goal]\ndaily = 3", ["mod.toml:3", "the name of a preset"]),
        ("[words]\nclik = 'open'", ["mod.toml:3", "did you mean `click`?"]),
        ("[options]\nn = { default = 1, labels = { x = 'y' } }", ["mod.toml:3", "whole number"]),
        ("[options]\nf = { default = 'a', file = 'a' }", ["mod.toml:3", "expected true or false, found"]),
        ("[options]\nf = { default = 1, file = true }", ["mod.toml:3", "levels.txt"]),
        ("[options]\nf = { default = '/etc/passwd', file = true }", ["mod.toml:3", "in the mod's folder"]),
        (
            "[options]\nf = { default = 'Rules.lua', file = true }",
            ["mod.toml:3", "did you mean `rules.lua`?"],
        ),
    ] {
        let scratch = Scratch::new();
        scratch.write_mod(manifest, "");
        scratch.run("--mod mine").exits(1).says(&words);
    }
}

#[test]
fn check_plays_each_preset() {
    let scratch = Scratch::new();
    scratch.write_mod(MANIFEST, "function rules.after(game) assert(game.width < 6, 'too wide') end");
    scratch.run("check mine").exits(1).says(&["too wide", "--size 6x5 --set"]);
}

#[test]
fn the_middle_button_reaches_only_a_mod_that_asks_for_it() {
    let click = "function rules.click(game, x, y, button) game.state.b = button end
        function rules.status(game) return game.state.b end";
    let scratch = Scratch::new();
    scratch.write_mod("", click);
    scratch.run("--mod mine --play 'click 1 1 middle'").exits(1).says(&["no use for the middle button"]);
    scratch.write_mod("[board]\nmiddle_click = true", click);
    assert_eq!(scratch.end("--mod mine --save", &["click 1 1 middle"])["status"], "middle");
    scratch.run("replay 1 --verify").succeeds();
}
