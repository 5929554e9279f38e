//! Random play on a folder of mods, by this build and by another.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::ROUNDS;
use crate::common::{BINARY, Scratch, mods_in};

/// Some games never end.
const MOST_TURNS: &str = "1000";
/// How many games show how long one takes.
const TRIAL_GAMES: u64 = 20;
/// About how long the other build plays each mod in a round.
const SECONDS: f64 = 1.0;

struct Played {
    turns: f64,
    seconds: f64,
    mean_score: f64,
}

fn play(binary: &Path, folder: &Path, games: u64) -> Played {
    let scratch = Scratch::new();
    let output = Command::new(binary)
        .args(["sim", "--bot", "random", "--seed", "1", "--threads", "1", "--json"])
        .args(["--max-moves", MOST_TURNS, "--games", &games.to_string(), "--mod"])
        .arg(folder)
        .env("TILEMOD_HOME", scratch.path("home"))
        .output()
        .unwrap_or_else(|error| panic!("cannot run {}: {error}", binary.display()));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    let figure = |key: &str| result[key].as_f64().unwrap();
    Played { turns: figure("moves"), seconds: figure("seconds"), mean_score: figure("mean_score") }
}

/// The best turns a second of the other build and of this one, on the same games.
fn speeds(other: &Path, folder: &Path) -> [f64; 2] {
    let games = (TRIAL_GAMES as f64 * SECONDS / play(other, folder, TRIAL_GAMES).seconds).ceil() as u64;
    let mut best = [0.0_f64; 2];
    for _ in 0..ROUNDS {
        let both = [other, Path::new(BINARY)].map(|binary| play(binary, folder, games));
        let [theirs, ours] = both.each_ref().map(|played| (played.turns, played.mean_score));
        assert_eq!(theirs, ours, "the two builds play {} differently", folder.display());
        for (best, played) in best.iter_mut().zip(both) {
            *best = best.max(played.turns / played.seconds);
        }
    }
    best
}

/// Prints how much faster this build is on each mod in `folder`, and the geometric mean.
pub fn compare(folder: &Path, other: &Path) {
    let mods = mods_in(folder);
    println!("{:20} {:>12} {:>12}", "turns a second", "other build", "this build");
    let mut product = 1.0;
    for path in &mods {
        let [theirs, ours] = speeds(other, path);
        let name = path.file_name().unwrap().to_string_lossy();
        println!("{name:20} {theirs:12.0} {ours:12.0}   {:.2}x", ours / theirs);
        product *= ours / theirs;
    }
    println!("{:46}   {:.2}x", "geometric mean", product.powf(1.0 / mods.len() as f64));
}
