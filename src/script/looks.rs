//! Checks what the hooks that draw hand over.

use std::sync::Arc;

use mlua::Value;

use super::values::{self, fields, if_given, integer, list, number, text, unless_nil, wrong};
use super::{PanelBox, cover};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Tile;
use crate::mods::{Look, Manifest, Rgb, Sides};

/// In the margin on one side of one row or column.
const MOST_CLUES: usize = 64;
const MOST_BOXES: usize = 16;
const LONGEST_BOX_SIDE: usize = 16;

/// What `look` or `floor` returned.
pub(super) fn look(value: &Value, manifest: &Manifest) -> Result<Option<Look>> {
    let [label, fg, bg, shade, name, art, note, corner, lines, join, border, hole] = match value {
        Value::Nil | Value::Boolean(false) => return Ok(None),
        Value::Table(table) => fields(table, "look field", Look::FIELDS)?,
        _ => {
            return Err(wrong("the answer", "a table or nil", value)
                .help("return one like `{ label = \"*\", bg = \"#f2b179\" }`"));
        }
    };
    let colour = |value: &Value| text(value, "a colour")?.parse::<Rgb>();
    let from_zero = |shade: &Value| {
        u32::try_from(integer(shade, "`shade`")?).map_err(|_| {
            wrong("`shade`", "a small number from 0", shade)
                .help("0 is the empty cell's colour, 1 that of a 2, and so on")
        })
    };
    let look = Look {
        label: if_given(&label, |label| Ok(Look::clean_text(&text(label, "`label`")?)))?,
        fg: if_given(&fg, colour)?,
        bg: if_given(&bg, colour)?,
        shade: if_given(&shade, from_zero)?,
        name: if_given(&name, |name| words(name, "`name`"))?,
        art: if_given(&art, |art| text(art, "`art`"))?,
        note: if_given(&note, |note| words(note, "`note`"))?,
        corner: if_given(&corner, |corner| words(corner, "`corner`"))?,
        lines: if_given(&lines, |lines| sides(lines, "`lines`"))?,
        join: if_given(&join, |join| sides(join, "`join`"))?,
        border: if_given(&border, |border| sides(border, "`border`"))?,
        hole: unless_nil(&hole, |hole| values::boolean(hole, "`hole`"))?,
    };
    manifest.check_art(&look)?;
    Ok(Some(look))
}

/// Short, printable text. `8 / 2` reads as 4.
fn words(value: &Value, what: &str) -> Result<String> {
    match value {
        Value::Number(float) => Ok(Look::clean_text(&float.to_string())),
        _ => Ok(Look::clean_text(&text(value, what)?)),
    }
}

fn sides(value: &Value, what: &str) -> Result<Sides> {
    if !value.is_string() {
        return Err(wrong(what, "a string", value)
            .help("name the sides, like \"up right\"; join a list with `table.concat(sides, \" \")`"));
    }
    text(value, what)?.parse().map_err(|error: Diagnostic| error.context(what))
}

/// What `clue` returned.
pub(super) fn clues(value: &Value, manifest: &Manifest) -> Result<Vec<Look>> {
    const EXAMPLE: &str = "return one like `3`, `{ 3, 1 }` or `{ { label = 3, fg = \"grey\" }, 1 }`";
    let clue = |value: &Value| match value {
        Value::Table(table) if cover::entries(table)?.raw_len() == 0 => {
            Ok(look(value, manifest)?.unwrap_or_default())
        }
        Value::Integer(_) | Value::Number(_) | Value::String(_) => {
            Ok(Look { label: Some(words(value, "a clue")?), ..Look::default() })
        }
        _ => Err(wrong("a clue", "a number, a string or a look", value).help(EXAMPLE)),
    };
    match value {
        Value::Nil | Value::Boolean(false) => Ok(Vec::new()),
        Value::Table(table) if cover::entries(table)?.is_empty() || cover::entries(table)?.raw_len() > 0 => {
            list(value, "a row's or column's clues", MOST_CLUES, EXAMPLE)?.iter().map(clue).collect()
        }
        _ => Ok(vec![clue(value)?]),
    }
}

/// What `panel` returned.
pub(super) fn panel(value: &Value, manifest: &Manifest) -> Result<Vec<PanelBox>> {
    const EXAMPLE: &str = "return a list of boxes, like `{ { title = \"Next\", tiles = { { 2, 4 } } } }`";
    let read_box = |value: &Value| {
        let table = value.as_table().ok_or_else(|| wrong("a box", "a table", value).help(EXAMPLE))?;
        let [title, tiles, action] = fields(table, "box field", ["title", "tiles", "action"])?;
        Ok(PanelBox {
            title: if_given(&title, |title| words(title, "`title`"))?.unwrap_or_default(),
            tiles: if_given(&tiles, box_tiles)?.unwrap_or_default(),
            action: if_given(&action, |action| action_name(action, manifest))?,
        })
    };
    let boxes = if_given(value, |value| list(value, "the panel", MOST_BOXES, EXAMPLE))?;
    boxes.iter().flatten().map(read_box).collect()
}

fn box_tiles(value: &Value) -> Result<Vec<Vec<Tile>>> {
    const EXAMPLE: &str = "give each row braces of its own, like `tiles = { { 1, 1 }, { 0, 1 } }`";
    let row = |row: &Value| {
        let tiles = list(row, "a row of `tiles`", LONGEST_BOX_SIDE, EXAMPLE)?;
        tiles.iter().map(|tile| number(tile, "a tile")).collect()
    };
    list(value, "`tiles`", LONGEST_BOX_SIDE, EXAMPLE)?.iter().map(row).collect()
}

fn action_name(value: &Value, manifest: &Manifest) -> Result<Arc<str>> {
    let (name, known) = (text(value, "`action`")?, manifest.actions.iter().map(|action| &action.name));
    known.clone().find(|known| ***known == name).cloned().ok_or_else(|| {
        Diagnostic::unknown("action", &name, known).note("a box plays one of the [actions] of mod.toml")
    })
}
