//! The arguments as they are typed.

use std::fmt::{self, Display};
use std::io::{IsTerminal, stdin, stdout};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::builder::PossibleValue;
use clap::{Parser, ValueEnum};
use jiff::civil::Date;

use crate::bot::sim::Strategy;
use crate::config::Folders;
use crate::diagnostic::Diagnostic;
use crate::engine::{Board, Size};
use crate::mods::Variant;
use crate::play::{Fit, GameId};

/// What is played where no menu can ask.
const DEFAULT_MOD: &str = "classic";

const EXAMPLES: &str = "\
Examples:
  tilemod                                  choose a game from the menu
  tilemod --mod classic                    play 2048, or go on with your game
  tilemod --mod fifteen --size 3x3 --new   start a smaller sliding puzzle
  tilemod --mod classic --set target=512   change an option
  tilemod --mod minesweeper --preset expert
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
    /// Check a mod and add it to yours
    Install {
        /// Where the mod is
        #[arg(value_name = "FOLDER|ZIP|GIT-URL")]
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
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ExportFormat {
    Csv,
    Json,
}

#[derive(clap::Args)]
pub struct PlayArgs {
    #[command(flatten)]
    pub game: GameArgs,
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

impl ValueEnum for Strategy {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Random, Self::Search]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

#[derive(clap::Args)]
#[command(mut_arg("module", |arg| arg.required(true)))]
pub struct SimArgs {
    #[command(flatten)]
    pub game: GameArgs,
    /// How many games [default: 1000 at random, 20 by search]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 53))]
    pub games: Option<u64>,
    /// Who plays: any input that is a turn, or the bot that gives hints
    #[arg(long, value_enum, default_value_t = Strategy::Random, ignore_case = true)]
    pub bot: Strategy,
    /// Stop a game after this many turns
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    pub max_moves: u64,
    /// How many threads; the figures do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

/// Which mod, at which size and options.
#[derive(clap::Args)]
pub struct VariantArgs {
    /// The mod: a name from `tilemod mods`, a folder or a zip
    #[arg(long = "mod", value_name = "NAME|PATH")]
    pub module: Option<PathBuf>,
    /// One of the mod's presets; --size and --set go over it
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// The board's size, each side 1 to 64
    #[arg(long, value_name = "WxH", value_parser = parse::<Size>)]
    size: Option<Size>,
    /// Set one of the mod's options; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
}

/// Which game.
#[derive(clap::Args)]
pub struct GameArgs {
    #[command(flatten)]
    pub choice: VariantArgs,
    /// Fix the dice; each further game takes the next number
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Start from this position: "2 2 . / . 4 .", JSON rows, or one list with --size
    #[arg(long, value_name = "ROWS", allow_hyphen_values = true)]
    pub board: Option<String>,
}

/// How to show it.
#[derive(clap::Args)]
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

/// An argument that clap cannot know to be wrong. As an error's context, it makes the exit status 2.
#[derive(Debug)]
pub struct WrongUsage(String);

impl Display for WrongUsage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}`", self.0)
    }
}

fn parse<T: std::str::FromStr<Err = Diagnostic>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: Diagnostic| error.summary())
}

fn parse_date(text: &str) -> Result<Date, String> {
    let date = Date::strptime("%Y-%m-%d", text.trim()).ok().filter(|date| date.year() >= 1000);
    date.ok_or_else(|| {
        "there is no such day; write the year, the month and the day, like 2026-03-01".to_owned()
    })
}

impl VariantArgs {
    /// Whether any size or option is asked for.
    pub fn has_choices(&self) -> bool {
        self.preset.is_some() || self.size.is_some() || !self.set.is_empty()
    }

    /// Which saved games are like enough to go on with. A file without a level leads to the level reached in it.
    pub fn fit(&self, variant: &Variant) -> Fit {
        let names_level = |setting: &String| variant.manifest().next.as_deref() == Some(option_name(setting));
        if !self.has_choices() {
            Fit::AnyGame
        } else if self.set.iter().any(|setting| is_file(variant, setting))
            && !self.set.iter().any(names_level)
        {
            Fit::AnyLevel
        } else {
            Fit::Exact
        }
    }

    pub fn variant(&self, folders: &Folders) -> Result<Variant> {
        let wanted = self.module.as_deref().unwrap_or(Path::new(DEFAULT_MOD));
        let mut variant = Variant::new(Arc::new(super::mods::find(wanted, folders)?));
        if let Some(name) = &self.preset {
            let preset =
                variant.manifest().preset(name).with_context(|| WrongUsage(format!("--preset {name}")))?;
            variant = variant.with_preset(preset);
        }
        if let Some(size) = self.size {
            variant.resize(size).with_context(|| WrongUsage(format!("--size {size}")))?;
        }
        // Another file begins at level 1, so the files come first.
        let (files, others): (Vec<_>, Vec<_>) =
            self.set.iter().partition(|setting| is_file(&variant, setting));
        for setting in files.into_iter().chain(others) {
            set_option(&mut variant, setting).with_context(|| WrongUsage(format!("--set {setting}")))?;
        }
        Ok(variant)
    }
}

impl GameArgs {
    pub fn board(&self) -> Result<Option<Board>> {
        let board = self.board.as_deref().map(|text| Board::parse(text, self.choice.size)).transpose();
        board.with_context(|| WrongUsage("--board".to_owned()))
    }

    /// What to tell the player if `board` is not of the size that they asked for.
    pub fn size_notice(&self, board: Option<&Board>) -> Option<String> {
        let (asked, real) = (self.choice.size?, board?.size());
        (asked != real).then(|| format!("The board is {real}, as --board has it, and not --size {asked}."))
    }
}

fn is_file(variant: &Variant, setting: &str) -> bool {
    variant.manifest().option(option_name(setting)).is_ok_and(|spec| spec.file)
}

fn option_name(setting: &str) -> &str {
    setting.split('=').next().unwrap_or_default().trim()
}

fn set_option(variant: &mut Variant, setting: &str) -> Result<(), Diagnostic> {
    match setting.split_once('=') {
        Some((name, value)) => variant.set_text(name.trim(), value),
        None => Err(Diagnostic::new("it gives no value").help("write `--set KEY=VALUE`")),
    }
}

impl FrontArgs {
    pub fn wants_full_screen(&self) -> bool {
        !self.plain && !self.json && has_terminal()
    }
}

/// Whether there is a terminal that the full screen can draw on.
pub fn has_terminal() -> bool {
    stdin().is_terminal()
        && stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}
