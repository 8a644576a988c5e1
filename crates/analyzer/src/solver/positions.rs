//! The winning and the reachable positions themselves.

use pegsol_core::{Goal, Position};

use super::Solver;
use crate::{
    engines::{
        Question,
        census::{self, PositionSet, Purpose},
    },
    model::{Limit, Measures},
    runtime::{Control, Error, limited},
};

impl Solver {
    /// The positions that play from `start` can produce and that can still reach `goal`, or the limit that was met.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn winning_positions(
        &self,
        start: Position,
        goal: Goal,
        control: &Control,
    ) -> Result<Result<PositionSet, Limit>, Error> {
        self.positions(Purpose::WinningSets, start, goal, control)
    }

    /// The positions that play from `start` can produce, or the limit that was met.
    ///
    /// `goal` only says which positions are distinct: those that no symmetry of both start and goal makes alike.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn reachable_positions(
        &self,
        start: Position,
        goal: Goal,
        control: &Control,
    ) -> Result<Result<PositionSet, Limit>, Error> {
        self.positions(Purpose::ReachableSet, start, goal, control)
    }

    fn positions(
        &self,
        purpose: Purpose,
        start: Position,
        goal: Goal,
        control: &Control,
    ) -> Result<Result<PositionSet, Limit>, Error> {
        let goals = vec![(self.checked(start, goal)?, Measures::NONE)];
        let (question, mut positions) =
            (Question { goals, ..Question::new(&self.board, start) }, PositionSet::default());
        let outcome = census::find_sets(purpose, &question, control, None, &mut |_| Ok(()), &mut |_, set| {
            positions = set;
            Ok(())
        });
        limited(outcome.map(|()| positions))
    }
}
