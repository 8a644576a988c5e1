//! Filling one chunk's rows from those of the chunks before it.

use std::{cell::Cell, ops::Range};

use super::{
    edges::{Crossing, EdgeFinder, EdgesByPegs, RankedWords, at_least, room},
    rows::{Overflow, ValueRows},
};
use crate::{
    engines::census::{
        kernel::{Chunk, ChunkBuilder, Kernel},
        layout::{LeafKey, Link},
    },
    rules::Direction::Forward,
    runtime::{simd::Simd, slab::Blob},
};

/// Edges are listed for about this many rows at a time, so that the lists stay in the cache.
const ROWS_AT_ONCE: u32 = 4096;

/// What one thread needs for a fold, whatever the form.
#[derive(Default)]
pub(super) struct Buffers {
    finder: EdgeFinder,
    /// The edges of each jump along the rim.
    along_rim: Vec<EdgesByPegs>,
    /// For each row of a batch, its pegs on the rim and near it.
    pegs: Vec<u8>,
    /// Each row's share, if odds are carried.
    pub shares: Vec<f64>,
}

/// The chunk being filled.
pub(super) struct TargetChunk<'a, K: LeafKey, const N: usize> {
    pub kernel: &'a Kernel<'a, K, N>,
    pub chunk: Chunk<'a, K, N>,
    /// The chunk again, to find its leaves by key, and the entry that each slot has.
    pub builder: &'a ChunkBuilder<K, N>,
    pub entries: &'a [u32],
    pub rows: ValueRows<'a, Cell<u64>>,
}

impl<K: LeafKey, const N: usize> TargetChunk<'_, K, N> {
    /// Carries values along `links`, which all come from the chunk with these `leaves` and `values`.
    pub fn carry_from(
        &self,
        leaves: &Blob,
        values: &Blob,
        links: &[Link],
        buffers: &mut Buffers,
    ) -> Result<(), Overflow> {
        let (jumps, source, before) = (self.kernel.jumps(Forward), Chunk::of(leaves), ValueRows::of(values));
        for link in links {
            let crossing = self.crossing(source, before.ranks, link.stored_jump, link.source.symmetry);
            let holes = (jumps[link.stored_jump].jump.from, jumps[link.jump].jump.to);
            // A jump is made in about an eighth of the source's rows.
            for entries in batches(source, before.ranks, 8 * ROWS_AT_ONCE, 0) {
                let edges = buffers.finder.edges(&crossing, entries);
                self.rows.carry(self.kernel.simd, &before, edges, holes, &buffers.shares)?;
            }
        }
        Ok(())
    }

    /// Carries values along the jumps that stay in the chunk. This must come last.
    ///
    /// A position must be complete before it is a source, so the edges go by falling number of pegs.
    pub fn carry_along_rim(&self, Buffers { finder, along_rim, pegs, shares }: &mut Buffers) -> Result<(), Overflow> {
        let (kernel, ranks, near_rim) = (self.kernel, self.rows.ranks, self.kernel.layout.near_rim_mask);
        let most_pegs = kernel.layout.rim.holes.len() + near_rim.count_ones();
        along_rim.resize_with(kernel.along_rim.len(), Default::default);
        for entries in batches(self.chunk, ranks, ROWS_AT_ONCE, near_rim) {
            kernel.run(
                #[inline(always)]
                |simd| self.count_pegs(simd, entries.clone(), pegs),
            );
            let (first_row, pegs) = (ranks[entries.start * N], &pegs[..]);
            for (&jump, sorted) in kernel.along_rim.iter().zip(&mut *along_rim) {
                let edges = finder.edges(&self.crossing(self.chunk, ranks, jump, 0), entries.clone());
                sorted.sort(edges, most_pegs as u8, |to| pegs[(to - first_row) as usize]);
            }
            for pegs in (0..=most_pegs as u8).rev() {
                for (&jump, sorted) in kernel.along_rim.iter().zip(&*along_rim) {
                    let (jump, edges) = (kernel.jumps(Forward)[jump].jump, sorted.with(pegs));
                    if !edges.from.is_empty() {
                        self.rows.carry(kernel.simd, &self.rows, edges, (jump.from, jump.to), shares)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Lists the pegs on and near the rim for each row of some `entries`.
    #[inline(always)]
    fn count_pegs(&self, simd: Simd, entries: Range<usize>, pegs: &mut Vec<u8>) {
        let layout = self.kernel.layout;
        let ranks = &self.rows.ranks[entries.start * N..entries.end * N];
        let pegs = at_least(pegs, (ranks[ranks.len() - 1] - ranks[0]) as usize + 64);
        for (entry, leaf_ranks) in entries.zip(ranks.as_chunks::<N>().0) {
            let key = self.chunk.keys[entry];
            let (on_rim, near) = (layout.rim.pegs(key.rim_class()), (key.bits() & layout.near_rim_mask).count_ones());
            for (word, on_rim) in on_rim.as_chunks::<64>().0.iter().enumerate().take(N) {
                let rows = room(pegs, (leaf_ranks[word] - ranks[0]) as usize);
                simd.compress_bytes(on_rim, self.chunk.leaves[entry][word], near as u8, rows);
            }
        }
    }

    fn crossing<'s>(
        &'s self,
        source: Chunk<'s, K, N>,
        ranks: &'s [u32],
        jump: usize,
        symmetry: usize,
    ) -> Crossing<'s, K, N> {
        Crossing {
            kernel: self.kernel,
            jump: &self.kernel.jumps(Forward)[jump],
            symmetry,
            source,
            source_rows: RankedWords::new(source.leaf_words(), ranks),
            target: self.builder,
            target_entries: self.entries,
            target_rows: RankedWords::new(self.chunk.leaf_words(), self.rows.ranks),
        }
    }
}

/// A chunk's entries, in runs of about so many `rows`. Keys that differ only in the bits `together` share a run.
fn batches<'a, K: LeafKey, const N: usize>(
    chunk: Chunk<'a, K, N>,
    ranks: &'a [u32],
    rows: u32,
    together: u128,
) -> impl Iterator<Item = Range<usize>> {
    let (count, others) = (chunk.keys.len(), move |entry: usize| chunk.keys[entry].low_holes() | together);
    let run = move |first: usize| {
        let ranks = ranks.as_chunks::<N>().0.get(first..count).filter(|ranks| !ranks.is_empty())?;
        let is_within = |rank: &[u32; N]| rank[0] - ranks[0][0] < rows;
        // Most chunks are one run, and a search would wait for the memory several times to find that out.
        let enough = if ranks.last().is_some_and(is_within) { count } else { first + ranks.partition_point(is_within) };
        Some(first..(enough..count).find(|&entry| others(entry) != others(entry - 1)).unwrap_or(count))
    };
    std::iter::successors(run(0), move |previous| run(previous.end))
}
