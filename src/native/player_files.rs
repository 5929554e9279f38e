//! Reads the player's own files, as the values of options.

use crate::diagnostic::Result;
use crate::mods::Variant;

/// Sets an option to a value as the player typed it. If the option is a file, that is read from the disk.
pub fn set_option(variant: &mut Variant, name: &str, typed: &str) -> Result<()> {
    variant.set_text(name, typed)
}

/// Returns `variant` with the player's files as they are on the disk now.
pub fn read_again(variant: &Variant) -> Result<Variant> {
    variant.with_files_read_again()
}
