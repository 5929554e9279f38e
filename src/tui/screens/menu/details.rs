//! All that the menu shows about the selected mod.

use std::sync::Arc;

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Alignment, Layout, Rect};

use super::OPTIONS;
use super::preset_bar::PresetBar;
use super::settings::{Settings, SettingsAction};
use crate::diagnostic::{Diagnostic, Result};
use crate::mods::{Best, Mod, Variant};
use crate::native::config::RecentFiles;
use crate::native::lookup::{self, Listing};
use crate::native::player_files;
use crate::play::{Fit, Level, Records, SavedGames, Summary, last_level};
use crate::tui::paint::{Canvas, StyledText, Tone, padded, split_bottom, split_top};
use crate::tui::screens::preview::{Preview, draw_failure};
use crate::tui::shared::Shared;
use crate::tui::widgets::Edit;

/// A short description still gets this many rows, so that the preview seldom moves from one mod to the next.
const DESCRIPTION_ROWS: usize = 2;
/// The description gets at most one in so many of the rows, and the settings one in so many of the list's.
const ROWS_FOR_DESCRIPTION_ROW: u16 = 2;
const ROWS_FOR_SETTINGS_ROW: u16 = 3;
const MOST_HELP_ROWS: usize = 5;
/// With so many rows for the preview, one is left blank above the presets.
const ROWS_FOR_BLANK_ROW: u16 = 13;

