//! What is asked, and the way from a list of positions back to jumps.

use pegsol_core::{Board, Goal, Jump, Position, Solution, Symmetry};

use super::{
    generator::{Generator, MoveList},
    regions::{Cover, Regions},
};
use crate::runtime::{Error, Halt};

/// A goal of "any k pegs" is written out as a list if there are at most this many ways to place them.
/// Listing them then takes about a millisecond.
const MOST_PLACEMENTS: usize = 1 << 14;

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
        let pattern = if let Goal::Pattern(pattern) = goal { Some(pattern) } else { None };
        let mut finishes = pattern.map(|pattern| vec![pattern]).or_else(|| placements(board, goal.pegs()));
        if let Some(finishes) = &mut finishes {
            let class = board.classes().of(start);
            finishes.retain(|&finish| board.classes().of(finish) == class);
        }
        let keeps = |symmetry: &&Symmetry| symmetry.fixes(start) && pattern.is_none_or(|pegs| symmetry.fixes(pegs));
        let symmetries: Vec<_> = board.symmetries().iter().filter(keeps).cloned().collect();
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

    /// The solution that passes through `positions`, each one move after the last.
    pub fn solution(&self, positions: &[Position]) -> Result<Solution, Halt> {
        let mut jumps = Vec::new();
        for pair in positions.windows(2) {
            if !self.find_move(pair[0], pair[1], None, &mut jumps) {
                return Err(Self::broken_path());
            }
        }
        Ok(jumps.into_iter().collect())
    }

    /// The least of `candidates` that has `position` among its first `most_moves` moves.
    pub fn parent(
        generator: &Generator<u128>,
        position: Position,
        most_moves: usize,
        candidates: &mut dyn Iterator<Item = Position>,
    ) -> Result<Position, Halt> {
        let mut moves = MoveList::default();
        let leads_there = |&parent: &Position| {
            may_lead(parent, position) && {
                let _ = generator.list(parent.bits(), &mut moves, most_moves);
                moves.positions().any(|child| child == position.bits())
            }
        };
        candidates.filter(leads_there).min().ok_or_else(Self::broken_path)
    }

    pub fn broken_path() -> Halt {
        Error::Internal("the search for fewest moves lost the way to a position that it had reached".into()).into()
    }

    /// Appends the rest of a move from `pegs` to `target`, which goes on from the jump `last` if there is one.
    fn find_move(&self, pegs: Position, target: Position, last: Option<Jump>, jumps: &mut Vec<Jump>) -> bool {
        if pegs == target || !may_lead(pegs, target) {
            return pegs == target;
        }
        for jump in self.board.legal_jumps(pegs).filter(|jump| last.is_none_or(|last| last.to == jump.from)) {
            jumps.push(jump);
            if self.find_move(pegs ^ jump.mask(), target, Some(jump), jumps) {
                return true;
            }
            jumps.pop();
        }
        false
    }
}

/// A move takes pegs away, and fills no hole but the one it ends in.
fn may_lead(before: Position, after: Position) -> bool {
    (after.bits() & !before.bits()).count_ones() <= 1 && after.len() < before.len()
}

/// Every position of `pegs` pegs, if they are few.
fn placements(board: &Board, pegs: u32) -> Option<Vec<Position>> {
    let mut placements = vec![Position::EMPTY];
    for _ in 0..pegs.min(board.hole_count() as u32 + 1) {
        let with_later_peg = |&placed: &Position| {
            let free = board.holes().filter(move |&hole| Position::from(hole) > placed);
            free.map(move |hole| placed | hole.into())
        };
        placements = placements.iter().flat_map(with_later_peg).take(MOST_PLACEMENTS + 1).collect();
        if placements.len() > MOST_PLACEMENTS {
            return None;
        }
    }
    Some(placements)
}
