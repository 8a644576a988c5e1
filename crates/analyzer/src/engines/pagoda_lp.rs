//! Refuting a whole problem by one pagoda. Finding none proves nothing.

use pegsol_core::{Board, Goal, Pagoda, Position};

use crate::{
    rules::{Ends, separate},
    runtime::Control,
};

/// A pagoda that [refutes](Pagoda::refutes) reaching `goal` from `start`. It heeds no limit.
pub(crate) fn refute(board: &Board, start: Position, goal: Goal) -> Option<Pagoda> {
    let ends = if let Goal::Pattern(pattern) = goal { Ends::Listed(vec![pattern]) } else { Ends::Pegs(goal.pegs()) };
    separate(board, start, &ends, &Control::default()).ok()?.filter(|pagoda| pagoda.refutes(start, goal))
}
