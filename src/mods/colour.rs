//! A colour, as mods and themes write it.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::diagnostic::{Diagnostic, Result};
use crate::toml_file;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rgb(pub u8, pub u8, pub u8);

/// Names stand for fixed colours, not the terminal's own, so that contrast can be worked out.
const NAMED: [(&str, u32); 14] = [
    ("black", 0x000000),
    ("white", 0xffffff),
    ("gray", 0x8a8a8a),
    ("grey", 0x8a8a8a),
    ("red", 0xd9403a),
    ("orange", 0xf08c3a),
    ("yellow", 0xf2cf4a),
    ("green", 0x4caf62),
    ("cyan", 0x3fc1cf),
    ("blue", 0x3b74d9),
    ("purple", 0x8a55c9),
    ("magenta", 0xcf4fb5),
    ("pink", 0xf49ac1),
    ("brown", 0x8a5a36),
];

impl Rgb {
    /// From `0xRRGGBB`.
    pub const fn hex(value: u32) -> Self {
        Self((value >> 16) as u8, (value >> 8) as u8, value as u8)
    }
}

impl FromStr for Rgb {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_lowercase();
        let Some(digits) = lower.strip_prefix('#') else {
            let named = NAMED.iter().find(|(name, _)| *name == lower);
            let known = NAMED.iter().map(|(name, _)| *name).chain(["#rrggbb"]);
            return named
                .map(|&(_, value)| Self::hex(value))
                .ok_or_else(|| Diagnostic::unknown("colour", text, known));
        };
        let nibbles: Option<Vec<u8>> = digits.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
        match nibbles.as_deref() {
            Some(&[r, g, b]) => Ok(Self(r * 17, g * 17, b * 17)),
            Some(&[r, r2, g, g2, b, b2]) => Ok(Self(r << 4 | r2, g << 4 | g2, b << 4 | b2)),
            _ => Err(Diagnostic::new(format!("`{text}` is not a colour"))
                .help("write six hex digits, like \"#f2b179\"")),
        }
    }
}

impl<'de> Deserialize<'de> for Rgb {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        toml_file::from_text(deserializer)
    }
}

impl Serialize for Rgb {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("#{:02x}{:02x}{:02x}", self.0, self.1, self.2))
    }
}
