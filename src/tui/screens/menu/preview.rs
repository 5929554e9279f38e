//! A picture of a mod, for the menu. It is made on another thread, so a slow or stuck mod holds nothing up.

use ratatui::layout::Rect;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Board, Direction, EMPTY, Input, Outline, Position, Rules, Shape};
use crate::mods::{Best, Variant};
use crate::script::{Mode, Script};
use crate::tui::board::{BoardView, Scene};
use crate::tui::inbox::Inbox;
use crate::tui::paint::Canvas;
use crate::tui::worker::{Pending, Worker};

/// A sample game gets so many turns on a small board, and fewer on a large one, where each costs more.
const MOST_TURNS: usize = 100;
const TURNS_TIMES_CELLS: usize = 1600;
/// Without moves, it tries one in so many of the inputs.
const STRIDE: usize = 7;

/// The latest picture, and the work on the next.
pub struct Preview {
    worker: Worker<(Variant, Option<Position>), Scene>,
    pending: Option<Pending<Scene>>,
    shown: Option<Result<BoardView>>,
}

impl Preview {
    /// Starts its thread, which ends when this is dropped.
    pub fn new(inbox: &Inbox) -> Self {
        Self { worker: Worker::new(inbox, scene), pending: None, shown: None }
    }

    /// Shows nothing, and stops any work.
    pub fn clear(&mut self) {
        (self.pending, self.shown) = (None, None);
    }

    /// Starts on a picture of `saved`, or else of a sample game. Until that comes, the last one stays.
    pub fn ask(&mut self, variant: Variant, saved: Option<Position>) {
        self.pending = Some(self.worker.ask((variant, saved)));
    }

    /// Returns whether a picture, or the mod's error, has just come.
    pub fn tick(&mut self) -> bool {
        let Some(answer) = self.pending.as_ref().and_then(Pending::answer) else { return false };
        self.shown = Some(answer.map(|scene| BoardView::new(scene, false)));
        true
    }

    /// Draws the picture if it fits, or returns why there is none.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) -> Result<(), &Diagnostic> {
        match &mut self.shown {
            Some(Ok(board)) => {
                if let Some(geometry) = board.fit(area, canvas.palette) {
                    board.draw(canvas, geometry);
                }
                Ok(())
            }
            Some(Err(error)) => Err(error),
            None => Ok(()),
        }
    }
}

fn scene((): &mut (), (variant, saved): (Variant, Option<Position>)) -> Result<Scene> {
    let script = Script::load(&variant, Mode::Bot)?;
    let position = match saved {
        Some(position) => position,
        None => sample(&script)?,
    };
    let (scene, drawn) = Scene::new(&script, &position);
    drawn.map(|()| scene)
}

/// A puzzle shows best as it is set. A game for points starts nearly empty, so it is played a while.
fn sample(script: &Script) -> Result<Position> {
    let mut position = turn::begin(script, &Opening::default())?;
    if script.variant().manifest().best != Best::Score {
        return Ok(position);
    }
    for input in sample_inputs(script.outline(), &position.board) {
        match turn::play(script, &position, &input, Spawning::On)?.0 {
            Some(turn) if turn.position.over => break,
            Some(turn) => position = turn.position,
            None => {}
        }
    }
    Ok(position)
}

/// Moves that keep the tiles at the bottom, or else inputs from all over a board that is still empty.
fn sample_inputs(outline: &Outline, board: &Board) -> Vec<Input> {
    use Direction::{Down, DownLeft, Left, Right};
    let turns = MOST_TURNS.min(TURNS_TIMES_CELLS / board.size().area());
    if outline.arrows {
        let ways = [Left, if outline.shape == Shape::Hex { DownLeft } else { Down }, Right, Down];
        ways.into_iter().cycle().take(turns).map(Input::Move).collect()
    } else if board.tiles().iter().all(|&tile| tile == EMPTY) {
        outline.inputs(board.size()).step_by(STRIDE).take(turns).collect()
    } else {
        Vec::new()
    }
}
