//! The daily games, the streak, and a line for a friend.

use std::collections::BTreeSet;
use std::time::Duration;

use jiff::ToSpan;
use jiff::civil::Date;

use super::{Destination, Flow, Live, Screen, Shared};
use crate::mods::Variant;
use crate::native::config::{Control, Key};
use crate::native::host::today;
use crate::native::lookup;
use crate::play::{SavedGames, Summary};
use crate::session::Launch;
use crate::text::count;
use crate::tui::event::Mouse;
use crate::tui::keymap::KeySource::{Bound, Reserved};
use crate::tui::keymap::{KeyCommand, Keymap};
use crate::tui::paint::{
    Alignment, Canvas, Rect, StyledText, Tone, padded, split_bottom, split_left, split_top,
};
use crate::tui::widgets::{Card, Jump, Selection, Stat, Tab, draw_page};

const DAY_COLUMNS: u16 = 4;
const WEEKDAYS: [&str; 7] = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];
const CALENDAR_COLUMNS: u16 = 7 * DAY_COLUMNS;
const MOST_WEEKS: u16 = 5;
/// The shade of a day that has been played.
const PLAYED_SHADE: u32 = 8;
/// With fewer columns for the list there is no calendar.
const LIST_COLUMNS: u16 = 40;
const GAP: u16 = 3;
/// How often the date is looked at. A timer set for midnight would miss a change of time zone, or a suspended machine.
const DATE_INTERVAL: Duration = Duration::from_secs(1);

/// The page with one day's games.
pub struct DailyPage {
    date: Date,
    offered: Vec<Variant>,
    games: SavedGames,
    selection: Selection,
}

/// What can be done on the daily page.
#[derive(Clone, PartialEq)]
pub enum DailyAction {
    Select(Jump),
    Play,
    Copy,
    Open(Tab),
}

fn date_to_show(shared: &Shared) -> Date {
    shared.daily_date.unwrap_or_else(today)
}

/// A game for points only has to be finished, but a puzzle has to be solved.
fn deserves_tick(game: &Summary) -> bool {
    if game.best.is_puzzle() { game.was_won_by_player() } else { game.was_finished_by_player() }
}

impl DailyPage {
    /// Selects the game that has just been left, or else the first that is still to be played.
    pub fn new(shared: &mut Shared) -> Self {
        let last = shared.selected.as_ref().map(|variant| &variant.module);
        let offered = lookup::dailies(&shared.folders.mods(), last);
        let games = shared.saved_games().seen_on(today());
        let mut page = Self { date: date_to_show(shared), offered, games, selection: Selection::default() };
        let is_open = |variant| !page.first_try(variant).is_some_and(Summary::was_finished);
        let is_last = |variant: &Variant| {
            let last = shared.selected.as_ref().map(|last| &last.manifest().name);
            last == Some(&variant.manifest().name) && page.first_try(variant).is_some()
        };
        let wanted = page.offered.iter().position(is_last).or_else(|| page.offered.iter().position(is_open));
        page.selection = Selection::at(wanted.unwrap_or(0));
        page
    }

    fn first_try(&self, variant: &Variant) -> Option<&Summary> {
        self.games.first_try(variant, self.date)
    }

    fn share_line(&self) -> Option<String> {
        self.games.share_line(&self.offered, self.date)
    }

    fn row(&self, variant: &Variant) -> [StyledText; 2] {
        let (mark, result) = match self.first_try(variant) {
            Some(game) if game.was_finished() && !deserves_tick(game) => {
                ("  ", Tone::Muted.text(game.daily_result()))
            }
            Some(game) if game.was_finished() => ("✓ ", Tone::Strong.text(game.daily_result())),
            Some(_) => ("  ", Tone::Muted.text("continue")),
            None => ("  ", StyledText::default()),
        };
        let name = Tone::Accent.text(mark).and(Tone::Plain, &variant.manifest().title);
        [name.and(Tone::Muted, format!("  {}", variant.setting().words())), result]
    }

    fn draw_games(&mut self, canvas: &mut Canvas, area: Rect, heading: &StyledText) {
        let [top, list] = split_top(area, if area.height > 4 { 2 } else { 1 });
        canvas.print(padded(top, 1), Alignment::Left, heading);
        let rows: Vec<_> = self.offered.iter().map(|variant| self.row(variant)).collect();
        self.selection.draw_list(canvas, list, rows.len(), true, |index| rows[index].clone());
        if let Some(variant) = self.offered.get(self.selection.index) {
            let below = padded(split_top(list, rows.len().min(u16::MAX.into()) as u16)[1], 1);
            let rules = Tone::Muted.wrap(&variant.description(), below.width);
            if rules.len() < below.height.into() {
                canvas.print_lines(split_top(below, 1)[1], Alignment::Left, &rules);
            }
        }
    }

    /// Draws the line for a friend at the bottom of `area`. Returns the room that is left.
    fn draw_share_line(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let place = padded(area, 1);
        let lines = match self.share_line() {
            Some(line) => Tone::Accent.wrap(&line, place.width),
            None => {
                Tone::Muted.wrap("Everyone gets the same games today. Your first try counts.", place.width)
            }
        };
        let rows = (lines.len() as u16).min(area.height / 3);
        canvas.print_lines(split_bottom(place, rows)[1], Alignment::Left, &lines);
        split_bottom(area, rows + rows.min(1))[0]
    }
}

