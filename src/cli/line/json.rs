//! What `--json` answers.

use serde::Serialize;
use serde_json::{Map, Value as Json, json};

use crate::bot::Suggestion;
use crate::diagnostic::Result;
use crate::engine::{Direction, Input, Size, Tile, turn};
use crate::mods::Look;
use crate::play::export::OPENING_ACTION;
use crate::play::{Command, Play, Report};
use crate::script::{Appearance, PanelBox};

#[derive(Serialize)]
pub struct Reply<'a> {
    #[serde(rename = "mod")]
    mod_name: &'a str,
    seed: u64,
    action: String,
    changed: bool,
    gained: i64,
    score: i64,
    moves: i64,
    after_move: Vec<&'a [Tile]>,
    board: Vec<&'a [Tile]>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Vec<i64>>,
    won: bool,
    over: bool,
    legal: Vec<String>,
    status: String,
    /// Present, but possibly null, in the answer to `hint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<Option<String>>,
    /// With it, whether it is proved that the game cannot be won from here.
    #[serde(skip_serializing_if = "Option::is_none")]
    no_win: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    why: Option<&'a str>,
    /// By direction, if the hint has compared them.
    #[serde(skip_serializing_if = "Map::is_empty")]
    grades: Map<String, Json>,
    #[serde(flatten)]
    drawing: Option<Drawing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// What `look` adds.
#[derive(Serialize)]
struct Drawing {
    looks: Vec<Vec<Map<String, Json>>>,
    floor: Vec<Vec<Map<String, Json>>>,
    clues: Map<String, Json>,
    panel: Vec<Json>,
}

/// The reply, and whether the hooks that it needs have worked.
pub fn reply<'a>(play: &'a Play, command: Option<&Command>, done: &'a Report) -> (Reply<'a>, Result<()>) {
    let position = play.position();
    let (status, drawing, drawn) = if command == Some(&Command::Look) {
        let appearance = play.script().appearance(position);
        let drawing = Drawing::new(&appearance, position.board.size());
        (appearance.status, Some(drawing), appearance.drawn)
    } else {
        let status = play.script().status(position);
        (status.clone().unwrap_or_default(), None, status.map(drop))
    };
    let legal = turn::legal(play.script(), position);
    let worked = drawn.and(legal.clone().map(drop));
    let Suggestion { hint, grades, is_secret, .. } = &done.suggestion;
    let reply = Reply {
        mod_name: &play.variant().manifest().name,
        seed: play.game().seed,
        action: command.map_or(OPENING_ACTION.to_owned(), Command::to_string),
        changed: done.changed,
        gained: done.gained,
        score: position.score,
        moves: position.moves,
        after_move: done.after_move.rows(),
        board: position.board.rows(),
        tags: position.board.tag_rows(),
        won: position.won,
        over: position.over,
        legal: legal.unwrap_or_default().iter().map(Input::to_string).collect(),
        status,
        hint: (command == Some(&Command::Hint)).then(|| hint.input.as_ref().map(Input::to_string)),
        no_win: (command == Some(&Command::Hint)).then(|| done.suggestion.rules_out_a_win()),
        why: hint.why.as_deref().or(is_secret.then(|| done.suggestion.excuse())),
        grades: grades.iter().map(|(way, grade)| (way.name().to_owned(), json!(grade.name()))).collect(),
        drawing,
        error: worked.as_ref().err().map(|error| error.summary()),
    };
    (reply, worked)
}

impl Drawing {
    fn new(appearance: &Appearance, size: Size) -> Self {
        let rows = |cells: Vec<Map<String, Json>>| cells.chunks(size.width()).map(<[_]>::to_vec).collect();
        let floor = appearance.floor.iter().map(|floor| floor.as_ref().map(Look::fields).unwrap_or_default());
        let labels = |clues: &Vec<Look>| -> Json {
            clues.iter().map(|clue| clue.label.as_deref().unwrap_or_default()).collect()
        };
        let side = |side: Direction| {
            (side.name().to_owned(), appearance.clues.on(side).iter().map(labels).collect())
        };
        Self {
            looks: rows(appearance.looks.iter().map(Look::fields).collect()),
            floor: rows(floor.collect()),
            clues: Direction::STRAIGHT.into_iter().map(side).collect(),
            panel: appearance.panel.iter().map(panel_box).collect(),
        }
    }
}

fn panel_box(PanelBox { title, tiles, action }: &PanelBox) -> Json {
    let mut fields = json!({ "title": title, "tiles": tiles });
    if let Some(action) = action {
        fields["action"] = json!(action);
    }
    fields
}
