//! The fewest pegs of the starts whose verdicts do not give them.

use std::{sync::Mutex, time::Duration};

use pegsol_core::Position;

use super::driver::Driver;
use crate::{
    facts::{Fact, FewestPegs},
    runtime::{Control, Error, Halt, lock, parallel::try_for_each},
    solver::Solver,
    store::Work,
};

/// The least memory that one of several searches is given.
const LANE_MEMORY: u64 = 256 << 20;

/// A start, and the fewest pegs that its verdicts allow.
#[derive(Clone, Copy)]
pub(crate) struct Unsolved {
    pub vacant: Position,
    pub least: u32,
}

impl Driver<'_> {
    /// Each of these canonical starts, with what the verdicts of its finishes allow.
    pub fn unsolved(&self, starts: impl IntoIterator<Item = Position>) -> Vec<Unsolved> {
        starts.into_iter().map(|vacant| Unsolved { vacant, least: self.facts().least_pegs(vacant) }).collect()
    }

    /// Searches from each of these starts for which that could tell more.
    pub fn find_fewest_pegs(&mut self, starts: Vec<Unsolved>) -> Result<(), Halt> {
        let is_needed = |driver: &Self, starts: &Vec<Unsolved>| starts.iter().any(|start| driver.is_unsolved(start));
        self.each_claimed(vec![(Work::Fewest, &starts)], 1, &is_needed, &|shared, starts| {
            let Driver { solver, control, .. } = **lock(shared);
            let open = Vec::from_iter(starts.iter().copied().filter(|start| lock(shared).is_unsolved(start)));
            let facts = search(solver, &open, control)?;
            let ledger = &mut lock(shared).ledger;
            facts.into_iter().try_for_each(|fact| ledger.learn(fact))?;
            Ok(ledger.save()?)
        })
    }

    fn is_unsolved(&self, start: &Unsolved) -> bool {
        self.facts().lacks_fewest(start.vacant, start.least)
    }

    /// Gives each of these starts some figure, at once and whatever the limits.
    pub fn guess_fewest_pegs(&mut self, mut starts: Vec<Unsolved>) -> Result<(), Error> {
        starts.retain(|it| self.facts().start(it.vacant).fewest.is_none() && self.is_unsolved(it));
        let facts = search(self.solver, &starts, &self.control.for_at_most(Duration::ZERO))?;
        facts.into_iter().try_for_each(|fact| self.ledger.learn(fact))
    }
}

fn search(solver: &Solver, starts: &[Unsolved], control: &Control) -> Result<Vec<Fact>, Error> {
    if starts.is_empty() {
        return Ok(Vec::new());
    }
    // A search may need a census, so those that run at once divide the memory.
    let lanes = starts.len().min(rayon::current_num_threads()).min((control.memory() / LANE_MEMORY).max(1) as usize);
    let (control, facts) = (&control.for_a_lane(lanes), Mutex::new(Vec::new()));
    try_for_each(starts.len(), lanes, |at| {
        let Unsolved { vacant, least } = starts[at];
        let found = solver.fewest(solver.board().complement(vacant), least, control)?;
        let unproved = if control.check().is_ok() { least } else { 0 };
        let best = FewestPegs { pegs: found.pegs, at_least: if found.proved { found.pegs } else { unproved } };
        lock(&facts).push(Fact::Start(vacant, best.into()));
        Ok::<(), Error>(())
    })?;
    Ok(std::mem::take(&mut lock(&facts)))
}
