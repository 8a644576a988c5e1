//! How games end: the jump sequences to each number of pegs, and to the positions there that have no jump.

use pegsol_core::Position;

use super::rows::ValueRows;
use crate::{
    engines::census::{
        kernel::{AnyChunk, Chunk, Kernel},
        layout::{Layout, LeafKey},
        passes::StuckFinder,
        storage::ChunkTally,
    },
    model::{Count, Ending},
    rules::fixing,
    runtime::slab::Blob,
};

/// What one visit to each position of a chunk finds.
pub(super) struct Visited {
    sequences: Sums,
    /// The entry and the index of each position that has no jump.
    stuck: Vec<(usize, usize)>,
}

/// The rows must hold jump sequences and nothing else.
#[inline(always)]
pub(super) fn visit<K: LeafKey, const N: usize>(
    kernel: &Kernel<K, N>,
    high: u32,
    leaves: &Blob,
    rows: &ValueRows<u64>,
) -> Visited {
    let (layout, finder, chunk) = (kernel.layout, StuckFinder::new(kernel, high), Chunk::<K, N>::of(leaves));
    let (mut sequences, mut stuck, mut row) = (Sums::new(layout, rows.widths.total()), Vec::new(), 0);
    for (entry, &key) in chunk.keys.iter().enumerate() {
        let (inside, on_rim) = (layout.interior_pegs(high, key), layout.rim.pegs(key.rim_class()));
        chunk.leaf(entry).each(
            #[inline(always)]
            |index| {
                sequences.add(inside + u32::from(on_rim[index]), rows.row(row));
                row += 1;
            },
        );
        finder.in_leaf(chunk, entry).inspect(|leaf| leaf.each(|index| stuck.push((entry, index))));
    }
    Visited { sequences, stuck }
}

/// Sums of counts by number of pegs. Each digit is summed apart, in 128 bits, which a chunk's rows cannot overflow.
struct Sums {
    digits: usize,
    sums: Vec<u128>,
}

impl Sums {
    fn new(layout: &Layout, digits: usize) -> Self {
        Self { digits, sums: vec![0; (layout.board.hole_count() + 1) * digits] }
    }

    #[inline(always)]
    fn add(&mut self, pegs: u32, count: &[u64]) {
        // One digit is by far the usual case, and a loop would cost more than the sum.
        if let &[digit] = count {
            self.sums[pegs as usize] += u128::from(digit);
            return;
        }
        for (sum, &digit) in self.sums[pegs as usize * self.digits..].iter_mut().zip(count) {
            *sum += u128::from(digit);
        }
    }

    fn total(&self, pegs: u32, copies: u64) -> Count {
        let (mut limbs, mut carry) = (Vec::new(), 0);
        for sum in &self.sums[pegs as usize * self.digits..][..self.digits] {
            limbs.push((carry + sum) as u64);
            carry = (carry + sum) >> 64;
        }
        limbs.push(carry as u64);
        Count::from_limbs(&limbs, copies)
    }
}

/// Adds a chunk, and the `copies` that it stands for, to `tally`.
pub(super) fn count(chunk: &AnyChunk, rows: &ValueRows<u64>, visited: Visited, copies: u64, tally: &mut ChunkTally) {
    let (layout, Visited { sequences, stuck }) = (chunk.layout, visited);
    let (mut games, mut stuck_counts) =
        (Sums::new(layout, rows.widths.total()), vec![0; layout.board.hole_count() + 1]);
    for (entry, index) in stuck {
        let position = chunk.position(entry, index);
        games.add(position.len(), rows.row(chunk.ranked_row(rows.ranks, entry, index)));
        stuck_counts[position.len() as usize] += copies;
        if tally.dead_end.is_none_or(|best| position.len() >= best.count_ones()) {
            tally.offer_dead_end(least_image(layout, position).bits());
        }
    }
    for (pegs, stuck) in (0..).zip(stuck_counts) {
        let sequences = sequences.total(pegs, copies);
        if !sequences.is_zero() {
            tally.add_ending(&Ending { pegs, sequences, stuck: stuck.into(), games: games.total(pegs, copies) });
        }
    }
}

/// Which image a table stores depends on its layout, and the game that is shown should not.
fn least_image(layout: &Layout, position: Position) -> Position {
    fixing(&layout.board, layout.start).map(|symmetry| symmetry.position(position)).fold(position, Ord::min)
}
