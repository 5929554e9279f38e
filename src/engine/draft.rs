//! A copy of a position, on which the rules play one input.

use super::motion::{Recorder, Tracker};
use super::{
    Cell, Dice, Direction, EMPTY, MAX_NUMBER, Merge, Motion, Odds, Piece, Position, Slide, Sliding, State,
    Tile, slide_line,
};
use crate::diagnostic::{Diagnostic, Result};

/// How often one input may call `game:frame()`.
const MAX_FRAMES: usize = 10_000;
/// The initial capacity of a slide's list of travels, which spares a small board any reallocation.
const USUAL_TRAVELS: usize = 16;

/// A position that the rules are changing. If a hook fails, the draft is dropped and the game is unchanged.
#[derive(Clone, Debug)]
pub struct Draft {
    /// The position as it is so far.
    pub position: Position,
    /// Whether the rules have asked that this turn runs no `spawn`.
    pub skips_spawn: bool,
    /// Whether the rules have asked that this turn is not counted as a move.
    pub skips_count: bool,
    /// The latest slide of this turn that changed anything.
    slid: Option<(Direction, Vec<Travel>)>,
    recorder: Option<Box<Recorder>>,
    /// How many frames have ended, recorded or not. It is `None` during `setup`, where frames are ignored.
    frames: Option<usize>,
    /// The arguments of [`with_reroll`](Self::with_reroll).
    reroll: Option<(Dice, Dice)>,
}

/// What a slide did to one tile.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    /// The tile as it was before the slide.
    pub piece: Piece,
    /// Where it began.
    pub from: Cell,
    /// Where it ended.
    pub to: Cell,
    /// Whether it merged into the tile there.
    pub merged: bool,
}

impl Draft {
    /// A draft that records no animation.
    pub fn new(position: &Position) -> Self {
        Self {
            position: position.clone(),
            skips_spawn: false,
            skips_count: false,
            slid: None,
            recorder: None,
            frames: Some(0),
            reroll: None,
        }
    }

    /// A draft for the `setup` hook.
    pub fn for_setup(position: &Position) -> Self {
        Self { frames: None, ..Self::new(position) }
    }

    /// A draft that records its [animation](Self::into_motion).
    pub fn recorded(position: &Position) -> Self {
        Self { recorder: Some(Box::new(Recorder::new(&position.board))), ..Self::new(position) }
    }

    /// Makes a recorded draft keep more frames than anyone would watch.
    pub(super) fn with_every_frame(mut self) -> Self {
        self.recorder.iter_mut().for_each(|recorder| recorder.keeps_every_frame = true);
        self
    }

    /// Replaces a single roll: the one that is made when the game's dice equal `at` is made with `other`
    /// instead. Comparing the outcomes shows what that roll decides.
    pub fn with_reroll(self, at: Dice, other: Dice) -> Self {
        Self { reroll: Some((at, other)), ..self }
    }

    /// The dice to use for the next roll.
    #[inline]
    pub fn dice(&mut self) -> &mut Dice {
        match &mut self.reroll {
            Some((at, other)) if *at == self.position.dice => {
                self.position.dice.bits();
                other
            }
            _ => &mut self.position.dice,
        }
    }

    /// The recorded animation. `end` is the final position, and must have this draft's board.
    pub fn into_motion(self, end: &Position) -> Motion {
        self.recorder.map(|recorder| recorder.finish(end)).unwrap_or_default()
    }

