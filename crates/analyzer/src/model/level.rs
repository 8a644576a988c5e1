//! Counts by number of pegs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::count::Count;

/// The positions that have one number of pegs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Level {
    /// The number of pegs.
    pub pegs: u32,
    /// How many positions.
    pub positions: Count,
    /// The same, up to the symmetries that fix the start and, for winning positions, the goal.
    pub distinct: Count,
}
