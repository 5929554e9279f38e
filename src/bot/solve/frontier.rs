//! A search that forgets no position, and so can prove something.
//!
//! It first believes the mod: that `inputs` lists all that matters, and that its counts only count. That is much
//! quicker, but proves nothing. If it has leant on either, it searches again by the rules as they are written.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Solution;
use super::atlas::Atlas;
use crate::bot::scripted::Scripted;
use crate::bot::world::World;
use crate::engine::{Input, InputKinds, Position, Rules};
use crate::script::{Hook, ReadSet, Script};

/// `evaluate` is compared to this many parts of a unit.
const PARTS: f64 = 1024.0;
/// A proof may spend one of so many parts of its effort before it has to keep pace.
const HEAD_START: usize = 16;

/// Which position is looked at next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// The first win is then a shortest one.
    FewestMoves,
    /// By the mod's `evaluate`, which finds some win much sooner.
    MostPromising,
}

/// How a search has ended.
pub(super) enum Found {
    Win(Solution),
    /// Every position within reach has been looked at.
    NoWin,
    /// There is none if the mod is believed, but a proof is out of reach.
    NoWinInSight,
    GaveUp,
}

/// How to search.
#[derive(Clone, Copy)]
pub(super) struct Search {
    pub order: Order,
    /// In the units of [`Scripted::spent`]: while the mod is believed, and then for each kind of proof.
    pub effort: usize,
    /// With none, any win will do.
    pub to_prove_shortest: usize,
    pub to_prove_no_win: usize,
    /// If not, it gives up as soon as an input rolls them.
    pub knows_dice: bool,
}

/// The number of the position before, and of the input from there.
type Step = (u32, u32);

struct Frontier {
    search: Search,
    is_proof: bool,
    atlas: Atlas,
    /// For each position, the end of the best way there so far. The start has none.
    steps: Vec<Option<Step>>,
    /// The positions that are yet to be looked at, each after its rank. Of equal ones the oldest comes first.
    waiting: BinaryHeap<Reverse<(i64, usize)>>,
    expanded: usize,
    /// The moves and the number of the win with the fewest so far.
    best_win: Option<(i64, usize)>,
    /// Whether a turn has taken moves back, so that a longer way may end with fewer.
    have_moves_fallen: bool,
}

impl Search {
    /// `NoWin` and `is_shortest` are proved. A failure of the mod is left in `world`.
    pub fn run(self, world: &mut Scripted, start: &Position) -> Found {
        let script = world.script();
        let (believed, positions) = self.pass(world, start, false, |_| self.effort);
        let effort = match believed {
            _ if is_belief_safe(script) && !script.may_lower_moves() => return believed,
            Found::Win(Solution { is_shortest: true, .. }) => self.to_prove_shortest,
            Found::NoWin => self.to_prove_no_win,
            _ => return believed,
        };

        // A proof has about as many positions to look at, or more. So it is soon clear if it cannot be afforded.
        let allowance =
            |expanded: usize| effort.min(effort / HEAD_START + effort * expanded / positions.max(1));
        let (proved, _) = Self { order: Order::FewestMoves, ..self }.pass(world, start, true, allowance);
        match (believed, proved) {
            (_, Found::Win(win)) if win.is_shortest => Found::Win(win),
            (Found::Win(win), other) => {
                // An input that fails leaves no proof, but the win stands.
                world.forgive_failure();
                let win = Solution { is_shortest: false, ..win };
                Found::Win(if let Found::Win(other) = other { win.or_shorter(other) } else { win })
            }
            (_, Found::GaveUp) => Found::NoWinInSight,
            (_, proved) => proved,
        }
    }

    /// Also tells how many positions it has expanded. `allowance` is the effort for so many.
    fn pass(
        self,
        world: &mut Scripted,
        start: &Position,
        is_proof: bool,
        allowance: impl Fn(usize) -> usize,
    ) -> (Found, usize) {
        let began = world.spent();
        loop {
            let reads = if is_proof { Script::possible_reads } else { Script::reads };
            let mut frontier = Frontier {
                search: self,
                is_proof,
                atlas: Atlas::new(world.script(), start, reads),
                steps: Vec::new(),
                waiting: BinaryHeap::new(),
                expanded: 0,
                best_win: None,
                have_moves_fallen: false,
            };
            if let Some(found) = frontier.run(world, start, |expanded| began + allowance(expanded)) {
                return (found, frontier.expanded);
            }
        }
    }
}

/// Whether to believe the mod has made no difference so far.
pub(super) fn is_belief_safe(script: &Script) -> bool {
    tries_every_input(script) && are_keys_exact(script)
}

