//! The problems of a request, and their division into shards.
//!
//! A plan follows from the request alone, so processes agree on it without talking.

use std::cmp::Reverse;

use pegsol_core::{Board, Position};
use rustc_hash::FxHashSet;

use super::task::{Target, Task};
use crate::{
    facts::Facts,
    model::{Field, Measure, Measures, Pair, Request, Scope, Subject, canonical_start},
    runtime::{Control, Error},
    solver,
};

/// One shard of several.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub fn check(self) -> Result<(), Error> {
        let Self { index, count } = self;
        let fault = || Error::Problem(format!("there is no shard {index}/{count}; in I/N, I runs from 1 to N"));
        (1..=count).contains(&index).then_some(()).ok_or_else(fault)
    }
}

/// Tasks in the order to do them: few pegs and much symmetry first, since those are the cheapest.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub tasks: Vec<Task>,
}

impl Plan {
    /// A task for each canonical start, with a target for each canonical pair that passes the class test.
    pub fn new(request: &Request) -> Self {
        let board = &request.board;
        let pairs =
            |vacant| request.finishes(vacant).holes().map(move |finish| Pair::new(vacant, finish).canonical(board).0);
        let mut pairs: Vec<Pair> = request.vacancies().into_iter().flat_map(pairs).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let mut starts: Vec<&[Pair]> = pairs.chunk_by(|a, b| a.vacant == b.vacant).collect();
        let stabilizer = |vacant| board.symmetries().iter().filter(|symmetry| symmetry.fixes(vacant)).count();
        starts.sort_by_key(|pairs| Reverse((pairs[0].vacant.len(), stabilizer(pairs[0].vacant))));

        let (of_start, of_pair) = (request.measures.of(Subject::Start), request.measures.of(Subject::Pair));
        // Of a pair and its reversal, the second needs only what does not follow from the first.
        let directed = Measures::giving(of_pair.fields(Subject::Pair).filter(|field| !field.is_reversible()));
        let mut taken = FxHashSet::default();
        let task = |candidates: &[Pair]| {
            let targets = candidates.iter().filter(|pair| pair.passes_class_test(board)).map(|&pair| {
                let is_first = taken.insert(pair.undirected(board));
                let measures = if is_first { of_pair } else { directed };
                Target { pair, measures, owns_verdict: is_first, first_jumps: false, max_moves: None }
            });
            Task { vacant: candidates[0].vacant, of_start, targets: targets.collect() }
        };
        Self { tasks: starts.into_iter().map(task).collect() }
    }

    /// One shard's share. A census is not split, so with measures whole starts are dealt, the
    /// costliest first, each to the shard that has least. Without, the pairs are dealt in turn.
    pub fn share(mut self, board: &Board, shard: Shard) -> Self {
        if !self.tasks.iter().any(Task::has_measures) {
            let owners = self.tasks.iter_mut().flat_map(|task| &mut task.targets).filter(|target| target.owns_verdict);
            owners.zip((1..=shard.count).cycle()).for_each(|(target, turn)| target.owns_verdict = turn == shard.index);
            return self;
        }
        let (nothing, unlimited) = (Facts::new(board), Control::default());
        // The logarithm is rounded so that the last bits of a float cannot part two machines.
        let cost = |task: &Task| {
            let needs = (!task.is_done(&nothing)).then(|| solver::estimate(&task.question(&nothing), &unlimited));
            let work = needs.and_then(Result::ok).map_or(1.0, |needs| needs.work.max(1.0));
            1.1f64.powi(work.log(1.1).round() as i32)
        };
        let mut costs: Vec<(f64, Position)> = self.tasks.iter().map(|task| (cost(task), task.vacant)).collect();
        costs.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut loads = vec![0.0f64; shard.count.min(costs.len())];
        let mut mine = FxHashSet::default();
        for (cost, vacant) in costs {
            let lightest = (0..loads.len()).min_by(|&a, &b| loads[a].total_cmp(&loads[b])).unwrap_or(0);
            loads[lightest] += cost;
            mine.extend((lightest + 1 == shard.index).then_some(vacant));
        }
        self.tasks.retain(|task| mine.contains(&task.vacant));
        // A search for the fewest moves starts from a verdict, and cannot wait for the shard that has the reversal.
        for target in self.tasks.iter_mut().flat_map(|task| &mut task.targets) {
            target.owns_verdict |= target.measures.has(Measure::Shortest);
        }
        self
    }

    /// `reachable` in one run and `levels` in another together ask for the reachable levels. They
    /// fall to whichever run comes second.
    pub fn with_shared_levels(mut self, request: &Request, scope: &Scope) -> Self {
        let both = [Measure::Reachable, Measure::Levels];
        if !both.iter().any(|&measure| request.measures.has(measure)) {
            return self;
        }
        let asks_both = |&vacant: &Position| both.iter().all(|&measure| scope.measures(vacant, None).has(measure));
        let starts: FxHashSet<Position> = request
            .vacancies()
            .into_iter()
            .filter(asks_both)
            .map(|vacant| canonical_start(&request.board, vacant))
            .collect();
        for task in self.tasks.iter_mut().filter(|task| starts.contains(&task.vacant)) {
            task.of_start = task.of_start | Measures::giving([Field::ReachableLevels]);
        }
        self
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.tasks.iter().flat_map(|task| &task.targets)
    }

    pub fn is_done(&self, facts: &Facts) -> bool {
        self.tasks.iter().all(|task| task.is_done(facts))
    }

    pub fn undecided(&self, facts: &Facts) -> Vec<Pair> {
        self.tasks.iter().flat_map(|task| task.undecided(facts)).collect()
    }

    /// How many problems are finished, and how many there are. A problem is one verdict, or the
    /// measures of one start.
    pub fn progress(&self, facts: &Facts) -> (u64, u64) {
        let count = |of: &dyn Fn(&Task) -> usize| self.tasks.iter().map(of).sum::<usize>() as u64;
        let total = count(&|task| {
            task.targets.iter().filter(|target| target.owns_verdict).count() + usize::from(task.has_measures())
        });
        let left = count(&|task| task.undecided(facts).count() + usize::from(task.lacks_measures(facts)));
        (total - left, total)
    }
}
