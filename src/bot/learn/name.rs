//! What the file of a net is called: `MOD-SLOT-GAME`.

use sha2::{Digest, Sha256};

use crate::mods::{MANIFEST, Mod, OptionValue, Variant};

const LONGEST_MOD_NAME: usize = 40;
const HASH_BYTES: usize = 8;

/// The two halves of a name.
pub(super) struct Name {
    /// The mod's name, and a hash of its folder, size and options. It outlasts an edit to the mod, so that a new
    /// net takes the place of the old one, but not that of another mod with the same name.
    pub slot: String,
    /// A hash of the rules, size and options. A net serves any mod for which this is the same.
    pub game: String,
}

impl Name {
    pub fn of(variant: &Variant) -> Self {
        let module = &variant.module;
        let folder = module.folder.as_ref().map(|folder| folder.canonicalize().unwrap_or(folder.clone()));
        let folder = folder.unwrap_or_default().to_string_lossy().into_owned();
        let is_plain = |letter: &char| letter.is_ascii_alphanumeric() || *letter == '-';
        let name: String = module.manifest.name.chars().filter(is_plain).take(LONGEST_MOD_NAME).collect();

        // A default is part of the rules, which an edit may change.
        let place = [folder, module.manifest.name.clone(), variant.choices()];
        Self { slot: format!("{name}-{}", hash(&place)), game: game(variant) }
    }
}

fn game(variant: &Variant) -> String {
    let mut parts = rules(&variant.module);
    parts.push(variant.size.to_string());
    for (option, value) in &variant.options {
        let text = variant.file_text(option).map(OptionValue::Text);
        parts.push(serde_json::json!([option, text.as_ref().unwrap_or(value)]).to_string());
    }
    hash(&parts)
}

/// All that the course of a game depends on, and no words or pictures.
fn rules(Mod { manifest, files, .. }: &Mod) -> Vec<String> {
    let scripts = files.fingerprint_of(|name| name != MANIFEST);
    let actions: Vec<&str> = manifest.actions.iter().map(|action| &*action.name).collect();
    let board = (manifest.shape.directions().len(), &manifest.walls, manifest.keep_playing);
    let inputs = (manifest.click_margin, manifest.middle_click, &manifest.symbols, manifest.pencil.is_some());
    vec![scripts, serde_json::json!([board, inputs, actions]).to_string()]
}

fn hash(parts: &[String]) -> String {
    Sha256::digest(parts.join("\0"))[..HASH_BYTES].iter().map(|byte| format!("{byte:02x}")).collect()
}
