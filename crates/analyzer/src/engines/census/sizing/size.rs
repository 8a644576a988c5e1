//! Upper bounds on a census's tables, and how its memory is shared out.

use pegsol_core::{Board, Position};

use crate::{
    engines::census::{
        fold::Widths,
        layout::{ChunkForm, Layout},
        storage::{Purpose, StoredQuestion},
    },
    model::Measure,
};

/// The program itself, the kernel's tables, and the rest of the job.
pub(super) const BASE_MEMORY: f64 = (10 << 20) as f64;
/// What the kernel's tables take for each jump, and for each hole and symmetry.
const KERNEL_BYTES: usize = 700;
/// The base memory has room for so much of that. Only a dense or a very symmetric graph needs more.
const USUAL_KERNEL: usize = 4 << 20;
/// The share of the memory left that chunks may fill; the rest is a margin.
const FILL: f64 = 0.88;
/// A thread's buffers grow by doubling, so they may hold this many times what is in them.
const SLACK: f64 = 1.5;
/// A sparse chunk has no fixed size. The chunks being built get this share of the memory.
const SPARSE_WORKING_SHARE: f64 = 0.25;
/// The most leaves in a sparse chunk, since rows are numbered in 32 bits.
const MOST_SPARSE_LEAVES: f64 = 1e9;

/// Upper bounds on a census's tables, from the size of the start's class.
pub(crate) struct Size {
    pub(super) leaves: f64,
    pub(super) positions: f64,
    /// Bytes in all the layers of a reach pass.
    pub table: f64,
    /// The largest share of a table that a pass needs at once.
    pub(super) window: f64,
    /// The same for a fold, which reversal does not halve.
    pub(super) fold_window: f64,
    pub(super) chunks: f64,
    /// The most leaves in a chunk, and the bytes for each.
    chunk_leaves: f64,
    pub(super) leaf_bytes: f64,
    leaf_positions: f64,
    pub(super) row_bytes: f64,
    /// Bytes of the kernel's tables that the base memory has no room for.
    pub large_kernel: f64,
}

impl Size {
    pub fn of(layout: &Layout, asked: &StoredQuestion) -> Self {
        let (board, symmetries) = (&layout.board, layout.symmetries.len() as f64);
        let positions = class_size(board, layout.start.len()) / symmetries;
        let mut layers = layout.patterns_by_layer(board.complement(layout.rim.holes));
        layers.truncate(layout.graph.layers);
        let patterns: f64 = layers.iter().sum();
        let window = layers
            .windows(layers.len().min(layout.graph.window() + 1))
            .map(|window| window.iter().sum())
            .fold(0.0, f64::max);
        // The classes that the rim cannot make up for rule out whole leaves.
        let ruled_out = 2f64.powi(board.classes().rank() as i32) / layout.rim.class_count() as f64;
        let share = if asked.is_reversible(board.full()) { 0.5 } else { 1.0 };
        let leaves = (patterns * share / ruled_out / symmetries).min(positions).max(1.0);
        let leaf_bytes = match layout.form() {
            ChunkForm::Wide => 68.0,
            ChunkForm::Narrow => 12.0,
            ChunkForm::Sparse => 24.0,
        };
        let low = layout.patterns_by_layer(layout.interior(0, layout.low_mask));
        let weights = low.iter().filter(|&&patterns| patterns > 0.0).count() as f64;
        let carries =
            |measure| asked.wants(measure) || (asked.purpose, measure) == (Purpose::Games, Measure::Solutions);
        let kernel = KERNEL_BYTES * (board.jumps().len() + board.hole_count() * layout.symmetries.len());
        Self {
            large_kernel: kernel.saturating_sub(USUAL_KERNEL) as f64,
            leaves,
            positions,
            table: leaves * leaf_bytes,
            window: (window / patterns / share).min(1.0),
            fold_window: window / patterns,
            chunks: (2f64.powi(layout.high_holes.len() as i32) / symmetries * weights).min(leaves),
            chunk_leaves: if layout.split.dense { low.into_iter().fold(0.0, f64::max) } else { 0.0 },
            leaf_bytes,
            leaf_positions: f64::from(1 << layout.rim.index_bits()),
            row_bytes: 8.0 * Widths::new(carries, board.hole_count()).total() as f64,
        }
    }

    /// Bytes in the layers that a reach pass needs at once.
    pub fn window_bytes(&self) -> f64 {
        self.table * self.window
    }

    /// Bytes that one thread needs for each leaf of the chunk that it builds: two builders, the
    /// result and a source, and in a fold their values, for leaves that are a quarter full.
    fn work_per_leaf(&self) -> f64 {
        6.0 * self.leaf_bytes + self.row_bytes * self.leaf_positions
    }

    pub fn least_memory(&self, threads: usize) -> f64 {
        BASE_MEMORY + self.large_kernel + threads as f64 * self.chunk_leaves * self.work_per_leaf() * SLACK
    }

    /// Shares out `memory`: the bytes for finished chunks, and the most leaves in one being built.
    pub fn share(&self, memory: u64, threads: usize) -> (usize, usize) {
        let spare = (memory as f64 - BASE_MEMORY - self.large_kernel).max(0.0);
        if self.chunk_leaves > 0.0 {
            let work = threads as f64 * self.chunk_leaves * self.work_per_leaf();
            (((spare - work) * FILL) as usize, usize::MAX)
        } else {
            let leaves = (spare * SPARSE_WORKING_SHARE / threads as f64 / self.work_per_leaf()).min(MOST_SPARSE_LEAVES);
            ((spare * (1.0 - SPARSE_WORKING_SHARE) * FILL) as usize, leaves as usize)
        }
    }
}

/// About how many positions of one class have at most `pegs` pegs.
fn class_size(board: &Board, pegs: u32) -> f64 {
    let (holes, mut choices, mut total) = (board.hole_count() as f64, 1.0, 0.0);
    for pegs in 1..=pegs {
        choices *= (holes + 1.0 - f64::from(pegs)) / f64::from(pegs);
        total += choices;
    }
    total / 2f64.powi(board.classes().rank() as i32)
}

/// Whether the start leaves much of its class within reach, so that [`Size`] is near the truth.
pub(crate) fn is_nearly_full(board: &Board, start: Position) -> bool {
    start.len() as usize * 4 >= board.hole_count() * 3
}
