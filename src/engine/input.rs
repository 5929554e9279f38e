//! What a player can do to a game, in the one text form that commands, tests and saves share.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Cell, Direction, Size, Spot};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    Left,
    Right,
    /// Only for clicks, and only in a mod that asks for it.
    Middle,
}

impl Button {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["left", "right", "middle"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Move(Direction),
    Click(Spot, Button),
    /// Between two different cells; see [`Input::drag`].
    Drag(Cell, Cell, Button),
    /// Without a symbol, it erases.
    Write {
        cell: Cell,
        symbol: Option<char>,
        pencil: bool,
    },
    Action(Arc<str>),
}

/// Symbols that would split a command or start a comment, and the words that stand for them.
const SPELT: [(char, &str); 3] = [('#', "hash"), (',', "comma"), (';', "semicolon")];

impl Input {
    /// The words that an input starts with.
    pub const VERBS: [&str; 10] =
        ["left", "right", "up", "down", "up-right", "down-left", "click", "drag", "write", "action"];

    /// A drag that ends where it began is a click.
    pub fn drag(from: Cell, to: Cell, button: Button) -> Self {
        if from == to { Self::Click(from.into(), button) } else { Self::Drag(from, to, button) }
    }

    /// The cell of such a board where it leaves the cursor, if it is about one.
    pub fn cell(&self, size: Size) -> Option<Cell> {
        match *self {
            Self::Click(spot, _) => spot.cell(size),
            Self::Drag(_, cell, _) | Self::Write { cell, .. } => Some(cell),
            Self::Move(_) | Self::Action(_) => None,
        }
    }

    /// `None` if the text does not start like an input.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let lower = text.to_lowercase();
        Ok(Some(match words(&lower)[..] {
            ["left" | "a"] => Self::Move(Direction::Left),
            ["right" | "d"] => Self::Move(Direction::Right),
            ["up" | "w"] => Self::Move(Direction::Up),
            ["down" | "s"] => Self::Move(Direction::Down),
            ["up-right" | "e"] => Self::Move(Direction::UpRight),
            ["down-left" | "z"] => Self::Move(Direction::DownLeft),
            ["up-left"] => Self::Move(Direction::UpLeft),
            ["down-right"] => Self::Move(Direction::DownRight),
            ["click", ref rest @ ..] => read_click(rest).ok_or_else(|| {
                Diagnostic::new("`click` takes a column and a row of the board, counted from 1")
                    .help("write `click 2 3` or `click 2 3 right`")
            })?,
            ["drag", ref rest @ ..] => read_drag(rest).ok_or_else(|| {
                Diagnostic::new("`drag` takes the column and the row of two cells, counted from 1")
                    .help("write `drag 1 1 4 1` or `drag 1 1 4 1 right`")
            })?,
            ["write", ..] => read_write(&words(text)[1..]).ok_or_else(|| {
                Diagnostic::new("`write` takes a column and a row, counted from 1, and one symbol")
                    .help("write `write 3 4 5` or `write 3 4 5 pencil`; `write 3 4` erases")
            })?,
            ["action", _] => Self::Action(words(text)[1].into()),
            ["action", ..] => {
                return Err(Diagnostic::new("`action` takes one name").help("write `action NAME`"));
            }
            _ => return Ok(None),
        }))
    }
}

fn read_click(words: &[&str]) -> Option<Input> {
    let [x, y, button @ ..] = words else { return None };
    let place = |word| read_number(word, 0..=Size::MAX_SIDE + 1);
    let button = if button == ["middle"] { Button::Middle } else { read_button(button)? };
    Some(Input::Click(Spot { x: place(x)?, y: place(y)? }, button))
}

fn read_drag(words: &[&str]) -> Option<Input> {
    let [x, y, to_x, to_y, button @ ..] = words else { return None };
    Some(Input::drag(read_cell(x, y)?, read_cell(to_x, to_y)?, read_button(button)?))
}

fn read_write(words: &[&str]) -> Option<Input> {
    let [x, y, rest @ ..] = words else { return None };
    let pencil = rest.last().is_some_and(|last| last.eq_ignore_ascii_case("pencil"));
    let symbol = match rest[..rest.len() - usize::from(pencil)] {
        [] => None,
        [word] => match SPELT.iter().find(|(_, spelt)| spelt.eq_ignore_ascii_case(word)) {
            Some(&(symbol, _)) => Some(symbol),
            None => Some(word.parse().ok()?),
        },
        _ => return None,
    };
    Some(Input::Write { cell: read_cell(x, y)?, symbol, pencil })
}

fn read_number(word: &str, range: RangeInclusive<i64>) -> Option<usize> {
    word.parse().ok().filter(|number| range.contains(number)).map(|number| number as usize)
}

fn read_cell(x: &str, y: &str) -> Option<Cell> {
    let place = |word| read_number(word, 1..=Size::MAX_SIDE);
    Some(Cell { x: place(x)? - 1, y: place(y)? - 1 })
}

fn read_button(words: &[&str]) -> Option<Button> {
    match words {
        [] | ["left"] => Some(Button::Left),
        ["right"] => Some(Button::Right),
        _ => None,
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let by = |button: Button| match button {
            Button::Left => "",
            Button::Right => " right",
            Button::Middle => " middle",
        };
        match *self {
            Self::Move(direction) => f.write_str(direction.name()),
            Self::Click(spot, button) => write!(f, "click {spot}{}", by(button)),
            Self::Drag(from, to, button) => {
                write!(f, "drag {} {}{}", Spot::from(from), Spot::from(to), by(button))
            }
            Self::Write { cell, symbol, pencil } => {
                write!(f, "write {}", Spot::from(cell))?;
                if let Some(symbol) = symbol {
                    match SPELT.iter().find(|(awkward, _)| *awkward == symbol) {
                        Some((_, spelt)) => write!(f, " {spelt}")?,
                        None => write!(f, " {symbol}")?,
                    }
                }
                f.write_str(if pencil { " pencil" } else { "" })
            }
            Self::Action(ref name) => write!(f, "action {name}"),
        }
    }
}

/// An input is serialized as its text form, such as `"click 2 3 right"`.
impl Serialize for Input {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Input {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let unknown = || Diagnostic::unknown("input", &text, Self::VERBS);
        Self::parse(&text).and_then(|input| input.ok_or_else(unknown)).map_err(de::Error::custom)
    }
}
