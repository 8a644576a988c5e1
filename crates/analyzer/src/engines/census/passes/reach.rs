//! The reach pass: every position that some seeds lead to, by making jumps or by unmaking them.

use std::iter::once;

use super::{
    count::Counting,
    gather::{Allowance, BoundingChunk, close_along_rim, confine, gather, load_sources},
    goals::Marks,
    prune::LeafPruner,
    schedule::{Built, Pass, Tables},
};
use crate::{
    engines::census::{
        kernel::{AnyKernel, Chunk, ChunkBuilder, Kernel, Leaf, Workspace, with_kernel},
        layout::{Address, ChunkId, Group, Layout, LeafKey, LinkSource},
        storage::widen,
    },
    rules::Direction,
    runtime::Halt,
};

/// For the progress bar: a layer that is confined to winning positions takes this many times less work.
const CONFINED_SAVING: u64 = 4;

/// An earlier table, outside of which a pass does not go.
#[derive(Clone, Copy)]
pub(crate) struct Within<'a> {
    pub table: usize,
    /// That table's group, which includes the pass's.
    pub group: &'a Group,
    /// Whether this is its last use.
    pub consume: bool,
}

pub(crate) struct ReachPass<'a> {
    kernel: &'a AnyKernel<'a>,
    table: usize,
    group: &'a Group,
    direction: Direction,
    /// Seeds that are not listed need `bounds` under the same group.
    seeds: Marks,
    allowance: Allowance,
    /// The address of the full board. XOR with it exchanges pegs and empty holes.
    full: Address,
    pub bounds: Option<Within<'a>>,
    pub pruner: Option<LeafPruner>,
    pub counting: Counting,
    /// Whether to keep every layer, not just those that the pass itself still needs.
    pub keep: bool,
    /// Whether even sparse chunks are sorted, for quick lookups.
    pub sorted: bool,
    /// The layers below this one are left empty.
    pub lowest_layer: usize,
    /// Whether the one goal is the start's complement. It needs `keep`.
    ///
    /// A position then reaches the goal exactly when its complement is reachable. So past the middle layer, the
    /// forward pass keeps just the winning positions, by looking up their complements in the layers that it has. The
    /// backward pass has then only to copy those, and their complements.
    pub reversible: bool,
    /// Whether to keep just those positions of `bounds` whose complements are there too, and make no jumps.
    ///
    /// That leaves the positions that win at the start's complement, provided that `bounds` has them all and has only
    /// reachable ones: a position wins there exactly when it and its complement are both reachable.
    pub intersects: bool,
}

impl<'a> ReachPass<'a> {
    /// A pass that keeps everything and counts only positions.
    pub fn new(
        (layout, kernel): (&Layout, &'a AnyKernel<'a>),
        (table, group): (usize, &'a Group),
        direction: Direction,
        seeds: Marks,
        allowance: Allowance,
    ) -> Self {
        Self {
            kernel,
            table,
            group,
            direction,
            seeds,
            allowance,
            full: layout.address(layout.board.full()),
            bounds: None,
            pruner: None,
            counting: Counting::default(),
            keep: true,
            sorted: false,
            lowest_layer: 0,
            reversible: false,
            intersects: false,
        }
    }

    /// Whether a layer is bounded by the complements of this table's own earlier positions.
    fn is_past_middle(&self, layer: usize) -> bool {
        let (twice, whole) = (2 * layer, self.full.layer);
        self.reversible && if self.direction == Direction::Forward { twice < whole } else { twice > whole }
    }

    fn is_bounded(&self, layer: usize) -> bool {
        self.bounds.is_some() || self.is_past_middle(layer)
    }

    /// Whether a layer begins as a copy of its bound, and needs no jumps.
    fn is_copy(&self, layer: usize) -> bool {
        self.intersects || self.reversible && self.direction == Direction::Backward && 2 * layer != self.full.layer
    }

    /// The chunks that a chunk must lie within: each with its table, and whether it must be complemented.
    fn bounds_of(&self, layout: &Layout, id: ChunkId) -> Vec<(usize, LinkSource, bool)> {
        let own = Within { table: self.table, group: self.group, consume: false };
        let wanted = match self.bounds {
            _ if self.is_past_middle(id.layer) => vec![(own, true)],
            Some(bounds) if self.intersects => vec![(bounds, false), (bounds, true)],
            Some(bounds) => vec![(bounds, false)],
            None => Vec::new(),
        };
        let find = |(bounds, is_complemented): (Within, bool)| {
            let opposite = ChunkId { layer: self.full.layer - id.layer, high: self.full.high ^ id.high };
            let source = layout.graph.source(bounds.group, if is_complemented { opposite } else { id });
            (bounds.table, source, is_complemented)
        };
        wanted.into_iter().map(find).collect()
    }

    /// Their content. `None` if one of them is empty.
    fn bounding_chunks(&self, tables: &Tables, id: ChunkId) -> Result<Option<Vec<BoundingChunk>>, Halt> {
        let load = |(table, source, is_complemented): (usize, LinkSource, bool)| {
            let (symmetry, complement) = (source.symmetry, is_complemented.then_some(self.full.key));
            Ok(tables.load(table, source.chunk)?.map(|blob| BoundingChunk { blob, symmetry, complement }))
        };
        self.bounds_of(tables.layout, id).into_iter().map(load).collect()
    }

    fn build_with<K: LeafKey, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        workspace: &mut Workspace<K, N>,
        tables: &Tables,
        id: ChunkId,
        bounds: &[BoundingChunk],
    ) -> Result<Option<Built>, Halt> {
        let is_copy = self.is_copy(id.layer);
        if !is_copy {
            self.add_seeds(kernel, &mut workspace.builder, id, bounds.first());
            let links = kernel.layout.graph.links(self.group, self.direction, id);
            gather(kernel, workspace, self.direction, &load_sources(tables, self.table, &links)?, self.allowance)?;
            if !kernel.along_rim.is_empty() {
                close_along_rim(kernel, workspace, self.direction);
            }
        }
        for (number, bound) in bounds.iter().enumerate() {
            confine(kernel, workspace, bound, is_copy && number == 0);
        }
        let (Workspace { builder, numbers, .. }, copies) = (workspace, self.group.copies(id.high));
        kernel.run(
            #[inline(always)]
            |simd| {
                if let ([], Some(pruner)) = (bounds, &self.pruner) {
                    pruner.prune(simd, kernel.layout, id.high, builder);
                }
                let Some(data) = builder.finish(simd, &tables.store, self.sorted, numbers)? else { return Ok(None) };
                let tally = self.counting.tally(kernel, (id, &data), copies);
                Ok(Some(Built { data, moves: None, tally }))
            },
        )
    }

