//! Deciding a verdict: the steps of the strategy, in order, until one gives a proof.

use std::{fs, path::Path};

use pegsol_core::{Goal, Position, Solution};

use super::{
    Solver,
    strategy::{LARGE_GAME, Step},
};
use crate::{
    engines::{
        Finding, Question, beam, census,
        dfs::{self, Query},
        heuristic::VARIANTS,
        pagoda_lp, windows,
    },
    model::{Limit, Measures, Reason, Verdict},
    rules::{check_solution, ends, with_rules},
    runtime::{Control, Error, Halt, limited},
};

/// Roughly what the beam search needs for each place in its beam, on the largest boards.
const BYTES_PER_WIDTH: u64 = 2048;
/// Beams of up to this width need so little that they run under any memory bound.
const ALWAYS_FITS: usize = 1024;

/// Where the census and the searches keep their checkpoints, within a problem's scratch folder.
const CENSUS_FOLDER: &str = "census";
const SEARCH_FOLDER: &str = "search";
const WINDOWS_FOLDER: &str = "windows";

impl Solver {
    /// The verdict, if it takes no jump to see it.
    pub(super) fn trivial_verdict(&self, start: Position, goal: Goal) -> Option<Verdict> {
        let classes = self.board.classes();
        let in_class = match goal {
            Goal::Pattern(pattern) => classes.of(pattern) == classes.of(start),
            _ => self.class_bound(start) <= goal.pegs(),
        };
        if goal.is_met(start) {
            Some(Verdict::Solvable(Solution::default()))
        } else {
            (!in_class).then_some(Verdict::Impossible(Reason::Class))
        }
    }

    /// The class test, then the steps that take milliseconds on one thread.
    pub(crate) fn try_cheap(&self, start: Position, goal: Goal, control: &Control) -> Result<Option<Verdict>, Halt> {
        if let Some(verdict) = self.trivial_verdict(start, goal) {
            return Ok(Some(verdict));
        }
        control.check()?;
        self.try_steps(self.strategy(start, control).cheap, (start, goal), control, None)
    }

    /// After [`try_cheap`](Self::try_cheap): the steps that take seconds at most.
    pub(super) fn try_bounded(&self, start: Position, goal: Goal, control: &Control) -> Result<Option<Verdict>, Halt> {
        if let Some(verdict) = self.verdict_without_search(start, goal) {
            return Ok(Some(verdict));
        }
        control.check()?;
        self.try_steps(self.strategy(start, control).bounded, (start, goal), control, None)
    }

    /// After [`try_cheap`](Self::try_cheap): all the steps that have a bound, which is under a minute.
    ///
    /// With a `scratch` folder the longest of them saves its work there, and the shorter ones are not repeated on a resume.
    pub(crate) fn try_long(
        &self,
        start: Position,
        goal: Goal,
        control: &Control,
        scratch: Option<&Path>,
    ) -> Result<Option<Verdict>, Halt> {
        let mut verdict =
            if scratch.is_some_and(Path::exists) { None } else { self.try_bounded(start, goal, control)? };
        if verdict.is_none() {
            verdict = self.try_steps(self.strategy(start, control).long, (start, goal), control, scratch)?;
        }
        let _ = scratch.map(fs::remove_dir_all);
        Ok(verdict)
    }

    /// After [`try_long`](Self::try_long): works on all threads until there is a proof or a limit.
    ///
    /// With a `scratch` folder it saves its work there, resumes from it, and removes it when done.
    pub(crate) fn exhaust(
        &self,
        start: Position,
        goal: Goal,
        control: &Control,
        scratch: Option<&Path>,
    ) -> Result<Verdict, Halt> {
        if let Some(verdict) = self.verdict_without_search(start, goal) {
            return Ok(verdict);
        }
        control.check()?;
        scratch.iter().try_for_each(|folder| fs::create_dir_all(folder).map_err(Error::at(folder)))?;
        let verdict = self.try_steps(self.strategy(start, control).to_proof, (start, goal), control, scratch)?;
        let verdict = verdict.ok_or(Limit::Memory)?;
        scratch.iter().try_for_each(|folder| fs::remove_dir_all(folder).map_err(Error::at(folder)))?;
        Ok(verdict)
    }

    /// Both of those in turn, saving nothing.
    pub(super) fn run_to_proof(&self, start: Position, goal: Goal, control: &Control) -> Result<Verdict, Error> {
        let tried = self.try_long(start, goal, control, None);
        or_unknown(tried.and_then(|verdict| verdict.map_or_else(|| self.exhaust(start, goal, control, None), Ok)))
    }

    /// The verdict of a goal that is only preferred. On a large board it is not worth more than seconds.
    pub(crate) fn try_preferred(
        &self,
        start: Position,
        goal: Goal,
        control: &Control,
    ) -> Result<Option<Verdict>, Halt> {
        match self.strategy(start, control).proves_freely {
            true => Ok(Some(self.run_to_proof(start, goal, control)?)),
            false => self.try_bounded(start, goal, control),
        }
    }

    /// The verdict of a small problem, and its fewest pegs if it is impossible, from a single enumeration. The solution
    /// meets the `preferred` goal if one can.
    pub(crate) fn try_enumerating(
        &self,
        (start, goal): (Position, Goal),
        preferred: Option<Goal>,
        control: &Control,
    ) -> Result<Option<(Verdict, Option<u32>)>, Error> {
        if !self.strategy(start, control).may_enumerate || control.check().is_err() {
            return Ok(None);
        }
        let goals: Vec<Goal> = preferred.into_iter().chain([goal]).collect();
        let Some(all) = self.enumerate(start, &goals, LARGE_GAME, control) else { return Ok(None) };
        let fewest = all.solution.is_none().then_some(all.fewest);
        let verdict =
            self.trivial_verdict(start, goal).map_or_else(|| self.exhausted(start, goal, all.solution), Ok)?;
        Ok(Some((verdict, fewest)))
    }

