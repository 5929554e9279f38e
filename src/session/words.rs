//! The word that a description uses for each cell.
//!
//! A mod may hide a tile by making it look like another, so cells that look the same on the screen must not get
//! different names. The exception is a cell without any name, which does not take the name away from the others.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Board, EMPTY, Tile};
use crate::mods::{Look, Manifest};
use crate::script::Appearance;
use crate::text::given;

/// The words for a cell that looks empty, for one that has only a colour, and for a hole.
const NOTHING: &str = ".";
const COLOUR: &str = "_";
const HOLE: &str = "-";

/// What fills a cell on the screen. Two cells that look the same have equal pictures.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Picture {
    tile: Look,
    /// The floor, if it shows through the tile.
    floor: Option<Look>,
}

/// A cell's word, before it is compared with those of the cells that look the same.
struct CellWord {
    picture: Picture,
    word: String,
    names_tile: bool,
    names_floor: bool,
    /// How `[tiles]` alone would show the tile.
    listed: Look,
    /// Whether the `look` hook shows the tile differently from that, without giving it another name.
    is_restyled: bool,
}

impl CellWord {
    fn new(tile: Tile, look: &Look, floor: Option<&Look>, manifest: &Manifest, empty: &Look) -> Self {
        let (picture, entry) = (Picture::new(tile, look, floor), manifest.look(tile));
        let floor_name = floor.filter(|_| picture.shows_floor()).and_then(|floor| given(&floor.name));
        let (named, listed) = (named(tile, look, &entry), entry.visible(tile));
        let (names_tile, names_floor) = (given(&named.name).is_some(), floor_name.is_some());
        let word = match (word_for(&named), floor_name.or_else(|| word_for(picture.floor.as_ref()?))) {
            _ if picture.is_hole() => HOLE.to_owned(),
            (Some(tile), Some(floor)) => format!("{tile} on {floor}"),
            (Some(word), None) | (None, Some(word)) => word,
            (None, None) if tile == EMPTY => NOTHING.to_owned(),
            (None, None) => picture.word(empty),
        };
        let is_restyled = picture.tile != listed && look.name == entry.name;
        Self { picture, word, names_tile, names_floor, listed, is_restyled }
    }
}

/// Each cell's picture and word, row by row.
pub fn of_cells(board: &Board, appearance: &Appearance, manifest: &Manifest) -> Vec<(Picture, String)> {
    let empty = manifest.look(EMPTY).visible(EMPTY);
    let cells = board.tiles().iter().zip(&appearance.looks).zip(&appearance.floor);
    let mut cells: Vec<CellWord> = cells
        .map(|((&tile, look), floor)| CellWord::new(tile, look, floor.as_ref(), manifest, &empty))
        .collect();
    keep_disguises(&mut cells);

    let group = |cell: &CellWord| (cell.picture.clone(), cell.names_tile, cell.names_floor);
    let mut agreed = FxHashMap::default();
    for cell in &cells {
        let common = agreed.entry(group(cell)).or_insert_with(|| cell.word.clone());
        if *common != cell.word {
            *common = cell.picture.word(&empty);
        }
    }
    cells.iter().map(|cell| (cell.picture.clone(), agreed[&group(cell)].clone())).collect()
}

/// Where the `look` hook makes different tiles look alike, a name must not give one of them away. A tile that is
/// disguised as a named tile gets that name, and other disguised tiles are treated as having none.
fn keep_disguises(cells: &mut [CellWord]) {
    let mut listed: FxHashMap<Picture, FxHashSet<Look>> = FxHashMap::default();
    let mut originals = FxHashMap::default();
    for cell in &*cells {
        listed.entry(cell.picture.clone()).or_default().insert(cell.listed.clone());
        if cell.names_tile && cell.picture.tile == cell.listed {
            originals.insert((cell.picture.clone(), cell.names_floor), cell.word.clone());
        }
    }
    for cell in cells.iter_mut().filter(|cell| cell.is_restyled && listed[&cell.picture].len() > 1) {
        let original = originals.get(&(cell.picture.clone(), cell.names_floor));
        cell.names_tile = original.is_some();
        if let Some(word) = original {
            cell.word.clone_from(word);
        }
    }
}

/// The word for a tile that is not on the board, and so is drawn from `[tiles]` alone.
pub fn of_tile(tile: Tile, manifest: &Manifest) -> String {
    if tile == EMPTY {
        return NOTHING.to_owned();
    }
    let look = manifest.look(tile);
    word_for(&named(tile, &look, &look)).unwrap_or_else(|| COLOUR.to_owned())
}

/// What the look of a key says about `symbol`, if anything. A colour without a name takes that of a tile which has it.
pub fn of_key(symbol: char, look: &Look, manifest: &Manifest) -> Option<String> {
    let label = given(&look.label).filter(|label| *label != symbol.to_string());
    let background = match (look.bg, look.shade) {
        (Some(colour), _) => Some(colour.to_string()),
        (None, shade) => shade.map(|shade| format!("shade {shade}")),
    };
    let mut namesakes = manifest.tiles.values().filter(|tile| (tile.bg, tile.shade) == (look.bg, look.shade));
    let colour =
        background.map(|background| namesakes.find_map(|tile| given(&tile.name)).unwrap_or(background));
    let word =
        given(&look.name).or(label).or(given(&look.art)).or(colour).or(look.fg.map(|fg| fg.to_string()));
    let parts: Vec<String> = [word, given(&look.corner), given(&look.note)].into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

/// A look's name, or else its label, the name of its art, or the directions of its lines.
pub fn word_for(look: &Look) -> Option<String> {
    let text = [&look.name, &look.label, &look.art].into_iter().find_map(given);
    let lines = look.lines.map(|lines| lines.to_string().replace(' ', "+"));
    text.or(given(&lines))
}

/// `look` with the label that is really shown. If the `look` hook has replaced the label from `[tiles]`, the name
/// from there no longer applies.
fn named(tile: Tile, look: &Look, listed: &Look) -> Look {
    let is_hidden = look.label != listed.label && look.name == listed.name;
    Look { name: look.name.clone().filter(|_| !is_hidden), label: look.shown_label(tile), ..look.clone() }
}

impl Picture {
    fn new(tile: Tile, look: &Look, floor: Option<&Look>) -> Self {
        if [look.hole, floor.and_then(|floor| floor.hole)].contains(&Some(true)) {
            return Self { tile: Look { hole: Some(true), ..Look::default() }, floor: None };
        }
        let tile = look.visible(tile);
        let floor = floor.filter(|_| tile.is_see_through());
        let mut picture = Self { floor: floor.map(|floor| floor.visible(EMPTY)), tile };
        if !picture.shows_text_of_floor()
            && let Some(floor) = &mut picture.floor
        {
            floor.label = None;
        }
        picture
    }

    pub fn shows_floor(&self) -> bool {
        self.floor.is_some()
    }

    pub fn shows_text_of_floor(&self) -> bool {
        self.shows_floor() && word_for(&self.tile).is_none()
    }

    pub fn is_hole(&self) -> bool {
        self.tile.hole.is_some()
    }

    /// A word that depends on nothing but the picture. `empty` is the look of an empty cell.
    fn word(&self, empty: &Look) -> String {
        let blank = if self.tile == *empty || self.tile.shade == Some(0) { NOTHING } else { COLOUR };
        word_for(&self.tile).or_else(|| word_for(self.floor.as_ref()?)).unwrap_or_else(|| blank.to_owned())
    }
}
