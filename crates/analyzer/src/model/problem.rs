//! What a solver is asked.

use pegsol_core::{Board, Goal, Position};

use super::{measure_set::Measures, measures::Measure, pair::Pair};

/// A start, a goal, and what to find out about them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub(crate) start: Position,
    pub(crate) goal: Goal,
    pub(crate) measures: Measures,
    pub(crate) first_jumps: bool,
    pub(crate) max_moves: Option<u32>,
}

impl Problem {
    /// Asks whether the pegs of `start` can reach `goal`.
    pub fn new(start: Position, goal: Goal) -> Self {
        Self { start, goal, measures: Measures::NONE, first_jumps: false, max_moves: None }
    }

    /// Asks for these measures too. With [`Measure::Shortest`], the solution has the fewest moves.
    pub fn measures(self, measures: Measures) -> Self {
        Self { measures, ..self }
    }

    /// Asks how many of the first jumps win.
    pub fn first_jumps(self, first_jumps: bool) -> Self {
        Self { first_jumps, ..self }
    }

    /// Accepts only a solution of at most this many moves. The problem is impossible if every solution has more.
    ///
    /// The other measures count solutions of any length, so only [`Measure::Shortest`] can be asked for as well.
    pub fn max_moves(self, max_moves: Option<u32>) -> Self {
        Self { max_moves, ..self }
    }

    /// The problem with a goal that asks for no more pegs left than there are. `Err` says why it is not well formed.
    pub(crate) fn checked(self, board: &Board) -> Result<Self, &'static str> {
        let on_board = |pegs: Position| pegs & board.full() == pegs;
        let counts = self.first_jumps || !self.measures.without(Measure::Shortest).is_empty();
        Err(match self.goal {
            _ if self.start.is_empty() => "the position has no pegs; give it at least one",
            goal if goal.pegs() == 0 => {
                "the goal leaves no pegs, and the last peg cannot be taken; ask for at least one"
            }
            _ if !on_board(self.start) => "the position has pegs that are not on the board",
            _ if counts && self.max_moves.is_some() => {
                "the measures count solutions of any length; ask for them without a limit on the moves"
            }
            Goal::Pattern(pattern) if !on_board(pattern) => "the goal has pegs that are not on the board",
            Goal::PegsLeft(pegs) => return Ok(Self { goal: Goal::PegsLeft(pegs.min(self.start.len())), ..self }),
            _ => return Ok(self),
        })
    }

    pub(crate) fn pair(&self, board: &Board) -> Pair {
        Pair { vacant: board.complement(self.start), goal: self.goal }
    }
}
