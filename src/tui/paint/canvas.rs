//! One frame while it is being drawn: coloured dots, four to a character cell, with text over them.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Alignment, Rect};
use ratatui::style::{Color, Modifier, Style};
use unicode_width::UnicodeWidthStr;

use super::geometry::{PixelRect, ROW};
use super::palette::{Palette, WHITE, mix};
use super::text::{StyledText, ascii};
use crate::mods::Rgb;
use crate::native::config::Key;
use crate::tui::terminal::Depth;

/// Block characters, indexed by their filled quarters: 1 top left, 2 top right, 4 bottom left, 8 bottom right.
const QUARTERS: [&str; 16] = [" ", "▘", "▝", "▀", "▖", "▌", "▞", "▛", "▗", "▚", "▐", "▜", "▄", "▙", "▟", "█"];

/// How far colours fade towards the background behind a card.
const FADING: f32 = 0.55;

/// A finished frame.
pub struct Picture {
    /// What the terminal is to show.
    pub cells: Buffer,
    /// Places where a click presses a key.
    pub buttons: Vec<(Rect, Key)>,
}

/// A frame being drawn. Anything outside it is clipped, so a small window is no special case.
pub struct Canvas<'a> {
    pub palette: &'a Palette,
    text: Buffer,
    /// The colours of each character cell: top left, top right, bottom left, bottom right.
    dots: Vec<[Rgb; 4]>,
    clip: PixelRect,
    buttons: Vec<(Rect, Key)>,
}

impl<'a> Canvas<'a> {
    /// A frame that is filled with the theme's background.
    pub fn new(area: Rect, palette: &'a Palette) -> Self {
        let dots = vec![[palette.theme.background; 4]; area.area() as usize];
        Self { palette, text: Buffer::empty(area), dots, clip: area.into(), buttons: Vec::new() }
    }

    /// The whole window.
    pub fn area(&self) -> Rect {
        self.text.area
    }

    /// Runs `draw`, and lets it change only what is inside `rect`.
    pub fn clipped(&mut self, rect: PixelRect, draw: impl FnOnce(&mut Self)) {
        let outer = self.clip;
        self.clip = rect.intersection(outer);
        draw(self);
        self.clip = outer;
    }

    /// Whether any of `rect` is inside the clip.
    pub fn reaches(&self, rect: PixelRect) -> bool {
        !rect.intersection(self.clip).is_empty()
    }

    fn index(&self, x: i32, row: i32) -> usize {
        (row * i32::from(self.text.area.width) + x) as usize
    }

    fn is_drawable(&self, x: i32, y: i32) -> bool {
        (self.clip.x..self.clip.right()).contains(&x) && (self.clip.y..self.clip.bottom()).contains(&y)
    }

    /// Removes a wide character whose right half is about to be drawn over.
    fn erase_wide_character_before(&mut self, x: i32, row: i32) {
        let index = self.index(x, row);
        if x > 0 && self.text.content[index - 1].symbol().width() > 1 {
            self.text.content[index - 1].reset();
        }
    }

    /// Colours `rect`, and removes any text there.
    pub fn fill(&mut self, rect: impl Into<PixelRect>, colour: Rgb) {
        let rect = rect.into().intersection(self.clip);
        if rect.width <= 0 {
            return;
        }
        for y in rect.y..rect.bottom() {
            self.erase_wide_character_before(rect.x, y / ROW);
            let (start, half) = (self.index(rect.x, y / ROW), 2 * (y % ROW) as usize);
            for index in start..start + rect.width as usize {
                let dots = &mut self.dots[index];
                (dots[half], dots[half + 1]) = (colour, colour);
                // Only a cell with text has a foreground colour.
                let cell = &mut self.text.content[index];
                if cell.fg != Color::Reset {
                    cell.reset();
                }
            }
        }
    }

    /// Colours `rect`, except where there is text.
    pub fn fill_around_text(&mut self, rect: PixelRect, colour: Rgb) {
        for (x, row) in rect.intersection(self.clip).characters() {
            if self.is_blank(x, row) {
                self.fill(PixelRect { x, y: ROW * row, width: 1, height: ROW }.intersection(rect), colour);
            }
        }
    }

