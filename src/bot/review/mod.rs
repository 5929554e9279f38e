//! Finds the mistakes in a game that has been played. The judge is the bot that gives hints, so a review never
//! blames a move that the hint has just suggested. Where the bot cannot judge, the review says so.

mod findings;

pub use findings::{Basis, Mistake, Outlook, Review, Severity};

use super::advisor::{Bot, Nets};
use super::model::Played;
use super::ratings::Scale;
pub use super::ratings::{Grade, Grades};
use super::solve::{self, Answer, Distances};
use crate::diagnostic::Result;
use crate::engine::turn::{self, Spawning};
use crate::engine::{Dice, Input, Position, Purpose, Rules, Turn};
use crate::mods::{Best, Variant};
use crate::script::{Hook, Mode, Script};

/// A puzzle's review holds all its turns in memory, so it takes no more than this.
const MAX_PUZZLE_TURNS: usize = 20_000;
/// Wasting this many moves in one detour is a blunder.
const BLUNDER_MOVES: i64 = 5;

/// How many of a lost game's last turns are examined.
const ENDING_TURNS: usize = 12;
/// An escape must last for this many turns beyond the end of the real game.
const ESCAPE_TURNS: usize = 10;
/// How many playouts a move gets, each with other dice.
const PLAYOUTS: u64 = 8;
/// A move is an escape if it loses at most this many playouts.
const MAX_LOSSES_OF_AN_ESCAPE: usize = 2;
/// A move is fatal if it survives at most this many.
const MAX_SURVIVALS_OF_A_FATAL_MOVE: usize = 1;

/// It is told what share of the work is done.
pub type Listener<'a> = &'a dyn Fn(f64);

/// The ways of judging that suit a game.
struct Methods {
    by_solver: bool,
    by_grades: bool,
    /// This is the only one that works without the search, since the mod's own hints will do.
    by_ending: bool,
}

impl Methods {
    fn of(variant: &Variant, game: &Played) -> Result<Self> {
        let (end, is_puzzle) = (game.end()?, variant.manifest().best.is_puzzle());
        let has_chance = end.dice != game.position_at(0)?.dice;
        let ends_in_a_win = end.won && !game.position_at(game.last_step - 1)?.won;
        Ok(Self {
            by_solver: is_puzzle && end.won && !has_chance,
            by_grades: !is_puzzle && has_chance,
            by_ending: end.over && !ends_in_a_win,
        })
    }
}

/// Whether each turn is a whole move of the one player. With ticks or typing, a move is spread over many turns.
fn has_single_moves(variant: &Variant, game: &Played) -> Result<bool> {
    let end = game.end()?;
    let may_type = !variant.manifest().symbols.is_empty();
    let is_typed = may_type && Script::load_without_levels(variant, Mode::Bot)?.has(Hook::Type);
    Ok(!end.has_two_players() && end.pace.is_none() && !is_typed)
}

/// Whether a review would have a way to judge this game.
pub fn is_possible(variant: &Variant, game: &Played) -> Result<bool> {
    if game.last_step == 0 || !has_single_moves(variant, game)? {
        return Ok(false);
    }
    let Methods { by_solver, by_grades, by_ending } = Methods::of(variant, game)?;
    let mut bot = Bot::new(variant)?;
    // A mod's own hint compares no moves.
    let has_hint = bot.script.has(Hook::Hint);
    // A logic puzzle against the clock is not about taking few moves.
    let is_logic_puzzle = has_hint && variant.manifest().best == Best::Time;
    let suits_the_search = (by_solver && !is_logic_puzzle) || by_ending || (by_grades && !has_hint);
    Ok((by_ending && has_hint) || (suits_the_search && bot.secret_in(Some(game))?.is_none()))
}

/// Reviews a game. The same game always gets the same review, unless `nets` has got a better net meanwhile.
pub fn review(variant: &Variant, game: &Played, nets: &dyn Nets, listener: Listener) -> Result<Review> {
    if game.last_step == 0 {
        return Ok(Review::without_mistakes(Basis::Empty));
    } else if !has_single_moves(variant, game)? {
        return Ok(Review::without_mistakes(Basis::Unsuited));
    }
    let mut bot = Bot::with_nets(variant, nets)?;
    let (methods, may_search) = (Methods::of(variant, game)?, bot.secret_in(Some(game))?.is_none());
    let (mut review, mut is_graded) = (None, Vec::new());
    if may_search && methods.by_solver {
        review = by_solver(&mut bot, game, listener)?;
    } else if may_search && methods.by_grades {
        review = by_grades(&mut bot, game, &mut is_graded, listener)?;
    }
    if methods.by_ending && (may_search || bot.script.has(Hook::Hint)) {
        let listener = if is_graded.is_empty() { listener } else { &|_| () };
        let ending = by_ending(&mut bot, game, &is_graded, listener)?;
        match &mut review {
            Some(review) => review.mistakes.extend(ending.mistakes),
            None => review = Some(ending),
        }
    }

    let is_puzzle = variant.manifest().best.is_puzzle();
    let mut review = match review {
        Some(review) => review,
        None if !may_search => Review::without_mistakes(Basis::Secret),
        None if is_puzzle && !game.end()?.won => Review::without_mistakes(Basis::Unsolved),
        None => Review::without_mistakes(Basis::Unsuited),
    };
    if review.outlooks.is_empty() && !is_puzzle {
        let outlook = |step| Ok(Outlook { scored: game.position_at(step)?.score as f32, to_come: 0.0 });
        review.outlooks = (0..=game.last_step).map(outlook).collect::<Result<_>>()?;
    }
    review.mistakes.sort_by_key(|mistake| mistake.step);
    Ok(Review { notice: bot.net_notice, ..review })
}

