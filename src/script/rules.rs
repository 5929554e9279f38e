//! The hooks as the engine's [`Rules`], with what happens where a mod leaves one out.

use std::rc::Rc;

use mlua::IntoLuaMulti;

use super::game::GAME;
use super::{Hook, Mode, Script, values};
use crate::diagnostic::Result;
use crate::engine::{
    Button, Cell, Draft, Input, InputKinds, Merge, Odds, Piece, Position, Purpose, Rules, Size, Slide,
    Sliding, turn,
};

/// Longer runs seldom come twice, so their answers are not kept.
const LONGEST_REMEMBERED_RUN: usize = 8;

impl Sliding for Script {
    #[inline(always)]
    fn is_wall(&self, piece: Piece, game: &Position) -> Result<bool> {
        if self.loaded().has_walls { self.ask_wall(piece, game) } else { Ok(false) }
    }

    #[inline(always)]
    fn merge(&self, sliding: Piece, ahead: Piece, game: &Position) -> Result<Option<Merge>> {
        match self.memos.recent_merges.get(sliding, ahead) {
            Some(answer) => Ok(answer),
            None => self.ask_merge(sliding, ahead, game),
        }
    }

    fn merges_runs(&self) -> bool {
        self.has(Hook::MergeRun)
    }

    fn merge_run(&self, run: &[Piece], game: &Position) -> Result<Option<(usize, Merge)>> {
        let call = || {
            let answer = self.ask_hook(Hook::MergeRun, game, |merge_run| {
                let tiles = self.lua().create_sequence_from(run.iter().map(|piece| piece.tile))?;
                let tags = self.lua().create_sequence_from(run.iter().map(|piece| piece.tag))?;
                values::merge_run(self.invoke(merge_run, (tiles, GAME, tags))?, run.len())
            });
            Ok(answer?.flatten())
        };
        if run.len() > LONGEST_REMEMBERED_RUN {
            return call();
        }
        self.memos.merge_run.recall(self, run.to_vec(), || game.board.max(), call)
    }
}

impl Rules for Script {
    fn input_kinds(&self) -> &InputKinds {
        &self.loaded().kinds
    }

    fn board_size(&self) -> Size {
        self.variant.size
    }

    fn keeps_playing(&self) -> bool {
        self.variant.manifest().keep_playing
    }

    fn with_budget<T>(&self, purpose: Purpose, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.on_budget(purpose, work)
    }

    fn setup(&self, game: &mut Draft) -> Result<()> {
        if !self.has(Hook::Setup) {
            turn::spawn(self, game)?;
            return turn::spawn(self, game);
        }
        self.command(Hook::Setup, game, GAME)
    }

    fn act(&self, game: &mut Draft, input: &Input) -> Result<()> {
        let is_hole = |cell: Cell| self.variant.manifest().is_hole(game.position.board.get(cell));
        let name = |button: Button| &self.loaded().buttons[button as usize];
        match input {
            Input::Click(spot, _) if spot.cell(game.position.board.size()).is_some_and(is_hole) => Ok(()),
            Input::Drag(from, to, _) if is_hole(*from) || is_hole(*to) => Ok(()),
            Input::Write { cell, .. } if is_hole(*cell) => Ok(()),
            Input::Move(direction) if self.has(Hook::Move) => {
                let (dx, dy) = direction.delta();
                self.command(Hook::Move, game, (GAME, dx, dy))
            }
            Input::Move(_) if !self.input_kinds().arrows => Ok(()),
            Input::Move(direction) => game.slide(self, *direction, Slide::default()).map(drop),
            Input::Click(spot, button) => self.unless_ignored(input, || {
                self.command(Hook::Click, game, (GAME, spot.x, spot.y, name(*button)))
            }),
            Input::Drag(from, to, button) => self.unless_ignored(input, || {
                self.command(
                    Hook::Drag,
                    game,
                    (GAME, from.x + 1, from.y + 1, to.x + 1, to.y + 1, name(*button)),
                )
            }),
            Input::Write { cell, symbol, pencil } => {
                let symbol = symbol.map(String::from).unwrap_or_default();
                self.command(Hook::Write, game, (GAME, cell.x + 1, cell.y + 1, symbol, *pencil))
            }
            Input::Action(name) => match self.input_kinds().actions.iter().position(|known| known == name) {
                Some(index) => self.command(Hook::Action, game, (GAME, &self.loaded().actions[index])),
                None => self.command(Hook::Action, game, (GAME, &**name)),
            },
        }
    }

