//! What a review adds to a replay: a chart under the board, a list beside it, and the keys for the mistakes.

use ratatui::layout::{Alignment, Rect};

use super::ViewerAction;
use super::coach::{Coach, Progress, step_before};
use super::timeline::Timeline;
use super::{chart, sidebar, words};
use crate::bot::review::{Basis, Review, Severity};
use crate::engine::{Direction, Shape};
use crate::native::config::{Control, Key};
use crate::text::grouped;
use crate::tui::keymap::KeyCommand;
use crate::tui::keymap::KeySource::IfFree;
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, StyledText, Tone, centred, split_bottom};
use crate::tui::widgets::{Jump, Selection};

/// The chart takes one in so many of the rows, within limits.
const ROWS_FOR_CHART_ROW: u16 = 5;
const FEWEST_CHART_ROWS: u16 = 2;
const MOST_CHART_ROWS: u16 = 12;
/// The same for the sidebar and the columns, in a window that is large enough to have one.
const COLUMNS_FOR_SIDEBAR_COLUMN: u16 = 5;
const NARROWEST_SIDEBAR: u16 = 27;
const WIDEST_SIDEBAR: u16 = 36;
const WINDOW_FOR_SIDEBAR: (u16, u16) = (72, 16);
const WIDEST_PROGRESS_BAR: u16 = 40;

/// What the review takes from the window.
#[derive(Clone, Copy, Default)]
pub struct Shares {
    pub sidebar_columns: u16,
    pub chart_rows: u16,
}

/// A review on the screen.
pub struct ReviewPage {
    pub coach: Coach,
    has_chart: bool,
    list: Selection,
    /// They are settled once for each size of window, so that the board stays where it is.
    shares: Option<(Rect, Shares)>,
}

impl ReviewPage {
    /// Whether there will be a chart has to be known from the start, to leave room for it.
    pub fn new(coach: Coach, has_chart: bool) -> Self {
        Self { coach, has_chart, list: Selection::default(), shares: None }
    }

    /// The most that the review can take of `window` and leave `is_enough` for the board.
    pub fn shares(&mut self, window: Rect, is_enough: impl Fn(Shares) -> bool) -> Shares {
        if let Some((_, shares)) = self.shares.filter(|&(known, _)| known == window) {
            return shares;
        }
        let rows = (window.height / ROWS_FOR_CHART_ROW).min(MOST_CHART_ROWS);
        let (most_rows, fewest_rows) =
            if self.has_chart && rows >= FEWEST_CHART_ROWS { (rows, FEWEST_CHART_ROWS) } else { (0, 0) };
        let has_sidebar = window.width >= WINDOW_FOR_SIDEBAR.0 && window.height >= WINDOW_FOR_SIDEBAR.1;
        let columns = (window.width / COLUMNS_FOR_SIDEBAR_COLUMN).clamp(NARROWEST_SIDEBAR, WIDEST_SIDEBAR);
        let columns = if has_sidebar { columns } else { 0 };
        let wishes =
            [(columns, most_rows), (columns, fewest_rows), (0, most_rows), (0, fewest_rows), (columns, 0)];
        let wishes = wishes.map(|(sidebar_columns, chart_rows)| Shares { sidebar_columns, chart_rows });
        let shares = wishes.into_iter().find(|&shares| is_enough(shares)).unwrap_or_default();
        (self.shares, self.list) = (Some((window, shares)), Selection::default());
        shares
    }

    /// The commands that go from `step` to other mistakes. The first has the keys for up and down.
    pub fn commands(&self, step: usize) -> [KeyCommand<ViewerAction>; 2] {
        let mistakes = self.coach.mistakes();
        let blunders =
            mistakes.iter().filter(|mistake| mistake.severity == Severity::Blunder).map(step_before);
        let next_blunder = blunders.clone().find(|&later| later > step).or(blunders.clone().next());
        [
            KeyCommand::new("the mistake before, or the next")
                .bound(Control::Move(Direction::Up), self.neighbour(step, Direction::Up))
                .bound(Control::Move(Direction::Down), self.neighbour(step, Direction::Down))
                .footer_essential("mistakes")
                .footer_only_if(!mistakes.is_empty()),
            KeyCommand::new("the next blunder")
                .on([IfFree(Key::Char('b'))], ViewerAction::GoTo(next_blunder.unwrap_or(step)))
                .footer("blunder")
                .footer_only_if(next_blunder.is_some()),
        ]
    }

