//! Picks one move at a time, in a game with too much chance for a plan.

use rustc_hash::FxHashSet;

use super::Memory;
use super::costs::A_MOVE;
use super::rollouts::Rollouts;
use super::survey::Survey;
use super::taste::Taste;
use super::walker::{Move, Reach, Walker};
use crate::bot::evaluator::Guess;
use crate::bot::expectimax::Expectimax;
use crate::bot::ranks::Ranks;
use crate::bot::ratings::{Ratings, Scale};
use crate::bot::world::Job;
use crate::engine::{Position, Rules};
use crate::script::Hook;

impl Memory {
    /// `taste` is asked only if the mod has no `evaluate` and is no 2048.
    pub(super) fn weigh_chances(
        &mut self,
        walker: &mut Walker,
        survey: &Survey,
        ranks: &Ranks,
        taste: impl FnOnce() -> Taste,
        here: &Position,
    ) -> Ratings {
        (self.route, walker.spent) = (None, 0);
        walker.allow(A_MOVE);
        let mut moves = walker.survey_moves(here, Reach::Wide);
        if moves.is_empty() {
            moves = walker.survey_moves(here, Reach::Whole);
        }
        self.footprints.keep_fresh(here, &mut moves);

        let script = walker.world.script();
        let has_evaluate = script.has(Hook::Evaluate);
        let can_judge =
            has_evaluate || (ranks.only_climb() && !survey.drains && !script.input_kinds().has_cursor());
        if can_judge && survey.has_few_choices() && walker.habits.selections == 0 {
            return by_expectimax(walker, &moves, here);
        }
        let taste = if has_evaluate { Taste::POINTS } else { taste().scaled(survey.points) };
        let mut rollouts = Rollouts::new(walker, survey, taste);
        let mut ranked = rollouts.rank(&moves, here);
        let has_aim = survey.points > 0.0 || survey.has_ends || rollouts.has_seen_a_difference;
        let scale = match (has_evaluate, has_aim) {
            (true, _) => Scale::Order,
            (false, true) => Scale::Moves,
            (false, false) => Scale::Luck,
        };
        if scale == Scale::Luck && !ranked.is_empty() {
            let mut dice = here.dice;
            ranked = vec![ranked[dice.below(ranked.len() as u64) as usize]];
        }
        if let Some((best, _)) = ranked.first().filter(|(best, _)| !best.selections.is_empty()) {
            self.follow(walker.world, here, &best.inputs().cloned().collect::<Vec<_>>());
        }
        let mut rated = FxHashSet::default();
        ranked.retain(|(found, _)| rated.insert(found.first_input()));
        Ratings {
            scale,
            worths: ranked.iter().map(|(found, worth)| (found.first_input().clone(), *worth)).collect(),
        }
    }
}

/// Rates only `moves`, which have no selections.
fn by_expectimax(walker: &mut Walker, moves: &[Move], here: &Position) -> Ratings {
    let has_evaluate = walker.world.script().has(Hook::Evaluate);
    let effort = A_MOVE / (walker.costs.turn + walker.costs.look);
    let evaluator = Guess(if has_evaluate { Scale::Order } else { Scale::Guess });
    walker.world.pass_over_idle_turns(!has_evaluate);
    let mut ratings = Expectimax { evaluator, effort }.run(walker.world, here.clone());
    ratings.worths.retain(|(input, _)| moves.iter().any(|found| found.input == *input));
    if ratings.worths.is_empty() {
        return Ratings::of_only(moves.first().map(|found| found.first_input().clone()));
    }
    ratings
}
