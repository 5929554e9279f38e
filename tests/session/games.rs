//! Starting, ending, leaving and resuming games.

use std::sync::Arc;
use std::time::Duration;

use tilemod::engine::{Button, Input};
use tilemod::mods::{self, Variant};
use tilemod::session::{Command, Host, Launch, Lobby, Request, Session, Settings, Time};

use crate::{LEVELS, Player, ROLLS_DICE, TIMED, WIN_AT_2};

#[test]
fn every_built_in_game_plays_with_no_host_and_has_a_view_that_serde_can_write() {
    for name in mods::built_in_names() {
        let request = Request {
            seed: Some(1),
            ..Request::new(Variant::usual(Arc::new(mods::built_in(name).unwrap())))
        };
        let settings = Settings { animation: Some(1.0), ..Settings::default() };
        let mut session =
            Session::open(Launch::Request(request), Host::default(), settings, Time::default()).unwrap();
        let view = session.view();
        let drags = view.scene.size.cells().zip(view.scene.size.cells().skip(1));
        let drags = drags.map(|(from, to)| Input::Drag(from, to, Button::Left));
        for input in view.inputs.inputs(view.scene.size).take(200).chain(drags) {
            session.apply(Command::Input(input)).unwrap();
            if session.view().offers(&Command::Undo) {
                break;
            }
        }
        let view = serde_json::to_value(session.view()).unwrap();
        assert_eq!((&view["variant"]["name"], &view["commands"][0]), (&name.into(), &"undo".into()));
    }
}

#[test]
fn a_turn_shows_its_points_and_can_be_undone_and_redone() {
    let mut player = Player::playing("", "");
    let state = |player: &mut Player| {
        let view = player.view();
        (view.score, view.gained, view.offers(&Command::Undo), view.offers(&Command::Redo))
    };
    assert_eq!(state(player.does("left")), (1, 1, true, false));
    assert_eq!(state(player.does("undo, undo")), (0, 0, false, true));
    assert_eq!(state(player.does("redo, redo")), (1, 0, true, false));
}

#[test]
fn new_and_restart_ask_before_they_drop_a_game_that_is_under_way() {
    for (manifest, command, question) in [
        ("", "new", "Start a new game?"),
        ("", "restart", "Restart this game?"),
        (LEVELS, "new", "Restart this level?"),
    ] {
        let mut player = Player::playing(manifest, "function rules.lose(game) return game.score == 2 end");
        assert_eq!(player.does(command).question(), "");
        assert_eq!(player.does("left").does(command).question(), question);
        assert_eq!(player.does("left, undo, no").view().score, 1);
        assert_eq!(player.does(command).does("yes").view().score, 0);
        assert_eq!(player.does("left, left").does(command).view().score, 0);
    }
}

#[test]
fn new_means_the_same_whether_or_not_the_session_asks() {
    for (manifest, outcome) in [("", "open"), (LEVELS, "left")] {
        for is_interactive in [true, false] {
            let mut player = Player::new(manifest, "");
            player.settings.is_interactive = is_interactive;
            player.opens(Launch::Request(Request { seed: Some(7), ..player.request() })).does("left");
            player.edits(manifest, "function rules.status() return 'edited' end");
            assert_eq!(player.does("new, yes").status(), "edited");
            assert_eq!((player.view().seed, player.history().summaries[0].outcome()), (8, outcome));
        }
    }
}

#[test]
fn a_new_game_that_cannot_start_leaves_the_old_one_as_it_was() {
    let mut player = Player::playing(LEVELS, "");
    player.does("left, new").edits(LEVELS, "function rules.setup() print(6 * 7 * 101)\nerror('no') end");
    let alert = player.attempts("yes").unwrap_err();
    assert!(alert.title == "The next game cannot start" && alert.error.report().contains("4242"));
    assert_eq!((player.view().score, player.history().summaries[0].outcome()), (1, "open"));
}

#[test]
fn a_daily_game_cannot_be_restarted_before_it_has_a_result() {
    let mut player = Player::new("[goal]\ndaily = true", WIN_AT_2);
    let today = player.today();
    assert!(player.opens_daily(today).does("left").attempts("restart").is_err());
    assert_eq!(player.does("left, restart, yes").view().score, 0);
}

#[test]
fn a_win_waits_to_be_seen_and_a_later_loss_is_game_over() {
    let mut player =
        Player::playing("", &format!("{WIN_AT_2} function rules.lose(game) return game.score == 3 end"));
    assert_eq!(player.does("left, left, left").ending(), "You win!");
    assert_eq!(player.view().score, 2);
    assert_eq!(player.does("keep playing").ending(), "");
    let ending = player.does("left").view().ending.unwrap();
    assert_eq!((ending.title.as_str(), ending.remark.as_deref()), ("Game over", Some("You won on the way.")));
    assert_eq!(player.opens(Launch::Saved(1)).ending(), "Game over");
}

