//! Picks the inputs of a test game: what a player might try, whether the mod expects it or not.

use std::collections::VecDeque;

use crate::bot::time_after_input;
use crate::diagnostic::Result;
use crate::engine::state::Value;
use crate::engine::{
    Button, Cell, Dice, Direction, Input, InputKinds, Position, Purpose, Rules, Size, TickPace,
};
use crate::script::{Hook, Script, instructions_used};

/// Hints are asked for until they have cost this many instructions, since each may be a whole search.
const INSTRUCTIONS_FOR_HINTS: usize = 2_000_000;
/// Longer texts are not typed as words.
const MAX_WORD: usize = 20;
/// One in this many picks of a typing game is a whole word.
const PICKS_PER_WORD: u64 = 8;

pub(super) struct Picker {
    dice: Dice,
    size: Size,
    keys: Vec<Input>,
    /// The keys, then the clicks.
    keys_and_clicks: Vec<Input>,
    spent_on_hints: usize,
    /// The time that is left until the next tick, as the bot counts it.
    time: Option<TickPace>,
    has_just_ticked: bool,
    /// The rest of a word that is being typed.
    pending: VecDeque<Input>,
}

impl Picker {
    pub fn new(kinds: &InputKinds, size: Size, seed: u64) -> Self {
        let keys: Vec<Input> = kinds.keys().collect();
        let keys_and_clicks = kinds.keys().chain(kinds.all_clicks(size)).collect();
        let (time, has_just_ticked, pending) = (None, true, VecDeque::new());
        Self {
            dice: Dice(!seed),
            size,
            keys,
            keys_and_clicks,
            spent_on_hints: 0,
            time,
            has_just_ticked,
            pending,
        }
    }

    /// In a game with ticks, half of the inputs are ticks, and no more come between two than the bot gets.
    pub fn pick(&mut self, script: &Script, position: &Position) -> Result<Input> {
        if self.has_just_ticked {
            self.time = position.pace;
        }
        let tick = script.input_kinds().tick().filter(|_| self.time.is_none() || self.tosses_heads());
        let input =
            tick.or_else(|| self.pending.pop_front()).map_or_else(|| self.choose(script, position), Ok)?;
        (self.time, self.has_just_ticked) = (time_after_input(self.time), input == Input::Tick);
        Ok(input)
    }

    /// Where a player's cursor might be. It is `None` if the game has no cursor, or by chance.
    pub fn cursor(&mut self, script: &Script, position: &Position) -> Option<Cell> {
        let (manifest, cell) = (script.variant().manifest(), self.cell());
        let is_target = manifest.lattice.is_none_or(|lattice| lattice.is_target(cell));
        (script.input_kinds().has_cursor() && is_target && !manifest.is_hole(position.board.get(cell)))
            .then_some(cell)
    }

    /// Hints, listed inputs and whole words get a share, since chance alone would seldom get far in a puzzle.
    fn choose(&mut self, script: &Script, position: &Position) -> Result<Input> {
        if !script.input_kinds().typed.is_empty() && self.dice.below(PICKS_PER_WORD) == 0 {
            self.pending = self.word(script, position);
            if let Some(input) = self.pending.pop_front() {
                return Ok(input);
            }
        }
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

    /// Erases a row, types a word and plays an action. The word is from the mod's files or, as the answer may be, from
    /// the state. Random letters would hardly ever be a word, so the rules for a guess would go untested.
    fn word(&mut self, script: &Script, position: &Position) -> VecDeque<Input> {
        let (kinds, size) = (script.input_kinds(), self.size);
        let in_state = position.state.table().values().filter_map(|value| match value {
            Value::Text(text) if !text.is_empty() => Some(&text[..]),
            _ => None,
        });
        let in_files = script.variant().module.files.iter().map(|(_, bytes)| bytes);
        let texts: Vec<&[u8]> = in_state.chain(in_files).collect();
        let text = String::from_utf8_lossy(one_of(&texts, &mut self.dice).unwrap_or_default());
        let words: Vec<&str> = text
            .split(|letter: char| !letter.is_alphanumeric())
            .filter(|word| (1..=MAX_WORD).contains(&word.len()))
            .collect();
        let word = one_of(&words, &mut self.dice).unwrap_or_default();
        let letters = word.chars().filter_map(|letter| kinds.admit(&Input::Type(Some(letter)), size).ok());
        let action = one_of(&kinds.actions, &mut self.dice).map(Input::Action);
        std::iter::repeat_n(Input::Type(None), size.width().min(MAX_WORD))
            .chain(letters)
            .chain(action)
            .collect()
    }

    /// Half of the drags go to a neighbour, because most of a player's drags do.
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
