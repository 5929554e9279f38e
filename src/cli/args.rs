//! The commands and their arguments. clap makes the help from the doc comments.

use std::io::{IsTerminal, stdin, stdout};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueEnum};
use jiff::civil::Date;

use super::choice::{GameArgs, VariantArgs, VersusArgs};
use super::web::WebArgs;
use crate::bot::sim::{MOST_GAMES, Strategy};
use crate::engine::MAX_NUMBER;
use crate::mods::Opponent;
use crate::play::{GameId, parse_date};

const EXAMPLES: &str = "\
Examples:
  tilemod                                  choose a game from the menu
  tilemod --mod classic                    play 2048, or go on with your game
  tilemod --mod fifteen --size 3x3 --new   start a smaller sliding puzzle
  tilemod --mod classic --set target=512   change an option
  tilemod --mod minesweeper --preset expert
  tilemod ferry.zip                        play a mod that you were sent
  tilemod daily                            play today's games
  tilemod new my-game                      start a mod of your own
  tilemod sim --mod fibonacci --bot search see how often a bot wins
  echo left | tilemod --seed 7 --json      play from a script";

/// 2048 and other tile puzzles, with rules written as Lua mods.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    pub subcommand: Option<Subcommand>,
    #[command(flatten)]
    pub play: PlayArgs,
}

/// The commands other than playing.
#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// List the mods, and where each comes from
    Mods {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// List a mod's levels, and how you have done at each
    #[command(mut_arg("module", |arg| arg.required(true)))]
    Levels {
        #[command(flatten)]
        variant: VariantArgs,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Play the games that everyone gets today
    Daily(DailyArgs),
    /// Start a mod of your own, with tests and editor support
    New {
        /// A new or empty folder, which also names the mod
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Start from a copy of this mod
        #[arg(long, value_name = "MOD")]
        from: Option<PathBuf>,
    },
    /// Validate mods, run their tests.toml and play test games
    Check {
        /// A mod's name, folder or zip
        #[arg(required = true, value_name = "MOD")]
        mods: Vec<PathBuf>,
    },
    /// Check mods and add them to yours
    Install {
        /// Where the mod is; if there are several, all are installed
        #[arg(value_name = "FOLDER|ZIP|PAGE|GIT-URL")]
        source: PathBuf,
        /// Replace an installed mod of the same name; an edited one is set aside
        #[arg(long)]
        force: bool,
    },
    /// Remove an installed mod; an edited one is set aside
    Remove {
        /// Its name in `tilemod mods`
        name: String,
    },
    /// Check a mod and zip it for sharing
    Pack {
        /// A mod's name or folder
        #[arg(value_name = "MOD")]
        module: PathBuf,
        /// Where to write the zip [default: NAME.zip]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Write games as one web page, which plays offline in any browser
    Web(WebArgs),
    /// List the saved games, newest first
    History {
        /// Only the games of this mod
        #[arg(long = "mod", value_name = "NAME")]
        mod_name: Option<String>,
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Go on with a saved game
    Resume {
        /// The game's number in the history
        id: GameId,
        #[command(flatten)]
        front: FrontArgs,
    },
    /// Delete a saved game
    Forget {
        /// The game's number in the history
        id: GameId,
    },
    /// Watch a saved or exported game
    Replay {
        /// A number from the history, or a JSON export
        #[arg(value_name = "ID|FILE")]
        game: PathBuf,
        /// Play it again under its rules, and name the first turn that differs
        #[arg(long)]
        verify: bool,
    },
    /// Find the mistakes in a saved or exported game
    Review {
        /// A number from the history, or a JSON export
        #[arg(value_name = "ID|FILE")]
        game: PathBuf,
        /// List the mistakes, in place of the full screen
        #[arg(long, conflicts_with = "json")]
        plain: bool,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Write a saved game to standard output
    Export {
        /// The game's number in the history
        id: GameId,
        /// JSON holds the whole game and its mod; CSV has a row for each turn
        #[arg(long, value_enum, default_value_t = ExportFormat::Json, ignore_case = true)]
        format: ExportFormat,
    },
    /// Let a bot play many games, and chart the results
    Sim(SimArgs),
    /// Find a solution, or prove that there is none
    Solve(SolveArgs),
    /// Let the bot learn a mod by playing it, for better hints
    Train(TrainArgs),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// The formats that `export` writes.
#[derive(Clone, Copy, ValueEnum)]
pub enum ExportFormat {
    Csv,
    Json,
    Lurd,
}

/// The arguments of `tilemod` without a command.
#[derive(clap::Args)]
pub struct PlayArgs {
    /// A mod to play, by its name, folder, zip or page; or an exported game to watch
    #[arg(value_name = "MOD|FILE", conflicts_with = "module")]
    pub target: Option<PathBuf>,
    #[command(flatten)]
    pub game: GameArgs,
    #[command(flatten)]
    pub versus: VersusArgs,
    /// Start a new game, even if one is unfinished
    #[arg(long)]
    pub new: bool,
    #[command(flatten)]
    pub front: FrontArgs,
    /// Save and resume with --plain or --json, as the full screen always does
    #[arg(long)]
    pub save: bool,
    /// Play these line-mode commands in place of standard input, like "left; click 2 3"
    #[arg(long, value_name = "COMMANDS")]
    pub play: Option<String>,
}

/// The arguments of `daily`.
#[derive(clap::Args)]
pub struct DailyArgs {
    /// Play this mod's daily game; without it, see them all
    #[arg(long = "mod", value_name = "NAME|PATH")]
    pub module: Option<PathBuf>,
    /// Another day than today
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = parse_date)]
    pub date: Option<Date>,
    #[command(flatten)]
    pub front: FrontArgs,
}

/// Reads any opponent but a friend.
fn computer_levels() -> impl TypedValueParser<Value = Opponent> {
    let levels = Opponent::ALL.into_iter().filter(|&level| level != Opponent::Friend);
    PossibleValuesParser::new(levels.map(Opponent::name)).try_map(|name| Opponent::from_str(&name, true))
}

impl ValueEnum for Strategy {
    fn value_variants<'a>() -> &'a [Self] {
        &[
            Self::Random,
            Self::Greedy,
            Self::Search,
            Self::Learned,
            Self::Level(Opponent::Easy),
            Self::Level(Opponent::Medium),
            Self::Level(Opponent::Hard),
        ]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

/// The arguments of `sim`.
#[derive(clap::Args)]
#[command(mut_arg("module", |arg| arg.required(true)))]
pub struct SimArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// How many games [default: 1000; 20 if anyone searches or has learnt; with --seconds, no limit]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=MOST_GAMES))]
    pub games: Option<u64>,
    /// Who plays: any input that is a turn, the turn that looks best at once, the bot that gives hints, what `train` has learnt, or in a game for two a level of the opponent
    #[arg(long, value_enum, default_value_t = Strategy::Random, ignore_case = true)]
    pub bot: Strategy,
    /// In a game for two, who plays the other side [default: random]
    #[arg(long, value_parser = computer_levels(), ignore_case = true)]
    pub opponent: Option<Opponent>,
    /// Stop a game after this many turns [default: 100000; 10000 with ticks; 1000 if anyone searches a game for two]
    #[arg(long, value_name = "N")]
    pub max_moves: Option<u64>,
    /// How many threads; the figures do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Play the same games at each of these values of an option
    #[arg(long, value_name = "KEY=A,B,C")]
    pub sweep: Option<String>,
    /// Begin no game after this long, or with --sweep after this long for each value
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    pub seconds: Option<Duration>,
    /// Print one JSON object, or with --sweep one a line
    #[arg(long)]
    pub json: bool,
}

/// The arguments of `solve`.
#[derive(clap::Args)]
#[command(mut_arg("module", |arg| arg.required(true)))]
pub struct SolveArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// Solve each level, and print a table
    #[arg(long, conflicts_with = "board")]
    pub all_levels: bool,
    /// Search N times as long before giving up
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=20))]
    pub effort: u8,
    /// Print one JSON object a line, one for each level
    #[arg(long)]
    pub json: bool,
}

