//! The parts of a result that several commands show alike.

pub mod by_hand;
pub mod explain;
pub mod figures;
pub mod json;
pub mod picture;
pub mod totals;
