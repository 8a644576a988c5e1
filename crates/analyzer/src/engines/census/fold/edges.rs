//! Turning a jump between two chunks, or within one, into a list of edges between their rows.

use std::ops::Range;

use crate::{
    engines::census::{
        kernel::{AHEAD, Chunk, ChunkBuilder, Kernel, LeafJump, Picks},
        layout::LeafKey,
    },
    runtime::simd::{Chosen, Line, Simd, prefetch},
};

/// How many edges ahead of their use to prefetch rows. Several edges share a line.
pub(super) const EDGES_AHEAD: usize = 48;

/// The words of a chunk's leaves. Its positions are numbered in the order of their bits, which gives each its **row**.
#[derive(Clone, Copy)]
pub(super) struct RankedWords<'a> {
    words: &'a [u64],
    /// For each word, the positions before it.
    ranks: &'a [u32],
}

impl<'a> RankedWords<'a> {
    pub fn new(words: &'a [u64], ranks: &'a [u32]) -> Self {
        Self { words, ranks: &ranks[..words.len()] }
    }

    /// A word's rank, and its bits.
    #[inline(always)]
    fn word(self, word: usize) -> (u32, u64) {
        (self.ranks[..self.words.len()][word], self.words[word])
    }
}

/// The row of bit `bit % 64` of a word with this rank.
#[inline(always)]
fn row((rank, word): (u32, u64), bit: usize) -> u32 {
    rank + (word & ((1 << (bit % 64)) - 1)).count_ones()
}

/// A number in the target's chunk and, in the high half, one in the source's. So one vector moves eight such pairs.
#[inline(always)]
fn place(target: usize, source: usize) -> u64 {
    target as u64 | (source as u64) << 32
}

/// One jump from the chunk `source`, followed by `symmetry`, which leads into the chunk `target`.
#[derive(Clone, Copy)]
pub(super) struct Crossing<'a, K: LeafKey, const N: usize> {
    pub kernel: &'a Kernel<'a, K, N>,
    pub jump: &'a LeafJump<K, N>,
    pub symmetry: usize,
    pub source: Chunk<'a, K, N>,
    pub source_rows: RankedWords<'a>,
    /// The target's leaves, and the entry that each slot has in the target's chunk.
    pub target: &'a ChunkBuilder<K, N>,
    pub target_entries: &'a [u32],
    pub target_rows: RankedWords<'a>,
}

/// Edge `i` leads from row `from[i]` to row `to[i]`.
#[derive(Clone, Copy)]
pub(super) struct Edges<'a> {
    pub from: &'a [u32],
    pub to: &'a [u32],
    /// For each edge, a row of the source that is worth prefetching. It may be any number.
    pub later: &'a [u32],
}

/// Edges, sorted by a number of pegs at their ends.
#[derive(Default)]
pub(super) struct EdgesByPegs {
    /// Each number has room for all the edges, so that they are sorted in one pass.
    room: usize,
    ends: Vec<usize>,
    from: Vec<u32>,
    to: Vec<u32>,
}

impl EdgesByPegs {
    /// `pegs` gives the number for a row of the target, which is at most `most`.
    #[inline(never)]
    pub fn sort(&mut self, edges: Edges, most: u8, pegs: impl Fn(u32) -> u8) {
        let (room, lists) = (edges.from.len(), usize::from(most) + 1);
        self.room = room;
        self.ends.clear();
        self.ends.extend((0..lists).map(|list| list * room));
        let (from, to) = (at_least(&mut self.from, lists * room), at_least(&mut self.to, lists * room));
        let ends = &mut self.ends[..];
        for (&before, &after) in edges.from.iter().zip(edges.to) {
            let end = &mut ends[usize::from(pegs(after))];
            (from[*end], to[*end], *end) = (before, after, *end + 1);
        }
    }

    pub fn with(&self, pegs: u8) -> Edges<'_> {
        let list = usize::from(pegs) * self.room..self.ends[usize::from(pegs)];
        Edges { from: &self.from[list.clone()], to: &self.to[list.clone()], later: &self.from[list] }
    }
}

/// Working space. Most words of the leaves have no edge, so those that do are listed first, without branching.
#[derive(Default)]
pub(super) struct EdgeFinder {
    picks: Picks,
    /// For each listed word of the target: the bits that edges reach.
    bits: Vec<u64>,
    /// The [`place`] of that word, and of the source's word that they come from.
    /// Through a symmetry they come from all over that word's leaf.
    places: Vec<u64>,
    from: Vec<u32>,
    to: Vec<u32>,
}

