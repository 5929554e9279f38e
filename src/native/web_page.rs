//! Games as one web page: writing such a page, and reading its games back out of it.
//!
//! A page is `web/dist/page.html` with its slots filled. `npm run build` rebuilds the files in that folder.

use std::collections::BTreeMap;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::config::Theme;
use super::disk;
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::Variant;
use crate::play::Fit;
use crate::text;
use crate::web::{EditorData, PageGame};

const TEMPLATE: &str = include_str!("../web/dist/page.html");
const EDITOR: &str = include_str!("../web/dist/editor.html");
const RUNTIME: &[u8] = include_bytes!("../web/dist/runtime.wasm.gz");
const NOTICES: &str = include_str!("../web/dist/notices.txt");

/// The version of the data block. Every later release has to read the games of this one.
const FORMAT: u32 = 1;
const MAX_MIB: u64 = 128;

/// What `PageData` in `web/page/protocol.ts` describes.
#[derive(Serialize)]
struct Data<'a> {
    format: u32,
    games: &'a [PageGame],
    themes: BTreeMap<&'static str, Option<Theme>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    editor: Option<&'a EditorData>,
}

/// Returns a page with these games, and perhaps an editor for its only one.
pub fn write(title: &str, games: &[PageGame], editor: Option<&EditorData>) -> Result<String> {
    let themes = Theme::built_in_names().map(|name| (name, Theme::built_in(name))).into();
    let data =
        serde_json::to_string(&Data { format: FORMAT, games, themes, editor }).map_err(Diagnostic::new)?;
    // Without a `<`, no text can end the element that it stands in.
    let page = fill_slots([
        ("{{title}}", &title.replace('&', "&amp;").replace('<', "&lt;")),
        ("{{data}}", &data.replace('<', "\\u003c")),
        ("{{runtime}}", &BASE64_STANDARD.encode(RUNTIME)),
        ("{{notices}}", NOTICES),
        ("{{editor}}", editor.map_or("", |_| EDITOR)),
    ]);
    if page.len() as u64 > MAX_MIB << 20 {
        return Err(Diagnostic::new(format!("the page would be larger than {MAX_MIB} MiB"))
            .help("put these games into several pages"));
    }
    Ok(page)
}

/// Goes through the template once, so that a mod's text is never taken for a slot.
fn fill_slots(slots: [(&str, &str); 5]) -> String {
    let (mut page, mut rest) = (String::new(), TEMPLATE);
    for (slot, content) in slots {
        let (before, after) = rest.split_once(slot).expect("the template has these slots, in this order");
        page.extend([before, content]);
        rest = after;
    }
    page + rest
}

/// Returns whether the file at `path` is a page that [`write()`] made, whatever its name.
pub fn is_page(path: &Path) -> bool {
    disk::read(path, MAX_MIB).is_ok_and(|bytes| has_games(&bytes))
}

/// Returns whether the file at `path` is a page that was downloaded from the editor in another page.
pub fn is_from_editor(path: &Path) -> bool {
    #[derive(Deserialize)]
    struct Origin {
        is_from_editor: bool,
    }
    let html = disk::read(path, MAX_MIB).map(|bytes| text::decode(&bytes)).unwrap_or_default();
    let origin = data_block(&html).and_then(|data| serde_json::from_str(data).ok());
    origin.is_some_and(|Origin { is_from_editor }| is_from_editor)
}

/// Returns whether these are the bytes of a page that [`write()`] made.
pub fn has_games(html: &[u8]) -> bool {
    data_block(&text::decode(html)).is_some()
}

/// Reads the games of the page at `path`, with the settings that the page gives them. This runs none of their Lua.
pub fn read(path: &Path) -> Result<Vec<(Variant, Fit)>> {
    let html = text::decode(&disk::read(path, MAX_MIB)?);
    let Some(data) = data_block(&html) else {
        return Err(Diagnostic::new(format!("{} is not a page that `tilemod web` wrote", path.display()))
            .help("if the game is on a website, open it there and save the page as HTML"));
    };
    games_in(data).map_err(|error| error.context(path.display()))
}

fn games_in(data: &str) -> Result<Vec<(Variant, Fit)>> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }
    if serde_json::from_str(data).is_ok_and(|Version { format }| format > FORMAT) {
        return Err(Diagnostic::new("this page was made by a newer tilemod").help("update tilemod"));
    }
    PageGame::all_in(data)?.iter().map(|game| Ok((game.variant.variant()?, game.fit))).collect()
}

/// A browser's Save As writes the document anew, and may change anything but the text of a script.
fn data_block(html: &str) -> Option<&str> {
    html.split("<script").skip(1).find_map(|element| {
        let (attributes, rest) = element.split_once('>')?;
        attributes.contains("id=\"tilemod-data\"").then(|| rest.split('<').next())?
    })
}
