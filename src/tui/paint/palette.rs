//! A theme as this terminal can show it.

use std::cell::RefCell;

use anstyle::{Ansi256Color, RgbColor};
use anstyle_lossy::palette::VGA;
use ratatui::style::Color;
use rustc_hash::FxHashMap;

use super::Tone;
use super::colour::{BLACK, WHITE, chroma, contrast, is_grey, is_light, luminance, mix};
use crate::mods::Rgb;
use crate::native::config::Theme;
use crate::tui::terminal::{Capabilities, Depth};

/// WCAG's level AA for text.
const LEAST_CONTRAST: f32 = 4.5;
/// Enough for a broad shape, or for text that is meant to step back.
const LEAST_VISIBLE_CONTRAST: f32 = 2.5;
const CAUTION: Rgb = Rgb::hex(0xe8a013);
const DANGER: Rgb = Rgb::hex(0xe5484d);
/// In how many steps a colour is moved towards another, to find the first that will do.
const STEPS: u8 = 20;
/// How far a panel is from the background towards the text, and muted text the other way.
const PANEL_TINT: f32 = 0.09;
const MUTING: f32 = 0.4;
/// How far paper is from the background towards white, in a light theme.
const PAPER_PALENESS: f32 = 0.4;
/// How far a label is from its tile's colour towards black, or on a dark tile towards white.
const DARK_INK: f32 = 0.72;
const LIGHT_INK: f32 = 0.94;

/// Every colour that is drawn comes from here.
pub struct Palette {
    pub theme: Theme,
    pub capabilities: Capabilities,
    /// The ground of a box that stands out a little from the background.
    pub panel: Rgb,
    /// An empty cell where tiles touch, so that there is no board around it to stand out from.
    pub paper: Rgb,
    indices: RefCell<FxHashMap<Rgb, u8>>,
    /// By the wanted ink, the ground and the bits of the least contrast.
    inks: RefCell<FxHashMap<(Rgb, Rgb, u32), Rgb>>,
}

impl Palette {
    /// Changes the theme as far as the terminal makes necessary.
    pub fn new(theme: Theme, capabilities: Capabilities) -> Self {
        let theme = match capabilities.depth {
            Depth::Mono => in_mono(theme),
            Depth::Sixteen => in_sixteen(theme),
            Depth::Indexed | Depth::True => theme,
        };
        let panel = match capabilities.depth {
            Depth::Mono | Depth::Sixteen => theme.background,
            Depth::Indexed | Depth::True => mix(theme.background, theme.text, PANEL_TINT),
        };
        let is_pale = is_light(theme.background) && capabilities.depth != Depth::Sixteen;
        let paper = if is_pale { mix(theme.background, WHITE, PAPER_PALENESS) } else { theme.empty };
        let mut palette =
            Self { theme, capabilities, panel, paper, indices: RefCell::default(), inks: RefCell::default() };
        if capabilities.depth == Depth::Indexed {
            palette.keep_apart();
        }
        palette
    }

    /// Close colours may share one of the 256, and then the cells would be lost on the board.
    fn keep_apart(&mut self) {
        let Theme { board, empty, .. } = self.theme;
        let away = if luminance(empty) > luminance(board) { WHITE } else { BLACK };
        self.theme.empty = self.first_good(empty, away, |shown| shown != self.shown(board));
        self.theme.tiles = self.theme.tiles.iter().map(|&tile| self.tile(tile)).collect();
    }

    /// `colour`, or one near it if rounding would make it that of the board or of an empty cell.
    pub fn tile(&self, colour: Rgb) -> Rgb {
        let Theme { board, empty, text, .. } = self.theme;
        if self.blends() {
            colour
        } else {
            self.first_good(colour, text, |shown| shown != self.shown(board) && shown != self.shown(empty))
        }
    }

    /// The first colour that the terminal has, on the way between two, that is good; or else the last.
    fn first_good(&self, from: Rgb, to: Rgb, is_good: impl Fn(Rgb) -> bool) -> Rgb {
        let mut way = (0..STEPS).map(|step| self.shown(mix(from, to, f32::from(step) / f32::from(STEPS))));
        way.find(|&shown| is_good(shown)).unwrap_or(to)
    }

    /// Whether there are no colours, only plain and inverted text.
    pub fn is_mono(&self) -> bool {
        self.capabilities.depth == Depth::Mono
    }

    /// Whether a slight tint shows as one.
    pub fn blends(&self) -> bool {
        self.capabilities.depth == Depth::True
    }

    /// Whether a strong tint shows as one.
    pub fn has_tints(&self) -> bool {
        matches!(self.capabilities.depth, Depth::True | Depth::Indexed)
    }

    /// Whether each half of a character cell can have a colour of its own.
    pub fn has_pixels(&self) -> bool {
        self.capabilities.unicode && !self.is_mono()
    }

    fn index(&self, colour: Rgb) -> u8 {
        *self.indices.borrow_mut().entry(colour).or_insert_with(|| match self.capabilities.depth {
            Depth::Sixteen => nearest_of_sixteen(colour),
            _ => anstyle_lossy::rgb_to_xterm(RgbColor(colour.0, colour.1, colour.2)).0,
        })
    }

