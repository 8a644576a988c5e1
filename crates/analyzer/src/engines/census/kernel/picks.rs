//! Listing the keys that match a pattern.

use crate::{engines::census::layout::LeafKey, runtime::simd::Simd};

/// Numbers are listed from this many candidates at a time.
const BLOCK: usize = 16;

/// A list of numbers that is written without a branch on any of them.
#[derive(Default)]
pub(crate) struct Picks {
    /// Longer than the list, since whole blocks are written.
    room: Vec<u32>,
    len: usize,
}

impl Picks {
    #[inline(always)]
    pub fn get(&self) -> &[u32] {
        &self.room[..self.len]
    }

    /// Each number, with the one so many places later. Past the end, that may be anything.
    #[inline(always)]
    pub fn with_later(&self, places: usize) -> impl ExactSizeIterator<Item = (usize, usize)> {
        let later = &self.room[places.min(self.room.len() - self.len)..];
        self.get().iter().zip(later).map(|(&number, &later)| (number as usize, later as usize))
    }

    /// Lists the places of the keys that have just the bits `wanted` of those in `mask`.
    #[inline(never)]
    pub fn list<K: LeafKey>(&mut self, simd: Simd, keys: &[K], mask: K, wanted: K) {
        simd.run_scalar(
            #[inline(always)]
            |simd| self.list_keys(simd, keys, mask, wanted),
        );
    }

    /// The same within a kernel.
    #[inline(always)]
    pub fn list_keys<K: LeafKey>(&mut self, simd: Simd, keys: &[K], mask: K, wanted: K) {
        let (blocks, rest) = keys.as_chunks::<BLOCK>();
        if self.room.len() < keys.len() + 2 * BLOCK {
            self.room.resize(keys.len() + 2 * BLOCK, 0);
        }
        let (room, mut len) = (&mut self.room[..], 0);
        for (number, block) in blocks.iter().enumerate() {
            let bits = match bytemuck::try_cast_ref(block) {
                Ok(dense) => simd.matching(dense, mask.bits() as u32, wanted.bits() as u32),
                Err(_) => (0..BLOCK).fold(0, |bits, at| bits | u16::from(block[at] & mask == wanted) << at),
            };
            let list = room[len..].first_chunk_mut().expect("there is room for a whole block");
            simd.list_bits(bits, (number * BLOCK) as u32, list);
            len += bits.count_ones() as usize;
        }
        for (at, &key) in (keys.len() - rest.len()..).zip(rest) {
            room[len] = at as u32;
            len += usize::from(key & mask == wanted);
        }
        self.len = len;
    }
}
