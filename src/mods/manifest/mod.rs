//! `mod.toml`: first as it is written, then checked.

mod art;
mod keys;
mod presets;
mod tiles;
mod words;

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;
use toml::Spanned;

pub use art::{Art, Picture};
pub use keys::{Action, HEX_KEYS};
pub use presets::{DailySetting, Preset};
pub use words::{Word, Words};

use super::{Best, Look, OptionSpec, OptionValue, Options};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::state::TableKey;
use crate::engine::{Board, EMPTY, Shape, Size, Tile};
use crate::text::{printable, shorten};
use crate::toml_file;
use art::WrittenArt;
use keys::{Keys, WrittenAction};
use presets::{WrittenDaily, WrittenPreset};

/// The newest `api` that this host knows. Nothing depends on it: it only lets an older host say "upgrade".
pub(super) const API: i64 = 2;

/// How many characters of an option's value a description shows.
const LONGEST_VALUE: usize = 64;

/// All of its text is printable.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub name: String,
    pub title: String,
    /// As it is written. Players are shown what [`description`](Self::description) makes of it.
    description: String,
    pub version: String,
    pub authors: Vec<String>,
    pub license: String,
    pub size: Size,
    pub resizable: bool,
    pub walls: Vec<Tile>,
    pub shape: Shape,
    /// Whether tiles stand apart.
    pub gap: bool,
    pub click_margin: bool,
    pub middle_click: bool,
    /// What can be written. Each is also its own key, in either case.
    pub symbols: Vec<char>,
    /// The key that switches between pen and pencil, in lower case.
    pub pencil: Option<char>,
    pub best: Best,
    pub keep_playing: bool,
    pub hints: bool,
    pub free_undo: bool,
    /// The fields of `game.state` that only keep count, and that no rule depends on.
    pub counters: Vec<TableKey>,
    /// The option that holds the level.
    pub next: Option<String>,
    pub daily: Option<DailySetting>,
    pub options: IndexMap<String, OptionSpec>,
    pub presets: Vec<Preset>,
    pub words: Words,
    pub tiles: BTreeMap<Tile, Look>,
    pub art: IndexMap<String, Arc<Art>>,
    pub actions: Vec<Action>,
}

