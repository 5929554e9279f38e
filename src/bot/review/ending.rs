//! Whether a loss could have been avoided, found by playing on. It judges only moves that have got no grade.

use super::{Basis, Listener, Mistake, Review, Severity};
use crate::bot::{Bot, Played};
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
struct Trials<'a> {
    bot: &'a mut Bot,
    /// Where the real game ended. To last longer for fewer points is no escape.
    final_score: i64,
}

/// Goes back to the last position that had a way out. The move there is a mistake only if it was fatal by itself.
/// `is_graded` may be empty.
pub(super) fn review(bot: &mut Bot, game: &Played, is_graded: &[bool], listener: Listener) -> Result<Review> {
    // With a secret in the game, an earlier move may have been lost to it by mere bad luck.
    let turns_back = if bot.secrets.exist(&bot.script)? { 1 } else { TURNS_BACK };
    let mut trials = Trials { bot, final_score: game.end()?.score };
    let mut review = Review::without_mistakes(Basis::Ending { remark: None });
    for (back, step) in (1..=game.last_step).rev().take(turns_back).enumerate() {
        listener(back as f64 / turns_back as f64);
        if is_graded.get(step) == Some(&true) {
            continue;
        }
        let (before, turns) = (game.position_at(step - 1)?, 1 + back + TURNS_BEYOND);
        let hint = trials.bot.suggest(&before, None)?.hint;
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
            let reason =
                if back == 0 { "ends the game" } else { "leaves hardly a way to avoid the loss" }.to_owned();
            review.mistakes.push(Mistake {
                step,
                played,
                better,
                severity,
                wasted: None,
                reason,
                why: hint.why,
            });
        }
        break;
    }
    Ok(review)
}

impl Trials<'_> {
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
                let suggestion = self.bot.suggest(&position, None)?;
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
