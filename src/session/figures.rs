//! The figures and badges that stand beside the board.

use serde::Serialize;

use super::View;
use crate::engine::Player;
use crate::mods::{Best, Opponent};
use crate::text::{clock, grouped, precise_clock};

const MOVES: &str = "Moves";

/// A number that the player follows, such as the score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Figure {
    pub name: String,
    /// `None` for a record that has not been set.
    pub value: Option<String>,
    /// The points of the last turn, like "+4".
    pub gain: Option<String>,
    /// Another record, like "assisted 2,048".
    pub remark: Option<String>,
}

impl Figure {
    fn new(name: &str, value: Option<String>) -> Self {
        Self { name: name.to_owned(), value, gain: None, remark: None }
    }

    fn score(score: i64, gained: i64) -> Self {
        Self {
            gain: (gained != 0).then(|| format!("{gained:+}")),
            ..Self::new("Score", Some(grouped(score)))
        }
    }

    /// The score and the moves, starting with the one that the game is ranked by.
    pub fn of_position(score: i64, moves: i64, gained: i64, best: Best) -> Vec<Self> {
        let points = Self::score(score, gained);
        let moves = Self::new(MOVES, Some(grouped(moves)));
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
    Opponent(Opponent),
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
            Badge::Opponent(opponent) => opponent.phrase(),
            Badge::Assisted => "assisted",
            Badge::Repeat => "seen before",
        }
    }
}

impl View {
    /// The figure that the game is ranked by comes first, and its record second. A game for two has its tally.
    pub fn figures(&self) -> Vec<Figure> {
        if self.players.is_some() {
            return self.tally();
        }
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
        // With ticks, the moves are only the keys that were pressed.
        figures.retain(|figure| figure.name != MOVES || !self.inputs.ticks || best == Best::Moves);
        figures
    }

    fn tally(&self) -> Vec<Figure> {
        let (tally, opponent) = (self.records.tally, self.variant.versus.opponent);
        let count = |name: &str, games: usize| Figure::new(name, Some(grouped(games as i64)));
        let mut figures = if opponent == Opponent::Friend {
            let [one, two] =
                Player::BOTH.map(|side| format!("{} won", self.variant.manifest().words.player(side)));
            vec![count(&one, tally.wins), count(&two, tally.losses())]
        } else {
            let remark = (tally.assisted_wins > 0).then(|| format!("assisted {}", tally.assisted_wins));
            vec![Figure { remark, ..count("Won", tally.wins) }, count("Lost", tally.losses())]
        };
        figures.push(count("Drawn", tally.draws));
        if self.score != 0 {
            figures.push(Figure::score(self.score, self.gained));
        }
        figures
    }

    /// The badges that apply, the most urgent first.
    pub fn badges(&self) -> Vec<Badge> {
        let badges = [
            (Badge::NotSaved, self.save_failure.is_some()),
            (Badge::Pencil, self.cursor.has_pencil),
            (Badge::Won, self.won && self.ending.is_none()),
            (Badge::Daily, self.is_daily),
            (Badge::Opponent(self.variant.versus.opponent), self.players.is_some()),
            (Badge::Assisted, self.is_assisted),
            (Badge::Repeat, self.is_repeat),
        ];
        badges.into_iter().filter_map(|(badge, applies)| applies.then_some(badge)).collect()
    }
}
