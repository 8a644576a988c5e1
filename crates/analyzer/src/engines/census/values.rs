//! The values that a fold carries along jumps, side by side for each position.
//!
//! ```text
//! | header: 1 line | ranks: a u32 for each leaf word | rows: ways, trail, odds |
//! ```
//!
//! A position's row is its number in the chunk: its word's rank plus the bits below it.

use std::cell::Cell;

use pegsol_core::Hole;

use super::{edges::Edge, plan::Asked, store::Store, table::Part};
use crate::runtime::simd::prefetch;
use crate::runtime::slab::{Blob, LINE};
use crate::{
    model::{Count, Measure},
    runtime::Halt,
};

/// Words in a row for each measure; 0 if the measure was not asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Widths {
    /// Jump sequences that lead here, in 64-bit digits. A chunk gets another digit when it overflows.
    pub ways: usize,
    /// The low byte is 255 less the fewest moves that lead here. Then comes a bit for each hole:
    /// whether such a line can have just landed there, so that a jump from it is no new move.
    pub trail: usize,
    /// The bits of an `f64`: the chance that random play comes here and then picks a given jump.
    pub odds: usize,
}

impl Widths {
    pub fn of(asked: &Asked, holes: usize) -> Self {
        let wanted = |measure| usize::from(asked.wants(measure));
        let trail = wanted(Measure::Shortest) * (8 + holes).div_ceil(64);
        Self { ways: wanted(Measure::Solutions), trail, odds: wanted(Measure::Odds) }
    }

    #[inline(always)]
    pub fn total(self) -> usize {
        self.ways + self.trail + self.odds
    }
}

/// A word of a finished chunk, or of the one being filled.
pub(super) trait Word {
    fn get(&self) -> u64;
}

impl Word for u64 {
    #[inline(always)]
    fn get(&self) -> u64 {
        *self
    }
}

impl Word for Cell<u64> {
    #[inline(always)]
    fn get(&self) -> u64 {
        Cell::get(self)
    }
}

pub(super) struct Values<'a, W> {
    pub widths: Widths,
    pub ranks: &'a [u32],
    rows: &'a [W],
}

/// Room for the values of the positions in `leaves`, with the ranks filled in.
#[inline(always)]
pub(super) fn allocate(store: &Store, leaves: &[u64], widths: Widths) -> Result<Blob, Halt> {
    let rows: usize = leaves.iter().map(|word| word.count_ones() as usize).sum();
    let rank_words = leaves.len().div_ceil(2).next_multiple_of(LINE);
    let mut blob = store.allocate(Part::Data, LINE + rank_words + rows * widths.total())?;
    let (header, rest) = blob.words_mut().split_at_mut(LINE);
    header[..5].copy_from_slice(&[rank_words, rows, widths.ways, widths.trail, widths.odds].map(|n| n as u64));
    let mut rank = 0;
    for (slot, word) in bytemuck::cast_slice_mut::<_, u32>(rest).iter_mut().zip(leaves) {
        (*slot, rank) = (rank, rank + word.count_ones());
    }
    Ok(blob)
}

impl<'a> Values<'a, u64> {
    pub fn of(blob: &'a Blob) -> Self {
        let (head, rows) = blob.words().split_at(LINE + blob.words()[0] as usize);
        Self::new(head, rows)
    }
}

impl<'a, W: Word> Values<'a, W> {
    fn new(head: &'a [u64], rows: &'a [W]) -> Self {
        let [count, ways, trail, odds] = [1, 2, 3, 4].map(|field| head[field] as usize);
        let widths = Widths { ways, trail, odds };
        Self { widths, ranks: bytemuck::cast_slice(&head[LINE..]), rows: &rows[..count * widths.total()] }
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[W] {
        let first = row * self.widths.total();
        &self.rows[first..first + self.widths.total()]
    }

    #[inline(always)]
    pub fn prefetcher(&self) -> impl Fn(usize) {
        let (rows, width) = (self.rows, self.widths.total());
        move |row| prefetch(rows, row * width)
    }

    /// So many copies of a row's ways.
    pub fn ways(&self, row: usize, copies: u64) -> Count {
        Count::from_limbs(&self.row(row)[..self.widths.ways].iter().map(W::get).collect::<Vec<_>>(), copies)
    }

    pub fn len(&self) -> usize {
        self.rows.len() / self.widths.total()
    }

    /// A row's fewest moves, which must be among the measures.
    #[inline(always)]
    pub fn moves(&self, row: usize) -> u8 {
        !(self.row(row)[self.widths.ways].get() as u8)
    }

    /// A row's odds, which must be among the measures.
    pub fn odds(&self, row: usize) -> f64 {
        f64::from_bits(self.row(row)[self.widths.ways + self.widths.trail].get())
    }
}

impl<'a> Values<'a, Cell<u64>> {
    pub fn filling(blob: &'a mut Blob) -> Self {
        let head = LINE + blob.words()[0] as usize;
        let (head, rows) = blob.words_mut().split_at_mut(head);
        Self::new(head, Cell::from_mut(rows).as_slice_of_cells())
    }

