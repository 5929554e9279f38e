//! A mod's preset, size and options, as the player changes them.

use std::path::PathBuf;

use ratatui::layout::Rect;

use super::steps;
use crate::diagnostic::Result;
use crate::engine::{Direction, Size};
use crate::mods::{OptionSpec, OptionValue, Variant};
use crate::native::config::RecentFiles;
use crate::native::player_files;
use crate::play::Fit;
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, StyledText, Tone, ellipsis};
use crate::tui::widgets::{Edit, Jump, Selection};

/// A longer value leaves no room for its name.
const LONGEST_VALUE: usize = 14;

/// A row for the presets and one for the size, where the mod has a choice of those, and one for each option.
pub struct Settings {
    pub variant: Variant,
    /// Whether the player has changed any.
    pub is_chosen: bool,
    /// How many levels the mod's script lists, once that is known.
    pub levels: Option<usize>,
    selection: Selection,
    /// A value while it is typed.
    typed: Option<String>,
    /// The files to step through, as they were when the stepping began. Using one would change their order.
    recent: Option<Vec<PathBuf>>,
    /// The middle column of the selected value, as it was last drawn.
    between_arrows: u16,
}

#[derive(Clone, Copy)]
enum Row<'a> {
    Preset,
    Size,
    Option(&'a str, &'a OptionSpec),
}

/// What can be done to the settings.
#[derive(Clone, PartialEq)]
pub enum SettingsAction {
    /// It takes a value that is being typed first.
    Select(Jump),
    /// Left is the value before, and right the next.
    Change(Direction),
    ChoosePreset(Jump),
    StartTyping,
    FinishTyping,
    CancelTyping,
}

impl Settings {
    /// With the first row selected.
    pub fn new(variant: Variant, is_chosen: bool) -> Self {
        let selection = Selection::default();
        Self { variant, is_chosen, levels: None, selection, typed: None, recent: None, between_arrows: 0 }
    }

    /// Which saved games the player means: any, until a setting is changed.
    pub fn fit(&self) -> Fit {
        if self.is_chosen { Fit::Exact } else { Fit::AnyGame }
    }

