//! Monte Carlo tree search for a game for two.
//!
//! Each iteration walks down the tree by UCT, expands the leaf that it reaches, plays a random rollout from there, and
//! backs the result up. A second of Lua buys only some hundreds of iterations, so it makes the most of each:
//!
//! | Technique | What it does |
//! | --- | --- |
//! | MCTS-Solver | Backs up the wins, draws and losses that are proved, and does not search them again. |
//! | RAVE | Judges a move that has few visits by the rollouts in which it was played later on. |
//! | Implicit minimax backups | Backs the mod's `evaluate` up by minimax, beside the means of the rollouts. |
//! | Transposition table | Gives one node to all the lines that reach a position. |
//! | Chance nodes | Plays a turn that rolls dice again with other dice, and keeps a child for each outcome. |
//!
//! Within one player's [streak](continues_streak) of turns, a position is entered only once. So the search cannot get
//! lost in picking pieces up and putting them back.

mod simulation;
mod tree;

use rustc_hash::{FxHashMap, FxHashSet};
pub(super) use simulation::{Simulation, continues_streak};
use simulation::{situation, value_of};
use tree::{Edge, NodeId, Proof, ROOT, Tree};

use super::model::{CALL, Effort, Model, random_index};
use super::ratings::{Ratings, Scale};
use crate::engine::{Input, Outcome, Player, Position, Tile};

/// What the mod's hint adds to the value of its move. So the search overrules it only for a clear reason.
const HINT_BONUS: f64 = 0.3;
/// Progressive widening: a chance node has at most the root of this many times its visits as children.
const WIDENING: usize = 4;
/// Once a win is proved, the search goes on to this many times the effort so far, in case another move wins sooner.
const QUICKER_WIN_FACTOR: Effort = 3;

/// The effort of looking at a child on the way down and on the way up.
const CHILD_EFFORT: Effort = 5;
/// The effort of a new node grows by one for this many bytes of its position. That also bounds the tree's memory.
const BYTES_PER_EFFORT: usize = 2;

/// How far the search goes.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub effort: Effort,
    /// The most iterations for every eight moves that there are to choose from.
    pub iterations: u32,
    /// The share of the other player's turns that it does not see.
    pub oversight: f64,
}

/// Rates the turns of the player to move, who has just `decided` in those positions. If the mod fails, the error is
/// left in the simulation's model.
///
/// The simulation's own limit holds for listing those turns, so that even a weak player sees all that it can do.
pub(super) fn rate(
    simulation: &mut Simulation,
    limits: Limits,
    position: &Position,
    decided: &[Position],
    hint: Option<&Input>,
) -> Ratings {
    let tree = Tree::new(simulation.reroll(position), simulation.passed_over(decided));
    simulation.calibrate(position, limits.effort / 4);
    let mut search = Search { simulation, tree, oversight: limits.oversight, killers: [None, None] };
    search.expand_root(hint);
    search.simulation.limit = limits.effort;
    search.run(limits.iterations.saturating_mul(search.tree.nodes[ROOT].edges.len().div_ceil(8) as u32));
    Ratings { scale: Scale::Order, values: search.tree.ratings() }
}

struct Search<'a, 's> {
    simulation: &'a mut Simulation<'s>,
    tree: Tree,
    oversight: f64,
    /// The killer heuristic: each player's last input that won at once. It is tried first, as it may well win again.
    killers: [Option<Input>; 2],
}

impl Search<'_, '_> {
    fn run(&mut self, iterations: u32) {
        for _ in 0..iterations {
            if self.simulation.must_stop() || self.is_decided() {
                return;
            }
            if self.tree.nodes[ROOT].proof.is_some() {
                let limit = QUICKER_WIN_FACTOR * self.simulation.model.spent;
                self.simulation.limit = self.simulation.limit.min(limit);
            }
            self.iterate();
        }
    }

    /// Whether searching on could not change the choice, or only between two losses.
    fn is_decided(&self) -> bool {
        let root = &self.tree.nodes[ROOT];
        let wins_at_once = root.proof.is_some_and(|proof| proof.distance == 0);
        let is_forced = self.tree.losing_edges(root) + 1 >= root.edges.len();
        wins_at_once || is_forced || self.tree.select(ROOT).is_none()
    }

    fn iterate(&mut self) {
        let (mut path, mut leaf) = (Vec::new(), ROOT);
        while let Some(edge) = self.tree.select(leaf) {
            path.push((leaf, edge));
            leaf = self.follow(leaf, edge);
            if self.tree.nodes[leaf].proof.is_some() {
                break;
            }
        }
        let mut first_players = FxHashMap::default();
        let result = self.visit_leaf(leaf, &mut first_players);
        for (id, edge) in path.into_iter().rev() {
            let node = &self.tree.nodes[id];
            let children: usize = node.edges.iter().map(|edge| edge.children.len()).sum();
            self.simulation.model.spent += CALL + CHILD_EFFORT * children as Effort;
            first_players.insert(node.edges[edge].input.clone(), node.player());
            if let Some(result) = result {
                self.tree.update_amaf(id, &first_players, result);
            }
            self.tree.back_up(id);
        }
    }

