//! What the packed world has learnt from the engine and the mod.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::tables::{Slid, Slides, Worths};
use crate::bot::features;
use crate::bot::ranks::Ranks;
use crate::diagnostic::Result;
use crate::engine::{
    Board, Cell, Dice, Direction, Draft, EMPTY, Odds, Piece, Position, Purpose, Rules, Size, Slide, Tile,
    slide_line,
};
use crate::script::{Access, Script};

/// Stands for the largest tile where there is none, and loses to any that comes.
pub(super) const NO_TILE: Tile = Tile::MIN;

/// What the hooks answer while the largest tile is `max`.
#[derive(Clone, Default)]
pub(super) struct AtMax {
    max: Tile,
    pub odds: Option<Rc<Odds>>,
    /// The code of each of the odds' tiles, and the tile or [`NO_TILE`].
    pub spawned: Rc<[(u8, Tile)]>,
    pub win: bool,
    pub lose: bool,
}

pub(super) struct Answers {
    pub script: Rc<Script>,
    pub size: Size,
    /// Set when an answer could not be had or would not fit. All results since are worthless.
    pub unsound: bool,
    /// By code; 0 is the empty cell.
    tiles: Vec<Tile>,
    /// By direction. On a square board, columns use the rows' tables.
    slides: [Slides; 4],
    /// By the length of the line, less one.
    worths: Vec<Worths>,
    column_offset: usize,
    ranks: Rc<Ranks>,
    by_max: FxHashMap<Tile, AtMax>,
    /// The answers last asked for. They start as those for a `max` which no board has.
    current: AtMax,
}

fn no_worths(size: Size) -> Vec<Worths> {
    (0..size.width().max(size.height())).map(|_| Worths::default()).collect()
}

impl Answers {
    pub fn new(script: Rc<Script>, size: Size) -> Self {
        Self {
            script,
            size,
            unsound: false,
            tiles: vec![EMPTY],
            slides: Default::default(),
            worths: no_worths(size),
            column_offset: usize::from(size.width() != size.height()),
            ranks: Rc::default(),
            by_max: FxHashMap::default(),
            current: AtMax::default(),
        }
    }

    pub fn rank_by(&mut self, ranks: &Rc<Ranks>) {
        if !Rc::ptr_eq(&self.ranks, ranks) && self.ranks != *ranks {
            self.worths = no_worths(self.size);
        }
        self.ranks = ranks.clone();
    }

    pub fn code(&mut self, Piece { tile, tag }: Piece) -> u8 {
        self.unsound |= tag != 0;
        if let Some(code) = self.tiles.iter().position(|&known| known == tile) {
            return code as u8;
        }
        if self.tiles.len() > usize::from(u8::MAX) {
            self.unsound = true;
            return 0;
        }
        self.tiles.push(tile);
        (self.tiles.len() - 1) as u8
    }

    #[inline(always)]
    pub fn piece(&self, code: u8) -> Piece {
        Piece::plain(self.tiles[usize::from(code)])
    }

    /// The direction whose table serves for this one.
    #[inline(always)]
    pub fn slide_table(&self, direction: Direction) -> usize {
        direction as usize & (1 | self.column_offset << 1)
    }

    /// `side` is that of the grid.
    #[inline(always)]
    pub fn slide(&mut self, table: usize, line: u64, side: usize) -> Slid {
        match self.slides[table % 4].small(line, side) {
            Some(slid) => slid,
            None => self.other_slide(table, line, side),
        }
    }

    #[inline(never)]
    fn other_slide(&mut self, table: usize, line: u64, side: usize) -> Slid {
        self.slides[table].hashed(line).unwrap_or_else(|| self.learn_slide(line, Direction::ALL[table], side))
    }

    #[inline(always)]
    pub fn worth(&mut self, line: u64, length: usize, side: usize) -> i64 {
        self.worths[length - 1].small(line, side).unwrap_or_else(|| self.other_worth(line, length, side))
    }

    #[inline(never)]
    fn other_worth(&mut self, line: u64, length: usize, side: usize) -> i64 {
        self.worths[length - 1].hashed(line).unwrap_or_else(|| self.learn_worth(line, length, side))
    }

    #[inline(always)]
    pub fn at_max(&mut self, max: Tile) -> &AtMax {
        if self.current.max != max {
            self.change_max(max);
        }
        &self.current
    }

    fn unpack(&self, line: u64, length: usize) -> Vec<Piece> {
        line.to_le_bytes()[..length].iter().map(|&code| self.piece(code)).collect()
    }

    /// Asks the mod about a scratch game with this largest tile. The answer holds for every game,
    /// or every game with that tile, as long as the mod touched no more than is `allowed`.
    fn ask<T>(
        &mut self,
        max: Tile,
        allowed: Access,
        question: impl FnOnce(&Script, &Position) -> Result<T>,
    ) -> Option<T> {
        if self.unsound {
            return None;
        }
        let mut scratch = Position::new(Board::empty(self.size), Dice::default());
        scratch.board.put(Cell::default(), Piece::plain(if max == NO_TILE { EMPTY } else { max }));
        let script = &*self.script;
        let (answer, touched) =
            script.track_access(|| script.with_budget(Purpose::Probe, || question(script, &scratch)));
        self.unsound |= answer.is_err() || touched > allowed;
        answer.ok()
    }

    #[cold]
    fn learn_slide(&mut self, line: u64, direction: Direction, side: usize) -> Slid {
        let length = if direction.is_vertical() { self.size.height() } else { self.size.width() };
        let (mut pieces, mut points) = (self.unpack(line, length), 0);
        let turn = |pieces: &mut [Piece]| {
            if direction.is_forward() {
                pieces.reverse()
            }
        };
        turn(&mut pieces);
        self.ask(NO_TILE, Access::Nothing, |script, scratch| {
            slide_line(&mut pieces, Slide::default(), script, scratch, |_, _, merge| {
                points += merge.map_or(0, |merge| merge.points)
            })
        });
        turn(&mut pieces);
        let max =
            pieces.iter().map(|piece| piece.tile).filter(|&tile| tile != EMPTY).max().unwrap_or(NO_TILE);
        let slid = Slid {
            line: pieces.iter().rfold(0, |line, &piece| line << 8 | u64::from(self.code(piece))),
            points,
            max,
        };
        self.slides[direction as usize].insert(line, side, slid);
        slid
    }

    #[cold]
    fn learn_worth(&mut self, line: u64, length: usize, side: usize) -> i64 {
        let worth = features::of_line(self.unpack(line, length).into_iter(), &self.ranks);
        self.worths[length - 1].insert(line, side, worth);
        worth
    }

    #[inline(never)]
    fn change_max(&mut self, max: Tile) {
        if let Some(known) = self.by_max.get(&max) {
            self.current = known.clone();
        } else {
            let answers = self.ask(max, Access::MaxTile, |script, scratch| {
                Ok((script.spawn(&mut Draft::new(scratch))?, script.win(scratch)?, script.lose(scratch)?))
            });
            let (odds, win, lose) = answers.unwrap_or_default();
            let tiles = odds.iter().flat_map(|odds| odds.tiles());
            let spawned = tiles
                .map(|&tile| (self.code(Piece::plain(tile)), if tile == EMPTY { NO_TILE } else { tile }))
                .collect();
            self.current = AtMax { max, odds, spawned, win, lose };
            self.by_max.insert(max, self.current.clone());
        }
    }
}
