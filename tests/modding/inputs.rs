//! Drags, symbols, the margin, and the hooks that say what to play.

use serde_json::json;

use crate::common::rows;
use crate::{with_mod, with_puzzle};

const SWAP: &str = "function rules.drag(game, x, y, to_x, to_y, button)
    game:swap(x, y, to_x, to_y); game.state.button = button end
    function rules.status(game) return game.state.button end\n";

const NOTE_WRITES: &str = "function rules.write(game, x, y, symbol, pencil)
    game.state.last = ('%d %d [%s] %s'):format(x, y, symbol, pencil) end
    function rules.status(game) return game.state.last end\n";

#[test]
fn a_drag_is_one_turn_and_the_arrows_do_nothing() {
    let replies =
        with_puzzle("", SWAP).play("--mod mine --board '. 2 3'", &["drag 1 1 3 1 right", "left", "undo"]);
    assert_eq!(rows(&replies[1]["board"]), "3 2 .");
    assert_eq!((&replies[1]["moves"], &replies[1]["status"]), (&json!(1), &json!("right")));
    assert_eq!(replies[2]["changed"], false);
    assert_eq!(rows(&replies[3]["board"]), ". 2 3");
}

#[test]
fn a_drag_within_one_cell_is_a_click() {
    let hooks = format!("{SWAP} function rules.click(game, x) game.score = x end");
    let reply = with_puzzle("", &hooks).end("--mod mine --board '1 2'", &["drag 2 1 2 1"]);
    assert_eq!((&reply["action"], &reply["score"]), (&json!("click 2 1"), &json!(2)));
}

#[test]
fn symbols_reach_the_hook_as_the_manifest_has_them_and_survive_an_export() {
    let scratch = with_puzzle("[board]\nsymbols = 'Xé#,;'", NOTE_WRITES);
    let commands =
        ["write 1 2 x", "WRITE 1 2 É Pencil", "write 1 2 hash", "write 1 2 comma", "write 1 2 semicolon"];
    let replies =
        scratch.play("--mod mine --save", &[&commands[..], &["write 3 4", "write 3 4 pencil"]].concat());
    let heard: Vec<&str> = replies[1..].iter().map(|reply| reply["status"].as_str().unwrap()).collect();
    let expected = ["[X] false", "[é] true", "[#] false", "[,] false", "[;] false", "[] false", "[] true"];
    assert_eq!(heard.iter().map(|status| &status[4..]).collect::<Vec<_>>(), expected);

    scratch.write("game.json", scratch.run("export 1").succeeds().out);
    scratch.run("replay game.json --verify").succeeds().says(&["7 turns"]);
    scratch.run("replay 1 --verify").succeeds();
}

#[test]
fn the_margin_has_both_ends_of_each_line_and_no_corners() {
    let hooks = "function rules.click(game, x, y) game.score = 10 * x + y end";
    let scratch = with_puzzle("[board]\nclick_margin = true", hooks);
    let replies =
        scratch.play("--mod mine --size 3x2", &["click 0 1", "click 4 2", "click 3 0", "click 1 3"]);
    assert_eq!(replies[1..].iter().map(|reply| &reply["score"]).collect::<Vec<_>>(), [1, 42, 30, 13]);
    for outside in ["click 0 0", "click 4 3", "click 5 1"] {
        scratch.run_with("--mod mine --size 3x2", outside).exits(1).says(&["is off the 3x2 board"]);
    }
    with_puzzle("", hooks).run_with("--mod mine", "click 0 1").exits(1).says(&["is off the 4x4 board"]);
}

#[test]
fn an_input_that_makes_no_sense_is_refused_with_its_form() {
    let scratch = with_puzzle("[board]\nsymbols = '12'", &format!("{SWAP}{NOTE_WRITES}"));
    for (command, told) in [
        ("drag 1 1 2", "drag 1 1 4 1"),
        ("drag 1 1 5 1", "off the 4x4 board"),
        ("drag 0 1 2 1", "counted from 1"),
        ("write 1 1 12", "one symbol"),
        ("write 1 1 3", "use one of: 12"),
        ("write 9 1 1", "off the 4x4 board"),
        ("up-right", "hex boards only"),
    ] {
        scratch.run_with("--mod mine", command).exits(1).says(&[told]);
    }
}

#[test]
fn without_a_list_every_kind_of_input_can_keep_a_game_going() {
    for (manifest, hook) in [
        ("", "drag(game, x, y, to_x, to_y, button) if x + y == 8 and to_x + to_y == 2 and button == 'right'"),
        (
            "[board]\nsymbols = '12'\npencil = 'm'",
            "write(game, x, y, symbol, pencil) if x + y == 8 and symbol == '' and pencil",
        ),
        ("[board]\nclick_margin = true", "click(game, x, y) if x == 4 and y == 5"),
    ] {
        let scratch = with_puzzle(manifest, &format!("function rules.{hook} then game.score = 1 end end"));
        assert_eq!(scratch.end("--mod mine", &[])["over"], false, "{hook}");
        let run = scratch.json("sim --mod mine --games 1");
        assert_eq!((&run["moves"], &run["mean_score"]), (&json!(1), &json!(1.0)), "{hook}");
    }
}

