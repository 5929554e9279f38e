//! A stranger's mod can do no harm.

use crate::common::{ARROWS, Scratch};
use crate::{SPEND_BUDGET, eval, with_mod};

/// Plays a turn, then the runaway, and returns the output once the saved game has proved whole.
fn run_away(body: &str) -> String {
    let body = body.replace("SPEND_BUDGET", SPEND_BUDGET);
    let hooks =
        format!("function rules.click(game, x) if x == 2 then {body} end game.score = game.score + 1 end");
    let scratch = with_mod("", &hooks);
    let ran = scratch.run_with("--mod mine --json --save", "click 1 1\nclick 2 1").exits(1);
    assert_eq!(scratch.json("resume 1")["score"], 1, "{body}");
    let ran = ran.says(&["the mod `mine`", "in `click`"]);
    ran.out + &ran.err
}

macro_rules! runaways {
    ($($name:ident: $body:expr => $says:expr,)*) => {$(
        #[test]
        fn $name() {
            let said = run_away($body);
            assert!(said.contains($says), "{said}");
        }
    )*};
}

runaways! {
    a_loop: "while true do end" => "stopped after",
    regions: "SPEND_BUDGET while true do game:region(1, 1) end" => "200 million instructions",
    a_test_of_a_region: "SPEND_BUDGET game:region(1, 1, function() while true do end end)" => "200 million instructions",
    regions_in_regions: "local function f() game:region(1, 1, f) end f()" => "stack overflow",
    an_endless_shuffle: "SPEND_BUDGET game:shuffle(setmetatable({}, { __len = function() return 1 << 60 end }))" => "200 million instructions",
    a_loop_in_pcall: "SPEND_BUDGET while true do pcall(function() while true do end end) end" => "200 million instructions",
    a_loop_in_a_handler: "SPEND_BUDGET xpcall(error, function() while true do end end)" => "200 million instructions",
    a_loop_in_close: "SPEND_BUDGET local x <close> = setmetatable({}, { __close = function() while true do end end })" => "200 million instructions",
    a_loop_in_an_error: "SPEND_BUDGET error(setmetatable({}, { __tostring = function() while true do end end }))" => "200 million instructions",
    a_loop_in_a_last_pcall: "SPEND_BUDGET return pcall(function() while true do end end)" => "200 million instructions",
    a_loop_in_the_text_of_the_stop: "SPEND_BUDGET getmetatable('').__tostring = function() while true do end end while true do end" => "200 million instructions",
    a_loop_in_a_coroutine: "SPEND_BUDGET coroutine.resume(coroutine.create(function() while true do end end))" => "200 million instructions",
    a_loop_in_a_coroutine_that_is_closed: "SPEND_BUDGET coroutine.wrap(function() local x <close> = setmetatable({}, { __close = function() while true do end end }) while true do end end)()" => "200 million instructions",
    a_loop_in_closing_a_coroutine: "SPEND_BUDGET local co = coroutine.create(function() local x <close> = setmetatable({}, { __close = function() while true do end end }) local y <close> = x coroutine.yield() end) coroutine.resume(co) coroutine.close(co)" => "200 million instructions",
    a_loop_of_short_coroutines: "SPEND_BUDGET while true do coroutine.wrap(function() for _ = 1, 900 do end end)() end" => "200 million instructions",
    a_growing_list: "local t = {} while true do t[#t + 1] = { ('x'):rep(99):rep(99):byte(1, -1) } end" => "256 MiB",
    a_huge_move: "table.move({}, 1, 1 << 40, 2)" => "stopped after",
    a_slow_pattern: "SPEND_BUDGET pcall(string.find, ('a'):rep(10000), '.-.-.-.-b')" => "200 million instructions",
    a_slow_pattern_late_in_a_loop: "SPEND_BUDGET for _ in ('b' .. ('a'):rep(10000)):gmatch('.-.-.-.-b') do end" => "200 million instructions",
    a_call_that_cannot_be_interrupted: "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 0)" => "could not be interrupted",
    a_huge_string: "local s = ('x'):rep(1 << 29)" => "256 MiB",
    a_string_past_counting: "local s = ('xy'):rep(1 << 62)" => "too large",
    a_growing_table: "local t, s = {}, ('x'):rep(1000):rep(1000) while true do t[#t + 1] = s .. #t end" => "256 MiB",
    recursion: "local function f() return 1 + f() end f()" => "stack overflow",
    recursion_through_lua: "local function f() ('x'):gsub('.', f) end f()" => "stack overflow",
    recursion_through_the_host: "print(setmetatable({}, { __tostring = print }))" => "stack overflow",
}

