//! What modders get wrong, and what they are told: the line, the cause and the fix.
//!
//! A row reads: what is written => the text that is underlined => the cause => the fix.

use crate::common::Scratch;
use crate::{rows_of, with_mod, with_puzzle};

#[track_caller]
fn is_told(scratch: &Scratch, file: &str, [written, blamed, cause, fix]: &[String; 4]) {
    let report = scratch.run("check mine").exits(1).err;
    let lines: Vec<&str> = report.lines().collect();
    let line = |start: &str| lines.iter().find(|line| line.trim_start().starts_with(start)).unwrap_or(&"");
    let marks = lines.iter().position(|line| line.ends_with('^')).expect(&report);
    let underlined = &lines[marks - 1][lines[marks].find('^').unwrap()..lines[marks].len()];
    assert!(
        underlined == blamed
            && line("error").contains(cause)
            && line("-->").contains(file)
            && line("= help").contains(fix),
        "{written}\n{report}"
    );
}

#[test]
fn in_the_manifest() {
    let table = r##"
        [board]\nwidht = 5 => widht => unknown key `widht` => did you mean `width`?
        width = 5 => width => unknown key `width` => under a line [board]
        [board]\ntitle = "x" => title => unknown key `title` => above the first [section]
        [board]\nwidth = 65 => 65 => cannot be 65x4 => 1 to 64
        [board]\nwidth = "5" => "5" => expected a whole number => leave out the quotes
        [board]\nwalls = -1 => -1 => expected a list => [brackets]
        [board]\nwalls = [0] => 0 => cannot be a wall => -1
        [board]\n[board] => board => duplicate key => stands once
        title = My Game => My Game => must be quoted => "quotes"
        version = 1.0 => 1.0 => expected text, found 1.0 => "quotes"
        name = "My Game" => "My Game" => only a-z => name = "my-game"
        [goal]\nbest = "speed" => "speed" => unknown value `speed` => score, moves, time
        [goal]\nnext = "levl"\n[options]\nlevel = 1 => "levl" => unknown option => `level`
        [tiles]\n2 = { bg = "rde" } => "rde" => unknown colour `rde` => did you mean `red`?
        [tiles]\n2 = { bg =#f00 } => # => unclosed => put a colour in quotes
        [tiles]\ntwo = { label = "2" } => two => not a tile => the tiles' numbers
        [options]\nx = { default = 1, mni = 0 } => mni => unknown key `mni` => `min`
        [options]\nx = { default = 1, min = 2 } => x => cannot be `1` => the least is 2
        [options]\nx = { default = 1, max = nan } => x => not a number => leave them out
        [actions]\na = { key = "b" }\nz = { key = "B" } => "B" => the action `a` already uses => nothing else
        [board]\nshape = "hexagon" => "hexagon" => unknown value => square, hex
        [actions]\na = { key = "tab" } => "tab" => is one character => "enter" or "space"
        [actions]\na = { key = "space" }\nb = { key = "Space" } => "Space" => already uses the key `space` => nothing else
        [board]\nsymbols = ["ab", "cA"] => ["ab", "cA"] => a symbol already uses => nothing else
        [board]\nlattice = "edges" => "edges" => `lattice` cannot be 4x4 => odd, like 5x5
        [board]\nwidth = 5\nheight = 64\nlattice = "all" => 64 => cannot be 5x64 => 5x63
        [board]\nwidth = 5\nheight = 1\nlattice = "faces" => "faces" => cannot be 5x1 => 5x3
        [board]\nwidth = 3\nheight = 3\nlattice = "all"\n[presets]\nBig = { size = "6x7" } => "6x7" => cannot be 6x7 => 7x7
        [board]\nshape = "hex"\nlattice = "all" => "all" => a hex board cannot => leave out
        [board]\nlattice = "dots" => "dots" => unknown value => edges, faces, all
        [board]\nlattice = true => true => one of a few words => "edges", "faces", "all"
        [board]\nsymbols = 123 => 123 => text or a list of rows => write "123"
        [words]\nplayers = ["a", "b", "c"] => ["a", "b", "c"] => a list of 2 => exactly two
        [board]\npreview = true => preview = true => no `click` hook => rules.click
        [words]\nplayers = ["a", "b"] => players = ["a", "b"] => no `player` hook => rules.player
        [options]\nx = { default = "a", file = true, cosmetic = true } => x => cannot be cosmetic => leave out
        [goal]\nnext = "x"\n[options]\nx = { default = 1, cosmetic = true } => "x" => cannot hold the level => leave out
        [tiles]\n2 = { border = "up-left" } => "up-left" => unknown side `up-left` => left, right, up, down
        [board]\nsymbols = "xX" => "xX" => a symbol already uses => nothing else
        [board]\nsymbols = "1"\npencil = "1" => "1" => a symbol already uses => nothing else
        [board]\nsymbols = "1\u001b" => "1\u001b" => cannot be the key of a symbol => nothing else
        [board]\npencil = "m" => "m" => nothing to write => symbols =
        [board]\nsymbols = "1" => symbols = "1" => no `write` hook => rules.write(game, x, y, symbol, pencil)
        [board]\nclick_margin = true => click_margin = true => no `click` hook => rules.click
        [tiles]\n2 = { join = "top" } => "top" => unknown side `top` => left, right, up, down
        [tiles.2]\nart = "bx"\n[art.box]\nrows = ["."] => "bx" => unknown art `bx` => `box`
        [tiles]\n2 = { art = "box" } => "box" => unknown art `box` => [art.box]
        [art.a]\nrows = [\n"..",\n"...",\n] => "..." => this row has 3 pixels => the same length
        [art.a]\nrows = [["."], [\n"..",\n".x"]] => ".x" => `x` has no colour => `colours`
        [art.a]\nrows = ["................."] => ["................."] => cannot be 17x1 => 1 to 16
        [art.a]\nrows = [] => [] => cannot be 0x0 => 1 to 16
        [art.a]\nrows = [1] => 1 => a list of text => rows = ["ab"
        [art.a]\nrows = [["."], ['.']] => ['.'] => two pictures of 1x1 => one of each size
        [art.a]\ncolours = { ab = "red" }\nrows = ["."] => ab => cannot stand for a colour => one letter
        [art.a]\ncolors = {} => colors => unknown key => `colours`
        [actions]\nbomb = { key = "b" } => bomb = { key = "b" } => no `action` hook => rules.action(game, name)
    "##;
    rows_of(table).for_each(|row| is_told(&with_mod(&row[0], ""), "mod.toml", &row));
}

#[test]
fn in_the_api_line() {
    let table = r#"
        title = "x" => title = "x" => `api` is missing => `api = 3`
        api = 4\nnovelty = true => 4 => needs api 4 => upgrade tilemod
    "#;
    for row in rows_of(table) {
        let scratch = with_mod("", "");
        scratch.write("mods/mine/mod.toml", &row[0]);
        is_told(&scratch, "mod.toml", &row);
    }
}

#[test]
fn in_the_shape_of_the_script() {
    let table = "
        function merge(a, b) end => merge => is a global function => return rules
        local rules = {}\\nfunction rules.win() end => function rules.win() end => must return its table => return rules
        function rules.win() end => rules => (global 'rules') => local rules = {}
    ";
    for row in rows_of(table) {
        let scratch = with_mod("", "");
        scratch.write("mods/mine/rules.lua", &row[0]);
        is_told(&scratch, "rules.lua", &row);
    }
}

#[test]
fn in_hooks() {
    let table = r#"
        function rules.marge() end => marge => unknown hook `marge` => did you mean `merge`?
        function rules:merge(a, b) end => merge => with a colon => `function rules.merge(a, b, game)`
        function rules.merge(game, a, b) end => merge => `game` last => (a, b, game)
        function rules:wall(tile) end => wall => with a colon => `function rules.wall(tile, tag)`
        function rules.wall(game, tile) end => wall => does not get `game` => (tile, tag)
        function rules.move(dx, dy) end => move => `game` before `dx` => (game, dx, dy)
        function win(game) return true end => win => is a global function => `function rules.win`
        function hint(game) end => hint => is a global function => `function rules.hint`
        rules.win = 2048 => win => not a function => function rules.win
        function rules.win() return game:max() > 8 end => game => (global 'game') => parameters
        function rules.spawn()\nreturn "4"\nend => return "4" => in `spawn`: the tile must be a whole number, not the string "4" => quotes
        function rules.spawn()\nreturn 2.5\nend => return 2.5 => not 2.5 => `//`
        function rules.merge(a, b)\nreturn a == b\nend => return a == b => the new tile, not true => return a + b
        function rules.win(game)\nreturn game:count(8)\nend => return game:count(8) => true or false, not 0 => compare
        function rules.look()\nreturn { color = "red" }\nend => return { color = "red" } => `color` => label, fg, bg
        function rules.win(game)\ngame:set(1, 1, 2)\nend => game:set(1, 1, 2) => in `win`: this hook only answers => `after`
        local n = 0\nfunction rules.after()\n  n = n + 1\nend => n => changed `n` => `game.state.n`
        local log = {}\nfunction rules.after()\n  table.insert(log, 1)\nend => log => changed `log[1]` => `game.state.log`
        function rules.after()\n  rules.n = 1\nend => rules => changed `rules.n` => `game.state.n`
        local first = math.random(4) => local first = math.random(4) => while it loads => rules.setup
        math.randomseed(os.time()) => os => (global 'os') => seeded already
        // a comment => // => unexpected symbol => `--`
    "#;
    rows_of(table).for_each(|row| is_told(&with_mod("", &row[0]), "rules.lua", &row));
}

#[test]
fn in_what_is_drawn_listed_or_hinted() {
    let table = r#"
        look => { join = "top" } => `join`: unknown side `top` => left, right, up, down
        look => { lines = { "up" } } => `lines` must be a string => table.concat
        look => { art = "box" } => unknown art `box` => [art.box]
        look => { hole = 1 } => `hole` must be true or false => `hole = true`
        floor => "grass" => a table or nil => label =
        clue => true => a clue must be => { 3, 1 }
        clue => { { 1, 2 } } => a clue must be => { 3, 1 }
        clue => { 1, nil, 3 } => item 2 => no gap
        clue => { ("x"):rep(65):byte(1, -1) } => more than 64 items => keep it to 64
        panel => { title = "Next" } => has the key `title` => a list of boxes
        panel => { { tiles = { 1, 2 } } } => a row of `tiles` must be a list => braces of its own
        panel => { { tiles = { { ("x"):rep(17):byte(1, -1) } } } } => more than 16 items => keep it to 16
        panel => { { titel = "Next" } } => unknown box field => `title`
        panel => { { action = "go" } } => unknown action `go` => no action
        inputs => "left" => must be a list => { "left", "click 2 3" }
        inputs => { { 1, 1 } } => a command must be a string => as it is typed
        look => { join = "up-left" } => unknown side `up-left` => left, right, up, down
        panel => { { text = "a", tiles = { { 2 } } } } => both `tiles` and `text` => two boxes
        panel => { { text = { "a" } } } => `text` must be a string => table.concat
        hint => "left", "why", { { 1, 2 } } => a cell's `x` must be => { x = 1, y = 2 }
        hint => "left", "why", { { x = 5, y = 1 } } => (5, 1) is off the 4x4 board => count from 1
        hint => "tick" => no time passes => leave out
        inputs => { "type a" } => nothing to type => leave it out
        inputs => { "up-right" } => hex boards only => left, right
        inputs => { "drag 1 1 2 2" } => there is no `drag` hook => rules.drag(game
        look => { shade = -1 } => a small number from 0 => 1 that of a 2
        inputs => { "click " .. 4 / 2 .. " 1" } => "click 2.0 1" => `//`
        inputs => { ("x"):rep(100001):byte(1, -1) } => more than 100000 items => keep it to
        hint => "undo" => unknown input `undo` => left, right
        hint => "left", {} => the sentence must be a string => in quotes
    "#;
    for [hook, answer, cause, fix] in rows_of(table) {
        let written = format!("function rules.{hook}()\nreturn {answer}\nend");
        is_told(&with_mod("", &written), "rules.lua:5", &[written, format!("return {answer}"), cause, fix]);
    }
}

#[test]
fn in_runs_and_frames() {
    let table = "
        function rules.merge_run(run)\\nreturn 9, 2\\nend => return 9, 2 => the count is 9 => return 3, 3 * run[1]
        function rules.merge_run(run)\\nreturn 2\\nend => return 2 => the new tile is missing => return 3, 3 * run[1]
        function rules.merge_run(game, run) end => merge_run => `game` second => (run, game, tags)
        function rules.merge() end\\nfunction rules.merge_run() end => merge_run => both => delete `merge`
        function rules.merge_run() end\\nfunction rules.after(game)\\ngame:slide(0, 1, { steps = 1 })\\nend => steps => cannot have `steps` => merge = false
        function rules.after(game)\\nwhile true do game:frame() end\\nend => while true do game:frame() end => more than 10000 frames => once for each stage
        function rules.win(game)\\ngame:frame()\\nend => game:frame() => cannot end a frame => `after`
        function rules.write() end => write => no key leads => symbols =
    ";
    for row in rows_of::<4>(table) {
        let scratch = with_puzzle("", &format!("function rules.spawn() return 2 end\n{}", row[0]));
        is_told(&scratch, "rules.lua", &row);
    }
}

#[test]
fn inside_a_hook() {
    let table = r#"
        game.get(1, 1) => get => called with a dot => `game:get(...)`
        game:gte(1, 1) => gte => unknown field => did you mean `get`?
        game:spawn(2) => spawn => takes nothing => `game:set`
        game:width() => width => attempt to call a number => `game.width`
        combo = 1 => combo => is a global => `local combo`
        print(options.tagret) => tagret => unknown option `tagret` => did you mean `target`?
        options.target = 4 => options => read-only => `game.state`
        game:set(0, 0, 2) => game:set(0, 0, 2) => (0, 0) is off the 4x4 board => count from 1
        game:set(1, 1, "x") => game:set(1, 1, "x") => not the string "x" => `label`
        game:slide("left") => game:slide("left") => dx must be => `-1, 0`
        game.scroe = 3 => game.scroe => cannot be set => did you mean `game.score`
        game.lives = 3 => game.lives => cannot be set => `game.state.lives`
        game.state.n = game.state.n + 1 => n => nil value (field 'n') => `setup`
        game.score += 1 => + => syntax error => n = n + 1
        if 1 != 2 then end => ! => near '!' => `~=`
        for cell in game:empty() do end => for cell in game:empty() do end => call a table => ipairs
        game.score = 1 // game.score => game.score = 1 // game.score => divide by zero => divisor is not 0
        game.score = 1 / 0 => game.score => not inf => divisor is not 0
        table.sort({ 1, 1, 1, 1 }, rawequal) => table.sort({ 1, 1, 1, 1 }, rawequal) => invalid order function => not `<=`
        error({}) => error => without a message => give it text
        helper() => helper => (global 'helper') => defined above
    "#;
    for row in rows_of::<4>(table) {
        let scratch =
            with_mod("[options]\ntarget = 8", &format!("function rules.after(game)\n{}\nend", row[0]));
        is_told(&scratch, "rules.lua:5", &row);
    }
}

/// Each row starts with the manifest, which the script's line 2 and those after it do not fit.
#[test]
fn in_how_the_hooks_fit_together() {
    let two = "function rules.player() return 1 end function rules.result() end";
    let table = r#"
        # => function rules.player() end => player => `player` needs `result` too => function rules.result(game)
        # => function rules.result() end => result => `result` needs `player` too => function rules.player(game)
        # => function rules.pace() end => pace => `pace` needs `tick` too => function rules.tick(game)
        # => TWO\nfunction rules.win() end => win => both `player` and `win` => let `result` return
        # => TWO\nfunction rules.lose() end => lose => both `player` and `lose` => let `result` return
        # => TWO\nfunction rules.tick() end => tick => both `player` and `tick` => delete `tick`
        # => function rules.type() end => type => needs `symbols` => under [board]
        # => function rules.keypad() end => keypad => needs `symbols` => under [board]
        board.symbols = "a" => function rules.click() end\nfunction rules.type() end => type => both `click` and `type` => use `write`
        board.symbols = "a" => function rules.drag() end\nfunction rules.type() end => type => both `drag` and `type` => use `write`
        board.symbols = "a" => function rules.write() end\nfunction rules.type() end => type => both `write` and `type` => use `write`
        # => function rules.tick() end function rules.pace()\nreturn "fast"\nend => return "fast" => must be a number => milliseconds
        # => function rules.result() end function rules.player()\nreturn 0\nend => return 0 => must be 1 or 2 => game.state.turn
        # => function rules.player() end function rules.result()\nreturn true\nend => return true => 1, 2, "draw" or nil => the winner's number
        board = { width = 3, height = 3, lattice = "all" } => function rules.setup(game)\ngame:resize(4, 3)\nend => game:resize(4, 3) => cannot be 4x3 => 5x3
    "#;
    let table = table.replace("TWO", two);
    for [manifest, row @ ..] in rows_of::<5>(&table) {
        is_told(&with_puzzle(&manifest, &row[0]), "rules.lua", &row);
    }
    let table = r#"
        TWO => [goal]\nbest = "score" => "score" => cannot have `best` => delete this line
        TWO => [goal]\nkeep_playing = false => false => cannot have `keep_playing` => delete this line
        function rules.type() end => [board]\nsymbols = "a"\npencil = "m" => pencil = "m" => no cells for the pencil => delete this line
        function rules.click() end => [actions]\na.key = "enter"\nb.key = "space" => "space" => cannot take both => another key
    "#;
    for [hooks, row @ ..] in rows_of::<5>(&table.replace("TWO", two)) {
        is_told(&with_puzzle(&row[0], &hooks), "mod.toml", &row);
    }
}

#[test]
fn in_what_only_some_hooks_may_do() {
    let table = r#"
        local glow = options.glow => glow => only the hooks that draw => `look`
        function rules.after() return options.glow end => glow => only the hooks that draw => leave out its `cosmetic
        function rules.win(game) return rules.status(game) end\nfunction rules.status() return options.glow and nil end => glow => in `win` => `status`
        function rules.evaluate() return options.glow and 1 end => glow => in `evaluate` => `status`
        function rules.after(game) game:cursor() end => cursor => only the hooks that draw => `look`
        function rules.win(game) game:say("a") end => function rules.win(game) game:say("a") end => cannot say anything => `move`
        function rules.win(game) game:shuffle({}) end => function rules.win(game) game:shuffle({}) end => cannot roll dice => `move`
        function rules.after(game) game:shuffle(5) end => function rules.after(game) game:shuffle(5) end => must be a list => game:shuffle({
        function rules.after(game) game:region(1, 1, 2) end => function rules.after(game) game:region(1, 1, 2) end => must be a function => function(tile)
        function rules.after() read("a.txt") end => read => a hook cannot call `read` => outside all functions
    "#;
    for row in rows_of(table) {
        is_told(&with_mod("options.glow = { default = true, cosmetic = true }", &row[0]), "rules.lua", &row);
    }
}

#[test]
fn in_a_required_file() {
    let table = "
        return function(game)\\ngame:set(9, 9, 2)\\nend => game:set(9, 9, 2) => off the => count from 1
        return function(game)\\nerror()\\nend => error => without a message => give it text
        local n = 0\\nreturn function()\\n  n = n + 1\\nend => n => changed `n` => game.state.n
        if 1 = 1 then end => = => 'then' expected => `==`
    ";
    for row in rows_of::<4>(table) {
        let scratch =
            with_mod("", "local step = require 'lib.step'\nfunction rules.after(game) step(game) end");
        scratch.write("mods/mine/lib/step.lua", &row[0]);
        is_told(&scratch, "step.lua", &row);
    }
}

#[test]
fn in_the_cases() {
    let table = r#"
        [case]\nscore = 1 => [case] => expected a list => [[...]]
        score = 1 => score => unknown key => under a line [[case]]
        [[case]]\nplay = "left" => [[case]] => expects nothing => `expect`
        [[case]]\nexpected = "2" => expected => unknown key => `expect`
        [[case]]\nexpect = "2 2 / 2" => "2 2 / 2" => row 2 has 1 cell => the same length
        [[case]]\nplay = "lfet"\nwon = true => play = "lfet" => unknown command => `left`
    "#;
    for row in rows_of::<4>(table) {
        let scratch = with_mod("", "");
        scratch.write("mods/mine/tests.toml", &row[0]);
        is_told(&scratch, "tests.toml", &row);
    }
}

#[test]
fn in_the_name_of_a_file() {
    for (name, wrong) in
        [("rules.lua", "Rules.lua"), ("mod.toml", "mod.toml.txt"), ("tests.toml", "Tests.toml")]
    {
        let scratch = with_mod("", "");
        scratch.write("mods/mine/tests.toml", "");
        // Where letter case does not count, renaming a file to the same name may do nothing.
        std::fs::rename(scratch.path("mods/mine").join(name), scratch.path("aside")).unwrap();
        std::fs::rename(scratch.path("aside"), scratch.path("mods/mine").join(wrong)).unwrap();
        scratch.run("check mine").exits(1).says(&[&format!("rename `{wrong}` to `{name}`")]);
    }
}

#[test]
fn a_helper_may_share_a_name_with_a_hook() {
    with_mod(
        "",
        "function look(game) return game:max() end\nfunction rules.win(game) return look(game) > 8 end",
    )
    .run("check mine")
    .succeeds();
}

/// These names were free for a mod's own use before api 3.
#[test]
fn an_older_mod_may_have_globals_with_the_newer_names() {
    let hooks = "function player() return 1 end
        read = read or type
        function rules.status() return player() .. read(1) end
        function rules.hint() return 'left', ('a b'):gsub(' ', '-') end";
    let scratch = with_mod("", hooks);
    assert_eq!(scratch.run("check mine").succeeds().err, "");
    assert_eq!(scratch.json("--mod mine")["status"], "1number");
    with_mod("", "function tick() end")
        .run("check mine")
        .succeeds()
        .says(&["warning", "function rules.tick"]);
}
