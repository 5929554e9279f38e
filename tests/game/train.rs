//! `tilemod train`, and the bots that play what it has learnt.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::common::{ARROWS, Scratch};

const SMALL: &str = "[board]\nwidth = 3\nheight = 3";
/// The search has little to look at on this board, so the trial after a training is quick.
const SMALLEST: &str = "[board]\nwidth = 2\nheight = 2";
const TINY: &str = "[board]\nwidth = 3\nheight = 2";
/// With it the search plays as badly as it can, so that any net proves better.
const BAD_ADVICE: &str = "function rules.evaluate(game) return -game.score end\n\
    function rules.lose(game) return game:get(2, 2) >= 8 end";

fn with_mod(manifest: &str, hooks: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write_mod(manifest, hooks);
    scratch
}

fn train(scratch: &Scratch, moves: u32) -> String {
    scratch.run(&format!("train --mod mine --moves {moves} --threads 1")).succeeds().out
}

fn sim(scratch: &Scratch, bot: &str, more: &str) -> Value {
    let mut result = scratch.json(&format!("sim --mod mine --seed 1 --bot {bot} {more}"));
    result["seconds"].take();
    result
}

fn mean_score(scratch: &Scratch, bot: &str, games: u32) -> f64 {
    sim(scratch, bot, &format!("--games {games}"))["mean_score"].as_f64().unwrap()
}

fn nets(scratch: &Scratch) -> Vec<PathBuf> {
    let files = fs::read_dir(scratch.path("home/cache/nets")).into_iter().flatten();
    files.map(|file| file.unwrap().path()).collect()
}

fn only_net(scratch: &Scratch) -> PathBuf {
    let [net] = nets(scratch).try_into().unwrap();
    net
}

#[test]
fn it_learns_to_play_far_better_than_at_random_on_any_number_of_threads() {
    let scratch = with_mod(SMALL, "");
    let out = train(&scratch, 40_000);
    assert!(out.contains("MEAN SCORE") && out.contains("####") && out.contains("Trial: "), "{out}");
    assert!(mean_score(&scratch, "learned", 3) > 5.0 * mean_score(&scratch, "random", 100));
    let on = |threads| sim(&scratch, "learned", &format!("--games 3 --max-moves 50 --threads {threads}"));
    assert_eq!(on(1), on(3));
}

#[test]
fn the_same_commands_give_the_same_net_and_a_second_run_goes_on() {
    let [first, second] = [(); 2].map(|()| {
        let scratch = with_mod(SMALLEST, "");
        train(&scratch, 1000);
        let half = fs::read(only_net(&scratch)).unwrap();
        scratch
            .run("train --mod mine --moves 500")
            .succeeds()
            .says(&["from 1,000 moves", "Kept 1,500 moves"]);
        (half, fs::read(only_net(&scratch)).unwrap())
    });
    assert!(first == second && first.0 != first.1);
}

#[test]
fn threads_share_the_moves_and_one_net() {
    let scratch = with_mod(SMALL, "");
    scratch.run("train --mod mine --moves 40001 --threads 3").succeeds().says(&["Kept 40,001 moves"]);
    assert!(mean_score(&scratch, "learned", 6) > 4.0 * mean_score(&scratch, "random", 100));
}

#[test]
fn a_lost_game_is_restarted_from_its_middle_but_counts_once() {
    let games = |ending: &str, manifest: &str| {
        let hooks = format!(
            "function rules.merge() return 2, 0 end
            function rules.after(game) game.score = game.score + 1 end
            function rules.{ending}(game) return game.moves == 250 end"
        );
        let out = train(&with_mod(&format!("{SMALLEST}\n{manifest}"), &hooks), 4500);
        let rows =
            out.lines().filter(|line| line.contains('#')).map(|line| Vec::from_iter(line.split_whitespace()));
        rows.inspect(|row| assert_eq!(row[4], "250")).map(|row| row[1].parse::<u32>().unwrap()).sum::<u32>()
    };
    // A game of 250 moves is played again from move 100, and then from move 200.
    assert_eq!(games("lose", ""), 4500 / (250 + 150 + 50));
    assert_eq!(games("win", "[goal]\nkeep_playing = false"), 4500 / 250);
}

