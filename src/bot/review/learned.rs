//! For a game that a net has learned: the moves that gave up a large share of the points still to come.

use super::{Basis, Grade, Listener, Mistake, Outlook, Phase, Played, Review, Severity};
use crate::bot::Bot;
use crate::bot::learn::Learnt;
use crate::bot::ratings::Ratings;
use crate::diagnostic::Result;
use crate::engine::Input;

/// A rough net sees differences everywhere. So a doubtful move has to lose this many times the usual gap between
/// the two best ones.
const CLEAR_OF_THE_NOISE: f64 = 5.0;
/// No game survives so many mistakes, at the rate of one in so many turns. If the net sees them, it is lost in a
/// style of play that it has not learned.
const INCREDIBLE_MISTAKES: usize = 30;
const INCREDIBLE_RATE: usize = 3;

/// Rates each position that a move was made in, and the last. `None` if the net is not to be believed on this game,
/// or could rate none of it.
pub(super) fn review(game: &Played, learnt: &Learnt, listener: Listener) -> Result<Option<Review>> {
    let (mut bot, mut review) = (Bot::new(game.variant)?, Review::without_mistakes(Basis::Learned));
    let (mut ratings, mut suspects, mut gaps) = (Ratings::default(), Vec::new(), Vec::new());
    for step in 0..=game.last_step {
        listener(Phase::Judging, step as f64 / game.last_step as f64);
        let turn = (game.turn_at)(step)?;
        suspects.extend(turn.input.and_then(|played| suspect(step, played, &ratings)));
        ratings = bot.appraise(learnt, &turn.position)?;
        gaps.extend(ratings.by_worth().get(1).and_then(|second| ratings.share_lost(second)));
        let to_come = match (ratings.best_worth(), review.outlooks.last()) {
            (Some(worth), _) => worth.max(0.0) as f32,
            // Only turns that leave the board as it is can be played here.
            (None, Some(last)) if !turn.position.over => last.to_come,
            (None, _) => 0.0,
        };
        review.outlooks.push(Outlook { scored: turn.position.score as f32, to_come });
    }
    if gaps.is_empty() || suspects.len() >= INCREDIBLE_MISTAKES.max(game.last_step / INCREDIBLE_RATE) {
        return Ok(None);
    }
    gaps.sort_by(f64::total_cmp);
    let noise = CLEAR_OF_THE_NOISE * gaps[gaps.len() / 2];
    suspects.retain(|(mistake, lost)| mistake.severity == Severity::Blunder || *lost >= noise);
    review.mistakes = suspects.into_iter().map(|(mistake, _)| mistake).collect();
    Ok(Some(review))
}

/// The mistake that the ratings make of `played`, with the share that it lost.
fn suspect(step: usize, played: Input, ratings: &Ratings) -> Option<(Mistake, f64)> {
    let severity = match ratings.grade(&played)? {
        Grade::Best | Grade::Good => return None,
        Grade::Doubtful => Severity::Doubtful,
        Grade::Bad => Severity::Blunder,
    };
    let (lost, better) = (ratings.share_lost(&played)?, ratings.best()?.clone());
    Some((Mistake { step, played, better, severity, wasted: None, why: None }, lost))
}
