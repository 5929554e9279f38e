//! Best-first search. It forgets no position, so it can prove that a win is the shortest, or that there is none.
//!
//! The first pass trusts the mod: that `inputs` lists every input that matters, and that no rule depends on a count
//! that it only seems to update. It also keeps to the bot's limit on the inputs between two ticks. That is much
//! quicker, but proves nothing. If it has made a difference, a second pass follows the rules exactly as they are written.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bot::model::{Effort, LuaModel, Model};
use crate::bot::transposition::{MAX_STATES, PositionTable};
use crate::diagnostic::Result;
use crate::engine::turn::{self, Spawning};
use crate::engine::{Input, InputKinds, Position, Rules};
use crate::script::{Hook, ReadSet, Script};

/// The usual effort for a proof.
pub(in crate::bot) const PROOF_EFFORT: Effort = 150_000_000;
/// A pass may spend its effort divided by this number before it has to keep pace.
const HEAD_START_DIVISOR: Effort = 16;
/// A search with more than the usual effort may store one state for each this much of it.
const EFFORT_PER_STATE: Effort = 2_000;
/// `evaluate` is multiplied by this to give a whole number.
const EVALUATE_PRECISION: f64 = 1024.0;

/// What is known of a game.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    /// It can be won.
    Solved(Solution),
    /// It is proved that no reachable position is a win.
    Impossible,
    /// The mod has no `win`.
    Winless,
    /// No win was found, but there may be one.
    Unknown,
}

impl Answer {
    /// Verifies a search's win, and passes on any failure of the mod.
    pub(in crate::bot) fn checked(self, model: &mut LuaModel, start: &Position) -> Result<Self> {
        model.check()?;
        model.script.audit()?;
        let Self::Solved(Solution { inputs, is_shortest, .. }) = self else { return Ok(self) };
        let win = Solution::verify(model.script, start, inputs)?;
        Ok(win.map_or(Self::Unknown, |win| Self::Solved(Solution { is_shortest, ..win })))
    }
}

/// A way to win, which has been played to check it.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// What to play.
    pub inputs: Vec<Input>,
    /// The game's own count of moves at the win.
    pub moves: i64,
    /// Whether it is proved that no win has fewer moves.
    pub is_shortest: bool,
}

impl Solution {
    /// Plays `inputs` as a player would, and returns them if they win. A misled search must not pass for a solution.
    pub(in crate::bot) fn verify(
        script: &Script,
        start: &Position,
        inputs: Vec<Input>,
    ) -> Result<Option<Self>> {
        let mut position = start.clone();
        for input in &inputs {
            if let (Some(turn), _) = turn::play(script, &position, input, Spawning::On)? {
                position = turn.position;
            }
        }
        Ok(position.won.then_some(Self { inputs, moves: position.moves, is_shortest: false }))
    }

    /// Returns `other` only if it is shorter.
    pub(in crate::bot) fn or_shorter(self, other: Self) -> Self {
        if other.moves < self.moves { other } else { self }
    }
}

/// Finds out whether a mod with a `win` can be won however the dice fall, by searching every position. Proving that
/// there is no win may take more than `effort`.
pub fn solve_without_dice(script: &Script, start: &Position, effort: Effort) -> Result<Answer> {
    let search = BestFirst { goal: Goal::SureWin, effort, proof_effort: PROOF_EFFORT, moves_to_beat: None };
    let mut model = LuaModel::new(script);
    search.run(&mut model, start).checked(&mut model, start)
}

/// The settings of a search.
#[derive(Clone, Copy)]
pub(in crate::bot) struct BestFirst {
    pub goal: Goal,
    /// For the pass that trusts the mod.
    pub effort: Effort,
    pub proof_effort: Effort,
    /// The moves of a known win. The search gives up once it is too slow to get that far.
    pub moves_to_beat: Option<i64>,
}

/// What a search looks for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::bot) enum Goal {
    /// The shortest win with the game's own dice, by uniform-cost search.
    FewestMoves,
    /// Any win with the game's own dice. A greedy search by the mod's `evaluate` finds one much sooner.
    AnyWin,
    /// Any win that needs no luck, by uniform-cost search. It gives up as soon as an input rolls dice.
    SureWin,
}

