//! The hooks that say how a position is drawn.

use std::sync::Arc;

use mlua::Function;

use super::game::GAME;
use super::{Hook, Script, looks, values};
use crate::diagnostic::Result;
use crate::engine::{Direction, Position, Purpose, Rules, Size, Tile};
use crate::mods::Look;

/// All that is needed to draw a position.
pub struct Appearance {
    /// Row by row: the `look` hook's answer over the manifest's.
    pub looks: Vec<Look>,
    /// Row by row; `None` where the mod gave none.
    pub floor: Vec<Option<Look>>,
    pub clues: Clues,
    pub panel: Vec<PanelBox>,
    pub status: String,
    /// Whether all of the hooks worked.
    pub drawn: Result<()>,
}

/// What stands in the margins.
#[derive(Clone, Debug, PartialEq)]
pub struct Clues([Vec<Vec<Look>>; 4]);

impl Clues {
    fn none(size: Size) -> Self {
        Self(Direction::STRAIGHT.map(|side| vec![Vec::new(); size.lines(side).count()]))
    }

    /// For each row or column, its clues on that side, in reading order.
    pub fn on(&self, side: Direction) -> &[Vec<Look>] {
        &self.0[side as usize]
    }
}

/// Something that is shown beside the board, such as the next piece.
#[derive(Clone, Debug, PartialEq)]
pub struct PanelBox {
    /// Printable, and possibly empty.
    pub title: String,
    /// Rows, which may differ in length. 0 is blank.
    pub tiles: Vec<Vec<Tile>>,
    /// What a click on it plays.
    pub action: Option<Arc<str>>,
}

impl Script {
    /// What a hook fails to give is done without.
    pub fn appearance(&self, game: &Position) -> Appearance {
        fn given<T>(answer: Result<Option<T>>, drawn: &mut Result<()>) -> Option<T> {
            answer.unwrap_or_else(|error| {
                *drawn = drawn.clone().and(Err(error));
                None
            })
        }
        let (size, mut drawn) = (game.board.size(), Ok(()));
        let listed = self.variant.manifest().looks(&game.board);
        Appearance {
            looks: given(self.looks(game, &listed), &mut drawn).unwrap_or(listed),
            floor: given(self.floor(game), &mut drawn).unwrap_or_else(|| vec![None; size.area()]),
            clues: given(self.clues(game), &mut drawn).unwrap_or_else(|| Clues::none(size)),
            panel: given(self.panel(game), &mut drawn).unwrap_or_default(),
            status: given(self.status(game).map(Some), &mut drawn).unwrap_or_default(),
            drawn,
        }
    }

    /// One printable line.
    pub fn status(&self, game: &Position) -> Result<String> {
        let line =
            self.draw(Hook::Status, game, |status| values::line(&self.invoke(status, GAME)?, "the answer"));
        Ok(line?.unwrap_or_default())
    }

    /// Asks a hook, on a budget of its own, about a whole position. `None` if there is no such hook.
    fn draw<T>(
        &self,
        hook: Hook,
        game: &Position,
        ask: impl FnOnce(&Function) -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.has(hook) {
            return Ok(None);
        }
        self.with_budget(Purpose::Play, || self.ask_hook(hook, game, ask))
    }

    fn looks(&self, game: &Position, listed: &[Look]) -> Result<Option<Vec<Look>>> {
        self.draw(Hook::Look, game, |look| {
            let cells = game.board.size().cells().zip(listed).map(|(cell, listed)| {
                let answer = self.invoke(look, (game.board.get(cell), cell.x + 1, cell.y + 1, GAME))?;
                Ok(looks::look(&answer, self.variant.manifest())?.unwrap_or_default().over(listed))
            });
            cells.collect()
        })
    }

    fn floor(&self, game: &Position) -> Result<Option<Vec<Option<Look>>>> {
        self.draw(Hook::Floor, game, |floor| {
            let answers =
                game.board.size().cells().map(|cell| self.invoke(floor, (cell.x + 1, cell.y + 1, GAME)));
            answers.map(|answer| looks::look(&answer?, self.variant.manifest())).collect()
        })
    }

    fn clues(&self, game: &Position) -> Result<Option<Clues>> {
        self.draw(Hook::Clue, game, |clue| {
            let mut clues = Clues::none(game.board.size());
            for (side, lines) in Direction::STRAIGHT.into_iter().zip(&mut clues.0) {
                for (index, line) in (1..).zip(lines) {
                    *line = looks::clues(
                        &self.invoke(clue, (side.name(), index, GAME))?,
                        self.variant.manifest(),
                    )?;
                }
            }
            Ok(clues)
        })
    }

    fn panel(&self, game: &Position) -> Result<Option<Vec<PanelBox>>> {
        self.draw(Hook::Panel, game, |panel| {
            looks::panel(&self.invoke(panel, GAME)?, self.variant.manifest())
        })
    }
}
