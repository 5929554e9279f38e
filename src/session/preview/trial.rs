//! Plays inputs on a copy of a position, to see what they would do before the player has made them.

use crate::engine::state::{Table, Value};
use crate::engine::turn::{self, Effect};
use crate::engine::{Cell, Draft, Input, Position, Purpose, Rules};
use crate::script::Script;
use crate::session::sprite::Face;

/// A cell whose tile or tag would change, and how it would look then.
pub(super) type Change = (Cell, Face);

/// How the inputs of previews are played.
pub(super) struct Trial<'a> {
    pub script: &'a Script,
    /// The action that comes before each input, if a box is being carried.
    pub action: Option<&'a Input>,
    /// Whether secrets have been taken out of the state, so that a hook which looks for a missing field has to fail.
    pub has_secrets: bool,
}

impl Trial<'_> {
    /// What [`play`](Self::play) changes, row by row.
    pub fn changes(&self, before: &Position, input: &Input) -> Option<Vec<Change>> {
        let after = self.play(before, input)?;
        let is_changed = |&cell: &Cell| after.board.piece(cell) != before.board.piece(cell);
        let cells: Vec<Cell> = before.board.size().cells().filter(is_changed).collect();
        let faces = self.faces(&after, &cells)?;
        Some(cells.into_iter().zip(faces).collect())
    }

    /// The position at the first `game:frame()` of `input`, or else before the spawn. It is `None` if the mod has rolled
    /// dice or failed by then.
    pub fn play(&self, before: &Position, input: &Input) -> Option<Position> {
        let start = match self.action {
            Some(action) => self.guarded(|| after_choosing(self.script, before, action))?,
            None => before.clone(),
        };
        let mut game = Draft::recorded(&start);
        let acted = self
            .guarded(|| self.script.with_budget(Purpose::Probe, || turn::act(self.script, &mut game, input)));
        let end = game.position.clone();
        // What follows the first frame may depend on a secret, so it must make no difference whether it fails.
        let first_frame = game.into_motion(&end).frames.into_iter().next().map(|frame| frame.position);
        first_frame.or(acted.ok().map(|_| end)).filter(|after| after.dice == before.dice)
    }

    /// How these cells look.
    pub fn faces(&self, position: &Position, cells: &[Cell]) -> Option<Vec<Face>> {
        self.guarded(|| Face::of_cells(self.script, position, cells).ok())
    }

    fn guarded<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.has_secrets { self.script.with_strict_state(work) } else { work() }
    }
}

/// Whether `action` would let go of a box that is chosen already, so that dragging that box must not play it.
///
/// Such an action undoes itself when it is played twice, and it leaves less set in the state, since mods write
/// "nothing is chosen" as `nil`, `false`, 0 or "".
pub fn deselects(script: &Script, position: &Position, action: &Input) -> bool {
    fn count_set(table: &Table) -> usize {
        let count = |value: &Value| match value {
            Value::Boolean(false) | Value::Integer(0) => 0,
            Value::Text(text) => usize::from(!text.is_empty()),
            Value::Table(inner) => count_set(inner),
            _ => 1,
        };
        table.values().map(count).sum()
    }
    after_choosing(script, position, action).is_some_and(|once| {
        count_set(once.state.table()) < count_set(position.state.table())
            && after_choosing(script, &once, action).is_some_and(|twice| twice.state == position.state)
    })
}

/// The position after the action of a box. It is `None` if that fails or changes the board, which a spawn would follow.
fn after_choosing(script: &Script, before: &Position, action: &Input) -> Option<Position> {
    let mut game = Draft::new(before);
    match script.with_budget(Purpose::Probe, || turn::act(script, &mut game, action)).ok()? {
        None => Some(before.clone()),
        Some(Effect::BoardUnchanged) => Some(game.position),
        Some(_) => None,
    }
}
