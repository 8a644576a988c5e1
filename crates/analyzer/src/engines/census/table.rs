//! What a pass produces: layers of chunks, and how a chunk is linked to the layers before it.

use std::sync::Arc;

use super::{
    kernel::{Direction, Kernel},
    key::Key,
    store::Cell,
    tally::Tally,
};

/// The two kinds of chunk in a [`Layer`].
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Part {
    Data,
    Moves,
}

/// Tells a chunk from all the others of its census.
pub(super) fn label(table: usize, layer: usize, part: Part, high: u32) -> u64 {
    (table as u64) << 48 ^ (layer as u64) << 33 ^ (part as u64) << 32 ^ u64::from(high)
}

/// The chunks of one layer, in order of their names. Only canonical, non-empty ones are there.
#[derive(Default)]
pub(super) struct Chunks(pub Vec<(u32, Arc<Cell>)>);

impl Chunks {
    pub fn get(&self, high: u32) -> Option<&Arc<Cell>> {
        self.0.binary_search_by_key(&high, |chunk| chunk.0).ok().map(|at| &self.0[at].1)
    }

    pub fn names(&self) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().map(|chunk| chunk.0)
    }
}

/// The positions of one total weight.
#[derive(Default)]
pub(super) struct Layer {
    /// Emptied when nothing will read them again.
    pub chunks: Chunks,
    /// In a fold for fewest moves: each position's moves, kept to trace a solution.
    pub moves: Chunks,
    pub tally: Tally,
}

impl Layer {
    pub fn part_mut(&mut self, part: Part) -> &mut Chunks {
        if part == Part::Data { &mut self.chunks } else { &mut self.moves }
    }
}

#[derive(Default)]
pub(super) struct Table {
    /// By weight; empty until the pass begins.
    pub layers: Vec<Layer>,
    /// How many layers are finished, in the pass's direction.
    pub finished: usize,
    /// In the next layer, the chunks with lesser names are finished.
    pub next_high: u32,
}

impl Table {
    /// The layer `drop` before `layer` in the order of a pass.
    pub fn before(&self, direction: Direction, layer: usize, drop: usize) -> Option<usize> {
        match direction {
            Direction::Forward => Some(layer + drop).filter(|&source| source < self.layers.len()),
            Direction::Backward => layer.checked_sub(drop),
        }
    }

    pub fn total(&self) -> Tally {
        let mut total = Tally::default();
        self.layers.iter().for_each(|layer| total.merge(&layer.tally));
        total
    }

    pub fn release(&mut self) {
        self.layers.iter_mut().for_each(|layer| layer.chunks = Chunks::default());
    }

    /// The chunks of `layer` that some op may reach from the layers before it, and `seeds`.
    pub fn successors<K: Key, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        group: &[usize],
        direction: Direction,
        layer: usize,
        seeds: impl Iterator<Item = u32>,
    ) -> Vec<u32> {
        let across = kernel.ops(direction).iter().filter(|op| op.drop > 0);
        let mut steps: Vec<_> = across.map(|op| (op.drop, op.high_flip, op.high_after)).collect();
        steps.sort_unstable();
        steps.dedup();
        let mut seen = vec![0u64; (1usize << kernel.layout.high_holes.len()).div_ceil(64)];
        let mut names: Vec<u32> = seeds.collect();
        for (drop, flip, after) in steps {
            let Some(source) = self.before(direction, layer, drop) else { continue };
            for high in self.layers[source].chunks.names().map(|high| high ^ flip).filter(|high| high & flip == after) {
                let (word, bit) = (&mut seen[high as usize / 64], 1 << (high % 64));
                if *word & bit == 0 {
                    *word |= bit;
                    names.push(kernel.canonical(group, high).0);
                }
            }
        }
        names.sort_unstable();
        names.dedup();
        names
    }

    /// Every way into the chunk `high` of `layer` from another leaf, grouped by mirror and then by source.
    pub fn links<K: Key, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        group: &[usize],
        direction: Direction,
        (layer, high): (usize, u32),
    ) -> Vec<Link> {
        let mut links = Vec::with_capacity(kernel.ops(direction).len());
        for (number, op) in kernel.ops(direction).iter().enumerate() {
            if op.drop > 0
                && high & op.high_flip == op.high_after
                && let Some(layer) = self.before(direction, layer, op.drop)
            {
                let (high, mirror) = kernel.canonical(group, high ^ op.high_flip);
                let mirror = &kernel.mirrors[mirror];
                let source = Source { mirror: mirror.inverse, layer, high };
                links.push(Link { source, op: number, op_there: mirror.ops[number] });
            }
        }
        links.sort_unstable_by_key(|Link { source, .. }| {
            (source.mirror as u64) << 56 | (source.layer as u64) << 32 | u64::from(source.high)
        });
        links
    }
}

/// A stored chunk, and the mirror in which to look at it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Source {
    pub mirror: usize,
    pub layer: usize,
    pub high: u32,
}

/// One op into a chunk. To make `op` from the source's image is to make `op_there` from the stored
/// source, and then look in the mirror.
pub(super) struct Link {
    pub source: Source,
    pub op: usize,
    pub op_there: usize,
}
