//! Everything that a front end draws, as plain data.

use std::sync::Arc;
use std::time::Duration;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::{Command, Cursor, Pace, PreviewCell, Question, Scene, Step};
use crate::bot::review::{self, Grades};
use crate::diagnostic::Diagnostic;
use crate::engine::{Cell, Input, InputKinds, Outcome, Player};
use crate::mods::{Best, Opponent, Variant};
use crate::play::{Contest, GameId, Level, Play, Records, Start, Store, has_levels};
use crate::text::{clock, count, grouped};

/// A game as the player may see it. It shows nothing that the mod hides.
#[derive(Clone, Serialize)]
pub struct View {
    /// The mod, size and options. Serde writes what the player is told of them, and none of the mod's files.
    #[serde(serialize_with = "describe")]
    pub variant: Variant,
    /// The kinds of input that the game takes. Its `symbols` are the keys of the keypad.
    pub inputs: InputKinds,
    /// Goes up whenever the session goes on to another game.
    pub game_number: usize,
    /// The game's number in the history, once it has been saved.
    pub id: Option<GameId>,
    /// It lets a friend play the same deal. A player who looks ahead that way sets no record.
    pub seed: u64,
    /// The board and what stands around it, once any animation is over.
    pub scene: Arc<Scene>,
    /// The step of the animation that is playing, or the last one.
    pub step: Option<Arc<Step>>,
    /// Whether more steps will follow that one. The ending should wait for them.
    pub has_more_steps: bool,
    /// A cell to scroll into view, if the board is larger than the window. It is in one view only.
    pub scroll_to: Option<Cell>,
    pub cursor: Cursor,
    /// The cells that the click at the cursor, or the drag under way, would change.
    pub preview: Vec<PreviewCell>,
    pub score: i64,
    /// The points of the last turn.
    pub gained: i64,
    pub moves: i64,
    pub won: bool,
    pub over: bool,
    /// What the mod has said about the player's last input.
    pub said: Option<String>,
    /// Whether a game with ticks stands still until the player's next key or touch.
    pub awaits_start: bool,
    /// `None` in a game for one.
    pub players: Option<PlayersView>,
    /// `None` in a game that is played for points, where time does not matter.
    pub clock: Option<ClockView>,
    pub is_paused: bool,
    /// Whether the scene is blank, because this is a timed game and its clock is stopped.
    pub is_hidden: bool,
    pub records: Records,
    pub is_assisted: bool,
    /// Whether the player has seen this deal before, so that it cannot set a record.
    pub is_repeat: bool,
    pub is_daily: bool,
    /// Why the game is not being saved, if it should be.
    pub save_failure: Option<Diagnostic>,
    pub bot: BotView,
    /// Until this is answered with [`Command::Answer`], the game takes no input.
    pub question: Option<Question>,
    /// How the game went, if it is over or has just been won.
    pub ending: Option<Ending>,
    /// The commands that would do something now, besides inputs.
    pub commands: Vec<Command>,
    /// Whether the mod allows hints and the bot.
    pub has_hints: bool,
    pub has_levels: bool,
    /// Whether the mod lists the inputs that are worth playing. Its clicks are then mostly shortcuts for the mouse.
    pub lists_inputs: bool,
    /// Whether the player has left, so that the front end should close the session.
    pub is_left: bool,
}

impl View {
    /// Whether `command` is one of [`commands`](Self::commands).
    pub fn offers(&self, command: &Command) -> bool {
        self.commands.contains(command)
    }
}

pub(super) fn describe<S: Serializer>(variant: &Variant, serializer: S) -> Result<S::Ok, S::Error> {
    let manifest = variant.manifest();
    let fields = json!({
        "name": manifest.name,
        "title": manifest.title,
        "description": variant.description(),
        "setting": variant.setting().words(),
        "best": manifest.best,
        "actions": manifest.actions,
        "has_cosmetics": manifest.options.values().any(|option| option.cosmetic),
        "pencil": manifest.pencil,
        "words": manifest.words,
    });
    fields.serialize(serializer)
}

/// Whose turn it is in a game for two.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayersView {
    /// `None` once the game is over.
    pub to_move: Option<Player>,
    /// Whether the computer is at its turn, so that the board takes no input.
    pub is_computers_turn: bool,
    /// The same in words, like "Your turn (Red)". It is empty once the game is over.
    pub line: String,
}

