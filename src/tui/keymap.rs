//! A screen's table of commands.
//!
//! What a key does, what the footer shows and what the help lists all come from this one table, so they cannot
//! disagree.

use crate::engine::Direction::{self, Down, Left, Right, Up};
use crate::native::config::{Bindings, Control, Key, latin_letter};
use crate::tui::paint::{arrow, ellipsis};

/// The keys after which letters are text. A quit key that is typed ahead of a slow mod may follow one.
pub const SEARCH: Key = Key::Char('/');
/// See [`SEARCH`].
pub const TYPE_VALUE: Key = Key::Char('=');
/// The rank of the key sources that are served last.
const LAST_RANK: u8 = 3;
/// At least this many consecutive characters are written as a range, like "1-9".
const SHORTEST_RANGE: usize = 4;
/// The most columns that the name of a group of characters may take.
const LONGEST_GROUP: usize = 16;

/// A table of commands, with the keys that each one really gets. `A` is the screen's type of action.
pub struct Keymap<'a, A> {
    commands: Vec<KeyCommand<A>>,
    bindings: &'a Bindings,
}

impl<'a, A: Clone + PartialEq> Keymap<'a, A> {
    /// Assigns keys to `commands`, except keys that would be typed as text. If two commands want the same key, the
    /// one with the stronger [`KeySource`] gets it, or else the earlier one.
    pub fn new(
        mut commands: Vec<KeyCommand<A>>,
        bindings: &'a Bindings,
        is_text: impl Fn(Key) -> bool,
    ) -> Self {
        let sources = commands.iter().flat_map(|command| &command.branches).flat_map(|it| &it.sources);
        let mods_keys: Vec<Key> = sources.filter_map(|source| source.mods_key()).collect();
        let mut taken = Vec::new();
        for rank in 0..=LAST_RANK {
            for branch in commands.iter_mut().flat_map(|command| &mut command.branches) {
                for source in branch.sources.iter().filter(|source| source.rank() == rank) {
                    if matches!(source, KeySource::Fallback(_)) && !branch.keys.is_empty() {
                        continue;
                    }
                    for key in source.keys(bindings, &mods_keys) {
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
                self.exact_effect(Key::Char(latin_letter(letter)?))
            }
            (effect, _) => effect,
        }
    }

    fn exact_effect(&self, key: Key) -> Option<&KeyEffect<A>> {
        let mut branches = self.commands.iter().flat_map(|command| &command.branches);
        branches.find(|branch| branch.keys.contains(&key)).map(|branch| &branch.effect)
    }

    /// The keys that lead to `effect`, with the main one first.
    pub fn keys(&self, effect: &KeyEffect<A>) -> Vec<Key> {
        let branches = self.commands.iter().flat_map(|command| &command.branches);
        branches.filter(|branch| branch.effect == *effect).flat_map(|branch| branch.keys.clone()).collect()
    }

    /// The main key of `action`, if it has any, labelled `what`.
    pub fn label(&self, action: A, what: &str) -> Option<KeyLabel> {
        Some(KeyLabel::new(*self.keys(&KeyEffect::Screen(action)).first()?, what))
    }

    /// The labels for the footer, in the order of the commands, except that those of low priority come last.
    pub fn footer(&self) -> Vec<KeyLabel> {
        let mut labels: Vec<_> = self.commands.iter().filter_map(KeyCommand::label).collect();
        labels.sort_by_key(|label| label.priority == Priority::Low);
        labels
    }

    /// The lines of the help: all keys of each command, and what it does.
    pub fn help(&self) -> Vec<(String, String)> {
        let lines = self.commands.iter().map(|command| (command.key_names().join(" "), command.help.clone()));
        lines.filter(|(keys, help)| !keys.is_empty() && !help.is_empty()).collect()
    }
}

/// Where a command gets its keys from, with the strongest claim first.
#[derive(Clone, Copy)]
pub enum KeySource {
    /// The key of one of the mod's symbols or actions, without which it could not be played.
    Mods(char),
    /// A key that the screen cannot do without. It overrides the player's bindings.
    Reserved(Key),
    /// The keys that the player has bound to a control, or its spare key if the mod has taken them all.
    Bound(Control),
    /// A key that is used unless the player has bound it to something else.
    IfFree(Key),
    /// The same as `IfFree`, but only if the earlier sources have given the command no key.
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

/// One row of a table of commands: a line of the help, and at most one label in the footer.
pub struct KeyCommand<A> {
    help: String,
    footer: Option<(Priority, String)>,
    /// Most commands have one branch. "Move" has one for each direction.
    branches: Vec<Branch<A>>,
    /// What the footer shows in place of a key, if this is only a remark.
    subject: Option<&'static str>,
}

struct Branch<A> {
    sources: Vec<KeySource>,
    effect: KeyEffect<A>,
    /// The keys that the keymap has assigned to it.
    keys: Vec<Key>,
}

impl KeySource {
    fn rank(self) -> u8 {
        match self {
            Self::Mods(_) => 0,
            Self::Reserved(_) => 1,
            Self::Bound(_) => 2,
            Self::IfFree(_) | Self::Fallback(_) => LAST_RANK,
        }
    }

    fn mods_key(self) -> Option<Key> {
        if let Self::Mods(character) = self { Some(Key::of_mod(character)) } else { None }
    }

    fn keys(self, bindings: &Bindings, mods_keys: &[Key]) -> Vec<Key> {
        match self {
            Self::Mods(character) => vec![Key::of_mod(character)],
            Self::Bound(control) if bindings.keys(control).all(|key| mods_keys.contains(&key)) => {
                Vec::from_iter(bindings.spare_key(control))
            }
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

    /// Words for the footer that look like a command's label, but have no key.
    pub fn remark(subject: &'static str, what: &str) -> Self {
        Self { subject: Some(subject), ..Self::new("").footer(what) }
    }

    /// The commands that every screen has, at the end of its table.
    pub fn global(has_theme_in_footer: bool) -> [Self; 3] {
        let bound = |help, control, effect| Self::new(help).branch([KeySource::Bound(control)], effect);
        let theme = bound("next theme", Control::Theme, KeyEffect::NextTheme);
        [
            if has_theme_in_footer { theme.footer_if_room("theme") } else { theme },
            bound("quit", Control::Quit, KeyEffect::Quit).footer("quit"),
            bound("this help", Control::Help, KeyEffect::Help).footer_if_room("help"),
        ]
    }

    /// The commands while text is typed. They get no character keys, since those are text.
    pub fn while_typing(done: A, cancel: A) -> Vec<Self> {
        let mut commands = vec![
            Self::new("done").on([KeySource::Reserved(Key::Enter)], done).footer("done"),
            Self::new("cancel").on([KeySource::Reserved(Key::Esc)], cancel).footer("cancel"),
        ];
        commands.extend(Self::global(false));
        commands
    }

    fn branch(mut self, sources: impl IntoIterator<Item = KeySource>, effect: KeyEffect<A>) -> Self {
        self.branches.push(Branch { sources: sources.into_iter().collect(), effect, keys: Vec::new() });
        self
    }

    /// Makes the keys of `sources` ask the screen for `action`.
    pub fn on(self, sources: impl IntoIterator<Item = KeySource>, action: A) -> Self {
        self.branch(sources, KeyEffect::Screen(action))
    }

    /// Makes the keys of `control` ask the screen for `action`.
    pub fn bound(self, control: Control, action: A) -> Self {
        self.on([KeySource::Bound(control)], action)
    }

    /// Makes the keys for up and down ask for these actions.
    pub fn up_and_down(self, up: A, down: A) -> Self {
        self.bound(Control::Move(Up), up).bound(Control::Move(Down), down)
    }

    /// Makes the keys for left and right ask for these actions.
    pub fn left_and_right(self, left: A, right: A) -> Self {
        self.bound(Control::Move(Left), left).bound(Control::Move(Right), right)
    }

    /// Binds a control in each of the four directions.
    pub fn directions(self, control: fn(Direction) -> Control, action: impl Fn(Direction) -> A) -> Self {
        [Up, Left, Down, Right]
            .into_iter()
            .fold(self, |command, way| command.bound(control(way), action(way)))
    }

    /// Puts it in the footer as `what`.
    pub fn footer(self, what: impl Into<String>) -> Self {
        self.footer_with(Priority::Normal, what)
    }

    /// Puts it in the footer, among the labels that a narrow window drops last.
    pub fn footer_essential(self, what: impl Into<String>) -> Self {
        self.footer_with(Priority::Essential, what)
    }

    /// Puts it at the end of the footer, where a narrow window drops it first.
    pub fn footer_if_room(self, what: &str) -> Self {
        self.footer_with(Priority::Low, what)
    }

    /// Puts it in the footer with any priority.
    pub fn footer_with(self, priority: Priority, what: impl Into<String>) -> Self {
        Self { footer: Some((priority, what.into())), ..self }
    }

    /// Takes it out of the footer again, unless it is of use now. It keeps its keys and its line in the help.
    pub fn footer_only_if(self, is_of_use: bool) -> Self {
        if is_of_use { self } else { Self { footer: None, ..self } }
    }

    /// The first key of each branch as one group, then the second keys, and so on: "←↑↓→", "wasd", "hjkl".
    fn key_names(&self) -> Vec<String> {
        let groups = self.branches.iter().map(|branch| branch.keys.len()).max().unwrap_or(0);
        let group =
            |nth| self.branches.iter().filter_map(|branch| branch.keys.get(nth).copied()).collect::<Vec<_>>();
        (0..groups).map(|nth| group_name(&group(nth))).collect()
    }

    /// Its entry in the footer, if it has one and a key for it.
    fn label(&self) -> Option<KeyLabel> {
        let (priority, what) = self.footer.clone()?;
        let name = match (&self.branches[..], self.subject) {
            ([only], _) => return Some(KeyLabel { priority, ..KeyLabel::new(*only.keys.first()?, &what) }),
            (_, Some(subject)) => subject.to_owned(),
            (_, None) => self.key_names().into_iter().next()?,
        };
        Some(KeyLabel { name, what, priority, key: None })
    }
}

/// A key's name and a word or two on what it does, for the footer or a card.
#[derive(Clone, Debug)]
pub struct KeyLabel {
    pub name: String,
    pub what: String,
    /// The key that a click on the label presses. It is `None` for a group of keys, like the arrows.
    pub key: Option<Key>,
    pub priority: Priority,
}

/// Which labels stay when the footer has no room for all. The first is dropped last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Essential,
    /// For a command that a player would not guess is there.
    High,
    Normal,
    Low,
}

impl KeyLabel {
    /// The label of a single key.
    pub fn new(key: Key, what: &str) -> Self {
        Self { name: key_name(key), what: what.to_owned(), key: Some(key), priority: Priority::Normal }
    }
}

/// A command for Shift+arrows, such as moving the cursor, on a screen that already uses the plain arrows. Some
/// terminals do not report Shift+arrows, so another key can switch the plain arrows over to it.
pub struct ShiftedArrows<A> {
    /// Its line in the help.
    pub help: &'static str,
    /// Its word in the footer.
    pub word: &'static str,
    /// How much the footer needs the key that switches to it.
    pub priority: Priority,
    pub action: fn(Direction) -> A,
    /// The action that switches the plain arrows over to this command, or back.
    pub switch: A,
}

impl<A> ShiftedArrows<A> {
    /// The command that scrolls a board that is larger than the window.
    pub fn scrolling(action: fn(Direction) -> A, switch: A) -> Self {
        Self { help: "scroll", word: "scroll", priority: Priority::Essential, action, switch }
    }

    /// All commands for the arrows. `usual` are the commands of the plain arrows, which the footer calls `first_word`.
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

/// A key's name as in `config.toml`, but with real arrows.
pub fn key_name(key: Key) -> String {
    match key {
        Key::Arrow(direction) => arrow(direction).to_owned(),
        Key::ShiftArrow(direction) => format!("shift+{}", arrow(direction)),
        other => other.to_string(),
    }
}

/// One name for keys that belong together. Directions must come in the order of "wasd".
fn group_name(keys: &[Key]) -> String {
    let names: Vec<String> = keys.iter().copied().map(key_name).collect();
    match names.concat().as_str() {
        "↑←↓→" => "←↑↓→".to_owned(),
        "shift+↑shift+←shift+↓shift+→" => "shift+←↑↓→".to_owned(),
        "khjl" => "hjkl".to_owned(),
        characters if characters.chars().count() == keys.len() => {
            ellipsis(&in_ranges(characters), LONGEST_GROUP)
        }
        _ => names.join(" "),
    }
}

fn in_ranges(characters: &str) -> String {
    let characters: Vec<char> = characters.chars().collect();
    let runs = characters.chunk_by(|&one, &next| u32::from(one) + 1 == u32::from(next));
    let name = |run: &[char]| match run {
        [first, .., last] if run.len() >= SHORTEST_RANGE => format!(" {first}-{last} "),
        _ => String::from_iter(run),
    };
    runs.map(name).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}
