//! Numbers as the screen writes them.

/// From here on, a power of two is easier to know as `2^20` than as `1.0M`.
const FIRST_POWER: u64 = 1 << 20;

/// The most exact form that fits, like "131072", "131k" or "2^40". Four columns hold any tile.
pub fn abbreviated(number: i64, width: usize) -> String {
    let (sign, size) = (if number < 0 { "-" } else { "" }, number.unsigned_abs());
    let fits = |form: &String| sign.len() + form.len() <= width;
    match Some(size.to_string()).filter(fits).or_else(|| short_forms(size).into_iter().find(fits)) {
        Some(form) => format!("{sign}{form}"),
        None => "#".repeat(width),
    }
}

/// The most exact comes first.
fn short_forms(size: u64) -> Vec<String> {
    let mut forms = Vec::new();
    if size.is_power_of_two() && size >= FIRST_POWER {
        forms.push(format!("2^{}", size.ilog2()));
    }
    for (unit, thousands) in "kMGTPE".chars().zip(1..) {
        let value = size as f64 / 1000f64.powi(thousands);
        let tenths = (value * 10.0).floor();
        if (1.0..10.0).contains(&value) {
            forms.push(format!("{:.1}{unit}", tenths / 10.0));
        }
        if (1.0..1000.0).contains(&value) {
            forms.push(format!("{}{unit}", value.floor()));
        }
        if (0.1..1.0).contains(&value) {
            forms.push(format!(".{tenths}{unit}"));
        }
    }
    forms
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::MAX_NUMBER;

    #[test]
    fn four_columns_hold_any_tile() {
        let near_powers = (0..16).flat_map(|power| [-1, 0, 1].map(|off| 10i64.pow(power) + off));
        for number in near_powers.chain((0..53).map(|power| 1 << power)).chain([MAX_NUMBER]) {
            for text in [abbreviated(number, 4), abbreviated(-number, 4)] {
                assert!(text.len() <= 4 && !text.contains('#'), "{number} is {text}");
            }
        }
    }
}
