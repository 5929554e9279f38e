//! Picks the inputs of a test game: what a player might try, whether the mod expects it or not.

use crate::diagnostic::Result;
use crate::engine::{Button, Cell, Dice, Direction, Input, InputKinds, Position, Purpose, Rules, Size};
use crate::script::{Hook, Script, instructions_used};

/// Hints are asked for until they have cost so many instructions, since one may be a whole search.
const INSTRUCTIONS_FOR_HINTS: usize = 2_000_000;

pub(super) struct Picker {
    dice: Dice,
    size: Size,
    keys: Vec<Input>,
    /// The keys, then the clicks.
    keys_and_clicks: Vec<Input>,
    spent_on_hints: usize,
}

impl Picker {
    pub fn new(kinds: &InputKinds, size: Size, seed: u64) -> Self {
        let keys: Vec<Input> = kinds.keys().collect();
        let keys_and_clicks = kinds.keys().chain(kinds.all_clicks(size)).collect();
        Self { dice: Dice(!seed), size, keys, keys_and_clicks, spent_on_hints: 0 }
    }

    /// Hints and listed inputs get a share, since chance alone would seldom get far in a puzzle.
    pub fn pick(&mut self, script: &Script, position: &Position) -> Result<Input> {
        if script.has(Hook::Hint) && self.spent_on_hints < INSTRUCTIONS_FOR_HINTS {
            let (hint, spent) =
                script.with_budget(Purpose::Probe, || Ok((script.hint(position)?, instructions_used())))?;
            self.spent_on_hints += spent;
            if let Some(input) = hint.input.filter(|_| self.tosses_heads()) {
                return Ok(input);
            }
        }
        if script.has(Hook::Inputs) && self.tosses_heads() {
            let listed = script.with_budget(Purpose::Probe, || script.inputs(position))?.unwrap_or_default();
            if let Some(input) = one_of(&listed, &mut self.dice) {
                return Ok(input);
            }
        }
        Ok(self.any(script.input_kinds()))
    }

    fn any(&mut self, kinds: &InputKinds) -> Input {
        if kinds.drags && self.tosses_heads() {
            return self.drag();
        }
        if !kinds.symbols.is_empty() && self.tosses_heads() {
            let writes: Vec<Input> = kinds.writes(self.cell()).collect();
            return one_of(&writes, &mut self.dice).expect("there is a symbol");
        }
        // Keys get half of the tries, or the many clicks would drown them.
        let inputs =
            if self.keys.is_empty() || self.tosses_heads() { &self.keys_and_clicks } else { &self.keys };
        match one_of(inputs, &mut self.dice) {
            Some(input) => input,
            None if kinds.drags || !kinds.symbols.is_empty() => self.any(kinds),
            None => Input::Move(Direction::Left),
        }
    }

    /// Half of them go to a neighbour, as most of a player's do.
    fn drag(&mut self) -> Input {
        let (from, anywhere) = (self.cell(), self.cell());
        let neighbour =
            one_of(&Direction::STRAIGHT, &mut self.dice).and_then(|side| self.size.neighbour(from, side));
        let to = neighbour.filter(|_| self.tosses_heads()).unwrap_or(anywhere);
        Input::drag(from, to, if self.tosses_heads() { Button::Left } else { Button::Right })
    }

    fn cell(&mut self) -> Cell {
        self.size.cell_at(self.dice.below(self.size.area() as u64) as usize)
    }

    fn tosses_heads(&mut self) -> bool {
        self.dice.below(2) == 0
    }
}

fn one_of<T: Clone>(items: &[T], dice: &mut Dice) -> Option<T> {
    (!items.is_empty()).then(|| items[dice.below(items.len() as u64) as usize].clone())
}
