//! A leaf: one bit for each rim pattern that can stand beside one interior pattern.

use std::ops::{BitAnd, BitOr, Not};

/// A set of up to `64 * N` rim patterns. Pattern `i` is bit `i % 64` of word `i / 64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Leaf<const N: usize>(pub [u64; N]);

impl<const N: usize> Leaf<N> {
    pub const EMPTY: Self = Self([0; N]);

    /// The leaf with just these patterns.
    pub fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        let mut leaf = Self::EMPTY;
        indices.into_iter().for_each(|index| leaf.0[index / 64] |= 1 << (index % 64));
        leaf
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Visits the patterns in order.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize)) {
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(word * 64 + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(u64) -> u64) -> Self {
        self.zip(self, |word, _| change(word))
    }

    /// A plain loop, because the compiler does not always inline `array::from_fn` into a large kernel.
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        for i in 0..N {
            self.0[i] = combine(self.0[i], other.0[i]);
        }
        self
    }

    /// The complements of the patterns: every bit of each index is flipped, in a leaf that uses `index_bits` of them.
    #[inline(always)]
    pub fn complemented(self, index_bits: usize) -> Self {
        let (last_word, unused) = (((1 << index_bits) - 1) / 64, 64 - (1 << index_bits.min(6)));
        let mut words = self.0;
        for (i, word) in words.iter_mut().enumerate() {
            *word = self.0[(i ^ last_word) % N];
        }
        Self(words).map(|word| word.reverse_bits() >> unused)
    }
}

impl<const N: usize> BitAnd for Leaf<N> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, |a, b| a & b)
    }
}

impl<const N: usize> BitOr for Leaf<N> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, |a, b| a | b)
    }
}

impl<const N: usize> Not for Leaf<N> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self.map(|word| !word)
    }
}