impl BestFirst {
    /// `Impossible` and `is_shortest` are proved. A failure of the mod is left in `model`.
    pub fn run(self, model: &mut LuaModel, start: &Position) -> Answer {
        if start.over && !start.won {
            return Answer::Impossible;
        }
        // A move seldom costs less to search than the one before it, so a search that falls behind stays behind.
        let pace = |_, moves: i64| {
            let share = self.moves_to_beat.map_or(1.0, |known| (moves as f64 / known as f64).min(1.0));
            (self.effort / HEAD_START_DIVISOR).max((share * self.effort as f64) as Effort)
        };
        let (trusting, positions) = self.pass(model, start, false, pace);
        let makes_a_claim =
            matches!(trusting, Answer::Impossible | Answer::Solved(Solution { is_shortest: true, .. }));
        if !makes_a_claim || (is_trust_harmless(model.script) && !model.script.may_lower_moves()) {
            return trusting;
        }

        // A proof has at least as many positions to expand, so it is soon clear if it cannot be afforded.
        let effort = self.proof_effort;
        let per_position = effort / positions.max(1);
        let allowance =
            |expanded, _| effort.min(effort / HEAD_START_DIVISOR + per_position.saturating_mul(expanded));
        model.is_timed = false;
        let goal = if self.goal == Goal::AnyWin { Goal::FewestMoves } else { self.goal };
        let (proved, _) = Self { goal, ..self }.pass(model, start, true, allowance);
        model.is_timed = true;
        match (trusting, proved) {
            // The proof's win may take more inputs between two ticks than the bot gets.
            (trusting, Answer::Solved(proved)) if model.script.has(Hook::Tick) => match trusting {
                Answer::Solved(win) => Answer::Solved(Solution {
                    is_shortest: proved.is_shortest && proved.moves == win.moves,
                    ..win
                }),
                _ => Answer::Unknown,
            },
            (_, Answer::Solved(win)) if win.is_shortest => Answer::Solved(win),
            (Answer::Solved(win), other) => {
                // An unlisted input that fails spoils the proof, but the win stands.
                model.error.take_if(|error| !error.is_interruption());
                let win = Solution { is_shortest: false, ..win };
                Answer::Solved(if let Answer::Solved(other) = other { win.or_shorter(other) } else { win })
            }
            (_, proved) => proved,
        }
    }

    /// Also returns the number of positions that it has expanded. `allowance` gives the effort for such a number, and
    /// for the moves of the next position.
    fn pass(
        self,
        model: &mut LuaModel,
        start: &Position,
        is_proof: bool,
        allowance: impl Fn(u64, i64) -> Effort,
    ) -> (Answer, u64) {
        let (began, reads) = (model.spent, if is_proof { Script::possible_reads } else { Script::reads });
        loop {
            let mut pass = Pass {
                search: self,
                is_proof,
                table: PositionTable::new(model.script, start, reads),
                parents: vec![None],
                open: BinaryHeap::from([Reverse((start.moves, 0))]),
                expanded: 0,
                best_win: start.won.then_some((start.moves, 0)),
                have_moves_fallen: false,
            };
            if let Some(answer) = pass.run(model, |expanded, moves| began + allowance(expanded, moves)) {
                return (answer, pass.expanded);
            }
        }
    }
}

/// Whether trusting the mod has made no difference so far.
pub(in crate::bot) fn is_trust_harmless(script: &Script) -> bool {
    lists_every_input(script) && are_keys_exact(script) && !script.has(Hook::Tick)
}

/// Whether keys made by [`Script::reads`] include everything that a rule may have read so far.
pub(in crate::bot) fn are_keys_exact(script: &Script) -> bool {
    let has_counters = !script.variant().manifest().counters.is_empty();
    let kept = ReadSet { counters: !has_counters, ..script.reads() };
    kept.with(script.possible_reads()) == kept
}

/// Whether [`Model::inputs`] has all that a player can play, or the mod says that the rest adds nothing. The line mode
/// accepts `pencil` in any game with symbols.
fn lists_every_input(script: &Script) -> bool {
    let kinds = script.input_kinds();
    if script.has(Hook::Inputs) {
        script.variant().manifest().inputs_suffice
    } else {
        kinds.pencil || kinds.symbols.is_empty()
    }
}

