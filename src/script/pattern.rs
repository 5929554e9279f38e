//! Makes searches for a string pattern count against the budget.
//!
//! Lua's matcher backtracks, so an innocent pattern such as `(.-) (.-) (.-);` can take years, and nothing can
//! interrupt it. So a search that could be slow is first rehearsed by the matcher in this file, which pays for its
//! steps. If the rehearsal ends, Lua's search takes about as long, and Lua's gives the script its result.

use std::ffi::c_int;
use std::ops::Range;

use mlua::ffi::{self, lua_State};
use mlua::{Lua, Table};

use super::budget;
use super::stack::{self, integer, run_original, wrap};

/// A search of up to this many steps takes a few hundredths of a second, and is not rehearsed.
const QUICK_STEPS: f64 = 1e7;
/// At this rate, a search usually uses up the instructions before it uses up the time.
const STEPS_PER_INSTRUCTION: usize = 2;
const STEPS_PER_CHECK: usize = 4_000;
/// A longer pattern is left to the watchdog.
const LONGEST_PATTERN: usize = 10_000;
/// Lua gives up with an error at this depth.
const MAX_DEPTH: usize = 200;

/// Wraps each function of `string` that takes a pattern.
pub fn install(lua: &Lua) -> mlua::Result<()> {
    let string: Table = lua.globals().get("string")?;
    wrap(lua, &string, "find", string_find)?;
    wrap(lua, &string, "match", string_match)?;
    wrap(lua, &string, "gsub", string_gsub)?;
    wrap(lua, &string, "gmatch", string_gmatch)
}

unsafe extern "C-unwind" fn string_find(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that was made above.
    unsafe {
        let is_plain = ffi::lua_toboolean(state, 4) != 0;
        if is_plain { run_original(state) } else { string_match(state) }
    }
}

unsafe extern "C-unwind" fn string_match(state: *mut lua_State) -> c_int {
    // SAFETY: as for `string_find`.
    unsafe {
        if let Some((text, pattern)) = slow_search(state, 1, 2) {
            let from = start(text, integer(state, 3));
            rehearse(state, || Pattern::anchorable(pattern).find(text, from, None));
        }
        run_original(state)
    }
}

unsafe extern "C-unwind" fn string_gsub(state: *mut lua_State) -> c_int {
    // SAFETY: as for `string_find`.
    unsafe {
        if let Some((text, pattern)) = slow_search(state, 1, 2) {
            let most = integer(state, 4).unwrap_or(i64::MAX);
            rehearse(state, || Pattern::anchorable(pattern).find_all(text, most));
        }
        run_original(state)
    }
}

/// The upvalues of the iterator that [`string_gmatch`] makes.
const ITERATOR: c_int = ffi::lua_upvalueindex(1);
const TEXT: c_int = ffi::lua_upvalueindex(2);
const PATTERN: c_int = ffi::lua_upvalueindex(3);
const INIT: c_int = ffi::lua_upvalueindex(4);
/// Where the last match ended, or nil.
const LAST_END: c_int = ffi::lua_upvalueindex(5);

/// A loop may stop at the first match, so the iterator rehearses one search at a time.
unsafe extern "C-unwind" fn string_gmatch(state: *mut lua_State) -> c_int {
    // SAFETY: as for `string_find`. A C function has 20 free slots on the stack.
    unsafe {
        if slow_search(state, 1, 2).is_none() {
            return run_original(state);
        }
        ffi::lua_settop(state, 3);
        for index in [ffi::lua_upvalueindex(1), 1, 2, 3] {
            ffi::lua_pushvalue(state, index);
        }
        ffi::lua_call(state, 3, 1);
        ffi::lua_insert(state, 1);
        ffi::lua_pushnil(state);
        ffi::lua_pushcclosure(state, next_match, 5);
        1
    }
}

unsafe extern "C-unwind" fn next_match(state: *mut lua_State) -> c_int {
    // SAFETY: Lua calls this as the closure that `string_gmatch` made.
    unsafe {
        if let Some((text, pattern)) = slow_search(state, TEXT, PATTERN) {
            let last_end = integer(state, LAST_END).map(|end| end as usize);
            let from = last_end.unwrap_or(start(text, integer(state, INIT)));
            if let Some(end) = rehearse(state, || Pattern::new(pattern).find(text, from, last_end)) {
                ffi::lua_pushinteger(state, end as i64);
                ffi::lua_replace(state, LAST_END);
            }
        }
        ffi::lua_settop(state, 0);
        ffi::lua_pushvalue(state, ITERATOR);
        ffi::lua_call(state, 0, ffi::LUA_MULTRET);
        ffi::lua_gettop(state)
    }
}

