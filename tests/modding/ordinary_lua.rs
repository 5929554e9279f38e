//! Lua as people write it, and as libraries do, works in the sandbox.

use crate::common::source;
use crate::{eval, rows_of, with_mod};

#[test]
fn snippets_give_what_a_plain_lua_gives() {
    let corpus = source("tests/modding/corpus.txt");
    let snippets: Vec<&str> = corpus.split("\n---\n").collect();
    let functions: String = snippets.iter().map(|body| format!("function()\n{body}\nend,\n")).collect();
    // The audit tracks `big` only if it is.
    for size in ["3", "3000"] {
        let code = format!(
            "{} local snippets = {{ {functions} }}
            return {{ setup = function() for i = 1, #snippets do print(show(pcall(snippets[i]))) end end }}",
            source("tests/modding/prelude.lua").replace("SIZE", size)
        );
        let plain = mlua::Lua::new();
        plain.load("lines = {} function print(line) lines[#lines + 1] = line end").exec().unwrap();
        let rules: mlua::Table = plain.load(&code).set_name("@rules.lua").eval().unwrap();
        rules.get::<mlua::Function>("setup").unwrap().call::<()>(()).unwrap();
        let expected: Vec<String> = plain.globals().get("lines").unwrap();

        let scratch = with_mod("", "");
        scratch.write("mods/mine/rules.lua", code);
        let printed = scratch.run("--mod mine --json").succeeds().err;
        assert_eq!(printed.lines().count(), snippets.len(), "{printed}");
        let compared = snippets.iter().zip(printed.lines().zip(&expected));
        assert_eq!(compared.filter(|(_, (ours, plain))| ours != plain).collect::<Vec<_>>(), []);
    }
}

#[test]
fn numbers_are_written_read_and_packed_alike_on_every_system() {
    let scratch = with_mod("", "");
    scratch.write("mods/mine/rules.lua", include_str!("portable.lua"));
    scratch.run("--mod mine --json").succeeds();
}

#[test]
fn game_works_inside_a_coroutine() {
    let body = "local run = coroutine.wrap(function()
          game.state.n = game:get(2, 1)
          for x, _, tile in game:cells() do coroutine.yield(x * tile) end
          game:slide(-1, 0)
          game.state.n = game.state.n + math.random(1)
          return game.state, #game:empty()
        end)
        local first, second, third = run(), run(), run()
        local state, free = run()
        return first, second, third, state == game.state, state.n, free, game:max()";
    assert_eq!(eval(". 2 2", body), "0 4 6 true 3 2 4");
}

#[test]
fn the_errors_of_game_are_strings() {
    let body = "local kinds = {}
        local function note(_, why) kinds[#kinds + 1] = type(why) end
        local function fail() local _ <close> = setmetatable({}, { __close = note }) game:set(9, 9, 1) end
        xpcall(fail, function(why) note(nil, why) return why end)
        note(coroutine.resume(coroutine.create(function() game:set(9, 9, 1) end)))
        return table.concat(kinds, ' '), pcall(fail)";
    assert_eq!(eval(".", body), "string string string false (9, 9) is off the 1x1 board");
}

/// A row reads: the body of `setup` => what the report says.
#[test]
fn an_error_keeps_its_line_and_help_on_the_way_out() {
    let table = r"
        coroutine.wrap(function()\ngame:set(9, 9, 1) end)() => rules.lua:5 => count from 1
        coroutine.wrap(function()\nlocal _ = 1 // 0 end)() => rules.lua:5 => divisor
        local _, why = pcall(function()\ngame:set(9, 9, 1) end)\nerror(why) => rules.lua:5 => count from 1
        coroutine.yield() => rules.lua:4 => a hook cannot pause
    ";
    for [body, line, help] in rows_of(table) {
        let scratch = with_mod("", &format!("function rules.setup(game) {body} end"));
        scratch.run("--mod mine").exits(1).says(&[&line, &help]);
    }
}

#[test]
fn a_table_of_the_state_may_have_a_metatable_for_a_while() {
    let hooks = "function rules.setup(game) game.state = { t = { 1 }, class = {} } end
        function rules.click(game, x, y)
          local t, class = game.state.t, game.state.class
          setmetatable(t, class)
          class.__index = { late = true }
          local is_late = t.late
          class.__index = nil
          setmetatable(t, nil)
          if not is_late then game.score = 1 end
        end";
    assert_eq!(with_mod("", hooks).end("--mod mine --size 16x16", &[])["over"], true);
}

#[test]
fn objects_keep_a_global_class_beside_much_data() {
    let scratch = with_mod(
        "",
        "Vec = {} Vec.__index = Vec
        function Vec.__eq(a, b) return a.x == b.x end
        function Vec:double() return 2 * self.x end
        local a, b = setmetatable({ x = 1 }, Vec), setmetatable({ x = 1 }, Vec)
        LEVELS = {} for i = 1, 100 do LEVELS[i] = { 1, 2, 3 } end
        function rules.status() return tostring(a == b) .. ' ' .. a:double() end
        function rules.move() Vec.count = 1 end",
    );
    assert_eq!(scratch.end("--mod mine", &[])["status"], "true 2");
    scratch.run_with("--mod mine", "left").exits(1).says(&["`Vec.count`"]);
}

#[test]
fn a_library_may_look_at_package_os_and_io() {
    let scratch = with_mod("", "local lib = require 'lib' function rules.status() return lib.facts() end");
    scratch.write(
        "mods/mine/lib.lua",
        "local lib, clock, out = { name = 'lib' }, os.clock, io.stdout
        package.loaded[...] = lib
        package.preload.inner = function(name) return name end
        package.path = package.path .. ';src/?.lua'
        local part, inner, traceback = require 'part', require 'inner', require('debug').traceback
        assert(require 'string' == string and package.loaded.part == part and not pcall(require, 'lfs'))
        assert(not (os.execute or os.remove or os.exit or io.open or package.loadlib or debug))
        function lib.facts()
          return table.concat({ _G.package.config:sub(1, 1), part, inner, clock(), os.time(), require 'os.x',
            traceback('t'), tostring(os.getenv('PATH') or out), require 'utf8' }, ' ')
        end",
    );
    scratch.write("mods/mine/part.lua", "return require('lib').name");
    scratch.write("mods/mine/os/x.lua", "return 'late'");
    scratch.write("mods/mine/utf8.lua", "return 'own'");
    assert_eq!(scratch.end("--mod mine", &["left"])["status"], "/ lib inner 0.0 0 late t nil own");
}

#[test]
fn a_scratch_table_may_be_replaced_by_an_empty_one() {
    let hooks = "local visited = {}
        function rules.after()
          visited = {} visited[{}] = true
          for node in pairs(visited) do node.cost = nil end
          visited = {}
        end";
    with_mod("", hooks).run("check mine").succeeds();
}

#[test]
fn garbage_does_not_count_against_the_memory() {
    for make in ["piece:rep(20)", "table.concat({ piece, piece, piece })", "piece .. i", "piece:upper()"] {
        let body = format!(
            "local held, piece = {{}}, ('x'):rep(1 << 10):rep(1 << 10)
            for i = 1, 225 do held[i] = piece .. i end
            local made = 0
            while made < 400 << 20 do local i = made made = made + #({make}) end
            return #held"
        );
        assert_eq!(eval(".", &body), "225", "{make}");
    }
}

#[test]
fn a_module_is_told_its_name_and_may_be_a_folder() {
    let scratch =
        with_mod("", "local lib = require 'lib' function rules.status() return lib .. require 'both' end");
    scratch.write(
        "mods/mine/lib/init.lua",
        "local name, file = ... return name .. file .. require(name .. '.part')",
    );
    scratch.write("mods/mine/lib/part.lua", "return ' ' .. ...");
    scratch.write("mods/mine/both.lua", "return ' file'");
    scratch.write("mods/mine/both/init.lua", "return ' folder'");
    assert_eq!(scratch.end("--mod mine", &[])["status"], "liblib/init.lua lib.part file");
    with_mod("", "require 'lib'").run("check mine").exits(1).says(&["no file `lib.lua` or `lib/init.lua`"]);
}

#[test]
fn a_state_that_was_divided_by_zero_gets_a_help_line() {
    for sum in ["0 / 0", "1 / 0", "-1 / 0"] {
        let scratch = with_mod("", &format!("function rules.setup(game) game.state.n = {sum} end"));
        scratch.run("check mine").exits(1).says(&["`game.state.n`", "divisor is not 0"]);
    }
}

/// Looking at every key for each `next` would take a thousand times the instructions that a mod has.
#[test]
fn a_worklist_is_drained_in_order_within_the_budget() {
    for table in ["{}", "game.state"] {
        let body = format!(
            "local todo, last, visited = {table}, 0, 0
            for i = 1, 30000 do todo[3 * i] = true end
            while next(todo) do
              local key = next(todo)
              assert(key > last)
              todo[key], last, visited = nil, key, visited + 1
              if key % 3 == 0 then todo[key + 3001] = true end
            end
            return visited"
        );
        assert_eq!(eval(".", &body), "60000");
    }
}

#[test]
fn a_table_with_a_metatable_is_gone_through_whole_after_it_has_grown() {
    let body = "local t, visits = setmetatable({}, {}), 0
        for i = 1, 99 do t[i] = true end
        for round = 1, 3 do
          for _ in pairs(t) do break end
          t[round + 0.5] = true
        end
        for key in pairs(t) do t[key], visits = nil, visits + (next(t) == key and 1 or 0) end
        return visits, next(t)";
    assert_eq!(eval(".", body), "102 nil");
}

#[test]
fn next_gives_the_first_key_however_a_table_is_changed() {
    let body = "local t, metatable = {}, { __newindex = rawset }
        for step = 1, 2000 do
          local n = math.random(150)
          local key = ({ n, n + 0.0, n + 0.5, 'k' .. n, n % 2 == 0 })[math.random(5)]
          local value = math.random(2000) > step or nil
          local choice = math.random(20)
          if choice < 12 then t[key] = value
          elseif choice < 16 then rawset(t, key, value)
          elseif choice < 19 then t[next(t) or 1] = nil
          elseif n < 9 then setmetatable(t, n % 2 == 0 and metatable or nil) end
          local copy = {}
          for i = 1, 150 do
            for _, k in ipairs({ i, i + 0.5, 'k' .. i, i % 2 == 0 }) do copy[k] = rawget(t, k) end
          end
          local first = next(copy)
          assert(step % 7 ~= 0 or next(t, key) == next(copy, key), step)
          assert(next(t) == first and math.type(next(t)) == math.type(first), step)
        end
        return true";
    assert_eq!(eval(".", body), "true");
}

#[test]
fn a_weak_table_keeps_its_entries() {
    for weak in [
        "setmetatable({}, { __mode = 'kv' })",
        "setmetatable({}, { ['__' .. 'mode'] = 'kv' })",
        "setmetatable({}, {}) getmetatable(t)['__' .. 'mode'] = 'kv'",
    ] {
        // More garbage than a mod has memory, so it must have been collected.
        let body = format!(
            "local t = {weak} t[1] = {{}}
            local text = ('x'):rep(10000) for i = 1, 40000 do local _ = text .. i end
            return type(t[1]), getmetatable(t)['__' .. 'mode']"
        );
        assert_eq!(eval(".", &body), "table kv", "{weak}");
    }
}

#[test]
fn patterns_on_long_text_give_what_lua_gives() {
    let body = "local text, words = ('one two; '):rep(2000), 0
        for _ in text:gmatch('(%a+) *(%a-)%f[%A]', 10) do words = words + 1 end
        local _, message = pcall(string.find, text, '(.-) (.-) [')
        return words, #text:gsub('(%a+) (%a+);', '%2', 5), text:match('(%a+) (%a+);', -9), message, text:find('.-.-x', 1, true)";
    assert_eq!(eval(".", body), "1999 17975 one malformed pattern (missing ']') nil");
}

#[test]
fn what_was_printed_before_an_error_is_shown() {
    for hooks in [
        "print(6 * 707) error('no')",
        "function rules.setup() print(6 * 707) error('no') end",
        "function rules.after() print(6 * 707) error('no') end",
    ] {
        let scratch = with_mod("", hooks);
        for args in ["--mod mine --json", "--mod mine --plain", "check mine"] {
            let ran = scratch.run_with(args, "left\nright").exits(1);
            assert!(ran.err.contains("4242"), "{hooks}, {args}: {ran:?}");
        }
    }
}
