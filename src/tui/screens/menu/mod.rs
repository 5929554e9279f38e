//! The start menu: every mod, with a preview and its settings.

mod catalogue;
mod details;
mod preset_bar;
mod settings;
mod steps;

use ratatui::layout::Alignment;

use super::screen::{Flow, Screen};
use crate::engine::Direction;
use crate::native::config::{Control, Key};
use crate::native::player_files;
use crate::script::Script;
use crate::session::Request;
use crate::tui::keymap::KeySource::{Bound, Reserved};
use crate::tui::keymap::{KeyCommand, Keymap, SEARCH, TYPE_VALUE};
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, Tone, split_bottom};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Edit, Jump, Selection, Tab, draw_page, list_and_details};
use catalogue::Catalogue;
use details::ModDetails;
use settings::{Settings, SettingsAction};

const OPTIONS: Key = Key::Char('o');

/// The page that games are started from.
pub struct Menu {
    catalogue: Catalogue,
    details: ModDetails,
    focus: Focus,
}

/// The part of the menu that the keys are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    List,
    Search,
    Settings,
}

/// What can be done in the menu.
#[derive(Clone, PartialEq)]
pub enum MenuAction {
    Select(Jump),
    /// Continue the unfinished game, or else start one.
    Play,
    PlayNew,
    PickLevel,
    Focus(Focus),
    ClearSearch,
    Settings(SettingsAction),
    Open(Tab),
}

type MenuCommands = Vec<KeyCommand<MenuAction>>;

impl Menu {
    /// Finds the mods, and selects the one that was played or looked at last.
    pub fn new(shared: &mut Shared) -> Self {
        let games = shared.store.games().unwrap_or_default();
        let catalogue = Catalogue::new(&games, shared);
        let mut details = ModDetails::new(games, shared);
        details.show(catalogue.selected(), shared);
        Self { catalogue, details, focus: Focus::List }
    }

    /// Starts the selected mod as it is on disk now, which may not be as it was when it was selected.
    fn play(&mut self, new: bool, shared: &mut Shared) -> Flow {
        let Some(module) = self.catalogue.read_selected() else { return Flow::Stay };
        self.details.update(module, shared);
        let Some(settings) = self.details.settings() else {
            self.focus = Focus::List;
            return Flow::Stay;
        };
        let (on_disk, fit) = (player_files::read_again(&settings.variant), settings.fit());
        let Some(variant) = shared.attempt("This file cannot be used", on_disk) else { return Flow::Stay };
        Flow::Play(shared.launch(Request { fit, new, ..Request::new(variant) }))
    }

    fn pick_level(&self, shared: &mut Shared) -> Flow {
        let variant = self.details.settings().map(|settings| &settings.variant);
        let Some(variant) = variant.filter(|variant| variant.manifest().next.is_some()) else {
            return Flow::Stay;
        };
        let listed = player_files::read_again(&variant).and_then(|it| Ok((Script::levels_of(&it)?, it)));
        match shared.attempt("The levels cannot be listed", listed) {
            Some((names, variant)) => Flow::to_levels(&variant, names.as_deref(), false, shared),
            None => Flow::Stay,
        }
    }

    fn has_settings(&self) -> bool {
        self.details.settings().is_some_and(|settings| settings.rows() > 0)
    }

    fn is_typing_value(&self) -> bool {
        self.details.settings().is_some_and(Settings::is_typing)
    }

    fn play_command(&self) -> KeyCommand<MenuAction> {
        KeyCommand::new("play it, or continue it")
            .on([Reserved(Key::Enter), Bound(Control::Click)], MenuAction::Play)
            .footer_essential(if self.details.can_continue() { "continue" } else { "play" })
            .footer_only_if(self.details.settings().is_some())
    }

