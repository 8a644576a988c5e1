//! The reach pass: every position that some seeds lead to, by making jumps or by unmaking them.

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
        layout::{Address, ChunkId, Direction, Group, Key, Layout},
        storage::widen,
    },
    runtime::Halt,
};

/// For the progress bar: a layer that is confined to winning positions takes this many times less work.
const CONFINED_SAVING: u64 = 4;

/// An earlier table, outside of which a pass does not go.
#[derive(Clone, Copy)]
pub(crate) struct Bounds<'a> {
    pub table: usize,
    /// That table's group, which includes the pass's.
    pub group: &'a Group,
    /// Whether this is its last use.
    pub consume: bool,
}

pub(crate) struct Reach<'a> {
    kernel: &'a AnyKernel<'a>,
    table: usize,
    group: &'a Group,
    direction: Direction,
    /// Seeds that are not listed need `bounds` under the same group.
    seeds: Marks,
    allowance: Allowance,
    /// The address of the full board. XOR with it exchanges pegs and empty holes.
    full: Address,
    pub bounds: Option<Bounds<'a>>,
    pub pruner: Option<LeafPruner>,
    pub counting: Counting,
    /// Whether to keep every layer, not just those that the pass itself still needs.
    pub keep: bool,
    /// Whether to store each chunk's keys in order, for quick lookups.
    pub sorted: bool,
    /// The layers below this one are left empty.
    pub lowest_layer: usize,
    /// Whether the one goal is the start's complement. It needs `keep`.
    ///
    /// A position then reaches the goal exactly when its complement is reachable. So past the middle layer, the
    /// forward pass keeps just the winning positions, by looking up their complements in the layers that it has. The
    /// backward pass has then only to copy those, and their complements.
    pub reversible: bool,
}

impl<'a> Reach<'a> {
    /// A pass that keeps everything and counts only positions.
    pub fn new(
        (layout, kernel): (&Layout, &'a AnyKernel<'a>),
        (table, group): (usize, &'a Group),
        direction: Direction,
        seeds: Marks,
        allowance: Allowance,
    ) -> Self {
        let (full, counting) = (layout.address(layout.board.full()), Counting::default());
        let (bounds, pruner, sorted, lowest_layer, reversible) = Default::default();
        Self {
            kernel,
            table,
            group,
            direction,
            seeds,
            allowance,
            full,
            bounds,
            pruner,
            counting,
            keep: true,
            sorted,
            lowest_layer,
            reversible,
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

    /// Whether a layer's bound is already just its winning positions.
    fn is_copy(&self, layer: usize) -> bool {
        self.reversible && self.direction == Direction::Backward && 2 * layer != self.full.layer
    }

    /// The bound on a chunk of a bounded layer. `None` if it is empty.
    fn bounding_chunk(&self, tables: &Tables, id: ChunkId) -> Result<Option<BoundingChunk>, Halt> {
        let (table, group, wanted, complement) = match self.bounds {
            Some(bounds) if !self.is_past_middle(id.layer) => (bounds.table, bounds.group, id, None),
            _ => {
                let opposite = ChunkId { layer: self.full.layer - id.layer, high: self.full.high ^ id.high };
                (self.table, self.group, opposite, Some(self.full.key))
            }
        };
        let source = tables.layout.graph.source(group, wanted);
        Ok(tables.load(table, source.chunk)?.map(|blob| BoundingChunk { blob, symmetry: source.symmetry, complement }))
    }

    #[inline(always)]
    fn build_with<K: Key, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        workspace: &mut Workspace<K, N>,
        tables: &Tables,
        id: ChunkId,
        bound: Option<&BoundingChunk>,
    ) -> Result<Option<Built>, Halt> {
        workspace.builder.clear();
        let is_copy = self.is_copy(id.layer);
        if !is_copy {
            self.add_seeds(kernel, &mut workspace.builder, id, bound);
            let links = kernel.layout.graph.links(self.group, self.direction, id);
            gather(kernel, workspace, self.direction, &load_sources(tables, self.table, &links)?, self.allowance)?;
            if K::HAS_RIM {
                close_along_rim(kernel, &mut workspace.builder, self.direction);
            }
        }
        match (bound, &self.pruner) {
            (Some(bound), _) => confine(kernel, workspace, bound, is_copy),
            (None, Some(pruner)) => pruner.prune(kernel.layout, id.high, &mut workspace.builder),
            (None, None) => {}
        }
        let Some(data) = workspace.builder.finish(&tables.store, self.sorted, &mut workspace.picks)? else {
            return Ok(None);
        };
        let tally = self.counting.tally(kernel, (id, &data), self.group.copies(id.high));
        Ok(Some(Built { data, moves: None, tally }))
    }

    #[inline(never)]
    fn add_seeds<K: Key, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        builder: &mut ChunkBuilder<K, N>,
        id: ChunkId,
        bound: Option<&BoundingChunk>,
    ) {
        for seed in self.seeds.listed().iter().filter(|seed| seed.chunk() == id) {
            builder.add(1, |_| (K::narrow(seed.key), Leaf::of([seed.index])));
        }
        if let (&Marks::Pegs(pegs), Some(bound)) = (&self.seeds, bound) {
            let keys = Chunk::<K, N>::of(&bound.blob).keys;
            builder.add(keys.len(), |entry| (keys[entry], kernel.with_pegs(id.high, keys[entry], pegs)));
        }
    }
}

impl Pass for Reach<'_> {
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
            return Ok(tables.all[bounds.table].layers[layer].chunks.names().collect());
        }
        let mut names = tables.layout.graph.successors(self.group, self.direction, layer, |l| layers[l].chunks.names());
        names.extend(self.seeds.listed().iter().filter(|seed| seed.layer == layer).map(|seed| seed.high));
        names.sort_unstable();
        names.dedup();
        Ok(names)
    }

    fn build(&self, tables: &Tables, id: ChunkId) -> Result<Option<Built>, Halt> {
        let bound = match self.is_bounded(id.layer).then(|| self.bounding_chunk(tables, id)).transpose()? {
            Some(None) => return Ok(None),
            bound => bound.flatten(),
        };
        with_kernel!(self.kernel, |kernel, workspace| self.build_with(kernel, workspace, tables, id, bound.as_ref()))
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
