//! What a solver answers.

use pegsol_core::{Board, Goal};

use super::problem::Problem;
use crate::{
    engines::{Finding, Question},
    model::{Count, Fewest, Field, Level, Limit, Measured, Measures, Subject, Verdict, view},
    runtime::Error,
};

/// The answer to a [`Problem`]. It serializes with the fields that `pegsol solve` prints for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solved {
    /// The verdict. Its solution is a shortest one if `shortest` is known.
    pub verdict: Verdict,
    /// If impossible: the fewest pegs that can be left, anywhere.
    pub fewest: Option<Fewest>,
    /// The fewest moves. Absent if impossible.
    pub shortest: Measured<u32>,
    /// Positions that play can produce, the start included.
    pub reachable: Measured<Count>,
    /// The most pegs in a reachable position that has no jump.
    pub most_pegs_stuck: Measured<u32>,
    /// Reachable positions by number of pegs, most pegs first.
    pub reachable_levels: Measured<Vec<Level>>,
    /// Reachable positions from which the goal can still be reached.
    pub winning: Measured<Count>,
    /// Winning positions by number of pegs, most pegs first.
    pub levels: Measured<Vec<Level>>,
    /// Jump sequences from the start to the goal.
    pub solutions: Measured<Count>,
    /// The chance of reaching the goal when every jump is picked uniformly from the legal ones.
    pub odds: Measured<f64>,
    /// With any measure: how many jumps the start has.
    pub first_jumps: Option<u32>,
    /// With any measure: how many of them keep the goal in reach.
    pub winning_first_jumps: Measured<u32>,
    /// Why the verdict or a measure is unknown.
    pub limit: Option<Limit>,
    pub(crate) board: Board,
    pub(crate) problem: Problem,
    /// Whether a limit cut the search for `fewest` short.
    pub(crate) fewest_is_hasty: bool,
}

view!(Solved {
    Reachable: reachable,
    MostPegsStuck: most_pegs_stuck,
    Winning: winning,
    Solutions: solutions,
    Shortest: shortest,
    Odds: odds,
    ReachableLevels: reachable_levels,
    WinningLevels: levels,
});

impl Solved {
    /// Whether more time or memory could not add to it.
    pub fn is_final(&self) -> bool {
        self.limit.is_none() && !self.fewest_is_hasty
    }

    /// The verdict, with each wanted field unknown unless the verdict settles it.
    pub(crate) fn new(board: &Board, problem: Problem, verdict: Verdict) -> Self {
        let impossible = verdict.reason().is_some();
        let first_jumps = problem.wants_first_jumps().then(|| board.legal_jumps(problem.start).count() as u32);
        // With a number of pegs to leave, fewer still meet the goal, so no jump loses it.
        let cannot_lose = matches!(problem.goal, Goal::PegsLeft(_)) && problem.goal.is_met(problem.start);
        let winning_first_jumps = if impossible { Some(0) } else { first_jumps.filter(|_| cannot_lose) };
        let mut solved = Self {
            limit: if let Verdict::Unknown(limit) = verdict { Some(limit) } else { None },
            verdict,
            fewest: None,
            shortest: Measured::Absent,
            reachable: Measured::Absent,
            most_pegs_stuck: Measured::Absent,
            reachable_levels: Measured::Absent,
            winning: Measured::Absent,
            levels: Measured::Absent,
            solutions: Measured::Absent,
            odds: Measured::Absent,
            first_jumps,
            winning_first_jumps: Measured::new(first_jumps.is_some(), winning_first_jumps),
            board: board.clone(),
            problem,
            fewest_is_hasty: impossible,
        };
        for &field in Field::ALL.iter().filter(|&&field| problem.wanted().gives(field)) {
            let settled = impossible && field.subject() == Subject::Pair;
            solved.set(field, if settled { Measured::of_impossible(field) } else { Measured::Unknown });
        }
        solved
    }

    /// What is left to measure, if anything is.
    pub(super) fn open_question(&self) -> Option<Question> {
        let lacking = |subject| Measures::giving(Field::of(subject).filter(|&field| self.get(field).is_unknown()));
        let (of_start, of_pair) = (lacking(Subject::Start), lacking(Subject::Pair));
        let first_jumps = self.winning_first_jumps.is_unknown();
        let goals = Vec::from_iter((first_jumps || !of_pair.is_empty()).then_some((self.problem.goal, of_pair)));
        (!of_start.is_empty() || !goals.is_empty()).then(|| Question {
            of_start,
            goals,
            first_jumps,
            ..Question::new(&self.board, self.problem.start)
        })
    }

    pub(super) fn record(&mut self, finding: Finding) -> Result<(), Error> {
        match finding {
            Finding::OfStart(values) | Finding::OfPair { values, .. } => {
                let wanted = self.problem.wanted();
                for (field, value) in values.into_iter().filter(|&(field, _)| wanted.gives(field)) {
                    self.set(field, Measured::Known(value));
                }
            }
            Finding::Impossible { .. } => return Err(Error::Internal("an engine refuted a solved problem".into())),
            Finding::Solvable { .. } | Finding::FewestPegs(_) => {}
            Finding::Shortest { solution, .. } => {
                self.shortest = Measured::Known(solution.moves().count() as u32);
                self.verdict = Verdict::Solvable(solution);
            }
            Finding::FirstJumps { winning, .. } => {
                self.winning_first_jumps = Measured::Known(winning.iter().filter(|&&wins| wins).count() as u32);
            }
        }
        Ok(())
    }
}
