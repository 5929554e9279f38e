//! The keys of the keyboard, their names, and what each is bound to.

use std::fmt::{self, Display};
use std::str::FromStr;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;
use toml::Spanned;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::Direction::{self, Down, DownLeft, Left, Right, Up, UpRight};

/// A key on the keyboard. Letters are in lower case, and stand for the capital letter too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Arrow(Direction),
    ShiftArrow(Direction),
    Function(u8),
    Enter,
    Esc,
    Tab,
    Backspace,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
}

/// What a key can be bound to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Move(Direction),
    Cursor(Direction),
    /// Switches the `Move` keys between moving tiles and moving the cursor.
    CursorMode,
    Click,
    RightClick,
    /// Starts a drag at the cursor, or ends it there.
    Drag,
    /// Stops a game with ticks, or lets it go on.
    Pause,
    Undo,
    Redo,
    New,
    Restart,
    Hint,
    Bot,
    Levels,
    Review,
    Options,
    Copy,
    Theme,
    Log,
    Help,
    Menu,
    Quit,
}

/// Each control's name in `config.toml`, and its default keys. Among those is one that no mod can take.
const CONTROLS: [(&str, Control, &[Key]); 30] = [
    ("left", Control::Move(Left), &[Key::Arrow(Left), Key::Char('a'), Key::Char('h')]),
    ("right", Control::Move(Right), &[Key::Arrow(Right), Key::Char('d'), Key::Char('l')]),
    ("up", Control::Move(Up), &[Key::Arrow(Up), Key::Char('w'), Key::Char('k')]),
    ("down", Control::Move(Down), &[Key::Arrow(Down), Key::Char('s'), Key::Char('j')]),
    ("up_right", Control::Move(UpRight), &[Key::Char('e')]),
    ("down_left", Control::Move(DownLeft), &[Key::Char('z')]),
    ("cursor_left", Control::Cursor(Left), &[Key::ShiftArrow(Left)]),
    ("cursor_right", Control::Cursor(Right), &[Key::ShiftArrow(Right)]),
    ("cursor_up", Control::Cursor(Up), &[Key::ShiftArrow(Up)]),
    ("cursor_down", Control::Cursor(Down), &[Key::ShiftArrow(Down)]),
    ("cursor_mode", Control::CursorMode, &[Key::Ctrl('x'), Key::Function(2)]),
    ("click", Control::Click, &[Key::Char(' '), Key::Enter, Key::Function(9)]),
    ("right_click", Control::RightClick, &[Key::Char('f'), Key::Ctrl('f')]),
    ("drag", Control::Drag, &[Key::Ctrl('d')]),
    ("pause", Control::Pause, &[Key::Ctrl('p')]),
    ("undo", Control::Undo, &[Key::Char('u'), Key::Ctrl('u')]),
    ("redo", Control::Redo, &[Key::Char('r'), Key::Ctrl('y')]),
    ("new", Control::New, &[Key::Char('n'), Key::Ctrl('g')]),
    ("restart", Control::Restart, &[Key::Ctrl('r'), Key::Function(5)]),
    ("hint", Control::Hint, &[Key::Char('i'), Key::Ctrl('e')]),
    ("bot", Control::Bot, &[Key::Char('p'), Key::Function(7)]),
    ("levels", Control::Levels, &[Key::Char('g'), Key::Function(4)]),
    ("review", Control::Review, &[Key::Char('v'), Key::Function(6)]),
    ("options", Control::Options, &[Key::Char('o'), Key::Ctrl('o')]),
    ("copy", Control::Copy, &[Key::Char('c'), Key::Ctrl('k')]),
    ("theme", Control::Theme, &[Key::Char('t'), Key::Function(8)]),
    ("log", Control::Log, &[Key::Tab]),
    ("help", Control::Help, &[Key::Char('?'), Key::Function(1)]),
    ("menu", Control::Menu, &[Key::Esc]),
    ("quit", Control::Quit, &[Key::Char('q'), Key::Ctrl('q')]),
];

impl Key {
    /// Quits. This key cannot be bound, and neither can [`SUSPEND`](Self::SUSPEND) or [`REDRAW`](Self::REDRAW).
    pub const INTERRUPT: Self = Self::Ctrl('c');
    /// Hands the terminal to the shell.
    pub const SUSPEND: Self = Self::Ctrl('z');
    /// Draws the screen again.
    pub const REDRAW: Self = Self::Ctrl('l');

    /// Returns the key that types `character`, in either letter case.
    pub fn of(character: char) -> Self {
        Self::Char(character.to_lowercase().next().unwrap_or(character))
    }

    /// Returns the key for a mod's symbol, action or pencil. A line feed stands for Enter.
    pub fn of_mod(character: char) -> Self {
        if character == '\n' { Self::Enter } else { Self::of(character) }
    }

