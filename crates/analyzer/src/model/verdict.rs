//! Answers that carry their evidence.

use indexmap::IndexMap;
use pegsol_core::{Board, Pagoda, Solution, Symmetry};
use serde::{Deserialize, Serialize};

use super::limit::Limit;

/// Whether a start can reach a goal.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// It can, by this solution, which has been replayed.
    Solvable(Solution),
    /// It cannot, and this is the proof.
    Impossible(Reason),
    /// A limit was hit first.
    Unknown(Limit),
}

impl Verdict {
    /// The verdict without its evidence.
    pub fn kind(&self) -> VerdictKind {
        match self {
            Self::Solvable(_) => VerdictKind::Solvable,
            Self::Impossible(_) => VerdictKind::Impossible,
            Self::Unknown(_) => VerdictKind::Unknown,
        }
    }

    /// The solution, if there is one.
    pub fn solution(&self) -> Option<&Solution> {
        if let Self::Solvable(solution) = self { Some(solution) } else { None }
    }

    /// The proof that there is no solution, if there is one.
    pub fn reason(&self) -> Option<&Reason> {
        if let Self::Impossible(reason) = self { Some(reason) } else { None }
    }

    /// The moves of the solution, if there is one.
    pub fn moves(&self) -> Option<u32> {
        self.solution().map(|solution| solution.moves().count() as u32)
    }

    /// The verdict of the image of the problem.
    pub(crate) fn mapped(&self, symmetry: &Symmetry) -> Self {
        match self {
            Self::Solvable(solution) => Self::Solvable(solution.mapped(symmetry)),
            Self::Impossible(Reason::Pagoda(pagoda)) => Self::Impossible(Reason::Pagoda(pagoda.mapped(symmetry))),
            _ => self.clone(),
        }
    }

    /// The verdict of the reversed pair. A pagoda serves both: with `T` the full board's total,
    /// `T - w(s) < w(f)` is `T - w(f) < w(s)`.
    pub(crate) fn reversed(&self) -> Self {
        self.solution().map_or_else(|| self.clone(), |solution| Self::Solvable(solution.reversed()))
    }
}

/// The proof that a problem is impossible.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reason {
    /// No position that meets the goal is in the start's class.
    Class,
    /// The start totals less than the goal under these weights.
    Pagoda(Pagoda),
    /// Every line of play was followed until it was lost.
    Exhaustion,
}

impl Reason {
    /// The kind of proof.
    pub fn kind(&self) -> ReasonKind {
        match self {
            Self::Class => ReasonKind::Class,
            Self::Pagoda(_) => ReasonKind::Pagoda,
            Self::Exhaustion => ReasonKind::Exhaustion,
        }
    }

    /// If it is a pagoda: each hole's weight, by the hole's name.
    pub fn weights(&self, board: &Board) -> Option<IndexMap<String, i64>> {
        let Self::Pagoda(pagoda) = self else { return None };
        Some(board.hole_names(board.full()).into_iter().zip(pagoda.weights().iter().copied()).collect())
    }
}

/// The best result found from a start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fewest {
    /// Some line of play leaves this many pegs.
    pub pegs: u32,
    /// Whether no line leaves fewer.
    pub proved: bool,
}

/// A verdict without its evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VerdictKind {
    /// There is a solution.
    Solvable,
    /// There is a proof that there is none.
    Impossible,
    /// A limit was hit.
    Unknown,
}

/// A kind of proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReasonKind {
    /// Start and finish are in different position classes.
    Class,
    /// A pagoda function separates them.
    Pagoda,
    /// Every line of play was followed until it was lost.
    Exhaustion,
}
