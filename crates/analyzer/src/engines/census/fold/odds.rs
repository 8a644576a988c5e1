//! The chance that random play comes to a position.

use std::cell::Cell;

use super::carried::{Carried, ReadWord, Share, Step};
use crate::engines::census::{
    kernel::{Chunk, Kernel, Leaf},
    layout::Key,
    storage::Arrival,
};

/// The bits of an `f64`: the chance that random play comes here and then picks any one given jump.
pub(super) struct Odds;

impl Carried for Odds {
    type Extended<'a, W: 'a> = f64;

    fn width(_: usize) -> usize {
        1
    }

    fn seed(value: &[Cell<u64>], share: Share) {
        value[0].set(share.get().to_bits());
    }

    #[inline(always)]
    fn extend<W: ReadWord>(value: &[W], step: Step) -> f64 {
        f64::from_bits(value[0].get()) * step.target.get()
    }

    #[inline(always)]
    fn merge<W: ReadWord>(chance: f64, sum: &[Cell<u64>]) -> bool {
        sum[0].set((f64::from_bits(sum[0].get()) + chance).to_bits());
        false
    }

    fn record(value: &[u64], share: Share, copies: u64, arrival: &mut Arrival) {
        arrival.odds = f64::from_bits(value[0]) / share.get() * copies as f64;
    }
}

/// Appends each row's [`Share`].
#[inline(always)]
pub(super) fn find_shares<K: Key, const N: usize>(
    kernel: &Kernel<K, N>,
    high: u32,
    chunk: Chunk<K, N>,
    shares: &mut Vec<f64>,
) {
    let (on_rim, inside) = kernel.legal_in(high);
    let mut masks: Vec<&Leaf<N>> = Vec::new();
    for (entry, &key) in chunk.keys.iter().enumerate() {
        let everywhere = inside.iter().filter(|jump| jump.leads_to(key)).count();
        masks.clear();
        masks.extend(on_rim.iter().filter(|jump| jump.leads_to(key)).map(|jump| &jump.after[key.rim_class()]));
        chunk.leaf(entry).each(|index| {
            let jumps = everywhere + masks.iter().filter(|mask| mask.has(index)).count();
            shares.push(1.0 / jumps.max(1) as f64);
        });
    }
}
