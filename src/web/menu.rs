//! What the page's menus show: its games, their settings, levels and history, the daily games, and a result to share.

use std::sync::Arc;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::choice::{Catalogue, Choice};
use super::store::BrowserStore;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Player;
use crate::mods::{Best, Manifest, Opponent, OptionValue, PlayerFile, Setting, Variant};
use crate::play::{Contest, Fit, GameId, Play, SavedGames, Store, Summary, parse_date};
use crate::session::{Field, Host, Launch, Lobby, Request, Scene, Statistics};

/// One of the page's games.
#[derive(Serialize)]
pub(super) struct Listing<'a> {
    name: &'a str,
    title: &'a str,
    description: String,
    version: &'a str,
    authors: &'a [String],
    license: &'a str,
    homepage: Option<&'a str>,
    has_daily: bool,
}

pub(super) fn listings(catalogue: &Catalogue) -> Vec<Listing<'_>> {
    catalogue.variants().map(Listing::new).collect()
}

impl<'a> Listing<'a> {
    fn new(variant: &'a Variant) -> Self {
        let manifest = variant.manifest();
        Self {
            name: &manifest.name,
            title: &manifest.title,
            description: variant.description(),
            version: &manifest.version,
            authors: &manifest.authors,
            license: &manifest.license,
            homepage: manifest.homepage.as_deref(),
            has_daily: manifest.daily.is_some(),
        }
    }
}

/// What playing a choice would start.
#[derive(Serialize)]
pub(super) struct Offer {
    choice: Choice,
    description: String,
    setting: String,
    fields: Vec<Control>,
    saved: Option<SavedGame>,
    scene: Result<Arc<Scene>>,
    record: Option<String>,
    tally: Option<String>,
    levels: Option<Progress>,
}

#[derive(Serialize)]
struct Progress {
    solved: usize,
    all: usize,
}

pub(super) fn offer(
    choice: &Choice,
    catalogue: &mut Catalogue,
    host: &Host,
    store: &BrowserStore,
) -> Result<Offer> {
    let lobby = Lobby::new(host.clone(), true);
    let (variant, fit) = catalogue.request(choice, lobby.games())?;
    let offer = lobby.offer(variant, fit);
    offer.saved.iter().try_for_each(|game| store.check_handed_over(game.id))?;
    let preview = lobby.preview(offer);
    let (variant, manifest) = (&preview.offer.variant, preview.offer.variant.manifest());
    let has_picker = preview.levels.is_some();
    let versus = if preview.has_two_players { Field::versus(variant) } else { Vec::new() };
    Ok(Offer {
        choice: catalogue.choice_of(variant),
        description: variant.description(),
        setting: variant.setting().words(),
        fields: versus
            .into_iter()
            .chain(Field::all(variant))
            .map(|field| Control::new(field, variant, has_picker))
            .collect(),
        saved: preview.offer.saved.as_ref().map(|game| SavedGame::new(game, manifest)),
        record: preview.record.map(|record| manifest.best.phrase(record)),
        tally: preview.tally,
        levels: preview.levels.map(|levels| Progress {
            solved: levels.iter().filter(|level| level.is_solved).count(),
            all: levels.len(),
        }),
        scene: preview.scene,
    })
}

/// A [`Field`], with all that a form needs to show it.
#[derive(Serialize)]
pub(super) struct Control {
    title: String,
    help: String,
    value: String,
    kind: Kind,
    is_on: bool,
    choices: Vec<Item>,
    id: Field,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    List,
    Switch,
    Number,
    Text,
    File,
    Level,
}

/// An entry of a list: how it is typed, and how it is shown.
#[derive(Serialize)]
struct Item {
    text: String,
    label: String,
}

impl Control {
    fn new(field: Field, variant: &Variant, has_level_picker: bool) -> Self {
        let (manifest, (title, value)) = (variant.manifest(), field.title_and_value(variant));
        let (kind, choices, is_on) = match &field {
            Field::Preset => {
                let names = manifest.presets.iter().map(|preset| &preset.name);
                let items = names.map(|name| Item { text: name.clone(), label: name.clone() });
                (Kind::List, items.collect(), false)
            }
            Field::Opponent => {
                let items = Opponent::ALL.map(|it| Item { text: it.to_string(), label: it.to_string() });
                (Kind::List, items.into(), false)
            }
            Field::Side => {
                let label = |side| manifest.words.player(side);
                (
                    Kind::List,
                    Player::BOTH.map(|it| Item { text: it.to_string(), label: label(it) }).into(),
                    false,
                )
            }
            Field::Size => (Kind::Number, Vec::new(), false),
            Field::Option(name) => {
                let spec = &manifest.options[name];
                let kind = match spec.default {
                    _ if has_level_picker && manifest.next.as_ref() == Some(name) => Kind::Level,
                    _ if spec.file => Kind::File,
                    OptionValue::Boolean(_) => Kind::Switch,
                    _ if !spec.choices.is_empty() => Kind::List,
                    OptionValue::Integer(_) | OptionValue::Float(_) => Kind::Number,
                    OptionValue::Text(_) | OptionValue::File(_) => Kind::Text,
                };
                let items =
                    spec.choices.iter().map(|it| Item { text: it.to_string(), label: spec.label(it) });
                (kind, items.collect(), variant.options[name] == OptionValue::Boolean(true))
            }
        };
        let (title, help) = (title.to_owned(), field.help(variant).to_owned());
        Self { title, help, value, kind, is_on, choices, id: field }
    }
}

