//! Where a position is stored: its layer, chunk, leaf and bit.

use pegsol_core::Position;

/// The address of a position. Apart from `layer`, it is linear over GF(2): flipping the same holes in any two
/// positions flips the same bits of their addresses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Address {
    /// The total weight of the pegs.
    pub layer: usize,
    /// The high holes, which name the chunk.
    pub high: u32,
    /// The low holes and the rim's class, which name the leaf.
    pub key: u128,
    /// The free rim holes, which name the bit.
    pub index: usize,
}

impl Address {
    /// The address of a position, from those of its pegs. `of_hole` has the address of a lone peg in each hole.
    #[inline]
    pub fn of(position: Position, of_hole: &[Self]) -> Self {
        position.holes().map(|hole| of_hole[hole.index()]).fold(Self::default(), |a, b| Self {
            layer: a.layer + b.layer,
            high: a.high ^ b.high,
            key: a.key ^ b.key,
            index: a.index ^ b.index,
        })
    }

    #[inline]
    pub fn chunk(self) -> ChunkId {
        ChunkId { layer: self.layer, high: self.high }
    }
}

/// One chunk of a table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ChunkId {
    pub layer: usize,
    pub high: u32,
}
