//! What the keys mean in a game.

use super::hand::Gesture;
use super::state::GameScreen;
use crate::engine::{Button, Direction, Input, InputKinds, Rules, Shape};
use crate::mods::{Action, Word};
use crate::native::config::{Control, Key};
use crate::play::has_levels;
use crate::script::Hook;
use crate::tui::adviser::Task;
use crate::tui::keymap::KeySource::{Bound, Fallback, IfFree, Reserved};
use crate::tui::keymap::{KeyCommand, Priority, ShiftedArrows};
use crate::tui::paint::{arrow, ellipsis};
use GameAction::*;

/// The most columns that the name of a mod's action gets in the footer.
const LONGEST_ACTION: usize = 15;

/// What can be done in a game.
#[derive(Clone, PartialEq)]
pub enum GameAction {
    Play(Input),
    Make(Gesture),
    Scroll(Direction),
    SwitchArrows,
    Undo,
    Redo,
    New,
    /// Begin the same deal again.
    Restart,
    NextLevel,
    PickLevel,
    KeepPlaying,
    Review,
    CallBot(Task),
    StopBot,
    ChangeSpeed(Direction),
    /// Say that this mod allows neither hints nor the bot.
    RefuseBot,
    NextPanelPage,
    ToggleLog,
    ScrollLog(Direction),
    Leave,
}

type GameCommands = Vec<KeyCommand<GameAction>>;

/// The commands of the game as it stands.
pub fn table(game: &GameScreen) -> GameCommands {
    let mut commands = Vec::new();
    for part in [after_an_ending, arrows, writing, actions, clicks_and_drags, assistance, log] {
        commands.extend(part(game));
    }
    commands.extend(game.panel.command(NextPanelPage));
    commands.extend(other_games(game));
    commands.push(KeyCommand::new("menu").bound(Control::Menu, Leave).footer_essential("menu"));
    commands.extend(KeyCommand::global(true));
    if !game.assistant.is_playing() {
        return commands;
    }
    // These take their keys from the others, and have the footer to themselves.
    let mut for_the_bot = vec![
        KeyCommand::remark("The bot", "is playing"),
        KeyCommand::change_pace(ChangeSpeed).footer(format!("speed {}", game.assistant.pace)),
        KeyCommand::new("stop the bot")
            .on([Bound(Control::Bot), Bound(Control::Menu)], StopBot)
            .footer("stop"),
    ];
    for_the_bot.extend(commands.into_iter().map(|command| command.footer_only_if(false)));
    for_the_bot
}

/// Going on takes the keys of a click. If there is both a next level and more of this game, space is for the latter.
fn after_an_ending(game: &GameScreen) -> GameCommands {
    let position = game.play.position();
    let mut commands = Vec::new();
    if !game.has_ending() {
        return commands;
    }
    let mut stay = Bound(Control::Click);
    if position.won && game.play.script().next_level().is_some() {
        commands.push(KeyCommand::new("next level").bound(Control::Click, NextLevel));
        stay = Reserved(Key::Char(' '));
    }
    if !position.over {
        commands.push(KeyCommand::new("keep playing").on([stay], KeepPlaying));
    }
    if game.verdict.can_be_reviewed {
        commands.push(KeyCommand::new("look for the mistakes of this game").bound(Control::Review, Review));
    }
    commands
}

fn other_games(game: &GameScreen) -> GameCommands {
    let mut commands = if game.is_fixed_level() {
        let again = [Bound(Control::New), Bound(Control::Restart)];
        vec![KeyCommand::new("restart the level").on(again, New).footer_essential("restart")]
    } else {
        vec![
            KeyCommand::new("new game").bound(Control::New, New).footer("new"),
            KeyCommand::new("the same deal again").bound(Control::Restart, Restart),
        ]
    };
    if has_levels(game.play.script()) {
        commands.push(
            KeyCommand::new("choose a level")
                .bound(Control::Levels, PickLevel)
                .footer_with(Priority::High, "levels"),
        );
    }
    commands
}

