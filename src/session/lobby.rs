//! Choosing a game: what playing a mod would start, a preview of that, its levels, and the fields that set it up.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::launch::{Host, level_after};
use super::scene::Scene;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening, Spawning};
use crate::engine::{Board, Dice, Direction, EMPTY, Input, InputKinds, Player, Position, Rules, Shape, Size};
use crate::mods::{Best, Opponent, OptionSpec, OptionValue, Variant};
use crate::play::{Fit, Game, Level, Records, SavedGames, Summary, is_dealt_by_an_input, last_level};
use crate::script::{Hook, Mode, Script};

const SAMPLE_SEED: u64 = 0;
/// A sample game is played for this many turns on a small board, and for fewer on a large one.
const MOST_SAMPLE_TURNS: usize = 100;
const SAMPLE_TURNS_TIMES_CELLS: usize = 1600;
/// A sample game without moves skips this far through the list of inputs, to spread them over the board.
const SAMPLE_STRIDE: usize = 7;
/// An option whose default is a power of two from here on is most likely a tile, so it steps by doubling.
const LEAST_DOUBLED: i64 = 128;
/// A fraction steps by twentieths.
const STEPS_TO_ONE: f64 = 20.0;

/// Answers a menu's questions about the games that could be played. It can be shared between threads.
pub struct Lobby {
    host: Host,
    games: SavedGames,
    may_resume: bool,
}

/// The game that the player would get by playing now.
#[derive(Clone)]
pub struct Offer {
    /// What was asked for, with the settings of the saved game or the level that the player has reached.
    pub variant: Variant,
    pub fit: Fit,
    /// The game that would be continued.
    pub saved: Option<Summary>,
    /// That game in full, unless it is damaged.
    game: Option<Game>,
    /// The level that was won last, if the player goes on from there.
    won: Option<Variant>,
}

/// What only the mod's script can tell about an [`Offer`].
pub struct Preview {
    /// The offer, at another level if the mod refuses or no longer has the one that was offered.
    pub offer: Offer,
    /// The saved game, or else a sample game. A timed board that the player has yet to solve is
    /// [hidden](Scene::is_hidden).
    pub scene: Result<Arc<Scene>>,
    /// The best result without help.
    pub record: Option<i64>,
    /// `None` if the mod has no list of levels.
    pub levels: Option<Vec<Level>>,
    /// How many levels the mod's `levels` hook has listed, for [`Variant::check_level`].
    pub listed_levels: Option<usize>,
    /// Whether the mod is for two, so that its menu has [`Field::versus`] too.
    pub has_two_players: bool,
}

impl Lobby {
    /// Reads the history. Unless it `may_resume`, it offers only new games.
    pub fn new(host: Host, may_resume: bool) -> Self {
        Self { games: host.saved_games(), host, may_resume }
    }

    /// The history as it was read.
    pub fn games(&self) -> &SavedGames {
        &self.games
    }

    /// What a [`Request`](super::Request) for `variant` would start. This runs no Lua, so it is always quick.
    pub fn offer(&self, variant: Variant, fit: Fit) -> Offer {
        let saved = self.games.unfinished(&variant, fit).filter(|_| self.may_resume).cloned();
        let mut offer = Offer { variant, fit, saved, game: None, won: None };
        let Some(store) = self.host.store.as_deref() else { return offer };
        if let Some(saved) = &offer.saved {
            offer.game = store.load(saved.id).ok();
            if let Some(Game { variant: own, .. }) = &mut offer.game {
                // A game under older rules keeps them, since only those can draw it.
                let unchanged = own.unchanged_in(&offer.variant.module);
                offer.variant =
                    unchanged.clone().unwrap_or_else(|| own.carried_to(offer.variant.module.clone()));
                *own = unchanged.unwrap_or(own.clone());
            }
        } else if fit != Fit::Exact
            && let Some((last, was_won)) = last_level(&self.games, &offer.variant, fit, store)
        {
            let current = self.host.files.as_ref().and_then(|files| files.read_player_files(&last).ok());
            let last = current.unwrap_or(last);
            offer.won = was_won.then(|| last.clone());
            offer.variant = last.next().filter(|_| was_won).unwrap_or(last);
        }
        offer
    }