/// The options that can be changed during a game of `variant`.
pub(super) fn cosmetics(variant: &Variant) -> Vec<Control> {
    Field::cosmetic(variant).into_iter().map(|field| Control::new(field, variant, false)).collect()
}

/// One entry of the level picker.
#[derive(Serialize)]
pub(super) struct Level {
    level: String,
    name: String,
    is_solved: bool,
    is_begun: bool,
    record: Option<String>,
}

pub(super) fn levels(choice: &Choice, catalogue: &Catalogue, host: &Host) -> Result<Vec<Level>> {
    let lobby = Lobby::new(host.clone(), true);
    let (variant, _) = catalogue.request(choice, lobby.games())?;
    let best = variant.manifest().best;
    let levels = lobby.levels(&variant)?.into_iter().map(|level| Level {
        level: level.value.to_string(),
        name: level.name,
        is_solved: level.is_solved,
        is_begun: level.is_begun,
        record: level.records.unassisted.by(best).map(|record| best.phrase(record)),
    });
    Ok(levels.collect())
}

/// A line of the history.
#[derive(Serialize)]
pub(super) struct SavedGame {
    id: GameId,
    started_at: i64,
    setting: String,
    outcome: String,
    progress: String,
    is_unfinished: bool,
    is_assisted: bool,
    is_daily: bool,
}

impl SavedGame {
    fn new(game: &Summary, manifest: &Manifest) -> Self {
        Self {
            id: game.id,
            started_at: game.started_at.as_millisecond(),
            setting: game
                .with_opponent(Setting { manifest, size: game.chosen_size, options: &game.options }.words()),
            outcome: game.outcome_in_words(Some(manifest)),
            progress: progress(game),
            is_unfinished: game.is_unfinished(),
            is_assisted: game.assisted,
            is_daily: game.daily.is_some(),
        }
    }

    /// A line for a damaged game, so that it can be deleted. Its number tells when it was first saved.
    fn damaged(id: GameId) -> Self {
        Self {
            id,
            started_at: id,
            setting: String::new(),
            outcome: "left".to_owned(),
            progress: "damaged".to_owned(),
            is_unfinished: false,
            is_assisted: false,
            is_daily: false,
        }
    }
}

/// The game's result, or its moves if it is for two or is a puzzle that has not been solved.
fn progress(game: &Summary) -> String {
    game.results()
        .by(game.best)
        .filter(|_| game.contest.is_none())
        .map_or_else(|| Best::Moves.phrase(game.moves), |it| game.best.phrase(it))
}

pub(super) fn history(name: &str, catalogue: &Catalogue, store: &BrowserStore) -> Result<Vec<SavedGame>> {
    let module = &catalogue.game(name)?.0.module;
    let (games, damaged) = (store.games()?, store.damaged(name).into_iter().map(SavedGame::damaged));
    Ok(damaged.chain(games.of_mod(module).map(|game| SavedGame::new(game, &module.manifest))).collect())
}

pub(super) fn statistics(name: &str, catalogue: &Catalogue, host: &Host) -> Result<Vec<Statistics>> {
    let module = &catalogue.game(name)?.0.module;
    let summaries = host.saved_games().of_mod(module).cloned().collect();
    Ok(Statistics::of(&SavedGames { summaries, ..SavedGames::default() }, Some(module), host))
}

/// One day's games.
#[derive(Serialize)]
pub(super) struct Day {
    date: String,
    streak: usize,
    share: Option<String>,
    games: Vec<DailyGame>,
}

#[derive(Serialize)]
struct DailyGame {
    game: String,
    setting: String,
    result: Option<String>,
    is_finished: bool,
}

pub(super) fn day(today: Date, catalogue: &Catalogue, host: &Host) -> Day {
    let saved = host.saved_games().seen_on(today);
    let offered: Vec<_> = catalogue.variants().filter_map(|it| Variant::daily(it.module.clone())).collect();
    let game = |variant: &Variant| {
        let first_try = saved.first_try(variant, today);
        DailyGame {
            game: variant.manifest().name.clone(),
            setting: variant.setting().words(),
            result: first_try.map(Summary::daily_result),
            is_finished: first_try.is_some_and(Summary::was_finished),
        }
    };
    Day {
        date: today.to_string(),
        streak: saved.streak(today),
        share: saved.share_line(&offered, today),
        games: offered.iter().map(game).collect(),
    }
}

