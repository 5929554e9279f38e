//! One row of a table of commands.

use super::names::group_name;
use super::{KeyLabel, Priority};
use crate::engine::Direction::{self, Down, Left, Right, Up};
use crate::native::config::{Bindings, Control, Key};

/// Where a command gets keys from, the strongest claim first.
#[derive(Clone, Copy)]
pub enum KeySource {
    /// A key of this screen or this mod, which could not be used without it.
    Reserved(Key),
    /// The keys that the player has bound to a control.
    Bound(Control),
    /// A key of this screen that gives way to the player's.
    IfFree(Key),
    /// The same, but only if the triggers before it have brought no key.
    Fallback(Key),
}

/// What a key leads to.
#[derive(Clone, PartialEq)]
pub enum KeyEffect<A> {
    /// Something that the screen does itself.
    Screen(A),
    NextTheme,
    Help,
    Quit,
}

/// A line of the help, and at most one label in the footer.
pub struct KeyCommand<A> {
    pub(super) help: String,
    pub(super) footer: Option<(Priority, String)>,
    /// Most commands have one. "Move" has one for each direction.
    pub(super) branches: Vec<Branch<A>>,
    /// What stands in the footer in place of a key, for a mere remark.
    subject: Option<&'static str>,
}

pub(super) struct Branch<A> {
    pub triggers: Vec<KeySource>,
    pub effect: KeyEffect<A>,
    /// Those that the keymap has granted.
    pub keys: Vec<Key>,
}

impl KeySource {
    pub(super) const RANKS: [u8; 3] = [0, 1, 2];

    pub(super) fn rank(self) -> u8 {
        match self {
            Self::Reserved(_) => 0,
            Self::Bound(_) => 1,
            Self::IfFree(_) | Self::Fallback(_) => 2,
        }
    }

    pub(super) fn keys(self, bindings: &Bindings) -> Vec<Key> {
        match self {
            Self::Reserved(key) | Self::IfFree(key) | Self::Fallback(key) => vec![key],
            Self::Bound(control) => bindings.keys(control).collect(),
        }
    }
}

impl<A> KeyCommand<A> {
    /// A command that the help explains as `help`, and that has no keys yet.
    pub fn new(help: impl Into<String>) -> Self {
        Self { help: help.into(), footer: None, branches: Vec::new(), subject: None }
    }

    /// No command, but words in the footer that are set like one.
    pub fn remark(subject: &'static str, what: &str) -> Self {
        Self { subject: Some(subject), ..Self::new("").footer(what) }
    }

    /// The command that changes how fast the bot or a replay plays.
    pub fn change_pace(action: fn(Direction) -> A) -> Self {
        Self::new("faster or slower")
            .bound(Control::Move(Up), action(Up))
            .bound(Control::Move(Down), action(Down))
    }

    /// The commands that end every table.
    pub fn global(has_theme_in_footer: bool) -> [Self; 3] {
        let bound = |help, control, effect| Self::new(help).branch([KeySource::Bound(control)], effect);
        let theme = bound("next theme", Control::Theme, KeyEffect::NextTheme);
        [
            if has_theme_in_footer { theme.footer_if_room("theme") } else { theme },
            bound("quit", Control::Quit, KeyEffect::Quit).footer("quit"),
            bound("this help", Control::Help, KeyEffect::Help).footer_if_room("help"),
        ]
    }

    fn branch(mut self, triggers: impl IntoIterator<Item = KeySource>, effect: KeyEffect<A>) -> Self {
        self.branches.push(Branch { triggers: triggers.into_iter().collect(), effect, keys: Vec::new() });
        self
    }

    /// Has the keys of `triggers` ask the screen for `action`.
    pub fn on(self, triggers: impl IntoIterator<Item = KeySource>, action: A) -> Self {
        self.branch(triggers, KeyEffect::Screen(action))
    }

    /// Has the keys of `control` ask the screen for `action`.
    pub fn bound(self, control: Control, action: A) -> Self {
        self.on([KeySource::Bound(control)], action)
    }

    /// The same for a control in each of the four directions.
    pub fn directions(self, control: fn(Direction) -> Control, action: impl Fn(Direction) -> A) -> Self {
        [Up, Left, Down, Right]
            .into_iter()
            .fold(self, |command, way| command.bound(control(way), action(way)))
    }

    /// Puts it in the footer as `what`.
    pub fn footer(self, what: impl Into<String>) -> Self {
        Self { footer: Some((Priority::Normal, what.into())), ..self }
    }

    /// The same, among those that a narrow window drops last.
    pub fn footer_essential(self, what: impl Into<String>) -> Self {
        Self { footer: Some((Priority::Essential, what.into())), ..self }
    }

    /// Puts it at the end of the footer, where a narrow window drops it first.
    pub fn footer_if_room(self, what: &str) -> Self {
        Self { footer: Some((Priority::Low, what.to_owned())), ..self }
    }

    /// Puts it in the footer with any need.
    pub fn footer_with(self, priority: Priority, what: &str) -> Self {
        Self { footer: Some((priority, what.to_owned())), ..self }
    }

    /// Takes it out of the footer again, unless it is of use now. Its keys and its help stay.
    pub fn footer_only_if(self, is_of_use: bool) -> Self {
        if is_of_use { self } else { Self { footer: None, ..self } }
    }

    /// The first key of each branch as one group, then the second keys, and so on: "←↑↓→", "wasd", "hjkl".
    pub(super) fn key_names(&self) -> Vec<String> {
        let groups = self.branches.iter().map(|branch| branch.keys.len()).max().unwrap_or(0);
        let group =
            |nth| self.branches.iter().filter_map(|branch| branch.keys.get(nth).copied()).collect::<Vec<_>>();
        (0..groups).map(|nth| group_name(&group(nth))).collect()
    }

    /// Its entry in the footer, if it has one and a key for it.
    pub(super) fn label(&self) -> Option<KeyLabel> {
        let (priority, what) = self.footer.clone()?;
        let name = match (&self.branches[..], self.subject) {
            ([only], _) => return Some(KeyLabel { priority, ..KeyLabel::new(*only.keys.first()?, &what) }),
            (_, Some(subject)) => subject.to_owned(),
            (_, None) => self.key_names().into_iter().next()?,
        };
        Some(KeyLabel { name, what, priority, key: None })
    }
}
