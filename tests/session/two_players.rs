//! Games for two: the computer's answers, and what the player can do meanwhile.

use std::time::Duration;

use tilemod::engine::Player as Side;
use tilemod::mods::{Opponent, Variant, Versus};
use tilemod::session::{Command, Launch, Request};

use crate::Player;

/// Each move scores a point. Player 1 moves once and player 2 twice, and player 2 wins at 6.
const TURNS: &str = "rules.win = nil
    function rules.player(game) return game.score % 3 == 0 and 1 or 2 end
    function rules.result(game) if game.score == 6 then return 2 end end";
const NAMES: &str = "[words]\nplayers = ['Red', 'Yellow']";

fn playing(hooks: &str, opponent: Opponent, side: Side) -> Player {
    let mut player = Player::new(NAMES, hooks);
    let variant = Variant { versus: Versus { opponent, side }, ..player.variant() };
    player.opens(Launch::Request(Request::new(variant)));
    player
}

impl Player {
    fn lets_the_computer_play(&mut self) -> &mut Self {
        self.session().think().unwrap();
        self.waits(1)
    }

    fn turn_line(&mut self) -> String {
        self.view().players.unwrap().line
    }
}

#[test]
fn the_computer_plays_each_of_its_turns_after_a_pause_and_takes_no_keys_meanwhile() {
    let mut player = playing(TURNS, Opponent::Random, Side::One);
    assert_eq!(player.turn_line(), "Your turn (Red)");
    assert_eq!(
        (player.does("left, left").view().score, player.turn_line()),
        (1, "Yellow is thinking…".into())
    );
    assert_eq!(player.session().next_tick(), Some(Duration::from_millis(400)));
    assert_eq!(player.lets_the_computer_play().view().score, 2);
    let view = player.lets_the_computer_play().view();
    assert_eq!((view.score, view.is_assisted, player.session().next_tick()), (3, false, None));
}

#[test]
fn undo_takes_back_the_answers_too_even_one_that_is_under_way() {
    let mut player = playing(TURNS, Opponent::Random, Side::One);
    player.does("left").lets_the_computer_play().lets_the_computer_play();
    player.session().apply("left".parse().unwrap()).unwrap();
    assert!(player.session().take_bot_request().is_some());
    assert_eq!(
        (player.does("undo").waits(1).view().score, player.session().is_waiting_for_bot()),
        (3, false)
    );
    assert_eq!([player.does("undo").view().score, player.does("redo").view().score], [0, 3]);
    assert_eq!(player.does("redo").lets_the_computer_play().view().score, 5);
}

#[test]
fn the_computers_opening_cannot_be_undone_and_a_win_is_the_persons_side() {
    let mut player = playing(TURNS, Opponent::Random, Side::Two);
    assert!(!player.lets_the_computer_play().view().offers(&Command::Undo));
    let view = player.does("left, left").lets_the_computer_play().does("left, left").view();
    assert_eq!((view.over, view.won), (true, true));
}

#[test]
fn a_game_that_was_left_on_the_computers_turn_goes_on_with_its_answer() {
    let mut player = playing(TURNS, Opponent::Medium, Side::One);
    assert_eq!(player.does("left").starts().lets_the_computer_play().view().score, 2);
}

#[test]
fn what_the_mod_says_about_the_computers_turn_comes_with_its_name() {
    let hooks = format!("{TURNS} function rules.move(game) game:add_to('score', 1) game:say('Pass') end");
    let mut player = playing(&hooks, Opponent::Random, Side::One);
    assert_eq!(player.does("left").view().said.unwrap(), "Pass");
    assert_eq!(player.lets_the_computer_play().view().said.unwrap(), "Yellow: Pass");
}

#[test]
fn friends_play_both_sides_and_undo_one_turn() {
    let mut player = playing(TURNS, Opponent::Friend, Side::One);
    assert_eq!(
        (player.does("left, left, undo").view().score, player.turn_line()),
        (1, "Yellow to play".into())
    );
}

#[test]
fn the_bot_can_play_against_the_computer() {
    let mut player = playing(TURNS, Opponent::Random, Side::One);
    player.does("start the bot");
    for _ in 0..6 {
        player.lets_the_computer_play();
    }
    assert!(player.view().over);
}

#[test]
fn a_computer_whose_turn_never_ends_is_an_error() {
    let mut player =
        Player::new("", "rules.win = nil function rules.player() return 2 end function rules.result() end");
    player.settings.is_interactive = false;
    let variant =
        Variant { versus: Versus { opponent: Opponent::Random, side: Side::One }, ..player.variant() };
    let alert = player.opens(Launch::Request(Request::new(variant))).session().think().unwrap_err();
    assert!(alert.to_string().contains("1,000 turns in a row"), "{alert}");
    assert_eq!(player.view().score, 1_000);
}
