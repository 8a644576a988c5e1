//! What a pass produces: layers of chunks.

use std::sync::Arc;

use super::{stored_chunk::StoredChunk, tally::ChunkTally};
use crate::engines::census::layout::ChunkId;

/// The two kinds of chunk in a [`Layer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Part {
    Data,
    Moves,
}

/// A number that tells a chunk from all the others of its census.
pub(crate) fn label(table: usize, part: Part, chunk: ChunkId) -> u64 {
    (table as u64) << 48 ^ (chunk.layer as u64) << 33 ^ (part as u64) << 32 ^ u64::from(chunk.high)
}

/// Chunks of one layer, in order of their names. Only canonical, non-empty ones are there.
#[derive(Clone, Default)]
pub(crate) struct ChunkList(pub Vec<(u32, Arc<StoredChunk>)>);

impl ChunkList {
    #[inline]
    pub fn get(&self, high: u32) -> Option<&Arc<StoredChunk>> {
        self.0.binary_search_by_key(&high, |chunk| chunk.0).ok().map(|at| &self.0[at].1)
    }

    pub fn names(&self) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().map(|chunk| chunk.0)
    }
}

/// The positions of one total weight.
#[derive(Clone, Default)]
pub(crate) struct Layer {
    /// Leaves, or a fold's values. Emptied when nothing will read them again.
    pub chunks: ChunkList,
    /// In a fold for the fewest moves: each position's moves, kept to trace a solution.
    pub moves: ChunkList,
    pub tally: ChunkTally,
}

impl Layer {
    pub fn part_mut(&mut self, part: Part) -> &mut ChunkList {
        if part == Part::Data { &mut self.chunks } else { &mut self.moves }
    }

    /// Drops the chunks, and keeps what was counted in them.
    pub fn release(&mut self) {
        self.chunks = ChunkList::default();
    }
}

#[derive(Clone, Default)]
pub(crate) struct Table {
    /// By weight; empty until the pass begins.
    pub layers: Vec<Layer>,
    /// How many layers are finished, in the pass's direction. The next may have some of its chunks.
    pub finished: usize,
}

impl Table {
    #[inline]
    pub fn get(&self, chunk: ChunkId) -> Option<&Arc<StoredChunk>> {
        self.layers.get(chunk.layer)?.chunks.get(chunk.high)
    }

    pub fn total(&self) -> ChunkTally {
        let mut total = ChunkTally::default();
        self.layers.iter().for_each(|layer| total.merge(&layer.tally));
        total
    }

    pub fn release(&mut self) {
        self.layers.iter_mut().for_each(Layer::release);
    }
}
