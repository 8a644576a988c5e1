//! Version 1 of `pegsol-solved`, which names each problem by one string.
//!
//! That string has the goal `2` both for the hole named 2 and for two pegs anywhere. Where a board allows both
//! readings, only what can be checked against the goal at hand is used.

use pegsol_core::{Board, Goal};
use serde::Deserialize;

use super::page::{Asked, Page, StoredFact, StoredProof, StoredValues, names};
use crate::{
    facts::{Fact, FewestPegs, MoveBounds},
    model::{GoalInfo, Problem, Reason, Verdict},
};

#[derive(Deserialize)]
pub(super) struct SolvedV1 {
    /// The grid, the holes, the pegs and the goal, split by spaces.
    pub problem: String,
    proof: Option<StoredProof>,
    #[serde(default)]
    moves: MoveBounds,
    fewest: Option<FewestPegs>,
    winning_first_jumps: Option<u32>,
    #[serde(default)]
    start: StoredValues,
    #[serde(default)]
    pair: StoredValues,
}

/// Whether version 1 has one string for `problem` and for another.
fn is_ambiguous(board: &Board, problem: &Problem) -> bool {
    let word = GoalInfo::new(board, problem.goal).word();
    let is_a_count = word.parse().is_ok_and(|pegs: u32| (1..=problem.start.len()).contains(&pegs));
    is_a_count && board.hole(&word).is_ok()
}

impl SolvedV1 {
    /// Its board and problem. A graph's edges are only hashed, so it has none.
    pub fn named(&self) -> Option<(Board, Problem)> {
        let [grid, holes, pegs, goal] = Vec::from_iter(self.problem.split(' '))[..] else { return None };
        let board = Board::from_hole_names("a board", grid.parse().ok()?, &Vec::from_iter(holes.split(','))).ok()?;
        let goal = match goal.parse() {
            Ok(pegs) => Goal::PegsLeft(pegs),
            Err(_) if goal == "any" => Goal::Any,
            Err(_) => Goal::Pattern(board.holes_named(goal).ok()?),
        };
        let problem = Problem::new(board.holes_named(pegs).ok()?, goal).checked(&board).ok()?;
        Some((board, problem))
    }

    /// What it says of `problem`, which has its string. `None` if that does not hold.
    pub fn checked(self, board: &Board, problem: &Problem) -> Option<Page> {
        let Self { proof, moves, fewest, winning_first_jumps, start, pair: values, .. } = self;
        let (vacant, goal) = (names(board, board.complement(problem.start)), Some(GoalInfo::new(board, problem.goal)));
        let mut start = StoredFact::Start { vacant: vacant.clone(), values: start, fewest }.checked(board)?;
        let mut pair =
            StoredFact::Pair { vacant, finish: None, goal, proof, settled: false, moves, winning_first_jumps, values }
                .checked(board)?;
        if let (true, Fact::Start(_, start), Fact::Pair(_, pair)) =
            (is_ambiguous(board, problem), &mut start, &mut pair)
        {
            let is_checked = |verdict: &Verdict| match verdict {
                Verdict::Solvable(solution) => {
                    solution.jumps().len() as u32 + problem.goal.pegs() == problem.start.len()
                }
                _ => verdict.reason() != Some(&Reason::Exhaustion),
            };
            (start.fewest, *pair) = (None, pair.verdict.take().filter(is_checked).map(Into::into).unwrap_or_default());
        }
        let asked = Asked::Problem(Problem::new(problem.start, problem.goal));
        Some(Page { board: board.clone(), asked, facts: vec![start, pair] })
    }
}
