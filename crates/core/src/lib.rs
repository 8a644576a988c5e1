//! Peg solitaire as data: boards, positions, jumps, notation, and the checkers for every proof.
//!
//! This crate has no threads and no I/O.
//!
//! ```
//! use pegsol_core::{Board, Goal, Solution};
//!
//! let board = Board::named("english")?;
//! let start = board.holes_named("d2 d3")?;
//! let end = Solution::from_standard(&board, "d2-d4").unwrap().replay(&board, start).unwrap();
//! assert!(Goal::Any.is_met(end));
//! # Ok::<(), pegsol_core::BoardError>(())
//! ```

mod board;
mod game;
mod proof;
pub mod read;

pub use board::{Board, BoardError, Builtin, Class, Classes, Grid, MAX_JUMPS, Symmetry, draw};
pub use game::{Goal, Hole, Jump, MAX_HOLES, Position};
pub use proof::{CountFrom, Fault, IllegalJump, Notation, Pagoda, Regions, Solution, WrittenJump};
