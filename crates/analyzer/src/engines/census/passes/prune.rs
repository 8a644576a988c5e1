//! Pruning a forward pass with pagodas that it learns as it goes.

use pegsol_core::{Pagoda, Position};

use super::schedule::Tables;
use crate::{
    engines::census::{
        kernel::{AnyChunk, ChunkBuilder, Leaf},
        layout::{Layout, LeafKey},
        storage::ChunkList,
    },
    rules::{Bytewise, PagodaLearner, Threshold},
    runtime::{Halt, parallel::map_parallel, simd::Simd},
};

/// One linear program costs about as much as building a few percent of this many leaves.
pub(crate) const LEAVES_PER_PROGRAM: u64 = 300_000;
/// The most linear programs for one layer. Pagodas carry over from layer to layer, so more add little.
const MAX_PROGRAMS: usize = 64;
/// The most pagodas applied to one layer. Each costs a visit to every leaf.
const MAX_FILTERS: usize = 24;
/// The positions on which pagodas are tried: enough to tell a gain of half a percent from none.
const SAMPLE: usize = 2048;
/// A filter is worth its time if it alone drops this many of the sample.
const WORTHWHILE: usize = SAMPLE / 200;
/// A filter sorts the rim patterns into this many steps by their total, and has a mask for each step.
const STEPS: i64 = 32;
const MASKS: usize = STEPS as usize + 2;

pub(crate) struct LeafPruner {
    learner: PagodaLearner,
    leaves_per_program: u64,
    filters: Vec<Filter>,
}

/// One pagoda, acting on leaves.
struct Filter {
    pagoda: Pagoda,
    /// What the interior must total to save even the worst rim pattern.
    needed: i64,
    low_totals: Bytewise<i64>,
    least_low: i64,
    /// Leaves, by rim class and then by step: the patterns that total at least so many steps more than the worst.
    allowed: Vec<u64>,
    /// A step is `1 << step_bits`.
    step_bits: u32,
}

impl Filter {
    fn new(layout: &Layout, threshold: &Threshold) -> Self {
        let total = |position| threshold.pagoda.total(position) as i64;
        let rim_weights = || layout.rim.holes.holes().map(|hole| total(hole.into()));
        let least_rim: i64 = rim_weights().map(|weight| weight.min(0)).sum();
        let range: i64 = rim_weights().map(i64::abs).sum();
        let step_bits = (0..).find(|&bits| range >> bits < STEPS).unwrap_or(0);
        let words = layout.form().leaf_words();
        let mut allowed = vec![0; layout.rim.class_count() * MASKS * words];
        for (class, masks) in allowed.chunks_mut(MASKS * words).enumerate() {
            for (index, &rim) in layout.rim.patterns(class).iter().enumerate() {
                masks[steps(total(rim) - least_rim, step_bits) * words + index / 64] |= 1 << (index % 64);
            }
            (0..masks.len() - words).rev().for_each(|word| masks[word] |= masks[word + words]);
        }
        let lows: Vec<i64> = layout.low_holes.iter().map(|&hole| total(hole)).collect();
        Self {
            pagoda: threshold.pagoda.clone(),
            needed: threshold.least as i64 - least_rim,
            low_totals: Bytewise::of_terms(&lows, 0, |a, b| a + b),
            least_low: lows.iter().map(|&weight| weight.min(0)).sum(),
            allowed,
            step_bits,
        }
    }
}

/// `amount` in steps, rounded up. It is monotonic, so a rim that has enough is always allowed.
#[inline(always)]
fn steps(amount: i64, step_bits: u32) -> usize {
    ((amount + (1 << step_bits) - 1) >> step_bits).clamp(0, STEPS + 1) as usize
}

