//! The fold: carrying values from the start along every jump between winning positions.

use std::{cell::Cell, sync::Arc};

use super::{
    edges::{Crossing, Edge, Finder, Rows},
    ends::Marks,
    kernel::{Direction, Direction::Forward, Kernel, Op},
    key::Key,
    layout::Spot,
    leaf::Leaf,
    pass::{Built, Pass, Tables},
    set::{Pile, Set},
    table::{Chunks, Part, Table},
    tally::{End, Tally},
    values::{self, Values, Widths},
};
use crate::runtime::Halt;
use crate::runtime::slab::Blob;

pub(super) struct Fold<'a, K, const N: usize> {
    pub kernel: &'a Kernel<'a, K, N>,
    pub table: usize,
    /// The table of winning positions, and its mirrors.
    pub over: usize,
    pub group: &'a [usize],
    pub start: Spot,
    pub ends: Marks,
    pub widths: Widths,
}

pub(super) struct Worker<K: Key, const N: usize> {
    /// The chunk being filled: entry `i` is in slot `i + 1`.
    pile: Pile<K, N>,
    finder: Finder,
    /// Edges along the rim, by op, then by the pegs that they leave on it.
    along_rim: Vec<Vec<Edge>>,
    /// For odds: one over each row's number of legal jumps.
    shares: Vec<f64>,
}

impl<K: Key, const N: usize> Default for Worker<K, N> {
    fn default() -> Self {
        Self { pile: Pile::default(), finder: Finder::default(), along_rim: Vec::new(), shares: Vec::new() }
    }
}

impl<K: Key, const N: usize> Pass for Fold<'_, K, N> {
    type Worker = Worker<K, N>;

    fn direction(&self) -> Direction {
        Forward
    }

    fn loads(&self, tables: &Tables) -> Option<Vec<u64>> {
        Some(tables.all[self.over].layers.iter().map(|layer| layer.tally.positions).collect())
    }

    fn begin(&mut self, tables: &Tables, layer: usize) -> Result<Vec<u32>, Halt> {
        Ok(tables.all[self.over].layers[layer].chunks.names().collect())
    }

    fn build(&self, tables: &Tables, worker: &mut Self::Worker, at: (usize, u32)) -> Result<Option<Built>, Halt> {
        let Some(blob) = tables.load(self.over, at.0, at.1)? else { return Ok(None) };
        self.kernel.simd.run(
            #[inline(always)]
            || self.build_chunk(tables, worker, at, Set::of(&blob)).map(Some),
        )
    }

    fn release(&self, tables: &mut [Table], layer: usize) {
        if let Some(old) = tables[self.table].before(Forward, layer, self.kernel.layout.window()) {
            tables[self.table].layers[old].chunks = Chunks::default();
        }
    }
}

