//! The replay checker. It works from coordinates alone, and uses neither the board's jump list nor
//! anything that the engines use.

use std::collections::BTreeSet;

use crate::{
    board::{Board, Grid},
    game::{Hole, Position},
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

/// Plays `jumps`, given as (from, to), and returns the pegs that are left.
pub fn replay(
    board: &Board,
    start: Position,
    jumps: impl IntoIterator<Item = (Hole, Hole)>,
) -> Result<Position, IllegalJump> {
    let mut pegs: BTreeSet<(i32, i32)> = start.holes().map(|hole| board.cell(hole)).collect();
    let position = |pegs: &BTreeSet<_>| pegs.iter().filter_map(|&cell| board.hole_at(cell)).collect();
    for (done, (from, to)) in jumps.into_iter().enumerate() {
        let (from, to) = (board.cell(from), board.cell(to));
        let over = ((from.0 + to.0) / 2, (from.1 + to.1) / 2);
        let in_line = match (to.0 - from.0, to.1 - from.1) {
            (0, 2 | -2) | (2 | -2, 0) => true,
            (2, 2) | (-2, -2) => board.grid() != Grid::Square,
            (2, -2) | (-2, 2) => board.grid() == Grid::Diagonal,
            _ => false,
        };
        let checks = [
            (in_line, Fault::NotInLine),
            (pegs.contains(&from), Fault::NoPegToMove),
            (pegs.contains(&over), Fault::NoPegToCapture),
            (!pegs.contains(&to), Fault::LandingFull),
        ];
        if let Some(&(_, fault)) = checks.iter().find(|(holds, _)| !holds) {
            return Err(IllegalJump { number: done + 1, fault, before: position(&pegs) });
        }
        pegs.remove(&from);
        pegs.remove(&over);
        pegs.insert(to);
    }
    Ok(position(&pegs))
}
