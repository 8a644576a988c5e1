//! The fewest pegs of the starts whose verdicts do not give them.

use std::time::Duration;

use pegsol_core::Position;
use rayon::prelude::*;

use super::driver::Driver;
use crate::{
    facts::{Fact, FewestPegs},
    runtime::{Control, Error, Halt},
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
        let is_open = |driver: &Self, start: &Unsolved| driver.facts().lacks_fewest(start.vacant, start.least);
        let is_needed = |driver: &Self, starts: &Vec<Unsolved>| starts.iter().any(|start| is_open(driver, start));
        self.each_alone(vec![(Work::Fewest, &starts)], &is_needed, &mut |driver, starts| {
            let open = Vec::from_iter(starts.iter().copied().filter(|start| is_open(driver, start)));
            driver.search_fewest_pegs(&open, driver.control)?;
            Ok(driver.ledger.save()?)
        })
    }

    /// Gives each of these starts some figure, at once and whatever the limits.
    pub fn guess_fewest_pegs(&mut self, mut starts: Vec<Unsolved>) -> Result<(), Error> {
        starts.retain(|it| {
            self.facts().start(it.vacant).fewest.is_none() && self.facts().lacks_fewest(it.vacant, it.least)
        });
        self.search_fewest_pegs(&starts, &self.control.for_at_most(Duration::ZERO))
    }

    fn search_fewest_pegs(&mut self, starts: &[Unsolved], control: &Control) -> Result<(), Error> {
        if starts.is_empty() {
            return Ok(());
        }
        // A search may need a census, so those that run at once divide the memory.
        let lanes =
            starts.len().min(rayon::current_num_threads()).min((control.memory() / LANE_MEMORY).max(1) as usize);
        let (solver, control) = (self.solver, &control.clone().with_memory(control.memory() / lanes as u64));
        let search = |&Unsolved { vacant, least }: &Unsolved| {
            let found = solver.fewest(solver.board().complement(vacant), least, control)?;
            let unproved = if control.check().is_ok() { least } else { 0 };
            let best = FewestPegs { pegs: found.pegs, at_least: if found.proved { found.pegs } else { unproved } };
            Ok(Fact::Start(vacant, best.into()))
        };
        let lane = |lane| starts.iter().skip(lane).step_by(lanes).map(search);
        let facts: Result<Vec<Fact>, Error> = (0..lanes).into_par_iter().flat_map_iter(lane).collect();
        facts?.into_iter().try_for_each(|fact| self.ledger.learn(fact))
    }
}
