//! Turning a plan into facts: quick verdicts, bounds on the fewest moves, a census for each start, the hard verdicts,
//! and then the rest of the fewest moves.

use std::{path::Path, sync::Mutex, thread, time::Instant};

use pegsol_core::{Board, Position};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{fewest_moves::MoveSearches, plan::Plan, task::Task, turns::Turns};
use crate::{
    engines::{Finding, Question},
    facts::{Fact, Facts, FewestPegs, PairFacts, StartFacts},
    model::{Limit, Pair, Reason, Verdict},
    runtime::{Control, Error, Event, Halt, limited, lock},
    solver::{Route, Solver, counts_everything},
    store::{BATCH, Checkpoints, Ledger, POLL, Work},
};

/// How many quick pairs a process claims at once. Each holds a file open, and a job must run with 64 of those.
const CLAIM: usize = 16;

pub(crate) struct Driver<'a> {
    pub ledger: Ledger<'a>,
    /// Why some work was given up while the run went on: it was too large, or a search had had its effort.
    pub gave_up: Option<Limit>,
    pub(super) solver: &'a Solver,
    pub(super) board: &'a Board,
    pub(super) plan: &'a Plan,
    pub(super) control: &'a Control,
    pub(super) moves: MoveSearches,
    /// The pairs that have had their quick try.
    pub(super) tried: FxHashSet<Pair>,
}

