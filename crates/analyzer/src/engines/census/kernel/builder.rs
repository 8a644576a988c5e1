//! A chunk while its leaves are being gathered.

use bytemuck::{Pod, Zeroable, must_cast_slice, must_cast_slice_mut};

use super::{chunk::Chunk, leaf::Leaf};
use crate::{
    engines::census::{layout::Key, storage::Store},
    runtime::{
        Halt,
        slab::{Blob, LINE},
    },
};

/// What one thread needs to build a chunk.
#[derive(Default)]
pub(crate) struct Workspace<K: Key, const N: usize> {
    pub builder: ChunkBuilder<K, N>,
    /// A second builder, for leaves on their way into the first.
    pub staging: ChunkBuilder<K, N>,
    /// A list of entries or slots.
    pub picks: Vec<u32>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; LINE]);

/// Leaves that can be found by key and added to. Each has a **slot**, in the order in which they came. Slot 0 is
/// padding, and unused slots are empty.
pub(crate) struct ChunkBuilder<K: Key, const N: usize> {
    index: K::Index,
    keys: Vec<K>,
    leaves: Vec<CacheLine>,
    /// The slots in use are `1..end`.
    end: usize,
}

impl<K: Key, const N: usize> Default for ChunkBuilder<K, N> {
    fn default() -> Self {
        Self { index: K::new_index(), keys: vec![K::default()], leaves: vec![CacheLine::zeroed(); 3], end: 1 }
    }
}

impl<K: Key, const N: usize> ChunkBuilder<K, N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.end - 1
    }

    /// Makes room to `add` this many leaves.
    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if self.keys.len() < self.end + more {
            self.keys.resize(self.end + more, K::default());
            self.leaves.resize(((self.end + more + 1) * N).div_ceil(LINE), CacheLine::zeroed());
        }
    }

    /// Adds `count` leaves, which `next` gives by number. It has no branch on whether a key is new.
    #[inline(always)]
    pub fn add(&mut self, count: usize, mut next: impl FnMut(usize) -> (K, Leaf<N>)) {
        self.reserve(count);
        let (keys, leaves, mut end) =
            (&mut self.keys[..], must_cast_slice_mut::<_, u64>(&mut self.leaves).as_chunks_mut::<N>().0, self.end);
        for number in 0..count {
            let (key, leaf) = next(number);
            let slot = key.claim(&mut self.index, end);
            keys[end] = key;
            end += usize::from(slot == end);
            leaves[slot] = (Leaf(leaves[slot]) | leaf).0;
        }
        self.end = end;
    }

    /// The slot with this key, or 0.
    #[inline(always)]
    pub fn slot(&self, key: K) -> usize {
        key.slot(&self.index)
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> (K, Leaf<N>) {
        (self.keys[slot], Leaf::read(must_cast_slice(&self.leaves), slot * N))
    }

    /// Replaces each leaf by `change(key, words, where the leaf starts in them)`.
    #[inline(always)]
    pub fn update(&mut self, mut change: impl FnMut(K, &[u64], usize) -> Leaf<N>) {
        let words = must_cast_slice_mut::<_, u64>(&mut self.leaves);
        for (slot, &key) in self.keys[..self.end].iter().enumerate().skip(1) {
            let leaf = change(key, words, slot * N);
            words.as_chunks_mut::<N>().0[slot] = leaf.0;
        }
    }

    pub fn clear(&mut self) {
        K::clear(&mut self.index, &self.keys[1..self.end]);
        must_cast_slice_mut::<_, u64>(&mut self.leaves)[..self.end * N].fill(0);
        self.end = 1;
    }

    #[inline(never)]
    fn sort_by_key(&self, slots: &mut [u32]) {
        slots.sort_unstable_by_key(|&slot| self.keys[slot as usize]);
    }

    /// The non-empty leaves as a [`Chunk`], if there are any, with the keys `sorted` if asked. `kept` is working space.
    #[inline(always)]
    pub fn finish(&self, store: &Store, sorted: bool, kept: &mut Vec<u32>) -> Result<Option<Blob>, Halt> {
        kept.resize(kept.len().max(self.end), 0);
        let mut count = 0;
        for slot in 1..self.end {
            kept[count] = slot as u32;
            count += usize::from(!self.get(slot).1.is_empty());
        }
        if count == 0 {
            return Ok(None);
        }
        if sorted {
            self.sort_by_key(&mut kept[..count]);
        }
        let key_words = Chunk::<K, N>::key_words(count);
        let mut blob = store.allocate(LINE + key_words + count * N + LINE)?;
        let (head, leaves) = blob.words_mut().split_at_mut(LINE + key_words);
        head[0] = count as u64;
        let keys: &mut [K] = bytemuck::cast_slice_mut(&mut head[LINE..]);
        for ((&slot, key), leaf) in kept[..count].iter().zip(keys).zip(leaves.as_chunks_mut::<N>().0) {
            (*key, Leaf(*leaf)) = self.get(slot as usize);
        }
        Ok(Some(blob))
    }
}
