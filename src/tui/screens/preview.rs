//! A picture of a mod, for the menu and the level picker. It is made on another thread, so a slow or stuck mod holds nothing up.

use ratatui::layout::Rect;

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Board, Direction, EMPTY, Input, InputKinds, Position, Rules, Shape};
use crate::mods::{Best, Variant};
use crate::script::{Mode, Script};
use crate::session::Scene;
use crate::session::{Alert, level_after};
use crate::tui::board::BoardView;
use crate::tui::inbox::Inbox;
use crate::tui::paint::{Canvas, split_top};
use crate::tui::widgets::Card;
use crate::tui::worker::{Pending, Worker};

/// A sample game gets so many turns on a small board, and fewer on a large one, where each costs more.
const MOST_TURNS: usize = 100;
const TURNS_TIMES_CELLS: usize = 1600;
/// Without moves, it tries one in so many of the inputs.
const STRIDE: usize = 7;

/// The latest picture, and the work on the next.
pub struct Preview {
    worker: Worker<Motif, Sample>,
    pending: Option<Pending<Sample>>,
    shown: Option<Result<BoardView>>,
    /// The names that the mod's hook `levels` gave, as of the latest picture.
    pub levels: Option<Vec<String>>,
    /// The level that the latest picture is of, if it was asked for as the one after another.
    pub level_reached: Option<Variant>,
}

/// What a picture is to be of.
enum Motif {
    /// At this position, or else in a sample game.
    Game(Variant, Option<Position>),
    LevelAfter(Variant),
}

/// What the thread finds out. Even a level that cannot be shown tells of the others.
struct Sample {
    scene: Result<Scene>,
    levels: Option<Vec<String>>,
    level_reached: Option<Variant>,
}

impl Preview {
    /// Starts its thread, which ends when this is dropped.
    pub fn new(inbox: &Inbox) -> Self {
        Self {
            worker: Worker::new(inbox, take_sample),
            pending: None,
            shown: None,
            levels: None,
            level_reached: None,
        }
    }

    /// Shows nothing, and stops any work.
    pub fn clear(&mut self) {
        (self.pending, self.shown, self.levels) = (None, None, None);
    }

    /// Starts on a picture of `saved`, or else of a sample game. Until that comes, the last one stays.
    pub fn ask(&mut self, variant: Variant, saved: Option<Position>) {
        self.pending = Some(self.worker.ask(Motif::Game(variant, saved)));
    }

    /// The same for the level that a player gets after `won`. Only the mod can tell which ones it refuses.
    pub fn ask_for_level_after(&mut self, won: Variant) {
        self.pending = Some(self.worker.ask(Motif::LevelAfter(won)));
    }

    /// Returns whether a picture, or the mod's error, has just come.
    pub fn tick(&mut self) -> bool {
        let Some(answer) = self.pending.as_ref().and_then(Pending::answer) else { return false };
        let Sample { scene, levels, level_reached } =
            answer.unwrap_or_else(|error| Sample { scene: Err(error), levels: None, level_reached: None });
        self.level_reached = level_reached;
        (self.shown, self.levels) = (Some(scene.map(|scene| BoardView::new(scene.into(), false))), levels);
        true
    }

    /// Draws the picture if it fits, or else why there is none.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        match &mut self.shown {
            Some(Ok(board)) => {
                if let Some(geometry) = board.fit(area, canvas.palette) {
                    board.draw(canvas, geometry);
                }
            }
            Some(Err(error)) => draw_failure(canvas, area, error),
            None => {}
        }
    }
}

/// Draws why a mod cannot be shown.
pub fn draw_failure(canvas: &mut Canvas, area: Rect, error: &Diagnostic) {
    let card = Card::error(if error.is_refusal() { Alert::REFUSED } else { "This mod is broken" }, error);
    let [top, _] = split_top(area, card.height(area.width));
    card.draw_in(canvas, top, 0);
}

fn take_sample((): &mut (), motif: Motif) -> Result<Sample> {
    let (variant, saved, level_reached) = match motif {
        Motif::Game(variant, saved) => (variant, saved, None),
        Motif::LevelAfter(won) => match level_after(&won) {
            Ok(level) => (level.clone(), None, Some(level)),
            // The picture then shows what is wrong.
            Err(_) => (won.next().unwrap_or(won), None, None),
        },
    };
    let (scene, levels) = match Script::load(&variant, Mode::Bot) {
        Ok(script) => (scene(&script, saved), script.levels().map(<[_]>::to_vec)),
        Err(error) if error.is_interruption() => return Err(error),
        Err(error) => (Err(error), Script::levels_of(&variant).unwrap_or_default()),
    };
    Ok(Sample { scene, levels, level_reached })
}

fn scene(script: &Script, saved: Option<Position>) -> Result<Scene> {
    let position = match saved {
        Some(position) => position,
        None => played_a_while(script)?,
    };
    let (scene, drawn) = Scene::new(script, &position);
    drawn.map(|()| scene)
}

/// A puzzle shows best as it is set. A game for points starts nearly empty, so it is played a while.
fn played_a_while(script: &Script) -> Result<Position> {
    let mut position = turn::begin(script, &Opening::default())?;
    if script.variant().manifest().best != Best::Score {
        return Ok(position);
    }
    for input in sample_inputs(script.input_kinds(), &position.board) {
        match turn::play(script, &position, &input, Spawning::On)?.0 {
            Some(turn) if turn.position.over => break,
            Some(turn) => position = turn.position,
            None => {}
        }
    }
    Ok(position)
}

/// Moves that keep the tiles at the bottom, or else inputs from all over a board that is still empty.
fn sample_inputs(kinds: &InputKinds, board: &Board) -> Vec<Input> {
    use Direction::{Down, DownLeft, Left, Right};
    let turns = MOST_TURNS.min(TURNS_TIMES_CELLS / board.size().area());
    if kinds.arrows {
        let ways = [Left, if kinds.shape == Shape::Hex { DownLeft } else { Down }, Right, Down];
        ways.into_iter().cycle().take(turns).map(Input::Move).collect()
    } else if board.tiles().iter().all(|&tile| tile == EMPTY) {
        kinds.inputs(board.size()).step_by(STRIDE).take(turns).collect()
    } else {
        Vec::new()
    }
}
