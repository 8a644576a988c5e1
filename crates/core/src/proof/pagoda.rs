//! Pagoda functions, checked in exact integers.

use crate::{
    board::{Board, Symmetry},
    game::{Goal, Hole, Position},
};

/// A weight for each hole, with `from + over >= to` on every jump.
///
/// The total under the pegs then never rises, so a position that totals less than the goal is
/// lost. Totalling enough proves nothing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pagoda(Vec<i64>);

impl Pagoda {
    /// The pagoda with these weights in reading order, or `None` if they are not one for `board`.
    pub fn new(board: &Board, weights: Vec<i64>) -> Option<Self> {
        let at = |hole: Hole| i128::from(weights[hole.index()]);
        let valid = weights.len() == board.hole_count()
            && board.jumps().iter().all(|jump| at(jump.from) + at(jump.over) >= at(jump.to));
        valid.then_some(Self(weights))
    }

    /// The weights in reading order.
    pub fn weights(&self) -> &[i64] {
        &self.0
    }

    /// The total weight under the pegs.
    pub fn total(&self, position: Position) -> i128 {
        position.holes().map(|hole| i128::from(self.0[hole.index()])).sum()
    }

    /// The least total of any position that meets `goal` with exactly its number of pegs.
    pub fn least(&self, goal: Goal) -> i128 {
        if let Goal::Pattern(pattern) = goal {
            return self.total(pattern);
        }
        let mut sorted = self.0.clone();
        sorted.sort_unstable();
        sorted.into_iter().take(goal.pegs() as usize).map(i128::from).sum()
    }

    /// Whether this proves that `start` cannot reach `goal`.
    pub fn refutes(&self, start: Position, goal: Goal) -> bool {
        !goal.is_met(start) && self.total(start) < self.least(goal)
    }

    /// The same proof for the image of the problem.
    pub fn mapped(&self, symmetry: &Symmetry) -> Self {
        let inverse = symmetry.inverse();
        Self((0..self.0.len()).map(|i| self.0[inverse.hole(Hole::new(i)).index()]).collect())
    }
}
