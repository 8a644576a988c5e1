//! Choosing the form of a census, so that its cost follows the problem.
//!
//! How many positions a start reaches is not known in advance. So a census begins in the form that is cheapest to set
//! up, and starts again in a larger one each time it outgrows its allowance.

use std::ops::RangeInclusive;

use pegsol_core::{Board, Position};

use super::size::{Size, is_nearly_full};
use crate::engines::census::{
    layout::{DENSE_LOW, Layout, Split},
    storage::StoredQuestion,
};

/// A sparse form that is tried before a larger one.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    /// How many holes name a chunk.
    pub high_holes: usize,
    /// The most positions that it is good for.
    pub max_leaves: u64,
}

/// Past this many positions, setting up the dense form costs less than it saves.
pub(crate) const BEFORE_DENSE: Trial = Trial { high_holes: 0, max_leaves: 10_000 };
/// A layer is one chunk, on one thread, while its hash table stays in the processor's cache.
pub(crate) const ONE_CHUNK: Trial = Trial { high_holes: 0, max_leaves: 200_000 };
/// With 256 chunks to a layer, the same holds for that many times more.
const FEW_CHUNKS: Trial = Trial { high_holes: 8, max_leaves: 30_000_000 };
/// The high holes of the largest sparse form.
pub(crate) const MANY_CHUNKS: usize = 14;

/// Boards of these sizes all have a dense form, and a nearly full one is far too large for any trial.
const CLASSIC_SIZES: RangeInclusive<usize> = 25..=41;
/// Chunks with fewer low holes are so small that their overhead takes the memory that they would save.
const FEWEST_LOW: usize = 10;
/// With fewer than this, it takes the time that more threads would save.
const FEWEST_LOW_FOR_WORKERS: usize = 8;
/// Chunks differ much in size, so each thread needs this many names for none to wait long at the end of a layer.
const CHUNKS_PER_WORKER: usize = 8;
/// The chunks being built may take one part in so many of the memory. The finished ones need the rest.
const WORKING_SHARE: f64 = 3.0;

/// The forms to try, in order, before the largest.
pub(crate) fn trials(board: &Board, start: Position) -> &'static [Trial] {
    let holes = board.hole_count();
    let has_dense = holes <= *CLASSIC_SIZES.end() || Split::dense(board, start, DENSE_LOW).is_some();
    // A board with fewer jumps than holes is mostly bare lines, where play soon ends.
    let is_classic = CLASSIC_SIZES.contains(&holes) && board.jumps().len() >= holes;
    match (has_dense, is_nearly_full(board, start)) {
        (true, true) if is_classic => &[],
        (true, _) => &[BEFORE_DENSE],
        (false, true) => &[ONE_CHUNK],
        (false, false) => &[ONE_CHUNK, FEW_CHUNKS],
    }
}

/// The most leaves that a resumed census with this split may have, if there is a larger form.
pub(crate) fn max_leaves(split: &Split) -> Option<u64> {
    let trial = if split.high.len() < FEW_CHUNKS.high_holes { ONE_CHUNK } else { FEW_CHUNKS };
    (!split.dense && split.high.len() < MANY_CHUNKS).then_some(trial.max_leaves)
}

/// The largest form for a question, if possible with chunks small enough for `memory` and many enough for the `workers`.
pub(crate) fn largest(
    board: &Board,
    start: Position,
    question: &StoredQuestion,
    memory: u64,
    workers: usize,
) -> Layout {
    let threads = rayon::current_num_threads().min(workers);
    let mut dense = None;
    let mut most_low = DENSE_LOW;
    while let Some(split) = Split::dense(board, start, most_low) {
        let layout = dense.insert(Layout::new(board, start, split));
        let fits = Size::of(layout, question).least_memory(threads) * WORKING_SHARE < memory as f64;
        let chunks = (1 << layout.high_holes.len()) / layout.symmetries.len();
        most_low = most_low.min(layout.low_holes.len()).saturating_sub(1);
        let has_enough_chunks = workers <= 2 || chunks >= CHUNKS_PER_WORKER * workers;
        if fits && has_enough_chunks || most_low < if fits { FEWEST_LOW_FOR_WORKERS } else { FEWEST_LOW } {
            break;
        }
    }
    dense.unwrap_or_else(|| Layout::new(board, start, Split::sparse(board, start, MANY_CHUNKS)))
}
