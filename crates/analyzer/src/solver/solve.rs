//! Solving one problem: its verdict, then its fewest pegs if it is impossible, then its measures.

use std::{path::Path, time::Duration};

use pegsol_core::{Goal, Position, Solution};

use super::{
    Problem, Solved, Solver,
    cascade::or_unknown,
    strategy::{CHEAP_CENSUS, FEW_PEGS, LARGE_GAME},
};
use crate::{
    engines::{Finding, Question},
    model::{Fewest, Limit, Measure, Verdict},
    runtime::{Control, Error, Halt, limited},
};

impl Solver {
    /// Decides `problem`, and measures it if asked. For [`Goal::Any`] the centre is tried first.
    ///
    /// # Errors
    ///
    /// If the start or the goal has no pegs, or pegs off the board. A limit is not an error.
    pub fn solve(&self, problem: &Problem, control: &Control) -> Result<Solved, Error> {
        self.resume(self.unsolved(problem)?, control)
    }

    /// As much of [`solve`](Self::solve) as takes milliseconds on one thread. What is left is unknown, for want of time.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn solve_cheaply(&self, problem: &Problem, control: &Control) -> Result<Solved, Error> {
        let mut solved = self.unsolved(problem)?;
        let Problem { start, goal, .. } = solved.problem;
        if !self.decide_by_enumeration(&mut solved, control)? {
            let cheap = |goal| self.try_cheap(start, goal, control)?.ok_or(Halt::Limit(Limit::Time));
            let verdict = match self.preferred_goal(start, goal).map(cheap) {
                Some(Ok(verdict @ Verdict::Solvable(_))) => Ok(verdict),
                _ => cheap(goal),
            };
            solved = Solved::new(&self.board, solved.problem, or_unknown(verdict)?);
        }
        self.find_fewest_pegs(&mut solved, &control.clone().with_time_limit(Duration::ZERO))?;
        solved.limit = solved.limit.or(solved.open_question().map(|_| Limit::Time));
        Ok(solved)
    }

    /// Carries on with a result that is not [final](Solved::is_final). Nothing that it has is lost or done again.
    ///
    /// # Errors
    ///
    /// If the result is for another board.
    pub fn resume(&self, solved: Solved, control: &Control) -> Result<Solved, Error> {
        self.resume_in(solved, control, None)
    }

    /// [`resume`](Self::resume), with the checkpoints of long work in `scratch`.
    pub(crate) fn resume_in(
        &self,
        mut solved: Solved,
        control: &Control,
        scratch: Option<&Path>,
    ) -> Result<Solved, Error> {
        if solved.board != self.board {
            return Err(Error::Problem("the result is for another board; resume it with that board's solver".into()));
        }
        let Problem { start, goal, .. } = solved.problem;
        if matches!(solved.verdict, Verdict::Unknown(_)) && !self.decide_by_enumeration(&mut solved, control)? {
            let verdict = match self.preferred_goal(start, goal) {
                Some(centre) => or_unknown(self.centre_first(start, centre, control, scratch))?,
                None => self.decide(start, goal, control, scratch)?,
            };
            solved = Solved::new(&self.board, solved.problem, verdict);
        }
        if !matches!(solved.verdict, Verdict::Unknown(_)) {
            self.find_fewest_pegs(&mut solved, control)?;
            solved.limit = limited(self.fill_in_measures(&mut solved, control, scratch))?.err();
        }
        Ok(solved)
    }

    /// The result before any work.
    pub(crate) fn unsolved(&self, problem: &Problem) -> Result<Solved, Error> {
        let mut problem = *problem;
        problem.goal = self.checked(problem.start, problem.goal)?;
        Ok(Solved::new(&self.board, problem, Verdict::Unknown(Limit::Time)))
    }

    /// The centre, where the goal is one peg anywhere and the class test allows it there.
    fn preferred_goal(&self, start: Position, goal: Goal) -> Option<Goal> {
        let centre = self.centre.filter(|_| goal == Goal::Any).map(Goal::Pattern);
        centre.filter(|&centre| self.trivial_verdict(start, centre).is_none())
    }

    /// Whether one enumeration settled the verdict and the fewest pegs of a [brisk](Problem::brisk) problem.
    fn decide_by_enumeration(&self, solved: &mut Solved, control: &Control) -> Result<bool, Error> {
        let problem @ Problem { start, goal, brisk: true, .. } = solved.problem else { return Ok(false) };
        let Some((verdict, fewest)) = self.enumerated(start, goal, self.preferred_goal(start, goal), control)? else {
            return Ok(false);
        };
        *solved = Solved { fewest, fewest_is_hasty: false, ..Solved::new(&self.board, problem, verdict) };
        Ok(true)
    }

    /// The verdict of a small problem, and its fewest pegs if impossible, from a single enumeration.
    pub(super) fn enumerated(
        &self,
        start: Position,
        goal: Goal,
        preferred: Option<Goal>,
        control: &Control,
    ) -> Result<Option<(Verdict, Option<Fewest>)>, Error> {
        if !self.strategy(start, control).may_enumerate || control.check().is_err() {
            return Ok(None);
        }
        let trivial = self.trivial_verdict(start, goal);
        if let Some(verdict @ Verdict::Solvable(_)) = trivial {
            return Ok(Some((verdict, None)));
        }
        let goals: Vec<Goal> = preferred.into_iter().chain([goal]).collect();
        let Some(all) = self.enumerate(start, &goals, LARGE_GAME, control) else { return Ok(None) };
        let fewest = all.solution.is_none().then_some(Fewest { pegs: all.fewest, proved: true });
        Ok(Some((trivial.map_or_else(|| self.exhausted(start, goal, all.solution), Ok)?, fewest)))
    }

    /// The verdict of [`Goal::Any`], by a solution that meets `centre` if there is one.
    ///
    /// On a large board a solution at hand is not held back for long by a centre that is hard to decide.
    fn centre_first(
        &self,
        start: Position,
        centre: Goal,
        control: &Control,
        scratch: Option<&Path>,
    ) -> Result<Verdict, Halt> {
        let at_centre = self.try_cheap(start, centre, control)?;
        if let Some(verdict @ Verdict::Solvable(_)) = at_centre {
            return Ok(verdict);
        }
        let anywhere = self.decide(start, Goal::Any, control, scratch)?;
        if at_centre.is_some() || anywhere.solution().is_none_or(|game| ends_at(game, centre)) {
            return Ok(anywhere);
        }
        let at_centre = if self.strategy(start, control).proves_freely {
            Some(self.run_to_proof(start, centre, control, None)?)
        } else {
            limited(self.try_bounded(start, centre, control))?.ok().flatten()
        };
        Ok(at_centre.filter(|verdict| verdict.solution().is_some()).unwrap_or(anywhere))
    }

    fn find_fewest_pegs(&self, solved: &mut Solved, control: &Control) -> Result<(), Error> {
        if solved.fewest_is_hasty {
            let fewest = self.fewest_short_of(solved.problem.start, solved.problem.goal, control)?;
            solved.fewest = [Some(fewest), solved.fewest].into_iter().flatten().min_by_key(|fewest| fewest.pegs);
            solved.fewest_is_hasty = !fewest.proved && control.check().is_err();
        }
        Ok(())
    }

    /// Fills in the measures that the verdict did not settle.
    fn fill_in_measures(&self, solved: &mut Solved, control: &Control, scratch: Option<&Path>) -> Result<(), Halt> {
        let Some(question) = solved.open_question() else { return Ok(()) };
        let preferred = self.preferred_goal(solved.problem.start, solved.problem.goal);
        let reached = preferred.filter(|&centre| solved.verdict.solution().is_some_and(|game| ends_at(game, centre)));
        self.measure(&question, control, scratch, &mut |finding| solved.record(finding))?;
        if let (Some(centre), Verdict::Solvable(shortest)) = (reached, &mut solved.verdict) {
            // The answer is complete without this, so a limit here is not reported.
            limited(self.break_tie(question.start, centre, shortest, control))?.ok();
        }
        Ok(())
    }

    /// Replaces `shortest` by a solution of as many moves that meets `centre`, where that is cheap to find.
    fn break_tie(&self, start: Position, centre: Goal, shortest: &mut Solution, control: &Control) -> Result<(), Halt> {
        if ends_at(shortest, centre) || self.board.hole_count() > CHEAP_CENSUS && start.len() > FEW_PEGS {
            return Ok(());
        }
        let question =
            Question { goals: vec![(centre, Measure::Shortest.into())], ..Question::new(&self.board, start) };
        self.measure(&question, control, None, &mut |finding| {
            if let Finding::Shortest { solution, .. } = finding
                && solution.moves().count() == shortest.moves().count()
            {
                *shortest = solution;
            }
            Ok(())
        })
    }
}

/// Whether the last peg of a one-peg `solution` meets `goal`.
fn ends_at(solution: &Solution, goal: Goal) -> bool {
    solution.jumps().last().is_some_and(|jump| goal.is_met(jump.to.into()))
}
