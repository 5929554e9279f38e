//! Monte Carlo tree search for a game for two.
//!
//! Each iteration walks down the tree by UCT, expands the leaf that it reaches, plays a random rollout from there, and
//! backs the result up. To that it adds:
//!
//! - MCTS-Solver: wins, losses and draws that are proved are backed up as such, and are not searched again.
//! - A transposition table: all the lines that reach a position share its node.
//! - Chance nodes: a turn that rolls dice is played again with other dice, and has a child for each outcome.
//!
//! Within one player's streak of turns, a position is entered only once. So the search cannot get lost in picking
//! pieces up and putting them back.

mod simulation;

use rustc_hash::{FxHashMap, FxHashSet};
pub(super) use simulation::{Simulation, continues_streak};
use simulation::{Situation, sign, situation, value_of};

use super::model::{CALL, Effort, Model, random_index};
use super::ratings::{Ratings, Scale};
use crate::engine::{Input, Outcome, Player, Position, Tile};

/// The weight of UCT's exploration term, for values from -1 to 1.
const EXPLORATION: f64 = 1.0;
/// The move that is played is the one with the best lower bound: its value, less this over the root of its visits.
const CAUTION: f64 = 1.0;
/// What the mod's hint adds to the value of its move. So the search overrules it only for a clear reason.
const HINT_BONUS: f64 = 0.5;
/// A value shrinks by this factor whenever the other player is to move, so that an early win beats a late one.
const DISCOUNT: f64 = 0.998;
/// Progressive widening: a chance node has at most the root of this many times its visits as children.
const WIDENING: usize = 4;
/// The effort of looking at an edge on the way down and on the way up.
const EDGE: Effort = 2;

/// How far the search goes.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub effort: Effort,
    pub iterations: u32,
    /// The share of the other player's turns that it does not see.
    pub oversight: f64,
}

/// Rates the turns of the player to move, who has just `decided` in those positions. If the mod fails, the error is
/// left in the simulation's model.
pub(super) fn rate(
    simulation: &mut Simulation,
    limits: Limits,
    position: &Position,
    decided: &[Position],
    hint: Option<&Input>,
) -> Ratings {
    let entered = simulation.passed_over(decided).into_iter().chain([situation(position)]);
    let entered = entered.map(|situation| (ROOT, situation)).collect();
    let position = simulation.reroll(position);
    simulation.calibrate(&position);
    let mut tree = Tree {
        simulation,
        oversight: limits.oversight,
        nodes: Vec::new(),
        transpositions: FxHashMap::default(),
        entered,
        killers: [None, None],
    };
    tree.add_node(position, 0, ROOT);
    tree.expand_root(hint);
    tree.search(limits.iterations);
    let root = &tree.nodes[ROOT];
    let values = root.edges.iter().map(|edge| (edge.input.clone(), tree.rating(root, edge))).collect();
    Ratings { scale: Scale::Order, values }
}

type NodeId = usize;
const ROOT: NodeId = 0;

struct Node {
    position: Position,
    /// How many streaks lie between the root and this node. Transpositions must agree in it, so there are no cycles.
    depth: u32,
    /// The first node of its streak.
    streak: NodeId,
    /// It is empty until the node is expanded.
    edges: Vec<Edge>,
    /// The result of its own rollout.
    rollout: f64,
    /// The mean of that rollout and of all below it. Until then it is the mod's evaluation, if there is one.
    value: Option<f64>,
    proof: Option<Proof>,
}

impl Node {
    fn player(&self) -> Player {
        self.position.player.unwrap_or_default()
    }
}

struct Edge {
    input: Input,
    visits: u32,
    /// Where the turn has led, and how often. There is only one child unless it rolls dice.
    children: Vec<(NodeId, u32)>,
    rolls_dice: bool,
    /// What it is worth beyond its value.
    bonus: f64,
}

/// How the game ends if both play their best.
#[derive(Clone, Copy)]
struct Proof {
    outcome: Outcome,
    /// How often the turn passes to the other player until then.
    distance: u32,
}

impl Proof {
    fn now(outcome: Outcome) -> Self {
        Self { outcome, distance: 0 }
    }

    /// A win or a loss lies beyond every value that is not proved, and the further the sooner it comes.
    fn rating(self, player: Player) -> f64 {
        sign(player) * value_of(self.outcome) * (10.0 + 1.0 / f64::from(self.distance + 1))
    }
}

struct Tree<'a, 's> {
    simulation: &'a mut Simulation<'s>,
    oversight: f64,
    nodes: Vec<Node>,
    /// The first nodes of streaks, by their depth, `moves` and situation.
    transpositions: FxHashMap<(u32, i64, Situation), NodeId>,
    /// The situations that each streak has entered.
    entered: FxHashSet<(NodeId, Situation)>,
    /// The killer heuristic: each player's last input that won at once. It is likely to win elsewhere too.
    killers: [Option<Input>; 2],
}