    /// Changes each colour in `rect`. Text stays, in a colour that can be read there.
    pub fn recolour(&mut self, rect: PixelRect, change: impl Fn(Rgb) -> Rgb) {
        let rect = rect.intersection(self.clip);
        for y in rect.y..rect.bottom() {
            for x in rect.x..rect.right() {
                let (index, half) = (self.index(x, y / ROW), 2 * (y % ROW) as usize);
                let (dots, cell) = (&mut self.dots[index], &mut self.text.content[index]);
                let old = dots[half];
                (dots[half], dots[half + 1]) = (change(old), change(dots[half + 1]));
                if let (0, Color::Rgb(r, g, b)) = (half, cell.fg) {
                    // Text in the colour of its background stays invisible, unless it is all that tells tiles apart.
                    let is_invisible = Rgb(r, g, b) == old && self.palette.has_tints();
                    let Rgb(r, g, b) =
                        if is_invisible { dots[0] } else { self.palette.readable(Rgb(r, g, b), dots[0]) };
                    cell.fg = Color::Rgb(r, g, b);
                }
            }
        }
    }

    /// Whether that character cell is inside the clip and has no visible text.
    pub fn is_blank(&self, x: i32, row: i32) -> bool {
        if !self.is_drawable(x, ROW * row) {
            return false;
        }
        let index = self.index(x, row);

        let (cell, Rgb(r, g, b)) = (&self.text.content[index], self.dots[index][0]);
        let is_invisible = cell.fg == Color::Rgb(r, g, b) && !self.palette.is_mono();
        let is_covered = x > 0 && self.text.content[index - 1].symbol().width() > 1;
        !is_covered && (cell.symbol() == " " || is_invisible)
    }

    /// Colours half a pixel. `half_x` counts half columns.
    pub fn dot(&mut self, half_x: i32, y: i32, colour: Rgb) {
        if self.is_drawable(half_x.div_euclid(2), y) {
            let index = self.index(half_x / 2, y / ROW);
            self.dots[index][(2 * (y % ROW) + half_x % 2) as usize] = colour;
        }
    }

    /// The colour of a pixel. Outside the clip, it is the theme's background.
    pub fn colour_at(&self, x: i32, y: i32) -> Rgb {
        if self.is_drawable(x, y) {
            self.dots[self.index(x, y / ROW)][2 * (y % ROW) as usize]
        } else {
            self.palette.theme.background
        }
    }

    /// Writes `text` in exactly this colour. Text that starts outside the clip is left out.
    pub fn write(&mut self, x: i32, row: i32, text: &str, Rgb(r, g, b): Rgb, bold: bool) {
        if self.is_drawable(x, ROW * row) {
            self.erase_wide_character_before(x, row);
            let style = Style::reset().fg(Color::Rgb(r, g, b));
            // With 16 colours, bold may mean a brighter colour.
            let style =
                if bold && self.palette.capabilities.depth != Depth::Sixteen { style.bold() } else { style };
            self.text.set_stringn(x as u16, row as u16, text, (self.clip.right() - x) as usize, style);
        }
    }

    /// Writes text in a faint colour, or with the dim attribute if there are no colours.
    pub fn write_faintly(&mut self, x: i32, row: i32, text: &str, fg: Rgb) {
        self.write(x, row, text, fg, false);
        for x in (x..x + text.width() as i32).filter(|_| self.palette.is_mono()) {
            self.add_modifier(x, row, Modifier::DIM);
        }
    }

    /// Writes one narrow character, and keeps any underline that is there.
    pub fn insert(&mut self, x: i32, row: i32, character: &str, Rgb(r, g, b): Rgb) {
        if self.is_drawable(x, ROW * row) {
            let index = self.index(x, row);
            self.text.content[index].set_symbol(character).set_fg(Color::Rgb(r, g, b));
        }
    }

    /// Underlines a character cell: in `fg` if it is blank, and otherwise in the colour of its text.
    pub fn underline(&mut self, x: i32, row: i32, fg: Rgb) {
        if self.is_blank(x, row) {
            self.write(x, row, " ", fg, false);
        }
        self.add_modifier(x, row, Modifier::UNDERLINED);
    }

    fn add_modifier(&mut self, x: i32, row: i32, modifier: Modifier) {
        if self.is_drawable(x, ROW * row) {
            let index = self.index(x, row);
            self.text.content[index].modifier |= modifier;
        }
    }

    /// Prints `line` on the first row of `area`, in colours that can be read there.
    pub fn print(&mut self, area: Rect, alignment: Alignment, line: &StyledText) {
        if area.is_empty() {
            return;
        }
        let spare = area.width.saturating_sub(line.width());
        let indent = match alignment {
            Alignment::Left => 0,
            Alignment::Center => spare / 2,
            Alignment::Right => spare,
        };
        let (mut x, row) = (i32::from(area.x + indent), i32::from(area.y));
        for (tone, text) in line.fitted(area.width).0 {
            let fg = self.palette.text_on(tone, self.colour_at(x, ROW * row));
            self.write(x, row, &text, fg, tone.is_bold());
            x += text.width() as i32;
        }
    }