#[test]
fn it_learns_the_same_where_lua_has_to_play_each_turn() {
    let curve_on = |board, moves, hooks| {
        let out = train(&with_mod(board, hooks), moves);
        out[..out.find("Kept").unwrap()].to_owned()
    };
    let (curve, by_lua) =
        (|hooks| curve_on(SMALLEST, 1000, hooks), "function rules.move(game, dx, dy) game:slide(dx, dy) end");
    // Only on the larger board are games long enough to be restarted.
    assert_eq!(curve_on(SMALL, 4000, ""), curve_on(SMALL, 4000, by_lua));
    let packed = curve("");
    // The second leaves the packed world only in the middle of a game, and the third has a turn that moves nothing.
    assert_eq!(packed, curve(by_lua));
    assert_eq!(packed, curve("function rules.lose(game) return game:max() >= 16 and game.moves < 0 end"));
    let manifest = format!("{SMALLEST}\n[actions]\nmode = {{ key = 'm' }}");
    let dithering = with_mod(&manifest, "function rules.action(game) game.state.on = not game.state.on end");
    assert!(train(&dithering, 1000).starts_with(&packed));
}

#[test]
fn only_the_symmetries_that_the_rules_have_are_used() {
    let corner_spawn = "function rules.spawn(game) local cell = game:empty()[1] \
        if cell then game:set(cell.x, cell.y, 2 * math.random(2)) end end";
    for (manifest, hooks, found) in [
        (SMALL, "", "8 symmetries"),
        (TINY, "", "4 symmetries"),
        (
            SMALL,
            "function rules.move(game, dx, dy) if dy >= 0 then game:slide(dx, dy) end end",
            "2 symmetries",
        ),
        (SMALL, corner_spawn, "no symmetry"),
    ] {
        with_mod(manifest, hooks).run("train --mod mine --moves 0").exits(1).says(&[found, "no net yet"]);
    }
    Scratch::new().run("train --mod hex --moves 0").says(&["12 symmetries"]);
}

#[test]
fn any_tiles_and_tags_will_do() {
    let hooks = "function rules.spawn() return { [3] = 1, [-3] = 1 } end\n\
        function rules.merge(a, b) if a == b then return a + b, math.abs(a) end end\n\
        function rules.after(game) for x, y, tile in game:cells() do \
            if tile ~= 0 then game:set_tag(x, y, math.random(1000)) end end end\n\
        function rules.look(_, x, y, game) return { corner = tostring(game:tag(x, y)) } end";
    let scratch = with_mod(SMALLEST, hooks);
    train(&scratch, 2000);
    assert!(mean_score(&scratch, "learned", 20) > 1.2 * mean_score(&scratch, "random", 100));
}

#[test]
fn it_does_not_see_how_the_dice_of_a_move_will_fall() {
    // Whoever saw them would always take the side that survives, and no game would end.
    let hooks = "rules.spawn = nil
        function rules.setup(game) game:set(1, 1, 2) end
        function rules.move(game, dx)
          if dx == 0 then return end
          game:set(1, 1, (math.random(2) == 1) == (dx > 0) and 6 - game:get(1, 1) or 0)
          game.score = game.score + game:count(2) + game:count(4)
        end
        function rules.lose(game) return game:max() == 0 end";
    let out = train(&with_mod(TINY, hooks), 2000);
    let last_row = out.lines().rfind(|line| line.contains('#')).unwrap();
    assert!(last_row.split_whitespace().nth(4).unwrap().parse::<f64>().unwrap() < 3.0, "{out}");
}

#[test]
fn it_learns_to_lose_few_points_where_that_is_all_there_is() {
    let hooks = "function rules.merge(a, b) if a == b then return a + b, -a - b end end
        function rules.after(game) game.score = game.score + 1 end";
    let scratch = with_mod(SMALL, hooks);
    train(&scratch, 5000);
    assert!(mean_score(&scratch, "learned", 2) > mean_score(&scratch, "random", 100) / 2.0);
}

