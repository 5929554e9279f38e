//! One game of a net against itself, kept move by move to be learnt from.

use std::ops::Range;

use super::codes::{Coder, Codes};
use super::net::Net;
use crate::bot::tally::Ending;
use crate::bot::world::{Job, World};

/// A game that gains nothing for so many moves is going round in circles, and counts as lost.
const MOST_IDLE_MOVES: u64 = 1_000;
/// How often an input that rolls dice itself is tried.
pub(super) const RETRIES: usize = 4;

/// What there is to learn from a game.
#[derive(Default)]
pub(super) struct Course {
    /// The codes of the board after each move, before the spawn, one board after another.
    pub boards: Vec<u8>,
    /// The score at each of those.
    pub scores: Vec<i64>,
}

/// Always takes the turn with the most points, those to come included. Chance brings variety enough.
pub(super) struct SelfPlay<'a> {
    pub net: &'a mut Net,
    /// The net's codes before the game, since a game in the packed world may have to be taken back.
    pub codes: Codes,
    pub course: &'a mut Course,
    pub most_moves: u64,
}

impl Job for SelfPlay<'_> {
    type Output = Ending;

    fn run<W: World>(&mut self, world: &mut W, mut node: W::Node) -> Ending {
        let Self { net, course, .. } = self;
        net.codes.clone_from(&self.codes);
        course.boards.clear();
        course.scores.clear();
        let (cells, views, mut coder) = (net.layout.cells(), net.layout.views(), Coder::new());
        let (mut options, mut places, mut gains) = (Vec::new(), Vec::new(), Vec::new());
        let (mut turns, mut last_gain, mut cut_short) = (0, 0, false);
        while !W::standing(&node).ended && turns - last_gain < MOST_IDLE_MOVES {
            let score = W::figures(&node).score;
            // All the weights are sent for before any is needed.
            for input in world.inputs(&node).iter() {
                let Some(moved) = world.act(&node, input) else { continue };
                let (retries, first) = (world.retries(&node, input, &moved, RETRIES), gains.len());
                for tried in if retries.is_empty() { std::slice::from_ref(&moved) } else { &retries } {
                    let start = gains.len() * views;
                    places.resize(places.len().max(start + views), 0);
                    let board = coder.read(world.pieces(tried), |piece| net.codes.admit(piece));
                    net.locate(board, &mut places[start..]);
                    gains.push((W::score(tried) - score) as f32);
                }
                options.push((moved, first..gains.len()));
            }
            let worth = |tried: usize| gains[tried] + net.worth(&places[tried * views..][..views]);
            let mean = |tries: Range<usize>| tries.clone().map(worth).sum::<f32>() / tries.len() as f32;
            let rated = options.drain(..).map(|(moved, tries)| (mean(tries), moved));
            let Some((_, best)) = rated.max_by(|(a, _), (b, _)| a.total_cmp(b)) else { break };
            gains.clear();
            if turns == self.most_moves {
                cut_short = true;
                break;
            }
            course.boards.extend(&coder.read(world.pieces(&best), |piece| net.codes.admit(piece))[..cells]);
            course.scores.push(W::score(&best));
            node = world.finish(best);
            turns += 1;
            if W::figures(&node).score > score {
                last_gain = turns;
            }
        }
        Ending { figures: W::figures(&node), won: W::standing(&node).won, cut_short, turns }
    }
}
