//! The arguments that say which game is meant. Several commands take them.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::diagnostic::Diagnostic;
use crate::engine::{Board, Size};
use crate::mods::Variant;
use crate::native::config::Folders;
use crate::native::player_files;
use crate::play::Fit;

/// What is played where no menu can ask.
const DEFAULT_MOD: &str = "classic";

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

/// An argument that clap cannot know to be wrong. As an error's context, it makes the exit status 2.
#[derive(Debug)]
pub struct WrongUsage(pub(super) String);

impl Display for WrongUsage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "`{}`", self.0)
    }
}

fn parse<T: std::str::FromStr<Err = Diagnostic>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error: Diagnostic| error.summary())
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
        let module = Arc::new(super::mods::find(wanted, folders)?);
        if !self.has_choices() {
            return Ok(Variant::usual(module));
        }
        let mut variant = Variant::new(module);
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
    pub fn variant(&self, folders: &Folders) -> Result<Variant> {
        let variant = self.choice.variant(folders)?;
        // A default preset is made for its own board, and not for one that was set up.
        let is_only_board = self.board.is_some() && !self.choice.has_choices();
        Ok(if is_only_board { Variant::new(variant.module) } else { variant })
    }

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
        Some((name, value)) => player_files::set_option(variant, name.trim(), value),
        None => Err(Diagnostic::new("it gives no value").help("write `--set KEY=VALUE`")),
    }
}
