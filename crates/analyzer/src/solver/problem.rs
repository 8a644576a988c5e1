//! What a solver is asked.

use pegsol_core::{Goal, Position};

use crate::model::{Measure, Measures};

/// A start, a goal, and what to find out about them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    pub(crate) start: Position,
    pub(crate) goal: Goal,
    shortest: bool,
    measures: Measures,
    pub(super) brisk: bool,
    pub(super) max_moves: Option<u32>,
}

impl Problem {
    /// Asks whether the pegs of `start` can reach `goal`.
    pub fn new(start: Position, goal: Goal) -> Self {
        Self { start, goal, shortest: false, measures: Measures::NONE, brisk: false, max_moves: None }
    }

    /// Asks for a solution with the fewest moves.
    pub fn shortest(self, shortest: bool) -> Self {
        Self { shortest, ..self }
    }

    /// Accepts only a solution of at most this many moves. The problem is impossible if every solution has more.
    ///
    /// The measures count solutions of any length, so they cannot be asked for as well.
    pub fn max_moves(self, max_moves: Option<u32>) -> Self {
        Self { max_moves, ..self }
    }

    /// Asks for these measures and, with any that [`Measures::all`] has, for how many first jumps win.
    pub fn measures(self, measures: Measures) -> Self {
        Self { measures, ..self }
    }

    /// Marks it as one of many: no time is spent on a pagoda where exhaustion is quicker.
    pub fn brisk(self, brisk: bool) -> Self {
        Self { brisk, ..self }
    }

    /// Every measure that is asked for.
    pub(crate) fn wanted(&self) -> Measures {
        if self.shortest { self.measures.with(Measure::Shortest) } else { self.measures }
    }

    /// The first jumps take a census of the winning positions, which the later measures may do without.
    pub(crate) fn wants_first_jumps(&self) -> bool {
        self.measures.iter().any(Measure::is_basic)
    }
}
