//! A position in words.

use unicode_width::UnicodeWidthStr;

use super::regions;
use super::words::{self, Sight, word_for};
use crate::diagnostic::Result;
use crate::engine::{Cell, Direction, EMPTY, Position, Shape, Tile};
use crate::mods::{Best, Look, Manifest, Sides, Variant};
use crate::script::{Appearance, PanelBox, Script};
use crate::text::count;
use crate::text::given;

/// One field of a look in words, if it is set.
type Field = fn(&Look) -> Option<String>;

/// All that a player at the screen would see of a position.
pub struct View {
    pub(super) position: Position,
    variant: Variant,
    appearance: Appearance,
    /// Row by row.
    cells: Vec<(Sight, String)>,
}

impl View {
    /// Also tells whether the mod's drawing worked.
    pub fn new(script: &Script, position: &Position) -> (Self, Result<()>) {
        let (variant, appearance) = (script.variant().clone(), script.appearance(position));
        let (cells, drawn) =
            (words::of_cells(&position.board, &appearance, variant.manifest()), appearance.drawn.clone());
        (Self { position: position.clone(), variant, appearance, cells }, drawn)
    }

    pub(super) fn word(&self, cell: Cell) -> &str {
        &self.cells[self.position.board.size().index(cell)].1
    }

    /// `None` off the board.
    pub(super) fn sight(&self, cell: Cell) -> Option<&Sight> {
        let size = self.position.board.size();
        size.contains(cell).then(|| &self.cells[size.index(cell)].0)
    }

    /// Whether the cell could hold another tile than it seems to.
    pub(super) fn is_disguised(&self, cell: Cell) -> bool {
        let board = &self.position.board;
        let look = &self.appearance.looks[board.size().index(cell)];
        words::is_disguise(board.get(cell), look, self.variant.manifest())
    }

    /// The rows, what is on and around them, then the figures. Of what seldom changes, it gives only how that
    /// differs from the view `before`.
    pub fn board(&self, before: Option<&Self>) -> String {
        let before = before.filter(|before| before.position.board.size() == self.position.board.size());
        let mut lines = self.rows();
        lines.extend(self.by_cell("Corners", |look| given(&look.corner), before));
        let map = if before.is_none() { self.regions() } else { None };
        lines.extend(map.or_else(|| self.by_cell("Borders", |look| sides(look.border), before)));
        lines.extend(self.by_cell("Joined", |look| sides(look.join), before));
        lines.extend(self.by_cell("Lines", unspoken_lines, before));
        lines.extend(self.by_cell("Notes", |look| given(&look.note), None));
        lines.extend(Direction::STRAIGHT.into_iter().filter_map(|side| self.clues(side)));
        lines.extend(self.appearance.panel.iter().map(|shown| panel_box(shown, self.variant.manifest())));
        lines.push(self.figures());
        lines.extend(Some(self.appearance.status.clone()).filter(|status| !status.is_empty()));
        lines.join("\n")
    }

    fn rows(&self) -> Vec<String> {
        let looks = self.appearance.looks.iter().chain(self.appearance.floor.iter().flatten());
        let has_names = looks.into_iter().any(|look| look.name.is_some());
        let words = || self.cells.iter().map(|(_, word)| word);
        // Names of several words would run together.
        let between = if has_names && words().any(|word| word.contains(' ')) { ", " } else { " " };
        let width = words().map(|word| word.width()).max().unwrap_or(1);
        let padded: Vec<String> = words().map(|word| " ".repeat(width - word.width()) + word).collect();
        let skew = if self.variant.manifest().shape == Shape::Hex { width + between.len() } else { 0 };
        let rows = padded.chunks(self.position.board.size().width()).enumerate();
        rows.map(|(y, row)| " ".repeat(y * skew / 2) + &row.join(between)).collect()
    }

    /// The borders as rows of region numbers, if that tells them all.
    fn regions(&self) -> Option<String> {
        let size = self.position.board.size();
        let has_border = |cell: Cell, side| {
            let index = size.index(cell);
            let looks = [Some(&self.appearance.looks[index]), self.appearance.floor[index].as_ref()];
            looks.into_iter().filter_map(|look| look?.border).any(|border| border.has(side))
        };
        let regions = regions::of_borders(size, has_border)?;
        let last = *regions.iter().max()?;
        if last == 1 {
            return Some("A border runs along the edge of the board.".to_owned());
        }
        let width = last.to_string().len();
        let numbers: Vec<String> = regions.iter().map(|region| format!("{region:width$}")).collect();
        let rows: Vec<String> = numbers.chunks(size.width()).map(|row| row.join(" ")).collect();
        Some(format!("Borders divide the board into these regions:\n{}", rows.join("\n")))
    }

