//! `tilemod review`.

use std::cell::Cell;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::args::has_terminal;
use super::games;
use super::output::{say, say_json, warn};
use super::progress::Progress;
use crate::bot::review::{Basis, Mistake, Review};
use crate::native::Folders;
use crate::native::nets::NetCache;
use crate::native::store::SaveFile;
use crate::play::Reviewable;
use crate::text::count;
use crate::tui::{self, FirstScreen};

/// Reviews a game on the screen, or prints its mistakes. `wanted` is a game's number or the path of an export.
pub fn run(wanted: &Path, plain: bool, json: bool, folders: &Folders, store: SaveFile) -> Result<()> {
    let subject = Reviewable::new(games::load(wanted, &store)?)?;
    if has_terminal() && !plain && !json {
        let first = FirstScreen::Review(Box::new(subject));
        return tui::run(first, None, folders, Arc::new(store));
    }
    let review = {
        let (progress, shown) = (Progress::new("per cent of the review", Some(100)), Cell::new(0));
        subject.review(&NetCache::in_folder(&folders.cache), &|share| {
            let per_cent = (100.0 * share) as u64;
            progress.add(per_cent.saturating_sub(shown.replace(per_cent)));
        })?
    };
    review.notice.iter().for_each(warn);
    if json { say_json(&to_json(&subject, &review)) } else { print(&subject, &review) }
}

fn print(subject: &Reviewable, review: &Review) -> Result<()> {
    let game = subject.game();
    say(format_args!("{}, {}.", game.variant.manifest().title, count(game.step, "turn")))?;
    say(review.summary(subject.reservation().as_deref()))?;
    for mistake in &review.mistakes {
        let Mistake { step, played, better, severity, wasted, why, .. } = mistake;
        let cost = wasted.map(|moves| format!(" that wasted {}", count(moves, "move"))).unwrap_or_default();
        let why = why.as_ref().map(|why| format!(" {why}")).unwrap_or_default();
        say(format_args!(
            "Turn {step}, {played}: a {}{cost}. {} Better: {better}.{why}",
            severity.noun(),
            mistake.blame()
        ))?;
    }
    Ok(())
}

fn to_json(subject: &Reviewable, review: &Review) -> Value {
    let entry = |mistake: &Mistake| {
        json!({
            "step": mistake.step,
            "played": mistake.played.to_string(),
            "better": mistake.better.to_string(),
            "kind": mistake.severity.name(),
            "wasted": mistake.wasted,
            "why": mistake.why.clone().unwrap_or_else(|| mistake.blame()),
        })
    };
    let mut fields = json!({
        "mod": subject.game().variant.manifest().name,
        "turns": subject.game().step,
        "withheld": subject.withheld(),
        "method": review.basis.name(),
        "summary": review.summary(subject.reservation().as_deref()),
        "mistakes": review.mistakes.iter().map(entry).collect::<Vec<_>>(),
    });
    if let Basis::Solved { moves, fewest, is_proved } = review.basis {
        (fields["moves"], fields["fewest"], fields["shortest"]) =
            (json!(moves), json!(fewest), json!(is_proved));
    }
    fields
}