/// Whether keys by [`Script::reads`] have all that a rule can have read so far.
pub(super) fn are_keys_exact(script: &Script) -> bool {
    let has_counters = !script.variant().manifest().counters.is_empty();
    let kept = ReadSet { counters: !has_counters, ..script.reads() };
    kept.with(script.possible_reads()) == kept
}

/// Whether [`World::inputs`] has all that a player can play. The line mode takes `pencil` in any game with symbols.
fn tries_every_input(script: &Script) -> bool {
    let kinds = script.input_kinds();
    !script.has(Hook::Inputs) && (kinds.pencil || kinds.symbols.is_empty())
}

impl Frontier {
    /// `None` if it has to start again with other keys. `limit` is for [`Scripted::spent`].
    fn run(
        &mut self,
        world: &mut Scripted,
        start: &Position,
        limit: impl Fn(usize) -> usize,
    ) -> Option<Found> {
        // Where moves can fall, only the last position shows that no way is shorter.
        let stops_at_a_win = !(self.is_proof && world.script().may_lower_moves());
        self.reach(world, start, None);
        while let Some(Reverse((rank, number))) = self.waiting.pop() {
            let position = self.atlas.position(number);
            let has_come_up_before = self.search.order == Order::FewestMoves && rank > position.moves;
            if position.won && stops_at_a_win {
                break;
            } else if position.won || has_come_up_before {
                continue;
            }
            if !self.expand(world, number, &position, limit(self.expanded)) {
                // A search that believes the mod leaves it to others to find a better win than its first.
                let win = self.solution(false).filter(|_| self.is_proof);
                return Some(win.map_or(Found::GaveUp, Found::Win));
            } else if self.atlas.is_outdated(world.script()) {
                return None;
            } else if self.best_win.is_some() && self.search.to_prove_shortest == 0 {
                return self.solution(false).map(Found::Win);
            }
        }
        Some(self.solution(self.search.order == Order::FewestMoves).map_or(Found::NoWin, Found::Win))
    }

    /// Plays each input. Returns whether the search may go on.
    fn expand(&mut self, world: &mut Scripted, number: usize, position: &Position, limit: usize) -> bool {
        let (script, knows_dice) = (world.script(), self.search.knows_dice);
        let may_go_on = |world: &Scripted| {
            world.spent() <= limit && !world.has_failed() && (knows_dice || !world.has_rolled())
        };
        let (listed, widest);
        let inputs: Box<dyn Iterator<Item = Input>> = if !self.is_proof || tries_every_input(script) {
            listed = world.inputs(position);
            Box::new(listed.iter().cloned())
        } else if world.is_stuck(position) {
            Box::new(std::iter::empty())
        } else {
            widest = InputKinds { pencil: true, ..script.input_kinds().clone() };
            Box::new(widest.inputs(position.board.size()))
        };
        for input in inputs {
            if !may_go_on(world) {
                return false;
            }
            let Some(next) = world.play(position, &input) else { continue };
            self.have_moves_fallen |= next.moves < position.moves;
            if next.won || !next.over {
                self.reach(world, &next, Some((number, &input)));
            }
        }
        self.expanded += 1;
        may_go_on(world)
    }

    /// Notes a way to `position`, unless one that is as good is known.
    fn reach(&mut self, world: &mut Scripted, position: &Position, step: Option<(usize, &Input)>) {
        // Where moves can fall, taking each better way might never end. A proof then has the moves in its keys.
        let may_improve = self.search.order == Order::FewestMoves && !self.have_moves_fallen;
        let (number, is_noted) = self.atlas.add(position, |moves| may_improve && position.moves < moves);
        if !is_noted {
            return;
        }
        self.steps.resize(self.atlas.len(), None);
        self.steps[number] = step.map(|(before, input)| (before as u32, self.atlas.add_input(input)));
        if position.won && self.best_win.is_none_or(|(moves, _)| position.moves < moves) {
            self.best_win = Some((position.moves, number));
        }
        let rank = match self.search.order {
            Order::FewestMoves => position.moves,
            Order::MostPromising if position.won => i64::MIN,
            Order::MostPromising => (-PARTS * world.evaluate(position).unwrap_or_default()) as i64,
        };
        self.waiting.push(Reverse((rank, number)));
    }

    fn solution(&self, is_shortest: bool) -> Option<Solution> {
        let (moves, number) = self.best_win?;
        let steps = std::iter::successors(self.steps[number], |&(before, _)| self.steps[before as usize]);
        let mut inputs: Vec<Input> = steps.map(|(_, input)| self.atlas.input(input)).collect();
        inputs.reverse();
        Some(Solution { inputs, moves, is_shortest })
    }
}
