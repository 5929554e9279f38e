//! Tells apart mods that have the same name.

use serde::{Deserialize, Serialize};

use super::{Mod, lookup};

/// Where a mod comes from. Part of the save format, and never of an export.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The full path of its folder or zip, if it has one.
    pub path: Option<String>,
    /// Also true of an unchanged copy of a built-in game.
    pub is_built_in: bool,
    pub authors: Vec<String>,
}

impl Provenance {
    /// Whether the two may be the work of the same people. A mod that names nobody may be anybody's.
    pub fn may_share_author(&self, other: &Self) -> bool {
        self.authors.is_empty()
            || other.authors.is_empty()
            || self.authors.iter().any(|author| other.authors.contains(author))
    }
}

impl Mod {
    /// `None` for the copy in a game that was saved before saves kept this.
    pub fn provenance(&self) -> Option<&Provenance> {
        let find = || {
            let zip = Some(self.files.root()).filter(|root| root.is_file());
            let path = self.folder.as_deref().or(zip).and_then(|path| path.canonicalize().ok());
            let built_in = lookup::built_in(&self.manifest.name);
            Some(Provenance {
                path: path.map(|path| path.to_string_lossy().into_owned()),
                is_built_in: built_in.is_some_and(|it| it.files.fingerprint() == self.files.fingerprint()),
                authors: self.manifest.authors.clone(),
            })
        };
        self.provenance.get_or_init(find).as_ref()
    }

    /// For the copy in a saved game, which comes from wherever its original did.
    pub fn with_provenance(self, provenance: Option<Provenance>) -> Self {
        Self { provenance: provenance.into(), ..self }
    }
}