    /// Runs the mod to see what `offer` looks like. This takes as long as the mod does.
    pub fn preview(&self, mut offer: Offer) -> Preview {
        // If no level can be started, the scene shows what is wrong with the next one.
        if let Some(Ok(level)) = offer.won.as_ref().map(level_after) {
            offer.variant = level;
        }
        let names = Script::levels_of(&offer.variant).unwrap_or_default();
        let listed_levels = names.as_ref().map(Vec::len);
        if offer.variant.check_level(listed_levels).is_err()
            && let Some(last) = listed_levels.and_then(|last| offer.variant.at_level(last as i64))
        {
            offer = self.offer(last, Fit::Exact);
        }
        let variant = &offer.variant;
        let records = self.host.store.as_deref().map(|store| Records::saved(&self.games, variant, store));
        Preview {
            scene: offer.game.as_ref().map_or_else(|| sample_scene(variant), saved_scene).map(Arc::new),
            record: records.and_then(|records| records.unassisted.by(variant.manifest().best)),
            levels: self.levels_named(variant, names.as_deref()).ok(),
            listed_levels,
            has_two_players: Script::load(variant, Mode::Bot).is_ok_and(|script| script.has(Hook::Player)),
            offer,
        }
    }

    /// The levels of `variant`, with how the player has done at each. This takes as long as the mod does.
    pub fn levels(&self, variant: &Variant) -> Result<Vec<Level>> {
        self.levels_named(variant, Script::levels_of(variant)?.as_deref())
    }

    fn levels_named(&self, variant: &Variant, names: Option<&[String]>) -> Result<Vec<Level>> {
        match self.host.store.as_deref() {
            Some(store) => Level::saved(&self.games, variant, names, store),
            None => Level::all(variant, names),
        }
    }
}

fn saved_scene(game: &Game) -> Result<Scene> {
    let position = game.position()?;
    let (scene, drawn) = Scene::new(&*Script::load(&game.variant, Mode::Bot)?, &position);
    // The game's clock is stopped for as long as it is not being played.
    drawn.map(|()| if game.is_hidden_while_paused(&position) { scene.hidden() } else { scene })
}

fn sample_scene(variant: &Variant) -> Result<Scene> {
    let script = Script::load(variant, Mode::Bot)?;
    let position = sample_position(&script)?;
    let (scene, drawn) = Scene::new(&script, &position);
    // Without dice, the sample is the very puzzle that the player would get, and could be studied off the clock.
    let is_hidden = variant.manifest().is_timed()
        && position.dice == Dice(SAMPLE_SEED)
        && !is_dealt_by_an_input(&script, &position, SAMPLE_SEED);
    drawn.map(|()| if is_hidden { scene.hidden() } else { scene })
}

/// A puzzle shows best as it is set. A game for points starts nearly empty, so it is played for a while.
fn sample_position(script: &Script) -> Result<Position> {
    let mut position = turn::begin(script, &Opening { seed: SAMPLE_SEED, ..Opening::default() })?;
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
    let turns = MOST_SAMPLE_TURNS.min(SAMPLE_TURNS_TIMES_CELLS / board.size().area());
    if kinds.arrows {
        let ways = [Left, if kinds.shape == Shape::Hex { DownLeft } else { Down }, Right, Down];
        ways.into_iter().cycle().take(turns).map(Input::Move).collect()
    } else if board.tiles().iter().all(|&tile| tile == EMPTY) {
        kinds.inputs(board.size()).step_by(SAMPLE_STRIDE).take(turns).collect()
    } else {
        Vec::new()
    }
}

/// One thing that a player can set before a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Preset,
    Size,
    /// The option of this name.
    Option(String),
    Opponent,
    Side,
}

impl Field {
    /// The fields that a game for two has before [`all`](Self::all). Friends need not choose a side.
    pub fn versus(variant: &Variant) -> Vec<Self> {
        let side = (variant.versus.opponent != Opponent::Friend).then_some(Self::Side);
        [Self::Opponent].into_iter().chain(side).collect()
    }

    /// The options that can be changed during a game, with [`Command::SetOption`](super::Command::SetOption).
    pub fn cosmetic(variant: &Variant) -> Vec<Self> {
        let cosmetic = variant.manifest().options.iter().filter(|(_, spec)| spec.cosmetic);
        cosmetic.map(|(name, _)| Self::Option(name.clone())).collect()
    }

    /// The fields that the manifest of `variant` gives it.
    pub fn all(variant: &Variant) -> Vec<Self> {
        let manifest = variant.manifest();
        let preset = (!manifest.presets.is_empty()).then_some(Self::Preset);
        let options = manifest.options.keys().cloned().map(Self::Option);
        preset.into_iter().chain(manifest.resizable.then_some(Self::Size)).chain(options).collect()
    }

