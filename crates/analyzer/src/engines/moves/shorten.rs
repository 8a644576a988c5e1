//! Shortens a solution, by proofs between two of its positions.
//!
//! A beam often sets a board up well and then clears it clumsily. On Wiegleb's board, this mends that for less than a
//! wider beam would cost. On large open boards it seldom finds anything.

use pegsol_core::{Goal, Position, Solution};

use super::{
    pagodas::PagodaTables,
    problem::MoveProblem,
    proof::{ProofOutcome, ProofTask, prove},
};
use crate::{
    model::Limit,
    rules::Direction,
    runtime::{Control, Halt},
};

/// The first stretches have so many moves.
const LEAST_STRETCH: usize = 8;
/// Building a stretch's tables takes about as long as this effort.
const EFFORT_PER_STRETCH: u64 = 250_000;

/// A solution with no more moves than this one. It tries ever longer stretches, the late ones first, for about the effort
/// that is `allowed`. `effort` grows by what that took.
pub fn shorten(
    problem: &MoveProblem,
    mut solution: Solution,
    allowed: u64,
    effort: &mut u64,
    control: &Control,
) -> Result<Solution, Halt> {
    let (end, mut length) = (effort.saturating_add(allowed), LEAST_STRETCH);
    'longer: while length < solution.moves().count() {
        let moves = Vec::from_iter(solution.moves());
        let after = |played| moves[..played].concat().iter().fold(problem.start, |pegs, jump| pegs ^ jump.mask());
        for first in (0..=moves.len() - length).rev().step_by(length / 3) {
            *effort += EFFORT_PER_STRETCH;
            let Some(left) = end.checked_sub(*effort) else { break 'longer };
            let last = first + length;
            let goal = if last == moves.len() { problem.goal } else { Goal::Pattern(after(last)) };
            if let Some(shorter) = within(length as u32 - 1, problem, (after(first), goal), left / 2, effort, control)?
            {
                let jumps = [&moves[..first], &[shorter.jumps()], &moves[last..]].concat().concat();
                solution = jumps.into_iter().collect();
                continue 'longer;
            }
        }
        length += 2;
    }
    Ok(solution)
}

/// A game of so many moves. If there is one of fewer it may be missed, so `None` proves nothing.
fn within(
    limit: u32,
    whole: &MoveProblem,
    (start, goal): (Position, Goal),
    allowed: u64,
    effort: &mut u64,
    control: &Control,
) -> Result<Option<Solution>, Halt> {
    let problem = &MoveProblem::new(&whole.board, start, goal);
    let pagodas = &Direction::BOTH.map(|direction| PagodaTables::of_colours(problem, direction));
    let control = &control.clone().with_memory(control.memory() / 2).with_progress(|_| ());
    match prove(ProofTask { problem, pagodas, limit, allowed, name: "", scratch: None }, effort, control) {
        Ok(ProofOutcome::Found(solution)) => Ok(Some(solution)),
        Ok(_) | Err(Halt::Limit(Limit::Memory)) => Ok(None),
        Err(halt) => Err(halt),
    }
}
