//! What Lua's messages usually mean, when a beginner gets them.

pub(super) const ZERO_DIVISOR: &str = "check that the divisor is not 0";

/// Words in a message, and what they call for. The first match wins.
const FIXES: &[(&str, &str)] = &[
    ("(global 'game')", "add `game` to the function's parameters"),
    ("(global 'rules')", "start the file with `local rules = {}`"),
    ("(global 'io')", "a mod has no files; use `print` to see a value"),
    ("call a nil value (field 'write')", "a mod has no `io.write`; use `print` to see a value"),
    (
        "(global 'os')",
        "a mod has no clock, and `math.random` is seeded already; `require(\"os\")` gives a stand-in",
    ),
    ("yield from outside", "a hook cannot pause; keep the step it has reached in `game.state`, and return"),
    ("yield across", "a function that Lua's library or `game` has called cannot yield; return from it first"),
    ("(global 'dofile')", "load the mod's other files with `require`"),
    ("(field 'randomseed')", "leave it out: tilemod seeds the dice, so that games reproduce"),
    ("(global 'unpack')", "in Lua 5.4 it is `table.unpack`"),
    ("(field 'getn')", "in Lua 5.4, write `#list`"),
    ("(field 'round')", "write `math.floor(x + 0.5)`"),
    ("a number value (method", "it is a field, not a method: write it like `game.width`"),
    ("a number value (field 'width')", "it is a field, not a method: write `game.width`"),
    ("a table value (for iterator", "go through a list with `for _, item in ipairs(list) do`"),
    ("(table expected, got function)", "an iterator needs no `pairs`: `for x, y, tile in game:cells() do`"),
    ("a nil value (global", "check its spelling; a `local` must be defined above where it is used"),
    ("a nil value (field", "check its spelling, and give it a first value in `setup`"),
    ("with nil", "one side is nil: an unset variable, or `game:get` off the board"),
    ("nil with", "one side is nil: an unset variable, or `game:get` off the board"),
    ("nil value", "something here is nil: an unset variable, or `game:get` off the board"),
    ("got nil)", "the argument is nil: check its spelling, and what was meant to set it"),
    ("index a boolean value", "if it comes from `require`, end that file with `return` and its table"),
    ("concatenate a", "turn it into text with `tostring`"),
    ("attempt to add a 'string'", "join text with `..`"),
    (
        "no integer representation",
        "divide with `//`, or round with `math.floor`; and see that no divisor is 0",
    ),
    ("divide by zero", ZERO_DIVISOR),
    ("'n%0'", ZERO_DIVISOR),
    ("'fmod' (zero)", ZERO_DIVISOR),
    ("invalid order function", "it must return false for two items that are equal: use `<`, not `<=`"),
    ("stack overflow", "look for a function that calls itself without end"),
    ("string too large", "look for a string that grows without end"),
    ("a binary chunk", "a script is plain text: it is not compiled, and has no terminal colour codes"),
    ("near '`'", "text goes in \"quotes\"; delete any ``` lines that came with copied code"),
    ("near '!'", "\"not equal\" is `~=`, and \"not\" is `not`"),
    ("near '&'", "\"and\" is `and`"),
    ("near '|'", "\"or\" is `or`"),
    ("near '//'", "a comment starts with `--`"),
    ("near '#'", "a comment starts with `--`"),
    ("'then' expected near '='", "compare with `==`"),
    ("'then' expected", "write `if ... then ... end`"),
    ("'do' expected", "write `for i = 1, n do ... end` or `while ... do ... end`"),
    (
        "'end' expected",
        "every `function`, `if`, `for` and `while` needs its own `end`; `else if` is `elseif`",
    ),
    ("<eof> expected near 'end'", "there is one `end` too many, here or above"),
    ("<eof> expected", "`return rules` must be the last thing in the file"),
    ("'}' expected near '='", "a number as a key goes in brackets: `{ [2] = 9 }`"),
    ("'}' expected", "a table reads `{ key = value, other = value }`"),
    ("function arguments expected", "a colon calls a method, like `game:max()`; a field takes a dot"),
    ("syntax error near '+'", "Lua has no `+=` or `++`: write `n = n + 1`"),
    ("syntax error near '-'", "Lua has no `-=`: write `n = n - 1`"),
    ("syntax error near '*'", "Lua has no `*=`: write `n = n * 2`"),
    ("syntax error near", "what stands just before this is not a statement; Lua has no `continue` or `var`"),
    ("near '<\\226>'", "use straight quotes and a plain minus sign, not a word processor's"),
    ("near '<\\194>'", "this line may hold a no-break space; type its spaces again"),
];

pub(super) fn usual_fix(message: &str) -> Option<&'static str> {
    FIXES.iter().find(|(words, _)| message.contains(words)).map(|(_, fix)| *fix)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::engine::turn::{self, Opening};
    use crate::mods::{Files, MANIFEST, Mod, RULES, Variant};
    use crate::script::{Mode, Script};

    /// For each fix in turn, the body of a `setup` that gets it, or a whole file.
    const MISTAKES: &str = "\
        game:max()
        rules.x = 1
        io.write()
        require('io').write()
        os.time()
        coroutine.yield()
        coroutine.wrap(string.gsub)('a', 'a', coroutine.yield)
        dofile()
        math.randomseed()
        unpack()
        table.getn()
        math.round()
        g:width()
        g.width()
        for x in {} do end
        for _ in pairs(g:cells()) do end
        helper()
        g.state.a.b = 1
        return 1 < nil
        return nil < 1
        return 1 + g:get(0, 0)
        math.floor(nil)
        return (true).x
        return 'a' .. {}
        return 'a' + 'b'
        return 1.5 | 1
        return 1 // 0
        return 1 % 0
        math.fmod(1, 0)
        table.sort({ 1, 1, 1, 1 }, function(a, b) return a <= b end)
        local function f() return 1 + f() end f()
        string.rep('xy', 1 << 62)
        require('compiled')
        ```
        return 1 != 2
        return 1 && 2
        return 1 || 2
        // remark
        # remark
        if a = 1 then end
        if a end
        while a end
        file: if a then
        file: return {} end
        file: return {} x = 1
        return { 2 = 9 }
        return { a b }
        return g:width + 1
        n += 1
        n -= 1
        n *= 2
        continue end
        return “a”
        return\u{a0}1";

    #[test]
    fn every_fix_answers_a_message_that_lua_really_gives() {
        assert_eq!(MISTAKES.lines().count(), FIXES.len());
        let mut unanswered = Vec::new();
        for (mistake, (_, fix)) in MISTAKES.lines().zip(FIXES) {
            let rules = match mistake.trim() {
                file if file.starts_with("file: ") => file.replace("file: ", ""),
                body => format!("return {{ setup = function(g) {body} end }}"),
            };
            let mut files = Files::new("test");
            let compiled = mistake.contains("compiled").then_some(("compiled.lua", "\x1bLua"));
            for (name, text) in [(MANIFEST, "api = 1"), (RULES, &rules)].into_iter().chain(compiled) {
                files.add(name, text.as_bytes()).unwrap();
            }
            let variant = Variant::new(Arc::new(Mod::new(files, "test").unwrap()));
            let begun = Script::load(&variant, Mode::Play)
                .and_then(|script| turn::begin(&*script, &Opening::default()));
            let said = begun.unwrap_err().summary();
            if !said.ends_with(fix) {
                unanswered.push(said);
            }
        }
        assert_eq!(unanswered, [""; 0]);
    }
}
