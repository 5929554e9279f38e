//! Random play through `tilemod sim`, beside a hand-written bitboard: `cargo bench --bench sim`.
//!
//! With `-- FOLDER BINARY`, it plays each mod in that folder instead, beside that other build of tilemod.

mod bitboard;
#[path = "../../tests/common/mod.rs"]
mod common;
mod versus;

use std::path::PathBuf;
use std::time::Instant;

use bitboard::Bitboard;
use common::Scratch;

const ROUNDS: usize = 5;

/// Moves a second, and the mean score.
type Measured = (f64, f64);

fn bitboard() -> Measured {
    let (mut board, started, games) = (Bitboard::new(), Instant::now(), 200_000);
    let (moves, score) =
        (0..games).map(|_| board.play()).fold((0, 0), |sum, game| (sum.0 + game.0, sum.1 + game.1));
    (moves as f64 / started.elapsed().as_secs_f64(), score as f64 / f64::from(games))
}

fn sim(scratch: &Scratch, args: &str) -> Measured {
    let result = scratch.json(&format!("sim --bot random --seed 1 {args}"));
    let figure = |key: &str| result[key].as_f64().unwrap();
    (figure("moves") / figure("seconds"), figure("mean_score"))
}

fn main() {
    // Cargo adds `--bench`.
    let arguments: Vec<PathBuf> =
        std::env::args_os().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from).collect();
    match &arguments[..] {
        [] => beside_the_bitboard(),
        [folder, other] => versus::compare(folder, other),
        _ => {
            eprintln!("usage: cargo bench --bench sim [-- FOLDER_OF_MODS OTHER_BINARY]");
            std::process::exit(2);
        }
    }
}

fn beside_the_bitboard() {
    let scratch = Scratch::new();
    scratch.run("new mods/renamed --from classic").succeeds();
    // A name, the arguments, and the row to compare with.
    let rows = [
        ("bitboard", None, 0),
        ("classic", Some("--mod classic --games 200000 --threads 1"), 0),
        ("renamed classic", Some("--mod renamed --games 200000 --threads 1"), 1),
        ("fibonacci", Some("--mod fibonacci --games 80000 --threads 1"), 1),
        ("5x5", Some("--mod 5x5 --games 20000 --threads 1"), 1),
        ("hex", Some("--mod hex --games 80000 --threads 1"), 1),
        ("triples", Some("--mod triples --games 100000 --threads 1"), 1),
        ("classic, 2 threads", Some("--mod classic --games 400000 --threads 2"), 1),
        ("fifteen", Some("--mod fifteen --games 4 --max-moves 20000 --threads 1"), 1),
    ];
    // Rounds are interleaved and the best is kept, so that a busy moment harms no one row.
    let mut best = rows.map(|_| (0.0, 0.0));
    for _ in 0..ROUNDS {
        for ((_, args, _), best) in rows.iter().zip(&mut best) {
            let measured = args.map_or_else(bitboard, |args| sim(&scratch, args));
            if measured.0 > best.0 {
                *best = measured;
            }
        }
    }
    println!("{:20} {:>14} {:>11}", "", "M moves a second", "mean score");
    for ((name, _, against), (speed, score)) in rows.iter().zip(best) {
        println!(
            "{name:20} {:16.2} {score:11.1}   {:.2}x {}",
            speed / 1e6,
            speed / best[*against].0,
            rows[*against].0
        );
    }
}