/// Draws the last weeks up to `date`, and marks the days that have been played.
fn draw_calendar(canvas: &mut Canvas, area: Rect, date: Date, played: &BTreeSet<Date>) {
    let place = |column: usize, row: u16| {
        Rect::new(area.x + column as u16 * DAY_COLUMNS, area.y + row, DAY_COLUMNS, 1).intersection(area)
    };
    for (column, name) in WEEKDAYS.into_iter().enumerate() {
        canvas.print(place(column, 0), Alignment::Center, &Tone::Muted.text(name));
    }
    let weeks = area.height.saturating_sub(1).min(MOST_WEEKS);
    let days_before = i64::from(date.weekday().to_monday_zero_offset()) + 7 * (i64::from(weeks) - 1);
    let days = date.saturating_sub(days_before.days()).series(1.day()).take_while(|&day| day <= date);
    for (index, day) in days.take(7 * usize::from(weeks)).enumerate() {
        let (cell, is_played) = (place(index % 7, 1 + index as u16 / 7), played.contains(&day));
        if is_played {
            canvas.fill(cell, canvas.palette.theme.shade(PLAYED_SHADE));
        }
        let tone = if is_played || day == date { Tone::Strong } else { Tone::Muted };
        let mark = if is_played && !canvas.palette.has_tints() { "*" } else { "" };
        canvas.print(cell, Alignment::Left, &tone.text(format!(" {:2}{mark}", day.day())));
    }
}

impl Screen for DailyPage {
    type Action = DailyAction;

    fn commands(&self) -> Vec<KeyCommand<DailyAction>> {
        use DailyAction::*;
        let [choose, page, ends] = Selection::commands("choose a game", Select);
        let word = match self.offered.get(self.selection.index).and_then(|variant| self.first_try(variant)) {
            Some(game) if game.over => "open",
            Some(_) => "continue",
            None => "play",
        };
        let mut commands = vec![
            choose.footer("choose"),
            KeyCommand::new("play it, or continue it")
                .on([Reserved(Key::Enter), Bound(Control::Click)], Play)
                .footer_essential(word),
            KeyCommand::new("copy your results, for a friend")
                .on([Reserved(Key::Char('c'))], Copy)
                .footer("copy for a friend")
                .footer_only_if(self.share_line().is_some()),
            page,
            ends,
            Tab::Daily.command(Open),
            KeyCommand::new("menu").bound(Control::Menu, Open(Tab::Games)),
        ];
        commands.extend(KeyCommand::global(false));
        commands
    }

    fn action_for(&self, mouse: Mouse) -> Option<DailyAction> {
        if self.selection.is_clicked_by(mouse) {
            return Some(DailyAction::Play);
        }
        self.selection.jump_for(mouse, self.offered.len()).map(DailyAction::Select)
    }

    fn perform(&mut self, action: DailyAction, shared: &mut Shared) -> Flow {
        match (action, self.offered.get(self.selection.index)) {
            (DailyAction::Open(tab), _) => return Flow::between_tabs(Tab::Daily, tab),
            (DailyAction::Select(jump), _) => self.selection.jump(jump, self.offered.len()),
            (DailyAction::Copy, _) => {
                shared.clipboard = self.share_line();
                let notice = match shared.clipboard {
                    Some(_) => "Copied, if your terminal allows it. `tilemod daily --plain` prints it too",
                    None => "Finish a game first",
                };
                shared.notice = Some(notice.to_owned());
            }
            (DailyAction::Play, Some(variant)) => {
                let (variant, date) = (variant.clone(), date_to_show(shared));
                return Flow::Switch(Destination::Game(Launch::Daily { variant, date, today: today() }));
            }
            (DailyAction::Play, None) => {}
        }
        Flow::Stay
    }

    fn draw(&mut self, canvas: &mut Canvas, keymap: &Keymap<DailyAction>, shared: &Shared) {
        let body = draw_page(canvas, Tab::Daily, shared.notice.as_deref(), &keymap.footer());
        let body = self.draw_share_line(canvas, body);
        let streak = count(self.games.streak(self.date), "day");
        if body.width < LIST_COLUMNS + GAP + CALENDAR_COLUMNS {
            let heading = Tone::Strong.text(self.date).and(Tone::Muted, "  Streak ").and(Tone::Plain, streak);
            return self.draw_games(canvas, Rect { width: body.width.saturating_sub(1), ..body }, &heading);
        }
        let [list, side] = split_left(body, body.width - GAP - CALENDAR_COLUMNS, GAP);
        self.draw_games(canvas, list, &Tone::Strong.text(self.date.strftime("%A, %-d %B %Y")));
        let ([figures, calendar], played) = (split_top(side, Stat::ROWS), self.games.days_played());
        Stat::draw_row(
            canvas,
            figures,
            &[Stat::new("Streak", streak), Stat::new("In all", count(played.len(), "day"))],
        );
        draw_calendar(canvas, split_top(calendar, 1)[1], self.date, &played);
    }

    fn help(&self, keys: Vec<(String, String)>) -> Card {
        let note = "Everyone gets the same games on a date, and the first try counts. \
            Finish any one of them on its day, won or lost, to keep your streak.";
        Card::new("Daily games").pairs(keys).gap().text(Tone::Muted, note)
    }
}

impl Live for DailyPage {
    fn tick(&mut self, shared: &mut Shared) -> bool {
        let is_another_day = self.date != date_to_show(shared);
        if is_another_day {
            *self = Self::new(shared);
        }
        is_another_day
    }

    fn next_tick(&self) -> Option<Duration> {
        Some(DATE_INTERVAL)
    }
}
