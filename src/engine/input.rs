//! What a player can do to a game, and which of those inputs a mod takes.
//!
//! An input has one text form, which commands, test cases, exports and JSON all share.

use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Cell, Direction, Shape, Size, Spot};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::words;

/// Something that a player does, as the rules get it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    /// An arrow key or a swipe.
    Move(Direction),
    /// A click on a cell or in the margin.
    Click(Spot, Button),
    /// A drag between two different cells; see [`Input::drag`].
    Drag(Cell, Cell, Button),
    /// A symbol that is typed into a cell. Without a symbol, it erases the cell.
    Write { cell: Cell, symbol: Option<char>, pencil: bool },
    /// One of the manifest's `[actions]`, by name.
    Action(Arc<str>),
    /// A symbol that is typed in a game without a cursor. Backspace has no symbol.
    Type(Option<char>),
    /// Time passes.
    Tick,
}

/// These symbols would split a command or start a comment, so the text form uses a word for each.
const SYMBOL_NAMES: [(char, &str); 3] = [('#', "hash"), (',', "comma"), (';', "semicolon")];

impl Input {
    /// The words that an input can start with.
    pub const VERBS: [&str; 12] = [
        "left",
        "right",
        "up",
        "down",
        "up-right",
        "down-left",
        "click",
        "drag",
        "write",
        "action",
        "type",
        "tick",
    ];

    /// A drag, or a click if it ends where it began.
    pub fn drag(from: Cell, to: Cell, button: Button) -> Self {
        if from == to { Self::Click(from.into(), button) } else { Self::Drag(from, to, button) }
    }

    /// The cell where this input leaves the cursor, if it is about a cell.
    pub fn cell(&self, size: Size) -> Option<Cell> {
        match *self {
            Self::Click(spot, _) => spot.cell(size),
            Self::Drag(_, cell, _) | Self::Write { cell, .. } => Some(cell),
            Self::Move(_) | Self::Action(_) | Self::Type(_) | Self::Tick => None,
        }
    }

    /// Reads the text form. Returns `None` if the text does not start like an input.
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
            ["type", ..] => Self::Type(read_symbol(&words(text)[1..]).ok_or_else(|| {
                Diagnostic::new("`type` takes one symbol")
                    .help("write `type a`, with one command for each letter; `type` alone is Backspace")
            })?),
            ["tick"] => Self::Tick,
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
    let symbol = read_symbol(&rest[..rest.len() - usize::from(pencil)])?;
    Some(Input::Write { cell: read_cell(x, y)?, symbol, pencil })
}

/// The outer `None` is a mistake, and the inner one the eraser.
fn read_symbol(words: &[&str]) -> Option<Option<char>> {
    match words {
        [] => Some(None),
        [word] => match SYMBOL_NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(word)) {
            Some(&(symbol, _)) => Some(Some(symbol)),
            None => word.parse().ok().map(Some),
        },
        _ => None,
    }
}

fn write_symbol(symbol: Option<char>, f: &mut fmt::Formatter) -> fmt::Result {
    let Some(symbol) = symbol else { return Ok(()) };
    match SYMBOL_NAMES.iter().find(|(named, _)| *named == symbol) {
        Some((_, name)) => write!(f, " {name}"),
        None => write!(f, " {symbol}"),
    }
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
                write_symbol(symbol, f)?;
                f.write_str(if pencil { " pencil" } else { "" })
            }
            Self::Action(ref name) => write!(f, "action {name}"),
            Self::Type(symbol) => f.write_str("type").and_then(|()| write_symbol(symbol, f)),
            Self::Tick => f.write_str("tick"),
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

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    Left,
    Right,
    /// Only clicks can use it, and only in a mod that asks for it.
    Middle,
}

impl Button {
    /// The two buttons that every mod has.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The name that hooks get.
    pub fn name(self) -> &'static str {
        ["left", "right", "middle"][self as usize]
    }
}

/// The kinds of input that a mod takes. They follow from its manifest and from the hooks that it defines.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct InputKinds {
    /// The shape decides which directions there are.
    pub shape: Shape,
    /// Whether moves do anything.
    pub arrows: bool,
    /// Whether clicks do anything.
    pub clicks: bool,
    /// Whether drags do anything.
    pub drags: bool,
    /// Whether the margin can be clicked too.
    pub margin: bool,
    /// Whether the middle button can click too.
    pub middle_button: bool,
    /// The symbols that can be written in a cell.
    pub symbols: Vec<char>,
    /// The symbols that can be typed, in a game without a cursor.
    pub typed: Vec<char>,
    /// Whether the symbols can also be written in pencil.
    pub pencil: bool,
    /// The names of the actions.
    pub actions: Vec<Arc<str>>,
    /// Whether time passes in ticks.
    pub ticks: bool,
}

impl InputKinds {
    /// Whether any input is about a cell, so that the player needs a cursor.
    pub fn has_cursor(&self) -> bool {
        self.clicks || self.drags || !self.symbols.is_empty()
    }

    /// Whether `spot` is a place in the margin that can be clicked.
    pub fn has_in_margin(&self, spot: Spot, size: Size) -> bool {
        self.margin && size.margin().any(|margin| margin == spot)
    }

