//! `--json`, `--plain` and the arguments.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::common::{ARROWS, Scratch};

#[test]
fn a_reply_has_the_documented_keys() {
    let expected = json!({"mod": "classic", "seed": 7, "action": "left", "changed": true, "gained": 4, "score": 4, "moves": 1,
        "after_move": [[4, 0]], "board": [[4, 2]], "won": false, "over": true, "legal": [], "status": "", "said": null});
    assert_eq!(Scratch::new().end("--seed 7 --set four_chance=0 --board '2 2'", &["A"]), expected);
}

#[test]
fn comments_and_blank_lines_are_skipped_and_quit_ends() {
    let replies =
        Scratch::new().play("--board '2 . / . .'", &["# a plan", "", "  Right  # go", "QUIT", "down"]);
    assert_eq!(replies.iter().map(|reply| &reply["action"]).collect::<Vec<_>>(), ["start", "right"]);
}

#[test]
fn a_bad_command_is_answered_and_the_game_goes_on() {
    let input =
        format!("lefft\nclick 9 9\naction fly\nleft right\nboard 2 2 / 2\n{}\nright", "x".repeat(2 << 20));
    let replies = Scratch::new().run_with("--json --board '2 . / . .'", input).exits(1).replies();
    for (reply, words) in replies[1..].iter().zip([
        "did you mean `left`",
        "off the 2x2 board",
        "`fly`",
        "one command",
        "row 2",
        "line 6: this line is longer than 1 MiB",
    ]) {
        assert!(reply["error"].as_str().unwrap().contains(words), "{reply}");
    }
    assert_eq!((replies.len(), &replies[7]["moves"]), (8, &json!(1)));
}

#[test]
fn each_further_game_takes_the_next_seed() {
    let scratch = Scratch::new();
    let replies = scratch.play("--seed 41", &["new", "board 2 2", "new"]);
    assert_eq!(replies.iter().map(|reply| &reply["seed"]).collect::<Vec<_>>(), [41, 42, 43, 44]);
    assert_eq!(replies[3]["board"], scratch.end("--seed 44", &[])["board"]);
}

#[test]
fn a_board_is_taken_as_people_type_it() {
    let scratch = Scratch::new();
    for args in [
        "--board '1 2 3/4 _ 5'",
        "--board '1,2,3\n4,-,5\n' --size 3x2",
        "--board '[[1, 2, 3], [4, 0, 5]]'",
        "--board '[\n [\n  1,\n  2,\n  3\n ],\n [\n  4,\n  0,\n  5\n ]\n]'",
        "--board '{ { 1, 2, 3 }, { 4, 0, 5 } }'",
        r#"--board '[["1", "2", "3"], [4, null, 5]]'"#,
        "--board '1 2 3 4 0 5' --size 3x2",
        "--board '[1,2,3,4,0,5]' --size 3x2",
    ] {
        let ran = scratch.run(&format!("--mod fifteen --json {args}")).succeeds();
        assert_eq!(
            (&ran.replies()[0]["board"], ran.err.as_str()),
            (&json!([[1, 2, 3], [4, 0, 5]]), ""),
            "{args}"
        );
    }
    let large = scratch.end(&format!("--size 9x8 --board '{}4'", "- ".repeat(71)), &[]);
    assert_eq!(large["board"][7][8], 4);
}

#[test]
fn a_size_that_the_board_does_not_have_gets_a_notice() {
    for command in ["--plain", "sim --mod classic --games 1"] {
        let ran = Scratch::new().run(&format!("{command} --size 3x3 --board '2 2 / . .'")).succeeds();
        assert_eq!(ran.err, "The board is 2x2, as --board has it, and not --size 3x3.\n");
    }
}

#[test]
fn commands_may_come_in_an_argument() {
    let scratch = Scratch::new();
    let by_argument = scratch.play("--seed 1 --play 'left; down;undo;'", &["right"]);
    assert_eq!(by_argument, scratch.play("--seed 1", &["left", "down", "undo"]));
}

#[test]
fn a_move_after_the_end_changes_nothing() {
    let end = Scratch::new().end("--mod fifteen --board '1 2 / . 3'", &["left", "right"]);
    assert_eq!((&end["changed"], &end["moves"], &end["over"]), (&json!(false), &json!(1), &json!(true)));
}

#[test]
fn each_reply_comes_before_the_next_command_is_read() {
    let scratch = Scratch::new();
    let mut child = scratch.command("--json --seed 1").spawn().unwrap();
    let (mut input, mut replies) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    assert!(replies.next().unwrap().unwrap().contains("start"));
    input.write_all(b"a\n").unwrap();
    assert!(replies.next().unwrap().unwrap().contains(r#""action":"left""#));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn plain_says_what_changed() {
    let ran = Scratch::new()
        .run_with("--seed 1 --set four_chance=0 --board '2 2 / 16 8'", "up\nleft\nundo\nundo")
        .succeeds();
    ran.says(&[
        "2048, 2x2, seed 1.",
        "up: nothing changes.",
        "left: made 4 at column 1 row 1; new 2 at column 2 row 1; +4 points.\n 4  2\n16  8\nScore 4, 1 move. Game over.",
        "undo: done.\n 2  2\n",
        "Nothing to undo.",
    ]);
}

#[test]
fn a_closed_pipe_is_quiet() {
    let scratch = Scratch::new();
    scratch.play("--save", &ARROWS);
    for args in [
        "--json",
        "--plain",
        "mods",
        "history",
        "export 1",
        "export 1 --format csv",
        "replay 1",
        "completions bash",
        "sim --mod classic --games 1",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = scratch.command(args).stdout(writer).output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()),
            (Some(0), ""),
            "{args}"
        );
    }
}

