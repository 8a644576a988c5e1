//! A board: its holes and jumps, and everything that follows from them.

mod automorphisms;
mod builtin;
mod class;
mod draw;
mod error;
mod family;
pub(crate) mod graph6;
mod grid;
mod listed;
mod names;
mod symmetry;

use std::sync::{Arc, OnceLock};

pub use self::{
    builtin::Builtin,
    class::{Class, Classes},
    draw::draw,
    error::{BoardError, MAX_JUMPS},
    grid::Grid,
    symmetry::Symmetry,
};
use self::{
    error::{MAX_COLUMNS, MAX_ROWS},
    listed::Joins,
    symmetry::top_left,
};
pub(crate) use self::{listed::normal_form, names::parse_cell};
use crate::game::{Hole, Jump, MAX_HOLES, Position};

/// Holes and the jumps among them: those of a lattice, of a graph, or of a list. Cloning is cheap.
///
/// Two boards are equal when they have the same grid, holes and jumps, whatever the boards are called.
#[derive(Clone, Debug)]
pub struct Board {
    name: Arc<str>,
    shape: Arc<BoardData>,
}

#[derive(Debug)]
struct BoardData {
    holes: BoardHoles,
    jumps: Vec<Jump>,
    /// The rest is worked out when it is first needed, since a survey makes millions of boards.
    symmetries: OnceLock<SymmetryGroup>,
    classes: OnceLock<Classes>,
}

#[derive(Debug, PartialEq, Eq)]
enum BoardHoles {
    /// These (row, column) cells of a lattice, sorted.
    Cells(Grid, Vec<(i32, i32)>),
    Listed(Joins),
}

#[derive(Debug)]
struct SymmetryGroup {
    known: Vec<Symmetry>,
    are_all: bool,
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
        if !grid.is_lattice() {
            return Err(BoardError::UnknownGrid(grid.to_string()));
        } else if cells.len() > MAX_HOLES {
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
        Ok(Self::of(name, BoardHoles::Cells(grid, cells), jumps))
    }

    /// The graph with these holes and edges: x jumps y into z whenever xy and yz are edges. A repeated edge counts once.
    ///
    /// ```
    /// let path = pegsol_core::Board::from_edges("path", &["a", "b", "c"], &[["a", "b"], ["b", "c"]])?;
    /// assert_eq!(path.jumps().len(), 2);
    /// # Ok::<(), pegsol_core::BoardError>(())
    /// ```
    pub fn from_edges(
        name: &str,
        holes: &[impl AsRef<str>],
        edges: &[[impl AsRef<str>; 2]],
    ) -> Result<Self, BoardError> {
        let (graph, _) = Joins::joining(holes, edges)?;
        Self::of_listed(name, graph)
    }

    /// The board with these holes, on which either end of a line jumps the middle into the other end. A repeated line
    /// counts once.
    pub fn from_lines(
        name: &str,
        holes: &[impl AsRef<str>],
        lines: &[[impl AsRef<str>; 3]],
    ) -> Result<Self, BoardError> {
        Self::of_listed(name, Joins::of_lines(holes, lines)?)
    }

    /// The graph on one line of nauty's graph6 or sparse6, with any header. Its holes are `v0`, `v1` and so on, and its
    /// name is the line.
    pub fn from_graph6(line: &str) -> Result<Self, BoardError> {
        let line = graph6::bare(line);
        Self::of_listed(line, Joins::numbered(graph6::decode(line)?))
    }

    fn of_listed(name: &str, listed: Joins) -> Result<Self, BoardError> {
        let jumps = listed.jumps()?;
        Ok(Self::of(name, BoardHoles::Listed(listed), jumps))
    }

    fn of(name: &str, holes: BoardHoles, jumps: Vec<Jump>) -> Self {
        let shape = BoardData { holes, jumps, symmetries: OnceLock::new(), classes: OnceLock::new() };
        Self { name: name.into(), shape: Arc::new(shape) }
    }

    /// Its line of graph6, if it is a graph. The vertices are in the order of its holes.
    pub fn to_graph6(&self) -> Option<String> {
        (self.grid() == Grid::Graph)
            .then(|| graph6::encode(&Vec::from_iter(self.holes().map(|hole| self.neighbours(hole)))))
    }

    /// The board on a lattice whose holes have exactly these names, as an analysis lists them.
    pub fn from_hole_names(name: &str, grid: Grid, holes: &[impl AsRef<str>]) -> Result<Self, BoardError> {
        let board = Self::new(name, grid, holes.iter().filter_map(|hole| parse_cell(hole.as_ref())))?;
        board.collect_holes(holes.iter().map(AsRef::as_ref))?;
        Ok(board)
    }

    /// The same board under another name.
    pub fn renamed(&self, name: &str) -> Self {
        Self { name: name.into(), shape: Arc::clone(&self.shape) }
    }

    /// The same holes on another lattice. Unless both grids are lattices, the board stays as it is.
    pub fn with_grid(&self, grid: Grid) -> Self {
        match &self.shape.holes {
            BoardHoles::Cells(_, cells) if grid.is_lattice() => {
                Self::new(&self.name, grid, cells.iter().copied()).expect("the cells were checked before")
            }
            _ => self.clone(),
        }
    }

    /// Its name. This may be a user's text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its grid.
    pub fn grid(&self) -> Grid {
        match &self.shape.holes {
            BoardHoles::Cells(grid, _) => *grid,
            BoardHoles::Listed(Joins { lines: Some(_), .. }) => Grid::Custom,
            BoardHoles::Listed(_) => Grid::Graph,
        }
    }

