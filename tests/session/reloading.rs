//! What happens to a game when its mod is edited.

use std::sync::Arc;

use tilemod::mods::Variant;
use tilemod::play::Store;
use tilemod::session::{Launch, Request};

use crate::{LEVELS, Player, WIN_AT_2};

fn version(name: &str) -> String {
    format!("{WIN_AT_2} function rules.status() return '{name}, level ' .. options.level end")
}

#[test]
fn an_edit_applies_to_the_position_and_a_broken_one_does_not() {
    let mut player = Player::playing(LEVELS, &version("first"));
    assert!(!player.does("left, reload").view().is_assisted);
    player.edits(LEVELS, "function rules.setup() print(6 * 7 * 101)\nerror('no') end");
    let alert = player.attempts("reload").unwrap_err();
    assert!(alert.title.contains("the old rules still run") && alert.error.report().contains("4242"));
    player.edits(LEVELS, &version("second"));
    assert_eq!(player.does("reload").status(), "second, level 1");
    assert!(player.view().is_assisted && player.view().score == 1);
}

#[test]
fn a_reload_starts_an_edited_level_again_and_keeps_the_position_in_any_other() {
    let level = |tile, limit, goal, colour| {
        format!(
            "function rules.setup(game) game:set(1, 1, {tile}); game.state.limit = {limit} end
            function rules.floor(x) if x == {goal} then return {{ bg = '{colour}' }} end end"
        )
    };
    for (edited, score) in [
        (level(2, 5, 3, "red"), 1),
        (level(4, 5, 3, "blue"), 0),
        (level(2, 6, 3, "blue"), 0),
        (level(2, 5, 4, "blue"), 0),
    ] {
        let mut player = Player::playing(LEVELS, &level(2, 5, 3, "blue"));
        player.does("left").edits(LEVELS, &edited);
        let view = player.does("reload").view();
        assert_eq!((view.game_number, view.score), (2, score), "{edited}");
    }
}

#[test]
fn a_reload_adds_only_the_fields_that_the_game_never_had() {
    // `bomb` comes from `setup` and `spark` from a turn. Both are gone after the second turn.
    let rules = |more_setup: &str| {
        format!(
            "function rules.setup(game) local state = game.state; state.bomb = true; {more_setup} end
            function rules.move(game)
              game.score = game.score + 1
              game.state.bomb, game.state.spark = nil, game.score == 1 or nil
            end"
        )
    };
    let reload = |player: &mut Player, more_setup: &str| {
        player.edits("", &rules(more_setup));
        player.does("reload").session().play().position().state.to_string()
    };
    let mut player = Player::playing("", &rules(""));
    assert_eq!(reload(player.does("left, left"), "state.hammers = 3"), "{hammers = 3}");
    assert_eq!(reload(&mut player, "state.hammers = 5"), "{hammers = 3}");
    // Forgetting another game must not take this one's former keys along.
    player.does("left").store.forget(1).unwrap();
    assert_eq!(reload(player.starts(), "state.spark, state.lives = true, 2"), "{hammers = 3, lives = 2}");
}

#[test]
fn a_reloaded_game_is_saved_without_a_turn_and_further_edits_add_no_games() {
    let mut player = Player::playing(LEVELS, "");
    player.does("left");
    for edit in ["one", "two", "three"] {
        player.waits(5).edits(LEVELS, &version(edit));
        player.does("reload");
    }
    let view = player.starts().view();
    assert!(view.question.is_none() && !player.session().play().game().is_seed_seen);
    assert_eq!((view.id, view.score, player.history().summaries.len()), (Some(2), 1, 2));
    assert_eq!(player.status(), "three, level 1");
}

#[test]
fn after_an_edit_the_player_chooses_the_rules() {
    for (answer, status, score) in [("no", "first, level 1", 1), ("yes", "second, level 1", 0)] {
        let mut player = Player::playing(LEVELS, &version("first"));
        player.does("left").leaves().edits(LEVELS, &version("second"));
        assert_eq!(player.starts().question(), "The mod has changed");
        assert_eq!((player.does(answer).status(), player.view().score), (status.to_owned(), score));
    }
}

#[test]
fn after_a_game_under_old_rules_the_next_is_under_those_on_disk_now() {
    for is_by_number in [true, false] {
        for (commands, level) in [("new, yes", 1), ("left, next level", 2)] {
            let mut player = Player::playing(LEVELS, &version("first"));
            player.does("left").leaves().edits(LEVELS, &version("second"));
            if is_by_number {
                player.opens(Launch::Saved(1))
            } else {
                player.starts().does("no")
            };
            player.edits(LEVELS, &version("third"));
            assert_eq!(player.does("reload").status(), "first, level 1");
            assert_eq!(player.does(commands).status(), format!("third, level {level}"));
            assert!(!player.view().is_assisted);
        }
    }
}

#[test]
fn a_saved_game_opens_even_if_its_mod_has_a_mistake_that_was_once_allowed() {
    let mut player = Player::new("", "function rules.wall(game) return game == -1 end");
    assert!(player.tries(Launch::Request(player.request())).is_err());
    let mut unchecked = Arc::into_inner(player.variant().module).unwrap();
    unchecked.folder = None;
    player.opens(Launch::Request(Request::new(Variant::new(Arc::new(unchecked))))).does("left");
    assert_eq!(player.opens(Launch::Saved(1)).view().score, 1);
    assert_eq!(player.starts().does("left").view().score, 2);
    assert!(player.does("new").attempts("yes").unwrap_err().to_string().contains("`wall`"));
}
