//! Functions of a word that take one table look-up for each byte.

use super::word::Word;

/// A value for each of a word's first bits, combined by one operation such as AND or a sum.
///
/// The tables come in fours, one for each byte of 32 bits, so that the loop over them is short. Whole bytes past those
/// first bits are ignored, and the rest of the last byte must be clear.
#[derive(Clone)]
pub(crate) struct Bytewise<T>(Vec<[[T; 256]; 4]>);

impl<T: Copy> Bytewise<T> {
    /// `add(value, bit, is_set)` takes one more of the `bits` into a value, beginning with `neutral`.
    pub fn new(bits: usize, neutral: T, add: impl Fn(T, usize, bool) -> T) -> Self {
        // An array literal of this size compiles to a thousand stores.
        let mut tables: Vec<[[T; 256]; 4]> =
            vec![neutral; bits.div_ceil(32) * 1024].as_chunks().0.as_chunks().0.to_vec();
        for bit in 0..bits {
            let (clear, set) = tables[bit / 32][bit / 8 % 4].split_at_mut(1 << (bit % 8));
            for (clear, set) in clear.iter_mut().zip(set) {
                (*clear, *set) = (add(*clear, bit, false), add(*clear, bit, true));
            }
        }
        Self(tables)
    }

    /// Combines the `terms` of the bits that are set, beginning with `neutral`.
    pub fn of_terms(terms: &[T], neutral: T, combine: impl Fn(T, T) -> T) -> Self {
        Self::new(terms.len(), neutral, |value, bit, is_set| if is_set { combine(value, terms[bit]) } else { value })
    }

    /// What the tables for so many bits take.
    pub fn bytes(bits: usize) -> usize {
        bits.div_ceil(32) * size_of::<[[T; 256]; 4]>()
    }

    /// Combines the values of the word's bytes, beginning with `first`.
    #[inline(always)]
    pub fn fold<W: Word>(&self, word: W, first: T, combine: impl Fn(T, T) -> T) -> T {
        let (mut value, mut bits) = (first, word.bits());
        for tables in self.0.iter().take(size_of::<W>() / 4) {
            for (table, byte) in tables.iter().zip((bits as u32).to_le_bytes()) {
                value = combine(value, table[usize::from(byte)]);
            }
            bits >>= 32;
        }
        value
    }
}

/// A map that is linear over GF(2).
#[derive(Clone)]
pub(crate) struct Linear<T>(Bytewise<T>);

impl<T: Word> Linear<T> {
    /// The map that takes bit `i` to the `i`th of `images`.
    pub fn new(images: impl IntoIterator<Item = T>) -> Self {
        Self(Bytewise::of_terms(&Vec::from_iter(images), T::default(), T::bitxor))
    }

    #[inline(always)]
    pub fn of(&self, word: impl Word) -> T {
        self.0.fold(word, T::default(), T::bitxor)
    }
}
