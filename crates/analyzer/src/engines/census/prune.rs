//! Pruning a forward sweep with pagodas that it learns as it goes.
//!
//! A position that totals less than every goal position under a pagoda is lost, so dropping it
//! loses no winning position. Which pagodas are used changes the work, never an answer.

use pegsol_core::{Pagoda, Position};
use rayon::prelude::*;

use super::{
    bytewise::Bytewise,
    kernel::Kernel,
    key::Key,
    layout::Layout,
    leaf::Leaf,
    pass::Tables,
    set::{Pile, Set},
};
use crate::{engines::pagoda_lp, runtime::Halt};

/// One linear program costs about as much as sweeping a few percent of this many leaves.
pub(super) const LEAVES_PER_PROGRAM: u64 = 300_000;
const MAX_PROGRAMS: usize = 64;
const MAX_FILTERS: usize = 24;
const SAMPLE: usize = 2048;
/// A filter is worth its time if it alone drops this share of the sample.
const WORTHWHILE: usize = SAMPLE / 200;
/// Rim totals are told apart in this many steps.
const STEPS: i64 = 32;

pub(super) struct Pruner<const N: usize> {
    goals: Vec<Position>,
    leaves_per_program: u64,
    /// Every pagoda found, with the least total of a goal.
    known: Vec<(Pagoda, i128)>,
    filters: Vec<Filter<N>>,
}

/// One pagoda, acting on leaves.
struct Filter<const N: usize> {
    pagoda: Pagoda,
    /// The least total of a goal, less the least total of a rim.
    needed: i64,
    low: Bytewise<i64>,
    least_low: i64,
    /// By rim class, then by step `s`: the rims that exceed the least total by more than `s - 1 << shift`.
    allowed: Vec<[Leaf<N>; STEPS as usize + 2]>,
    shift: u32,
}

impl<const N: usize> Filter<N> {
    fn new(layout: &Layout, pagoda: &Pagoda, goal: i128) -> Self {
        let total = |position| pagoda.total(position) as i64;
        let rim_weights = || layout.rim.holes().map(|hole| total(hole.into()));
        let (least_rim, range) =
            (rim_weights().map(|w| w.min(0)).sum::<i64>(), rim_weights().map(i64::abs).sum::<i64>());
        let shift = (0..).find(|&shift| range >> shift < STEPS).unwrap_or(0);
        let masks = |class| {
            let mut masks = [Leaf::EMPTY; STEPS as usize + 2];
            for (index, &rim) in layout.patterns(class).iter().enumerate() {
                masks[steps(total(rim) - least_rim, shift)].0[index / 64] |= 1 << (index % 64);
            }
            (0..=STEPS as usize).rev().for_each(|step| masks[step] = masks[step] | masks[step + 1]);
            masks
        };
        let lows: Vec<i64> =
            layout.key_holes[..layout.low_mask.count_ones() as usize].iter().map(|&h| total(h)).collect();
        Self {
            pagoda: pagoda.clone(),
            needed: goal as i64 - least_rim,
            low: Bytewise::new(&lows, |a, b| a + b),
            least_low: lows.iter().map(|&weight| weight.min(0)).sum(),
            allowed: (0..layout.rim_classes).map(masks).collect(),
            shift,
        }
    }
}

/// `amount` in steps, rounded up. It is monotonic, so a rim that has enough is always allowed.
#[inline(always)]
fn steps(amount: i64, shift: u32) -> usize {
    ((amount + (1 << shift) - 1) >> shift).clamp(0, STEPS + 1) as usize
}

impl<const N: usize> Pruner<N> {
    pub fn new(goals: Vec<Position>, leaves_per_program: u64) -> Self {
        Self { goals, leaves_per_program, known: Vec::new(), filters: Vec::new() }
    }

    #[inline(always)]
    pub fn prune<K: Key>(&self, kernel: &Kernel<K, N>, high: u32, pile: &mut Pile<K, N>) {
        let pegs = kernel.layout.interior(high, 0u32);
        for filter in &self.filters {
            let needed = filter.needed - filter.pagoda.total(pegs) as i64;
            if needed > filter.least_low {
                pile.update(
                    #[inline(always)]
                    |key, words, at| {
                        let step = steps(needed - filter.low.fold(key.into(), |a, b| a + b), filter.shift);
                        Leaf::read(words, at) & filter.allowed[key.rim_class()][step]
                    },
                );
            }
        }
    }