#[derive(Deserialize)]
struct ApiOnly {
    api: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ManifestFile {
    #[serde(rename = "api")]
    _api: i64,
    name: Option<Spanned<String>>,
    title: Option<String>,
    description: String,
    version: String,
    authors: Vec<String>,
    license: String,
    board: WrittenBoard,
    goal: WrittenGoal,
    options: IndexMap<Spanned<String>, WrittenOption>,
    presets: IndexMap<Spanned<String>, WrittenPreset>,
    words: Words,
    tiles: IndexMap<Spanned<String>, Look>,
    art: IndexMap<Spanned<String>, WrittenArt>,
    actions: IndexMap<Spanned<String>, WrittenAction>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenBoard {
    width: Option<Spanned<i64>>,
    height: Option<Spanned<i64>>,
    resizable: Option<bool>,
    walls: Vec<Spanned<Tile>>,
    shape: Shape,
    gap: Option<bool>,
    click_margin: bool,
    middle_click: bool,
    symbols: Option<Spanned<String>>,
    pencil: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenGoal {
    best: Best,
    keep_playing: Option<bool>,
    hints: Option<bool>,
    free_undo: bool,
    counters: Vec<String>,
    next: Option<Spanned<String>>,
    daily: Option<Spanned<WrittenDaily>>,
}

/// A bare default, or a table.
struct WrittenOption(OptionSpec);

impl<'de> Deserialize<'de> for WrittenOption {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = UntaggedEnumVisitor::new()
            .expecting("a default value, or a table like { default = 1, min = 0 }")
            .bool(|value| Ok(OptionSpec::bare(OptionValue::Boolean(value))))
            .i64(|value| Ok(OptionSpec::bare(OptionValue::Integer(value))))
            .f64(|value| Ok(OptionSpec::bare(OptionValue::Float(value))))
            .string(|value| Ok(OptionSpec::bare(OptionValue::Text(value.to_owned()))))
            .map(|table| table.deserialize());
        visitor.deserialize(deserializer).map(Self)
    }
}

impl Manifest {
    pub fn parse(source: &Source, default_name: &str) -> Result<Self> {
        // A newer mod has keys that this host does not know, so its `api` must be heard first.
        check_api(source)?;
        let written: ManifestFile = toml_file::parse(source)?;
        let name = match &written.name {
            Some(name) => check_name(name.get_ref()).map_err(|error| error.at(source, name.span()))?,
            None => Self::name_from(default_name),
        };
        let options = options(source, written.options)?;
        let art = tiles::art(source, &written.art)?;
        let mut keys = Keys::new(written.board.shape);
        let mut manifest = Self {
            title: printable(written.title.as_ref().unwrap_or(&name)),
            name,
            description: printable(written.description.trim()),
            version: printable(&written.version),
            authors: written.authors.iter().map(|author| printable(author)).collect(),
            license: printable(&written.license),
            size: size(source, &written.board)?,
            resizable: written.board.resizable.unwrap_or(true),
            walls: walls(source, &written.board.walls)?,
            shape: written.board.shape,
            gap: written.board.gap.unwrap_or(true),
            click_margin: written.board.click_margin,
            middle_click: written.board.middle_click,
            symbols: keys::symbols(source, &written.board, &mut keys)?,
            pencil: keys::pencil(source, &written.board, &mut keys)?,
            best: written.goal.best,
            keep_playing: written.goal.keep_playing.unwrap_or(true),
            hints: written.goal.hints.unwrap_or(true),
            free_undo: written.goal.free_undo,
            counters: written.goal.counters.into_iter().map(|name| TableKey::Text(name.into())).collect(),
            next: written.goal.next.map(|next| next_option(source, next, &options)).transpose()?,
            daily: None,
            options,
            presets: Vec::new(),
            words: written.words,
            tiles: tiles::looks(source, written.tiles, &art)?,
            art,
            actions: keys::actions(source, written.actions, &mut keys)?,
        };
        manifest.presets = presets::presets(source, written.presets, &manifest)?;
        if let Some(daily) = &written.goal.daily {
            manifest.daily = presets::daily(source, daily, &manifest)?;
        }
        Ok(manifest)
    }

    /// The description, with each `{option}` replaced by its value in `options`, or else by its default.
    pub fn description(&self, options: &Options) -> String {
        let mut parts = self.description.split('{');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let named = part.split_once('}').filter(|(name, _)| self.options.contains_key(*name));
            match named {
                Some((name, rest)) => {
                    let spec = &self.options[name];
                    text += &shorten(&spec.label(options.get(name).unwrap_or(&spec.default)), LONGEST_VALUE);
                    text += rest;
                }
                None => text.extend(["{", part]),
            }
        }
        text
    }

    /// Fails if the mod has no such option.
    pub fn option(&self, name: &str) -> Result<&OptionSpec> {
        self.options.get(name).ok_or_else(|| Diagnostic::unknown("option", name, self.options.keys()))
    }

    /// Fails if the mod has no such preset.
    pub fn preset(&self, name: &str) -> Result<&Preset> {
        let names = self.presets.iter().map(|preset| &preset.name);
        let preset = self.presets.iter().find(|preset| preset.is_called(name));
        preset.ok_or_else(|| Diagnostic::unknown("preset", name, names))
    }

    /// The preset that is marked `default = true`.
    pub fn default_preset(&self) -> Option<&Preset> {
        self.presets.iter().find(|preset| preset.is_default)
    }

    /// The files that defaults and presets name, each after its option.
    pub fn own_files(&self) -> impl Iterator<Item = (&str, &str)> {
        let defaults = self.options.iter().map(|(option, spec)| (option, &spec.default));
        let values = defaults.chain(self.presets.iter().flat_map(|preset| &preset.options));
        values.filter_map(|(option, value)| match value {
            OptionValue::Text(name) if self.options[option].file => Some((option.as_str(), name.as_str())),
            _ => None,
        })
    }

    /// The option that `next` names, if it counts in whole numbers.
    pub fn level_option(&self) -> Option<&String> {
        self.next.as_ref().filter(|&name| self.options[name].choices.is_empty())
    }

    /// Whether speed is part of the game. A level is solved at leisure, unless the mod ranks by time.
    pub fn is_timed(&self) -> bool {
        self.best == Best::Time || (self.best == Best::Moves && self.next.is_none())
    }

    /// What `[tiles]` says about each cell, row by row.
    pub fn looks(&self, board: &Board) -> Vec<Look> {
        board.tiles().iter().map(|&tile| self.look(tile)).collect()
    }

    /// What `[tiles]` says about one tile.
    pub fn look(&self, tile: Tile) -> Look {
        self.tiles.get(&tile).cloned().unwrap_or_default()
    }

    /// Whether `[tiles]` makes a hole of this tile.
    pub fn is_hole(&self, tile: Tile) -> bool {
        self.tiles.get(&tile).is_some_and(|look| look.hole == Some(true))
    }

    /// Fails if `look` asks for a picture that `[art]` does not have.
    pub fn check_art(&self, look: &Look) -> Result<()> {
        tiles::check_art(look, &self.art)
    }

    pub fn is_name(text: &str) -> bool {
        !text.is_empty() && text.chars().all(is_name_character)
    }

    /// The name for a mod in this folder: "My Café" gives "my-cafe".
    pub fn name_from(folder: &str) -> String {
        let plain = deunicode::deunicode(folder).to_lowercase();
        let words: Vec<&str> =
            plain.split(|c| !is_name_character(c)).filter(|word| !word.is_empty()).collect();
        if words.is_empty() { "mod".to_owned() } else { words.join("-") }
    }
}

fn is_name_character(c: char) -> bool {
    matches!(c, 'a'..='z' | '0'..='9' | '-' | '_')
}

fn check_api(source: &Source) -> Result<()> {
    let Some(api) = toml_file::parse::<ApiOnly>(source)?.api else {
        return Err(Diagnostic::new("the key `api` is missing")
            .help(format!("make `api = {API}` the first line"))
            .at_line(source, 1, None));
    };
    let error = match *api.get_ref() {
        1..=API => return Ok(()),
        ..1 => Diagnostic::new("`api` counts from 1").help(format!("write `api = {API}`")),
        newer => Diagnostic::new(format!("this mod needs api {newer}, and this tilemod knows api {API}"))
            .help("upgrade tilemod"),
    };
    Err(error.at(source, api.span()))
}

fn check_name(name: &str) -> Result<String> {
    if Manifest::is_name(name) {
        return Ok(name.to_owned());
    }
    Err(Diagnostic::new("a mod's name takes only a-z, 0-9, - and _")
        .help(format!("write `name = \"{}\"`; `title` can be any text", Manifest::name_from(name))))
}

/// Options and actions are named on command lines, so their names are single words.
fn check_word(source: &Source, what: &str, name: &Spanned<String>) -> Result<()> {
    let word = name.get_ref();
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-') {
        return Ok(());
    }
    Err(Diagnostic::new(format!("`{word}` cannot be the name of {what}"))
        .help("use letters, digits, _ and -")
        .at(source, name.span()))
}