impl PlayersView {
    pub(super) fn of(play: &Play) -> Option<Self> {
        let (to_move, versus) = (play.position().player, play.variant().versus);
        let is_computers_turn = play.is_computers_turn();
        let line = match to_move.map(|player| play.variant().manifest().words.player(player)) {
            None => String::new(),
            Some(name) if is_computers_turn => format!("{name} is thinking…"),
            Some(name) if versus.opponent == Opponent::Friend => format!("{name} to play"),
            Some(name) => format!("Your turn ({name})"),
        };
        play.position().has_two_players().then_some(Self { to_move, is_computers_turn, line })
    }
}

/// The time that the game has taken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ClockView {
    pub time: Duration,
    pub shows_tenths: bool,
}

impl ClockView {
    /// After this, tenths of a second would only distract.
    const TENTHS_UNTIL: Duration = Duration::from_secs(60);

    pub(super) fn of(play: &Play) -> Option<Self> {
        let (manifest, time) = (play.variant().manifest(), play.game().played);
        let shows_tenths = manifest.is_timed() && time < Self::TENTHS_UNTIL;
        manifest.best.is_puzzle().then_some(Self { time, shows_tenths })
    }

    /// How long it is until the clock shows another time.
    pub(super) fn until_next_change(self) -> Duration {
        let step = if self.shows_tenths { 100 } else { 1000 };
        Duration::from_millis(step - self.time.as_millis() as u64 % step)
    }
}

/// What the bot is doing.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BotView {
    Idle,
    /// A hint has been asked for, and has not come yet.
    Thinking,
    /// The first step of a hint: only the cells that its reason rests on. Asking again gives the rest.
    Nudge {
        cells: Vec<Cell>,
    },
    /// It has an input, a reason or both. `grades` compares the directions of a sliding game.
    Hint {
        input: Option<Input>,
        why: Option<String>,
        grades: Grades,
        cells: Vec<Cell>,
    },
    NoHint {
        why: &'static str,
    },
    Playing {
        pace: Pace,
    },
}

/// The card that says how a game went.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ending {
    pub title: String,
    pub remark: Option<String>,
    /// Each figure with its unit. The one that the game is ranked by comes first.
    pub figures: Vec<(String, &'static str)>,
    /// A sentence for each record that the game has set.
    pub new_records: Vec<&'static str>,
    /// Whether the last turn won the game. A game that was won earlier and is over now is not a win here.
    pub is_win: bool,
    /// Whether that turn has just been played, and not redone or resumed.
    pub is_fresh_win: bool,
    /// Whether it was the last level, or the last one that was unsolved.
    pub ends_levels: bool,
    pub can_be_reviewed: bool,
    /// The result as lines of text that the player can pass on, if the mod gives one.
    pub shared: Option<String>,
}

impl Ending {
    /// This reads the history, so the session works it out only once for each ending.
    pub(super) fn of(play: &Play, scene: &Scene, is_fresh: bool, store: Option<&dyn Store>) -> Self {
        let (game, is_win) = (play.game(), play.has_just_won());
        let levels = store.filter(|_| is_win).and_then(|store| solved_levels(play, store));
        let (title, remark) = match levels {
            Some((1, 1)) => ("All solved!", Some("Well done!".to_owned())),
            Some((solved, all)) if solved == all => {
                ("All solved!", Some(format!("That is all {}. Well done!", count(all, "level"))))
            }
            Some((solved, all)) => ("The last level!", Some(format!("{solved} of {all} solved"))),
            None if game.is_bot_played => (if is_win { "The bot wins" } else { "Game over" }, None),
            None if is_win => ("You win!", None),
            None => ("Game over", play.position().won.then(|| "You won on the way.".to_owned())),
        };
        let (title, remark) = match play.summary().contest {
            Some(contest) if levels.is_none() => (contest_title(play, contest), tally_line(play)),
            _ => (title.to_owned(), remark),
        };
        let (best, new_records) = (play.variant().manifest().best, new_records(play));
        let record = play.records().unassisted.by(best).filter(|_| !new_records.contains(&best));
        let may_be_reviewed = game.daily.is_none() || !game.has_record_at_stake(play.position());
        Self {
            title,
            remark,
            figures: figures(play)
                .into_iter()
                .chain(record.map(|record| (best.figure(record), "best")))
                .collect(),
            new_records: new_records.into_iter().map(praise).collect(),
            is_win,
            is_fresh_win: is_win && is_fresh,
            ends_levels: levels.is_some(),
            can_be_reviewed: may_be_reviewed
                && review::is_possible(play.variant(), &game.so_far()) == Ok(true),
            shared: shared_result(play, scene),
        }
    }
}

