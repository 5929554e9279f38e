//! Plays any mod, knowing only what its hooks answer.

use std::rc::Rc;

use crate::engine::{Input, Position, turn};
use crate::error::Result;
use crate::mods::Variant;
use crate::script::{Mode, Script};

/// Suggests inputs. It has its own Lua, so make it on the thread that will use it.
pub struct Bot {
    script: Rc<Script>,
}

impl Bot {
    pub fn new(variant: &Variant) -> Result<Self> {
        Ok(Self { script: Script::load(variant, Mode::Bot)? })
    }

    /// `None` if it finds no turn to play.
    pub fn choose(&mut self, position: &Position) -> Result<Option<Input>> {
        Ok(turn::legal(&*self.script, position).into_iter().next())
    }
}
