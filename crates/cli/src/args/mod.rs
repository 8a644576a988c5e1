//! From flags and the files that they name to checked boards, positions and limits.

pub mod advice;
pub mod destination;
pub mod flags;
pub mod input;
pub mod setup;
pub mod source;
pub mod units;
