//! A chunk while its leaves are being gathered.

use bytemuck::{Pod, Zeroable, must_cast_slice, must_cast_slice_mut};

use super::{chunk::Chunk, leaf::Leaf, picks::Picks, slots::Slots};
use crate::{
    engines::census::{layout::LeafKey, storage::Store},
    runtime::{
        Halt,
        simd::Simd,
        slab::{Blob, LINE},
    },
};

/// The bit that marks an unused slot's key in the dense forms. No key has it.
const UNUSED: u128 = 1 << 31;

/// What one thread needs to build a chunk.
pub(crate) struct Workspace<K: LeafKey, const N: usize> {
    pub builder: ChunkBuilder<K, N>,
    /// A second builder, for leaves on their way into the first.
    pub staging: ChunkBuilder<K, N>,
    /// The entries for one jump, and those for the next.
    pub picks: [Picks; 2],
    /// A list of entries or slots.
    pub numbers: Vec<u32>,
}

impl<K: LeafKey, const N: usize> Workspace<K, N> {
    pub fn new(slots: &Slots) -> Self {
        let [builder, staging] = [(); 2].map(|()| ChunkBuilder::new(slots.clone()));
        Self { builder, staging, picks: Default::default(), numbers: Vec::new() }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u64; LINE]);

/// Leaves that can be found by key and added to. Each is in its key's [slot](Slots), and unused slots are empty.
pub(crate) struct ChunkBuilder<K: LeafKey, const N: usize> {
    slots: Slots,
    keys: Vec<K>,
    leaves: Vec<CacheLine>,
    /// No slot from here on is in use.
    end: usize,
    /// The slots in use, if `is_listed`.
    used: Picks,
    is_listed: bool,
}

impl<K: LeafKey, const N: usize> ChunkBuilder<K, N> {
    fn new(slots: Slots) -> Self {
        let (most, (keys, leaves, used)) = (slots.most(), Default::default());
        let mut builder = Self { slots, keys, leaves, end: 0, used, is_listed: true };
        builder.reserve(most);
        builder
    }