    fn add_seeds<K: LeafKey, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        builder: &mut ChunkBuilder<K, N>,
        id: ChunkId,
        bound: Option<&BoundingChunk>,
    ) {
        for seed in self.seeds.listed().iter().filter(|seed| seed.chunk() == id) {
            builder.add(once(seed), |seed| (K::truncate(seed.key), Leaf::of([seed.index])));
        }
        if let (&Marks::Pegs(pegs), Some(bound)) = (&self.seeds, bound) {
            let keys = Chunk::<K, N>::of(&bound.blob).keys;
            builder.add(keys.iter(), |&key| (key, kernel.with_pegs(id.high, key, pegs)));
        }
    }
}

fn in_order(mut names: Vec<u32>) -> Vec<u32> {
    names.sort_unstable();
    names.dedup();
    names
}

impl Pass for ReachPass<'_> {
    fn table(&self) -> usize {
        self.table
    }

    fn direction(&self) -> Direction {
        self.direction
    }

    fn loads(&self, tables: &Tables) -> Option<Vec<u64>> {
        if let Some(bounds) = self.bounds {
            return Some(tables.all[bounds.table].layers.iter().map(|layer| layer.tally.leaves).collect());
        }
        let layout = tables.layout;
        let all_leaves = || layout.patterns_by_layer(layout.board.complement(layout.rim.holes));
        let load = |(leaves, layer): (f64, usize)| {
            leaves as u64 / self.group.len() as u64 / if self.is_past_middle(layer) { CONFINED_SAVING } else { 1 }
        };
        layout.split.dense.then(|| all_leaves().into_iter().zip(0..layout.graph.layers).map(load).collect())
    }

    fn begin(&mut self, tables: &Tables, layer: usize) -> Result<Vec<u32>, Halt> {
        if layer < self.lowest_layer {
            return Ok(Vec::new());
        }
        let layers = &tables.all[self.table].layers;
        if self.allowance.max_leaves.is_some_and(|most| layers.iter().map(|l| l.tally.leaves).sum::<u64>() > most) {
            return Err(Halt::Budget);
        }
        self.counting.stuck_so_far = layers.iter().filter_map(|layer| layer.tally.stuck).reduce(widen);
        if !self.is_bounded(layer)
            && let Some(pruner) = &mut self.pruner
        {
            pruner.learn(tables, self.table, layer + 1)?;
        }
        if let Some(bounds) = self.bounds.filter(|_| matches!(self.seeds, Marks::Pegs(_)) || self.is_copy(layer)) {
            // The pass may have less symmetry than its bounds, and so more chunks.
            let images =
                tables.all[bounds.table].layers[layer].chunks.names().flat_map(|high| bounds.group.images(high));
            return Ok(in_order(images.map(|(high, _)| self.group.canonical(high).0).collect()));
        }
        let mut names = tables.layout.graph.successors(self.group, self.direction, layer, |l| layers[l].chunks.names());
        names.extend(self.seeds.listed().iter().filter(|seed| seed.layer == layer).map(|seed| seed.high));
        Ok(in_order(names))
    }

    fn sources(&self, layout: &Layout, id: ChunkId) -> Vec<(usize, ChunkId)> {
        let mut sources = Vec::from_iter(self.bounds_of(layout, id).iter().map(|bound| (bound.0, bound.1.chunk)));
        if !self.is_copy(id.layer) {
            let links = layout.graph.links(self.group, self.direction, id);
            sources.extend(links.iter().map(|link| (self.table, link.source.chunk)));
        }
        sources
    }

    fn build(&self, tables: &Tables, id: ChunkId) -> Result<Option<Built>, Halt> {
        let Some(bounds) = self.bounding_chunks(tables, id)? else { return Ok(None) };
        with_kernel!(self.kernel, |kernel| {
            kernel.with_workspace(|workspace| self.build_with(kernel, workspace, tables, id, &bounds))
        })
    }

    fn release(&self, tables: &mut Tables, layer: usize) {
        if !self.keep {
            tables.release_behind(self.table, self.direction, layer);
        }
        if let Some(bounds) = self.bounds.filter(|bounds| bounds.consume) {
            tables.all[bounds.table].layers[layer].release();
        }
    }
}
