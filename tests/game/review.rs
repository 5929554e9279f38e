//! Reviews, and the grades that a hint gives.

use std::fs;

use serde_json::{Value, json};

use crate::common::{ARROWS, Scratch, WALK};

/// Right loses whatever spawns. Down may open the board.
const ON_THE_BRINK: &str = "--mod classic --board '8 2 8 / 16 32 4 / 8 16 .'";

/// The review of the one game that `commands` make.
fn review_of(scratch: &Scratch, args: &str, commands: &[&str]) -> Value {
    scratch.play(&format!("{args} --seed 1 --save --new"), commands);
    scratch.json(&format!("review {}", scratch.json("history")[0]["id"]))
}

/// Each as "step played better kind".
fn mistakes(review: &Value) -> Vec<String> {
    let line =
        |mistake: &Value| ["step", "played", "better", "kind"].map(|key| mistake[key].to_string()).join(" ");
    review["mistakes"].as_array().unwrap().iter().map(|mistake| line(mistake).replace('"', "")).collect()
}

#[test]
fn a_review_needs_no_training_and_changes_nothing() {
    let scratch = Scratch::new();
    scratch.play("--mod classic --size 3x3 --seed 1 --save", &ARROWS.repeat(50));
    let (history, export) = (scratch.json("history"), scratch.run("export 1").out);
    let (review, game) = (scratch.json("review 1"), serde_json::from_str::<Value>(&export).unwrap());
    assert_eq!((&review["method"], &review["withheld"]), (&json!("search"), &json!(0)));
    assert!(!mistakes(&review).is_empty());
    for mistake in review["mistakes"].as_array().unwrap() {
        assert_eq!(
            mistake["played"],
            game["turns"][mistake["step"].as_u64().unwrap() as usize - 1]["action"]
        );
        assert_ne!(mistake["played"], mistake["better"]);
    }
    assert_eq!(scratch.json("history"), history);

    let elsewhere = Scratch::new();
    elsewhere.write("game.json", &export);
    assert_eq!(elsewhere.json("review game.json"), review);
    assert_eq!(elsewhere.json("history"), json!([]));
    elsewhere.write("game.json", &export[..export.len() / 2]);
    elsewhere.run("review game.json").exits(1).says(&["game.json"]);
    elsewhere.run("review 7").exits(1).says(&["no game 7"]);
}

#[test]
fn a_sure_loss_is_a_blunder_unless_it_was_undone() {
    let scratch = Scratch::new();
    let review = review_of(&scratch, ON_THE_BRINK, &["right"]);
    assert_eq!(
        (mistakes(&review), &review["method"]),
        (vec!["1 right down blunder".to_owned()], &json!("search"))
    );
    scratch
        .run("review 1")
        .succeeds()
        .says(&["1 blunder.", "Turn 1, right: a blunder. It ends the game. Better: down."]);
    assert!(mistakes(&review_of(&scratch, ON_THE_BRINK, &["right", "undo", "down"])).is_empty());
    let empty = review_of(&scratch, ON_THE_BRINK, &["right", "undo"]);
    assert_eq!((&empty["method"], &empty["summary"]), (&json!("none"), &json!("No turns to judge.")));
}

#[test]
fn a_game_that_can_set_a_record_gets_no_help() {
    let (scratch, opening) = (Scratch::new(), ARROWS.repeat(4));
    let open = review_of(&scratch, "--mod classic --size 3x3", &opening);
    assert_eq!(open["withheld"], 10);
    let judged = open["turns"].as_u64().unwrap() - 10;
    assert!(open["mistakes"].as_array().unwrap().iter().all(|it| it["step"].as_u64().unwrap() <= judged));
    scratch.run("review 1").says(&["leaves out its last 10 turns"]);
    scratch.play("resume 1", &["undo"]);
    assert_eq!(scratch.json("review 1")["withheld"], 0);

    scratch.play("daily --mod classic", &opening);
    scratch.run("review 2").exits(1).says(&["first try at a daily game"]);
}

#[test]
fn a_solved_puzzle_shows_its_wasted_moves() {
    let scratch = Scratch::new();
    scratch.write_mod(WALK[0], WALK[1]);
    let way = ["left", "right", "right", "right", "left", "left", "left"];
    let review = review_of(&scratch, "--mod mine", &[&way[..], &["right"; 6]].concat());
    assert_eq!(mistakes(&review), ["1 left right doubtful", "5 left right blunder"]);
    assert_eq!([&review["mistakes"][0]["wasted"], &review["mistakes"][1]["wasted"]], [2, 6]);
    assert_eq!(
        [&review["moves"], &review["fewest"], &review["shortest"]],
        [&json!(13), &json!(5), &json!(true)]
    );

    assert!(mistakes(&review_of(&scratch, "--mod mine", &["right"; 5])).is_empty());
    scratch.run("review 2").says(&["No wasted moves found. Solved in 5 moves. No way is shorter."]);
    assert_eq!(review_of(&scratch, "--mod mine", &way.repeat(3)[..15])["method"], "none");
}

#[test]
fn a_mod_that_allows_no_search_gets_none() {
    let scratch = Scratch::new();
    scratch.write_mod(&format!("{}\nhints = false", WALK[0]), WALK[1]);
    let review = review_of(&scratch, "--mod mine", &[&["left"][..], &["right"; 6]].concat());
    assert_eq!((mistakes(&review).len(), &review["method"]), (0, &json!("none")));
    scratch.run("review 1").says(&["cannot be judged", "does not allow"]);
}

