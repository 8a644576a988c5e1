//! Refuting a whole problem by one pagoda. Finding none proves nothing.

use pegsol_core::{Board, Goal, Pagoda, Position};

use crate::{
    model::Limit,
    rules::{self, Ends},
    runtime::Control,
};

/// A pagoda that [refutes](Pagoda::refutes) reaching `goal` from `start`.
pub(crate) fn refute_within(
    board: &Board,
    start: Position,
    goal: Goal,
    control: &Control,
) -> Result<Option<Pagoda>, Limit> {
    let ends = if let Goal::Pattern(pattern) = goal { Ends::Listed(vec![pattern]) } else { Ends::Pegs(goal.pegs()) };
    Ok(rules::separate(board, start, &ends, control)?.filter(|pagoda| pagoda.refutes(start, goal)))
}

/// The same with no limits.
pub(crate) fn refute(board: &Board, start: Position, goal: Goal) -> Option<Pagoda> {
    refute_within(board, start, goal, &Control::default()).ok()?
}

#[cfg(test)]
pub(crate) fn separate(board: &Board, position: Position, ends: &[Position]) -> Option<Pagoda> {
    rules::separate(board, position, &Ends::Listed(ends.to_vec()), &Control::default()).unwrap()
}
