//! A mod's size and options, as the player changes them.

use ratatui::layout::Rect;

use crate::diagnostic::Result;
use crate::engine::{Direction, Size};
use crate::mods::{OptionSpec, OptionValue, Variant};
use crate::tui::mouse::Mouse;
use crate::tui::paint::{Canvas, Phrase, Tone};
use crate::tui::widgets::{Edit, Jump, Selection, in_line};

/// An option whose default is a power of two from here on is most likely one of a series, and steps by doubling.
const FIRST_OF_A_SERIES: i64 = 128;
/// A fraction steps by twentieths.
const STEPS_TO_ONE: f64 = 20.0;

/// A row for the size, if the mod lets it be chosen, and one for each option.
pub struct Settings {
    pub variant: Variant,
    /// Whether the player has changed any.
    pub is_chosen: bool,
    selection: Selection,
    /// A value while it is typed.
    typed: Option<String>,
    /// The middle column of the selected value, as it was last drawn.
    between_arrows: u16,
}

/// What can be done to the settings.
#[derive(Clone, PartialEq)]
pub enum SettingsAction {
    Select(Jump),
    /// Left is the value before, and right the next.
    Change(Direction),
    StartTyping,
    FinishTyping,
    CancelTyping,
}

impl Settings {
    /// With the first row selected.
    pub fn new(variant: Variant, is_chosen: bool) -> Self {
        Self { variant, is_chosen, selection: Selection::default(), typed: None, between_arrows: 0 }
    }

    /// How many settings there are.
    pub fn rows(&self) -> usize {
        usize::from(self.variant.manifest().resizable) + self.variant.options.len()
    }

    /// `None` for the row that holds the size.
    fn option(&self, row: usize) -> Option<(&String, &OptionSpec)> {
        let manifest = self.variant.manifest();
        manifest.options.get_index(row.checked_sub(manifest.resizable.into())?)
    }

    /// Whether a value is being typed.
    pub fn is_typing(&self) -> bool {
        self.typed.is_some()
    }

    /// A sentence on the selected row.
    pub fn help(&self) -> &str {
        self.option(self.selection.index).map_or("Columns x rows, each 1 to 64", |(_, spec)| &spec.help)
    }

    /// Whether `edit` is part of a value. A number can be typed straight away, but letters are keys until the
    /// player has said that text follows.
    pub fn accepts(&self, edit: &Edit) -> bool {
        self.is_typing() || matches!(edit, Edit::Type('0'..='9' | '-' | '.'))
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

    /// Fails if a value that was typed is refused.
    pub fn perform(&mut self, action: SettingsAction) -> Result<()> {
        match action {
            SettingsAction::Select(jump) => self.selection.jump(jump, self.rows()),
            // At the end of its range a value just stays.
            SettingsAction::Change(direction) => drop(self.set(&self.stepped(direction.delta().0))),
            SettingsAction::StartTyping => self.typed = Some(String::new()),
            SettingsAction::FinishTyping => {
                if let Some(typed) = self.typed.take() {
                    self.set(&typed)?;
                }
            }
            SettingsAction::CancelTyping => self.typed = None,
        }
        Ok(())
    }

    fn set(&mut self, text: &str) -> Result<()> {
        match self.option(self.selection.index).map(|(name, _)| name.clone()) {
            Some(name) => self.variant.set_text(&name, text)?,
            None => self.variant.resize(match text.parse() {
                Ok(side) => Size::new(side, side)?,
                Err(_) => text.parse()?,
            })?,
        }
        self.is_chosen = true;
        Ok(())
    }

    /// The selected row's next value up (1) or down (-1), as it would be typed.
    fn stepped(&self, by: i64) -> String {
        let Some((name, spec)) = self.option(self.selection.index) else {
            let size = self.variant.size;
            return format!("{}x{}", size.width() as i64 + by, size.height() as i64 + by);
        };
        let value = &self.variant.options[name];
        if let Some(at) = spec.choices.iter().position(|choice| choice == value) {
            return spec.choices[(at as i64 + by).rem_euclid(spec.choices.len() as i64) as usize].to_string();
        }
        match (value, &spec.default) {
            (OptionValue::Boolean(on), _) => (!on).to_string(),
            (&OptionValue::Integer(number), &OptionValue::Integer(usual @ FIRST_OF_A_SERIES..))
                if usual.count_ones() == 1 =>
            {
                if by > 0 { number.saturating_mul(2) } else { number / 2 }.to_string()
            }
            (OptionValue::Integer(number), _) => number.saturating_add(by).to_string(),
            (OptionValue::Float(number), _) => {
                let next = ((number * STEPS_TO_ONE).round() + by as f64) / STEPS_TO_ONE;
                next.max(spec.min.unwrap_or(next)).min(spec.max.unwrap_or(f64::MAX)).to_string()
            }
            (OptionValue::Text(text), _) => text.clone(),
        }
    }

    fn name_and_value(&self, row: usize) -> (&str, String) {
        match self.option(row) {
            Some((name, _)) => (name, self.variant.options[name].to_string()),
            None => ("size", self.variant.size.to_string()),
        }
    }

    /// As many of them as a line of `width` columns holds.
    pub fn summary(&self, width: u16) -> Phrase {
        let settings = (0..self.rows()).map(|row| {
            let (name, value) = self.name_and_value(row);
            Tone::Muted.say(format!("{name} ")).and(Tone::Plain, value)
        });
        in_line(settings, "  ", width)
    }

    /// Draws the rows that are in view.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, has_focus: bool) {
        let row = |row: usize| -> [Phrase; 2] {
            let (name, value) = self.name_and_value(row);
            let value = match &self.typed {
                _ if !has_focus || row != self.selection.index => value,
                Some(typed) => format!("{typed}_ "),
                None => format!("‹ {value} ›"),
            };
            [Tone::Muted.say(name), Tone::Strong.say(value)]
        };
        let rows: Vec<_> = (0..self.rows()).map(row).collect();
        if let Some([_, value]) = rows.get(self.selection.index) {
            self.between_arrows = area.right().saturating_sub(1 + value.width() / 2);
        }
        self.selection.draw_list(canvas, area, rows.len(), has_focus, |row| rows[row].clone());
    }
}