    /// Those that both the list and the settings have, after their own.
    fn common_commands(&self) -> [KeyCommand<MenuAction>; 4] {
        [
            KeyCommand::new("choose one of its levels")
                .bound(Control::Levels, MenuAction::PickLevel)
                .footer_essential("levels")
                .footer_only_if(self.details.has_levels()),
            KeyCommand::new("start a new game of it")
                .bound(Control::New, MenuAction::PlayNew)
                .footer("new game")
                .footer_only_if(self.details.can_continue()),
            KeyCommand::new("search")
                .on([Reserved(SEARCH)], MenuAction::Focus(Focus::Search))
                .footer_if_room("search"),
            Tab::Games.command(MenuAction::Open),
        ]
    }

    fn list_commands(&self) -> MenuCommands {
        let [choose, page, ends] = Selection::commands("choose a game", MenuAction::Select);
        let [levels, new, search, tabs] = self.common_commands();
        let options = KeyCommand::new("change its size and options")
            .on(
                [Reserved(OPTIONS), Bound(Control::Move(Direction::Right))],
                MenuAction::Focus(Focus::Settings),
            )
            .footer_essential("options")
            .footer_only_if(self.has_settings());
        let mut commands = vec![choose.footer("choose")];
        if self.details.settings().is_some_and(|settings| !settings.variant.manifest().presets.is_empty()) {
            let preset = |by| MenuAction::Settings(SettingsAction::ChoosePreset(Jump::Items(by)));
            commands.push(
                KeyCommand::new("choose one of its presets")
                    .bound(Control::Move(Direction::Left), preset(-1))
                    .bound(Control::Move(Direction::Right), preset(1))
                    .footer("preset"),
            );
        }
        commands.extend([self.play_command(), new, levels, options, search]);
        if !self.catalogue.search().is_empty() {
            commands.push(
                KeyCommand::new("show all games again").on([Reserved(Key::Esc)], MenuAction::ClearSearch),
            );
        }
        commands.extend([page, ends, tabs]);
        commands.extend(KeyCommand::global(true));
        commands
    }

    fn settings_commands(&self) -> MenuCommands {
        let change = |direction| MenuAction::Settings(SettingsAction::Change(direction));
        let [choose, page, ends] = Selection::commands("choose a setting", |jump| {
            MenuAction::Settings(SettingsAction::Select(jump))
        });
        let mut commands = vec![
            choose,
            KeyCommand::new("change it")
                .bound(Control::Move(Direction::Left), change(Direction::Left))
                .bound(Control::Move(Direction::Right), change(Direction::Right))
                .footer_essential("change"),
            KeyCommand::new("type a value; a number can just be typed")
                .on([Reserved(TYPE_VALUE)], MenuAction::Settings(SettingsAction::StartTyping))
                .footer(if self.details.settings().is_some_and(Settings::is_on_file) {
                    "type a path"
                } else {
                    "type a value"
                }),
            self.play_command(),
            KeyCommand::new("back to the games")
                .on([Reserved(Key::Esc), Reserved(OPTIONS)], MenuAction::Focus(Focus::List))
                .footer_essential("back"),
        ];
        let others = [page, ends].into_iter().chain(self.common_commands()).chain(KeyCommand::global(false));
        commands.extend(others.map(|command| command.footer_only_if(false)));
        commands
    }
}

/// The commands while text is typed. Those of their keys that are characters are text.
fn typing_commands(done: MenuAction, cancel: MenuAction) -> MenuCommands {
    let mut commands = vec![
        KeyCommand::new("done").on([Reserved(Key::Enter)], done).footer("done"),
        KeyCommand::new("cancel").on([Reserved(Key::Esc)], cancel).footer("cancel"),
    ];
    commands.extend(KeyCommand::global(false));
    commands
}

impl Screen for Menu {
    type Action = MenuAction;

    fn commands(&self) -> MenuCommands {
        match self.focus {
            Focus::List => self.list_commands(),
            Focus::Search => {
                let mut commands = Vec::from(Selection::commands("choose a game", MenuAction::Select));
                commands.extend(typing_commands(MenuAction::Focus(Focus::List), MenuAction::ClearSearch));
                commands
            }
            Focus::Settings if self.is_typing_value() => {
                let select = |jump| MenuAction::Settings(SettingsAction::Select(jump));
                let [leave, ..] = Selection::commands("done, and on to another setting", select);
                let [done, cancel] =
                    [SettingsAction::FinishTyping, SettingsAction::CancelTyping].map(MenuAction::Settings);
                [leave].into_iter().chain(typing_commands(done, cancel)).collect()
            }
            Focus::Settings => self.settings_commands(),
        }
    }

