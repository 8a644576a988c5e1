//! Holes and sets of holes.

use std::ops::{BitAnd, BitOr, BitXor};

/// The most holes that a board can have.
pub const MAX_HOLES: usize = 128;

/// A hole of some board, numbered from 0 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hole(u8);

impl Hole {
    /// The hole with this number.
    ///
    /// # Panics
    ///
    /// If `index` is not below [`MAX_HOLES`].
    pub const fn new(index: usize) -> Self {
        assert!(index < MAX_HOLES);
        Self(index as u8)
    }

    /// Its number, from 0 in reading order.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of holes, usually those that hold a peg. Bit `i` is hole `i`:
///
/// ```text
///        0  1  2
///        3  4  5
///  6  7  8  9 10 11 12
///         ...
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(u128);

impl Position {
    /// No holes.
    pub const EMPTY: Self = Self(0);

    /// The set with these bits.
    pub const fn from_bits(bits: u128) -> Self {
        Self(bits)
    }

    /// The set as bits.
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// How many holes are in the set.
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether the set has no holes.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether `hole` is in the set.
    pub const fn contains(self, hole: Hole) -> bool {
        self.0 >> hole.0 & 1 == 1
    }

    /// The hole, if the set has exactly one.
    pub fn single(self) -> Option<Hole> {
        self.holes().next().filter(|_| self.len() == 1)
    }

    /// The holes in reading order.
    pub fn holes(self) -> impl Iterator<Item = Hole> + Clone {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let hole = (rest != 0).then(|| Hole(rest.trailing_zeros() as u8));
            rest &= rest.wrapping_sub(1);
            hole
        })
    }
}

impl From<Hole> for Position {
    fn from(hole: Hole) -> Self {
        Self(1 << hole.0)
    }
}

impl FromIterator<Hole> for Position {
    fn from_iter<I: IntoIterator<Item = Hole>>(holes: I) -> Self {
        holes.into_iter().fold(Self::EMPTY, |set, hole| set | hole.into())
    }
}

impl BitAnd for Position {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Position {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitXor for Position {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}