/// The game that the page asks to open.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Wish {
    Play {
        choice: Choice,
        #[serde(default)]
        is_new: bool,
        /// This is text, since JavaScript's numbers cannot hold every seed.
        seed: Option<String>,
        /// The names and texts of the player's files that `choice` names, for a worker that does not know them.
        #[serde(default)]
        files: Vec<(String, String)>,
    },
    Saved(GameId),
    /// Without a date, it is today's.
    Daily {
        game: String,
        date: Option<String>,
    },
}

impl Wish {
    /// What opens the game of `play` in a new worker. A game without a turn is not saved, but its seed deals it again.
    pub fn for_game(play: &Play, catalogue: &mut Catalogue) -> Self {
        let (game, variant) = (play.game(), play.variant());
        let files =
            variant.player_files().filter_map(|(_, file)| Some((file.name(), file.text()?.to_owned())));
        // Otherwise a timed puzzle could be studied, and then reloaded with its clock at zero.
        let may_deal_again = play.is_seed_chosen || !variant.manifest().is_timed();
        match (play.id(), game.daily) {
            (Some(id), _) => Self::Saved(id),
            (None, Some(daily)) => Self::daily(variant, daily.date),
            (None, None) => Self::Play {
                choice: catalogue.choice_of(variant),
                is_new: true,
                seed: may_deal_again.then(|| game.seed.to_string()),
                files: files.collect(),
            },
        }
    }

    fn daily(variant: &Variant, date: Date) -> Self {
        Self::Daily { game: variant.manifest().name.clone(), date: Some(date.to_string()) }
    }

    pub fn launch(self, today: Date, catalogue: &mut Catalogue, store: &BrowserStore) -> Result<Launch> {
        match self {
            Self::Saved(id) => Ok(Launch::Saved(id)),
            Self::Daily { game: name, date } => {
                let variant = Variant::daily(catalogue.game(&name)?.0.module.clone());
                let variant =
                    variant.ok_or_else(|| Diagnostic::new(format!("`{name}` has no daily game")))?;
                Ok(Launch::Daily {
                    variant,
                    date: date.as_deref().map_or(Ok(today), parse_date).map_err(Diagnostic::new)?,
                    today,
                })
            }
            Self::Play { mut choice, is_new, seed, files } => {
                for (name, text) in files {
                    catalogue.keep_file(PlayerFile::new(&name, &text));
                }
                let (saved, seed) = (store.games()?, seed.as_deref().map(parse_seed).transpose()?);
                choice.is_exact |= seed.is_some();
                let (variant, fit) = catalogue.request(&choice, &saved)?;
                if let Some(game) = saved.unfinished(&variant, fit).filter(|_| !is_new && seed.is_none()) {
                    store.check_handed_over(game.id)?;
                }
                // Reloading a link must not deal its game again.
                let is_begun = |game: &&Summary| {
                    Some(game.seed) == seed
                        && game.is_unfinished()
                        && game.fits(&variant, Fit::Exact)
                        && game.is_against(variant.versus.into())
                };
                let begun = saved.of_mod(&variant.module).find(is_begun).filter(|_| !is_new);
                Ok(match begun {
                    Some(game) => Launch::Saved(game.id),
                    None => Launch::Request(Request { fit, new: is_new, seed, ..Request::new(variant) }),
                })
            }
        }
    }
}

fn parse_seed(text: &str) -> Result<u64> {
    let wrong =
        |_| Diagnostic::new(format!("`{text}` is not a seed")).help("a seed is a whole number, like 7");
    text.trim().parse().map_err(wrong)
}

/// A result for a friend, and what a link needs to deal them the same game.
#[derive(Serialize)]
pub(super) struct Share {
    text: String,
    /// `None` if the game uses a file of the player's, which the friend's page would lack.
    launch: Option<Wish>,
}

pub(super) fn share(play: &Play, catalogue: &mut Catalogue) -> Share {
    let (game, summary) = (play.game(), play.summary());
    let about = match game.daily {
        Some(daily) => daily.date.to_string(),
        None => summary.with_opponent(game.variant.setting().words()),
    };
    let mut text = game.variant.manifest().title.clone();
    if !about.is_empty() {
        text += &format!(" ({about})");
    }
    if summary.over && summary.contest.is_some_and(Contest::is_between_friends) {
        text += &format!(": {}", summary.outcome_in_words(Some(game.variant.manifest())));
    } else if summary.was_finished() {
        text += &format!(": {}", summary.daily_result());
    } else if game.has_begun() {
        text += &format!(": {} so far", progress(&summary));
    }
    let launch = match game.daily {
        Some(daily) => Wish::daily(&game.variant, daily.date),
        None => Wish::Play {
            choice: catalogue.choice_of(&game.variant).without_cosmetics(&game.variant),
            is_new: false,
            seed: (!play.is_fixed_level()).then(|| game.seed.to_string()),
            files: Vec::new(),
        },
    };
    Share { text, launch: catalogue.holds_files_of(&game.variant).then_some(launch) }
}
