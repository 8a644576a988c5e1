//! Columns of text.

use console::{Alignment, measure_text_width, pad_str, style};

const GAP: &str = "  ";
/// Lists are wrapped to this width whatever the terminal, so that output is the same everywhere.
pub const LINE_WIDTH: usize = 80;

/// Headings, and the width and alignment of the cells under them.
#[derive(Default)]
pub struct Columns(Vec<(String, Alignment, usize)>);

impl Columns {
    /// Adds a column for words, at least `width` wide.
    pub fn left(self, heading: &str, width: usize) -> Self {
        self.with(heading, Alignment::Left, width)
    }

    /// Adds a column for numbers, at least `width` wide.
    pub fn right(self, heading: &str, width: usize) -> Self {
        self.with(heading, Alignment::Right, width)
    }

    fn with(mut self, heading: &str, alignment: Alignment, width: usize) -> Self {
        self.0.push((heading.to_owned(), alignment, width.max(heading.len())));
        self
    }

    pub fn heading(&self) -> String {
        let headings: Vec<_> = self.0.iter().map(|column| column.0.clone()).collect();
        format!("{}\n", style(self.row(&headings).trim_end()).bold())
    }

    /// One line. A cell that is too wide pushes the rest along; nothing is cut off.
    pub fn row(&self, cells: &[String]) -> String {
        let padded =
            cells.iter().zip(&self.0).map(|(cell, &(_, alignment, width))| pad_str(cell, width, alignment, None));
        padded.collect::<Vec<_>>().join(GAP).trim_end().to_owned() + "\n"
    }

    /// The heading and all `rows`, with each column as wide as its cells need.
    pub fn table(mut self, rows: &[Vec<String>]) -> String {
        for row in rows {
            for (column, cell) in self.0.iter_mut().zip(row) {
                column.2 = column.2.max(measure_text_width(cell));
            }
        }
        rows.iter().fold(self.heading(), |text, row| text + &self.row(row))
    }
}

/// Breaks `text` at spaces into lines of at most `width`, where its words allow.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if measure_text_width(line) + 1 + measure_text_width(word) <= width => {
                *line += &format!(" {word}")
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// `text` wrapped, with a final newline.
pub fn paragraph(text: &str) -> String {
    wrap(text, LINE_WIDTH).join("\n") + "\n"
}