impl Tree<'_, '_> {
    fn search(&mut self, iterations: u32) {
        for _ in 0..iterations {
            let root = &self.nodes[ROOT];
            let is_won_at_once = root.proof.is_some_and(|proof| proof.distance == 0);
            if self.simulation.must_stop() || is_won_at_once || self.is_one_move_left() {
                return;
            }
            let had_proof = root.proof.is_some();
            if !self.iterate() {
                return;
            }
            if !had_proof && self.nodes[ROOT].proof.is_some() {
                // Another move may win sooner. If so, that is likely to be no harder to prove.
                self.simulation.limit = self.simulation.limit.min(3 * self.simulation.model.spent);
            }
        }
    }

    /// Whether all the moves but one are proved to lose.
    fn is_one_move_left(&self) -> bool {
        let root = &self.nodes[ROOT];
        let loses = |edge: &Edge| self.proof(root, edge).is_some_and(|it| it.rating(root.player()) < 0.0);
        root.edges.iter().filter(|edge| !loses(edge)).count() <= 1
            && root.edges.iter().any(|edge| edge.visits > 0 || root.edges.len() == 1)
    }

    /// Returns whether there was anything left to search.
    fn iterate(&mut self) -> bool {
        let mut path = vec![ROOT];
        let mut id = ROOT;
        while let Some(edge) = self.select(id) {
            id = self.follow(id, edge);
            path.push(id);
            if self.nodes[id].proof.is_some() {
                break;
            } else if self.nodes[id].edges.is_empty() {
                self.visit_leaf(id);
                break;
            }
        }
        path.iter().rev().for_each(|&id| self.back_up(id));
        path.len() > 1
    }

