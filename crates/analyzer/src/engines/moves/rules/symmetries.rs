//! One position to stand for all its images.

use std::array;

use pegsol_core::Position;

use super::{bytewise::Bytewise, problem::MoveProblem};
use crate::engines::lines::Word;

/// How many images one table gives: four 64-bit words are one vector.
const IMAGES: usize = 4;

/// The problem's symmetries other than the identity. Images of a position are equally far from the start, and from
/// the goal.
pub struct Symmetries<W>(Vec<Bytewise<[W; IMAGES]>>);

impl<W: Word> Symmetries<W> {
    pub fn new(problem: &MoveProblem) -> Self {
        let table = |symmetries: &[pegsol_core::Symmetry]| {
            Bytewise::new(problem.board.hole_count(), [W::default(); IMAGES], |images, hole, peg| {
                let image = |i: usize| W::of(Position::from(symmetries[i % symmetries.len()].hole(hole)));
                if peg { array::from_fn(|i| images[i] | image(i)) } else { images }
            })
        };
        Self(problem.symmetries[1..].chunks(IMAGES).map(table).collect())
    }

    /// `pegs` and its images, some of them more than once.
    #[inline(always)]
    pub fn images(&self, pegs: W) -> impl Iterator<Item = W> {
        self.0.iter().flat_map(move |table| look_up(table, pegs)).chain([pegs])
    }

    /// The least image of `pegs`.
    #[inline(always)]
    pub fn canonical(&self, pegs: W) -> W {
        let mut least = pegs;
        for table in &self.0 {
            least = look_up(table, pegs).into_iter().fold(least, W::min);
        }
        least
    }
}

#[inline(always)]
fn look_up<W: Word>(table: &Bytewise<[W; IMAGES]>, pegs: W) -> [W; IMAGES] {
    table.fold(pegs, [W::default(); IMAGES], |a, b| array::from_fn(|i| a[i] | b[i]))
}
