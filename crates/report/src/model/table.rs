//! A table of plain text, which HTML and Markdown each lay out.

use super::quantity::{Quantity, Scalar};

pub struct TextTable {
    pub caption: String,
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Datum>>,
}

pub struct Column {
    pub title: String,
    pub numeric: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Datum {
    /// Words, and a number to sort by if they do not sort alphabetically.
    Text(String, Option<usize>),
    Number(Quantity),
}

impl TextTable {
    /// Leaves out the columns in which nothing was measured.
    pub fn new(caption: String, titles: impl IntoIterator<Item = String>, mut rows: Vec<Vec<Datum>>) -> Self {
        let mut columns = Vec::new();
        for title in titles {
            let at = columns.len();
            if rows.iter().all(|row| matches!(row[at], Datum::Number(Quantity::NotMeasured | Quantity::Inapplicable))) {
                rows.iter_mut().for_each(|row| drop(row.remove(at)));
            } else {
                columns.push(Column { title, numeric: rows.iter().all(|row| matches!(row[at], Datum::Number(_))) });
            }
        }
        Self { caption, columns, rows }
    }
}

impl Datum {
    pub fn number(number: impl Into<Scalar>) -> Self {
        Self::Number(Quantity::Exact(number.into()))
    }

    pub fn text(&self) -> String {
        match self {
            Self::Text(text, _) => text.clone(),
            Self::Number(quantity) => quantity.to_string(),
        }
    }

    /// The number to sort by, exactly, where the text is not simply that number.
    pub fn sort_key(&self) -> Option<String> {
        match self {
            Self::Text(_, key) => key.map(|key| key.to_string()),
            Self::Number(Quantity::Exact(Scalar::Whole(_))) => None,
            Self::Number(quantity) => quantity.at_most().or(quantity.at_least()).map(Scalar::digits),
        }
    }

    /// Whether it stands in for a number.
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Number(quantity) if !quantity.is_number())
    }
}
