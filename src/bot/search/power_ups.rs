//! Power-ups in a game like 2048: bombs, shuffles and whatever else it has besides the arrows.
//!
//! To a search that looks a few turns ahead, using one always seems better than keeping it. So the search sees only the
//! arrows, which also keeps it on the fast path, and turns to the power-ups when the game would otherwise be lost.

use super::expectimax::{Expectimax, Heuristic};
use super::moves::{Inputs, Move, MoveGenerator, Profile};
use crate::bot::model::{Algorithm, CALL, Effort, LOSS, LuaModel, Model, WIN, copy_effort, random_index};
use crate::bot::packed::FastPath;
use crate::engine::turn::{self, Opening};
use crate::engine::{Dice, EMPTY, Input, Position, Rules};
use crate::script::{Hook, Script};

/// The effort for a move of a game that only slides. It buys 20,000 inputs on a small board.
pub(super) const SLIDING_EFFORT: Effort = 20_000 * CALL;
/// How many inputs are tried to find out what they are for.
const TRIAL_INPUTS: usize = 1_000;
/// At most this many uses of the power-ups are compared.
const MAX_USES: usize = 256;
/// A power-up that only puts the loss off is still worth using.
const LATER_LOSS: f64 = LOSS + 1.0;

/// Whether a merging game is played with arrows that bring new tiles, and has other inputs only to help out. They are
/// ordinary moves in three cases:
///
/// - One scores without using anything up in `game.state`, as a diagonal slide does.
/// - The game itself changes tiles after a slide, as a frost does. They may be the answer to that, which cannot wait.
/// - The mod has an `evaluate`, and so says for itself what they are worth.
pub(super) fn exist(script: &Script) -> bool {
    let kinds = script.input_kinds();
    let has_more_than_arrows = kinds.arrows && (kinds.has_cursor() || !kinds.actions.is_empty());
    if !has_more_than_arrows || kinds.ticks || script.has(Hook::Evaluate) {
        return false;
    }
    // It plays a deal of its own, so the answer is the same for every game of a variant.
    let Ok(mut position) = turn::begin(script, &Opening::default()) else { return false };
    let (mut model, mut dice, mut tried, mut has_rolled) = (LuaModel::new(script), Dice::default(), 0, false);
    while tried < TRIAL_INPUTS && !position.over {
        let mut slides = Vec::new();
        for input in model.inputs(&position).iter().take(TRIAL_INPUTS) {
            tried += 1;
            let Some(after) = model.act(&position, input) else { continue };
            if matches!(input, Input::Move(_)) {
                slides.push(after);
            } else if after.position().score > position.score && after.position().state == position.state {
                return false;
            }
        }
        if slides.is_empty() {
            break;
        }
        let slide = slides.swap_remove(random_index(slides.len(), &mut dice));
        let (slid, next) = (slide.position().board.clone(), model.finish(slide));
        let has_changed = |cell| slid.get(cell) != EMPTY && slid.piece(cell) != next.board.piece(cell);
        if slid.size().cells().any(has_changed) {
            return false;
        }
        has_rolled |= next.dice != position.dice;
        position = next;
    }
    has_rolled
}

/// Whether each arrow does here just what it would without the hook `move`. A mod with a `click` needs that hook to
/// have any arrows, and it seldom does more than slide.
pub(super) fn arrows_only_slide(model: &mut LuaModel, here: &Position) -> bool {
    model.inputs(here).iter().all(|arrow| {
        let [by_hook, by_engine] = [false, true].map(|skips| {
            model.skips_move_hook = skips;
            model.act(here, arrow).map(|after| (after.position().clone(), after.effect))
        });
        by_hook == by_engine
    })
}

/// Rates the arrows by expectimax, on the fast path if the mod allows.
pub(super) fn rate_slides(
    model: &mut LuaModel,
    fast_path: &mut FastPath,
    position: &Position,
    effort: Effort,
) -> Vec<(Input, f64)> {
    fast_path.set_ranks(&model.ranks, position.board.size());
    let mut search =
        Expectimax { evaluator: Heuristic, budget: (effort / (CALL + copy_effort(position))) as usize };
    let packed = model.only_slides().then(|| fast_path.run(position, &mut search));
    packed.flatten().unwrap_or_else(|| search.run(model, position.clone()))
}

/// Whether playing `slide` could lose at once. Without `lose` it cannot, since a game with a power-up left is not stuck.
pub(super) fn may_lose(model: &mut LuaModel, here: &Position, slide: &Input) -> bool {
    let mut outcomes = Vec::new();
    if model.script.has(Hook::Lose)
        && let Some(after) = model.act(here, slide)
    {
        model.outcomes(&after, &mut outcomes);
    }
    outcomes.iter().any(|(_, end)| end.over && (end.won == here.won))
}

/// The use of a power-up that leaves the arrows the best game, and the value of that game.
pub(super) fn best_use(
    model: &mut LuaModel,
    fast_path: &mut FastPath,
    here: &Position,
) -> Option<(Move, f64)> {
    model.arrows_only = false;
    let mut uses = MoveGenerator::new(model, &mut Profile::default()).distinct_moves(here, Inputs::All);
    model.arrows_only = true;
    uses.retain(|it| !matches!(it.first_input(), Input::Move(_)));
    uses.truncate(MAX_USES);
    let effort = SLIDING_EFFORT / uses.len().max(1) as Effort;
    let rated = |it: Move| {
        let value = if it.after.over {
            if it.after.won && !here.won { WIN } else { LOSS }
        } else {
            rate_slides(model, fast_path, &it.after, effort)
                .iter()
                .map(|&(_, value)| value)
                .fold(LATER_LOSS, f64::max)
        };
        (it, value)
    };
    uses.into_iter().map(rated).min_by(|(_, a), (_, b)| b.total_cmp(a))
}
