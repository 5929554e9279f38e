//! Arithmetic on colours.

use crate::mods::Rgb;

pub const BLACK: Rgb = Rgb::hex(0x000000);
pub const WHITE: Rgb = Rgb::hex(0xffffff);

/// A colour with less chroma than this passes for grey.
const LEAST_CHROMA: u8 = 36;

/// Relative luminance as WCAG defines it, from 0 to 1.
pub fn luminance(Rgb(r, g, b): Rgb) -> f32 {
    let linear = |channel: u8| match f32::from(channel) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    };
    0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b)
}

/// From 1 to 21.
pub fn contrast(a: Rgb, b: Rgb) -> f32 {
    let (a, b) = (luminance(a) + 0.05, luminance(b) + 0.05);
    a.max(b) / a.min(b)
}

/// Whether black stands out on it more than white does.
pub fn is_light(colour: Rgb) -> bool {
    contrast(colour, BLACK) > contrast(colour, WHITE)
}

/// The colour that is `part` of the way between two.
pub fn mix(from: Rgb, to: Rgb, part: f32) -> Rgb {
    let channel = |from: u8, to: u8| (f32::from(from) * (1.0 - part) + f32::from(to) * part).round() as u8;
    Rgb(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

/// How far it is from grey, from 0 to 255.
pub fn chroma(Rgb(r, g, b): Rgb) -> u8 {
    r.max(g).max(b) - r.min(g).min(b)
}

/// Whether it has hardly any hue.
pub fn is_grey(colour: Rgb) -> bool {
    chroma(colour) < LEAST_CHROMA
}

/// How different two colours look, from 0 to 765.
pub fn distance(a: Rgb, b: Rgb) -> u32 {
    [(a.0, b.0), (a.1, b.1), (a.2, b.2)].into_iter().map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}