    /// Makes `row` the start. `shares` has, for each row, the chance of each of its jumps.
    pub fn seed(&self, row: usize, shares: &[f64]) {
        let Widths { ways, trail, odds } = self.widths;
        let share = shares.get(row).map_or(0, |share| share.to_bits());
        for (at, width, first) in [(0, ways, 1), (ways, trail, 255), (ways + trail, odds, share)] {
            if width > 0 {
                self.row(row)[at].set(first);
            }
        }
    }

    /// Carries `source`'s values along `edges`, which all make one jump: out of the first hole as
    /// the source sees it, and into the second as this chunk does. Returns whether the ways overflowed.
    ///
    /// The source's ways must be no wider than this chunk's.
    #[inline(never)]
    pub fn carry<W: Word>(&self, source: &Values<W>, edges: &[Edge], holes: (Hole, Hole), shares: &[f64]) -> bool {
        // Literal widths let the compiler unroll the common cases.
        macro_rules! unrolled {
            ($(($ways:literal, $trail:literal, $odds:literal)),*) => {$(
                let widths = Widths { ways: $ways, trail: $trail, odds: $odds };
                if source.widths == widths && self.widths == widths {
                    return Values { widths, ..*self }.carry_any(Values { widths, ..*source }, edges, holes, shares);
                }
            )*};
        }
        unrolled!((1, 1, 0), (1, 1, 1), (1, 0, 0), (0, 1, 0), (2, 1, 0), (2, 1, 1));
        self.carry_any(Values { ..*source }, edges, holes, shares)
    }

    #[inline(always)]
    fn carry_any<W: Word>(&self, source: Values<W>, edges: &[Edge], (from, to): (Hole, Hole), shares: &[f64]) -> bool {
        let (narrow, wide) = (source.widths, self.widths);
        // The remainder changes nothing, but tells the compiler which word a hole is in.
        let bit = |hole: Hole| (hole.index() + 8) % (64 * wide.trail.max(1));
        let (from, to, mut overflowed) = (bit(from), bit(to), false);
        for edge in edges {
            let (before, after) = (source.row(edge.from as usize), self.row(edge.to as usize));
            let ((ways, before), (sum, after)) = (before.split_at(narrow.ways), after.split_at(wide.ways));
            overflowed |= add(ways, sum);
            if wide.trail > 0 {
                extend_trail(&before[..wide.trail], &after[..wide.trail], from, to);
            }
            if wide.odds > 0 {
                let (chance, sum) = (f64::from_bits(before[wide.trail].get()), &after[wide.trail]);
                sum.set((f64::from_bits(sum.get()) + chance * shares[edge.to as usize]).to_bits());
            }
        }
        overflowed
    }
}

/// Returns whether the sum overflowed.
#[inline(always)]
fn add<W: Word>(term: &[W], sum: &[Cell<u64>]) -> bool {
    let mut carry = false;
    for (digit, sum) in sum.iter().enumerate() {
        let total;
        (total, carry) = sum.get().carrying_add(term.get(digit).map_or(0, W::get), carry);
        sum.set(total);
    }
    carry
}

/// A line with more than the fewest moves is never needed: landing in the right hole saves only one.
#[inline(always)]
fn extend_trail<W: Word>(before: &[W], trail: &[Cell<u64>], from: usize, to: usize) {
    let continues = before[from / 64].get() >> (from % 64) & 1;
    let (new, old) = ((before[0].get() & 255).wrapping_add(continues).wrapping_sub(1), trail[0].get() & 255);
    // Masks by subtraction: the compiler turns any form of comparison here into a branch that cannot be predicted.
    let gain = new.wrapping_sub(old) as i64;
    let (keep, take) = (((gain - 1) >> 8) as u64, !(gain >> 8) as u64);
    for (number, word) in trail.iter().enumerate() {
        let offered = u64::from(number == to / 64) << (to % 64) | if number == 0 { new } else { 0 };
        word.set(word.get() & keep | offered & take);
    }
}
