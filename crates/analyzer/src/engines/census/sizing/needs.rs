//! The memory and the work that a census will take.
//!
//! Work is counted in units that do not depend on the machine; one is about a nanosecond on one core of a 2 GHz Xeon.
//! The costs below were fitted to censuses of the English, French, 6×6 and diagonal English boards and triangle28.

use super::{
    sample::Shares,
    size::{BASE_MEMORY, Size, is_nearly_full},
};
use crate::{
    engines::{
        Question,
        census::{
            layout::{ChunkForm, Layout},
            storage::{CHUNK_OVERHEAD, Purpose, StoredQuestion},
        },
        enumerate::enumerate,
    },
    model::{Limit, Measure},
    rules::AnyRules,
    runtime::Control,
};

/// The work of a reach pass for each leaf and each of the board's jumps, in the wide, narrow and sparse forms.
const PER_LEAF: [f64; 3] = [4.0, 3.0, 4.0];
/// The work of a fold for each position and each of the board's jumps, and the extra for each word in a row.
const PER_POSITION: f64 = 1.1;
const PER_WORD: f64 = 0.2;
/// A fold with more bytes of rows than this waits longer for them, by the second figure.
const LARGE_FOLD: (f64, f64) = (1e9, 1.6);
/// Winning positions are spread thinly. Their share of the leaves is this many times their share of the positions.
const SPREAD: f64 = 8.0;

/// The work of trying one position of a sample. A sample may cost one part in `SAMPLE_SHARE` of the census.
const PER_SAMPLE: f64 = 400e3;
const SAMPLE_SHARE: f64 = 100.0;
/// A smaller sample is no better than a typical figure, and a larger one is more exact than the rest of the model.
const SAMPLE_SIZES: (usize, usize) = (32, 1024);

/// For a class larger than this, trying to list the game takes comparatively no time.
const WORTH_LISTING: f64 = 1e9;
/// A start that reaches at most about this many positions is listed to count them.
const SMALL_GAME: usize = 100_000;

/// Roughly what a question needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Needs {
    /// Bytes of memory below which it cannot run at all.
    pub least_memory: f64,
    /// Bytes of tables at their largest. What exceeds the memory bound goes to disk.
    pub tables: f64,
    /// Units of work, which are the same on every machine.
    pub work: f64,
    /// The part of that which is for a fold.
    pub fold_work: f64,
    /// Whether the figures are only upper bounds, because the start has too few pegs to reach much of its class.
    pub is_upper_bound: bool,
}

impl Needs {
    /// What it takes to answer `asked`, a part of `question`, with this layout.
    pub fn of(layout: &Layout, question: &Question, asked: &StoredQuestion, control: &Control) -> Result<Self, Limit> {
        let (size, jumps) = (Size::of(layout, asked), layout.board.jumps().len() as f64);
        // A large class says nothing about a start that is soon stuck, as on a long line of holes.
        if size.positions > WORTH_LISTING
            && let Some(all) = enumerate(&AnyRules::new(&question.board), question.start, &[], SMALL_GAME)
        {
            let positions = all.expanded as f64;
            let (tables, work) = (positions * (size.leaf_bytes + size.row_bytes), positions * jumps * PER_LEAF[2]);
            return Ok(Self { least_memory: BASE_MEMORY, tables, work, ..Self::default() });
        }
        let typical = Self::typical(layout, asked);
        let count = ((typical.work / SAMPLE_SHARE / PER_SAMPLE) as usize).min(SAMPLE_SIZES.1);
        let depends_on_shares = asked.wants_winning_set() || asked.purpose == Purpose::Games;
        if count < SAMPLE_SIZES.0 || !depends_on_shares || typical.is_upper_bound || !layout.split.dense {
            return Ok(typical);
        }
        Ok(Shares::sample(question, count, control)?.map_or(typical, |shares| Self::from_shares(layout, asked, shares)))
    }

    /// The same without a look at the game itself, which takes no time.
    pub fn typical(layout: &Layout, asked: &StoredQuestion) -> Self {
        Self::from_shares(layout, asked, Shares::typical(&layout.board))
    }

    fn from_shares(layout: &Layout, asked: &StoredQuestion, shares: Shares) -> Self {
        let (size, jumps) = (Size::of(layout, asked), layout.board.jumps().len() as f64);
        let spread = if layout.form() == ChunkForm::Sparse { 1.0 } else { SPREAD };
        let winning_leaves = if asked.wants_winning_set() { (shares.winning * spread).min(1.0) } else { 0.0 };
        let has_own_pass =
            |measures: &[Measure]| asked.purpose == Purpose::WinningSets || measures.contains(&Measure::Winning);
        let own_passes = asked.goals.iter().filter(|goal| asked.goals.len() > 1 && has_own_pass(&goal.1)).count();
        let leaves = size.leaves * (1.0 + (1 + own_passes) as f64 * winning_leaves);

        let folded = size.positions
            * match asked.purpose {
                Purpose::Games => shares.reachable,
                _ if asked.wants_fold() => shares.winning,
                _ => 0.0,
            };
        let moves_bytes = if asked.wants(Measure::Shortest) { 1.0 } else { 0.0 };
        let fold_bytes = folded * (size.row_bytes * size.fold_window + moves_bytes);
        let waiting = if fold_bytes > LARGE_FOLD.0 { LARGE_FOLD.1 } else { 1.0 };
        let per_position = (PER_POSITION + PER_WORD * size.row_bytes / 8.0) * waiting;
        Self {
            least_memory: size.least_memory(rayon::current_num_threads())
                + size.chunks * size.window * CHUNK_OVERHEAD as f64,
            tables: if asked.keeps_a_table() { size.table } else { size.window_bytes() } + fold_bytes,
            work: jumps * (leaves * PER_LEAF[layout.form() as usize] + folded * per_position),
            fold_work: jumps * folded * per_position,
            is_upper_bound: !is_nearly_full(&layout.board, layout.start),
        }
    }

    /// The memory with which it needs no disk.
    pub fn bytes(&self) -> f64 {
        self.least_memory + self.tables
    }

    /// What this and `next` need, one after the other.
    pub fn then(self, next: Self) -> Self {
        Self {
            least_memory: self.least_memory.max(next.least_memory),
            tables: self.tables.max(next.tables),
            work: self.work + next.work,
            fold_work: self.fold_work + next.fold_work,
            is_upper_bound: self.is_upper_bound || next.is_upper_bound,
        }
    }
}
