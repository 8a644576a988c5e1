//! From a [`Request`] to an [`Analysis`], in memory or in a folder that survives anything.

mod estimate;
mod folder;
mod footprint;
mod forecast;
mod workload;

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use pegsol_core::Position;
use rustc_hash::FxHashSet;

pub use self::estimate::Estimate;
pub(crate) use self::folder::JobFolder;
use self::{folder::Inspected, footprint::reserve_for_results, workload::Workload};
use crate::{
    facts::Facts,
    model::{Limit, Request, Scope, canonical_start},
    results::{Analysis, Run},
    runtime::{Control, Error, Event, limited, record::Found},
    schedule::{Driver, Plan, Shard, Task},
    solver::Solver,
    store::{Asked, Ledger, entries, file_stem},
};

/// A request, and where and how to run it.
///
/// ```
/// use pegsol_analyzer::{Control, Job, Request};
/// use pegsol_core::Board;
///
/// let outcome = Job::new(Request::new(Board::named("triangle15")?)).run(&Control::default())?;
/// assert_eq!(outcome.analysis.summary.distinct_solvable_pairs, 12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Job {
    request: Request,
    folder: Option<PathBuf>,
    shard: Option<Shard>,
    seeks_fewest_pegs: bool,
}

/// What a run came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The run's own request. In a shard's, what falls to the others may be unknown.
    pub analysis: Analysis,
    /// The folder's `analysis.json`, which covers every run into it, if this run wrote it.
    pub saved: Option<Analysis>,
    /// Whether this run's share is finished.
    pub done: bool,
    /// Why it is not.
    pub limit: Option<Limit>,
}

impl Job {
    /// A job that runs in memory.
    pub fn new(request: Request) -> Self {
        Self { request, folder: None, shard: None, seeks_fewest_pegs: true }
    }

    /// Saves the work in this folder, resumes from what is there, and writes `analysis.json`.
    ///
    /// An `analysis.json` with no work beside it is checked and taken up.
    pub fn out(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    /// Does only share `index` of `count`, counting from 1, and does not write `analysis.json`.
    /// This needs a folder.
    pub fn shard(self, index: usize, count: usize) -> Self {
        Self { shard: Some(Shard { index, count }), ..self }
    }

    /// Leaves each start's fewest pegs at a quick guess, unless its verdicts give them.
    pub(crate) fn guessing_fewest_pegs(self) -> Self {
        Self { seeks_fewest_pegs: false, ..self }
    }

    /// Estimates the work that is left. This writes nothing.
    pub fn estimate(&self, control: &Control) -> Result<Estimate, Error> {
        let folder = self.folder.as_deref().map(JobFolder::new);
        let ledger = self.inspect(folder.as_ref())?.ledger;
        reserve_for_results(ledger.scope(), folder.is_some(), control)?;
        let workload = Workload::new(&self.plan(&ledger), &ledger.facts, workload::SAMPLE, control)?;
        Estimate::new(&workload, self.folder.as_deref(), control)
    }

    /// Does the work. A limit is not an error: it leaves unknowns in the outcome.
    pub fn run(&self, control: &Control) -> Result<Outcome, Error> {
        let (began, folder) = (Instant::now(), self.folder.as_deref().map(JobFolder::new));
        let inspected = self.inspect(folder.as_ref())?;
        if self.shard.is_some() && folder.is_none() {
            return Err(Error::Problem("shards share their results through a folder; give the job one".to_owned()));
        }
        let control = &reserve_for_results(inspected.ledger.scope(), folder.is_some(), control)?;
        let ledger = if let Some(folder) = &folder { folder.enter(inspected, control)? } else { inspected.ledger };
        let (plan, solver) = (self.plan(&ledger), Solver::new(&self.request.board));
        if plan.tasks.iter().any(Task::has_measures)
            && let Some(warning) = Estimate::warning(&plan, &ledger.facts, self.folder.as_deref(), control)?
        {
            control.report(Event::Notice(&warning));
        }

        let mut driver = Driver::new(&solver, ledger, &plan, control);
        let mut stopped = limited(driver.run_job())?.err();
        if stopped.is_none() && self.seeks_fewest_pegs && self.shard.is_none() {
            let starts = driver.unsolved(plan.tasks.iter().map(|task| task.vacant));
            stopped = limited(driver.find_fewest_pegs(starts))?.err();
        }
        driver.ledger.save()?;

        let publisher = folder.as_ref().filter(|_| self.shard.is_none());
        // Reading the facts under this lock keeps an older view from replacing a newer one.
        let writing = publisher.map(|folder| folder.journal.folder.lock_for_writing()).transpose()?;
        driver.ledger.refresh(control)?;
        guess_fewest_pegs(&mut driver)?;
        let run = Run {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            threads: rayon::current_num_threads(),
            seconds: (began.elapsed().as_secs_f64() * 1e3).round() / 1e3,
            searched: solver.searched().into(),
        };
        let own = Scope::new(self.request.clone());
        let analysis = Analysis::of(driver.facts(), &own, stopped.unwrap_or(Limit::Interrupted), run)?;
        let saved = publisher.map(|folder| publish(folder, &driver.ledger, &analysis, stopped, control)).transpose()?;
        drop(writing);
        if let Some(folder) = &folder {
            folder.journal.folder.leave(|| stale_scratch(folder, &mut driver.ledger, control))?;
        }
        let done = plan.is_done(driver.facts());
        match stopped.or(driver.gave_up).filter(|_| !done) {
            None if !done => Err(Error::Internal("an engine left a problem unanswered".to_owned())),
            limit => Ok(Outcome { analysis, saved, done, limit }),
        }
    }

    fn inspect<'a>(&self, folder: Option<&'a JobFolder>) -> Result<Inspected<'a>, Error> {
        self.shard.iter().try_for_each(|shard| shard.check())?;
        self.request.check().map_err(|fault| Error::Problem(fault.to_owned()))?;
        let scope = Scope::new(self.request.clone());
        match folder {
            Some(folder) => folder.inspect(scope),
            None => Ok(Inspected {
                ledger: Ledger::new(Facts::new(&self.request.board), Asked::Job(scope), None)?,
                bare: None,
            }),
        }
    }

    fn plan(&self, ledger: &Ledger) -> Plan {
        let mut plan = Plan::new(&self.request);
        if let Some(shard) = self.shard {
            plan = plan.share(&self.request.board, shard);
        }
        plan.with_shared_levels(&self.request, ledger.scope())
    }
}

