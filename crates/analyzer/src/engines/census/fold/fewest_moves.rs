//! The fewest moves that lead to a position.

use std::{cell::Cell, hint::select_unpredictable};

use pegsol_core::Hole;

use super::carried::{Carried, Edge, JumpShare, ReadWord};
use crate::engines::census::storage::Arrival;

/// The fewest moves, and the holes where a game of that many can have just landed. A jump from one of those holes
/// continues the move. A game with more moves is never needed, since landing in the right hole saves only one.
///
/// ```text
/// | … a bit for each hole | score: 8 bits |      the score is 255 less the moves, so 0 is worse than any
/// ```
pub(super) struct MoveCount;

const SCORE_BITS: usize = 8;
const SCORE: u64 = (1 << SCORE_BITS) - 1;

impl MoveCount {
    #[inline(always)]
    pub fn moves(value: &[u64]) -> u8 {
        !(value[0] as u8)
    }
}

/// A hole's bit in a value of so many words. The remainder changes nothing, but tells the compiler that a value of one
/// word has all the holes in that word.
#[inline(always)]
fn bit(hole: Hole, words: usize) -> usize {
    (hole.index() + SCORE_BITS) % (64 * words)
}

impl Carried for MoveCount {
    fn width(holes: usize) -> usize {
        (SCORE_BITS + holes).div_ceil(64)
    }

    fn seed(value: &[Cell<u64>], _: JumpShare) {
        value[0].set(SCORE);
    }

    /// A better score replaces the value, an equal one adds its hole, and a worse one changes nothing.
    #[inline(always)]
    fn carry<W: ReadWord>(before: &[W], edge: Edge, value: &[Cell<u64>]) -> bool {
        let (from, to) = (bit(edge.from, before.len()), bit(edge.to, before.len()));
        let continues = before[from / 64].get() >> (from % 64) & 1;
        let score = (before[0].get() & SCORE).wrapping_add(continues).wrapping_sub(1);
        let old = value[0].get() & SCORE;
        for (number, word) in value.iter().enumerate() {
            let new = u64::from(number == to / 64) << (to % 64) | if number == 0 { score } else { 0 };
            word.set(select_unpredictable(score > old, 0, word.get()) | select_unpredictable(score < old, 0, new));
        }
        false
    }

    fn record(value: &[u64], _: JumpShare, _: u64, arrival: &mut Arrival) {
        arrival.moves = Self::moves(value);
    }
}
