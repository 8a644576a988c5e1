//! Turning a plan into facts: quick verdicts, bounds on the fewest moves, a census for each start, the hard verdicts,
//! and then the rest of the fewest moves.

use pegsol_core::Board;
use rustc_hash::FxHashMap;

use super::{move_searches::MoveSearches, plan::Plan, verdicts::Tried};
use crate::{
    facts::{Fact, Facts},
    model::{Limit, Pair},
    runtime::{Control, Error, Event, Halt, limited},
    solver::{Solver, counts_everything},
    store::Ledger,
};

pub(crate) struct Driver<'a> {
    pub ledger: Ledger<'a>,
    /// Why some work was given up while the run went on: it was too large, or a search had had its effort.
    pub gave_up: Option<Limit>,
    pub(super) solver: &'a Solver,
    pub(super) board: &'a Board,
    pub(super) plan: &'a Plan,
    pub(super) control: &'a Control,
    pub(super) moves: MoveSearches,
    pub(super) tried: FxHashMap<Pair, Tried>,
}

impl<'a> Driver<'a> {
    pub fn new(solver: &'a Solver, ledger: Ledger<'a>, plan: &'a Plan, control: &'a Control) -> Self {
        let (board, moves, tried) = (solver.board(), MoveSearches::new(control), FxHashMap::default());
        Self { ledger, gave_up: None, solver, board, plan, control, moves, tried }
    }

    pub fn facts(&self) -> &Facts {
        &self.ledger.facts
    }

    /// Does a job's verdicts and measures, until all are done or too large, or the run is stopped.
    pub fn run_job(&mut self) -> Result<(), Halt> {
        self.report_progress();
        if !counts_everything(self.control.engine()) {
            self.quick_verdicts()?;
        }
        self.long_work()
    }

    /// Everything that the quick tries leave. One census serves all the finishes of a start, so hard verdicts wait for it.
    pub(super) fn long_work(&mut self) -> Result<(), Halt> {
        self.choose_routes()?;
        self.bound_undecided_pairs()?;
        // Under a time limit, each stage leaves half of the time to the later ones, if they have work.
        let control = self.control;
        let share = |is_shared| match control.time_left() {
            Some(left) if is_shared => control.for_at_most(left / 2),
            _ => control.clone(),
        };
        let has_other_work = self.plan.tasks.iter().any(|task| !self.for_census(task).is_done(self.facts()));
        limited(self.narrow_moves(&share(has_other_work)))?.ok();
        self.censuses()?;
        for control in [share(self.moves.is_any_left_to_search()), control.clone()] {
            if !counts_everything(control.engine()) {
                limited(self.hard_verdicts(&control))?.ok();
            }
            self.narrow_moves(self.control)?;
        }
        if !self.plan.is_done(self.facts()) {
            control.check()?;
        }
        Ok(self.give_up_moves()?)
    }

    /// Takes a `note` that some work met a limit of its own. The run goes on without that.
    pub(super) fn give_up(&mut self, note: Fact, limit: Limit) -> Result<(), Error> {
        // More time would still add to the results, so that comes first.
        self.gave_up = self.gave_up.filter(|&earlier| earlier == Limit::Time).or(Some(limit));
        self.ledger.facts.add(note).map_err(|contradiction| Error::Internal(contradiction.0))
    }

    /// A single problem has only its steps to show.
    pub(super) fn report_progress(&self) {
        if self.ledger.is_of_a_job() {
            let (done, total) = self.plan.progress(self.facts());
            self.control.report(Event::Problems { done, total });
        }
    }
}
