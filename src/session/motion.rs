//! The motion of the last input as timed steps, and the pace at which the bot or a replay plays.
//!
//! Nothing here reads a clock. Times are durations since any fixed moment, and come from the caller.

use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Label, Scene, Sprite};
use crate::engine::{Cell, Direction, Frame, Input, Motion, Rules, TickPace, TileEvent};
use crate::script::Script;

/// How long tiles slide, and then how long cells change, at the usual speed.
const SLIDE_TIME: Duration = Duration::from_millis(100);
const CHANGE_TIME: Duration = Duration::from_millis(120);
/// The longest that all frames of one input take at the usual speed.
const LONGEST_ANIMATION: Duration = Duration::from_secs(3);
/// A mod's frames are skipped rather than shown for less than this, which is two refreshes of a usual screen.
const SHORTEST_STEP: Duration = Duration::from_micros(33_334);
/// The paces to choose from, in turns a second. The last stands for "as fast as possible".
const TURNS_A_SECOND: [u32; 8] = [1, 2, 4, 8, 15, 30, 60, 1000];
/// The same for a game with ticks, as multiples of its own speed.
const SPEED_FACTORS: [f32; TURNS_A_SECOND.len()] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 1000.0];
const FIRST_PACE: usize = 2;

/// Gives the steps of one input, one at a time. There is one for each `game:frame()`, and one to the end.
///
/// The mod is asked how a frame looks only when its turn comes, so a long cascade does not delay the next input.
pub(super) struct Animation {
    /// Where the latest step ends.
    shown: Arc<Scene>,
    end: Arc<Scene>,
    /// The frames that are still to come before the last step.
    frames: VecDeque<Frame>,
    /// What happens in the last step. It is `None` once that step has been given.
    last_events: Option<Vec<TileEvent>>,
    has_frames: bool,
    speed: f32,
    deadline: Duration,
    due: Option<Duration>,
}

impl Animation {
    /// Animates `motion` from `before` to `after`, starting `now`. A `speed` of 1 is the usual one.
    pub fn new(before: Arc<Scene>, after: Arc<Scene>, motion: &Motion, speed: f32, now: Duration) -> Self {
        let mut frames = VecDeque::from(motion.frames.clone());
        let last_events = frames.pop_back().map_or_else(|| motion.events.clone(), |last| last.events);
        Self {
            due: before.has_same_grid(&after).then_some(now),
            shown: before,
            end: after,
            frames,
            last_events: Some(last_events),
            has_frames: !motion.frames.is_empty(),
            speed,
            deadline: now + LONGEST_ANIMATION.div_f32(speed),
        }
    }

    /// When to call [`next_step`](Self::next_step) again, or `None` if there is nothing to wait for.
    ///
    /// If the mod made frames, the end of the last step is waited for too, so that a result is not told early.
    pub fn due(&self) -> Option<Duration> {
        self.due
    }

    /// The next step, if one is due.
    pub fn next_step(&mut self, script: &Script, now: Duration) -> Option<Arc<Step>> {
        self.due.take_if(|due| *due <= now)?;
        let step = self.step(script, self.deadline.saturating_sub(now))?;
        self.due = self.has_frames.then(|| now + step.slide_time + step.change_time);
        self.shown = step.after.clone();
        Some(Arc::new(step))
    }

    fn step(&mut self, script: &Script, time_left: Duration) -> Option<Step> {
        let affordable = time_left.div_duration_f32(SHORTEST_STEP).max(1.0) as usize;
        let skipped = self.frames.len() / affordable;
        self.frames.drain(..skipped);
        // The events of a frame only make sense right after the frame before it.
        let mut has_skipped = skipped > 0;
        if let Some(Frame { events, position }) = self.frames.pop_front() {
            let (scene, drawn) = Scene::with_cursor(script, &position, self.end.cursor);
            // A frame whose hooks have failed could show what they hide.
            if drawn.is_ok() && scene.has_same_grid(&self.shown) {
                let events = if has_skipped { &[][..] } else { &events };
                let share = (time_left / (self.frames.len() as u32 + 1)).max(SHORTEST_STEP);
                let step = Step::new(self.shown.clone(), Arc::new(scene), events, self.speed);
                return Some(step.into_frame(share, self.speed));
            }
            self.frames.clear();
            has_skipped = true;
        }
        let events = self.last_events.take()?;
        let events = if has_skipped { &[][..] } else { &events };
        let mut step = Step::new(self.shown.clone(), self.end.clone(), events, self.speed);
        // A player who is racing the ticks has to see at once what is where.
        if script.input_kinds().ticks && !self.has_frames {
            step.change_time = Duration::ZERO;
        }
        Some(step)
    }
}