#[test]
fn a_loss_to_a_secret_is_a_mistake_only_if_the_mods_hint_knew_better() {
    let scratch = Scratch::new();
    let with_hint = |hint: &str| {
        let trap = "function rules.lose(game) return game:get(2, 1) == 2 end";
        let hooks = format!("{} {trap} function rules.hint() return {hint} end", WALK[1]);
        scratch.write_mod(&format!("{}\nhints = false", WALK[0]), &hooks);
        review_of(&scratch, "--mod mine", &["left"])
    };
    let known = with_hint("'right', 'It is safe.'");
    assert_eq!(mistakes(&known), ["1 left right blunder"]);
    assert_eq!(known["mistakes"][0]["why"], "It is safe.");
    assert!(mistakes(&with_hint("'none', 'You have to guess.'")).is_empty());
    scratch.run("review 2").says(&["The hint there: You have to guess."]);
}

#[test]
fn the_search_finds_the_move_that_made_a_loss_certain() {
    let scratch = Scratch::new();
    // There is no way back from the second cell, and the first is the end.
    let slope = "local walk = rules.move
        function rules.move(game, dx, dy) if dx < 0 or game:get(2, 1) == 0 then walk(game, dx, dy) end end
        function rules.lose(game) return game:get(1, 1) == 2 end";
    scratch.write_mod(WALK[0], &format!("{} {slope}", WALK[1]));
    let review = review_of(&scratch, "--mod mine", &["right", "left", "left", "left"]);
    assert_eq!(
        (mistakes(&review), &review["method"]),
        (vec!["3 left right blunder".to_owned()], &json!("ending"))
    );
}

#[test]
fn a_hint_grades_the_directions() {
    let scratch = Scratch::new();
    assert_eq!(scratch.end(ON_THE_BRINK, &["hint"])["grades"], json!({ "down": "best", "right": "bad" }));
    scratch.run_with(ON_THE_BRINK, "hint").says(&["Hint: down. Of the others, right is bad."]);
    let opening = scratch.end("--mod classic --board '. . . . / . 2 . . / . . 2 . / . . . .'", &["hint"]);
    let grades: Vec<&Value> = opening["grades"].as_object().unwrap().values().collect();
    assert_eq!(grades, ["best", "good", "good", "good"]);
    assert_eq!(scratch.end("--mod sokoban", &["hint"]).get("grades"), None);
}

#[test]
fn a_hint_and_a_review_both_doubt_a_move_out_of_the_corner() {
    let (scratch, game) =
        (Scratch::new(), "--mod classic --board '1024 128 16 . / 64 32 4 . / 8 4 2 . / 2 . . .'");
    let hinted = scratch.end(game, &["hint"]);
    assert_eq!((&hinted["hint"], &hinted["grades"]["right"]), (&json!("down"), &json!("doubtful")));
    let review = review_of(&scratch, game, &["right"]);
    assert_eq!(mistakes(&review), ["1 right down doubtful"]);
    assert_eq!(review["mistakes"][0]["why"], "It lets the 1024 leave its corner.");
}

#[test]
fn a_review_flags_just_the_moves_that_the_hint_graded_down() {
    let scratch = Scratch::new();
    let commands: Vec<&str> = ARROWS.repeat(30).into_iter().flat_map(|arrow| ["hint", arrow]).collect();
    let replies = scratch.play("--mod classic --size 3x3 --seed 1 --save", &commands);
    let mut expected = Vec::new();
    for pair in replies[1..].chunks(2).filter(|pair| pair[1]["changed"] == true) {
        let (played, better) = (pair[1]["action"].as_str().unwrap(), pair[0]["hint"].as_str().unwrap());
        let kind = match pair[0]["grades"][played].as_str() {
            Some("doubtful") => "doubtful",
            Some("bad") => "blunder",
            _ => continue,
        };
        expected.push(format!("{} {played} {better} {kind}", pair[1]["moves"]));
    }
    assert!(!expected.is_empty());
    assert_eq!(mistakes(&scratch.json("review 1")), expected);
}

#[test]
fn a_review_knows_as_short_a_way_as_solve() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "[board]\nwidth = 1\nheight = 1\n[goal]\nbest = 'moves'\nkeep_playing = false",
        // The player's way is to the right. The short one is too far from it for a look around to reach.
        "rules.spawn = nil
        function rules.setup(game) game:set(1, 1, 1) game.state.way = '' end
        function rules.move(game, dx, dy)
          for _ = 1, 5000 do end -- This uses the solver's effort up sooner.
          game.state.way = game.state.way .. (dx + 3 * dy)
          game:set(1, 1, game:get(1, 1) + 1)
        end
        function rules.win(game) return game.state.way == ('1'):rep(20) or game.state.way == ('3'):rep(12) end
        function rules.evaluate(game) return #game.state.way:match('^3*') - #game.state.way / 2 end",
    );
    assert_eq!(review_of(&scratch, "--mod mine", &["right"; 20])["fewest"], 12);
}

#[test]
fn a_damaged_net_is_told_of_once() {
    let (scratch, game) = (Scratch::new(), "--mod classic --size 2x2 --seed 1");
    scratch.run("train --mod classic --size 2x2 --moves 100").succeeds();
    for net in fs::read_dir(scratch.path("home/cache/nets")).unwrap() {
        fs::write(net.unwrap().path(), "no net").unwrap();
    }
    let ran = scratch.run_with(&format!("{game} --save"), "hint\nleft\ndown\nnew\nhint").succeeds();
    assert_eq!((ran.err.matches("is damaged").count(), ran.out.matches("Hint: ").count()), (1, 2));
    scratch.run("review 1").succeeds().says(&["is damaged"]);
}