/// The selected mod's description, settings, saved game and preview.
pub struct ModDetails {
    subject: Subject,
    games: SavedGames,
    /// The game that playing would continue.
    saved: Option<Summary>,
    record: Option<i64>,
    /// How many levels are solved, and how many there are, in a mod that has a list of them.
    levels_solved: Option<(usize, usize)>,
    preview: Preview,
    pub presets: PresetBar,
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
            levels_solved: None,
            preview: Preview::new(&shared.inbox),
            presets: PresetBar::default(),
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
                shared.notice = lookup::replacement_notice(&module).or(shared.notice.take());
                let variant = match &shared.selected {
                    Some(last) if last.manifest().name == module.manifest.name => last.carried_to(module),
                    _ => self.games.first_offer(module),
                };
                Subject::Mod(Settings::new(variant, false))
            }
        };
        self.preview.clear();
        self.refresh(shared);
    }

    /// Finds the game to continue, and asks for a preview.
    fn refresh(&mut self, shared: &mut Shared) {
        (self.saved, self.record, self.levels_solved) = (None, None, None);
        let Subject::Mod(settings) = &mut self.subject else {
            self.preview.clear();
            return;
        };
        let (fit, variant) = (settings.fit(), &mut settings.variant);
        if !shared.new && shared.seed.is_none() {
            self.saved = self.games.unfinished(variant, fit).cloned();
        }
        let (mut pictured, mut won) = (None, None);
        if let Some(saved) = &self.saved {
            if let Ok(game) = shared.store.load(saved.id) {
                let same = game.variant.unchanged_in(&variant.module);
                *variant = same.clone().unwrap_or_else(|| game.variant.carried_to(variant.module.clone()));
                // A game under older rules can only be drawn by those.
                pictured = Some((same.unwrap_or(game.variant.clone()), game.position().ok()));
            }
        } else if fit != Fit::Exact
            && let Some((last, was_won)) = last_level(&self.games, variant, fit, &*shared.store)
        {
            let last = player_files::read_again(&last).unwrap_or(last);
            won = was_won.then(|| last.clone());
            // This stands until the preview has found out whether the mod takes it.
            *variant = last
                .next()
                .filter(|next| was_won && next.check_level(settings.levels).is_ok())
                .unwrap_or(last);
        }
        self.record =
            Records::saved(&self.games, variant, &*shared.store).unassisted.by(variant.manifest().best);
        let (pictured, position) = pictured.unwrap_or((variant.clone(), None));
        match won {
            Some(won) => self.preview.ask_for_level_after(won),
            None => self.preview.ask(pictured, position),
        }
        shared.selected = Some(variant.clone());
    }

    /// Carries out `action`, and follows any change with the preview.
    pub fn change_settings(&mut self, action: SettingsAction, shared: &mut Shared) {
        let Subject::Mod(settings) = &mut self.subject else { return };
        let (before, is_about_file) = (settings.variant.clone(), settings.is_on_file());
        match settings.perform(action, &RecentFiles::new(&shared.folders)) {
            // A path would not fit in the footer.
            Err(error) if is_about_file => shared.show_error("This file cannot be used", &error),
            Err(error) => shared.notice = Some(error.summary()),
            Ok(()) => {}
        }
        if (before.size, &before.options) != (settings.variant.size, &settings.variant.options) {
            self.refresh(shared);
        }
    }

    /// Whether the mod has a list of levels, as far as is known yet.
    pub fn has_levels(&self) -> bool {
        self.levels_solved.is_some()
    }

    /// Changes the value that is being typed.
    pub fn edit_setting(&mut self, edit: &Edit) {
        if let Subject::Mod(settings) = &mut self.subject {
            settings.edit(edit);
        }
    }

    /// Returns whether the preview has just come.
    pub fn tick(&mut self, shared: &mut Shared) -> bool {
        let (true, Subject::Mod(settings)) = (self.preview.tick(), &mut self.subject) else { return false };
        if let Some(level) = self.preview.level_reached.take() {
            self.record =
                Records::saved(&self.games, &level, &*shared.store).unassisted.by(level.manifest().best);
            (shared.selected, settings.variant) = (Some(level.clone()), level);
        }
        let names = self.preview.levels.as_deref();
        settings.levels = names.map(<[_]>::len);
        // Only now is it known that the mod has lost the level that was played last.
        if settings.variant.check_level(settings.levels).is_err()
            && let Some(last) = settings.levels.and_then(|levels| settings.variant.at_level(levels as i64))
        {
            (settings.variant, settings.is_chosen) = (last, true);
            self.preview.clear();
            self.refresh(shared);
            return true;
        }
        let levels = Level::saved(&self.games, &settings.variant, names, &*shared.store).ok();
        self.levels_solved =
            levels.map(|all| (all.iter().filter(|level| level.is_solved).count(), all.len()));
        true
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
        canvas.print(rule, Alignment::Left, &Tone::Muted.text("─".repeat(rule.width.into())));
        rest
    }

    /// Draws all but the list of settings.
    pub fn draw(&mut self, canvas: &mut Canvas, area: Rect, are_settings_in_focus: bool) {
        self.presets.hide();
        match &self.subject {
            Subject::Nothing => {
                canvas.print(area, Alignment::Left, &Tone::Muted.text("No mod has that name."))
            }
            Subject::Broken(error) => draw_failure(canvas, area, error),
            Subject::Mod(settings) => {
                let area = draw_description(canvas, area, &settings.variant);
                let mut area = self.draw_remark(canvas, area, settings, are_settings_in_focus);
                if !settings.variant.manifest().presets.is_empty() {
                    let [rows, rest] = split_top(area, if area.height >= ROWS_FOR_BLANK_ROW { 2 } else { 1 });
                    self.presets.draw(canvas, split_bottom(rows, 1)[1], &settings.variant);
                    area = rest;
                }
                self.preview.draw(canvas, area);
            }
        }
    }

    /// Draws what matters most just now at the bottom of `area`, and returns the room that is left.
    fn draw_remark(&self, canvas: &mut Canvas, area: Rect, settings: &Settings, has_focus: bool) -> Rect {
        if has_focus {
            let help: Vec<StyledText> =
                settings.help().lines().flat_map(|line| Tone::Plain.wrap(line, area.width)).collect();
            let [rest, rows] = split_bottom(area, help.len().min(MOST_HELP_ROWS) as u16);
            // The end of a long path is where the player is typing.
            let first = if settings.is_typing() { help.len() - usize::from(rows.height) } else { 0 };
            canvas.print_lines(rows, Alignment::Left, &help[first..]);
            return rest;
        }
        let [rest, row] = split_bottom(area, 1);
        let progress = self.progress(&settings.variant, row.width);
        if progress.width() == 0 && self.are_settings_folded {
            canvas.print(row, Alignment::Center, &settings.summary(row.width));
            canvas.button(row, OPTIONS);
        } else {
            canvas.print(row, Alignment::Center, &progress);
        }
        rest
    }

    /// How far the saved game has got, the level, and the record.
    fn progress(&self, variant: &Variant, width: u16) -> StyledText {
        let (best, mut parts) = (variant.manifest().best, Vec::new());
        if let Some(saved) = &self.saved {
            let (points, moves) = (Best::Score.phrase(saved.score), Best::Moves.phrase(saved.moves));
            let in_full = if best == Best::Score { format!("{points}, {moves}") } else { moves.clone() };
            let say = |text| Tone::Accent.text("Continue ").and(Tone::Plain, text);
            parts.push(if say(&in_full).width() <= width { say(&in_full) } else { say(&moves) });
        }
        if let Some((solved, all)) = self.levels_solved {
            parts.push(Tone::Plain.text(variant.setting().words()));
            parts.push(Tone::Muted.text(format!("{solved} of {all} solved")));
        }
        parts.extend(self.record.map(|record| Tone::Muted.text(format!("Best {}", best.figure(record)))));
        StyledText::joined(parts, "  ", width)
    }
}

/// With the title, at the top of `area`. Returns the room that is left.
fn draw_description(canvas: &mut Canvas, area: Rect, variant: &Variant) -> Rect {
    let manifest = variant.manifest();
    let description = Tone::Plain.wrap(&variant.description(), area.width);
    let most_rows = area.height.saturating_sub(1) / ROWS_FOR_DESCRIPTION_ROW;
    let rows = description.len().max(DESCRIPTION_ROWS).min(most_rows.into()) as u16;
    let [title, text, rest] = Layout::vertical([Length(1), Length(rows), Fill(1)]).areas(area);
    let credit = format!("{} {} {}", manifest.name, manifest.version, manifest.authors.join(", "));
    let heading = Tone::Strong.text(&manifest.title).and(Tone::Muted, format!("  {}", credit.trim()));
    canvas.print(title, Alignment::Left, &heading);
    canvas.print_lines(text, Alignment::Left, &description);
    rest
}
