//! The fewest moves of one problem, by search or by census, along with its other measures.

use pegsol_core::Goal;

use super::{
    Solved, Solver,
    route::{Effort, Route, report_out_of_memory, with_half_the_time},
    solve::Keeper,
    solved::move_count,
};
use crate::{
    engines::{Finding, Question},
    model::{Limit, Measure},
    runtime::{Control, Halt, limited},
};

/// Within a problem's scratch folder: the checkpoints of its measures, with the fewest moves among them or not.
const WITH_SHORTEST: &str = "shortest";
const WITHOUT_SHORTEST: &str = "measures";

impl Solver {
    /// Fills in the measures that the verdict did not settle.
    pub(super) fn fill_in_measures(&self, solved: &mut Solved, control: &Control, keeper: Keeper) -> Result<(), Halt> {
        let Some(question) = solved.open_question(solved.lacks_moves()) else { return Ok(()) };
        if !solved.lacks_moves() {
            return self.measure_into(solved, false, control, keeper);
        }
        control.check()?;
        let exists = |name| keeper.scratch.is_some_and(|folder| folder.join(name).exists());
        let route = Route::resumed(exists(WITH_SHORTEST), exists(WITHOUT_SHORTEST));
        if let Route::Census { head_start } = route.unwrap_or_else(|| Route::choose(&question, control)) {
            limited(self.narrow(solved, &mut Effort(head_start), control, keeper))?.ok();
            match self.measure_into(solved, solved.lacks_moves(), control, keeper) {
                Err(Halt::Limit(Limit::Memory)) if solved.lacks_moves() => {}
                outcome => return outcome,
            }
        }
        let mut effort = Effort::of_a_run(control);
        if solved.open_question(false).is_some() {
            limited(self.narrow(solved, &mut effort, &with_half_the_time(control), keeper))?.ok();
        }
        let measured = limited(self.measure_into(solved, false, control, keeper))?;
        self.narrow(solved, &mut effort, control, keeper)?;
        Ok(measured?)
    }

    fn measure_into(
        &self,
        solved: &mut Solved,
        with_shortest: bool,
        control: &Control,
        keeper: Keeper,
    ) -> Result<(), Halt> {
        let Some(question) = solved.open_question(with_shortest) else { return Ok(()) };
        let scratch =
            keeper.scratch.map(|folder| folder.join(if with_shortest { WITH_SHORTEST } else { WITHOUT_SHORTEST }));
        self.measure(&question, control, scratch.as_deref(), &mut |finding| {
            solved.record(finding)?;
            (keeper.save)(solved)
        })
    }

    /// Narrows the bounds on the fewest moves until they answer the problem, or else gives the limit that was hit.
    fn narrow(&self, solved: &mut Solved, effort: &mut Effort, control: &Control, keeper: Keeper) -> Result<(), Halt> {
        if !solved.lacks_moves() {
            return Ok(());
        } else if effort.0 == 0 {
            return Err(Limit::Time.into());
        }
        let problem = solved.problem;
        let mut search = solved.moves.search(&self.board, (problem.start, problem.goal), solved.best.as_ref())?;
        let mut spent = 0;
        loop {
            solved.moves = solved.moves.after(&search, spent);
            solved.narrow(search.bounds().at_least, search.bounds().best.as_ref());
            (keeper.save)(solved)?;
            if !solved.lacks_moves() {
                return Ok(());
            }
            search.set_target(problem.max_moves.filter(|_| solved.verdict.solution().is_none()));
            let Some(next) = search.next_effort() else {
                report_out_of_memory("the search stopped", control);
                return Err(Limit::Memory.into());
            };
            if !effort.allows(next) {
                return Err(Limit::Time.into());
            }
            control.check()?;
            spent = search.step(control)?;
            effort.spend(spent);
        }
    }

    /// Replaces a shortest solution by one of as many moves that meets `centre`, where that is quick to find.
    pub(super) fn break_tie(&self, solved: &mut Solved, centre: Goal, control: &Control) -> Result<(), Halt> {
        let question = Question {
            goals: vec![(centre, Measure::Shortest.into())],
            ..Question::new(&self.board, solved.problem.start)
        };
        if Route::choose(&question, &Control::default()) != Route::CENSUS_AT_ONCE {
            return Ok(());
        }
        self.measure(&question, control, None, &mut |finding| {
            if let Finding::Shortest { solution, .. } = finding
                && solved.shortest.known() == Some(&move_count(&solution))
            {
                solved.best = None;
                solved.narrow(0, Some(&solution));
            }
            Ok(())
        })
    }
}