    fn all_rows(&self) -> impl Iterator<Item = Row<'_>> {
        let manifest = self.variant.manifest();
        let preset = (!manifest.presets.is_empty()).then_some(Row::Preset);
        let options = manifest.options.iter().map(|(name, spec)| Row::Option(name, spec));
        preset.into_iter().chain(manifest.resizable.then_some(Row::Size)).chain(options)
    }

    /// How many settings there are.
    pub fn rows(&self) -> usize {
        self.all_rows().count()
    }

    fn selected(&self) -> Option<Row<'_>> {
        self.all_rows().nth(self.selection.index)
    }

    /// Whether a value is being typed.
    pub fn is_typing(&self) -> bool {
        self.typed.is_some()
    }

    /// Whether the selected row takes a path.
    pub fn is_on_file(&self) -> bool {
        matches!(self.selected(), Some(Row::Option(_, spec)) if spec.file)
    }

    /// A sentence on the selected row, or a path in full while it is typed.
    pub fn help(&self) -> String {
        match (self.selected(), &self.typed) {
            (_, Some(path)) if self.is_on_file() => format!("Path: {path}_"),
            (Some(Row::Option(_, spec)), _) if spec.file => {
                format!("{}\nDrop a file here, or press = and type its path.", spec.help)
            }
            (Some(Row::Option(_, spec)), _) => spec.help.clone(),
            (Some(Row::Size), _) => "Columns x rows, each 1 to 64".to_owned(),
            (Some(Row::Preset) | None, _) => "Sets the size and the options below".to_owned(),
        }
    }

    /// Whether `edit` is part of a value. A number or a path can be begun straight away, but letters are keys until
    /// the player has said that text follows.
    pub fn accepts(&self, edit: &Edit) -> bool {
        match edit {
            _ if self.is_typing() => true,
            Edit::Paste(_) | Edit::Type('/' | '.') if self.is_on_file() => true,
            _ => matches!(edit, Edit::Type('0'..='9' | '-' | '.')),
        }
    }

    /// Changes the value that is being typed, or begins one.
    pub fn edit(&mut self, edit: &Edit) {
        edit.apply(self.typed.get_or_insert_default());
    }

    /// What `mouse` asks for. A click on the value that has the focus changes it, towards the nearer arrow.
    pub fn action_for(&self, mouse: Mouse, has_focus: bool) -> Option<SettingsAction> {
        match mouse.click() {
            Some((point, _)) if has_focus && self.selection.is_clicked_by(mouse) => {
                let direction =
                    if point.x < self.between_arrows { Direction::Left } else { Direction::Right };
                Some(SettingsAction::Change(direction))
            }
            None if !has_focus => None,
            _ => self.selection.jump_for(mouse, self.rows()).map(SettingsAction::Select),
        }
    }

    /// Fails if a value that was typed is refused, or a file cannot be read.
    pub fn perform(&mut self, action: SettingsAction, recent: &RecentFiles) -> Result<()> {
        match action {
            SettingsAction::Select(jump) => {
                let taken = self.finish_typing(recent);
                self.selection.jump(jump, self.rows());
                self.recent = None;
                taken?;
            }
            SettingsAction::Change(direction) => self.step(direction.delta().0, recent)?,
            SettingsAction::ChoosePreset(jump) => self.choose(steps::preset(&self.variant, jump)),
            SettingsAction::StartTyping => self.typed = Some(String::new()),
            SettingsAction::FinishTyping => self.finish_typing(recent)?,
            SettingsAction::CancelTyping => self.typed = None,
        }
        Ok(())
    }

    fn finish_typing(&mut self, recent: &RecentFiles) -> Result<()> {
        let takes_text = matches!(self.selected(), Some(Row::Option(_, spec))
            if matches!(spec.default, OptionValue::Text(_)) && !spec.file && spec.choices.is_empty());
        if let Some(typed) = self.typed.take().filter(|typed| takes_text || !typed.is_empty()) {
            self.choose(self.with_value(&typed)?);
            recent.remember(&self.variant);
            self.recent = None;
        }
        Ok(())
    }

    fn choose(&mut self, variant: Variant) {
        (self.variant, self.is_chosen) = (variant, true);
    }

    /// The variant with the selected row set as by typing `text`.
    fn with_value(&self, text: &str) -> Result<Variant> {
        let mut variant = self.variant.clone();
        match self.selected() {
            // It is shown as a percentage, and so that is what a number above 1 is meant as.
            Some(Row::Option(name, spec)) if spec.is_share() && text.parse().is_ok_and(|n: f64| n > 1.0) => {
                player_files::set_option(&mut variant, name, &format!("{text}%"))?
            }
            Some(Row::Option(name, _)) => player_files::set_option(&mut variant, name, text)?,
            Some(Row::Size) => variant.resize(match text.parse() {
                Ok(side) => Size::new(side, side)?,
                Err(_) => text.parse()?,
            })?,
            Some(Row::Preset) | None => variant = variant.switched_to(self.variant.manifest().preset(text)?),
        }
        variant.check_level(self.levels)?;
        Ok(variant)
    }

    /// Goes to the selected row's next value up (1) or down (-1).
    fn step(&mut self, by: i64, recent: &RecentFiles) -> Result<()> {
        let variant = self.variant.clone();
        let text = match self.selected() {
            Some(Row::Option(name, spec)) if spec.file => {
                let name = name.to_owned();
                let paths = self.recent.get_or_insert_with(|| recent.of(&variant.manifest().name, &name));
                let next = steps::file(&variant, &name, paths, by)?;
                self.choose(next);
                return Ok(());
            }
            Some(Row::Option(name, spec)) => steps::value(spec, &variant.options[name], by),
            Some(Row::Size) => {
                format!("{}x{}", variant.size.width() as i64 + by, variant.size.height() as i64 + by)
            }
            Some(Row::Preset) | None => {
                self.choose(steps::preset(&variant, Jump::Items(by as isize)));
                return Ok(());
            }
        };
        // At the end of its range a value just stays.
        if let Ok(next) = self.with_value(&text) {
            self.choose(next);
        }
        Ok(())
    }

    fn name_and_value<'a>(&self, row: Row<'a>) -> (&'a str, String) {
        let preset = self.variant.setting().preset();
        let (name, value) = match row {
            Row::Preset => ("Preset", preset.map_or("your own".to_owned(), |preset| preset.name.clone())),
            Row::Size => ("Size", self.variant.size.to_string()),
            Row::Option(name, spec) => (spec.title.as_str(), spec.label(&self.variant.options[name])),
        };
        (name, ellipsis(&value, LONGEST_VALUE))
    }

    /// As many of them as a line of `width` columns holds, but for the preset.
    pub fn summary(&self, width: u16) -> StyledText {
        let settings = self.all_rows().filter(|row| !matches!(row, Row::Preset)).map(|row| {
            let (name, value) = self.name_and_value(row);
            Tone::Muted.text(format!("{name} ")).and(Tone::Plain, value)
        });
        StyledText::joined(settings, "  ", width)
    }

    /// Draws the rows that are in view.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, has_focus: bool) {
        let row = |(index, row): (usize, Row)| -> [StyledText; 2] {
            let (name, value) = self.name_and_value(row);
            let value = match &self.typed {
                _ if !has_focus || index != self.selection.index => value,
                Some(typed) => format!("{}_ ", last_characters(typed, LONGEST_VALUE)),
                None => format!("‹ {value} ›"),
            };
            [Tone::Muted.text(name), Tone::Strong.text(value)]
        };
        let rows: Vec<_> = self.all_rows().enumerate().map(row).collect();
        if let Some([_, value]) = rows.get(self.selection.index) {
            self.between_arrows = area.right().saturating_sub(1 + value.width() / 2);
        }
        self.selection.draw_list(canvas, area, rows.len(), has_focus, |row| rows[row].clone());
    }
}

fn last_characters(text: &str, most: usize) -> String {
    text.chars().skip(text.chars().count().saturating_sub(most)).collect()
}
