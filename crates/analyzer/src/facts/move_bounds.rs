//! What a search for the fewest moves has reached, in the form that outlasts the search.

use serde::{Deserialize, Serialize};

/// A proved lower bound, and how far the search has come. The upper bound is the best solution, which is kept apart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MoveBounds {
    /// No solution has fewer moves. It is [`u32::MAX`] if there is no solution at all.
    pub at_least: u32,
    /// The effort behind `progress`.
    pub effort: u64,
    /// The search's own JSON. It only steers the search, so a release that cannot read it starts afresh from the
    /// bounds. It takes tens of kilobytes, so it is left out while the work is quicker to do again.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub progress: String,
}

impl MoveBounds {
    pub fn at_least(at_least: u32) -> Self {
        Self { at_least, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Keeps the higher bound and the further progress.
    pub fn join(&mut self, other: Self) {
        let at_least = self.at_least.max(other.at_least);
        if other.effort > self.effort {
            *self = other;
        }
        self.at_least = at_least;
    }
}
