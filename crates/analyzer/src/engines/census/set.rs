//! The leaves of one chunk: as stored, and while they are being gathered.

use bytemuck::{Pod, Zeroable, must_cast_slice, must_cast_slice_mut};

use super::{key::Key, leaf::Leaf, store::Store, table::Part};
use crate::runtime::Halt;
use crate::runtime::simd::prefetch;
use crate::runtime::slab::{Blob, LINE};

/// How many leaves ahead of their use to prefetch.
pub(super) const AHEAD: usize = 16;

/// The non-empty leaves of a chunk, in no particular order.
///
/// ```text
/// | count: 1 line | keys: whole lines | leaves | padding: 1 line |
/// ```
#[derive(Clone, Copy)]
pub(super) struct Set<'a, K, const N: usize> {
    pub keys: &'a [K],
    /// The leaves, after one line of padding.
    pub words: &'a [u64],
}

impl<'a, K: Key, const N: usize> Set<'a, K, N> {
    pub fn of(blob: &'a Blob) -> Self {
        let (words, count) = (blob.words(), blob.words()[0] as usize);
        let key_words = Self::key_words(count);
        Self { keys: &bytemuck::cast_slice(&words[LINE..LINE + key_words])[..count], words: &words[key_words..] }
    }

    fn key_words(count: usize) -> usize {
        (count * size_of::<K>()).div_ceil(8).next_multiple_of(LINE)
    }

    /// Where an entry's leaf starts in `words`.
    #[inline(always)]
    pub fn at(entry: usize) -> usize {
        LINE + entry * N
    }

    #[inline(always)]
    pub fn leaf(&self, entry: usize) -> Leaf<N> {
        Leaf::read(self.words, Self::at(entry))
    }

    /// Prefetches the leaf of `picks[number]`, if there is one.
    #[inline(always)]
    pub fn prefetch(&self, picks: &[u32], number: usize) {
        if let Some(&entry) = picks.get(number) {
            prefetch(self.words, Self::at(entry as usize));
        }
    }

    #[inline(always)]
    pub fn prefetch_keys(&self) {
        (0..self.keys.len().min(512)).step_by(64 / size_of::<K>()).for_each(|entry| prefetch(self.keys, entry));
    }

    /// The words of all the leaves, without padding.
    #[inline(always)]
    pub fn leaves(&self) -> &'a [u64] {
        &self.words[Self::at(0)..Self::at(self.keys.len())]
    }

    /// The entry that holds this bit of the leaf with this key, if the bit is set.
    pub fn find(&self, key: u128, index: usize) -> Option<usize> {
        self.keys.iter().position(|&other| other == K::narrow(key)).filter(|&entry| self.leaf(entry).has(index))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; LINE]);

/// Leaves that can be found by key and added to. Slot 0 is padding, and unused slots are empty.
pub(super) struct Pile<K: Key, const N: usize> {
    index: K::Index,
    keys: Vec<K>,
    leaves: Vec<Line>,
    /// The slots in use are `1..end`.
    end: usize,
}

impl<K: Key, const N: usize> Default for Pile<K, N> {
    fn default() -> Self {
        Self { index: K::new_index(), keys: vec![K::default()], leaves: vec![Line::zeroed(); 3], end: 1 }
    }
}

impl<K: Key, const N: usize> Pile<K, N> {
    pub fn slots(&self) -> std::ops::Range<usize> {
        1..self.end
    }

    /// Makes room to `add` this many leaves.
    #[inline(always)]
    pub fn reserve(&mut self, more: usize) {
        if self.keys.len() < self.end + more {
            self.keys.resize(self.end + more, K::default());
            self.leaves.resize(((self.end + more + 1) * N).div_ceil(LINE), Line::zeroed());
        }
    }

    /// Adds `count` leaves, which `next` gives by number.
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

    /// The non-empty leaves as a [`Set`], if there are any. `kept` is scratch space.
    #[inline(always)]
    pub fn to_set(&self, store: &Store, kept: &mut Vec<u32>) -> Result<Option<Blob>, Halt> {
        kept.resize(kept.len().max(self.end), 0);
        let mut count = 0;
        for slot in self.slots() {
            kept[count] = slot as u32;
            count += usize::from(!self.get(slot).1.is_empty());
        }
        if count == 0 {
            return Ok(None);
        }
        let key_words = Set::<K, N>::key_words(count);
        let mut blob = store.allocate(Part::Data, LINE + key_words + count * N + LINE)?;
        let (head, leaves) = blob.words_mut().split_at_mut(LINE + key_words);
        head[0] = count as u64;
        let keys: &mut [K] = bytemuck::cast_slice_mut(&mut head[LINE..]);
        for ((&slot, key), leaf) in kept[..count].iter().zip(keys).zip(leaves.as_chunks_mut::<N>().0) {
            (*key, Leaf(*leaf)) = self.get(slot as usize);
        }
        Ok(Some(blob))
    }
}
