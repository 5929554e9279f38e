//! How a mod wants a tile, a floor or a clue drawn.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value as Json};

use super::{Rgb, Sides};
use crate::engine::{EMPTY, Tile};
use crate::text::{given, printable, shorten};

const LONGEST_TEXT: usize = 64;

/// What is left `None` comes from the theme and the tile's number. All of its text is printable.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table like { label = \"two\", bg = \"orange\" }")]
pub struct Look {
    #[serde(deserialize_with = "text")]
    pub label: Option<String>,
    pub fg: Option<Rgb>,
    pub bg: Option<Rgb>,
    /// The theme's tile colours count from 1; 0 is the colour of an empty cell.
    pub shade: Option<u32>,
    /// What it is, in words.
    #[serde(deserialize_with = "text")]
    pub name: Option<String>,
    /// An entry of the manifest's `art`, or "" for none.
    pub art: Option<String>,
    #[serde(deserialize_with = "text")]
    pub note: Option<String>,
    #[serde(deserialize_with = "text")]
    pub corner: Option<String>,
    /// Strokes from the centre.
    pub lines: Option<Sides>,
    /// Where the tile is one piece with its neighbour.
    pub join: Option<Sides>,
    /// Marked edges.
    pub border: Option<Sides>,
    /// Whether the cell is not there for the player.
    pub hole: Option<bool>,
}

impl Look {
    pub const FIELDS: [&str; 12] =
        ["label", "fg", "bg", "shade", "name", "art", "note", "corner", "lines", "join", "border", "hole"];

    pub fn clean_text(text: &str) -> String {
        printable(&shorten(text, LONGEST_TEXT))
    }

    /// This look, with what it leaves open taken from `under`.
    pub fn over(self, under: &Self) -> Self {
        Self {
            label: self.label.or_else(|| under.label.clone()),
            fg: self.fg.or(under.fg),
            // A shade is a background too, so it overrides one.
            bg: self.bg.or(under.bg.filter(|_| self.shade.is_none())),
            shade: self.shade.or(under.shade),
            name: self.name.or_else(|| under.name.clone()),
            art: self.art.or_else(|| under.art.clone()),
            note: self.note.or_else(|| under.note.clone()),
            corner: self.corner.or_else(|| under.corner.clone()),
            lines: self.lines.or(under.lines),
            join: self.join.or(under.join),
            border: self.border.or(under.border),
            hole: self.hole.or(under.hole),
        }
    }

    /// Its `shade`, or else that of the tile's power of two.
    pub fn shade_for(&self, tile: Tile) -> u32 {
        self.shade.unwrap_or_else(|| tile.unsigned_abs().checked_ilog2().map_or(0, |power| power.max(1)))
    }

    /// Its label or the tile's number, unless neither can be read.
    pub fn shown_label(&self, tile: Tile) -> Option<String> {
        match self.label {
            _ if self.fg.is_some() && self.fg == self.bg => None,
            None if tile != EMPTY && given(&self.art).is_none() => Some(tile.to_string()),
            _ => given(&self.label),
        }
    }

    /// The part of it that fills the cell, with all that is left open settled. Equal ones look the same.
    pub fn visible(&self, tile: Tile) -> Self {
        let lines = self.lines.filter(|lines| lines.iter().next().is_some());
        if let Some(art) = given(&self.art) {
            return Self { art: Some(art), lines, fg: lines.and(self.fg), ..Self::default() };
        }
        let label = self.shown_label(tile);
        Self {
            fg: self.fg.filter(|_| label.is_some() || lines.is_some()),
            bg: self.bg,
            shade: self.bg.is_none().then(|| self.shade_for(tile)),
            label,
            lines,
            ..Self::default()
        }
    }

    /// Whether the floor shows through it, once it is [`visible`](Self::visible).
    pub fn is_see_through(&self) -> bool {
        self.art.is_some() || self.shade == Some(0)
    }

    /// The fields that are set.
    pub fn fields(&self) -> Map<String, Json> {
        let Ok(Json::Object(mut fields)) = serde_json::to_value(self) else { return Map::new() };
        fields.retain(|_, value| !value.is_null());
        fields
    }
}

fn text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Look::clean_text(&String::deserialize(deserializer)?)))
}
