//! The totals of an analysis.

use pegsol_core::Board;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::analysis::Start;
use crate::model::{Bounds, Pair, VerdictKind};

/// Totals over the listed starts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Starts with a solvable finish.
    pub solvable_starts: usize,
    /// Solvable pairs of start and finish.
    pub solvable_pairs: usize,
    /// The same, up to [`Board::symmetries`]. JSON has it only if those are all that the board has.
    pub distinct_solvable_pairs: usize,
    /// Pairs whose verdict is unknown.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unknown_pairs: usize,
    /// The fewest moves of any pair, if `shortest` was asked of them all and some pair may be solvable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fewest_moves: Option<Bounds>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Summary {
    pub(super) fn of(board: &Board, starts: &[Start]) -> Self {
        let mut summary = Self::default();
        let mut distinct = FxHashSet::default();
        for start in starts {
            let with = |kind| start.finishes.iter().filter(move |finish| finish.verdict.kind() == kind);
            distinct.extend(with(VerdictKind::Solvable).map(|it| Pair::new(start.vacant, it.hole).canonical(board).0));
            summary.solvable_starts += with(VerdictKind::Solvable).take(1).count();
            summary.solvable_pairs += with(VerdictKind::Solvable).count();
            summary.unknown_pairs += with(VerdictKind::Unknown).count();
        }
        let open = starts.iter().flat_map(|start| &start.finishes).filter(|finish| finish.verdict.reason().is_none());
        let bounds: Option<Vec<Bounds>> = open.map(|finish| finish.shortest.bounds()).collect();
        let fewest_moves = bounds.into_iter().flatten().reduce(Bounds::least);
        Self { distinct_solvable_pairs: distinct.len(), fewest_moves, ..summary }
    }
}
