//! `tilemod export`.

use anyhow::Result;

use super::args::ExportFormat;
use super::output::say_json;
use crate::play::export::{to_json, write_csv};
use crate::play::{GameId, Store};

pub fn run(id: GameId, format: ExportFormat, store: &dyn Store) -> Result<()> {
    let game = store.load(id)?;
    match format {
        ExportFormat::Csv => write_csv(&game, std::io::stdout().lock()),
        ExportFormat::Json => say_json(&to_json(&game)?),
    }
}
