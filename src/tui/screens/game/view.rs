//! What a game shows: its figures, its keys, its ending and its help.

use super::{Game, Question, Task};
use crate::config::{Control, Key};
use crate::engine::{Button, Direction, Input, Position, Rules};
use crate::mods::{Action, Best};
use crate::text::{clock, count, shorten};
use crate::tui::paint::{Canvas, Phrase, Tone, grouped};
use crate::tui::screens::{explain, keys_everywhere};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Figure, Offer, Stage, arrow, draw_footer, key_name};

impl Game {
    pub(super) fn draw_all(&mut self, canvas: &mut Canvas, shared: &Shared) {
        let mut area = canvas.area();
        self.log.draw(canvas, &mut area);
        let ending = self.has_ending().then(|| self.ending(shared));
        let pointer =
            if let Some(Input::Move(direction)) = self.assistant.hint() { Some(*direction) } else { None };
        let stage = Stage {
            variant: self.play.variant(),
            figures: self.figures(),
            marks: self.marks(),
            ending,
            pointer,
        };
        let footer = stage.draw(canvas, area, &mut self.board);
        if self.shows_cursor && !self.has_ending() {
            self.board.draw_cursor(canvas, self.cursor);
        }

        let notice = shared.notice.clone().or_else(|| self.hint_text(shared));
        draw_footer(canvas, footer, notice.as_deref(), &self.offers(shared));
        if let Some(question) = &self.question {
            self.question_card(question).draw_over(canvas, 0);
        }
    }

    pub(super) fn has_ending(&self) -> bool {
        self.celebrates || self.play.position().over
    }

    fn figures(&self) -> Vec<Figure> {
        let (position, records) = (self.play.position(), self.play.records());
        let mut best = Figure::new("Best", records.unassisted.map_or("-".to_owned(), grouped));
        best.aside = records
            .assisted
            .map_or(best.aside, |result| Tone::Muted.say(format!("assisted {}", grouped(result))));
        let mut figures = Figure::of(position, self.gained, self.play.variant().manifest().best);
        figures.insert(1, best);
        figures.extend(self.has_clock().then(|| Figure::new("Time", clock(self.play.time_played()))));
        figures
    }

    fn marks(&self) -> Vec<Phrase> {
        let marks = [
            (self.play.save_failure().is_some(), Tone::Danger, "not saved"),
            (self.play.position().won && !self.has_ending(), Tone::Accent, "won"),
            (self.play.game().assisted, Tone::Muted, "assisted"),
        ];
        marks.into_iter().filter(|&(applies, ..)| applies).map(|(_, tone, text)| tone.say(text)).collect()
    }

    fn ending(&self, shared: &Shared) -> Card {
        let position @ Position { score, moves, won, over, .. } = self.play.position();
        let (variant, best) = (self.play.variant(), self.play.variant().manifest().best);
        let figures = [
            (best == Best::Score || *score != 0).then(|| (grouped(*score), "points")),
            Some((grouped(*moves), if *moves == 1 { "move" } else { "moves" })),
            Some((clock(self.play.time_played()), "played")),
        ];
        let mut card =
            Card::new(if *won { "You win!" } else { "Game over" }).pairs(figures.into_iter().flatten());
        match self.play.records().unassisted {
            record @ Some(_) if record == best.result(position) && !self.play.game().assisted => {
                card = card.text(Tone::Accent, "Your best result")
            }
            record => card = card.pairs(record.map(|record| (grouped(record), "best"))),
        }
        let next = variant.manifest().next.as_ref().filter(|_| *won && variant.next().is_some());
        let confirm = shared.keys.keys(Control::Click).last();
        let stay = if next.is_some() { Some(Key::Char(' ')) } else { confirm };
        let offers = [
            next.zip(confirm).map(|(option, key)| Offer::new(key, &format!("next {option}"))),
            stay.filter(|_| !over).map(|key| Offer::new(key, "keep playing")),
            shared.offer(Control::Undo, "undo").filter(|_| !won && self.play.can_undo()),
            shared.offer(Control::New, "new game"),
        ];
        card.offering(offers.into_iter().flatten())
    }

    fn question_card(&self, question: &Question) -> Card {
        match question {
            Question::Restart => {
                let fate = if self.play.id().is_some() {
                    "This one stays in the history."
                } else {
                    "This one is not kept."
                };
                Card::question("Start a new game?", fate, "new game", "keep playing")
            }
            Question::LeaveUnsaved => {
                Card::question("Leave this game?", "It is not saved.", "leave", "keep playing")
            }
            Question::Outdated(saved) => {
                let text = format!(
                    "Your unfinished game ({}) was played under older rules. Start a new game under the new rules?",
                    count(grouped(saved.moves), "move")
                );
                Card::question("The mod has changed", &text, "new game", "finish the old game")
            }
        }
    }

