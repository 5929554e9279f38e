//! Plays seeded random games, to find mistakes that the cases miss.

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Button, Cell, Dice, Direction, Input, InputKinds, Position, Purpose, Rules, Size};
use crate::mods::{OptionValue, Variant};
use crate::play::has_levels;
use crate::script::{Hook, Mode, Script, instructions_used};
use crate::text::shell_word;

/// The number of games with the mod's default options.
const GAMES: usize = 8;
/// Each preset, each level and each other choice of an option gets one game, up to this number in all.
const MAX_OTHER_GAMES: usize = 40;
/// How many inputs a game gets on a small board, whether they are turns or not. Larger boards get fewer.
const INPUTS: usize = 400;
const SMALL_BOARD: usize = 100;
const MAX_FRAMES_DRAWN: usize = 4;
/// Hints are asked for until they have cost this many instructions, since each may be a whole search.
const INSTRUCTIONS_FOR_HINTS: usize = 2_000_000;

pub(super) struct TestGame {
    variant: Variant,
    seed: u64,
}

/// The test games for a mod.
pub(super) fn games(script: &Script) -> Vec<TestGame> {
    let variants = std::iter::repeat_n(script.variant().clone(), GAMES)
        .chain(other_variants(script).take(MAX_OTHER_GAMES));
    variants.zip(1..).map(|(variant, seed)| TestGame { variant, seed }).collect()
}

fn other_variants(script: &Script) -> impl Iterator<Item = Variant> {
    let (variant, count) = (script.variant(), script.levels().map(<[_]>::len));
    let presets = variant.manifest().presets.iter().map(|preset| variant.with_preset(preset));
    // Levels are tried only where the mod says where they end.
    let levels = std::iter::successors(variant.next().filter(|_| has_levels(script)), Variant::next)
        .take_while(move |level| level.check_level(count).is_ok());
    let listed = variant.manifest().options.iter().flat_map(move |(name, spec)| {
        let values = match spec.default {
            OptionValue::Boolean(default) => vec![OptionValue::Boolean(!default)],
            _ => spec.choices.iter().filter(|choice| **choice != spec.default).cloned().collect(),
        };
        values
            .into_iter()
            .filter_map(move |value| variant.clone().with_options(&[(name.clone(), value)].into()).ok())
    });
    // Unlike a preset, one option's value need not go with the defaults of the others.
    presets.chain(listed.filter(|variant| !is_refused(variant))).chain(levels)
}

fn is_refused(variant: &Variant) -> bool {
    let begun =
        Script::load(variant, Mode::Bot).and_then(|script| turn::begin(&*script, &Opening::default()));
    begun.is_err_and(|error| error.is_refusal())
}

enum Failure {
    /// Playing the same commands fails the same way.
    InPlay(Diagnostic),
    /// Playing the same commands in the line mode would not show it.
    Unseen(Diagnostic),
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::InPlay(error)
    }
}

impl TestGame {
    /// Returns the number of turns played. An error says how to repeat it: with a game of the mod that is `called`
    /// so, or else by the note `repeat`.
    pub fn play(&self, called: &str, repeat: &str) -> Result<usize> {
        let mut commands = Vec::new();
        let Err(failure) = self.load_and_play(&mut commands) else { return Ok(commands.len()) };
        let game = self.command_line(called, &commands);
        Err(match failure {
            Failure::InPlay(error) => error.note(format!("found in a test game; repeat it with:\n{game}")),
            Failure::Unseen(error) => {
                error.note(format!("found at the end of this test game:\n{game}")).note(repeat)
            }
        })
    }

    /// Plays the game in two Luas, one of which caches nothing. `commands` gets its turns, and any input that fails.
    fn load_and_play(&self, commands: &mut Vec<String>) -> Result<(), Failure> {
        let script = Script::load(&self.variant, Mode::Play)?;
        let reference = Script::load(&self.variant, Mode::Reference)?;
        play_in_both(&script, &reference, self.seed, commands).map_err(|failure| match failure {
            Failure::InPlay(error) => Failure::InPlay(script.with_log(error)),
            Failure::Unseen(error) => Failure::Unseen(script.with_log(error)),
        })
    }

