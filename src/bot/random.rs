//! Plays a game by picking evenly among the inputs that are a turn.

use super::tally::Ending;
use super::world::World;
use crate::engine::Dice;

/// Picks inputs by dice of its own, which leaves the game's as they would be for a player.
struct Picker {
    dice: Dice,
    untried: Vec<usize>,
}

impl Picker {
    fn new(seed: u64) -> Self {
        Self { dice: Dice(Dice(seed).bits()), untried: Vec::new() }
    }

    /// Most first picks are a turn, so the others are listed only if one is not.
    #[inline(always)]
    fn pick<W: World>(&mut self, world: &mut W, node: &W::Node) -> Option<W::Moved> {
        let inputs = world.inputs(node);
        if inputs.is_empty() {
            return None;
        }
        let (mut input, mut is_first) = (self.dice.below(inputs.len() as u64) as usize, true);
        loop {
            if let Some(moved) = world.act(node, &inputs[input]) {
                return Some(moved);
            }
            if std::mem::take(&mut is_first) {
                self.untried.clear();
                self.untried.extend(0..inputs.len());
                self.untried.swap_remove(input);
            }
            if self.untried.is_empty() {
                return None;
            }
            input = self.untried.swap_remove(self.dice.below(self.untried.len() as u64) as usize);
        }
    }
}

pub(super) fn play<W: World>(world: &mut W, node: W::Node, seed: u64, most_turns: u64) -> Ending {
    play_with(world, node, seed, most_turns, |_, _| None)
}

/// Plays to the end, at random wherever `prefer` has no turn to offer.
#[inline(always)]
pub(super) fn play_with<W: World>(
    world: &mut W,
    mut node: W::Node,
    seed: u64,
    most_turns: u64,
    mut prefer: impl FnMut(&mut W, &W::Node) -> Option<W::Moved>,
) -> Ending {
    let (mut picker, mut turns) = (Picker::new(seed), 0);
    while turns < most_turns && !W::standing(&node).ended {
        let Some(moved) = prefer(world, &node).or_else(|| picker.pick(world, &node)) else { break };
        node = world.finish(moved);
        turns += 1;
    }
    let standing = W::standing(&node);
    let cut_short = turns == most_turns && !standing.ended && picker.pick(world, &node).is_some();
    Ending { figures: W::figures(&node), won: standing.won, cut_short, turns }
}
