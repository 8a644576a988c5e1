//! Turning a jump between two chunks into a list of edges between their rows.

use crate::{
    engines::census::{
        kernel::{AHEAD, Chunk, ChunkBuilder, Kernel, LeafJump},
        layout::Key,
    },
    runtime::simd::prefetch,
};

/// A jump from one row to another.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub from: u32,
    pub to: u32,
}

/// A chunk whose positions are numbered in the order of their bits. That number is a position's **row**.
#[derive(Clone, Copy)]
pub(super) struct RankedChunk<'a, K, const N: usize> {
    pub chunk: Chunk<'a, K, N>,
    /// For each word of the leaves, the positions before it.
    pub ranks: &'a [u32],
}

impl<K: Key, const N: usize> RankedChunk<'_, K, N> {
    #[inline(always)]
    pub fn row(&self, entry: usize, index: usize) -> u32 {
        let (rank, word) = self.word(entry * N + index / 64);
        rank + below(word, index as u32)
    }

    #[inline(always)]
    fn word(&self, word: usize) -> (u32, u64) {
        (self.ranks[word], self.chunk.words[Chunk::<K, N>::at(0) + word])
    }
}

/// The number of bits of `word` below bit `bit % 64`.
#[inline(always)]
fn below(word: u64, bit: u32) -> u32 {
    (word & ((1 << (bit % 64)) - 1)).count_ones()
}

/// One jump from the chunk `source`, followed by `symmetry`, which leads into the chunk `target`.
#[derive(Clone, Copy)]
pub(super) struct Crossing<'a, K: Key, const N: usize> {
    pub kernel: &'a Kernel<'a, K, N>,
    pub jump: &'a LeafJump<K, N>,
    pub symmetry: usize,
    pub source: RankedChunk<'a, K, N>,
    pub target: RankedChunk<'a, K, N>,
    /// `target` again, with entry `i` in slot `i + 1`.
    pub builder: &'a ChunkBuilder<K, N>,
}

/// Working space. Most words have no edge, so those that do are listed first, without branching.
#[derive(Default)]
pub(super) struct EdgeFinder {
    picks: Vec<u32>,
    words: Vec<EdgeWord>,
    edges: Vec<Edge>,
}

/// The edges into one word of a leaf.
#[derive(Clone, Copy, Default)]
struct EdgeWord {
    bits: u64,
    /// The source's entry, and the word's number among the target's leaves.
    entry: u32,
    word: u32,
}

/// Edges are written this many at a time, since a few too many cost less than a mispredicted branch.
const BATCH: usize = 4;

impl EdgeFinder {
    /// All the edges. `will_read` is called with each source row as it is found, so that it can be prefetched.
    #[inline(always)]
    pub fn edges<K: Key, const N: usize>(&mut self, crossing: Crossing<K, N>, will_read: impl Fn(usize)) -> &[Edge] {
        let (words, count) = edge_words(&mut self.picks, &mut self.words, crossing);
        self.edges.resize(self.edges.len().max(count + BATCH), Edge::default());
        let (edges, mut done) = (&mut self.edges[..], 0);
        if crossing.symmetry != 0 {
            each_edge(words, crossing, |edge, _, _| {
                will_read(edge.from as usize);
                (edges[done], done) = (edge, done + 1);
            });
            return &edges[..count];
        }
        let (word_flip, bit_flip) = (crossing.jump.index_flip / 64, crossing.jump.index_flip as u32);
        for &EdgeWord { mut bits, entry, word } in words {
            let (to_rank, to_word) = crossing.target.word(word as usize);
            let (from_rank, from_word) = crossing.source.word(entry as usize * N + ((word as usize % N) ^ word_flip));
            let end = done + bits.count_ones() as usize;
            loop {
                let batch = edges[done..].first_chunk_mut::<BATCH>().expect("there is room for one batch too many");
                for edge in batch {
                    let bit = bits.trailing_zeros();
                    *edge =
                        Edge { from: from_rank + below(from_word, bit ^ bit_flip), to: to_rank + below(to_word, bit) };
                    will_read(edge.from as usize);
                    bits &= bits.wrapping_sub(1);
                }

                done += BATCH;
                if bits == 0 {
                    break;
                }
            }
            done = end;
        }
        &edges[..count]
    }

    /// Visits each edge, with the source's entry and the target's index in its leaf.
    #[inline(always)]
    pub fn each<K: Key, const N: usize>(&mut self, crossing: Crossing<K, N>, visit: impl FnMut(Edge, usize, usize)) {
        each_edge(edge_words(&mut self.picks, &mut self.words, crossing).0, crossing, visit);
    }
}

/// The words that have edges, and the number of edges.
#[inline(always)]
fn edge_words<'a, K: Key, const N: usize>(
    picks: &mut Vec<u32>,
    words: &'a mut Vec<EdgeWord>,
    Crossing { kernel, jump, symmetry, source, builder, .. }: Crossing<K, N>,
) -> (&'a [EdgeWord], usize) {
    let (picks, shift, key_flip) = (jump.pick(source.chunk.keys, picks), jump.shift(), jump.key_flip);
    words.resize(words.len().max((picks.len() + 1) * N), EdgeWord::default());
    let (words, mut count, mut edges) = (&mut words[..], 0, 0);
    (0..AHEAD).for_each(|number| source.chunk.prefetch(picks, number));
    for (number, &entry) in picks.iter().enumerate() {
        source.chunk.prefetch(picks, number + AHEAD);
        let key = source.chunk.keys[entry as usize] ^ key_flip;
        let moved = shift.apply(source.chunk.words, Chunk::<K, N>::at(entry as usize), key.rim_class());
        let (key, moved) = kernel.image(symmetry, key, moved);
        let slot = builder.slot(key);
        // Slot 0 is empty, so its number is never used.
        let (found, first) = (moved & builder.get(slot).1, (slot as u32).wrapping_sub(1).wrapping_mul(N as u32));
        prefetch(source.ranks, entry as usize * N);
        let (room, mut used) = (words[count..].first_chunk_mut::<N>().expect("there is room for every word"), 0);
        for (word, &bits) in found.0.iter().enumerate() {
            room[used % N] = EdgeWord { bits, entry, word: first.wrapping_add(word as u32) };
            used += usize::from(bits != 0);
            edges += bits.count_ones() as usize;
        }
        count += used;
    }
    (&words[..count], edges)
}

#[inline(always)]
fn each_edge<K: Key, const N: usize>(
    words: &[EdgeWord],
    crossing: Crossing<K, N>,
    mut visit: impl FnMut(Edge, usize, usize),
) {
    let Crossing { kernel, jump, symmetry, source, target, .. } = crossing;
    for &EdgeWord { mut bits, entry, word } in words {
        let (entry, (to_rank, to_word)) = (entry as usize, target.word(word as usize));
        let origin = match symmetry {
            0 => None,
            _ => Some(&kernel.permutation(symmetry, (source.chunk.keys[entry] ^ jump.key_flip).rim_class()).origin),
        };
        while bits != 0 {
            let index = word as usize % N * 64 + bits.trailing_zeros() as usize;
            let from = source.row(entry, origin.map_or(index, |origin| origin[index].into()) ^ jump.index_flip);
            visit(Edge { from, to: to_rank + below(to_word, index as u32) }, entry, index);
            bits &= bits - 1;
        }
    }
}
