//! The card that says how a game went.

use super::commands::GameAction;
use super::state::GameScreen;
use crate::mods::Best;
use crate::play::{Play, Start, has_levels};
use crate::text::{clock, count, grouped};
use crate::tui::keymap::{KeyEffect, KeyLabel, Keymap};
use crate::tui::shared::Shared;
use crate::tui::widgets::Card;

/// What there is to know about an ending besides the position. It is worked out once, since it reads the history.
#[derive(Default)]
pub struct Verdict {
    /// Whether it is a win, and not the end of a game that was won earlier.
    pub is_win: bool,
    /// The rankings in which it has beaten the record, or set the first.
    pub records: Vec<Best>,
    /// After the last level, or the last that was unsolved: how many are solved, and how many there are.
    pub levels_solved: Option<(usize, usize)>,
    pub can_be_reviewed: bool,
}

impl Verdict {
    /// For a game that is over, or has just been won.
    pub fn of(play: &Play, shared: &Shared) -> Self {
        let is_win = play.has_just_won();
        Self {
            is_win,
            records: new_records(play),
            levels_solved: is_win.then(|| finale(play, shared)).flatten(),
            can_be_reviewed: play.can_be_reviewed(),
        }
    }
}

fn new_records(play: &Play) -> Vec<Best> {
    let (best, game) = (play.variant().manifest().best, play.summary());
    if game.assisted || game.is_repeat || game.start == Start::Board {
        return Vec::new();
    }
    let to_beat = play.records_to_beat().unassisted.best_with(game.earlier);
    let is_beaten = |&ranking: &Best| {
        let (old, result) = (to_beat.by(ranking), game.results().by(ranking));
        result.is_some() && ranking.of(old.into_iter().chain(result)) != old
    };
    let second = best.second().filter(|_| play.variant().manifest().is_timed());
    [best].into_iter().chain(second).filter(is_beaten).collect()
}

fn finale(play: &Play, shared: &Shared) -> Option<(usize, usize)> {
    let script = play.script();
    if !has_levels(script) || play.game().start == Start::Board || play.game().is_bot_played {
        return None;
    }
    let mut games = shared.store.games().unwrap_or_default();
    games.summaries.retain(|game| Some(game.id) != play.id());
    let levels = games.levels(play.variant(), script.levels(), &*shared.store).ok()?;
    let own_level = &play.variant().options[play.variant().manifest().next.as_ref()?];
    let (all, before) = (levels.len(), levels.iter().filter(|level| level.is_solved).count());
    let solved = levels.iter().filter(|level| level.is_solved || level.value == *own_level).count();
    (script.next_level().is_none() || (solved == all && before < all)).then_some((solved, all))
}

/// The card, with the keys that go on from it.
pub fn card(game: &GameScreen, verdict: &Verdict, keymap: &Keymap<GameAction>) -> Card {
    let card = match verdict.levels_solved {
        Some((solved, all)) if solved == all => {
            Card::new("All solved!").news(format!("That is all {}. Well done!", count(all, "level")))
        }
        Some((solved, all)) => Card::new("The last level!").news(format!("{solved} of {all} solved")),
        None if verdict.is_win && game.play.game().is_bot_played => Card::new("The bot wins"),
        None if game.play.game().is_bot_played => Card::new("Game over"),
        None if verdict.is_win => Card::new("You win!"),
        None if game.play.position().won => Card::new("Game over").news("You won on the way."),
        None => Card::new("Game over"),
    };
    with_records(with_figures(card, &game.play), &game.play, verdict).labels(labels(game, verdict, keymap))
}

/// The one that the game is ranked by comes first.
fn with_figures(card: Card, play: &Play) -> Card {
    let (manifest, position) = (play.variant().manifest(), play.position());
    let points =
        (manifest.best == Best::Score || position.score != 0).then(|| (grouped(position.score), "points"));
    let moves = (grouped(position.moves), if position.moves == 1 { "move" } else { "moves" });
    let time = match play.summary().results().by(Best::Time) {
        Some(time) if manifest.is_timed() => (Best::Time.figure(time), "played"),
        _ => (clock(play.time_played()), "played"),
    };
    match manifest.best {
        Best::Score => card.pairs(points).pairs([moves, time]),
        Best::Moves => card.pairs([moves, time]).pairs(points),
        Best::Time => card.pairs([time, moves]).pairs(points),
    }
}

fn with_records(card: Card, play: &Play, verdict: &Verdict) -> Card {
    let best = play.variant().manifest().best;
    let card = match play.records().unassisted.by(best) {
        Some(record) if !verdict.records.contains(&best) => card.pairs([(best.figure(record), "best")]),
        _ => card,
    };
    verdict.records.iter().fold(card, |card, ranking| {
        card.news(match ranking {
            Best::Score => "Your best score!",
            Best::Moves => "Your fewest moves!",
            Best::Time => "Your best time!",
        })
    })
}

fn labels(game: &GameScreen, verdict: &Verdict, keymap: &Keymap<GameAction>) -> Vec<KeyLabel> {
    // The last key of a click is Enter, which suits going on better than space does.
    let going_on =
        |action, what: &str| Some(KeyLabel::new(*keymap.keys(&KeyEffect::Screen(action)).last()?, what));
    let mut labels = Vec::new();
    labels.extend(going_on(GameAction::NextLevel, "next level"));
    labels.extend(going_on(GameAction::KeepPlaying, "keep playing"));
    if verdict.levels_solved.is_some() {
        labels.extend(keymap.label(GameAction::PickLevel, "levels"));
    }
    if !verdict.is_win && game.play.can_undo() {
        labels.extend(keymap.label(GameAction::Undo, "undo"));
    }
    labels.extend(keymap.label(GameAction::Review, "review"));
    if game.play.game().daily.is_some() {
        labels.extend(keymap.label(GameAction::Leave, "daily games"));
    }
    labels
        .extend(keymap.label(GameAction::New, if game.is_fixed_level() { "play again" } else { "new game" }));
    labels
}
