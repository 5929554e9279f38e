//! `--sweep`: the same games at several values of one option.

use anyhow::{Context, Result};

use super::report::{BAR_WIDTH, Run};
use crate::bot::tally::Tally;
use crate::cli::choice::WrongUsage;
use crate::cli::output::{say, say_table};
use crate::diagnostic::Diagnostic;
use crate::mods::Variant;
use crate::native::player_files;

/// Reads one figure of a run.
type Figure = fn(&Tally) -> f64;

/// An option, and a variant for each of its values.
pub struct Sweep {
    option: String,
    pub variants: Vec<Variant>,
}

impl Sweep {
    /// `text` is like "target=64,128". All values are checked before any is played.
    pub fn parse(text: &str, usual: &Variant) -> Result<Self> {
        Self::read(text, usual).with_context(|| WrongUsage(format!("--sweep {text}")))
    }

    fn read(text: &str, usual: &Variant) -> Result<Self, Diagnostic> {
        let (option, values) = text.split_once('=').unwrap_or((text, ""));
        let mut variants = Vec::new();
        for value in values.split(',').map(str::trim).filter(|value| !value.is_empty()) {
            let mut variant = usual.clone();
            player_files::set_option(&mut variant, option.trim(), value)?;
            variants.push(variant);
        }
        if variants.is_empty() {
            return Err(Diagnostic::new("it gives no values").help("write `--sweep KEY=A,B,C`"));
        }
        Ok(Self { option: option.trim().to_owned(), variants })
    }

    /// A row for each of `runs`, of which there is at least one, with a bar for the figure that tells them apart.
    pub fn report(&self, runs: &[Run]) -> Result<()> {
        let differs = |figure: Figure| runs.iter().any(|run| figure(&run.tally) != figure(&runs[0].tally));
        let figures: [(&str, Figure); 3] = [
            ("WON", Tally::win_rate),
            ("MEAN SCORE", |it| it.scores.mean()),
            ("MEAN MOVES", |it| it.moves.mean()),
        ];
        let (charted, figure) =
            figures.into_iter().find(|&(_, figure)| differs(figure)).unwrap_or(figures[0]);
        let most = runs.iter().map(|run| figure(&run.tally)).fold(f64::MIN_POSITIVE, f64::max);
        let row = |Run { plan, tally, .. }: &Run| {
            let (low, high) = tally.win_rate_range();
            [
                plan.variant.options[&self.option].to_string(),
                tally.games.to_string(),
                format!("{:.1}% ({:.0}-{:.0})", 100.0 * tally.win_rate(), 100.0 * low, 100.0 * high),
                format!("{:.1}", tally.scores.mean()),
                format!("{:.1}", tally.moves.mean()),
                "#".repeat((figure(tally) / most * (BAR_WIDTH / 2) as f64).round() as usize),
            ]
        };
        let plan = &runs[0].plan;
        let title = &plan.variant.manifest().title;
        say(format_args!("{title} by the {} bot, from seed {}\n", plan.strategy.name(), plan.seed))?;
        let header = [self.option.as_str(), "GAMES", "WON (95% SURE)", "MEAN SCORE", "MEAN MOVES", charted];
        say_table(header, runs.iter().map(row).collect())?;
        if runs.iter().any(|run| run.tally.cut_short > 0) {
            say("\nSome games were stopped by --max-moves.")?;
        }
        Ok(())
    }
}
