//! Draws a replay, with its review if it has one.

use ratatui::layout::Rect;

use super::review_page::Shares;
use super::timeline::Timeline;
use super::{Viewer, ViewerAction};
use crate::bot::review::Mistake;
use crate::engine::{Input, Rules};
use crate::play::Replay;
use crate::session::Scene;
use crate::text::grouped;
use crate::tui::board::Highlights;
use crate::tui::keymap::Keymap;
use crate::tui::paint::{Canvas, Tone, padded, split_bottom};
use crate::tui::screens::board_page::BoardPage;
use crate::tui::shared::Shared;
use crate::tui::widgets::{Stat, draw_footer};

/// In a window with fewer rows there is no bar, and a review has no row for the keys.
const ROWS_FOR_BAR: u16 = 10;
const BAR_MARGIN: u16 = 2;
/// A sidebar pushes the board to the left, where the arrows of a better move need so many columns.
const INDENT: u16 = 2;

/// Draws the whole screen.
pub fn draw(viewer: &mut Viewer, canvas: &mut Canvas, keymap: &Keymap<ViewerAction>, shared: &Shared) {
    let footer =
        if viewer.review.is_some() { draw_review(viewer, canvas) } else { draw_replay(viewer, canvas) };
    let prompt = format!("Go to turn {}_", viewer.typed);
    let notice = if viewer.typed.is_empty() { shared.notice.as_deref() } else { Some(prompt.as_str()) };
    draw_footer(canvas, footer, notice, &keymap.footer());
}

/// This and the next return the row for the keys.
fn draw_replay(viewer: &mut Viewer, canvas: &mut Canvas) -> Rect {
    let [area, bar] = split_bottom(canvas.area(), bar_rows(canvas.area()));
    viewer.timeline = Timeline { area: padded(bar, BAR_MARGIN), last_step: viewer.replay.last_step() };
    viewer.timeline.draw_bar(canvas, viewer.replay.step(), &[], Tone::Accent);
    let scene = viewer.board.scene().clone();
    let mut page = page(&viewer.replay, &scene, None);
    page.stats.push(Stat::new("Speed", &viewer.pace));
    page.badges.insert(0, Tone::Accent.text(if viewer.is_playing { "replay" } else { "replay, paused" }));
    page.draw(canvas, area, &mut viewer.board, &mut viewer.panel)
}

fn draw_review(viewer: &mut Viewer, canvas: &mut Canvas) -> Rect {
    let Viewer { replay, board, panel, review: Some(review), .. } = viewer else { return Rect::ZERO };
    let (window, step) = (canvas.area(), replay.step());
    let mistake = review.coach.mistake_from(step).filter(|_| !viewer.is_playing).cloned();
    let scene = board.scene().clone();
    let mut page = page(replay, &scene, mistake.as_ref());
    if viewer.is_playing {
        page.badges.insert(0, Tone::Accent.text(format!("playing {}", viewer.pace)));
    }
    let [body, footer] = split_bottom(window, bar_rows(window));
    let parts = |shares: Shares| {
        let [above, below] = split_bottom(body, shares.chart_rows + bar_rows(window));
        let indent = if shares.sidebar_columns > 0 { INDENT } else { 0 };
        [Rect { x: indent, width: above.width - shares.sidebar_columns - indent, ..above }, below]
    };
    let shares = review.shares(window, |shares| page.fits_whole(canvas, parts(shares)[0], board));
    let [area, below] = parts(shares);
    page.message.take_if(|_| shares.sidebar_columns > 0);
    // The row that the page keeps for keys is the caption's, and a long status line may need all of the one above.
    let caption = Rect { x: 0, width: window.width, ..page.draw(canvas, area, board, panel) };
    let side =
        Rect { x: area.right(), width: shares.sidebar_columns, height: caption.y.saturating_sub(1), ..area };
    viewer.timeline = Timeline { area: padded(below, BAR_MARGIN), last_step: replay.last_step() };
    let shape = replay.script().input_kinds().shape;
    review.draw(canvas, [side, padded(caption, BAR_MARGIN)], &viewer.timeline, step, shape);
    footer
}

fn bar_rows(window: Rect) -> u16 {
    (window.height >= ROWS_FOR_BAR).into()
}

/// Before a mistake, it shows that and the better move in place of the last one.
fn page<'a>(replay: &'a Replay, scene: &'a Scene, mistake: Option<&'a Mistake>) -> BoardPage<'a> {
    let (turn, variant) = (replay.turn(), replay.script().variant());
    let mut figures =
        Stat::of(turn.position.score, turn.position.moves, turn.gained, variant.manifest().best);
    let aside = Tone::Muted.text(format!("of {}", grouped(replay.last_step() as i64)));
    figures.insert(1, Stat { aside, ..Stat::new("Turn", grouped(replay.step() as i64)) });
    let last_input = turn.input.as_ref().filter(|_| mistake.is_none());
    BoardPage {
        variant,
        scene,
        stats: figures,
        badges: Vec::from_iter(last_input.map(|input| Tone::Muted.text(input))),
        ending: None,
        highlights: match mistake {
            Some(mistake) => Highlights { hint: Some(mistake.better.clone()), ..marks_of(&mistake.played) },
            None => last_input.map(marks_of).unwrap_or_default(),
        },
        message: mistake.and_then(|mistake| mistake.why.as_deref()),
        is_untouched: false,
        is_playable: false,
        keypad: None,
    }
}

/// Shows where `input` was made.
fn marks_of(input: &Input) -> Highlights {
    let (cursor, selection) = match *input {
        Input::Click(spot, _) => (Some(spot), None),
        Input::Drag(from, to, _) => (Some(to.into()), Some((from, to))),
        Input::Write { cell, .. } => (Some(cell.into()), None),
        Input::Move(_) | Input::Action(_) => (None, None),
    };
    Highlights { cursor, selection, hint: None }
}
