//! What `--plain` says of a mod's looks, and what it keeps to itself.

use crate::with_puzzle;

const CLICK: &str = "function rules.click(game, x, y) game:set(x, y, game:get(x, y) + 1) end\n";

/// The answer to the last of the commands, without the line of figures.
fn said(manifest: &str, hooks: &str, board: &str, commands: &str) -> String {
    let scratch = with_puzzle(manifest, &format!("{CLICK}{hooks}"));
    let all = scratch.run_with(&format!("--mod mine --board '{board}'"), commands).succeeds().out;
    let last = all.trim_end().rsplit("\n\n").next().unwrap();
    last.lines().filter(|line| !line.starts_with("Score")).collect::<Vec<_>>().join("\n")
}

#[test]
fn names_floors_holes_and_lines_are_words() {
    let manifest = "[tiles]\n1 = { label = 'x', name = 'red gem', art = 'a' }\n2 = { hole = true }
        3 = { label = '', lines = 'up left' }\n[art.a]\nrows = ['.']";
    let floor = "function rules.floor(x) if x ~= 4 then return { label = 'o', name = 'goal' } end end";
    let words = said(manifest, floor, "1 2 3 . . 4", "look");
    let words: Vec<&str> = words.split(", ").map(str::trim).collect();
    assert_eq!(words, ["red gem on goal", "-", "left+up", ".", "goal", "4"]);
}

#[test]
fn notes_clues_and_the_panel_come_each_turn_and_fixtures_when_they_change() {
    let hooks = "function rules.look(tile, x) return { note = x == 2 and '45', corner = x == 1 and '7+', border = tile == 2 and 'up' } end
        function rules.clue(side, index) if side == 'up' then return { index, 9 } end end
        function rules.panel() return { { title = 'Next', tiles = { { 2, 0 }, { 4 } } } } end";
    let always = "Notes: column 2 row 1: 45.\nClues above: column 1: 1 9; column 2: 2 9.\nNext: 2, . / 4";
    assert_eq!(said("", hooks, "1 .", "look"), format!("1 .\nCorners: column 1 row 1: 7+.\n{always}"));
    assert_eq!(
        said("", hooks, "1 .", "click 1 1"),
        format!("click 1 1: new 2 at column 1 row 1.\n2 .\nBorders: column 1 row 1: up.\n{always}")
    );
}

#[test]
fn borders_are_a_map_where_they_only_make_regions() {
    let with_borders = |borders: &str| {
        let hooks =
            format!("function rules.floor(x, y) return {{ border = ({{ {borders} }})[x + 3 * y - 3] }} end");
        said("", &hooks, ". . . / . . .", "look").replace(". . .\n", "")
    };
    assert_eq!(
        with_borders("'right', 'down', '', '', 'right'"),
        "Borders divide the board into these regions:\n1 2 2\n1 1 2"
    );
    assert_eq!(with_borders("'right'"), "Borders: column 1 row 1: right.");
    assert!(with_borders("'right up', '', '', 'right'").starts_with("Borders: column 1 row 1: right up;"));
}

#[test]
fn a_border_that_is_taken_away_is_missed() {
    let hooks = "function rules.floor(x, y, game) return { border = game.moves < x and 'up' } end";
    assert!(said("", hooks, "1 . .", "click 2 1").ends_with("1 1 .\nBorders: column 1 row 1: none."));
}

#[test]
fn a_hex_board_leans() {
    assert_eq!(said("[board]\nshape = 'hex'", "", "1 2 / 3 4 / 5 6", "look"), "1 2\n 3 4\n  5 6");
}

#[test]
fn cells_that_look_the_same_sound_the_same() {
    let manifest =
        "[tiles]\n1 = { name = 'mine' }\n2 = { name = 'gold', label = '$' }\n[art.fog]\nrows = ['.']";
    let floor = "function rules.floor(x) if x == 4 then return { name = 'trap' } end end";
    for (fog, word) in [
        ("{ label = '', bg = 'grey' }", "_"),
        ("{ label = ' ', shade = 0 }", "."),
        ("{ label = '?', shade = 3 }", "?"),
        ("{ fg = 'grey', bg = 'grey' }", "_"),
        ("{ art = 'fog' }", "fog"),
    ] {
        let floor = if word == "_" { floor } else { "" };
        let hooks = format!("function rules.look() return {fog} end\n{floor}");
        let row = [word; 4].join(" ");
        assert_eq!(
            said(manifest, &hooks, "1 2 . .", "click 3 1"),
            format!("click 3 1: done.\n{row}"),
            "{fog}"
        );
    }
}

#[test]
fn a_cell_without_a_name_takes_none_from_one_that_looks_like_it() {
    let tiles = "[tiles]\n1 = { label = '', bg = 'blue' }\n2 = { label = '', bg = 'blue', name = 'river' }";
    assert_eq!(said(tiles, "", "1 2", "look"), "    _ river");
    assert_eq!(said(tiles, "", "1 2", "click 1 1"), "click 1 1: done.\nriver river");
    let floor = "function rules.floor(x) return { bg = 'blue', name = x == 2 and 'ford' } end";
    assert_eq!(said("", floor, ". .", "look"), "   . ford");
}

#[test]
fn a_tile_that_is_dressed_up_as_a_named_one_gets_that_name() {
    let tiles = "[tiles]\n1 = { name = 'mine' }\n2 = { label = '?', bg = 'grey', name = 'fog' }";
    let hooks = "function rules.look(tile) if tile == 1 then return { label = '?', bg = 'grey' } end end";
    assert_eq!(said(tiles, hooks, "1 2", "look"), "fog fog");
}

#[test]
fn the_last_covered_tile_is_not_named() {
    let hooks = "function rules.look(tile) if tile == 1 then return { label = '', bg = 'grey' } end end";
    assert_eq!(said("[tiles]\n1 = { name = 'mine' }", hooks, "1 2", "look"), "_ 2");
}

#[test]
fn of_the_floor_only_what_shows_is_said() {
    let hooks = "function rules.floor(x) return { label = 'f' .. x, note = 'n' .. x } end
        function rules.look(tile) if tile == 4 then return { label = 'o', shade = 0 } end end";
    assert_eq!(said("", hooks, ". 2 4 4", "look"), "f1  2  o  o\nNotes: column 1 row 1: n1.");
}

#[test]
fn the_borders_and_the_hole_of_a_floor_are_said_as_well_as_the_tiles_own() {
    let scratch = with_puzzle(
        "",
        "function rules.look(tile, x) return { border = x == 1 and 'up', hole = x == 2 and false } end
        function rules.floor(x) return { border = x == 1 and 'left', hole = x == 2 } end",
    );
    scratch.run("--mod mine --board '2 4 8'").succeeds().says(&["2 - 8", "column 1 row 1: left up"]);
    scratch.run("--mod sokoban").succeeds().says(&["A border runs along the edge of the board."]);
}
