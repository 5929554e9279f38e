//! Games reproduce, and scripts keep no state outside them.

use crate::common::ARROWS;
use crate::{eval, rows_of, with_mod};

#[test]
fn keys_come_in_one_order() {
    let table = "local t, s = { [true] = 1, b = 1, [10] = 1, B = 1, [-1] = 1, [false] = 1, [2.5] = 1, ab = 1, ['é'] = 1, 1 }, ''";
    for walk in ["pairs(t)", "next, t"] {
        let body = format!(
            "{table} for k in {walk} do s = s .. tostring(k) .. ',' t[k] = nil end return s, next(t)"
        );
        assert_eq!(eval(".", &body), "-1,1,2.5,10,B,ab,b,é,false,true, nil");
    }
    let nested = "local t, s = { a = 1, b = 1 }, '' for i in next, t do for j in next, t do s = s .. i .. j end end return s";
    assert_eq!(eval(".", nested), "aaabbabb");
}

#[test]
fn objects_come_in_the_order_in_which_they_were_made() {
    let body = "local by_object, by_name, numbers = { [true] = 0 }, { [''] = 0 }, {}
        for i = 1, 300 do
          -- The garbage leaves gaps, so that addresses do not rise with age.
          for _ = 1, 50 do local _ = { {} } end
          local object = ({ {}, function() return i end, coroutine.create(print) })[i % 3 + 1]
          by_object[object], by_name[('%p'):format(object)] = i, i
        end
        for _, t in ipairs({ by_object, by_name }) do
          local count = 0
          for _, i in pairs(t) do assert(i == count) count = count + 1 end
        end
        for _, name in pairs({ [math.min] = 'min', [type] = 'type', [math.abs] = 'abs' }) do numbers[#numbers + 1] = name end
        return table.concat(numbers, ' '), tostring({})";
    let answer = eval(".", body);
    assert!(answer.starts_with("abs min type table: "), "{answer}");
    assert_eq!(answer, eval(".", body));
}

#[test]
fn a_loop_does_not_visit_the_keys_that_it_adds() {
    for size in [3, 300] {
        let body = format!(
            "local t, visits = {{}}, 0
            for i = 1, {size} do t[i] = true end
            next(t) next(t)
            for key in pairs(t) do t[key + 0.5], t[key + 1000], visits = true, true, visits + 1 end
            return visits"
        );
        assert_eq!(eval(".", &body), size.to_string());
    }
}

/// The bot measures its work in instructions, so a count that varied would change its games.
#[test]
fn the_budget_ends_at_the_same_place_on_every_run() {
    let hooks = "local trees = { ash = 1, birch = 2, cedar = 3, elm = 4, fir = 5, oak = 6 }
        for i = 1, 300 do trees['tree' .. i] = i end
        function rules.setup()
          local few = { ash = 1, birch = 2, cedar = 3, [{}] = 4, [print] = 5 }
          pcall(table.move, {}, 0, 49750000, false)
          for round = 1, math.huge do
            next(few) next(trees) next(trees, 'elm')
            for _ in pairs(few) do trees.new = 1 trees.new = nil end
            coroutine.wrap(next)(few)
            print(round)
          end
        end";
    let scratch = with_mod("", hooks);
    let report = || scratch.run("--mod mine").exits(1).says(&["200 million instructions"]).err;
    let first = report();
    assert!(first.lines().count() > 20, "{first}");
    assert_eq!(first, report());
}

#[test]
fn sorting_is_stable() {
    let body = "local t = {} for i = 1, 300 do t[i] = i end
        table.sort(t, function(a, b) return a % 3 < b % 3 end)
        for i = 1, 300 do assert(t[i] == (i <= 100 and 3 * i or i <= 200 and 3 * i - 302 or 3 * i - 601)) end
        local words = { 'b', 'C', 'a' } table.sort(words) return table.concat(words)";
    assert_eq!(eval(".", body), "Cab");
}

/// The figures follow from SplitMix64's published outputs for the seed 1234567.
#[test]
fn the_dice_never_change() {
    assert_eq!(
        eval(
            ".",
            "return math.random(0) - math.mininteger, math.random(100), math.random(-3, 2), math.random() // 0.001"
        ),
        "6457827717110365317 18 0 249.0"
    );
}

#[test]
fn nothing_but_a_turn_uses_up_dice() {
    let scratch = with_mod("", "function rules.move(game, dx, dy) math.random() game:slide(dx, dy) end");
    let args = "--mod mine --seed 5 --board '2 . . / . . . / . . .'";
    let direct = scratch.end(args, &["right", "down", "left"]);
    assert_eq!(
        scratch.end(args, &["left", "up", "down", "undo", "hint", "right", "down", "undo", "redo", "left"]),
        direct
    );
}

/// A row reads: the top of the file => a change => the name in the error => an expression that shows the change.
#[test]
fn hidden_state_is_named_and_put_back() {
    let table = "
        local n = 0 => n = n + 1 => `n` => n
        n = 0 => n = n + 1 => `n` => n
        local _ => fresh = 1 => `fresh` => fresh
        local _ => rawset(_G, 'fresh', 1) => `fresh` => fresh
        local t = { a = { 1 } } => t.a[1] = 2 => `t.a[1]` => t.a[1]
        local t = { 1 } => table.remove(t) => `t[1]` => #t
        local t = {} => setmetatable(t, { __index = { x = 1 } }) => `t` => t.x
        local t = setmetatable({}, { __index = {} }) => getmetatable(t).__index.x = 1 => `t. => t.x
        local function counter() local c = 0 return function(d) c = c + d return c end end local f = counter() => f(1) => `c` => f(0)
        local _ => rules.n = 1 => `rules.n` => rules.n
        local _ => string.n = 1 => `string.n` => string.n
        local _ => rawset(options, 'o', 2) => `options` is read-only => options.o
        local _ => require('m').n = 1 => `m.n` => require('m').n
        local n = 0 => n = 1 game:spawn() n = 0 => `n` => n
        local n = 0 => n = 1 error('oops') => oops => n
        local cells => cells = game:cells() => `cells` => cells
        local co => co = coroutine.create(print) => `co` => co
        local OVER, phase = {}, {} => phase = OVER => `phase` => phase == OVER
        local NONE = {} local pick = NONE => pick = {} => `pick` => pick == NONE
        local t = {} => t = { 1 } => `t` => #t
        local _ => getmetatable('').__call = print => `getmetatable('').__call` => getmetatable('').__call
        local _ => package.loaded.x = 1 => `package.loaded.x` => package.loaded.x
        local _ => os.x = 1 => `os.x` => os.x
        local t = { 1 } => t[1] = 2 setmetatable(t, nil) => `t[1]` => t[1]
        local t = { 1 } => setmetatable({}, t) t[1] = 2 => `t[1]` => t[1]
        local n = 1 => n = 1.0 => `n` => n
        local t = { n = 1 } => t.n = 1.0 => `t.n` => t.n
        local t = { 0.0 } => t[1] = -t[1] => `t[1]` => t[1]
        local t = { 1, 2 } => rawset(t, 2, nil) => `t[2]` => rawlen(t)
        local t = { 3, 1 } => table.sort(t) => `t[ => t[1]
        local t = { 1 } => select(2, pairs(t))[1] = 2 => `t[1]` => t[1]
    ";
    // The audit has another way with a mod that has much data.
    let sizes = ["", "much = {} for i = 1, 5000 do much[i] = i end"];
    for ([top, change, named, shows], more) in
        rows_of(table).flat_map(|row| sizes.map(|more| (row.clone(), more)))
    {
        let scratch = with_mod(
            "[options]\no = 1",
            &format!(
                "{top} {more}\nfunction rules.move(game, dx, dy) if dx < 0 then {change} end game:slide(dx, dy) end
                function rules.status() return tostring({shows}) end"
            ),
        );
        scratch.write("mods/mine/m.lua", "return {}");
        let replies = scratch.run_with("--mod mine --json --board '. 2 .'", "left\nright").exits(1).replies();
        assert!(
            replies[1]["error"].as_str().is_some_and(|error| error.contains(&named)),
            "{change}: {}",
            replies[1]
        );
        assert_eq!(
            (&replies[2]["status"], &replies[2]["moves"]),
            (&replies[0]["status"], &1.into()),
            "{change}"
        );
        scratch.run("check mine").exits(1).says(&[&named]);
    }
}

#[test]
fn an_iterator_cannot_be_kept() {
    let scratch =
        with_mod("", "local words = ('a b'):gmatch('%a')\nfunction rules.status() return words() end");
    scratch.run("check mine").exits(1).says(&["`words` is an iterator"]);
}

#[test]
fn a_coroutine_cannot_be_kept() {
    for (make, named) in [("coroutine.wrap(print)", "`kept`"), ("{ coroutine.create(print) }", "`kept[1]`")] {
        let scratch = with_mod("", &format!("local kept = {make}\nfunction rules.after() return kept end"));
        scratch.run("--mod mine").exits(1).says(&[&format!("{named} is a coroutine")]);
    }
}

#[test]
fn state_survives_saving_exactly() {
    let scratch = with_mod(
        "",
        r##"local function show(v)
          if type(v) ~= "table" then return ("%q"):format(v):gsub("[\128-\255]", string.byte) end
          local s = "{" for k, x in pairs(v) do s = s .. show(k) .. "=" .. show(x) .. "," end return s .. "}"
        end
        function rules.setup(game)
          local shared = { 1 }
          game.state = { 1, 1.0, -0.0, 0.1, math.maxinteger, false, {}, [-7] = "#1", ["1"] = "%\0\255", a = shared, b = shared }
          game:spawn()
        end
        function rules.after(game) game.state.a[1] = game.state.a[1] + 1 end
        function rules.status(game) return show(game.state) end"##,
    );
    let played = scratch.end("--mod mine --save --board '2 . . / . . .'", &["right"])["status"].clone();
    let expected = r##"{-7="#1",1=1,2=0x1p+0,3=-0x0p+0,4=0x1.999999999999ap-4,5=9223372036854775807,6=false,7={},"1"="%\0255","a"={1=2,},"b"={1=1,},}"##;
    assert_eq!(played, expected);
    assert_eq!(scratch.json("resume 1")["status"], expected);
    scratch.write("game.json", scratch.run("export 1").succeeds().out);
    scratch.run("replay game.json --verify").succeeds();
}

#[test]
fn state_has_limits() {
    let nest = |depth| format!("local t = game.state for i = 1, {depth} do t.t = {{}} t = t.t end");
    let fill = |bytes| format!("game.state.s = ('x'):rep({bytes})");
    let play = |body: &str| {
        with_mod("", &format!("function rules.after(game) {body} end"))
            .run_with("--mod mine --json --seed 1", ARROWS[..2].join("\n"))
    };
    play(&nest(100)).succeeds();
    play(&nest(101)).exits(1).says(&["more than 100 tables deep"]);
    play(&fill((4 << 20) - 100)).succeeds();
    play(&fill((4 << 20) + 1)).exits(1).says(&["larger than 4 MiB"]);
    let table = "
        game.state.me = game.state => holds itself
        game.state.f = { print } => `game.state.f[1]` is a function
        game.state.co = coroutine.create(print) => `game.state.co` is a coroutine
        game.state.n = 0 / 0 => `game.state.n` is NaN
        game.state[1.5] = 1 => has 1.5 as a key
        game.state.t = setmetatable({}, {}) => has a metatable
    ";
    for [body, cause] in rows_of(table) {
        play(&body).exits(1).says(&[&cause]);
    }
}

/// A row reads: what a move does to the state => whether that is a turn.
#[test]
fn every_change_to_the_state_is_noticed() {
    let table = r"
        s.n = 1.0 => true
        s.zero = -s.zero => true
        s.zero = 0 => true
        s.on = false => true
        s.on = 1 => true
        s.name = 'a\0' => true
        s.n, s.other = nil, 1 => true
        s.list[3] = nil => true
        s.list[1], s.list['1'] = nil, 1 => true
        s.list = 1 => true
        s.n = {} => true
        s.n, s.zero, s.on, s.name, s.list = 1, 0.0, true, 'a', { 1, 2, 3 } => false
    ";
    for [change, is_turn] in rows_of(table) {
        let hooks = format!(
            "function rules.setup(game) game.state = {{ n = 1, zero = 0.0, on = true, name = 'a', list = {{ 1, 2, 3 }} }} end
            function rules.move(game) local s = game.state {change} end"
        );
        assert_eq!(
            with_mod("", &hooks).end("--mod mine", &["left"])["changed"].to_string(),
            is_turn,
            "{change}"
        );
    }
}

#[test]
fn an_answer_is_asked_for_again_when_what_it_read_has_changed() {
    for condition in ["game:max() > 2", "game.moves > 0", "game:get(1, 1) > 2", "game.state.moved"] {
        let hooks = format!(
            "function rules.after(game) game.state.moved = true end
            function rules.win(game) return {condition} end
            function rules.inputs(game) return {{ {condition} and 'down' or 'left' }} end"
        );
        let replies = with_mod("", &hooks).play("--mod mine --board '2 2 / . . / . .'", &["left"]);
        let seen = |index: usize| (replies[index]["won"] == true, replies[index]["legal"][0].as_str());
        assert_eq!([seen(0), seen(1)], [(false, Some("left")), (true, Some("down"))], "{condition}");
    }
}
