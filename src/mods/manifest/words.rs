//! `[words]`: what the buttons do, in the game's own terms.

use serde::{Deserialize, Deserializer, Serialize};
use serde_untagged::UntaggedEnumVisitor;

use crate::text::printable;

/// Where a mod has no word, the host uses its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Words {
    pub click: Option<Word>,
    pub right_click: Option<Word>,
    /// It has no key, and so no place in the footer.
    pub middle_click: Option<Word>,
    pub drag: Option<Word>,
    pub write: Option<Word>,
}

/// What one button does.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Word {
    /// For the footer. Empty if the button is not worth mentioning.
    pub short: String,
    /// For the help, if that should say more.
    pub help: Option<String>,
}

impl Word {
    /// Its longest form. `None` if it is hidden.
    pub fn in_full(&self) -> Option<&str> {
        self.help.as_deref().or(Some(&self.short)).filter(|text| !text.is_empty())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenWord {
    word: String,
    help: Option<String>,
}

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let WrittenWord { word, help } = UntaggedEnumVisitor::new()
            .expecting("a word in quotes, or a table like { word = \"open\", help = \"open a cell\" }")
            .string(|word| Ok(WrittenWord { word: word.to_owned(), help: None }))
            .map(|table| table.deserialize())
            .deserialize(deserializer)?;
        Ok(Self { short: printable(word.trim()), help: help.as_deref().map(printable) })
    }
}
