//! The player that needs no training. It finds out what kind of game it has, and picks a search to suit.
//!
//! | The game | The search |
//! | --- | --- |
//! | has no chance | `planner`, by beams |
//! | has few moves, and seldom rolls dice | `novelty` |
//! | has few moves, and merges like 2048's or an `evaluate` | expectimax |
//! | any other | `rollouts`, by the taste that the `pilot` has found |

mod beam;
mod chances;
mod costs;
mod footprints;
mod habits;
mod novelty;
mod pilot;
mod planner;
mod repeats;
mod rollouts;
mod route;
mod survey;
mod taste;
mod walker;

use std::rc::Rc;

use super::blindfolded;
use super::evaluator::Guess;
use super::expectimax::{self, Expectimax};
use super::packed::Shortcut;
use super::ranks::Ranks;
use super::ratings::{Ratings, Scale};
use super::scripted::Scripted;
use super::solve::{Answer, solve_without_dice};
use super::world::{Job, World};
use crate::diagnostic::Result;
use crate::engine::{Input, Position};
use crate::script::{Hook, Mode, Script};
use costs::A_MOVE;
use footprints::Footprints;
use habits::Habits;
use route::Route;
use survey::Survey;
pub(super) use taste::AN_END;
use taste::Taste;
use walker::Walker;

/// To look at every position once more, in the units of [`Scripted::spent`].
const EFFORT_TO_MAKE_SURE: usize = 3_000_000;

/// It serves one variant.
#[derive(Default)]
pub(super) struct Searcher {
    /// The mod without shortcuts, to measure it.
    plain: Option<Rc<Script>>,
    /// For games of chance, once one has needed it.
    taste: Option<Taste>,
    spent: usize,
    memory: Memory,
}

/// What is remembered of one game. It is learnt from the first position that the bot is asked about.
#[derive(Default)]
struct Memory {
    ranks: Option<Rc<Ranks>>,
    survey: Option<Survey>,
    habits: Habits,
    route: Option<Route>,
    footprints: Footprints,
    /// Whether a plan has been crossed by dice that the survey did not meet.
    has_met_chance: bool,
    /// For how many more turns not to look for a way to the next points, since the last look found none.
    pause: usize,
}

impl Searcher {
    /// Forgets all that could make one game depend on another.
    pub fn new_game(&mut self) {
        self.memory = Memory::default();
    }

    /// Empty if there is no turn, or no hope.
    pub fn rate(&mut self, script: &Script, shortcut: &mut Shortcut, position: &Position) -> Result<Ratings> {
        if position.over {
            return Ok(Ratings::default());
        }
        if let Some(input) = self.memory.route.as_mut().and_then(|route| route.input_at(position)) {
            return Ok(Ratings::of_only(Some(input)));
        }
        script.forget_reads();
        let mut world = Scripted::new(script);
        let ratings = self.search(&mut world, shortcut, &blindfolded(position))?;
        self.spent += world.spent();
        world.take_error().map_or(Ok(ratings), Err)
    }

    /// All that it has spent outside the packed world, in the units of [`Scripted::spent`].
    pub fn spent(&self) -> usize {
        self.spent
    }

    fn search(&mut self, world: &mut Scripted, shortcut: &mut Shortcut, here: &Position) -> Result<Ratings> {
        let script = world.script();
        let ranks = self.memory.ranks.get_or_insert_with(|| Rc::new(Ranks::learn(script, here))).clone();
        world.rank_by(&ranks);
        if world.only_slides() && ranks.only_climb() && rolls_dice_at_once(world, here) {
            shortcut.rank_by(&ranks, here.board.size());
            let effort = expectimax::effort(world.weight(here));
            let mut job = Expectimax { evaluator: Guess(Scale::Guess), effort };
            return Ok(shortcut.run(here, &mut job).unwrap_or_else(|| job.run(world, here.clone())));
        }

        let plain = match &self.plain {
            Some(plain) => plain.clone(),
            None => self.plain.insert(Script::load(script.variant(), Mode::Reference)?).clone(),
        };
        let mut habits = std::mem::take(&mut self.memory.habits);
        let survey =
            *self.memory.survey.get_or_insert_with(|| Survey::take(world, &plain, here, &mut habits));
        let mut walker = Walker::new(world, &mut habits, survey.costs);
        let planned = self.memory.plan(&mut walker, &survey, here);
        let ratings = planned.unwrap_or_else(|| {
            let taste = || *self.taste.get_or_insert_with(|| pilot::choose_taste(script, &plain));
            self.memory.weigh_chances(&mut walker, &survey, &ranks, taste, here)
        });
        self.memory.habits = habits;
        Ok(ratings)
    }
}

