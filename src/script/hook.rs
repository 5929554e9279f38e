//! The functions that `rules.lua` may define.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    Setup,
    Move,
    Click,
    Drag,
    Write,
    Action,
    Spawn,
    After,
    Merge,
    MergeRun,
    Wall,
    Win,
    Lose,
    Inputs,
    Status,
    Look,
    Floor,
    Clue,
    Panel,
    Hint,
    Evaluate,
    Levels,
}

#[derive(PartialEq)]
enum Access {
    /// It may change the game and roll dice.
    Writes,
    /// It only answers a question.
    Reads,
}

/// Each hook with its name, its usual parameters and its rights, in the order of the variants.
const HOOKS: [(Hook, &str, &[&str], Access); 22] = [
    (Hook::Setup, "setup", &["game"], Access::Writes),
    (Hook::Move, "move", &["game", "dx", "dy"], Access::Writes),
    (Hook::Click, "click", &["game", "x", "y", "button"], Access::Writes),
    (Hook::Drag, "drag", &["game", "x", "y", "to_x", "to_y", "button"], Access::Writes),
    (Hook::Write, "write", &["game", "x", "y", "symbol", "pencil"], Access::Writes),
    (Hook::Action, "action", &["game", "name"], Access::Writes),
    (Hook::Spawn, "spawn", &["game"], Access::Writes),
    (Hook::After, "after", &["game"], Access::Writes),
    (Hook::Merge, "merge", &["a", "b", "game"], Access::Reads),
    (Hook::MergeRun, "merge_run", &["run", "game", "tags"], Access::Reads),
    (Hook::Wall, "wall", &["tile", "tag"], Access::Reads),
    (Hook::Win, "win", &["game"], Access::Reads),
    (Hook::Lose, "lose", &["game"], Access::Reads),
    (Hook::Inputs, "inputs", &["game"], Access::Reads),
    (Hook::Status, "status", &["game"], Access::Reads),
    (Hook::Look, "look", &["tile", "x", "y", "game"], Access::Reads),
    (Hook::Floor, "floor", &["x", "y", "game"], Access::Reads),
    (Hook::Clue, "clue", &["side", "index", "game"], Access::Reads),
    (Hook::Panel, "panel", &["game"], Access::Reads),
    (Hook::Hint, "hint", &["game"], Access::Reads),
    (Hook::Evaluate, "evaluate", &["game"], Access::Reads),
    (Hook::Levels, "levels", &[], Access::Reads),
];

impl Hook {
    pub fn all() -> impl Iterator<Item = Self> {
        HOOKS.iter().map(|(hook, ..)| *hook)
    }

    pub fn name(self) -> &'static str {
        let (_, name, ..) = HOOKS[self as usize];
        name
    }

    pub(super) fn parameters(self) -> &'static [&'static str] {
        let (.., parameters, _) = HOOKS[self as usize];
        parameters
    }

    /// Whether it may change the game and roll dice.
    pub(super) fn writes(self) -> bool {
        let (.., access) = &HOOKS[self as usize];
        *access == Access::Writes
    }

    /// Whether its name was free for a mod's own use under api 1.
    pub(super) fn is_later(self) -> bool {
        use Hook::{Clue, Drag, Floor, Hint, Inputs, Levels, MergeRun, Panel, Write};
        matches!(self, Drag | Write | MergeRun | Inputs | Floor | Clue | Panel | Hint | Levels)
    }

    /// The first line of its function, like "function rules.win(game)".
    pub fn definition(self) -> String {
        format!("function rules.{}({})", self.name(), self.parameters().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_variants() {
        assert!(Hook::all().enumerate().all(|(index, hook)| hook as usize == index));
    }

    #[test]
    fn the_reference_gives_each_hook_the_same_parameters() {
        for hook in Hook::all() {
            let row = format!("| `{}({}", hook.name(), hook.parameters().join(", "));
            assert!(include_str!("../../docs/api.md").contains(&row), "{row}");
        }
    }
}