    /// Whether the next frame would be recorded.
    pub fn keeps_frame(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.has_room())
    }

    /// Ends a stage of the animation. `state` is `game.state`, if a running hook has a newer one than the
    /// draft.
    pub fn end_frame(&mut self, state: Option<State>) -> Result<()> {
        self.frames = self.frames.map(|frames| frames + 1);
        if self.frames > Some(MAX_FRAMES) {
            return Err(Diagnostic::new(format!("one input has ended more than {MAX_FRAMES} frames"))
                .help("call `game:frame()` once for each stage that the player should see"));
        }
        if let Some(recorder) = self.recorder.as_mut().filter(|recorder| recorder.has_room()) {
            let state = state.unwrap_or_else(|| self.position.state.clone());
            recorder.end_frame(Position { state, ..self.position.clone() });
        }
        Ok(())
    }

    /// Gives the player a message about this input, in place of any earlier one.
    pub fn say(&mut self, text: String) {
        if let Some(recorder) = &mut self.recorder {
            recorder.said = Some(text).filter(|text| !text.is_empty());
        }
    }

    /// Has the player's cursor put on `cell` after this input.
    pub fn move_cursor(&mut self, cell: Cell) {
        if let Some(recorder) = &mut self.recorder {
            recorder.cursor = Some(cell);
        }
    }

    /// The latest slide of this turn that changed anything. Its travels go line by line, from the leading
    /// edge.
    pub fn slid(&self) -> Option<&(Direction, Vec<Travel>)> {
        self.slid.as_ref()
    }

    #[inline]
    fn track(&mut self, change: impl Fn(&mut Tracker)) {
        if let Some(recorder) = &mut self.recorder {
            recorder.track(change);
        }
    }

    /// Puts a new tile on `cell`, without a tag.
    pub fn set(&mut self, cell: Cell, tile: Tile) {
        if self.position.board.get(cell) != tile {
            self.track(|tracker| tracker.replace(cell));
        }
        self.position.board.put(cell, Piece::plain(tile));
    }

    /// Gives the tile on `cell` a tag. Fails if the cell is empty.
    pub fn set_tag(&mut self, cell: Cell, tag: i64) -> Result<()> {
        let board = &mut self.position.board;
        board.put(cell, Piece::new(board.get(cell), tag)?);
        Ok(())
    }

    /// Moves a tile, replacing whatever is on `to`.
    pub fn move_tile(&mut self, from: Cell, to: Cell) {
        if from != to {
            let board = &mut self.position.board;
            board.put(to, board.piece(from));
            board.put(from, Piece::NONE);
            self.track(|tracker| tracker.travel(from, to));
        }
    }

    /// Exchanges the contents of two cells.
    pub fn swap(&mut self, a: Cell, b: Cell) {
        let board = &mut self.position.board;
        let held = board.piece(a);
        board.put(a, board.piece(b));
        board.put(b, held);
        self.track(|tracker| tracker.swap(a, b));
    }

    /// Slides every tile and adds the points. Returns whether the board changed.
    pub fn slide(&mut self, rules: &impl Sliding, direction: Direction, how: Slide) -> Result<bool> {
        let (before, size) = (&self.position, self.position.board.size());
        let (mut pieces, mut travels, mut points) = (Vec::with_capacity(size.area()), Vec::new(), 0);
        for line in size.lines(direction) {
            let start = pieces.len();
            before.board.read_line(line, &mut pieces);
            slide_line(&mut pieces[start..], how, rules, before, |from, to, merge| {
                let (from, to) = (line.cell(from), line.cell(to));
                if travels.is_empty() {
                    travels = Vec::with_capacity(size.area().min(USUAL_TRAVELS));
                }
                travels.push(Travel { piece: before.board.piece(from), from, to, merged: merge.is_some() });
                points += merge.map_or(0, |merge| i128::from(merge.points));
                if let Some(recorder) = &mut self.recorder {
                    recorder.track(|tracker| track_travel(tracker, from, to, merge));
                }
            })?;
        }
        self.position.score = add("score", self.position.score, points)?;
        let changed = !travels.is_empty();
        if changed {
            self.position.board.put_lines(direction, &pieces);
            self.slid = Some((direction, travels));
        }
        Ok(changed)
    }

    /// Puts a random tile from `odds` on a random empty cell, if there is one.
    pub fn place(&mut self, odds: &Odds) {
        let empty_cells = self.position.board.count(EMPTY);
        if empty_cells > 0 {
            let (nth, tile) = odds.draw(empty_cells, &mut self.position.dice);
            let cell = self.position.board.nth(EMPTY, nth).expect("drawn below the count");
            self.set(cell, odds.tiles()[tile]);
        }
    }

    /// Adds one to the move count.
    pub fn count_move(&mut self) -> Result<()> {
        self.position.moves = add("moves", self.position.moves, 1)?;
        Ok(())
    }
}

