//! The sweep: everything that some seeds lead to, in one pass over the layers.

use std::sync::Arc;

use super::{
    ends::Marks,
    kernel::{Direction, Kernel},
    key::Key,
    leaf::Leaf,
    pass::{Built, Pass, Tables},
    prune::Pruner,
    set::{AHEAD, Pile, Set},
    table::{Chunks, Table},
    tally::{self, End, LevelCounter, Tally},
};
use crate::runtime::slab::Blob;
use crate::{model::Limit, runtime::Halt};

/// An earlier table, outside of which a sweep does not go.
#[derive(Clone, Copy)]
pub(super) struct Bounds<'a> {
    pub table: usize,
    /// That table's mirrors, which include the sweep's.
    pub group: &'a [usize],
    /// Whether this is its last use.
    pub consume: bool,
}

pub(super) struct Sweep<'a, K, const N: usize> {
    pub kernel: &'a Kernel<'a, K, N>,
    pub table: usize,
    /// The mirrors under which only canonical chunks are stored, 0 first.
    pub group: &'a [usize],
    pub direction: Direction,
    /// Seeds that are not listed need `bounds` under the same group.
    pub seeds: Marks,
    pub bounds: Option<Bounds<'a>>,
    pub pruner: Option<Pruner<N>>,
    /// Whether to keep every layer, not just those that the sweep itself still needs.
    pub keep: bool,
    /// Whether the one goal is the start's complement. A position then reaches the goal exactly when
    /// its complement is reachable. So below the middle layer, the forward sweep keeps just the winning
    /// positions, by looking at the layers above; and the backward sweep has only to copy them, and
    /// their complements. It needs `keep`.
    pub reversible: bool,
    /// What to tally besides positions.
    pub ends: Option<Marks>,
    pub levels: Option<LevelCounter>,
    pub stuck: bool,
    allowance: Allowance,
    /// The range of pegs in stuck positions of the finished layers.
    stuck_so_far: Option<(u32, u32)>,
}

/// How much work a sweep may do.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The most leaves in a table; `u64::MAX` if there is no larger form to try.
    pub max_leaves: u64,
    /// The most leaves in a chunk.
    pub max_chunk: usize,
    /// For each so many leaves, a pruner may solve one linear program.
    pub leaves_per_program: u64,
}

/// A chunk that bounds the one being built, and how to look at it.
struct Fence {
    blob: Arc<Blob>,
    mirror: usize,
    complement: bool,
}

pub(super) struct Worker<K: Key, const N: usize> {
    pile: Pile<K, N>,
    /// Gathers what is seen through one mirror, so that each leaf is turned only once.
    mirrored: Pile<K, N>,
    picks: Vec<u32>,
}

impl<K: Key, const N: usize> Default for Worker<K, N> {
    fn default() -> Self {
        Self { pile: Pile::default(), mirrored: Pile::default(), picks: Vec::new() }
    }
}

impl<K: Key, const N: usize> Pass for Sweep<'_, K, N> {
    type Worker = Worker<K, N>;

    fn direction(&self) -> Direction {
        self.direction
    }

    fn loads(&self, tables: &Tables) -> Option<Vec<u64>> {
        if let Some(bounds) = self.bounds {
            return Some(tables.all[bounds.table].layers.iter().map(|layer| layer.tally.leaves).collect());
        }
        let layout = self.kernel.layout;
        let full = || layout.patterns_by_layer(layout.board.complement(layout.rim)).into_iter().take(tables.layers);
        let load = |(leaves, layer): (f64, usize)| {
            leaves as u64 / self.group.len() as u64 / if self.fence_for(layer).is_some() { 4 } else { 1 }
        };
        layout.split.dense.then(|| full().zip(0..).map(load).collect())
    }

    fn begin(&mut self, tables: &Tables, layer: usize) -> Result<Vec<u32>, Halt> {
        let table = &tables.all[self.table];
        let tallies = || table.layers.iter().map(|layer| &layer.tally);
        if tallies().map(|tally| tally.leaves).sum::<u64>() > self.allowance.max_leaves {
            return Err(Halt::Budget);
        }
        self.stuck_so_far = tallies().filter_map(|tally| tally.stuck).reduce(tally::widen);
        if self.fence_for(layer).is_none()
            && let Some(pruner) = &mut self.pruner
        {
            pruner.learn(self.kernel, tables, self.table, layer + 1)?;
        }
        if let Some(bounds) = self.bounds.filter(|_| matches!(self.seeds, Marks::Pegs(_)) || self.is_copy(layer)) {
            return Ok(tables.all[bounds.table].layers[layer].chunks.names().collect());
        }
        let seeds = self.seeds.spots(layer).map(|spot| spot.high);
        Ok(table.successors(self.kernel, self.group, self.direction, layer, seeds))
    }

    fn build(&self, tables: &Tables, worker: &mut Self::Worker, at: (usize, u32)) -> Result<Option<Built>, Halt> {
        self.kernel.simd.run(
            #[inline(always)]
            || self.build_chunk(tables, worker, at),
        )
    }

    fn release(&self, tables: &mut [Table], layer: usize) {
        if !self.keep
            && let Some(old) = tables[self.table].before(self.direction, layer, self.kernel.layout.window())
        {
            tables[self.table].layers[old].chunks = Chunks::default();
        }
        if let Some(bounds) = self.bounds.filter(|bounds| bounds.consume) {
            tables[bounds.table].layers[layer].chunks = Chunks::default();
        }
    }
}