    fn action_for(&self, mouse: Mouse) -> Option<MenuAction> {
        if self.is_typing_value() {
            return None;
        }
        if self.focus != Focus::Search {
            let has_focus = self.focus == Focus::Settings;
            if let Some(action) = self.details.settings().and_then(|it| it.action_for(mouse, has_focus)) {
                return Some(MenuAction::Settings(action));
            }
            if let Some(jump) = mouse.left_click().and_then(|point| self.details.presets.jump_at(point)) {
                return Some(MenuAction::Settings(SettingsAction::ChoosePreset(jump)));
            }
            if self.catalogue.is_selected_clicked_by(mouse) {
                return Some(MenuAction::Play);
            }
        }
        self.catalogue.jump_for(mouse).map(MenuAction::Select)
    }

    fn perform(&mut self, action: MenuAction, shared: &mut Shared) -> Flow {
        match action {
            MenuAction::Select(jump) => {
                if self.catalogue.jump(jump) {
                    self.details.show(self.catalogue.selected(), shared);
                }
                if self.focus == Focus::Settings {
                    self.focus = Focus::List;
                }
            }
            MenuAction::Play => return self.play(false, shared),
            MenuAction::PlayNew => return self.play(true, shared),
            MenuAction::PickLevel => return self.pick_level(shared),
            MenuAction::Focus(Focus::Settings) if !self.has_settings() => {}
            MenuAction::Focus(focus) => self.focus = focus,
            MenuAction::ClearSearch => {
                self.focus = Focus::List;
                self.catalogue.change_search(String::clear);
                self.details.show(self.catalogue.selected(), shared);
            }
            MenuAction::Settings(action) => {
                if !matches!(action, SettingsAction::ChoosePreset(_)) {
                    self.focus = Focus::Settings;
                }
                self.details.change_settings(action, shared);
            }
            MenuAction::Open(tab) => return Flow::between_tabs(Tab::Games, tab),
        }
        Flow::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<MenuAction>, shared: &Shared) {
        let body = draw_page(canvas, Tab::Games, shared.notice.as_deref(), &keymap.footer());
        let [column, details] = list_and_details(body);
        let are_settings_in_focus = self.focus == Focus::Settings;
        let mut list =
            self.details.draw_settings(canvas, column, self.catalogue.total(), are_settings_in_focus);
        if self.focus == Focus::Search || !self.catalogue.search().is_empty() {
            let [above, row] = split_bottom(list, 1);
            let cursor = if self.focus == Focus::Search { "_" } else { "" };
            canvas.print(
                row,
                Alignment::Left,
                &Tone::Accent.text(format!(" /{}{cursor}", self.catalogue.search())),
            );
            list = above;
        }
        self.catalogue.draw(canvas, list, !are_settings_in_focus);
        self.details.draw(canvas, details, are_settings_in_focus);
    }

    fn help(&self, keys: Vec<(String, String)>) -> Card {
        let note = "Every game is a small Lua mod. `tilemod new DIR` starts your own.";
        Card::new("tilemod").pairs(keys).gap().text(Tone::Muted, note)
    }

    fn accepts(&self, edit: &Edit) -> bool {
        match self.focus {
            Focus::List => false,
            Focus::Search => true,
            Focus::Settings => self.details.settings().is_some_and(|settings| settings.accepts(edit)),
        }
    }

    fn edit(&mut self, edit: &Edit, shared: &mut Shared) {
        if self.focus == Focus::Search {
            self.catalogue.change_search(|search| edit.apply(search));
            self.details.show(self.catalogue.selected(), shared);
        } else {
            self.details.edit_setting(edit);
        }
    }

    fn tick(&mut self, shared: &mut Shared) -> bool {
        self.details.tick(shared)
    }
}
