//! Slides and merges the tiles of one line.

use super::{Piece, Position};
use crate::diagnostic::Result;

/// The part of the rules that a slide needs. `game` is always the position from before the slide.
pub trait Sliding {
    /// Whether `piece` stays where it is and blocks other tiles.
    fn is_wall(&self, piece: Piece, game: &Position) -> Result<bool>;
    /// What `sliding` and `ahead` become, or `None` if they do not merge.
    fn merge(&self, sliding: Piece, ahead: Piece, game: &Position) -> Result<Option<Merge>>;
    /// Whether the slide should call [`merge_run`](Self::merge_run) instead of [`merge`](Self::merge).
    fn merges_runs(&self) -> bool;
    /// How many of the leading tiles of `run` merge (at least two), and what they become.
    fn merge_run(&self, run: &[Piece], game: &Position) -> Result<Option<(usize, Merge)>>;
}

/// What merging tiles become, and the points for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// The new tile, or [`Piece::NONE`] if the tiles vanish.
    pub piece: Piece,
    /// What is added to the score.
    pub points: i64,
}

/// The settings of one slide.
#[derive(Clone, Copy, Debug)]
pub struct Slide {
    /// The most cells that a tile may travel. Merging into a tile counts as one step.
    pub steps: usize,
    /// Whether tiles may merge.
    pub merge: bool,
}

impl Default for Slide {
    fn default() -> Self {
        Self { steps: usize::MAX, merge: true }
    }
}

/// Slides `line` towards its start.
///
/// For each tile that moves, `travelled` gets its old index, its new index, and the merge if it ends in one.
pub fn slide_line(
    line: &mut [Piece],
    how: Slide,
    rules: &impl Sliding,
    game: &Position,
    travelled: impl FnMut(usize, usize, Option<Merge>),
) -> Result<()> {
    if how.merge && rules.merges_runs() {
        slide_by_runs(line, rules, game, travelled)
    } else {
        slide_by_pairs(line, how, rules, game, travelled)
    }
}

fn slide_by_pairs(
    line: &mut [Piece],
    how: Slide,
    rules: &impl Sliding,
    game: &Position,
    mut travelled: impl FnMut(usize, usize, Option<Merge>),
) -> Result<()> {
    let mut first_free = 0;
    // The tile just before `first_free`, while it may still merge.
    let mut ahead: Option<usize> = None;
    for from in 0..line.len() {
        let piece = line[from];
        if piece == Piece::NONE {
            continue;
        }
        if rules.is_wall(piece, game)? {
            (first_free, ahead) = (from + 1, None);
            continue;
        }
        line[from] = Piece::NONE;
        if let Some(to) = ahead.filter(|to| how.merge && from - to <= how.steps)
            && let Some(merged) = rules.merge(piece, line[to], game)?
        {
            line[to] = merged.piece;
            (first_free, ahead) = (to + usize::from(merged.piece != Piece::NONE), None);
            travelled(from, to, Some(merged));
        } else {
            let to = first_free.max(from.saturating_sub(how.steps));
            line[to] = piece;
            (first_free, ahead) = (to + 1, Some(to));
            if to != from {
                travelled(from, to, None);
            }
        }
    }
    Ok(())
}

