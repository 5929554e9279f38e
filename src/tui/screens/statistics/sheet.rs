//! The figures and the chart for some games of one mod, chosen to suit that kind of game.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use ratatui::layout::{Alignment, Rect};

use crate::engine::Tile;
use crate::mods::{Best, Manifest};
use crate::play::{Records, Start, Summary, trimmed_average};
use crate::text::clock;
use crate::tui::paint::{Canvas, Tone, abbreviated, split_top};
use crate::tui::widgets::{Bar, Stat, StatLayout, draw_chart};

/// The columns of a tile whose rate is shown, with the gap after it.
const TILE_COLUMNS: u16 = 8;
/// A caption, the tiles, their rates and a blank row.
const RATE_ROWS: u16 = 4;

/// With fewer columns, figures are lines and not boxes.
const COLUMNS_FOR_BOXES: u16 = 44;

/// Some games, oldest first. There is at least one.
pub struct Sheet<'a> {
    pub games: Vec<&'a Summary>,
    /// Those of them whose levels are still there, under their present numbers.
    pub ranked: Vec<&'a Summary>,
    pub manifest: Option<&'a Manifest>,
}

impl Sheet<'_> {
    /// Draws all of it.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let rest = draw_figures(canvas, area, &self.counts());
        if let Some(levels) = self.by_level() {
            return self.draw_levels(canvas, rest, &levels);
        }
        let rest = draw_figures(canvas, rest, &self.bests());
        let rest = if self.last().merges { self.draw_rates(canvas, rest) } else { rest };
        let what = match self.best() {
            Best::Score => "Score of each game",
            Best::Moves => "Moves of each win",
            Best::Time => "Time of each win",
        };
        let bar = |game: &&Summary| {
            let tone = if game.assisted || game.is_repeat { Tone::Muted } else { Tone::Accent };
            Some(Bar { value: game.results().by(self.best())?, tone })
        };
        let bars: Vec<Bar> = self.games.iter().filter_map(bar).collect();
        self.draw_bars(canvas, rest, what, &bars, [self.games[0].date(), self.last().date()]);
    }

    fn last(&self) -> &Summary {
        self.games[self.games.len() - 1]
    }

    fn best(&self) -> Best {
        self.manifest.map_or(self.last().best, |manifest| manifest.best)
    }

    fn records(&self) -> Records {
        Records::of(self.best(), self.ranked.iter().copied())
    }

    fn is_timed(&self) -> bool {
        self.manifest.map_or(self.best().is_puzzle(), Manifest::is_timed)
    }

    /// A game that was left, or is still open, is no loss, and one with help is no win.
    fn counts(&self) -> [Stat; 3] {
        let outcomes: Vec<bool> = self.games.iter().filter_map(|game| game.unassisted_outcome()).collect();
        let (finished, wins) = (outcomes.len(), outcomes.iter().filter(|&&won| won).count());
        let wins = match (100 * wins).checked_div(finished) {
            Some(share) => format!("{wins} ({share}%)"),
            None => wins.to_string(),
        };
        let third = if self.is_timed() {
            Stat::record("Best moves", Best::Moves, self.records().unassisted.by(Best::Moves))
        } else {
            let times = self.games.iter().map(|game| game.played);
            Stat::new("Played", clock(times.fold(Duration::ZERO, Duration::saturating_add)))
        };
        [Stat::new("Finished", finished), Stat::new("Wins", wins), third]
    }

    fn bests(&self) -> Vec<Stat> {
        let (best, Records { unassisted, assisted }) = (self.best(), self.records());
        if !self.is_timed() {
            return vec![
                Stat::record("Best", best, unassisted.by(best)),
                Stat::record("Best assisted", best, assisted.by(best)),
            ];
        }
        let dealt = self.ranked.iter().filter(|game| game.start == Start::Setup);
        let times: Vec<i64> = dealt.filter_map(|game| game.honest_results().by(Best::Time)).collect();
        vec![
            Stat::record("Best time", Best::Time, unassisted.by(Best::Time)),
            Stat::record("Avg of 5", Best::Time, trimmed_average(&times, 5)),
            Stat::record("Avg of 12", Best::Time, trimmed_average(&times, 12)),
        ]
    }

    /// The games of each level, if the mod has numbered ones.
    fn by_level(&self) -> Option<BTreeMap<i64, Vec<&Summary>>> {
        let (manifest, mut levels) = (self.manifest?, BTreeMap::<i64, Vec<&Summary>>::new());
        let option = manifest.level_option()?;
        for game in self.ranked.iter().filter(|game| game.start != Start::Board) {
            let level = game.options.get(option).unwrap_or(&manifest.options[option].default);
            levels.entry(level.number()? as i64).or_default().push(game);
        }
        Some(levels)
    }

    fn draw_levels(&self, canvas: &mut Canvas, area: Rect, levels: &BTreeMap<i64, Vec<&Summary>>) {
        let is_solved = |games: &[&Summary]| games.iter().any(|game| game.was_won_by_player());
        let solved: Vec<i64> =
            levels.iter().filter(|(_, games)| is_solved(games)).map(|(&level, _)| level).collect();
        let figures = [Stat::new("Levels solved", solved.len()), Stat::new("Levels tried", levels.len())];
        let chart = draw_figures(canvas, area, &figures);
        let bar = |level: &i64| {
            let records = Records::of(self.best(), levels[level].iter().copied());
            match records.unassisted.by(self.best()) {
                Some(value) => Some(Bar { value, tone: Tone::Accent }),
                None => Some(Bar { value: records.assisted.by(self.best())?, tone: Tone::Muted }),
            }
        };
        let name = |level: Option<&i64>| level.map(|level| format!("Level {level}")).unwrap_or_default();
        let bars: Vec<Bar> = solved.iter().filter_map(bar).collect();
        self.draw_bars(
            canvas,
            chart,
            "Best of each level",
            &bars,
            [name(solved.first()), name(solved.last())],
        );
    }

    /// How often each of the largest tiles was reached. Returns the room that is left.
    fn draw_rates(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let counted = self.games.iter().filter(|game| game.over && !game.assisted && !game.is_repeat);
        let tops: Vec<Tile> = counted.map(|game| game.top_tile).collect();
        if tops.is_empty() || area.height < RATE_ROWS {
            return area;
        }
        let caption = Tone::Plain.text("Tiles reached").and(Tone::Muted, " (of games ended without help)");
        canvas.print(area, Alignment::Left, &caption);
        let largest: Vec<Tile> = BTreeSet::from_iter(&tops).into_iter().rev().copied().collect();
        let shown = &largest[..largest.len().min(((area.width + 1) / TILE_COLUMNS).into())];
        for (place, &tile) in (0..).zip(shown.iter().rev()) {
            let chip = Rect::new(area.x + place * TILE_COLUMNS, area.y + 1, TILE_COLUMNS - 1, 1);
            let look = self.manifest.map(|manifest| manifest.look(tile)).unwrap_or_default();
            canvas.fill(chip, look.bg.unwrap_or(canvas.palette.theme.shade(look.shade_for(tile))));
            let label =
                look.label.filter(|label| !label.is_empty()).unwrap_or(abbreviated(tile, chip.width.into()));
            canvas.print(chip, Alignment::Center, &Tone::Strong.text(label));
            let share = 100 * tops.iter().filter(|&&top| top >= tile).count() / tops.len();
            let rate = if share == 0 { "<1%".to_owned() } else { format!("{share}%") };
            canvas.print(Rect { y: chip.y + 1, ..chip }, Alignment::Center, &Tone::Plain.text(rate));
        }
        split_top(area, RATE_ROWS)[1]
    }

    fn draw_bars(&self, canvas: &mut Canvas, area: Rect, what: &str, bars: &[Bar], ends: [String; 2]) {
        let [caption, chart] = split_top(area, 1);
        let unit = |value: i64, width| match self.best() {
            Best::Time => clock(Duration::from_millis(value.unsigned_abs())),
            Best::Score | Best::Moves => abbreviated(value, width),
        };
        if draw_chart(canvas, chart, bars, unit, ends) {
            canvas.print(
                caption,
                Alignment::Left,
                &Tone::Plain.text(what).and(Tone::Muted, " (assisted ones in grey)"),
            );
        }
    }
}

/// At the top of `area`. Returns the room that is left.
fn draw_figures(canvas: &mut Canvas, area: Rect, figures: &[Stat]) -> Rect {
    if area.width >= COLUMNS_FOR_BOXES {
        let [row, rest] = split_top(area, Stat::ROWS);
        Stat::draw_row(canvas, row, figures);
        return rest;
    }
    let [lines, rest] = split_top(area, StatLayout::Lines.rows(figures.len()));
    Stat::draw_lines(canvas, lines, figures);
    rest
}
