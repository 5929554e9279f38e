//! A net for a review, which cannot wait for a training.

use std::sync::Arc;

use super::file::Use;
use super::tuples::Build;
use super::{Cache, Learnt, Trainer, Unsuited, cost};
use crate::diagnostic::Result;
use crate::mods::Variant;

/// Fewer teach nothing worth having.
const FEWEST_MOVES: u64 = 20_000;
/// A net that can judge moves scores at least so many times as much as random play.
const LEAST_PROGRESS: f64 = 1.5;

/// What a review gets.
pub struct ForReview {
    pub learnt: Result<Arc<Learnt>, Unsuited>,
    /// About a file that was ignored.
    pub notice: Option<String>,
}

/// The trained net if it is a good one, and else a small one, which is learnt now unless the cache has it.
/// `progress` hears how many moves have been learnt from, of how many.
pub fn for_review(cache: &Cache, variant: &Variant, progress: impl FnMut(u64, u64)) -> Result<ForReview> {
    let found = cache.trained(variant);
    let learnt = match found.learnt {
        Some(trained) if trained.is_proven() => Ok(trained),
        Some(trained) => match quick(cache, variant, progress)? {
            Ok(quick) if quick.recent_score() > trained.recent_score() => quick.if_good(),
            _ => trained.if_good(),
        },
        None => quick(cache, variant, progress)?.and_then(Learnt::if_good),
    };
    Ok(ForReview { learnt, notice: found.notice })
}

fn quick(
    cache: &Cache,
    variant: &Variant,
    mut progress: impl FnMut(u64, u64),
) -> Result<Result<Arc<Learnt>, Unsuited>> {
    if let Some(learnt) = cache.find(variant, Build::Quick, Use::Play).learnt {
        return Ok(Ok(learnt));
    }
    let mut trainer = match Trainer::building(variant, Build::Quick)? {
        Ok(trainer) => trainer,
        Err(unsuited) => return Ok(Err(unsuited)),
    };
    let Learnt { net, schooling, .. } = trainer.learnt();
    let (moves, mut done) = (schooling.cost.moves_in(cost::QUICK_TRAINING, &net.layout), 0);
    if moves < FEWEST_MOVES {
        return Ok(Err(Unsuited::TooSlow));
    }
    let moves = moves.min(enough_moves(net.layout.cells() as u64));
    while done < moves {
        progress(done, moves);
        done += trainer.play(moves - done)?;
    }
    // If it cannot be kept, the next review only has to wait again.
    cache.put(variant, Build::Quick, trainer.learnt()).ok();
    Ok(Ok(Arc::new(trainer.finish())))
}

/// A small board is soon learnt: this gives 118,000 for 3x3, and 2 million for 4x4.
fn enough_moves(cells: u64) -> u64 {
    2 * cells.pow(5)
}

impl Learnt {
    fn recent_score(&self) -> Option<f64> {
        self.schooling.curve.lately().map(|games| games.mean_score())
    }

    /// Where no game ends, the points to come have no end either, and tell nothing about a move.
    fn if_good(self: Arc<Self>) -> Result<Arc<Self>, Unsuited> {
        let random = self.schooling.random_score;
        // A mistake is measured as a share of the points to come, so there must be some.
        let least = (LEAST_PROGRESS * random).max(0.0);
        match self.schooling.curve.lately() {
            Some(games) if games.cut_short == games.games => Err(Unsuited::NoEnd),
            Some(games) if games.mean_score() > least => Ok(self),
            _ => Err(Unsuited::NoProgress),
        }
    }
}
