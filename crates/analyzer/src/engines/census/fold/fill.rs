//! Filling one chunk's rows from those of the chunks before it.

use std::cell::Cell;

use super::{
    edges::{Crossing, Edge, EdgeFinder, RankedChunk},
    rows::{Overflow, Rows},
};
use crate::{
    engines::census::{
        kernel::{Chunk, ChunkBuilder, Kernel},
        layout::{Direction::Forward, Key, Link},
    },
    runtime::slab::Blob,
};

/// What one thread needs for a fold, whatever the form.
#[derive(Default)]
pub(super) struct Buffers {
    finder: EdgeFinder,
    /// Edges along the rim, by jump, then by the pegs that they leave on it.
    along_rim: Vec<Vec<Edge>>,
    /// Each row's share, if odds are carried.
    pub shares: Vec<f64>,
}

/// The chunk being filled.
pub(super) struct Target<'a, K: Key, const N: usize> {
    pub kernel: &'a Kernel<'a, K, N>,
    pub chunk: RankedChunk<'a, K, N>,
    /// The chunk again, to find its leaves by key: entry `i` is in slot `i + 1`.
    pub builder: &'a ChunkBuilder<K, N>,
    pub rows: Rows<'a, Cell<u64>>,
}

impl<K: Key, const N: usize> Target<'_, K, N> {
    /// Carries values along `links`, which all come from the chunk with these `leaves` and `values`.
    #[inline(always)]
    pub fn carry_from(
        &self,
        leaves: &Blob,
        values: &Blob,
        links: &[Link],
        buffers: &mut Buffers,
    ) -> Result<(), Overflow> {
        let (jumps, before) = (self.kernel.jumps(Forward), Rows::of(values));
        let source = RankedChunk { chunk: Chunk::of(leaves), ranks: before.ranks };
        for link in links {
            let edges = buffers
                .finder
                .edges(self.crossing(source, link.stored_jump, link.source.symmetry), before.prefetcher());
            let holes = (jumps[link.stored_jump].jump.from, jumps[link.jump].jump.to);
            self.rows.carry(&before, edges, holes, &buffers.shares)?;
        }
        Ok(())
    }

    /// Carries values along the jumps that stay in their leaf. This must come last.
    ///
    /// A position must be complete before it is a source, so the edges go by falling number of pegs.
    #[inline(always)]
    pub fn carry_along_rim(&self, Buffers { finder, along_rim, shares }: &mut Buffers) -> Result<(), Overflow> {
        let (kernel, keys) = (self.kernel, self.chunk.chunk.keys);
        let (rim, peg_counts) = (&kernel.layout.rim, kernel.layout.rim.holes.len() as usize + 1);
        along_rim.resize_with(kernel.along_rim.len() * peg_counts, Vec::new);
        along_rim.iter_mut().for_each(Vec::clear);
        for (&jump, by_pegs) in kernel.along_rim.iter().zip(along_rim.chunks_mut(peg_counts)) {
            finder.each(
                self.crossing(self.chunk, jump, 0),
                #[inline(always)]
                |edge, entry, index| by_pegs[usize::from(rim.pegs(keys[entry].rim_class())[index])].push(edge),
            );
        }
        for pegs in (0..peg_counts).rev() {
            for (&jump, by_pegs) in kernel.along_rim.iter().zip(along_rim.chunks(peg_counts)) {
                let jump = kernel.jumps(Forward)[jump].jump;
                self.rows.carry(&self.rows, &by_pegs[pegs], (jump.from, jump.to), shares)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn crossing<'s>(&'s self, source: RankedChunk<'s, K, N>, jump: usize, symmetry: usize) -> Crossing<'s, K, N> {
        let Self { kernel, builder, chunk: target, .. } = *self;
        Crossing { kernel, jump: &kernel.jumps(Forward)[jump], symmetry, source, target, builder }
    }
}
