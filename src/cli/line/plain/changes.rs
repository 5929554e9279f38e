//! What a turn did, as a sentence.

use rustc_hash::FxHashSet;

use super::view::{View, place};
use crate::engine::{Cell, TileEvent};
use crate::play::Report;
use crate::text::count;

/// Past this many changes of one kind, their number says more than a list.
const MOST_LISTED: usize = 5;
const MOST_SLIDES_LISTED: usize = 2;

impl View {
    /// Of the turn that led here from the view `before`.
    pub fn changes(&self, done: &Report, before: Option<&Self>) -> String {
        let (mut slid, mut merged, mut new, mut gone) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for event in self.seen(&done.motion.events, before) {
            match event {
                TileEvent::Slid { from, to } if done.before.get(from) == self.position.board.get(to) => {
                    slid.push(format!("{} moved to {}", self.word(to), place(to)))
                }
                TileEvent::Slid { .. } => {}
                TileEvent::Merged(cell) => {
                    merged.push(format!("made {} at {}", self.word(cell), place(cell)))
                }
                TileEvent::Appeared(cell) => new.push(format!("new {} at {}", self.word(cell), place(cell))),
                TileEvent::Vanished { at, .. } => gone.push(format!("cleared {}", place(at))),
            }
        }
        let listed = |parts: Vec<String>, most: usize, verb: &str| match parts.len() {
            many if many > most => vec![format!("{many} tiles {verb}")],
            _ => parts,
        };
        let mut parts = [
            listed(slid, MOST_SLIDES_LISTED, "moved"),
            listed(merged, MOST_LISTED, "made"),
            listed(gone, MOST_LISTED, "cleared"),
            listed(new, MOST_LISTED, "are new"),
        ]
        .concat();
        let sign = if done.gained > 0 { '+' } else { '-' };
        parts.extend(
            (done.gained != 0).then(|| format!("{sign}{}", count(done.gained.unsigned_abs(), "point"))),
        );
        if parts.is_empty() { "done.".to_owned() } else { parts.join("; ") + "." }
    }

    /// The events, but for those that the mod keeps out of sight: on cells that look as they did, and not as
    /// their tiles do, and that no tile was seen to slide to or from.
    fn seen(&self, events: &[TileEvent], before: Option<&Self>) -> Vec<TileEvent> {
        let Some(before) = before else { return events.to_vec() };
        let is_covered = |cell: Cell| {
            self.sight(cell) == before.sight(cell)
                && self.word(cell) == before.word(cell)
                && (self.is_disguised(cell) || before.is_disguised(cell))
        };
        let mut stirred = FxHashSet::default();
        for event in events {
            if let TileEvent::Slid { from, to } = *event
                && !(is_covered(from) && is_covered(to))
            {
                stirred.extend([from, to]);
            }
        }
        let is_seen = |event: &&TileEvent| match **event {
            TileEvent::Slid { from, to } => stirred.contains(&from) && stirred.contains(&to),
            TileEvent::Merged(at) | TileEvent::Appeared(at) | TileEvent::Vanished { at, .. } => {
                stirred.contains(&at) || !is_covered(at)
            }
        };
        events.iter().filter(is_seen).copied().collect()
    }
}
