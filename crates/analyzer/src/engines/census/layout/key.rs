//! The keys of a chunk's leaves.

use bytemuck::Pod;

use crate::rules::Word;

/// A dense key has at most this many low holes.
pub(crate) const DENSE_LOW: usize = 16;

/// What names a leaf within its chunk.
///
/// ```text
/// dense  (u32):   | 0 | rim class: 6 | low holes: 16 |
/// sparse (u128):  |            low holes             |     there is no rim
/// ```
pub(crate) trait LeafKey: Word + Pod {
    const IS_DENSE: bool = size_of::<Self>() == size_of::<u32>();

    #[inline(always)]
    fn rim_class(self) -> usize {
        if Self::IS_DENSE { (self.bits() >> DENSE_LOW) as usize } else { 0 }
    }

    /// Without the rim class, which follows from them within one chunk. A sorted chunk is in order of these.
    #[inline(always)]
    fn low_holes(self) -> u128 {
        if Self::IS_DENSE { self.bits() % (1 << DENSE_LOW) } else { self.bits() }
    }
}

impl LeafKey for u32 {}
impl LeafKey for u128 {}