    /// A shell command that plays `commands` in this game. It needs nothing of the shell but quotes.
    fn command_line(&self, called: &str, commands: &[String]) -> String {
        let mut words = vec![format!("tilemod --mod {} --seed {}", shell_word(called), self.seed)];
        if self.variant.size != self.variant.manifest().size {
            words.push(format!("--size {}", self.variant.size));
        }
        for (name, value) in self.variant.changed_options() {
            words.push(format!("--set {}", shell_word(&format!("{name}={value}"))));
        }
        // PowerShell drops an empty argument.
        let commands = if commands.is_empty() { "quit".to_owned() } else { commands.join("; ") };
        format!("{} --play {}", words.join(" "), shell_word(&commands))
    }
}

fn play_in_both(
    script: &Script,
    reference: &Script,
    seed: u64,
    commands: &mut Vec<String>,
) -> Result<(), Failure> {
    let opening = Opening { seed, ..Opening::default() };
    let mut position = turn::begin(script, &opening)?;
    same(Some(&position), Some(&turn::begin(reference, &opening)?))?;
    show(script, &position)?;

    let size = position.board.size();
    let mut picker = Picker::new(script.input_kinds(), size, seed);
    for _ in 0..INPUTS * SMALL_BOARD / size.area().clamp(SMALL_BOARD, 10 * SMALL_BOARD) {
        if position.over {
            break;
        }
        let input = &picker.pick(script, &position).inspect_err(|_| commands.push("hint".to_owned()))?;
        commands.push(input.to_string());
        let play = |script: &Script| {
            let (turn, motion) = turn::play(script, &position, input, Spawning::On)?;
            Ok::<_, Diagnostic>((turn.map(|turn| turn.position), motion.frames))
        };
        let (next, frames) = play(script)?;
        same(next.as_ref(), play(reference)?.0.as_ref())?;
        for frame in frames.iter().take(MAX_FRAMES_DRAWN) {
            script
                .appearance(&frame.position)
                .drawn
                .map_err(|error| Failure::Unseen(error.context("in a frame")))?;
        }
        match next {
            Some(next) => position = next,
            None => {
                commands.pop();
                continue;
            }
        }
        show(script, &position)?;
    }
    Ok(())
}

/// Calls the hooks that are not part of a turn.
fn show(script: &Script, position: &Position) -> Result<(), Failure> {
    script.appearance(position).drawn?;
    script.with_budget(Purpose::Play, || script.evaluate(position)).map(drop).map_err(Failure::Unseen)
}

fn same(one: Option<&Position>, other: Option<&Position>) -> Result<(), Failure> {
    if one == other {
        return Ok(());
    }
    Err(Failure::Unseen(
        Diagnostic::new("the same seed and inputs gave two different games")
            .help("look for `tostring` of a table or function, or `#` on a table with holes"),
    ))
}

/// Picks the inputs of a test game: what a player might try, whether the mod expects it or not.
struct Picker {
    dice: Dice,
    size: Size,
    keys: Vec<Input>,
    /// The keys, then the clicks.
    keys_and_clicks: Vec<Input>,
    spent_on_hints: usize,
}

impl Picker {
    fn new(kinds: &InputKinds, size: Size, seed: u64) -> Self {
        let keys: Vec<Input> = kinds.keys().collect();
        let keys_and_clicks = kinds.keys().chain(kinds.all_clicks(size)).collect();
        Self { dice: Dice(!seed), size, keys, keys_and_clicks, spent_on_hints: 0 }
    }

    /// Hints and listed inputs get a share, since chance alone would seldom get far in a puzzle.
    fn pick(&mut self, script: &Script, position: &Position) -> Result<Input> {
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
