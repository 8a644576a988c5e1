//! A board: its holes, and everything that follows from where they are.

mod builtin;
mod class;
mod draw;
mod error;
mod grid;
mod symmetry;

use std::sync::Arc;

pub use self::{
    builtin::Builtin,
    class::{Class, Classes},
    draw::draw,
    error::BoardError,
    grid::Grid,
    symmetry::Symmetry,
};
use self::{
    error::{MAX_COLUMNS, MAX_ROWS},
    symmetry::top_left,
};
use crate::game::{Hole, Jump, MAX_HOLES, Position};

/// A set of holes on a grid. Cloning is cheap.
///
/// Two boards are equal when they have the same grid and holes, whatever their names.
#[derive(Clone, Debug)]
pub struct Board {
    name: Arc<str>,
    shape: Arc<Shape>,
}

#[derive(Debug)]
struct Shape {
    grid: Grid,
    cells: Vec<(i32, i32)>,
    jumps: Vec<Jump>,
    symmetries: Vec<Symmetry>,
    classes: Classes,
}

impl Board {
    /// The board with holes at these (row, column) cells, moved so that its bounding box starts at (0, 0).
    pub fn new(name: &str, grid: Grid, cells: impl IntoIterator<Item = (i32, i32)>) -> Result<Self, BoardError> {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable();
        cells.dedup();
        let (top, left) = top_left(cells.iter().copied());
        let extent = |first: i32, last: i32| i64::from(last) - i64::from(first) + 1;
        let rows = extent(top, cells.last().ok_or(BoardError::NoHoles)?.0);
        let columns = cells.iter().map(|cell| extent(left, cell.1)).max().unwrap_or(0);
        if cells.len() > MAX_HOLES {
            return Err(BoardError::TooManyHoles(cells.len()));
        } else if columns > MAX_COLUMNS {
            return Err(BoardError::TooWide(columns as usize));
        } else if rows > MAX_ROWS {
            return Err(BoardError::TooTall(rows as usize));
        }
        for cell in &mut cells {
            *cell = (cell.0 - top, cell.1 - left);
        }
        let mut jumps = Vec::new();
        for (from, &(row, column)) in cells.iter().enumerate() {
            for (down, right) in grid.directions() {
                let step = |n| cells.binary_search(&(row + n * down, column + n * right)).map(Hole::new);
                if let (Ok(over), Ok(to)) = (step(1), step(2)) {
                    jumps.push(Jump { from: Hole::new(from), over, to });
                }
            }
        }
        let (symmetries, classes) = (Symmetry::all(grid, &cells), Classes::derive(cells.len(), &jumps));
        Ok(Self { name: name.into(), shape: Arc::new(Shape { grid, cells, jumps, symmetries, classes }) })
    }

    /// The board whose holes have exactly these names, as an analysis lists them.
    pub fn from_hole_names(name: &str, grid: Grid, holes: &[impl AsRef<str>]) -> Result<Self, BoardError> {
        let board = Self::new(name, grid, holes.iter().filter_map(|hole| parse_cell(hole.as_ref())))?;
        board.collect_holes(holes.iter().map(AsRef::as_ref))?;
        Ok(board)
    }