#[test]
fn a_win_offers_the_next_level_until_the_last() {
    let mut player =
        Player::playing(LEVELS, &format!("{WIN_AT_2} function rules.status() return options.level end"));
    assert_eq!(player.does("next level").status(), "1");
    assert_eq!(player.does("left, left, next level").status(), "2");
    assert_eq!(player.does("left, left").ending(), "All solved!");
    assert!(!player.view().offers(&Command::NextLevel));
    let lobby = Lobby::new(Host { store: Some(player.store.clone()), ..Host::default() }, true);
    assert!(lobby.levels(&player.variant()).unwrap().iter().all(|level| level.is_solved));
}

#[test]
fn a_game_is_resumed_with_its_undo() {
    let mut player = Player::playing("", ROLLS_DICE);
    assert_eq!(player.does("left, left").starts().does("undo, undo, redo").view().score, 1);
    assert_eq!(player.opens(Launch::Request(Request { new: true, ..player.request() })).view().score, 0);
    assert_eq!(player.opens(Launch::Saved(1)).does("redo").view().score, 2);
}

#[test]
fn a_game_that_is_open_elsewhere_is_not_resumed() {
    let mut player = Player::playing("", "");
    let _first = player.does("left").session.take();
    assert_eq!(player.starts().warnings(), ["This is a new game"]);
    assert_eq!(player.view().score, 0);
    assert_eq!(player.tries(Launch::Saved(1)).unwrap_err().title, "This game cannot be resumed");
}

#[test]
fn a_game_that_cannot_be_saved_says_so_once_and_asks_before_it_is_left() {
    let mut player = Player::new("", "");
    player.scratch.write("home/saves.db", "not a database, but somebody's file");
    assert_eq!(player.starts().warnings(), ["This game is not saved"]);
    assert_eq!(player.does("left").warnings(), [""; 0]);
    assert_eq!(player.does("leave").question(), "Leave this game?");
    assert!(!player.does("no").view().is_left && player.does("leave, yes").view().is_left);
}

#[test]
fn an_input_that_the_game_does_not_have_is_no_fault_of_the_mod() {
    let alert = Player::playing("", "").attempts("action fly").unwrap_err();
    assert_eq!(alert.title, "This game has no such input");
}

#[test]
fn a_failing_hook_changes_nothing_and_a_failing_look_is_reported_once() {
    let hooks = "function rules.click() print('here') error('no clicks') end function rules.look() error('no looks') end";
    let mut player = Player::playing(TIMED, hooks);
    assert_eq!(player.warnings(), ["The mod failed to draw this position"]);
    assert!(player.attempts("click 1 1").unwrap_err().error.cause().contains("no clicks"));
    assert_eq!(player.session().take_log(), ["here"]);
    assert_eq!(player.does("left").warnings(), [""; 0]);
    assert_eq!(player.view().score, 1);
}

#[test]
fn a_mods_frames_come_as_timed_steps() {
    let hooks = "function rules.move(game) for x = 1, 3 do game:set(x, 1, 2) game:frame() end end";
    let mut player = Player::new("", hooks);
    player.settings.animation = Some(1.0);
    player.starts().view();
    player.does("left");
    let mut tiles_shown = Vec::new();
    while let Some(wait) = player.session().next_tick() {
        let step = player.view().step.unwrap();
        tiles_shown.push(step.after.tiles.iter().filter(|tile| tile.is_marked()).count());
        player.waits_for(wait);
    }
    assert_eq!(tiles_shown, [1, 2, 3, 3]);
    assert!(player.time.uptime < Duration::from_secs(1) && !player.view().has_more_steps);
}

#[test]
fn neither_the_view_nor_its_animation_gives_away_what_a_look_hides() {
    let hooks = "function rules.look() return { label = '?', shade = 2 } end
        function rules.setup(game) game:set(2, 1, 987654321987) end
        function rules.move(game) game:swap(2, 1, 3, 1) game:set(1, 1, 987654321987) end";
    let mut player = Player::new("", hooks);
    player.settings.animation = Some(1.0);
    player.starts().view();
    player.session().describe().1.unwrap();
    let view = player.does("left").view();
    assert!(!serde_json::to_string(&view).unwrap().contains("987654321987"));
    assert!(view.moves == 1 && view.step.unwrap().slides.is_empty() && view.scroll_to.is_none());
    assert!(player.session().describe().0.starts_with("left: done."));
}
