//! A chunk's values, side by side in a row for each position.
//!
//! ```text
//! | header: 1 line | ranks: a u32 for each word of the leaves | rows |
//! ```
//!
//! The header has the words of ranks, the number of rows, and the [`Widths`]. A word's **rank** is the number of
//! positions before it, so a position's row is its word's rank plus the bits below it.

use std::{cell::Cell, ops::Range};

use pegsol_core::Hole;

use super::{
    carried::{Carried, Edge, JumpShare, ReadWord},
    edges::{EDGES_AHEAD, Edges},
    fewest_moves::MoveCount,
    odds::Odds,
    sequences::Sequences,
};
use crate::{
    engines::census::storage::{Arrival, Store},
    model::Measure,
    runtime::{
        Halt,
        simd::{Simd, prefetch},
        slab::{Blob, LINE},
    },
};

/// The measure that each value in a row is for. Checkpoints depend on the order, so new ones go at the end.
const MEASURES: [Measure; 3] = [Measure::Solutions, Measure::Shortest, Measure::Odds];

/// Repeats `$body` for each [`Carried`] type, with its place in a row.
macro_rules! each_carried {
    (|$C:ident, $place:ident| $body:expr) => {
        each_carried!($C, $place, $body; Sequences = 0, MoveCount = 1, Odds = 2)
    };
    ($C:ident, $place:ident, $body:expr; $($type:ty = $number:literal),+) => {$({
        type $C = $type;
        let $place: usize = $number;
        $body;
    })+};
}

/// The words of each value in a row; 0 for one that is not carried.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Widths([usize; MEASURES.len()]);

impl Widths {
    /// For the measures that are `wanted`, on a board of so many holes.
    pub fn new(wanted: impl Fn(Measure) -> bool, holes: usize) -> Self {
        let mut widths = Self::default();
        each_carried!(|C, place| widths.0[place] = if wanted(MEASURES[place]) { C::width(holes) } else { 0 });
        widths
    }

    #[inline(always)]
    pub const fn total(self) -> usize {
        let (mut total, mut place) = (0, 0);
        while place < MEASURES.len() {
            (total, place) = (total + self.0[place], place + 1);
        }
        total
    }

    /// Where a measure's value is in a row, if it is carried.
    #[inline]
    pub(super) fn of(self, measure: Measure) -> Option<Range<usize>> {
        MEASURES.iter().position(|&other| other == measure).and_then(|place| self.at(place))
    }

    #[inline(always)]
    fn at(self, place: usize) -> Option<Range<usize>> {
        let first: usize = self.0[..place].iter().sum();
        (self.0[place] > 0).then_some(first..first + self.0[place])
    }
}

/// A value did not fit. The chunk must be filled again with these widths.
pub(super) struct Overflow(pub Widths);

pub(super) struct ValueRows<'a, W> {
    pub widths: Widths,
    pub ranks: &'a [u32],
    words: &'a [W],
}

/// Room for the rows of the positions in `leaves`, with the ranks filled in.
#[inline(always)]
pub(super) fn allocate(store: &Store, leaves: &[u64], widths: Widths) -> Result<Blob, Halt> {
    let rows: usize = leaves.iter().map(|word| word.count_ones() as usize).sum();
    let rank_words = leaves.len().div_ceil(2).next_multiple_of(LINE);
    let mut blob = store.allocate(LINE + rank_words + rows * widths.total())?;
    blob.words_mut().fill(0);
    let (header, rest) = blob.words_mut().split_at_mut(LINE);
    for (word, figure) in header.iter_mut().zip([rank_words, rows].into_iter().chain(widths.0)) {
        *word = figure as u64;
    }
    let mut rank = 0;
    for (slot, word) in bytemuck::cast_slice_mut::<_, u32>(rest).iter_mut().zip(leaves) {
        (*slot, rank) = (rank, rank + word.count_ones());
    }
    Ok(blob)
}

impl<'a, W: ReadWord> ValueRows<'a, W> {
    /// `head` is the header and the ranks.
    #[inline]
    fn new(head: &'a [u64], words: &'a [W]) -> Self {
        let widths = Widths(std::array::from_fn(|place| head[2 + place] as usize));
        Self { widths, ranks: bytemuck::cast_slice(&head[LINE..]), words: &words[..head[1] as usize * widths.total()] }
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &'a [W] {
        let first = row * self.widths.total();
        &self.words[first..first + self.widths.total()]
    }
}

impl<'a> ValueRows<'a, u64> {
    #[inline]
    pub fn of(blob: &'a Blob) -> Self {
        let (head, words) = blob.words().split_at(LINE + blob.words()[0] as usize);
        Self::new(head, words)
    }

    /// What was carried to a row, of which there are so many `copies`.
    pub fn arrival(&self, row: usize, shares: &[f64], copies: u64) -> Arrival {
        let (mut arrival, share) = (Arrival::default(), JumpShare { by_row: shares, row });
        each_carried!(|C, place| if let Some(value) = self.widths.at(place) {
            C::record(&self.row(row)[value], share, copies, &mut arrival);
        });
        arrival
    }

