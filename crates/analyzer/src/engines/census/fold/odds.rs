//! The chance that random play comes to a position.

use std::cell::Cell;

use pegsol_core::{Jump, Position};

use super::carried::{Carried, Edge, JumpShare, ReadWord};
use crate::{
    engines::census::{
        kernel::{Chunk, Kernel},
        layout::{Layout, LeafKey},
        storage::Arrival,
    },
    rules::Direction::Backward,
};

/// The bits of an `f64`: the chance that random play comes here and then picks any one given jump.
pub(super) struct Odds;

impl Carried for Odds {
    fn width(_: usize) -> usize {
        1
    }

    fn seed(value: &[Cell<u64>], share: JumpShare) {
        value[0].set(share.get().to_bits());
    }

    #[inline(always)]
    fn carry<W: ReadWord>(before: &[W], edge: Edge, sum: &[Cell<u64>]) -> bool {
        let chance = f64::from_bits(before[0].get()) * edge.target.get();
        sum[0].set((f64::from_bits(sum[0].get()) + chance).to_bits());
        false
    }

    fn record(value: &[u64], share: JumpShare, copies: u64, arrival: &mut Arrival) {
        arrival.odds = f64::from_bits(value[0]) / share.get() * copies as f64;
    }
}

/// Counts the legal jumps of positions. A jump is legal if the rim allows it and the other holes do.
pub(super) struct JumpCounter {
    /// The words of a set of jumps.
    words: usize,
    /// By rim class, then by index: the jumps that the rim allows.
    allowed: Vec<Vec<u64>>,
}

impl JumpCounter {
    pub fn new(layout: &Layout) -> Self {
        let (rim, jumps) = (&layout.rim, layout.board.jumps());
        let allowed = |&pattern: &Position| {
            let allows = move |jump: &Jump| pattern & jump.mask() == rim.holes & Backward.pegs_after(*jump);
            jumps
                .chunks(64)
                .map(move |jumps| jumps.iter().rev().fold(0, |set, jump| set << 1 | u64::from(allows(jump))))
        };
        let of_class = |class| rim.patterns(class).iter().flat_map(allowed).collect();
        Self { words: jumps.len().div_ceil(64), allowed: (0..rim.class_count()).map(of_class).collect() }
    }

    /// Appends each row's [`JumpShare`].
    #[inline(always)]
    pub fn find_shares<K: LeafKey, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        (high, chunk): (u32, Chunk<K, N>),
        shares: &mut Vec<f64>,
    ) {
        let (in_chunk, mut in_leaf) = (kernel.legal_in(high).collect::<Vec<_>>(), vec![0; self.words]);
        for (entry, &key) in chunk.keys.iter().enumerate() {
            in_leaf.fill(0);
            for &(number, jump) in &in_chunk {
                in_leaf[number / 64] |= u64::from(jump.leads_to(key)) << (number % 64);
            }
            let on_rim = &self.allowed[key.rim_class()][..];
            chunk.leaf(entry).each(
                #[inline(always)]
                |index| {
                    let legal = in_leaf.iter().zip(&on_rim[index * self.words..]).map(|(a, b)| (a & b).count_ones());
                    shares.push(1.0 / f64::from(legal.sum::<u32>().max(1)));
                },
            );
        }
    }
}
