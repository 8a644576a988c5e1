//! What one census does, in the form that its checkpoint records.

use pegsol_core::{Goal, Position};
use serde::{Deserialize, Serialize};

use crate::{
    engines::{Question, census::layout::Split},
    model::{BoardInfo, Field, Measure},
};

/// The measures that come from a fold over the winning positions.
const FOLDED: [Measure; 3] = [Measure::Solutions, Measure::Shortest, Measure::Odds];
/// Those that may get a fold of their own, in the order in which they do. Each then has an extra table.
pub(crate) const APART: [Measure; 2] = [Measure::Solutions, Measure::Odds];

/// A question, and the choices made for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CensusSetup {
    #[serde(rename = "asked")]
    pub question: StoredQuestion,
    pub split: Split,
    /// Whether the first forward pass keeps all its layers. If not, it only finds which goals are reached, and a
    /// second one, pruned to those goals, is kept.
    pub keep_first: bool,
}

/// The census's part of a [`Question`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StoredQuestion {
    pub board: BoardInfo,
    pub start: u128,
    pub reachable: bool,
    pub levels: bool,
    pub first_jumps: bool,
    pub goals: Vec<(StoredGoal, Vec<Measure>)>,
    #[serde(default, skip_serializing_if = "Purpose::is_counts")]
    pub purpose: Purpose,
}

/// What a census is run for. Each has its own sequence of passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Purpose {
    /// Verdicts, and the measures that come from the reachable and the winning positions.
    #[default]
    Counts,
    Games,
    /// Verdicts, and each goal's winning positions.
    WinningSets,
    ReachableSet,
    /// All that the patterns among its goals reach, down to any number of pegs among them. With `first_jumps`, also what only one
    /// jump leads to. It has no checkpoints.
    Puzzles,
}

impl Purpose {
    fn is_counts(&self) -> bool {
        *self == Self::Counts
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StoredGoal {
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

fn is_of_goal(measure: &Measure) -> bool {
    *measure == Measure::Winning || FOLDED.contains(measure)
}

impl From<&Question> for StoredQuestion {
    fn from(question: &Question) -> Self {
        let goals =
            question.goals.iter().map(|&(goal, measures)| (goal.into(), measures.iter().filter(is_of_goal).collect()));
        Self {
            board: BoardInfo::from(&question.board.renamed("")),
            start: question.start.bits(),
            reachable: question.of_start.has(Measure::Reachable),
            levels: question.of_start.gives(Field::ReachableLevels)
                || question.goals.iter().any(|goal| goal.1.has(Measure::Levels)),
            first_jumps: question.first_jumps,
            goals: goals.collect(),
            purpose: Purpose::Counts,
        }
    }
}

impl StoredQuestion {
    /// The start and the goals of `question`, without its measures, for another purpose.
    pub fn for_purpose(question: &Question, purpose: Purpose) -> Self {
        let goals = question.goals.iter().filter(|_| purpose != Purpose::Games).map(|goal| (goal.0.into(), Vec::new()));
        // A set gets its number of distinct positions from its levels.
        let levels = purpose != Purpose::Games;
        Self { reachable: false, levels, first_jumps: false, goals: goals.collect(), purpose, ..question.into() }
    }

    pub fn goal_number(&self, goal: StoredGoal) -> Option<usize> {
        self.goals.iter().position(|other| other.0 == goal)
    }

    /// Whether answering this answers `other` too. What is left of a question after a stop is covered by the whole.
    pub fn covers(&self, other: &Self) -> bool {
        let has_goal = |(goal, measures): &(StoredGoal, Vec<Measure>)| {
            self.goal_number(*goal)
                .is_some_and(|own| measures.iter().all(|measure| self.goals[own].1.contains(measure)))
        };
        (&self.board, self.start, self.purpose) == (&other.board, other.start, other.purpose)
            && self.reachable >= other.reachable
            && self.levels >= other.levels
            && self.first_jumps >= other.first_jumps
            && other.goals.iter().all(has_goal)
    }

    /// Whether this release could have asked it. `full` has all the board's holes.
    pub fn is_familiar(&self, full: Position) -> bool {
        self.goals.iter().all(|(goal, measures)| {
            measures.iter().all(is_of_goal)
                && match goal {
                    StoredGoal::Pattern(bits) => bits & !full.bits() == 0,
                    StoredGoal::PegsLeft(_) => self.goals.len() == 1,
                }
        })
    }

    /// Whether some goal has this measure.
    pub fn wants(&self, measure: Measure) -> bool {
        self.goals.iter().any(|goal| goal.1.contains(&measure))
    }

    /// The measures that it wants from a fold over the winning positions.
    pub fn folded(&self) -> impl Iterator<Item = Measure> {
        FOLDED.into_iter().filter(|&measure| self.wants(measure))
    }

    pub fn wants_fold(&self) -> bool {
        self.folded().next().is_some()
    }

    /// Whether the one goal is the start's complement, so that a forward pass need only be whole to the middle.
    pub fn is_reversible(&self, full: Position) -> bool {
        !self.reachable
            && !matches!(self.purpose, Purpose::ReachableSet | Purpose::Puzzles)
            && matches!(self.goals[..], [(StoredGoal::Pattern(goal), _)] if goal ^ self.start == full.bits())
    }

    /// Whether it needs a table whole, and not just a window of its layers.
    pub fn keeps_a_table(&self) -> bool {
        self.wants_winning_set() || matches!(self.purpose, Purpose::ReachableSet | Purpose::Puzzles)
    }

    /// Whether it needs the set of winning positions.
    pub fn wants_winning_set(&self) -> bool {
        self.purpose == Purpose::WinningSets || self.first_jumps || self.wants_fold() || self.wants(Measure::Winning)
    }
}
