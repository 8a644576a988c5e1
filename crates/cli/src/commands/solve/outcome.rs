//! The result for one position, which every format shows. It serializes as `pegsol-solution`.

use pegsol_analyzer::{
    Count, Limit, Solved, Verdict,
    analysis::{Level, Measured, VerdictKind},
};
use pegsol_core::Notation;
use serde::Serialize;

use crate::{
    args::setup::{Head, Puzzle},
    exit::Exit,
    views::answer::{Answer, Stopped},
};

pub const FORMAT: &str = "pegsol-solution";

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub head: Head,
    #[serde(flatten)]
    pub answer: Answer,
    #[serde(flatten)]
    pub game: Option<Game>,
    #[serde(skip_serializing_if = "Measured::is_absent")]
    pub shortest: Measured<u32>,
    #[serde(skip_serializing_if = "Measured::is_absent")]
    pub reachable: Measured<Count>,
    #[serde(skip_serializing_if = "Measured::is_absent")]
    pub most_pegs_stuck: Measured<u32>,
    #[serde(skip_serializing_if = "Measured::is_absent")]
    pub winning: Measured<Count>,
    #[serde(skip_serializing_if = "Measured::is_absent")]
    pub solutions: Measured<Count>,
    #[serde(skip_serializing_if = "Measured::is_absent")]
    pub odds: Measured<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_jumps: Option<u32>,
    #[serde(skip_serializing_if = "Measured::is_absent")]
    pub winning_first_jumps: Measured<u32>,
    #[serde(skip_serializing_if = "Measured::is_absent")]
    pub reachable_levels: Measured<Vec<Level>>,
    #[serde(skip_serializing_if = "Measured::is_absent")]
    pub levels: Measured<Vec<Level>>,
    #[serde(flatten)]
    pub stopped: Option<Stopped>,
    #[serde(skip)]
    pub puzzle: Puzzle,
    #[serde(skip)]
    pub evidence: Verdict,
    #[serde(skip)]
    pub notation: Notation,
}

/// A solution as it is written.
#[derive(Serialize)]
pub struct Game {
    pub solution: String,
    pub jumps: usize,
    pub moves: usize,
    pub left: Vec<String>,
}

impl Outcome {
    /// `level` is the position's place in a pack.
    pub fn new(puzzle: Puzzle, solved: Solved, notation: Notation, level: Option<usize>) -> Self {
        let board = &puzzle.start.board;
        let (kind, reason, solution, limit) = match &solved.verdict {
            Verdict::Solvable(solution) => (VerdictKind::Solvable, None, Some(solution), solved.limit),
            Verdict::Impossible(reason) => (VerdictKind::Impossible, Some(reason), None, solved.limit),
            Verdict::Unknown(limit) => (VerdictKind::Unknown, None, None, Some(*limit)),
        };
        let game = solution.map(|solution| Game {
            solution: solution.write(board, notation),
            jumps: solution.jumps().len(),
            moves: solution.moves().count(),
            left: board.hole_names(solution.jumps().iter().fold(puzzle.start.pegs, |pegs, jump| pegs ^ jump.mask())),
        });
        let mut head = puzzle.head(FORMAT);
        head.level = level;
        Self {
            head,
            answer: Answer::new(board, kind, reason, solved.fewest),
            game,
            shortest: solved.shortest,
            reachable: solved.reachable,
            most_pegs_stuck: solved.most_pegs_stuck,
            winning: solved.winning,
            solutions: solved.solutions,
            odds: solved.odds,
            first_jumps: solved.first_jumps,
            winning_first_jumps: solved.winning_first_jumps,
            reachable_levels: solved.reachable_levels,
            levels: solved.levels,
            stopped: limit.map(Stopped::from),
            puzzle,
            evidence: solved.verdict,
            notation,
        }
    }

    pub fn limit(&self) -> Option<Limit> {
        self.stopped.as_ref().map(|stopped| stopped.limit)
    }

    pub fn exit(&self) -> Exit {
        Exit::of(self.game.is_some(), self.limit())
    }
}
