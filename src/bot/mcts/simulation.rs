//! A game for two as the tree search plays it: with dice of its own, and with every step charged as effort.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::bot::model::{Afterstate, CALL, Effort, LuaModel, Model, copy_effort, random_index};
use crate::engine::{Board, Dice, Input, Outcome, Player, Position, State};
use crate::script::Hook;

/// A rollout that has not ended after this many turns counts as a draw.
const MAX_ROLLOUT: usize = 400;
/// With `evaluate`, a rollout stops after this many turns, and is judged by that hook.
const JUDGED_ROLLOUT: usize = 8;
/// The scale of `evaluate` is taken from this many rollouts.
const SCALE_ROLLOUTS: usize = 4;
/// The most effort for finding the turns that a player has passed over.
const PASSED_OVER_EFFORT: Effort = 2_000_000;
/// Any two evaluations within this limit have a finite difference.
const MAX_EVALUATION: f64 = 1e300;

/// What makes two positions of one streak the same. It leaves out `moves`, which grows even if a turn is taken back.
pub(super) type Situation = (Board, State, i64);

pub(super) fn situation(position: &Position) -> Situation {
    (position.board.clone(), position.state.clone(), position.score)
}

/// Whether a turn has left the same player to move, with nothing decided by dice. Such turns make a *streak*: picking
/// a piece up and putting it down, or taking box after box. A turn that only counts a move is a pass, and ends one.
pub(in crate::bot) fn continues_streak(before: &Position, after: &Position) -> bool {
    let is_pass = after.moves != before.moves && after.board == before.board;
    after.player == before.player && after.dice == before.dice && !is_pass
}

/// 1 for player 1 and -1 for player 2. All values are player 1's, from -1 for a loss to 1 for a win.
pub(super) fn sign(player: Player) -> f64 {
    if player == Player::One { 1.0 } else { -1.0 }
}

pub(super) fn value_of(outcome: Outcome) -> f64 {
    match outcome {
        Outcome::Win(player) => sign(player),
        Outcome::Draw => 0.0,
    }
}

/// Turns the mod's evaluations, whose unit is unknown, into values.
#[derive(Clone, Copy)]
struct EvaluationScale {
    /// The evaluation of the position that is searched.
    origin: f64,
    /// How far a few random turns usually lead from there.
    unit: f64,
}

impl EvaluationScale {
    /// The first part tells the moves apart even in a lopsided game. The second says whether a draw is welcome.
    fn value(self, evaluation: f64) -> f64 {
        let squash = |lead: f64| lead / (lead.abs() + self.unit);
        0.7 * squash(evaluation - self.origin) + 0.2 * squash(evaluation)
    }
}

pub(in crate::bot) struct Simulation<'a> {
    pub model: LuaModel<'a>,
    pub(super) dice: Dice,
    /// The effort at which it must stop.
    pub(super) limit: Effort,
    /// It is `None` without the hook `evaluate`.
    scale: Option<EvaluationScale>,
    /// The indexes of a list of inputs, in any order. It is kept, since the list may be far longer than what is tried.
    order: Vec<usize>,
}

impl<'a> Simulation<'a> {
    pub fn new(model: LuaModel<'a>, dice: Dice, limit: Effort) -> Self {
        Self { model, dice, limit, scale: None, order: Vec::new() }
    }

    /// Whether the effort is spent, or the mod has failed.
    pub(super) fn must_stop(&self) -> bool {
        self.model.spent > self.limit || self.model.error.is_some()
    }

    /// The same position with new dice.
    pub(super) fn reroll(&mut self, position: &Position) -> Position {
        Position { dice: Dice(self.dice.bits()), ..position.clone() }
    }

    pub(super) fn inputs(&mut self, position: &Position) -> Rc<[Input]> {
        let inputs = self.model.inputs(position);
        if self.model.script.has(Hook::Inputs) {
            self.model.spent += CALL * inputs.len() as Effort;
        }
        inputs
    }

    /// The model charges for one call, but this calls both `result` and `player`.
    pub(super) fn finish(&mut self, after: Afterstate) -> Position {
        self.model.spent += 2 * (CALL + copy_effort(after.position()));
        self.model.finish(after)
    }

    pub(super) fn play(&mut self, position: &Position, input: &Input) -> Option<Position> {
        let after = self.model.act(position, input)?;
        Some(self.finish(after))
    }

