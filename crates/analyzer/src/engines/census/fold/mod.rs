//! The fold: carrying values from the start along every jump between the positions of a table.
//!
//! That table may hold the winning positions or all the reachable ones. Either has every way from the start to each
//! of its positions.

mod carried;
mod edges;
mod endings;
mod fewest_moves;
mod fill;
mod odds;
mod rows;
mod sequences;

pub(crate) use self::rows::Widths;
use self::{
    fill::{Buffers, TargetChunk},
    odds::JumpCounter,
    rows::{Overflow, ValueRows},
};
use crate::{
    engines::census::{
        kernel::{AnyChunk, AnyKernel, Chunk, Kernel, Spares, Workspace, with_kernel},
        layout::{ChunkId, Layout, LeafKey, Link},
        passes::{Built, Marks, Pass, Tables, Within},
        storage::ChunkTally,
    },
    model::Measure,
    rules::{Direction, Direction::Forward},
    runtime::{Halt, slab::Blob},
};

/// What a fold keeps of the values, since it drops each layer soon after it is built.
pub(crate) enum Tallied {
    /// The values of these positions.
    Goals(Marks),
    /// The jump sequences, summed by number of pegs.
    Endings,
}

pub(crate) struct Fold<'a> {
    kernel: &'a AnyKernel<'a>,
    table: usize,
    /// The positions. If the fold consumes them, it can take turns with the pass that finds them.
    over: Within<'a>,
    widths: Widths,
    /// If odds are carried.
    jump_counter: Option<JumpCounter>,
    tallied: Tallied,
    buffers: Spares<Buffers>,
}

impl<'a> Fold<'a> {
    pub fn new(kernel: &'a AnyKernel<'a>, table: usize, over: Within<'a>, widths: Widths, tallied: Tallied) -> Self {
        let jump_counter = widths.of(Measure::Odds).map(|_| JumpCounter::new(with_kernel!(kernel, |any| any.layout)));
        Self { kernel, table, over, widths, jump_counter, tallied, buffers: Spares::default() }
    }

    /// The rows of the chunk `id`, which has these `leaves`.
    fn rows_with<K: LeafKey, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        (Workspace { builder, numbers: entries, .. }, buffers): (&mut Workspace<K, N>, &mut Buffers),
        tables: &Tables,
        (id, leaves): (ChunkId, &Blob),
    ) -> Result<Blob, Halt> {
        let chunk = Chunk::<K, N>::of(leaves);
        kernel.run(
            #[inline(always)]
            |_| builder.add_chunk(chunk, entries),
        );
        buffers.shares.clear();
        if let Some(counter) = &self.jump_counter {
            kernel.simd.run_scalar(
                #[inline(always)]
                |_| counter.find_shares(kernel, (id.high, chunk), &mut buffers.shares),
            );
        }
        let (start, mut widths) = (start_row(tables, id, leaves), self.widths);
        loop {
            let mut values = kernel.run(
                #[inline(always)]
                |_| rows::allocate(&tables.store, chunk.leaf_words(), widths),
            )?;
            let rows = ValueRows::filling(&mut values);
            start.inspect(|&row| rows.seed(row, &buffers.shares));
            match self.fill(TargetChunk { kernel, chunk, builder, entries, rows }, buffers, tables, id)? {
                Ok(()) => return Ok(values),
                Err(Overflow(wider)) => widths = wider,
            }
        }
    }

    fn fill<K: LeafKey, const N: usize>(
        &self,
        target: TargetChunk<K, N>,
        buffers: &mut Buffers,
        tables: &Tables,
        id: ChunkId,
    ) -> Result<Result<(), Overflow>, Halt> {
        for links in tables.layout.graph.links(self.over.group, Forward, id).chunk_by(|a, b| a.source == b.source) {
            let load = |table| tables.load(table, links[0].source.chunk);
            let Some(leaves) = load(self.over.table)? else { continue };
            let Some(values) = load(self.table)? else { continue };
            if let Err(overflow) = target.carry_from(&leaves, &values, links, buffers) {
                return Ok(Err(overflow));
            }
        }
        Ok(if target.kernel.along_rim.is_empty() { Ok(()) } else { target.carry_along_rim(buffers) })
    }

    fn tally(
        &self,
        tables: &Tables,
        (id, leaves): (ChunkId, &Blob),
        rows: &ValueRows<u64>,
        shares: &[f64],
    ) -> ChunkTally {
        let chunk = AnyChunk::new(tables.layout, id.high, leaves);
        let (copies, mut tally) =
            (self.over.group.copies(id.high), ChunkTally { leaves: chunk.len() as u64, ..ChunkTally::default() });
        match &self.tallied {
            Tallied::Goals(goals) => {
                let value =
                    |entry, index, copies| rows.arrival(chunk.ranked_row(rows.ranks, entry, index), shares, copies);
                tally.arrivals = goals.arrivals(tables.layout, (id, leaves), copies, &value);
            }
            Tallied::Endings => {
                let visited = with_kernel!(self.kernel, |kernel| kernel.simd.run_scalar(
                    #[inline(always)]
                    |_| endings::visit(kernel, id.high, leaves, rows)
                ));
                endings::count(&chunk, rows, visited, copies, &mut tally);
            }
        }
        tally
    }
}

/// The start's row, if it is in this chunk.
fn start_row(tables: &Tables, id: ChunkId, leaves: &Blob) -> Option<usize> {
    // Only the start's layer is worth the cost of its address.
    let start = (id.layer + 1 == tables.layout.graph.layers).then(|| tables.layout.address(tables.layout.start))?;
    let chunk = AnyChunk::new(tables.layout, id.high, leaves);
    chunk.find(start).filter(|_| start.chunk() == id).map(|entry| chunk.row(entry, start.index))
}

impl Pass for Fold<'_> {
    fn table(&self) -> usize {
        self.table
    }

    fn direction(&self) -> Direction {
        Forward
    }

    fn loads(&self, tables: &Tables) -> Option<Vec<u64>> {
        Some(tables.all[self.over.table].layers.iter().map(|layer| layer.tally.positions).collect())
    }

    fn begin(&mut self, tables: &Tables, layer: usize) -> Result<Vec<u32>, Halt> {
        Ok(tables.all[self.over.table].layers[layer].chunks.names().collect())
    }

    fn sources(&self, layout: &Layout, id: ChunkId) -> Vec<(usize, ChunkId)> {
        let links = layout.graph.links(self.over.group, Forward, id);
        let both = |link: &Link| [(self.over.table, link.source.chunk), (self.table, link.source.chunk)];
        links.iter().flat_map(both).chain([(self.over.table, id)]).collect()
    }

    fn build(&self, tables: &Tables, id: ChunkId) -> Result<Option<Built>, Halt> {
        let Some(leaves) = tables.load(self.over.table, id)? else { return Ok(None) };
        self.buffers.lend(Buffers::default, |buffers| {
            let data = with_kernel!(self.kernel, |kernel| {
                kernel.with_workspace(|workspace| self.rows_with(kernel, (workspace, buffers), tables, (id, &leaves)))
            })?;
            let rows = ValueRows::of(&data);
            let (moves, tally) =
                (rows.fewest_moves(&tables.store)?, self.tally(tables, (id, &leaves), &rows, &buffers.shares));
            Ok(Some(Built { data, moves, tally }))
        })
    }

    fn release(&self, tables: &mut Tables, layer: usize) {
        tables.release_behind(self.table, Forward, layer);
        if self.over.consume {
            tables.release_behind(self.over.table, Forward, layer);
        }
    }
}
