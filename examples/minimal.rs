//! The smallest front end: it plays any mod through a `Session`, with typed commands and a board of plain text.
//!
//!     cargo run --example minimal -- sokoban

use std::sync::Arc;

use anyhow::Result;
use tilemod::engine::Direction;
use tilemod::mods::Variant;
use tilemod::native::{Folders, host, lookup};
use tilemod::session::{Alert, BotView, Command, Launch, Request, Session, Settings, Sprite, View};

fn main() -> Result<()> {
    let (name, folders) = (std::env::args().nth(1).unwrap_or("classic".into()), Folders::find());
    let variant = Variant::usual(Arc::new(lookup::find(name.as_ref(), &folders.mods())?));
    let launch = Launch::Request(Request::new(variant));
    let mut session = Session::open(launch, host::host(&folders, None), Settings::default(), host::now())?;
    println!("{}", session.view().variant.description());
    println!("Type commands like `left`, `click 2 3`, `hint`, `undo`, `new` or `quit`.");
    session.think()?;
    draw(&session.view());
    for line in std::io::stdin().lines() {
        match line?.trim() {
            "quit" => break,
            text => match text.parse() {
                Ok(command) => play(&mut session, command).unwrap_or_else(|alert| println!("{alert}")),
                Err(error) => println!("{error}"),
            },
        }
        draw(&session.view());
    }
    Ok(())
}

fn play(session: &mut Session, command: Command) -> Result<(), Alert> {
    session.tick(host::now())?;
    session.apply(command)?;
    session.think()
}

fn draw(view: &View) {
    let scene = &view.scene;
    let text = |cell| match text_of(scene.tile(cell)).or_else(|| text_of(scene.floor(cell)?)) {
        _ if scene.is_hole(cell) => String::new(),
        text => text.unwrap_or(".".into()),
    };
    let cells: Vec<String> = scene.size.cells().map(text).collect();
    let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
    for row in cells.chunks(scene.size.width()) {
        println!("{}", row.iter().map(|cell| format!(" {cell:>width$}")).collect::<String>());
    }
    for side in Direction::STRAIGHT {
        for (number, clues) in (1..).zip(scene.clues(side)).filter(|(_, clues)| !clues.is_empty()) {
            println!(
                "{} {number}: {}",
                side.name(),
                Vec::from_iter(clues.iter().filter_map(text_of)).join(" ")
            );
        }
    }
    println!("Score {}, moves {}. {}", view.score, view.moves, scene.status.as_deref().unwrap_or_default());
    if let BotView::Hint { input, why, .. } = &view.bot {
        println!(
            "Hint: {} {}",
            input.as_ref().map_or(String::new(), ToString::to_string),
            why.as_deref().unwrap_or_default()
        );
    }
    if let Some(ending) = &view.ending {
        println!("{}", ending.title);
    }
}

/// A picture's name or a label, and the directions of any lines. A plain colour is `#`.
fn text_of(sprite: &Sprite) -> Option<String> {
    let name = sprite.art.as_ref().map_or_else(|| sprite.label.text(), |(name, _)| name.clone());
    let text = Some(format!("{name} {}", sprite.lines).trim().replace(' ', "+")).filter(|it| !it.is_empty());
    text.or((!sprite.is_transparent()).then(|| "#".into()))
}