fn slide_by_runs(
    line: &mut [Piece],
    rules: &impl Sliding,
    game: &Position,
    mut travelled: impl FnMut(usize, usize, Option<Merge>),
) -> Result<()> {
    let mut start = 0;
    while start < line.len() {
        // The tiles up to the next wall are lifted off the line, and then put down from its start.
        let (mut places, mut run, mut end) = (Vec::new(), Vec::new(), start);
        while end < line.len() && (line[end] == Piece::NONE || !rules.is_wall(line[end], game)?) {
            if line[end] != Piece::NONE {
                places.push(end);
                run.push(std::mem::take(&mut line[end]));
            }
            end += 1;
        }
        let (mut leader, mut to) = (0, start);
        while leader < run.len() {
            let merged = if run.len() - leader > 1 { rules.merge_run(&run[leader..], game)? } else { None };
            line[to] = run[leader];
            if places[leader] != to {
                travelled(places[leader], to, None);
            }
            if let Some((count, merge)) = merged {
                // The new tile appears only when the last tile of the run arrives.
                for &from in &places[leader + 1..leader + count - 1] {
                    travelled(from, to, Some(Merge { piece: run[leader], points: 0 }));
                }
                travelled(places[leader + count - 1], to, Some(merge));
                line[to] = merge.piece;
            }
            leader += merged.map_or(1, |(count, _)| count);
            to += usize::from(line[to] != Piece::NONE);
        }
        start = end + 1;
    }
    Ok(())
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::engine::{Board, Dice};

    pub fn position(board: &str) -> Position {
        Position::new(board.parse().unwrap(), Dice::default())
    }

    /// Equal tiles add up, opposite ones vanish, and -1 is a wall.
    pub struct Adding;

    impl Sliding for Adding {
        fn is_wall(&self, piece: Piece, _: &Position) -> Result<bool> {
            Ok(piece.tile == -1)
        }

        fn merge(&self, sliding: Piece, ahead: Piece, _: &Position) -> Result<Option<Merge>> {
            let sum = sliding.tile + ahead.tile;
            Ok((sliding.tile.abs() == ahead.tile.abs())
                .then_some(Merge { piece: Piece::plain(sum), points: sum }))
        }

        fn merges_runs(&self) -> bool {
            false
        }

        fn merge_run(&self, _: &[Piece], _: &Position) -> Result<Option<(usize, Merge)>> {
            Ok(None)
        }
    }

    /// The line after the slide, and each travel as "from>to", with a "+" for a merge.
    fn slid(line: &str, how: Slide) -> (String, String) {
        let game = position(line);
        let mut pieces: Vec<Piece> = game.board.size().cells().map(|cell| game.board.piece(cell)).collect();
        let mut travels = Vec::new();
        slide_line(&mut pieces, how, &Adding, &game, |from, to, merge| {
            travels.push(format!("{from}>{to}{}", if merge.is_some() { "+" } else { "" }));
        })
        .unwrap();
        (Board::from_rows(&[pieces]).unwrap().to_string(), travels.join(" "))
    }

    #[track_caller]
    fn all_slide(how: Slide, cases: &[(&str, &str, &str)]) {
        for &(before, after, travels) in cases {
            assert_eq!(slid(before, how), (after.to_owned(), travels.to_owned()), "{before}");
        }
    }

    #[test]
    fn the_leading_pair_merges_and_each_tile_only_once() {
        let cases = [
            ("2 4 . .", "2 4 . .", ""),
            (". 2 . 4:7", "2 4:7 . .", "1>0 3>1"),
            ("2 2 2 .", "4 2 . .", "1>0+ 2>1"),
            ("2 2 4 .", "4 4 . .", "1>0+ 2>1"),
            ("2 2 2 2", "4 4 . .", "1>0+ 2>1 3>1+"),
        ];
        all_slide(Slide::default(), &cases);
    }

    #[test]
    fn nothing_passes_a_wall() {
        all_slide(Slide::default(), &[(". 2 -1 . 2", "2 . -1 2 .", "1>0 4>3"), (". -1 -1", ". -1 -1", "")]);
    }

    #[test]
    fn a_pair_that_vanishes_frees_its_cell_but_nothing_merges_across_it() {
        all_slide(Slide::default(), &[("2 3 -3 2", "2 2 . .", "2>1+ 3>1")]);
    }

    #[test]
    fn steps_limit_the_distance_and_a_merge_is_one() {
        let cases = [
            (". . 2 2", ". 2 2 .", "2>1 3>2"),
            ("2 2 4 8", "4 4 8 .", "1>0+ 2>1 3>2"),
            ("2 . 2", "2 2 .", "2>1"),
        ];
        all_slide(Slide { steps: 1, merge: true }, &cases);
        all_slide(Slide { steps: 0, merge: true }, &[(". 2 2", ". 2 2", "")]);
    }

    #[test]
    fn merging_can_be_switched_off() {
        all_slide(Slide { merge: false, ..Slide::default() }, &[(". 2 2", "2 2 .", "1>0 2>1")]);
    }
}