/// Judges a game of chance by asking for a hint in each position. Fills `is_graded` with whether each step's move
/// got a grade. Returns `None` if the hints compared no moves.
fn by_grades(
    bot: &mut Bot,
    game: &Played,
    is_graded: &mut Vec<bool>,
    listener: Listener,
) -> Result<Option<Review>> {
    let (mut mistakes, mut outlooks) = (Vec::new(), Vec::new());
    let (mut before, mut basis, mut to_come) = (game.position_at(0)?, None, 0.0);
    is_graded.push(false);
    for step in 1..=game.last_step {
        listener(step as f64 / game.last_step as f64);
        let (turn, suggestion) = ((game.turn_at)(step)?, bot.suggest(&before, None)?);
        let (ratings, hint) = (suggestion.ratings, suggestion.hint);
        if ratings.scale == Scale::Points {
            (basis, to_come) = (Some(Basis::Learned), ratings.best_value().unwrap_or(0.0).max(0.0) as f32);
        } else if ratings.values.len() > 1 {
            basis.get_or_insert(Basis::Searched);
        }
        outlooks.push(Outlook { scored: before.score as f32, to_come });

        let Some(played) = turn.input else { continue };
        let grade = ratings.grade(&bot.script, &before, &played);
        is_graded.push(grade.is_some() || hint.input.as_ref() == Some(&played));
        if let (Some(grade @ (Grade::Doubtful | Grade::Bad)), Some(better)) = (grade, hint.input) {
            let severity = if grade == Grade::Bad { Severity::Blunder } else { Severity::Doubtful };
            let reason = ratings.reason(&bot.script, &before, &played, &turn.position);
            mistakes.push(Mistake { step, played, better, severity, wasted: None, reason, why: hint.why });
        }
        before = turn.position;
    }
    outlooks.push(Outlook { scored: before.score as f32, to_come: if before.over { 0.0 } else { to_come } });
    Ok(basis.map(|basis| Review { basis, mistakes, outlooks, notice: None }))
}

/// Judges a puzzle that was won without chance by its wasted moves. Returns `None` if the game is too long.
fn by_solver(bot: &mut Bot, game: &Played, listener: Listener) -> Result<Option<Review>> {
    if game.last_step > MAX_PUZZLE_TURNS {
        return Ok(None);
    }
    let mut turns: Vec<Turn> = (0..=game.last_step).map(&game.turn_at).collect::<Result<_>>()?;
    let variant = bot.script.variant();
    let distances = solve::distances_to_win(variant, &turns, &|share| listener(share / 2.0))?;
    let Some(distances) = distances else { return Ok(None) };
    turns.truncate(distances.steps.len());
    let (opening, win) = (&turns[0].position, &turns[turns.len() - 1].position);
    let (mut fewest, mut is_proved) = (opening.moves + distances.steps[0].moves, distances.are_shortest);
    // Shortcuts are found only near the player's line, and the solver may know a quite different way.
    if !is_proved && let Answer::Solved(solution) = solve::solve_from(variant, opening)? {
        (fewest, is_proved) = (fewest.min(solution.moves), solution.is_shortest);
    }
    Ok(Some(Review {
        basis: Basis::Solved { moves: win.moves, fewest, is_proved },
        mistakes: detours(bot, &turns, &distances)?,
        outlooks: distances
            .steps
            .iter()
            .map(|it| Outlook { scored: 0.0, to_come: it.moves as f32 })
            .collect(),
        notice: None,
    }))
}

/// The first step that is not the hint's. The search is asked no further, since each departure costs it a new plan.
fn first_departure(bot: &mut Bot, turns: &[Turn]) -> Result<usize> {
    for step in 1..turns.len() {
        if bot.suggest(&turns[step - 1].position, None)?.hint.input != turns[step].input {
            return Ok(step);
        }
    }
    Ok(turns.len())
}

