//! How well and how quickly the bot plays, learns, solves and reviews: `cargo bench --bench bot [-- PART]`.
//!
//! | Part | Measures |
//! | --- | --- |
//! | `search [FOLDER [GAMES TURNS]]` | The search beside random play, on each mod for one in `benches/mods` or that folder |
//! | `opponent [GAMES [MOD...]]` | Each level against the one below, in games for two |
//! | `tic-tac-toe` | Whether any line of play beats `hard` |
//! | `review` | How long the review of a game of `classic` takes, and which planted blunders it finds |
//! | `train` | The speed of training on one thread and on two |
//! | `learn [MOD MOVES]` | A long training on two threads, and the games that the net then plays |
//! | `solve FILE` | The solver on a Sokoban collection |
//!
//! Without a part, it runs all but the last two.

#[path = "../tests/common/mod.rs"]
mod common;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Child;
use std::time::{Duration, Instant};

use common::{Scratch, mods_in};
use serde_json::Value;

const MODS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/mods");
const SEARCH_GAMES: &str = "10";
const SEARCH_TURNS: &str = "300";
const GAMES_FOR_TWO: [&str; 5] = ["tic-tac-toe", "reversi", "race", "four", "boxes"];
const MATCHES: [(&str, &str); 4] =
    [("easy", "random"), ("medium", "easy"), ("hard", "medium"), ("hard", "random")];
const MATCH_GAMES: &str = "20";
const REVIEWED_MOVES: usize = 1000;
const REVIEWED_GAMES: u64 = 10;
const TURNS_BETWEEN_BLUNDERS: usize = 50;
const LEAST_TOP_TILE: i64 = 128;
const TRAINED_MODS: [&str; 4] = ["classic", "fibonacci", "5x5", "hex"];
const SHORT_TRAINING: u64 = 30_000_000;
const LONG_TRAINING: u64 = 900_000_000;
const LEARNED_GAMES: u32 = 100;
const TIME_PER_LEVEL: Duration = Duration::from_secs(10);
const POLLING: Duration = Duration::from_millis(10);

fn main() {
    // Cargo adds `--bench`.
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => {
            search(MODS, SEARCH_GAMES, SEARCH_TURNS);
            opponent(MATCH_GAMES, &GAMES_FOR_TWO);
            tic_tac_toe();
            review();
            training_speed();
        }
        ["search"] => search(MODS, SEARCH_GAMES, SEARCH_TURNS),
        ["search", folder] => search(folder, SEARCH_GAMES, SEARCH_TURNS),
        ["search", folder, games, turns] => search(folder, games, turns),
        ["opponent"] => opponent(MATCH_GAMES, &GAMES_FOR_TWO),
        ["opponent", games] => opponent(games, &GAMES_FOR_TWO),
        ["opponent", games, ref mods @ ..] => opponent(games, mods),
        ["tic-tac-toe"] => tic_tac_toe(),
        ["review"] => review(),
        ["train"] => training_speed(),
        ["learn"] => learn("classic", LONG_TRAINING),
        ["learn", name, moves] => learn(name, moves.parse().unwrap()),
        ["solve", file] => solve(file),
        _ => {
            eprintln!(
                "the parts are: search [FOLDER [GAMES TURNS]], opponent [GAMES [MOD...]], tic-tac-toe, review, \
                 train, learn [MOD MOVES], solve FILE"
            );
            std::process::exit(2);
        }
    }
}

fn figure(result: &Value, key: &str) -> f64 {
    result[key].as_f64().unwrap()
}

fn milliseconds_a_turn(result: &Value) -> f64 {
    1000.0 * figure(result, "seconds") / figure(result, "moves")
}

/// Makes a path absolute and quotes it, for a command that runs in a scratch folder.
fn quoted(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_else(|error| panic!("cannot find {}: {error}", path.display()));
    shlex::try_quote(&path.to_string_lossy()).unwrap().into_owned()
}

fn search(folder: &str, games: &str, turns: &str) {
    println!("{:12} {:>20} {:>20} {:>10}", "", "random: score, won", "search: score, won", "ms a turn");
    for path in mods_in(folder.as_ref()) {
        let sim = format!("sim --mod {} --seed 1 --threads 1 --max-moves {turns}", quoted(&path));
        let random = Scratch::new().json(&sim);
        if random.get("opponent").is_some() {
            continue;
        }
        let search = Scratch::new().json(&format!("{sim} --bot search --games {games}"));
        let [by_chance, by_search] = [&random, &search].map(|result| {
            format!("{:.0} {:4.0}%", figure(result, "mean_score"), 100.0 * figure(result, "win_rate"))
        });
        let name = path.file_name().unwrap().to_string_lossy();
        println!("{name:12} {by_chance:>20} {by_search:>20} {:10.1}", milliseconds_a_turn(&search));
    }
}