impl<'a, K: Key, const N: usize> Sweep<'a, K, N> {
    /// A sweep that keeps everything and counts only positions.
    pub fn new(
        kernel: &'a Kernel<'a, K, N>,
        table: usize,
        group: &'a [usize],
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
            bounds: None,
            pruner: None,
            keep: true,
            reversible: false,
            ends: None,
            levels: None,
            stuck: false,
            allowance,
            stuck_so_far: None,
        }
    }

    /// The table that bounds a layer, its mirrors, and whether it is seen complemented.
    fn fence_for(&self, layer: usize) -> Option<(usize, &[usize], bool)> {
        let (twice, whole) = (2 * layer, self.kernel.full.layer);
        let past_middle = if self.direction == Direction::Forward { twice < whole } else { twice > whole };
        let reversed = (self.reversible && past_middle).then_some((self.table, self.group, true));
        reversed.or(self.bounds.map(|bounds| (bounds.table, bounds.group, false)))
    }

    /// Whether a layer's fence is already just its winning positions.
    fn is_copy(&self, layer: usize) -> bool {
        self.reversible && self.direction == Direction::Backward && 2 * layer != self.kernel.full.layer
    }

    #[inline(always)]
    fn build_chunk(&self, tables: &Tables, worker: &mut Worker<K, N>, at: (usize, u32)) -> Result<Option<Built>, Halt> {
        let (kernel, (layer, high)) = (self.kernel, at);
        let mut fence = None;
        if let Some((table, group, complement)) = self.fence_for(layer) {
            let full = kernel.full;
            let (layer, high) = if complement { (full.layer - layer, full.high ^ high) } else { at };
            let (stored, mirror) = kernel.canonical(group, high);
            let Some(blob) = tables.load(table, layer, stored)? else { return Ok(None) };
            fence = Some(Fence { blob, mirror: kernel.mirrors[mirror].inverse, complement });
        }

        worker.pile.clear();
        let is_copy = self.is_copy(layer);
        if !is_copy {
            for spot in self.seeds.spots(layer).filter(|spot| spot.high == high) {
                worker.pile.add(1, |_| (K::narrow(spot.key), Leaf::of([spot.index])));
            }
            if let (&Marks::Pegs(pegs), Some(fence)) = (&self.seeds, &fence) {
                let keys = Set::<K, N>::of(&fence.blob).keys;
                worker.pile.add(keys.len(), |entry| (keys[entry], kernel.with_pegs(high, keys[entry], pegs)));
            }
            self.gather(tables, worker, at)?;
            self.close(&mut worker.pile);
        }
        match (&fence, &self.pruner) {
            (Some(fence), _) => self.confine(worker, fence, is_copy),
            (None, Some(pruner)) => pruner.prune(kernel, high, &mut worker.pile),
            (None, None) => {}
        }
        let Some(data) = worker.pile.to_set(&tables.store, &mut worker.picks)? else { return Ok(None) };
        let tally = self.tally(at, Set::of(&data));
        Ok(Some(Built { data, moves: None, tally }))
    }

    /// Adds everything that one op leads to from another leaf.
    #[inline(always)]
    fn gather(&self, tables: &Tables, worker: &mut Worker<K, N>, at: (usize, u32)) -> Result<(), Halt> {
        let Worker { pile, mirrored, picks } = worker;
        let links = tables.all[self.table].links(self.kernel, self.group, self.direction, at);
        let ops = self.kernel.ops(self.direction);
        let sources = tables.load_sources(self.table, &links)?;
        for sources in sources.chunk_by(|a, b| a.0[0].source.mirror == b.0[0].source.mirror) {
            let mirror = sources[0].0[0].source.mirror;
            mirrored.clear();
            let into = if mirror == 0 { &mut *pile } else { &mut *mirrored };
            for (number, (links, blob)) in sources.iter().enumerate() {
                if let Some((_, next)) = sources.get(number + 1) {
                    Set::<K, N>::of(next).prefetch_keys();
                }
                let set = Set::<K, N>::of(blob);
                for op in links.iter().map(|link| &ops[link.op_there]) {
                    let (picks, key_flip) = (op.pick(set.keys, picks), op.key_flip);
                    (0..AHEAD).for_each(|number| set.prefetch(picks, number));
                    if op.on_rim {
                        let shift = op.shift();
                        into.add(
                            picks.len(),
                            #[inline(always)]
                            |number| {
                                set.prefetch(picks, number + AHEAD);
                                let entry = picks[number] as usize;
                                let key = set.keys[entry] ^ key_flip;
                                (key, shift.apply(set.words, Set::<K, N>::at(entry), key.rim_class()))
                            },
                        );
                    } else {
                        into.add(
                            picks.len(),
                            #[inline(always)]
                            |number| {
                                set.prefetch(picks, number + AHEAD);
                                (set.keys[picks[number] as usize] ^ key_flip, set.leaf(picks[number] as usize))
                            },
                        );
                    }
                    if into.slots().len() > self.allowance.max_chunk {
                        return Err(if self.allowance.max_leaves < u64::MAX {
                            Halt::Budget
                        } else {
                            Limit::Memory.into()
                        });
                    }
                }
            }
            pile.add(
                mirrored.slots().len(),
                #[inline(always)]
                |number| {
                    let (key, leaf) = mirrored.get(number + 1);
                    self.kernel.reflect(mirror, key, leaf)
                },
            );
        }
        Ok(())
    }

    /// Adds everything that ops along the rim lead to.
    #[inline(always)]
    fn close(&self, pile: &mut Pile<K, N>) {
        loop {
            let mut added = Leaf::EMPTY;
            for op in self.kernel.along_rim.iter().map(|&op| self.kernel.ops(self.direction)[op].shift()) {
                pile.update(
                    #[inline(always)]
                    |key, words, at| {
                        let (old, new) = (Leaf::read(words, at), op.apply(words, at, key.rim_class()));
                        added = added | new & !old;
                        old | new
                    },
                );
            }
            if !self.kernel.rim_chains || added.is_empty() {
                return;
            }
        }
    }

    /// Keeps only what is also in `fence`, or with `take_all` just that.
    #[inline(always)]
    fn confine(&self, worker: &mut Worker<K, N>, fence: &Fence, take_all: bool) {
        let (Worker { pile, mirrored, picks }, kernel) = (worker, self.kernel);
        let (set, mirror) = (Set::<K, N>::of(&fence.blob), fence.mirror);
        let key_flip = K::narrow(if fence.complement { kernel.full.key } else { 0 });
        let image = |key: K| key_flip ^ if mirror == 0 { key } else { kernel.mirrors[mirror].key.of(key) };
        picks.clear();
        picks
            .extend((0..).zip(set.keys).filter(|&(_, &key)| take_all || pile.slot(image(key)) != 0).map(|pick| pick.0));
        mirrored.clear();
        mirrored.add(
            picks.len(),
            #[inline(always)]
            |number| {
                let entry = picks[number] as usize;
                let (key, leaf) = kernel.reflect(mirror, set.keys[entry], set.leaf(entry));
                let (key, leaf) =
                    (key ^ key_flip, if fence.complement { leaf.reversed(kernel.layout.leaf_bits) } else { leaf });
                (key, if take_all { leaf } else { leaf & pile.get(pile.slot(key)).1 })
            },
        );
        std::mem::swap(pile, mirrored);
    }

    #[inline(always)]
    fn tally(&self, at: (usize, u32), set: Set<K, N>) -> Tally {
        let (kernel, high, entries) = (self.kernel, at.1, set.keys.len());
        let copies = kernel.copies(self.group, high);
        let mut tally = Tally { leaves: entries as u64, ..Tally::default() };
        for word in set.leaves() {
            tally.positions += u64::from(word.count_ones());
        }
        tally.positions *= copies;
        if let Some(counter) = &self.levels {
            tally.levels = counter.count(kernel, high, set, copies);
        }
        if self.stuck {
            tally.stuck = tally::stuck(kernel, high, set, self.stuck_so_far);
        }
        if let Some(ends) = &self.ends {
            tally.ends = ends.collect(kernel, at, set, copies, |_, _, _| End::default());
        }
        tally
    }
}
