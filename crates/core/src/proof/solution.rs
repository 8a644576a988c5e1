//! A sequence of jumps, and the three ways to write it.

use super::{
    counting::CountFrom,
    replay::{IllegalJump, WrittenJump, replay},
};
use crate::{
    board::{Board, Symmetry},
    game::{Hole, Jump, Position},
};

/// How holes are written in a list of moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// `d2-d4, g5-g3-e3`: one item a move. Where its ends do not determine a jump, it is `v0-(v1)-v2`.
    #[default]
    Standard,
    /// `5-17, 27-13-11`: the same, with holes counted from 1 in reading order.
    Numbers,
    /// `1 3 3 3`: one jump a line, as row and column of each end, counted from 0. A board that is on no lattice
    /// has no coordinates, and gets the numbers of its holes.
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

    /// Plays it from `start` with the independent checker, and returns the pegs that are left.
    pub fn replay(&self, board: &Board, start: Position) -> Result<Position, IllegalJump> {
        replay(board, start, self.0.iter().copied().map(WrittenJump::from))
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
            let is_open =
                |jump: &Jump| !board.grid().is_lattice() && Jump::between(board, jump.from, jump.to).is_none();
            let over = |jump: &Jump| if is_open(jump) { format!("({})-", name(jump.over)) } else { String::new() };
            let path = |run: &[Jump]| {
                run.iter().fold(name(run[0].from), |text, jump| text + "-" + &over(jump) + &name(jump.to))
            };
            self.moves().map(path).collect::<Vec<_>>().join(", ")
        };
        match notation {
            Notation::Standard => by_move(&|hole| board.hole_name(hole)),
            Notation::Coords if board.grid().is_lattice() => {
                let line = |jump: &Jump| {
                    let (from, to) = (board.cell(jump.from), board.cell(jump.to));
                    [from.0, from.1, to.0, to.1]
                        .map(|at| (at as u32 + counting.first_coordinate()).to_string())
                        .join(" ")
                };
                self.0.iter().map(line).collect::<Vec<_>>().join("\n")
            }
            Notation::Numbers | Notation::Coords => {
                by_move(&|hole| (hole.index() as u32 + counting.first_number()).to_string())
            }
        }
    }

    /// Reads back exactly what [`write`](Self::write) gives in standard notation.
    ///
    /// `None` if an item is not a run of the board's jumps. Whether they can be played is for
    /// [`replay`](Self::replay) to say.
    pub fn from_standard(board: &Board, text: &str) -> Option<Self> {
        let mut jumps = Vec::new();
        for item in text.split(',').filter(|_| !text.trim().is_empty()) {
            let mut names = item.split('-').map(str::trim).peekable();
            let mut from = board.hole(names.next()?).ok()?;
            names.peek()?;
            while names.peek().is_some() {
                let bracketed = names.next_if(|name| name.starts_with('(') && name.ends_with(')'));
                let over = bracketed.map(|name| board.hole(&name[1..name.len() - 1])).transpose().ok()?;
                let to = board.hole(names.next()?).ok()?;
                jumps.push(WrittenJump { from, over, to }.on(board)?);
                from = to;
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