    /// At least the number of leaves. In the sparse form it is exact.
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.end
    }

    /// Makes room for so many slots, and an empty one after them.
    #[inline(always)]
    fn reserve(&mut self, slots: usize) {
        if self.keys.len() <= slots {
            self.keys.resize(slots + 1, K::truncate(UNUSED));
            self.leaves.resize(((slots + 1) * N).div_ceil(LINE), CacheLine::zeroed());
        }
    }

    /// Adds the leaf that `make` makes of each item to the one that has its key.
    ///
    /// `Iterator::map` would not do: the compiler may leave its `next` out of line, and so without the instruction set.
    #[inline(always)]
    pub fn add<T>(&mut self, items: impl ExactSizeIterator<Item = T>, make: impl Fn(T) -> (K, Leaf<N>)) {
        if !K::IS_DENSE {
            self.reserve(self.end + items.len());
        }
        let (keys, mut claim, mut last) = (&mut self.keys[..], self.slots.claimer(), None);
        let leaves = &mut must_cast_slice_mut::<_, u64>(&mut self.leaves).as_chunks_mut::<N>().0[..keys.len()];
        for item in items {
            let (key, leaf) = make(item);
            let slot = claim(key);
            (keys[slot], last) = (key, Some(key));
            leaves[slot] = (Leaf(leaves[slot]) | leaf).0;
        }
        drop(claim);
        if let Some(key) = last {
            (self.end, self.is_listed) = (self.slots.len(key), false);
        }
    }

    /// Adds a whole chunk to an empty builder, and lists the entry that each slot has in it.
    #[inline(always)]
    pub fn add_chunk(&mut self, chunk: Chunk<K, N>, entries: &mut Vec<u32>) {
        self.add(chunk.keys.iter().zip(chunk.leaves), |(&key, &leaf)| (key, Leaf(leaf)));
        entries.resize(self.keys.len(), 0);
        chunk.keys.iter().zip(0..).for_each(|(&key, entry)| entries[self.slot(key)] = entry);
    }

    /// The key's slot, which is empty if the key was never added.
    #[inline(always)]
    pub fn slot(&self, key: K) -> usize {
        self.slots.finder()(key)
    }

    /// A function that gives each key's slot and leaf.
    #[inline(always)]
    pub fn finder(&self) -> impl Fn(K) -> (usize, Leaf<N>) {
        let (slot, leaves) = (self.slots.finder(), must_cast_slice::<_, u64>(&self.leaves).as_chunks::<N>().0);
        #[inline(always)]
        move |key| {
            let slot = slot(key);
            (slot, Leaf(leaves[slot]))
        }
    }

    #[inline(always)]
    pub fn key(&self, slot: usize) -> K {
        self.keys[slot]
    }

    #[inline(always)]
    pub fn leaf(&self, slot: usize) -> Leaf<N> {
        Leaf(must_cast_slice::<_, u64>(&self.leaves).as_chunks::<N>().0[slot])
    }

    #[inline(always)]
    pub fn set_leaf(&mut self, slot: usize, leaf: Leaf<N>) {
        must_cast_slice_mut::<_, u64>(&mut self.leaves).as_chunks_mut::<N>().0[slot] = leaf.0;
    }

    /// Whether a key was ever added.
    #[inline(always)]
    pub fn has(&self, key: K) -> bool {
        self.keys[self.slot(key)] == key && self.slot(key) < self.end
    }

    /// The slots in use, in order.
    #[inline(always)]
    pub fn used(&mut self, simd: Simd) -> &[u32] {
        if !self.is_listed {
            let unused = K::truncate(if K::IS_DENSE { UNUSED } else { 0 });
            self.used.list(simd, &self.keys[..self.end], unused, K::default());
            self.is_listed = true;
        }
        self.used.get()
    }

    /// Each leaf with its key.
    #[inline(always)]
    pub fn iter(&mut self, simd: Simd) -> impl ExactSizeIterator<Item = (K, Leaf<N>)> {
        self.used(simd);
        let all = &*self;
        all.used.get().iter().map(
            #[inline(always)]
            move |&slot| (all.key(slot as usize), all.leaf(slot as usize)),
        )
    }

    /// Replaces each leaf by what `change` makes of it.
    #[inline(always)]
    pub fn update(&mut self, simd: Simd, mut change: impl FnMut(K, Leaf<N>) -> Leaf<N>) {
        self.used(simd);
        let leaves = must_cast_slice_mut::<_, u64>(&mut self.leaves).as_chunks_mut::<N>().0;
        for &slot in self.used.get() {
            leaves[slot as usize] = change(self.keys[slot as usize], Leaf(leaves[slot as usize])).0;
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, simd: Simd) {
        if self.end > 0 {
            self.update(simd, |_, _| Leaf::EMPTY);
            self.used.get().iter().for_each(|&slot| self.keys[slot as usize] = K::truncate(UNUSED));
            self.slots.clear();
            (self.end, self.is_listed) = (0, false);
        }
    }

    #[inline(never)]
    fn sort_by_key(&self, slots: &mut [u32]) {
        slots.sort_unstable_by_key(|&slot| self.keys[slot as usize]);
    }

    /// The non-empty leaves as a [`Chunk`], if there are any. A dense one is always sorted, and a sparse one if `sort`
    /// asks for that. `kept` is working space.
    #[inline(always)]
    pub fn finish(&mut self, simd: Simd, store: &Store, sort: bool, kept: &mut Vec<u32>) -> Result<Option<Blob>, Halt> {
        kept.resize(kept.len().max(self.used(simd).len()), 0);
        let mut count = 0;
        for &slot in self.used.get() {
            kept[count] = slot;
            count += usize::from(!self.leaf(slot as usize).is_empty());
        }
        if count == 0 {
            return Ok(None);
        }
        if sort && !K::IS_DENSE {
            self.sort_by_key(&mut kept[..count]);
        }
        let mut blob = store.allocate(Chunk::<K, N>::words(count))?;
        let (keys, leaves) = Chunk::<K, N>::lay_out(&mut blob, count, sort || K::IS_DENSE);
        for ((&slot, key), leaf) in kept.iter().zip(keys).zip(leaves) {
            (*key, Leaf(*leaf)) = (self.key(slot as usize), self.leaf(slot as usize));
        }
        Ok(Some(blob))
    }
}
