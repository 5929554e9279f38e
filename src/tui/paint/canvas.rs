//! One frame while it is drawn: coloured dots, four to a character cell, with text over them.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Alignment, Rect};
use ratatui::style::{Color, Modifier, Style};
use unicode_width::UnicodeWidthStr;

use super::colour::{WHITE, mix};
use super::{Palette, PixelRect, ROW, StyledText, Tone, ascii};
use crate::mods::Rgb;
use crate::native::config::Key;
use crate::tui::terminal::Depth;

/// By which quarters are inked: 1 top left, 2 top right, 4 bottom left, 8 bottom right.
const QUARTERS: [&str; 16] = [" ", "▘", "▝", "▀", "▖", "▌", "▞", "▛", "▗", "▚", "▐", "▜", "▄", "▙", "▟", "█"];

/// How much of its colour a thing loses behind a card.
const FADING: f32 = 0.55;

/// A finished frame.
pub struct Picture {
    /// What the terminal is to show.
    pub cells: Buffer,
    /// Places where a click presses a key.
    pub buttons: Vec<(Rect, Key)>,
}

/// A frame being drawn. Whatever falls outside it is left out, so no size of window is a special case.
pub struct Canvas<'a> {
    pub palette: &'a Palette,
    text: Buffer,
    /// For each cell: top left, top right, bottom left, bottom right.
    dots: Vec<[Rgb; 4]>,
    clip: PixelRect,
    buttons: Vec<(Rect, Key)>,
}

impl<'a> Canvas<'a> {
    /// A frame that is all background.
    pub fn new(area: Rect, palette: &'a Palette) -> Self {
        let dots = vec![[palette.theme.background; 4]; area.area() as usize];
        Self { palette, text: Buffer::empty(area), dots, clip: area.into(), buttons: Vec::new() }
    }

    /// The whole window.
    pub fn area(&self) -> Rect {
        self.text.area
    }

    /// Draws only inside `patch`.
    pub fn clipped(&mut self, patch: PixelRect, draw: impl FnOnce(&mut Self)) {
        let outer = self.clip;
        self.clip = patch.within(outer);
        draw(self);
        self.clip = outer;
    }

    /// Whether any of `patch` would be drawn.
    pub fn reaches(&self, patch: PixelRect) -> bool {
        !patch.within(self.clip).is_empty()
    }

    fn index(&self, x: i32, row: i32) -> usize {
        (row * i32::from(self.text.area.width) + x) as usize
    }

    fn holds(&self, x: i32, y: i32) -> bool {
        (self.clip.x..self.clip.right()).contains(&x) && (self.clip.y..self.clip.bottom()).contains(&y)
    }

    /// A wide character cannot stay once its right half is drawn over.
    fn split_before(&mut self, x: i32, row: i32) {
        let index = self.index(x, row);
        if x > 0 && self.text.content[index - 1].symbol().width() > 1 {
            self.text.content[index - 1].reset();
        }
    }

    /// Colours `patch`, and removes any text there.
    pub fn fill(&mut self, patch: impl Into<PixelRect>, colour: Rgb) {
        let patch = patch.into().within(self.clip);
        if patch.width <= 0 {
            return;
        }
        for y in patch.y..patch.bottom() {
            self.split_before(patch.x, y / ROW);
            let (start, half) = (self.index(patch.x, y / ROW), 2 * (y % ROW) as usize);
            for index in start..start + patch.width as usize {
                let dots = &mut self.dots[index];
                (dots[half], dots[half + 1]) = (colour, colour);
                // Only a cell with text has an ink.
                let cell = &mut self.text.content[index];
                if cell.fg != Color::Reset {
                    cell.reset();
                }
            }
        }
    }

    /// Colours `patch`, except where there is text.
    pub fn fill_around_text(&mut self, patch: PixelRect, colour: Rgb) {
        for (x, row) in patch.within(self.clip).characters() {
            if self.is_blank(x, row) {
                self.fill(PixelRect { x, y: ROW * row, width: 1, height: ROW }.within(patch), colour);
            }
        }
    }

