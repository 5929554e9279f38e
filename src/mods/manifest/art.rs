//! The pictures of `[art]`.

use std::ops::Range;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use toml::{Spanned, Value};

use crate::diagnostic::{Diagnostic, Result, Source};
use crate::mods::Rgb;
use crate::text::count;

const LONGEST_SIDE: usize = 16;
const MOST_SIZES: usize = 16;
const SEE_THROUGH: char = '.';

/// One thing, drawn in one size or more.
#[derive(Debug, PartialEq, Serialize)]
pub struct Art {
    /// The smallest first.
    pub pictures: Vec<Picture>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Row by row; `None` is see-through.
    pub pixels: Vec<Option<Rgb>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `colours` and `rows`")]
pub(super) struct WrittenArt {
    #[serde(default)]
    colours: IndexMap<Spanned<String>, Rgb>,
    /// Those of one picture, or a list for each of several.
    rows: Spanned<Vec<Spanned<Value>>>,
}

/// A row of a picture, and the part of the file that it is written somewhere in.
type Row<'a> = (&'a str, Range<usize>);

impl WrittenArt {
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
            Ok(letter) if letter != SEE_THROUGH => Ok((letter, colour)),
            _ => Err(Diagnostic::new(format!("`{}` cannot stand for a colour", key.get_ref()))
                .help("use one letter or digit; `.` is see-through")
                .at(source, key.span())),
        };
        self.colours.iter().map(entry).collect()
    }

    /// The rows of each picture, and where it is written.
    fn drawings(&self, source: &Source) -> Result<Vec<(Vec<Row<'_>>, Range<usize>)>> {
        let items = self.rows.get_ref();
        if !items.first().is_some_and(|first| first.get_ref().is_array()) {
            let rows = items.iter().map(|item| row(item.get_ref(), item.span(), source));
            return Ok(vec![(rows.collect::<Result<_>>()?, self.rows.span())]);
        }
        if let Some(extra) = items.get(MOST_SIZES) {
            return Err(Diagnostic::new(format!("this art has more than {MOST_SIZES} pictures"))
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
    if [width, height].iter().any(|side| !(1..=LONGEST_SIDE).contains(side)) {
        return Err(Diagnostic::new(format!("a picture cannot be {width}x{height}"))
            .help(format!("each side is 1 to {LONGEST_SIDE}; pictures are enlarged to fit")));
    }
    let pixel = |letter: char| match colours.get(&letter) {
        None if letter != SEE_THROUGH => Err(Diagnostic::new(format!("`{letter}` has no colour"))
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
