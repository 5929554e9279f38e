//! All that the menu shows about the selected mod.

use std::sync::Arc;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Alignment, Layout, Rect};

use super::OPTIONS;
use super::preview::Preview;
use super::settings::{Settings, SettingsAction};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::lookup::Listing;
use crate::mods::{Best, Manifest, Mod, Variant};
use crate::play::{SavedGames, Summary};
use crate::text::count;
use crate::tui::paint::{Canvas, Phrase, Tone, grouped};
use crate::tui::shared::Shared;
use crate::tui::widgets::{Card, Edit, in_line, padded, split_bottom, split_top};

/// A short description still gets this many rows, so that the preview seldom moves from one mod to the next.
const DESCRIPTION_ROWS: usize = 2;
/// The description gets at most one in so many of the rows, and the settings one in so many of the list's.
const ROWS_FOR_DESCRIPTION_ROW: u16 = 2;
const ROWS_FOR_SETTINGS_ROW: u16 = 3;
const MOST_HELP_ROWS: usize = 5;

/// The selected mod's description, settings, saved game and preview.
pub struct ModDetails {
    subject: Subject,
    games: SavedGames,
    /// The game that playing would continue.
    saved: Option<Summary>,
    record: Option<i64>,
    preview: Preview,
    /// Whether the last frame had no room to list the settings.
    are_settings_folded: bool,
}

enum Subject {
    /// The search has found no mod.
    Nothing,
    Broken(Diagnostic),
    Mod(Settings),
}

impl ModDetails {
    /// About no mod yet.
    pub fn new(games: SavedGames, shared: &Shared) -> Self {
        Self {
            subject: Subject::Nothing,
            games,
            saved: None,
            record: None,
            preview: Preview::new(&shared.inbox),
            are_settings_folded: false,
        }
    }

    /// `None` if there is no mod, or a broken one.
    pub fn settings(&self) -> Option<&Settings> {
        match &self.subject {
            Subject::Mod(settings) => Some(settings),
            Subject::Nothing | Subject::Broken(_) => None,
        }
    }

    /// Whether playing would go on with a saved game.
    pub fn can_continue(&self) -> bool {
        self.saved.is_some()
    }

    /// Turns to another mod.
    pub fn show(&mut self, listing: Option<&Listing>, shared: &mut Shared) {
        self.subject = Subject::Nothing;
        match listing {
            Some(listing) => self.update(listing.load().map_err(Diagnostic::from), shared),
            None => self.refresh(shared),
        }
    }

    /// Takes `module` as what the mod's files hold now, and keeps the settings that still apply.
    pub fn update(&mut self, module: Result<Mod>, shared: &mut Shared) {
        self.subject = match (module.map(Arc::new), self.settings()) {
            (Err(error), _) => Subject::Broken(error),
            (Ok(module), Some(old))
                if module.files.fingerprint() == old.variant.module.files.fingerprint() =>
            {
                return;
            }
            (Ok(module), Some(old)) => {
                Subject::Mod(Settings::new(old.variant.carried_to(module), old.is_chosen))
            }
            (Ok(module), None) => {
                let variant = match &shared.selected {
                    Some(last) if last.manifest().name == module.manifest.name => last.carried_to(module),
                    _ => Variant::new(module),
                };
                Subject::Mod(Settings::new(variant, false))
            }
        };
        self.preview.clear();
        self.refresh(shared);
    }

    /// Finds the game to continue, and asks for a preview.
    fn refresh(&mut self, shared: &mut Shared) {
        (self.saved, self.record) = (None, None);
        let Subject::Mod(Settings { variant, is_chosen, .. }) = &mut self.subject else {
            self.preview.clear();
            return;
        };
        if !shared.new && shared.seed.is_none() {
            self.saved = self.games.unfinished(variant, *is_chosen).cloned();
        }
        let mut position = None;
        if let Some(saved) = &self.saved {
            if saved.fingerprint == variant.module.files.fingerprint()
                && let Ok(game) = shared.store.load(saved.id)
            {
                (variant.size, variant.options) = (game.variant.size, game.variant.options.clone());
                position = game.position().ok();
            }
        } else if !*is_chosen && let Some(reached) = self.games.level_reached(variant) {
            *variant = reached;
        }
        self.record = self.games.records(variant).unassisted;
        self.preview.ask(variant.clone(), position);
        shared.selected = Some(variant.clone());
    }

    /// Carries out `action`, and follows any change with the preview.
    pub fn change_settings(&mut self, action: SettingsAction, shared: &mut Shared) {
        let Subject::Mod(settings) = &mut self.subject else { return };
        let before = settings.variant.choices();
        if let Err(error) = settings.perform(action) {
            shared.notice = Some(error.summary());
        }
        if settings.variant.choices() != before {
            self.refresh(shared);
        }
    }

