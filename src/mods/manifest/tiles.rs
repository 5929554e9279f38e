//! `[tiles]`, and the entries of `[art]` that they may name.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use toml::Spanned;

use super::art::{Art, WrittenArt};
use super::check_word;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::{MAX_NUMBER, Tile};
use crate::mods::Look;

const MOST_ART: usize = 1_000;

pub(super) fn art(
    source: &Source,
    written: &IndexMap<Spanned<String>, WrittenArt>,
) -> Result<IndexMap<String, Arc<Art>>> {
    if let Some((extra, _)) = written.get_index(MOST_ART) {
        return Err(Diagnostic::new(format!("[art] has more than {MOST_ART} entries"))
            .help("let tiles share pictures, and tell them apart by their floor or a note")
            .at(source, extra.span()));
    }
    let entry = |(name, art): (&Spanned<String>, &WrittenArt)| {
        check_word(source, "a picture", name)?;
        Ok((name.get_ref().clone(), Arc::new(art.checked(source)?)))
    };
    written.iter().map(entry).collect()
}

pub(super) fn check_art(look: &Look, art: &IndexMap<String, Arc<Art>>) -> Result<()> {
    match look.art.as_deref() {
        None | Some("") => Ok(()),
        Some(name) if art.contains_key(name) => Ok(()),
        Some(name) if art.is_empty() => Err(Diagnostic::unknown("art", name, art.keys())
            .help(format!("draw it under [art.{name}] in mod.toml"))),
        Some(name) => Err(Diagnostic::unknown("art", name, art.keys())),
    }
}

pub(super) fn looks(
    source: &Source,
    written: IndexMap<Spanned<String>, Look>,
    art: &IndexMap<String, Arc<Art>>,
) -> Result<BTreeMap<Tile, Look>> {
    let tile = |(key, look): (Spanned<String>, Look)| {
        check_art(&look, art).map_err(|error| {
            let name = look.art.as_deref().unwrap_or_default();
            error.at(source, source.quoted(name, key.span().start..source.text.len()))
        })?;
        match key.get_ref().parse::<Tile>() {
            Ok(tile) if (-MAX_NUMBER..=MAX_NUMBER).contains(&tile) => Ok((tile, look)),
            _ => Err(Diagnostic::new(format!("`{}` is not a tile", key.get_ref()))
                .help("the keys of [tiles] are the tiles' numbers, like `2 = { label = \"two\" }`")
                .at(source, key.span())),
        }
    };
    written.into_iter().map(tile).collect()
}