    /// The exhaustive engines need a start that has more pegs than the goal. This is the verdict of any other.
    fn verdict_without_search(&self, start: Position, goal: Goal) -> Option<Verdict> {
        let too_few_pegs = start.len() <= goal.pegs();
        self.trivial_verdict(start, goal).or(too_few_pegs.then_some(Verdict::Impossible(Reason::Exhaustion)))
    }

    /// The verdict of the first step that gives one. A step that runs out of budget or memory gives none.
    fn try_steps(
        &self,
        steps: &[Step],
        problem: (Position, Goal),
        control: &Control,
        scratch: Option<&Path>,
    ) -> Result<Option<Verdict>, Halt> {
        for &step in steps {
            match self.try_step(step, problem, control, scratch) {
                Ok(None) | Err(Halt::Budget | Halt::Limit(Limit::Memory)) => {}
                outcome => return outcome,
            }
        }
        Ok(None)
    }

    /// With `scratch`, the census and the searches save their work there.
    pub(super) fn try_step(
        &self,
        step: Step,
        (start, goal): (Position, Goal),
        control: &Control,
        scratch: Option<&Path>,
    ) -> Result<Option<Verdict>, Halt> {
        let query = Query { start, goal, control, expanded: &self.expanded };
        let folder = |name| scratch.map(|folder| folder.join(name));
        // A step that ends here with no solution misses none, so that is a proof.
        let solution = match step {
            Step::Beam(widths) => match self.widening_beam(start, goal, widths, control)? {
                None => return Ok(None),
                found => found,
            },
            Step::Pagoda => {
                let pagoda = pagoda_lp::refute(&self.board, start, goal, control)?;
                return Ok(pagoda.map(|pagoda| Verdict::Impossible(Reason::Pagoda(pagoda))));
            }
            Step::Enumerate(budget) => self.enumerate(start, &[goal], budget, control).ok_or(Halt::Budget)?.solution,
            Step::Probe(budget) => with_rules!(&self.rules, rules => dfs::probe(rules, query, budget))?,
            Step::Search(budget) => {
                with_rules!(&self.rules, rules => dfs::exhaust(rules, query, budget, folder(SEARCH_FOLDER).as_deref()))?
            }
            Step::Windows(width) => {
                let ends = ends(&self.board, start, goal).filter(|_| start.len() > goal.pegs()).ok_or(Halt::Budget)?;
                windows::search(&self.board, (start, &ends), width, control, folder(WINDOWS_FOLDER).as_deref())?
            }
            Step::Census => self.solve_by_census(start, goal, control, folder(CENSUS_FOLDER).as_deref())?,
        };
        Ok(Some(self.exhausted(start, goal, solution)?))
    }

    /// Tries every variant of the heuristic at each of `widths`, forwards and backwards.
    fn widening_beam(
        &self,
        start: Position,
        goal: Goal,
        widths: &[usize],
        control: &Control,
    ) -> Result<Option<Solution>, Limit> {
        let fits = |width: usize| width <= ALWAYS_FITS || width as u64 * BYTES_PER_WIDTH <= control.memory() / 2;
        let backward = beam::reversed(&self.board, start, goal);
        for &width in widths.iter().filter(|&&width| fits(width)) {
            let round = width.ilog2() as usize;
            for variant in round * VARIANTS..(round + 1) * VARIANTS {
                if let Some(found) = self.beam((start, goal), variant, width, control)?.solution {
                    return Ok(Some(found));
                }
                if let Some(problem) = backward
                    && let Some(found) = self.beam(problem, variant, width, control)?.solution
                {
                    return Ok(Some(found.reversed()));
                }
            }
        }
        Ok(None)
    }

    fn solve_by_census(
        &self,
        start: Position,
        goal: Goal,
        control: &Control,
        scratch: Option<&Path>,
    ) -> Result<Option<Solution>, Halt> {
        let question = Question { goals: vec![(goal, Measures::NONE)], ..Question::new(&self.board, start) };
        let mut answer = None;
        census::run(&question, control, scratch, &mut |finding| {
            match finding {
                Finding::Solvable { solution, .. } => answer = Some(Some(solution)),
                Finding::Impossible { .. } => answer = Some(None),
                _ => {}
            }
            Ok(())
        })?;
        Ok(answer.ok_or_else(|| Error::Internal("the census gave no verdict".into()))?)
    }

    /// The verdict of an engine that misses no solution. A solution gets out only if it replays to the goal.
    pub(super) fn exhausted(&self, start: Position, goal: Goal, found: Option<Solution>) -> Result<Verdict, Error> {
        let Some(solution) = found else { return Ok(Verdict::Impossible(Reason::Exhaustion)) };
        check_solution(&self.board, start, goal, &solution)?;
        Ok(Verdict::Solvable(solution))
    }
}

/// Makes a limit part of the verdict.
pub(super) fn or_unknown(result: Result<Verdict, Halt>) -> Result<Verdict, Error> {
    Ok(limited(result)?.unwrap_or_else(Verdict::Unknown))
}
