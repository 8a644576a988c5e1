//! A finished chunk, as the hot loops read it.

use super::leaf::Leaf;
use crate::{
    engines::census::layout::LeafKey,
    runtime::{
        simd::prefetch,
        slab::{Blob, LINE},
    },
};

/// How many leaves ahead of their use to prefetch: about as many loads as a core can have under way.
pub(crate) const AHEAD: usize = 16;
/// Past this many keys, the processor's own prefetcher has noticed the scan.
const PREFETCHED_KEYS: usize = 512;

/// The non-empty leaves of a chunk. A leaf's number here is its **entry**.
///
/// ```text
/// | count, is_sorted: 1 line | keys: whole lines | leaves |
/// ```
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a, K, const N: usize> {
    pub keys: &'a [K],
    pub leaves: &'a [[u64; N]],
    /// Whether the keys are in order of their low holes. No chunk from a checkpoint before version 3 says so.
    pub is_sorted: bool,
}

impl<'a, K: LeafKey, const N: usize> Chunk<'a, K, N> {
    #[inline(always)]
    pub fn of(blob: &'a Blob) -> Self {
        let (head, rest) = blob.words().split_at(LINE);
        let count = head[0] as usize;
        let (keys, leaves) = rest.split_at(Self::key_words(count));
        Self {
            keys: &bytemuck::cast_slice(keys)[..count],
            leaves: &leaves.as_chunks().0[..count],
            is_sorted: head[1] == 1,
        }
    }

    /// The size of a chunk of so many leaves.
    pub(super) fn words(count: usize) -> usize {
        LINE + Self::key_words(count) + count * N
    }

    /// Makes `blob` such a chunk. Every key and leaf that this returns must then be written.
    pub(super) fn lay_out(blob: &mut Blob, count: usize, is_sorted: bool) -> (&mut [K], &mut [[u64; N]]) {
        let (head, leaves) = blob.words_mut().split_at_mut(LINE + Self::key_words(count));
        head.fill(0);
        leaves[count * N..].fill(0);
        (head[0], head[1]) = (count as u64, is_sorted.into());
        (&mut bytemuck::cast_slice_mut(&mut head[LINE..])[..count], &mut leaves.as_chunks_mut().0[..count])
    }

    #[inline(always)]
    fn key_words(count: usize) -> usize {
        (count * size_of::<K>()).div_ceil(8).next_multiple_of(LINE)
    }

    #[inline(always)]
    pub fn leaf(&self, entry: usize) -> Leaf<N> {
        Leaf(self.leaves[entry])
    }

    #[inline(always)]
    pub fn prefetch_keys(&self) {
        (0..self.keys.len().min(PREFETCHED_KEYS))
            .step_by(64 / size_of::<K>())
            .for_each(|entry| prefetch(self.keys, entry));
    }

    /// The words of all the leaves.
    #[inline(always)]
    pub fn leaf_words(&self) -> &'a [u64] {
        self.leaves.as_flattened()
    }
}
