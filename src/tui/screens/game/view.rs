//! What a game shows: its figures, its ending, its questions and its help.

use super::commands::GameAction;
use super::hint;
use super::state::{Choice, GameScreen};
use crate::engine::Position;
use crate::mods::Best;
use crate::text::{clock, count};
use crate::tui::board::Marks;
use crate::tui::keymap::{KeyEffect, KeyLabel, Keymap};
use crate::tui::paint::{Canvas, Phrase, Tone, grouped};
use crate::tui::screens::board_page::{BoardPage, Keypad};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Figure, Question, draw_footer};

/// Draws the whole screen.
pub fn draw(game: &mut GameScreen, canvas: &mut Canvas, keymap: &Keymap<GameAction>, shared: &Shared) {
    let area = game.log.draw(canvas);
    let script = game.play.script();
    let page = BoardPage {
        script,
        size: game.board.scene().size,
        figures: figures(game),
        remarks: remarks(game),
        ending: game.has_ending().then(|| ending(game, keymap)),
        marks: marks(game),
        message: game.assistant.hint().and_then(|hint| hint.why.as_deref()),
        is_untouched: game.is_untouched && !game.has_ending(),
        is_playable: true,
        keypad: Keypad::new(script.variant().manifest(), game.hand.has_pencil),
    };
    let footer = page.draw(canvas, area, &mut game.board, &mut game.tray);
    let notice = shared.notice.clone().or_else(|| hint::notice(game, keymap));
    draw_footer(canvas, footer, notice.as_deref(), &keymap.footer());
}

fn figures(game: &GameScreen) -> Vec<Figure> {
    let records = game.play.records();
    let mut best = Figure::record("Best", records.unassisted);
    if let Some(result) = records.assisted {
        best.aside = Tone::Muted.say(format!("assisted {}", grouped(result)));
    }
    let mut figures = Figure::of(game.play.position(), game.gained, game.play.variant().manifest().best);
    figures.insert(1, best);
    if game.has_clock() {
        figures.push(Figure::new("Time", clock(game.play.time_played())));
    }
    figures
}

fn marks(game: &GameScreen) -> Marks {
    if game.has_ending() {
        return Marks::default();
    }
    let hand = &game.hand;
    Marks {
        cursor: hand.is_shown.then_some(hand.cursor),
        selection: hand.anchor().zip(hand.cursor.cell(game.board.scene().size)),
        hint: game.assistant.hint().and_then(|hint| hint.input.clone()),
    }
}

fn remarks(game: &GameScreen) -> Vec<Phrase> {
    let remarks = [
        (game.play.save_failure().is_some(), Tone::Danger, "not saved"),
        (game.hand.has_pencil, Tone::Accent, "pencil"),
        (game.play.position().won && !game.has_ending(), Tone::Accent, "won"),
        (game.play.game().assisted, Tone::Muted, "assisted"),
    ];
    remarks.into_iter().filter(|&(applies, ..)| applies).map(|(_, tone, text)| tone.say(text)).collect()
}

fn ending(game: &GameScreen, keymap: &Keymap<GameAction>) -> Card {
    let (play, manifest) = (&game.play, game.play.variant().manifest());
    let position @ &Position { score, moves, won, .. } = play.position();
    let mut card = Card::new(if won { "You win!" } else { "Game over" });
    if manifest.best == Best::Score || score != 0 {
        card = card.pairs([(grouped(score), "points")]);
    }
    card = card.pairs([(grouped(moves), if moves == 1 { "move" } else { "moves" })]);
    card = card.pairs([(clock(play.time_played()), "played")]);
    if let Some(record) = play.records().unassisted {
        card = if manifest.best.result(position) == Some(record) && !play.game().assisted {
            card.text(Tone::Accent, "Your best result")
        } else {
            card.pairs([(grouped(record), "best")])
        };
    }
    // The last key of a click is Enter, which suits going on better than space does.
    let going_on =
        |action, what: &str| Some(KeyLabel::new(*keymap.keys(&KeyEffect::Screen(action)).last()?, what));
    if let Some(option) = &manifest.next {
        card = card.labels(going_on(GameAction::NextLevel, &format!("next {option}")));
    }
    card = card.labels(going_on(GameAction::KeepPlaying, "keep playing"));
    if !won && play.can_undo() {
        card = card.labels(keymap.label(GameAction::Undo, "undo"));
    }
    card.labels(keymap.label(GameAction::New, "new game"))
}

/// The choice that the player is being asked to make, in words.
pub fn question(game: &GameScreen) -> Option<Question> {
    let question = |title: &str, text: &str, yes, no| Question {
        title: title.to_owned(),
        text: text.to_owned(),
        yes,
        no,
    };
    Some(match game.choice.as_ref()? {
        Choice::Restart => {
            let fate = if game.play.id().is_some() {
                "This one stays in the history."
            } else {
                "This one is not kept."
            };
            question("Start a new game?", fate, "new game", "keep playing")
        }
        Choice::LeaveUnsaved => question("Leave this game?", "It is not saved.", "leave", "keep playing"),
        Choice::LeaveOutdated(saved) => {
            let text = format!(
                "Your unfinished game ({}) was played under older rules. Start a new game under the new rules?",
                count(grouped(saved.moves), "move")
            );
            question("The mod has changed", &text, "new game", "finish the old game")
        }
    })
}

/// The rules, `keys`, and whether the game is being saved.
pub fn help(game: &GameScreen, keys: Vec<(String, String)>) -> Card {
    let (manifest, seed) = (game.play.variant().manifest(), game.play.game().seed);
    let card = Card::new(&manifest.title).text(Tone::Plain, &manifest.description).gap().pairs(keys).gap();
    match (game.play.save_failure(), game.play.id()) {
        (Some(error), _) => card.text(Tone::Danger, format!("Not saved: {}", error.summary())),
        (None, Some(id)) => card.text(Tone::Muted, format!("Game {id}, seed {seed}. Every turn is saved.")),
        (None, None) => card.text(Tone::Muted, format!("Seed {seed}. Every turn is saved.")),
    }
}
