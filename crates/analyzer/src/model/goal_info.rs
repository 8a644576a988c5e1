//! A goal as stored files describe it.

use pegsol_core::{Board, Goal};
use serde::{Deserialize, Serialize};

const ANY: &str = "any";

/// A goal in JSON. Each kind has a type of its own, so a hole named `2` is never taken for two pegs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum GoalInfo {
    /// `any`: one peg anywhere.
    Word(String),
    /// Pegs in exactly these holes.
    Holes(Vec<String>),
    /// Any position of so many pegs.
    PegsLeft {
        /// How many.
        pegs_left: u32,
    },
}

impl GoalInfo {
    /// The description of a `goal` on `board`.
    pub fn new(board: &Board, goal: Goal) -> Self {
        match goal {
            Goal::Any => Self::Word(ANY.to_owned()),
            Goal::Pattern(pattern) => Self::Holes(board.hole_names(pattern)),
            _ => Self::PegsLeft { pegs_left: goal.pegs() },
        }
    }

    /// `None` if it is no goal on `board`.
    pub(crate) fn to_goal(&self, board: &Board) -> Option<Goal> {
        match self {
            Self::Word(word) => (word == ANY).then_some(Goal::Any),
            Self::Holes(holes) => board.holes_named(&holes.join(",")).ok().map(Goal::Pattern),
            Self::PegsLeft { pegs_left } => Some(Goal::PegsLeft(*pegs_left)),
        }
    }

    /// The goal in a word, which does not say its kind: `any`, `c1,e1` or `2`.
    pub(crate) fn word(&self) -> String {
        match self {
            Self::Word(word) => word.clone(),
            Self::Holes(holes) => holes.join(","),
            Self::PegsLeft { pegs_left } => pegs_left.to_string(),
        }
    }
}
