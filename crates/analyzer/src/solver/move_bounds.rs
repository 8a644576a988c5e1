//! What a search for the fewest moves has reached, in the form that outlasts the search.

use pegsol_core::{Board, Goal, Position, Solution};
use serde::{Deserialize, Serialize};

use crate::{
    engines::moves::{Bounds, MINUTE, MoveSearch},
    runtime::Error,
};

/// A proved lower bound, and how far the search has come. The upper bound is the best solution, which is kept apart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct MoveBounds {
    /// No solution has fewer moves.
    pub at_least: u32,
    /// The effort behind `progress`.
    effort: u64,
    /// The search's own JSON. It only steers the search, so a release that cannot read it starts afresh from the
    /// bounds. It takes tens of kilobytes, so it is left out while the work is quicker to do again.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    progress: String,
}

impl MoveBounds {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether it took so long to get here that a write to the disk is nothing beside it.
    pub fn is_worth_saving(&self) -> bool {
        self.effort >= MINUTE / 60
    }

    /// Keeps the higher bound and the further progress.
    pub fn merge(&mut self, other: Self) {
        let at_least = self.at_least.max(other.at_least);
        if other.effort > self.effort {
            *self = other;
        }
        self.at_least = at_least;
    }

    /// A search that goes on from here, and from the `best` solution so far.
    pub fn search(
        &self,
        board: &Board,
        (start, goal): (Position, Goal),
        best: Option<&Solution>,
    ) -> Result<MoveSearch, Error> {
        let mut search =
            MoveSearch::new(board, start, goal).resumed(serde_json::from_str(&self.progress).unwrap_or_default());
        search.learn(Bounds { at_least: self.at_least, best: best.cloned() })?;
        Ok(search)
    }

    /// Where `search`, which went on from here, stands after this much more `effort`.
    pub fn after(&self, search: &MoveSearch, effort: u64) -> Self {
        let mut after =
            Self { at_least: search.bounds().at_least, effort: self.effort.saturating_add(effort), ..Self::default() };
        if after.is_worth_saving() {
            after.progress = serde_json::to_string(search.progress()).unwrap_or_default();
        }
        after
    }
}
