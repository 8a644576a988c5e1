//! Position classes: the invariant that refutes most pairs at no cost.
//!
//! A jump XORs a position with its three-hole mask, so a position's value modulo the GF(2) span of
//! the masks never changes. Positions of different classes cannot reach each other. Being in one
//! class proves nothing.

use std::ops::BitXor;

use crate::game::{Hole, Jump, Position};

/// A position's class. It is linear: the class of `a ^ b` is the XOR of their classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Class(u128);

impl Class {
    /// The class as a vector of [`Classes::rank`] bits, each the parity of the pegs in some holes.
    pub fn bits(self) -> u128 {
        self.0
    }
}

impl BitXor for Class {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

/// The classes of one board.
#[derive(Clone, Debug)]
pub struct Classes {
    of_hole: Vec<Class>,
    determined: Position,
}

impl Classes {
    pub(crate) fn derive(holes: usize, jumps: &[Jump]) -> Self {
        // Gaussian elimination: `basis[i]`, unless 0, is a sum of jumps whose lowest hole is `i`.
        let mut basis = vec![0u128; holes];
        let reduce = |basis: &[u128], vector: u128| {
            (0..holes).fold(vector, |rest, i| if rest >> i & 1 == 1 { rest ^ basis[i] } else { rest })
        };
        for jump in jumps.iter().filter(|jump| jump.from < jump.to) {
            let rest = reduce(&basis, jump.mask().bits());
            if rest != 0 {
                basis[rest.trailing_zeros() as usize] = rest;
            }
        }
        let determined: Position = (0..holes).filter(|&i| basis[i] == 0).map(Hole::new).collect();
        let pack =
            |rest: u128| determined.holes().enumerate().map(|(bit, hole)| (rest >> hole.index() & 1) << bit).sum();
        let of_hole = (0..holes).map(|i| Class(pack(reduce(&basis, 1 << i)))).collect();
        Self { of_hole, determined }
    }

    /// The class of a position.
    pub fn of(&self, position: Position) -> Class {
        position.holes().fold(Class(0), |class, hole| class ^ self.of_hole[hole.index()])
    }

    /// The board has 2<sup>rank</sup> classes, all of one size.
    pub fn rank(&self) -> u32 {
        self.determined.len()
    }

    /// [`rank`](Self::rank) holes whose contents follow from the class and the other holes.
    pub fn determined(&self) -> Position {
        self.determined
    }
}
