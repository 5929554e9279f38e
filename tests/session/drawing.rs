//! What a mod draws besides its board: the keypad, the text of boxes and the cursor. On the screen, in words and in JSON.

use std::sync::Arc;

use jiff::civil::date;
use serde_json::json;
use tilemod::engine::{Button, Direction, Spot};
use tilemod::session::{Gesture, Launch, Request};

use crate::Player;

const TYPING: &str = "[board]\nsymbols = ['QW', 'AS']\n[goal]\nkeep_playing = false\ndaily = true
    [tiles]\n1 = { name = 'right', bg = 'green' }";
const KEYS_AND_BOXES: &str = "rules.move = nil
    function rules.setup(game) game.state.typed = ''; math.random(2) end
    function rules.type(game, symbol) game.state.typed = game.state.typed .. symbol end
    function rules.win(game) return #game.state.typed == 3 end
    function rules.keypad(symbol, game)
      if game.state.typed:find(symbol) then return symbol == 'W' and { bg = 'green' } or { name = 'absent', shade = 1 } end
    end
    function rules.panel(game)
      return { { title = 'Help', text = 'Type.' }, { title = 'Result', text = '3/6\\n' .. game.state.typed, share = true } }
    end";

/// The status line tells the cursor. A right click moves that to the right, and 4 1 is a hole.
const CURSOR: &str = "rules.move = nil
    function rules.click(game, x, y, button)
      if button == 'right' then game:move_cursor(x + 1, y) else game.score = game.score + 1 end
    end
    function rules.look(_, x, y) return { hole = x == 4 and y == 1 } end
    function rules.status(game) return table.concat({ game:cursor() }, ' ') end";

fn scripted(manifest: &str, hooks: &str) -> Player {
    let mut player = Player::new(manifest, hooks);
    player.settings.is_interactive = false;
    player.starts();
    player
}

fn words(player: &mut Player) -> String {
    player.session().describe().0
}

#[test]
fn keys_and_the_text_of_boxes_are_in_the_scene() {
    let scene = Player::playing(TYPING, KEYS_AND_BOXES).does("type w").view().scene;
    let scene = serde_json::to_value(&*scene).unwrap();
    assert_eq!(scene["keypad"].as_object().unwrap().len(), 1);
    assert_eq!(scene["keypad"]["W"]["label"], "W");
    assert_eq!(scene["keypad"]["W"]["background"], json!({ "colour": "#4caf62" }));
    assert_eq!(scene["style"]["keypad_rows"], json!([["Q", "W"], ["A", "S"]]));
    assert_eq!(scene["panel"][1]["text"], "3/6\nW");
}

#[test]
fn a_script_is_told_of_keys_and_boxes() {
    let mut player = scripted(TYPING, KEYS_AND_BOXES);
    assert!(words(&mut player).contains("Commands: type [one of QWAS], hint, undo,"));
    let text = words(player.does("type s, type w"));
    assert!(text.contains("Help: Type.\nResult: 3/6\nSW\nKeys: right: W; absent: S.\n"), "{text}");
    let reply = player.does("look").reply();
    assert_eq!(reply["keypad"], json!({ "W": { "bg": "#4caf62" }, "S": { "name": "absent", "shade": 1 } }));
    assert_eq!(reply["panel"][0], json!({ "title": "Help", "tiles": [], "text": "Type." }));
    assert!(!words(player.does("type s")).contains("Keys"));
}

#[test]
fn the_shared_result_names_the_deal_and_any_help() {
    let mut player = Player::new(TYPING, KEYS_AND_BOXES);
    let shared =
        |player: &mut Player| player.does("type q, type a, type s").view().ending.unwrap().shared.unwrap();
    assert_eq!(shared(player.opens_daily(date(1970, 1, 1))), "mine, 1970-01-01\n3/6\nQAS");
    player.opens(Launch::Request(Request { seed: Some(7), ..player.request() }));
    assert_eq!(shared(player.does("type w, undo")), "mine, seed 7 (with help)\n3/6\nQAS");
}

#[test]
fn only_a_mod_that_reads_the_cursor_is_drawn_again_when_it_moves() {
    let step = [Gesture::MoveCursor(Direction::Down)];
    let mut player = Player::playing("", CURSOR);
    assert_eq!(player.status(), "2 2");
    assert_eq!(player.makes(step).status(), "2 3");
    assert!(Arc::ptr_eq(&player.view().scene, &player.view().scene));

    let mut player = Player::playing("", &format!("{CURSOR} rules.status = nil"));
    assert!(Arc::ptr_eq(&player.view().scene, &player.makes(step).view().scene));
}

#[test]
fn the_rules_move_the_cursor_without_a_turn_but_not_onto_a_hole() {
    let mut player = Player::playing("", CURSOR);
    assert_eq!(player.does("click 2 4 right").status(), "3 4");
    assert_eq!(player.makes([Gesture::Tap(Spot { x: 3, y: 1 }, Button::Right)]).status(), "3 1");
}

#[test]
fn for_a_script_the_cursor_is_where_its_last_command_or_the_rules_have_put_it() {
    let mut player = scripted("", CURSOR);
    assert_eq!(player.reply()["status"], "");
    assert_eq!(player.does("click 1 3").reply()["status"], "1 3");
    let reply = player.does("click 1 1 right").reply();
    assert_eq!((&reply["status"], &reply["cursor"]), (&json!("2 1"), &json!([2, 1])));
    assert_eq!(player.does("look").reply()["status"], "2 1");
    assert!(words(&mut player).ends_with("\n2 1"));
    assert_eq!(player.does("click 3 1 right").reply().get("cursor"), None);
}

#[test]
fn a_lattice_and_diagonal_lines_are_put_into_words() {
    let lua = "rules.move = nil function rules.setup(game) game:set(2, 2, 1) end
        function rules.click(game) game.score = game.score + 1 end";
    let tiles = "[tiles]\n1 = { label = 'X', lines = 'down-right up-left' }";
    let mut player =
        Player::playing(&format!("[board]\nwidth = 3\nheight = 3\nlattice = 'edges'\n{tiles}"), lua);
    player.view();
    let text = words(&mut player);
    assert!(
        text.contains("Play on the edges.") && text.contains("Lines: column 2 row 2: up-left down-right.")
    );
    assert_eq!(player.session().describe_cursor().unwrap(), "., horizontal edge, column 2 row 1");
}

#[test]
fn a_game_for_two_says_whose_turn_it_is_and_who_won() {
    let lua = "function rules.player() return 1 end function rules.result(game) if game.score > 0 then return 2 end end";
    let mut player = Player::playing("[words]\nplayers = ['Red', 'Yellow']", lua);
    assert!(words(&mut player).ends_with("0 moves. Red to play."));
    assert!(words(player.does("left")).ends_with("Yellow won."));
}
