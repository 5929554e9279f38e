//! Looks for shortcuts around a line of play that wins.
//!
//! It builds a graph from the line, the mod's hints from each of its positions, and then the positions around those,
//! breadth first. The shortest paths to a win in that graph are the shortcuts. The graph assumes that the mod's
//! counts only count. Where that is not certain, a shortcut is played to check it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::bot::advisor::Bot;
use crate::bot::model::{Effort, LuaModel, Model};
use crate::bot::search::{Answer, Solution, are_keys_exact, is_trust_harmless};
use crate::bot::transposition::PositionTable;
use crate::diagnostic::Result;
use crate::engine::{Input, Position, Turn};
use crate::mods::Variant;
use crate::script::{Hook, Script};

/// For building a review's graph, and again for checking its shortcuts.
const REVIEW_EFFORT: Effort = 100_000_000;

/// How far each position of a game was from a win.
pub(in crate::bot) struct Distances {
    /// One for each step from the opening to the first win.
    pub steps: Vec<Distance>,
    /// Whether it is proved that no way is shorter.
    pub are_shortest: bool,
}

/// The shortest known way from one position to a win.
#[derive(Clone, Default)]
pub(in crate::bot) struct Distance {
    /// By the game's own count.
    pub moves: i64,
    /// It is `None` at the win.
    pub first_input: Option<Input>,
}

/// `turns` starts with the opening. Returns `None` if the game was not won, or rolled dice on the way. `progress` is
/// told what share of the work is done.
pub(in crate::bot) fn distances_to_win(
    variant: &Variant,
    turns: &[Turn],
    progress: &dyn Fn(f64),
) -> Result<Option<Distances>> {
    let (start, win) = (&turns[0].position, turns.iter().position(|turn| turn.position.won));
    let Some(win) = win.filter(|&win| turns[win].position.dice == start.dice) else { return Ok(None) };
    let line: Vec<(Input, Position)> =
        turns[1..=win].iter().filter_map(|turn| Some((turn.input.clone()?, turn.position.clone()))).collect();
    Bot::new(variant)?.audited(|bot| {
        let mut model = LuaModel::new(&bot.script);
        let graph = Graph::around(&mut model, start, &line, REVIEW_EFFORT, progress);
        let steps = graph.distances(&mut model, start, &line);
        model.check()?;
        Ok(Some(Distances { steps, are_shortest: graph.is_complete && is_trust_harmless(&bot.script) }))
    })
}

/// Cuts the detours out of a win that may have some.
pub(super) fn shorten(answer: Answer, model: &mut LuaModel, start: &Position, effort: Effort) -> Answer {
    let Answer::Solved(win @ Solution { is_shortest: false, .. }) = answer else { return answer };
    let line = model.play_line(start, &win.inputs);
    Answer::Solved(
        Graph::around(model, start, &line, effort, &|_| ()).play_path(model, 0, start).unwrap_or(win),
    )
}

/// A turn. Its positions and its input go by their numbers in the graph's table.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    to: u32,
    input: u32,
    moves: u32,
}

/// Moves and then turns, so that a path never loops through turns that are no move.
type Length = (i64, u32);

struct Graph {
    table: PositionTable,
    edges: Vec<Edge>,
    /// The numbers of the line's positions.
    line: Vec<usize>,
    /// For each position from which a win is known, the length of the shortest path and its first edge.
    paths: Vec<Option<(Length, Option<Edge>)>>,
    /// Whether it has every reachable position, and no turn lowers the count of moves.
    is_complete: bool,
}

impl Graph {
    /// `line` has each input from `start` to a win, with the position that it leads to.
    fn around(
        model: &mut LuaModel,
        start: &Position,
        line: &[(Input, Position)],
        effort: Effort,
        progress: &dyn Fn(f64),
    ) -> Self {
        let (script, began) = (model.script, model.spent);
        let share_spent = |model: &LuaModel| (model.spent - began) as f64 / effort as f64;
        loop {
            let mut graph = Self::of_line(script, start, line);
            if script.has(Hook::Hint) {
                graph.add_hints(model, began + effort / 2);
            }
            let mut next = 0;
            while next < graph.table.len()
                && model.error.is_none()
                && share_spent(model) < 1.0
                && !graph.table.is_outdated(script)
            {
                graph.expand(model, next);
                progress(share_spent(model).min(1.0));
                next += 1;
            }
            if !graph.table.is_outdated(script) {
                graph.is_complete &= next == graph.table.len();
                graph.find_shortest_paths();
                return graph;
            }
        }
    }