    /// Changes each colour in `patch`. Text stays, in an ink that can be read there.
    pub fn recolour(&mut self, patch: PixelRect, change: impl Fn(Rgb) -> Rgb) {
        let patch = patch.within(self.clip);
        for y in patch.y..patch.bottom() {
            for x in patch.x..patch.right() {
                let (index, half) = (self.index(x, y / ROW), 2 * (y % ROW) as usize);
                let (dots, cell) = (&mut self.dots[index], &mut self.text.content[index]);
                let old = dots[half];
                (dots[half], dots[half + 1]) = (change(old), change(dots[half + 1]));
                if let (0, Color::Rgb(r, g, b)) = (half, cell.fg) {
                    // Text that was hidden stays so, as long as a tint still tells what colour was there.
                    let is_hidden = Rgb(r, g, b) == old && self.palette.has_tints();
                    let Rgb(r, g, b) =
                        if is_hidden { dots[0] } else { self.palette.readable(Rgb(r, g, b), dots[0]) };
                    cell.fg = Color::Rgb(r, g, b);
                }
            }
        }
    }

    /// Whether that character cell may be drawn on, and has no text that can be seen.
    pub fn is_blank(&self, x: i32, row: i32) -> bool {
        if !self.holds(x, ROW * row) {
            return false;
        }
        let index = self.index(x, row);
        let (cell, Rgb(r, g, b)) = (&self.text.content[index], self.dots[index][0]);
        let is_covered = x > 0 && self.text.content[index - 1].symbol().width() > 1;
        !is_covered && (cell.symbol() == " " || (cell.fg == Color::Rgb(r, g, b) && !self.palette.is_mono()))
    }

    /// Inks half a pixel: `half_x` counts half columns.
    pub fn dot(&mut self, half_x: i32, y: i32, colour: Rgb) {
        if self.holds(half_x.div_euclid(2), y) {
            let index = self.index(half_x / 2, y / ROW);
            self.dots[index][(2 * (y % ROW) + half_x % 2) as usize] = colour;
        }
    }

    /// The colour of a pixel. Outside what may be drawn on, that of the background.
    pub fn colour_at(&self, x: i32, y: i32) -> Rgb {
        if self.holds(x, y) {
            self.dots[self.index(x, y / ROW)][2 * (y % ROW) as usize]
        } else {
            self.palette.theme.background
        }
    }

    /// Text in exactly this ink, or nothing if it starts outside.
    pub fn write(&mut self, x: i32, row: i32, text: &str, Rgb(r, g, b): Rgb, bold: bool) {
        if self.holds(x, ROW * row) {
            self.split_before(x, row);
            let style = Style::reset().fg(Color::Rgb(r, g, b));
            // With 16 colours, bold may mean a brighter colour.
            let style =
                if bold && self.palette.capabilities.depth != Depth::Sixteen { style.bold() } else { style };
            self.text.set_stringn(x as u16, row as u16, text, (self.clip.right() - x) as usize, style);
        }
    }

    /// Text that steps back: by its ink, or without colours by being dim.
    pub fn write_faintly(&mut self, x: i32, row: i32, text: &str, ink: Rgb) {
        self.write(x, row, text, ink, false);
        for x in (x..x + text.width() as i32).filter(|_| self.palette.is_mono()) {
            self.add_modifier(x, row, Modifier::DIM);
        }
    }

    /// One narrow character, which keeps any underline that is there.
    pub fn insert(&mut self, x: i32, row: i32, character: &str, Rgb(r, g, b): Rgb) {
        if self.holds(x, ROW * row) {
            let index = self.index(x, row);
            self.text.content[index].set_symbol(character).set_fg(Color::Rgb(r, g, b));
        }
    }

    /// Underlines a character cell: in `ink` if it is blank, and else in that of its text.
    pub fn underline(&mut self, x: i32, row: i32, ink: Rgb) {
        if self.is_blank(x, row) {
            self.write(x, row, " ", ink, false);
        }
        self.add_modifier(x, row, Modifier::UNDERLINED);
    }

    fn add_modifier(&mut self, x: i32, row: i32, modifier: Modifier) {
        if self.holds(x, ROW * row) {
            let index = self.index(x, row);
            self.text.content[index].modifier |= modifier;
        }
    }

    /// A phrase on the first row of `area`, in inks that can be read there.
    pub fn print(&mut self, area: Rect, alignment: Alignment, phrase: &StyledText) {
        if area.is_empty() {
            return;
        }
        let spare = area.width.saturating_sub(phrase.width());
        let indent = match alignment {
            Alignment::Left => 0,
            Alignment::Center => spare / 2,
            Alignment::Right => spare,
        };
        let (mut x, row) = (i32::from(area.x + indent), i32::from(area.y));
        for (tone, text) in phrase.fitted(area.width).0 {
            self.write_in_tone(x, row, &text, tone);
            x += text.width() as i32;
        }
    }

