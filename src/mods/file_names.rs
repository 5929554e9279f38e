//! The names of a mod's files: which ones count, which ones mean the same, and which ones every system can hold.
//!
//! A name is always kept as its disk or zip spells it, since it is part of the fingerprint that saved games hold.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use unicode_normalization::char::{canonical_combining_class, decompose_canonical};

use crate::diagnostic::Diagnostic;
use crate::text::shorten;

const MAX_PATH_BYTES: usize = 1_000;
/// The limit that file systems put on the name of one file or folder.
const MAX_PART_BYTES: usize = 255;
/// How many characters of a name an error shows.
const MAX_SHOWN: usize = 80;
/// How many names [`unportable_names`] reports.
const MAX_REPORTED: usize = 20;

/// Refuses a name that could lead out of the mod's folder on any system.
pub fn check_name(root: &Path, name: &str) -> Result<(), Diagnostic> {
    let is_odd = !is_clutter(name) && name.contains(|c: char| matches!(c, '\\' | ':') || c.is_control());
    let leaves = |part: &str| matches!(part, "" | "..");
    if !is_odd && name.len() <= MAX_PATH_BYTES && !name.split('/').any(leaves) {
        return Ok(());
    }
    Err(Diagnostic::new(format!("{}: `{}` is not a path inside the mod", root.display(), shorten(name, MAX_SHOWN)))
        .help("a file's name cannot start with `/`, hold `..`, `\\`, `:` or a control character, or be over 1,000 bytes"))
}

/// Returns whether two names differ at most in Unicode normalisation. macOS stores `ü` as `u` and a combining mark,
/// while a keyboard gives one character.
pub fn is_same_name(one: &str, other: &str) -> bool {
    if one.is_ascii() || other.is_ascii() { one == other } else { decomposed(one) == decomposed(other) }
}

/// Returns the normal form NFD. The crate's own `nfd` brings the tables of NFKD too, which add 30 kB to the wasm.
fn decomposed(name: &str) -> Vec<char> {
    let mut characters = Vec::new();
    name.chars().for_each(|whole| decompose_canonical(whole, |part| characters.push(part)));
    for marks in characters.split_mut(|&character| canonical_combining_class(character) == 0) {
        marks.sort_by_key(|&mark| canonical_combining_class(mark));
    }
    characters
}

/// Returns whether `written` is `name`, if letter case and the `.txt` that Notepad adds are ignored.
pub fn is_meant_as(written: &str, name: &str) -> bool {
    let (written, name) = (written.to_lowercase(), name.to_lowercase());
    let mut shorter = std::iter::successors(Some(written.as_str()), |written| written.strip_suffix(".txt"));
    shorter.any(|written| is_same_name(written, &name))
}

/// Returns whether this is a file that editors, version control, operating systems or `tilemod pack` leave behind.
pub fn is_clutter(name: &str) -> bool {
    ["~", ".zip", ":Zone.Identifier"].iter().any(|end| name.ends_with(end))
        || name.split('/').any(|part| {
            part.starts_with('.') || matches!(part, "__MACOSX" | "Thumbs.db" | "desktop.ini" | "Icon\r")
        })
}

/// Returns whether this is an editor's backup. [`Files::add`](super::Files::add) accepts these, because older saves
/// have them.
pub fn is_backup(name: &str) -> bool {
    let file = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    file.ends_with(".bak") || file.ends_with(".orig") || (file.starts_with('#') && file.ends_with('#'))
}

/// Returns whether `require` can reach a file of this name. In a module's name, a dot stands for a slash.
pub fn is_script(name: &str) -> bool {
    name.strip_suffix(".lua").is_some_and(|stem| !stem.contains('.'))
        && check_name(Path::new(""), name).is_ok()
}

/// Reports the files and folders in `root` that Windows or macOS could not hold.
pub fn unportable_names<'a>(root: &Path, names: impl Iterator<Item = &'a str>) -> Vec<Diagnostic> {
    let folders = |name: &'a str| name.match_indices('/').map(|(slash, _)| &name[..slash]);
    let paths: BTreeSet<&str> = names.flat_map(|name| folders(name).chain([name])).collect();
    let mut siblings = BTreeMap::new();
    let fault = |path: &'a str| {
        let (parent, part) = path.rsplit_once('/').unwrap_or(("", path));
        let shown = shorten(path, MAX_SHOWN);
        if let Some(why) = why_unportable(part) {
            return Some(
                Diagnostic::new(format!("{}: `{shown}` cannot be shared, as {why}", root.display()))
                    .help("rename it, or list it in a .gitignore if the mod does not need it"),
            );
        }
        let other = siblings.insert((parent, case_folded(part)), path)?;
        let (systems, difference) = match is_same_name(other, path) {
            true => ("macOS takes", "how their accents are encoded"),
            false => ("Windows and macOS take", "letter case"),
        };
        let other = shorten(other, MAX_SHOWN);
        Some(
            Diagnostic::new(format!(
                "{}: {systems} `{other}` and `{shown}` for the same name",
                root.display()
            ))
            .help(format!("rename one, so that they differ in more than {difference}")),
        )
    };
    paths.into_iter().filter_map(fault).take(MAX_REPORTED).collect()
}

/// Explains why Windows or macOS could not give this name to a file or a folder.
pub fn why_unportable(part: &str) -> Option<String> {
    let stem = part.split('.').next().unwrap_or(part).trim_end_matches(' ');
    Some(if is_device(stem) {
        format!("Windows keeps the name `{stem}` for a device")
    } else if part.contains(char::is_control) {
        "Windows allows no control character in a name".to_owned()
    } else if let Some(sign) = part.chars().find(|&c| r#"<>:"\|?*"#.contains(c)) {
        format!("Windows allows no `{sign}` in a name")
    } else if part.ends_with(['.', ' ']) {
        "Windows drops a dot or a space at the end of a name".to_owned()
    } else if part.contains(char::REPLACEMENT_CHARACTER) {
        "macOS needs a name to be UTF-8".to_owned()
    } else if part.len() > MAX_PART_BYTES {
        format!("a name can be at most {MAX_PART_BYTES} bytes long")
    } else {
        return None;
    })
}

fn is_device(stem: &str) -> bool {
    let stem = stem.to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(stem.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|number| matches!(number.parse(), Ok('0'..='9' | '¹' | '²' | '³')))
}

/// Returns a name as a disk that ignores case compares it. Going through both cases unites `ß`, `ẞ` and `ss` too.
pub fn case_folded(name: &str) -> Vec<char> {
    decomposed(&name.to_lowercase().to_uppercase())
}
