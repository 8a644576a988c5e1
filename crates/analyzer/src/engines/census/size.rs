//! Estimating a census before it allocates, and sharing out its memory.

use pegsol_core::{Board, Goal, Position};

use super::{
    fold::Widths,
    layout::{Form, Layout},
    storage::{CHUNK_OVERHEAD, StoredQuestion},
};
use crate::{
    engines::{Question, beam::beam, enumerate::enumerate, lines::AnyRules},
    model::Measure,
    runtime::Control,
};

/// The program itself, the kernel's tables, and the rest of the job.
const BASE_MEMORY: f64 = (10 << 20) as f64;
/// The share of the memory left that chunks may fill; the rest is a margin.
const FILL: f64 = 0.88;

// Typical figures for the classic boards, on one core of the machine in docs/performance.md.
const SECONDS_PER_LEAF: f64 = 250e-9;
const SECONDS_PER_FOLDED_POSITION: f64 = 80e-9;
const WINNING_SHARE: f64 = 0.08;

/// For a class larger than this, sampling it takes comparatively no time.
const WORTH_SAMPLING: f64 = 1e9;
/// A start that reaches at most about this many positions is listed to count them.
const SMALL_GAME: usize = 100_000;

/// Roughly what a question needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Needs {
    /// Bytes of memory below which it cannot run at all.
    pub least_memory: f64,
    /// Bytes of tables at their largest. What exceeds the memory bound goes to disk.
    pub tables: f64,
    /// Seconds on one thread.
    pub seconds: f64,
}

/// Upper bounds on a census's tables, from the size of the start's class.
pub(super) struct Size {
    leaves: f64,
    positions: f64,
    /// Bytes in all the layers of a reach pass.
    pub table: f64,
    /// The largest share of a table that a pass needs at once.
    window: f64,
    chunks: f64,
    /// The most leaves in a chunk, and the bytes for each.
    chunk_leaves: f64,
    leaf_bytes: f64,
    leaf_positions: f64,
    row_bytes: f64,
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
            Form::Wide => 68.0,
            Form::Narrow => 12.0,
            Form::Sparse => 24.0,
        };
        let low = layout.patterns_by_layer(layout.interior(0, layout.low_mask));
        let weights = low.iter().filter(|&&patterns| patterns > 0.0).count() as f64;
        Self {
            leaves,
            positions,
            table: leaves * leaf_bytes,
            window: (window / patterns / share).min(1.0),
            chunks: (2f64.powi(layout.high_holes.len() as i32) / symmetries * weights).min(leaves),
            chunk_leaves: if layout.split.dense { low.into_iter().fold(0.0, f64::max) } else { 0.0 },
            leaf_bytes,
            leaf_positions: f64::from(1 << layout.rim.index_bits()),
            row_bytes: 8.0 * Widths::new(|measure| asked.wants(measure), board.hole_count()).total() as f64,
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
        BASE_MEMORY + threads as f64 * self.chunk_leaves * self.work_per_leaf() * 1.5
    }

    /// Shares out `memory`: the bytes for finished chunks, and the most leaves in one being built.
    pub fn share(&self, memory: u64, threads: usize) -> (usize, usize) {
        let spare = (memory as f64 - BASE_MEMORY).max(0.0);
        if self.chunk_leaves > 0.0 {
            let work = threads as f64 * self.chunk_leaves * self.work_per_leaf();
            (((spare - work) * FILL) as usize, usize::MAX)
        } else {
            // Rows are numbered in 32 bits.
            let leaves = (spare / 4.0 / threads as f64 / self.work_per_leaf()).min(1e9);
            ((spare * 0.75 * FILL) as usize, leaves as usize)
        }
    }

    pub fn needs(&self, question: &Question, threads: usize) -> Needs {
        let asked = StoredQuestion::from(question);
        // A large class says nothing about a start that is soon stuck, as on a long line of holes.
        if self.positions > WORTH_SAMPLING
            && let Some(all) = enumerate(&AnyRules::new(&question.board), question.start, &[], SMALL_GAME)
        {
            let positions = all.expanded as f64;
            let (tables, seconds) = (positions * (self.leaf_bytes + self.row_bytes), positions * SECONDS_PER_LEAF);
            return Needs { least_memory: BASE_MEMORY, tables, seconds };
        }
        let sampled = self.positions > WORTH_SAMPLING
            && asked.wants_winning_set()
            && is_nearly_full(&question.board, question.start);
        let share = sampled.then(|| winning_share(question)).flatten().unwrap_or(WINNING_SHARE);
        let winning = asked.goals.iter().filter(|goal| goal.1.contains(&Measure::Winning)).count();
        // Winning positions are spread thinly over the leaves.
        let backward = (winning + usize::from(asked.wants_winning_set())) as f64 * (share * 8.0).min(1.0);
        let folded = if asked.wants_fold() { self.positions * share } else { 0.0 };
        let kept = if asked.wants_winning_set() { self.table } else { self.window_bytes() };
        Needs {
            least_memory: self.least_memory(threads) + self.chunks * self.window * CHUNK_OVERHEAD as f64,
            tables: kept + folded * (self.row_bytes * self.window + 1.0),
            seconds: self.leaves * (1.0 + backward) * SECONDS_PER_LEAF + folded * SECONDS_PER_FOLDED_POSITION,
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
pub(super) fn is_nearly_full(board: &Board, start: Position) -> bool {
    start.len() as usize * 4 >= board.hole_count() * 3
}

/// The share of half-full positions of the start's class that the beam search can join to both the start
/// and a goal. It is seeded, because shards must all make the same estimate.
fn winning_share(Question { board, start, goals, .. }: &Question) -> Option<f64> {
    const SAMPLES: usize = 128;
    let (rules, class, mut random) = (AnyRules::new(board), board.classes().of(*start), fastrand::Rng::with_seed(0));
    let solves =
        |problem| beam(&rules, problem, 0, 16, &Control::default()).is_ok_and(|found| found.solution.is_some());
    let halves =
        (0..SAMPLES * 64).map(|_| Position::from_iter(random.choose_multiple(board.holes(), board.hole_count() / 2)));
    let sample: Vec<_> = halves.filter(|&half| board.classes().of(half) == class).take(SAMPLES).collect();
    let wins = |&&half: &&Position| {
        solves((board.complement(half), Goal::Pattern(board.complement(*start))))
            && goals.iter().take(4).any(|&(goal, _)| solves((half, goal)))
    };
    // Finding none shows only that the share is small.
    (sample.len() == SAMPLES).then(|| (sample.iter().filter(wins).count() as f64 + 0.25) / SAMPLES as f64)
}
