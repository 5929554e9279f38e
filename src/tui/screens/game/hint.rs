//! A hint in words.

use super::commands::GameAction;
use super::hand::Gesture;
use super::state::GameScreen;
use crate::bot::review::Grade;
use crate::engine::{Button, Cell, Direction, Input, Rules, Shape};
use crate::tui::keymap::{KeyEffect, Keymap, key_name};
use crate::tui::paint::{Palette, StyledText, Tone, arrow};
use crate::tui::widgets::in_line;

/// What the footer says while a hint is worked out or shown, with as many grades as fit in `width` columns.
pub fn notice(
    game: &GameScreen,
    keymap: &Keymap<GameAction>,
    palette: &Palette,
    width: u16,
) -> Option<StyledText> {
    let advice = Tone::Accent.text(advice(game, keymap)?).fitted(width);
    let shape = game.play.script().input_kinds().shape;
    let graded = |(direction, grade): (Direction, Grade)| {
        let way = shape.as_drawn(direction);
        // ASCII has no slanting arrows.
        let sign = if way.is_diagonal() && !palette.capabilities.unicode { way.name() } else { arrow(way) };
        let tone = match grade {
            Grade::Best => return None,
            Grade::Good => Tone::Plain,
            Grade::Doubtful => Tone::Caution,
            Grade::Bad => Tone::Danger,
        };
        Some(tone.text(format!("{sign} {}", grade.name())))
    };
    let others = game.assistant.grades().into_iter().filter_map(graded);
    Some(in_line([advice].into_iter().chain(others), " · ", width))
}

fn advice(game: &GameScreen, keymap: &Keymap<GameAction>) -> Option<String> {
    if game.assistant.is_finding_hint() {
        return Some("Thinking…".to_owned());
    }
    let shape = game.play.script().input_kinds().shape;
    let key = |action| keymap.keys(&KeyEffect::Screen(action)).first().copied().map(key_name);
    let gesture_key = |gesture| key(GameAction::Make(gesture));
    let input = game.assistant.hint()?.input.as_ref()?;
    let (words, keys) = match *input {
        Input::Move(direction) => {
            let way = shape.as_drawn(direction);
            let key = if way.is_diagonal() { key(GameAction::Play(input.clone())) } else { None };
            (format!("{} {}", arrow(way), way.name()), vec![key])
        }
        Input::Click(spot, button) => {
            let place = if spot.cell(game.board.scene().size).is_some() { "cell" } else { "place" };
            let keys = vec![gesture_key(Gesture::Click(button))];
            let word = game.play.variant().manifest().words.right_click.as_ref().map(|word| &word.short);
            match word.filter(|word| button == Button::Right && !word.is_empty()) {
                Some(word) => (format!("right-click the marked {place} to {word}"), keys),
                None => (format!("{}click the marked {place}", prefix(button)), keys),
            }
        }
        Input::Drag(from, to, button) => {
            (format!("{}drag {}", prefix(button), route(from, to, shape)), Vec::new())
        }
        Input::Write { symbol, pencil, .. } => {
            let words = match symbol {
                Some(symbol) if pencil => format!("pencil {symbol} in the marked cell"),
                Some(symbol) => format!("write {symbol} in the marked cell"),
                None => "erase the marked cell".to_owned(),
            };
            let switch =
                if pencil == game.hand.has_pencil { None } else { gesture_key(Gesture::SwitchPencil) };
            // A symbol is its own key, and has been named.
            let key = gesture_key(Gesture::Write(symbol)).filter(|_| symbol.is_none() || switch.is_some());
            (words, vec![switch, key])
        }
        Input::Action(ref name) => {
            (format!("press {} ({name})", key(GameAction::Play(input.clone()))?), Vec::new())
        }
    };
    let keys: Vec<String> = keys.into_iter().flatten().collect();
    Some(if keys.is_empty() {
        format!("Hint: {words}")
    } else {
        format!("Hint: {words} ({})", keys.join(" "))
    })
}

fn prefix(button: Button) -> &'static str {
    match button {
        Button::Left => "",
        Button::Right => "right-",
        Button::Middle => "middle-",
    }
}

/// Like "right by 2 and down by 1".
fn route(from: Cell, to: Cell, shape: Shape) -> String {
    let (dx, dy) = (to.x as i64 - from.x as i64, to.y as i64 - from.y as i64);
    let legs = if shape == Shape::Hex && dx == -dy {
        vec![(dx, Direction::UpRight)]
    } else {
        vec![(dx, Direction::Right), (dy, Direction::Down)]
    };
    let words = |(cells, forward): (i64, Direction)| {
        let direction = if cells > 0 { forward } else { forward.opposite() };
        format!("{} by {}", shape.as_drawn(direction).name(), cells.abs())
    };
    legs.into_iter().filter(|&(cells, _)| cells != 0).map(words).collect::<Vec<_>>().join(" and ")
}