fn arrows(game: &GameScreen) -> GameCommands {
    let kinds = game.play.script().input_kinds();
    let step = |direction| Make(Gesture::Step(direction));
    // A drag has to be steered, so it borrows the arrows.
    if !kinds.arrows || game.hand.anchor().is_some() {
        let mut commands = vec![
            KeyCommand::new("move the cursor").directions(Control::Move, step).footer("cursor"),
            KeyCommand::new("the same").directions(Control::Cursor, step),
        ];
        commands.extend(diagonals(kinds, step));
        return commands;
    }
    let slide = |direction| Play(Input::Move(direction));
    let moves = KeyCommand::new(if kinds.drags { "move" } else { "move, or drag with the mouse" });
    let usual = vec![moves.directions(Control::Move, slide).footer_essential("move")];
    let second_job = if kinds.has_cursor() {
        // Where the mod lists its inputs, a click is most likely just a short cut for the mouse.
        let priority = if game.play.script().has(Hook::Inputs) { Priority::Low } else { Priority::Essential };
        Some(ShiftedArrows {
            help: "move the cursor",
            word: "cursor",
            priority,
            action: step,
            switch: SwitchArrows,
        })
    } else if game.board.is_cropped() {
        Some(ShiftedArrows {
            help: "scroll",
            word: "scroll",
            priority: Priority::Essential,
            action: Scroll,
            switch: SwitchArrows,
        })
    } else {
        None
    };
    let (mut commands, action) = match second_job {
        Some(job) => {
            let action = if game.are_arrows_switched { job.action } else { slide };
            (job.commands(game.are_arrows_switched, usual, "move"), action)
        }
        None => (usual, slide as _),
    };
    commands.splice(1..1, diagonals(kinds, action));
    commands
}

/// The two more ways of a hex board. If the player has put their letters to other use, they go to the keys in
/// those corners of a number pad.
fn diagonals(kinds: &InputKinds, action: fn(Direction) -> GameAction) -> GameCommands {
    if kinds.shape != Shape::Hex {
        return Vec::new();
    }
    let command = |(direction, key): (Direction, Key)| {
        KeyCommand::new(direction.name())
            .on([Bound(Control::Move(direction)), Fallback(key)], action(direction))
            .footer_essential(arrow(direction))
    };
    [(Direction::UpRight, Key::PageUp), (Direction::DownLeft, Key::End)].map(command).into()
}

/// A mod's own key goes before one that the player has bound, or the mod could not be played.
fn actions(game: &GameScreen) -> GameCommands {
    let command = |Action { name, key, help, .. }: &Action| {
        KeyCommand::new(if help.is_empty() { &**name } else { help })
            .on([Reserved(Key::Char(*key))], Play(Input::Action(name.clone())))
            .footer_essential(ellipsis(name, LONGEST_ACTION))
    };
    game.play.variant().manifest().actions.iter().map(command).collect()
}

fn writing(game: &GameScreen) -> GameCommands {
    let kinds = game.play.script().input_kinds();
    if kinds.symbols.is_empty() {
        return Vec::new();
    }
    let (word, symbols) = (&game.play.variant().manifest().words.write, String::from_iter(&kinds.symbols));
    let mut write = worded(word, "write", &format!("write at the cursor: {symbols}"), "at the cursor");
    if game.hand.has_pencil {
        write = write.footer_essential("note");
    }
    for &symbol in &kinds.symbols {
        write = write.on([Reserved(Key::of(symbol))], Make(Gesture::Write(Some(symbol))));
    }
    let erase = [Reserved(Key::Backspace), IfFree(Key::Delete), IfFree(Key::Ctrl('h'))];
    let mut commands = vec![
        write,
        KeyCommand::new("erase there")
            .on(erase, Make(Gesture::Write(None)))
            .footer_if_room("erase")
            .footer_only_if(word.is_none()),
    ];
    if let Some(key) = game.play.variant().manifest().pencil {
        commands.push(
            KeyCommand::new("switch between pen and pencil")
                .on([Reserved(Key::Char(key))], Make(Gesture::SwitchPencil))
                .footer_essential(if game.hand.has_pencil { "pen" } else { "pencil" }),
        );
    }
    commands
}

