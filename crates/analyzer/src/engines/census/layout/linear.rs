//! Functions of a bit string that combine one term for each set bit, by a lookup for each byte.

use std::ops::BitXor;

#[derive(Clone)]
pub(crate) struct Bytewise<T>(Vec<[T; 256]>);

impl<T: Copy + Default> Bytewise<T> {
    /// `terms[i]` belongs to bit `i`. `combine` must be associative and commutative.
    pub fn new(terms: &[T], combine: impl Fn(T, T) -> T) -> Self {
        let table = |terms: &[T]| {
            let mut table = [T::default(); 256];
            for byte in 1..256usize {
                let term = terms.get(byte.trailing_zeros() as usize).copied().unwrap_or_default();
                table[byte] = combine(table[byte & (byte - 1)], term);
            }
            table
        };
        Self(terms.chunks(8).map(table).collect())
    }

    /// `combine` must be the one given to `new`.
    #[inline(always)]
    pub fn fold(&self, mut bits: u128, combine: impl Fn(T, T) -> T) -> T {
        let mut total = T::default();
        for table in &self.0 {
            total = combine(total, table[bits as u8 as usize]);
            bits >>= 8;
        }
        total
    }
}

/// A map that is linear over GF(2).
#[derive(Clone)]
pub(crate) struct Linear<T>(Bytewise<T>);

impl<T: Copy + Default + BitXor<Output = T>> Linear<T> {
    /// The map that takes bit `i` to the `i`th of `images`.
    pub fn new(images: impl IntoIterator<Item = T>) -> Self {
        Self(Bytewise::new(&images.into_iter().collect::<Vec<_>>(), T::bitxor))
    }

    #[inline(always)]
    pub fn of(&self, bits: impl Into<u128>) -> T {
        self.0.fold(bits.into(), T::bitxor)
    }
}
