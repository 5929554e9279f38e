//! The files that a mod's scripts `read`.
//!
//! They are part of the rules, so they have to be known before any Lua runs: a fingerprint, a saved game and a web
//! page must hold them for every choice of options. So they are found in the scripts' text. Where a name is computed,
//! as in `read("words/" .. language .. ".txt")`, every text file that fits the start and the end of it counts.

use std::collections::BTreeSet;

use super::file_names::{case_folded, is_clutter, is_script};
use super::files::{Files, MANIFEST, TESTS};
use super::scripts::{is_assignment, lua_tokens, mentions_of_global, required_scripts};
use crate::diagnostic::{Diagnostic, Result};
use crate::text::{decode, find_word, nearest, shorten};

const READ: &str = "read";
/// A longer expression for a name is not looked into.
const MAX_TOKENS: usize = 100;
/// These may change without a change of the rules.
const UNREADABLE: [&str; 2] = ["README.md", TESTS];

/// The names that a mod's scripts may pass to `read`. Letter case does not count, as on Windows and macOS.
#[derive(Clone, Debug, Default)]
pub struct DataFiles {
    /// The names that are spelt out.
    names: BTreeSet<Vec<char>>,
    /// The start and the end of each name that is computed.
    patterns: BTreeSet<(Vec<char>, Vec<char>)>,
}

/// What a script does with the global `read`.
#[derive(Debug, PartialEq)]
enum Use {
    Name(String),
    /// It computes a name, which has this start and this end.
    Pattern(String, String),
    /// It makes a global of its own by that name.
    Definition,
}

impl DataFiles {
    /// Finds the files that the scripts in `files` may read, and loads them.
    pub fn load(files: &mut Files) -> anyhow::Result<Self> {
        let scripts = files.iter().filter(|(name, _)| is_script(name));
        let mut uses: Vec<_> = scripts.map(|(name, bytes)| (name, uses_in(&decode(bytes)))).collect();
        uses.retain(|(_, uses)| !uses.is_empty());
        if uses.is_empty() {
            return Ok(Self::default());
        }
        if let Some(required) = required_scripts(files) {
            uses.retain(|(script, _)| required.contains(script));
        }
        let mut data = Self::default();
        for used in uses.into_iter().flat_map(|(_, uses)| uses) {
            match used {
                Use::Name(name) => data.names.insert(case_folded(&name)),
                Use::Pattern(start, end) => data.patterns.insert((case_folded(&start), case_folded(&end))),
                Use::Definition => return Ok(Self::default()),
            };
        }
        for name in files.package().names().iter().filter(|name| data.includes(name)) {
            files.load_if_text(name)?;
        }
        Ok(data)
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.patterns.is_empty()
    }

    /// Returns whether a script may read the file of this name.
    pub fn includes(&self, name: &str) -> bool {
        if self.is_empty() || is_unreadable(name) {
            return false;
        }
        let folded = case_folded(name);
        let fits = |(start, end): &(Vec<char>, Vec<char>)| folded.starts_with(start) && folded.ends_with(end);
        self.names.contains(&folded)
            || (name != MANIFEST && !is_script(name) && self.patterns.iter().any(fits))
    }

    /// Returns whether this file counts only because a name is computed from its first letter on, as in `read(name)`.
    /// That fits the author's notes as well as the mod's data.
    pub fn is_only_guessed(&self, name: &str) -> bool {
        let patterns = self.patterns.iter().filter(|(start, _)| !start.is_empty()).cloned().collect();
        self.includes(name) && !Self { names: self.names.clone(), patterns }.includes(name)
    }

    /// Returns the text of the file that a script calls `written`.
    pub fn text(&self, files: &Files, written: &str) -> Result<String> {
        let name = path_in_mod(written);
        let in_any_case = || {
            let folded = case_folded(&name);
            files.iter().map(|(loaded, _)| loaded).find(|loaded| case_folded(loaded) == folded)
        };
        match files.spelling_of(&name).or_else(in_any_case) {
            Some(loaded) if self.includes(loaded) => Ok(files.source(loaded)?.text),
            _ => {
                Err(why_unread(files, &name).context(format_args!("cannot read `{}`", shorten(written, 80))))
            }
        }
    }
}

fn why_unread(files: &Files, name: &str) -> Diagnostic {
    if is_unreadable(name) {
        return Diagnostic::new("it is no part of the rules").help("put the text in a file of its own");
    }
    if name.contains(':') || name.split('/').any(|part| matches!(part, "" | "..")) {
        return Diagnostic::new("it is not inside the mod's folder")
            .help("copy the file into the mod, and give its path from there, like \"data/words.txt\"");
    }
    if is_clutter(name) {
        return Diagnostic::new("a mod leaves out hidden files, backups and zips")
            .help("rename it, or unpack it");
    }
    let mut names = files.package().names();
    if let Some(found) = names.iter().find(|other| case_folded(other) == case_folded(name)) {
        let text = files.with(found).map_err(Diagnostic::from).and_then(|files| files.source(found));
        return text.err().unwrap_or_else(|| {
            Diagnostic::new("no script names it").help(format!("spell the name out: `read(\"{found}\")`"))
        });
    }
    names.retain(|name| name != MANIFEST && !is_script(name) && !is_unreadable(name));
    let help = files.why_missing(name).unwrap_or_else(|| {
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let in_other_folder =
            names.iter().copied().find(|other| other.rsplit('/').next() == name.rsplit('/').next());
        match in_other_folder.or_else(|| nearest(name, &names)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "put it in the mod's folder, beside rules.lua".to_owned(),
        }
    });
    Diagnostic::new("the mod has no such file").help(help)
}

