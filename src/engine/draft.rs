//! A position that a turn is changing. If the turn fails, the draft is simply dropped.

use super::film::Film;
use super::trail::Trail;
use super::{
    Cell, Dice, Direction, EMPTY, MAX_NUMBER, Merge, Motion, Odds, Piece, Position, Rules, Slide, Sliding,
    State, Tile, slide_line,
};
use crate::diagnostic::{Diagnostic, Result};

const MOST_FRAMES: usize = 10_000;
/// Room for so many is made at once, when the first tile of a slide moves.
const USUAL_TRAVELS: usize = 16;

#[derive(Clone, Debug)]
pub struct Draft {
    pub position: Position,
    /// This turn's latest slide that changed anything.
    slid: Option<(Direction, Vec<Travel>)>,
    film: Option<Box<Film>>,
    /// How many frames have ended, filmed or not. `None` while a game is set up, when they do not count.
    frames: Option<usize>,
    /// When the dice stand at the first, one roll is made with the second in their place.
    reroll: Option<(Dice, Dice)>,
}

/// What a slide did to one tile.
#[derive(Clone, Copy, Debug)]
pub struct Travel {
    pub piece: Piece,
    pub from: Cell,
    pub to: Cell,
    pub merged: bool,
}

impl Draft {
    pub fn new(position: &Position) -> Self {
        Self { position: position.clone(), slid: None, film: None, frames: Some(0), reroll: None }
    }

    pub fn for_setup(position: &Position) -> Self {
        Self { frames: None, ..Self::new(position) }
    }

    /// A draft that can tell its [`motion`](Self::into_motion).
    pub fn filmed(position: &Position) -> Self {
        Self { film: Some(Box::new(Film::new(&position.board))), ..Self::new(position) }
    }

    /// Has the roll that the dice would make when they stand at `at` made by `other`, and all other rolls as usual.
    /// That shows what this one roll decides.
    pub fn with_reroll(self, at: Dice, other: Dice) -> Self {
        Self { reroll: Some((at, other)), ..self }
    }

    /// The dice for one roll of the rules.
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

    /// What there is to show on the way to `end`, which has this draft's board.
    pub fn into_motion(self, end: &Position) -> Motion {
        self.film.map(|film| film.finish(end)).unwrap_or_default()
    }

    /// Whether the next frame would be shown.
    pub fn keeps_frame(&self) -> bool {
        self.film.as_ref().is_some_and(|film| film.has_room())
    }

    /// Ends a stage of the animation. `state` is the game's, where the rules have a newer one than the draft.
    pub fn end_frame(&mut self, state: Option<State>) -> Result<()> {
        self.frames = self.frames.map(|frames| frames + 1);
        if self.frames > Some(MOST_FRAMES) {
            return Err(Diagnostic::new(format!("one input has ended more than {MOST_FRAMES} frames"))
                .help("call `game:frame()` once for each stage that the player should see"));
        }
        if let Some(film) = self.film.as_mut().filter(|film| film.has_room()) {
            let state = state.unwrap_or_else(|| self.position.state.clone());
            film.end_frame(Position { state, ..self.position.clone() });
        }
        Ok(())
    }

    /// This turn's latest slide that changed anything, line by line and from the leading edge.
    pub fn slid(&self) -> Option<&(Direction, Vec<Travel>)> {
        self.slid.as_ref()
    }

    #[inline]
    fn trace(&mut self, note: impl Fn(&mut Trail)) {
        if let Some(film) = &mut self.film {
            film.trace(note);
        }
    }

    /// Puts a new tile, which has no tag.
    pub fn set(&mut self, cell: Cell, tile: Tile) {
        if self.position.board.get(cell) != tile {
            self.trace(|trail| trail.replace(cell));
        }
        self.position.board.put(cell, Piece::plain(tile));
    }

    pub fn set_tag(&mut self, cell: Cell, tag: i64) -> Result<()> {
        let board = &mut self.position.board;
        board.put(cell, Piece::new(board.get(cell), tag)?);
        Ok(())
    }

    pub fn move_tile(&mut self, from: Cell, to: Cell) {
        if from != to {
            let board = &mut self.position.board;
            board.put(to, board.piece(from));
            board.put(from, Piece::NONE);
            self.trace(|trail| trail.travel(from, to));
        }
    }

    pub fn swap(&mut self, a: Cell, b: Cell) {
        let board = &mut self.position.board;
        let held = board.piece(a);
        board.put(a, board.piece(b));
        board.put(b, held);
        self.trace(|trail| trail.swap(a, b));
    }

    /// Slides every tile and adds the points. Returns whether the board changed.
    pub fn slide(&mut self, rules: &impl Sliding, direction: Direction, how: Slide) -> Result<bool> {
        let before = self.position.clone();
        let size = before.board.size();
        let (mut travels, mut points) = (Vec::new(), 0);
        let mut longest = vec![Piece::NONE; size.width().max(size.height())];
        for line in size.lines(direction) {
            let (pieces, travels_before) = (&mut longest[..line.cells().len()], travels.len());
            before.board.read_line(line, pieces);
            slide_line(pieces, how, rules, &before, |from, to, merge| {
                let (from, to) = (line.cell(from), line.cell(to));
                if travels.is_empty() {
                    travels.reserve(size.area().min(USUAL_TRAVELS));
                }
                travels.push(Travel { piece: before.board.piece(from), from, to, merged: merge.is_some() });
                points += merge.map_or(0, |merge| i128::from(merge.points));
                self.trace(|trail| trace_travel(trail, from, to, merge));
            })?;
            if travels.len() > travels_before {
                self.position.board.put_line(line, pieces);
            }
        }
        self.position.score = add("score", self.position.score, points)?;
        let changed = !travels.is_empty();
        if changed {
            self.slid = Some((direction, travels));
        }
        Ok(changed)
    }

    /// Runs the spawn rule once.
    pub fn spawn(&mut self, rules: &impl Rules) -> Result<()> {
        if let Some(odds) = rules.spawn(self)? {
            self.place(&odds);
        }
        Ok(())
    }

    /// Puts one of the tiles on a random empty cell, if there is one.
    pub fn place(&mut self, odds: &Odds) {
        let empty_cells = self.position.board.count(EMPTY);
        if empty_cells > 0 {
            let (nth, tile) = odds.draw(empty_cells, &mut self.position.dice);
            let cell = self.position.board.find(EMPTY).nth(nth).expect("drawn below the count");
            self.set(cell, odds.tiles()[tile]);
        }
    }

    pub fn count_move(&mut self) -> Result<()> {
        self.position.moves = add("moves", self.position.moves, 1)?;
        Ok(())
    }
}

fn trace_travel(trail: &mut Trail, from: Cell, to: Cell, merge: Option<Merge>) {
    let Some(merge) = merge else { return trail.travel(from, to) };
    trail.merge(from, to);
    if merge.piece == Piece::NONE {
        trail.replace(to);
    }
}

fn add(name: &str, count: i64, more: i128) -> Result<i64> {
    let sum = i128::from(count) + more;
    if sum.abs() > i128::from(MAX_NUMBER) {
        return Err(
            Diagnostic::new(format!("`game.{name}` would become {sum}")).help("keep it within ±(2^53 - 1)")
        );
    }
    Ok(sum as i64)
}
