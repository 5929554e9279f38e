//! The opponent in a game for two: its levels, what it may know, and what it plays if it cannot search.

use std::collections::VecDeque;

use super::mcts::{self, Limits, Simulation, continues_streak};
use super::model::{Effort, LuaModel, Model, Played, is_idle};
use super::ratings::Ratings;
use super::secrets::Secrets;
use crate::diagnostic::Result;
use crate::engine::{Dice, Input, Position};
use crate::mods::Opponent;
use crate::script::{Mode, Script};

/// The effort of `hard`, which is about a second.
const FULL_EFFORT: Effort = 60_000_000;

/// The effort binds in a slow game, and the iterations in a quick one, where the effort alone would buy perfect play.
const EASY: Limits = Limits { effort: FULL_EFFORT / 25, iterations: 15, oversight: 0.5 };
const MEDIUM: Limits = Limits { effort: FULL_EFFORT / 6, iterations: 150, oversight: 0.0 };
const HARD: Limits = Limits { effort: FULL_EFFORT, iterations: u32::MAX, oversight: 0.0 };

/// How many of a player's own last turns it remembers. After this many that show nothing, it plays at random. A mod
/// may offer no end of such turns, and a search that sees a loss would play them for ever.
const MAX_STREAK: usize = 24;

/// How well a player plays.
#[derive(Clone, Copy)]
pub(super) struct Strength {
    /// It is `None` for random play.
    limits: Option<Limits>,
    /// The chance that it asks for the mod's hint. If every level did, a perfect hint would leave no easy one.
    hint_chance: f64,
}

impl Strength {
    /// It looks only at its own next turn.
    pub const GREEDY: Self = Self { limits: Some(Limits { iterations: 0, ..MEDIUM }), hint_chance: 0.0 };

    pub fn of(level: Opponent) -> Self {
        match level {
            Opponent::Random | Opponent::Friend => Self { limits: None, hint_chance: 0.0 },
            Opponent::Easy => Self { limits: Some(EASY), hint_chance: 0.5 },
            Opponent::Medium => Self { limits: Some(MEDIUM), hint_chance: 0.9 },
            Opponent::Hard => Self { limits: Some(HARD), hint_chance: 1.0 },
        }
    }
}

/// The end of a game: its last position, and those from which the same player has just come there.
pub(super) struct Streak {
    earlier: VecDeque<Position>,
    position: Position,
    /// The number of the game's last turn.
    step: usize,
}

impl Streak {
    pub fn new(position: Position, step: usize) -> Self {
        Self { earlier: VecDeque::new(), position, step }
    }

    pub fn at_end_of(game: &Played) -> Result<Self> {
        let first = game.last_step.saturating_sub(MAX_STREAK);
        let mut streak = Self::new(game.position_at(first)?, first);
        for step in first + 1..=game.last_step {
            streak.push(game.position_at(step)?);
        }
        Ok(streak)
    }

    /// Goes on to the position after the next turn.
    pub fn push(&mut self, next: Position) {
        self.earlier.push_back(std::mem::replace(&mut self.position, next));
        self.earlier.retain(|earlier| earlier.player == self.position.player);
        self.earlier.drain(..self.earlier.len().saturating_sub(MAX_STREAK));
        self.step += 1;
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    /// Lets a hint take back a person's first turn, which may have picked up the wrong piece.
    pub fn allow_a_change_of_mind(&mut self) {
        if self.earlier.len() == 1 {
            self.earlier.clear();
        }
    }

    /// The earlier positions since the dice were last rolled. The player stands by what it chose in each.
    fn decided(&self) -> Vec<Position> {
        let later = [&self.position].into_iter().chain(self.earlier.iter().rev());
        let turns = self.earlier.iter().rev().zip(later);
        turns
            .take_while(|(before, after)| continues_streak(before, after))
            .map(|(it, _)| it.clone())
            .collect()
    }

    fn is_stalling(&self) -> bool {
        self.earlier.len() == MAX_STREAK && self.earlier.iter().all(|it| is_idle(it, &self.position))
    }
}

/// The input that a player of this strength plays. It is always a turn, and is `None` only if there is no turn.
pub(super) fn answer(
    script: &Script,
    secrets: &mut Secrets,
    strength: Strength,
    seed: u64,
    streak: &Streak,
) -> Result<Option<Input>> {
    let (position, decided) = (streak.position(), streak.decided());
    if position.over {
        return Ok(None);
    }
    // The seed may be the game's own, so it is scrambled.
    let mut dice = Dice(Dice(Dice(!seed).bits() ^ streak.step as u64).bits());
    let (mut model, mut wanted) = (LuaModel::new(script), Vec::new());
    if let Some(limits) = strength.limits.filter(|_| !streak.is_stalling()) {
        let hint = if dice.fraction() < strength.hint_chance { model.hint(position).input } else { None };
        model.check()?;
        let search = Search { limits, hint: hint.as_ref(), decided: &decided, seed: dice.bits() };
        let mut values = search.rate_fairly(script, secrets, position)?.values;
        values.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        wanted.extend(values.into_iter().map(|(input, _)| input).chain(hint));
    }
    // Whether an input is a turn may depend on the real dice or on a secret. A person finds that out by trying, too.
    let input = wanted.into_iter().find(|input| model.act(position, input).is_some());
    let mut simulation = Simulation::new(model, dice, Effort::MAX);
    let input = input.or_else(|| simulation.random_input(position, &decided));
    simulation.model.check().map(|()| input)
}

/// One answer's search.
#[derive(Clone, Copy)]
struct Search<'a> {
    limits: Limits,
    hint: Option<&'a Input>,
    decided: &'a [Position],
    seed: u64,
}

impl Search<'_> {
    /// Made-up secrets stand in for the real ones. If there can be none, no move is rated.
    fn rate_fairly(mut self, script: &Script, secrets: &mut Secrets, position: &Position) -> Result<Ratings> {
        if !secrets.exist(script)? {
            return self.rate(script, Mode::Metered, position);
        }
        let (determinizations, mut all) = (secrets.determinizations(script, position)?, Vec::new());
        self.limits.effort /= determinizations.len().max(1) as Effort;
        self.decided = &[];
        for determinization in &determinizations {
            // A made-up position may be impossible, so the rules are not at fault if they fail on it.
            match self.rate(script, Mode::Metered, determinization) {
                Err(error) if error.is_interruption() => return Err(error),
                ratings => all.extend(ratings),
            }
        }
        Ok(Ratings::mean(&all))
    }

    /// The mod is loaded anew, since all that a script has cached would change the count of effort, and so the answer.
    fn rate(self, script: &Script, mode: Mode, position: &Position) -> Result<Ratings> {
        let fresh = Script::load_without_levels(script.variant(), mode)?;
        let mut simulation = Simulation::new(LuaModel::new(&fresh), Dice(self.seed), FULL_EFFORT);
        let ratings = mcts::rate(&mut simulation, self.limits, position, self.decided, self.hint);
        let checked = simulation.model.check().and_then(|()| fresh.audit());
        if fresh.has_hidden_state() && mode != Mode::Strict {
            // Only an audit of every call can name the hook that is at fault.
            self.rate(script, Mode::Strict, position)?;
        }
        checked.map(|()| ratings)
    }
}
