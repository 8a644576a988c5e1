//! Reads JSON, JSON Lines and the literals in source code.
//!
//! An item is only the text that it spans, and the `parser` opens it when asked, so a large pack is never held as a
//! tree. `search` finds the items that are levels, and `level` reads one, with the rows that `board` recognizes
//! or the edges, neighbours or lines that `joined` reads.

mod board;
mod joined;
mod level;
mod parser;
mod search;

pub use search::find as find_levels;