    /// The same board under another name.
    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), shape: Arc::clone(&self.shape) }
    }

    /// The same holes on another grid.
    pub fn with_grid(&self, grid: Grid) -> Self {
        Self::new(&self.name, grid, self.shape.cells.iter().copied()).expect("the cells were checked before")
    }

    /// Its name. This may be a user's text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its grid.
    pub fn grid(&self) -> Grid {
        self.shape.grid
    }

    /// How many holes it has.
    pub fn hole_count(&self) -> usize {
        self.shape.cells.len()
    }

    /// Its holes in reading order.
    pub fn holes(&self) -> impl Iterator<Item = Hole> + Clone + use<> {
        (0..self.hole_count()).map(Hole::new)
    }

    /// A peg in every hole.
    pub fn full(&self) -> Position {
        Position::from_bits(u128::MAX >> (MAX_HOLES - self.hole_count()))
    }

    /// Pegs where `position` has none.
    pub fn complement(&self, position: Position) -> Position {
        self.full() ^ position
    }

    /// Every jump that some position allows, in order of `from`.
    pub fn jumps(&self) -> &[Jump] {
        &self.shape.jumps
    }

    /// The jumps that `position` allows.
    pub fn legal_jumps(&self, position: Position) -> impl Iterator<Item = Jump> + '_ {
        self.jumps().iter().copied().filter(move |jump| jump.is_legal(position))
    }

    /// Its rotations and reflections, the identity first.
    pub fn symmetries(&self) -> &[Symmetry] {
        &self.shape.symmetries
    }

    /// Its position classes.
    pub fn classes(&self) -> &Classes {
        &self.shape.classes
    }

    /// A hole's (row, column), counted from 0.
    pub fn cell(&self, hole: Hole) -> (i32, i32) {
        self.shape.cells[hole.index()]
    }

    /// The hole at (row, column), if there is one.
    pub fn hole_at(&self, cell: (i32, i32)) -> Option<Hole> {
        self.shape.cells.binary_search(&cell).ok().map(Hole::new)
    }

    /// The hole nearest to the board's centre of mass, unless several are equally near.
    pub fn centre(&self) -> Option<Hole> {
        let count = self.hole_count() as i64;
        let sum = |axis: fn(&(i32, i32)) -> i32| self.shape.cells.iter().map(|cell| i64::from(axis(cell))).sum::<i64>();
        let (rows, columns) = (sum(|cell| cell.0), sum(|cell| cell.1));
        let distance = |hole: &Hole| {
            let (row, column) = self.cell(*hole);
            let (r, c) = (i64::from(row) * count - rows, i64::from(column) * count - columns);
            r * r + c * c - if self.grid() == Grid::Triangular { r * c } else { 0 }
        };
        let least = self.holes().map(|hole| distance(&hole)).min()?;
        self.holes().filter(|hole| distance(hole) == least).collect::<Position>().single()
    }

    /// A hole's name, such as `d4`.
    pub fn hole_name(&self, hole: Hole) -> String {
        let (row, column) = self.cell(hole);
        format!("{}{}", char::from(b'a' + column as u8), row + 1)
    }

    /// The names of a set of holes, in reading order.
    pub fn hole_names(&self, holes: Position) -> Vec<String> {
        holes.holes().map(|hole| self.hole_name(hole)).collect()
    }

    /// The hole with this name, in any letter case.
    pub fn hole(&self, name: &str) -> Result<Hole, BoardError> {
        parse_cell(name).and_then(|cell| self.hole_at(cell)).ok_or_else(|| BoardError::UnknownHole {
            name: name.chars().take(40).collect(),
            first: self.hole_name(Hole::new(0)),
            last: self.hole_name(Hole::new(self.hole_count() - 1)),
        })
    }

    /// The holes in a list split by commas or spaces. It must name at least one, and none twice.
    pub fn holes_named(&self, list: &str) -> Result<Position, BoardError> {
        self.collect_holes(list.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty()))
    }

    pub(crate) fn collect_holes<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<Position, BoardError> {
        let mut holes = Position::EMPTY;
        for name in names {
            let hole = self.hole(name)?;
            if holes.contains(hole) {
                return Err(BoardError::RepeatedHole(self.hole_name(hole)));
            }
            holes = holes | hole.into();
        }
        if holes.is_empty() {
            return Err(BoardError::EmptyList(self.hole_name(Hole::new(0))));
        }
        Ok(holes)
    }
}

impl Jump {
    /// The board's jump with these ends, if it has one.
    pub fn between(board: &Board, from: Hole, to: Hole) -> Option<Self> {
        board.jumps().iter().copied().find(|jump| (jump.from, jump.to) == (from, to))
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.grid() == other.grid() && self.shape.cells == other.shape.cells
    }
}

impl Eq for Board {}

pub(crate) fn parse_cell(name: &str) -> Option<(i32, i32)> {
    let letter = name.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let row: u16 = Some(&name[1..]).filter(|digits| !digits.starts_with('+'))?.parse().ok()?;
    Some((i32::from(row) - 1, i32::from(letter.to_ascii_lowercase() - b'a')))
}