#[test]
fn a_listed_hole_gets_no_input_and_keeps_no_game_going() {
    let hooks = "function rules.click(game, x, y) game:set(x, y, -1); game.score = game.score + 1 end
        function rules.drag(game, x, y) rules.click(game, x, y) end
        function rules.write(game, x, y) rules.click(game, x, y) end";
    let scratch = with_puzzle("[board]\nsymbols = '1'\n[tiles]\n-1 = { hole = true }", hooks);
    let commands = ["click 1 1", "write 1 1 1", "drag 1 1 2 1", "drag 2 1 1 1", "click 2 1"];
    let replies = scratch.play("--mod mine --board '-1 2'", &commands);
    assert_eq!(replies[1..].iter().map(|reply| &reply["score"]).collect::<Vec<_>>(), [0, 0, 0, 0, 1]);
    assert_eq!(replies[5]["over"], true);
}

#[test]
fn listed_inputs_are_all_that_the_host_tries_but_not_all_that_a_player_may() {
    let hooks = "function rules.click(game, x) game.score = game.score + x end
        function rules.inputs(game) return game.score < 3 and { 'left', 'click 1 1' } or {} end";
    let scratch = with_puzzle("", hooks);
    let replies = scratch.play("--mod mine", &["click 2 1", "click 1 1"]);
    assert_eq!(replies[1]["legal"], json!(["click 1 1"]));
    assert_eq!((&replies[2]["legal"], &replies[2]["over"]), (&json!([]), &json!(true)));
    for bot in ["random", "search"] {
        assert_eq!(scratch.json(&format!("sim --mod mine --games 2 --bot {bot}"))["moves"], 6);
    }
}

#[test]
fn a_long_list_of_runaways_costs_one_budget() {
    let hooks = "function rules.click(game, x) while x == 2 do end game.score = 1 end
        function rules.inputs() local list = { 'click 1 1' } for i = 2, 5000 do list[i] = 'click 2 1' end return list end";
    let reply = with_puzzle("", hooks).run("--mod mine --json").replies().remove(0);
    // On a slow machine the time runs out before the instructions do.
    assert!(reply["legal"].as_array().unwrap().len() == 5000 || reply["error"].is_string(), "{reply}");
}

#[test]
fn the_search_plans_through_inputs_that_differ_from_turn_to_turn() {
    let hooks = "function rules.setup(game) game:set(1, 1, 1) end
        function rules.drag(game, x, y, to_x, to_y) game:move(x, y, to_x, to_y) end
        function rules.inputs(game)
          local x, y, list = game:find(1)
          list = {}
          for _, to in ipairs({ { x + 1, y }, { x, y + 1 } }) do
            if game:get(to[1], to[2]) then table.insert(list, ('drag %d %d %d %d'):format(x, y, to[1], to[2])) end
          end
          return list
        end
        function rules.win(game) return game:get(3, 4) == 1 end";
    let run =
        with_puzzle("[goal]\nkeep_playing = false", hooks).json("sim --mod mine --games 1 --bot search");
    assert_eq!((&run["wins"], &run["moves"]), (&json!(1), &json!(5)));
}

#[test]
fn a_board_with_too_many_drags_is_played_and_checked_but_not_simulated() {
    let scratch = with_puzzle("[board]\nwidth = 64\nheight = 64", SWAP);
    scratch.run("check mine").succeeds();
    scratch.run("sim --mod mine").exits(1).says(&["too many drags", "`inputs`"]);
}

#[test]
fn a_hint_is_the_mods_own_and_else_the_searchs_where_that_is_allowed() {
    for (hints, answer, input, why) in [
        (false, "'right', 'So.\\27[2J'", json!("right"), json!("So.\u{fffd}[2J")),
        (false, "nil, 'Look again.'", json!(null), json!("Look again.")),
        (false, "nil", json!(null), json!(null)),
        (true, "nil", json!("left"), json!(null)),
    ] {
        let scratch = with_mod(
            &format!("[goal]\nhints = {hints}"),
            &format!("function rules.hint() return {answer} end"),
        );
        let replies = scratch.play("--mod mine --save --board '. 2'", &["hint"]);
        assert_eq!((&replies[1]["hint"], &replies[1]["why"]), (&input, &why), "{answer}");
    }
}

#[test]
fn a_sentence_alone_is_help_too() {
    let scratch = with_mod("[goal]\nhints = false", "function rules.hint() return nil, 'Think.' end");
    scratch.run_with("--mod mine --save --seed 1", "left\nright\nhint").succeeds().says(&["Hint: Think."]);
    assert_eq!(scratch.json("history")[0]["assisted"], true);
}

#[test]
fn the_bot_plays_the_hint_and_searches_when_that_is_no_turn() {
    let hooks = "function rules.click(game, x, y) if game:get(x, y) == 0 then game:set(x, y, 1); game.score = game.score * 10 + x end end
        function rules.hint() return 'click 1 1' end";
    let run = with_puzzle("", hooks).json("sim --mod mine --size 2x1 --games 1 --bot search");
    assert_eq!(run["mean_score"], 12.0);
}
