//! A finished chunk of any form, for code that reads single positions and need not be compiled for each form.

use pegsol_core::Position;

use super::{chunk::Chunk, picks::Picks};
use crate::{
    engines::census::layout::{Address, ChunkForm, Layout, LeafKey},
    runtime::{simd::Simd, slab::Blob},
};

pub(crate) struct AnyChunk<'a> {
    pub layout: &'a Layout,
    pub high: u32,
    keys: AnyKeys<'a>,
    leaves: &'a [u64],
    leaf_words: usize,
    is_sorted: bool,
}

enum AnyKeys<'a> {
    Dense(&'a [u32]),
    Sparse(&'a [u128]),
}

impl<'a> AnyChunk<'a> {
    /// `blob` holds the chunk named `high`.
    pub fn new(layout: &'a Layout, high: u32, blob: &'a Blob) -> Self {
        fn erased<'a, K: LeafKey, const N: usize>(
            (layout, high): (&'a Layout, u32),
            chunk: Chunk<'a, K, N>,
            wrap: fn(&'a [K]) -> AnyKeys<'a>,
        ) -> AnyChunk<'a> {
            let (keys, leaves, is_sorted) = (wrap(chunk.keys), chunk.leaf_words(), chunk.is_sorted);
            AnyChunk { layout, high, keys, leaves, leaf_words: N, is_sorted }
        }
        match layout.form() {
            ChunkForm::Wide => erased::<u32, 8>((layout, high), Chunk::of(blob), AnyKeys::Dense),
            ChunkForm::Narrow => erased::<u32, 1>((layout, high), Chunk::of(blob), AnyKeys::Dense),
            ChunkForm::Sparse => erased::<u128, 1>((layout, high), Chunk::of(blob), AnyKeys::Sparse),
        }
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
            AnyKeys::Dense(keys) => (keys[entry].into(), keys[entry].rim_class()),
            AnyKeys::Sparse(keys) => (keys[entry], 0),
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
    #[inline]
    pub fn find(&self, address: Address) -> Option<usize> {
        fn entry<K: LeafKey>(keys: &[K], key: K, is_sorted: bool) -> Option<usize> {
            if !is_sorted {
                return keys.iter().position(|&other| other == key);
            }
            keys.binary_search_by_key(&key.low_holes(), |key| key.low_holes()).ok().filter(|&entry| keys[entry] == key)
        }
        let entry = match self.keys {
            AnyKeys::Dense(keys) => entry(keys, address.key as u32, self.is_sorted),
            AnyKeys::Sparse(keys) => entry(keys, address.key, self.is_sorted),
        };
        entry.filter(|&entry| self.leaf(entry)[address.index / 64] >> (address.index % 64) & 1 == 1)
    }

    /// Lists the entries whose keys have just the bits `wanted` of those in `mask`.
    pub fn entries_matching(&self, simd: Simd, mask: u128, wanted: u128, entries: &mut Picks) {
        match self.keys {
            AnyKeys::Dense(keys) => entries.list(simd, keys, mask as u32, wanted as u32),
            AnyKeys::Sparse(keys) => entries.list(simd, keys, mask, wanted),
        }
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