    fn of_line(script: &Script, start: &Position, line: &[(Input, Position)]) -> Self {
        let table = PositionTable::new(script, start, Script::reads);
        let mut graph =
            Self { table, edges: Vec::new(), line: vec![0], paths: vec![None], is_complete: true };
        let (mut from, mut before) = (0, start);
        for (input, after) in line {
            (from, before) = (graph.add_edge(from, before, input, after), after);
            graph.line.push(from);
        }
        graph
    }

    /// Returns the number of `after`.
    fn add_edge(&mut self, from: usize, before: &Position, input: &Input, after: &Position) -> usize {
        let (to, is_new) = self.table.add(after, false);
        if is_new {
            self.paths.push(after.won.then_some(((0, 0), None)));
        }
        self.is_complete &= after.moves >= before.moves;
        let moves = (after.moves - before.moves).clamp(0, u32::MAX.into()) as u32;
        self.edges.push(Edge { from: from as u32, to: to as u32, input: self.table.add_input(input), moves });
        to
    }

    /// Follows the mod's hints from each position of the line, the last first, until they lead to a known position.
    fn add_hints(&mut self, model: &mut LuaModel, limit: Effort) {
        for mut from in self.line.clone().into_iter().rev() {
            while model.spent < limit {
                let (before, known) = (self.table.position(from), self.table.len());
                let hinted = if before.won || before.over { None } else { model.follow_hint(&before) };
                let Some((input, after)) = hinted else { break };
                from = self.add_edge(from, &before, &input, &after);
                if from < known {
                    break;
                }
            }
        }
    }

    fn expand(&mut self, model: &mut LuaModel, from: usize) {
        let before = self.table.position(from);
        if before.won || before.over {
            return;
        }
        for input in model.inputs(&before).iter() {
            if let Some(after) = model.play(&before, input) {
                self.add_edge(from, &before, input, &after);
            }
        }
    }

    /// Dijkstra's algorithm, backwards from the wins.
    fn find_shortest_paths(&mut self) {
        self.edges.sort_by_key(|edge| edge.to);
        let wins = (0..).zip(&self.paths).filter(|(_, path)| path.is_some());
        let mut open = BinaryHeap::from_iter(wins.map(|(win, _)| Reverse(((0, 0), win))));
        while let Some(Reverse(((moves, turns), to))) = open.pop() {
            let first = self.edges.partition_point(|edge| edge.to < to);
            for edge in self.edges[first..].iter().take_while(|edge| edge.to == to) {
                let length = (moves + i64::from(edge.moves), turns + 1);
                let path = &mut self.paths[edge.from as usize];
                if path.is_none_or(|(known, _)| length < known) {
                    *path = Some((length, Some(*edge)));
                    open.push(Reverse((length, edge.from)));
                }
            }
        }
    }

    /// The distances of `start` and of each position of `line`. A shortcut that there is no effort left to check is
    /// ignored.
    fn distances(&self, model: &mut LuaModel, start: &Position, line: &[(Input, Position)]) -> Vec<Distance> {
        let is_exact = are_keys_exact(model.script) && !model.script.may_lower_moves();
        let (limit, mut distances) = (model.spent + REVIEW_EFFORT, vec![Distance::default(); line.len() + 1]);
        for (step, (input, after)) in line.iter().enumerate().rev() {
            let before = line[..step].last().map_or(start, |(_, position)| position);
            let moves = after.moves - before.moves + distances[step + 1].moves;
            distances[step] = Distance { moves, first_input: Some(input.clone()) };
            let Some(((fewer, _), Some(edge))) = self.paths[self.line[step]] else { continue };
            let checked = match fewer < moves {
                true if is_exact => Some(fewer),
                true if model.spent < limit => {
                    self.play_path(model, self.line[step], before).map(|win| win.moves - before.moves)
                }
                _ => None,
            };
            if let Some(fewer) = checked.filter(|&fewer| fewer < moves) {
                distances[step] = Distance { moves: fewer, first_input: Some(self.table.input(edge.input)) };
            }
        }
        distances
    }

    /// Plays the shortest path from `position`, which has this number, and returns the path if it really wins.
    fn play_path(&self, model: &mut LuaModel, number: usize, position: &Position) -> Option<Solution> {
        let first_edge = |number: usize| self.paths[number]?.1;
        let edges = std::iter::successors(first_edge(number), |edge| first_edge(edge.to as usize));
        let line: Vec<Input> = edges.map(|edge| self.table.input(edge.input)).collect();
        let steps = model.play_line(position, &line);
        let end = steps.iter().position(|(_, after)| after.won || after.over)?;
        let (inputs, last) = (line[..=end].to_vec(), &steps[end].1);
        last.won.then_some(Solution { inputs, moves: last.moves, is_shortest: false })
    }
}
