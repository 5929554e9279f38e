//! `game:neighbours`, `game:region` and `game:shuffle`.

use crate::{eval, with_mod, with_puzzle};

/// Lua that lists what `game:neighbours` gives, as "xy:tile".
fn neighbours(arguments: &str) -> String {
    format!(
        "local t = {{}} for x, y, tile in game:neighbours({arguments}) do t[#t + 1] = x .. y .. ':' .. tile end
        return table.concat(t, ' ')"
    )
}

/// Lua that lists what `game:region` gives, as "xy".
fn region(arguments: &str) -> String {
    format!(
        "local t = {{}} for i, cell in ipairs(game:region({arguments})) do t[i] = cell.x .. cell.y end
        return table.concat(t, ' ')"
    )
}

#[test]
fn neighbours_come_row_by_row_and_stay_on_the_board() {
    for (arguments, expected) in [
        ("2, 2", "21:2 12:4 32:6 23:8"),
        ("2, 2, true", "11:1 21:2 31:3 12:4 32:6 13:7 23:8 33:9"),
        ("1, 1, true", "21:2 12:4 22:5"),
        ("3, 3, false", "32:6 23:8"),
        ("0, 2", "12:4"),
        ("math.maxinteger, math.mininteger, true", ""),
    ] {
        assert_eq!(eval("1 2 3 / 4 5 6 / 7 8 9", &neighbours(arguments)), expected, "{arguments}");
    }
}

#[test]
fn a_region_is_listed_row_by_row() {
    for (arguments, expected) in [
        ("3, 1", "11 31 12 22 32"),
        ("2, 1", "21"),
        ("3, 3, function(tile) return tile > 1 end", "23 33"),
        ("1, 1, function(_, x, y) return x == 1 and y < 3 end", "11 12"),
        ("2, 1, function(tile) return tile == 1 end", ""),
        ("4, 1", ""),
        ("0, 0, error", ""),
    ] {
        assert_eq!(eval("1 . 1 / 1 1 1 / . 2 3", &region(arguments)), expected, "{arguments}");
    }
}

#[test]
fn a_region_may_fill_the_largest_board_and_tests_each_cell_once() {
    let body = "game:resize(64, 64) local tests = 0
        local cells = game:region(64, 64, function() tests = tests + 1 return true end)
        return #cells, tests, cells[4096].x, cells[4096].y";
    assert_eq!(eval(".", body), "4096 4096 64 64");
}

#[test]
fn the_test_of_a_region_may_do_what_its_hook_may() {
    let shrinks = "return #game:region(2, 2, function() game:resize(1, 1) return true end)";
    assert_eq!(eval(". . / . .", shrinks), "1");
    assert_eq!(
        eval(". .", "return pcall(game.region, game, 1, 1, function() error('no', 0) end)"),
        "false no"
    );
    assert_eq!(
        eval(". .", "return coroutine.wrap(function() return #game:region(1, 1, tostring) end)()"),
        "2"
    );
}

#[test]
fn a_hex_cell_has_six_neighbours_and_holes_count() {
    for (body, expected) in
        [(neighbours("2, 2, true"), "21:-1 31:1 12:0 32:0 13:1 23:0"), (region("2, 2"), "31 22 13")]
    {
        let scratch = with_mod(
            "board.shape = 'hex'\ntiles.-1.hole = true",
            &format!("function rules.status(game) {body} end"),
        );
        assert_eq!(scratch.json("--mod mine --board '1 -1 1 / . 1 . / 1 . 1'")["status"], expected);
    }
}

#[test]
fn no_answer_that_rests_on_them_is_cached() {
    for is_won in ["#game:region(1, 1) == 2", "select(3, game:neighbours(1, 1)()) == 1"] {
        let hooks = format!(
            "function rules.click(game, x) game:set(x, 1, 1) end function rules.win(game) return {is_won} end"
        );
        let replies =
            with_puzzle("", &hooks).play("--mod mine --board '1 . .'", &["click 3 1", "undo", "click 2 1"]);
        assert_eq!([&replies[1]["won"], &replies[3]["won"]], [false, true], "{is_won}");
    }
}

#[test]
fn a_shuffle_rolls_as_the_usual_loop_does() {
    let by_hand = "local t = { 1, 2, 3, 4, 5, 6, 7 }
        for i = #t, 2, -1 do local j = math.random(i) t[i], t[j] = t[j], t[i] end
        return true, table.concat(t), math.random(1000)";
    let built_in =
        "local t = { 1, 2, 3, 4, 5, 6, 7 } return game:shuffle(t) == t, table.concat(t), math.random(1000)";
    assert_eq!(eval(".", built_in), eval(".", by_hand));
    assert!(!eval(".", built_in).contains("1234567"));
}

#[test]
fn a_shuffled_state_is_saved_and_undone() {
    let hooks = "function rules.setup(game) game.state.deck = { 1, 2, 3, 4, 5, 6, 7, 8 } end
        function rules.click(game) game:shuffle(game.state.deck) end
        function rules.status(game) return table.concat(game.state.deck) end";
    let replies = with_puzzle("", hooks).play("--mod mine --seed 1", &["click 1 1", "undo", "click 1 1"]);
    assert_ne!(replies[1]["status"], "12345678");
    assert_eq!(
        (&replies[2]["status"], &replies[3]["status"]),
        (&replies[0]["status"], &replies[1]["status"])
    );
}
