//! For a puzzle that was solved: the moves that brought the win no nearer.

use super::{Basis, Listener, Mistake, Outlook, Phase, Played, Review, Severity};
use crate::bot::solve::{Ways, ways_to_win};
use crate::diagnostic::Result;
use crate::engine::Turn;

/// The solver holds all the turns at once, and so takes no more than this.
const MOST_TURNS: usize = 20_000;
/// To waste this many moves in one go is a blunder.
const BLUNDER: i64 = 5;

/// `None` unless the game was won, and without chance.
pub(super) fn review(game: &Played, listener: Listener) -> Result<Option<Review>> {
    if game.last_step > MOST_TURNS || !game.position_at(game.last_step)?.won {
        return Ok(None);
    }
    let turns: Vec<Turn> = (0..=game.last_step).map(game.turn_at).collect::<Result<_>>()?;
    let ways = ways_to_win(game.variant, &turns, &|share| listener(Phase::Judging, share))?;
    Ok(ways.map(|ways| {
        let (opening, win) = (&turns[0].position, &turns[ways.from.len() - 1].position);
        Review {
            basis: Basis::Solved {
                moves: win.moves,
                fewest: opening.moves + ways.from[0].moves,
                is_proved: ways.are_shortest,
            },
            mistakes: detours(&turns, &ways),
            outlooks: ways
                .from
                .iter()
                .map(|way| Outlook { scored: 0.0, to_come: way.moves as f32 })
                .collect(),
            notice: None,
        }
    }))
}

/// Wasteful turns in a row are one mistake.
fn detours(turns: &[Turn], ways: &Ways) -> Vec<Mistake> {
    let least_total = |step: usize| turns[step].position.moves + ways.from[step].moves;
    let (mut mistakes, mut step) = (Vec::new(), 1);
    while step < ways.from.len() {
        let end = (step..ways.from.len()).find(|&later| least_total(later) <= least_total(later - 1));
        let end = end.unwrap_or(ways.from.len());
        let wasted = least_total(end - 1) - least_total(step - 1);
        if let (Some(played), Some(better)) = (turns[step].input.clone(), ways.from[step - 1].input.clone())
            && wasted > 0
            && played != better
        {
            let severity = if wasted >= BLUNDER { Severity::Blunder } else { Severity::Doubtful };
            mistakes.push(Mistake { step, played, better, severity, wasted: Some(wasted), why: None });
            step = end;
        } else {
            step += 1;
        }
    }
    mistakes
}
