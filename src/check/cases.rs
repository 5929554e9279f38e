//! Runs `tests.toml`.

use std::fmt::Debug;

use serde_json::Value as Json;

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::engine::turn::{Opening, Spawning};
use crate::engine::{Board, EMPTY, Tile};
use crate::mods::cases::{self, Case};
use crate::mods::{Look, Sides, TESTS, Variant};
use crate::play::Play;
use crate::script::{Mode, Script};
use crate::session::{Command, Session};

/// The cases of a mod. There may be none.
pub(super) struct Cases {
    source: Source,
    pub list: Vec<Case>,
}

impl Cases {
    pub fn read(variant: &Variant) -> Result<Self> {
        let files = variant.module.files.with(TESTS)?;
        let source = match files.misnamed(TESTS) {
            Some(_) => files.source(TESTS)?,
            None => Source::new(TESTS, b""),
        };
        Ok(Self { list: cases::parse(&source)?, source })
    }

    /// Returns the outcome of one case, and what the mod printed during it.
    pub fn run(&self, variant: &Variant, case: &Case) -> (Result<()>, Vec<String>) {
        let mut log = Vec::new();
        (run_case(variant, case, &self.source, &mut log), log)
    }

    /// The errors to report, given the outcome of each case. A mistake that fails many cases is reported once.
    pub fn failures(&self, outcomes: Vec<Result<()>>) -> Vec<Diagnostic> {
        let (mut failures, mut seen) = (Vec::new(), Vec::new());
        for ((case, outcome), number) in self.list.iter().zip(outcomes).zip(1..) {
            if let Err(error) = outcome
                && !seen.contains(&error)
            {
                seen.push(error.clone());
                let name = case.name.as_ref().map_or(number.to_string(), |name| format!("\"{name}\""));
                failures
                    .push(error.context(format!("case {name} fails")).at(&self.source, case.span.clone()));
            }
        }
        failures
    }
}

fn run_case(variant: &Variant, case: &Case, source: &Source, log: &mut Vec<String>) -> Result<()> {
    let at = |key| move |error: Diagnostic| error.at_key(source, case.span.start, key);
    let script =
        Script::load(&variant.clone().with_options(&case.options).map_err(at("options"))?, Mode::Play)?;
    let opening = Opening { seed: case.seed, board: case.board.clone(), state: case.state.clone() };
    let spawning = if case.spawn { Spawning::On } else { Spawning::Off };
    let outcome = Session::for_case(script.clone(), &opening, spawning).and_then(|mut session| {
        for text in case.play.iter().filter_map(|line| Command::text_of(line)) {
            let command = text.parse().map_err(at("play"))?;
            session.apply(command).and_then(|()| session.think()).map_err(|alert| at("play")(alert.error))?;
        }
        compare(case, session.play(), source)
    });
    log.extend(script.take_log());
    outcome
}

fn compare(case: &Case, play: &Play, source: &Source) -> Result<()> {
    fn differs<T: Debug + PartialEq>(key: &str, expected: Option<T>, actual: T) -> Option<(&str, String)> {
        let expected = expected.filter(|expected| *expected != actual)?;
        Some((key, format!("`{key}` is {actual:?}, not {expected:?}")))
    }
    let position = play.position();
    let wrong_board = case.expect.as_ref().filter(|expected| **expected != position.board);
    let differences = [
        wrong_board.map(|_| ("expect", "the board is not as expected".to_owned())),
        differs("score", case.score, position.score),
        differs("moves", case.moves, position.moves),
        differs("won", case.won, position.won),
        differs("over", case.over, position.over),
        differs("status", case.status.clone(), play.script().status(position)?),
    ];
    let in_state = case.expect_state.table().iter().filter_map(|(key, expected)| {
        let actual = position.state.table().get(key);
        let shown = actual.map_or("nil".to_owned(), ToString::to_string);
        (actual != Some(expected))
            .then(|| ("expect_state", format!("`{key}` in the state is {shown}, not {expected}")))
    });
    let in_looks = wrong_looks(case, play)?.into_iter().map(|difference| ("looks", difference));
    let (keys, differences): (Vec<&str>, Vec<String>) =
        differences.into_iter().flatten().chain(in_state).chain(in_looks).unzip();
    let Some(key) = keys.first() else { return Ok(()) };
    let error = Diagnostic::new(differences.join(", and ")).at_key(source, case.span.start, key);
    match wrong_board {
        Some(expected) => Err(error.note(side_by_side(expected, &position.board))),
        None => Err(error),
    }
}

fn wrong_looks(case: &Case, play: &Play) -> Result<Vec<String>> {
    if case.looks.is_empty() {
        return Ok(Vec::new());
    }
    let (board, appearance) = (&play.position().board, play.script().appearance(play.position()));
    appearance.drawn?;
    let mut differences = Vec::new();
    for (spot, expected) in &case.looks {
        let Some(cell) = spot.cell(board.size()) else {
            differences.push(format!("the cell \"{spot}\" is off the {} board", board.size()));
            continue;
        };
        let look = appearance.looks[board.size().index(cell)].clone();
        let actual = look.over(&unset(board.get(cell))).fields();
        for (field, expected) in expected.fields() {
            let actual = actual.get(&field);
            if actual != Some(&expected) {
                let actual = actual.map_or("not set".to_owned(), Json::to_string);
                differences.push(format!("`{field}` of the cell \"{spot}\" is {actual}, not {expected}"));
            }
        }
    }
    Ok(differences)
}

/// The defaults for the fields of a look that the mod has not set.
fn unset(tile: Tile) -> Look {
    let (no_text, no_sides) = (|| Some(String::new()), Some(Sides::default()));
    Look {
        label: if tile == EMPTY { no_text() } else { Some(tile.to_string()) },
        name: no_text(),
        art: no_text(),
        note: no_text(),
        corner: no_text(),
        lines: no_sides,
        join: no_sides,
        border: no_sides,
        hole: Some(false),
        ..Look::default()
    }
}

/// Shows two boards next to each other, and marks the rows that differ.
fn side_by_side(expected: &Board, actual: &Board) -> String {
    let (left, right) = (expected.lines(), actual.lines());
    let width = left[0].len().max("expected".len());
    let row = |y: usize| {
        let mark = if expected.rows().get(y) == actual.rows().get(y) { "" } else { "  <" };
        let [left, right] = [&left, &right].map(|lines| lines.get(y).map_or("", String::as_str));
        format!("\n{left:width$}    {right}{mark}")
    };
    format!(
        "{:width$}    actual{}",
        "expected",
        (0..left.len().max(right.len())).map(row).collect::<String>()
    )
}
