//! The one thread that the bot thinks on, however many games are begun and left.

use std::sync::Arc;

use super::inbox::Inbox;
use super::worker::Worker;
use crate::bot::learn::Cache;
use crate::bot::{Bot, Suggestion};
use crate::diagnostic::Result;
use crate::mods::Variant;
use crate::play::Game;
use crate::script::Hint;

/// Answers with what the bot would play in a position. The hint is empty if it finds nothing.
pub type Adviser = Worker<(Task, Game, Cache), Advice>;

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
fn advise(kept: &mut Option<(Variant, Bot)>, (task, game, cache): (Task, Game, Cache)) -> Result<Advice> {
    let (variant, so_far) = (game.variant.clone(), game.so_far());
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
    let input = if task == Task::Play { bot.choose(&so_far)? } else { None };
    // Where a secret has stopped the bot's play, the hint says so.
    let suggestion = if input.is_none() && (task == Task::Hint || bot.secret()?.is_some()) {
        bot.hint(&so_far)?
    } else {
        Suggestion { hint: Hint { input, ..Hint::default() }, ..Suggestion::default() }
    };
    *kept = Some((variant, bot));
    Ok((suggestion, notice))
}
