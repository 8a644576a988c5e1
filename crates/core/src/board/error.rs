//! The limits on a board, and what is said when one is passed.

use crate::game::MAX_HOLES;

/// Columns are named by one letter, and rows by at most three digits.
pub(super) const MAX_COLUMNS: i64 = 26;
pub(super) const MAX_ROWS: i64 = 999;
/// The most jumps that a board can have. A line has two, and the complete graph of 32 vertices has 29,760.
pub const MAX_JUMPS: usize = 1 << 15;
/// The most characters in the name of a hole.
pub(super) const MAX_NAME_LENGTH: usize = 32;

/// Why a board, or a hole on one, is not acceptable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// No built-in board has this name.
    #[error("there is no built-in board {0:?}; `pegsol boards` lists them")]
    UnknownBoard(String),
    /// No grid has this name.
    #[error("there is no grid {0:?}; use square, diagonal, triangular or graph")]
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
    /// A family has no board of this size.
    #[error("there is no board {name:?}; give {advice}")]
    #[non_exhaustive]
    BadSize {
        /// The family and the size.
        name: String,
        /// The sizes that the family takes.
        advice: &'static str,
    },
    /// A graph, or a list of lines, has no holes.
    #[error("the board has no holes; give it at least one")]
    NoListedHoles,
    /// The board has this many jumps, which is too many.
    #[error("the board has {0} jumps, and the most is {MAX_JUMPS}; use fewer edges or lines")]
    TooManyJumps(usize),
    /// An edge or a line has this hole twice.
    #[error("hole {0} is joined to itself, which is a loop; remove that edge or line")]
    Loop(String),
    /// An edge or a line has this hole, which is not among the board's.
    #[error("{0:?} is an unknown hole; add it to \"holes\", or correct the edge or line that has it")]
    UnlistedHole(String),
    /// The text names no hole of a board that has names of its own.
    #[error("the board has no hole {0:?}; `pegsol show` lists their names")]
    UnknownName(String),
    /// A solution that had a hole of this name could not be read back.
    #[error(
        "a hole cannot be named {0:?}, which would break a solution's text; use 1 to {MAX_NAME_LENGTH} visible characters, without spaces or any of - , ; ( )"
    )]
    BadName(String),
    /// This name of a hole is also a word for a goal or a finish.
    #[error("a hole cannot be named {0:?}, since all, any and start are words for goals; rename it")]
    ReservedName(String),
    /// A line is not a graph in graph6 or sparse6, for this reason.
    #[error("this is not a graph in graph6 or sparse6: {0}")]
    Graph6(&'static str),
}

/// The start of a user's text, short enough for a message.
pub(super) fn excerpt(text: &str) -> String {
    text.chars().take(40).collect()
}
