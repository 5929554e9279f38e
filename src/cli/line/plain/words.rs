//! What each cell is called. Cells that look the same on the screen are not told apart by different names, since
//! the looks may be all that a player is meant to know. A cell that has no name takes none away from another.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Board, EMPTY, Tile};
use crate::mods::{Look, Manifest};
use crate::script::Appearance;
use crate::text::given;

/// For a cell that looks empty, one that has only a colour, and one that is not there.
const NOTHING: &str = ".";
const COLOUR: &str = "_";
const HOLE: &str = "-";

/// All that the screen shows within a cell, in a form that is equal wherever the picture is.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Sight {
    tile: Look,
    /// Where it shows.
    floor: Option<Look>,
}

/// One cell's word, before it is compared with the cells that look like it.
struct Wording {
    sight: Sight,
    word: String,
    names_tile: bool,
    names_floor: bool,
    /// How `[tiles]` alone would show the tile.
    listed: Look,
    /// Whether the `look` hook shows the tile in another way than that, without giving it a name.
    is_restyled: bool,
}

impl Wording {
    fn new(tile: Tile, look: &Look, floor: Option<&Look>, manifest: &Manifest, empty: &Look) -> Self {
        let (sight, entry) = (Sight::new(tile, look, floor), manifest.look(tile));
        let floor_name = floor.filter(|_| sight.shows_floor()).and_then(|floor| given(&floor.name));
        let (named, listed) = (named(tile, look, &entry), entry.visible(tile));
        let (names_tile, names_floor) = (given(&named.name).is_some(), floor_name.is_some());
        let word = match (word_for(&named), floor_name.or_else(|| word_for(sight.floor.as_ref()?))) {
            _ if sight.is_hole() => HOLE.to_owned(),
            (Some(tile), Some(floor)) => format!("{tile} on {floor}"),
            (Some(word), None) | (None, Some(word)) => word,
            (None, None) if tile == EMPTY => NOTHING.to_owned(),
            (None, None) => sight.word(empty),
        };
        let is_restyled = sight.tile != listed && look.name == entry.name;
        Self { sight, word, names_tile, names_floor, listed, is_restyled }
    }
}

/// Each cell's sight and word, row by row.
pub fn of_cells(board: &Board, appearance: &Appearance, manifest: &Manifest) -> Vec<(Sight, String)> {
    let empty = manifest.look(EMPTY).visible(EMPTY);
    let cells = board.tiles().iter().zip(&appearance.looks).zip(&appearance.floor);
    let mut cells: Vec<Wording> = cells
        .map(|((&tile, look), floor)| Wording::new(tile, look, floor.as_ref(), manifest, &empty))
        .collect();
    keep_disguises(&mut cells);

    let group = |cell: &Wording| (cell.sight.clone(), cell.names_tile, cell.names_floor);
    let mut agreed = FxHashMap::default();
    for cell in &cells {
        let common = agreed.entry(group(cell)).or_insert_with(|| cell.word.clone());
        if *common != cell.word {
            *common = cell.sight.word(&empty);
        }
    }
    cells.iter().map(|cell| (cell.sight.clone(), agreed[&group(cell)].clone())).collect()
}

/// Where the `look` hook makes different tiles look alike, having a name must not give one of them away. A tile
/// that is shown as a named one gets that name, and the others have to agree on a word.
fn keep_disguises(cells: &mut [Wording]) {
    let mut listed: FxHashMap<Sight, FxHashSet<Look>> = FxHashMap::default();
    let mut originals = FxHashMap::default();
    for cell in &*cells {
        listed.entry(cell.sight.clone()).or_default().insert(cell.listed.clone());
        if cell.names_tile && cell.sight.tile == cell.listed {
            originals.insert((cell.sight.clone(), cell.names_floor), cell.word.clone());
        }
    }
    for cell in cells.iter_mut().filter(|cell| cell.is_restyled && listed[&cell.sight].len() > 1) {
        let original = originals.get(&(cell.sight.clone(), cell.names_floor));
        cell.names_tile = original.is_some();
        if let Some(word) = original {
            cell.word.clone_from(word);
        }
    }
}

/// For a tile that is not on the board, and so is drawn from `[tiles]` alone.
pub fn of_tile(tile: Tile, manifest: &Manifest) -> String {
    if tile == EMPTY {
        return NOTHING.to_owned();
    }
    let look = manifest.look(tile);
    word_for(&named(tile, &look, &look)).unwrap_or_else(|| COLOUR.to_owned())
}

/// Whether `look` shows nothing of `tile`, or something else than `[tiles]` has for it.
pub fn is_disguise(tile: Tile, look: &Look, manifest: &Manifest) -> bool {
    let [shown, listed] = [look, &manifest.look(tile)].map(|look| word_for(&look.visible(tile)));
    shown != listed || (shown.is_none() && tile != EMPTY)
}

/// The best that a look says of itself.
pub fn word_for(look: &Look) -> Option<String> {
    let text = [&look.name, &look.label, &look.art].into_iter().find_map(given);
    let lines = look.lines.map(|lines| lines.to_string().replace(' ', "+"));
    text.or(given(&lines))
}

/// The look with the label that is shown. Where the `look` hook has hidden the `listed` label, or the number,
/// the listed name is hidden with it.
fn named(tile: Tile, look: &Look, listed: &Look) -> Look {
    let is_hidden = look.label != listed.label && look.name == listed.name;
    Look { name: look.name.clone().filter(|_| !is_hidden), label: look.shown_label(tile), ..look.clone() }
}

impl Sight {
    fn new(tile: Tile, look: &Look, floor: Option<&Look>) -> Self {
        if [look.hole, floor.and_then(|floor| floor.hole)].contains(&Some(true)) {
            return Self { tile: Look { hole: Some(true), ..Look::default() }, floor: None };
        }
        let tile = look.visible(tile);
        let floor = floor.filter(|_| tile.is_see_through());
        let mut sight = Self { floor: floor.map(|floor| floor.visible(EMPTY)), tile };
        if !sight.shows_text_of_floor()
            && let Some(floor) = &mut sight.floor
        {
            floor.label = None;
        }
        sight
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

    /// A word from the sight alone. `empty` is that of an empty cell.
    fn word(&self, empty: &Look) -> String {
        let blank = if self.tile == *empty || self.tile.shade == Some(0) { NOTHING } else { COLOUR };
        word_for(&self.tile).or_else(|| word_for(self.floor.as_ref()?)).unwrap_or_else(|| blank.to_owned())
    }
}
