//! A screen's table of commands. What a key does, what the footer shows and what the help lists are all read
//! from it, so they cannot disagree.

mod command;
mod names;

pub use command::{KeyCommand, KeyEffect, KeySource};
pub use names::key_name;

use crate::engine::Direction;
use crate::native::config::{Bindings, Control, Key, layouts};

/// The keys after which letters are text. They are here because `quitting` has to know them too.
pub const SEARCH: Key = Key::Char('/');
/// See [`SEARCH`].
pub const TYPE_VALUE: Key = Key::Char('=');

/// A key's name and a word or two on what it does, for a footer or a card.
#[derive(Clone, Debug)]
pub struct KeyLabel {
    pub name: String,
    pub what: String,
    /// What a click on the label presses. `None` for a group of keys, like the arrows.
    pub key: Option<Key>,
    pub priority: Priority,
}

/// How much a label is missed where a row has no room for all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Essential,
    /// Something that a player would not guess to be there.
    High,
    Normal,
    Low,
}

impl KeyLabel {
    /// For a single key.
    pub fn new(key: Key, what: &str) -> Self {
        Self { name: key_name(key), what: what.to_owned(), key: Some(key), priority: Priority::Normal }
    }
}

/// A table of commands, with the keys that each one really has. `A` is what a screen can be asked to do.
pub struct Keymap<'a, A> {
    commands: Vec<KeyCommand<A>>,
    bindings: &'a Bindings,
}

impl<'a, A: Clone + PartialEq> Keymap<'a, A> {
    /// Shares out the keys, except those that are text for now. Of two commands that want one key, it goes to
    /// the one with the stronger [`KeySource`], or else to the earlier.
    pub fn new(
        mut commands: Vec<KeyCommand<A>>,
        bindings: &'a Bindings,
        is_text: impl Fn(Key) -> bool,
    ) -> Self {
        let mut taken = Vec::new();
        for rank in KeySource::RANKS {
            for branch in commands.iter_mut().flat_map(|command| &mut command.branches) {
                for trigger in branch.triggers.iter().filter(|trigger| trigger.rank() == rank) {
                    if matches!(trigger, KeySource::Fallback(_)) && !branch.keys.is_empty() {
                        continue;
                    }
                    for key in trigger.keys(bindings) {
                        if !taken.contains(&key) && !is_text(key) {
                            taken.push(key);
                            branch.keys.push(key);
                        }
                    }
                }
            }
        }
        Self { commands, bindings }
    }

    /// What `key` does. A letter of another alphabet does what the Latin letter on its key does, unless the
    /// screen, the mod or the player has given it a meaning of its own.
    pub fn effect(&self, key: Key) -> Option<&KeyEffect<A>> {
        match (self.exact_effect(key), key) {
            (None, Key::Char(letter)) if self.bindings.control(key).is_none() => {
                self.exact_effect(Key::Char(layouts::latin(letter)?))
            }
            (effect, _) => effect,
        }
    }

    fn exact_effect(&self, key: Key) -> Option<&KeyEffect<A>> {
        let mut branches = self.commands.iter().flat_map(|command| &command.branches);
        branches.find(|branch| branch.keys.contains(&key)).map(|branch| &branch.effect)
    }

    /// The keys of `effect` as they are shown, the main one first.
    pub fn keys(&self, effect: &KeyEffect<A>) -> Vec<Key> {
        let branches = self.commands.iter().flat_map(|command| &command.branches);
        branches.filter(|branch| branch.effect == *effect).flat_map(|branch| branch.keys.clone()).collect()
    }

    /// The main key of `action`, if it has any, labelled `what`.
    pub fn label(&self, action: A, what: &str) -> Option<KeyLabel> {
        Some(KeyLabel::new(*self.keys(&KeyEffect::Screen(action)).first()?, what))
    }

    /// The labels for the footer, in the order of the commands but for the least needed, which come last.
    pub fn footer(&self) -> Vec<KeyLabel> {
        let mut labels: Vec<_> = self.commands.iter().filter_map(KeyCommand::label).collect();
        labels.sort_by_key(|label| label.priority == Priority::Low);
        labels
    }

    /// For each command that has keys and is not hidden: all of them, and what they do.
    pub fn help(&self) -> Vec<(String, String)> {
        let lines = self.commands.iter().map(|command| (command.key_names().join(" "), command.help.clone()));
        lines.filter(|(keys, help)| !keys.is_empty() && !help.is_empty()).collect()
    }
}

/// What the `Cursor` keys do on a screen whose `Move` keys are taken: move the cursor, or scroll.
pub struct ShiftedArrows<A> {
    /// For the help, and for the footer.
    pub help: &'static str,
    pub word: &'static str,
    /// How much the footer needs the key that switches to it.
    pub priority: Priority,
    pub action: fn(Direction) -> A,
    /// The action that gives the `Move` keys this job, or takes it from them.
    pub switch: A,
}

impl<A> ShiftedArrows<A> {
    /// All commands for the arrows. `usual` are those of their first job, which the footer calls `first_word`.
    pub fn commands(
        self,
        is_switched: bool,
        mut usual: Vec<KeyCommand<A>>,
        first_word: &str,
    ) -> Vec<KeyCommand<A>> {
        let shifted = KeyCommand::new(self.help).directions(Control::Cursor, self.action);
        if is_switched {
            let back = KeyCommand::new(format!("switch those keys back, to {first_word}"));
            vec![
                KeyCommand::new(self.help).directions(Control::Move, self.action).footer_essential(self.word),
                back.bound(Control::CursorMode, self.switch).footer_essential(first_word),
                shifted,
            ]
        } else {
            let switch = KeyCommand::new("do that without Shift, until pressed again");
            usual.extend([
                shifted,
                switch.bound(Control::CursorMode, self.switch).footer_with(self.priority, self.word),
            ]);
            usual
        }
    }
}
