//! A leaf: one bit for each rim pattern that can stand beside one interior pattern.

use std::ops::{BitAnd, BitOr, Not};

/// A set of up to `64 * N` rim patterns. Pattern `i` is bit `i % 64` of word `i / 64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Leaf<const N: usize>(pub [u64; N]);

impl<const N: usize> Leaf<N> {
    pub const EMPTY: Self = Self([0; N]);

    pub fn of(indices: impl IntoIterator<Item = usize>) -> Self {
        let mut leaf = Self::EMPTY;
        indices.into_iter().for_each(|index| leaf.0[index / 64] |= 1 << (index % 64));
        leaf
    }

    /// The `N` words from `at` on.
    #[inline(always)]
    pub fn read(words: &[u64], at: usize) -> Self {
        Self(*words[at..].first_chunk().expect("leaves are padded"))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn has(&self, index: usize) -> bool {
        self.0[index / 64 % N] >> (index % 64) & 1 == 1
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

    /// Flips every bit of each index, in a leaf that uses `index_bits` of them.
    #[inline(always)]
    pub fn reversed(self, index_bits: usize) -> Self {
        let (last_word, unused) = (((1 << index_bits) - 1) / 64, 64 - (1 << index_bits.min(6)));
        let mut words = self.0;
        for (i, word) in words.iter_mut().enumerate() {
            *word = self.0[(i ^ last_word) % N];
        }
        Self(words).map(|word| word.reverse_bits() >> unused)
    }

    /// Exchanges patterns `i` and `i ^ 1 << BIT` wherever `mask` has both.
    #[inline(always)]
    fn exchange<const BIT: usize>(self, mask: &Self) -> Self {
        let mut words = self.0;
        for (i, word) in words.iter_mut().enumerate() {
            *word ^= if BIT < 6 {
                let differ = (*word ^ *word >> (1 << BIT)) & mask.0[i];
                differ | differ << (1 << BIT)
            } else {
                (*word ^ self.0[(i ^ (1 << BIT >> 6)) % N]) & mask.0[i]
            };
        }
        Self(words)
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

/// Any permutation of a leaf's bits, as a Beneš network: stages of masked exchanges along index
/// bits 0, 1, … up to the top one, and down again.
pub(super) struct Shuffle<const N: usize> {
    up: [Leaf<N>; 9],
    down: [Leaf<N>; 9],
    /// A bit for each stage on the way up that does anything. Symmetries leave several idle.
    busy: u32,
}

impl<const N: usize> Shuffle<N> {
    const BITS: usize = 6 + N.ilog2() as usize;

    /// The shuffle that moves bit `i` to `image[i]`. Bits past the end of `image` stay.
    pub fn new(image: &[u16]) -> Self {
        let mut shuffle = Self { up: [Leaf::EMPTY; 9], down: [Leaf::EMPTY; 9], busy: 0 };
        let mut target: Vec<usize> = (0..64 * N).map(|i| image.get(i).map_or(i, |&to| to.into())).collect();
        let (mut source, mut inner) = (target.clone(), target.clone());
        for bit in 0..Self::BITS {
            let step = 1 << bit;
            target.iter().enumerate().for_each(|(from, &to)| source[to] = from);
            // The inner stages keep `bit`. So two bits that enter side by side must take different
            // halves, and so must two that leave side by side: follow each cycle of these ties.
            let mut in_high_half = vec![None; 64 * N];
            for first in 0..64 * N {
                let mut from = first;
                while in_high_half[from].is_none() {
                    (in_high_half[from], in_high_half[from ^ step]) = (Some(false), Some(true));
                    from = source[target[from ^ step] ^ step];
                }
            }
            for (from, &to) in target.iter().enumerate() {
                let half = if in_high_half[from] == Some(true) { step } else { 0 };
                for (stage, at) in [(&mut shuffle.up[bit], from), (&mut shuffle.down[bit], to)] {
                    // Within a word, `exchange` wants only the lower bit of each pair.
                    let marked = at & step != half && (bit >= 6 || at & step == 0);
                    stage.0[at / 64] |= u64::from(marked) << (at % 64);
                }
                inner[from & !step | half] = to & !step | half;
            }
            target.copy_from_slice(&inner);
            shuffle.busy |= u32::from(!shuffle.up[bit].is_empty()) << bit;
        }
        shuffle
    }

    #[inline(always)]
    pub fn apply(&self, mut leaf: Leaf<N>) -> Leaf<N> {
        macro_rules! stages {
            ($masks:ident, $busy:expr; $($bit:literal)*) => {$(
                if $bit < Self::BITS && $busy >> $bit & 1 == 1 {
                    leaf = leaf.exchange::<$bit>(&self.$masks[$bit]);
                }
            )*};
        }
        stages!(up, self.busy; 0 1 2 3 4 5 6 7 8);
        stages!(down, u32::MAX; 8 7 6 5 4 3 2 1 0);
        leaf
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves_every_bit<const N: usize>(bits: u16) {
        let mut image: Vec<u16> = (0..bits).collect();
        fastrand::Rng::with_seed(bits.into()).shuffle(&mut image);
        let shuffle = Shuffle::<N>::new(&image);
        for (from, &to) in image.iter().enumerate() {
            assert_eq!(shuffle.apply(Leaf::of([from])), Leaf::of([to.into()]));
            assert_eq!(Leaf::<N>::of([from]).reversed(bits.ilog2() as usize), Leaf::of([usize::from(bits) - 1 - from]));
        }
    }

    #[test]
    fn shuffles_and_reversals_move_every_bit() {
        moves_every_bit::<1>(16);
        moves_every_bit::<1>(64);
        moves_every_bit::<8>(256);
        moves_every_bit::<8>(512);
    }
}
