//! Reads a list of moves in any of the three notations: `scan` finds the holes in its `lines`, and `game` joins them
//! into jumps. `named` does both for a board whose holes have names of their own.

mod game;
mod lines;
mod named;
mod scan;
mod sentence;
mod token;

pub use game::{Game, GameOptions, read_game};
