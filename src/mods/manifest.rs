//! `mod.toml`: first as it is written, then checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer};
use serde_untagged::UntaggedEnumVisitor;
use toml::Spanned;

use super::art::WrittenArt;
use super::keys::Keys;
use super::{Art, Best, Look, OptionSpec, OptionValue};
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::{Board, EMPTY, MAX_NUMBER, Shape, Size, Tile};
use crate::text::printable;
use crate::toml_file;

/// The newest `api` that this host knows. Nothing depends on it: it only lets an older host say "upgrade".
pub(super) const API: i64 = 2;

const MOST_ART: usize = 1_000;
const MOST_SYMBOLS: usize = 64;

/// All of its text is printable.
#[derive(Clone, Debug)]
pub struct Manifest {
    pub name: String,
    pub title: String,
    pub description: String,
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
    /// What can be written. Each is also its own key, in either case.
    pub symbols: Vec<char>,
    /// The key that switches between pen and pencil, in lower case.
    pub pencil: Option<char>,
    pub best: Best,
    pub keep_playing: bool,
    pub hints: bool,
    pub next: Option<String>,
    pub options: IndexMap<String, OptionSpec>,
    pub tiles: BTreeMap<Tile, Look>,
    pub art: IndexMap<String, Arc<Art>>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: Arc<str>,
    /// In lower case; it answers to either.
    pub key: char,
    pub help: String,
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
    symbols: Option<Spanned<String>>,
    pencil: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenGoal {
    best: Best,
    keep_playing: Option<bool>,
    hints: Option<bool>,
    next: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table like { key = \"b\", help = \"Drop a bomb\" }")]
struct WrittenAction {
    key: Spanned<String>,
    #[serde(default)]
    help: String,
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
        let art = art(source, &written.art)?;
        let mut keys = Keys::new(written.board.shape);
        Ok(Self {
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
            symbols: symbols(source, &written.board, &mut keys)?,
            pencil: pencil(source, &written.board, &mut keys)?,
            best: written.goal.best,
            keep_playing: written.goal.keep_playing.unwrap_or(true),
            hints: written.goal.hints.unwrap_or(true),
            next: written.goal.next.map(|next| next_option(source, next, &options)).transpose()?,
            options,
            tiles: tiles(source, written.tiles, &art)?,
            art,
            actions: actions(source, written.actions, &mut keys)?,
        })
    }

    /// What `[tiles]` says about each cell, row by row.
    pub fn looks(&self, board: &Board) -> Vec<Look> {
        board.tiles().iter().map(|&tile| self.look(tile)).collect()
    }

    /// What `[tiles]` says about one tile.
    pub fn look(&self, tile: Tile) -> Look {
        self.tiles.get(&tile).cloned().unwrap_or_default()
    }

    /// Fails if `look` asks for a picture that `[art]` does not have.
    pub fn check_art(&self, look: &Look) -> Result<()> {
        check_art(look, &self.art)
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

fn art(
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

fn check_art(look: &Look, art: &IndexMap<String, Arc<Art>>) -> Result<()> {
    match look.art.as_deref() {
        None | Some("") => Ok(()),
        Some(name) if art.contains_key(name) => Ok(()),
        Some(name) if art.is_empty() => Err(Diagnostic::unknown("art", name, art.keys())
            .help(format!("draw it under [art.{name}] in mod.toml"))),
        Some(name) => Err(Diagnostic::unknown("art", name, art.keys())),
    }
}

fn tiles(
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

fn symbols(source: &Source, board: &WrittenBoard, keys: &mut Keys) -> Result<Vec<char>> {
    let Some(written) = &board.symbols else { return Ok(Vec::new()) };
    let symbols: Vec<char> = written.get_ref().chars().filter(|symbol| !symbol.is_whitespace()).collect();
    if symbols.len() > MOST_SYMBOLS {
        return Err(Diagnostic::new(format!("there are more than {MOST_SYMBOLS} symbols"))
            .help("list only those that the game needs")
            .at(source, written.span()));
    }
    for symbol in &symbols {
        keys.take(&symbol.to_string(), "a symbol").map_err(|error| error.at(source, written.span()))?;
    }
    Ok(symbols)
}

fn pencil(source: &Source, board: &WrittenBoard, keys: &mut Keys) -> Result<Option<char>> {
    let Some(written) = &board.pencil else { return Ok(None) };
    let key = match board.symbols {
        Some(_) => keys.take(written.get_ref(), "the pencil"),
        None => Err(Diagnostic::new("the pencil has nothing to write").help("add `symbols = \"123456789\"`")),
    };
    key.map(Some).map_err(|error| error.at(source, written.span()))
}

fn actions(
    source: &Source,
    written: IndexMap<Spanned<String>, WrittenAction>,
    keys: &mut Keys,
) -> Result<Vec<Action>> {
    let action = |(name, action): (Spanned<String>, WrittenAction)| {
        check_word(source, "an action", &name)?;
        let key = keys.take(action.key.get_ref(), &format!("the action `{}`", name.get_ref()));
        let key = key.map_err(|error| error.at(source, action.key.span()))?;
        Ok(Action { name: name.into_inner().into(), key, help: printable(&action.help) })
    };
    written.into_iter().map(action).collect()
}