impl<K: Key, const N: usize> Fold<'_, K, N> {
    #[inline(always)]
    fn build_chunk(
        &self,
        tables: &Tables,
        worker: &mut Worker<K, N>,
        at: (usize, u32),
        set: Set<K, N>,
    ) -> Result<Built, Halt> {
        worker.pile.clear();
        worker.pile.add(set.keys.len(), |entry| (set.keys[entry], set.leaf(entry)));
        worker.shares.clear();
        if self.widths.odds > 0 {
            self.find_shares(at.1, set, &mut worker.shares);
        }
        let mut widths = self.widths;
        let data = loop {
            let mut data = values::allocate(&tables.store, set.leaves(), widths)?;
            if self.fill(tables, worker, at, set, &Values::filling(&mut data))? {
                break data;
            }
            widths.ways += 1;
        };

        let values = Values::of(&data);
        let mut moves = None;
        if widths.trail > 0 {
            let blob = moves.insert(tables.store.allocate(Part::Moves, values.len().div_ceil(8))?);
            for (row, byte) in blob.bytes_mut()[..values.len()].iter_mut().enumerate() {
                *byte = values.moves(row);
            }
        }
        let copies = self.kernel.copies(self.group, at.1);
        let ends = self.ends.collect(self.kernel, at, set, copies, |entry, index, copies| {
            let row = Rows { set, ranks: values.ranks }.row(entry, index) as usize;
            End {
                ways: values.ways(row, copies),
                moves: moves.as_ref().map_or(0, |moves| moves.bytes()[row]),
                odds: worker.shares.get(row).map_or(0.0, |share| values.odds(row) / share * copies as f64),
                ..End::default()
            }
        });
        Ok(Built { data, moves, tally: Tally { leaves: set.keys.len() as u64, ends, ..Tally::default() } })
    }

    /// Fills a chunk's values. `false` if its ways need another digit.
    #[inline(always)]
    fn fill(
        &self,
        tables: &Tables,
        worker: &mut Worker<K, N>,
        at: (usize, u32),
        set: Set<K, N>,
        values: &Values<Cell<u64>>,
    ) -> Result<bool, Halt> {
        let (Worker { pile, finder, along_rim, shares }, kernel) = (worker, self.kernel);
        let (ops, here) = (kernel.ops(Forward), Rows { set, ranks: values.ranks });
        if at == (self.start.layer, self.start.high)
            && let Some(entry) = set.find(self.start.key, self.start.index)
        {
            values.seed(here.row(entry, self.start.index) as usize, shares);
        }

        let links = tables.all[self.over].links(kernel, self.group, Forward, at);
        for links in links.chunk_by(|a, b| a.source == b.source) {
            let source = links[0].source;
            let load = |table| tables.load(table, source.layer, source.high);
            let Some((leaves, before)): Option<(Arc<Blob>, Arc<Blob>)> = load(self.over)?.zip(load(self.table)?) else {
                continue;
            };
            let before = Values::of(&before);
            if before.widths.ways > values.widths.ways {
                return Ok(false);
            }
            let there = Rows { set: Set::of(&leaves), ranks: before.ranks };
            for link in links {
                let op = &ops[link.op_there];
                let crossing = Crossing { kernel, op, mirror: source.mirror, there, here, pile };
                let edges = finder.edges(crossing, before.prefetcher());
                if values.carry(&before, edges, (op.jump.from, ops[link.op].jump.to), shares) {
                    return Ok(false);
                }
            }
        }

        // A position must be complete before it is a source, so these go by falling number of pegs.
        let counts = kernel.layout.rim.len() as usize + 1;
        along_rim.resize_with(kernel.along_rim.len() * counts, Vec::new);
        along_rim.iter_mut().for_each(Vec::clear);
        for (number, buckets) in along_rim.chunks_mut(counts).enumerate() {
            let (op, keys) = (kernel.along_rim[number], set.keys);
            finder.each(
                Crossing { kernel, op: &ops[op], mirror: 0, there: here, here, pile },
                #[inline(always)]
                |edge, entry, index| {
                    buckets[usize::from(kernel.rim_pegs(keys[entry].rim_class(), index))].push(edge);
                },
            );
        }
        for pegs in (0..counts).rev() {
            for (buckets, jump) in along_rim.chunks(counts).zip(kernel.along_rim.iter().map(|&op| ops[op].jump)) {
                if values.carry(values, &buckets[pegs], (jump.from, jump.to), shares) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn find_shares(&self, high: u32, set: Set<K, N>, shares: &mut Vec<f64>) {
        let (on_rim, inside): (Vec<_>, Vec<_>) = self.kernel.legal_in(high).into_iter().partition(|op| op.on_rim);
        let mut masks: Vec<&Leaf<N>> = Vec::new();
        for (entry, &key) in set.keys.iter().enumerate() {
            let allowed = |op: &&&Op<K, N>| key & op.low_flip == op.low_after;
            let everywhere = inside.iter().filter(allowed).count();
            masks.clear();
            masks.extend(on_rim.iter().filter(allowed).map(|op| &op.after[key.rim_class()]));
            set.leaf(entry).each(|index| {
                let jumps = everywhere + masks.iter().filter(|mask| mask.has(index)).count();
                shares.push(1.0 / jumps.max(1) as f64);
            });
        }
    }
}
