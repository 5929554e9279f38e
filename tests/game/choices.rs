//! What the command line chooses besides the rules, and how it is saved and exported: the opponent, the side and
//! cosmetic options.

use serde_json::{Value, json};

use crate::common::{CONTEST, Scratch};

const AS_YELLOW: &str = "--mod mods/mine --set own=2 --opponent easy --side 2 --save";

fn with_contest() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_mod(CONTEST[0], CONTEST[1]);
    scratch
}

fn export(scratch: &Scratch) -> Value {
    scratch.run("export 1").succeeds().replies().remove(0)
}

#[test]
fn the_history_and_exports_have_the_opponent_the_side_and_the_result() {
    let scratch = with_contest();
    let sides =
        |game: &Value| json!([game["opponent"], game["side"], game.get("result").unwrap(), game["won"]]);
    for (command, expected) in
        [("up", json!(["easy", 2, null, false])), ("left", json!(["easy", 2, 2, true]))]
    {
        scratch.play(AS_YELLOW, &[command]);
        assert_eq!(
            [sides(&scratch.json("history")[0]), sides(&export(&scratch))],
            [expected.clone(), expected]
        );
    }
    let game = export(&scratch);
    let steps = game["turns"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| json!([step.get("player").unwrap(), step["won"]]));
    assert_eq!(Value::from_iter(steps), json!([[2, false], [1, false], [2, false], [null, true]]));
    scratch.write("game.json", game.to_string());
    scratch.run("replay game.json --verify").succeeds().says(&["won by Yellow"]);
    scratch.run("history").succeeds().says(&["won", "against easy"]);
}

#[test]
fn an_export_that_contradicts_itself_or_its_rules_is_refused() {
    let scratch = with_contest();
    scratch.play(AS_YELLOW, &["up", "right"]);
    let game = export(&scratch);
    for (path, value, cause) in [
        ("/opponent", json!("grandmaster"), "grandmaster"),
        ("/opponent", json!(null), "has `opponent`, `side` and `result`"),
        ("/side", json!(3), "1 or 2"),
        ("/side", json!(1), "`won` does not agree"),
        ("/result", json!(0), "a result is"),
        ("/result", json!(null), "its `result` is null"),
        ("/result", json!("draw"), "`result` is recorded as"),
        ("/won", json!(true), "`won` is true"),
        ("/turns/0/player", json!(1), "`player` is recorded as 1"),
        ("/turns/0/player", json!(null), "`player` must be"),
    ] {
        let mut changed = game.clone();
        *changed.pointer_mut(path).unwrap() = value;
        scratch.write("game.json", changed.to_string());
        scratch.run("replay game.json --verify").exits(1).says(&[cause]);
    }
}

#[test]
fn each_step_of_a_game_with_ticks_has_its_pace() {
    let scratch = Scratch::new();
    let hooks = "function rules.tick(game) game.score = game.score + 1 end
        function rules.pace(game) return 300 - 100 * game.score end";
    scratch.write_mod("", hooks);
    scratch.play("--mod mods/mine --save", &["tick", "tick"]);
    let mut game = export(&scratch);
    assert_eq!(
        json!([game["opening"]["pace"], game["turns"][1]["pace"], game["seconds"]]),
        json!([300, 100, 0.5])
    );
    assert!(game.get("result").is_none() && game["opening"].get("player").is_none());
    for (pace, status, says) in
        [(100, 0, "Verified"), (101, 1, "`pace` is recorded as 101"), (19, 1, "20 to 60,000")]
    {
        game["turns"][1]["pace"] = pace.into();
        scratch.write("game.json", game.to_string());
        scratch.run("replay game.json --verify").exits(status).says(&[says]);
    }
}

#[test]
fn a_game_for_one_takes_no_opponent_or_side() {
    let scratch = Scratch::new();
    for args in ["--opponent hard", "--mod fifteen --side 2", "web classic --opponent friend"] {
        scratch.run(args).exits(2).says(&["is a game for one"]);
    }
    scratch.run("web --opponent easy").exits(2).says(&["name exactly one mod"]);
}

#[test]
fn a_page_keeps_its_opponent_and_side() {
    let scratch = Scratch::new();
    scratch.run("web four --opponent random --side 2").succeeds();
    scratch.play("four.html --save", &[]);
    let game = &scratch.json("history")[0];
    assert_eq!(json!([game["opponent"], game["side"]]), json!(["random", 2]));
}

#[test]
fn a_cosmetic_option_is_set_on_the_game_that_is_resumed_and_is_remembered() {
    let scratch = Scratch::new();
    let manifest = "[options]\nglow = { default = false, cosmetic = true }";
    scratch.write_mod(manifest, "function rules.status() return tostring(options.glow) end");
    let start = |args: &str| {
        let reply = scratch.json(&format!("--mod mods/mine --save {args}"));
        json!([reply["moves"], reply["status"]])
    };
    scratch.play("--mod mods/mine --save --size 5x5 --seed 1", &["left"]);
    assert_eq!(start("--set glow=true"), json!([1, "true"]));
    assert_eq!(start("--size 5x5"), json!([1, "true"]));
    assert_eq!(start("--new"), json!([0, "true"]));
    assert_eq!(start("--new --set glow=false"), json!([0, "false"]));
    assert_eq!(scratch.json("history").as_array().unwrap().len(), 1);
}
