//! The one thread that the bot thinks on, however many games are begun and left.

use std::sync::Arc;

use super::inbox::Inbox;
use super::worker::Worker;
use crate::bot::learn::Cache;
use crate::bot::{Bot, Suggestion};
use crate::diagnostic::Result;
use crate::engine::Position;
use crate::mods::Variant;
use crate::script::Hint;

/// Answers with what the bot would play in a position. The hint is empty if it finds nothing.
pub type Adviser = Worker<(Task, Variant, Position, Cache), Advice>;

/// The bot's answer, and why it has ignored a trained net, if it has just found that it must.
pub type Advice = (Suggestion, Option<String>);

/// What the bot is asked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    Hint,
    Play,
}

/// Starts the thread.
pub fn start(inbox: &Inbox) -> Adviser {
    Worker::new(inbox, advise)
}

/// The bot is kept for as long as the rules stay, since it remembers a plan and what the hooks answer.
fn advise(
    kept: &mut Option<(Variant, Bot)>,
    (task, variant, position, cache): (Task, Variant, Position, Cache),
) -> Result<Advice> {
    let is_same = |old: &Variant| {
        Arc::ptr_eq(&old.module, &variant.module)
            && (old.size, &old.options) == (variant.size, &variant.options)
    };
    let (mut bot, notice) = match kept.take() {
        Some((old, bot)) if is_same(&old) => (bot, None),
        _ => {
            let found = cache.proven(&variant);
            (Bot::new(&variant)?.knowing(found.learnt), found.notice)
        }
    };
    // Where the mod allows no search, the bot plays only the mod's own hints.
    let suggestion = if task == Task::Play && variant.manifest().hints {
        Suggestion {
            hint: Hint { input: bot.choose(&position)?, ..Hint::default() },
            ..Suggestion::default()
        }
    } else {
        bot.hint(&position)?
    };
    *kept = Some((variant, bot));
    Ok((suggestion, notice))
}
