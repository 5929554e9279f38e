//! The command `web`, which writes games as one web page.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::choice::{VariantArgs, VersusArgs};
use super::mods::{require_pass, tell_ignored};
use super::output::say;
use crate::diagnostic::Diagnostic;
use crate::mods::{self, Portable, Variant};
use crate::native::{Folders, disk, install, new_mod, web_page};
use crate::play::Fit;
use crate::script::{Mode, Script};
use crate::session::{Host, Lobby};
use crate::text::{count, grouped, printable};
use crate::web::{EditorData, PageGame};

/// The title, and the usual file name, of a page with several games.
const COLLECTION: &str = "tilemod";

/// The arguments of `tilemod web`.
#[derive(clap::Args)]
pub struct WebArgs {
    /// Each mod's name, folder or zip [default: all the built-in games]
    #[arg(value_name = "MOD")]
    mods: Vec<PathBuf>,
    /// Where to write the page [default: NAME.html, NAME-editor.html, or tilemod.html for several games]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put the mod's files beside the game, to edit in the browser; without a MOD, start a new one
    #[arg(long)]
    editor: bool,
    #[command(flatten)]
    choice: VariantArgs,
    #[command(flatten)]
    versus: VersusArgs,
}

/// One game of the page.
struct Chosen {
    /// Its name or path, as the user gave it.
    called: String,
    variant: Variant,
    fit: Fit,
}

/// Runs `tilemod web`.
pub fn run(args: &WebArgs, folders: &Folders) -> Result<()> {
    let chosen = choose(args, folders)?;
    let (name, title) = match &chosen[..] {
        [only] => (only.variant.manifest().name.as_str(), only.variant.manifest().title.as_str()),
        _ => (COLLECTION, COLLECTION),
    };
    let path =
        destination(args.output.as_deref(), &format!("{name}{}", if args.editor { "-editor" } else { "" }))?;
    chosen.iter().try_for_each(check)?;

    let games: Vec<PageGame> = chosen
        .iter()
        .map(|game| PageGame { variant: Portable::without_unused_files(&game.variant), fit: game.fit })
        .collect();
    let editable = args.editor.then(|| install::files_to_share(&chosen[0].variant.module)).transpose()?;
    let editor = editable.as_ref().map(|files| EditorData::new(&games[0], files));
    let page = web_page::write(title, &games, editor.as_ref())?;
    disk::write_atomically(&path, page.as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))?;

    let size = count(grouped(page.len() as i64), "byte");
    say(printable(&format!("Wrote {} ({size}), with:", path.display())))?;
    for (Chosen { variant, .. }, game) in chosen.iter().zip(&games) {
        let mut files: Vec<String> = match &editable {
            Some(all) => all.iter().map(|(name, _)| name.to_owned()).collect(),
            None => game.variant.files.keys().cloned().collect(),
        };
        files.extend(variant.player_files().map(|(_, file)| file.name()));
        say(printable(&format!("  {}: {}", variant.manifest().name, files.join(", "))))?;
    }
    if args.editor {
        tell_ignored(&chosen[0].variant.module)?;
        return say(
            "Open it in a browser to edit and play. Whoever gets the page can read all of these files.",
        );
    }
    say("Open it in a browser, send it to a friend, or put it on any website.")
}

fn choose(args: &WebArgs, folders: &Folders) -> Result<Vec<Chosen>> {
    let wanted: Vec<&PathBuf> = args.mods.iter().chain(&args.choice.module).collect();
    let names_versus = !args.versus.choice().is_empty();
    if (args.choice.has_choices() || names_versus) && wanted.len() != 1 {
        bail!(
            Diagnostic::new(
                "--preset, --size, --set, --opponent and --side are for a page with one game that you name"
            )
            .help("name exactly one mod, or leave them out")
            .wrong_usage()
        );
    }
    if args.editor && wanted.len() > 1 {
        bail!(
            Diagnostic::new("--editor is for a page with one game")
                .help("make a page for each mod, or leave it out")
                .wrong_usage()
        );
    }
    if args.editor && wanted.is_empty() {
        let variant = Variant::usual(new_mod::template()?.into());
        return Ok(vec![Chosen { called: variant.manifest().name.clone(), variant, fit: Fit::AnyGame }]);
    }
    if wanted.is_empty() {
        let mut all: Vec<Chosen> = mods::built_in_names().filter_map(built_in).collect();
        all.sort_by_cached_key(|game| game.variant.manifest().title.to_lowercase());
        return Ok(all);
    }
    let mut chosen: Vec<Chosen> = Vec::new();
    for path in wanted {
        let mut choice = args.choice.clone();
        choice.module = Some(path.clone());
        let (variant, called) =
            (args.versus.apply(choice.variant(folders)?)?, path.to_string_lossy().into_owned());
        let name = &variant.manifest().name;
        if let Some(other) = chosen.iter().find(|other| other.variant.manifest().name == *name) {
            bail!(
                Diagnostic::new(format!("`{}` and `{called}` are both named `{name}`", other.called))
                    .help("leave one out, or set another `name` in its mod.toml")
            );
        }
        let fit = match choice.fit(&variant) {
            Fit::AnyGame if names_versus => Fit::AnyLevel,
            fit => fit,
        };
        chosen.push(Chosen { called, fit, variant });
    }
    Ok(chosen)
}

fn built_in(name: &str) -> Option<Chosen> {
    let variant = Variant::usual(mods::built_in(name)?.into());
    Some(Chosen { called: name.to_owned(), variant, fit: Fit::AnyGame })
}

fn destination(output: Option<&Path>, name: &str) -> Result<PathBuf> {
    let usual = PathBuf::from(format!("{name}.html"));
    let path = match output {
        Some(folder) if folder.is_dir() => folder.join(usual),
        Some(file) => file.to_owned(),
        None => usual,
    };
    let is_replaceable = |file: fs::Metadata| file.is_file() && (file.len() == 0 || web_page::is_page(&path));
    if !path.symlink_metadata().map_or(true, is_replaceable) {
        bail!(
            Diagnostic::new(format!("{} exists, and is not a page that tilemod wrote", path.display()))
                .help("move it away, or name another file with -o")
        );
    }
    if web_page::is_from_editor(&path) {
        bail!(
            Diagnostic::new(format!(
                "{} came from the editor, and may be the only copy of its mod",
                path.display()
            ))
            .help("move it away, or name another file with -o")
        );
    }
    Ok(path)
}

/// Checks the mod as `pack` does, and then that a game starts with the chosen settings.
fn check(Chosen { called, variant, fit }: &Chosen) -> Result<()> {
    let module = &variant.module;
    // The built-in games passed before they were released.
    if !module.provenance().is_some_and(|provenance| provenance.is_built_in) || module.folder.is_some() {
        install::files_to_share(module)?;
        require_pass(module, called, "put into a page")?;
    }
    if *fit != Fit::AnyGame {
        Script::load(variant, Mode::Play)?;
        let lobby = Lobby::new(Host::default(), false);
        lobby.preview(lobby.offer(variant.clone(), *fit)).scene?;
    }
    Ok(())
}
