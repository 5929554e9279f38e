//! The level picker.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Alignment, Layout, Rect};

use super::preview::Preview;
use super::screen::{Flow, LevelList, Screen};
use crate::mods::Variant;
use crate::native::config::{Control, Key};
use crate::native::player_files;
use crate::play::Level;
use crate::session::Request;
use crate::tui::keymap::KeySource::{Bound, Reserved};
use crate::tui::keymap::{KeyCommand, Keymap};
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, StyledText, Tone, split_bottom};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Edit, Jump, Selection, draw_titled_page};

/// The list's columns, and the fewest that a preview beside it is worth.
const LIST_COLUMNS: u16 = 36;
const PREVIEW_COLUMNS: u16 = 20;
const GAP: u16 = 3;

/// The page that lists a mod's levels, with what is solved and how well.
pub struct LevelPicker {
    list: LevelList,
    selection: Selection,
    preview: Preview,
    /// The digits of a level's number, while they are typed.
    typed: String,
}

/// What can be done in the picker.
#[derive(Clone, PartialEq)]
pub enum PickerAction {
    Select(Jump),
    Play,
    Close,
}

impl LevelPicker {
    /// Selects the level that the list's variant is at.
    pub fn new(list: LevelList, shared: &Shared) -> Self {
        let selection = Selection::at(list.current().unwrap_or(0));
        let mut picker = Self { list, selection, preview: Preview::new(&shared.inbox), typed: String::new() };
        picker.ask_for_preview();
        picker
    }

    fn selected(&self) -> Option<Variant> {
        self.list.levels.get(self.selection.index)?.of(&self.list.variant).ok()
    }

    fn ask_for_preview(&mut self) {
        match self.selected() {
            Some(variant) => self.preview.ask(variant, None),
            None => self.preview.clear(),
        }
    }

    fn select(&mut self, jump: Jump) {
        self.selection.jump(jump, self.list.levels.len());
        self.ask_for_preview();
    }

    fn play(&self, shared: &mut Shared) -> Flow {
        if self.list.is_being_played && self.list.current() == Some(self.selection.index) {
            return Flow::Close;
        }
        let Some(variant) = self.selected() else { return Flow::Stay };
        let variant = player_files::read_again(&variant).unwrap_or(variant);
        Flow::Play(shared.launch(Request::new(variant)))
    }

    fn heading(&self) -> [StyledText; 2] {
        let LevelList { variant, levels, .. } = &self.list;
        let setting = variant.setting().words_without_level();
        let solved = levels.iter().filter(|level| level.is_solved).count();
        [
            Tone::Accent.text(&variant.manifest().title).and(Tone::Muted, format!("  {setting}")),
            Tone::Plain.text(format!("{solved} of {} solved", levels.len())),
        ]
    }

    fn draw_details(&mut self, canvas: &mut Canvas, area: Rect) {
        let [picture, caption] = split_bottom(area, 1);
        self.preview.draw(canvas, picture);
        if let Some(level) = self.list.levels.get(self.selection.index) {
            canvas.print(caption, Alignment::Center, &Tone::Muted.text(&level.name));
        }
    }
}

/// Its mark, number and name on the left, and its record on the right.
fn row(list: &LevelList, index: usize) -> [StyledText; 2] {
    let (Level { value, name, is_solved, is_begun, records }, best) =
        (&list.levels[index], list.variant.manifest().best);
    let mark = if *is_solved { Tone::Accent.text("✓ ") } else { Tone::Plain.text("  ") };
    let number = match value.number() {
        Some(_) if *name != value.to_string() => {
            format!("{:>1$} ", value.to_string(), list.levels.len().to_string().len())
        }
        _ => String::new(),
    };
    let result = match records.unassisted.by(best) {
        Some(record) => Tone::Plain.text(best.phrase(record)),
        None if *is_solved => Tone::Muted.text("assisted"),
        None if *is_begun => Tone::Muted.text("begun"),
        None => StyledText::default(),
    };
    [mark.and(Tone::Muted, number).and(Tone::Plain, name), result]
}

impl Screen for LevelPicker {
    type Action = PickerAction;

    fn commands(&self) -> Vec<KeyCommand<PickerAction>> {
        let [choose, page, ends] =
            Selection::commands("choose a level, or type its number", PickerAction::Select);
        let mut commands = vec![
            choose.footer("choose"),
            KeyCommand::remark("0-9", "number"),
            KeyCommand::new("play it, or continue it")
                .on([Reserved(Key::Enter), Bound(Control::Click)], PickerAction::Play)
                .footer_essential("play"),
            page,
            ends,
            KeyCommand::new("back").bound(Control::Menu, PickerAction::Close).footer_essential("back"),
        ];
        commands.extend(KeyCommand::global(false));
        commands
    }

    fn action_for(&self, mouse: Mouse) -> Option<PickerAction> {
        if self.selection.is_clicked_by(mouse) {
            return Some(PickerAction::Play);
        }
        self.selection.jump_for(mouse, self.list.levels.len()).map(PickerAction::Select)
    }

    fn perform(&mut self, action: PickerAction, shared: &mut Shared) -> Flow {
        self.typed.clear();
        match action {
            PickerAction::Select(jump) => self.select(jump),
            PickerAction::Play => return self.play(shared),
            PickerAction::Close => return Flow::Close,
        }
        Flow::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<PickerAction>, shared: &Shared) {
        let body = draw_titled_page(canvas, self.heading(), shared.notice.as_deref(), &keymap.footer());
        let [column, details] = if body.width >= LIST_COLUMNS + GAP + PREVIEW_COLUMNS {
            Layout::horizontal([Length(LIST_COLUMNS), Fill(1)]).spacing(GAP).areas(body)
        } else {
            [Rect { width: body.width.saturating_sub(1), ..body }, Rect::ZERO]
        };
        self.selection
            .draw_list(canvas, column, self.list.levels.len(), true, |index| row(&self.list, index));
        self.draw_details(canvas, details);
    }

    fn help(&self, keys: Vec<(String, String)>) -> Card {
        Card::new("Levels").pairs(keys).gap().text(Tone::Muted, "A ✓ marks a level that you have solved.")
    }

    fn accepts(&self, edit: &Edit) -> bool {
        matches!(edit, Edit::Type('0'..='9'))
    }

    /// A digit adds to the number so far if that gives a level, and otherwise begins another number.
    fn edit(&mut self, edit: &Edit, _: &mut Shared) {
        let find = |number: &str| self.list.levels.iter().position(|level| level.value.to_string() == number);
        edit.apply(&mut self.typed);
        if find(&self.typed).is_none() {
            self.typed.clear();
            edit.apply(&mut self.typed);
        }
        if let Some(index) = find(&self.typed) {
            self.select(Jump::To(index));
        }
    }

    fn tick(&mut self, _: &mut Shared) -> bool {
        self.preview.tick()
    }
}
