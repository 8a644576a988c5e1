//! A census for each start that needs one: side by side where there are threads and memory for that.

use std::{path::Path, time::Instant};

use pegsol_core::Position;

use super::{claims::Shared, driver::Driver, task::Task};
use crate::{
    engines::{Finding, Question},
    facts::{Fact, FewestPegs, PairFacts, StartFacts},
    model::{Limit, Pair, Reason, Verdict},
    runtime::{Control, Halt, lock, parallel::map_parallel},
    solver::{self, Route, counts_everything},
    store::{BATCH, Work},
};

/// One census keeps so many threads busy by itself.
const THREADS_PER_LANE: usize = 2;
/// A lane gets this many times the memory that a census is estimated to need.
const MARGIN: f64 = 1.5;

impl Driver<'_> {
    /// The part of `task` that falls to the census.
    pub(super) fn for_census(&self, task: &Task) -> Task {
        if self.moves.route(task.vacant) == Route::Search { task.without_moves() } else { task.clone() }
    }

    fn needs_census(&self, task: &Task) -> bool {
        match counts_everything(self.control.engine()) {
            true => !self.for_census(task).is_done(self.facts()),
            false => self.for_census(task).lacks_measures(self.facts()),
        }
    }

    pub(super) fn censuses(&mut self) -> Result<(), Halt> {
        let (control, lanes) = (self.control, self.census_lanes());
        let tasks = Vec::from_iter(self.plan.tasks.iter().map(|task| (Work::Census(task.vacant), task)));
        if lanes > 1 {
            // One that does not fit in its lane gets all the memory afterwards.
            let lane = control.for_a_lane(lanes);
            self.each_claimed(tasks.clone(), lanes, &Self::needs_census, &|it, task| {
                census(it, task, &lane).map(drop)
            })?;
        }
        self.each_claimed(tasks, 1, &Self::needs_census, &|shared, task| {
            let mut fits = census(shared, task, control)?;
            if !fits && lock(shared).leave_moves_to_search(task) {
                let is_needed = lock(shared).needs_census(task);
                fits = !is_needed || census(shared, task, control)?;
            }
            if !fits {
                let note = StartFacts { limit: Some(Limit::Memory), ..StartFacts::default() };
                lock(shared).give_up(Fact::Start(task.vacant, note), Limit::Memory)?;
            }
            Ok(())
        })
    }

    /// Whether that leaves less for its census.
    fn leave_moves_to_search(&mut self, task: &Task) -> bool {
        let had_moves = self.for_census(task).lacks_moves(self.facts());
        self.moves.leave_to_search(task.vacant);
        had_moves
    }

    fn census_lanes(&self) -> usize {
        let (control, needed) = (self.control, self.plan.tasks.iter().filter(|task| self.needs_census(task)));
        let questions = Vec::from_iter(needed.map(|task| self.for_census(task).question(self.facts())));
        let most = questions.len().min(rayon::current_num_threads() / THREADS_PER_LANE);
        if most <= 1 || control.rank_count() > 1 {
            return 1;
        }
        let bytes = |question: &Question| solver::estimate(question, control).map_or(f64::MAX, |needs| needs.bytes());
        let largest = map_parallel(&questions, bytes).into_iter().fold(1.0, f64::max);
        ((control.memory() as f64 / largest / MARGIN) as usize).clamp(1, most)
    }
}

/// Whether it fitted in memory.
fn census(shared: &Shared, task: &Task, control: &Control) -> Result<bool, Halt> {
    let mut driver = lock(shared);
    driver.moves.drop_tables();
    let task = driver.for_census(task);
    let (question, scratch) = (task.question(driver.facts()), driver.ledger.scratch(task.checkpoints(driver.facts()))?);
    drop(driver);
    match measure(shared, &question, control, scratch.as_ref().map(|scratch| &*scratch.path)) {
        Err(Halt::Limit(Limit::Memory)) => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

pub(super) fn measure(
    shared: &Shared,
    question: &Question,
    control: &Control,
    scratch: Option<&Path>,
) -> Result<(), Halt> {
    let (solver, vacant, began) = (lock(shared).solver, question.board.complement(question.start), Instant::now());
    let outcome = solver.measure(question, control, scratch, &mut |finding| {
        let ledger = &mut lock(shared).ledger;
        ledger.learn(fact(finding, vacant, question))?;
        // After long work the next finding may be hours away, so this one does not wait for it.
        if began.elapsed() >= BATCH { ledger.save() } else { Ok(()) }
    });
    lock(shared).ledger.save()?;
    outcome
}

/// What an engine found for `question`, whose start has these holes `vacant`.
fn fact(finding: Finding, vacant: Position, question: &Question) -> Fact {
    let (goal, facts) = match finding {
        Finding::OfStart(values) => return Fact::Start(vacant, StartFacts { values, ..StartFacts::default() }),
        Finding::FewestPegs(pegs) => return Fact::Start(vacant, FewestPegs::exactly(pegs).into()),
        Finding::Impossible { goal } => (goal, Verdict::Impossible(Reason::Exhaustion).into()),
        Finding::Solvable { goal, solution } => (goal, Verdict::Solvable(solution).into()),
        Finding::Shortest { goal, solution } => (goal, PairFacts::shortest(solution)),
        Finding::OfPair { goal, values } => (goal, PairFacts { values, ..PairFacts::default() }),
        Finding::FirstJumps { goal, winning } => {
            let winning_first_jumps = Some(winning.iter().filter(|&&wins| wins).count() as u32);
            (goal, PairFacts { winning_first_jumps, ..PairFacts::default() })
        }
    };
    Fact::Pair(Pair { vacant, goal: question.goals[goal].0 }, facts)
}
