//! The limits on a board, and what is said when one is passed.

use crate::game::MAX_HOLES;

/// Columns are named by one letter, and rows by at most three digits.
pub(super) const MAX_COLUMNS: i64 = 26;
pub(super) const MAX_ROWS: i64 = 999;

/// Why a board, or a hole on one, is not acceptable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// No built-in board has this name.
    #[error("there is no built-in board {0:?}; `pegsol boards` lists them")]
    UnknownBoard(String),
    /// No grid has this name.
    #[error("there is no grid {0:?}; use square, diagonal or triangular")]
    UnknownGrid(String),
    /// The board has no holes.
    #[error("the board has no holes; draw `o` for a peg and `.` for an empty hole")]
    NoHoles,
    /// The board has this many holes, which is too many.
    #[error("the board has {0} holes, and the most is {MAX_HOLES}; use a smaller board")]
    TooManyHoles(usize),
    /// The board has this many columns, which is too many.
    #[error(
        "the board is {0} columns wide, and the letters a to z name only {MAX_COLUMNS}; turn it on its side or narrow it"
    )]
    TooWide(usize),
    /// The board has this many rows, which is too many.
    #[error("the board is {0} rows tall, and the most is {MAX_ROWS}; remove the rows without holes")]
    TooTall(usize),
    /// The text names no hole of the board.
    #[error(
        "the board has no hole {name:?}; name a hole by column letter and row number, from {first} to {last} (`pegsol show` draws them)"
    )]
    #[non_exhaustive]
    UnknownHole {
        /// The text.
        name: String,
        /// The board's first hole.
        first: String,
        /// The board's last hole.
        last: String,
    },
    /// No hole of the board has this number.
    #[error("the board has no hole number {number}; they are counted from {first} to {last} in reading order")]
    #[non_exhaustive]
    UnknownNumber {
        /// The number.
        number: u32,
        /// The number of the board's first hole.
        first: u32,
        /// The number of its last hole.
        last: u32,
    },
    /// A list names this hole twice.
    #[error("hole {0} is listed twice; list each hole once")]
    RepeatedHole(String),
    /// A list names no hole.
    #[error("the list of holes is empty; name at least one, such as {0}")]
    EmptyList(String),
}