fn track_travel(tracker: &mut Tracker, from: Cell, to: Cell, merge: Option<Merge>) {
    let Some(merge) = merge else { return tracker.travel(from, to) };
    tracker.merge(from, to);
    if merge.piece == Piece::NONE {
        tracker.replace(to);
    }
}

/// Adds to the score or the move count, and fails if the sum is out of range.
fn add(name: &str, count: i64, more: i128) -> Result<i64> {
    let sum = i128::from(count) + more;
    if sum.abs() > i128::from(MAX_NUMBER) {
        return Err(
            Diagnostic::new(format!("`game.{name}` would become {sum}")).help("keep it within ±(2^53 - 1)")
        );
    }
    Ok(sum as i64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::TileEvent::{self, Appeared, Merged, Slid, Vanished};
    use crate::engine::slide::tests::{Adding, position};
    use crate::engine::state::{Table, TableKey, Value};

    const CELLS: [Cell; 3] = [Cell { x: 0, y: 0 }, Cell { x: 1, y: 0 }, Cell { x: 2, y: 0 }];

    fn events(board: &str, turn: impl FnOnce(&mut Draft)) -> Vec<TileEvent> {
        let mut game = Draft::recorded(&position(board));
        turn(&mut game);
        let end = game.position.clone();
        game.into_motion(&end).events
    }

    fn slide_left(game: &mut Draft) {
        game.slide(&Adding, Direction::Left, Slide::default()).unwrap();
    }

    #[test]
    fn many_steps_are_one_slide_and_a_round_trip_is_none() {
        let [a, b, c] = CELLS;
        let walk = |game: &mut Draft, to| {
            game.move_tile(a, b);
            game.swap(b, to);
        };
        assert_eq!(events("2 . .", |game| walk(game, c)), [Slid { from: a, to: c }]);
        assert_eq!(events("2 . .", |game| walk(game, a)), []);
    }

    #[test]
    fn both_tiles_of_a_merge_slide_to_it() {
        let [a, b, c] = CELLS;
        assert_eq!(
            events(". 2 2", slide_left),
            [Slid { from: c, to: a }, Slid { from: b, to: a }, Merged(a)]
        );
    }

    #[test]
    fn a_tile_vanishes_only_where_nothing_takes_its_place() {
        let [a, b, c] = CELLS;
        let gone = [Slid { from: b, to: a }, Vanished { from: b, at: a }, Vanished { from: a, at: a }];
        assert_eq!(events("3 -3 .", slide_left), gone);
        assert_eq!(events("2 . 4", |game| game.move_tile(a, c)), [Slid { from: a, to: c }]);
    }

    #[test]
    fn a_new_tile_appears_where_it_ends_and_the_same_tile_is_not_new() {
        let [a, _, c] = CELLS;
        let set_then_slide = |game: &mut Draft| {
            game.set(c, 2);
            slide_left(game);
        };
        assert_eq!(events(". . .", set_then_slide), [Appeared(a)]);
        assert_eq!(events("2 . .", |game| game.set(a, 4)), [Appeared(a)]);
        assert_eq!(events("2 . .", |game| game.set(a, 2)), []);
    }

    fn frames_kept(text_bytes: usize) -> usize {
        let state = State::new(Table::from([(TableKey::Integer(1), Value::Text(vec![0; text_bytes]))]));
        let start = Position { state, ..position("2 .") };
        let mut game = Draft::recorded(&start);
        for _ in 0..1_000 {
            game.end_frame(None).unwrap();
        }
        game.into_motion(&start).frames.len()
    }

    #[test]
    fn frames_are_kept_only_while_they_take_little_memory_and_the_end_always_is() {
        assert_eq!([frames_kept(10), frames_kept(4 << 20)], [201, 5]);
    }
}
