//! What a solver answers.

use std::ops::Deref;

use pegsol_core::Board;

use crate::{
    facts::Facts,
    model::{Fewest, Figures, Limit, Measure, Measured, Problem, Reason, Subject, Verdict, check_verdict},
    runtime::Error,
};

/// The answer to a [`Problem`]. It dereferences to its [`Figures`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solved {
    /// The verdict. If the moves were asked about, its solution has the fewest that were found.
    pub verdict: Verdict,
    /// If impossible in any number of moves: the fewest pegs that can be left, anywhere.
    pub fewest: Option<Fewest>,
    /// The fields of the start and of the pair.
    pub figures: Figures,
    /// How many of the start's jumps keep the goal in reach.
    pub winning_first_jumps: Measured<u32>,
    /// Why the verdict or a measure is unknown.
    pub limit: Option<Limit>,
    pub(crate) problem: Problem,
    /// What a later run goes on from.
    pub(crate) facts: Facts,
}

impl Solved {
    /// What `facts` say of `problem`. `limit` is the reason for any gap.
    pub(crate) fn of(facts: Facts, problem: Problem, limit: Limit) -> Result<Self, Error> {
        let (board, pair) = (&facts.board, problem.pair(&facts.board));
        let known = facts.pair(pair);
        let (bounds, most) = (known.bounds(), problem.max_moves.unwrap_or(u32::MAX));
        let counts_moves = problem.max_moves.is_some() || problem.measures.has(Measure::Shortest);
        let to_centre = pair.to_centre(board).and_then(|pair| facts.pair(pair).verdict.as_ref());
        let to_centre =
            to_centre.filter(|it| it.moves().is_some_and(|moves| !counts_moves || Some(moves) == bounds.at_most));
        let verdict = match to_centre.or(known.verdict.as_ref()) {
            Some(verdict) if verdict.moves() <= Some(most) => verdict.clone(),
            _ if bounds.at_least > most => Verdict::Impossible(Reason::Exhaustion),
            _ => Verdict::Unknown(limit),
        };
        if verdict.solution().is_some() {
            check_verdict(board, pair.ends(board), &verdict).map_err(Error::Internal)?;
        }

        let mut figures = Figures::default();
        for field in problem.measures.fields(Subject::Start) {
            figures.set(field, Measured::asked(facts.start(pair.vacant).values.get(&field).cloned()));
        }
        problem.measures.fields(Subject::Pair).for_each(|field| figures.set(field, known.get(field)));
        // A solution of too many moves is not shown, so it bounds nothing.
        match &mut figures.shortest {
            shortest if verdict.reason().is_some() => *shortest = Measured::Absent,
            Measured::Between(bounds) => bounds.at_most = verdict.moves(),
            _ => {}
        }
        let winning_first_jumps = match problem.first_jumps {
            true => Measured::asked(facts.winning_first_jumps(pair)),
            false => Measured::Absent,
        };
        let has_gap = matches!(verdict, Verdict::Unknown(_)) || figures.has_gap() || winning_first_jumps.is_unknown();
        let fewest = facts.least_pegs_short_of(pair).map(|least| facts.fewest(pair.vacant, least));
        Ok(Self { verdict, fewest, figures, winning_first_jumps, limit: has_gap.then_some(limit), problem, facts })
    }

    /// Its board.
    pub fn board(&self) -> &Board {
        &self.facts.board
    }

    /// How many jumps the start has, if it was asked how many of them win.
    pub fn first_jumps(&self) -> Option<u32> {
        self.problem.first_jumps.then(|| self.board().legal_jumps(self.problem.start).count() as u32)
    }

    /// Whether more time or memory could not add to it.
    pub fn is_final(&self) -> bool {
        let pair = self.problem.pair(self.board());
        let lacks_fewest = |least| self.facts.lacks_fewest(pair.vacant, least);
        self.limit.is_none() && !self.facts.least_pegs_short_of(pair).is_some_and(lacks_fewest)
    }
}

impl Deref for Solved {
    type Target = Figures;
    fn deref(&self) -> &Figures {
        &self.figures
    }
}
