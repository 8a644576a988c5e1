//! The replay checker. It works from coordinates, or from the edges or lines that were listed, and uses neither the
//! board's jump list nor anything that the engines use.

use std::collections::BTreeSet;

use crate::{
    board::{Board, Grid},
    game::{Hole, Jump, Position},
};

/// Why a jump cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The ends are not two steps apart on a line of the grid.
    #[error("its ends are not two steps apart on a line")]
    NotInLine,
    /// The starting hole is empty.
    #[error("there is no peg to move")]
    NoPegToMove,
    /// The cell between the ends is empty, or not a hole.
    #[error("there is no peg to jump over")]
    NoPegToCapture,
    /// The landing hole has a peg.
    #[error("the landing hole is not empty")]
    LandingFull,
    /// The hole that is said to be jumped is not between the ends on any line.
    #[error("its three holes are not a line")]
    NotALine,
    /// Several lines have these ends, and the hole that is jumped is not named.
    #[error("its ends do not determine the hole that is jumped")]
    Ambiguous,
}

/// A jump as a list of moves gives it, which need not be one of the board's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenJump {
    /// Where the peg starts.
    pub from: Hole,
    /// The peg that is captured, if it is named.
    pub over: Option<Hole>,
    /// Where the peg lands.
    pub to: Hole,
}

impl WrittenJump {
    /// The board's jump that this means, if there is just one.
    pub fn on(self, board: &Board) -> Option<Jump> {
        match self.over {
            Some(over) => board.jumps_between(self.from, self.to).find(|jump| jump.over == over),
            None => Jump::between(board, self.from, self.to),
        }
    }

    /// In standard notation: `d2-d4`, or `v0-(v1)-v2`.
    pub fn write(self, board: &Board) -> String {
        let over = self.over.map(|over| format!("({})-", board.hole_name(over))).unwrap_or_default();
        format!("{}-{over}{}", board.hole_name(self.from), board.hole_name(self.to))
    }
}

impl From<(Hole, Hole)> for WrittenJump {
    fn from((from, to): (Hole, Hole)) -> Self {
        Self { from, over: None, to }
    }
}

impl From<Jump> for WrittenJump {
    fn from(Jump { from, over, to }: Jump) -> Self {
        Self { from, over: Some(over), to }
    }
}

/// The first jump of a game that cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("jump {number} is illegal: {fault}")]
#[non_exhaustive]
pub struct IllegalJump {
    /// Which jump, counting from 1.
    pub number: usize,
    /// What is wrong with it.
    pub fault: Fault,
    /// The pegs just before it.
    pub before: Position,
}

/// Plays `jumps`, and returns the pegs that are left.
pub(crate) fn replay(
    board: &Board,
    start: Position,
    jumps: impl Iterator<Item = WrittenJump>,
) -> Result<Position, IllegalJump> {
    let mut pegs: BTreeSet<Hole> = start.holes().collect();
    for (jump, number) in jumps.zip(1..) {
        let over = captured(board, &pegs, jump);
        let over = over.map_err(|fault| IllegalJump { number, fault, before: pegs.iter().copied().collect() })?;
        pegs.remove(&jump.from);
        pegs.remove(&over);
        pegs.insert(jump.to);
    }
    Ok(pegs.into_iter().collect())
}

/// The peg that `jump` takes, if it can be made.
fn captured(board: &Board, pegs: &BTreeSet<Hole>, jump: WrittenJump) -> Result<Hole, Fault> {
    let over = if board.grid().is_lattice() { middle_cell(board, jump)? } else { Some(listed_middle(board, jump)?) };
    match over.filter(|over| pegs.contains(over)) {
        _ if jump.over.is_some() && jump.over != over => Err(Fault::NotALine),
        _ if !pegs.contains(&jump.from) => Err(Fault::NoPegToMove),
        None => Err(Fault::NoPegToCapture),
        Some(_) if pegs.contains(&jump.to) => Err(Fault::LandingFull),
        Some(over) => Ok(over),
    }
}

/// The cell between the ends, if it is a hole.
fn middle_cell(board: &Board, jump: WrittenJump) -> Result<Option<Hole>, Fault> {
    let (from, to) = (board.cell(jump.from), board.cell(jump.to));
    let in_line = match (to.0 - from.0, to.1 - from.1) {
        (0, 2 | -2) | (2 | -2, 0) => true,
        (2, 2) | (-2, -2) => board.grid() != Grid::Square,
        (2, -2) | (-2, 2) => board.grid() == Grid::Diagonal,
        _ => false,
    };
    in_line.then(|| board.hole_at(((from.0 + to.0) / 2, (from.1 + to.1) / 2))).ok_or(Fault::NotInLine)
}

fn listed_middle(board: &Board, WrittenJump { from, over, to }: WrittenJump) -> Result<Hole, Fault> {
    let is_middle = |&middle: &Hole| board.lists_line([from, middle, to]);
    if over.is_some() {
        return over.filter(is_middle).ok_or(Fault::NotALine);
    }
    let middles: Position = board.holes().filter(is_middle).collect();
    middles.single().ok_or(if middles.is_empty() { Fault::NotInLine } else { Fault::Ambiguous })
}