/// The text and the pattern at these indexes, if they are strings and their search may take long.
unsafe fn slow_search<'a>(
    state: *mut lua_State,
    text: c_int,
    pattern: c_int,
) -> Option<(&'a [u8], &'a [u8])> {
    // SAFETY: a string stays in place while it is an argument or an upvalue of the running function.
    unsafe {
        // A loop of quick searches takes much time but few instructions, so each one checks for a stop.
        budget::pay(state, 0);
        let (text, pattern) = (stack::text(state, text)?, stack::text(state, pattern)?);
        may_be_slow(text, pattern).then_some((text, pattern))
    }
}

unsafe fn rehearse<T: Copy>(state: *mut lua_State, search: impl FnOnce() -> Result<T, Interrupted>) -> T {
    // SAFETY: the caller was called by Lua, and the search has dropped what it made.
    search().unwrap_or_else(|Interrupted| unsafe { budget::stop(state) })
}

/// The script has been stopped.
#[derive(Debug)]
struct Interrupted;

/// Whether the worst case is slow, in which each repetition tries every length from every start.
fn may_be_slow(text: &[u8], pattern: &[u8]) -> bool {
    let lengths = text.len() as f64 + 1.0;
    let mut steps = lengths * pattern.len() as f64;
    for (index, byte) in pattern.iter().enumerate() {
        let is_escaped = index > 0 && pattern[index - 1] == b'%';
        steps *= match byte {
            b'*' | b'+' | b'-' => lengths,
            b'b' | b'1'..=b'9' if is_escaped => lengths,
            b'?' => 2.0,
            _ => 1.0,
        };
    }
    steps > QUICK_STEPS && pattern.len() <= LONGEST_PATTERN
}

/// The index at which Lua's argument `init` starts a search: it counts from 1, or back from the end.
fn start(text: &[u8], init: Option<i64>) -> usize {
    let distance = |init: i64| usize::try_from(init.unsigned_abs()).unwrap_or(usize::MAX);
    match init {
        Some(init @ 1..) => distance(init) - 1,
        Some(init @ ..=-1) => text.len().saturating_sub(distance(init)),
        _ => 0,
    }
}

/// The bytes that one place in a pattern accepts.
#[derive(Clone, Copy)]
enum Class<'a> {
    Any,
    Byte(u8),
    /// The letter of `%a`, or the character of `%.`.
    Escaped(u8),
    /// What stands between `[` and `]`.
    Set(&'a [u8]),
}

