//! What can be told about a mod's scripts without running them.

use std::collections::BTreeSet;

use super::files::{Files, RULES};
use crate::text::find_word;

/// Lua allows a function this many variables, so a longer list is one of values.
const MAX_VARIABLES: usize = 200;

/// The files that `require(module)` may load. As in Lua, `lib.deck` is `lib/deck.lua`, or else `lib/deck/init.lua`.
pub fn files_of_module(module: &str) -> [String; 2] {
    let stem = module.trim_start_matches("./").trim_end_matches(".lua").replace('.', "/");
    [format!("{stem}.lua"), format!("{stem}/init.lua")]
}

/// Lists `rules.lua` and all that it requires, directly or not. It is `None` if a module's name is computed, since any
/// script may then be used.
pub(super) fn required_scripts(files: &Files) -> Option<BTreeSet<&str>> {
    let (mut required, mut pending) = (BTreeSet::new(), vec![RULES.to_owned()]);
    while let Some(name) = pending.pop() {
        if let Some(name) = files.spelling_of(&name).filter(|name| required.insert(*name)) {
            let code = files.source(name).ok()?.text;
            pending.extend(required_modules(&code)?.into_iter().flat_map(files_of_module));
        }
    }
    Some(required)
}

/// Returns `None` if `require` occurs anywhere but before a plain string.
fn required_modules(code: &str) -> Option<Vec<&str>> {
    let tokens = lua_tokens(code);
    let mentions = (0..tokens.len()).filter(|&at| find_word(tokens[at], "require").is_some());
    let module = |at: usize| match tokens[at..] {
        ["require", "(", name, ")", ..] | ["require", name, ..] => {
            name.strip_prefix(['"', '\''])?.strip_suffix(['"', '\'']).filter(|name| !name.contains('\\'))
        }
        _ => None,
    };
    mentions.map(module).collect()
}

/// Finds the tokens that stand for the global variable `name`, and not for a local, a parameter or a field.
pub(super) fn mentions_of_global(tokens: &[&str], name: &str) -> Vec<usize> {
    let mut mentions = Vec::new();
    // The blocks and tables around a token, and the depth of the outermost block that declares the name.
    let (mut around, mut declared_at) = (Vec::new(), None);
    for (at, &token) in tokens.iter().enumerate() {
        let (before, after, depth) = (&tokens[..at], &tokens[at + 1..], around.len());
        match token {
            "function" | "do" | "if" | "repeat" | "{" => around.push(token),
            "}" => drop(around.pop()),
            "end" | "until" | "else" | "elseif" => {
                declared_at = declared_at.filter(|&declared_at| declared_at < depth);
                around.pop_if(|_| matches!(token, "end" | "until"));
            }
            _ if token != name || declared_at.is_some() => {}
            _ => match (before_list(before), after) {
                // In `local name = name`, the second is still the global.
                ([.., "local"], ["=", same, ..]) if *same == name => {}
                ([.., "local"], _) => declared_at = Some(depth),
                ([.., "local", "function"], _) => declared_at = Some(depth.saturating_sub(1)),
                ([.., "for"], _) => declared_at = Some(depth + 1),
                ([head @ .., "("], _) if ends_with_function_name(head) => declared_at = Some(depth),
                (_, ["=", next, ..]) if *next != "=" && around.last() == Some(&"{") => {}
                _ if is_field(before) => {}
                _ => mentions.push(at),
            },
        }
    }
    mentions
}

/// Whether these tokens, which follow a variable, assign to it. It may be one of several, as in `a, b = 1, 2`.
pub(super) fn is_assignment(mut after: &[&str]) -> bool {
    for _ in 0..MAX_VARIABLES {
        let [",", _, rest @ ..] = after else { break };
        after = rest;
    }
    matches!(after, ["=", next, ..] if *next != "=")
}

/// Takes the earlier items of a list like `a, b,` off the end of `tokens`.
fn before_list<'a, 'b>(mut tokens: &'a [&'b str]) -> &'a [&'b str] {
    for _ in 0..MAX_VARIABLES {
        let [rest @ .., _, ","] = tokens else { break };
        tokens = rest;
    }
    tokens
}

/// Whether `tokens` end in `function`, `function name` or `function a.b:name`.
fn ends_with_function_name(mut tokens: &[&str]) -> bool {
    while let [rest @ .., "." | ":", _] = tokens {
        tokens = rest;
    }
    matches!(tokens, [.., "function"] | [.., "function", _])
}

/// Whether a name after these tokens is a field, a method or a label.
fn is_field(before: &[&str]) -> bool {
    matches!(before, [.., "." | ":" | "goto"]) && !matches!(before, [.., "." | "_G", "."])
}

/// Splits Lua code into words, strings and single signs. Comments, spaces and a table's trailing comma are left out,
/// so that running a formatter or mending a comment does not count as a change of the rules.
pub(super) fn lua_tokens(mut code: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    while let Some(first) = code.chars().next() {
        let length = if let Some(comment) = code.strip_prefix("--") {
            2 + long_bracket_length(comment).or(comment.find('\n')).unwrap_or(comment.len())
        } else if matches!(first, '"' | '\'') {
            quoted_length(code)
        } else if is_word(first) {
            code.find(|c| !is_word(c)).unwrap_or(code.len())
        } else {
            long_bracket_length(code).unwrap_or(first.len_utf8())
        };
        let token;
        (token, code) = code.split_at(length);
        if token == "}" {
            tokens.pop_if(|last| *last == ",");
        }
        if !first.is_whitespace() && !token.starts_with("--") {
            tokens.push(token);
        }
    }
    tokens
}

/// Returns the length of the `[[...]]` or `[==[...]==]` that `code` starts with, if any.
fn long_bracket_length(code: &str) -> Option<usize> {
    let after = code.strip_prefix('[')?;
    let equals = &after[..after.len() - after.trim_start_matches('=').len()];
    after[equals.len()..].strip_prefix('[')?;
    let close = format!("]{equals}]");
    Some(code.find(&close)? + close.len())
}

/// Returns the length of the quoted string that `code` starts with.
fn quoted_length(code: &str) -> usize {
    let (bytes, mut end) = (code.as_bytes(), 1);
    while end < bytes.len() && bytes[end] != bytes[0] {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(end + 1)
}

#[cfg(test)]
mod tests {
    use super::{lua_tokens, required_modules};

    #[test]
    fn only_names_that_are_spelt_out_count_as_known() {
        let code = "local a, b = require 'a', require(\"lib.b\") -- require(c)\n print('it requires d')";
        assert_eq!(required_modules(code), Some(vec!["a", "lib.b"]));
        for code in ["require(name)", "require('level' .. 1)", "pcall(require, 'a')", "_G['require']('a')"] {
            assert_eq!(required_modules(code), None, "{code}");
        }
    }

    #[test]
    fn layout_and_comments_are_no_change_but_the_inside_of_a_string_is() {
        assert_eq!(
            lua_tokens("t={1,2} --[=[ a ]]\n b ]=] f(t)"),
            lua_tokens("-- c\nt = {\n  1,\n  2,\n}\nf(t)\n")
        );
        for (old, new) in
            [("'a b'", "'a  b'"), (r#""\" --a""#, r#""\" --b""#), ("[[--a]]", "[[--b]]"), ("a b", "ab")]
        {
            assert_ne!(lua_tokens(old), lua_tokens(new), "{old}");
        }
    }
}
