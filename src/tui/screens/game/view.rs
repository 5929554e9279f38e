//! What a game shows: its figures, its ending, its questions and its help.

use ratatui::layout::Alignment;

use super::commands::GameAction;
use super::state::{Choice, GameScreen};
use super::{ending, hint};
use crate::mods::{Best, Word};
use crate::text::{clock, count, grouped, precise_clock};
use crate::tui::adviser::Task;
use crate::tui::board::Highlights;
use crate::tui::keymap::Keymap;
use crate::tui::paint::{Canvas, StyledText, Tone};
use crate::tui::screens::board_page::{BoardPage, Keypad};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Question, Stat, draw_footer};

/// Draws the whole screen.
pub fn draw(game: &mut GameScreen, canvas: &mut Canvas, keymap: &Keymap<GameAction>, shared: &Shared) {
    let area = game.log.draw(canvas);
    let (variant, scene) = (game.play.variant(), game.board.scene().clone());
    let page = BoardPage {
        variant,
        scene: &scene,
        stats: stats(game),
        badges: badges(game),
        ending: (game.has_ending() && game.animator.next_tick().is_none())
            .then(|| ending::card(game, &game.verdict, keymap)),
        highlights: highlights(game),
        message: game.assistant.hint().and_then(|hint| hint.why.as_deref()),
        is_untouched: game.is_untouched && !game.has_ending(),
        is_playable: true,
        keypad: Keypad::new(variant.manifest(), game.hand.has_pencil),
    };
    let footer = page.draw(canvas, area, &mut game.board, &mut game.panel);
    match hint::notice(game, keymap, canvas.palette, footer.width) {
        Some(hint) if shared.notice.is_none() => canvas.print(footer, Alignment::Center, &hint),
        _ => draw_footer(canvas, footer, shared.notice.as_deref(), &keymap.footer()),
    }
    if let Some(confetti) = &game.confetti {
        confetti.draw(canvas);
    }
}

/// First the one that the game is ranked by, then its record.
fn stats(game: &GameScreen) -> Vec<Stat> {
    let (records, manifest) = (game.play.records(), game.play.variant().manifest());
    let mut figures = Stat::of(game.play.position(), game.gained, manifest.best);
    if game.has_clock() {
        let time = game.play.time_played();
        let time = Stat::new("Time", if game.shows_tenths() { precise_clock(time, 1) } else { clock(time) });
        figures.insert(usize::from(manifest.best != Best::Time), time);
    }
    if let Some(second) = manifest.best.second().filter(|_| manifest.is_timed())
        && let Some(record) = records.unassisted.by(second)
    {
        figures[1].aside = Tone::Muted.text(format!("best {}", second.figure(record)));
    }
    let mut best = Stat::record("Best", manifest.best, records.unassisted.by(manifest.best));
    if let Some(result) = records.assisted.by(manifest.best) {
        best.aside = Tone::Muted.text(format!("assisted {}", manifest.best.figure(result)));
    }
    figures.insert(1, best);
    figures
}

fn highlights(game: &GameScreen) -> Highlights {
    if game.has_ending() {
        return Highlights::default();
    }
    let hand = &game.hand;
    Highlights {
        cursor: hand.is_shown.then_some(hand.cursor),
        selection: hand.anchor().zip(hand.cursor.cell(game.board.scene().size)),
        hint: game.assistant.hint().and_then(|hint| hint.input.clone()),
    }
}

fn badges(game: &GameScreen) -> Vec<StyledText> {
    let remarks = [
        (game.play.save_failure().is_some(), Tone::Danger, "not saved"),
        (game.hand.has_pencil, Tone::Accent, "pencil"),
        (game.play.position().won && !game.has_ending(), Tone::Accent, "won"),
        (game.play.game().daily.is_some(), Tone::Accent, "daily"),
        (game.play.game().assisted, Tone::Muted, "assisted"),
        (game.play.game().is_repeat(game.play.position()), Tone::Muted, "seen before"),
    ];
    remarks.into_iter().filter(|&(applies, ..)| applies).map(|(_, tone, text)| tone.text(text)).collect()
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
        Choice::Help(action) => {
            let (title, yes) = match action {
                GameAction::CallBot(Task::Hint) => ("Take a hint?", "hint"),
                GameAction::CallBot(Task::Play) => ("Let the bot play?", "let it play"),
                _ => ("Undo?", "undo"),
            };
            question(
                title,
                "This game will count as assisted, and so not for your record.",
                yes,
                "play on without",
            )
        }
        Choice::NewGame => {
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
pub fn help(game: &GameScreen, mut keys: Vec<(String, String)>) -> Card {
    let (manifest, seed) = (game.play.variant().manifest(), game.play.game().seed);
    let middle = manifest.words.middle_click.as_ref().and_then(Word::in_full);
    keys.extend(middle.map(|what| ("middle click".to_owned(), what.to_owned())));
    let card = Card::new(&manifest.title)
        .text(Tone::Plain, game.play.variant().description())
        .gap()
        .pairs(keys)
        .gap();
    match (game.play.save_failure(), game.play.id()) {
        (Some(error), _) => card.text(Tone::Danger, format!("Not saved: {}", error.summary())),
        (None, Some(id)) => card.text(Tone::Muted, format!("Game {id}, seed {seed}. Every turn is saved.")),
        (None, None) => card.text(Tone::Muted, format!("Seed {seed}. Every turn is saved.")),
    }
}