fn size(source: &Source, board: &WrittenBoard) -> Result<Size> {
    let sides = [&board.width, &board.height];
    let [width, height] = sides.map(|side| side.as_ref().map_or(4, |side| *side.get_ref()));
    Size::new(width, height).map_err(|error| {
        let wrong = sides.into_iter().flatten().find(|side| Size::new(*side.get_ref(), 1).is_err());
        error.at(source, wrong.map_or(0..0, Spanned::span))
    })
}

fn walls(source: &Source, written: &[Spanned<Tile>]) -> Result<Vec<Tile>> {
    let wall = |wall: &Spanned<Tile>| match *wall.get_ref() {
        EMPTY => Err(Diagnostic::new("0 is the empty cell, so it cannot be a wall")
            .help("use -1")
            .at(source, wall.span())),
        tile => Ok(tile),
    };
    written.iter().map(wall).collect()
}

fn options(
    source: &Source,
    written: IndexMap<Spanned<String>, WrittenOption>,
) -> Result<IndexMap<String, OptionSpec>> {
    let option = |(name, WrittenOption(spec)): (Spanned<String>, _)| {
        check_word(source, "an option", &name)?;
        let spec = spec.checked(name.get_ref()).map_err(|error| error.at(source, name.span()))?;
        Ok((name.into_inner(), spec))
    };
    written.into_iter().map(option).collect()
}

fn next_option(
    source: &Source,
    name: Spanned<String>,
    options: &IndexMap<String, OptionSpec>,
) -> Result<String> {
    let error = match options.get(name.get_ref()) {
        Some(spec) if spec.is_ordered() => return Ok(name.into_inner()),
        Some(_) => Diagnostic::new("this option has no next value")
            .help("make it a whole number, or give it `choices`"),
        None => Diagnostic::unknown("option", name.get_ref(), options.keys()),
    };
    Err(error.at(source, name.span()))
}
