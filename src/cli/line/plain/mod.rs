//! What `--plain` answers: sentences first, since a screen reader may be speaking them, then the board.

mod changes;
mod regions;
mod view;
mod words;

pub use view::View;

use crate::bot::Suggestion;
use crate::bot::review::Grade;
use crate::diagnostic::Result;
use crate::engine::{Rules, Shape};
use crate::mods::Word;
use crate::play::{Command, Play, Report};
use crate::script::Script;

/// The answer, and whether the mod's drawing worked. `last` is the view of the answer before, and becomes this one's.
pub fn answer(
    play: &Play,
    command: Option<&Command>,
    done: &Report,
    last: &mut Option<View>,
) -> (String, Result<()>) {
    let (script, position) = (play.script(), play.position());
    let (view, drawn) = View::new(script, position);
    let before = last.as_ref();
    let text = match command {
        None => format!("{}\n{}\n{}", heading(play), instructions(script), view.board(None)),
        Some(Command::New | Command::Restart | Command::Board(_)) => {
            format!("{}\n{}", heading(play), view.board(None))
        }
        Some(Command::Look) => view.board(None),
        Some(Command::Hint) if position.over => "No hint. The game is over.".to_owned(),
        Some(Command::Hint) if !script.offers_hints() => "No hint. This game allows none.".to_owned(),
        Some(Command::Hint) => hint(&done.suggestion),
        Some(Command::Input(_)) if !done.changed && position.over => {
            "The game is over. Type new or undo.".to_owned()
        }
        Some(Command::Input(input)) if !done.changed => format!("{input}: nothing changes."),
        Some(Command::Input(input)) => {
            format!("{input}: {}\n{}", view.changes(done, before), view.board(before))
        }
        Some(step) if !done.changed => format!("Nothing to {step}."),
        Some(step) => format!("{step}: done.\n{}", view.board(before)),
    };
    *last = Some(view);
    (text + "\n", drawn)
}

fn hint(suggestion: &Suggestion) -> String {
    let Suggestion { hint, grades, .. } = suggestion;
    let advice = match (&hint.input, &hint.why) {
        (Some(input), Some(why)) => format!("Hint: {input}. {why}"),
        (Some(input), None) => format!("Hint: {input}."),
        (None, Some(why)) => format!("Hint: {why}"),
        (None, None) => format!("No hint. {}.", suggestion.excuse()),
    };
    let others = grades.iter().copied().filter(|&(_, grade)| grade != Grade::Best);
    let others: Vec<String> =
        others.map(|(way, grade)| format!("{} is {}", way.name(), grade.name())).collect();
    if others.is_empty() { advice } else { format!("{advice} Of the others, {}.", others.join(", ")) }
}

fn heading(play: &Play) -> String {
    let (size, seed) = (play.position().board.size().to_string(), play.game().seed);
    let mut parts = vec![play.variant().manifest().title.clone(), size.clone(), format!("seed {seed}")];
    let setting = play.variant().setting().words();
    let setting: Vec<&str> = setting.split(", ").filter(|part| !part.is_empty() && *part != size).collect();
    parts.extend(play.game().daily.map(|daily| format!("the daily game of {}", daily.date)));
    let resumed = play.id().map(|id| format!(" Resumed game {id}.")).unwrap_or_default();
    let setting = if setting.is_empty() { String::new() } else { format!(" {}.", setting.join(", ")) };
    format!("{}.{setting}{resumed}", parts.join(", "))
}

fn instructions(script: &Script) -> String {
    let (manifest, kinds) = (script.variant().manifest(), script.input_kinds());
    let mut commands: Vec<String> = kinds.keys().map(|input| input.to_string()).collect();
    let words = &manifest.words;
    let buttons =
        match (words.right_click.as_ref().is_none_or(|word| word.in_full().is_some()), kinds.middle_button) {
            (true, true) => " [right or middle]",
            (true, false) => " [right]",
            (false, true) => " [middle]",
            (false, false) => "",
        };
    commands.extend(kinds.clicks.then(|| format!("click COLUMN ROW{buttons}")));
    commands.extend(kinds.drags.then(|| "drag COLUMN ROW COLUMN ROW [right]".to_owned()));
    if !kinds.symbols.is_empty() {
        let pencil = if kinds.pencil { " [pencil]" } else { "" };
        commands.push(format!("write COLUMN ROW [one of {}]{pencil}", String::from_iter(&kinds.symbols)));
    }
    commands.extend(script.offers_hints().then(|| "hint".to_owned()));
    let mut lines = vec![script.variant().description()];
    if kinds.shape == Shape::Hex {
        lines.push(
            "Each row is half a cell right of the one above, so up leads up-left, and down leads down-right."
                .to_owned(),
        );
    }
    if kinds.margin {
        lines.push(
            "The margin can be clicked too: it is column or row 0, and the one after the last.".to_owned(),
        );
    }
    for (input, word) in [
        ("Click", &words.click),
        ("Right click", &words.right_click),
        ("Middle click", &words.middle_click),
        ("Drag", &words.drag),
        ("Write", &words.write),
    ] {
        lines.extend(word.as_ref().and_then(Word::in_full).map(|what| format!("{input}: {what}.")));
    }
    lines.push(format!("Commands: {}, undo, redo, restart, new, quit.", commands.join(", ")));
    lines.join("\n").trim_start().to_owned()
}
