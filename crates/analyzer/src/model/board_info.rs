//! A board as stored files describe it.

use pegsol_core::{Board, BoardError, Grid};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

/// A board's name and shape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BoardInfo {
    /// A built-in name, or a user's text.
    pub name: String,
    /// `square`, `diagonal`, `triangular`, `custom` or `graph`.
    pub grid: String,
    /// The holes in reading order, or in the order that they were listed.
    pub holes: Vec<String>,
    /// With the grid `custom`: either end of each line jumps the middle into the other end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lines: Option<Vec<[String; 3]>>,
    /// With the grid `graph`: x jumps y into z whenever xy and yz are edges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edges: Option<Vec<[String; 2]>>,
}

impl BoardInfo {
    /// The board that this describes.
    pub fn to_board(&self) -> Result<Board, BoardError> {
        let Self { name, grid, holes, .. } = self;
        match (&self.lines, &self.edges) {
            (Some(lines), None) if grid == Grid::Custom.name() => Board::from_lines(name, holes, lines),
            (None, Some(edges)) if grid == Grid::Graph.name() => Board::from_edges(name, holes, edges),
            _ => Board::from_hole_names(name, grid.parse()?, holes),
        }
    }

    /// Text that two boards share just if they are equal. Stored work is found by it.
    pub(crate) fn identity(board: &Board) -> String {
        Self::from(board).shape()
    }

    /// The [`identity`](Self::identity) of the board that this describes, as a release wrote it.
    pub(crate) fn shape(&self) -> String {
        let Self { grid, holes, lines, edges, .. } = self;
        let joins = lines.iter().flatten().flatten().chain(edges.iter().flatten().flatten());
        let joins = joins.fold(String::new(), |text, name| text + name + ",");
        let hash = if lines.is_none() && edges.is_none() {
            String::new()
        } else {
            format!(":{:032x}", xxh3_128(joins.as_bytes()))
        };
        format!("{grid}{hash} {}", holes.join(","))
    }
}

impl From<&Board> for BoardInfo {
    fn from(board: &Board) -> Self {
        let name = |hole| board.hole_name(hole);
        let lines =
            board.jumps().iter().filter(|jump| jump.from < jump.to).map(|it| [it.from, it.over, it.to].map(name));
        Self {
            name: board.name().to_owned(),
            grid: board.grid().to_string(),
            holes: board.hole_names(board.full()),
            lines: (board.grid() == Grid::Custom).then(|| lines.collect()),
            edges: (board.grid() == Grid::Graph).then(|| board.edges().map(|edge| edge.map(name)).collect()),
        }
    }
}
