//! `tilemod solve`.

use serde_json::{Value, json};

use crate::common::Scratch;

/// A puzzle on one row, in which a move is a step of the tile 2.
fn with_walk(manifest: &str, hooks: &str) -> Scratch {
    let scratch = Scratch::new();
    let walk = "rules.spawn = nil
        function rules.setup(game) game:resize(6, 1) game:set(1, 1, 2) end
        function rules.move(game, dx) local x = game:find(2) if dx ~= 0 and game:get(x + dx, 1) then game:move(x, 1, x + dx, 1) end end
        function rules.win(game) return game:find(2) == 6 end";
    scratch.write_mod(manifest, &format!("{walk}\n{hooks}"));
    scratch
}

/// The result, the moves and whether they are the fewest. A solution is played to see that it wins.
fn solved(scratch: &Scratch, args: &str) -> Value {
    let ran = scratch.run(&format!("solve {args} --seed 1 --json"));
    let answer = ran.replies().remove(0);
    ran.exits(i32::from(answer["result"] != "solved"));
    if answer["result"] == "solved" {
        let commands: Vec<&str> =
            answer["commands"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
        let end = scratch.end(&format!("{args} --seed 1"), &commands);
        assert_eq!((&end["won"], &end["moves"]), (&json!(true), &answer["moves"]));
    }
    json!([answer["result"], answer["moves"], answer["shortest"]])
}

#[test]
fn it_proves_pars_and_that_there_is_no_win() {
    let scratch = Scratch::new();
    for (args, answer) in [
        ("--mod sokoban --set level=3", json!(["solved", 29, true])),
        ("--mod traffic", json!(["solved", 3, true])),
        ("--mod fifteen --board '1 2 3 / 5 4 .'", json!(["impossible", null, false])),
        ("--mod fifteen --board '1 2 / 3 .'", json!(["solved", 0, true])),
    ] {
        assert_eq!(solved(&scratch, args), answer, "{args}");
    }
    scratch
        .run("solve --mod traffic")
        .succeeds()
        .says(&["Solved in 3 moves, and no win has fewer.", "; drag "]);
}

#[test]
fn the_shortest_is_by_the_games_own_count_of_moves() {
    let jump = |cost: i64| {
        format!(
            "function rules.action(game) game:move(game:find(2), 1, 6, 1) game.moves = game.moves + {cost} end"
        )
    };
    let gate = "local step = rules.move
        function rules.action(game) game.state.open = not game.state.open end
        function rules.move(game, dx) if game.state.open then step(game, dx) game.state.open = false end end";
    for (hooks, moves) in [(jump(9), 5), (jump(2), 3), (gate.to_owned(), 5)] {
        let scratch = with_walk("[actions]\ngo = { key = 'g' }", &hooks);
        assert_eq!(solved(&scratch, "--mod mine"), json!(["solved", moves, true]), "{hooks}");
    }
}

#[test]
fn whatever_a_rule_depends_on_tells_positions_apart() {
    for (hooks, moves) in [
        ("function rules.win(game) return game:find(2) == 6 and game.moves > 8 end", 9),
        (
            "function rules.after(game) game.score = game.score + 1 end function rules.win(game) return game.score == 12 end",
            12,
        ),
        (
            "function rules.after(game) local x = game:find(2) game:set_tag(x, 1, game:tag(x, 1) + 1) end
          function rules.win(game) return game:tag(1, 1) == 8 end",
            8,
        ),
    ] {
        assert_eq!(solved(&with_walk("", hooks), "--mod mine"), json!(["solved", moves, true]), "{hooks}");
    }
    let by_dice = with_walk(
        "",
        "function rules.after(game) game.state.hit = math.random(40) == 1 end
        function rules.win(game) return game.state.hit end",
    );
    assert_eq!(solved(&by_dice, "--mod mine")[0], "solved");
}

#[test]
fn it_claims_no_proof_that_it_does_not_have() {
    let refunds = with_walk("", "function rules.after(game) game.moves = game.moves - 2 end");
    assert_eq!(solved(&refunds, "--mod mine"), json!(["solved", -5, false]));
    let endless = with_walk(
        "",
        "function rules.after(game) for _ = 1, 100000 do end game.state.n = (game.state.n or 0) + 1 end
        function rules.win() end function rules.evaluate() return 0 end",
    );
    assert_eq!(solved(&endless, "--mod mine"), json!(["unknown", null, false]));
}

#[test]
fn a_puzzle_that_is_too_large_to_search_is_solved_by_its_hints() {
    let answer = solved(&Scratch::new(), "--mod pipes");
    assert_eq!((&answer[0], &answer[2]), (&json!("solved"), &json!(false)));
}

#[test]
fn each_level_gets_its_answer_whatever_is_wrong_with_another() {
    let scratch = Scratch::new();
    scratch.write("a.xsb", "#####\n#@$.#\n#####\n\n#####\n# $.#\n#####\n\n#####\n#$@.#\n#####\n");
    let solve = "solve --mod sokoban --set collection=a.xsb --all-levels";
    let lines = scratch.run(&format!("{solve} --json")).exits(1).replies();
    let results: Value = lines.iter().map(|line| json!([line["level"], line["result"]])).collect();
    assert_eq!(results, json!([[1, "solved"], [2, "unknown"], [3, "impossible"]]));
    scratch.run(solve).exits(1).says(&["no player", "Solved 1 of 3 levels."]);
    scratch.run("solve --mod classic --all-levels").exits(1).says(&["no list of levels"]);
}

#[test]
fn a_hook_that_fails_is_reported_and_proves_nothing() {
    let scratch = with_walk("", "function rules.after(game) assert(game:find(2) < 4, 'boom') end");
    assert_eq!(scratch.run("solve --mod mine --json").exits(1).says(&["rules.lua:8", "boom"]).out, "");
}

#[test]
fn a_game_of_chance_that_is_too_large_to_search_is_won_by_playing_it() {
    let answer = solved(&Scratch::new(), "--mod classic --set target=64");
    assert_eq!((&answer[0], &answer[2]), (&json!("solved"), &json!(false)));
}

#[test]
fn a_mod_without_a_win_is_told_so() {
    with_walk("", "rules.win = nil").run("solve --mod mine").exits(1).says(&["has no hook `win`"]);
}