    fn hint_text(&self, shared: &Shared) -> Option<String> {
        let press = |control| {
            shared.keys.keys(control).next().map(|key| format!(" ({})", key_name(key))).unwrap_or_default()
        };
        self.assistant.task().filter(|&task| task == Task::Hint)?;
        Some(match self.assistant.hint() {
            None => "Thinking…".to_owned(),
            Some(Input::Move(direction)) => format!("Hint: {} {}", arrow(*direction), direction.name()),
            Some(Input::Click(_, Button::Left)) => {
                format!("Hint: click the marked cell{}", press(Control::Click))
            }
            Some(Input::Click(_, Button::Right)) => {
                format!("Hint: right-click the marked cell{}", press(Control::RightClick))
            }
            Some(Input::Action(name)) => {
                let action =
                    self.play.variant().manifest().actions.iter().find(|action| action.name == *name)?;
                format!("Hint: press {} ({name})", action.key)
            }
        })
    }

    fn offers(&self, shared: &Shared) -> Vec<Offer> {
        let (manifest, outline) = (self.play.variant().manifest(), self.play.script().outline());
        if self.assistant.task() == Some(Task::Play) {
            let speed = Offer::several("↑↓", &format!("speed {}", self.assistant.pace));
            return [
                Some(Offer::several("The bot", "is playing")),
                Some(speed),
                shared.offer(Control::Bot, "stop"),
            ]
            .into_iter()
            .flatten()
            .collect();
        }
        let arrows = directions(shared, Control::Move).into_iter().next();
        let arrows = arrows.map(|keys| Offer::several(&keys, if outline.arrows { "move" } else { "cursor" }));
        let actions = manifest
            .actions
            .iter()
            .map(|action| Offer::new(Key::Char(action.key), &shorten(&action.name, 12)));
        let controls = [
            (!outline.arrows, Control::Click, "click"),
            (!outline.arrows, Control::RightClick, "right-click"),
            (!self.log.is_empty(), Control::Log, "log"),
            (true, Control::Undo, "undo"),
            (self.play.can_redo(), Control::Redo, "redo"),
            (manifest.hints, Control::Hint, "hint"),
            (true, Control::New, "new"),
            (true, Control::Menu, "menu"),
            (true, Control::Quit, "quit"),
            (manifest.hints, Control::Bot, "bot"),
            (true, Control::Theme, "theme"),
            (true, Control::Help, "help"),
        ];
        let controls = controls
            .into_iter()
            .filter_map(|(applies, control, what)| shared.offer(control, what).filter(|_| applies));
        arrows.into_iter().chain(actions).chain(controls).collect()
    }

    pub(super) fn instructions(&self, shared: &Shared) -> Card {
        let (manifest, outline) = (self.play.variant().manifest(), self.play.script().outline());
        let group = |control, what: &str| (directions(shared, control).join(" "), what.to_owned());
        let mut keys = vec![group(
            Control::Move,
            if outline.arrows { "move, or drag with the mouse" } else { "move the cursor" },
        )];
        if outline.arrows && (outline.clicks || self.board.is_cropped()) {
            keys.push(group(Control::Cursor, if outline.clicks { "move the cursor" } else { "scroll" }));
        }
        if outline.clicks {
            keys.extend(explain(
                shared,
                &[(Control::Click, "click at the cursor"), (Control::RightClick, "right-click there")],
            ));
        }
        let meaning = |action: &Action| {
            if action.help.is_empty() { action.name.to_string() } else { action.help.clone() }
        };
        keys.extend(manifest.actions.iter().map(|action| (action.key.to_string(), meaning(action))));
        keys.extend(explain(
            shared,
            &[(Control::Undo, "undo"), (Control::Redo, "redo"), (Control::New, "new game")],
        ));
        if manifest.hints {
            keys.extend(explain(shared, &[(Control::Hint, "hint"), (Control::Bot, "let the bot play")]));
        }
        keys.extend(explain(shared, &[(Control::Log, "what the mod has printed"), (Control::Menu, "menu")]));
        let card = Card::new(&manifest.title).text(Tone::Plain, &manifest.description).gap();
        let card = card.pairs(keys).pairs(keys_everywhere(shared)).gap();
        let seed = self.play.game().seed;
        match (self.play.save_failure(), self.play.id()) {
            (Some(error), _) => card.text(Tone::Danger, format!("Not saved: {}", error.summary())),
            (None, Some(id)) => {
                card.text(Tone::Muted, format!("Game {id}, seed {seed}. Every turn is saved."))
            }
            (None, None) => card.text(Tone::Muted, format!("Seed {seed}. Every turn is saved.")),
        }
    }
}

/// Each set of four keys for `control`, like "←↑↓→" or "wasd".
fn directions(shared: &Shared, control: fn(Direction) -> Control) -> Vec<String> {
    use Direction::{Down, Left, Right, Up};
    let set = |nth| {
        let keys = [Up, Left, Down, Right]
            .map(|direction| shared.keys.keys(control(direction)).nth(nth).map(key_name));
        let keys: Vec<String> = keys.into_iter().collect::<Option<_>>()?;
        Some(match keys.concat().as_str() {
            "↑←↓→" => "←↑↓→".to_owned(),
            "shift+↑shift+←shift+↓shift+→" => "shift+←↑↓→".to_owned(),
            "khjl" => "hjkl".to_owned(),
            letters if letters.chars().count() == 4 => letters.to_owned(),
            _ => keys.join("/"),
        })
    };
    (0..).map_while(set).collect()
}