    /// Visits an edge, and returns the child that it leads to this time.
    fn follow(&mut self, id: NodeId, index: usize) -> NodeId {
        let node = &mut self.tree.nodes[id];
        let edge = &mut node.edges[index];
        edge.visits += 1;
        if !edge.rolls_dice || edge.visits == 1 {
            return edge.children[0].0;
        }
        let may_widen = edge.children.len().pow(2) < WIDENING * edge.visits as usize;
        let before = self.simulation.reroll(&node.position);
        let Some(after) = may_widen.then(|| self.simulation.play(&before, &edge.input)).flatten() else {
            return edge.children[random_index(edge.children.len(), &mut self.simulation.dice)].0;
        };
        let child = self.add_child(id, after, false).expect("only a streak can have been there already");
        let children = &mut self.tree.nodes[id].edges[index].children;
        match children.iter_mut().find(|(other, _)| *other == child) {
            Some((_, count)) => *count += 1,
            None => children.push((child, 1)),
        }
        child
    }

    /// Expands a leaf and rolls it out. Returns the result, unless the effort has run out first.
    fn visit_leaf(&mut self, id: NodeId, first_players: &mut FxHashMap<Input, Player>) -> Option<f64> {
        if self.tree.nodes[id].proof.is_none() && self.tree.nodes[id].edges.is_empty() {
            self.expand(id);
        }
        if self.simulation.must_stop() {
            // Nothing can be concluded from some of the turns.
            return None;
        }
        self.tree.back_up(id);
        let node = &mut self.tree.nodes[id];
        if let Some(proof) = node.proof {
            return Some(value_of(proof.outcome));
        }
        let result = self.simulation.roll_out(&node.position, first_players)?;
        node.rollout = result;
        self.tree.update_amaf(id, first_players, result);
        self.tree.back_up(id);
        Some(result)
    }

    /// The hint goes first, so that it stands for the inputs that do the same.
    fn expand_root(&mut self, hint: Option<&Input>) {
        self.killers[self.tree.nodes[ROOT].player() as usize] = hint.cloned();
        self.expand(ROOT);
        if let Some(edge) = self.tree.nodes[ROOT].edges.iter_mut().find(|edge| Some(&edge.input) == hint) {
            edge.bonus = HINT_BONUS;
        }
        self.tree.back_up(ROOT);
    }

    /// Adds an edge for each turn that does something of its own, until one wins or the effort is spent.
    fn expand(&mut self, id: NodeId) {
        let node = &self.tree.nodes[id];
        let (before, player) = (self.simulation.reroll(&node.position), node.player());
        let oversight = if player == self.tree.nodes[ROOT].player() { 0.0 } else { self.oversight };
        let inputs = self.simulation.inputs(&before);
        let killer = self.killers[player as usize].clone().filter(|it| id == ROOT || inputs.contains(it));
        let (mut edges, mut afterstates) = (Vec::new(), FxHashSet::default());
        for input in killer.iter().chain(inputs.iter().filter(|&input| Some(input) != killer.as_ref())) {
            if self.simulation.must_stop() {
                break;
            }
            let Some(afterstate) = self.simulation.model.act(&before, input) else { continue };
            // Two different bets may happen to come out alike, so a turn that has rolled dice is always kept.
            let acted = afterstate.position();
            if !afterstates.insert((situation(acted), acted.moves)) && acted.dice == before.dice {
                continue;
            }
            let after = self.simulation.finish(afterstate);
            let rolls_dice = after.dice != before.dice;
            let wins = after.result == Some(Outcome::Win(player)) && !rolls_dice;
            let is_streak = continues_streak(&before, &after);
            let child = self.add_child(id, after, is_streak);
            edges.extend(child.map(|child| Edge::new(input.clone(), child, rolls_dice)));
            if wins && oversight == 0.0 {
                self.killers[player as usize] = Some(input.clone());
                break;
            }
        }
        // Ties go by the order of the edges.
        (1..edges.len()).for_each(|last| edges.swap(last, random_index(last + 1, &mut self.simulation.dice)));
        edges.truncate((edges.len() as f64 * (1.0 - oversight)).ceil() as usize);
        if edges.is_empty() && !self.simulation.must_stop() {
            // Without a turn the game is drawn. A streak that can only go back is to be avoided, like a loss.
            let outcome = if afterstates.is_empty() { Outcome::Draw } else { Outcome::Win(player.other()) };
            self.tree.nodes[id].proof = Some(Proof::now(outcome));
        }
        self.tree.nodes[id].edges = edges;
    }

    /// Finds or makes the node for a position, unless the streak that it continues has been there already.
    fn add_child(&mut self, parent: NodeId, position: Position, is_streak: bool) -> Option<NodeId> {
        let (new, tree) = (self.tree.nodes.len(), &mut self.tree);
        let child = if is_streak {
            tree.continue_streak(parent, position)?
        } else {
            tree.begin_streak(parent, position)
        };
        if child == new {
            let node = &mut tree.nodes[child];
            let bytes = size_of::<Tile>() * node.position.board.size().area() + node.position.state.bytes();
            self.simulation.model.spent += 4 * CALL + (bytes / BYTES_PER_EFFORT) as Effort;
            node.minimax = self.simulation.estimate(&node.position);
        }
        Some(child)
    }
}
