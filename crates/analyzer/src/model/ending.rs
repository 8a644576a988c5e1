//! How games end, by number of pegs.

use serde::{Deserialize, Serialize};

use super::count::Count;

/// What play does at one number of pegs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ending {
    /// The number of pegs.
    pub pegs: u32,
    /// The jump sequences from the start that leave so many.
    pub sequences: Count,
    /// The reachable positions of so many pegs that have no jump.
    pub stuck: Count,
    /// The jump sequences that end in one of those.
    pub games: Count,
}
