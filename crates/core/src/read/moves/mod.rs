//! Reads a list of moves in any of the three notations: `scan` finds the holes, and `game` joins them into jumps.
//! `named` does both for a board whose holes have names of their own.

mod game;
mod named;
mod scan;
mod token;

pub use game::{Game, GameOptions, read_game};
