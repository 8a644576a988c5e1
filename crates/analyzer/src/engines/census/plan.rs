//! What one census does, in the form that its checkpoint records.

use pegsol_core::{Goal, Position};
use serde::{Deserialize, Serialize};

use super::split::Split;
use crate::{
    engines::Question,
    model::{BoardInfo, Field, Measure},
};

/// A [`Question`], and the choices made for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Plan {
    pub asked: Asked,
    pub split: Split,
    /// Whether the first sweep keeps all its layers. If not, it only finds which goals are reached,
    /// and a second one, pruned, is kept.
    pub keep_first: bool,
}

/// A [`Question`] as stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Asked {
    board: BoardInfo,
    start: u128,
    pub reachable: bool,
    pub levels: bool,
    pub first_jumps: bool,
    pub goals: Vec<(StoredGoal, Vec<Measure>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum StoredGoal {
    Pattern(u128),
    PegsLeft(u32),
}

impl From<Goal> for StoredGoal {
    fn from(goal: Goal) -> Self {
        match goal {
            Goal::Pattern(pattern) => Self::Pattern(pattern.bits()),
            other => Self::PegsLeft(other.pegs()),
        }
    }
}

impl From<StoredGoal> for Goal {
    fn from(goal: StoredGoal) -> Self {
        match goal {
            StoredGoal::Pattern(bits) => Self::Pattern(Position::from_bits(bits)),
            StoredGoal::PegsLeft(pegs) => Self::PegsLeft(pegs),
        }
    }
}

impl From<&Question> for Asked {
    fn from(question: &Question) -> Self {
        let of_goal = |measure: &Measure| !matches!(measure, Measure::Reachable | Measure::Levels);
        let goals =
            question.goals.iter().map(|&(goal, measures)| (goal.into(), measures.iter().filter(of_goal).collect()));
        Self {
            board: BoardInfo::from(&question.board.renamed("")),
            start: question.start.bits(),
            reachable: question.of_start.has(Measure::Reachable),
            levels: question.of_start.gives(Field::ReachableLevels)
                || question.goals.iter().any(|goal| goal.1.has(Measure::Levels)),
            first_jumps: question.first_jumps,
            goals: goals.collect(),
        }
    }
}

impl Asked {
    pub fn goal_number(&self, goal: StoredGoal) -> Option<usize> {
        self.goals.iter().position(|other| other.0 == goal)
    }

    /// Whether answering this answers `other` too. After a stop, the rest of a question is like that.
    pub fn covers(&self, other: &Self) -> bool {
        let has_goal = |(goal, measures): &(StoredGoal, Vec<Measure>)| {
            self.goal_number(*goal)
                .is_some_and(|own| measures.iter().all(|measure| self.goals[own].1.contains(measure)))
        };
        (&self.board, self.start) == (&other.board, other.start)
            && self.reachable >= other.reachable
            && self.levels >= other.levels
            && self.first_jumps >= other.first_jumps
            && other.goals.iter().all(has_goal)
    }

    /// Whether the goals are on the board, and several only if they are patterns.
    pub fn is_sound(&self, full: Position) -> bool {
        self.goals.iter().all(|goal| match goal.0 {
            StoredGoal::Pattern(bits) => bits & !full.bits() == 0,
            StoredGoal::PegsLeft(_) => self.goals.len() == 1,
        })
    }

    pub fn wants(&self, measure: Measure) -> bool {
        self.goals.iter().any(|goal| goal.1.contains(&measure))
    }

    pub fn wants_fold(&self) -> bool {
        [Measure::Solutions, Measure::Shortest, Measure::Odds].into_iter().any(|measure| self.wants(measure))
    }

    /// Whether a forward sweep need only go to the middle; see `Sweep::reversible`.
    pub fn is_reversible(&self, full: Position) -> bool {
        !self.reachable
            && matches!(self.goals[..], [(StoredGoal::Pattern(goal), _)] if goal ^ self.start == full.bits())
    }

    /// Whether it needs the set of winning positions.
    pub fn wants_winning_set(&self) -> bool {
        self.first_jumps || self.wants_fold() || self.wants(Measure::Winning)
    }
}
