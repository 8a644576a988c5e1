//! The entries of an analysis: a start, and each of its finishes.

use indexmap::IndexMap;
use pegsol_core::{Board, Solution};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::{Count, Ending, Field, Level, Limit, Measured, ReasonKind, Subject, VerdictKind, view};

/// One start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Start {
    /// The holes that are empty at first.
    pub vacant: Vec<String>,
    /// The fewest pegs that any line of play was found to leave.
    pub fewest_pegs: u32,
    /// Whether no line leaves fewer.
    pub fewest_pegs_proved: bool,
    /// Positions that play can produce, the start included.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub reachable: Measured<Count>,
    /// The most pegs in a reachable position that has no jump.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub most_pegs_stuck: Measured<u32>,
    /// Reachable positions by number of pegs, most pegs first.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub levels: Measured<Vec<Level>>,
    /// Jump sequences that end where no jump is left, won or lost.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub games: Measured<Count>,
    /// One of those with the fewest jumps, in standard notation.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub shortest_game: Measured<String>,
    /// How games end, by number of pegs, most pegs first.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub endings: Measured<Vec<Ending>>,
    /// Why a field of this start is null.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
    /// The finishes, in reading order.
    pub finishes: Vec<Finish>,
}

view!(Start {
    Reachable: reachable,
    MostPegsStuck: most_pegs_stuck,
    ReachableLevels: levels,
    Games: games,
    ShortestGame: shortest_game,
    Endings: endings,
});

impl Start {
    /// Whether a field is null, leaving the finishes aside.
    pub(crate) fn has_gap(&self) -> bool {
        Field::of(Subject::Start).any(|field| self.get(field).is_unknown())
    }

    pub(crate) fn is_complete(&self) -> bool {
        !self.has_gap() && !self.finishes.iter().any(Finish::has_gap)
    }
}

/// One finishing hole of a start.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finish {
    /// Where the last peg must stand.
    pub hole: String,
    /// Whether it can.
    pub verdict: VerdictKind,
    /// The kind of proof, if impossible.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<ReasonKind>,
    /// With the reason `pagoda`: weights under which the start totals less than the finish.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pagoda: Option<IndexMap<String, i64>>,
    /// If solvable: a solution in standard notation, and a shortest one if `shortest` is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solution: Option<String>,
    /// Reachable positions from which this finish can still be reached.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub winning: Measured<Count>,
    /// Jump sequences from the start to this finish.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub solutions: Measured<Count>,
    /// The fewest moves. Absent if impossible.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub shortest: Measured<u32>,
    /// While `shortest` is null: no solution has fewer moves than this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortest_at_least: Option<u32>,
    /// While `shortest` is null: the moves in `solution`, which is the best one found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shortest_at_most: Option<u32>,
    /// The chance of ending here when every jump is picked uniformly from the legal ones.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub odds: Measured<f64>,
    /// Winning positions by number of pegs, most pegs first. Empty if impossible.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub levels: Measured<Vec<Level>>,
    /// The most jumps in one move of any solution. Absent if impossible.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub sweep: Measured<u32>,
    /// The most jumps in the last move of any solution. Absent if impossible.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub finishing_sweep: Measured<u32>,
    /// A solution with a move of `sweep` jumps, in standard notation.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub sweep_solution: Measured<String>,
    /// A solution that ends with a move of `finishing_sweep` jumps, in standard notation.
    #[serde(default, skip_serializing_if = "Measured::is_absent")]
    pub finishing_sweep_solution: Measured<String>,
    /// Why the verdict is unknown or a field is null.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
}

view!(Finish {
    Winning: winning,
    Solutions: solutions,
    Shortest: shortest,
    Odds: odds,
    WinningLevels: levels,
    Sweep: sweep,
    FinishingSweep: finishing_sweep,
    SweepSolution: sweep_solution,
    FinishingSweepSolution: finishing_sweep_solution,
});

impl Finish {
    /// Its solution as jumps of `board`, which must be the [analysis's](crate::analysis::BoardInfo::to_board).
    pub fn game(&self, board: &Board) -> Option<Solution> {
        Solution::from_standard(board, self.solution.as_ref()?)
    }

    /// Whether the verdict is unknown or a field is null.
    pub(crate) fn has_gap(&self) -> bool {
        self.verdict == VerdictKind::Unknown || Field::of(Subject::Pair).any(|field| self.get(field).is_unknown())
    }
}
