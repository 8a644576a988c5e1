//! Counts by number of pegs.

use serde::{Deserialize, Serialize};

use super::count::Count;

/// The positions that have one number of pegs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// The number of pegs.
    pub pegs: u32,
    /// How many positions.
    pub positions: Count,
    /// The same, up to the symmetries that fix the start and, for winning positions, the goal. `None` if the board's
    /// symmetries are not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub distinct: Option<Count>,
}