    /// How many holes it has.
    pub fn hole_count(&self) -> usize {
        match &self.shape.holes {
            BoardHoles::Cells(_, cells) => cells.len(),
            BoardHoles::Listed(listed) => listed.names.len(),
        }
    }

    /// Its holes in reading order, or in the order that they were listed.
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

    /// The jumps with these ends. On a lattice there is at most one.
    pub fn jumps_between(&self, from: Hole, to: Hole) -> impl Iterator<Item = Jump> + '_ {
        let later = &self.jumps()[self.jumps().partition_point(|jump| jump.from < from)..];
        later.iter().copied().take_while(move |jump| jump.from == from).filter(move |jump| jump.to == to)
    }

    /// Whether a board that is on no lattice lists these holes as a line, or as two edges.
    pub(crate) fn lists_line(&self, line: [Hole; 3]) -> bool {
        matches!(&self.shape.holes, BoardHoles::Listed(listed) if listed.has_line(line))
    }

    /// The holes next to `hole`: one step away on a lattice, along an edge, or along a listed line.
    pub fn neighbours(&self, hole: Hole) -> Position {
        if let BoardHoles::Listed(listed) = &self.shape.holes {
            return listed.neighbours[hole.index()];
        }
        let (row, column) = self.cell(hole);
        self.grid().directions().iter().filter_map(|(down, right)| self.hole_at((row + down, column + right))).collect()
    }

    /// Every two [`neighbours`](Self::neighbours), once and in order.
    pub fn edges(&self) -> impl Iterator<Item = [Hole; 2]> + '_ {
        self.holes().flat_map(|a| self.neighbours(a).holes().filter(move |&b| a < b).map(move |b| [a, b]))
    }

    /// For each hole, the fewest steps between neighbours that lead to it from any of `from`, if any do.
    pub fn distances(&self, from: Position) -> Vec<Option<u32>> {
        let (mut distances, mut seen, mut ring, mut steps) = (vec![None; self.hole_count()], from, from, 0);
        while !ring.is_empty() {
            ring.holes().for_each(|hole| distances[hole.index()] = Some(steps));
            let wider = ring.holes().fold(seen, |wider, hole| wider | self.neighbours(hole));
            (seen, ring, steps) = (wider, wider ^ seen, steps + 1);
        }
        distances
    }

    /// Its symmetries, the identity first. It is alone unless the board [knows](Self::knows_symmetries) them all.
    pub fn symmetries(&self) -> &[Symmetry] {
        &self.find_symmetries().known
    }

    /// Whether its symmetries are known. On a lattice they always are; elsewhere, not if there are more than 128.
    pub fn knows_symmetries(&self) -> bool {
        self.find_symmetries().are_all
    }

    fn find_symmetries(&self) -> &SymmetryGroup {
        self.shape.symmetries.get_or_init(|| {
            let all = match &self.shape.holes {
                BoardHoles::Cells(grid, cells) => Some(Symmetry::all(*grid, cells)),
                BoardHoles::Listed(_) => {
                    let distances = self.holes().map(|hole| self.distances(hole.into())).collect();
                    let all = automorphisms::all(self.jumps(), distances, self.grid() == Grid::Graph);
                    all.map(|all| all.into_iter().map(Symmetry).collect())
                }
            };
            SymmetryGroup {
                are_all: all.is_some(),
                known: all.unwrap_or_else(|| vec![Symmetry(self.holes().collect())]),
            }
        })
    }

    /// Its position classes.
    pub fn classes(&self) -> &Classes {
        self.shape.classes.get_or_init(|| Classes::derive(self.hole_count(), self.jumps()))
    }

    /// A hole's (row, column), counted from 0. The holes of a board that is on no lattice count as one row.
    pub fn cell(&self, hole: Hole) -> (i32, i32) {
        match &self.shape.holes {
            BoardHoles::Cells(_, cells) => cells[hole.index()],
            BoardHoles::Listed(_) => (0, hole.index() as i32),
        }
    }

    /// The hole at (row, column), if there is one.
    pub fn hole_at(&self, cell: (i32, i32)) -> Option<Hole> {
        match &self.shape.holes {
            BoardHoles::Cells(_, cells) => cells.binary_search(&cell).ok().map(Hole::new),
            BoardHoles::Listed(_) => self.holes().find(|&hole| self.cell(hole) == cell),
        }
    }

    /// The hole nearest to the board's centre of mass, unless several are equally near or it is on no lattice.
    pub fn centre(&self) -> Option<Hole> {
        let BoardHoles::Cells(_, cells) = &self.shape.holes else { return None };
        let count = self.hole_count() as i64;
        let sum = |axis: fn(&(i32, i32)) -> i32| cells.iter().map(|cell| i64::from(axis(cell))).sum::<i64>();
        let (rows, columns) = (sum(|cell| cell.0), sum(|cell| cell.1));
        let distance = |hole: &Hole| {
            let (row, column) = self.cell(*hole);
            let (r, c) = (i64::from(row) * count - rows, i64::from(column) * count - columns);
            r * r + c * c - if self.grid() == Grid::Triangular { r * c } else { 0 }
        };
        let least = self.holes().map(|hole| distance(&hole)).min()?;
        self.holes().filter(|hole| distance(hole) == least).collect::<Position>().single()
    }
}

impl Jump {
    /// The board's jump with these ends, if it has just one.
    pub fn between(board: &Board, from: Hole, to: Hole) -> Option<Self> {
        let mut jumps = board.jumps_between(from, to);
        jumps.next().filter(|_| jumps.next().is_none())
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.shape.holes == other.shape.holes
    }
}

impl Eq for Board {}
