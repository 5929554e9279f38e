//! A position as it is drawn.

use std::sync::Arc;

use super::face::{Face, is_bright};
use super::panel::TileBox;
use crate::diagnostic::Result;
use crate::engine::Direction::{self, Down, Right};
use crate::engine::{Cell, EMPTY, Position, Shape, Size};
use crate::mods::{Look, Sides};
use crate::script::{Appearance, Hook, Script};

/// All that the player may see of a position. Making one calls the mod, so it is made once and kept.
#[derive(Clone, Debug)]
pub struct Scene {
    pub size: Size,
    /// The mod's status line. `None` if it never has one.
    pub status: Option<String>,
    /// The boxes that the mod shows beside the board.
    pub panel: Vec<TileBox>,
    /// The tiles, row by row.
    pub(super) faces: Vec<Face>,
    /// What a tile leaves behind as it slides away.
    pub(super) blank: Face,
    pub(super) style: Style,
    pub(super) has_corners: bool,
    /// Whether the floor only fences cells in, and so leaves their colours to the host.
    is_floor_a_fence: bool,
    sites: Vec<Site>,
    /// For each side, and each row or column there.
    clues: [Vec<Vec<Face>>; 4],
}

/// What a mod says about how all of its positions are drawn.
#[derive(Clone, Debug)]
pub(super) struct Style {
    pub shape: Shape,
    pub gap: bool,
    pub click_margin: bool,
    pub symbols: Arc<[char]>,
    pub has_pencil: bool,
    pub has_art: bool,
    pub has_clues: bool,
    /// Whether a hook makes up labels, so that wider ones may come.
    pub has_looks: bool,
    /// Whether tiles merge, so that their numbers will grow.
    pub merges: bool,
    /// The columns of the widest label in `[tiles]`.
    pub widest_listed: usize,
}

/// The parts of a cell that stay put while tiles slide.
#[derive(Clone, Debug)]
struct Site {
    floor: Option<Face>,
    border: Sides,
    is_hole: bool,
    is_empty: bool,
}

impl Scene {
    /// Asks the mod how `position` looks. Also tells whether its hooks worked; the scene does without any that
    /// did not.
    pub fn new(script: &Script, position: &Position) -> (Self, Result<()>) {
        let (manifest, tiles) = (script.variant().manifest(), position.board.tiles());
        let Appearance { looks, floor, clues, panel, status, drawn } = script.appearance(position);
        let is_backdrop =
            floor.iter().all(|floor| floor.as_ref().and_then(|floor| floor.bg).is_some_and(is_bright));
        let plain = |look: &Look| Face::new(EMPTY, look, manifest);
        let site = |index: usize| {
            let layers = || floor[index].iter().chain([&looks[index]]);
            Site {
                floor: floor[index].as_ref().map(|floor| Face { is_backdrop, ..plain(floor) }),
                border: layers().filter_map(|look| look.border).flat_map(Sides::iter).collect(),
                is_hole: layers().any(|look| look.hole == Some(true)),
                is_empty: tiles[index] == EMPTY,
            }
        };
        let floors = || floor.iter().flatten();
        let mut scene = Self {
            size: position.board.size(),
            status: script.has(Hook::Status).then_some(status),
            panel: panel.into_iter().map(|shown| TileBox::new(shown, manifest)).collect(),
            faces: tiles.iter().zip(&looks).map(|(&tile, look)| Face::new(tile, look, manifest)).collect(),
            blank: Face::listed(EMPTY, manifest),
            style: Style::of(script),
            has_corners: false,
            is_floor_a_fence: floors().any(|floor| floor.border.is_some())
                && floors().all(|floor| floor.bg.is_none() && floor.shade.is_none() && floor.art.is_none()),
            sites: (0..tiles.len()).map(site).collect(),
            clues: Direction::STRAIGHT
                .map(|side| clues.on(side).iter().map(|line| line.iter().map(plain).collect()).collect()),
        };
        let has_corners = scene.all_faces().any(|face| !face.corner.is_empty());
        scene.has_corners = has_corners;
        for cell in scene.size.cells() {
            scene.faces[scene.size.index(cell)].leads_block = scene.leads_block(cell);
        }
        (scene, drawn)
    }