fn contest_title(play: &Play, contest: Contest) -> String {
    match contest.result() {
        Some(Outcome::Win(side)) if contest.is_between_friends() || !play.is_won() => {
            format!("{} wins", play.variant().manifest().words.player(side))
        }
        Some(Outcome::Win(_)) => {
            if play.game().is_bot_played { "The bot wins" } else { "You win!" }.to_owned()
        }
        Some(Outcome::Draw) | None => "A draw".to_owned(),
    }
}

/// Like "Against hard: 3 won, 1 drawn, 2 lost".
fn tally_line(play: &Play) -> Option<String> {
    let words = play.records().tally.words(play.variant())?;
    Some(match play.variant().versus.opponent {
        Opponent::Friend => words,
        opponent => format!("Against {opponent}: {words}"),
    })
}

fn figures(play: &Play) -> Vec<(String, &'static str)> {
    let (manifest, position) = (play.variant().manifest(), play.position());
    let is_for_points = manifest.best == Best::Score && !position.has_two_players();
    let points = (is_for_points || position.score != 0).then(|| (grouped(position.score), "points"));
    let moves = Some((grouped(position.moves), if position.moves == 1 { "move" } else { "moves" }));
    let moves = moves.filter(|_| position.pace.is_none() || manifest.best == Best::Moves);
    let time = Some(match play.summary().results().by(Best::Time) {
        Some(time) if manifest.is_timed() => (Best::Time.figure(time), "played"),
        _ => (clock(play.game().played), "played"),
    });
    let in_order = match manifest.best {
        Best::Score => [points, moves, time],
        Best::Moves => [moves, time, points],
        Best::Time => [time, moves, points],
    };
    in_order.into_iter().flatten().collect()
}

/// The text of the boxes that the mod shares, under a line like "Words, 2026-12-31" that tells a friend what to play.
fn shared_result(play: &Play, scene: &Scene) -> Option<String> {
    let (game, position) = (play.game(), play.position());
    let boxes = scene.panel.iter().filter(|shown| shown.is_shared && !shown.text.is_empty());
    let texts: Vec<&str> = boxes.map(|shown| shown.text.as_str()).collect();
    let mut heading = vec![game.variant.manifest().title.clone(), game.variant.setting().words()];
    match game.daily {
        Some(daily) => heading[1] = daily.date.to_string(),
        None => heading.extend(game.is_random(position).then(|| format!("seed {}", game.seed))),
    }
    heading.retain(|part| !part.is_empty());
    let remarks = [
        (game.is_bot_played, " (by the bot)"),
        (game.is_repeat(position), " (seen before)"),
        (game.assisted, " (with help)"),
    ];
    let remark = remarks.into_iter().find(|&(applies, _)| applies).map_or("", |(_, remark)| remark);
    (position.over && !texts.is_empty())
        .then(|| format!("{}{remark}\n{}", heading.join(", "), texts.join("\n")))
}

/// The rankings that the player is shown in which this game has set a record.
fn new_records(play: &Play) -> Vec<Best> {
    let (manifest, records, game) = (play.variant().manifest(), play.other_records(), play.summary());
    let second = manifest.best.second().filter(|_| manifest.is_timed());
    [manifest.best].into_iter().chain(second).filter(|&best| records.is_beaten_by(&game, best)).collect()
}

fn praise(ranking: Best) -> &'static str {
    match ranking {
        Best::Score => "Your best score!",
        Best::Moves => "Your fewest moves!",
        Best::Time => "Your best time!",
    }
}

/// How many levels are solved and how many there are, if this win was on the last level or the last unsolved one.
fn solved_levels(play: &Play, store: &dyn Store) -> Option<(usize, usize)> {
    let (script, variant) = (play.script(), play.variant());
    if !has_levels(script) || play.game().start == Start::Board || play.game().is_bot_played {
        return None;
    }
    let levels = Level::saved(&play.other_games(), variant, script.levels(), store).ok()?;
    let own_level = &variant.options[variant.manifest().next.as_ref()?];
    let (all, before) = (levels.len(), levels.iter().filter(|level| level.is_solved).count());
    let solved = levels.iter().filter(|level| level.is_solved || level.value == *own_level).count();
    (script.next_level().is_none() || (solved == all && before < all)).then_some((solved, all))
}
