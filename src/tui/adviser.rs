//! The one thread that the bot thinks on, however many games are begun and left.

use super::inbox::Inbox;
use super::worker::Worker;
pub use crate::bot::Task;
use crate::bot::{Bot, Suggestion};
use crate::diagnostic::Result;
use crate::native::nets::NetCache;
use crate::play::Game;

/// Answers with what the bot would play in a position. The hint is empty if it finds nothing.
pub type Adviser = Worker<(Task, Game, NetCache), Advice>;

/// The bot's answer, and why it has ignored a trained net, if it has just found that it must.
pub type Advice = (Suggestion, Option<String>);

/// Starts the thread.
pub fn start(inbox: &Inbox) -> Adviser {
    Worker::new(inbox, advise)
}

fn advise(kept: &mut Option<Bot>, (task, game, cache): (Task, Game, NetCache)) -> Result<Advice> {
    let mut bot = match kept.take() {
        Some(bot) if bot.is_for(&game.variant) => bot,
        _ => Bot::with_nets(&game.variant, &cache)?,
    };
    let mut suggestion = bot.advise(task, &game.so_far())?;
    *kept = Some(bot);
    let notice = suggestion.net_notice.take();
    Ok((suggestion, notice))
}