    /// Lists the keys whose names are words.
    fn named() -> impl Iterator<Item = Self> {
        use Key::*;
        [Char(' '), Enter, Esc, Tab, Backspace, Delete, Home, End, PageUp, PageDown]
            .into_iter()
            .chain(Direction::STRAIGHT.map(Arrow))
            .chain(Direction::STRAIGHT.map(ShiftArrow))
            .chain((1..=12).map(Function))
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Char(' ') => f.write_str("space"),
            Self::Char(character) => character.fmt(f),
            Self::Ctrl(letter) => write!(f, "ctrl+{letter}"),
            Self::Arrow(direction) => f.write_str(direction.name()),
            Self::ShiftArrow(direction) => write!(f, "shift+{}", direction.name()),
            Self::Function(number) => write!(f, "f{number}"),
            word => f.write_str(&format!("{word:?}").to_lowercase()),
        }
    }
}

impl FromStr for Key {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_lowercase();
        match (name.parse::<char>(), name.strip_prefix("ctrl+").map(str::parse)) {
            (Ok(character), _) if !character.is_control() => Ok(Self::Char(character)),
            // Terminals send the last two as tab and enter.
            (_, Some(Ok('c' | 'z' | 'l' | 'i' | 'm'))) => {
                Err(Diagnostic::new(format!("`{text}` belongs to the terminal")).help("choose another key"))
            }
            (_, Some(Ok(letter @ 'a'..='z'))) => Ok(Self::Ctrl(letter)),
            _ => Self::named().find(|key| key.to_string() == name).ok_or_else(|| {
                let others = ["one character", "ctrl+LETTER"].map(String::from);
                Diagnostic::unknown(
                    "key",
                    text,
                    others.into_iter().chain(Self::named().map(|key| key.to_string())),
                )
            }),
        }
    }
}

/// One key's name, or a list of them.
pub(super) struct KeyNames(Vec<String>);

impl<'de> Deserialize<'de> for KeyNames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = UntaggedEnumVisitor::new()
            .expecting("a key in quotes, or a list of them")
            .string(|key| Ok(vec![key.to_owned()]))
            .seq(|keys| keys.deserialize());
        visitor.deserialize(deserializer).map(Self)
    }
}

/// Maps keys to controls. A key has at most one control.
#[derive(Clone, Debug)]
pub struct Bindings(Vec<(Key, Control)>);

impl Bindings {
    /// Applies `[keys]` to the defaults. A control that it names loses its default keys, and a key that it names
    /// loses its default control.
    pub(super) fn new(source: &Source, chosen: &IndexMap<Spanned<String>, KeyNames>) -> Result<Self> {
        let mut bindings = Self(Vec::new());
        for (name, KeyNames(keys)) in chosen {
            bindings.bind(name.get_ref(), keys).map_err(|error| error.at(source, name.span()))?;
        }
        for (_, control, keys) in CONTROLS.into_iter().filter(|(name, ..)| !chosen.contains_key(*name)) {
            for &key in keys {
                if bindings.control(key).is_none() {
                    bindings.0.push((key, control));
                }
            }
        }
        Ok(bindings)
    }

    fn bind(&mut self, name: &str, keys: &[String]) -> Result<()> {
        let Some(&(_, control, _)) = CONTROLS.iter().find(|(known, ..)| *known == name) else {
            return Err(Diagnostic::unknown("command", name, CONTROLS.map(|(name, ..)| name)));
        };
        for key in keys {
            let key = key.parse()?;
            match self.control(key) {
                None => self.0.push((key, control)),
                Some(same) if same == control => {}
                Some(_) => {
                    return Err(Diagnostic::new(format!("the key `{key}` is bound twice"))
                        .help("give each key one command"));
                }
            }
        }
        Ok(())
    }

    /// Returns the control that `key` is bound to.
    pub fn control(&self, key: Key) -> Option<Control> {
        self.0.iter().find(|(bound, _)| *bound == key).map(|&(_, control)| control)
    }

    /// Lists the keys of `control`, the main one first.
    pub fn keys(&self, control: Control) -> impl Iterator<Item = Key> {
        self.0.iter().filter(move |(_, bound)| *bound == control).map(|&(key, _)| key)
    }

    /// Returns the key for `control` in a game whose mod has taken all that the player has bound to it. It is `None`
    /// if the player wants no key for it, or has another use for this one.
    pub fn spare_key(&self, control: Control) -> Option<Key> {
        self.keys(control).next()?;
        let (_, _, usual) = CONTROLS.into_iter().find(|&(_, known, _)| known == control)?;
        let is_safe = |key: &Key| !matches!(key, Key::Char(_) | Key::Enter);
        usual.iter().copied().filter(is_safe).find(|&key| self.control(key).is_none())
    }
}

/// Returns the Latin letter on the key that types this lower-case letter of another alphabet. A terminal sends the
/// letter and not the key, so the key has to be looked up.
pub fn latin_letter(letter: char) -> Option<char> {
    // Each layout's letters, and the letters that the same keys have on a QWERTY keyboard.
    const LAYOUTS: [[&str; 2]; 3] = [
        // Russian.
        ["йцукенгшщзфывапролдячсмить", "qwertyuiopasdfghjklzxcvbnm"],
        // Where Ukrainian and Belarusian differ from it.
        ["іў", "so"],
        // Greek, which has no letter on `q`.
        ["ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"],
    ];

    let mut pairs = LAYOUTS.into_iter().flat_map(|[letters, latin]| letters.chars().zip(latin.chars()));
    pairs.find(|&(own, _)| own == letter).map(|(_, latin)| latin)
}
