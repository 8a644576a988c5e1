//! Solving one problem: its verdict, then its fewest pegs if it is impossible, then its measures.

use std::{path::Path, time::Duration};

use pegsol_core::{Goal, Position, Solution};

use super::{Problem, Solved, Solver, cascade::or_unknown, strategy::LARGE_GAME};
use crate::{
    model::{Fewest, Limit, Verdict},
    runtime::{Control, Error, Halt, limited},
};

/// Within a problem's scratch folder: the checkpoints of its verdict.
const VERDICT: &str = "verdict";

/// Where the work on a problem is kept, if it is.
#[derive(Clone, Copy)]
pub(crate) struct Keeper<'a> {
    /// For checkpoints. No other process may use it meanwhile.
    pub scratch: Option<&'a Path>,
    /// Takes the result each time that it has grown.
    pub save: &'a dyn Fn(&Solved) -> Result<(), Error>,
}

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
        self.resume_cheaply(self.unsolved(problem)?, control)
    }

    /// Carries on with a result that is not [final](Solved::is_final). Nothing that it has is lost or done again.
    ///
    /// # Errors
    ///
    /// If the result is for another board.
    pub fn resume(&self, solved: Solved, control: &Control) -> Result<Solved, Error> {
        self.resume_with(solved, control, Keeper { scratch: None, save: &|_| Ok(()) })
    }

    pub(crate) fn resume_cheaply(&self, mut solved: Solved, control: &Control) -> Result<Solved, Error> {
        self.check_board_of(&solved)?;
        self.decide_cheaply(&mut solved, control)?;
        self.find_fewest_pegs(&mut solved, &control.clone().with_time_limit(Duration::ZERO))?;
        solved.name_limit(control.check().err().unwrap_or(Limit::Time));
        Ok(solved)
    }

    pub(crate) fn resume_with(&self, mut solved: Solved, control: &Control, keeper: Keeper) -> Result<Solved, Error> {
        self.check_board_of(&solved)?;
        let Problem { start, goal, max_moves, .. } = solved.problem;
        let centre = self.preferred_goal(start, goal);
        if max_moves.is_some() {
            // The search for few moves may refute such a problem far sooner than the search for any solution.
            self.decide_cheaply(&mut solved, control)?;
        } else if is_undecided(&solved) && !self.decide_by_enumeration(&mut solved, control)? {
            let scratch = keeper.scratch.map(|folder| folder.join(VERDICT));
            solved.decide(match centre {
                Some(centre) => or_unknown(self.centre_first(start, centre, control, scratch.as_deref()))?,
                None => self.decide(start, goal, control, scratch.as_deref())?,
            });
            if is_undecided(&solved) {
                return Ok(solved);
            }
        }
        let misses = |solved: &Solved, centre| solved.verdict.solution().is_none_or(|game| !ends_at(game, centre));
        let reached_centre = centre.filter(|&centre| !misses(&solved, centre));
        let limit = limited(self.fill_in_measures(&mut solved, control, keeper))?.err();
        if let Some(centre) =
            reached_centre.filter(|&centre| solved.shortest.known().is_some() && misses(&solved, centre))
        {
            // The answer is complete without this, so a limit here is not reported.
            limited(self.break_tie(&mut solved, centre, control))?.ok();
        }
        self.find_fewest_pegs(&mut solved, control)?;
        solved.name_limit(limit.unwrap_or(Limit::Time));
        Ok(solved)
    }

    /// The result before any work.
    pub(crate) fn unsolved(&self, problem: &Problem) -> Result<Solved, Error> {
        let mut problem = *problem;
        problem.goal = self.checked(problem.start, problem.goal)?;
        if problem.max_moves.is_some() && problem.wants_first_jumps() {
            return Err(Error::Problem(
                "the measures count solutions of any length; ask for them without a limit on the moves".into(),
            ));
        }
        Ok(Solved::new(&self.board, problem))
    }

    fn check_board_of(&self, solved: &Solved) -> Result<(), Error> {
        let fault = || Error::Problem("the result is for another board; resume it with that board's solver".into());
        (solved.board == self.board).then_some(()).ok_or_else(fault)
    }

    fn decide_cheaply(&self, solved: &mut Solved, control: &Control) -> Result<(), Error> {
        let Problem { start, goal, .. } = solved.problem;
        if is_undecided(solved) && !self.decide_by_enumeration(solved, control)? {
            let cheap = |goal| self.try_cheap(start, goal, control)?.ok_or(Halt::Limit(Limit::Time));
            solved.decide(or_unknown(match self.preferred_goal(start, goal).map(cheap) {
                Some(Ok(verdict @ Verdict::Solvable(_))) => Ok(verdict),
                _ => cheap(goal),
            })?);
        }
        Ok(())
    }

    /// The centre, where the goal is one peg anywhere and the class test allows it there.
    fn preferred_goal(&self, start: Position, goal: Goal) -> Option<Goal> {
        let centre = self.centre.filter(|_| goal == Goal::Any).map(Goal::Pattern);
        centre.filter(|&centre| self.trivial_verdict(start, centre).is_none())
    }

    /// Whether one enumeration settled the verdict and the fewest pegs of a [brisk](Problem::brisk) problem.
    fn decide_by_enumeration(&self, solved: &mut Solved, control: &Control) -> Result<bool, Error> {
        let Problem { start, goal, brisk: true, .. } = solved.problem else { return Ok(false) };
        let Some((verdict, fewest)) = self.enumerated(start, goal, self.preferred_goal(start, goal), control)? else {
            return Ok(false);
        };
        solved.decide(verdict);
        (solved.fewest, solved.fewest_is_hasty) = (fewest, false);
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
}

/// Whether it is not yet known if the problem has a solution of any length.
fn is_undecided(solved: &Solved) -> bool {
    matches!(solved.verdict, Verdict::Unknown(_)) && solved.best.is_none()
}

/// Whether the last peg of a one-peg `solution` meets `goal`.
fn ends_at(solution: &Solution, goal: Goal) -> bool {
    solution.jumps().last().is_some_and(|jump| goal.is_met(jump.to.into()))
}
