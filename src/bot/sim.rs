//! Plays many games. Game N is that of seed + N, whichever thread plays it.

use std::sync::Arc;

use super::greedy::Greedy;
use super::learn::Learnt;
use super::scripted::Scripted;
use super::tally::{Ending, Tally};
use super::world::World;
use super::{Bot, random};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening};
use crate::engine::{Board, Input, Position};
use crate::mods::Variant;

/// As many as JSON can count.
pub const MOST_GAMES: u64 = 1 << 53;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strategy {
    /// Any input that is a turn.
    Random,
    /// The turn that looks best at once.
    Greedy,
    /// The bot that gives hints, without a net.
    Search,
    /// The net that `train` has made, without the mod's own hints.
    Learned,
}

impl Strategy {
    pub fn name(self) -> &'static str {
        ["random", "greedy", "search", "learned"][self as usize]
    }
}

#[derive(Clone, Debug)]
pub struct Plan {
    pub variant: Variant,
    pub board: Option<Board>,
    pub seed: u64,
    pub games: u64,
    pub strategy: Strategy,
    pub most_turns: u64,
}

/// Plays the games of a plan. It has its own Lua, so make it on the thread that will use it.
pub struct Simulator<'a> {
    plan: &'a Plan,
    bot: Bot,
}

impl<'a> Simulator<'a> {
    /// `learnt` is the net for [`Strategy::Learned`].
    pub fn new(plan: &'a Plan, learnt: Option<Arc<Learnt>>) -> Result<Self> {
        Ok(Self { plan, bot: Bot::new(&plan.variant)?.knowing(learnt) })
    }

    /// Plays the plan's game with this number, counted from 0, and adds it to `tally`.
    pub fn play(&mut self, game: u64, tally: &mut Tally) -> Result<()> {
        let (seed, name) = (self.plan.seed.wrapping_add(game), self.plan.strategy.name());
        let repeat =
            |error: Diagnostic| error.note(format!("repeat it with: --bot {name} --seed {seed} --games 1"));
        let ending = self.bot.play(self.plan, seed).map_err(repeat)?;
        if self.plan.strategy != Strategy::Random {
            tally.secrets.extend(self.bot.secret()?);
        }
        tally.add(&ending);
        Ok(())
    }
}

impl Bot {
    pub(super) fn play(&mut self, plan: &Plan, seed: u64) -> Result<Ending> {
        self.naming_the_hook(|bot| bot.play_once(plan, seed))
    }

    fn play_once(&mut self, plan: &Plan, seed: u64) -> Result<Ending> {
        let script = self.script.clone();
        let start =
            turn::begin(&*script, &Opening { seed, board: plan.board.clone(), ..Opening::default() })?;
        if plan.strategy == Strategy::Random
            && let Some(ending) = self.shortcut.play_at_random(&start, seed, plan.most_turns)
        {
            return Ok(ending);
        }
        self.new_game();
        let mut world = Scripted::new(&script);
        let mut player = Player {
            greedy: (plan.strategy == Strategy::Greedy).then(|| Greedy::new(&script, &start)),
            strategy: plan.strategy,
            last: None,
        };
        let mut failure = None;
        let ending = random::play_with(&mut world, start, seed, plan.most_turns, |world, position| {
            if player.strategy == Strategy::Random {
                return None;
            }
            let choice = player.choose(self, world, position).unwrap_or_else(|error| {
                (failure, player.strategy) = (Some(error), Strategy::Random);
                None
            });
            world.act(position, &choice?)
        });
        if let Some(error) = failure.or(world.take_error()) {
            return Err(error);
        }
        // Hidden state must not reach the next game, which would then get the blame.
        script.audit()?;
        Ok(ending)
    }
}

/// Chooses the inputs of one game.
struct Player {
    /// Once the search has given a game up, chance plays it out.
    strategy: Strategy,
    greedy: Option<Greedy>,
    /// The position before this one, and its input unless that was left to chance.
    last: Option<(Position, Option<Input>)>,
}

impl Player {
    /// `None` leaves the turn to chance.
    fn choose(&mut self, bot: &mut Bot, world: &mut Scripted, position: &Position) -> Result<Option<Input>> {
        if let Some((before, input)) = self.last.take().filter(|(before, _)| before.dice != position.dice) {
            let input = input.or_else(|| {
                let inputs = world.inputs(&before);
                inputs.iter().find(|input| world.play(&before, input).as_ref() == Some(position)).cloned()
            });
            if let Some(input) = input {
                bot.secrets.watch_turn(&bot.script, &before, &input, position)?;
            }
        }
        let has_secret = bot.secrets.exist(&bot.script)?;
        let choice = match &mut self.greedy {
            None if self.strategy == Strategy::Search => bot.follow_or_search(position, None)?,
            None => bot.rate_fairly(position)?.best().cloned(),
            Some(greedy) => {
                let look_alikes = bot.secrets.look_alikes(&bot.script, position)?;
                look_alikes.first().and_then(|position| greedy.choose(world, position))
            }
        };
        // A mod with a secret may have a hint again after a guess.
        if choice.is_none() && self.greedy.is_none() && !has_secret {
            self.strategy = Strategy::Random;
        }
        self.last = Some((position.clone(), choice.clone()));
        Ok(choice)
    }
}
