//! Where left and right take a setting. `by` is 1 for the next value, and -1 for the one before.

use std::path::PathBuf;

use crate::diagnostic::Result;
use crate::mods::{OptionSpec, OptionValue, Variant};
use crate::native::player_files;
use crate::tui::widgets::Jump;

/// An option whose default is a power of two from here on is most likely one of a series, and steps by doubling.
const FIRST_OF_A_SERIES: i64 = 128;
/// A fraction steps by twentieths.
const STEPS_TO_ONE: f64 = 20.0;

/// The place among `length` things that lies `by` from `at`, going round. From nowhere it is the first or the last.
fn round(at: Option<usize>, by: i64, length: usize) -> usize {
    let from = at.map_or(if by > 0 { -1 } else { 0 }, |at| at as i64);
    (from + by).rem_euclid(length.max(1) as i64) as usize
}

/// An option's value, as it would be typed. It may be out of range.
pub fn value(spec: &OptionSpec, value: &OptionValue, by: i64) -> String {
    if let Some(at) = spec.choices.iter().position(|choice| choice == value) {
        return spec.choices[round(Some(at), by, spec.choices.len())].to_string();
    }
    match (value, &spec.default) {
        (OptionValue::Boolean(on), _) => (!on).to_string(),
        (&OptionValue::Integer(number), &OptionValue::Integer(usual @ FIRST_OF_A_SERIES..))
            if usual.count_ones() == 1 =>
        {
            if by > 0 { number.saturating_mul(2) } else { number / 2 }.to_string()
        }
        (OptionValue::Integer(number), _) => number.saturating_add(by).to_string(),
        (OptionValue::Float(number), _) => {
            let next = ((number * STEPS_TO_ONE).round() + by as f64) / STEPS_TO_ONE;
            next.max(spec.min.unwrap_or(next)).min(spec.max.unwrap_or(f64::MAX)).to_string()
        }
        (text, _) => text.to_string(),
    }
}

/// With another of the mod's presets.
pub fn preset(variant: &Variant, jump: Jump) -> Variant {
    let (presets, current) = (&variant.manifest().presets, variant.setting().preset());
    let at = current.and_then(|current| presets.iter().position(|preset| preset.name == current.name));
    let next = match jump {
        Jump::Items(by) | Jump::Pages(by) => round(at, by as i64, presets.len()),
        Jump::To(index) => index,
    };
    presets.get(next).map_or(variant.clone(), |preset| variant.switched_to(preset))
}

/// With another file for `option`: the mod's own, or one of `recent`.
pub fn file(variant: &Variant, option: &str, recent: &[PathBuf], by: i64) -> Result<Variant> {
    let at = match &variant.options[option] {
        OptionValue::File(file) => {
            let is_it = |path: &PathBuf| file.path().map_or(path.ends_with(file.name()), |own| own == path);
            recent.iter().position(is_it).map(|at| at + 1)
        }
        _ => Some(0),
    };
    let mut next = variant.clone();
    match round(at, by, 1 + recent.len()) {
        0 => next.choose_file(option, variant.manifest().options[option].default.clone())?,
        place => player_files::set_option(&mut next, option, &recent[place - 1].to_string_lossy())?,
    }
    Ok(next)
}
