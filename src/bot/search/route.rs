//! A line of play that has been decided on.

use crate::bot::key::{Key, Keys};
use crate::bot::scripted::Scripted;
use crate::engine::{Dice, Input, Position};
use crate::script::ReadSet;

/// It serves for as long as the game keeps to it, also after an undo, and when asked twice.
pub(super) struct Route {
    keys: Keys,
    /// A position's key, and the input to play there.
    steps: Vec<(Key, Input)>,
    end: Key,
}

impl Route {
    pub fn along(world: &mut Scripted, start: &Position, line: &[Input]) -> Self {
        let reads = world.script().reads().with(ReadSet::SCORE);
        let mut keys = Keys::new(world.script(), &without_dice(start), reads);
        let (mut position, mut steps) = (start.clone(), Vec::new());
        for (input, next) in world.play_line(start, line) {
            steps.push((keys.of(&without_dice(&position)), input));
            position = next;
        }
        Self { end: keys.of(&without_dice(&position)), keys, steps }
    }

    pub fn input_at(&mut self, position: &Position) -> Option<Input> {
        let here = self.keys.of(&without_dice(position));
        // If the line comes by twice, the later way on leaves out the loop.
        self.steps.iter().rfind(|(key, _)| *key == here).map(|(_, input)| input.clone())
    }

    pub fn ends_at(&mut self, position: &Position) -> bool {
        self.keys.of(&without_dice(position)) == self.end
    }
}

/// The bot brings other dice to each turn.
fn without_dice(position: &Position) -> Position {
    Position { dice: Dice::default(), ..position.clone() }
}
