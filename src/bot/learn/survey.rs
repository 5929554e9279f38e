//! A first look at a mod, by playing it at random: whether it can be learnt, and with what net.

use std::fmt::{self, Display};

use rustc_hash::FxHashSet;

use super::codes::Codes;
use super::cost::{self, Cost};
use super::self_play::RETRIES;
use super::symmetry::Symmetry;
use super::tuples::MOST_CELLS;
use super::visible::Visible;
use crate::bot::world::World;
use crate::bot::{Bot, Secret};
use crate::diagnostic::Result;
use crate::engine::turn::{self, Opening};
use crate::engine::{Dice, Piece, Position, Rules, Shape, Size};
use crate::script::Script;

const MOST_GAMES: u64 = 40;
const MOST_MOVES: usize = 2_000;
const LONGEST_GAME: usize = 500;
/// Symmetries are tested on so many turns, and on at least so many positions.
const SAMPLED_TURNS: usize = 800;
const FEWEST_SAMPLES: usize = 10;

/// Why a mod cannot be learnt.
#[derive(Clone, Debug, PartialEq)]
pub enum Unsuited {
    TooLarge,
    TooSmall,
    ManySizes,
    NoMoves,
    NoChance,
    NoPoints,
    Secret(Secret),
}

impl Display for Unsuited {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "its board has more than {MOST_CELLS} cells"),
            Self::TooSmall => f.write_str("no two of its open cells are neighbours"),
            Self::ManySizes => f.write_str("its boards are not all of one size"),
            Self::NoMoves => f.write_str("no single input changes the board, which is all that a net sees"),
            Self::NoChance => f.write_str("nothing is left to chance once a game has begun"),
            Self::NoPoints => {
                f.write_str("random play gains no points, and points are what a net learns from")
            }
            Self::Secret(secret) => write!(f, "{secret}, and a net would learn from what is hidden"),
        }
    }
}

/// What was found.
pub(super) struct Survey {
    pub size: Size,
    pub shape: Shape,
    /// All but those that always hold the same piece, as a hole does.
    pub open_cells: Vec<u8>,
    /// The first changes nothing.
    pub symmetries: Vec<Symmetry>,
    pub codes: Codes,
    pub cost: Cost,
    pub random_score: f64,
}

/// What happened in the random games.
#[derive(Default)]
struct Walk {
    /// Those that a move was made from.
    positions: Vec<Position>,
    /// A mod may set its own.
    sizes: FxHashSet<Size>,
    pieces: FxHashSet<Piece>,
    scores: Vec<i64>,
    inputs: usize,
    turns: usize,
    retries: usize,
    calls: usize,
    has_chance: bool,
    has_points: bool,
}

impl Survey {
    pub fn of(bot: &mut Bot) -> Result<Result<Self, Unsuited>> {
        let script = &*bot.script;
        let walk = Walk::through(script)?;
        let first = match walk.positions.first() {
            _ if walk.sizes.iter().any(|size| size.area() > MOST_CELLS) => {
                return Ok(Err(Unsuited::TooLarge));
            }
            None => return Ok(Err(Unsuited::NoMoves)),
            Some(_) if !walk.has_chance => return Ok(Err(Unsuited::NoChance)),
            Some(_) if !walk.has_points => return Ok(Err(Unsuited::NoPoints)),
            Some(_) if walk.sizes.len() > 1 => return Ok(Err(Unsuited::ManySizes)),
            Some(first) => first,
        };
        let (size, shape) = (first.board.size(), script.input_kinds().shape);
        let is_open = |&cell: &_| {
            let piece = first.board.piece(cell);
            piece == Piece::NONE || walk.positions.iter().any(|other| other.board.piece(cell) != piece)
        };
        let open_cells: Vec<u8> = size.cells().filter(is_open).map(|cell| size.index(cell) as u8).collect();

        let stride = (walk.turns / SAMPLED_TURNS).min(walk.positions.len() / FEWEST_SAMPLES).max(1);
        let samples: Vec<Position> = walk.positions.iter().step_by(stride).cloned().collect();
        let mut symmetries = Symmetry::of_board(size, shape, &open_cells);
        let identity = symmetries.first().cloned();
        symmetries.retain(|symmetry| Some(symmetry) == identity.as_ref() || symmetry.holds(script, &samples));

        let a_move = |total: usize| total.div_ceil(walk.positions.len()) as u32;
        let cost = Cost {
            is_packed: bot.shortcut.play_at_random(first, 0, LONGEST_GAME as u64).is_some(),
            inputs: a_move(walk.inputs + walk.retries),
            turns: a_move(walk.turns + walk.retries),
            calls: a_move(walk.calls * (walk.inputs + walk.retries) / walk.inputs),
        };
        let random_score = walk.scores.iter().sum::<i64>() as f64 / walk.scores.len() as f64;
        let codes = Codes::suiting(&walk.pieces);
        Ok(Ok(Self { size, shape, open_cells, symmetries, codes, cost, random_score }))
    }
}

impl Walk {
    fn through(script: &Script) -> Result<Self> {
        let (mut walk, mut world) = (Self::default(), Visible::new(script));
        for seed in 0..MOST_GAMES {
            let start = turn::begin(script, &Opening { seed, ..Opening::default() })?;
            walk.play(&mut world, start, Dice(!seed));
            world.unless_failed(())?;
            if walk.is_long_enough() {
                break;
            }
        }
        Ok(walk)
    }

    /// Points may be rare, so it looks for longer while there are none.
    fn is_long_enough(&self) -> bool {
        let patience = if self.has_points || !self.has_chance { 1 } else { 3 };
        self.sizes.iter().any(|size| size.area() > MOST_CELLS)
            || self.positions.len() >= patience * MOST_MOVES
            || self.calls as u64 * cost::CALL >= patience as u64 * cost::SURVEY
    }

    fn play(&mut self, world: &mut Visible, mut position: Position, mut picker: Dice) {
        for _ in 0..LONGEST_GAME {
            self.sizes.insert(position.board.size());
            let is_at_end = position.over || position.board.size().area() > MOST_CELLS;
            let mut turns = if is_at_end { Vec::new() } else { world.turns(&position) };
            self.calls = world.0.spent();
            if turns.is_empty() {
                break;
            }
            // Training tries an input several times if it rolls dice.
            let gambles = turns.iter().filter(|moved| moved.position().dice != position.dice).count();
            self.retries += RETRIES * gambles;
            self.inputs += world.inputs(&position).len();
            self.turns += turns.len();
            self.has_points |= turns.iter().any(|moved| moved.position().score > position.score);
            let moved = turns.swap_remove(picker.below(turns.len() as u64) as usize);
            self.pieces.extend(world.pieces(&moved));
            let next = world.finish(moved);
            self.has_chance |= next.dice != position.dice;
            self.has_points |= next.score > position.score;
            self.positions.push(std::mem::replace(&mut position, next));
            if self.is_long_enough() {
                break;
            }
        }
        self.scores.push(position.score);
    }
}
