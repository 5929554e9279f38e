//! Runs a mod's Lua on another thread, so that the screen never waits for it.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::terminal::Message;
use crate::script::STACK_SIZE;

/// Only the latest question counts: earlier ones are skipped, or their answers dropped.
pub struct Worker<Question, Answer> {
    questions: Sender<(u64, Question)>,
    answers: Receiver<(u64, Answer)>,
    latest: u64,
}

impl<Question: Send + 'static, Answer: Send + 'static> Worker<Question, Answer> {
    /// `work` keeps a `Memory` between questions, which never leaves its thread.
    pub fn new<Memory: Default + 'static>(
        wake: &Sender<Message>,
        work: fn(&mut Memory, Question) -> Answer,
    ) -> Self {
        let ((questions, asked), (answered, answers), wake) =
            (mpsc::channel(), mpsc::channel(), wake.clone());
        let serve = move || {
            let mut memory = Memory::default();
            while let Ok(first) = asked.recv() {
                let (number, question) = asked.try_iter().last().unwrap_or(first);
                answered.send((number, work(&mut memory, question))).ok();
                wake.send(Message::Wake).ok();
            }
        };
        // Without a thread no answer comes, and the game can still be played.
        thread::Builder::new().name("worker".into()).stack_size(STACK_SIZE).spawn(serve).ok();
        Self { questions, answers, latest: 0 }
    }

    pub fn ask(&mut self, question: Question) {
        self.cancel();
        self.questions.send((self.latest, question)).ok();
    }

    pub fn cancel(&mut self) {
        self.latest += 1;
    }

    pub fn answer(&self) -> Option<Answer> {
        self.answers.try_iter().find(|(number, _)| *number == self.latest).map(|(_, answer)| answer)
    }
}
