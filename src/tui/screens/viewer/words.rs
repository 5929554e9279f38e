//! How the screen writes of mistakes.

use crate::bot::review::{Mistake, Severity};
use crate::engine::{Input, Shape};
use crate::text::{count, grouped};
use crate::tui::paint::{StyledText, Tone, arrow};

/// The colour of such a mistake.
pub fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Doubtful => Tone::Caution,
        Severity::Blunder => Tone::Danger,
    }
}

/// What tells it from the other kind without colour.
pub fn sign(severity: Severity) -> &'static str {
    match severity {
        Severity::Doubtful => "?",
        Severity::Blunder => "×",
    }
}

/// Like "← left" or "click 3 4".
pub fn input_name(input: &Input, shape: Shape) -> String {
    match input {
        Input::Move(direction) => {
            let way = shape.as_drawn(*direction);
            format!("{} {}", arrow(way), way.name())
        }
        Input::Action(name) => name.to_string(),
        _ => input.to_string(),
    }
}

/// What was played and what was better, as fully as fits in `width` columns. It `shows_reason` where no sidebar does.
pub fn caption(mistake: &Mistake, shape: Shape, width: u16, shows_reason: bool) -> StyledText {
    let Mistake { severity, step, .. } = *mistake;
    let [played, better] = [&mistake.played, &mistake.better].map(|input| input_name(input, shape));
    let verdict = match (mistake.wasted, severity) {
        (Some(moves), _) => format!("wasted {}", count(grouped(moves), "move")),
        (None, Severity::Doubtful) => "was doubtful".to_owned(),
        (None, Severity::Blunder) => "was a blunder".to_owned(),
    };
    let turn = format!("Turn {}, {played}, {verdict}.", grouped(step as i64));
    let phrase = |blame: &str| {
        let blame = tone(severity).text(format!("{} {blame}", sign(severity)));
        blame.and(Tone::Plain, " Better: ").and(Tone::Strong, &better)
    };
    let reasoned = shows_reason.then(|| format!("{played} {}.", mistake.reason));
    let ways = reasoned.into_iter().chain([turn, format!("{played} {verdict}."), format!("{played}.")]);
    ways.map(|blame| phrase(&blame)).find(|way| way.width() <= width).unwrap_or_else(|| phrase(""))
}