#[test]
fn wrong_usage_exits_with_2_and_names_the_fix() {
    let scratch = Scratch::new();
    for (args, words) in [
        ("--set traget=8", "did you mean `target`"),
        ("--set target", "KEY=VALUE"),
        ("--set target=big", "a whole number"),
        ("--set four_chance=2", "the most is 1"),
        ("--set four_chance=nan", "use a number"),
        ("--size 65x4", "1 to 64"),
        ("--size 4", "WIDTHxHEIGHT"),
        ("--board '2 x'", "`x` is not a tile"),
        ("--board 9007199254740992", "too large"),
        ("--plain --json", "cannot be used with"),
        ("sim", "--mod"),
        ("sim --mod classic --games 0", "--games"),
    ] {
        scratch.run(args).exits(2).says(&[words]);
    }
    scratch.run("--mod clasic").exits(1).says(&["did you mean `classic`"]);
}

#[test]
fn a_name_is_looked_up_here_then_installed_then_built_in() {
    let scratch = Scratch::new();
    let found = || {
        let mods = scratch.json("mods");
        let listed =
            mods.as_array().unwrap().iter().find(|listed| listed["name"] == "classic").unwrap().clone();
        (listed["from"].clone(), scratch.end("--mod classic", &[])["status"].clone())
    };
    assert_eq!(found(), (json!("built-in"), json!("")));
    for (folder, from) in [("home/mods/a", "installed"), ("mods/b", "local")] {
        scratch.write(&format!("{folder}/mod.toml"), "api = 1\nname = 'classic'");
        scratch.write(
            &format!("{folder}/rules.lua"),
            format!("return {{ status = function() return '{from}' end }}"),
        );
        assert_eq!(found(), (json!(from), json!(from)));
    }
}

#[test]
fn a_broken_mod_is_listed_and_blocks_no_other() {
    let scratch = Scratch::new();
    scratch.write_mod("titel = 'Mine'", "");
    scratch.run("mods").succeeds().says(&["(broken)", "did you mean `title`", "fibonacci"]);
    assert_eq!(scratch.end("--mod fifteen", &[])["mod"], "fifteen");
}

#[test]
fn help_has_examples_and_shells_have_completions() {
    let scratch = Scratch::new();
    scratch.run("--help").succeeds().says(&["Examples:", "tilemod --mod classic"]);
    for shell in ["bash", "zsh", "fish", "powershell"] {
        scratch.run(&format!("completions {shell}")).succeeds().says(&["history", "max-moves"]);
    }
}

#[test]
fn only_the_command_tick_lets_time_pass_and_the_game_is_assisted() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "",
        "function rules.tick(game) game.score = game.score + 1 game:say('Tock') end
        function rules.pace(game) return 300 - 1000 * game.score end",
    );
    let replies = scratch.play("--mod mine --seed 1 --save", &["tick", "look"]);
    let told = |reply: &serde_json::Value| json!([reply["pace"], reply["moves"], reply["said"]]);
    assert_eq!(
        replies.iter().map(told).collect::<Vec<_>>(),
        [json!([300, 0, null]), json!([20, 0, "Tock"]), json!([20, 0, null])]
    );
    scratch.play("--mod mine --seed 2 --save", &ARROWS);
    let history = scratch.json("history");
    assert_eq!(json!([history[0]["assisted"], history[1]["assisted"]]), json!([true, true]));
}

#[test]
fn a_reply_is_about_the_persons_command_and_lists_the_answers() {
    let scratch = Scratch::new();
    scratch.write_mod(
        "words.players = ['Red', 'Yellow']",
        "rules.win, rules.spawn = nil, nil
        function rules.player(game) return game.score % 3 == 0 and 1 or 2 end
        function rules.result() end
        function rules.move(game, dx) if dx > 0 then game:add_to('score', 1) game:say('Turn ' .. game.score) end end",
    );
    let reply = scratch.end("--mod mine --opponent random", &["right"]);
    let told = ["gained", "said", "answered", "score", "player"].map(|key| &reply[key]);
    assert_eq!(json!(told), json!([1, "Turn 1", ["right", "right"], 3, 1]));
    let plain = scratch.run_with("--mod mine --opponent random --plain", "right");
    plain.succeeds().says(&["Turn 1\nYellow plays right, then right.\n"]);
}