impl Analysis {
    /// What the records of a job's folder add up to, which may be more than its `analysis.json` has yet, as after
    /// shards or a kill. `None` if it has none. This writes nothing.
    pub fn of_records(path: &Path) -> Result<Option<Self>, Error> {
        let folder = JobFolder::new(path);
        let Some(Inspected { ledger, bare: None }) = folder.inspect_any()? else { return Ok(None) };
        let (solver, plan, control) =
            (Solver::new(&ledger.facts.board), Plan { tasks: Vec::new() }, Control::default());
        let mut driver = Driver::new(&solver, ledger, &plan, &control);
        guess_fewest_pegs(&mut driver)?;
        Self::of(driver.facts(), driver.ledger.scope(), Limit::Interrupted, Run::default()).map(Some)
    }
}

/// Gives every start in the folder some figure for its fewest pegs.
fn guess_fewest_pegs(driver: &mut Driver) -> Result<(), Error> {
    let scope = driver.ledger.scope();
    let starts = FxHashSet::from_iter(scope.vacancies().iter().map(|&start| canonical_start(scope.board(), start)));
    driver.guess_fewest_pegs(driver.unsolved(starts))
}

/// Writes the analysis of every run into the folder. `own` is this one's.
fn publish(
    folder: &JobFolder,
    ledger: &Ledger,
    own: &Analysis,
    stopped: Option<Limit>,
    control: &Control,
) -> Result<Analysis, Error> {
    let previous = folder.read_analysis(Some(&own.board))?;
    let earlier = if let Found::Intact(old) = &previous { old.limit() } else { None };
    let union = match ledger.scope().to_info() == own.request {
        true => own.clone(),
        false => Analysis::of(
            &ledger.facts,
            ledger.scope(),
            stopped.or(earlier).unwrap_or(Limit::Interrupted),
            own.run.clone(),
        )?,
    };
    folder.publish(&union, &previous, control).map(|()| union)
}

/// The checkpoints of the starts on which no request in the folder has work left.
fn stale_scratch(folder: &JobFolder, ledger: &mut Ledger, control: &Control) -> Result<Vec<PathBuf>, Error> {
    ledger.refresh(control)?;
    let (facts, scope, [_, unfamiliar]) = (&ledger.facts, ledger.scope(), folder.journal.unread());
    let tasks = scope.requests().iter().flat_map(|request| Plan::new(request).with_shared_levels(request, scope).tasks);
    let has_work =
        |task: &Task| !task.is_done(facts) || task.targets.iter().any(|it| facts.pair(it.pair).verdict.is_none());
    let unfinished: Vec<Position> = tasks.filter(has_work).map(|task| task.vacant).collect();
    let is_needed =
        |name: &str| unfinished.iter().any(|&vacant| name.split('-').next() == Some(&file_stem(&facts.board, vacant)));
    // A record that cannot be read may have a request for any of them.
    let stale = entries(&folder.journal.folder.scratch)?
        .into_iter()
        .filter(|(name, _)| unfamiliar.is_empty() && !is_needed(name));
    Ok(stale.map(|(_, path)| path).collect())
}
