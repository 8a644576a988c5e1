//! Why something is unknown.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// The time limit passed.
    Time,
    /// The problem fits neither in the memory given nor on the disk.
    Memory,
    /// The run was stopped.
    Interrupted,
}

impl Limit {
    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        ["time", "memory", "interrupted"][self as usize]
    }
}