#[test]
fn a_runaway_at_load_is_stopped() {
    with_mod("", &format!("{SPEND_BUDGET} while true do end"))
        .run("check mine")
        .exits(1)
        .says(&["`mine` was stopped", "rules.lua:4"]);
}

#[test]
fn play_goes_on_after_a_runaway() {
    let scratch = with_mod(
        "",
        "function rules.after(game) if game:get(1, 1) == 8 then local s = ('x'):rep(1 << 29) end end",
    );
    assert_eq!(
        scratch.run_with("--mod mine --json --board '. 8 .'", "left\nright").exits(1).replies()[2]["moves"],
        1
    );
}

#[test]
fn repeating_nothing_takes_no_time() {
    assert_eq!(eval(".", "return #(''):rep(1 << 62)"), "0");
}

#[test]
fn no_finalizer_ever_runs() {
    let body = "local ran = false
        setmetatable({}, { __gc = function() ran = true end })
        for _ = 1, 100000 do local _ = {} end
        return ran";
    assert_eq!(eval(".", body), "false");
    // Putting `t` back must not arm the finalizer, which would hang tilemod when Lua closes.
    for change in ["t.n = 1", "setmetatable(t, nil)", "for i = 1, 999 do t[i] = next(t) or 1 end"] {
        let top = "local mt = {} local t = setmetatable({}, mt) mt.__gc = function() while true do end end";
        let scratch = with_mod("", &format!("{top} function rules.after() {change} end"));
        scratch.run("check mine").exits(1).says(&["changed `t"]);
    }
}

#[test]
fn require_stays_inside_the_mod() {
    let outside = Scratch::new();
    outside.write("secret.lua", "return 1");
    for name in ["../secret", "..\\\\secret", "link", outside.path("secret").to_str().unwrap()] {
        let scratch = with_mod("", &format!("require [[{name}]]"));
        scratch.write("mods/secret.lua", "return 1");
        #[cfg(unix)]
        std::os::unix::fs::symlink("../secret.lua", scratch.path("mods/mine/link.lua")).unwrap();
        scratch.run("check mine").exits(1).says(&["cannot require"]);
    }
}

#[test]
fn bytecode_is_not_run() {
    let scratch = with_mod("", "");
    scratch.write("mods/mine/rules.lua", "\x1bLuaT");
    scratch.run("check mine").exits(1).says(&["binary chunk"]);
}

#[test]
fn a_script_has_a_largest_size() {
    with_mod("", &" ".repeat((4 << 20) - 200)).run("--mod mine").succeeds();
    with_mod("", &" ".repeat(4 << 20)).run("--mod mine").exits(1).says(&["larger than 4 MiB"]);
}

#[test]
fn no_control_character_gets_out() {
    let (toml, lua) = (r#""\u001b[2J\u009b\u0007\u202eEVIL""#, r#""\27[2J\u{9b}\7\u{202e}EVIL""#);
    let manifest = format!(
        "title = {toml}\ndescription = {toml}\nversion = {toml}\nauthors = [{toml}]\n[tiles]\n2 = {{ label = {toml} }}
        [options]\no = {{ default = {toml}, help = {toml} }}\n[actions]\nz = {{ key = 'z', help = {toml} }}"
    );
    let hooks = format!(
        "function rules.status() return {lua} end\nfunction rules.look(t) if t == 0 then return {{ label = {lua} }} end end
        function rules.action() print({lua}) error({lua}) end -- \x1b[2J"
    );
    let scratch = with_mod(&manifest, &hooks);
    scratch.write("mods/mine/tests.toml", format!("[[case]]\nname = {toml}\nstatus = 'x'"));
    scratch.write("mods/broken/mod.toml", format!("api = 1\n{toml} = 1"));
    for args in [
        "--mod mine --plain --save",
        "--mod mine --json",
        "check mine",
        "check broken",
        "mods",
        "mods --json",
        "install mods/mine",
    ] {
        let ran = scratch.run_with(args, ARROWS.join("\n") + "\naction z").says(&["EVIL"]);
        let shown = ran.out + &ran.err;
        assert!(
            !shown.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{args}: {shown:?}"
        );
    }
}
