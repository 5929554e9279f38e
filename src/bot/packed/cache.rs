//! The packed model's cache of what the engine and the mod have answered.
//!
//! Looking lines up is most of a turn, and waiting for memory is most of that. So a *small* line, of at most five
//! cells with codes below 16, is its own index into a table of small entries. Other lines are hashed. The parameter
//! `side` is always the side of the line's grid, and a constant.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::grid::{Line, code_at, line_with};
use crate::bot::heuristic::Ranks;
use crate::diagnostic::Result;
use crate::engine::{
    Board, Cell, Dice, Direction, Draft, EMPTY, MAX_NUMBER, Odds, Piece, Position, Purpose, Rules, Size,
    Slide, Tile, slide_line,
};
use crate::script::{Access, Script};

/// A tile with its code in the lowest byte. These compare as their tiles do, except that an empty cell is the least.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CodedTile(u64);

impl CodedTile {
    pub const NONE: Self = Self(0);
    /// It is greater than any tile, so a grid's largest tile shows whether the slide of any line was unknown.
    pub const UNKNOWN: Self = Self(u64::MAX);
    /// It makes every tile positive.
    const OFFSET: Tile = MAX_NUMBER + 1;

    pub fn code(self) -> u8 {
        self.0 as u8
    }

    pub fn tile(self) -> Tile {
        if self == Self::NONE { EMPTY } else { (self.0 / CODES) as Tile - Self::OFFSET }
    }
}

/// A line or a grid after a slide, with the points and its largest tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Slid<Cells> {
    pub cells: Cells,
    pub points: i64,
    pub max: CodedTile,
}

/// What the hooks answer for one largest tile.
pub(super) struct HookAnswers {
    pub odds: Option<Odds>,
    /// The tiles of the odds.
    pub spawned: Vec<CodedTile>,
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
    /// A small entry has the line after the slide, and above that the slide's place in `results`.
    slides: [Table<u32, Slid<Line>>; 4],
    /// The points and the largest tile of the small slides. Place 0 and the free places have an unknown one.
    results: Box<[(i64, CodedTile); MAX_RESULTS]>,
    /// The heuristic values, in one table for each length of line.
    values: [Table<i32, i64>; 8],
    column_offset: usize,
    ranks: Rc<Ranks>,
    /// By the code of the largest tile.
    hook_answers: Box<[Option<HookAnswers>; CODES as usize]>,
}

impl Cache {
    pub fn new(script: Rc<Script>, size: Size) -> Self {
        Self {
            script,
            size,
            is_invalid: false,
            tiles: vec![EMPTY],
            slides: Default::default(),
            results: Box::new([(0, CodedTile::UNKNOWN); _]),
            values: Default::default(),
            column_offset: usize::from(size.width() != size.height()),
            ranks: Rc::default(),
            hook_answers: Box::new([const { None }; _]),
        }
    }

    pub fn set_ranks(&mut self, ranks: &Rc<Ranks>) {
        if !Rc::ptr_eq(&self.ranks, ranks) && self.ranks != *ranks {
            self.values = Default::default();
        }
        self.ranks = ranks.clone();
    }

    pub fn encode(&mut self, Piece { tile, tag }: Piece) -> CodedTile {
        let code = self.tiles.iter().position(|&known| known == tile).unwrap_or_else(|| {
            self.tiles.push(tile);
            self.tiles.len() - 1
        }) as u64;
        self.is_invalid |= tag != 0 || code >= CODES;
        CodedTile(if code == 0 || code >= CODES {
            0
        } else {
            (tile + CodedTile::OFFSET) as u64 * CODES + code
        })
    }

    /// The pieces in the first `length` cells of `line`.
    #[inline(always)]
    pub fn pieces(&self, line: Line, length: usize) -> impl Iterator<Item = Piece> {
        (0..length).map(move |x| Piece::plain(self.tiles[usize::from(code_at(line, x))]))
    }

    /// The direction whose table serves for this one.
    #[inline(always)]
    pub fn slide_table(&self, direction: Direction) -> usize {
        direction as usize & (1 | self.column_offset << 1)
    }

    /// Looks up the slides of small lines. Any line that is unknown gives an empty one and [`CodedTile::UNKNOWN`].
    #[inline(always)]
    pub fn small_slides(&self, table: usize, side: usize) -> Option<impl Fn(Line) -> Slid<Line>> {
        let entries = self.slides[table % 4].small.get(..1 << (4 * side.min(MAX_SMALL_LINE)))?;
        Some(move |line| {
            let entry =
                index(line, side).and_then(|index| entries.get(index)).map_or(0, |&entry| entry as usize);
            let (points, max) = self.results[entry >> SMALL_BITS];
            Slid { cells: (entry % entries.len()) as Line, points, max }
        })
    }

    #[inline(always)]
    pub fn slide(&mut self, table: usize, line: Line, side: usize) -> Slid<Line> {
        (self.small_slides(table, side).map(|look_up| look_up(line)))
            .filter(|slid| slid.max != CodedTile::UNKNOWN)
            .or_else(|| self.slides[table].hashed.get(&line).copied())
            .unwrap_or_else(|| self.compute_slide(table, line, side))
    }

    #[inline(always)]
    pub fn value(&mut self, line: Line, length: usize, side: usize) -> i64 {
        match index(line, side).and_then(|index| self.values[length - 1].small.get(index)) {
            None | Some(0) => self.other_value(line, length, side),
            Some(&value) => value.into(),
        }
    }

