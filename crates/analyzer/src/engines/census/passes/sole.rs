//! The pass that keeps the positions of a table that exactly one jump leads to from that table.

use std::slice;

use super::{
    count::Counting,
    gather::{Allowance, gather, load_sources},
    schedule::{Built, Pass, Tables},
};
use crate::{
    engines::census::{
        kernel::{AnyKernel, Kernel, Workspace, with_kernel},
        layout::{ChunkId, Group, Layout, LeafKey, Link, LinkSource},
    },
    rules::Direction::{self, Forward},
    runtime::Halt,
};

pub(crate) struct SolePass<'a> {
    pub kernel: &'a AnyKernel<'a>,
    pub table: usize,
    /// A finished table of a forward pass, and the group of both.
    pub over: usize,
    pub group: &'a Group,
    pub allowance: Allowance,
    pub counting: Counting,
}

impl SolePass<'_> {
    /// Two bit planes count the jumps into each position: whether there is one, and whether there is another.
    fn build_with<K: LeafKey, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        (one_jump, planes): (&mut Workspace<K, N>, &mut Workspace<K, N>),
        tables: &Tables,
        id: ChunkId,
    ) -> Result<Option<Built>, Halt> {
        let Workspace { builder: once, staging: twice, numbers, .. } = planes;
        let mut links = kernel.layout.graph.links(self.group, Forward, id);
        let source = LinkSource { symmetry: 0, chunk: id };
        links.extend(kernel.along_rim.iter().map(|&jump| Link { source, jump, stored_jump: jump }));
        for link in &links {
            let sources = load_sources(tables, self.over, slice::from_ref(link))?;
            gather(kernel, one_jump, Forward, &sources, self.allowance)?;
            kernel.run(
                #[inline(always)]
                |simd| {
                    twice.add(one_jump.builder.iter(simd), |(key, leaf)| (key, leaf & once.leaf(once.slot(key))));
                    once.add(one_jump.builder.iter(simd), |item| item);
                    one_jump.builder.clear(simd);
                },
            );
        }
        once.update(kernel.simd, |key, leaf| leaf & !twice.leaf(twice.slot(key)));
        let Some(data) = once.finish(kernel.simd, &tables.store, true, numbers)? else { return Ok(None) };
        let tally = self.counting.tally(kernel, (id, &data), self.group.copies(id.high));
        Ok(Some(Built { data, moves: None, tally }))
    }
}

impl Pass for SolePass<'_> {
    fn table(&self) -> usize {
        self.table
    }

    fn direction(&self) -> Direction {
        Forward
    }

    fn loads(&self, tables: &Tables) -> Option<Vec<u64>> {
        Some(tables.all[self.over].layers.iter().map(|layer| layer.tally.leaves).collect())
    }

    fn begin(&mut self, tables: &Tables, layer: usize) -> Result<Vec<u32>, Halt> {
        Ok(tables.all[self.over].layers[layer].chunks.names().collect())
    }

    fn sources(&self, layout: &Layout, id: ChunkId) -> Vec<(usize, ChunkId)> {
        let links = layout.graph.links(self.group, Forward, id);
        links.iter().map(|link| link.source.chunk).chain([id]).map(|chunk| (self.over, chunk)).collect()
    }

    fn build(&self, tables: &Tables, id: ChunkId) -> Result<Option<Built>, Halt> {
        with_kernel!(self.kernel, |kernel| {
            kernel.with_workspace(|one| {
                kernel.with_workspace(|planes| self.build_with(kernel, (one, planes), tables, id))
            })
        })
    }

    fn release(&self, _: &mut Tables, _: usize) {}
}
