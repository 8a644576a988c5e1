//! Reads boards, positions, level packs and move lists as people write them.
//!
//! ```
//! use pegsol_core::read::{Options, read_one};
//!
//! let reading = read_one(br#"{"board": [[-1, 1, -1], [1, 1, 0]], "author": "Ann"}"#, "tee", &Options::default())?;
//! assert_eq!(reading.board.hole_names(reading.pegs), ["b1", "a2", "b2"]);
//! assert_eq!(reading.notices[0].to_string(), r#"the key "author" was ignored"#);
//! # Ok::<(), pegsol_core::read::ReadError>(())
//! ```
//!
//! Every part of the input is used, or named in a [`Notice`], or the cause of a [`ReadError`]. Where two readings
//! are plausible, the error offers both.
//!
//! `pack` takes a file through the stages. `decode` makes it text. `graph`, or `data` for JSON and code, or else
//! `picture` cuts that into levels: each is a sheet of cells, and the `details` beside it. `interpret` settles the
//! sheet's symbols and grid, and `goal` the level's own goal.

mod data;
mod decode;
mod details;
mod error;
mod goal;
mod graph;
mod interpret;
mod lexer;
mod moves;
mod notice;
mod pack;
mod picture;

pub use error::{MAX_INPUT_BYTES, MAX_LEVELS, MAX_NESTING, ReadError};
pub use graph::nauty::{is_graph6, is_graph6_remark};
pub use interpret::{Legend, Options, Reading};
pub use moves::{Game, GameOptions, read_game};
pub use notice::Notice;
pub use pack::{Levels, PackLevel, read_levels, read_one};