    /// The edge with the highest upper confidence bound, among those that are not proved.
    fn select(&mut self, id: NodeId) -> Option<usize> {
        let node = &self.nodes[id];
        self.simulation.model.spent += CALL + EDGE * node.edges.len() as Effort;
        let visits: u32 = node.edges.iter().map(|edge| edge.visits).sum();
        // The platform's logarithm could differ in its last digit.
        let log_visits = pxfm::f_log(f64::from(visits + 2));
        let bound = |edge: &Edge| {
            let value = self.value(node, edge).map_or(1.0, |value| sign(node.player()) * value);
            value + edge.bonus + EXPLORATION * (log_visits / f64::from(edge.visits + 1)).sqrt()
        };
        let open = node.edges.iter().enumerate().filter(|(_, edge)| self.proof(node, edge).is_none());
        open.map(|(index, edge)| (index, bound(edge))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Visits an edge, and returns the child that it leads to this time.
    fn follow(&mut self, id: NodeId, index: usize) -> NodeId {
        let edge = &mut self.nodes[id].edges[index];
        edge.visits += 1;
        if !edge.rolls_dice || edge.visits == 1 {
            return edge.children[0].0;
        }
        if edge.children.len().pow(2) < WIDENING * edge.visits as usize {
            let input = edge.input.clone();
            let before = self.simulation.reroll(&self.nodes[id].position);
            if let Some(after) = self.simulation.play(&before, &input) {
                let child = self.begin_streak(after, self.nodes[id].depth + 1);
                let children = &mut self.nodes[id].edges[index].children;
                match children.iter_mut().find(|(known, _)| *known == child) {
                    Some((_, count)) => *count += 1,
                    None => children.push((child, 1)),
                }
                return child;
            }
        }
        let children = &self.nodes[id].edges[index].children;
        children[random_index(children.len(), &mut self.simulation.dice)].0
    }

    fn visit_leaf(&mut self, id: NodeId) {
        self.expand(id);
        if self.simulation.must_stop() {
            // Nothing can be concluded from some of the turns.
            self.nodes[id].edges.clear();
            return;
        }
        self.back_up(id);
        let node = &self.nodes[id];
        if node.proof.is_none() {
            let (rollout, sign) = (self.simulation.roll_out(&node.position), sign(node.player()));
            let estimates = node.edges.iter().filter_map(|edge| self.value(node, edge));
            let best = estimates.map(|value| sign * value).max_by(f64::total_cmp);
            let best = best.filter(|_| self.simulation.has_estimates());
            self.nodes[id].rollout = best.map_or(rollout, |best| (sign * best + rollout) / 2.0);
        }
    }

    /// The hint goes first, so that it stands for the inputs that do the same.
    fn expand_root(&mut self, hint: Option<&Input>) {
        self.killers[self.nodes[ROOT].player() as usize] = hint.cloned();
        self.expand(ROOT);
        let hinted = self.nodes[ROOT].edges.iter_mut().find(|edge| Some(&edge.input) == hint);
        hinted.into_iter().for_each(|edge| edge.bonus = HINT_BONUS);
        self.back_up(ROOT);
    }

    /// Adds an edge for each turn that does something of its own, until one wins or the effort is spent.
    fn expand(&mut self, id: NodeId) {
        let (before, player) = (self.simulation.reroll(&self.nodes[id].position), self.nodes[id].player());
        let oversight = if player == self.nodes[ROOT].player() { 0.0 } else { self.oversight };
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
            let is_new = afterstates.insert((situation(acted), acted.moves)) || acted.dice != before.dice;
            if !is_new {
                continue;
            }
            let after = self.simulation.finish(afterstate);
            let rolls_dice = after.dice != before.dice;
            let wins = after.result == Some(Outcome::Win(player)) && !rolls_dice;
            let Some(child) = self.add_child(id, &before, after) else { continue };
            let children = vec![(child, 1)];
            edges.push(Edge { input: input.clone(), visits: 0, children, rolls_dice, bonus: 0.0 });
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
            self.nodes[id].proof = Some(Proof::now(outcome));
        }
        self.nodes[id].edges = edges;
    }

    /// Returns `None` if the parent's streak has been there already.
    fn add_child(&mut self, parent: NodeId, before: &Position, after: Position) -> Option<NodeId> {
        let Node { depth, streak, .. } = self.nodes[parent];
        if !continues_streak(before, &after) {
            return Some(self.begin_streak(after, depth + 1));
        }
        self.entered.insert((streak, situation(&self.nodes[streak].position)));
        self.entered.insert((streak, situation(&after))).then(|| self.add_node(after, depth, streak))
    }

    fn begin_streak(&mut self, position: Position, depth: u32) -> NodeId {
        let new = self.nodes.len();
        let id = *self.transpositions.entry((depth, position.moves, situation(&position))).or_insert(new);
        if id == new { self.add_node(position, depth, new) } else { id }
    }

    fn add_node(&mut self, position: Position, depth: u32, streak: NodeId) -> NodeId {
        // The charge for its size also bounds the tree's memory.
        let bytes = size_of::<Tile>() * position.board.size().area() + position.state.bytes();
        self.simulation.model.spent += 4 * CALL + bytes as Effort / 4;
        let proof = position.result.map(Proof::now);
        let value = if position.over { None } else { self.simulation.estimate(&position) };
        self.nodes.push(Node { position, depth, streak, edges: Vec::new(), rollout: 0.0, value, proof });
        self.nodes.len() - 1
    }

    /// Works a node's value and proof out again from its children, since another line may have changed those too.
    fn back_up(&mut self, id: NodeId) {
        let (node, player) = (&self.nodes[id], self.nodes[id].player());
        if node.edges.is_empty() {
            return;
        }
        let (mut total, mut visits, mut is_all_proved) = (node.rollout, 1.0, true);
        let mut best: Option<Proof> = None;
        for edge in &node.edges {
            match self.proof(node, edge) {
                Some(proof) if best.is_some_and(|best| best.rating(player) >= proof.rating(player)) => {}
                Some(proof) => best = Some(proof),
                None => {
                    is_all_proved = false;
                    total += f64::from(edge.visits) * self.value(node, edge).unwrap_or(0.0);
                    visits += f64::from(edge.visits);
                }
            }
        }
        let (mean, can_draw) = (total / visits, best.is_some_and(|best| best.outcome == Outcome::Draw));
        let node = &mut self.nodes[id];
        node.value = Some(if can_draw && sign(player) * mean < 0.0 { 0.0 } else { mean });
        node.proof = best.filter(|best| is_all_proved || best.outcome == Outcome::Win(player));
    }

    /// What is proved of an edge of `node`. Nothing is if dice decide.
    fn proof(&self, node: &Node, edge: &Edge) -> Option<Proof> {
        let child = &self.nodes[edge.children[0].0];
        let Proof { outcome, distance } = child.proof.filter(|_| !edge.rolls_dice)?;
        let passes_on = child.position.player == Some(node.player().other());
        Some(Proof { outcome, distance: distance + u32::from(passes_on) })
    }

    /// The mean value of an edge's children, if any has one.
    fn value(&self, node: &Node, edge: &Edge) -> Option<f64> {
        let (mut total, mut samples) = (0.0, 0);
        for &(child, count) in &edge.children {
            let child = &self.nodes[child];
            let Some(value) = child.proof.map(|it| value_of(it.outcome)).or(child.value) else { continue };
            let discount = if child.position.player == Some(node.player().other()) { DISCOUNT } else { 1.0 };
            (total, samples) = (total + f64::from(count) * discount * value, samples + count);
        }
        (samples > 0).then(|| total / f64::from(samples))
    }

    /// How good it is to play an edge, once the search is over.
    fn rating(&self, node: &Node, edge: &Edge) -> f64 {
        if let Some(proof) = self.proof(node, edge) {
            return proof.rating(node.player()) + edge.bonus * f64::EPSILON.sqrt();
        }
        let value = self.value(node, edge).map_or(-1.0, |value| sign(node.player()) * value);
        value + edge.bonus - CAUTION / f64::from(edge.visits + 1).sqrt()
    }
}
