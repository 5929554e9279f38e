//! Finds the mistakes in a game that has been played. The judge is the bot that gives hints, so a review never
//! blames a move that the hint has just suggested. Where the bot cannot judge, the review says so.

mod ending;
mod findings;
mod grade;
mod graded;
mod puzzle;
mod reasons;

pub use findings::{Basis, Mistake, Outlook, Review, Severity};
pub(super) use grade::grade_directions;
pub use grade::{Grade, Grades};

use super::{Bot, Nets, Played};
use crate::diagnostic::Result;
use crate::mods::Variant;
use crate::script::Hook;

/// Hears what share of the work is done.
pub type Listener<'a> = &'a dyn Fn(f64);

/// The ways to judge that suit a game, if the bot may search it.
struct Methods {
    /// Each move, by the shortest way to the win.
    by_solver: bool,
    /// Each move, by the hint's grades.
    by_grades: bool,
    /// Whether the loss could have been avoided. The mod's own hints will do for that.
    by_ending: bool,
}

impl Methods {
    fn of(variant: &Variant, game: &Played) -> Result<Self> {
        let (end, is_puzzle) = (game.end()?, variant.manifest().best.is_puzzle());
        let has_chance = end.dice != game.position_at(0)?.dice;
        let ends_in_a_win = end.won && !game.position_at(game.last_step - 1)?.won;
        Ok(Self {
            by_solver: is_puzzle && end.won && !has_chance,
            by_grades: !is_puzzle && has_chance,
            by_ending: end.over && !ends_in_a_win,
        })
    }
}

/// Whether a review would have a way to judge this game.
pub fn is_possible(variant: &Variant, game: &Played) -> Result<bool> {
    if game.last_step == 0 {
        return Ok(false);
    }
    let (Methods { by_solver, by_grades, by_ending }, mut bot) =
        (Methods::of(variant, game)?, Bot::new(variant)?);
    // A mod's own hint compares no moves.
    let has_hint = bot.script.has(Hook::Hint);
    let suits_the_search = by_solver || by_ending || (by_grades && !has_hint);
    Ok((by_ending && has_hint) || (suits_the_search && bot.secret_in(Some(game))?.is_none()))
}

/// The same game always gets the same review, unless `nets` has got a better net meanwhile.
pub fn review(variant: &Variant, game: &Played, nets: &dyn Nets, listener: Listener) -> Result<Review> {
    if game.last_step == 0 {
        return Ok(Review::without_mistakes(Basis::Empty));
    }
    let mut bot = Bot::with_nets(variant, nets)?;
    let notice = bot.net_notice.take();
    let (methods, may_search) = (Methods::of(variant, game)?, bot.secret_in(Some(game))?.is_none());
    let (mut review, mut is_graded) = (None, Vec::new());
    if may_search && methods.by_solver {
        review = puzzle::review(&mut bot, game, listener)?;
    } else if may_search && methods.by_grades {
        graded::Graded { review, is_graded } = graded::review(&mut bot, game, listener)?;
    }
    if methods.by_ending && (may_search || bot.script.has(Hook::Hint)) {
        let listener = if is_graded.is_empty() { listener } else { &|_| () };
        let ending = ending::review(&mut bot, game, &is_graded, listener)?;
        match &mut review {
            Some(review) => review.mistakes.extend(ending.mistakes),
            None => review = Some(ending),
        }
    }

    let is_puzzle = variant.manifest().best.is_puzzle();
    let mut review = match review {
        Some(review) => review,
        None if !may_search => Review::without_mistakes(Basis::Secret),
        None if is_puzzle && !game.end()?.won => Review::without_mistakes(Basis::Unsolved),
        None => Review::without_mistakes(Basis::Unsuited),
    };
    if review.outlooks.is_empty() && !is_puzzle {
        let outlook = |step| Ok(Outlook { scored: game.position_at(step)?.score as f32, to_come: 0.0 });
        review.outlooks = (0..=game.last_step).map(outlook).collect::<Result<_>>()?;
    }
    review.mistakes.sort_by_key(|mistake| mistake.step);
    Ok(Review { notice, ..review })
}
