//! A table of plain text, which HTML and Markdown each lay out.

use pegsol_analyzer::{Count, analysis::Measured};

use super::words::grouped;

pub struct Table {
    pub caption: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

pub struct Column {
    pub title: &'static str,
    pub numeric: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub text: String,
    pub kind: Kind,
    /// The number to sort by, exactly, where the text is not simply that number.
    pub key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    Number,
    Unknown,
    NotMeasured,
    /// The question does not arise.
    Blank,
}

impl Table {
    /// Leaves out the columns in which nothing was measured.
    pub fn new(caption: String, titles: &[&'static str], mut rows: Vec<Vec<Cell>>) -> Self {
        let mut columns = Vec::new();
        for &title in titles {
            let at = columns.len();
            let any = |kinds: &[Kind]| rows.iter().any(|row| kinds.contains(&row[at].kind));
            if any(&[Kind::Text, Kind::Number, Kind::Unknown]) {
                columns.push(Column { title, numeric: !any(&[Kind::Text]) });
            } else {
                rows.iter_mut().for_each(|row| drop(row.remove(at)));
            }
        }
        Self { caption, columns, rows }
    }
}

impl Cell {
    fn new(kind: Kind, text: impl Into<String>) -> Self {
        Self { text: text.into(), kind, key: None }
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::new(Kind::Text, text)
    }

    pub fn number(number: usize) -> Self {
        Self::new(Kind::Number, grouped(number))
    }

    pub fn small(number: &u32) -> Self {
        Self::number(*number as usize)
    }

    pub fn count(count: &Count) -> Self {
        Self::new(Kind::Number, count.grouped())
    }

    pub fn odds(odds: &f64) -> Self {
        let text = if *odds == 0.0 || *odds == 1.0 { odds.to_string() } else { format!("{odds:.3e}") };
        Self::new(Kind::Number, text).sorted_by(format!("{odds:e}"))
    }

    pub fn blank() -> Self {
        Self::new(Kind::Blank, "–")
    }

    pub fn measured<T>(measured: &Measured<T>, cell: impl FnOnce(&T) -> Self) -> Self {
        match measured {
            Measured::Known(value) => cell(value),
            Measured::Unknown => Self::new(Kind::Unknown, "unknown"),
            Measured::Absent => Self::new(Kind::NotMeasured, "not measured"),
        }
    }

    pub fn sorted_by(self, key: impl ToString) -> Self {
        Self { key: Some(key.to_string()), ..self }
    }

    /// Marks a number as only a bound, with `≥` or `≤`, unless it is `exact`.
    pub fn bound(self, sign: char, exact: bool) -> Self {
        if exact || self.kind != Kind::Number {
            return self;
        }
        let key = self.key.unwrap_or_else(|| self.text.replace(',', ""));
        Self::new(Kind::Number, format!("{sign} {}", self.text)).sorted_by(key)
    }

    /// Whether it stands in for a value.
    pub fn is_missing(&self) -> bool {
        !matches!(self.kind, Kind::Text | Kind::Number)
    }
}
