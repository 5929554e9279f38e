//! Cosmetic options, which change how a game looks and nothing else.

use tilemod::mods::Best;
use tilemod::play::Store;
use tilemod::session::{Command, Launch, Request};

use crate::Player;

const GLOW: &str = "[goal]\ndaily = true\n[options]\nglow = { default = false, cosmetic = true }\nspeed = 1";
const SHOWS_IT: &str = "function rules.status() return tostring(options.glow) end";

fn set(name: &str, value: &str) -> Command {
    Command::SetOption(name.to_owned(), value.to_owned())
}

#[test]
fn one_changes_in_the_middle_of_a_game_which_stays_the_same_game() {
    let mut player = Player::playing(GLOW, SHOWS_IT);
    let before = player.does("left, left, pause").view();
    player.session().apply(set("glow", "on")).unwrap();
    let after = player.view();
    assert_eq!(
        (player.status().as_str(), after.id, after.game_number),
        ("true", Some(1), before.game_number)
    );
    assert!(after.is_paused && !after.is_assisted && after.offers(&Command::Undo));
    assert_eq!(after.variant.setting().words(), "");

    for refused in [set("speed", "2"), set("glow", "perhaps"), set("gloww", "on")] {
        assert!(player.session().apply(refused).is_err());
    }
    assert_eq!(player.does("new, yes").status(), "true");
    assert_eq!(player.view().records.unassisted.by(Best::Score), Some(2));
}

#[test]
fn the_last_choice_holds_for_whatever_is_opened_next() {
    let mut player = Player::playing(GLOW, SHOWS_IT);
    player.does("left, new, yes").waits(1).session().apply(set("glow", "on")).unwrap();
    assert_eq!(player.opens_daily(player.today()).status(), "true");
    assert_eq!(player.opens(Launch::Saved(1)).status(), "true");
    let offered = player.leaves().store.games().unwrap().first_offer(player.variant().module);
    assert_eq!(player.opens(Launch::Request(Request::new(offered))).status(), "true");
}
