//! A board as stored files describe it.

use pegsol_core::{Board, BoardError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A board's name and shape.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BoardInfo {
    /// A built-in name, or a user's text.
    pub name: String,
    /// `square`, `diagonal` or `triangular`.
    pub grid: String,
    /// The holes in reading order.
    pub holes: Vec<String>,
}

impl BoardInfo {
    /// The board that this describes.
    pub fn to_board(&self) -> Result<Board, BoardError> {
        Board::from_hole_names(&self.name, self.grid.parse()?, &self.holes)
    }
}

impl From<&Board> for BoardInfo {
    fn from(board: &Board) -> Self {
        Self { name: board.name().to_owned(), grid: board.grid().to_string(), holes: board.hole_names(board.full()) }
    }
}
