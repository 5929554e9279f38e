//! The tree: its nodes and edges, what is known of each, and which edge is the best to search or to play.

use rustc_hash::{FxHashMap, FxHashSet};

use super::simulation::{Situation, sign, situation, value_of};
use crate::engine::{Input, Outcome, Player, Position};

/// The weight of UCT's exploration term.
const EXPLORATION: f64 = 0.3;
/// The same for a turn that rolls dice. It is larger, or bad luck at the first tries would rule out the best bet.
const EXPLORATION_WITH_DICE: f64 = 1.2;
/// The move that is played is the one with the best lower bound: its value, less this over the root of its visits.
const CAUTION: f64 = 0.4;
/// RAVE's equivalence parameter: after this many visits, an edge's own mean counts as much as its AMAF mean.
const RAVE_VISITS: f64 = 30.0;
/// The share of the minimax value in an edge's value. The rest is from rollouts.
const MINIMAX_WEIGHT: f64 = 0.4;
/// A value shrinks by this factor whenever the other player is to move, so that an early win beats a late one.
const DISCOUNT: f64 = 0.998;
/// A proved win is rated at least this, which is beyond all that is not proved.
const PROVED_WIN: f64 = 10.0;
/// The weight of what only decides between moves with the same proof.
const TIE_BREAK: f64 = 1e-6;

pub(super) type NodeId = usize;
pub(super) const ROOT: NodeId = 0;

pub(super) struct Node {
    pub position: Position,
    /// How many streaks lie between the root and this node. Transpositions must agree in it, so there are no cycles.
    depth: u32,
    /// The first node of its streak.
    streak: NodeId,
    /// It is empty until the node is expanded.
    pub edges: Vec<Edge>,
    /// The result of its own rollout.
    pub rollout: f64,
    /// The mean of that rollout and of all below it. It is `None` until the node is expanded.
    mean: Option<f64>,
    /// The value by minimax over the ends of the game and the mod's evaluations, as far as the tree reaches.
    pub minimax: f64,
    pub proof: Option<Proof>,
}

impl Node {
    pub fn player(&self) -> Player {
        self.position.player.unwrap_or_default()
    }

    fn hands_over_to(&self, child: &Self) -> bool {
        child.position.player == Some(self.player().other())
    }
}

pub(super) struct Edge {
    pub input: Input,
    pub visits: u32,
    /// Where the turn has led, and how often. There is only one child unless it rolls dice.
    pub children: Vec<(NodeId, u32)>,
    pub rolls_dice: bool,
    /// What it is worth beyond its value.
    pub bonus: f64,
    /// "All moves as first": the sum and the number of the results in which its player played it, now or later.
    amaf_total: f64,
    amaf_count: f64,
}

impl Edge {
    pub fn new(input: Input, child: NodeId, rolls_dice: bool) -> Self {
        let children = vec![(child, 1)];
        Self { input, visits: 0, children, rolls_dice, bonus: 0.0, amaf_total: 0.0, amaf_count: 0.0 }
    }
}

/// How the game ends if both play their best.
#[derive(Clone, Copy)]
pub(super) struct Proof {
    pub outcome: Outcome,
    /// How often the turn passes to the other player until then.
    pub distance: u32,
}

impl Proof {
    pub fn now(outcome: Outcome) -> Self {
        Self { outcome, distance: 0 }
    }

    /// The sooner a win comes, the better, and the sooner a loss, the worse.
    fn rating(self, player: Player) -> f64 {
        sign(player) * value_of(self.outcome) * (PROVED_WIN + 1.0 / f64::from(self.distance + 1))
    }
}

pub(super) struct Tree {
    pub nodes: Vec<Node>,
    /// The first nodes of streaks, by their depth, `moves` and situation.
    transpositions: FxHashMap<(u32, i64, Situation), NodeId>,
    /// The situations that each streak has entered.
    entered: FxHashSet<(NodeId, Situation)>,
}

impl Tree {
    /// The root's streak will not enter what has been `passed_over`.
    pub fn new(root: Position, passed_over: FxHashSet<Situation>) -> Self {
        let entered = passed_over.into_iter().map(|situation| (ROOT, situation)).collect();
        let mut tree = Self { nodes: Vec::new(), transpositions: FxHashMap::default(), entered };
        tree.add(root, 0, ROOT);
        tree
    }

    /// The node for a position that ends the streak of `parent`. It may be there already.
    pub fn begin_streak(&mut self, parent: NodeId, position: Position) -> NodeId {
        let (new, depth) = (self.nodes.len(), self.nodes[parent].depth + 1);
        let id = *self.transpositions.entry((depth, position.moves, situation(&position))).or_insert(new);
        if id == new { self.add(position, depth, new) } else { id }
    }

    /// A new node in the streak of `parent`, unless that has been there already.
    pub fn continue_streak(&mut self, parent: NodeId, position: Position) -> Option<NodeId> {
        let Node { depth, streak, .. } = self.nodes[parent];
        self.entered.insert((streak, situation(&self.nodes[streak].position)));
        self.entered.insert((streak, situation(&position))).then(|| self.add(position, depth, streak))
    }

    fn add(&mut self, position: Position, depth: u32, streak: NodeId) -> NodeId {
        let (proof, edges) = (position.result.map(Proof::now), Vec::new());
        self.nodes.push(Node {
            position,
            depth,
            streak,
            edges,
            rollout: 0.0,
            mean: None,
            minimax: 0.0,
            proof,
        });
        self.nodes.len() - 1
    }

