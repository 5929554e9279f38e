//! The confetti that celebrates a win.

use std::time::{Duration, Instant};

use crate::engine::Dice;
use crate::mods::Rgb;
use crate::tui::paint::{Canvas, PixelRect, ROW};

const FLIGHT: Duration = Duration::from_millis(1800);
const FRAME: Duration = Duration::from_millis(33);
/// There is one piece for this many of the window's cells. A record gets three times as many pieces.
const CELLS_PER_PIECE: u32 = 24;
const MOST_PIECES: u32 = 500;
/// The latest that a piece is thrown, as a fraction of the whole time.
const LATEST_THROW: f64 = 0.3;
const COLOURS: [Rgb; 6] = [
    Rgb(0xf2, 0x4b, 0x5e),
    Rgb(0xff, 0xa6, 0x2b),
    Rgb(0xff, 0xdd, 0x3c),
    Rgb(0x3e, 0xc9, 0x72),
    Rgb(0x3a, 0xa6, 0xf5),
    Rgb(0xb0, 0x6c, 0xf2),
];

/// Pieces that are thrown up from both bottom corners and fall again. They cover no text and delay no key.
pub struct Confetti {
    began: Instant,
    lasts: Duration,
    is_lavish: bool,
}

impl Confetti {
    /// Starts the confetti, at the player's animation `speed`.
    pub fn new(speed: f32, is_lavish: bool) -> Self {
        Self { began: Instant::now(), lasts: FLIGHT.div_f32(speed), is_lavish }
    }

    /// Whether the last piece has fallen.
    pub fn is_over(&self) -> bool {
        self.began.elapsed() >= self.lasts
    }

    /// The time until the next frame.
    pub fn next_frame(&self) -> Duration {
        FRAME
    }

    /// Draws it over the whole window.
    pub fn draw(&self, canvas: &mut Canvas) {
        let (window, now) =
            (PixelRect::from(canvas.area()), self.began.elapsed().div_duration_f64(self.lasts));
        let pieces = canvas.area().area() / CELLS_PER_PIECE * if self.is_lavish { 3 } else { 1 };
        // The same dice in every frame give each piece the same throw.
        let mut dice = Dice(0);
        for piece in 0..pieces.min(MOST_PIECES) as usize {
            let [delay, reach, height] = [(); 3].map(|()| dice.fraction());
            let flown = (now - LATEST_THROW * delay) / (1.0 - LATEST_THROW);
            if !(0.0..1.0).contains(&flown) {
                continue;
            }
            let along = (0.05 + 0.85 * reach) * flown.sqrt();
            let along = if piece % 2 == 0 { along } else { 1.0 - along };
            let up = (0.35 + 0.65 * height) * 4.0 * flown * (1.0 - flown);
            let (x, y) =
                ((along * f64::from(window.width)) as i32, ((1.0 - up) * f64::from(window.height)) as i32);
            let colour = COLOURS[piece / 2 % COLOURS.len()];
            if canvas.palette.has_pixels() {
                canvas.fill_around_text(PixelRect { x, y, width: 1, height: 1 }, colour);
            } else if canvas.is_blank(x, y / ROW) {
                let fg = canvas.palette.readable(colour, canvas.colour_at(x, y));
                canvas.write(x, y / ROW, "*", fg, true);
            }
        }
    }
}
