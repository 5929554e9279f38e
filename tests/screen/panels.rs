//! Boxes that are dragged or hold text, the result to share, and cosmetic options.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::pty::*;
use crate::{open_80x24, with_still_mod};

#[test]
fn a_box_is_dragged_to_a_cell_or_clicked() {
    let hooks = "function rules.setup(game) game:set(1, 2, 712) game.state.log = '' end
        function rules.action(game) game.state.log = game.state.log .. 'A' end
        function rules.click(game, x, y) game.state.log = game.state.log .. x .. y end
        function rules.status(game) return '<' .. game.state.log .. '>' end
        function rules.panel() return { { title = 'Piece', tiles = { { 4 } }, action = 'take' } } end";
    let scratch = with_still_mod("[board]\nheight = 8\n[actions]\ntake = { key = 'x' }", hooks);
    let mut game = open_80x24(&scratch, "--mod mine");
    let (piece, cell) = (game.place_of("Piece"), game.place_of("712"));
    game.drag(piece, cell).shows("<A12>");
    game.drag(piece, (0, 0)).drag(piece, piece).settles().shows("<A12A>");
}

#[test]
fn text_wraps_and_a_long_one_is_shown_page_by_page() {
    let hooks = "function rules.setup(game) game:set(1, 1, 2) end function rules.panel()
        return { { title = 'Story', text = 'Once ' .. ('🟩 upon a time '):rep(60) .. 'finis' } }
        end";
    let scratch = with_still_mod("", hooks);
    let mut game = open_80x24(&scratch, "--mod mine");
    game.shows("Once 🟩 upon a time").hides("finis");
    let is_reached =
        (0..5).any(|_| game.press("\x1bOR").settles().with(|output| output.words().contains("finis")));
    assert!(is_reached);
}

#[test]
fn the_result_to_share_is_on_the_card_and_can_be_copied() {
    let hooks = "function rules.move(game) game.score = 1 end
        function rules.lose(game) return game.score > 0 end
        function rules.panel(game) if game.score > 0 then return { { text = 'Mine 1/6\\n🟩🟨', share = true } } end end";
    let scratch = with_still_mod("", hooks);
    let mut game = open_80x24(&scratch, "--mod mine");
    game.press("a").shows("Mine 1/6").shows("🟩🟨").shows("c copy").press("c").shows("Copied");
    let written = game.with(|output| String::from_utf8_lossy(&output.bytes).into_owned());
    let encoded = written.split("\x1b]52;c;").nth(1).unwrap().split('\x1b').next().unwrap();
    assert!(BASE64_STANDARD.decode(encoded).unwrap().ends_with("Mine 1/6\n🟩🟨".as_bytes()));
}

#[test]
fn a_cosmetic_option_is_changed_during_a_game() {
    let manifest = "[options]\nglow = { default = false, cosmetic = true, title = 'Glow' }
        name = { default = 'Ann', cosmetic = true }\nhard = { default = false, title = 'Hard' }";
    let hooks = "function rules.move(game) game.score = game.score + 1 end
        function rules.status(game) return options.name .. (options.glow and ' glows ' or ' is dull ') .. game.score end";
    let scratch = with_still_mod(manifest, hooks);
    let mut game = open_80x24(&scratch, "--mod mine");
    game.press("ao").shows("Glow ‹ off ›").hides("Hard").press(RIGHT).shows("Ann glows 1");
    game.press(DOWN)
        .press("=Quentin\r")
        .shows("Quentin glows 1")
        .press(ESC)
        .press("a")
        .shows("Quentin glows 2");
    game.hides("assisted").press(ESC).shows("Continue").press("q").exits(0);
    assert_eq!(scratch.json("history").as_array().unwrap().len(), 1);
}