    /// Chooses the filters for what follows the finished `layer`, by trying them on a sample.
    pub fn learn<K: Key>(
        &mut self,
        kernel: &Kernel<K, N>,
        tables: &Tables,
        table: usize,
        layer: usize,
    ) -> Result<(), Halt> {
        let leaves = tables.all[table].layers.get(layer).map_or(0, |layer| layer.tally.leaves);
        let programs = ((leaves / self.leaves_per_program) as usize).min(MAX_PROGRAMS);
        if programs == 0 {
            return Ok(());
        }
        let (layout, sample) = (kernel.layout, sample(kernel, tables, table, layer)?);
        let drops = |(pagoda, goal): &(Pagoda, i128), position: Position| pagoda.total(position) < *goal;
        let survivors = sample.iter().filter(|&&position| !self.known.iter().any(|known| drops(known, position)));
        let survivors: Vec<Position> = survivors.copied().take(programs).collect();
        let found: Vec<_> =
            survivors.par_iter().filter_map(|&lost| pagoda_lp::separate(&layout.board, lost, &self.goals)).collect();
        for pagoda in found.iter().filter(|pagoda| pagoda.weights().iter().all(|weight| weight.abs() < 1 << 40)) {
            for image in layout.symmetries.iter().map(|symmetry| pagoda.mapped(symmetry)) {
                let goal = self.goals.iter().map(|&goal| image.total(goal)).min().unwrap_or(0);
                self.known.push((image, goal));
            }
        }

        // Greedy set cover. Pagodas that drop nothing here are forgotten.
        let dropped =
            |known: &(Pagoda, i128)| sample.iter().map(|&position| drops(known, position)).collect::<Vec<_>>();
        let dropped: Vec<Vec<bool>> = self.known.par_iter().map(dropped).collect();
        let mut left: Vec<usize> = (0..sample.len()).collect();
        let mut chosen = Vec::new();
        while chosen.len() < MAX_FILTERS {
            let gains = dropped.iter().map(|dropped| left.iter().filter(|&&at| dropped[at]).count()).zip(0..);
            let Some((_, best)) = gains.max().filter(|best: &(usize, usize)| best.0 >= WORTHWHILE) else { break };
            left.retain(|&at| !dropped[best][at]);
            chosen.push(best);
        }
        self.filters = chosen.par_iter().map(|&at| Filter::new(layout, &self.known[at].0, self.known[at].1)).collect();
        let mut useful = dropped.iter().map(|dropped| dropped.contains(&true));
        self.known.retain(|_| useful.next().unwrap_or(false));
        Ok(())
    }
}

/// Positions that one random jump makes from random leaves of a layer.
fn sample<K: Key, const N: usize>(
    kernel: &Kernel<K, N>,
    tables: &Tables,
    table: usize,
    layer: usize,
) -> Result<Vec<Position>, Halt> {
    const PER_CHUNK: usize = 4;
    let (layout, chunks) = (kernel.layout, &tables.all[table].layers[layer].chunks.0);
    let (mut random, mut sample) = (fastrand::Rng::with_seed(layer as u64), Vec::new());
    for _ in 0..SAMPLE / PER_CHUNK {
        let Some((high, cell)) = random.choice(chunks) else { break };
        let blob = tables.store.load(cell)?;
        let set = Set::<K, N>::of(&blob);
        for _ in 0..PER_CHUNK {
            let (entry, mut rims) = (random.usize(..set.keys.len()), Vec::new());
            let key = set.keys[entry];
            set.leaf(entry).each(|index| rims.push(layout.patterns(key.rim_class())[index]));
            let position = layout.interior(*high, key) | random.choice(rims).unwrap_or_default();
            let jumps: Vec<_> = layout.board.legal_jumps(position).collect();
            sample.extend(random.choice(jumps).map(|jump| position ^ jump.mask()));
        }
    }
    random.shuffle(&mut sample);
    Ok(sample)
}
