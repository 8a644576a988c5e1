//! The engines in the order that `strategy` gives, for one position. Nothing here remembers a result.

mod advice;
mod cascade;
mod fewest_pegs;
mod hint;
mod measure;
mod positions;
mod route;
mod strategy;
mod sweeps;
#[cfg(test)]
mod tests;
mod unordered;

use std::sync::atomic::{AtomicU64, Ordering};

use pegsol_core::{Board, Goal, Position};

use self::strategy::Strategy;
pub(crate) use self::{
    advice::Adviser,
    measure::estimate,
    route::{EFFORT_PER_WORK, Effort, Route},
    strategy::{counts_everything, plays_out_tiny_boards},
};
pub use self::{
    hint::{Hint, Lost},
    unordered::Listing,
};
use crate::{
    engines::{beam::beam, enumerate::enumerate, levels::SearchResult},
    model::{ClassLowerBounds, Limit, Problem},
    rules::AnyRules,
    runtime::{Control, Error},
};

/// What an enumeration needs at most for each position of its budget.
const BYTES_PER_ENUMERATED_POSITION: u64 = 96;
/// An enumeration may use this much under any memory bound, so that small games are always settled.
const ALWAYS_ENUMERATED_BYTES: u64 = 8 << 20;

/// Solves positions of one board. Build it once, and share it among threads.
///
/// ```
/// use pegsol_analyzer::{Control, Problem, Solver, Verdict};
/// use pegsol_core::{Board, Goal};
///
/// let board = Board::named("english")?;
/// let centre = board.holes_named("d4")?;
/// let problem = Problem::new(board.complement(centre), Goal::Pattern(centre));
/// let solved = Solver::new(&board).solve(&problem, &Control::default())?;
/// assert!(matches!(solved.verdict, Verdict::Solvable(solution) if solution.jumps().len() == 31));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Solver {
    board: Board,
    has_arms: bool,
    rules: AnyRules,
    class_bounds: ClassLowerBounds,
    expanded: AtomicU64,
}

impl Solver {
    /// Builds the tables of `board`.
    pub fn new(board: &Board) -> Self {
        Self {
            board: board.clone(),
            has_arms: strategy::has_arms(board),
            rules: AnyRules::new(board),
            class_bounds: ClassLowerBounds::new(board),
            expanded: 0.into(),
        }
    }

    /// Its board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Positions expanded so far, by every engine but the census.
    pub(crate) fn searched(&self) -> u64 {
        self.expanded.load(Ordering::Relaxed)
    }

    /// Refuses a problem that is not well formed. The goal that it returns asks for no more pegs left than there are.
    pub(crate) fn checked(&self, start: Position, goal: Goal) -> Result<Goal, Error> {
        Ok(Problem::new(start, goal).checked(&self.board).map_err(|fault| Error::Problem(fault.into()))?.goal)
    }

    fn strategy(&self, start: Position, control: &Control) -> Strategy {
        Strategy::new(control.engine(), &self.board, self.has_arms, start)
    }

    /// No game from `start` leaves fewer pegs than this.
    fn class_bound(&self, start: Position) -> u32 {
        self.class_bounds.of(self.board.classes().of(start))
    }

    fn beam(
        &self,
        problem: (Position, Goal),
        variant: usize,
        width: usize,
        control: &Control,
    ) -> Result<SearchResult, Limit> {
        beam(&self.rules, problem, variant, width, control).inspect(|result| self.count(result))
    }

    fn enumerate(&self, start: Position, goals: &[Goal], budget: usize, control: &Control) -> Option<SearchResult> {
        let budget =
            budget.min((control.memory().max(ALWAYS_ENUMERATED_BYTES) / BYTES_PER_ENUMERATED_POSITION) as usize);
        enumerate(&self.rules, start, goals, budget).inspect(|result| self.count(result))
    }

    fn count(&self, result: &SearchResult) {
        self.expanded.fetch_add(result.expanded, Ordering::Relaxed);
    }
}
