//! Finds the mod in a download, which may wrap it in folders and hold anything beside it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

use super::MANIFEST;
use super::files::{WHAT_A_MOD_IS, is_clutter, is_meant_as};
use super::listing::MAX_SEARCHED;
use crate::diagnostic::Diagnostic;

/// The files in `folder` and below, down to the first depth that has a manifest. Links are passed over.
pub(super) fn names_down_to_manifest(folder: &Path) -> Result<Vec<String>> {
    let (mut names, mut level, mut entries) = (Vec::<String>::new(), vec![String::new()], 0);
    while !level.is_empty() && !names.iter().any(|name| is_manifest(name)) {
        for prefix in std::mem::take(&mut level) {
            // What cannot be read is no reason to refuse a mod beside it.
            let Ok(listing) = fs::read_dir(folder.join(&prefix)) else { continue };
            for entry in listing.flatten() {
                let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
                match entry.file_type() {
                    _ if is_clutter(&name) => {}
                    Ok(kind) if kind.is_file() => names.push(name),
                    Ok(kind) if kind.is_dir() => level.push(name + "/"),
                    _ => {}
                }
                entries += 1;
                if entries > MAX_SEARCHED {
                    bail!(
                        Diagnostic::new(format!("{} is too big to search for a mod", folder.display()))
                            .help("give the folder that has the mod.toml")
                    );
                }
            }
        }
    }
    Ok(names)
}

fn is_manifest(name: &str) -> bool {
    is_meant_as(name.rsplit('/').next().unwrap_or(name), MANIFEST)
}

/// Which folder among these `names` is the mod: the outermost with a manifest. Ends in `/` or is empty.
pub(super) fn mod_root<'a>(
    source: &Path,
    names: impl Iterator<Item = &'a str>,
) -> Result<&'a str, Diagnostic> {
    let manifests = names.filter(|name| is_manifest(name) && !is_clutter(name));
    let mut roots: BTreeSet<&str> = manifests.map(|name| name.trim_end_matches(|c| c != '/')).collect();
    let depth = |root: &str| root.matches('/').count();
    let least = roots.iter().map(|root| depth(root)).min();
    roots.retain(|root| Some(depth(root)) == least);
    match Vec::from_iter(roots)[..] {
        [root] => Ok(root),
        [] => {
            Err(Diagnostic::new(format!("there is no `{MANIFEST}` in {}", source.display()))
                .help(WHAT_A_MOD_IS))
        }
        ref several => {
            Err(Diagnostic::new(format!("{} holds several mods: {}", source.display(), several.join(", ")))
                .help("give the folder of one; a zip or a repository has to be unpacked or cloned first"))
        }
    }
}

/// A name without what browsers and code hosts add to it: "thing-master (1).zip" gives "thing".
pub(super) fn plain_name(name: &str) -> &str {
    let name = name.trim_end_matches(".zip").trim_end_matches(".ZIP");
    let is_copy =
        |(_, count): &(&str, &str)| count.strip_suffix(')').is_some_and(|n| n.parse::<u32>().is_ok());
    let name = name.rsplit_once('(').filter(is_copy).map_or(name, |(name, _)| name.trim_end());
    name.strip_suffix("-master").or(name.strip_suffix("-main")).unwrap_or(name)
}
