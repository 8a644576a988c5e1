//! Reading a chunk's positions, or their images, many at a time.

use pegsol_core::Position;

use super::any_chunk::AnyChunk;
use crate::{engines::census::layout::Layout, rules::Linear};

/// A batch has about this many positions: few enough to stay in the processor's cache.
const POSITIONS: usize = 4096;

/// The positions of some whole leaves.
#[derive(Default)]
pub(crate) struct Batch {
    /// Each leaf's pegs off the rim, its rim class, and its number of positions.
    leaves: Vec<(Position, usize, usize)>,
    /// Each position's bit in its leaf.
    indices: Vec<u16>,
}

impl Batch {
    /// Replaces the batch by the leaves from `entry` on. Returns the next entry.
    pub fn read(&mut self, chunk: &AnyChunk, mut entry: usize) -> usize {
        self.leaves.clear();
        self.indices.clear();
        while entry < chunk.len() && self.indices.len() < POSITIONS {
            let ((key, rim_class), before) = (chunk.key(entry), self.indices.len());
            chunk.indices(entry).for_each(|index| self.indices.push(index as u16));
            self.leaves.push((chunk.layout.interior(chunk.high, key), rim_class, self.indices.len() - before));
            entry += 1;
        }
        entry
    }
}

/// A symmetry that maps a leaf's interior once, and looks the image of each rim pattern up.
pub(crate) struct LeafMap<'a> {
    map: &'a Linear<Position>,
    /// By rim class, then by bit.
    rims: Vec<Vec<Position>>,
}

impl<'a> LeafMap<'a> {
    pub fn new(layout: &Layout, map: &'a Linear<Position>) -> Self {
        let images = |class| layout.rim.patterns(class).iter().map(|pattern| map.of(pattern.bits())).collect();
        Self { map, rims: (0..layout.rim.class_count()).map(images).collect() }
    }

    /// Replaces `images` by those of the batch's positions.
    pub fn apply(&self, batch: &Batch, images: &mut Vec<Position>) {
        images.clear();
        for &(interior, rim_class, count) in &batch.leaves {
            let (interior, rims) = (self.map.of(interior.bits()), &self.rims[rim_class][..]);
            images.extend(
                batch.indices[images.len()..][..count].iter().map(|&index| interior | rims[usize::from(index)]),
            );
        }
    }
}
