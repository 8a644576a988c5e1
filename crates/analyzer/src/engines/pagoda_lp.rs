//! Refuting a whole problem by one pagoda. Finding none proves nothing.

use pegsol_core::{Board, Goal, Pagoda, Position};

use crate::{
    model::Limit,
    rules::{Ends, separate},
    runtime::Control,
};

/// A pagoda that [refutes](Pagoda::refutes) reaching `goal` from `start`.
pub(crate) fn refute(board: &Board, start: Position, goal: Goal, control: &Control) -> Result<Option<Pagoda>, Limit> {
    let ends = if let Goal::Pattern(pattern) = goal { Ends::Listed(vec![pattern]) } else { Ends::Pegs(goal.pegs()) };
    Ok(separate(board, start, &ends, control)?.filter(|pagoda| pagoda.refutes(start, goal)))
}
