//! Designs a net for a mod from a few random games: whether it can be learnt, its symmetries, and how fast it plays.

use rustc_hash::FxHashSet;

use super::net::{History, Net, Speed};
use super::network::{Codes, NTupleNetwork, zeros};
use super::tuples::{Geometry, Layout, MAX_CELLS, Symmetry};
use crate::bot::advisor::Bot;
use crate::bot::model::{Effort, LuaModel, Model, random_index};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening};
use crate::engine::{Board, Dice, Piece, Position, Purpose, Rules, Size};
use crate::mods::Variant;
use crate::script::{Hook, Script};

/// How often training samples an input that rolls dice itself.
pub(super) const DICE_SAMPLES: usize = 4;

/// The limits of the random games. The last two are tripled while no points have been seen.
const MAX_GAMES: u64 = 40;
const MAX_GAME_LENGTH: usize = 500;
const MAX_POSITIONS: usize = 2_000;
const MAX_EFFORT: Effort = 25_000_000;

/// Symmetries are tested on about this many turns, and on at least this many positions.
const TESTED_TURNS: usize = 800;
const MIN_TESTED_POSITIONS: usize = 10;
/// By how many standard deviations two counts may differ and still be put down to chance.
const TOLERANCE: f64 = 4.5;

/// Training takes 4 bytes for each feature and each turn of a game.
const MAX_FEATURES: usize = 600;
/// On the fast path the rules cost next to nothing, so more games teach more than further features would.
const MAX_PACKED_FEATURES: usize = 48;

/// The effort that takes about a millisecond.
const MILLISECOND: Effort = 50_000;
/// This many cells of a packed slide, or look-ups of a weight, take as long as one Lua instruction.
const PACKED_CELLS_PER_INSTRUCTION: usize = 5;
const WEIGHTS_PER_INSTRUCTION: usize = 7;
/// Learning from a board costs as much as this many evaluations.
const EVALUATIONS_PER_UPDATE: usize = 3;

impl Net {
    /// Makes a net that knows nothing yet, or says why the mod cannot be learnt.
    pub fn new(variant: &Variant) -> Result<Self> {
        let mut bot = Bot::new(variant)?;
        if bot.script.has(Hook::Player) {
            let why = "it is a game for two players, and a net learns only to score alone";
            let help = "the opponent needs no training; an `evaluate` hook can make it stronger";
            return Err(cannot_learn(variant, why).help(help));
        } else if let Some(secret) = bot.secret()? {
            let why = format!("{secret}, and a net would learn from what is hidden");
            let help = "write a `hint` hook, which `tilemod sim --bot search` then plays";
            return Err(cannot_learn(variant, &why).help(help));
        }
        bot.audited(design)
    }
}

fn cannot_learn(variant: &Variant, why: &str) -> Diagnostic {
    Diagnostic::new(format!("cannot learn `{}`: {why}", variant.manifest().name))
        .note("learning suits games like 2048, with chance, points and all that matters on the board")
}

fn design(Bot { script, fast_path, .. }: &mut Bot) -> Result<Net> {
    let help = "hints, `tilemod solve` and `tilemod sim --bot search` need no training";
    let unsuited = |why: &str| Err(cannot_learn(script.variant(), why).help(help));
    if script.input_kinds().ticks {
        return unsuited("time passes in it, and a net cannot see how much is left until a tick");
    }
    let games = RandomGames::play(script)?;
    let first = match games.positions.first() {
        _ if games.has_too_large_a_board() => {
            return unsuited(&format!("its board has more than {MAX_CELLS} cells"));
        }
        None => return unsuited("no single input changes the board, which is all that a net sees"),
        _ if !games.has_chance => return unsuited("nothing is left to chance once a game has begun"),
        _ if !games.has_points => {
            return unsuited("random play gains no points, and points are what a net learns from");
        }
        _ if games.sizes.len() > 1 => return unsuited("its boards are not all of one size"),
        Some(first) => first,
    };
    let size = first.board.size();
    let is_open = |&cell: &_| {
        let piece = first.board.piece(cell);
        piece == Piece::NONE || games.positions.iter().any(|other| other.board.piece(cell) != piece)
    };
    let open_cells = size.cells().filter(is_open).map(|cell| size.index(cell) as u8).collect();
    let geometry = Geometry { size, shape: script.input_kinds().shape, open_cells };

    let stride = (games.turns / TESTED_TURNS).min(games.positions.len() / MIN_TESTED_POSITIONS).max(1);
    let samples: Vec<Position> = games.positions.iter().step_by(stride).cloned().collect();
    let candidates = geometry.symmetries().into_iter().enumerate();
    let confirmed =
        candidates.filter(|(index, symmetry)| *index == 0 || rules_have(symmetry, script, &samples));
    let symmetries: Vec<Symmetry> = confirmed.map(|(_, symmetry)| symmetry).collect();
    // A cancelled test of a symmetry looks like a failed one, so this fails if the work has been cancelled.
    script.with_budget(Purpose::Probe, || Ok(()))?;

    let codes = Codes::new(&games.pieces);
    let is_packed = fast_path.play_at_random(first, 0, MAX_GAME_LENGTH as u64).is_some();
    let max_features = if is_packed { MAX_PACKED_FEATURES } else { MAX_FEATURES };
    let layout = Layout::new(&geometry, &symmetries, codes.capacity, max_features);
    if layout.tuples.is_empty() {
        return unsuited("no two of its open cells are neighbours");
    }
    let history = History { speed: games.speed(&layout, is_packed), ..History::default() };
    let coherences = zeros(layout.weights());
    Ok(Net { network: NTupleNetwork::new(layout, codes), coherences, history: history.into() })
}