/// The value of `--mod` for a mod in `benches/mods`, a folder, or a bundled mod.
fn mod_argument(name: &str) -> String {
    let folder = [Path::new(MODS).join(name), name.into()].into_iter().find(|folder| folder.is_dir());
    folder.map_or(name.to_owned(), |folder| quoted(&folder))
}

fn opponent(games: &str, mods: &[&str]) {
    println!("Games won, drawn and lost, and the mean time of an answer of `hard`");
    let columns = MATCHES.map(|(bot, opponent)| format!("{:>16}", format!("{bot}-{opponent}")));
    println!("{:12}{}{:>10}", "", columns.concat(), "seconds");
    for name in mods {
        let sim = format!("sim --mod {} --seed 1", mod_argument(name));
        let columns = MATCHES.map(|(bot, opponent)| {
            let result =
                Scratch::new().json(&format!("{sim} --games {games} --bot {bot} --opponent {opponent}"));
            format!("{:>16}", format!("{} {} {}", result["wins"], result["draws"], result["losses"]))
        });
        // With `hard` on both sides, every turn is one of its answers.
        let timed = Scratch::new().json(&format!("{sim} --games 1 --bot hard --opponent hard"));
        println!("{name:12}{}{:10.2}", columns.concat(), milliseconds_a_turn(&timed) / 1000.0);
    }
}

fn tic_tac_toe() {
    for side in [1, 2] {
        let command =
            format!("--mod {} --seed 1 --opponent hard --side {side} --json", mod_argument("tic-tac-toe"));
        let scratch = Scratch::new();
        let mut game = scratch.command(&command).spawn().unwrap();
        let mut replies = BufReader::new(game.stdout.take().unwrap()).lines();
        let mut read = move || -> Value { serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap() };
        let (start, mut results) = (read(), Vec::new());
        let mut ask = |command: &str| {
            writeln!(game.stdin.as_ref().unwrap(), "{command}").unwrap();
            read()
        };
        play_every_line(&start, &mut ask, &mut results);
        game.wait().unwrap();
        let count = |result: Value| results.iter().filter(|it| **it == result).count();
        let (won, drawn, lost) = (count((3 - side).into()), count("draw".into()), count(side.into()));
        println!("against every line of player {side}, `hard` won {won}, drew {drawn} and lost {lost}");
    }
}

/// Tries each empty cell in turn, to the end of the game, and collects the results.
fn play_every_line(reply: &Value, ask: &mut dyn FnMut(&str) -> Value, results: &mut Vec<Value>) {
    if !reply["result"].is_null() {
        return results.push(reply["result"].clone());
    }
    for (x, y) in (0..9).map(|cell| (cell % 3, cell / 3)).filter(|&(x, y)| reply["board"][y][x] == 0) {
        let next = ask(&format!("click {} {}", x + 1, y + 1));
        play_every_line(&next, ask, results);
        ask("undo");
    }
}

/// Plays a game of `classic` by hints. About every `turns_between` turns it plants a blunder, which pulls a large top
/// tile out of its corner. Returns the steps of the blunders.
fn play_by_hints(scratch: &Scratch, seed: u64, turns_between: usize) -> Vec<u64> {
    let mut game = scratch.command(&format!("--mod classic --seed {seed} --save --json")).spawn().unwrap();
    let mut replies = BufReader::new(game.stdout.take().unwrap()).lines().skip(1);
    let mut ask = |command: &str| -> Value {
        writeln!(game.stdin.as_ref().unwrap(), "{command}").unwrap();
        serde_json::from_str(&replies.next().unwrap().unwrap()).unwrap()
    };
    let (mut planted, mut last_planted) = (Vec::new(), 0);
    for step in 1..=REVIEWED_MOVES {
        let reply = ask("hint");
        let Some(hint) = reply["hint"].as_str() else { break };
        let is_due = step - last_planted > turns_between && cornered_top(&reply) >= Some(LEAST_TOP_TILE);
        let mut uncorners = |way: &&str| {
            let after = ask(way);
            ask("undo");
            cornered_top(&after).is_none()
        };
        let mut ways = reply["legal"].as_array().unwrap().iter().map(|way| way.as_str().unwrap());
        let blunder = if is_due && !uncorners(&hint) { ways.find(uncorners) } else { None };
        if blunder.is_some() {
            last_planted = step;
            planted.push(step as u64);
        }
        ask(blunder.unwrap_or(hint));
    }
    game.wait().unwrap();
    planted
}

/// The largest tile, if it is in a corner.
fn cornered_top(reply: &Value) -> Option<i64> {
    let board: Vec<Vec<i64>> = serde_json::from_value(reply["board"].clone()).unwrap();
    let top = *board.iter().flatten().max()?;
    [board[0][0], board[0][3], board[3][0], board[3][3]].contains(&top).then_some(top)
}