impl<'a> Driver<'a> {
    pub fn new(solver: &'a Solver, ledger: Ledger<'a>, plan: &'a Plan, control: &'a Control) -> Self {
        let (board, moves, tried) = (solver.board(), MoveSearches::new(control), FxHashSet::default());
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

    /// Gives each undecided pair its bounded try, many at once. Pairs that others hold are passed over.
    ///
    /// A claim may end before its verdicts are saved. At worst, another process repeats a second of work.
    pub(super) fn quick_verdicts(&mut self) -> Result<(), Halt> {
        let claim = if self.ledger.journal().is_some() { CLAIM } else { usize::MAX };
        for pairs in self.plan.undecided(self.facts()).chunks(claim) {
            let mut claimed = Vec::new();
            for &pair in pairs {
                claimed.extend(self.ledger.try_lock(Work::Verdict(pair))?.map(|lock| (pair, lock)));
            }
            self.ledger.refresh(self.control)?;
            claimed.retain(|&(pair, _)| self.facts().pair(pair).verdict.is_none());
            let (done, total) = self.plan.progress(self.facts());
            let shared = Mutex::new((&mut self.ledger, done));
            claimed.par_iter().with_max_len(1).try_for_each(|&(pair, _)| {
                let Some(verdict) = self.solver.try_cheap(pair.start(self.board), pair.goal, self.control)? else {
                    return Ok(());
                };
                let (ledger, done) = &mut *lock(&shared);
                ledger.learn(Fact::Pair(pair, verdict.into()))?;
                ledger.save_if_due()?;
                *done += 1;
                self.control.report(Event::Problems { done: *done, total });
                Ok::<(), Halt>(())
            })?;
            self.tried.extend(claimed.iter().map(|&(pair, _)| pair));
        }
        Ok(self.ledger.save()?)
    }

    /// The part of `task` that falls to the census.
    fn for_census(&self, task: &Task) -> Task {
        if self.moves.route(task.vacant) == Route::Search { task.without_moves() } else { task.clone() }
    }

    fn censuses(&mut self) -> Result<(), Halt> {
        let is_needed = |driver: &Self, task: &Task| match counts_everything(driver.control.engine()) {
            true => !driver.for_census(task).is_done(driver.facts()),
            false => driver.for_census(task).lacks_measures(driver.facts()),
        };
        let tasks = self.plan.tasks.iter().map(|task| (Work::Census(task.vacant), task)).collect();
        self.each_alone(tasks, &is_needed, &mut |driver, task| {
            let first = driver.for_census(task);
            let mut fits = driver.census(&first)?;
            if !fits && first.lacks_moves(driver.facts()) {
                driver.moves.leave_to_search(task.vacant);
                fits = !is_needed(driver, task) || driver.census(&task.without_moves())?;
            }
            if !fits {
                let note = StartFacts { limit: Some(Limit::Memory), ..StartFacts::default() };
                driver.give_up(Fact::Start(task.vacant, note), Limit::Memory)?;
            }
            Ok(())
        })
    }

    /// Whether it fitted in memory.
    fn census(&mut self, task: &Task) -> Result<bool, Halt> {
        self.moves.drop_tables();
        let scratch = self.ledger.scratch(task.checkpoints(self.facts()))?;
        match self.measure(&task.question(self.facts()), scratch.as_ref().map(|scratch| &*scratch.path)) {
            Err(Halt::Limit(Limit::Memory)) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    pub(super) fn measure(&mut self, question: &Question, scratch: Option<&Path>) -> Result<(), Halt> {
        let (vacant, began) = (self.board.complement(question.start), Instant::now());
        let outcome = self.solver.measure(question, self.control, scratch, &mut |finding| {
            self.ledger.learn(fact(finding, vacant, question))?;
            // After long work the next finding may be hours away, so this one does not wait for it.
            if began.elapsed() >= BATCH { self.ledger.save() } else { Ok(()) }
        });
        self.ledger.save()?;
        outcome
    }

    /// Settles the pairs that are left, one at a time and on all threads.
    pub(super) fn hard_verdicts(&mut self, control: &Control) -> Result<(), Halt> {
        let is_open = |driver: &Self, pair: &Pair| {
            matches!(driver.facts().pair(*pair), PairFacts { verdict: None, limit: None, .. })
        };
        let mut turns = Turns::default();
        loop {
            let open = Vec::from_iter(self.plan.undecided(self.facts()).into_iter().filter(|pair| is_open(self, pair)));
            if !turns.begin_round(open.len(), control) {
                return Ok(());
            }
            let pairs = open.iter().map(|pair| (Work::Verdict(*pair), pair)).collect();
            self.each_alone(pairs, &is_open, &mut |driver, &pair| {
                control.check()?;
                driver.settle(pair, &turns.next(1, control))
            })?;
        }
    }

    fn settle(&mut self, pair: Pair, turn: &Control) -> Result<(), Halt> {
        let (start, goal) = pair.ends(self.board);
        let quick = if self.tried.insert(pair) { self.solver.try_cheap(start, goal, self.control)? } else { None };
        let verdict = match quick {
            Some(verdict) => verdict,
            None => {
                self.moves.drop_tables();
                let scratch = self.ledger.scratch(Checkpoints::Verdict(pair))?;
                self.solver.run_to_proof(start, goal, turn, scratch.as_ref().map(|scratch| &*scratch.path))?
            }
        };
        match verdict {
            Verdict::Unknown(Limit::Memory) => self.give_up(Fact::Pair(pair, verdict.into()), Limit::Memory)?,
            Verdict::Unknown(_) => {}
            _ => self.ledger.learn(Fact::Pair(pair, verdict.into()))?,
        }
        Ok(self.ledger.save()?)
    }

    /// Takes a `note` that some work met a limit of its own. The run goes on without that.
    pub(super) fn give_up(&mut self, note: Fact, limit: Limit) -> Result<(), Error> {
        // More time would still add to the results, so that comes first.
        self.gave_up = self.gave_up.filter(|&earlier| earlier == Limit::Time).or(Some(limit));
        self.ledger.facts.add(note).map_err(|contradiction| Error::Internal(contradiction.0))
    }

    /// Does each item that is needed while holding its lock. Items that another process holds come
    /// last: by then they are done, or this process waits and takes over whatever is left of them.
    pub(super) fn each_alone<T>(
        &mut self,
        mut items: Vec<(Work, &T)>,
        is_needed: &dyn Fn(&Self, &T) -> bool,
        work: &mut dyn FnMut(&mut Self, &T) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let mut waited_for = None;
        loop {
            let mut held = Vec::new();
            for (problem, item) in items {
                if !is_needed(self, item) {
                    continue;
                }
                self.control.check()?;
                let Some(_lock) = self.ledger.try_lock(problem)? else {
                    held.push((problem, item));
                    continue;
                };
                self.ledger.refresh(self.control)?;
                if is_needed(self, item) {
                    work(self, item)?;
                }
                self.report_progress();
            }
            let Some(&(problem, _)) = held.first() else { return Ok(()) };
            if waited_for.replace(problem) != Some(problem) {
                let notice =
                    format!("waiting for another process, which is at work on the {}", problem.describe(self.board));
                self.control.report(Event::Notice(&notice));
            }
            thread::sleep(POLL);
            items = held;
        }
    }

    /// A single problem has only its steps to show.
    pub(super) fn report_progress(&self) {
        if self.ledger.is_of_a_job() {
            let (done, total) = self.plan.progress(self.facts());
            self.control.report(Event::Problems { done, total });
        }
    }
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
