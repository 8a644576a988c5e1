//! What the engines suggest to the checker, and to a reader. Neither has to trust it.

use pegsol_checker::{Advice, Suggestion};
use pegsol_core::{Board, Goal, Position, Regions};

use super::Solver;
use crate::{
    engines::{moves::packings, windows},
    runtime::Control,
};

pub(crate) struct Adviser<'a>(pub &'a Control);

impl Advice for Adviser<'_> {
    fn separate(&self, board: &Board, position: Position, goals: &[Position]) -> Option<Suggestion> {
        let (pagoda, window) = windows::separate(board, position, goals, self.0)?;
        Some(Suggestion { weights: pagoda.weights().to_vec(), window })
    }

    fn regions(&self, board: &Board, start: Position, goal: Goal) -> Vec<Vec<Position>> {
        packings(board, start, goal)
    }
}

impl Solver {
    /// Disjoint regions that force as many moves from `start` to `goal` as any that were tried.
    pub fn regions(&self, start: Position, goal: Goal) -> Regions {
        packings(&self.board, start, goal).into_iter().find_map(|it| Regions::new(&self.board, it)).unwrap_or_default()
    }
}