impl LeafPruner {
    pub fn new(learner: PagodaLearner, leaves_per_program: u64) -> Self {
        Self { learner, leaves_per_program, filters: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn prune<K: LeafKey, const N: usize>(
        &self,
        simd: Simd,
        layout: &Layout,
        high: u32,
        builder: &mut ChunkBuilder<K, N>,
    ) {
        let pegs = layout.interior(high, 0u32);
        for filter in &self.filters {
            let needed = filter.needed - filter.pagoda.total(pegs) as i64;
            if needed > filter.least_low {
                builder.update(
                    simd,
                    #[inline(always)]
                    |key, leaf| {
                        let step = steps(needed - filter.low_totals.fold(key, 0, |a, b| a + b), filter.step_bits);
                        leaf & Leaf(filter.allowed.as_chunks().0[key.rim_class() * MASKS + step])
                    },
                );
            }
        }
    }

    /// Chooses the filters for what follows a finished layer of `table`, by trying them on a sample.
    pub(super) fn learn(&mut self, tables: &Tables, table: usize, layer: usize) -> Result<(), Halt> {
        let Some(finished) = tables.all[table].layers.get(layer) else { return Ok(()) };
        let programs = ((finished.tally.leaves / self.leaves_per_program) as usize).min(MAX_PROGRAMS);
        if programs > 0 {
            let sample = sample(tables, &finished.chunks, layer as u64)?;
            let survivors = sample.iter().copied().filter(|&position| !self.learner.refutes(position));
            self.learner.learn(&Vec::from_iter(survivors.take(programs)), tables.control)?;
            self.choose_filters(tables.layout, &sample);
        }
        Ok(())
    }

    /// Covers the sample greedily, and forgets the pagodas that drop none of it.
    fn choose_filters(&mut self, layout: &Layout, sample: &[Position]) {
        let dropped =
            |threshold: &Threshold| sample.iter().map(|&position| threshold.slack(position) < 0).collect::<Vec<_>>();
        let dropped: Vec<Vec<bool>> = map_parallel(&self.learner.known, dropped);
        let mut left: Vec<usize> = (0..sample.len()).collect();
        let mut chosen = Vec::new();
        while chosen.len() < MAX_FILTERS {
            let gains = dropped.iter().map(|dropped| left.iter().filter(|&&at| dropped[at]).count()).zip(0..);
            let Some((_, best)) = gains.max().filter(|best: &(usize, usize)| best.0 >= WORTHWHILE) else { break };
            left.retain(|&at| !dropped[best][at]);
            chosen.push(best);
        }
        self.filters = map_parallel(&chosen, |&at| Filter::new(layout, &self.learner.known[at]));
        let mut useful = dropped.iter().map(|dropped| dropped.contains(&true));
        self.learner.known.retain(|_| useful.next().unwrap_or(false));
    }
}

/// Positions that one random jump makes from random leaves of a layer. Each rank samples its own, and may choose
/// other filters.
fn sample(tables: &Tables, chunks: &ChunkList, seed: u64) -> Result<Vec<Position>, Halt> {
    /// A chunk may have to be read from disk, so each gives a few positions.
    const PER_CHUNK: usize = 4;
    let (mut random, mut sample) = (fastrand::Rng::with_seed(seed), Vec::new());
    let own = Vec::from_iter(chunks.0.iter().filter(|(_, chunk)| chunk.lender.is_none()));
    for _ in 0..SAMPLE / PER_CHUNK {
        let Some((high, stored)) = random.choice(&own) else { break };
        let blob = tables.store.load(stored)?;
        let chunk = AnyChunk::new(tables.layout, *high, &blob);
        for _ in 0..PER_CHUNK {
            let entry = random.usize(..chunk.len());
            let index = random.choice(chunk.indices(entry).collect::<Vec<_>>()).unwrap_or(0);
            let position = chunk.position(entry, index);
            let jumps: Vec<_> = tables.layout.board.legal_jumps(position).collect();
            sample.extend(random.choice(jumps).map(|jump| position ^ jump.mask()));
        }
    }
    random.shuffle(&mut sample);
    Ok(sample)
}