    /// To the nearest mistake that way in the list, if there is one.
    fn neighbour(&self, step: usize, way: Direction) -> ViewerAction {
        let mut steps = self.coach.mistakes().iter().map(step_before);
        let found =
            if way == Direction::Up { steps.rfind(|&at| at < step) } else { steps.find(|&at| at > step) };
        ViewerAction::GoTo(found.unwrap_or(step))
    }

    /// What the wheel, or a click in the list, asks for.
    pub fn action_for(&self, mouse: Mouse, step: usize) -> Option<ViewerAction> {
        let mistakes = self.coach.mistakes();
        Some(match self.list.jump_for(mouse, mistakes.len())? {
            Jump::To(index) => ViewerAction::GoTo(step_before(&mistakes[index])),
            Jump::Items(..0) | Jump::Pages(..0) => self.neighbour(step, Direction::Up),
            Jump::Items(_) | Jump::Pages(_) => self.neighbour(step, Direction::Down),
        })
    }

    /// Draws the sidebar in `side`, and in `caption` and `timeline` what stands under the board.
    pub fn draw(
        &mut self,
        canvas: &mut Canvas,
        [side, caption]: [Rect; 2],
        timeline: &Timeline,
        step: usize,
        shape: Shape,
    ) {
        if !side.is_empty() {
            sidebar::draw(canvas, side, &self.coach, &mut self.list, step, shape);
        }
        let [plot, _] = split_bottom(timeline.area, 1);
        timeline.draw_bar(canvas, step, self.coach.mistakes(), Tone::Plain);
        if let Some(progress) = self.coach.progress() {
            return draw_progress(canvas, caption, plot, progress);
        }
        let Some(review) = &self.coach.review else { return };
        let remark = match self.coach.mistake_from(step) {
            Some(mistake) => words::caption(mistake, shape, caption.width, side.is_empty()),
            None if side.is_empty() && self.coach.reservation.is_some() => {
                Tone::Plain.text(review.headline()).and(Tone::Muted, ", last turns left out")
            }
            None if side.is_empty() => Tone::Plain.text(review.headline()),
            None => StyledText::default(),
        };
        let title = Tone::Muted.text(chart_title(review, step));
        let is_charted = !plot.is_empty() && !review.outlooks.is_empty();
        if is_charted {
            chart::draw(canvas, timeline, review, step);
        }
        if is_charted && title.width() + remark.width() + 1 < caption.width {
            canvas.print(caption, Alignment::Left, &title);
            canvas.print(caption, Alignment::Right, &remark);
        } else {
            canvas.print(caption, Alignment::Center, &remark);
        }
    }
}

fn chart_title(review: &Review, step: usize) -> String {
    match (&review.basis, review.outlooks.get(step)) {
        (Basis::Solved { .. }, Some(outlook)) => format!("MOVES TO GO {}", grouped(outlook.to_come as i64)),
        (Basis::Solved { .. }, None) => "MOVES TO GO".to_owned(),
        (Basis::Learned, _) => "PROSPECTS".to_owned(),
        _ => "SCORE".to_owned(),
    }
}

fn draw_progress(canvas: &mut Canvas, caption: Rect, plot: Rect, percent: Progress) {
    let words = Tone::Plain.text("Judging the moves… ").and(Tone::Strong, format!("{percent:>2}%"));
    if plot.is_empty() {
        return canvas.print(caption, Alignment::Center, &words);
    }
    canvas.fill(plot, canvas.palette.panel);
    let place = centred(plot, WIDEST_PROGRESS_BAR, 2);
    let done = place.width * percent.min(100) / 100;
    let bar =
        Tone::Accent.text("━".repeat(done.into())).and(Tone::Muted, "─".repeat((place.width - done).into()));
    canvas.print_lines(place, Alignment::Center, &[words, bar]);
}