    /// What the terminal shows when it is asked for `colour`.
    pub fn shown(&self, colour: Rgb) -> Rgb {
        match self.capabilities.depth {
            Depth::True => colour,
            Depth::Mono if is_light(colour) => WHITE,
            Depth::Mono => BLACK,
            Depth::Sixteen | Depth::Indexed => indexed(self.index(colour)),
        }
    }

    pub(super) fn code(&self, colour: Rgb) -> Color {
        match self.capabilities.depth {
            Depth::True => Color::Rgb(colour.0, colour.1, colour.2),
            Depth::Mono => Color::Reset,
            Depth::Sixteen | Depth::Indexed => Color::Indexed(self.index(colour)),
        }
    }

    /// `wanted`, made as much darker or lighter as it takes to be read on `ground`.
    pub fn readable(&self, wanted: Rgb, ground: Rgb) -> Rgb {
        self.contrasting(wanted, ground, LEAST_CONTRAST)
    }

    /// `wanted`, made as much darker or lighter as it takes to be seen on `ground`.
    pub fn visible(&self, wanted: Rgb, ground: Rgb) -> Rgb {
        self.contrasting(wanted, ground, LEAST_VISIBLE_CONTRAST)
    }

    fn contrasting(&self, wanted: Rgb, ground: Rgb, least: f32) -> Rgb {
        *self.inks.borrow_mut().entry((wanted, ground, least.to_bits())).or_insert_with(|| {
            let ground = self.shown(ground);
            let extreme = if is_light(ground) { BLACK } else { WHITE };
            self.first_good(wanted, extreme, |ink| contrast(ink, ground) >= least)
        })
    }

    /// The ink for a tile whose mod names none: a deep or a pale tint of the tile itself.
    pub fn ink_on(&self, ground: Rgb) -> Rgb {
        let (extreme, part) =
            if is_light(self.shown(ground)) { (BLACK, DARK_INK) } else { (WHITE, LIGHT_INK) };
        self.readable(if self.blends() { mix(ground, extreme, part) } else { extreme }, ground)
    }

    /// The ink for text in `tone` on `ground`. On a coloured ground all tones have the same.
    pub fn ink(&self, tone: Tone, ground: Rgb) -> Rgb {
        if ground != self.theme.background && ground != self.panel {
            return self.ink_on(ground);
        }
        self.readable(self.hue(tone), ground)
    }

    /// The colour of `tone`, before it is made readable.
    pub fn hue(&self, tone: Tone) -> Rgb {
        let Theme { background, text, accent, .. } = self.theme;
        match tone {
            Tone::Plain | Tone::Strong => text,
            Tone::Muted => mix(text, background, MUTING),
            Tone::Accent => accent,
            Tone::Caution => CAUTION,
            Tone::Danger => DANGER,
        }
    }
}

/// The 16 are taken to be VGA's; a terminal may have been given others.
fn indexed(index: u8) -> Rgb {
    let RgbColor(r, g, b) = anstyle_lossy::xterm_to_rgb(Ansi256Color(index), VGA);
    Rgb(r, g, b)
}

/// By hue first: by plain distance, most colours that a designer would pick are grey.
fn nearest_of_sixteen(colour @ Rgb(r, g, b): Rgb) -> u8 {
    const GREYS: [u8; 4] = [0, 8, 7, 15];
    const GREY_STEP: usize = 85;
    const BRIGHT_ABOVE: u8 = 200;
    if let Some(exact) = (0..16).find(|&index| indexed(index) == colour) {
        return exact;
    }
    let (top, spread) = (r.max(g).max(b), chroma(colour));
    if is_grey(colour) {
        return GREYS[(usize::from(top) + GREY_STEP / 2) / GREY_STEP];
    }
    // The bits of an index are red, green, blue and bright.
    let lit = |channel: u8| u8::from(channel >= top - spread / 2);
    lit(r) + 2 * lit(g) + 4 * lit(b) + if top > BRIGHT_ABOVE { 8 } else { 0 }
}

/// Few themes would survive the rounding, so all that is kept is whether it is light or dark.
fn in_sixteen(theme: Theme) -> Theme {
    let (frame, first) =
        if is_light(theme.background) { ([15, 0, 4, 8, 7], 15) } else { ([0, 15, 11, 0, 8], 7) };
    let [background, text, accent, board, empty] = frame.map(indexed);
    let tiles = [first, 14, 6, 10, 2, 3, 11, 9, 1, 13, 5, 12, 4].map(indexed).to_vec();
    Theme { name: theme.name, background, text, accent, board, empty, tiles }
}

/// Black stands for the terminal's own background, and white for its text.
fn in_mono(theme: Theme) -> Theme {
    Theme {
        background: BLACK,
        text: WHITE,
        accent: WHITE,
        board: BLACK,
        empty: BLACK,
        tiles: vec![BLACK],
        ..theme
    }
}
