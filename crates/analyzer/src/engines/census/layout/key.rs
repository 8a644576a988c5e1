//! The keys of a chunk's leaves, and the index that finds a leaf by its key: an array in the dense forms, and a hash
//! table in the sparse one.

use std::ops::{BitAnd, BitXor};

use bytemuck::Pod;
use rustc_hash::FxHashMap;

/// A dense key has at most this many low holes.
pub(crate) const DENSE_LOW: usize = 16;

/// What names a leaf within its chunk.
///
/// ```text
/// dense  (u32):   | 0 | rim class: 6 | low holes: 16 |
/// sparse (u128):  |            low holes             |     there is no rim
/// ```
pub(crate) trait Key:
    Pod + Default + Ord + Send + Sync + Into<u128> + BitAnd<Output = Self> + BitXor<Output = Self>
{
    const HAS_RIM: bool;
    /// Gives keys their slots, which count from 1.
    type Index: Send;

    fn narrow(key: u128) -> Self;
    fn rim_class(self) -> usize;

    fn new_index() -> Self::Index;
    /// The key's slot, or 0.
    fn slot(self, index: &Self::Index) -> usize;
    /// The key's slot, which becomes `fresh` if it had none.
    fn claim(self, index: &mut Self::Index, fresh: usize) -> usize;
    /// Empties an index that holds just `keys`.
    fn clear(index: &mut Self::Index, keys: &[Self]);
}

impl Key for u32 {
    const HAS_RIM: bool = true;
    /// The keys of one chunk have one weight, so there are at most C(16, 8) of them.
    type Index = Box<[u16; 1 << DENSE_LOW]>;

    #[inline]
    fn narrow(key: u128) -> Self {
        key as Self
    }

    #[inline(always)]
    fn rim_class(self) -> usize {
        self as usize >> DENSE_LOW
    }

    fn new_index() -> Self::Index {
        bytemuck::zeroed_box()
    }

    #[inline(always)]
    fn slot(self, index: &Self::Index) -> usize {
        index[self as u16 as usize].into()
    }

    #[inline(always)]
    fn claim(self, index: &mut Self::Index, fresh: usize) -> usize {
        let slot = &mut index[self as u16 as usize];
        *slot = std::hint::select_unpredictable(*slot == 0, fresh as u16, *slot);
        (*slot).into()
    }

    #[inline]
    fn clear(index: &mut Self::Index, keys: &[Self]) {
        keys.iter().for_each(|&key| index[key as u16 as usize] = 0);
    }
}

impl Key for u128 {
    const HAS_RIM: bool = false;
    type Index = FxHashMap<u128, u32>;

    #[inline]
    fn narrow(key: u128) -> Self {
        key
    }

    #[inline(always)]
    fn rim_class(self) -> usize {
        0
    }

    fn new_index() -> Self::Index {
        Self::Index::default()
    }

    #[inline(always)]
    fn slot(self, index: &Self::Index) -> usize {
        index.get(&self).map_or(0, |&slot| slot as usize)
    }

    #[inline(always)]
    fn claim(self, index: &mut Self::Index, fresh: usize) -> usize {
        *index.entry(self).or_insert(fresh as u32) as usize
    }

    #[inline]
    fn clear(index: &mut Self::Index, keys: &[Self]) {
        index.clear();
        // Clearing takes time in proportion to the capacity, which one large chunk must not set for all the others.
        index.shrink_to(4 * keys.len() + 256);
    }
}