    /// Changes the value that is being typed.
    pub fn edit_setting(&mut self, edit: &Edit) {
        if let Subject::Mod(settings) = &mut self.subject {
            settings.edit(edit);
        }
    }

    /// Returns whether the preview has just come.
    pub fn tick(&mut self) -> bool {
        self.preview.tick()
    }

    /// Draws the settings at the bottom of `column`, and returns the room that is left. Until they have the
    /// focus, they take none of the rows that a list of so many `games` needs.
    pub fn draw_settings(
        &mut self,
        canvas: &mut Canvas,
        column: Rect,
        games: usize,
        has_focus: bool,
    ) -> Rect {
        let Subject::Mod(settings) = &mut self.subject else { return column };
        let rows = settings.rows().min((column.height / ROWS_FOR_SETTINGS_ROW).into()) as u16;
        self.are_settings_folded = !has_focus && games + usize::from(rows) >= column.height.into();
        let rows = if self.are_settings_folded { 0 } else { rows };
        let [rest, rule, area] = Layout::vertical([Fill(1), Length(rows.min(1)), Length(rows)]).areas(column);
        settings.draw(canvas, area, has_focus);
        let rule = padded(rule, 1);
        canvas.say(rule, Alignment::Left, &Tone::Muted.say("─".repeat(rule.width.into())));
        rest
    }

    /// Draws all but the list of settings.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, are_settings_in_focus: bool) {
        match &self.subject {
            Subject::Nothing => canvas.say(area, Alignment::Left, &Tone::Muted.say("No mod has that name.")),
            Subject::Broken(error) => draw_broken(canvas, area, error),
            Subject::Mod(settings) => {
                let area = draw_description(canvas, area, settings.variant.manifest());
                let area = self.draw_remark(canvas, area, settings, are_settings_in_focus);
                if let Err(error) = self.preview.draw(canvas, area) {
                    draw_broken(canvas, area, error);
                }
            }
        }
    }

    /// Draws what matters most just now at the bottom of `area`, and returns the room that is left.
    fn draw_remark(&self, canvas: &mut Canvas, area: Rect, settings: &Settings, has_focus: bool) -> Rect {
        if has_focus {
            let help = Tone::Plain.wrap(settings.help(), area.width);
            let [rest, rows] = split_bottom(area, help.len().min(MOST_HELP_ROWS) as u16);
            canvas.say_all(rows, Alignment::Left, &help);
            return rest;
        }
        let [rest, row] = split_bottom(area, 1);
        let progress = self.progress(settings.variant.manifest().best, row.width);
        if progress.width() == 0 && self.are_settings_folded {
            canvas.say(row, Alignment::Center, &settings.summary(row.width));
            canvas.button(row, OPTIONS);
        } else {
            canvas.say(row, Alignment::Center, &progress);
        }
        rest
    }

    /// How far the saved game has got, and the record.
    fn progress(&self, best: Best, width: u16) -> Phrase {
        let mut parts = Vec::new();
        if let Some(saved) = &self.saved {
            let (points, moves) = (count(grouped(saved.score), "point"), count(grouped(saved.moves), "move"));
            let in_full = if best == Best::Score { format!("{points}, {moves}") } else { moves.clone() };
            let say = |text| Tone::Accent.say("Continue ").and(Tone::Plain, text);
            parts.push(if say(&in_full).width() <= width { say(&in_full) } else { say(&moves) });
        }
        parts.extend(self.record.map(|record| Tone::Muted.say(format!("Best {}", grouped(record)))));
        in_line(parts, "  ", width)
    }
}

/// With the title, at the top of `area`. Returns the room that is left.
fn draw_description(canvas: &mut Canvas, area: Rect, manifest: &Manifest) -> Rect {
    let description = Tone::Plain.wrap(&manifest.description, area.width);
    let most_rows = area.height.saturating_sub(1) / ROWS_FOR_DESCRIPTION_ROW;
    let rows = description.len().max(DESCRIPTION_ROWS).min(most_rows.into()) as u16;
    let [title, text, rest] = Layout::vertical([Length(1), Length(rows), Fill(1)]).areas(area);
    let credit = format!("{} {} {}", manifest.name, manifest.version, manifest.authors.join(", "));
    let heading = Tone::Strong.say(&manifest.title).and(Tone::Muted, format!("  {}", credit.trim()));
    canvas.say(title, Alignment::Left, &heading);
    canvas.say_all(text, Alignment::Left, &description);
    rest
}

fn draw_broken(canvas: &mut Canvas, area: Rect, error: &Diagnostic) {
    let card = Card::error("This mod is broken", error);
    let [top, _] = split_top(area, card.height(area.width));
    card.draw_in(canvas, top, 0);
}
