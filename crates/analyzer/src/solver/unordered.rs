//! Counting and listing solutions up to order, among the winning positions.

use std::{cell::RefCell, collections::BTreeSet, path::Path};

use pegsol_core::{Goal, Position, Solution};

use super::Solver;
use crate::{
    engines::{
        Finding, Findings, Question,
        census::{self, Purpose},
        unordered::Unordered,
    },
    model::{Count, Field, Limit},
    rules::check_solution,
    runtime::{Control, Error, Halt, limited},
};

/// Which solutions to list. By default, one for each multiset of jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// Only those that can be played in the fewest moves.
    pub shortest: bool,
    /// Only those that can be played in so many.
    pub max_moves: Option<u32>,
    /// Only one of each set of images under the symmetries that fix the start and the goal.
    pub distinct: bool,
}

impl Solver {
    /// The solutions up to order, or the limit that was met. Each is played in the order that takes the fewest moves, and
    /// has been replayed. Those with the fewest come first.
    ///
    /// ```
    /// use pegsol_analyzer::{Control, Listing, Solver, pegsol_core::{Board, Goal}};
    ///
    /// let board = Board::named("triangle15")?;
    /// let apex = board.holes_named("a1")?;
    /// let all = Solver::new(&board).solutions(board.complement(apex), Goal::Pattern(apex), Listing::default(), &Control::default())?;
    /// assert_eq!(all.map(|solutions| solutions.len()), Ok(8));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solutions(
        &self,
        start: Position,
        goal: Goal,
        listing: Listing,
        control: &Control,
    ) -> Result<Result<Vec<Solution>, Limit>, Error> {
        let (goal, half) = (self.checked(start, goal)?, &control.for_half_the_memory());
        let list = || {
            let winning = self.winning_positions(start, goal, half)??;
            let engine = Unordered::new(&self.board, (start, goal), true, half);
            let all = engine.find(&winning)?;
            let fewest = all.values().map(|best| u32::from(best.0)).min().filter(|_| listing.shortest);
            let most = fewest.into_iter().chain(listing.max_moves).min().unwrap_or(u32::MAX);
            let kept = all.into_iter().filter(|(multiset, best)| {
                u32::from(best.0) <= most && (!listing.distinct || engine.is_least(multiset))
            });
            let orders = BTreeSet::from_iter(kept.map(|(_, best)| best));
            let checked = |solution: Solution| check_solution(&self.board, start, goal, &solution).map(|()| solution);
            Ok(orders.iter().map(|(_, order)| checked(engine.solution(order))).collect::<Result<_, _>>()?)
        };
        limited(list())
    }

    /// Gives each goal of `question` its verdict and its number of solutions up to order.
    pub(super) fn count_unordered(
        &self,
        question: &Question,
        control: &Control,
        scratch: Option<&Path>,
        found: Findings,
    ) -> Result<(), Halt> {
        let (found, half) = (RefCell::new(found), &control.for_half_the_memory());
        let verdicts = &mut |finding| found.borrow_mut()(finding);
        let mut outcome = Ok(());
        census::find_sets(Purpose::WinningSets, question, half, scratch, verdicts, &mut |goal, winning| {
            match Unordered::new(&self.board, (question.start, question.goals[goal].0), false, half).find(&winning) {
                Ok(all) => {
                    let values = [(Field::UnorderedSolutions, Count::from(all.len() as u64).into())].into();
                    found.borrow_mut()(Finding::OfPair { goal, values })?;
                }
                // The other goals may still fit, and the census itself has.
                Err(Halt::Limit(Limit::Memory)) => outcome = Err(Limit::Memory.into()),
                Err(other) => return Err(other),
            }
            Ok(())
        })?;
        outcome
    }
}
