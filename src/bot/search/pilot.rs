//! Finds the taste that suits a game of chance, by a little quick play with each.

use super::costs::A_MOVE;
use super::habits::Habits;
use super::survey::Survey;
use super::taste::Taste;
use super::walker::Walker;
use crate::bot::scripted::Scripted;
use crate::engine::turn::{self, Opening};
use crate::engine::{Dice, Position};
use crate::script::{Hook, Script};

/// A clear board with equal tiles together. Most games are like that, so another must do clearly better.
const USUAL: Taste = Taste { empty_cells: 1.0, shores: -0.5, pairs: 0.5, ..Taste::POINTS };
const OTHERS: [Taste; 3] = [
    Taste::POINTS,
    Taste { empty_cells: -1.0, ..Taste::POINTS },
    Taste { pairs: 1.0, groups: 0.1, ..Taste::POINTS },
];
const CLEARLY: f64 = 0.5;

const EFFORT_A_TASTE: usize = 2 * A_MOVE;
/// Among how many moves the quick player picks.
const BREADTH: usize = 8;
/// In moves that bring the average points.
const A_WIN: f64 = 100.0;
const A_MOVE_SURVIVED: f64 = 0.1;
/// It takes so many lost games to show that putting the end off does not pay.
const FEWEST_LOSSES: usize = 8;

/// How the quick player has done. It ends a game only when it has to.
#[derive(Default)]
struct Flight {
    gained: f64,
    losses: usize,
    /// How many more points the lost games would have had, had each been ended at its last chance.
    regret: i64,
}

impl Flight {
    /// About how much one game brings.
    fn success(&self) -> f64 {
        self.gained / (self.losses + 1) as f64
    }
}

/// It plays a deal of its own, so the answer is the same for every game of a variant. Whatever goes wrong there is
/// no fault of the game at hand.
pub(super) fn choose_taste(script: &Script, plain: &Script) -> Taste {
    let Ok(start) = turn::begin(script, &Opening::default()) else { return USUAL };
    let (mut world, mut habits) = (Scripted::new(script), Habits::default());
    let survey = Survey::take(&mut world, plain, &start, &mut habits);
    let mut walker = Walker::new(&mut world, &mut habits, survey.costs);
    let (mut taste, mut best) = (USUAL, fly(&mut walker, &survey, USUAL, &start));
    let bar = best.success() + CLEARLY * best.success().abs();
    for other in OTHERS {
        let flight = fly(&mut walker, &survey, other, &start);
        if flight.success() > best.success().max(bar) {
            (taste, best) = (other, flight);
        }
    }
    // The end is nothing to fear in a game of so many rounds, nor in one that only ever costs points.
    let pays_to_end = best.losses >= FEWEST_LOSSES && best.regret > 0;
    let only_costs = best.gained < 0.0 && !script.has(Hook::Win);
    if pays_to_end || only_costs { Taste { loss: 0.0, ..taste } } else { taste }
}

fn fly(walker: &mut Walker, survey: &Survey, taste: Taste, start: &Position) -> Flight {
    let (taste, by_points) = (taste.scaled(survey.points), Taste::POINTS.scaled(survey.points).points);
    let (mut flight, mut dice) = (Flight::default(), Dice::default());
    let (mut position, mut score_for_ending) = (start.clone(), None);
    walker.allow(EFFORT_A_TASTE);
    while !walker.is_spent() {
        // A start without a move costs nothing else.
        walker.spent += walker.costs.look;
        let nexts = walker.sample(&position, BREADTH, &mut dice);
        let ends = nexts.iter().filter(|next| next.over).map(|next| next.score);
        let (offer, worst_end) = (ends.clone().max(), ends.min().unwrap_or(position.score));
        let rated = nexts.into_iter().map(|next| ((next.won, !next.over, taste.worth(walker, &next)), next));
        let next = match rated.reduce(|a, b| if b.0 > a.0 { b } else { a }) {
            Some((_, next)) => next,
            None => Position { over: true, ..position.clone() },
        };
        flight.gained += A_MOVE_SURVIVED + by_points * (next.score - position.score) as f64;
        if next.won {
            flight.gained += A_WIN;
        } else if next.over {
            flight.losses += 1;
            // The quick player sees how the dice fall, and so picks its end. A real one would be caught out.
            flight.regret =
                flight.regret.saturating_add(score_for_ending.map_or(0, |score| score - worst_end));
        } else {
            (position, score_for_ending) = (next, offer.or(score_for_ending));
            continue;
        }
        (position, score_for_ending) = (Position { dice: Dice(dice.bits()), ..start.clone() }, None);
    }
    flight
}
