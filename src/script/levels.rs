//! The hook `levels`, which names the levels and so says how many there are.

use super::{Hook, Mode, Script, values};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Board, Dice, Position};
use crate::mods::Variant;
use crate::text::{printable, shorten};

/// More than any collection has.
pub const MAX_LEVELS: usize = 100_000;
const LONGEST_NAME: usize = 200;

impl Script {
    /// The names of the levels, if the mod has the hook.
    pub fn levels(&self) -> Option<&[String]> {
        self.levels.get().map(Vec::as_slice)
    }

    /// The same for any variant, even one whose own level is not there.
    pub fn levels_of(variant: &Variant) -> Result<Option<Vec<String>>> {
        let Some(first) = variant.at_level(1) else { return Ok(None) };
        Ok(Self::load_any_level(&first, Mode::Bot)?.levels.get().cloned())
    }

    /// What to offer after a win.
    pub fn next_level(&self) -> Option<Variant> {
        self.variant.next().filter(|next| next.check_level(self.levels().map(<[_]>::len)).is_ok())
    }

    /// Asks the hook, once. To be called on a budget.
    pub(super) fn list_levels(&self) -> Result<()> {
        let no_game = Position::new(Board::empty(self.variant.size), Dice(0));
        let names = self.ask_hook(Hook::Levels, &no_game, |levels| {
            if self.variant.level().is_none() {
                return Err(Diagnostic::new("the levels need an option to count them").help(
                    "in mod.toml, write `next = \"level\"` under [goal] and `level = 1` under [options]",
                ));
            }
            let example = "return their names, like `{ \"Easy\", \"Hard\" }`";
            let names = values::list(&self.invoke(levels, ())?, "the answer", MAX_LEVELS, example)?;
            if names.is_empty() {
                return Err(Diagnostic::new("there is no level").help(example));
            }
            let name = |name| Ok(printable(&shorten(&values::text(name, "a level's name")?, LONGEST_NAME)));
            names.iter().map(name).collect()
        })?;
        if let Some(names) = names {
            self.levels.get_or_init(|| names);
        }
        Ok(())
    }
}
