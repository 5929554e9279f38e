//! Does what the player asks for in a game.

use super::commands::GameAction;
use super::hand::Gesture;
use super::reach::Reach;
use super::state::{Choice, GameScreen};
use crate::engine::{Input, Rules};
use crate::play::{Command, Deal};
use crate::tui::screens::screen::{Destination, Flow};
use crate::tui::shared::Shared;
use crate::tui::widgets::Tab;

/// Carries out `action`, or first asks whether it is worth the record.
pub fn perform(game: &mut GameScreen, action: GameAction, shared: &mut Shared) -> Flow {
    game.is_untouched = false;
    let is_free = game.play.variant().manifest().free_undo && !was_reviewed(game, shared);
    let costs_undo = !is_free && game.play.can_undo();
    let is_help = matches!(action, GameAction::CallBot(_)) || (action == GameAction::Undo && costs_undo);
    if is_help && shared.ask_before_help && !game.has_agreed_to_help && game.play.has_record_at_stake() {
        ask(game, Choice::Help(action));
        return Flow::Stay;
    }
    carry_out(game, action, shared)
}

fn carry_out(game: &mut GameScreen, action: GameAction, shared: &mut Shared) -> Flow {
    let (is_over, is_daily) = (game.play.position().over, game.play.game().daily.is_some());
    match action {
        GameAction::Play(input) => play(game, input, shared),
        // The cursor still moves, since that is how a large board is looked over.
        GameAction::Make(gesture) if game.has_ending() && !matches!(gesture, Gesture::Step(_)) => {}
        GameAction::Make(gesture) => make(game, gesture, shared),
        GameAction::Scroll(direction) => game.board.scroll(direction),
        GameAction::SwitchArrows => {
            game.are_arrows_switched = !game.are_arrows_switched;
            if game.are_arrows_switched && game.play.script().input_kinds().has_cursor() {
                game.point_at(game.hand.cursor);
            }
        }
        GameAction::Undo => {
            if was_reviewed(game, shared) && game.play.can_undo() {
                game.play.mark_assisted();
            }
            take_over(game, &Command::Undo, shared);
        }
        GameAction::Redo => take_over(game, &Command::Redo, shared),
        GameAction::New if is_over || !game.play.game().has_begun() => game.start_over(Deal::Next, shared),
        GameAction::New if game.play.variant().manifest().next.is_some() && !is_daily => {
            game.play.give_up();
            game.start_over(Deal::Next, shared);
        }
        GameAction::New => ask(game, Choice::NewGame),
        GameAction::Restart => game.start_over(Deal::Same, shared),
        GameAction::NextLevel => {
            game.announces_win = false;
            game.start_next_level(shared);
        }
        GameAction::PickLevel => {
            game.assistant.stop();
            return Flow::to_levels(game.play.variant(), game.play.script().levels(), !is_over, shared);
        }
        GameAction::KeepPlaying => game.announces_win = false,
        GameAction::Review => return Flow::to_review(Ok(game.play.game().clone()), game.play.id(), shared),
        GameAction::CallBot(_) if is_over => {}
        GameAction::CallBot(task) => {
            game.announces_win = false;
            game.assistant.start(task, &game.play, shared);
        }
        GameAction::StopBot => game.assistant.stop(),
        GameAction::ChangeSpeed(direction) => game.assistant.pace.change(direction),
        GameAction::RefuseBot => shared.notice = Some("This game has no hints and no bot".to_owned()),
        GameAction::NextPanelPage => game.panel.next_page(),
        GameAction::ToggleLog => game.log.is_open = !game.log.is_open,
        GameAction::ScrollLog(direction) => game.log.scroll(direction),
        GameAction::Leave if game.play.save_failure().is_some() && game.play.can_undo() && !is_over => {
            ask(game, Choice::LeaveUnsaved)
        }
        GameAction::Leave => return leave(game),
    }
    Flow::Stay
}

/// Acts on the answer to the question that is being asked.
pub fn answer(game: &mut GameScreen, is_yes: bool, shared: &mut Shared) -> Flow {
    match (game.choice.take(), is_yes) {
        (Some(Choice::NewGame), true) => game.start_over(Deal::Next, shared),
        (Some(Choice::Help(action)), true) => {
            game.has_agreed_to_help = true;
            return carry_out(game, action, shared);
        }
        (Some(Choice::LeaveUnsaved), true) => return leave(game),
        (Some(Choice::LeaveOutdated(saved)), false) => game.resume_outdated(&saved, shared),
        _ => {}
    }
    Flow::Stay
}

fn was_reviewed(game: &GameScreen, shared: &Shared) -> bool {
    game.play.id().is_some_and(|id| shared.reviewed.contains(&id))
}

fn leave(game: &GameScreen) -> Flow {
    Flow::Switch(Destination::Tab(if game.play.game().daily.is_some() { Tab::Daily } else { Tab::Games }))
}

fn make(game: &mut GameScreen, gesture: Gesture, shared: &mut Shared) {
    let reach = Reach { scene: game.board.scene(), kinds: game.play.script().input_kinds() };
    let input = game.hand.make(gesture, &reach);
    // The board must not scroll away from under the mouse.
    if !gesture.is_by_mouse() {
        game.point_at(game.hand.cursor);
    }
    if let Some(input) = input {
        play(game, input, shared);
    }
}

fn play(game: &mut GameScreen, input: Input, shared: &mut Shared) {
    // Not while a win is announced, or a fast player would never see that.
    if !game.announces_win {
        take_over(game, &Command::Input(input), shared);
    }
}

/// Applies the player's own command, which ends the bot's play.
fn take_over(game: &mut GameScreen, command: &Command, shared: &mut Shared) {
    game.assistant.stop_playing();
    game.apply(command, shared);
}

fn ask(game: &mut GameScreen, choice: Choice) {
    game.assistant.stop();
    game.choice = Some(choice);
}