    /// Like "Notes: column 1 row 2: 45; column 3 row 2: 7.", for the cells whose `field` is not as it was `before`.
    fn by_cell(&self, title: &str, field: Field, before: Option<&Self>) -> Option<String> {
        let entry = |cell: Cell| {
            let (text, old) = (self.field(cell, field), before.and_then(|before| before.field(cell, field)));
            let has_left = before.is_some_and(|before| before.sight(cell) != self.sight(cell));
            match text {
                _ if text == old => None,
                Some(text) => Some(format!("{}: {text}", place(cell))),
                // What went with its tile needs no mention.
                None if has_left => None,
                None => Some(format!("{}: none", place(cell))),
            }
        };
        sentence(title, self.position.board.size().cells().filter_map(entry).collect())
    }

    /// That of the cell's look, or else of as much of its floor as can be seen.
    fn field(&self, cell: Cell, field: Field) -> Option<String> {
        let index = self.position.board.size().index(cell);
        let (sight, mut floor) =
            (&self.cells[index].0, self.appearance.floor[index].clone().unwrap_or_default());
        floor.note.take_if(|_| !sight.shows_text_of_floor());
        floor.lines.take_if(|_| !sight.shows_floor());
        let mut look = self.appearance.looks[index].clone();
        if let (Some(own), Some(under)) = (look.border, floor.border) {
            look.border = Some(own.iter().chain(under.iter()).collect());
        }
        field(&look).or_else(|| field(&floor)).filter(|_| !sight.is_hole())
    }

    fn clues(&self, side: Direction) -> Option<String> {
        let (title, line) = match side {
            Direction::Left => ("Clues on the left", "row"),
            Direction::Right => ("Clues on the right", "row"),
            Direction::Up => ("Clues above", "column"),
            _ => ("Clues below", "column"),
        };
        let entry = |(number, clues): (usize, &Vec<Look>)| {
            let words: Vec<String> = clues.iter().filter_map(word_for).collect();
            let between = if words.iter().any(|word| word.contains(' ')) { ", " } else { " " };
            (!words.is_empty()).then(|| format!("{line} {number}: {}", words.join(between)))
        };
        sentence(title, (1..).zip(self.appearance.clues.on(side)).filter_map(entry).collect())
    }

    fn figures(&self) -> String {
        let Position { score, moves, won, over, .. } = self.position;
        let figures = match self.variant.manifest().best {
            Best::Moves | Best::Time if score == 0 => format!("{}.", count(moves, "move")),
            _ => format!("Score {score}, {}.", count(moves, "move")),
        };
        figures
            + match (won, over) {
                (true, true) if self.variant.manifest().keep_playing => " You won. Game over.",
                (true, true) => " You won.",
                (true, false) => " You have won, and may keep playing.",
                (false, true) => " Game over.",
                (false, false) => "",
            }
    }
}

pub(super) fn place(cell: Cell) -> String {
    format!("column {} row {}", cell.x + 1, cell.y + 1)
}

/// A look's lines, unless its word tells them already.
fn unspoken_lines(look: &Look) -> Option<String> {
    let word = word_for(look)?;
    sides(look.lines.filter(|lines| !lines.iter().all(|side| word.contains(side.name()))))
}

fn sides(sides: Option<Sides>) -> Option<String> {
    given(&sides.map(|sides| sides.to_string()))
}

fn sentence(title: &str, entries: Vec<String>) -> Option<String> {
    (!entries.is_empty()).then(|| format!("{title}: {}.", entries.join("; ")))
}

/// Like "Next (action take): 2, 2 / ., 4".
fn panel_box(shown: &PanelBox, manifest: &Manifest) -> String {
    let row = |row: &Vec<Tile>| {
        row.iter().map(|&tile| words::of_tile(tile, manifest)).collect::<Vec<_>>().join(", ")
    };
    let mut text = if shown.title.is_empty() { "Box".to_owned() } else { shown.title.clone() };
    if let Some(action) = &shown.action {
        text += &format!(" (action {action})");
    }
    if shown.tiles.iter().flatten().any(|&tile| tile != EMPTY) {
        text += &format!(": {}", shown.tiles.iter().map(row).collect::<Vec<_>>().join(" / "));
    }
    text
}
