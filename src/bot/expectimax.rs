//! For games of chance: the input whose outcomes are best on average.

use rustc_hash::FxHashMap;

use super::evaluator::Evaluator;
use super::ratings::Ratings;
use super::world::{Job, Standing, World};

/// Inputs to try for one choice in a small sliding game, roughly.
const EFFORT: usize = 20_000;
/// A line of play less likely than this is not followed further.
const LEAST_CHANCE: f64 = 0.0005;
/// So many turns are compared, however costly the game is to look at.
const FEWEST_OPTIONS: usize = 256;
/// How often an input that rolls dice itself is tried: where it is to be rated, and further on.
const RETRIES_AT_THE_ROOT: usize = 16;
const RETRIES: usize = 3;

/// How many inputs to try for one choice, in a game of this weight.
pub(super) fn effort(weight: usize) -> usize {
    EFFORT / weight
}

struct Search<'a, W: World, E> {
    world: &'a mut W,
    evaluator: &'a mut E,
    /// What each position was found to be worth, and how many turns ahead that looked.
    known: FxHashMap<W::Key, (u32, f64)>,
    /// The outcomes of every level that is being searched.
    pending: Vec<(f64, W::Node)>,
    spent: usize,
    limit: usize,
    /// What a turn of having won adds, or 0 if the game was won before: it would then only favour the deeper lines.
    reward: f64,
}

/// Rates each turn, looking one more ahead for as long as that seems to fit in `effort`.
pub(super) struct Expectimax<E> {
    pub evaluator: E,
    pub effort: usize,
}

impl<E: Evaluator> Job for Expectimax<E> {
    type Output = Ratings;

    fn run<W: World>(&mut self, world: &mut W, node: W::Node) -> Ratings {
        let (inputs, effort) = (world.inputs(&node), self.effort);
        let turns = inputs.iter().filter_map(|input| {
            let moved = world.act(&node, input)?;
            let retries = world.retries(&node, input, &moved, RETRIES_AT_THE_ROOT);
            Some((input, if retries.is_empty() { vec![moved] } else { retries }))
        });
        let options: Vec<(&W::Input, Vec<W::Moved>)> = turns.take(effort.max(FEWEST_OPTIONS)).collect();
        let reward = if W::standing(&node).won { 0.0 } else { self.evaluator.of_turn_won() };
        let (score, most_ahead) = (W::figures(&node).score, self.evaluator.most_turns_ahead());
        let mut search = Search {
            world,
            evaluator: &mut self.evaluator,
            known: FxHashMap::default(),
            pending: Vec::new(),
            spent: 0,
            limit: 4 * effort,
            reward,
        };
        let (mut worths, mut last_cost) = (Vec::new(), options.iter().map(|(_, tries)| tries.len()).sum());
        for ahead in 0..=most_ahead {
            let before = search.spent;
            let deeper = options.iter().map(|(_, tries)| search.mean(score, tries, ahead, 1.0)).collect();
            if search.spent > search.limit {
                break;
            }
            worths = deeper;
            let cost = (search.spent - before).max(last_cost);
            if options.len() <= 1 || cost * cost / last_cost > effort {
                break;
            }
            last_cost = cost;
        }
        let inputs = options.iter().map(|(input, _)| W::as_played(input));
        Ratings { scale: self.evaluator.scale(), worths: inputs.zip(worths).collect() }
    }
}

impl<W: World, E: Evaluator> Search<'_, W, E> {
    /// Of the tries of one input.
    fn mean(&mut self, score: i64, tries: &[W::Moved], ahead: u32, chance: f64) -> f64 {
        let share = 1.0 / tries.len() as f64;
        tries.iter().map(|moved| share * self.with_points(score, moved, ahead, chance * share)).sum()
    }

    /// The worth of a turn, with what it has gained since the score was `score`.
    #[inline(always)]
    fn with_points(&mut self, score: i64, moved: &W::Moved, ahead: u32, chance: f64) -> f64 {
        self.evaluator.of_points(W::score(moved) - score) + self.after_input(moved, ahead, chance)
    }

    /// The average over what may spawn. `chance` is that of getting here at all.
    #[inline]
    fn after_input(&mut self, moved: &W::Moved, ahead: u32, chance: f64) -> f64 {
        if ahead == 0 || chance < LEAST_CHANCE || self.spent > self.limit {
            return self.evaluator.worth(self.world, moved);
        }
        let key = self.world.key(moved);
        if let Some(&(_, worth)) = self.known.get(&key).filter(|(looked, _)| *looked >= ahead) {
            return worth;
        }
        let (floor, mut worth) = (self.pending.len(), 0.0);
        self.world.outcomes(moved, &mut self.pending);
        while self.pending.len() > floor
            && let Some((share, node)) = self.pending.pop()
        {
            let gained = self.evaluator.of_points(W::figures(&node).score - W::score(moved));
            worth += share * (gained + self.after_spawn(&node, ahead - 1, chance * share));
        }
        self.known.insert(key, (ahead, worth));
        worth
    }

    /// The best of the inputs.
    fn after_spawn(&mut self, node: &W::Node, ahead: u32, chance: f64) -> f64 {
        let Standing { won, ended } = W::standing(node);
        // Each turn that is spent having won counts, so that a win is not put off for ever.
        let reward = if won { self.reward } else { 0.0 };
        let score = W::figures(node).score;
        if ended && won {
            return self.evaluator.of_win(score) + reward * f64::from(ahead);
        } else if ended {
            return self.evaluator.of_loss();
        }
        let (mut best, inputs) = (None::<f64>, self.world.inputs(node));
        self.spent += inputs.len();
        for input in inputs.iter() {
            let Some(moved) = self.world.act(node, input) else { continue };
            let retries = self.world.retries(node, input, &moved, RETRIES);
            self.spent += retries.len();
            let worth = match retries.is_empty() {
                true => self.with_points(score, &moved, ahead, chance),
                false => self.mean(score, &retries, ahead, chance),
            };
            best = Some(best.unwrap_or(self.evaluator.least_worth()).max(worth));
        }
        best.unwrap_or(self.evaluator.of_loss()) + reward
    }
}
