//! Lets a net and the search play the same games, to see which is better.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Learnt;
use super::trainer::LONGEST_GAME;
use crate::bot::Bot;
use crate::bot::sim::{Plan, Strategy};
use crate::bot::tally::Ending;
use crate::diagnostic::Result;
use crate::mods::Variant;

/// The seed of the first game.
pub const FIRST_SEED: u64 = 1;
const FEWEST_GAMES: u64 = 4;
const MOST_GAMES: u64 = 40;
/// The search's games may cost so many times less than the training has.
const TRAINING_TO_TRIAL: u64 = 4;
const FEWEST_TURNS: u64 = 400;
/// By how many standard errors the net must lead.
const PROOF: f64 = 2.0;
/// A lead of so many, for either side, ends the trial once it has had so many games.
const CLEAR_LEAD: (f64, u64) = (3.0, 6);
/// The net may win one game fewer in so many, if it scores more.
const GAMES_A_SLIP: u64 = 10;

/// How a trial went. It is stored, so its fields keep their order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outcome {
    pub games: u64,
    /// Where a game was stopped.
    pub most_turns: u64,
    pub net: Side,
    pub search: Side,
    /// Whether the net has proved better.
    pub is_better: bool,
}

/// The totals of one player. It is stored, so its fields keep their order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Side {
    pub wins: u64,
    pub score: f64,
    pub turns: u64,
    pub cut_short: u64,
}

impl Side {
    fn add(&mut self, ending: &Ending) {
        self.wins += u64::from(ending.won);
        self.score += ending.figures.score as f64;
        self.turns += ending.turns;
        self.cut_short += u64::from(ending.cut_short);
    }
}

/// Goes on until the matter is clear, or it has cost a fair share of what the training did. `progress` hears of
/// each game that both have played.
pub fn hold(variant: &Variant, learnt: Learnt, mut progress: impl FnMut()) -> Result<Outcome> {
    let (cost, layout) = (learnt.schooling.cost, &learnt.net.layout);
    let training = learnt.schooling.curve.moves().saturating_mul(cost.of_training(layout));
    let turns = (training / TRAINING_TO_TRIAL / cost.of_search(layout)).max(FEWEST_TURNS);
    let most_turns = (turns / FEWEST_GAMES).min(LONGEST_GAME);
    let plan =
        |strategy| Plan { variant: variant.clone(), board: None, seed: 0, games: 1, strategy, most_turns };

    let (mut by_net, mut by_search) =
        (Bot::new(variant)?.knowing(Some(Arc::new(learnt))), Bot::new(variant)?);
    let mut outcome = Outcome { most_turns, ..Outcome::default() };
    let (mut more_points, mut more_wins) = (Vec::new(), Vec::new());
    loop {
        let seed = FIRST_SEED + outcome.games;
        let net = by_net.play(&plan(Strategy::Learned), seed)?;
        let search = by_search.play(&plan(Strategy::Search), seed)?;
        outcome.games += 1;
        outcome.net.add(&net);
        outcome.search.add(&search);
        more_points.push((net.figures.score - search.figures.score) as f64);
        more_wins.push(f64::from(net.won) - f64::from(search.won));
        progress();

        let wins_enough = outcome.net.wins + outcome.games / GAMES_A_SLIP >= outcome.search.wins;
        let lead = match lead(&more_wins) {
            in_wins if in_wins >= PROOF || !wins_enough => in_wins,
            _ => lead(&more_points),
        };
        let is_clear = lead.abs() >= CLEAR_LEAD.0 && outcome.games >= CLEAR_LEAD.1;
        let is_spent = outcome.search.turns.max(outcome.net.turns) >= turns;
        if is_clear || is_spent || outcome.games == MOST_GAMES {
            return Ok(Outcome { is_better: lead >= PROOF, ..outcome });
        }
    }
}

/// Their mean, in standard errors.
fn lead(differences: &[f64]) -> f64 {
    let count = differences.len() as f64;
    let mean = differences.iter().sum::<f64>() / count;
    let squares: f64 = differences.iter().map(|difference| (difference - mean).powi(2)).sum();
    if mean == 0.0 || count < 2.0 { 0.0 } else { mean / (squares / (count - 1.0) / count).sqrt() }
}