    #[inline(always)]
    pub fn hook_answers(&mut self, max: CodedTile) -> &HookAnswers {
        if self.hook_answers[usize::from(max.code())].is_none() {
            self.ask_hooks(max);
        }
        self.hook_answers[usize::from(max.code())].as_ref().expect("they have been asked")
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
        scratch.board.put(Cell::default(), Piece::plain(max));
        let script = &*self.script;
        let (answer, touched) =
            script.track_access(|| script.with_budget(Purpose::Probe, || question(script, &scratch)));
        self.is_invalid |= answer.is_err() || touched > allowed;
        answer.ok()
    }

    #[cold]
    fn compute_slide(&mut self, table: usize, line: Line, side: usize) -> Slid<Line> {
        let direction = Direction::ALL[table];
        let length = if direction.is_vertical() { self.size.height() } else { self.size.width() };
        let (mut pieces, mut points) = (Vec::from_iter(self.pieces(line, length)), 0);
        if direction.is_forward() {
            pieces.reverse();
        }
        self.ask(EMPTY, Access::Nothing, |script, scratch| {
            slide_line(&mut pieces, Slide::default(), script, scratch, |_, _, merge| {
                points += merge.map_or(0, |merge| merge.points)
            })
        });
        let mut slid = Slid { cells: 0, points, max: CodedTile::NONE };
        for (nth, piece) in pieces.into_iter().enumerate() {
            let (tile, x) = (self.encode(piece), if direction.is_forward() { length - 1 - nth } else { nth });
            (slid.cells, slid.max) = (slid.cells | line_with(x, tile.code()), slid.max.max(tile));
        }
        let fits = |result: (i64, CodedTile)| result == (points, slid.max) || result.1 == CodedTile::UNKNOWN;
        if let Some(index) = index(line, side)
            && slid.cells < SMALL_LINES
            && let Some(place) = (1..MAX_RESULTS).find(|&place| fits(self.results[place]))
        {
            self.results[place] = (points, slid.max);
            self.slides[table].insert_small(index, side, (place as u32) << SMALL_BITS | slid.cells as u32);
        } else {
            self.slides[table].insert_hashed(line, slid);
        }
        slid
    }

    #[inline(never)]
    fn other_value(&mut self, line: Line, length: usize, side: usize) -> i64 {
        if let Some(&value) = self.values[length - 1].hashed.get(&line) {
            return value;
        }
        let value = self.ranks.line_value(self.pieces(line, length), &[]);
        match (index(line, side), i32::try_from(value)) {
            (Some(index), Ok(small)) if small != 0 => {
                self.values[length - 1].insert_small(index, length, small)
            }
            _ => self.values[length - 1].insert_hashed(line, value),
        }
        value
    }

    #[cold]
    fn ask_hooks(&mut self, max: CodedTile) {
        let answers = self.ask(max.tile(), Access::MaxTile, |script, scratch| {
            Ok((script.spawn(&mut Draft::new(scratch))?, script.win(scratch)?, script.lose(scratch)?))
        });
        let (odds, win, lose) = answers.unwrap_or_default();
        let tiles = odds.iter().flat_map(|odds| odds.tiles());
        let spawned = tiles.map(|&tile| self.encode(Piece::plain(tile))).collect();
        let odds = odds.map(Rc::unwrap_or_clone);
        self.hook_answers[usize::from(max.code())] = Some(HookAnswers { odds, spawned, win, lose });
    }
}

const CODES: u64 = 1 << u8::BITS;
pub(super) const MAX_SMALL_LINE: usize = 5;
const SMALL_BITS: usize = 4 * MAX_SMALL_LINE;
const SMALL_LINES: Line = 1 << SMALL_BITS;
/// The bits of an entry beside its line can number this many results.
const MAX_RESULTS: usize = 1 << (32 - SMALL_BITS);
/// A hash table that gets this big starts again: on a big board, lines hardly ever repeat.
const MAX_HASHED_LINES: usize = 100_000;

/// The index of a small line. Of five cells the third goes in the lowest bits, because the ends of a line are often
/// empty or holes, and so lines that differ in the middle should lie close together.
#[inline(always)]
fn index(line: Line, side: usize) -> Option<usize> {
    let middle_first = line & !0xffff | Line::from((line as u16).swap_bytes());
    let index = if side == MAX_SMALL_LINE { middle_first } else { line };
    (side <= MAX_SMALL_LINE && line < SMALL_LINES).then_some(index as usize)
}

/// The answers for small lines by index, where 0 means unknown, and the other answers by line.
#[derive(Default)]
struct Table<Small, Other> {
    /// It is empty until it is needed.
    small: Vec<Small>,
    hashed: FxHashMap<Line, Other>,
}

impl<Small: Copy + Default, Other: Copy> Table<Small, Other> {
    fn insert_small(&mut self, index: usize, length: usize, answer: Small) {
        if self.small.is_empty() {
            self.small = vec![Small::default(); 1 << (4 * length.max(4))];
        }
        self.small[index] = answer;
    }

    fn insert_hashed(&mut self, line: Line, answer: Other) {
        if self.hashed.len() == MAX_HASHED_LINES {
            self.hashed.clear();
        }
        self.hashed.insert(line, answer);
    }
}
