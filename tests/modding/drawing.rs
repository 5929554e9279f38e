//! What the hooks that draw give, as `look` and the cases see it.

use serde_json::json;

use crate::common::ARROWS;
use crate::{with_mod, with_puzzle};

const DOT: &str = "[art.dot]\ncolours = { r = 'red' }\nrows = [['.r', 'r.'], ['r']]";

#[test]
fn look_gives_the_fields_that_the_mod_set() {
    let hooks = r#"
        function rules.look(tile)
          if tile == 2 then return { border = "Down, left", art = "dot", note = 24 / 2, corner = false, fg = "red" } end
        end
        function rules.floor(x) if x == 2 then return { label = "x", hole = false } end end
        function rules.clue(side, index)
          return ({ left = { index, "a", { label = 7 } }, right = { label = "b" }, up = index == 2 and 8 / 2 })[side]
        end
        function rules.panel() return { { title = "Next", tiles = { { 2, 0 } } }, { action = "go" } } end"#;
    let manifest =
        format!("[tiles]\n2 = {{ label = '', name = 'gem' }}\n[actions]\ngo = {{ key = 'g' }}\n{DOT}");
    let replies = with_puzzle(&manifest, hooks).play("--mod mine --board '2 .'", &["look"]);
    assert!(replies[0].get("looks").is_none());
    let gem = json!({ "label": "", "fg": "#d9403a", "name": "gem", "art": "dot", "note": "12", "border": "left down" });
    assert_eq!(replies[1]["looks"], json!([[gem, {}]]));
    assert_eq!(replies[1]["floor"], json!([[{}, { "label": "x", "hole": false }]]));
    assert_eq!(
        replies[1]["clues"],
        json!({ "left": [["1", "a", "7"]], "right": [["b"]], "up": [[], ["4"]], "down": [[], []] })
    );
    assert_eq!(
        replies[1]["panel"],
        json!([{ "title": "Next", "tiles": [[2, 0]] }, { "title": "", "tiles": [], "action": "go" }])
    );
    assert_eq!(replies[1]["changed"], false);
}

#[test]
fn no_new_text_can_command_a_terminal() {
    let hooks = r#"local BAD = "a\27[2J\u{202e}\nb"
        function rules.look() return { note = BAD, corner = BAD } end
        function rules.floor() return { name = BAD } end
        function rules.clue() return { BAD, { label = BAD } } end
        function rules.panel() return { { title = BAD, tiles = { { 2 } } } } end
        function rules.hint() return nil, BAD end"#;
    let scratch = with_mod("[tiles]\n2 = { name = \"a\\u001b[2J\" }", hooks);
    for mode in ["--plain", "--json"] {
        let said = scratch.run_with(&format!("--mod mine {mode}"), "look\nhint").succeeds().out;
        assert!(said.contains("a\u{fffd}[2J\u{fffd} b"), "{said}");
        assert!(!said.contains(['\u{1b}', '\u{202e}']) && !said.contains("u001b"), "{said}");
    }
}

#[test]
fn a_hook_that_fails_to_draw_costs_only_its_own_part() {
    let scratch =
        with_mod("", "function rules.floor() error('no floor') end function rules.clue() return 1 end");
    let reply = scratch.run_with("--mod mine --json --size 1x2", "look").exits(1).replies().remove(1);
    assert!(reply["error"].as_str().unwrap().contains("no floor"));
    assert_eq!(reply["clues"]["up"], json!([["1"]]));
}

#[test]
fn frames_change_nothing() {
    let game = |frame: &str| {
        let hooks = format!(
            "function rules.setup(game) for _ = 1, 20000 do {frame} end game:spawn() end
            function rules.spawn(game) {frame} return 2 end
            function rules.after(game)
              game.state.half_done = print; {frame}; game.state.half_done = nil
              for _ = 1, 300 do {frame} end
              game:slide(0, 1)
            end"
        );
        with_mod("", &hooks).play("--mod mine --seed 1", &ARROWS.repeat(3))
    };
    assert_eq!(game("game:frame()"), game(""));
}

#[test]
fn frames_alone_are_no_turn_and_are_drawn_with_the_state_of_their_moment() {
    let hooks = "function rules.click(game) game.state.lit = true; game:frame(); game.state.lit = nil end
        function rules.move(game) game.score = game.score + 1 end
        function rules.look(tile, x, y, game) assert(not game.state.lit, 'seen lit') end";
    let scratch = with_puzzle("", hooks);
    assert_eq!(scratch.end("--mod mine", &["click 1 1"])["changed"], false);
    scratch.run("check mine").exits(1).says(&["in a frame", "seen lit"]);
}

#[test]
fn a_case_compares_only_the_fields_that_it_gives() {
    let scratch = with_mod(
        "",
        "function rules.look(tile) if tile == 2 then return { border = 'up left', note = 'n' } end end",
    );
    let check = |looks: &str| {
        scratch.write("mods/mine/tests.toml", format!("[[case]]\nboard = '2 .'\nlooks = {looks}"));
        scratch.run("check mine")
    };
    check("{ '1 1' = { border = 'left up', label = '2' }, '2 1' = { border = '', hole = false } }")
        .succeeds();
    check("{ '1 1' = { border = 'up' } }")
        .exits(1)
        .says(&["tests.toml:3", r#"`border` of the cell "1 1" is "left up", not "up""#]);
    check("{ '2 1' = { bg = 'red' } }").exits(1).says(&["is not set"]);
    check("{ '3 1' = { note = '' } }").exits(1).says(&["off the 2x1 board"]);
    check("{ 'a1' = { note = '' } }").exits(1).says(&["`a1` is not a cell"]);
    check("{ '1 1' = {} }").exits(1).says(&["expects nothing"]);
}

#[test]
fn a_clue_that_waits_for_the_top_is_warned_of() {
    let scratch = with_mod("", "function rules.clue(side)\nif side == 'top' then return 1 end\nend");
    scratch.run("check mine").succeeds().says(&["warning", "rules.lua:5", "write \"up\""]);
}