    /// What a player must not go to, who has `decided` in these positions of a streak: they themselves, and all that
    /// it could have chosen there. So it does not pick up one piece after another.
    pub(super) fn passed_over(&mut self, decided: &[Position]) -> FxHashSet<Situation> {
        let mut situations: FxHashSet<Situation> = decided.iter().map(situation).collect();
        let limit = self.model.spent.saturating_add(PASSED_OVER_EFFORT);
        for position in decided {
            let before = self.reroll(position);
            for input in self.inputs(&before).iter() {
                if self.model.spent > limit {
                    return situations;
                }
                let after = self.play(&before, input).filter(|after| continues_streak(&before, after));
                situations.extend(after.as_ref().map(situation));
            }
        }
        situations
    }

    /// A random input that is a turn. If it can, it stands by what the player has `decided`.
    pub fn random_input(&mut self, position: &Position, decided: &[Position]) -> Option<Input> {
        let passed_over = self.passed_over(decided);
        let is_new =
            |after: &Position| !continues_streak(position, after) || !passed_over.contains(&situation(after));
        let turn = self.random_turn(position, is_new).or_else(|| self.random_turn(position, |_| true));
        turn.map(|(input, _)| input)
    }

    /// Tries the inputs in random order, until one is a turn that leads to a wanted position.
    fn random_turn(
        &mut self,
        position: &Position,
        is_wanted: impl Fn(&Position) -> bool,
    ) -> Option<(Input, Position)> {
        let inputs = self.inputs(position);
        if self.order.len() != inputs.len() {
            self.order.clear();
            self.order.extend(0..inputs.len());
        }
        for left in (1..=inputs.len()).rev() {
            self.order.swap(random_index(left, &mut self.dice), left - 1);
            let input = &inputs[self.order[left - 1]];
            match self.play(position, input) {
                Some(after) if is_wanted(&after) => return Some((input.clone(), after)),
                _ if self.must_stop() => break,
                _ => {}
            }
        }
        None
    }

    /// Plays at random from a position that is not over, and notes who was the first to play each input. Returns the
    /// value of what comes of it, unless the effort runs out first.
    pub(super) fn roll_out(
        &mut self,
        start: &Position,
        first_players: &mut FxHashMap<Input, Player>,
    ) -> Option<f64> {
        let mut position = self.reroll(start);
        for _ in 0..if self.scale.is_some() { JUDGED_ROLLOUT } else { MAX_ROLLOUT } {
            let turn = self.random_turn(&position, |_| true);
            if self.must_stop() {
                return None;
            }
            let Some((input, next)) = turn else { return Some(value_of(Outcome::Draw)) };
            first_players.entry(input).or_insert(position.player?);
            position = next;
            if position.over {
                break;
            }
        }
        Some(self.estimate(&position))
    }

    /// The value of a position by its result, or by the mod's `evaluate`. Without either it is 0.
    pub(super) fn estimate(&mut self, position: &Position) -> f64 {
        match (position.result, self.scale) {
            (Some(outcome), _) => value_of(outcome),
            (None, Some(scale)) => self.evaluate(position).map_or(0.0, |evaluation| scale.value(evaluation)),
            (None, None) => 0.0,
        }
    }

    /// Finds the scale of `evaluate` around `start`, if the mod has that hook.
    pub(super) fn calibrate(&mut self, start: &Position, effort: Effort) {
        let start = &self.reroll(start);
        let Some(origin) = self.evaluate(start) else { return };
        let (mut distances, limit) = (Vec::new(), self.limit);
        self.limit = self.model.spent + effort;
        for _ in 0..SCALE_ROLLOUTS {
            let mut position = self.reroll(start);
            for _ in 0..JUDGED_ROLLOUT {
                let turn = if self.must_stop() { None } else { self.random_turn(&position, |_| true) };
                let Some((_, next)) = turn.filter(|(_, next)| !next.over) else { break };
                distances.extend(self.evaluate(&next).map(|it| (it - origin).abs()).filter(|&it| it > 0.0));
                position = next;
            }
        }
        // The median is not thrown by the huge number that a mod may give to a won position.
        distances.sort_by(f64::total_cmp);
        let unit = distances.get(distances.len() / 2).copied().unwrap_or(f64::MIN_POSITIVE);
        (self.scale, self.limit) = (Some(EvaluationScale { origin, unit }), limit);
    }

    fn evaluate(&mut self, position: &Position) -> Option<f64> {
        self.model.spent += copy_effort(position);
        let evaluation = self.model.call(|script| script.evaluate(position))??;
        Some(evaluation.clamp(-MAX_EVALUATION, MAX_EVALUATION))
    }
}