fn is_unreadable(name: &str) -> bool {
    UNREADABLE.iter().any(|unreadable| unreadable.eq_ignore_ascii_case(name))
}

/// Turns `./data\words.txt` into `data/words.txt`.
fn path_in_mod(written: &str) -> String {
    written.replace('\\', "/").trim_start_matches("./").to_owned()
}

/// Lists the files whose names this script spells out for `read`.
#[cfg(feature = "native")]
pub fn names_read_by(script: &str) -> Vec<String> {
    let name = |used| if let Use::Name(name) = used { Some(name) } else { None };
    uses_in(script).into_iter().filter_map(name).collect()
}

fn uses_in(script: &str) -> Vec<Use> {
    if find_word(script, READ).is_none() {
        return Vec::new();
    }
    let tokens = lua_tokens(script);
    let use_at = |at: usize| match (&tokens[..at], &tokens[at + 1..]) {
        ([.., "function"], _) => Use::Definition,
        (_, after) if is_assignment(after) => Use::Definition,
        (_, ["(", rest @ ..]) => use_with(first_argument(rest)),
        ([.., "pcall", "("], [",", rest @ ..]) => use_with(first_argument(rest)),
        (_, rest) => use_with(&rest[..rest.len().min(1)]),
    };
    mentions_of_global(&tokens, READ).into_iter().map(use_at).collect()
}

/// The tokens up to the end of a call's first argument. One that is too long to be understood counts as empty.
fn first_argument<'a, 'b>(tokens: &'a [&'b str]) -> &'a [&'b str] {
    let mut depth = 0;
    let end = tokens.iter().take(MAX_TOKENS).position(|&token| {
        depth += i32::from(matches!(token, "(" | "[" | "{")) - i32::from(matches!(token, ")" | "]" | "}"));
        depth < 0 || (depth == 0 && token == ",")
    });
    &tokens[..end.unwrap_or(0)]
}

/// What can be told about a name from the expression for it.
fn use_with(argument: &[&str]) -> Use {
    if let [token] = argument
        && let Some(name) = plain_string(token)
    {
        return Use::Name(path_in_mod(&name));
    }
    let (start, end) = match *argument {
        _ if argument.contains(&"or") || argument.contains(&"and") => (None, None),
        ["(", format, ")", ":", "format", "(", .., ")"]
        | ["string", ".", "format", "(", format, ",", .., ")"] => {
            let format = plain_string(format).unwrap_or_default();
            let after_last = format.rsplit('%').next().and_then(|rest| rest.split_once(char::is_alphabetic));
            (format.split('%').next().map(str::to_owned), after_last.map(|(_, end)| end.to_owned()))
        }
        _ => (
            if let [first, ".", ".", ..] = argument { plain_string(first) } else { None },
            if let [.., ".", ".", last] = argument { plain_string(last) } else { None },
        ),
    };
    Use::Pattern(path_in_mod(&start.unwrap_or_default()), end.unwrap_or_default())
}

/// The text of a quoted string that has no escape but `\\`, which stands between folders and so becomes `/`.
fn plain_string(token: &str) -> Option<String> {
    let text = token.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?.replace("\\\\", "/");
    Some(text).filter(|text| !text.contains('\\'))
}

#[cfg(test)]
mod tests {
    use super::{Use, uses_in};

    #[test]
    fn a_name_is_known_as_far_as_it_is_spelt_out() {
        for code in [
            "read('a/b.txt')",
            "x = 'x' .. read './a/b.txt'",
            r"read('a\\b.txt'):lower()",
            "pcall(read, 'a/b.txt')",
            "do local read end t = { read = read('a/b.txt') }",
            "local function f(read) return read end for _, read in f() do f(read) end read('a/b.txt')",
            "if x then local a, read = 1 else read('a/b.txt') end",
        ] {
            assert_eq!(uses_in(code), [Use::Name("a/b.txt".to_owned())], "{code}");
        }
        for (code, start, end) in [
            ("read('a/' .. f(x, y) .. '.txt')", "a/", ".txt"),
            ("read(x .. '.txt')", "", ".txt"),
            ("read(('a/%s%02d.txt'):format(x, y))", "a/", ".txt"),
            ("read(string.format('a/%d', x))", "a/", ""),
            ("read(x and 'a' or 'b' .. '.txt')", "", ""),
            ("local load = read", "", ""),
        ] {
            assert_eq!(uses_in(code), [Use::Pattern(start.to_owned(), end.to_owned())], "{code}");
        }
    }

    #[test]
    fn something_else_of_that_name_is_no_use() {
        for code in [
            "local function read(a) return read(a) end read('a')",
            "local read = 1 if read then f(read) end",
            "function t.a:b(c, read) return read(c) end",
            "io.read('a') t:read() t = { read = 1, b = 'read' } -- read(a)",
        ] {
            assert_eq!(uses_in(code), [], "{code}");
        }
        for code in
            ["function read() end", "a = 1; read = 2", "a, read = f()", "read, a = f()", "_G.read = f"]
        {
            assert_eq!(uses_in(code), [Use::Definition], "{code}");
        }
    }
}
