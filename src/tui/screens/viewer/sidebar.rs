//! The column beside a review's board: the outcome, the list of mistakes, and what they were judged by.

use ratatui::layout::{Alignment, Margin, Rect};

use super::coach::Coach;
use super::words::{input_name, sign, tone};
use crate::bot::review::{Mistake, Review, Severity};
use crate::engine::Shape;
use crate::text::{count, grouped};
use crate::tui::paint::{Canvas, StyledText, Tone, padded, split_bottom, split_top};
use crate::tui::widgets::Selection;

/// The explanation gives way unless the list has so many rows, or all that it needs.
const FEWEST_LIST_ROWS: usize = 4;
/// The columns for a turn's number in the list.
const NUMBER_WIDTH: usize = 4;

/// Draws it for a replay that stands at `step`.
pub fn draw(canvas: &mut Canvas, area: Rect, coach: &Coach, list: &mut Selection, step: usize, shape: Shape) {
    canvas.fill(area, canvas.palette.panel);
    let inside = area.inner(Margin::new(1, 1));
    let width = padded(inside, 1).width;
    let mut above = vec![Tone::Accent.text("Review")];
    above.extend(coach.review.iter().flat_map(|review| outcome(review, width)));
    above.push(StyledText::default());
    let [top, mut rest] = split_top(inside, above.len() as u16);
    canvas.print_lines(padded(top, 1), Alignment::Left, &above);

    let mistakes = coach.mistakes();
    let remarks = [
        (Tone::Muted, coach.progress().map(|_| "You can go through the game meanwhile.".to_owned())),
        (Tone::Muted, coach.reservation.clone()),
        (Tone::Plain, coach.mistake_from(step).map(Mistake::blame)),
        (Tone::Plain, coach.mistake_from(step).and_then(|mistake| mistake.why.clone())),
        (Tone::Muted, coach.review.as_ref().and_then(Review::explanation)),
    ];
    for lines in remarks.into_iter().filter_map(|(tone, remark)| Some(tone.wrap(&remark?, width))) {
        if lines.len() + mistakes.len().min(FEWEST_LIST_ROWS) >= rest.height.into() {
            continue;
        }
        let place;
        if mistakes.is_empty() {
            [place, rest] = split_top(rest, lines.len() as u16 + 1);
            canvas.print_lines(padded(place, 1), Alignment::Left, &lines);
        } else {
            [rest, place] = split_bottom(rest, lines.len() as u16 + 1);
            canvas.print_lines(padded(split_top(place, 1)[1], 1), Alignment::Left, &lines);
        }
    }
    if !mistakes.is_empty() {
        list.index = coach.next_from(step).min(mistakes.len() - 1);
        let is_at_one = coach.mistake_from(step).is_some();
        list.draw_list(canvas, rest, mistakes.len(), is_at_one, |index| row(&mistakes[index], shape));
    }
}

/// The tallies are also the key to the signs.
fn outcome(review: &Review, width: u16) -> Vec<StyledText> {
    if review.mistakes.is_empty() {
        return Tone::Strong.wrap(&review.headline(), width);
    }
    let tally = |severity| {
        Some(tone(severity).text(sign(severity)).and(Tone::Plain, format!(" {}", review.tally(severity)?)))
    };
    Severity::ALL.into_iter().filter_map(tally).collect()
}

fn row(mistake: &Mistake, shape: Shape) -> [StyledText; 2] {
    let turn = format!(" {:>NUMBER_WIDTH$}", grouped(mistake.step as i64));
    let detail = match mistake.wasted {
        Some(moves) => format!("+{}", count(grouped(moves), "move")),
        None => input_name(&mistake.played, shape),
    };
    [tone(mistake.severity).text(sign(mistake.severity)).and(Tone::Plain, turn), Tone::Muted.text(detail)]
}