#[test]
fn a_win_that_ends_the_game_is_not_put_off_for_points() {
    let manifest = format!("{SMALL}\n[goal]\nkeep_playing = false");
    let scratch = with_mod(&manifest, "function rules.win(game) return game:max() >= 32 end");
    train(&scratch, 10_000);
    let result = sim(&scratch, "learned", "--games 10");
    // It takes at least 15 moves, and could be put off for over 40.
    assert!(result["wins"] == 10 && result["mean_moves"].as_f64() < Some(25.0), "{result}");
}

#[test]
fn games_without_an_end_are_stopped() {
    let scratch = with_mod(SMALLEST, "function rules.merge() return 2, 1 end");
    scratch
        .run("train --mod mine --moves 31000 --threads 1")
        .succeeds()
        .says(&["no end in sight", "has not proved"]);
}

#[test]
fn it_says_why_it_cannot_learn_a_mod_and_keeps_nothing() {
    let select = "function rules.click(game, x) game.state.chosen = x end";
    for (hooks, args, why) in [
        ("", "--mod fifteen", "nothing is left to chance"),
        ("function rules.merge(a, b) if a == b then return a + b, 0 end end", "--mod mine", "no points"),
        (select, "--mod mine", "no single input changes the board"),
        ("", "--mod mine --size 17x16", "more than 256 cells"),
    ] {
        let scratch = with_mod(TINY, hooks);
        scratch.run(&format!("train {args}")).exits(1).says(&["cannot learn", why]);
        assert!(nets(&scratch).is_empty());
    }
}

#[test]
fn hints_use_a_net_only_once_it_has_proved_better_and_search_never_does() {
    let hints = |scratch: &Scratch| {
        let replies =
            scratch.play("--mod mine --seed 1", &ARROWS.map(|arrow| ["hint", arrow]).concat().repeat(2));
        replies.iter().filter_map(|reply| reply.get("hint").cloned()).collect::<Vec<_>>()
    };
    let scratch = with_mod(SMALL, "");
    let by_search = hints(&scratch);
    assert!(train(&scratch, 1).contains("has not proved better"));
    scratch.run("sim --mod mine --bot learned --games 1").succeeds().says(&["has not proved better"]);
    assert_eq!(hints(&scratch), by_search);

    let scratch = with_mod(SMALL, BAD_ADVICE);
    let (by_search, search_games) = (hints(&scratch), sim(&scratch, "search", "--games 2"));
    assert!(train(&scratch, 20_000).contains("has proved better"));
    assert_eq!(scratch.run("sim --mod mine --bot learned --games 1 --max-moves 5").succeeds().err, "");
    assert_ne!(hints(&scratch), by_search);
    assert_eq!(sim(&scratch, "search", "--games 2"), search_games);
}

#[test]
fn a_net_is_only_for_its_size_and_options() {
    let scratch = with_mod(&format!("{SMALLEST}\n[options]\ngoal = 8"), "");
    train(&scratch, 100);
    for (args, command) in [
        ("--size 3x2", "tilemod train --mod mine --size 3x2"),
        ("--board '2 . . / . . .'", "tilemod train --mod mine --size 3x2"),
        ("--sweep goal=8,9", "--set \"goal=9\""),
    ] {
        let ran =
            scratch.run(&format!("sim --mod mine --bot learned --json {args}")).exits(1).says(&[command]);
        assert_eq!(ran.out, "");
    }
    scratch.run("train --mod mine --moves 100 --set goal=9").succeeds();
    scratch.run("sim --mod mine --bot learned --games 1 --sweep goal=8,9").succeeds();
}

