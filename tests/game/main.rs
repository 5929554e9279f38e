//! Playing, saving and simulating, through the real binary.

#[path = "../common/mod.rs"]
mod common;

mod exports;
mod faults;
mod hints;
mod line_mode;
mod properties;
mod released;
mod rules;
mod saves;
mod sim;
mod tags;
