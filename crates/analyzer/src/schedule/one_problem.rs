//! The driver's order for a single problem: its verdict before its measures, and the centre before another hole.

use std::sync::Mutex;

use super::{censuses::measure, driver::Driver, fewest_pegs::Unsolved, verdicts::Tried};
use crate::{
    engines::Question,
    facts::{Fact, FewestPegs},
    model::{Limit, Measure, Pair, Verdict},
    runtime::{Control, Error, Halt, limited},
    solver::Route,
};

/// How much of a problem to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attempt {
    /// All of it.
    Alone,
    /// All of it, as one of many: no time is spent on a pagoda where exhaustion is quicker.
    OneOfMany,
    /// As much of that as takes milliseconds on one thread.
    Cheap,
}

impl Driver<'_> {
    /// Does the plan's one target, and gives the reason for anything that is left.
    pub fn run_problem(&mut self, attempt: Attempt) -> Result<Limit, Error> {
        let pair = self.plan.tasks[0].targets[0].pair;
        let stopped = limited(self.solve(pair, attempt))?.err();
        let least = self.facts().least_pegs_short_of(pair);
        let unsolved = || Vec::from_iter(least.map(|least| Unsolved { vacant: pair.vacant, least }));
        if attempt != Attempt::Cheap {
            limited(self.find_fewest_pegs(unsolved()))?.ok();
        }
        self.guess_fewest_pegs(unsolved())?;
        self.ledger.save()?;
        Ok(stopped.or(self.gave_up).or(self.control.check().err()).unwrap_or(Limit::Time))
    }

    fn solve(&mut self, pair: Pair, attempt: Attempt) -> Result<(), Halt> {
        let to_centre = pair.to_centre(self.board).filter(|centre| centre.passes_class_test(self.board));
        let is_new = self.facts().pair(pair).verdict.is_none()
            && !(attempt != Attempt::Alone && self.enumerate(pair, to_centre)?);
        if is_new {
            if let Some(centre) = to_centre {
                let verdict = limited(self.solver.try_cheap(pair.start(self.board), centre.goal, self.control))?;
                self.learn_of_centre(pair, centre, verdict.ok().flatten())?;
            }
            if self.facts().pair(pair).verdict.is_none()
                && let Some(verdict) = self.solver.try_cheap(pair.start(self.board), pair.goal, self.control)?
            {
                self.ledger.learn(Fact::Pair(pair, verdict.into()))?;
            }
            self.tried.insert(pair, Tried::Cheap);
        }
        if attempt == Attempt::Cheap {
            return Ok(());
        }
        if !self.plan.undecided(self.facts()).is_empty() {
            self.ledger.save()?;
            self.hard_verdicts(self.control)?;
        }
        let is_open = |centre: &Pair| self.facts().pair(*centre).verdict.is_none();
        if let Some(centre) =
            to_centre.filter(is_open).filter(|_| is_new && self.facts().pair(pair).solution().is_some())
        {
            self.ledger.save()?;
            let verdict = limited(self.solver.try_preferred(pair.start(self.board), centre.goal, self.control))?;
            self.learn_of_centre(pair, centre, verdict.ok().flatten())?;
        }
        if !self.plan.is_done(self.facts()) {
            self.long_work()?;
            // The answer is complete without this, so a limit here is not reported.
            to_centre.into_iter().try_for_each(|centre| limited(self.break_tie(pair, centre)).map(drop))?;
        }
        Ok(())
    }

    /// Whether one enumeration settled the verdict and the fewest pegs.
    fn enumerate(&mut self, pair: Pair, to_centre: Option<Pair>) -> Result<bool, Error> {
        let found = self.solver.try_enumerating(pair.ends(self.board), to_centre.map(|it| it.goal), self.control)?;
        let Some((verdict, fewest)) = found else { return Ok(false) };
        let fewest = fewest.map(|pegs| Fact::Start(pair.vacant, FewestPegs::exactly(pegs).into()));
        [Fact::Pair(pair, verdict.into())].into_iter().chain(fewest).try_for_each(|fact| self.ledger.learn(fact))?;
        Ok(true)
    }

    /// A solution to the centre is one of `pair` too, and the facts know the converse.
    fn learn_of_centre(&mut self, pair: Pair, centre: Pair, verdict: Option<Verdict>) -> Result<(), Error> {
        match verdict {
            Some(verdict @ Verdict::Solvable(_)) => self.ledger.learn(Fact::Pair(pair, verdict.into())),
            Some(verdict @ Verdict::Impossible(_)) => self.ledger.learn(Fact::Pair(centre, verdict.into())),
            _ => Ok(()),
        }
    }

    /// Looks for a solution to the centre that has as few moves as any, where that is quick.
    fn break_tie(&mut self, pair: Pair, centre: Pair) -> Result<(), Halt> {
        let (fewest, to_centre) = (self.facts().pair(pair).bounds().proved(), self.facts().pair(centre).bounds());
        let goals = vec![(centre.goal, Measure::Shortest.into())];
        let question = Question { goals, ..Question::new(self.board, pair.start(self.board)) };
        let may_tie = fewest.is_some_and(|moves| to_centre.at_least <= moves && to_centre.at_most > Some(moves));
        if may_tie && Route::choose(&question, &Control::default()) == Route::CENSUS_AT_ONCE {
            let control = self.control;
            measure(&Mutex::new(self), &question, control, None)?;
        }
        Ok(())
    }
}
