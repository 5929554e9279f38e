//! Looks around a line that wins for shorter ways from each of its positions.
//!
//! It maps the line, the mod's hints from there, and then all positions near those, the nearest first. The ways
//! are the shortest on that map. The map believes that the mod's counts only count, so where that is not certain, a
//! way is played before it is told.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Solution;
use super::atlas::Atlas;
use super::frontier::are_keys_exact;
use crate::bot::scripted::Scripted;
use crate::engine::{Input, Position};
use crate::script::{Hook, Script};

/// The shortest known way to a win from one position.
#[derive(Clone, Debug, PartialEq)]
pub struct Way {
    /// By the game's own count.
    pub moves: i64,
    /// How it starts. `None` at the win.
    pub input: Option<Input>,
}

/// A turn on the map.
#[derive(Clone, Copy)]
struct Road {
    from: u32,
    to: u32,
    input: u32,
    moves: u32,
}

/// Moves, and then turns, so that a way never goes round among turns that are no move.
type Length = (i64, u32);

pub(super) struct Map {
    atlas: Atlas,
    roads: Vec<Road>,
    wins: Vec<usize>,
    /// The numbers of the line's positions.
    line: Vec<usize>,
    /// For each position from which a win is known, how far that is and the first road.
    ways: Vec<Option<(Length, Option<Road>)>>,
    /// Whether it has every position within reach, and no turn takes moves back.
    pub is_whole: bool,
}

impl Map {
    /// `line` is each input from `start` to a win, with the position that it leads to. `progress` hears what share
    /// of `effort` has been spent.
    pub fn around(
        world: &mut Scripted,
        start: &Position,
        line: &[(Input, Position)],
        effort: usize,
        progress: &dyn Fn(f64),
    ) -> Self {
        let began = world.spent();
        let share_spent = |world: &Scripted| (world.spent() - began) as f64 / effort as f64;
        loop {
            let mut map = Self::of_line(world, start, line);
            map.follow_hints(world, |world| share_spent(world) < 0.5);
            let mut next = 0;
            while next < map.atlas.len()
                && !world.has_failed()
                && share_spent(world) < 1.0
                && !map.atlas.is_outdated(world.script())
            {
                map.expand(world, next);
                progress(share_spent(world).min(1.0));
                next += 1;
            }
            if !map.atlas.is_outdated(world.script()) {
                map.is_whole &= next == map.atlas.len();
                map.find_ways();
                return map;
            }
        }
    }

    /// One for `start`, and one for each position of the `line` that the map was made around. Playing them to be sure
    /// may take that `effort`, after which the line's own way is told.
    pub fn ways(
        &self,
        world: &mut Scripted,
        start: &Position,
        line: &[(Input, Position)],
        effort: usize,
    ) -> Vec<Way> {
        let is_exact = are_keys_exact(world.script()) && !world.script().may_lower_moves();
        let (limit, mut ways) = (world.spent() + effort, vec![Way { moves: 0, input: None }; line.len() + 1]);
        for (step, (input, after)) in line.iter().enumerate().rev() {
            let before = line[..step].last().map_or(start, |(_, position)| position);
            let moves = after.moves - before.moves + ways[step + 1].moves;
            ways[step] = Way { moves, input: Some(input.clone()) };
            let Some(((fewer, _), Some(road))) = self.ways[self.line[step]] else { continue };
            let fewer = match fewer < moves {
                true if is_exact => Some(fewer),
                true if world.spent() < limit => {
                    self.play_from(world, self.line[step], before).map(|win| win.moves - before.moves)
                }
                _ => None,
            };
            if let Some(fewer) = fewer.filter(|&fewer| fewer < moves) {
                ways[step] = Way { moves: fewer, input: Some(self.atlas.input(road.input)) };
            }
        }
        ways
    }

    /// The way from the position of that number, if it wins from `position`.
    pub fn play_from(&self, world: &mut Scripted, number: usize, position: &Position) -> Option<Solution> {
        let road_from = |number: usize| self.ways[number]?.1;
        let roads = std::iter::successors(road_from(number), |road| road_from(road.to as usize));
        let line: Vec<Input> = roads.map(|road| self.atlas.input(road.input)).collect();
        let steps = world.play_line(position, &line);
        let end = steps.iter().position(|(_, after)| after.won || after.over)?;
        let (inputs, last) = (line[..=end].to_vec(), &steps[end].1);
        last.won.then_some(Solution { inputs, moves: last.moves, is_shortest: false })
    }

    fn of_line(world: &Scripted, start: &Position, line: &[(Input, Position)]) -> Self {
        let mut atlas = Atlas::new(world.script(), start, Script::reads);
        atlas.add(start, |_| false);
        let mut map = Self {
            atlas,
            roads: Vec::new(),
            wins: Vec::new(),
            line: vec![0],
            ways: Vec::new(),
            is_whole: true,
        };
        let (mut from, mut before) = (0, start);
        for (input, after) in line {
            (from, before) = (map.add_road(from, before, input, after), after);
            map.line.push(from);
        }
        map
    }

    /// Returns the number of `after`.
    fn add_road(&mut self, from: usize, before: &Position, input: &Input, after: &Position) -> usize {
        let (to, is_new) = self.atlas.add(after, |_| false);
        if is_new && after.won {
            self.wins.push(to);
        }
        self.is_whole &= after.moves >= before.moves;
        let moves = (after.moves - before.moves).clamp(0, u32::MAX.into()) as u32;
        self.roads.push(Road { from: from as u32, to: to as u32, input: self.atlas.add_input(input), moves });
        to
    }

    /// From each position of the line, the last first, until the hints lead to one that is on the map.
    fn follow_hints(&mut self, world: &mut Scripted, may_go_on: impl Fn(&Scripted) -> bool) {
        if !world.script().has(Hook::Hint) {
            return;
        }
        for mut from in self.line.clone().into_iter().rev() {
            while may_go_on(world) {
                let (before, known) = (self.atlas.position(from), self.atlas.len());
                if before.won || before.over {
                    break;
                }
                let Some((input, after)) = world.follow_hint(&before) else { break };
                from = self.add_road(from, &before, &input, &after);
                if from < known {
                    break;
                }
            }
        }
    }

    fn expand(&mut self, world: &mut Scripted, from: usize) {
        let before = self.atlas.position(from);
        if !before.won && !before.over {
            world.each_turn(&before, |_, input, after| {
                self.add_road(from, &before, input, after);
            });
        }
    }

    /// Dijkstra's search, backwards from the wins.
    fn find_ways(&mut self) {
        self.roads.sort_by_key(|road| road.to);
        self.ways = vec![None; self.atlas.len()];
        let mut waiting = BinaryHeap::new();
        for &win in &self.wins {
            self.ways[win] = Some(((0, 0), None));
            waiting.push(Reverse(((0, 0), win as u32)));
        }
        while let Some(Reverse(((moves, turns), to))) = waiting.pop() {
            let first = self.roads.partition_point(|road| road.to < to);
            for road in self.roads[first..].iter().take_while(|road| road.to == to) {
                let (length, way) =
                    ((moves + i64::from(road.moves), turns + 1), &mut self.ways[road.from as usize]);
                if way.is_none_or(|(known, _)| length < known) {
                    *way = Some((length, Some(*road)));
                    waiting.push(Reverse((length, road.from)));
                }
            }
        }
    }
}
