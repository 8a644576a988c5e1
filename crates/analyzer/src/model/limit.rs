//! Why something is unknown.

use serde::{Deserialize, Serialize};

/// What stopped the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("stopped: {}", self.name())]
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

    /// Of two reasons for one gap, the one that is harder to overcome.
    pub(crate) fn worse(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        [Self::Memory, Self::Time, Self::Interrupted].into_iter().find(|&limit| [a, b].contains(&Some(limit)))
    }
}
