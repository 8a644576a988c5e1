//! Reads a list of moves in any of the three notations: `scan` finds the holes, and `game` joins them into jumps.

mod game;
mod scan;
mod token;

pub use game::{Game, GameOptions, read_game, read_moves};
