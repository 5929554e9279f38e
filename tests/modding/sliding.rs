//! Diagonals, hex boards and `merge_run`.

use serde_json::json;

use crate::common::rows;
use crate::{eval, with_mod, with_puzzle};

const TRIPLES: &str = "function rules.merge_run(run)
    if run[1] == run[2] and run[2] == run[3] then return 3, 3 * run[1] end end";

#[test]
fn diagonal_slides_list_their_lines_by_sum_or_difference() {
    for (delta, after) in [
        ("1, -1", "4 . 8 / . . . / . . . 4"),
        ("-1, 1", "4 . . / . . . / 8 . . 4"),
        ("1, 1", ". . . / . . . / 4 . 8 0"),
        ("-1, -1", "8 . . / . . . / 4 . . 0"),
    ] {
        let body = format!("local _, lines = game:slide({delta}) return game, table.concat(lines, ',')");
        let slid = eval("4 . . / . 4 . / 4 . .", &body);
        assert_eq!(slid, after, "{delta}");
    }
    let lines =
        |delta| eval(". 2 . / 8 . .", &format!("return table.unpack((select(2, game:slide({delta}))))"));
    assert_eq!(lines("1, 1"), "1");
    assert_eq!(eval(". . / . . / . 8", "return table.unpack((select(2, game:slide(-1, -1))))"), "-1");
}

#[test]
fn a_hex_board_has_six_moves_and_is_stuck_only_without_any() {
    let scratch = with_mod("[board]\nshape = 'hex'", "");
    let replies = scratch.play("--mod mine --board '4 2 / 2 8'", &["e", "undo", "down-left"]);
    assert_eq!(replies[0]["legal"], json!(["up-right", "down-left"]));
    assert_eq!(rows(&replies[1]["after_move"]), "4 4 / . 8");
    assert_eq!(rows(&replies[3]["after_move"]), "4 . / 4 8");
    let boards = |commands| scratch.end("--mod mine --seed 1", commands)["board"].clone();
    assert_eq!(boards(&["up-left", "down-right"]), boards(&["up", "down"]));
    assert_eq!(scratch.end("--mod mine --board '2 4 / 8 2'", &[])["over"], true);
}

#[test]
fn runs_merge_from_the_leading_tile_and_stop_at_walls() {
    let scratch = with_puzzle("[board]\nwalls = [-1]", TRIPLES);
    for (before, command, after, score) in [
        ("3 1 . 1 1 1 -1 . 1 1", "left", "3 3 1 . . . -1 1 1 .", 3),
        ("1 1 1 1 1 1 1", "right", ". . . . 1 3 3", 6),
        ("1 1 1 3 3", "left", "3 3 3 . .", 3),
    ] {
        let reply = scratch.end(&format!("--mod mine --board '{before}'"), &[command]);
        assert_eq!((rows(&reply["board"]), &reply["score"]), (after.to_owned(), &json!(score)));
    }
}

#[test]
fn a_run_has_tags_and_may_give_points_a_tag_or_nothing_at_all() {
    let hooks = "function rules.merge_run(run, game, tags)
          if run[1] == 9 then return #run, 0, 50 end
          if run[1] == run[2] then return 2, run[1], game.width, tags[1] + tags[2] end
        end";
    let reply = with_puzzle("", hooks).end("--mod mine --board '. 2:3 2:4 5 9 1 1'", &["left"]);
    assert_eq!(rows(&reply["board"]), "2 5 . . . . .");
    assert_eq!((&reply["tags"][0][0], &reply["score"]), (&json!(7), &json!(57)));
}

#[test]
fn every_tile_of_a_run_has_travelled() {
    let hooks = format!(
        "{TRIPLES}
        function rules.after(game)
          for _, tile in ipairs(game:travels()) do game.score = game.score * 10 + (tile.merged and tile.from_x or 9) end
        end"
    );
    assert_eq!(with_puzzle("", &hooks).end("--mod mine --board '. 1 1 1'", &["left"])["score"], 3934);
}
