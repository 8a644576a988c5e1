//! The positions at which a goal is met.

use pegsol_core::{Board, Goal, Pagoda, Position, Solution};

use crate::runtime::Error;

/// A goal of "any k pegs" is written out as a list if there are at most this many ways to place them.
/// Listing them then takes about a millisecond.
const MOST_PLACEMENTS: usize = 1 << 14;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ends {
    /// These, which are all in the start's class.
    Listed(Vec<Position>),
    /// Every position with this many pegs.
    Pegs(u32),
}

impl Ends {
    pub fn of(board: &Board, start: Position, goal: Goal) -> Self {
        if goal.is_met(start) {
            return Self::Listed(vec![start]);
        }
        let Some(mut listed) = ends(board, start, goal) else { return Self::Pegs(goal.pegs()) };
        listed.retain(|end| end.len() < start.len());
        // The first that is reached is the one shown, and people expect the centre.
        let centre = board.centre().map(Position::from);
        listed.sort_by_cached_key(|&end| Some(end) != centre);
        Self::Listed(listed)
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Listed(listed) if listed.is_empty())
    }

    /// The least total of any of them, if there are any.
    pub fn least(&self, pagoda: &Pagoda) -> Option<i128> {
        match self {
            Self::Listed(listed) => listed.iter().map(|&end| pagoda.total(end)).min(),
            Self::Pegs(pegs) => Some(pagoda.least(Goal::PegsLeft(*pegs))),
        }
    }
}

/// The [`placements`] of a pattern or of one peg. Those of several pegs anywhere are left unlisted.
pub(crate) fn ends(board: &Board, start: Position, goal: Goal) -> Option<Vec<Position>> {
    if goal.pegs() <= 1 || matches!(goal, Goal::Pattern(_)) { placements(board, start, goal) } else { None }
}

/// The positions of the start's class that meet `goal` with just its number of pegs, unless they are too many to list.
pub(crate) fn placements(board: &Board, start: Position, goal: Goal) -> Option<Vec<Position>> {
    let (first, to_place) = if let Goal::Pattern(pegs) = goal { (pegs, 0) } else { (Position::EMPTY, goal.pegs()) };
    let mut placements = vec![first];
    for _ in 0..to_place.min(board.hole_count() as u32 + 1) {
        let with_later_peg = |&placed: &Position| {
            let free = board.holes().filter(move |&hole| Position::from(hole) > placed);
            free.map(move |hole| placed | hole.into())
        };
        placements = placements.iter().flat_map(with_later_peg).take(MOST_PLACEMENTS + 1).collect();
        if placements.len() > MOST_PLACEMENTS {
            return None;
        }
    }
    let class = board.classes().of(start);
    placements.retain(|&end| board.classes().of(end) == class);
    Some(placements)
}

/// Replays an engine's solution with `core`'s checker.
pub(crate) fn check_solution(board: &Board, start: Position, goal: Goal, solution: &Solution) -> Result<(), Error> {
    match solution.replay(board, start) {
        Ok(end) if goal.is_met(end) => Ok(()),
        _ => Err(Error::Internal("a solution did not replay to its goal".into())),
    }
}
