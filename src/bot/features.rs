//! The bot's own guess at a board, which takes no knowledge of the game but [`Ranks`].
//!
//! It is a sum of whole numbers over rows and columns, so lines can be remembered one by one.

use super::ranks::Ranks;
use crate::engine::{Board, Cell, EMPTY, Position, Tile};

fn w(i: usize) -> f64 {
    static W: std::sync::OnceLock<Vec<f64>> = std::sync::OnceLock::new();
    W.get_or_init(|| {
        std::env::var("W")
            .unwrap_or("270 700 47 11 0 4 3.5 3".into())
            .split(' ')
            .map(|x| x.parse().unwrap())
            .collect()
    })[i]
}

const PER_POINT: i64 = 100;

/// For games in which points are not simply what tidy play brings.
pub(super) fn of_position(position: &Position, ranks: &Ranks) -> i64 {
    of_board(&position.board, ranks) + position.score * PER_POINT
}

pub(super) fn of_board(board: &Board, ranks: &Ranks) -> i64 {
    let (width, height) = (board.size().width(), board.size().height());
    let column = |x: usize| (0..height).map(|y| board.get(Cell { x, y })).collect::<Vec<Tile>>();
    let rows = board.tiles().chunks(width).map(|row| of_line(row, ranks));
    rows.chain((0..width).map(|x| of_line(&column(x), ranks))).sum()
}

pub(super) fn of_line(line: &[Tile], ranks: &Ranks) -> i64 {
    line.split(|&tile| ranks.is_wall(tile)).map(|stretch| of_stretch(stretch, ranks)).sum()
}

fn of_stretch(cells: &[Tile], ranks: &Ranks) -> i64 {
    let (mut worth, mut rising, mut falling) = (0.0, 0.0, 0.0);
    let (mut last_tile, mut last_rank) = (EMPTY, None::<f64>);
    for &tile in cells {
        let rank = ranks.of(tile) as f64;
        worth -= w(3) * rank.powf(w(6));
        if let Some(last) = last_rank {
            let step = rank.powf(w(5)) - last.powf(w(5));
            *(if step > 0.0 { &mut rising } else { &mut falling }) += step.abs();
            worth -= w(4) * (rank.powf(w(7)) - last.powf(w(7))).abs();
        }
        last_rank = Some(rank);
        if tile == EMPTY {
            worth += w(0);
        } else {
            worth += 2.0 * w(1) * f64::from(ranks.merge(last_tile, tile));
            last_tile = tile;
        }
    }
    (worth - w(2) * f64::min(rising, falling)) as i64
}
