//! The pictures of `[art]`.

use std::ops::Range;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

use super::look::Rgb;
use crate::diagnostic::{Diagnostic, Result, Source};
use crate::text::count;

const MAX_SIDE: usize = 16;
const MAX_SIZES: usize = 16;
const TRANSPARENT: char = '.';

/// An entry of `[art]`: one thing, drawn in one or more sizes.
#[derive(Debug, PartialEq, Serialize)]
pub struct Art {
    /// The pictures, from the smallest to the largest.
    pub pictures: Vec<Picture>,
}

/// A small picture made of pixels.
#[derive(Debug, PartialEq, Serialize)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// The pixels, row by row. `None` is transparent.
    pub pixels: Vec<Option<Rgb>>,
}

/// An entry of `[art]` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `colours` and `rows`")]
pub(super) struct RawArt {
    #[serde(default)]
    colours: IndexMap<Spanned<String>, Rgb>,
    /// The rows of one picture, or a list of rows for each of several pictures.
    rows: Spanned<Vec<Spanned<Value>>>,
}

/// A row of a picture, and a span of the file that contains it.
type Row<'a> = (&'a str, Range<usize>);

impl RawArt {
    pub fn checked(&self, source: &Source) -> Result<Art> {
        let colours = self.colours(source)?;
        let mut pictures: Vec<Picture> = Vec::new();
        for (rows, span) in self.drawings(source)? {
            let picture = picture(&rows, &colours, source).map_err(|error| error.at(source, span.clone()))?;
            let (width, height) = (picture.width, picture.height);
            if pictures.iter().any(|other| (other.width, other.height) == (width, height)) {
                return Err(Diagnostic::new(format!("this art has two pictures of {width}x{height}"))
                    .help("keep one of each size; another thing gets an [art.NAME] of its own")
                    .at(source, span));
            }
            pictures.push(picture);
        }
        pictures.sort_by_key(|picture| picture.pixels.len());
        Ok(Art { pictures })
    }

    fn colours(&self, source: &Source) -> Result<IndexMap<char, Rgb>> {
        let entry = |(key, &colour): (&Spanned<String>, &Rgb)| match key.get_ref().parse() {
            Ok(letter) if letter != TRANSPARENT => Ok((letter, colour)),
            _ => Err(Diagnostic::new(format!("`{}` cannot stand for a colour", key.get_ref()))
                .help("use one letter or digit; `.` is see-through")
                .at(source, key.span())),
        };
        self.colours.iter().map(entry).collect()
    }

    /// Returns the rows of each picture, with the span of that picture in the file.
    fn drawings(&self, source: &Source) -> Result<Vec<(Vec<Row<'_>>, Range<usize>)>> {
        let items = self.rows.get_ref();
        if !items.first().is_some_and(|first| first.get_ref().is_array()) {
            let rows = items.iter().map(|item| row(item.get_ref(), item.span(), source));
            return Ok(vec![(rows.collect::<Result<_>>()?, self.rows.span())]);
        }
        if let Some(extra) = items.get(MAX_SIZES) {
            return Err(Diagnostic::new(format!("this art has more than {MAX_SIZES} pictures"))
                .help("a few sizes will do, since pictures are enlarged")
                .at(source, extra.span()));
        }
        let drawings = items.iter().map(|item| {
            let rows = item.get_ref().as_array().ok_or_else(|| not_rows().at(source, item.span()))?;
            let rows = rows.iter().map(|value| row(value, item.span(), source));
            Ok((rows.collect::<Result<_>>()?, item.span()))
        });
        drawings.collect()
    }
}

fn row<'a>(value: &'a Value, within: Range<usize>, source: &Source) -> Result<Row<'a>> {
    let text = value.as_str().ok_or_else(|| not_rows().at(source, within.clone()))?;
    Ok((text, within))
}

fn not_rows() -> Diagnostic {
    Diagnostic::new("`rows` is a list of text, or a list of such lists")
        .help("write `rows = [\"ab\", \"ba\"]`, or `rows = [[\"a\"], [\"ab\", \"ba\"]]` for two sizes")
}

fn picture(rows: &[Row], colours: &IndexMap<char, Rgb>, source: &Source) -> Result<Picture> {
    let (width, height) = (rows.first().map_or(0, |(text, _)| text.chars().count()), rows.len());
    if [width, height].iter().any(|side| !(1..=MAX_SIDE).contains(side)) {
        return Err(Diagnostic::new(format!("a picture cannot be {width}x{height}"))
            .help(format!("each side is 1 to {MAX_SIDE}; pictures are enlarged to fit")));
    }
    let pixel = |letter: char| match colours.get(&letter) {
        None if letter != TRANSPARENT => Err(Diagnostic::new(format!("`{letter}` has no colour"))
            .help("add it to `colours`, or write `.` for see-through")),
        colour => Ok(colour.copied()),
    };
    let mut pixels = Vec::new();
    for (text, within) in rows {
        let blame = |error: Diagnostic| error.at(source, source.quoted(text, within.clone()));
        let length = text.chars().count();
        if length != width {
            let cause = format!("this row has {}, but the first has {width}", count(length, "pixel"));
            return Err(blame(
                Diagnostic::new(cause).help("make every row the same length, with `.` for see-through"),
            ));
        }
        for letter in text.chars() {
            pixels.push(pixel(letter).map_err(blame)?);
        }
    }
    Ok(Picture { width, height, pixels })
}