    /// The inputs that are about no cell: the moves, the actions, what can be typed, and the tick.
    pub fn keys(&self) -> impl Iterator<Item = Input> {
        let arrows = self.shape.directions().iter().copied().filter(|_| self.arrows).map(Input::Move);
        let backspace = (!self.typed.is_empty()).then_some(None);
        let typed = self.typed.iter().copied().map(Some).chain(backspace).map(Input::Type);
        arrows.chain(self.actions.iter().cloned().map(Input::Action)).chain(typed).chain(self.tick())
    }

    /// The tick, if the game has ticks.
    pub fn tick(&self) -> Option<Input> {
        self.ticks.then_some(Input::Tick)
    }

    /// Every input that could be a turn on a board of this size. The drags come last, as there may be
    /// millions.
    pub fn inputs(&self, size: Size) -> impl Iterator<Item = Input> {
        let writes = size.cells().flat_map(|cell| self.writes(cell));
        self.keys().chain(self.all_clicks(size)).chain(writes).chain(self.all_drags(size))
    }

    /// A click with each button on each place that can be clicked.
    pub fn all_clicks(&self, size: Size) -> impl Iterator<Item = Input> {
        let buttons = Button::BOTH.into_iter().chain(self.middle_button.then_some(Button::Middle));
        buttons.filter(|_| self.clicks).flat_map(move |button| {
            let spots = size.cells().map(Spot::from).chain(size.margin().filter(|_| self.margin));
            spots.map(move |spot| Input::Click(spot, button))
        })
    }

    /// Every way to write on `cell`: each symbol and the eraser, in pen and in pencil.
    pub fn writes(&self, cell: Cell) -> impl Iterator<Item = Input> {
        let eraser = (!self.symbols.is_empty()).then_some(None);
        let symbols = self.symbols.iter().copied().map(Some).chain(eraser);
        let tools = [false, true].into_iter().filter(|&pencil| self.pencil || !pencil);
        tools.flat_map(move |pencil| symbols.clone().map(move |symbol| Input::Write { cell, symbol, pencil }))
    }

    fn all_drags(&self, size: Size) -> impl Iterator<Item = Input> {
        let starts = size.cells().filter(|_| self.drags);
        starts.flat_map(move |from| {
            let ends = size.cells().filter(move |&to| to != from);
            ends.flat_map(move |to| Button::BOTH.map(|button| Input::Drag(from, to, button)))
        })
    }

    /// Checks that `input` makes sense for this mod and board, and returns it in the form that the rules
    /// expect.
    pub fn admit(&self, input: &Input, size: Size) -> Result<Input> {
        let is_on_board = match *input {
            Input::Click(spot, _) => spot.cell(size).is_some() || self.has_in_margin(spot, size),
            Input::Drag(from, to, _) => size.contains(from) && size.contains(to),
            Input::Write { cell, .. } => size.contains(cell),
            Input::Move(_) | Input::Action(_) | Input::Type(_) | Input::Tick => true,
        };
        match *input {
            _ if !is_on_board => Err(Diagnostic::new(format!("`{input}` is off the {size} board"))
                .help("give the column, then the row, counted from 1")),
            Input::Click(_, Button::Middle) if !self.middle_button => {
                Err(Diagnostic::new("this game has no use for the middle button").help("leave out `middle`"))
            }
            Input::Move(typed) => self.direction(typed).map(Input::Move),
            Input::Write { cell, symbol: Some(typed), pencil } => {
                Ok(Input::Write { cell, symbol: Some(spelling(typed, &self.symbols)?), pencil })
            }
            Input::Type(_) if self.typed.is_empty() => Err(Diagnostic::new("this game has nothing to type")
                .help(if self.symbols.is_empty() {
                    "leave it out"
                } else {
                    "use `write`, like `write 3 4 5`"
                })),
            Input::Type(Some(typed)) => Ok(Input::Type(Some(spelling(typed, &self.typed)?))),
            Input::Tick if !self.ticks => {
                Err(Diagnostic::new("no time passes in this game").help("leave out `tick`"))
            }
            Input::Action(ref name) if !self.actions.contains(name) => {
                Err(Diagnostic::unknown("action", name, &self.actions))
            }
            _ => Ok(input.clone()),
        }
    }

    /// On a hex board, a move may also be named by where it points on the screen, such as `up-left` for `up`.
    fn direction(&self, typed: Direction) -> Result<Direction> {
        let mut moves = self.shape.directions().iter().copied();
        moves.find(|&direction| typed == direction || typed == self.shape.as_drawn(direction)).ok_or_else(
            || {
                Diagnostic::new(format!("`{}` is a move on hex boards only", typed.name()))
                    .help("use left, right, up or down")
            },
        )
    }
}

/// A symbol may be typed in either letter case.
fn spelling(typed: char, symbols: &[char]) -> Result<char> {
    let symbol = symbols.iter().find(|symbol| symbol.to_lowercase().eq(typed.to_lowercase()));
    symbol.copied().ok_or_else(|| {
        let help = match String::from_iter(symbols).as_str() {
            "" => "this game has nothing to write".to_owned(),
            symbols => format!("use one of: {symbols}"),
        };
        Diagnostic::new(format!("unknown symbol `{typed}`")).help(help)
    })
}
