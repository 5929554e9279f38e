//! The figures of one run, as JSON and as text with charts.

use std::time::Duration;

use serde_json::{Value, json};

use crate::bot::sim::Plan;
use crate::bot::tally::{Spread, Tally};
use crate::text::count;

const CHART_ROWS: usize = 12;
/// The columns of the longest bar.
pub const BAR_WIDTH: u64 = 40;

/// The games of one variant that have been played.
pub struct Run {
    pub plan: Plan,
    pub tally: Tally,
    pub time: Duration,
    /// Whether Ctrl-C has cut it short.
    pub is_interrupted: bool,
}

impl Run {
    pub fn to_json(&self) -> Value {
        let Self { plan, tally, time, is_interrupted } = self;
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
            "size": plan.variant.size.to_string(),
            "options": plan.variant.options,
            "interrupted": is_interrupted,
            "secret": tally.secrets.first().map(ToString::to_string),
        })
    }

    pub fn to_text(&self) -> String {
        let Self { plan, tally, time, is_interrupted } = self;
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
        if *is_interrupted {
            lines.insert(2, "Interrupted: these are the games that were finished".to_owned());
        }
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