/// The arguments of `train`.
#[derive(clap::Args)]
#[command(mut_arg("module", |arg| arg.required(true)))]
pub struct TrainArgs {
    #[command(flatten)]
    pub variant: VariantArgs,
    /// Learn from N more moves; 0 only holds the trial against the search [default: about a minute's worth]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(..=MAX_NUMBER as u64))]
    pub moves: Option<u64>,
    /// How many threads; only one gives the same net every time [default: one for each core, up to 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

/// The arguments that choose a front end.
#[derive(Default, clap::Args)]
pub struct FrontArgs {
    /// The colours of the full screen
    #[arg(long, value_name = "NAME")]
    pub theme: Option<String>,
    /// Print the board as text and read one command a line
    #[arg(long, conflicts_with = "json")]
    pub plain: bool,
    /// Like --plain, with one JSON object a line
    #[arg(long)]
    pub json: bool,
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let time = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or_else(|| "give a number above 0, like 10 or 0.5".to_owned())
}

impl FrontArgs {
    /// Returns whether to use the full screen, and not the line mode.
    pub fn wants_full_screen(&self) -> bool {
        !self.plain && !self.json && has_terminal()
    }
}

/// Returns whether there is a terminal that the full screen can draw on.
pub fn has_terminal() -> bool {
    stdin().is_terminal()
        && stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
