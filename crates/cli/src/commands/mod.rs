//! One module for each command: its flags, its result, and how that is shown.

pub mod analyze;
pub mod boards;
pub mod completions;
pub mod export;
pub mod hint;
pub mod merge;
mod page;
pub mod puzzles;
pub mod report;
pub mod schema;
pub mod show;
pub mod solutions;
pub mod solve;
pub mod status;
pub mod survey;
pub mod verify;
