//! Makes the folder of a new mod, from the template or from another mod.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use toml::Spanned;

use super::disk::{file_name, write_new};
use super::mod_folder::is_empty;
use crate::diagnostic::{Diagnostic, Source};
use crate::mods::{API, Files, MANIFEST, Manifest, Mod, RULES, TESTS, why_unportable};
use crate::toml_file;

const TEMPLATE: [(&str, &str); 3] = [
    (MANIFEST, include_str!("../mods/template/mod.toml")),
    (RULES, include_str!("../mods/template/rules.lua")),
    (TESTS, include_str!("../mods/template/tests.toml")),
];
const README: &str = include_str!("../mods/template/README.md");

/// These are dotfiles, so they are not part of the mod: they are never packed, installed or saved.
const EDITOR_FILES: [(&str, &str); 3] = [
    (".luarc.json", include_str!("../mods/template/luarc.json")),
    (".tilemod/api.lua", include_str!("../mods/template/api.lua")),
    (".tilemod/mod.schema.json", include_str!("../mods/template/mod.schema.json")),
];
/// The template's own introduction speaks of saving and of those files, and a web page has neither.
const PAGE_INTRODUCTION: &str = "-- The rules of your game. Each function is a hook, and every hook is optional.\n\
                                 -- Type `function rules.` to see all hooks, or `game:` for what they can do.";
const SCHEMA_LINE: &str = "#:schema ./.tilemod/mod.schema.json";

/// Makes a mod in `folder`, which must be new or empty, and returns its name.
///
/// It is a copy of `from`, or else of the template, with the files that let editors check it.
pub fn create(folder: &Path, from: Option<&Mod>) -> Result<String> {
    let title = file_name(folder);
    let name = Manifest::name_from(&title);
    refuse_unportable(folder, &name)?;
    refuse_to_overwrite(folder)?;
    if let Some(fault) = from.and_then(|module| module.files.unportable_names().into_iter().next()) {
        bail!(fault);
    }
    let original = from.map(|module| module.files.with_all()).transpose()?;
    let mut files: BTreeMap<&str, &[u8]> = match &original {
        Some(files) => files.iter().collect(),
        None => TEMPLATE.map(|(name, text)| (name, text.as_bytes())).into(),
    };
    let manifest = renamed_manifest(&Source::new(MANIFEST, files[MANIFEST]), &name, &title)?;
    let manifest = format!("{SCHEMA_LINE}\n{manifest}");
    let readme = README.replace("{title}", &title);
    files.insert(MANIFEST, manifest.as_bytes());
    if !files.keys().any(|name| name.eq_ignore_ascii_case("README.md")) {
        files.insert("README.md", readme.as_bytes());
    }
    files.extend(EDITOR_FILES.map(|(name, text)| (name, text.as_bytes())));
    for (name, bytes) in files {
        let path = folder.join(name);
        write_new(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(name)
}

/// Returns the template as the mod `my-game`, for the editor in a web page.
pub fn template() -> Result<Mod> {
    let (name, title) = ("my-game", "My game");
    let mut files = BTreeMap::from(TEMPLATE.map(|(name, text)| (name.to_owned(), Vec::from(text))));
    let manifest = renamed_manifest(&Source::new(MANIFEST, &files[MANIFEST]), name, title)?;
    files.insert(MANIFEST.to_owned(), manifest.into());
    let rules = Source::new(RULES, &files[RULES]).text;
    let hooks = rules.split_once("\n\n").map_or(rules.as_str(), |(_introduction, hooks)| hooks);
    files.insert(RULES.to_owned(), format!("{PAGE_INTRODUCTION}\n\n{hooks}").into());
    files.insert("README.md".to_owned(), README.replace("{title}", title).into());
    Mod::new(Files::stored(name, files)?, name)
}

/// Looks at the mod's name, and at that of each folder that would be made for it.
fn refuse_unportable(folder: &Path, name: &str) -> Result<()> {
    let made = folder.ancestors().take_while(|folder| !folder.is_dir()).filter_map(Path::file_name);
    let mut names = made.map(|part| part.to_string_lossy()).chain([name.into()]);
    let Some(why) = names.find_map(|name| why_unportable(&name)) else { return Ok(()) };
    bail!(
        Diagnostic::new(format!("a mod in {} could not be shared, as {why}", folder.display()))
            .help("name another folder; the `title` in mod.toml can then be any text")
    )
}

fn refuse_to_overwrite(folder: &Path) -> Result<()> {
    let is_free = |path: &Path| fs::symlink_metadata(path).is_err();
    if is_free(folder)
        || (is_empty(folder) && EDITOR_FILES.iter().all(|(name, _)| is_free(&folder.join(name))))
    {
        return Ok(());
    }
    bail!(
        Diagnostic::new(format!("{} already exists", folder.display()))
            .help("name a folder that is new or empty")
    )
}

/// Returns the manifest with another name and title, no schema line, and all else as its author wrote it.
///
/// It also gets the newest `api`, since its new author may use anything that this release offers.
fn renamed_manifest(source: &Source, name: &str, title: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Names {
        api: Spanned<i64>,
        name: Option<Spanned<String>>,
        title: Option<Spanned<String>>,
    }
    let old: Names = toml_file::parse(source)?;
    // Without `name` the folder gives it, and without `title` the name does.
    let mut edits: Vec<_> = [(old.name, name), (old.title, title)]
        .into_iter()
        .filter_map(|(old, new)| Some((old?.span(), toml::Value::from(new).to_string())))
        .collect();
    edits.push((old.api.span(), API.to_string()));
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut text = source.text.clone();
    for (span, value) in edits {
        text.replace_range(span, &value);
    }
    let rest = text.split_once('\n').filter(|(first, _)| first.starts_with("#:schema"));
    Ok(rest.map_or(text.as_str(), |(_, rest)| rest).to_owned())
}
