//! What the keys and the mouse mean in a game.

use super::assistant::Task;
use super::state::GameScreen;
use crate::config::{Control, Key};
use crate::engine::{Button, Direction, Input, Rules};
use crate::mods::Action;
use crate::tui::keymap::KeyCommand;
use crate::tui::keymap::Trigger::{Bound, Own, Spare};
use crate::tui::mouse::Mouse;
use crate::tui::paint::ellipsis;
use crate::tui::screens::arrows::SecondJob;
use crate::tui::screens::pace::Pace;
use GameAction::*;

/// The most columns that the name of a mod's action gets in the footer.
const LONGEST_ACTION: usize = 15;

/// What can be done in a game.
#[derive(Clone, PartialEq)]
pub enum GameAction {
    Play(Input),
    ClickAtCursor(Button),
    MoveCursor(Direction),
    Scroll(Direction),
    SwitchArrows,
    Undo,
    Redo,
    New,
    NextLevel,
    KeepPlaying,
    CallBot(Task),
    StopBot,
    ChangeSpeed(Direction),
    /// Say that this mod allows neither hints nor the bot.
    RefuseBot,
    ToggleLog,
    ScrollLog(Direction),
    Leave,
}

type GameCommands = Vec<KeyCommand<GameAction>>;

/// The commands of the game as it stands.
pub fn table(game: &GameScreen) -> GameCommands {
    let mut commands = Vec::new();
    for part in [after_a_win, arrows, actions, clicks, assistance, log] {
        commands.extend(part(game));
    }
    commands.push(KeyCommand::new("new game").bound(Control::New, New).footer("new"));
    commands.push(KeyCommand::new("menu").bound(Control::Menu, Leave).footer("menu"));
    commands.extend(KeyCommand::everywhere(true));
    if !game.assistant.is_playing() {
        return commands;
    }
    // These take their keys from the others, and have the footer to themselves.
    let mut for_the_bot = vec![
        KeyCommand::remark("The bot", "is playing"),
        Pace::command(ChangeSpeed).footer(format!("speed {}", game.assistant.pace)),
        KeyCommand::new("stop the bot")
            .on([Bound(Control::Bot), Bound(Control::Menu)], StopBot)
            .footer("stop"),
    ];
    for_the_bot.extend(commands.into_iter().map(|command| command.in_footer_only_if(false)));
    for_the_bot
}

/// What `mouse` asks for.
pub fn action_for(game: &GameScreen, mouse: Mouse) -> Option<GameAction> {
    let outline = game.play.script().outline();
    match (mouse, mouse.click()) {
        (Mouse::Wheel(direction), _) => Some(Scroll(direction)),
        (_, Some((point, button))) if outline.clicks => {
            Some(Play(Input::Click(game.board.cell_at(point)?.into(), button)))
        }
        _ => Some(Play(Input::Move(mouse.swipe(outline.shape)?))),
    }
}

/// These take the keys of a click. If there is both a next level and more of this game, space is for the latter.
fn after_a_win(game: &GameScreen) -> GameCommands {
    let (position, variant) = (game.play.position(), game.play.variant());
    let mut commands = Vec::new();
    if !game.has_ending() {
        return commands;
    }
    let mut stay = Bound(Control::Click);
    if let Some(option) = &variant.manifest().next
        && position.won
        && variant.next().is_some()
    {
        commands.push(KeyCommand::new(format!("next {option}")).bound(Control::Click, NextLevel));
        stay = Own(Key::Char(' '));
    }
    if !position.over {
        commands.push(KeyCommand::new("keep playing").on([stay], KeepPlaying));
    }
    commands
}

fn arrows(game: &GameScreen) -> GameCommands {
    let outline = game.play.script().outline();
    if !outline.arrows {
        return vec![
            KeyCommand::new("move the cursor").directions(Control::Move, MoveCursor).footer("cursor"),
            KeyCommand::new("the same").directions(Control::Cursor, MoveCursor),
        ];
    }
    let moves = KeyCommand::new("move, or drag with the mouse");
    let usual =
        vec![moves.directions(Control::Move, |direction| Play(Input::Move(direction))).footer("move")];
    let second_job = if outline.clicks {
        SecondJob { help: "move the cursor", word: "cursor", action: MoveCursor, switch: SwitchArrows }
    } else if game.board.is_cropped() {
        SecondJob { help: "scroll", word: "scroll", action: Scroll, switch: SwitchArrows }
    } else {
        return usual;
    };
    second_job.commands(game.are_arrows_switched, usual, "move")
}

/// A mod's own key goes before one that the player has bound, or the mod could not be played.
fn actions(game: &GameScreen) -> GameCommands {
    let command = |Action { name, key, help, .. }: &Action| {
        KeyCommand::new(if help.is_empty() { &**name } else { help })
            .on([Own(Key::Char(*key))], Play(Input::Action(name.clone())))
            .footer(ellipsis(name, LONGEST_ACTION))
    };
    game.play.variant().manifest().actions.iter().map(command).collect()
}

fn clicks(game: &GameScreen) -> GameCommands {
    let outline = game.play.script().outline();
    if !outline.clicks {
        return Vec::new();
    }
    let commands = [
        KeyCommand::new("click at the cursor")
            .bound(Control::Click, ClickAtCursor(Button::Left))
            .footer("click"),
        KeyCommand::new("right-click there")
            .bound(Control::RightClick, ClickAtCursor(Button::Right))
            .footer("right-click"),
    ];
    commands.map(|command| command.in_footer_only_if(!outline.arrows || game.are_arrows_switched)).into()
}

fn log(game: &GameScreen) -> GameCommands {
    let toggle = KeyCommand::new("what the mod has printed").bound(Control::Log, ToggleLog);
    let mut commands = vec![toggle.footer("log").in_footer_only_if(!game.log.is_empty())];
    if game.log.is_open {
        commands.push(
            KeyCommand::new("scroll that")
                .on([Spare(Key::PageUp)], ScrollLog(Direction::Up))
                .on([Spare(Key::PageDown)], ScrollLog(Direction::Down)),
        );
    }
    commands
}

/// The commands that make a game assisted.
fn assistance(game: &GameScreen) -> GameCommands {
    let mut commands = vec![
        KeyCommand::new("undo").bound(Control::Undo, Undo).footer("undo"),
        KeyCommand::new("redo")
            .bound(Control::Redo, Redo)
            .footer("redo")
            .in_footer_only_if(game.play.can_redo()),
    ];
    if game.play.variant().manifest().hints {
        commands.extend([
            KeyCommand::new("hint").bound(Control::Hint, CallBot(Task::Hint)).footer("hint"),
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