/// Consecutive wasteful turns are one mistake, unless the first was the hint. A mod's `hint` may be a whole search,
/// so it is asked about no other turn.
fn detours(bot: &mut Bot, turns: &[Turn], Distances { steps, .. }: &Distances) -> Result<Vec<Mistake>> {
    let (departure, script) = (first_departure(bot, turns)?, &bot.script);
    let hint = |turn: &Turn| script.with_budget(Purpose::Probe, || script.hint(&turn.position));
    let best_total = |step: usize| turns[step].position.moves + steps[step].moves;
    let (mut mistakes, mut step) = (Vec::new(), 1);
    while step < turns.len() {
        let end = (step..turns.len()).find(|&later| best_total(later) <= best_total(later - 1));
        let end = end.unwrap_or(turns.len());
        let wasted = best_total(end - 1) - best_total(step - 1);
        if let (Some(played), Some(better)) = (turns[step].input.clone(), steps[step - 1].first_input.clone())
            && wasted > 0
            && played != better
            && step >= departure
            && hint(&turns[step - 1])?.input != turns[step].input
        {
            let severity = if wasted >= BLUNDER_MOVES { Severity::Blunder } else { Severity::Doubtful };
            let goes_back =
                end == step + 1 && step > 1 && turns[step].position.board == turns[step - 2].position.board;
            let reason = if goes_back { "takes back the move before" } else { "starts a detour" }.to_owned();
            let wasted = Some(wasted);
            mistakes.push(Mistake { step, played, better, severity, wasted, reason, why: None });
            step = end;
        } else {
            step += 1;
        }
    }
    Ok(mistakes)
}

/// Judges a lost game by going back to the last position that had an escape. The move that was played there is a
/// mistake only if it was fatal by itself. Moves that already have a grade are skipped.
fn by_ending(bot: &mut Bot, game: &Played, is_graded: &[bool], listener: Listener) -> Result<Review> {
    // In a game with a secret, an earlier move may have gone wrong by mere bad luck.
    let turns_back = if bot.secrets.exist(&bot.script)? { 1 } else { ENDING_TURNS };
    let (mut review, final_score) =
        (Review::without_mistakes(Basis::Ending { remark: None }), game.end()?.score);
    for (back, step) in (1..=game.last_step).rev().take(turns_back).enumerate() {
        listener(back as f64 / turns_back as f64);
        if is_graded.get(step) == Some(&true) {
            continue;
        }
        let start = game.position_at(step - 1)?;
        let hint = bot.suggest(&start, None)?.hint;
        let (Some(better), Some(played)) = (hint.input, (game.turn_at)(step)?.input) else {
            review.basis = Basis::Ending { remark: hint.why.filter(|_| turns_back == 1) };
            continue;
        };
        let mut playouts = Playouts { bot, start, turns: 1 + back + ESCAPE_TURNS, final_score };
        let Some(fates) = playouts.run(&better, |it| it == Fate::Lost, MAX_LOSSES_OF_AN_ESCAPE)? else {
            continue;
        };
        if better != played
            && playouts.run(&played, |it| it != Fate::Lost, MAX_SURVIVALS_OF_A_FATAL_MOVE)?.is_some()
        {
            let severity =
                if fates.contains(&Fate::Unknown) { Severity::Doubtful } else { Severity::Blunder };
            let reason = if back == 0 { "ends the game" } else { "leaves hardly a way to avoid the loss" };
            let (reason, why) = (reason.to_owned(), hint.why);
            review.mistakes.push(Mistake { step, played, better, severity, wasted: None, reason, why });
        }
        break;
    }
    Ok(review)
}

/// Plays on from a position by hints, so that it knows no more than the mod lets a hint know.
struct Playouts<'a> {
    bot: &'a mut Bot,
    start: Position,
    turns: usize,
    /// The real game's score. Lasting longer for fewer points is no escape.
    final_score: i64,
}

/// How a playout has ended.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Lost,
    /// The hints ran out, or the game only dragged on.
    Unknown,
    Escaped,
}

impl Playouts<'_> {
    /// The fates of the playouts that begin with `first`, or `None` if more than `allowed` of them are exceptions.
    fn run(
        &mut self,
        first: &Input,
        is_exception: fn(Fate) -> bool,
        allowed: usize,
    ) -> Result<Option<Vec<Fate>>> {
        let mut fates = Vec::new();
        for dice in (0..PLAYOUTS).map(Dice) {
            let mut position = Position { dice, ..self.start.clone() };
            let fate = self.play(&mut position, first.clone())?;
            // If no dice were rolled, every playout would go the same way.
            if position.dice == dice {
                return Ok((!is_exception(fate)).then(|| vec![fate]));
            }
            fates.push(fate);
            if fates.iter().filter(|&&fate| is_exception(fate)).count() > allowed {
                return Ok(None);
            }
        }
        Ok(Some(fates))
    }

    /// Plays `input`, and then the hints.
    fn play(&mut self, position: &mut Position, mut input: Input) -> Result<Fate> {
        for played in 0..self.turns {
            if played > 0 {
                let suggestion = self.bot.suggest(position, None)?;
                input = match suggestion.hint.input {
                    Some(hinted) => hinted,
                    None if suggestion.rules_out_a_win() => return Ok(Fate::Lost),
                    None => return Ok(Fate::Unknown),
                };
            }
            let (turn, _) = turn::play(&*self.bot.script, position, &input, Spawning::On)?;
            let Some(turn) = turn else { return Ok(Fate::Unknown) };
            *position = turn.position;
            if position.won && !self.start.won {
                return Ok(Fate::Escaped);
            } else if position.over {
                return Ok(Fate::Lost);
            }
        }
        Ok(if position.score < self.final_score { Fate::Unknown } else { Fate::Escaped })
    }
}
