//! A line of text, whose parts say what they are and leave the colours to the theme.

use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::text::{ellipsis, wrap};

/// More than any window has, and few enough that several widths can be added up.
const MOST_COLUMNS: usize = 10_000;

/// How much a piece of text stands out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Plain,
    Strong,
    Muted,
    Accent,
    Caution,
    Danger,
}

/// Pieces of text, each in its tone.
#[derive(Clone, Debug, Default)]
pub struct StyledText(pub(super) Vec<(Tone, String)>);

impl Tone {
    const ALL: [Self; 6] =
        [Self::Plain, Self::Strong, Self::Muted, Self::Accent, Self::Caution, Self::Danger];

    /// `text` in this tone.
    pub fn text(self, text: impl ToString) -> StyledText {
        StyledText::default().and(self, text)
    }

    /// `text` as lines of at most `width` columns.
    pub fn wrap(self, text: &str, width: u16) -> Vec<StyledText> {
        wrap(text, width.into()).into_iter().map(|line| self.text(line)).collect()
    }

    /// What stands for this tone in a ratatui widget. The canvas turns it into a real colour.
    pub fn style(self) -> Style {
        Style::new().fg(Color::Indexed(self as u8))
    }

    /// The tone whose [`style`](Self::style) has this colour.
    pub(super) fn of(colour: Color) -> Self {
        Self::ALL.into_iter().find(|tone| tone.style().fg == Some(colour)).unwrap_or(Self::Plain)
    }

    pub(super) fn is_bold(self) -> bool {
        !matches!(self, Self::Plain | Self::Muted)
    }
}

impl StyledText {
    /// With more text at its end.
    pub fn and(mut self, tone: Tone, text: impl ToString) -> Self {
        self.0.push((tone, text.to_string()));
        self
    }

    /// With another phrase at its end.
    pub fn then(mut self, other: &Self) -> Self {
        self.0.extend_from_slice(&other.0);
        self
    }

    /// In columns.
    pub fn width(&self) -> u16 {
        self.0.iter().map(|(_, text)| text.width()).sum::<usize>().min(MOST_COLUMNS) as u16
    }

    /// As much of it as fits in `width` columns.
    pub fn fitted(&self, width: u16) -> Self {
        let mut room = usize::from(width);
        let mut fitted = Self::default();
        for (tone, text) in &self.0 {
            let text = ellipsis(text, room);
            room = room.saturating_sub(text.width());
            fitted.0.push((*tone, text));
        }
        fitted
    }
}

impl From<StyledText> for Line<'_> {
    fn from(phrase: StyledText) -> Self {
        phrase.0.into_iter().map(|(tone, text)| Span::styled(text, tone.style())).collect()
    }
}
