//! A sequence of jumps, and the three ways to write it.

use super::counting::CountFrom;
use crate::{
    board::{Board, Symmetry},
    game::{Hole, Jump},
};

/// How holes are written in a list of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// `d2-d4, g5-g3-e3`: one item a move.
    #[default]
    Standard,
    /// `5-17, 27-13-11`: the same, with holes counted from 1 in reading order.
    Numbers,
    /// `1 3 3 3`: one jump a line, as row and column of each end, counted from 0.
    Coords,
}

/// Jumps in the order they are played.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Solution(Vec<Jump>);

impl Solution {
    /// The jumps.
    pub fn jumps(&self) -> &[Jump] {
        &self.0
    }

    /// Each jump as (from, to), which is what [`replay`](crate::replay) takes.
    pub fn ends(&self) -> impl Iterator<Item = (Hole, Hole)> + '_ {
        self.0.iter().map(|jump| (jump.from, jump.to))
    }

    /// The moves: runs of consecutive jumps by one peg.
    pub fn moves(&self) -> impl Iterator<Item = &[Jump]> {
        self.0.chunk_by(|a, b| a.to == b.from)
    }

    /// The same jumps in the opposite order, which lead from the complement of the end to the
    /// complement of the start.
    pub fn reversed(&self) -> Self {
        self.0.iter().rev().copied().collect()
    }

    /// The solution of the image of the problem.
    pub fn mapped(&self, symmetry: &Symmetry) -> Self {
        self.0.iter().map(|&jump| symmetry.jump(jump)).collect()
    }

    /// The solution as text, without a final newline.
    pub fn write(&self, board: &Board, notation: Notation) -> String {
        self.write_counting(board, notation, CountFrom::Usual)
    }

    /// The same, with hole numbers and coordinates that begin where `counting` says.
    pub fn write_counting(&self, board: &Board, notation: Notation, counting: CountFrom) -> String {
        let by_move = |name: &dyn Fn(Hole) -> String| {
            let path = |run: &[Jump]| run.iter().fold(name(run[0].from), |text, jump| text + "-" + &name(jump.to));
            self.moves().map(path).collect::<Vec<_>>().join(", ")
        };
        match notation {
            Notation::Standard => by_move(&|hole| board.hole_name(hole)),
            Notation::Numbers => by_move(&|hole| (hole.index() as u32 + counting.first_number()).to_string()),
            Notation::Coords => {
                let line = |jump: &Jump| {
                    let (from, to) = (board.cell(jump.from), board.cell(jump.to));
                    [from.0, from.1, to.0, to.1]
                        .map(|at| (at as u32 + counting.first_coordinate()).to_string())
                        .join(" ")
                };
                self.0.iter().map(line).collect::<Vec<_>>().join("\n")
            }
        }
    }

    /// Reads back exactly what [`write`](Self::write) gives in standard notation.
    ///
    /// `None` if an item is not a run of the board's jumps. Whether they can be played is for
    /// [`replay`](crate::replay) to say.
    pub fn from_standard(board: &Board, text: &str) -> Option<Self> {
        let mut jumps = Vec::new();
        for item in text.split(',').filter(|_| !text.trim().is_empty()) {
            let path: Vec<Hole> = item.split('-').map(|name| board.hole(name.trim()).ok()).collect::<Option<_>>()?;
            path.get(1)?;
            for ends in path.windows(2) {
                jumps.push(Jump::between(board, ends[0], ends[1])?);
            }
        }
        Some(Self(jumps))
    }
}

impl FromIterator<Jump> for Solution {
    fn from_iter<I: IntoIterator<Item = Jump>>(jumps: I) -> Self {
        Self(jumps.into_iter().collect())
    }
}