/// The player's animation speed, raised so that tiles have slid before the next tick.
pub(super) fn speed_for_ticks(speed: Option<f32>, pace: TickPace) -> Option<f32> {
    speed.map(|speed| speed.max(SLIDE_TIME.div_duration_f32(pace.duration())))
}

/// The way from one scene to the next: first tiles slide, then the cells that look different change.
///
/// It compares sprites rather than tiles, so it shows no change that the mod hides.
#[derive(Debug)]
pub struct Step {
    /// The scene that it starts from.
    pub before: Arc<Scene>,
    /// The scene that it ends at.
    pub after: Arc<Scene>,
    /// The slides that the player may see.
    pub slides: Vec<Slide>,
    /// What stays on each cell while tiles slide, row by row.
    pub resting: Vec<Sprite>,
    /// What is on each cell once they have arrived, and before it changes.
    pub arrived: Vec<Sprite>,
    /// The cells in which tiles merge.
    pub merges: Vec<Cell>,
    /// The cell that a large board should scroll to, if only one or two tiles move.
    pub follow: Option<Cell>,
    /// How long the tiles slide. It is zero if none does.
    pub slide_time: Duration,
    /// How long the cells change after that.
    pub change_time: Duration,
    /// Whether tiles slow down as they arrive. They do not if another step may carry them further.
    pub is_eased: bool,
}

/// A tile's way from one scene to the next.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Slide {
    /// Where it starts.
    pub from: Cell,
    /// Where it ends.
    pub to: Cell,
}

impl Step {
    fn new(before: Arc<Scene>, after: Arc<Scene>, events: &[TileEvent], speed: f32) -> Self {
        let (size, visible) = (after.size, visible_events(&before, &after, events));
        let (mut slides, mut merges, mut filled) = (Vec::new(), Vec::new(), FxHashSet::default());
        for &event in &visible {
            match event {
                TileEvent::Slid { from, to } => slides.push(Slide { from, to }),
                TileEvent::Merged(cell) => merges.push(cell),
                TileEvent::Appeared(cell) => drop(filled.insert(cell)),
                TileEvent::Vanished { .. } => {}
            }
        }
        filled.extend(slides.iter().map(|slide| slide.to).chain(merges.iter().copied()));

        let mut resting = before.tiles.clone();
        for &Slide { from, .. } in &slides {
            let left_behind = if filled.contains(&from) { &after.style.empty } else { after.tile(from) };
            resting[size.index(from)] = left_behind.clone();
        }
        let mut arrived = resting.clone();
        for slide in &slides {
            arrived[size.index(slide.to)] = before.tile(slide.from).clone();
        }
        merges.retain(|&cell| arrived[size.index(cell)] != *after.tile(cell));

        let time = |usual: Duration, is_needed| if is_needed { usual.div_f32(speed) } else { Duration::ZERO };
        Self {
            slide_time: time(SLIDE_TIME, !slides.is_empty()),
            change_time: time(CHANGE_TIME, arrived != after.tiles),
            follow: cell_to_follow(&visible),
            is_eased: true,
            before,
            after,
            slides,
            resting,
            arrived,
            merges,
        }
    }

    /// Makes it a step that others follow, and that takes at most `longest`. With nothing to see, it is a pause.
    fn into_frame(mut self, longest: Duration, speed: f32) -> Self {
        if (self.slide_time + self.change_time).is_zero() {
            self.change_time = CHANGE_TIME.div_f32(speed);
        }
        let scale = longest.div_duration_f32(self.slide_time + self.change_time).min(1.0);
        Self {
            slide_time: self.slide_time.mul_f32(scale),
            change_time: self.change_time.mul_f32(scale),
            is_eased: false,
            ..self
        }
    }
}

