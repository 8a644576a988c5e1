//! Canonical keys: one number for a position and its mirror images.
//!
//! A key leaves out the holes that the class determines. That loses nothing, because the search and
//! every symmetry used here stay within one class, and it makes the cache's bitmaps dense. What
//! remains is linear in the position, so a jump updates the key of each image by one XOR.

use pegsol_core::{Goal, Hole, Position, Symmetry};

use crate::rules::{Rules, Word, keeps_goal};

pub(super) struct Keys<W> {
    pub symmetries: Vec<Symmetry>,
    /// The holes that a key records, highest bit first. The lowest bits then lie beside the holes
    /// that are left out, so that many jumps stay within one block of the cache.
    pub holes: Vec<Hole>,
    /// For each line, what it flips in the key of each image.
    flips: Vec<W>,
}

impl<W: Word> Keys<W> {
    /// Keys up to the symmetries that fix the goal and the class of `start`.
    pub fn new<const N: usize>(rules: &Rules<W, N>, start: Position, goal: Goal) -> Self {
        let (board, classes) = (&rules.board, rules.board.classes());
        let keeps = |symmetry: &&Symmetry| {
            classes.of(symmetry.position(start)) == classes.of(start) && keeps_goal(symmetry, goal)
        };
        let symmetries = board.symmetries().iter().filter(keeps).cloned().collect();
        let holes = board.complement(classes.determined()).holes().collect();
        let mut keys = Self { symmetries, holes, flips: Vec::new() };
        keys.flips = rules.lines.iter().flat_map(|line| keys.images(line.flips.pegs.position())).collect();
        keys
    }

    /// The key of each image of `position`. The least is its canonical key.
    pub fn images(&self, position: Position) -> Vec<W> {
        let key = |image: Position| self.holes.iter().fold(0, |key, &hole| key << 1 | u128::from(image.contains(hole)));
        self.symmetries.iter().map(|symmetry| W::truncate(key(symmetry.position(position)))).collect()
    }

    /// What a jump on `line` flips in [`images`](Self::images).
    #[inline]
    pub fn flips(&self, line: usize) -> &[W] {
        &self.flips[line * self.symmetries.len()..][..self.symmetries.len()]
    }

    /// The canonical key after a jump on `line`.
    #[inline]
    pub fn after(&self, images: &[W], line: usize) -> W {
        images.iter().zip(self.flips(line)).map(|(&image, &flip)| image ^ flip).min().unwrap_or_default()
    }
}