#[derive(Clone, Copy)]
enum Item<'a> {
    One(Class<'a>),
    /// `*`, `+` or `?`: as many as there are, then fewer.
    Longest {
        class: Class<'a>,
        least: usize,
        most: usize,
    },
    /// `-`: none, then more.
    Shortest(Class<'a>),
    /// The brackets of the capture with this index.
    Open(usize),
    Close(usize),
    /// `%1`: that capture's text again. `None` for a position, which has no text and never matches.
    Again(Option<usize>),
    /// `%b()`.
    Balanced(u8, u8),
    /// `%f[set]`.
    Frontier(Class<'a>),
    End,
}

struct Pattern<'a> {
    is_anchored: bool,
    items: Vec<Item<'a>>,
    captures: Vec<Range<usize>>,
    steps: usize,
}

impl<'a> Pattern<'a> {
    /// A leading `^` is an ordinary character here, as in `gmatch`. A malformed item ends the pattern, since Lua
    /// raises an error when it gets there.
    fn new(mut rest: &'a [u8]) -> Self {
        let (mut items, mut unclosed, mut has_text) = (Vec::new(), Vec::new(), Vec::new());
        while let Some((item, after)) = next_item(rest, &mut unclosed, &mut has_text) {
            items.push(item);
            rest = after;
        }
        Self { is_anchored: false, items, captures: vec![0..0; has_text.len()], steps: 0 }
    }

    fn anchorable(pattern: &'a [u8]) -> Self {
        match pattern.strip_prefix(b"^") {
            Some(rest) => Self { is_anchored: true, ..Self::new(rest) },
            None => Self::new(pattern),
        }
    }

    /// The end of the first match from `from` on. As in Lua, a match that ends at `last_end` is skipped.
    fn find(
        &mut self,
        text: &[u8],
        from: usize,
        last_end: Option<usize>,
    ) -> Result<Option<usize>, Interrupted> {
        let starts = if self.is_anchored { 1 } else { usize::MAX };
        for start in (from..=text.len()).take(starts) {
            let end = self.match_at(text, start, 0, 0)?;
            if end.is_some() && end != last_end {
                return Ok(end);
            }
        }
        Ok(None)
    }

    /// Counts the matches that `gsub` replaces.
    fn find_all(&mut self, text: &[u8], most: i64) -> Result<i64, Interrupted> {
        let most = if self.is_anchored { most.min(1) } else { most };
        let (mut count, mut last_end) = (0, None);
        while count < most
            && let Some(end) = self.find(text, last_end.unwrap_or(0), last_end)?
        {
            (count, last_end) = (count + 1, Some(end));
        }
        Ok(count)
    }

    /// Matches the items from index `first` on against the text from `at` on, and returns the end of the match.
    fn match_at(
        &mut self,
        text: &[u8],
        mut at: usize,
        first: usize,
        depth: usize,
    ) -> Result<Option<usize>, Interrupted> {
        if depth > MAX_DEPTH {
            return Ok(Some(text.len()));
        }
        for index in first..self.items.len() {
            self.spend(1)?;
            let rest = &text[at..];
            let length = match self.items[index] {
                Item::Longest { class, least: 0, .. } | Item::Shortest(class) if !class.starts(rest) => {
                    Some(0)
                }
                Item::Longest { class, least, most } => {
                    let run = rest.iter().take(most).take_while(|&&byte| class.holds(byte)).count();
                    self.spend(run)?;
                    return self.first_match(text, (at + least..=at + run).rev(), index + 1, depth);
                }
                Item::Shortest(class) => {
                    let ends = (at..=text.len()).take_while(|&end| end == at || class.holds(text[end - 1]));
                    return self.first_match(text, ends, index + 1, depth);
                }
                Item::One(class) => class.starts(rest).then_some(1),
                Item::Open(capture) => {
                    self.captures[capture].start = at;
                    Some(0)
                }
                Item::Close(capture) => {
                    self.captures[capture].end = at;
                    Some(0)
                }
                Item::Again(None) => None,
                Item::Again(Some(capture)) => {
                    let captured = &text[self.captures[capture].clone()];
                    self.spend(captured.len())?;
                    rest.starts_with(captured).then_some(captured.len())
                }
                Item::Balanced(open, close) if rest.first() == Some(&open) => {
                    let length = balanced_length(rest, open, close);
                    self.spend(length.unwrap_or(rest.len()))?;
                    length
                }
                Item::Balanced(..) => None,
                Item::Frontier(class) => {
                    let [before, after] = [text[..at].last(), rest.first()].map(|byte| *byte.unwrap_or(&0));
                    (!class.holds(before) && class.holds(after)).then_some(0)
                }
                Item::End => rest.is_empty().then_some(0),
            };
            let Some(length) = length else { return Ok(None) };
            at += length;
        }
        Ok(Some(at))
    }

    fn first_match(
        &mut self,
        text: &[u8],
        starts: impl Iterator<Item = usize>,
        first: usize,
        depth: usize,
    ) -> Result<Option<usize>, Interrupted> {
        for start in starts {
            if let Some(end) = self.match_at(text, start, first, depth + 1)? {
                return Ok(Some(end));
            }
        }
        Ok(None)
    }

    fn spend(&mut self, steps: usize) -> Result<(), Interrupted> {
        self.steps += steps;
        if self.steps < STEPS_PER_CHECK {
            return Ok(());
        }
        let instructions = std::mem::take(&mut self.steps) / STEPS_PER_INSTRUCTION;
        if budget::spend(instructions as i64) { Ok(()) } else { Err(Interrupted) }
    }
}

/// The first item of `pattern`, and what follows it. The lists describe the captures so far.
fn next_item<'a>(
    pattern: &'a [u8],
    unclosed: &mut Vec<usize>,
    has_text: &mut Vec<bool>,
) -> Option<(Item<'a>, &'a [u8])> {
    Some(match pattern {
        [b'(', rest @ ..] => {
            unclosed.push(has_text.len());
            has_text.push(!rest.starts_with(b")"));
            (Item::Open(has_text.len() - 1), rest)
        }
        [b')', rest @ ..] => (Item::Close(unclosed.pop()?), rest),
        [b'$'] => (Item::End, &[]),
        [b'%', b'b', open, close, rest @ ..] => (Item::Balanced(*open, *close), rest),
        [b'%', b'f', b'[', ..] => {
            let (class, rest) = next_class(&pattern[2..])?;
            (Item::Frontier(class), rest)
        }
        [b'%', b'b' | b'f', ..] => return None,
        [b'%', digit @ b'0'..=b'9', rest @ ..] => {
            let capture = usize::from(digit.checked_sub(b'1')?);
            if unclosed.contains(&capture) {
                return None;
            }
            (Item::Again(has_text.get(capture)?.then_some(capture)), rest)
        }
        _ => match next_class(pattern)? {
            (class, [b'*', rest @ ..]) => (Item::Longest { class, least: 0, most: usize::MAX }, rest),
            (class, [b'+', rest @ ..]) => (Item::Longest { class, least: 1, most: usize::MAX }, rest),
            (class, [b'?', rest @ ..]) => (Item::Longest { class, least: 0, most: 1 }, rest),
            (class, [b'-', rest @ ..]) => (Item::Shortest(class), rest),
            (class, rest) => (Item::One(class), rest),
        },
    })
}

