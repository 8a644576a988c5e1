//! Recognizes the items that draw a board, and reads them as sheets.

use super::parser::open;
use crate::board::{Builtin, Grid, parse_cell};
use crate::read::error::{Cause, MAX_CELLS, MAX_SIDE, Result};
use crate::read::interpret::{Legend, Sheet, is_cell};
use crate::read::lexer::{Item, Syntax};
use crate::read::picture::{RowWords, TextLine, from_lines, from_table, has_words, is_picture, tatham};
use crate::read::{decode::clean, details::Details};

/// How strongly an item's place says that it is a board, and so how little it need look like one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expected {
    Unknown,
    /// It stands alone or in a list, so one string, or rows of two cells, will do.
    InList,
    /// It is under a key such as `board`.
    ByKey,
}

/// Reads an item as a board, if it is one.
pub struct Recognizer<'a> {
    pub legend: &'a Legend,
    pub expected: Expected,
    /// The length of a row, if the level gives it.
    pub width: Option<usize>,
}

impl Recognizer<'_> {
    /// `items` are those in `item`.
    pub fn read(&self, item: &Item, items: &[Item]) -> Option<Result<Sheet>> {
        if item.is_scalar() {
            let is_name = || Builtin::named(&item.text()).is_ok() || item.text().parse::<Grid>().is_ok();
            let is_row = self.expected == Expected::ByKey && self.is_row(item) && !is_name();
            return (is_row || self.is_whole(item)).then(|| self.drawing(&[*item]));
        }
        let (mut rows, sample) = (Vec::new(), &items[..items.len().min(MAX_SIDE)]);
        let is_plain = |item: &Item| item.label.is_empty() && !self.is_whole(item);
        for item in sample {
            let cells = (item.raw.len() <= MAX_CELLS && item.raw != "{}" && is_plain(item)).then(|| open(item))?;
            let is_row = cells.iter().all(|cell| cell.is_scalar() && is_plain(cell)) && !self.is_drawing(&cells);
            rows.extend(is_row.then_some(!item.is_scalar())?.then_some(cells));
        }
        let is_drawing = self.is_drawing(sample);
        let odd_item =
            items.iter().find(|item| if is_drawing { item.kind != Syntax::Quoted } else { item.is_scalar() });
        let is_too_large = items.len() > MAX_SIDE || rows.iter().map(Vec::len).sum::<usize>() > MAX_CELLS;
        let is_one_string = |row: &[Item]| matches!(row, [only] if only.kind == Syntax::Quoted);
        match odd_item {
            _ if is_too_large => (is_drawing || rows.len() > 1).then(|| Err(Cause::TooLarge.at(item.line))),
            Some(odd) if is_drawing || rows.len() > 1 => Some(Err(Cause::NotARow.at(odd.line))),
            Some(row) if is_one_string(items) && has_words(row.raw, self.legend) => None,
            Some(_) if is_one_string(items) => (self.expected > Expected::Unknown).then(|| self.drawing(items)),
            Some(_) => self.flat(items).filter(|_| rows.is_empty()),
            None if is_drawing => Some(self.drawing(items)),
            None if rows.iter().all(Vec::is_empty) => None,
            None if rows.iter().all(|row| is_one_string(row)) => Some(self.drawing(&rows.concat())),
            // Rows of two are coordinates, unless a board is expected.
            None if self.expected == Expected::Unknown && rows.iter().all(|row| row.len() <= 2) => None,
            None => Some(table(rows.iter().map(Vec::as_slice), item.line)),
        }
    }

    /// Whether it is a string that draws a row.
    fn is_row(&self, item: &Item) -> bool {
        let text = if item.kind == Syntax::Quoted { item.text() } else { "".into() };
        let is_hole = parse_cell(&text).is_some() && !text.starts_with(['x', 'X', 'o', 'O']);
        !is_cell(&text) && !is_hole && (text.contains('\n') || !has_words(&text, self.legend))
    }

    /// Whether it is a string that holds a whole position.
    fn is_whole(&self, item: &Item) -> bool {
        item.kind == Syntax::Quoted && item.raw.len() > 6 && is_picture(&item.text(), self.legend)
    }

    fn is_drawing(&self, items: &[Item]) -> bool {
        let rows = items.iter().filter(|item| self.is_row(item)).count();
        items.len() > 1 && 2 * rows >= items.len() && rows > usize::from(items.len() > 2)
    }

    /// Reads strings of one row or more.
    fn drawing(&self, strings: &[Item]) -> Result<Sheet> {
        let mut rows = Vec::new();
        for string in strings {
            let text = string.text();
            if text.len() > 2 * MAX_CELLS {
                return Err(Cause::TooLarge.at(string.line));
            } else if tatham::find_id(&text).is_some() {
                return tatham::read_id(&text, string.line, &mut Details::default());
            }
            let cells: Vec<char> = text.trim_end_matches(['\n', '\r']).chars().filter(|&c| c != '\r').collect();
            let width = self.width.filter(|_| strings.len() == 1 && !text.contains(['/', '\n']));
            let parts: Vec<_> =
                width.map_or_else(|| cells.split(|&c| c == '\n').collect(), |it| cells.chunks(it).collect());
            for (at, part) in parts.into_iter().enumerate() {
                let number = string.line + if string.raw.contains('\n') { at } else { 0 };
                rows.push(TextLine { number, text: clean(&String::from_iter(part)).into_owned().into() });
            }
        }
        from_lines(rows, self.legend)?.ok_or(Cause::NoBoard.at(strings[0].line))
    }

    /// Reads a flat list of cells, whose rows are told by the width, by being square, or by semicolons and lines.
    fn flat(&self, cells: &[Item]) -> Option<Result<Sheet>> {
        let (line, side) = (cells[0].line, cells.len().isqrt());
        let lines = || cells.chunk_by(|a, b| a.line == b.line && !a.ends_row);
        let is_board = cells.len() >= 6 && cells.iter().all(|cell| is_cell(&cell.text()));
        let is_in_lines = (2..=cells.len() / 2).contains(&lines().count());
        let is_shaped = cells.iter().any(|it| it.ends_row) || lines().zip(1..).all(|(row, length)| row.len() == length);
        match self.width {
            Some(width) if cells.len() > width => Some(table(cells.chunks(width), line)),
            _ if is_board && side > 4 && side * side == cells.len() && !is_shaped => {
                Some(table(cells.chunks(side), line).map(|sheet| Sheet { is_folded: lines().count() != side, ..sheet }))
            }
            _ if is_board && is_in_lines => Some(table(lines(), line)),
            _ => (self.expected == Expected::ByKey && cells.len() > 2).then(|| table([cells].into_iter(), line)),
        }
    }
}

fn table<'a>(rows: impl Iterator<Item = &'a [Item<'a>]>, line: usize) -> Result<Sheet> {
    let rows = rows.map(|row| (row.first().map_or(line, |cell| cell.line), Vec::from_iter(row.iter().map(Item::text))));
    let rows = Vec::from_iter(rows);
    let table = rows.iter().map(|(line, texts)| RowWords::fields(*line, texts.iter().map(|text| &**text)));
    from_table(table.collect()).ok_or(Cause::NoBoard.at(line))
}
