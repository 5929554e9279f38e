//! The bundled rule sets, as board, input, board.

use std::collections::HashMap;

use serde_json::Value;

use crate::common::{Scratch, rows};

fn tiles(reply: &Value) -> Vec<i64> {
    serde_json::from_value::<Vec<Vec<i64>>>(reply["board"].clone()).unwrap().concat()
}

#[test]
fn tiles_slide_and_merge() {
    let scratch = Scratch::new();
    for (name, before, input, after, points) in [
        ("classic", "2 2 2 2", "left", "4 4 . .", 8),
        ("classic", "2 2 2 .", "right", ". . 2 4", 4),
        ("classic", "4 . 2 2", "left", "4 4 . .", 4),
        ("classic", "2 / . / . / 2", "down", ". / . / . / 4", 4),
        ("classic", "2 4 / 2 8 / 4 8", "up", "4 4 / 4 16 / . .", 20),
        ("5x5", "8 8 4 4 4", "right", ". . 16 4 8", 24),
        ("fibonacci", "1 1 1 2", "left", "2 3 . .", 5),
        ("fibonacci", "5 5 3 13", "right", ". 5 8 13", 8),
        ("fifteen", "1 2 / . 3", "down", ". 2 / 1 3", 0),
        ("fifteen", "1 2 3 / 4 5 . / 7 8 6", "click 1 2", "1 2 3 / . 4 5 / 7 8 6", 0),
    ] {
        let end = scratch.end(&format!("--mod {name} --board '{before}'"), &[input]);
        assert_eq!(
            (rows(&end["after_move"]).as_str(), &end["gained"]),
            (after, &points.into()),
            "{name}: {before}, {input}"
        );
    }
}

#[test]
fn a_win_on_the_last_possible_move_is_a_win() {
    let end = Scratch::new().end("--board '1024 1024 / 8 16'", &["left"]);
    assert_eq!((&end["won"], &end["over"]), (&true.into(), &true.into()));
}

#[test]
fn a_game_starts_with_two_tiles_at_the_chosen_odds() {
    for (odds, expected) in [("0", 0..1), ("0.125", 200..300), ("1", 2000..2001)] {
        let games = Scratch::new().play(&format!("--seed 1 --set four_chance={odds}"), &["new"; 999]);
        let spawned: Vec<i64> = games.iter().flat_map(tiles).filter(|&tile| tile != 0).collect();
        let fours = spawned.iter().filter(|&&tile| tile == 4).count();
        assert!(spawned.len() == 2000 && expected.contains(&fours), "{fours} fours at odds of {odds}");
    }
}

#[test]
fn fifteen_deals_every_solvable_position_about_as_often() {
    let mut dealt: HashMap<Vec<i64>, f64> = HashMap::new();
    for game in Scratch::new().play("--mod fifteen --size 3x2 --seed 1", &["new"; 7179]) {
        *dealt.entry(tiles(&game)).or_default() += 1.0;
    }
    for deal in dealt.keys() {
        let order: Vec<i64> = deal.iter().copied().filter(|&tile| tile != 0).collect();
        let inversions: usize =
            (0..5).map(|i| order[i..].iter().filter(|&&later| later < order[i]).count()).sum();
        assert!(inversions.is_multiple_of(2) && *deal != [1, 2, 3, 4, 5, 0], "{deal:?}");
    }
    // 359 deals, 20 of each expected: chi-squared has a mean of 358 and a deviation of 27.
    let chi_squared: f64 = dealt.values().map(|count| (count - 20.0).powi(2) / 20.0).sum();
    assert!(dealt.len() == 359 && chi_squared < 450.0, "{} deals, chi-squared {chi_squared}", dealt.len());
}

#[test]
fn fifteen_refuses_a_board_that_cannot_be_shuffled() {
    Scratch::new().run("--mod fifteen --size 1x5").exits(1).says(&["at least 2x2"]);
}
