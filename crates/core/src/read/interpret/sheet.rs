//! A level as cells in rows and columns, before anything is known about what they mean.

use std::collections::BTreeSet;

use super::symbol::Symbol;
use crate::{
    board::{Board, Grid},
    game::Position,
};

/// How a level was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, thiserror::Error)]
pub enum SheetForm {
    #[default]
    #[error("a picture")]
    Picture,
    #[error("a spaced picture")]
    Spaced,
    #[error("a staggered picture")]
    Staggered,
    #[error("a table of cells")]
    Table,
    /// A form that leaves nothing to settle. Its cells are `o` and `.`, whatever the legend.
    #[error("{0}")]
    Exact(&'static str),
}

/// A (row, column). Columns of a staggered picture are skew.
pub type Place = (i32, i32);

#[derive(Clone, Copy, Debug)]
pub struct SheetCell {
    pub place: Place,
    pub symbol: Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct SheetRow {
    pub line: usize,
    /// Where its last cell ends.
    pub width: usize,
    /// The same, counting spaces after it.
    pub padded_width: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pub form: SheetForm,
    pub rows: Vec<SheetRow>,
    /// In reading order. Gaps within a row are blank cells; those before and after it are not cells.
    pub cells: Vec<SheetCell>,
    /// The symbols in `cells`, sorted. Past a handful, the rest are left out.
    pub symbols: Vec<Symbol>,
    /// The line of a row that does not line up with the others.
    pub crooked: Option<usize>,
    /// Whether it is drawn with nothing but `o`, `.`, `#`, spaces and marks of the goal.
    pub is_native: bool,
    /// Whether column labels vouch for where its cells are.
    pub is_labelled: bool,
    /// Whether it was one flat list, which was cut into rows to make a square.
    pub is_folded: bool,
    /// In place of cells: a board that is on no lattice, and its pegs if they are given.
    pub listed: Option<(Board, Option<Position>)>,
}

impl Sheet {
    pub fn new(form: SheetForm, rows: Vec<SheetRow>, cells: Vec<SheetCell>) -> Self {
        let mut symbols = BTreeSet::new();
        cells.iter().for_each(|cell| _ = symbols.insert(cell.symbol));
        let symbols = symbols.into_iter().take(16).collect();
        Self { form, rows, cells, symbols, ..Self::default() }
    }

    /// A sheet of an exact form, from its holes and whether each has a peg.
    pub fn exact(form: &'static str, holes: impl Iterator<Item = (Place, bool)>) -> Self {
        let cell = |(place, has_peg)| SheetCell { place, symbol: Symbol::of(if has_peg { 'o' } else { '.' }) };
        Self::new(SheetForm::Exact(form), Vec::new(), BTreeSet::from_iter(holes).into_iter().map(cell).collect())
    }

    /// A sheet for a board that lists its jumps.
    pub fn listed(form: &'static str, board: Board, pegs: Option<Position>) -> Self {
        Self { form: SheetForm::Exact(form), listed: Some((board, pegs)), ..Self::default() }
    }

    /// The grid that its form suggests.
    pub fn natural_grid(&self) -> Grid {
        if self.form == SheetForm::Staggered { Grid::Triangular } else { Grid::Square }
    }

    pub fn count(&self, symbol: Symbol) -> usize {
        self.cells.iter().filter(|cell| cell.symbol == symbol).count()
    }

    /// Its rows, if they could be the matrix of a graph: whole or its upper half, and with or without weights.
    pub fn matrix(&self) -> Option<Vec<Vec<u8>>> {
        let value = |cell: &SheetCell| match cell.symbol.as_str() {
            "" | "false" => Some(0),
            "true" => Some(1),
            number => number.parse().ok(),
        };
        let rows = self.cells.chunk_by(|a, b| a.place.0 == b.place.0);
        let rows: Vec<Vec<u8>> = rows.map(|row| row.iter().map(value).collect()).collect::<Option<_>>()?;
        let is_square = rows.len() > 2 && rows.iter().all(|row| row.len() == rows.len()) && self.symbols.len() > 1;
        let below = || (0..rows.len()).flat_map(|r| (0..=r).map(move |c| (r, c)));
        let is_whole = || below().all(|(r, c)| rows[r][c] == if r == c { 0 } else { rows[c][r] });
        (is_square && (is_whole() || below().all(|(r, c)| rows[r][c] == 0))).then_some(rows)
    }

    /// The places of the cells whose symbol passes a test.
    pub fn places(&self, test: impl Fn(Symbol) -> bool) -> Vec<Place> {
        self.cells.iter().filter(|cell| test(cell.symbol)).map(|cell| cell.place).collect()
    }
}

/// The value that occurs most often; of several, the greatest.
pub fn commonest<T: Ord + Copy>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut values: Vec<T> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}
