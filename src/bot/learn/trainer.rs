//! Plays a game, and then goes through it backwards to bring each board's worth nearer to what followed it.
//! This is TD(λ) learning.

use super::coherence::Coherence;
use super::memory;
use super::net::Net;
use super::self_play::{Course, SelfPlay};
use super::survey::{Survey, Unsuited};
use super::tuples::{Layout, MOST_CELLS};
use super::{Curve, Learnt, Schooling, visible};
use crate::bot::Bot;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::turn::{self, Opening};
use crate::engine::{Purpose, Rules};
use crate::mods::Variant;

/// How far a board's worth goes by what really followed, and not by the next board's worth.
const LAMBDA: f32 = 0.5;
/// A game is stopped here, or one on a roomy board would be the only one.
pub const LONGEST_GAME: u64 = 30_000;
/// Far from the seeds of the trial, and from those that people type.
const FIRST_SEED: u64 = 1 << 62;
/// So many games in a row without a move show that there will be none.
const MOST_EMPTY_GAMES: u32 = 10_000;

/// Teaches one net. It has its own Lua, so make it on the thread that will use it.
pub struct Trainer {
    bot: Bot,
    learnt: Learnt,
    course: Course,
    empty_games: u32,
}

impl Trainer {
    /// With a net that knows nothing yet.
    pub fn begin(variant: &Variant) -> Result<Result<Self, Unsuited>> {
        let mut bot = Bot::new(variant)?;
        if let Some(secret) = bot.secret()? {
            return Ok(Err(Unsuited::Secret(secret)));
        }
        let survey = bot.naming_the_hook(|bot| {
            let survey = Survey::of(bot)?;
            // A cancelled test of a symmetry looks like a failed one.
            bot.script.with_budget(Purpose::Probe, || Ok(()))?;
            bot.script.audit().map(|()| survey)
        })?;
        Ok(survey.and_then(|survey| {
            let layout = Layout::suiting(&survey);
            if layout.tuples.is_empty() {
                return Err(Unsuited::TooSmall);
            }
            let Survey { codes, cost, random_score, .. } = survey;
            let schooling = Schooling {
                cost,
                random_score,
                best_score: 0,
                games: 0,
                curve: Curve::default(),
                trial: None,
            };
            let (coherences, net) = (memory::table(layout.weights()), Net::new(layout, codes));
            Ok(Self::with(bot, Learnt { net, coherences, schooling }))
        }))
    }

    /// Goes on with a net of this variant.
    pub fn resume(variant: &Variant, learnt: Learnt) -> Result<Self> {
        Ok(Self::with(Bot::new(variant)?, learnt))
    }

    fn with(bot: Bot, learnt: Learnt) -> Self {
        Self { bot, learnt, course: Course::default(), empty_games: 0 }
    }

    /// All that has been learnt so far, for the cache to keep.
    pub fn learnt(&self) -> &Learnt {
        &self.learnt
    }

    /// Just what it takes to play.
    pub fn finish(self) -> Learnt {
        Learnt { coherences: Vec::new(), ..self.learnt }
    }

    /// Learns from one game, of at most so many moves, and returns how many it had. A game that fails or is
    /// cancelled teaches nothing.
    pub fn play(&mut self, most_moves: u64) -> Result<u64> {
        let Learnt { net, schooling, .. } = &mut self.learnt;
        let opening = Opening { seed: FIRST_SEED.wrapping_add(schooling.games), ..Opening::default() };
        let (codes, most_moves) = (net.codes.clone(), most_moves.min(LONGEST_GAME));
        let mut game = SelfPlay { net, codes, course: &mut self.course, most_moves };
        let ending = self.bot.naming_the_hook(|bot| {
            let start = turn::begin(&*bot.script, &opening)?;
            let ending = visible::run(&bot.script, &mut bot.shortcut, &start, &mut game)?;
            bot.script.audit().map(|()| ending)
        })?;

        self.empty_games = if ending.turns == 0 { self.empty_games + 1 } else { 0 };
        if self.empty_games == MOST_EMPTY_GAMES {
            return Err(Diagnostic::new("game after game has no move that changes the board")
                .help("see how they begin with `tilemod --plain`"));
        }
        schooling.trial = None;
        schooling.games += 1;
        schooling.best_score = schooling.best_score.max(ending.figures.score);
        if ending.cut_short && most_moves < LONGEST_GAME {
            schooling.curve.skip(ending.turns);
        } else {
            schooling.curve.add(&ending);
        }
        let final_score = match ending.figures.score as f64 {
            _ if ending.cut_short => None,
            _ if ending.won && !self.bot.script.keeps_playing() => Some(schooling.prize()),
            score => Some(score),
        };
        self.learn(final_score);
        Ok(ending.turns)
    }

    /// Without a `final_score`, the last board is taken to be worth what the net says.
    fn learn(&mut self, final_score: Option<f64>) {
        let (Learnt { net, coherences, .. }, Course { boards, scores }) = (&mut self.learnt, &self.course);
        let (cells, views) = (net.layout.cells(), net.layout.views());
        let locate = |net: &Net, coherences: &[Coherence], turn: usize, places: &mut [u32]| {
            let mut board = [0; MOST_CELLS];
            board[..cells].copy_from_slice(&boards[turn * cells..][..cells]);
            net.locate(&board, places);
            places.iter().for_each(|&place| memory::prefetch(coherences, place));
        };
        let Some(last) = scores.len().checked_sub(1) else { return };
        let (mut places, mut earlier_places, mut steps) = (vec![0; views], vec![0; views], vec![0.0; views]);
        locate(net, coherences, last, &mut places);
        let mut target = final_score.map_or(net.worth(&places), |score| (score - scores[last] as f64) as f32);
        for turn in (0..=last).rev() {
            let earlier = turn.saturating_sub(1);
            locate(net, coherences, earlier, &mut earlier_places);
            let before = net.worth(&places);
            let error = target - before;
            let share = error / views as f32;
            for (&place, step) in places.iter().zip(&mut steps) {
                *step = coherences[place as usize].step(share);
            }
            net.shift(&places, &steps, 1.0);
            let mut change = net.worth(&places) - before;
            // Views that see the same share a weight, which then moves too far. Left so, the worths would blow up.
            if change.abs() > error.abs() {
                net.shift(&places, &steps, error / change - 1.0);
                change = error;
            }
            let gained = (scores[turn] - scores[earlier]) as f32;
            target = gained + LAMBDA * target + (1.0 - LAMBDA) * (before + change);
            std::mem::swap(&mut places, &mut earlier_places);
        }
    }
}
