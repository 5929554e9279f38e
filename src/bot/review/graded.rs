//! For a game of chance: asks for a hint in each position, and notes the moves that it grades doubtful or bad.

use super::grade::{Grade, grade};
use super::reasons::Comparison;
use super::{Basis, Listener, Mistake, Outlook, Review, Severity};
use crate::bot::ratings::Scale;
use crate::bot::scripted::Scripted;
use crate::bot::{Bot, Played, Suggestion};
use crate::diagnostic::Result;
use crate::engine::{Input, Position};

/// What the hints made of a game.
pub(super) struct Graded {
    /// `None` if they compared no moves.
    pub review: Option<Review>,
    /// For each step, whether its move has got a grade.
    pub is_graded: Vec<bool>,
}

pub(super) fn review(bot: &mut Bot, game: &Played, listener: Listener) -> Result<Graded> {
    let (mut mistakes, mut outlooks, mut is_graded) = (Vec::new(), Vec::<Outlook>::new(), vec![false]);
    let (mut before, mut basis) = (game.position_at(0)?, None);
    for step in 1..=game.last_step {
        listener(step as f64 / game.last_step as f64);
        let (turn, suggestion) = ((game.turn_at)(step)?, bot.suggest(&before, None)?);
        let ratings = &suggestion.ratings;
        let to_come = match ratings.best_worth() {
            Some(worth) if ratings.scale == Scale::Points => worth.max(0.0) as f32,
            // A net knows nothing of turns that leave the board as it is.
            _ => outlooks.last().map_or(0.0, |last| last.to_come),
        };
        outlooks.push(Outlook { scored: before.score as f32, to_come });

        let Some(played) = turn.input else { continue };
        let grade = grade(&bot.script, &before, ratings, &played);
        is_graded.push(grade.is_some() || suggestion.hint.input.as_ref() == Some(&played));
        if ratings.scale == Scale::Points {
            basis = Some(Basis::Learned);
        } else if ratings.worths.len() > 1 {
            basis.get_or_insert(Basis::Searched);
        }
        let severity = match grade {
            Some(Grade::Doubtful) => Some(Severity::Doubtful),
            Some(Grade::Bad) => Some(Severity::Blunder),
            _ => None,
        };
        mistakes.extend(
            severity.and_then(|it| mistake(bot, step, it, played, [&before, &turn.position], suggestion)),
        );
        before = turn.position;
    }
    let to_come = outlooks.last().filter(|_| !before.over).map_or(0.0, |last| last.to_come);
    outlooks.push(Outlook { scored: before.score as f32, to_come });
    Ok(Graded { review: basis.map(|basis| Review { basis, mistakes, outlooks, notice: None }), is_graded })
}

fn mistake(
    bot: &Bot,
    step: usize,
    severity: Severity,
    played: Input,
    [before, after]: [&Position; 2],
    suggestion: Suggestion,
) -> Option<Mistake> {
    let better = suggestion.hint.input?;
    let other = Scripted::new(&bot.script).play(before, &better);
    let seen = other.and_then(|better| {
        Comparison { script: &bot.script, before, played: after, better: &better }.reason()
    });
    let reason = seen.unwrap_or_else(|| {
        let unseen = match suggestion.ratings.scale {
            _ if suggestion.ratings.risks_a_loss(&played) => "makes a loss within a few moves more likely",
            Scale::Points => "leaves a board with fewer points to come",
            _ => "leads to worse boards within a few moves",
        };
        unseen.to_owned()
    });
    Some(Mistake { step, played, better, severity, wasted: None, reason, why: suggestion.hint.why })
}
