//! The totals of an analysis.

use pegsol_core::{Board, Position};
use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entries::Start;
use crate::model::{Pair, VerdictKind};

/// Totals over the listed starts. `distinct` means up to the board's symmetries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Summary {
    /// Starts with a solvable finish.
    pub solvable_starts: usize,
    /// Solvable pairs of start and finish.
    pub solvable_pairs: usize,
    /// The same, up to symmetry.
    pub distinct_solvable_pairs: usize,
    /// Pairs whose verdict is unknown, if there are any.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub unknown_pairs: usize,
    /// The fewest moves of any pair, if `shortest` was asked of them all and some pair may be solvable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fewest_moves: Option<FewestMoves>,
}

/// Bounds on the fewest moves. They are equal once that is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct FewestMoves {
    /// No solution has fewer moves.
    pub at_least: u32,
    /// The moves of the best solution found. Null if there is none yet.
    pub at_most: Option<u32>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The totals of `starts`.
pub(crate) fn summarize(board: &Board, starts: &[Start]) -> Summary {
    let mut summary = Summary::default();
    let mut distinct = FxHashSet::default();
    for start in starts {
        let with = |verdict| start.finishes.iter().filter(move |finish| finish.verdict == verdict);
        let vacant: Position = start.vacant.iter().filter_map(|name| board.hole(name).ok()).collect();
        let solvable = with(VerdictKind::Solvable).filter_map(|finish| board.hole(&finish.hole).ok());
        distinct.extend(solvable.map(|finish| Pair { vacant, finish }.canonical(board).0));
        summary.solvable_starts += with(VerdictKind::Solvable).take(1).count();
        summary.solvable_pairs += with(VerdictKind::Solvable).count();
        summary.unknown_pairs += with(VerdictKind::Unknown).count();
    }
    Summary { distinct_solvable_pairs: distinct.len(), fewest_moves: fewest_moves(starts), ..summary }
}

fn fewest_moves(starts: &[Start]) -> Option<FewestMoves> {
    let open =
        starts.iter().flat_map(|start| &start.finishes).filter(|finish| finish.verdict != VerdictKind::Impossible);
    let at_least = open.clone().map(|finish| finish.shortest.known().copied().or(finish.shortest_at_least));
    let at_most = open.filter_map(|finish| finish.shortest.known().copied().or(finish.shortest_at_most)).min();
    // `None` is the least, so one pair without a bound leaves the whole without one.
    Some(FewestMoves { at_least: at_least.min()??, at_most })
}
