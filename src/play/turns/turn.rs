//! All of a turn but `game.state`, as it is packed: whole, or as its difference from the turn before.

use serde::{Deserialize, Serialize};

use crate::engine::{
    Board, Dice, Input, MAX_NUMBER, Outcome, Piece, Player, Position, State, TickPace, Tile, Turn,
};

/// A changed cell takes about this many times the bytes of a cell in a whole board.
const CHANGED_CELL_COST: usize = 4;

/// A turn with its whole board.
#[derive(Serialize, Deserialize)]
pub struct PackedTurn {
    /// The input as a command, so that a new kind of input needs no new format. It is empty for the opening.
    input: String,
    gained: i64,
    score: i64,
    moves: i64,
    won: bool,
    over: bool,
    dice: u64,
    width: usize,
    after_move: Vec<Tile>,
    /// The cells that changed after the move, by index.
    after_spawn: Vec<(usize, Tile)>,
    after_move_tags: Vec<i64>,
    after_spawn_tags: Vec<i64>,
}

impl PackedTurn {
    /// Packs a turn, whose two boards must be of one size.
    pub(super) fn new(turn: &Turn) -> Self {
        let Turn { input, gained, after_move, position } = turn;
        let cells = position.board.tiles().iter().copied().enumerate();
        Self {
            input: input.as_ref().map(Input::to_string).unwrap_or_default(),
            gained: *gained,
            score: position.score,
            moves: position.moves,
            won: position.won,
            over: position.over,
            dice: position.dice.0,
            width: after_move.size().width(),
            after_move: after_move.tiles().to_vec(),
            after_spawn: cells.filter(|&(index, tile)| after_move.tiles()[index] != tile).collect(),
            after_move_tags: after_move.tags(),
            after_spawn_tags: position.board.tags(),
        }
    }

    /// Unpacks the turn. Returns `None` if it holds values that no game can have.
    pub fn with_state(self, state: State) -> Option<Turn> {
        let board = |tiles: &[Tile], tags| Board::from_numbers(tiles.chunks(self.width.max(1)), tags).ok();
        let mut tiles = self.after_move.clone();
        for &(index, tile) in &self.after_spawn {
            *tiles.get_mut(index)? = tile;
        }
        Some(Turn {
            input: Input::parse(&self.input).ok()?,
            gained: self.gained,
            after_move: board(&self.after_move, &self.after_move_tags)?,
            position: Position {
                board: board(&tiles, &self.after_spawn_tags)?,
                score: counter(self.score)?,
                moves: counter(self.moves)?,
                state,
                dice: Dice(self.dice),
                won: self.won,
                over: self.over,
                player: None,
                result: None,
                pace: None,
            },
        })
    }
}

/// A turn as its difference from the position before it. Its `score` and `moves` are differences too.
#[derive(Serialize, Deserialize)]
pub(super) struct RelativeTurn {
    input: String,
    gained: i64,
    score: i64,
    moves: i64,
    won: bool,
    over: bool,
    /// `None` if no dice were rolled.
    dice: Option<u64>,
    after_move: ChangedCells,
    after_spawn: ChangedCells,
}

impl RelativeTurn {
    /// Returns `None` unless this is much smaller than the whole turn.
    pub fn new(before: &Position, turn: &Turn) -> Option<Self> {
        let Turn { input, gained, after_move, position } = turn;
        Some(Self {
            after_move: ChangedCells::between(&before.board, after_move)?,
            after_spawn: ChangedCells::between(after_move, &position.board)?,
            input: input.as_ref()?.to_string(),
            gained: *gained,
            score: position.score.checked_sub(before.score)?,
            moves: position.moves.checked_sub(before.moves)?,
            won: position.won,
            over: position.over,
            dice: (position.dice != before.dice).then_some(position.dice.0),
        })
    }

    /// Unpacks the turn, without a state. Returns `None` if it holds values that no game can have.
    pub fn after(self, before: Position) -> Option<Turn> {
        let after_move = self.after_move.applied_to(before.board)?;
        let board = self.after_spawn.applied_to(after_move.clone())?;
        let position = Position {
            score: counter(before.score.checked_add(self.score)?)?,
            moves: counter(before.moves.checked_add(self.moves)?)?,
            won: self.won,
            over: self.over,
            ..Position::new(board, self.dice.map_or(before.dice, Dice))
        };
        Some(Turn { input: Input::parse(&self.input).ok()?, gained: self.gained, after_move, position })
    }
}

/// The index, the new tile and the new tag of each cell in which two boards differ.
#[derive(Serialize, Deserialize)]
struct ChangedCells(Vec<(usize, Tile, i64)>);

impl ChangedCells {
    /// Returns `None` if the boards differ in size, or in too many cells.
    fn between(old: &Board, new: &Board) -> Option<Self> {
        let size = Some(new.size()).filter(|&size| size == old.size())?;
        let pieces = size.cells().map(|cell| (old.piece(cell), new.piece(cell))).enumerate();
        let changed: Vec<_> = pieces
            .filter(|(_, (old, new))| old != new)
            .map(|(index, (_, new))| (index, new.tile, new.tag))
            .collect();
        (changed.len() * CHANGED_CELL_COST < size.area()).then_some(Self(changed))
    }

    fn applied_to(self, mut board: Board) -> Option<Board> {
        let size = board.size();
        for (index, tile, tag) in self.0 {
            let cell = (index < size.area()).then(|| size.cell_at(index))?;
            board.put(cell, Piece::new(tile, tag).ok()?);
        }
        Some(board)
    }
}

/// What only the positions of a game for two, or of a game with ticks, have.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct PlayerAndPace {
    player: Option<Player>,
    /// The result, in which a draw has no winner. postcard cannot read an [`Outcome`].
    winner: Option<Option<Player>>,
    pace: Option<TickPace>,
}

impl PlayerAndPace {
    /// Returns `None` for a position of any other game.
    pub fn of(position: &Position) -> Option<Self> {
        let winner = position.result.map(|result| match result {
            Outcome::Win(player) => Some(player),
            Outcome::Draw => None,
        });
        Some(Self { player: position.player, winner, pace: position.pace })
            .filter(|it| *it != Self::default())
    }

    /// Writes them into `position`.
    pub fn put_into(self, position: &mut Position) {
        position.result = self.winner.map(|winner| winner.map_or(Outcome::Draw, Outcome::Win));
        (position.player, position.pace) = (self.player, self.pace);
    }
}

fn counter(count: i64) -> Option<i64> {
    (-MAX_NUMBER..=MAX_NUMBER).contains(&count).then_some(count)
}