#[test]
fn new_rules_replace_a_net_but_new_words_and_a_namesake_do_not() {
    let scratch = with_mod(SMALLEST, "");
    train(&scratch, 100);
    scratch.write_mod(&format!("title = 'Mine!'\n{SMALLEST}"), "");
    scratch.write("mods/mine/README.md", "Slide.");
    sim(&scratch, "learned", "--games 1");

    scratch.write_mod(SMALLEST, "function rules.spawn() return 4 end");
    scratch.run("sim --mod mine --bot learned").exits(1).says(&["before the rules changed", "tilemod train"]);
    assert!(train(&scratch, 100).contains("Kept 100 moves"));
    let edited = only_net(&scratch);

    scratch.write_mod(SMALLEST, "");
    fs::rename(scratch.path("mods"), scratch.path("others")).unwrap();
    scratch.run("train --mod others/mine --moves 100").succeeds();
    assert!(edited.exists() && nets(&scratch).len() == 2);
}

#[test]
fn a_damaged_net_is_ignored_with_a_notice() {
    let scratch = with_mod(SMALLEST, "");
    train(&scratch, 100);
    let (path, whole) = (only_net(&scratch), fs::read(only_net(&scratch)).unwrap());
    let flipped = |at: usize| {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x42;
        bytes
    };
    let mut damaged = vec![Vec::new(), whole[..whole.len() - 1].to_vec(), [&whole[..], b"x"].concat()];
    damaged.extend([0, 19, 25, 40, 60, whole.len() / 2, whole.len() - 1].map(flipped));
    for bytes in damaged {
        fs::write(&path, bytes).unwrap();
        scratch.run("sim --mod mine --bot learned").exits(1).says(&["damaged", "tilemod train --mod mine"]);
    }
    fs::write(&path, flipped(12)).unwrap();
    scratch.run("train --mod mine --moves 100").succeeds().says(&["another version"]);
    assert!(fs::read(&path).unwrap() == whole);
}

#[test]
fn a_cache_that_cannot_be_written_is_an_error_before_any_work() {
    let scratch = with_mod(TINY, "");
    scratch.write("home/cache", "not a folder");
    scratch
        .run("train --mod mine --moves 999999999999")
        .exits(1)
        .says(&["cannot keep a net", "TILEMOD_HOME"]);
}

#[test]
fn a_hook_that_fails_is_named_and_what_was_learnt_is_kept() {
    let hook = "function rules.win(game) if game:max() >= 256 then error('too big') end end";
    for threads in [1, 3] {
        let command = format!("train --mod mine --moves 999999999 --threads {threads}");
        with_mod(SMALL, hook).run(&command).exits(1).says(&["too big", "in `win`", "Kept "]);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_has_been_learnt() {
    use std::io::{BufRead, BufReader};
    let scratch = with_mod(SMALLEST, "");
    let mut training = scratch.command("train --mod mine --moves 200000").spawn().unwrap();
    let mut progress = BufReader::new(training.stderr.take().unwrap()).lines();
    assert!(progress.next().unwrap().unwrap().contains("of 200,000 moves, scoring"));
    // SAFETY: it only sends a signal, to a child that has not been waited for.
    unsafe { libc::kill(training.id() as i32, libc::SIGINT) };
    assert!(progress.last().unwrap().unwrap().contains("Interrupted"));
    assert_eq!(training.wait().unwrap().code(), Some(130));
    let out = train(&scratch, 1);
    assert!(out.contains("going on from") && !out.contains("200,000"), "{out}");
}

#[test]
fn a_note_beside_the_rules_keeps_the_net() {
    let scratch = with_mod(SMALLEST, "");
    train(&scratch, 1000);
    let net = only_net(&scratch);
    scratch.write("mods/mine/TODO.md", "ideas");
    sim(&scratch, "learned", "--games 1");
    train(&scratch, 1000);
    assert_eq!(only_net(&scratch), net);
}

#[test]
fn a_net_is_replaced_while_another_process_reads_it() {
    let scratch = with_mod(SMALLEST, "");
    train(&scratch, 1000);
    let (net, before) = (only_net(&scratch), fs::read(only_net(&scratch)).unwrap());
    let mut reader = fs::File::open(&net).unwrap();
    train(&scratch, 1000);
    assert_ne!(fs::read(&net).unwrap(), before);
    let mut read = Vec::new();
    std::io::copy(&mut reader, &mut read).unwrap();
    assert_eq!(read, before);
    drop(reader);
    assert_eq!(only_net(&scratch), net);
}
