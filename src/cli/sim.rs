//! `tilemod sim`.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

use super::args::SimArgs;
use super::{progress, say, say_json, warn};
use crate::bot::sim::{self, Plan, Strategy};
use crate::bot::tally::{Spread, Tally};
use crate::config::Folders;
use crate::play::fresh_seed;
use crate::text::count;

const CHART_ROWS: usize = 12;
const BAR_WIDTH: u64 = 40;

pub fn run(args: &SimArgs, folders: &Folders) -> Result<()> {
    let plan = Plan {
        variant: args.game.choice.variant(folders)?,
        board: args.game.board()?,
        seed: args.game.seed.unwrap_or_else(fresh_seed),
        games: args.games.unwrap_or(if args.bot == Strategy::Random { 1000 } else { 20 }),
        strategy: args.bot,
        most_turns: args.max_moves,
    };
    if let Some(notice) = args.game.size_notice(plan.board.as_ref()) {
        warn(notice);
    }
    let bar = progress::bar("games");
    bar.set_length(plan.games);
    bar.tick();
    let started = Instant::now();
    let tally = sim::run(&plan, args.threads.map(usize::from), |done| bar.inc(done));
    let time = started.elapsed();
    drop(bar);
    if args.json { say_json(&to_json(&plan, &tally?, time)) } else { say(to_text(&plan, &tally?, time)) }
}

fn to_json(plan: &Plan, tally: &Tally, time: Duration) -> Value {
    let spread = |spread: &Spread| {
        let ((min, max), [p10, median, p90]) =
            (spread.range(), [0.1, 0.5, 0.9].map(|share| spread.quantile(share)));
        json!({ "min": min, "p10": p10, "median": median, "p90": p90, "max": max })
    };
    json!({
        "mod": plan.variant.manifest().name,
        "bot": plan.strategy.name(),
        "seed": plan.seed,
        "games": tally.games,
        "moves": tally.turns,
        "seconds": time.as_secs_f64(),
        "wins": tally.wins,
        "win_rate": tally.win_rate(),
        "win_rate_range": tally.win_rate_range(),
        "stopped": tally.cut_short,
        "mean_score": tally.scores.mean(),
        "mean_moves": tally.moves.mean(),
        "score_spread": spread(&tally.scores),
        "moves_spread": spread(&tally.moves),
        "top_tiles": tally.top_tiles,
    })
}

fn to_text(plan: &Plan, tally: &Tally, time: Duration) -> String {
    let choices = match plan.variant.choices() {
        none if none.is_empty() => none,
        choices => format!(" ({choices})"),
    };
    let (title, games, (low, high)) =
        (&plan.variant.manifest().title, count(tally.games, "game"), tally.win_rate_range());
    let mut lines = vec![
        format!("{title}{choices}: {games} by the {} bot, from seed {}", plan.strategy.name(), plan.seed),
        format!("{} in {:.2} s", count(tally.turns, "turn"), time.as_secs_f64()),
        String::new(),
        format!(
            "Won {:.1}% ({:.1}% to {:.1}%, with 95% confidence)",
            100.0 * tally.win_rate(),
            100.0 * low,
            100.0 * high
        ),
    ];
    if tally.cut_short > 0 {
        lines.push(format!(
            "Stopped {} at {}, with no end in sight",
            count(tally.cut_short, "game"),
            count(plan.most_turns, "turn")
        ));
    }
    for (name, spread) in [("Score", &tally.scores), ("Moves", &tally.moves)] {
        let ((min, max), mean, median) = (spread.range(), spread.mean(), spread.quantile(0.5));
        if min == max {
            lines.push(format!("\n{name}: always {min}"));
        } else {
            lines.push(format!("\n{name}: mean {mean:.1}, median {median}, from {min} to {max}"));
            lines.extend(chart(
                &histogram(&spread.counts().collect::<Vec<_>>(), spread.quantile(0.999)),
                tally.games,
            ));
        }
    }
    let tiles: Vec<(i64, u64)> = tally.top_tiles.iter().map(|(&tile, &games)| (tile, games)).collect();
    let rows = match tiles.last() {
        Some(&(largest, _)) if tiles.len() > 2 * CHART_ROWS => histogram(&tiles, largest),
        _ => tiles.iter().map(|(tile, games)| (tile.to_string(), *games)).collect(),
    };
    lines.push("\nTop tile".to_owned());
    lines.extend(chart(&rows, tally.games));
    lines.join("\n")
}

/// Groups ascending values into rows of a round width. The row of `last` takes the stragglers too.
fn histogram(counts: &[(i64, u64)], last: i64) -> Vec<(String, u64)> {
    let first = counts.first().map_or(last, |&(value, _)| value);
    let mut widths = (0..18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i64.pow(power)));
    let width = widths
        .find(|&width| last.div_euclid(width) - first.div_euclid(width) < CHART_ROWS as i64)
        .unwrap_or(i64::MAX);
    let row_of = |value: i64| value.min(last).div_euclid(width);
    let row = |row: i64| {
        let inside = || counts.iter().filter(|&&(value, _)| row_of(value) == row);
        let (low, high) = (row * width, (row + 1) * width - 1);
        let label = match width {
            _ if inside().any(|&(value, _)| value > high) => format!("{low} and up"),
            1 => low.to_string(),
            _ => format!("{low} to {high}"),
        };
        (label, inside().map(|(_, count)| count).sum())
    };
    (row_of(first)..=row_of(last)).map(row).collect()
}

fn chart(rows: &[(String, u64)], games: u64) -> Vec<String> {
    let label_width = rows.iter().map(|(label, _)| label.len()).max().unwrap_or(0);
    let tallest = rows.iter().map(|&(_, count)| count).max().unwrap_or(1);
    let line = |(label, count): &(String, u64)| {
        let (share, bar) = (
            100.0 * *count as f64 / games as f64,
            "#".repeat((count * BAR_WIDTH).div_ceil(tallest) as usize),
        );
        format!("  {label:>label_width$} {share:5.1}% {bar}").trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