/// The events between two scenes that the player may see. It leaves out any that would reveal what a mod hides,
/// as under fog.
pub(super) fn visible_events(before: &Scene, after: &Scene, events: &[TileEvent]) -> Vec<TileEvent> {
    if events.is_empty() || !before.has_same_grid(after) {
        return Vec::new();
    }
    // A tile is covered if it looks like an empty cell.
    let covers: FxHashSet<&Sprite> = empty_sprites(before).chain(empty_sprites(after)).collect();
    let shows = |scene: &Scene, cell: Cell| {
        !scene.is_hole(cell) && (scene.is_empty(cell) || !covers.contains(scene.tile(cell)))
    };
    let is_uncovered = |event: &TileEvent| match *event {
        TileEvent::Slid { from, to } => shows(before, from) && shows(after, to),
        TileEvent::Vanished { from, .. } => shows(before, from),
        TileEvent::Merged(cell) | TileEvent::Appeared(cell) => shows(after, cell),
    };
    let mut visible: Vec<_> = events.iter().copied().filter(is_uncovered).collect();

    // A tile is also hidden among tiles that look the same, like face-down cards, unless they show their numbers.
    let blends_in = |from: Cell, at: Cell| {
        let sprite = before.tile(from);
        let has_number = sprite.art.is_none() && matches!(sprite.label, Label::Number(_));
        !has_number && sprite == before.tile(at) && sprite == after.tile(at)
    };
    let is_any_slide_seen =
        visible.iter().any(|event| matches!(*event, TileEvent::Slid { from, to } if !blends_in(from, to)));
    visible.retain(|event| match *event {
        // The middle of a long piece looks unchanged, but has to move with its ends.
        TileEvent::Slid { from, to } => {
            is_any_slide_seen
                && (before.tile(from).is_joined() || !blends_in(from, to) || !blends_in(from, from))
        }
        TileEvent::Merged(cell) | TileEvent::Appeared(cell) => is_any_slide_seen || !blends_in(cell, cell),
        TileEvent::Vanished { .. } => true,
    });
    visible
}

fn empty_sprites(scene: &Scene) -> impl Iterator<Item = &Sprite> {
    scene.size.cells().filter(|&cell| scene.is_empty(cell)).map(|cell| scene.tile(cell))
}

/// The cell that a large board should scroll to. When only one or two tiles move, the player is looking at them.
pub(super) fn cell_to_follow(events: &[TileEvent]) -> Option<Cell> {
    match *events {
        [TileEvent::Slid { to, .. }] | [TileEvent::Slid { to, .. }, TileEvent::Slid { .. }] => Some(to),
        _ => None,
    }
}

/// How fast the bot or a replay plays. It is displayed like "4/s", or in a game with ticks like "2x".
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// An index into [`TURNS_A_SECOND`].
    level: usize,
    last_turn: Duration,
    /// In a game with ticks: the wait before the next turn, at the game's own speed.
    own_wait: Option<Duration>,
    /// How much of the wait for the next tick has gone to other inputs.
    waited: Duration,
}

impl Pace {
    /// Makes it one level faster for `Up`, and one slower for any other direction.
    pub fn change(&mut self, direction: Direction) {
        let by = if direction == Direction::Up { 1 } else { -1 };
        self.level = self.level.saturating_add_signed(by).min(TURNS_A_SECOND.len() - 1);
    }

    /// When the next turn is due.
    pub fn due(&self) -> Duration {
        self.last_turn + self.interval()
    }

    /// Starts the wait for the next turn.
    pub fn note_turn(&mut self, now: Duration) {
        self.last_turn = now;
    }

    /// Times `next`, in a game whose ticks come at `ticks`: a tick at its time, and any other input after `gap`.
    pub(super) fn plan(&mut self, next: &Input, ticks: Option<TickPace>, gap: Duration) {
        self.own_wait = ticks.map(|pace| {
            if *next == Input::Tick {
                return pace.duration().saturating_sub(std::mem::take(&mut self.waited));
            }
            self.waited += gap;
            gap
        });
    }

    /// Forgets what was planned, and says whether the game has `ticks`.
    pub(super) fn restart(&mut self, ticks: Option<TickPace>) {
        (self.own_wait, self.waited) = (ticks.map(TickPace::duration), Duration::ZERO);
    }

    /// The player's animation speed, raised so that each turn's animation ends before the next turn.
    pub fn animation(&self, speed: Option<f32>) -> Option<f32> {
        let interval = self.interval().max(Duration::from_millis(1));
        speed.map(|speed| speed.max((SLIDE_TIME + CHANGE_TIME).div_duration_f32(interval)))
    }

    fn interval(&self) -> Duration {
        match self.own_wait {
            Some(wait) => wait.div_f64(SPEED_FACTORS[self.level].into()),
            None => Duration::from_secs(1) / TURNS_A_SECOND[self.level],
        }
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self { level: FIRST_PACE, last_turn: Duration::ZERO, own_wait: None, waited: Duration::ZERO }
    }
}

impl Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match TURNS_A_SECOND.get(self.level + 1) {
            Some(_) if self.own_wait.is_some() => write!(f, "{}x", SPEED_FACTORS[self.level]),
            Some(_) => write!(f, "{}/s", TURNS_A_SECOND[self.level]),
            None => f.write_str("max"),
        }
    }
}

impl Serialize for Pace {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
