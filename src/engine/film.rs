//! Records how an input changes the board, so that it can be shown: as a whole, and in the rules' own stages.

use std::sync::Arc;

use super::trail::Trail;
use super::{Board, Position, TileEvent};

/// Later stages are shown as one. So are those after the frames have come to hold so much state.
const MOST_KEPT: usize = 200;
const MOST_STATE_BYTES: usize = 16 << 20;

/// One stage of an animation.
#[derive(Clone, Debug)]
pub struct Frame {
    /// What happens on the way from the stage before.
    pub events: Vec<TileEvent>,
    /// Where the stage ends.
    pub position: Position,
}

/// All that there is to show of an input.
#[derive(Clone, Debug, Default)]
pub struct Motion {
    /// The net effect. Empty if it was no turn.
    pub events: Vec<TileEvent>,
    /// The same in stages, the last of which ends where the game stands. Empty if the rules ended no frame.
    pub frames: Vec<Frame>,
}

#[derive(Clone, Debug)]
pub(super) struct Film {
    whole: Trail,
    /// The trail since the latest frame, if there has been one.
    stage: Option<Trail>,
    /// Shared, since a draft is copied for each slide.
    frames: Arc<Vec<Frame>>,
    state_bytes: usize,
}

impl Film {
    pub fn new(board: &Board) -> Self {
        Self { whole: Trail::new(board), stage: None, frames: Arc::default(), state_bytes: 0 }
    }

    pub fn trace(&mut self, note: impl Fn(&mut Trail)) {
        note(&mut self.whole);
        self.stage.iter_mut().for_each(note);
    }

    pub fn has_room(&self) -> bool {
        self.frames.len() < MOST_KEPT && self.state_bytes < MOST_STATE_BYTES
    }

    pub fn end_frame(&mut self, position: Position) {
        let stage = self.stage.replace(Trail::new(&position.board));
        let events = stage.as_ref().unwrap_or(&self.whole).events(&position.board);
        self.state_bytes += position.state.bytes();
        Arc::make_mut(&mut self.frames).push(Frame { events, position });
    }

    pub fn finish(mut self, end: &Position) -> Motion {
        if self.stage.is_some() {
            self.end_frame(end.clone());
        }
        Motion { events: self.whole.events(&end.board), frames: Arc::unwrap_or_clone(self.frames) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::state::{Table, TableKey, Value};
    use crate::engine::testing::position;
    use crate::engine::{Draft, State};

    fn frames_kept(text_bytes: usize) -> usize {
        let state = State::new(Table::from([(TableKey::Integer(1), Value::Text(vec![0; text_bytes]))]));
        let start = Position { state, ..position("2 .") };
        let mut game = Draft::filmed(&start);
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
