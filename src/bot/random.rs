//! Plays a game by picking evenly among the inputs that are a turn.

use super::tally::Ending;
use super::world::World;
use crate::engine::Dice;

/// Picks inputs by dice of its own, which leaves the game's as they would be for a player.
pub(super) struct Picker {
    dice: Dice,
    order: Vec<u16>,
}

impl Picker {
    pub fn new(seed: u64, inputs: usize) -> Self {
        Self { dice: Dice(Dice(seed).bits()), order: (0..=u16::MAX).take(inputs).collect() }
    }

    /// Shuffles only as far as the first input that is a turn.
    #[inline(always)]
    pub fn pick<W: World>(&mut self, world: &mut W, node: &W::Node) -> Option<W::Moved> {
        for tried in 0..self.order.len() {
            let other = tried + self.dice.below((self.order.len() - tried) as u64) as usize;
            self.order.swap(tried, other);
            if let Some(moved) = world.act(node, self.order[tried].into()) {
                return Some(moved);
            }
        }
        None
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
    let (mut picker, mut turns) = (Picker::new(seed, world.inputs()), 0);
    while turns < most_turns && !W::standing(&node).ended {
        let Some(moved) = prefer(world, &node).or_else(|| picker.pick(world, &node)) else { break };
        node = world.finish(moved);
        turns += 1;
    }
    let standing = W::standing(&node);
    let cut_short = turns == most_turns && !standing.ended && picker.pick(world, &node).is_some();
    Ending { figures: W::figures(&node), won: standing.won, cut_short, turns }
}
