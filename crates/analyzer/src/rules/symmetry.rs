//! The symmetries of a problem, and one position to stand for all its images.

use std::{array, iter::once};

use pegsol_core::{Board, Goal, Hole, Position, Symmetry};

use super::{bytewise::Bytewise, word::Word};

/// How many images one table gives: four 64-bit words are one vector.
const LANES: usize = 4;

/// The board's symmetries that map `position` to itself, the identity first.
pub(crate) fn fixing(board: &Board, position: Position) -> impl Iterator<Item = &Symmetry> {
    board.symmetries().iter().filter(move |symmetry| symmetry.fixes(position))
}

pub(crate) fn keeps_goal(symmetry: &Symmetry, goal: Goal) -> bool {
    if let Goal::Pattern(pattern) = goal { symmetry.fixes(pattern) } else { true }
}

/// A group of symmetries as tables.
pub(crate) struct Images<W> {
    tables: Vec<Bytewise<[W; LANES]>>,
    count: usize,
}

impl<W: Word> Images<W> {
    /// The identity must be first in the `group`.
    pub fn new(board: &Board, group: &[Symmetry]) -> Self {
        let table = |symmetries: &[Symmetry]| {
            let images = |hole: Hole| array::from_fn(|i| W::of(symmetries[i % symmetries.len()].hole(hole).into()));
            Bytewise::of_terms(&Vec::from_iter(board.holes().map(images)), [W::default(); LANES], union)
        };
        Self { tables: group[1..].chunks(LANES).map(table).collect(), count: group.len() }
    }

    /// What [`new`](Self::new) would take.
    pub fn bytes(board: &Board, group: &[Symmetry]) -> usize {
        (group.len() - 1).div_ceil(LANES) * Bytewise::<[W; LANES]>::bytes(board.hole_count())
    }

    /// The image of `pegs` under each symmetry, in order.
    #[inline(always)]
    pub fn of(&self, pegs: W) -> impl Iterator<Item = W> {
        let images = self.tables.iter().flat_map(move |table| table.fold(pegs, [W::default(); LANES], union));
        once(pegs).chain(images.take(self.count - 1))
    }

    /// The least image of `pegs`.
    #[inline(always)]
    pub fn least(&self, pegs: W) -> W {
        let mut least = pegs;
        for table in &self.tables {
            least = table.fold(pegs, [W::default(); LANES], union).into_iter().fold(least, W::min);
        }
        least
    }
}

#[inline(always)]
fn union<W: Word>(a: [W; LANES], b: [W; LANES]) -> [W; LANES] {
    array::from_fn(|i| a[i] | b[i])
}
