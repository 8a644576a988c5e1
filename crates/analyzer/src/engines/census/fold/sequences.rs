//! The number of jump sequences that lead to a position. At a goal, that is its solutions.

use std::cell::Cell;

use super::carried::{Carried, Edge, JumpShare, ReadWord};
use crate::{engines::census::storage::Arrival, model::Count};

/// 64-bit digits, the least significant first. A chunk has as many as its largest count needs.
pub(super) struct Sequences;

impl Carried for Sequences {
    fn width(_: usize) -> usize {
        1
    }

    fn seed(value: &[Cell<u64>], _: JumpShare) {
        value[0].set(1);
    }

    #[inline(always)]
    fn carry<W: ReadWord>(term: &[W], _: Edge, sum: &[Cell<u64>]) -> bool {
        let mut carry = false;
        for (digit, sum) in sum.iter().enumerate() {
            let total;
            (total, carry) = sum.get().carrying_add(term.get(digit).map_or(0, W::get), carry);
            sum.set(total);
        }
        carry
    }

    fn record(value: &[u64], _: JumpShare, copies: u64, arrival: &mut Arrival) {
        arrival.sequences = Count::from_limbs(value, copies);
    }
}
