//! What the measuring engines are asked, and what they answer.

use pegsol_core::{Board, Goal, Position, Solution};

use crate::{
    model::{Measurements, Measures},
    runtime::Error,
};

/// What to find out about one start.
#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub board: Board,
    pub start: Position,
    /// The start gets those fields of these measures that belong to a start.
    pub of_start: Measures,
    /// Each goal gets a verdict, and those fields of its measures that belong to a pair. Several goals must all be
    /// patterns of one size.
    pub goals: Vec<(Goal, Measures)>,
    /// Whether to find [`Finding::FirstJumps`] for each goal.
    pub first_jumps: bool,
}

impl Question {
    /// A question that asks nothing yet.
    pub fn new(board: &Board, start: Position) -> Self {
        Self { board: board.clone(), start, of_start: Measures::NONE, goals: Vec::new(), first_jumps: false }
    }
}

/// One result. `goal` is an index into [`Question::goals`]. Every solution has been replayed.
///
/// A goal that is not reached gets [`Finding::Impossible`] and nothing else.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Finding {
    OfStart(Measurements),
    /// The fewest pegs that the start can leave, which comes free with its reachable positions.
    FewestPegs(u32),
    Impossible {
        goal: usize,
    },
    Solvable {
        goal: usize,
        solution: Solution,
    },
    /// A solution with the fewest moves.
    Shortest {
        goal: usize,
        solution: Solution,
    },
    OfPair {
        goal: usize,
        values: Measurements,
    },
    /// For each legal jump of the start, in the board's order, whether it keeps the goal in reach.
    FirstJumps {
        goal: usize,
        winning: Vec<bool>,
    },
}

impl Finding {
    /// The same for a larger question, in which each goal of this one has the place that `numbers` gives.
    pub fn renumbered(mut self, numbers: &[usize]) -> Self {
        match &mut self {
            Self::OfStart(_) | Self::FewestPegs(_) => {}
            Self::Impossible { goal }
            | Self::Solvable { goal, .. }
            | Self::Shortest { goal, .. }
            | Self::OfPair { goal, .. }
            | Self::FirstJumps { goal, .. } => *goal = numbers[*goal],
        }
        self
    }
}

/// Takes each finding as soon as it is known.
pub(crate) type Findings<'a> = &'a mut dyn FnMut(Finding) -> Result<(), Error>;
