//! For a game whose moves cannot be weighed: whether its loss could have been avoided, found by playing on.

use super::{Basis, Listener, Mistake, Outlook, Phase, Played, Review, Severity};
use crate::bot::Bot;
use crate::diagnostic::Result;
use crate::engine::turn::{self, Spawning};
use crate::engine::{Dice, Input, Position};

/// So many of the last turns are looked at. A way out has to last for so many beyond the game's end.
const TURNS_BACK: usize = 12;
const TURNS_BEYOND: usize = 10;
/// A move is played on from so often, with other dice each time. It is a way out if so few of those games are
/// lost, and fatal if so few are not.
const TRIALS: u64 = 8;
const LOSSES_OF_A_WAY_OUT: usize = 2;
const ESCAPES_FROM_A_FATAL_MOVE: usize = 1;

/// How playing on has gone.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Lost,
    /// The hints ran out.
    Unknown,
    Escaped,
}

/// Plays on by hints, so that it knows no more than the mod lets a hint know.
struct Trials {
    bot: Bot,
    /// Where the real game ended. To last longer for fewer points is no escape.
    final_score: i64,
}

/// The chart is of the score alone.
pub(super) fn review(game: &Played, listener: Listener) -> Result<Review> {
    let (manifest, end) = (game.variant.manifest(), game.position_at(game.last_step)?);
    let ends_in_a_win = end.won && !game.position_at(game.last_step - 1)?.won;
    let bot = Bot::new(game.variant)?;
    let mut review = if end.over && !ends_in_a_win && bot.script.offers_hints() {
        find_way_out(game, Trials { bot, final_score: end.score }, listener)?
    } else if !manifest.hints {
        Review::without_mistakes(Basis::Secret)
    } else if manifest.best.is_puzzle() && !end.won {
        Review::without_mistakes(Basis::Unsolved)
    } else {
        Review::without_mistakes(Basis::Unsuited)
    };
    if !manifest.best.is_puzzle() {
        let outlook = |step| Ok(Outlook { scored: game.position_at(step)?.score as f32, to_come: 0.0 });
        review.outlooks = (0..=game.last_step).map(outlook).collect::<Result<_>>()?;
    }
    Ok(review)
}

/// Goes back to the last position that had one. The move there is a mistake only if it was fatal by itself.
fn find_way_out(game: &Played, mut trials: Trials, listener: Listener) -> Result<Review> {
    // With a secret in the game, an earlier move may have been lost to it by mere bad luck.
    let turns_back = if game.variant.manifest().hints { TURNS_BACK } else { 1 };
    let mut review = Review::without_mistakes(Basis::Ending { remark: None });
    for (back, step) in (1..=game.last_step).rev().take(turns_back).enumerate() {
        listener(Phase::Judging, back as f64 / turns_back as f64);
        let (before, turns) = (game.position_at(step - 1)?, 1 + back + TURNS_BEYOND);
        let hint = trials.bot.hint(&before)?.hint;
        let (Some(better), Some(played)) = (hint.input, (game.turn_at)(step)?.input) else {
            review.basis = Basis::Ending { remark: hint.why.filter(|_| turns_back == 1) };
            continue;
        };
        let is_lost = |fate| fate == Fate::Lost;
        let Some(fates) = trials.all(&before, &better, turns, is_lost, LOSSES_OF_A_WAY_OUT)? else {
            continue;
        };
        let is_not_lost = |fate| fate != Fate::Lost;
        if better != played
            && trials.all(&before, &played, turns, is_not_lost, ESCAPES_FROM_A_FATAL_MOVE)?.is_some()
        {
            let severity =
                if fates.contains(&Fate::Unknown) { Severity::Doubtful } else { Severity::Blunder };
            review.mistakes.push(Mistake { step, played, better, severity, wasted: None, why: hint.why });
        }
        break;
    }
    Ok(review)
}

impl Trials {
    /// The fates of the trials of `first`. `None` as soon as more than `allowed` of them are exceptions.
    fn all(
        &mut self,
        start: &Position,
        first: &Input,
        turns: usize,
        is_exception: impl Fn(Fate) -> bool,
        allowed: usize,
    ) -> Result<Option<Vec<Fate>>> {
        let mut fates = Vec::new();
        for dice in (0..TRIALS).map(Dice) {
            let (fate, end) = self.one(Position { dice, ..start.clone() }, first, turns)?;
            // If no dice were rolled, each trial would go the same way.
            if end.dice == dice {
                return Ok((!is_exception(fate)).then(|| vec![fate]));
            }
            fates.push(fate);
            if fates.iter().filter(|&&fate| is_exception(fate)).count() > allowed {
                return Ok(None);
            }
        }
        Ok(Some(fates))
    }

    /// Plays `first` and then hints, for so many turns in all.
    fn one(&mut self, mut position: Position, first: &Input, turns: usize) -> Result<(Fate, Position)> {
        let (was_won, mut input) = (position.won, first.clone());
        for played in 0..turns {
            if played > 0 {
                let suggestion = self.bot.hint(&position)?;
                input = match suggestion.hint.input {
                    Some(hinted) => hinted,
                    None if suggestion.rules_out_a_win() => return Ok((Fate::Lost, position)),
                    None => return Ok((Fate::Unknown, position)),
                };
            }
            let (Some(turn), _) = turn::play(&*self.bot.script, &position, &input, Spawning::On)? else {
                return Ok((Fate::Unknown, position));
            };
            position = turn.position;
            if position.won && !was_won {
                return Ok((Fate::Escaped, position));
            } else if position.over {
                return Ok((Fate::Lost, position));
            }
        }
        Ok((if position.score < self.final_score { Fate::Unknown } else { Fate::Escaped }, position))
    }
}