fn clicks_and_drags(game: &GameScreen) -> GameCommands {
    let kinds = game.play.script().input_kinds();
    let [click, right_click] = Button::BOTH.map(|button| Make(Gesture::Click(button)));
    if game.hand.anchor().is_some() {
        return vec![
            KeyCommand::new("end the drag at the cursor")
                .on([Reserved(Key::Enter), Bound(Control::Click)], click)
                .footer_essential("end the drag"),
            KeyCommand::new("end it as a right drag")
                .bound(Control::RightClick, right_click)
                .footer("as a right drag"),
            KeyCommand::new("cancel it")
                .on([Reserved(Key::Esc)], Make(Gesture::CancelDrag))
                .footer_essential("cancel"),
        ];
    }
    let (words, mut commands) = (&game.play.variant().manifest().words, Vec::new());
    if kinds.clicks {
        commands.extend([
            worded(&words.click, "click", "click at the cursor", "at the cursor, or by a click")
                .bound(Control::Click, click),
            worded(&words.right_click, "right-click", "right-click there", "there, or by a right click")
                .bound(Control::RightClick, right_click),
        ]);
    }
    // Enter is for going on from an ending.
    if kinds.drags && !game.has_ending() {
        let drag = worded(
            &words.drag,
            "drag",
            "start a drag, and end it; or drag with the mouse",
            "press at the start and at the end, or drag with the mouse",
        );
        commands.push(drag.on([Reserved(Key::Enter), Bound(Control::Click)], Make(Gesture::StartOrEndDrag)));
    }
    let is_of_use = !kinds.arrows || game.are_arrows_switched;
    commands.into_iter().map(|command| command.footer_only_if(is_of_use)).collect()
}

/// A command in the mod's own words, if it has any for it, and otherwise as `usual` and `usual_help`.
/// `how` follows a word that brings no help.
fn worded(word: &Option<Word>, usual: &str, usual_help: &str, how: &str) -> KeyCommand<GameAction> {
    match word {
        None => KeyCommand::new(usual_help).footer_essential(usual),
        Some(Word { short, help }) if short.is_empty() => KeyCommand::new(help.clone().unwrap_or_default()),
        Some(Word { short, help }) => KeyCommand::new(help.clone().unwrap_or(format!("{short}: {how}")))
            .footer_essential(ellipsis(short, LONGEST_ACTION)),
    }
}

fn log(game: &GameScreen) -> GameCommands {
    let toggle = KeyCommand::new("what the mod has printed").bound(Control::Log, ToggleLog);
    let mut commands = vec![toggle.footer("log").footer_only_if(!game.log.is_empty())];
    if game.log.is_open {
        commands.push(
            KeyCommand::new("scroll that")
                .on([IfFree(Key::PageUp)], ScrollLog(Direction::Up))
                .on([IfFree(Key::PageDown)], ScrollLog(Direction::Down)),
        );
    }
    commands
}

/// The commands that can make a game assisted.
fn assistance(game: &GameScreen) -> GameCommands {
    let mut commands = vec![
        KeyCommand::new("undo").bound(Control::Undo, Undo).footer_essential("undo"),
        KeyCommand::new("redo")
            .bound(Control::Redo, Redo)
            .footer("redo")
            .footer_only_if(game.play.can_redo()),
    ];
    if game.play.script().offers_hints() {
        commands.extend([
            KeyCommand::new("hint")
                .bound(Control::Hint, CallBot(Task::Hint))
                .footer_with(Priority::High, "hint"),
            KeyCommand::new("let the bot play")
                .bound(Control::Bot, CallBot(Task::Play))
                .footer_if_room("bot"),
        ]);
    } else {
        let refusal = KeyCommand::new("hint and bot, which this game does not allow");
        commands.push(refusal.on([Bound(Control::Hint), Bound(Control::Bot)], RefuseBot));
    }
    commands
}