    /// A byte for each row with its fewest moves, if those are carried.
    pub fn fewest_moves(&self, store: &Store) -> Result<Option<Blob>, Halt> {
        let Some(value) = self.widths.of(Measure::Shortest) else { return Ok(None) };
        let rows = self.words.chunks_exact(self.widths.total());
        let mut blob = store.allocate_moves(rows.len().div_ceil(8))?;
        blob.bytes_mut()[rows.len()..].fill(0);
        for (byte, row) in blob.bytes_mut().iter_mut().zip(rows) {
            *byte = MoveCount::moves(&row[value.start..]);
        }
        Ok(Some(blob))
    }
}

impl<'a> ValueRows<'a, Cell<u64>> {
    #[inline]
    pub fn filling(blob: &'a mut Blob) -> Self {
        let head = LINE + blob.words()[0] as usize;
        let (head, words) = blob.words_mut().split_at_mut(head);
        Self::new(head, Cell::from_mut(words).as_slice_of_cells())
    }

    /// Makes `row` the start.
    pub fn seed(&self, row: usize, shares: &[f64]) {
        each_carried!(|C, place| if let Some(value) = self.widths.at(place) {
            C::seed(&self.row(row)[value], JumpShare { by_row: shares, row });
        });
    }

    /// Carries `source`'s values along `edges`, which all make one jump between these `holes`; see [`Edge`].
    pub fn carry<W: ReadWord>(
        &self,
        simd: Simd,
        source: &ValueRows<W>,
        edges: Edges,
        holes: (Hole, Hole),
        shares: &[f64],
    ) -> Result<(), Overflow> {
        // Literal widths let the compiler unroll the loop, which makes it about three times as fast. Each case gets a
        // function, and so all the registers.
        macro_rules! unrolled {
            ($($narrow:expr => $wide:expr),*) => {$(
                if source.widths == Widths($narrow) && self.widths == Widths($wide) {
                    let before = source.words.as_chunks::<{ Widths($narrow).total() }>().0;
                    let after = self.words.as_chunks::<{ Widths($wide).total() }>().0;
                    return simd.run_scalar(
                        #[inline(always)]
                        move |_| {
                            let rows = |from: usize, to: usize| (&before[from][..], &after[to][..]);
                            let fetch = |row| prefetch(before, row);
                            carry_rows([Widths($narrow), Widths($wide)], rows, fetch, edges, holes, shares)
                        },
                    );
                }
            )*};
        }
        macro_rules! with_counts_of_up_to_two_digits {
            ($([$($other:literal),*]),*) => {$(
                unrolled!([1, $($other),*] => [1, $($other),*], [1, $($other),*] => [2, $($other),*]);
                unrolled!([2, $($other),*] => [2, $($other),*]);
            )*};
        }
        with_counts_of_up_to_two_digits!([1, 0], [1, 1], [0, 0], [0, 1]);
        unrolled!([0, 1, 0] => [0, 1, 0], [0, 1, 1] => [0, 1, 1], [0, 0, 1] => [0, 0, 1]);
        let needed = Widths(std::array::from_fn(|place| self.widths.0[place].max(source.widths.0[place])));
        if needed != self.widths {
            return Err(Overflow(needed));
        }
        let fetch = |row: usize| prefetch(source.words, row * source.widths.total());
        carry_rows([source.widths, needed], |from, to| (source.row(from), self.row(to)), fetch, edges, holes, shares)
    }
}

/// `rows` gives the two ends of an edge, and `fetch` prefetches the first. Its values must be no wider than the second's.
#[inline(always)]
fn carry_rows<'a, W: ReadWord + 'a>(
    [narrow, wide]: [Widths; 2],
    rows: impl Fn(usize, usize) -> (&'a [W], &'a [Cell<u64>]),
    fetch: impl Fn(usize),
    edges: Edges,
    (from, to): (Hole, Hole),
    shares: &[f64],
) -> Result<(), Overflow> {
    let mut overflowed = [false; MEASURES.len()];
    edges.from.iter().take(EDGES_AHEAD).step_by(2).for_each(|&row| fetch(row as usize));
    for ((&before, &row), &later) in edges.from.iter().zip(edges.to).zip(edges.later) {
        fetch(later as usize);
        let (before, after) = rows(before as usize, row as usize);
        let edge = Edge { from, to, target: JumpShare { by_row: shares, row: row as usize } };
        each_carried!(|C, place| if let (Some(old), Some(new)) = (narrow.at(place), wide.at(place)) {
            overflowed[place] |= C::carry(&before[old], edge, &after[new]);
        });
    }
    let needed = Widths(std::array::from_fn(|place| wide.0[place] + usize::from(overflowed[place])));
    if overflowed.contains(&true) { Err(Overflow(needed)) } else { Ok(()) }
}