/// What happened in the random games.
#[derive(Default)]
struct RandomGames {
    /// The positions from which a move was made.
    positions: Vec<Position>,
    /// A mod may set the size itself.
    sizes: FxHashSet<Size>,
    pieces: FxHashSet<Piece>,
    /// The inputs of all the positions, how many of them were turns, and how many of those rolled dice.
    inputs: usize,
    turns: usize,
    rolling_turns: usize,
    effort: Effort,
    has_chance: bool,
    has_points: bool,
}

impl RandomGames {
    fn play(script: &Script) -> Result<Self> {
        let (mut games, mut model) = (Self::default(), LuaModel::for_net(script));
        for seed in 0..MAX_GAMES {
            let start = turn::begin(script, &Opening { seed, ..Opening::default() })?;
            games.sizes.insert(start.board.size());
            games.play_one(&mut model, start, Dice(!seed));
            model.check()?;
            if games.are_enough() {
                break;
            }
        }
        Ok(games)
    }

    fn play_one(&mut self, model: &mut LuaModel, mut position: Position, mut dice: Dice) {
        for _ in 0..MAX_GAME_LENGTH {
            let mut turns =
                if position.over || self.are_enough() { Vec::new() } else { model.turns(&position) };
            self.effort = model.spent;
            if turns.is_empty() {
                break;
            }
            self.inputs += model.inputs(&position).len();
            self.turns += turns.len();
            self.rolling_turns += turns.iter().filter(|(_, it)| it.position().dice != position.dice).count();
            self.has_points |= turns.iter().any(|(_, it)| it.position().score > position.score);
            let (_, after) = turns.swap_remove(random_index(turns.len(), &mut dice));
            self.pieces.extend(model.pieces(&after));
            let next = model.finish(after);
            self.sizes.insert(next.board.size());
            self.has_chance |= next.dice != position.dice;
            self.has_points |= next.score > position.score;
            self.positions.push(std::mem::replace(&mut position, next));
        }
    }

    fn has_too_large_a_board(&self) -> bool {
        self.sizes.iter().any(|size| size.area() > MAX_CELLS)
    }

    fn are_enough(&self) -> bool {
        // Points may be rare, so it plays for longer while there are none.
        let patience = if self.has_points || !self.has_chance { 1 } else { 3 };
        self.has_too_large_a_board()
            || self.positions.len() >= patience * MAX_POSITIONS
            || self.effort >= patience as Effort * MAX_EFFORT
    }

    fn speed(&self, layout: &Layout, is_packed: bool) -> Speed {
        let per_move =
            |total: usize| (total + DICE_SAMPLES * self.rolling_turns).div_ceil(self.positions.len());
        let (inputs, turns, cells) =
            (per_move(self.inputs), per_move(self.turns), layout.width * layout.height);
        let evaluating =
            |boards: usize| (boards * layout.features()).div_ceil(WEIGHTS_PER_INSTRUCTION) as Effort;
        let (rules, net_move, search_move) = if is_packed {
            let search_move = if cells <= 16 { MILLISECOND / 4 } else { 2 * MILLISECOND };
            ((inputs * cells / PACKED_CELLS_PER_INSTRUCTION) as Effort, MILLISECOND, search_move)
        } else {
            (self.effort * inputs as Effort / self.inputs as Effort, 10 * MILLISECOND, 10 * MILLISECOND)
        };
        Speed {
            training_move: rules + evaluating(turns + EVALUATIONS_PER_UPDATE),
            search_move,
            expectimax_budget: (net_move / (rules + evaluating(turns))) as usize * inputs,
        }
    }
}

/// Whether the image of each sample has the images of the sample's turns. What follows a turn is left to chance, so
/// that need only agree statistically. If the rules fail on an image, they do not have the symmetry.
fn rules_have(symmetry: &Symmetry, script: &Script, samples: &[Position]) -> bool {
    let mut model = LuaModel::for_net(script);
    let image = |position: &Position| Position { board: symmetry.apply(&position.board), ..position.clone() };
    // A sign test: for each measure, how often a turn had more of it than its twin, and how often less.
    let mut signs: Vec<(f64, f64)> = Vec::new();
    for sample in samples {
        let mut twins = model.turns(&image(sample));
        for (_, after) in model.turns(sample) {
            let Position { board, score, .. } = image(after.position());
            let is_twin = |twin: &Position| twin.board == board && twin.score == score;
            let Some(twin) = twins.iter().position(|(_, twin)| is_twin(twin.position())) else {
                return false;
            };
            let own = measures(&board, &image(&model.finish(after)));
            let other = measures(&board, &model.finish(twins.swap_remove(twin).1));
            signs.resize(own.len(), (0.0, 0.0));
            for ((more, less), (own, other)) in signs.iter_mut().zip(own.into_iter().zip(other)) {
                *more += f64::from(own > other);
                *less += f64::from(own < other);
            }
        }
        if !twins.is_empty() {
            return false;
        }
    }
    model.error.is_none()
        && signs.iter().all(|(more, less)| (more - less).abs() <= TOLERANCE * (more + less).sqrt())
}

/// The score at the end of a turn, whether it is won or over, and whether each cell has changed since `afterstate`.
fn measures(afterstate: &Board, end: &Position) -> Vec<i64> {
    let changes =
        afterstate.size().cells().map(|cell| (afterstate.piece(cell) != end.board.piece(cell)).into());
    [end.score, end.won.into(), end.over.into()].into_iter().chain(changes).collect()
}
