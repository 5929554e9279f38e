//! The figures and badges that stand beside the board.

use serde::Serialize;

use super::View;
use crate::mods::Best;
use crate::text::{clock, grouped, precise_clock};

/// A number that the player follows, such as the score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figure {
    pub name: &'static str,
    /// `None` for a record that has not been set.
    pub value: Option<String>,
    /// The points of the last turn, like "+4".
    pub gain: Option<String>,
    /// Another record, like "assisted 2,048".
    pub remark: Option<String>,
}

impl Figure {
    fn new(name: &'static str, value: Option<String>) -> Self {
        Self { name, value, gain: None, remark: None }
    }

    /// The score and the moves, starting with the one that the game is ranked by.
    pub fn of_position(score: i64, moves: i64, gained: i64, best: Best) -> Vec<Self> {
        let gain = (gained != 0).then(|| format!("{gained:+}"));
        let points = Self { gain, ..Self::new("Score", Some(grouped(score))) };
        let moves = Self::new("Moves", Some(grouped(moves)));
        match best {
            Best::Score => vec![points, moves],
            Best::Moves | Best::Time if score == 0 => vec![moves],
            Best::Moves | Best::Time => vec![moves, points],
        }
    }
}

/// A word on the state of a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "&str")]
pub enum Badge {
    NotSaved,
    Pencil,
    /// The game has been won, and goes on.
    Won,
    Daily,
    Assisted,
    Repeat,
}

impl From<Badge> for &str {
    fn from(badge: Badge) -> Self {
        match badge {
            Badge::NotSaved => "not saved",
            Badge::Pencil => "pencil",
            Badge::Won => "won",
            Badge::Daily => "daily",
            Badge::Assisted => "assisted",
            Badge::Repeat => "seen before",
        }
    }
}

impl View {
    /// The figure that the game is ranked by comes first, and its record second.
    pub fn figures(&self) -> Vec<Figure> {
        let (records, manifest) = (self.records, self.variant.manifest());
        let best = manifest.best;
        let mut figures = Figure::of_position(self.score, self.moves, self.gained, best);
        if let Some(it) = self.clock {
            let time = if it.shows_tenths { precise_clock(it.time, 1) } else { clock(it.time) };
            figures.insert(usize::from(best != Best::Time), Figure::new("Time", Some(time)));
        }
        if let Some(second) = best.second().filter(|_| manifest.is_timed()) {
            figures[1].remark = records.unassisted.by(second).map(|it| format!("best {}", second.figure(it)));
        }
        let remark = records.assisted.by(best).map(|result| format!("assisted {}", best.figure(result)));
        let record = records.unassisted.by(best).map(|record| best.figure(record));
        figures.insert(1, Figure { remark, ..Figure::new("Best", record) });
        figures
    }

    /// The badges that apply, the most urgent first.
    pub fn badges(&self) -> Vec<Badge> {
        let badges = [
            (Badge::NotSaved, self.save_failure.is_some()),
            (Badge::Pencil, self.cursor.has_pencil),
            (Badge::Won, self.won && self.ending.is_none()),
            (Badge::Daily, self.is_daily),
            (Badge::Assisted, self.is_assisted),
            (Badge::Repeat, self.is_repeat),
        ];
        badges.into_iter().filter_map(|(badge, applies)| applies.then_some(badge)).collect()
    }
}