/// Positions and inputs go by their numbers in `table`.
struct Pass {
    search: BestFirst,
    is_proof: bool,
    table: PositionTable,
    /// For each position but the start, the position before it on the best known path, and the input from there.
    parents: Vec<Option<(u32, u32)>>,
    /// The priority and the number of each position that is still to be expanded.
    open: BinaryHeap<Reverse<(i64, usize)>>,
    expanded: u64,
    /// The moves and the number of the shortest win so far.
    best_win: Option<(i64, usize)>,
    /// Whether a turn has lowered the count of moves. A longer path may then end with fewer moves.
    have_moves_fallen: bool,
}

impl Pass {
    /// Returns `None` if it must start again with other keys. `limit` gives the most that the model may have spent.
    fn run(&mut self, model: &mut LuaModel, limit: impl Fn(u64, i64) -> Effort) -> Option<Answer> {
        // If the moves can fall, a win is the shortest only once every position has been expanded.
        let stops_at_a_win = !(self.is_proof && model.script.may_lower_moves());
        let max_states = MAX_STATES.max((self.search.effort / EFFORT_PER_STATE) as usize);
        while let Some(Reverse((priority, number))) = self.open.pop() {
            let position = self.table.position(number);
            let is_stale = self.search.goal != Goal::AnyWin && priority > position.moves;
            if position.won && stops_at_a_win {
                break;
            } else if position.won || is_stale {
                continue;
            }
            if self.table.states() > max_states
                || !self.expand(model, number, &position, limit(self.expanded, position.moves))
            {
                // After a trusting pass gives up, other searches may find a better win than its first.
                let win = self.solution(false).filter(|_| self.is_proof);
                return Some(win.map_or(Answer::Unknown, Answer::Solved));
            } else if self.table.is_outdated(model.script) {
                return None;
            } else if self.best_win.is_some() && self.search.goal == Goal::SureWin {
                return self.solution(false).map(Answer::Solved);
            }
        }
        Some(self.solution(self.search.goal != Goal::AnyWin).map_or(Answer::Impossible, Answer::Solved))
    }

    /// Plays each input, and returns whether the search may go on.
    fn expand(&mut self, model: &mut LuaModel, number: usize, position: &Position, limit: Effort) -> bool {
        let may_roll = self.search.goal != Goal::SureWin;
        let may_go_on =
            |it: &LuaModel| it.spent <= limit && it.error.is_none() && (may_roll || !it.has_rolled);
        let (listed, all_kinds);
        let inputs: Box<dyn Iterator<Item = Input>> = if !self.is_proof || lists_every_input(model.script) {
            listed = model.inputs(position);
            Box::new(listed.iter().cloned())
        } else if model.is_stuck(position) {
            Box::new(std::iter::empty())
        } else {
            all_kinds = InputKinds { pencil: true, ..model.script.input_kinds().clone() };
            Box::new(all_kinds.inputs(position.board.size()))
        };
        for input in inputs {
            if !may_go_on(model) {
                return false;
            }
            let Some(next) = model.play(position, &input) else { continue };
            self.have_moves_fallen |= next.moves < position.moves;
            if next.won || !next.over {
                self.add(model, &next, number, &input);
            }
        }
        self.expanded += 1;
        may_go_on(model)
    }

    /// Records a path to `position`, unless an equally good one is known.
    fn add(&mut self, model: &mut LuaModel, position: &Position, parent: usize, input: &Input) {
        // If the moves can fall, taking each shorter path might never end. A proof then has the moves in its keys.
        let keep_shorter = self.search.goal != Goal::AnyWin && !self.have_moves_fallen;
        let (number, true) = self.table.add(position, keep_shorter) else { return };
        self.parents.resize(self.table.len(), None);
        self.parents[number] = Some((parent as u32, self.table.add_input(input)));
        if position.won && self.best_win.is_none_or(|(moves, _)| position.moves < moves) {
            self.best_win = Some((position.moves, number));
        }
        let priority = match self.search.goal {
            Goal::FewestMoves | Goal::SureWin => position.moves,
            Goal::AnyWin if position.won => i64::MIN,
            Goal::AnyWin => (-EVALUATE_PRECISION * model.evaluate(position).unwrap_or_default()) as i64,
        };
        self.open.push(Reverse((priority, number)));
    }

    fn solution(&self, is_shortest: bool) -> Option<Solution> {
        let (moves, number) = self.best_win?;
        let path = std::iter::successors(self.parents[number], |&(parent, _)| self.parents[parent as usize]);
        let mut inputs: Vec<Input> = path.map(|(_, input)| self.table.input(input)).collect();
        inputs.reverse();
        Some(Solution { inputs, moves, is_shortest })
    }
}
