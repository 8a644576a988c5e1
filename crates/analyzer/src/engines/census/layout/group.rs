//! The symmetries under which a table stores only one of each set of chunks.

use crate::rules::Linear;

/// A subgroup of the layout's symmetries. A table stores a chunk only if its name is **canonical**: the least of its
/// images under the group.
#[derive(Clone)]
pub(crate) struct Group {
    /// Each symmetry's number in the layout, and what it does to a chunk's name. The identity is first.
    pub(super) members: Vec<(usize, Linear<u32>)>,
}

impl Group {
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Each symmetry's number, with the image of the name `high` under it.
    #[inline]
    pub fn images(&self, high: u32) -> impl Iterator<Item = (u32, usize)> {
        self.members.iter().map(move |(number, map)| (map.of(high), *number))
    }

    /// The canonical image of a chunk's name, and the first symmetry that gives it.
    #[inline]
    pub fn canonical(&self, high: u32) -> (u32, usize) {
        self.images(high).skip(1).fold((high, 0), Ord::min)
    }

    /// How many chunks the stored chunk `high` stands for.
    pub fn copies(&self, high: u32) -> u64 {
        (self.len() / self.images(high).filter(|&(image, _)| image == high).count()) as u64
    }
}