    /// The edge with the highest upper confidence bound, among those that are not proved.
    pub fn select(&self, id: NodeId) -> Option<usize> {
        let node = &self.nodes[id];
        let visits: u32 = node.edges.iter().map(|edge| edge.visits).sum();
        // The platform's logarithm could differ in its last digit.
        let log_visits = pxfm::f_log(f64::from(visits + 2));
        let bound = |edge: &Edge| {
            let exploration = if edge.rolls_dice { EXPLORATION_WITH_DICE } else { EXPLORATION };
            self.value(node, edge) + exploration * (log_visits / f64::from(edge.visits + 1)).sqrt()
        };
        let open = node.edges.iter().enumerate().filter(|(_, edge)| self.proof(node, edge).is_none());
        open.map(|(index, edge)| (index, bound(edge))).max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    /// Credits a `result` to each edge of a node whose input its player was the first to play from there on.
    pub fn update_amaf(&mut self, id: NodeId, first_players: &FxHashMap<Input, Player>, result: f64) {
        let player = self.nodes[id].player();
        for edge in self.nodes[id].edges.iter_mut().filter(|it| first_players.get(&it.input) == Some(&player))
        {
            edge.amaf_total += result;
            edge.amaf_count += 1.0;
        }
    }

    /// Works out all that a node owes to its children. It starts afresh, since other lines change those too.
    pub fn back_up(&mut self, id: NodeId) {
        let (node, player) = (&self.nodes[id], self.nodes[id].player());
        if node.edges.is_empty() {
            return;
        }
        let (mut total, mut visits, mut minimax) = (node.rollout, 1.0, -1.0_f64);
        let (mut best, mut is_all_proved) = (None::<Proof>, true);
        for edge in &node.edges {
            minimax = minimax.max(sign(player) * self.minimax(node, edge));
            match self.proof(node, edge) {
                Some(proof) if best.is_some_and(|best| best.rating(player) >= proof.rating(player)) => {}
                Some(proof) => best = Some(proof),
                None => {
                    is_all_proved = false;
                    total += f64::from(edge.visits) * self.mean(node, edge).unwrap_or(0.0);
                    visits += f64::from(edge.visits);
                }
            }
        }
        let (mean, can_draw) = (total / visits, best.is_some_and(|best| best.outcome == Outcome::Draw));
        let node = &mut self.nodes[id];
        node.mean = Some(if can_draw && sign(player) * mean < 0.0 { 0.0 } else { mean });
        node.minimax = sign(player) * minimax;
        node.proof = best.filter(|best| is_all_proved || best.outcome == Outcome::Win(player));
    }

    /// How many edges of a node are proved to lose.
    pub fn losing_edges(&self, node: &Node) -> usize {
        let loss = Outcome::Win(node.player().other());
        node.edges.iter().filter_map(|edge| self.proof(node, edge)).filter(|it| it.outcome == loss).count()
    }

    /// How good it is to play each turn of the root, once the search is over.
    pub fn ratings(&self) -> Vec<(Input, f64)> {
        let root = &self.nodes[ROOT];
        let rating = |edge: &Edge| {
            let Some(proof) = self.proof(root, edge) else {
                return self.value(root, edge) - CAUTION / f64::from(edge.visits + 1).sqrt();
            };
            // Of two draws, the better is the mod's hint, or else leaves the other player more ways to go wrong.
            let child = &self.nodes[edge.children[0].0];
            let traps = if root.hands_over_to(child) { self.losing_edges(child) } else { 0 };
            let preference = if edge.bonus > 0.0 { 1.0 } else { traps as f64 / (traps + 1) as f64 };
            proof.rating(root.player()) + TIE_BREAK * preference
        };
        root.edges.iter().map(|edge| (edge.input.clone(), rating(edge))).collect()
    }

    /// What an edge of `node` seems to be worth to the player who takes it.
    fn value(&self, node: &Node, edge: &Edge) -> f64 {
        // The node's own mean stands in for what the edge has not shown yet.
        let usual = node.mean.unwrap_or(0.0);
        let amaf = (edge.amaf_total + usual) / (edge.amaf_count + 1.0);
        let visits = f64::from(edge.visits);
        let amaf_weight = (RAVE_VISITS / (3.0 * visits + RAVE_VISITS)).sqrt();
        let by_rollouts = amaf_weight * amaf + (1.0 - amaf_weight) * self.mean(node, edge).unwrap_or(usual);
        let value = MINIMAX_WEIGHT * self.minimax(node, edge) + (1.0 - MINIMAX_WEIGHT) * by_rollouts;
        sign(node.player()) * value + edge.bonus
    }

    /// What is proved of an edge of `node`. Nothing is if dice decide.
    fn proof(&self, node: &Node, edge: &Edge) -> Option<Proof> {
        let child = &self.nodes[edge.children[0].0];
        let Proof { outcome, distance } = child.proof.filter(|_| !edge.rolls_dice)?;
        Some(Proof { outcome, distance: distance + u32::from(node.hands_over_to(child)) })
    }

    fn mean(&self, node: &Node, edge: &Edge) -> Option<f64> {
        self.expectation(node, edge, |child| child.mean)
    }

    fn minimax(&self, node: &Node, edge: &Edge) -> f64 {
        self.expectation(node, edge, |child| Some(child.minimax)).unwrap_or(0.0)
    }

    /// Averages a figure over those children of an edge that have it. A proof goes before the figure.
    fn expectation(&self, node: &Node, edge: &Edge, figure: impl Fn(&Node) -> Option<f64>) -> Option<f64> {
        let (mut total, mut samples) = (0.0, 0);
        for &(child, count) in &edge.children {
            let child = &self.nodes[child];
            let Some(value) = child.proof.map(|it| value_of(it.outcome)).or(figure(child)) else { continue };
            let discount = if node.hands_over_to(child) { DISCOUNT } else { 1.0 };
            (total, samples) = (total + f64::from(count) * discount * value, samples + count);
        }
        (samples > 0).then(|| total / f64::from(samples))
    }
}
