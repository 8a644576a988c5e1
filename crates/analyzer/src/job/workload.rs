//! The censuses that a job has left, in units that are the same on every machine.

use super::{folder::Ledger, plan::Plan};
use crate::{
    engines::census::Needs,
    model::Limit,
    runtime::Control,
    solver::{self, counts_everything},
};

pub(super) struct Workload {
    /// Distinct pairs that pass the class test and have no verdict yet.
    pub verdicts: usize,
    /// Distinct starts that are sure to need a census.
    pub censuses: usize,
    /// What each of those needs. If there are none, what each start would need if all its verdicts took one.
    pub needs: Vec<Needs>,
    /// Why `needs` is cut short.
    pub limit: Option<Limit>,
}

impl Workload {
    pub fn new(plan: &Plan, ledger: &Ledger, control: &Control) -> Self {
        let facts = &ledger.facts;
        let open = || plan.tasks.iter().filter(|task| !task.is_done(facts));
        let certain: Vec<_> =
            open().filter(|task| counts_everything(control.engine()) || task.lacks_measures(facts)).collect();
        let censuses = certain.len();
        let tasks = if censuses > 0 { certain } else { open().collect() };
        let (mut needs, mut limit) = (Vec::new(), None);
        for task in &tasks {
            match control.check().and_then(|()| solver::estimate(&task.question(facts).0, control)) {
                Ok(estimate) => needs.push(estimate),
                Err(stopped) => {
                    limit = Some(stopped);
                    break;
                }
            }
        }
        Self { verdicts: plan.undecided(facts).len(), censuses, needs, limit }
    }

    /// What they need one after the other.
    pub fn total(&self) -> Needs {
        self.needs.iter().copied().fold(Needs::default(), Needs::then)
    }
}
