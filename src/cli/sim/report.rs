//! The figures that `sim` reports, as JSON and as text with charts.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use crate::bot::sim::{Histogram, Plan, Tally};
use crate::cli::output::{say, say_table};
use crate::text::count;

const CHART_ROWS: usize = 12;
/// The columns of the longest bar.
const BAR_WIDTH: u64 = 40;

/// The games of one variant that have been played.
pub struct Run {
    pub plan: Plan,
    /// The seed of the first game.
    pub seed: u64,
    pub tally: Tally,
    pub time: Duration,
    /// Whether Ctrl-C has cut it short.
    pub is_interrupted: bool,
}

impl Run {
    pub fn to_json(&self) -> Value {
        let Self { plan, seed, tally, time, is_interrupted } = self;
        let spread = |spread: &Histogram| {
            let ((min, max), [p10, median, p90]) =
                (spread.range(), [0.1, 0.5, 0.9].map(|share| spread.quantile(share)));
            json!({ "min": min, "p10": p10, "median": median, "p90": p90, "max": max })
        };
        let mut json = json!({
            "mod": plan.variant.manifest().name,
            "bot": plan.strategy.name(),
            "seed": seed,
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
        });
        if let Some(opponent) = plan.opponent {
            json["opponent"] = json!(opponent);
            (json["draws"], json["losses"]) = (json!(tally.draws), json!(tally.losses()));
        }
        json
    }

    pub fn to_text(&self) -> String {
        let Self { plan, seed, tally, time, is_interrupted } = self;
        let choices = match plan.variant.choices() {
            none if none.is_empty() => none,
            choices => format!(" ({choices})"),
        };
        let (title, games, (low, high)) =
            (&plan.variant.manifest().title, count(tally.games, "game"), tally.win_rate_range());
        let mut lines = vec![
            format!("{title}{choices}: {games} by {}, from seed {seed}", players(plan)),
            format!("{} in {:.2} s", count(tally.turns, "turn"), time.as_secs_f64()),
            String::new(),
            format!(
                "Won {:.1}% ({:.1}% to {:.1}%, with 95% confidence)",
                100.0 * tally.win_rate(),
                100.0 * low,
                100.0 * high
            ),
        ];
        if plan.opponent.is_some() {
            let share = |games: u64| 100.0 * games as f64 / tally.games as f64;
            lines.push(format!("Drew {:.1}%, lost {:.1}%", share(tally.draws), share(tally.losses())));
        }
        if *is_interrupted {
            lines.insert(2, "Interrupted: these are the games that were finished".to_owned());
        }
        if tally.cut_short > 0 {
            lines.push(format!(
                "Stopped {} at {}, with no end in sight",
                count(tally.cut_short, "game"),
                count(plan.max_turns, "turn")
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
        if plan.opponent.is_some() {
            return lines.join("\n");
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

/// Who has played, like "the search bot against easy".
fn players(plan: &Plan) -> String {
    let against = plan.opponent.map(|opponent| format!(" against {opponent}"));
    format!("the {} bot{}", plan.strategy.name(), against.unwrap_or_default())
}

/// Reads one figure of a run.
type Figure = fn(&Tally) -> f64;

/// Prints a row for each run of a sweep over `option`, with a bar for the first figure that tells the runs apart.
/// There must be at least one run.
pub fn print_sweep(option: &str, runs: &[Run]) -> Result<()> {
    let differs = |figure: Figure| runs.iter().any(|run| figure(&run.tally) != figure(&runs[0].tally));
    let figures: [(&str, Figure); 3] = [
        ("WON", Tally::win_rate),
        ("MEAN SCORE", |it| it.scores.mean()),
        ("MEAN MOVES", |it| it.moves.mean()),
    ];
    let (charted, figure) = figures.into_iter().find(|&(_, figure)| differs(figure)).unwrap_or(figures[0]);
    let most = runs.iter().map(|run| figure(&run.tally)).fold(f64::MIN_POSITIVE, f64::max);
    let row = |Run { plan, tally, .. }: &Run| {
        let (low, high) = tally.win_rate_range();
        [
            plan.variant.options[option].to_string(),
            tally.games.to_string(),
            format!("{:.1}% ({:.0}-{:.0})", 100.0 * tally.win_rate(), 100.0 * low, 100.0 * high),
            format!("{:.1}", tally.scores.mean()),
            format!("{:.1}", tally.moves.mean()),
            "#".repeat((figure(tally) / most * (BAR_WIDTH / 2) as f64).round() as usize),
        ]
    };
    let Run { plan, seed, .. } = &runs[0];
    let title = &plan.variant.manifest().title;
    say(format_args!("{title} by {}, from seed {seed}\n", players(plan)))?;
    let header = [option, "GAMES", "WON (95% SURE)", "MEAN SCORE", "MEAN MOVES", charted];
    say_table(header, runs.iter().map(row).collect())?;
    if runs.iter().any(|run| run.tally.cut_short > 0) {
        say("\nSome games were stopped by --max-moves.")?;
    }
    Ok(())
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
