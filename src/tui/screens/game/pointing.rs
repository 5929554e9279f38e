//! What the mouse means in a game.

use ratatui::layout::Position;

use super::commands::GameAction;
use super::hand::Gesture;
use super::state::GameScreen;
use crate::engine::{Button, Cell, Input, Rules, Spot};
use crate::tui::board::BoardView;
use crate::tui::mouse::Mouse;
use crate::tui::paint::ROW;

/// What `mouse` asks for.
pub fn action_for(game: &GameScreen, mouse: Mouse) -> Option<GameAction> {
    let kinds = game.play.script().input_kinds();
    match (mouse, mouse.click()) {
        (Mouse::Wheel(direction), _) => Some(GameAction::Scroll(game.board.wheel_direction(direction))),
        (Mouse::Middle(point), _) if kinds.middle_button && game.hand.anchor().is_none() => {
            Some(GameAction::Make(Gesture::ClickAt(spot_at(game, point)?, Button::Middle)))
        }
        _ if kinds.drags => in_a_drag(game, mouse).map(GameAction::Make),
        (_, Some((point, button))) if kinds.has_cursor() => {
            Some(GameAction::Make(Gesture::ClickAt(spot_at(game, point)?, button)))
        }
        _ => Some(GameAction::Play(Input::Move(mouse.swipe(kinds.shape)?))),
    }
}

/// Here it is the cells that tell a click from a drag, and not how far the mouse has gone.
fn in_a_drag(game: &GameScreen, mouse: Mouse) -> Option<Gesture> {
    Some(match mouse {
        Mouse::Press(point, _) => Gesture::Grip(spot_at(game, point)),
        Mouse::Drag(point) => Gesture::Pull(pulled_to(game, point)?),
        Mouse::Release(stroke) if stroke.to == stroke.from => {
            Gesture::LetGo(game.hand.grip()?, stroke.button)
        }
        Mouse::Release(stroke) => Gesture::LetGo(pulled_to(game, stroke.to)?, stroke.button),
        Mouse::Middle(_) | Mouse::Wheel(_) => return None,
    })
}

fn spot_at(game: &GameScreen, point: Position) -> Option<Spot> {
    game.board.spot_at(point).filter(|&spot| game.reach().has(spot))
}

/// A drag stays on the board, wherever the mouse goes. None begins in the margin.
fn pulled_to(game: &GameScreen, point: Position) -> Option<Spot> {
    let grip = game.hand.grip()?;
    if spot_at(game, point) == Some(grip) {
        return Some(grip);
    }
    let size = game.board.scene().size;
    grip.cell(size)?;
    game.board
        .spot_at(point)
        .filter(|spot| spot.cell(size).is_some())
        .or_else(|| nearest_cell(&game.board, point))
}

/// Of those in view that are no holes.
fn nearest_cell(board: &BoardView, point: Position) -> Option<Spot> {
    let (geometry, x, y) = (board.geometry()?, i32::from(point.x), ROW * i32::from(point.y));
    let distance = |&cell: &Cell| {
        let tile = geometry.tile(cell);
        let dx = (tile.x - x).max(x + 1 - tile.right()).max(0);
        let dy = (tile.y - y).max(y + 1 - tile.bottom()).max(0);
        dx * dx + dy * dy
    };
    board.cells_in_view().min_by_key(distance).map(Spot::from)
}
