//! The packed model's cache of what the engine and the mod have answered.
//!
//! Looking lines up is most of a turn, and waiting for memory is most of that. So a *small* line, of at most five
//! cells with codes below 16, is its own index into a table of small entries. Other lines are hashed. The parameter
//! `side` is always the side of the line's grid, and a constant.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::bot::heuristic::Ranks;
use crate::diagnostic::Result;
use crate::engine::{
    Board, Cell, Dice, Direction, Draft, EMPTY, Odds, Piece, Position, Purpose, Rules, Size, Slide, Tile,
    slide_line,
};
use crate::script::{Access, Script};

/// The largest tile of an empty board. It is less than any real tile.
pub(super) const NO_TILE: Tile = Tile::MIN;

/// What the hooks answer while the largest tile is `max`.
#[derive(Clone, Default)]
pub(super) struct HookAnswers {
    max: Tile,
    pub odds: Option<Rc<Odds>>,
    /// For each tile of the odds, its code and the tile itself. An empty cell is [`NO_TILE`].
    pub spawned: Rc<[(u8, Tile)]>,
    pub win: bool,
    pub lose: bool,
}

pub(super) struct Cache {
    pub script: Rc<Script>,
    pub size: Size,
    /// Set when an answer could not be cached or would not fit. The results since then must be thrown away.
    pub is_invalid: bool,
    /// The tile of each code. Code 0 is the empty cell.
    tiles: Vec<Tile>,
    /// One table for each direction. On a square board, columns use the rows' tables.
    slides: [Slides; 4],
    /// The heuristic values, in one table for each length of line.
    values: Vec<LineValues>,
    column_offset: usize,
    ranks: Rc<Ranks>,
    by_max: FxHashMap<Tile, HookAnswers>,
    /// The last entry of `by_max` that was used. At first its `max` is one that no board has.
    current: HookAnswers,
}

fn no_values(size: Size) -> Vec<LineValues> {
    (0..size.width().max(size.height())).map(|_| LineValues::default()).collect()
}

impl Cache {
    pub fn new(script: Rc<Script>, size: Size) -> Self {
        Self {
            script,
            size,
            is_invalid: false,
            tiles: vec![EMPTY],
            slides: Default::default(),
            values: no_values(size),
            column_offset: usize::from(size.width() != size.height()),
            ranks: Rc::default(),
            by_max: FxHashMap::default(),
            current: HookAnswers::default(),
        }
    }

    pub fn set_ranks(&mut self, ranks: &Rc<Ranks>) {
        if !Rc::ptr_eq(&self.ranks, ranks) && self.ranks != *ranks {
            self.values = no_values(self.size);
        }
        self.ranks = ranks.clone();
    }

