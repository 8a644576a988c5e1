//! The analysis of a board: its starts, and the finishes of each.

use std::ops::Deref;

use pegsol_core::{Board, Hole, Position, Solution};
use serde::{Deserialize, Serialize};

use super::summary::Summary;
use crate::model::{Count, Fewest, Field, Figures, Limit, RequestInfo, Verdict};

/// Every requested start of a board against every requested finish.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// Whether every verdict and measure that was asked for is known.
    pub complete: bool,
    /// The board.
    pub board: Board,
    /// What was asked for.
    pub request: RequestInfo,
    /// Totals over `starts`.
    pub summary: Summary,
    /// Every start, symmetric ones too.
    pub starts: Vec<Start>,
    /// What was ignored, skipped or assumed in reading the board's file. Only a printed analysis has these.
    pub notices: Vec<String>,
    /// About the run; the only part that depends on the machine.
    pub run: Run,
    /// Evidence in its file that could not even be read, and is left out. The audit reports it.
    pub(super) flaws: Vec<String>,
}

/// One start. It dereferences to its [`Figures`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Start {
    /// The holes that are empty at first.
    pub vacant: Position,
    /// The fewest pegs that any line of play was found to leave.
    pub fewest: Fewest,
    /// The fields that do not depend on the finish.
    pub figures: Figures,
    /// Why one of those is unknown.
    pub limit: Option<Limit>,
    /// The finishes, in reading order.
    pub finishes: Vec<Finish>,
}

/// One finishing hole of a start. It dereferences to its [`Figures`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// Where the last peg must stand.
    pub hole: Hole,
    /// Whether it can. The solution has the fewest moves that were found.
    pub verdict: Verdict,
    /// The fields of the pair.
    pub figures: Figures,
    /// Why the verdict or one of those is unknown.
    pub limit: Option<Limit>,
}

/// About the run that wrote an analysis.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Run {
    /// The release of pegsol.
    pub version: String,
    /// Worker threads.
    pub threads: usize,
    /// Wall-clock time of this run; work that it found in its folder is not included.
    pub seconds: f64,
    /// Positions that the depth-first search expanded.
    pub searched: Count,
}

impl Analysis {
    /// The start with these holes vacant, such as `d4` or `c1,d4`, in any order and letter case.
    pub fn start(&self, vacant: &str) -> Option<&Start> {
        self.start_at(self.board.holes_named(vacant).ok()?)
    }

    /// The entry for a [start](Self::start) and a finishing hole, if the analysis lists them.
    pub fn pair(&self, vacant: &str, finish: &str) -> Option<&Finish> {
        self.start(vacant)?.finish(self.board.hole(finish).ok()?)
    }

    fn start_at(&self, vacant: Position) -> Option<&Start> {
        self.starts.iter().find(|start| start.vacant == vacant)
    }

    /// What left something unknown, if anything is.
    pub fn limit(&self) -> Option<Limit> {
        let of_start = |start: &Start| start.limit.or_else(|| start.finishes.iter().find_map(|finish| finish.limit));
        self.starts.iter().find_map(of_start)
    }

    /// Whether it has every result of `other`, so that nothing is lost if it takes that one's place.
    pub fn implies(&self, other: &Self) -> bool {
        let has_figures = |new: &Figures, old: &Figures| Field::ALL.iter().all(|&it| new.get(it).implies(&old.get(it)));
        let has_finish = |new: &Finish, old: &Finish| match (&new.verdict, &old.verdict) {
            // The bounds of a pair that has proved impossible are no loss.
            (Verdict::Impossible(_), Verdict::Unknown(_)) => true,
            (_, Verdict::Unknown(_)) => has_figures(new, old),
            _ => new.verdict.kind() == old.verdict.kind() && has_figures(new, old),
        };
        let has_start = |new: &Start, old: &Start| {
            (new.fewest == old.fewest || !old.fewest.proved)
                && has_figures(new, old)
                && old.finishes.iter().all(|old| new.finish(old.hole).is_some_and(|new| has_finish(new, old)))
        };
        self.board == other.board
            && other.starts.iter().all(|old| self.start_at(old.vacant).is_some_and(|new| has_start(new, old)))
    }
}

impl Start {
    /// The entry for a finishing hole, if it is listed.
    pub fn finish(&self, hole: Hole) -> Option<&Finish> {
        self.finishes.iter().find(|finish| finish.hole == hole)
    }

    pub(super) fn is_complete(&self) -> bool {
        !self.has_gap() && self.finishes.iter().all(Finish::is_complete)
    }
}

impl Finish {
    /// Its solution, if it has one and that is made of jumps of `board`.
    pub fn game(&self, board: &Board) -> Option<Solution> {
        self.verdict.solution().filter(|game| game.jumps().iter().all(|jump| board.jumps().contains(jump))).cloned()
    }

    pub(super) fn is_complete(&self) -> bool {
        !matches!(self.verdict, Verdict::Unknown(_)) && !self.has_gap()
    }
}

impl Deref for Start {
    type Target = Figures;
    fn deref(&self) -> &Figures {
        &self.figures
    }
}

impl Deref for Finish {
    type Target = Figures;
    fn deref(&self) -> &Figures {
        &self.figures
    }
}
