//! A number with its name, in a box.

use ratatui::layout::{Alignment, Rect};

use super::{centred, take_left, take_top};
use crate::engine::Position;
use crate::mods::Best;
use crate::tui::paint::Lettering;
use crate::tui::paint::{Canvas, Patch, Phrase, Tone, grouped};

pub struct Figure {
    pub name: &'static str,
    pub value: String,
    /// Beside the value, like the points just gained.
    pub aside: Phrase,
}

impl Figure {
    pub fn new(name: &'static str, value: impl ToString) -> Self {
        Self { name, value: value.to_string(), aside: Phrase::default() }
    }

    /// The score and the moves: first the one that the game is ranked by.
    pub fn of(position: &Position, gained: i64, best: Best) -> Vec<Self> {
        let aside = if gained == 0 { Phrase::default() } else { Tone::Accent.say(format!("{gained:+}")) };
        let score = Self { aside, ..Self::new("Score", grouped(position.score)) };
        let moves = Self::new("Moves", grouped(position.moves));
        match best {
            Best::Score => vec![score, moves],
            Best::Moves if position.score == 0 => vec![moves],
            Best::Moves => vec![moves, score],
        }
    }

    /// Side by side.
    pub fn draw_row(canvas: &mut Canvas, mut row: Rect, figures: &[Self]) {
        for (figure, left) in figures.iter().zip((1..=figures.len() as u16).rev()) {
            let width = ((row.width + 1) / left).saturating_sub(1);
            figure.draw(canvas, take_left(&mut row, width));
            take_left(&mut row, 1);
        }
    }

    /// A box with half a row of air above and below it.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (Self { name, value, aside }, palette) = (self, canvas.palette);
        canvas
            .fill(Patch::from(area).grown(0, if palette.abilities.unicode { -1 } else { -2 }), palette.panel);
        let mut inside = centred(area, area.width.saturating_sub(4), area.height.saturating_sub(2));
        let top = take_top(&mut inside, 1);
        canvas.say(top, Alignment::Left, &Tone::Muted.say(name.to_uppercase()));
        if aside.width() + name.len() as u16 <= top.width {
            canvas.say(top, Alignment::Right, aside);
        }
        let room = Patch::from(inside);
        match Lettering::fit(&value.replace(',', ""), room.width, room.height - 3).filter(|_| value != "-") {
            Some(lettering) => lettering.draw(
                canvas,
                Patch { width: lettering.width(), ..room },
                palette.ink(Tone::Strong, palette.panel),
            ),
            None => canvas.say(centred(inside, inside.width, 1), Alignment::Left, &Tone::Strong.say(value)),
        }
    }
}
