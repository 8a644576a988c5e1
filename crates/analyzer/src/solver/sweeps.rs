//! The longest sweeps: by search where a census would be costly, and otherwise among the winning positions.

use std::{cell::RefCell, path::Path};

use pegsol_core::{Goal, Position, Solution};

use super::{
    Solver,
    strategy::{GLANCE, searches_for_sweeps, sweep_search_budget, sweep_search_cost},
};
use crate::{
    engines::{
        Finding, Findings, Question,
        census::{self, Purpose},
        sweeps::{Longest, SweepFinder, Thoroughness},
    },
    runtime::{Control, Error, Halt},
};

impl Solver {
    /// Gives each goal of `question` its verdict and its sweeps.
    pub(super) fn find_sweeps(
        &self,
        question: &Question,
        control: &Control,
        scratch: Option<&Path>,
        found: Findings,
    ) -> Result<(), Halt> {
        let (finder, found) = (SweepFinder::new(&self.board, question.start, control), RefCell::new(found));
        let report = |number: usize, longest: &Longest| -> Result<(), Error> {
            let Some(solution) = longest.finishing.clone() else { return Ok(()) };
            let values = finder.measurements(question.goals[number].0, longest)?;
            found.borrow_mut()(Finding::Solvable { goal: number, solution })?;
            found.borrow_mut()(Finding::OfPair { goal: number, values })
        };
        let is_resuming = scratch.is_some_and(|folder| folder.read_dir().is_ok_and(|mut files| files.next().is_some()));
        let budget = match !is_resuming && searches_for_sweeps(control.engine(), &self.board, question.start) {
            true => sweep_search_budget(
                census::estimate(Purpose::WinningSets, question, control)?.work,
                question.goals.len(),
            ),
            false => 0.0,
        };
        let mut open = Vec::new();
        for (number, &(goal, _)) in question.goals.iter().enumerate() {
            let mut longest = Longest::default();
            let outcome = self.search_for_sweeps(&finder, (question.start, goal), budget, control, &mut longest);
            report(number, &longest)?;
            match outcome {
                Err(Halt::Budget) => open.push((number, longest)),
                other => other?,
            }
        }
        if open.is_empty() {
            return Ok(());
        }

        let numbers: Vec<_> = open.iter().map(|&(number, _)| number).collect();
        let rest =
            Question { goals: numbers.iter().map(|&number| question.goals[number]).collect(), ..question.clone() };
        let verdicts = &mut |finding: Finding| found.borrow_mut()(finding.renumbered(&numbers));
        census::find_sets(Purpose::WinningSets, &rest, control, scratch, verdicts, &mut |at, winning| {
            let (number, longest) = &mut open[at];
            let outcome = finder.look_up(rest.goals[at].0, &winning, longest);
            report(*number, longest)?;
            outcome
        })
    }

    /// [`Halt::Budget`] if it takes more than `budget` units of work.
    fn search_for_sweeps(
        &self,
        finder: &SweepFinder,
        (start, goal): (Position, Goal),
        mut budget: f64,
        control: &Control,
        longest: &mut Longest,
    ) -> Result<(), Halt> {
        if goal.is_met(start) {
            *longest = Longest { finishing: Some(Solution::default()), anywhere: Some(Solution::default()) };
            return Ok(());
        } else if budget == 0.0 {
            return Err(Halt::Budget);
        }
        let mut decide = |(start, goal), thoroughness| {
            budget -= sweep_search_cost(thoroughness);
            match thoroughness {
                _ if budget < 0.0 => Err(Halt::Budget),
                Thoroughness::Glance => {
                    let Some(all) = self.enumerate(start, &[goal], GLANCE, control) else { return Ok(None) };
                    Ok(Some(self.exhausted(start, goal, all.solution)?))
                }
                Thoroughness::Cheap => self.try_cheap(start, goal, control),
                Thoroughness::Thorough => self.try_bounded(start, goal, control),
            }
        };
        finder.search(goal, &mut decide, longest)
    }
}