    pub fn code(&mut self, Piece { tile, tag }: Piece) -> u8 {
        self.is_invalid |= tag != 0;
        if let Some(code) = self.tiles.iter().position(|&known| known == tile) {
            return code as u8;
        }
        if self.tiles.len() > usize::from(u8::MAX) {
            self.is_invalid = true;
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

    #[inline(always)]
    pub fn slide(&mut self, table: usize, line: u64, side: usize) -> SlidLine {
        match self.slides[table % 4].small(line, side) {
            Some(slid) => slid,
            None => self.other_slide(table, line, side),
        }
    }

    #[inline(never)]
    fn other_slide(&mut self, table: usize, line: u64, side: usize) -> SlidLine {
        self.slides[table]
            .hashed(line)
            .unwrap_or_else(|| self.compute_slide(line, Direction::ALL[table], side))
    }

    #[inline(always)]
    pub fn value(&mut self, line: u64, length: usize, side: usize) -> i64 {
        self.values[length - 1].small(line, side).unwrap_or_else(|| self.other_value(line, length, side))
    }

    #[inline(never)]
    fn other_value(&mut self, line: u64, length: usize, side: usize) -> i64 {
        self.values[length - 1].hashed(line).unwrap_or_else(|| self.compute_value(line, length, side))
    }

    #[inline(always)]
    pub fn hook_answers(&mut self, max: Tile) -> &HookAnswers {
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
        if self.is_invalid {
            return None;
        }
        let mut scratch = Position::new(Board::empty(self.size), Dice::default());
        scratch.board.put(Cell::default(), Piece::plain(if max == NO_TILE { EMPTY } else { max }));
        let script = &*self.script;
        let (answer, touched) =
            script.track_access(|| script.with_budget(Purpose::Probe, || question(script, &scratch)));
        self.is_invalid |= answer.is_err() || touched > allowed;
        answer.ok()
    }

    #[cold]
    fn compute_slide(&mut self, line: u64, direction: Direction, side: usize) -> SlidLine {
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
        let slid = SlidLine {
            line: pieces.iter().rfold(0, |line, &piece| line << 8 | u64::from(self.code(piece))),
            points,
            max,
        };
        self.slides[direction as usize].insert(line, side, slid);
        slid
    }

    #[cold]
    fn compute_value(&mut self, line: u64, length: usize, side: usize) -> i64 {
        let value = self.ranks.line_value(self.unpack(line, length).into_iter(), &[]);
        self.values[length - 1].insert(line, side, value);
        value
    }

    #[inline(never)]
    fn change_max(&mut self, max: Tile) {
        if let Some(known) = self.by_max.get(&max) {
            self.current = known.clone();
        } else {
            let cache = self.ask(max, Access::MaxTile, |script, scratch| {
                Ok((script.spawn(&mut Draft::new(scratch))?, script.win(scratch)?, script.lose(scratch)?))
            });
            let (odds, win, lose) = cache.unwrap_or_default();
            let tiles = odds.iter().flat_map(|odds| odds.tiles());
            let spawned = tiles
                .map(|&tile| (self.code(Piece::plain(tile)), if tile == EMPTY { NO_TILE } else { tile }))
                .collect();
            self.current = HookAnswers { max, odds, spawned, win, lose };
            self.by_max.insert(max, self.current.clone());
        }
    }
}

const MAX_SMALL_LINE: usize = 5;
/// The bits that a small line may have: the low half of each byte.
const SMALL_CODES: u64 = 0x0f_0f0f_0f0f;
const INDEX_BITS: usize = 4 * MAX_SMALL_LINE;
/// The bits of an entry beside its index can number this many results.
const MAX_RESULTS: usize = (1 << (32 - INDEX_BITS)) - 1;

/// A hash table that gets this big starts again: on a big board, lines hardly ever repeat.
const MAX_HASHED_LINES: usize = 100_000;

/// The index of a small line. The third cell goes in the lowest bits, because the ends of a line are often empty or
/// holes, and so lines that differ in the middle should lie close together.
#[inline(always)]
fn index(line: u64, side: usize) -> Option<usize> {
    let is_small = side <= MAX_SMALL_LINE && line & !SMALL_CODES == 0;
    is_small.then_some((line >> 16 | line << 4) as usize % (1 << INDEX_BITS))
}

/// The inverse of [`index`], for the index in the low bits of `entry`.
#[inline(always)]
fn line_at(entry: u32) -> u64 {
    let index = u64::from(entry) % (1 << INDEX_BITS);
    (index << 16 | index >> 4) & SMALL_CODES
}

/// The answers for small lines by index, where 0 means unknown, and the other answers by line.
struct Table<Small, Other> {
    /// It grows as it is needed.
    small: Vec<Small>,
    hashed: FxHashMap<u64, Other>,
}

impl<Small, Other> Default for Table<Small, Other> {
    fn default() -> Self {
        Self { small: Vec::new(), hashed: FxHashMap::default() }
    }
}

impl<Small: Copy + Default, Other: Copy> Table<Small, Other> {
    #[inline(always)]
    fn small(&self, line: u64, side: usize) -> Option<Small> {
        self.small.get(index(line, side)?).copied()
    }

    fn hashed(&self, line: u64) -> Option<Other> {
        self.hashed.get(&line).copied()
    }

    fn insert_small(&mut self, index: usize, answer: Small) {
        if index >= self.small.len() {
            self.small.resize((index + 1).next_power_of_two(), Small::default());
        }
        self.small[index] = answer;
    }

    fn insert_hashed(&mut self, line: u64, answer: Other) {
        if self.hashed.len() == MAX_HASHED_LINES {
            self.hashed.clear();
        }
        self.hashed.insert(line, answer);
    }
}

/// A line after a slide.
#[derive(Clone, Copy)]
pub(super) struct SlidLine {
    pub line: u64,
    pub points: i64,
    pub max: Tile,
}

/// The slides in one direction.
#[derive(Default)]
struct Slides {
    /// A small entry has the index of the line after the slide, and above that a place in `results`, from 1.
    table: Table<u32, SlidLine>,
    /// Points, and the largest tile.
    results: IndexSet<(i64, Tile)>,
}

impl Slides {
    #[inline(always)]
    pub fn small(&self, line: u64, side: usize) -> Option<SlidLine> {
        let entry = self.table.small(line, side)?;
        let &(points, max) = self.results.get_index((entry as usize >> INDEX_BITS).wrapping_sub(1))?;
        Some(SlidLine { line: line_at(entry), points, max })
    }

    pub fn hashed(&self, line: u64) -> Option<SlidLine> {
        self.table.hashed(line)
    }

    pub fn insert(&mut self, line: u64, side: usize, slid: SlidLine) {
        match (index(line, side), index(slid.line, side)) {
            (Some(before), Some(after)) if self.results.len() < MAX_RESULTS => {
                let (result, _) = self.results.insert_full((slid.points, slid.max));
                self.table.insert_small(before, ((result + 1) << INDEX_BITS | after) as u32);
            }
            _ => self.table.insert_hashed(line, slid),
        }
    }
}

/// The heuristic values of the lines of one length.
#[derive(Default)]
struct LineValues(Table<i32, i64>);

impl LineValues {
    #[inline(always)]
    pub fn small(&self, line: u64, side: usize) -> Option<i64> {
        self.0.small(line, side).filter(|&value| value != 0).map(i64::from)
    }

    pub fn hashed(&self, line: u64) -> Option<i64> {
        self.0.hashed(line)
    }

    pub fn insert(&mut self, line: u64, side: usize, value: i64) {
        match (index(line, side), i32::try_from(value)) {
            (Some(index), Ok(small)) if small != 0 => self.0.insert_small(index, small),
            _ => self.0.insert_hashed(line, value),
        }
    }
}
