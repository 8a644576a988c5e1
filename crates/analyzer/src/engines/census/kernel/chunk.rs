//! A finished chunk, as the hot loops read it.

use super::leaf::Leaf;
use crate::{
    engines::census::layout::Key,
    runtime::{
        simd::prefetch,
        slab::{Blob, LINE},
    },
};

/// How many leaves ahead of their use to prefetch: about as many loads as a core can have under way.
pub(crate) const AHEAD: usize = 16;
/// Past this many keys, the processor's own prefetcher has noticed the scan.
const PREFETCHED_KEYS: usize = 512;

/// The non-empty leaves of a chunk, in no particular order. A leaf's number here is its **entry**.
///
/// ```text
/// | count: 1 line | keys: whole lines | leaves | padding: 1 line |
/// ```
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a, K, const N: usize> {
    pub keys: &'a [K],
    /// The leaves, after one line of padding.
    pub words: &'a [u64],
}

impl<'a, K: Key, const N: usize> Chunk<'a, K, N> {
    #[inline]
    pub fn of(blob: &'a Blob) -> Self {
        let (words, count) = (blob.words(), blob.words()[0] as usize);
        let key_words = Self::key_words(count);
        Self { keys: &bytemuck::cast_slice(&words[LINE..LINE + key_words])[..count], words: &words[key_words..] }
    }

    #[inline]
    pub(super) fn key_words(count: usize) -> usize {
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
        (0..self.keys.len().min(PREFETCHED_KEYS))
            .step_by(64 / size_of::<K>())
            .for_each(|entry| prefetch(self.keys, entry));
    }

    /// The words of all the leaves, without padding.
    #[inline(always)]
    pub fn leaves(&self) -> &'a [u64] {
        &self.words[Self::at(0)..Self::at(self.keys.len())]
    }
}
