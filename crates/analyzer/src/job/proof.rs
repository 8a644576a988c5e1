//! The evidence for a pair's verdict, and its checks.

use pegsol_core::{Board, Solution, Symmetry};

use crate::model::{Pair, Reason, Verdict};

/// The evidence for a verdict.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Proof {
    Shortest(Solution),
    Solvable(Solution),
    Impossible(Reason),
}

impl Proof {
    pub fn of(verdict: Verdict) -> Option<Self> {
        match verdict {
            Verdict::Solvable(solution) => Some(Self::Solvable(solution)),
            Verdict::Impossible(reason) => Some(Self::Impossible(reason)),
            Verdict::Unknown(_) => None,
        }
    }

    pub fn solution(&self) -> Option<&Solution> {
        match self {
            Self::Shortest(solution) | Self::Solvable(solution) => Some(solution),
            Self::Impossible(_) => None,
        }
    }

    /// The moves of its solution, or 0.
    pub fn moves(&self) -> u32 {
        self.solution().map_or(0, |solution| solution.moves().count() as u32)
    }

    pub fn reason(&self) -> Option<&Reason> {
        if let Self::Impossible(reason) = self { Some(reason) } else { None }
    }

    /// The proof for the image of the pair.
    pub fn mapped(&self, symmetry: &Symmetry) -> Self {
        match self {
            Self::Shortest(solution) => Self::Shortest(solution.mapped(symmetry)),
            Self::Solvable(solution) => Self::Solvable(solution.mapped(symmetry)),
            Self::Impossible(Reason::Pagoda(pagoda)) => Self::Impossible(Reason::Pagoda(pagoda.mapped(symmetry))),
            Self::Impossible(_) => self.clone(),
        }
    }

    /// The proof for the reversed pair. A pagoda serves both: with `T` the full board's total,
    /// `T - w(s) < w(f)` is `T - w(f) < w(s)`.
    pub fn reversed(&self) -> Self {
        self.solution().map_or_else(|| self.clone(), |solution| Self::Solvable(solution.reversed()))
    }

    /// Whether it passes core's checks. Exhaustion has none.
    pub fn holds(&self, board: &Board, pair: Pair) -> bool {
        match self {
            Self::Shortest(solution) | Self::Solvable(solution) => pair.is_solved_by(board, solution),
            Self::Impossible(Reason::Class) => !pair.passes_class_test(board),
            Self::Impossible(Reason::Pagoda(pagoda)) => pegsol_core::Pagoda::new(board, pagoda.weights().to_vec())
                .is_some_and(|pagoda| pagoda.refutes(pair.start(board), pair.goal())),
            Self::Impossible(Reason::Exhaustion) => true,
        }
    }

    /// Of two proofs the lesser is kept: the one that says more, or that a reader can check.
    pub fn rank(&self) -> impl Ord {
        match self {
            Self::Shortest(solution) => (0, solution.jumps(), [].as_slice()),
            Self::Solvable(solution) => (1, solution.jumps(), [].as_slice()),
            Self::Impossible(Reason::Class) => (2, [].as_slice(), [].as_slice()),
            Self::Impossible(Reason::Pagoda(pagoda)) => (3, [].as_slice(), pagoda.weights()),
            Self::Impossible(Reason::Exhaustion) => (4, [].as_slice(), [].as_slice()),
        }
    }
}