    pub(super) fn write_in_tone(&mut self, x: i32, row: i32, text: &str, tone: Tone) {
        let ink = self.palette.ink(tone, self.colour_at(x, ROW * row));
        self.write(x, row, text, ink, tone.is_bold());
    }

    /// A phrase to a row, for as many as fit.
    pub fn print_lines(&mut self, area: Rect, alignment: Alignment, phrases: &[StyledText]) {
        for (row, phrase) in area.rows().zip(phrases) {
            self.print(row, alignment, phrase);
        }
    }

    /// A line around the inside of `patch`, which lies on whole rows.
    pub fn outline(&mut self, patch: PixelRect, ink: Rgb, heavy: bool) {
        let [across, down, a, b, c, d] = if heavy {
            ["━", "┃", "┏", "┓", "┗", "┛"]
        } else {
            ["─", "│", "╭", "╮", "╰", "╯"]
        };
        let (left, right, top, bottom) =
            (patch.x, patch.right() - 1, patch.y / ROW, patch.bottom() / ROW - 1);
        let edges = (left..right).flat_map(|x| [(x, top, across), (x, bottom, across)]);
        let sides = (top..bottom).flat_map(|row| [(left, row, down), (right, row, down)]);
        let corners = [(left, top, a), (right, top, b), (left, bottom, c), (right, bottom, d)];
        for (x, row, line) in edges.chain(sides).chain(corners) {
            self.write(x, row, line, ink, false);
        }
    }

    /// Makes a click in `area` press `key`.
    pub fn button(&mut self, area: Rect, key: Key) {
        self.buttons.push((area, key));
    }

    /// Puts everything drawn so far in the background: it fades, and its buttons stop working.
    pub fn fade(&mut self) {
        self.buttons.clear();
        if !self.palette.blends() {
            return;
        }
        // Neighbours mostly have one colour, so the last answer is kept.
        let mut last = (WHITE, mix(WHITE, self.palette.theme.background, FADING));
        let mut fade = |colour: Rgb| {
            if colour != last.0 {
                last = (colour, mix(colour, self.palette.theme.background, FADING));
            }
            last.1
        };
        for dot in self.dots.as_flattened_mut() {
            *dot = fade(*dot);
        }
        for cell in &mut self.text.content {
            if let Color::Rgb(r, g, b) = cell.fg {
                cell.fg = self.palette.code(fade(Rgb(r, g, b)));
            }
        }
    }

    /// Turns the dots into block characters, and all colours into those that the terminal has.
    pub fn finish(mut self) -> Picture {
        let mut spill = None;
        for (cell, dots) in self.text.content.iter_mut().zip(&self.dots) {
            if let Some(second_half) = spill.take() {
                *cell = second_half;
                continue;
            }
            let (ink, ground) = match cell.fg {
                Color::Rgb(r, g, b) => (Rgb(r, g, b), dots[0]),
                _ => block(cell, dots, self.palette),
            };
            (cell.fg, cell.bg) = (self.palette.code(ink), self.palette.code(ground));
            if self.palette.is_mono() && ground == WHITE {
                cell.modifier |= Modifier::REVERSED;
            }
            if !self.palette.capabilities.unicode && !cell.symbol().is_ascii() {
                spill = to_ascii(cell);
            }
        }
        Picture { cells: self.text, buttons: self.buttons }
    }
}

/// Gives a cell the block that shows its dots, and returns that block's ink and ground.
fn block(cell: &mut Cell, dots: &[Rgb; 4], palette: &Palette) -> (Rgb, Rgb) {
    let ground = dots[0];
    if (ground == dots[1] && ground == dots[2] && ground == dots[3]) || !palette.capabilities.unicode {
        return (ground, ground);
    }
    // The ground is the top colour: fonts draw lower blocks more exactly than upper ones.
    let inked = (1..4).filter(|&quarter| dots[quarter] != ground);
    cell.set_symbol(QUARTERS[inked.clone().map(|quarter| 1 << quarter).sum::<usize>()]);
    (inked.map(|quarter| dots[quarter]).next_back().unwrap_or(ground), ground)
}

/// Returns what goes in the next cell, if the character was a wide one.
fn to_ascii(cell: &mut Cell) -> Option<Cell> {
    let is_wide = cell.symbol().width() > 1;
    let mut letters = cell.symbol().chars().flat_map(|c| ascii(c).chars()).filter(char::is_ascii_graphic);
    let [first, second] = [letters.next().unwrap_or('?'), letters.next().unwrap_or(' ')];
    cell.set_char(first);
    is_wide.then(|| cell.clone().set_char(second).clone())
}
