//! Merson regions, and the moves that they force.

use crate::{
    board::Board,
    game::{Goal, Position},
};

/// Sets of holes that share none, such that every jump over a hole of a set starts or ends in that set.
///
/// Take the first jump that changes a full region. It cannot end there, so it starts there, and its peg has not moved while
/// the region was full. So **each full region that must be opened takes a move of its own**, unless one is under way there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Regions(Vec<Position>);

impl Regions {
    /// These sets, or `None` if they are not disjoint regions of `board`.
    pub fn new(board: &Board, sets: Vec<Position>) -> Option<Self> {
        let is_region = |&set: &Position| {
            let mut over_it = board.jumps().iter().filter(|jump| set.contains(jump.over));
            !set.is_empty() && over_it.all(|jump| set.contains(jump.from) || set.contains(jump.to))
        };
        let union = sets.iter().fold(Position::EMPTY, |union, &set| union | set) & board.full();
        let are_disjoint = union.len() == sets.iter().map(|set| set.len()).sum::<u32>();
        (are_disjoint && sets.iter().all(is_region)).then_some(Self(sets))
    }

    /// Those that are full in `pegs`, but for any that a pattern of several pegs may keep as they are.
    #[inline]
    pub fn full(&self, pegs: Position, goal: Goal) -> impl Iterator<Item = Position> {
        // A lone last peg has made the last jump, so it has opened its region too.
        let kept = if let Goal::Pattern(pattern) = goal
            && pattern.len() > 1
        {
            pattern
        } else {
            Position::EMPTY
        };
        self.0.iter().copied().filter(move |&region| region & pegs == region && region & kept != region)
    }

    /// How many of those may stay full after all: with a goal of any N pegs, one for each peg but the last to jump.
    pub fn spared(goal: Goal) -> u32 {
        if let Goal::PegsLeft(pegs) = goal { pegs.saturating_sub(1) } else { 0 }
    }

    /// No game from `pegs` to `goal` begins fewer moves than this. A peg in `moving` may go on without beginning one.
    #[inline]
    pub fn moves_needed(&self, pegs: Position, moving: Position, goal: Goal) -> u32 {
        let closed = self.full(pegs, goal).filter(|&region| (region & moving).is_empty()).count() as u32;
        if goal.is_met(pegs) { 0 } else { closed.saturating_sub(Self::spared(goal)) }
    }
}
