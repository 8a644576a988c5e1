//! Puzzles: the positions from which a goal can be reached, counted or drawn at random, and graded.
//!
//! ```
//! use pegsol_analyzer::{Control, Solver, puzzles::{PuzzleRequest, Unique}, pegsol_core::{Board, Goal}};
//!
//! let (solver, control) = (Solver::new(&Board::named("triangle15")?), Control::default());
//! let request = PuzzleRequest::new(Goal::Any).sizes(6..=9).unique(Some(Unique::Solution));
//! let puzzles = solver.puzzles(&request, &control)?.expect("the board is small");
//! let pack = puzzles.sample(5, 0, &control)?;
//! assert!(pack.puzzles.len() == 5 && pack.puzzles[0].odds >= pack.puzzles[4].odds);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choice;
mod family;
mod grade;

use std::ops::RangeInclusive;

use pegsol_core::Goal;

use self::family::Family;
pub use self::grade::{Pack, Puzzle};
use crate::{
    model::Limit,
    runtime::{Control, Error},
    solver::Solver,
};

/// What a puzzle has only one of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unique {
    /// A legal jump that wins.
    FirstJump,
    /// A solution, up to the order of its jumps.
    Solution,
}

/// Which puzzles are wanted. Images under the symmetries that fix the goal are one puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleRequest {
    goal: Goal,
    sizes: RangeInclusive<u32>,
    symmetries: usize,
    unique: Option<Unique>,
}

impl PuzzleRequest {
    /// Every position that can reach `goal`, which is one peg anywhere or a pattern. The goal itself is one.
    pub fn new(goal: Goal) -> Self {
        Self { goal, sizes: 0..=u32::MAX, symmetries: 1, unique: None }
    }

    /// Only those of so many pegs.
    pub fn sizes(self, sizes: RangeInclusive<u32>) -> Self {
        Self { sizes, ..self }
    }

    /// Only those that at least so many of the goal's symmetries fix, the identity counted.
    pub fn symmetries(self, symmetries: usize) -> Self {
        Self { symmetries, ..self }
    }

    /// Only those that have just one of this.
    pub fn unique(self, unique: Option<Unique>) -> Self {
        Self { unique, ..self }
    }
}

/// Why the puzzles could not be found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfReach {
    /// What stopped the work.
    pub limit: Limit,
    /// The most pegs with which they are expected to fit in memory, if that is known.
    pub size_in_reach: Option<u32>,
}

/// The puzzles of a request, to [count](Self::totals) or to [draw from](Self::sample).
pub struct Puzzles<'a> {
    solver: &'a Solver,
    request: PuzzleRequest,
    families: Vec<Family>,
}

impl Solver {
    /// Finds the puzzles of `request` on its board. They keep half of the memory bound.
    ///
    /// # Errors
    ///
    /// If the goal is neither one peg nor a pattern on the board, or symmetries are asked for that are not known.
    pub fn puzzles(
        &self,
        request: &PuzzleRequest,
        control: &Control,
    ) -> Result<Result<Puzzles<'_>, OutOfReach>, Error> {
        let goal = self.checked(self.board().full(), request.goal)?;
        if matches!(goal, Goal::PegsLeft(2..)) {
            return Err(Error::Problem("puzzles need a goal of one peg anywhere, or a pattern".into()));
        } else if request.symmetries > 1 {
            self.needs_symmetries("its symmetric puzzles")?;
        }
        let families = Family::all(self.board(), request, &control.for_half_the_memory())?;
        Ok(families.map(|families| Puzzles { solver: self, request: request.clone(), families }))
    }

    fn needs_symmetries(&self, what: &str) -> Result<(), Error> {
        let fault = || {
            Error::Problem(format!(
                "this board has too many symmetries to list, so {what} are not known; ask for a sample of all"
            ))
        };
        self.board().knows_symmetries().then_some(()).ok_or_else(fault)
    }
}