fn next_class(pattern: &[u8]) -> Option<(Class<'_>, &[u8])> {
    Some(match pattern {
        [] | [b'%'] => return None,
        [b'.', rest @ ..] => (Class::Any, rest),
        [b'%', escaped, rest @ ..] => (Class::Escaped(*escaped), rest),
        [b'[', rest @ ..] => {
            // The first member may be a `]`.
            let first = usize::from(rest.starts_with(b"^"));
            let mut end = first;
            while end == first || *rest.get(end)? != b']' {
                end += if *rest.get(end)? == b'%' { 2 } else { 1 };
            }
            (Class::Set(&rest[..end]), &rest[end + 1..])
        }
        [byte, rest @ ..] => (Class::Byte(*byte), rest),
    })
}

impl Class<'_> {
    fn starts(self, text: &[u8]) -> bool {
        text.first().is_some_and(|&byte| self.holds(byte))
    }

    fn holds(self, byte: u8) -> bool {
        match self {
            Self::Any => true,
            Self::Byte(own) => own == byte,
            Self::Escaped(letter) => escaped_holds(letter, byte),
            Self::Set([b'^', members @ ..]) => !set_holds(members, byte),
            Self::Set(members) => set_holds(members, byte),
        }
    }
}

fn escaped_holds(letter: u8, byte: u8) -> bool {
    let is_member = match letter.to_ascii_lowercase() {
        b'a' => byte.is_ascii_alphabetic(),
        b'c' => byte.is_ascii_control(),
        b'd' => byte.is_ascii_digit(),
        b'g' => byte.is_ascii_graphic(),
        b'l' => byte.is_ascii_lowercase(),
        b'p' => byte.is_ascii_punctuation(),
        b's' => matches!(byte, b' ' | b'\t'..=b'\r'),
        b'u' => byte.is_ascii_uppercase(),
        b'w' => byte.is_ascii_alphanumeric(),
        b'x' => byte.is_ascii_hexdigit(),
        b'z' => byte == 0,
        _ => return letter == byte,
    };
    is_member == letter.is_ascii_lowercase()
}

fn set_holds(mut members: &[u8], byte: u8) -> bool {
    loop {
        let (is_member, rest) = match members {
            [] => return false,
            [b'%', letter, rest @ ..] => (escaped_holds(*letter, byte), rest),
            [low, b'-', high, rest @ ..] => ((*low..=*high).contains(&byte), rest),
            [member, rest @ ..] => (*member == byte, rest),
        };
        if is_member {
            return true;
        }
        members = rest;
    }
}

/// How far it is from the `open` that starts `text` to the end of its `close`.
fn balanced_length(text: &[u8], open: u8, close: u8) -> Option<usize> {
    let mut depth = 1;
    for (index, &byte) in text.iter().enumerate().skip(1) {
        if byte == close {
            depth -= 1;
        } else if byte == open {
            depth += 1;
        }
        if depth == 0 {
            return Some(index + 1);
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use mlua::{Function, Lua};
    use rand::prelude::*;

    use super::*;

    const PARTS: &str = "a b 1 ] . . %a %A %d %s %p %] % [ab] [^a] [a-c] []] [%d-] [ ( ) () (.-) (a*) * + - ? ^ $ \
        %b() %baa %f[a] %f[%W] %1 %2";

    #[test]
    fn it_finds_what_lua_finds() {
        let lua = Lua::new();
        let source = "local text, pattern, init = ...
            return select(2, text:find(pattern, init)), select(2, text:gsub(pattern, ''))";
        let by_lua: Function = lua.load(source).into_function().unwrap();
        let (parts, mut random) = (Vec::from_iter(PARTS.split(' ')), StdRng::seed_from_u64(1));
        let (name, mut matched) = ("test".into(), 0);
        for _ in 0..30_000 {
            let mut pick = |from: &[&str], most| -> String {
                (0..random.random_range(0..=most)).map(|_| *from.choose(&mut random).unwrap()).collect()
            };
            let (text, pattern) =
                (pick(&["a", "a", "b", "1", " ", "(", ")", "]"], 8), pick(&parts, 5) + ".?");
            let init = random.random_range(-3..5);

            let _budget = budget::Budget::start(&lua, &name, false);
            let bytes = text.as_bytes();
            let end =
                Pattern::anchorable(pattern.as_bytes()).find(bytes, start(bytes, Some(init)), None).unwrap();
            let count = Pattern::anchorable(pattern.as_bytes()).find_all(bytes, i64::MAX).unwrap();
            if let Ok(expected) = by_lua.call((&*text, &*pattern, init)) {
                assert_eq!((end, count), expected, "{pattern:?} in {text:?} from {init}");
                matched += usize::from(end.is_some());
            }
        }
        assert!(matched > 3_000, "only {matched} searches found anything");
    }
}
