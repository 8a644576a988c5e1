//! Writing to the terminal: results, messages, columns and progress.

pub mod notices;
pub mod output;
pub mod progress;
pub mod table;
pub mod text;
