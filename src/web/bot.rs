//! The bot thinks in a worker of its own, which shares no memory with the session's. So its jobs and its advice travel
//! as text, which the page passes on unread.

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::bot::{Suggestion, Task};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::{Portable, Variant};
use crate::play::{Game, Start, Turns};
use crate::session::{Adviser, BotRequest};

/// A [`BotRequest`] as plain data. It has no seed, since the bot rolls dice of its own.
#[derive(Serialize, Deserialize)]
struct Job {
    task: Task,
    /// A [`Portable`], as JSON.
    variant: String,
    /// The packed turns, up to the one to think about.
    turns: Vec<Vec<u8>>,
}

/// Turns `request` into a job for a [`Thinker`].
pub(super) fn write_job(BotRequest { task, game, .. }: BotRequest) -> String {
    let variant = serde_json::to_string(&Portable::new(&game.variant)).expect("its keys are text");
    encode(&Job {
        task,
        variant,
        turns: (0..=game.step).map(|step| game.turns.packed(step).to_vec()).collect(),
    })
}

/// Reads what a [`Thinker`] has answered.
pub(super) fn read_advice(advice: &str) -> Result<Suggestion> {
    decode(advice)
}

/// Answers jobs.
#[derive(Default)]
pub(super) struct Thinker {
    adviser: Adviser,
    /// The variant of the last job, with its JSON. The adviser keeps its plan only for the very same variant.
    last: Option<(String, Variant)>,
}

impl Thinker {
    /// Thinks about a job from [`write_job`].
    pub fn think(&mut self, job: &str) -> Result<String> {
        let job: Job = decode(job)?;
        let variant = match self.last.take() {
            Some((json, variant)) if json == job.variant => variant,
            _ => serde_json::from_str::<Portable>(&job.variant).map_err(Diagnostic::new)?.variant()?,
        };
        self.last = Some((job.variant, variant.clone()));
        let mut turns = Turns::default();
        for packed in &job.turns {
            turns.push_packed(packed);
        }
        let opened = Game::new(variant, 0, Start::Setup, &turns.get(0)?.position, Timestamp::UNIX_EPOCH);
        let game = Game { step: turns.len() - 1, turns, ..opened };
        Ok(encode(&self.adviser.answer(BotRequest { task: job.task, game, nets: None })?))
    }
}

fn encode(value: &impl Serialize) -> String {
    BASE64_STANDARD.encode(postcard::to_allocvec(value).expect("packing into memory cannot fail"))
}

fn decode<T: DeserializeOwned>(text: &str) -> Result<T> {
    postcard::from_bytes(&BASE64_STANDARD.decode(text).map_err(Diagnostic::new)?).map_err(Diagnostic::new)
}