fn review() {
    let scratch = Scratch::new();
    play_by_hints(&scratch, 1, REVIEWED_MOVES);
    let began = Instant::now();
    assert_eq!(scratch.json("review 1")["method"], "search");
    println!("the review of {REVIEWED_MOVES} moves: {:.2} s", began.elapsed().as_secs_f64());

    let (mut planted, mut found, mut hinted, mut blamed) = (0, 0, 0, 0);
    for seed in 1..=REVIEWED_GAMES {
        let scratch = Scratch::new();
        let (blunders, review) =
            (play_by_hints(&scratch, seed, TURNS_BETWEEN_BLUNDERS), scratch.json("review 1"));
        let mistakes = review["mistakes"].as_array().unwrap();
        let hits = mistakes.iter().filter(|it| blunders.contains(&it["step"].as_u64().unwrap())).count();
        (planted, found) = (planted + blunders.len(), found + hits);
        (hinted, blamed) =
            (hinted + figure(&review, "turns") as usize - blunders.len(), blamed + mistakes.len() - hits);
    }
    println!("{found} of {planted} planted blunders found; {blamed} of {hinted} hinted moves flagged");
}

/// A training from scratch, up to when the net has been written. The trial is left out.
struct Training {
    seconds: f64,
    peak_kilobytes: Option<u64>,
    curve: String,
}

fn train(scratch: &Scratch, name: &str, moves: u64, threads: u32) -> Training {
    let mut command = scratch.command(&format!("train --mod {name} --moves {moves} --threads {threads}"));
    let (mut process, began) = (command.spawn().unwrap(), Instant::now());
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    let curve: Vec<String> = lines.by_ref().take_while(|line| !line.starts_with("Kept")).collect();
    let (seconds, peak_kilobytes) = (began.elapsed().as_secs_f64(), peak_kilobytes(&process));
    assert!(curve.iter().any(|line| line.contains("MEAN SCORE")), "{name} has not been trained");
    process.kill().unwrap();
    process.wait().unwrap();
    Training { seconds, peak_kilobytes, curve: curve.join("\n") }
}

fn training_speed() {
    for name in TRAINED_MODS {
        let [one, two] = [1, 2].map(|threads| train(&Scratch::new(), name, SHORT_TRAINING, threads).seconds);
        let millions = SHORT_TRAINING as f64 / 1e6 / one;
        println!(
            "training {name}: {millions:.2} million moves a second, and {:.2}x on two threads",
            one / two
        );
    }
}

fn learn(name: &str, moves: u64) {
    let scratch = Scratch::new();
    let Training { seconds, peak_kilobytes, curve } = train(&scratch, name, moves, 2);
    let memory = peak_kilobytes.map(|it| format!(", {} MB", it * 1024 / 1_000_000)).unwrap_or_default();
    println!("{curve}\n{seconds:.0} s{memory}");

    let games = format!("sim --mod {name} --bot learned --seed 1 --threads 2 --games {LEARNED_GAMES}");
    let result = scratch.json(&games);
    let (score, time) = (figure(&result, "mean_score"), 2.0 * milliseconds_a_turn(&result));
    println!(
        "{LEARNED_GAMES} games: mean score {score:.0}, {time:.2} ms a turn on each thread, top tiles {}",
        result["top_tiles"]
    );
}

/// The process's peak memory, which only Linux reports.
fn peak_kilobytes(process: &Child) -> Option<u64> {
    let status = std::fs::read_to_string(format!("/proc/{}/status", process.id())).ok()?;
    status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.split_whitespace().next()?.parse().ok()
}

fn solve(file: &str) {
    let (scratch, game) =
        (Scratch::new(), format!("--mod sokoban --set collection={}", quoted(file.as_ref())));
    let levels = scratch.json(&format!("levels {game}")).as_array().unwrap().len();
    let (mut solved, mut proved) = (0, 0);
    for level in 1..=levels {
        let mut command = scratch.command(&format!("solve {game} --set level={level} --json"));
        let (mut solver, began) = (command.spawn().unwrap(), Instant::now());
        while solver.try_wait().unwrap().is_none() && began.elapsed() < TIME_PER_LEVEL {
            std::thread::sleep(POLLING);
        }
        solver.kill().unwrap();
        let answer: Value =
            serde_json::from_slice(&solver.wait_with_output().unwrap().stdout).unwrap_or_default();
        solved += usize::from(answer["result"] == "solved");
        proved += usize::from(answer["shortest"] == true);
    }
    println!("{solved} of {levels} levels solved within {TIME_PER_LEVEL:?} each, {proved} proved shortest");
}