    /// What the manifest says about it, if it is an option.
    pub fn spec<'a>(&self, variant: &'a Variant) -> Option<&'a OptionSpec> {
        match self {
            Self::Option(name) => variant.manifest().options.get(name),
            Self::Preset | Self::Size | Self::Opponent | Self::Side => None,
        }
    }

    /// Its name and its value, for the player.
    pub fn title_and_value<'a>(&self, variant: &'a Variant) -> (&'a str, String) {
        match self {
            Self::Preset => {
                ("Preset", variant.setting().preset().map_or("your own", |it| &it.name).to_owned())
            }
            Self::Size => ("Size", variant.size.to_string()),
            Self::Opponent => ("Opponent", variant.versus.opponent.to_string()),
            Self::Side => ("You play", variant.manifest().words.player(variant.versus.side)),
            Self::Option(name) => {
                let spec = &variant.manifest().options[name];
                (&spec.title, spec.label(&variant.options[name]))
            }
        }
    }

    /// A sentence that explains it.
    pub fn help<'a>(&self, variant: &'a Variant) -> &'a str {
        match self {
            Self::Preset => "Sets the size and the options below",
            Self::Size => "Columns x rows, each 1 to 64",
            Self::Opponent => "The computer, from random to hard, or a friend at this screen",
            Self::Side => "Your side; the computer plays the other",
            Self::Option(name) => &variant.manifest().options[name].help,
        }
    }

    /// `variant` with this field set to what the player has typed. A file has to be one of the mod's own.
    pub fn typed(&self, variant: &Variant, text: &str) -> Result<Variant> {
        let mut next = variant.clone();
        // A share is shown as a percentage, so that is what a number above 1 means.
        let is_percentage = self.spec(variant).is_some_and(OptionSpec::is_percentage)
            && text.parse().is_ok_and(|n: f64| n > 1.0);
        match (self, text.parse()) {
            (Self::Preset, _) => next = variant.switched_to(variant.manifest().preset(text)?),
            (Self::Size, Ok(side)) => next.resize(Size::new(side, side)?)?,
            (Self::Size, Err(_)) => next.resize(text.parse()?)?,
            (Self::Opponent, _) => next.versus.opponent = text.parse()?,
            (Self::Side, _) => next.versus.side = side_named(text, variant)?,
            (Self::Option(name), _) if is_percentage => next.set_text(name, &format!("{text}%"))?,
            (Self::Option(name), _) => next.set_text(name, text)?,
        }
        Ok(next)
    }

    /// `variant` with this field at its next value (`by` is 1) or the one before (-1). `None` at the end of a range.
    pub fn stepped(&self, variant: &Variant, by: i64) -> Option<Variant> {
        let text = match self {
            Self::Preset => {
                let (presets, current) = (&variant.manifest().presets, variant.setting().preset());
                let at = current.and_then(|current| presets.iter().position(|it| it.name == current.name));
                return Some(variant.switched_to(presets.get(cycled(at, by, presets.len()))?));
            }
            Self::Size => {
                format!("{}x{}", variant.size.width() as i64 + by, variant.size.height() as i64 + by)
            }
            Self::Opponent => Opponent::ALL
                [cycled(Some(variant.versus.opponent as usize), by, Opponent::ALL.len())]
            .to_string(),
            Self::Side => variant.versus.side.other().to_string(),
            Self::Option(name) => stepped_value(self.spec(variant)?, &variant.options[name], by),
        };
        self.typed(variant, &text).ok()
    }
}

/// Reads a side, by its number or by the mod's name for it.
fn side_named(text: &str, variant: &Variant) -> Result<Player> {
    let name = |side: Player| variant.manifest().words.player(side).to_lowercase();
    let by_number = text.trim().parse().ok().and_then(Player::from_number);
    let side =
        by_number.or_else(|| Player::BOTH.into_iter().find(|&side| name(side) == text.trim().to_lowercase()));
    side.ok_or_else(|| Diagnostic::new(format!("there is no side `{text}`")).help("a side is 1 or 2"))
}

/// The index that is `by` away from `at` in a circular list. From nowhere, it is the first or the last.
fn cycled(at: Option<usize>, by: i64, length: usize) -> usize {
    let from = at.map_or(if by > 0 { -1 } else { 0 }, |at| at as i64);
    (from + by).rem_euclid(length.max(1) as i64) as usize
}

/// An option's next value, as it would be typed. It may be out of range.
fn stepped_value(spec: &OptionSpec, value: &OptionValue, by: i64) -> String {
    if let Some(at) = spec.choices.iter().position(|choice| choice == value) {
        return spec.choices[cycled(Some(at), by, spec.choices.len())].to_string();
    }
    match (value, &spec.default) {
        (OptionValue::Boolean(on), _) => (!on).to_string(),
        (&OptionValue::Integer(number), &OptionValue::Integer(usual @ LEAST_DOUBLED..))
            if usual.count_ones() == 1 =>
        {
            if by > 0 { number.saturating_mul(2) } else { number / 2 }.to_string()
        }
        (OptionValue::Integer(number), _) => number.saturating_add(by).to_string(),
        (OptionValue::Float(number), _) => {
            let next = ((number * STEPS_TO_ONE).round() + by as f64) / STEPS_TO_ONE;
            next.max(spec.min.unwrap_or(next)).min(spec.max.unwrap_or(f64::MAX)).to_string()
        }
        (text, _) => text.to_string(),
    }
}