    fn spawn(&self, game: &mut Draft) -> Result<Option<Rc<Odds>>> {
        if !self.has(Hook::Spawn) {
            return Ok(None);
        }
        if let Some(odds) = self.memos.spawn.constant(&()) {
            return Ok(odds);
        }
        let board = game.position.board.clone();
        let call = || {
            let odds = self.run_hook(Hook::Spawn, game, |spawn| values::odds(&self.invoke(spawn, GAME)?))?;
            Ok(odds.flatten().map(Rc::new))
        };
        self.memos.spawn.recall(self, (), || board.max(), call)
    }

    fn after(&self, game: &mut Draft) -> Result<()> {
        self.command(Hook::After, game, GAME)
    }

    fn win(&self, game: &Position) -> Result<bool> {
        self.memos.win.recall(self, (), || game.board.max(), || self.verdict(Hook::Win, game, GAME))
    }

    fn lose(&self, game: &Position) -> Result<bool> {
        self.memos.lose.recall(self, (), || game.board.max(), || self.verdict(Hook::Lose, game, GAME))
    }

    fn inputs(&self, game: &Position) -> Result<Option<Vec<Input>>> {
        self.listed_inputs(game)
    }
}

impl Script {
    #[inline(never)]
    fn ask_wall(&self, piece: Piece, game: &Position) -> Result<bool> {
        let listed = self.variant.manifest().walls.contains(&piece.tile);
        if listed || !self.has(Hook::Wall) {
            return Ok(listed);
        }
        let call = || self.verdict(Hook::Wall, game, (piece.tile, piece.tag));
        self.memos.wall.recall(self, piece, || game.board.max(), call)
    }

    #[inline(never)]
    fn ask_merge(&self, sliding: Piece, ahead: Piece, game: &Position) -> Result<Option<Merge>> {
        if let Some(answer) = self.memos.merge.constant(&(sliding, ahead)) {
            self.memos.recent_merges.put(sliding, ahead, answer);
            return Ok(answer);
        }
        let call = || {
            self.ask_hook(Hook::Merge, game, |merge| {
                values::merge(&self.invoke(merge, (sliding.tile, ahead.tile, GAME, sliding.tag, ahead.tag))?)
            })
        };
        self.memos.merge.recall(self, (sliding, ahead), || game.board.max(), || Ok(call()?.flatten()))
    }

    /// Many mods ignore a button or a part of the board, and the bot tries those inputs again and again.
    fn unless_ignored(&self, input: &Input, call: impl FnOnce() -> Result<()>) -> Result<()> {
        if self.mode == Mode::Bot { self.memos.ignored.recall_constant(self, input, call) } else { call() }
    }

    /// Calls a hook that changes the game and answers nothing.
    fn command(&self, hook: Hook, game: &mut Draft, arguments: impl IntoLuaMulti) -> Result<()> {
        self.run_hook(hook, game, |function| self.invoke::<()>(function, arguments)).map(drop)
    }

    fn verdict(&self, hook: Hook, game: &Position, arguments: impl IntoLuaMulti) -> Result<bool> {
        let answer =
            self.ask_hook(hook, game, |function| values::verdict(&self.invoke(function, arguments)?))?;
        Ok(answer.unwrap_or(false))
    }
}