    /// Prints `left` and `right` at the two ends of `row`. If there is too little room, `left` is cut.
    pub fn print_ends(&mut self, row: Rect, left: &StyledText, right: &StyledText) {
        let taken = right.width() + right.width().min(1);
        self.print(Rect { width: row.width.saturating_sub(taken), ..row }, Alignment::Left, left);
        self.print(row, Alignment::Right, right);
    }

    /// Prints one line to a row, for as many as fit.
    pub fn print_lines(&mut self, area: Rect, alignment: Alignment, lines: &[StyledText]) {
        for (row, line) in area.rows().zip(lines) {
            self.print(row, alignment, line);
        }
    }

    /// Draws a box just inside `rect`, which must cover whole rows.
    pub fn outline(&mut self, rect: PixelRect, fg: Rgb, heavy: bool) {
        let [across, down, a, b, c, d] = if heavy {
            ["━", "┃", "┏", "┓", "┗", "┛"]
        } else {
            ["─", "│", "╭", "╮", "╰", "╯"]
        };
        let (left, right, top, bottom) = (rect.x, rect.right() - 1, rect.y / ROW, rect.bottom() / ROW - 1);
        let edges = (left..right).flat_map(|x| [(x, top, across), (x, bottom, across)]);
        let sides = (top..bottom).flat_map(|row| [(left, row, down), (right, row, down)]);
        let corners = [(left, top, a), (right, top, b), (left, bottom, c), (right, bottom, d)];
        for (x, row, line) in edges.chain(sides).chain(corners) {
            self.write(x, row, line, fg, false);
        }
    }

    /// Makes a click in `area` press `key`.
    pub fn button(&mut self, area: Rect, key: Key) {
        self.buttons.push((area, key));
    }

    /// Fades everything drawn so far, and disables its buttons.
    pub fn fade(&mut self) {
        self.buttons.clear();
        if !self.palette.has_true_colour() {
            return;
        }
        // Neighbouring dots mostly have the same colour, so the last result is cached.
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
        let mut next_cell = None;
        for (cell, dots) in self.text.content.iter_mut().zip(&self.dots) {
            if let Some(second_half) = next_cell.take() {
                *cell = second_half;
                continue;
            }
            let (fg, bg) = match cell.fg {
                Color::Rgb(r, g, b) => (Rgb(r, g, b), dots[0]),
                _ => block(cell, dots, self.palette),
            };
            (cell.fg, cell.bg) = (self.palette.code(fg), self.palette.code(bg));
            if self.palette.is_mono() && bg == WHITE {
                cell.modifier |= Modifier::REVERSED;
            }
            if !self.palette.capabilities.unicode && !cell.symbol().is_ascii() {
                next_cell = to_ascii(cell);
            }
        }
        Picture { cells: self.text, buttons: self.buttons }
    }
}

/// Gives a cell the block character that shows its dots, and returns its foreground and background.
fn block(cell: &mut Cell, dots: &[Rgb; 4], palette: &Palette) -> (Rgb, Rgb) {
    let bg = dots[0];
    if (bg == dots[1] && bg == dots[2] && bg == dots[3]) || !palette.capabilities.unicode {
        return (bg, bg);
    }
    // The top colour is the background, since fonts draw lower blocks more exactly than upper ones.
    let filled = (1..4).filter(|&quarter| dots[quarter] != bg);
    cell.set_symbol(QUARTERS[filled.clone().map(|quarter| 1 << quarter).sum::<usize>()]);
    (filled.map(|quarter| dots[quarter]).next_back().unwrap_or(bg), bg)
}

/// Replaces the cell's character with ASCII. For a wide character, it returns what goes in the next cell.
fn to_ascii(cell: &mut Cell) -> Option<Cell> {
    let is_wide = cell.symbol().width() > 1;
    let mut letters = cell.symbol().chars().flat_map(|c| ascii(c).chars()).filter(char::is_ascii_graphic);
    let [first, second] = [letters.next().unwrap_or('?'), letters.next().unwrap_or(' ')];
    cell.set_char(first);
    is_wide.then(|| cell.clone().set_char(second).clone())
}