impl Memory {
    /// Decides on a line to follow, unless there is too much chance for one.
    fn plan(&mut self, walker: &mut Walker, survey: &Survey, here: &Position) -> Option<Ratings> {
        if survey.chance == 0.0 && !self.has_met_chance {
            // Where a plan has ended without a win, searching as hard again would be in vain.
            let is_dead_end = self.route.as_mut().is_some_and(|route| route.ends_at(here));
            let effort = if is_dead_end { planner::EFFORT_TO_GO_ON } else { planner::EFFORT_TO_WIN };
            match planner::plan(walker, survey, here, effort) {
                Ok(Some(line)) => return Some(self.follow(walker.world, here, &line)),
                Ok(None) => return Some(self.make_sure(walker.world, here)),
                Err(beam::Chance) if rolls_dice_at_once(walker.world, here) => return None,
                Err(beam::Chance) => self.has_met_chance = true,
            }
        }
        if !survey.has_rare_chance() || !survey.has_few_choices() || walker.world.script().has(Hook::Evaluate)
        {
            return None;
        }
        if self.pause > 0 {
            self.pause -= 1;
            return None;
        }
        let Some(line) = novelty::find_gain(walker, here) else {
            self.pause = novelty::MOVES_WORTH;
            return None;
        };
        Some(self.follow(walker.world, here, &line))
    }

    /// The beams have seen no win, but they go by guesses. A proof shows that there is none, or finds it.
    fn make_sure(&mut self, world: &mut Scripted, here: &Position) -> Ratings {
        match solve_without_dice(world.script(), here, EFFORT_TO_MAKE_SURE) {
            Ok(Answer::Impossible) => return Ratings { scale: Scale::NoWin, worths: Vec::new() },
            Ok(Answer::Solved(win)) => return self.follow(world, here, &win.inputs),
            Ok(Answer::Winless | Answer::Unknown) => {}
            // An input that fails, and that only a proof would try, is no reason for a hint to fail.
            Err(error) if !error.is_interruption() && !world.script().has_hidden_state() => {}
            Err(error) => world.fail(error),
        }
        self.follow(world, here, &[])
    }

    fn follow(&mut self, world: &mut Scripted, here: &Position, line: &[Input]) -> Ratings {
        self.route = Some(Route::along(world, here, line));
        Ratings::of_only(line.first().cloned())
    }
}

/// The inputs of a win in a game without chance, if the beams find one.
pub(super) fn find_win(
    world: &mut Scripted,
    start: &Position,
    moves_worth: usize,
) -> Result<Option<Vec<Input>>> {
    let (plain, mut habits) = (Script::load(world.script().variant(), Mode::Reference)?, Habits::default());
    let survey = Survey::take(world, &plain, start, &mut habits);
    let mut walker = Walker::new(world, &mut habits, survey.costs);
    let Some(line) = planner::find_win(&mut walker, &survey, start, moves_worth * A_MOVE) else {
        return Ok(None);
    };
    let steps = world.play_line(start, &line);
    let wins = steps.len() == line.len() && steps.last().is_some_and(|(_, end)| end.won);
    Ok(wins.then_some(line))
}

/// Whether the first input that is a turn does.
fn rolls_dice_at_once(world: &mut Scripted, here: &Position) -> bool {
    let first = world.inputs(here).iter().find_map(|input| world.play(here, input));
    first.is_some_and(|after| after.dice != here.dice)
}
