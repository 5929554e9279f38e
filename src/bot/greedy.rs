//! A quick, middling player: it takes the turn that looks best at once.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::blindfolded;
use super::key::{Key, Keys};
use super::ranks::Ranks;
use super::scripted::{Moved, Scripted};
use super::world::World;
use crate::engine::{Dice, Input, Position};
use crate::script::{Hook, ReadSet, Script};

/// Whether a turn wins, whether the game goes on, the score if that is all there is to go by, and the guess.
type Liking = (bool, bool, i64, f64);

/// The player of one game.
pub(super) struct Greedy {
    ranks: Rc<Ranks>,
    keys: Keys,
    /// Where it has been since the dice were last rolled. What looks best would often lead straight back.
    visited: FxHashSet<Key>,
    dice: Dice,
}

impl Greedy {
    pub fn new(script: &Script, start: &Position) -> Self {
        let ranks = Rc::new(Ranks::learn(script, &blindfolded(start)));
        Self { ranks, keys: Self::keys_from(script, start), visited: FxHashSet::default(), dice: start.dice }
    }

    fn keys_from(script: &Script, position: &Position) -> Keys {
        Keys::new(script, position, ReadSet::SCORE)
    }

    /// `None` if no turn that changes the board or the score leads anywhere new.
    pub fn choose(&mut self, world: &mut Scripted, position: &Position) -> Option<Input> {
        if self.dice != position.dice {
            self.dice = position.dice;
            self.keys = Self::keys_from(world.script(), position);
            self.visited.clear();
        }
        self.visited.insert(self.keys.of(position));
        world.rank_by(&self.ranks);
        let (blind, mut best) = (blindfolded(position), None::<(Liking, Input)>);
        for input in world.inputs(&blind).iter() {
            let Some(moved) = world.act(&blind, input) else { continue };
            let after = moved.position();
            let is_idle = after.board == blind.board && after.score == blind.score;
            let is_old = after.dice == blind.dice
                && self.visited.contains(&self.keys.of(&Position { dice: position.dice, ..after.clone() }));
            if !is_idle && !is_old {
                let worth = self.liking(world, position, moved);
                if best.as_ref().is_none_or(|(most, _)| worth > *most) {
                    best = Some((worth, input.clone()));
                }
            }
        }
        best.map(|(_, input)| input)
    }

    fn liking(&self, world: &mut Scripted, before: &Position, moved: Moved) -> Liking {
        let guess = world.guess(&moved);
        let after = world.finish(moved);
        let trusts_guess = self.ranks.only_climb() || world.script().has(Hook::Evaluate);
        (after.won && !before.won, !after.over, if trusts_guess { 0 } else { after.score }, guess)
    }
}
