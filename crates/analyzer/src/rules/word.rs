//! Sets of holes in machine words, so that a small board does not pay for 128 bits.

use std::{
    hash::Hash,
    ops::{BitAnd, BitOr, BitXor},
};

use pegsol_core::Position;

/// Of a word that has a bit for each position on six holes: for each hole, the bits whose positions have a peg there.
pub(crate) const HAS_PEG: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// A machine word with a bit for each hole.
pub(crate) trait Word:
    Copy + Default + Ord + Hash + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
    /// The low bits of `bits`.
    fn truncate(bits: u128) -> Self;

    fn bits(self) -> u128;

    #[inline(always)]
    fn ones(self) -> u32 {
        self.bits().count_ones()
    }

    fn of(position: Position) -> Self {
        Self::truncate(position.bits())
    }

    fn position(self) -> Position {
        Position::from_bits(self.bits())
    }

    /// An index into a hash table of `1 << bits` slots.
    #[inline(always)]
    fn slot(self, bits: u32) -> usize {
        (self.mixed() >> (64 - bits)) as usize
    }

    /// A hash whose high bits are well mixed.
    #[inline(always)]
    fn mixed(self) -> u64 {
        let folded = self.bits() as u64 ^ ((self.bits() >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
        folded.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

macro_rules! words {
    ($($word:ty: $truncate:expr, $bits:expr;)*) => {$(
        impl Word for $word {
            #[inline(always)]
            fn truncate(bits: u128) -> Self {
                $truncate(bits)
            }

            #[inline(always)]
            fn bits(self) -> u128 {
                $bits(self)
            }
        }
    )*};
}
words! {
    u32: |bits| bits as u32, u128::from;
    u64: |bits| bits as u64, u128::from;
    u128: u128::from, u128::from;
    Position: Position::from_bits, Position::bits;
}
