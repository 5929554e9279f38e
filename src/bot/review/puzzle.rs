//! For a puzzle that was solved: the moves that brought the win no nearer.

use super::{Basis, Listener, Mistake, Outlook, Review, Severity};
use crate::bot::solve::{self, Answer, Ways, ways_to_win};
use crate::bot::{Bot, Played};
use crate::diagnostic::Result;
use crate::engine::{Purpose, Rules, Turn};

/// The solver holds all the turns at once, and so takes no more than this.
const MOST_TURNS: usize = 20_000;
/// To waste this many moves in one go is a blunder.
const BLUNDER: i64 = 5;

/// For a game that was won without chance. `None` if it is too long.
pub(super) fn review(bot: &mut Bot, game: &Played, listener: Listener) -> Result<Option<Review>> {
    if game.last_step > MOST_TURNS {
        return Ok(None);
    }
    let turns: Vec<Turn> = (0..=game.last_step).map(&game.turn_at).collect::<Result<_>>()?;
    let variant = bot.script.variant().clone();
    let Some(ways) = ways_to_win(&variant, &turns, &|share| listener(share / 2.0))? else { return Ok(None) };
    let (opening, win) = (&turns[0].position, &turns[ways.from.len() - 1].position);
    let (mut fewest, mut is_proved) = (opening.moves + ways.from[0].moves, ways.are_shortest);
    // The ways are only those near the player's, and the solver may know a quite different one.
    if !is_proved && let Answer::Solved(solution) = solve::solve_from(&variant, opening, 1)? {
        (fewest, is_proved) = (fewest.min(solution.moves), solution.is_shortest);
    }
    let is_hinted = hinted_steps(bot, &turns[..ways.from.len()])?;
    Ok(Some(Review {
        basis: Basis::Solved { moves: win.moves, fewest, is_proved },
        mistakes: detours(&turns, &ways, &is_hinted),
        outlooks: ways.from.iter().map(|way| Outlook { scored: 0.0, to_come: way.moves as f32 }).collect(),
        notice: None,
    }))
}

/// For each step, whether its move is the hint's. The search is asked only for as long as the player has followed
/// it, since each departure costs it a new plan.
fn hinted_steps(bot: &mut Bot, turns: &[Turn]) -> Result<Vec<bool>> {
    let (mut is_hinted, mut has_followed) = (vec![false], true);
    for (before, turn) in turns.iter().zip(&turns[1..]) {
        let hint = if has_followed {
            bot.suggest(&before.position, None)?.hint
        } else {
            bot.script.with_budget(Purpose::Probe, || bot.script.hint(&before.position))?
        };
        has_followed &= hint.input == turn.input;
        is_hinted.push(hint.input == turn.input);
    }
    Ok(is_hinted)
}

/// Wasteful turns in a row are one mistake.
fn detours(turns: &[Turn], ways: &Ways, is_hinted: &[bool]) -> Vec<Mistake> {
    let least_total = |step: usize| turns[step].position.moves + ways.from[step].moves;
    let (mut mistakes, mut step) = (Vec::new(), 1);
    while step < ways.from.len() {
        let end = (step..ways.from.len()).find(|&later| least_total(later) <= least_total(later - 1));
        let end = end.unwrap_or(ways.from.len());
        let wasted = least_total(end - 1) - least_total(step - 1);
        if let (Some(played), Some(better)) = (turns[step].input.clone(), ways.from[step - 1].input.clone())
            && wasted > 0
            && played != better
            && !is_hinted[step]
        {
            let severity = if wasted >= BLUNDER { Severity::Blunder } else { Severity::Doubtful };
            let board = &turns[step].position.board;
            let goes_back = end == step + 1 && step > 1 && *board == turns[step - 2].position.board;
            let reason = if goes_back { "takes back the move before" } else { "starts a detour" }.to_owned();
            mistakes.push(Mistake {
                step,
                played,
                better,
                severity,
                wasted: Some(wasted),
                reason,
                why: None,
            });
            step = end;
        } else {
            step += 1;
        }
    }
    mistakes
}
