//! Data that travels with a tile, and what a slide tells of each.

use serde_json::json;

use crate::common::Scratch;

const SHOW_BOARD: &str = "function rules.status(game) return tostring(game) end";

fn board_after(hooks: &str, board: &str, input: &str) -> String {
    let scratch = Scratch::new();
    scratch.write_mod("", &format!("rules.spawn = nil {hooks} {SHOW_BOARD}"));
    scratch.end(&format!("--mod mine --board '{board}'"), &[input])["status"].as_str().unwrap().to_owned()
}

#[test]
fn a_tag_follows_its_tile_and_a_new_tile_has_none() {
    let on_move = |code: &str| format!("function rules.move(game) {code} end");
    for (hooks, before, after) in [
        (String::new(), ". 2:7 4:-1 4:3", "2:7 8 . ."),
        (on_move("game:swap(1, 1, 2, 1)"), "2:1 2:5", "2:5 2:1"),
        (on_move("game:move(1, 1, 2, 1)"), "2 4:5", ". 2"),
        (on_move("game:set(1, 1, 2)"), "2:1 4:5", "2 4:5"),
        (on_move("game:set_tag(2, 1, game:tag(1, 1) + (game:tag(3, 1) or 10))"), "2:1 4", "2:1 4:11"),
        (
            "function rules.merge(a, b, _, tag_a, tag_b) return a + b, 0, 10 * tag_a + tag_b end".into(),
            "2:1 4:2",
            "6:21 .",
        ),
        ("function rules.merge() return 0, 0, 5 end".into(), "2:1 4:2", ". ."),
        (
            "function rules.wall(tile, tag) return tile < 0 or tag == 1 end".into(),
            ". 2:1 . 2 -5 . 2:2",
            ". 2:1 2 . -5 2:2 .",
        ),
    ] {
        assert_eq!(board_after(&hooks, before, "left"), after, "{hooks}");
    }
}

#[test]
fn an_empty_cell_has_no_tag() {
    let scratch = Scratch::new();
    scratch.run("--board '2 0:1'").exits(2).says(&["an empty cell cannot have a tag"]);
    scratch.write_mod("", "function rules.setup(game) game:set_tag(1, 1, 5) end");
    scratch.run("--mod mine").exits(1).says(&["rules.lua:4", "an empty cell cannot have a tag"]);
}

#[test]
fn tags_are_saved_exported_and_verified() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.after(game) game:set_tag(1, 1, game:tag(1, 1) + 1) end");
    scratch.play("--mod mine --save --board '. 8:4'", &["left"]);
    assert_eq!(scratch.end("resume 1", &[])["tags"], json!([[5, 0]]));
    scratch.run("export 1 --format csv").says(&["1,left,0,0,8:4 .,8:5 2"]);
    let export = scratch.run("export 1").succeeds().out;
    scratch.write("game.json", &export);
    scratch.run("replay game.json --verify").succeeds();
    scratch.write("game.json", export.replace("[[5,0]]", "[[6,0]]"));
    scratch.run("replay game.json --verify").exits(1).says(&["turn 1", "8:6"]);
}

#[test]
fn travels_tell_what_the_slide_did_to_each_tile() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.after(game) print(game:travels()) end");
    scratch
        .run_with("--mod mine --board '2 2:3 / . 4'", "left")
        .succeeds()
        .says(&["{{from_x = 2, from_y = 1, merged = true, tag = 3, tile = 2, x = 1, y = 1}, \
          {from_x = 2, from_y = 2, merged = false, tag = 0, tile = 4, x = 1, y = 2}}"]);
}

#[test]
fn a_case_can_expect_tags_and_state() {
    let scratch = Scratch::new();
    scratch.write_mod("", "function rules.after(game) game.state.seen = { game:tag(1, 1), 'x' } end");
    let case = |expectation: &str| {
        scratch.write(
            "mods/mine/tests.toml",
            format!("[[case]]\nboard = '. 2:7'\nplay = 'left'\n{expectation}"),
        );
        scratch.run("check mine")
    };
    case("expect = '2:7 .'\nexpect_state = { seen = [7, 'x'] }").succeeds();
    case("expect = '2 .'").exits(1).says(&["2:7"]);
    case("expect_state = { seen = [8] }")
        .exits(1)
        .says(&["tests.toml:4", r#"`seen` in the state is {7, "x"}, not {8}"#]);
}
