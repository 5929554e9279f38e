//! `tilemod daily`.

use serde_json::{Value, json};

use crate::common::{ARROWS, Scratch};

fn with_daily_mod() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_mod(
        "title = 'Mine'\n[goal]\ndaily = 'short'\n[options]\nlast = 99\n[presets]\nShort = { options = { last = 3 } }",
        "function rules.move(game) game.score = game.score + 1 end
        function rules.lose(game) return game.score == options.last end",
    );
    scratch
}

fn entry(scratch: &Scratch) -> Value {
    let day = scratch.json("daily --date 2026-03-01");
    day["games"].as_array().unwrap().iter().find(|game| game["mod"] == "mine").unwrap().clone()
}

#[test]
fn the_first_try_resumes_and_counts_whatever_follows() {
    let (scratch, daily) = (with_daily_mod(), "daily --mod mine --date 2026-03-01");
    assert_eq!(entry(&scratch)["result"], Value::Null);
    scratch.run_with(daily, "left\nrestart\nnew\nleft\nleft\nleft").exits(1).says(&["finish it first"]);
    assert_eq!((&entry(&scratch)["id"], &entry(&scratch)["finished"]), (&json!(1), &json!(false)));
    assert_eq!(scratch.end(daily, &["left", "left"])["over"], true);
    let ran = scratch.run_with(daily, "undo\nundo").succeeds();
    assert!(ran.out.ends_with("\ntilemod 2026-03-01 | Mine: 3 points\n"), "{}", ran.out);
    assert_eq!(scratch.json("history")[1]["daily"], "2026-03-01");
}

#[test]
fn help_and_foreknowledge_are_owned_up_to() {
    let scratch = with_daily_mod();
    scratch.play("daily --mod mine --date 2026-03-01", &["left", "undo", "left", "left", "left"]);
    assert_eq!(entry(&scratch)["result"], "3 points (with help)");

    let scratch = with_daily_mod();
    scratch.play("--mod mine --preset short --seed 20260301 --save", &["left"]);
    scratch.play("daily --mod mine --date 2026-03-01", &["left"; 3]);
    assert_eq!(entry(&scratch)["result"], "3 points (seen before)");

    let scratch = with_daily_mod();
    scratch.play("daily --mod mine --date 2026-03-01", &["left"]);
    scratch.play("--mod mine --preset short --seed 20260301 --save", &["left"]);
    scratch.play("daily --mod mine --date 2026-03-01", &["left"; 2]);
    assert_eq!(entry(&scratch)["result"], "3 points (seen before)");

    let scratch = with_daily_mod();
    scratch.play("daily --mod mine --date 2026-03-01", &["hint"]);
    scratch.play("daily --mod mine --date 2026-03-01", &["left"; 3]);
    assert_eq!(entry(&scratch)["result"], "3 points (with help)");
}

#[test]
fn a_daily_game_leaves_the_ordinary_one_to_be_resumed() {
    let scratch = Scratch::new();
    let ordinary = scratch.end("--save --seed 1", &ARROWS);
    scratch.play("daily --mod classic", &ARROWS);
    assert_eq!(scratch.json("--save")["board"], ordinary["board"]);
}

#[test]
fn the_date_is_the_local_one() {
    let date_in = |zone: &str| {
        let output = Scratch::new().command("daily --json").env("TZ", zone).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["date"].as_str().unwrap().to_owned()
    };
    // These are 26 hours apart, so they never share a date.
    assert!(date_in("AAA12") < date_in("BBB-14"));
}

#[test]
fn a_wrong_date_or_mod_is_explained() {
    let scratch = Scratch::new();
    for date in ["2026-02-30", "1/3/2026", "tomorrow", "26-03-01"] {
        scratch.run(&format!("daily --date {date}")).exits(2).says(&["like 2026-03-01"]);
    }
    scratch.run("daily --mod sokoban").exits(1).says(&["has no daily game", "daily = true"]);
    scratch.run("daily --date 9999-12-31").succeeds();
}