impl EdgeFinder {
    /// The edges from some `entries` of the source.
    pub fn edges<K: LeafKey, const N: usize>(&mut self, crossing: &Crossing<K, N>, entries: Range<usize>) -> Edges<'_> {
        let words = crossing.kernel.run(
            #[inline(always)]
            |simd| match crossing.symmetry {
                0 => self.list_words(simd, Crossing { symmetry: 0, ..*crossing }, entries),
                _ => self.list_words(simd, *crossing, entries),
            },
        );
        let count = crossing.kernel.run(
            #[inline(always)]
            |simd| match (K::IS_DENSE, crossing.symmetry) {
                (false, _) => self.list_lone_edges(words),
                (true, 0) => self.list_plain_edges(simd, *crossing, words),
                (true, _) => self.list_mapped_edges(*crossing, words),
            },
        );
        let from = at_least(&mut self.from, count + EDGES_AHEAD);
        Edges { from: &from[..count], to: &self.to[..count], later: &from[EDGES_AHEAD..] }
    }

    /// Lists the words that have edges, and says how many there are.
    #[inline(always)]
    fn list_words<K: LeafKey, const N: usize>(
        &mut self,
        simd: Simd,
        crossing: Crossing<K, N>,
        entries: Range<usize>,
    ) -> usize {
        let Crossing { kernel, jump, symmetry, source, source_rows, target, target_entries, .. } = crossing;
        let (keys, leaves) = (&source.keys[entries.clone()], &source.leaves[entries.clone()]);
        jump.pick(simd, keys, &mut self.picks);
        let most = self.picks.get().len() * N;
        let (bits, places, mut len) = (at_least(&mut self.bits, most), at_least(&mut self.places, most), 0);
        let (shift, key_flip, ranks) = (jump.shift(), jump.key_flip, &source_rows.ranks[entries.start * N..]);
        let within_leaf: Line = std::array::from_fn(|word| place(word, word ^ (jump.index_flip / 64)));
        let (fetch, find) = (|entry: usize| _ = (prefetch(leaves, entry), prefetch(ranks, entry * N)), target.finder());
        self.picks.get().iter().take(AHEAD).for_each(|&entry| fetch(entry as usize));
        for (entry, later) in self.picks.with_later(AHEAD) {
            fetch(later);
            let key = keys[entry] ^ key_flip;
            let (key, moved) = kernel.image(symmetry, key, shift.apply(simd, &leaves[entry], key));
            let (slot, leaf) = find(key);
            let found = moved & leaf;
            // Neither half passes 32 bits, so one multiplication turns both entries into their leaves' first words.
            let first = place(target_entries[slot] as usize, entries.start + entry) * N as u64;
            if let Ok(found) = bytemuck::try_cast_ref::<_, Line>(&found.0) {
                let has_edges = simd.nonzero_words(found);
                simd.compress(found, has_edges, room(bits, len));
                simd.compress(&within_leaf.map(|word| first + word), has_edges, room(places, len));
                len += has_edges.count_ones() as usize;
            } else {
                (bits[len], places[len]) = (found.0[0], first);
                len += usize::from(found.0[0] != 0);
            }
        }
        len
    }

    /// In the sparse form each word is one position, and so one row.
    #[inline(always)]
    fn list_lone_edges(&mut self, words: usize) -> usize {
        let rows = at_least(&mut self.from, words).iter_mut().zip(at_least(&mut self.to, words));
        rows.zip(&self.places).for_each(|((from, to), &place)| (*from, *to) = ((place >> 32) as u32, place as u32));
        words
    }

    /// Without a symmetry, all the edges into a word come from one word, and keep their order.
    #[inline(always)]
    fn list_plain_edges<K: LeafKey, const N: usize>(
        &mut self,
        simd: Simd,
        crossing: Crossing<K, N>,
        words: usize,
    ) -> usize {
        let Crossing { jump: &LeafJump { rotation, .. }, source_rows, target_rows, .. } = crossing;
        let most = self.edge_count(words) + 64;
        let (from, to, mut count) = (at_least(&mut self.from, most), at_least(&mut self.to, most), 0);
        let chosen = |(first, word), bits| Chosen { first, word, bits };
        for (&bits, &place) in self.bits[..words].iter().zip(&self.places) {
            let before = chosen(source_rows.word((place >> 32) as usize), bits.rotate_right(rotation));
            let after = chosen(target_rows.word(place as u32 as usize), bits);
            simd.number_bits([before, after], [room(from, count), room(to, count)]);
            count += bits.count_ones() as usize;
        }
        count
    }

    #[inline(always)]
    fn edge_count(&self, words: usize) -> usize {
        self.bits[..words].iter().map(|bits| bits.count_ones() as usize).sum()
    }

    /// Through a symmetry, each edge is followed back to its own word.
    #[inline(always)]
    fn list_mapped_edges<K: LeafKey, const N: usize>(&mut self, crossing: Crossing<K, N>, words: usize) -> usize {
        let Crossing { kernel, jump, symmetry, source, source_rows, target_rows, .. } = crossing;
        let most = self.edge_count(words);
        let (from, to, mut count) = (at_least(&mut self.from, most), at_least(&mut self.to, most), 0);
        let (index_flip, key_flip) = (jump.index_flip, jump.key_flip);
        for (&(mut bits), &place) in self.bits[..words].iter().zip(&self.places) {
            let (entry, word) = ((place >> 32) as usize / N, place as u32 as usize);
            let origin = &kernel.permutation(symmetry, (source.keys[entry] ^ key_flip).rim_class()).origin;
            let (origin, after) = (&origin[word % N * 64..][..64], target_rows.word(word));
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                let index = usize::from(origin[bit]) ^ index_flip;
                (from[count], to[count]) = (row(source_rows.word(entry * N + index / 64), index), row(after, bit));
                (count, bits) = (count + 1, bits & (bits - 1));
            }
        }
        count
    }
}

/// The first `len` items of a buffer, which grows if need be.
#[inline(always)]
pub(super) fn at_least<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) -> &mut [T] {
    if buffer.len() < len {
        buffer.resize(len, T::default());
    }
    &mut buffer[..len]
}

#[inline(always)]
pub(super) fn room<T, const LEN: usize>(list: &mut [T], at: usize) -> &mut [T; LEN] {
    list[at..].first_chunk_mut().expect("a list has room for a whole write past its end")
}
