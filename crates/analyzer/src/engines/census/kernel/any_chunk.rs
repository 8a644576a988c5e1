//! A finished chunk of any form, for code that reads single positions and need not be compiled for each form.

use pegsol_core::Position;

use super::chunk::Chunk;
use crate::{
    engines::census::layout::{Address, Form, Key, Layout},
    runtime::slab::Blob,
};

pub(crate) struct AnyChunk<'a> {
    pub layout: &'a Layout,
    pub high: u32,
    keys: Keys<'a>,
    leaves: &'a [u64],
    leaf_words: usize,
}

enum Keys<'a> {
    Dense(&'a [u32]),
    Sparse(&'a [u128]),
}

impl<'a> AnyChunk<'a> {
    /// `blob` holds the chunk named `high`.
    pub fn new(layout: &'a Layout, high: u32, blob: &'a Blob) -> Self {
        fn parts<'a, K: Key, const N: usize>(blob: &'a Blob, wrap: fn(&'a [K]) -> Keys<'a>) -> (Keys<'a>, &'a [u64]) {
            let chunk = Chunk::<K, N>::of(blob);
            (wrap(chunk.keys), chunk.leaves())
        }
        let (keys, leaves) = match layout.form() {
            Form::Wide => parts::<u32, 8>(blob, Keys::Dense),
            Form::Narrow => parts::<u32, 1>(blob, Keys::Dense),
            Form::Sparse => parts::<u128, 1>(blob, Keys::Sparse),
        };
        Self { layout, high, keys, leaves, leaf_words: layout.form().leaf_words() }
    }

    /// The number of leaves.
    #[inline]
    pub fn len(&self) -> usize {
        self.leaves.len() / self.leaf_words
    }

    /// An entry's key, and the rim class in it.
    #[inline]
    pub fn key(&self, entry: usize) -> (u128, usize) {
        match self.keys {
            Keys::Dense(keys) => (keys[entry].into(), keys[entry].rim_class()),
            Keys::Sparse(keys) => (keys[entry], 0),
        }
    }

    #[inline]
    pub fn leaf(&self, entry: usize) -> &'a [u64] {
        &self.leaves[entry * self.leaf_words..][..self.leaf_words]
    }

    /// The bits that are set in an entry's leaf.
    #[inline]
    pub fn indices(&self, entry: usize) -> impl Iterator<Item = usize> + use<'a> {
        self.leaf(entry).iter().enumerate().flat_map(|(word, &bits)| {
            let unvisited = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            unvisited.take_while(|&bits| bits != 0).map(move |bits| word * 64 + bits.trailing_zeros() as usize)
        })
    }

    #[inline]
    pub fn position(&self, entry: usize, index: usize) -> Position {
        let (key, rim_class) = self.key(entry);
        self.layout.interior(self.high, key) | self.layout.rim.patterns(rim_class)[index]
    }

    /// The entry that holds the position at `address`, if the chunk has it.
    pub fn find(&self, address: Address) -> Option<usize> {
        let entry = match self.keys {
            Keys::Dense(keys) => keys.iter().position(|&key| key == address.key as u32),
            Keys::Sparse(keys) => keys.iter().position(|&key| key == address.key),
        };
        entry.filter(|&entry| self.has(entry, address.index))
    }

    /// Lists the entries whose keys have just the bits `wanted` of those in `mask`.
    pub fn entries_matching(&self, mask: u128, wanted: u128, entries: &mut Vec<usize>) {
        fn list<K: Key>(keys: &[K], mask: K, wanted: K, entries: &mut Vec<usize>) {
            // Few keys match, and a test of a whole block with no branch in it is vectorized.
            const BLOCK: usize = 16;
            for (number, block) in keys.chunks(BLOCK).enumerate() {
                if block.iter().fold(false, |any, &key| any | (key & mask == wanted)) {
                    entries.extend(
                        (0..block.len()).filter(|&at| block[at] & mask == wanted).map(|at| number * BLOCK + at),
                    );
                }
            }
        }
        entries.clear();
        match self.keys {
            Keys::Dense(keys) => list(keys, mask as u32, wanted as u32, entries),
            Keys::Sparse(keys) => list(keys, mask, wanted, entries),
        }
    }

    /// Whether it has the position at `address`. Its keys must be in order.
    #[inline]
    pub fn contains_sorted(&self, address: Address) -> bool {
        let entry = match self.keys {
            Keys::Dense(keys) => keys.binary_search(&(address.key as u32)),
            Keys::Sparse(keys) => keys.binary_search(&address.key),
        };
        entry.is_ok_and(|entry| self.has(entry, address.index))
    }

    #[inline]
    fn has(&self, entry: usize, index: usize) -> bool {
        self.leaf(entry)[index / 64] >> (index % 64) & 1 == 1
    }

    /// How many of the chunk's positions come before this one.
    pub fn row(&self, entry: usize, index: usize) -> usize {
        let (before, rest) = self.leaves.split_at(entry * self.leaf_words + index / 64);
        let below = rest[0] & ((1 << (index % 64)) - 1);
        before.iter().chain([&below]).map(|word| word.count_ones() as usize).sum()
    }

    /// The same at once, given the number of positions before each word of the leaves.
    pub fn ranked_row(&self, ranks: &[u32], entry: usize, index: usize) -> usize {
        let word = entry * self.leaf_words + index / 64;
        (ranks[word] + (self.leaves[word] & ((1 << (index % 64)) - 1)).count_ones()) as usize
    }
}