    /// Whether `cell` is not there for the player.
    pub fn is_hole(&self, cell: Cell) -> bool {
        !self.size.contains(cell) || self.site(cell).is_hole
    }

    fn site(&self, cell: Cell) -> &Site {
        &self.sites[self.size.index(cell)]
    }

    pub(super) fn face(&self, cell: Cell) -> &Face {
        &self.faces[self.size.index(cell)]
    }

    pub(super) fn floor(&self, cell: Cell) -> Option<&Face> {
        self.site(cell).floor.as_ref()
    }

    /// The floor, if it decides the colour of `cell`.
    pub(super) fn paving(&self, cell: Cell) -> Option<&Face> {
        self.floor(cell).filter(|_| !self.is_floor_a_fence)
    }

    /// Those of the tiles and of the floor, but for holes.
    pub(super) fn all_faces(&self) -> impl Iterator<Item = &Face> {
        let cells = self.faces.iter().zip(&self.sites).filter(|(_, site)| !site.is_hole);
        cells.flat_map(|(face, site)| site.floor.iter().chain([face]))
    }

    /// Whether there is really no tile, which nothing that is drawn may tell.
    pub(super) fn is_empty(&self, cell: Cell) -> bool {
        self.site(cell).is_empty
    }

    /// For each row or column, its clues on that side, in reading order.
    pub(super) fn clues(&self, side: Direction) -> &[Vec<Face>] {
        &self.clues[side as usize]
    }

    /// The cell on that side, unless it is a hole.
    pub(super) fn neighbour(&self, cell: Cell, side: Direction) -> Option<Cell> {
        self.size.neighbour(cell, side).filter(|&next| !self.is_hole(next))
    }

    /// Whether any edge between cells may need drawing.
    pub(super) fn has_borders_or_joins(&self) -> bool {
        self.sites.iter().any(|site| site.border != Sides::default())
            || self.faces.iter().any(Face::is_joined)
    }

    /// Whether either of the two cells at that edge asks for a border.
    pub(super) fn has_border(&self, cell: Cell, side: Direction) -> bool {
        let asks = |cell: Cell, side: Direction| self.site(cell).border.has(side);
        asks(cell, side) || self.size.neighbour(cell, side).is_some_and(|next| asks(next, side.opposite()))
    }

    /// The cell on that side, if either of the two tiles is joined to the other.
    pub(super) fn joined(&self, cell: Cell, side: Direction) -> Option<Cell> {
        let next = self.neighbour(cell, side)?;
        (self.face(cell).join.has(side) || self.face(next).join.has(side.opposite())).then_some(next)
    }

    /// `cell` and all that are one piece with it. Nothing if it is a hole.
    pub(super) fn piece(&self, cell: Cell) -> Vec<Cell> {
        let (mut piece, mut open) = (Vec::new(), Vec::from_iter((!self.is_hole(cell)).then_some(cell)));
        let mut is_found = vec![false; self.size.area()];
        while let Some(cell) = open.pop() {
            if !std::mem::replace(&mut is_found[self.size.index(cell)], true) {
                piece.push(cell);
                open.extend(Direction::STRAIGHT.into_iter().filter_map(|side| self.joined(cell, side)));
            }
        }
        piece
    }

    fn leads_block(&self, cell: Cell) -> bool {
        let leads_on =
            |first, then| self.joined(cell, first).and_then(|next| self.joined(next, then)).is_some();
        self.face(cell).is_joined() && leads_on(Right, Down) && leads_on(Down, Right)
    }
}

impl Style {
    fn of(script: &Script) -> Self {
        let manifest = script.variant().manifest();
        let drawn = manifest.tiles.iter().filter(|(_, look)| look.hole != Some(true));
        let listed = drawn.map(|(&tile, look)| Face::new(tile, look, manifest).label.width());
        Self {
            shape: manifest.shape,
            gap: manifest.gap,
            click_margin: manifest.click_margin,
            symbols: manifest.symbols.as_slice().into(),
            has_pencil: manifest.pencil.is_some(),
            has_art: !manifest.art.is_empty(),
            has_clues: script.has(Hook::Clue),
            has_looks: script.has(Hook::Look),
            merges: script.merges(),
            widest_listed: listed.max().unwrap_or(0),
        }
    }
}
