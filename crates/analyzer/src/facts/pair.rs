//! What is known of a start with a goal.

use pegsol_core::{Board, Solution, Symmetry};

use super::{
    contradiction::{Contradiction, join_values},
    move_bounds::MoveBounds,
};
use crate::model::{Bounds, Field, Limit, Measured, Measurements, Measures, Reason, Subject, Value, Verdict};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PairFacts {
    /// Never unknown. Its solution is the one with the fewest moves so far.
    pub verdict: Option<Verdict>,
    /// Whether an analysis gives `verdict` for this pair, or a search gave it as the shortest. Evidence that is only as good
    /// does not replace it.
    pub is_settled: bool,
    pub moves: MoveBounds,
    pub winning_first_jumps: Option<u32>,
    /// Every field but the fewest moves, which follow from `verdict` and `moves`.
    pub values: Measurements,
    /// Why some work on it was given up. It is not stored.
    pub limit: Option<Limit>,
}

impl From<Verdict> for PairFacts {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Unknown(limit) => Self { limit: Some(limit), ..Self::default() },
            _ => Self { verdict: Some(verdict), ..Self::default() },
        }
    }
}

impl PairFacts {
    /// That no solution has fewer moves than this one.
    pub fn shortest(solution: Solution) -> Self {
        let moves = MoveBounds::at_least(solution.moves().count() as u32);
        Self { moves, is_settled: true, ..Verdict::Solvable(solution).into() }
    }

    pub fn solution(&self) -> Option<&Solution> {
        self.verdict.as_ref()?.solution()
    }

    pub fn is_impossible(&self) -> bool {
        matches!(self.verdict, Some(Verdict::Impossible(_)))
    }

    /// The bounds on the fewest moves. A start that does not meet its goal needs one.
    pub fn bounds(&self) -> Bounds {
        let at_most = self.verdict.as_ref().and_then(Verdict::moves);
        Bounds { at_least: self.moves.at_least.max(u32::from(at_most != Some(0))), at_most }
    }

    /// A field that was asked for.
    pub fn get(&self, field: Field) -> Measured<Value> {
        match field {
            _ if self.is_impossible() => Value::if_impossible(field.kind()).map_or(Measured::Absent, Measured::Known),
            Field::Shortest => self.bounds().into(),
            _ => Measured::asked(self.values.get(&field).cloned()),
        }
    }

    /// Those of `wanted` that have yet to be measured.
    pub fn lacks(&self, wanted: Measures) -> Measures {
        let lacks = |field: &Field| !self.values.contains_key(field) && self.get(*field).is_unknown();
        Measures::giving(wanted.fields(Subject::Pair).filter(lacks))
    }

    /// The facts of the pair's image.
    pub fn mapped(mut self, symmetry: &Symmetry) -> Self {
        self.verdict = self.verdict.map(|verdict| verdict.mapped(symmetry));
        self.values = self.values.into_iter().map(|(field, value)| (field, value.mapped(symmetry))).collect();
        self
    }

    /// What follows for the reversed pair.
    pub(super) fn reversed(&self, board: &Board) -> Self {
        let reversible = self.values.iter().filter(|(field, _)| field.is_reversible());
        Self {
            verdict: self.verdict.as_ref().map(Verdict::reversed),
            values: reversible.map(|(&field, value)| (field, value.reversed(board))).collect(),
            ..Self::default()
        }
    }

    pub(super) fn join(&mut self, mut news: Self) -> Result<(), Contradiction> {
        if news.moves.at_least == u32::MAX {
            news.verdict.get_or_insert(Verdict::Impossible(Reason::Exhaustion));
        }
        if self.verdict.is_some() && news.verdict.is_some() && self.is_impossible() != news.is_impossible() {
            let word = |facts: &Self| if facts.is_impossible() { "impossible" } else { "solvable" };
            return Err(Contradiction::new("is", word(self), word(&news)));
        }
        if let (Some(old), Some(new)) = (self.winning_first_jumps, news.winning_first_jumps)
            && old != new
        {
            return Err(Contradiction::new("has winning_first_jumps", old, new));
        }
        if news.rank() < self.rank() {
            (self.verdict, self.is_settled) = (news.verdict, news.is_settled);
        }
        self.moves.join(news.moves);
        self.winning_first_jumps = self.winning_first_jumps.or(news.winning_first_jumps);
        self.limit = Limit::worse(self.limit, news.limit);
        join_values(&mut self.values, news.values)?;
        self.check()
    }

    fn check(&self) -> Result<(), Contradiction> {
        let is_at_odds = |&(field, value): &(&Field, &Value)| self.get(*field).known() != Some(value);
        if self.is_impossible()
            && let Some((field, value)) = self.values.iter().find(is_at_odds)
        {
            return Err(Contradiction::new("is", "impossible", format!("has {} {value}", field.name())));
        }
        match self.bounds() {
            Bounds { at_least, at_most: Some(moves) } if moves < at_least => {
                Err(Contradiction::new("needs", format!("{at_least} moves"), format!("only {moves}")))
            }
            _ => Ok(()),
        }
    }

    /// Of two verdicts the lesser is kept: one with fewer moves or that a reader can check, and then a settled one.
    /// The rest only makes the choice the same in any order.
    fn rank(&self) -> impl Ord {
        let (kind, weights) = match &self.verdict {
            Some(Verdict::Solvable(_) | Verdict::Impossible(Reason::Class)) => (0, [].as_slice()),
            Some(Verdict::Impossible(Reason::Pagoda(pagoda))) => (1, pagoda.weights()),
            Some(_) => (2, [].as_slice()),
            None => (3, [].as_slice()),
        };
        (kind, self.bounds().at_most, !self.is_settled, self.solution().map(Solution::jumps), weights)
    }
}
