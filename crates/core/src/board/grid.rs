//! Where a board's jumps come from: a lattice that it is cut from, or a list.

use std::{fmt, str::FromStr};

use super::error::BoardError;

/// The lines along which pegs jump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Grid {
    /// Rows and columns: 4 directions.
    #[default]
    Square,
    /// Rows, columns and both diagonals: 8 directions.
    Diagonal,
    /// Skew coordinates whose lines run right, down and down-right: 6 directions.
    Triangular,
    /// No lattice: the board lists its lines.
    Custom,
    /// No lattice: any two edges of a graph that meet are a line.
    Graph,
}

impl Grid {
    /// The name used in commands and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Square => "square",
            Self::Diagonal => "diagonal",
            Self::Triangular => "triangular",
            Self::Custom => "custom",
            Self::Graph => "graph",
        }
    }

    /// Whether its holes lie in rows and columns, which name them.
    pub fn is_lattice(self) -> bool {
        !matches!(self, Self::Custom | Self::Graph)
    }

    /// The steps to a hole's neighbours, as (rows, columns). Only a lattice has any.
    pub fn directions(self) -> &'static [(i32, i32)] {
        const ALL: [(i32, i32); 8] = [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)];
        match self {
            Self::Square => &ALL[..4],
            Self::Triangular => &ALL[..6],
            Self::Diagonal => &ALL,
            Self::Custom | Self::Graph => &[],
        }
    }

    /// Where a cell lies in the plane, as (x, y) with y downward and neighbours in a row 1 apart.
    pub fn point(self, (row, column): (i32, i32)) -> (f64, f64) {
        let (x, y) = (f64::from(column), f64::from(row));
        match self {
            Self::Triangular => (x - y / 2.0, y * 0.75f64.sqrt()),
            _ => (x, y),
        }
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A list of lines cannot be asked for by name.
impl FromStr for Grid {
    type Err = BoardError;
    fn from_str(text: &str) -> Result<Self, BoardError> {
        [Self::Square, Self::Diagonal, Self::Triangular, Self::Graph]
            .into_iter()
            .find(|grid| grid.name().eq_ignore_ascii_case(text))
            .or(text.eq_ignore_ascii_case("triangle").then_some(Self::Triangular))
            .ok_or_else(|| BoardError::UnknownGrid(text.to_owned()))
    }
}
