//! What is asked.

use pegsol_core::{Board, Goal, Position, Symmetry};

use super::regions::{Cover, Regions};
use crate::{
    rules::{MoveGenerator, MoveList, Word, fixing, keeps_goal, may_lead, placements},
    runtime::{Error, Halt},
};

/// A start and a goal, with what follows from them.
pub struct MoveProblem {
    pub board: Board,
    pub start: Position,
    pub goal: Goal,
    /// The positions of the start's class that meet the goal, unless they are too many to list.
    pub finishes: Option<Vec<Position>>,
    /// The symmetries that keep both the start and the goal, the identity first.
    pub symmetries: Vec<Symmetry>,
    pub regions: Regions,
    /// The most that [`Cover::full`] can be in a position that meets the goal.
    full_at_goal: u8,
}

impl MoveProblem {
    pub fn new(board: &Board, start: Position, goal: Goal) -> Self {
        let finishes = placements(board, start, goal);
        let symmetries: Vec<_> = fixing(board, start).filter(|symmetry| keeps_goal(symmetry, goal)).cloned().collect();
        let regions = Regions::new(board, &symmetries);
        let full_at_goal = match &finishes {
            Some(finishes) => finishes.iter().map(|finish| regions.cover(finish.bits()).full).max().unwrap_or(0),
            // A position's own pegs touch all its full regions.
            None => goal.pegs().try_into().unwrap_or(u8::MAX),
        };
        Self { board: board.clone(), start, goal, finishes, symmetries, regions, full_at_goal }
    }

    /// A lower bound on the moves that a position still needs, if it does not meet the goal.
    #[inline(always)]
    pub fn moves_to_goal(&self, cover: Cover) -> u32 {
        cover.full.saturating_sub(self.full_at_goal).max(1).into()
    }

    /// The number of jumps in every solution, and so the most moves in any.
    pub fn jumps(&self) -> u32 {
        self.start.len().saturating_sub(self.goal.pegs())
    }
}

/// Whether `child` is among the first `most_moves` moves of `pegs`. `moves` is a buffer.
pub fn is_parent<W: Word>(
    generator: &MoveGenerator<W>,
    pegs: W,
    child: Position,
    moves: &mut MoveList<W>,
    most_moves: usize,
) -> bool {
    if !may_lead(pegs.position(), child) {
        return false;
    }
    let _ = generator.list(pegs, moves, most_moves);
    moves.positions().any(|it| it.position() == child)
}

pub fn broken_path() -> Halt {
    Error::Internal("the search for fewest moves lost the way to a position that it had reached".into()).into()
}
