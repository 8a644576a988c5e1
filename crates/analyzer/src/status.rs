//! What is done, running and left of a job, or of single problems.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;

use crate::{
    job::JobFolder,
    model::{BoardInfo, RequestInfo},
    results::SolvedLine,
    runtime::{Error, record::Found},
    schedule::Plan,
    solve::SolveFolder,
    store::{Journal, Ledger, Work, problem_lock},
};

/// The state of some work. In a job, a problem is the verdict of one distinct pair or the census of one distinct start,
/// and is named like `verdict of d1 to d4` or `census of d4`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Always `pegsol-status`.
    pub format: &'static str,
    /// The version of this format.
    pub version: u32,
    /// Whether every problem is done and, in a job, `analysis.json` has all the results.
    pub complete: bool,
    /// The board of a job.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<BoardInfo>,
    /// Everything that the runs of a job have asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<RequestInfo>,
    /// Finished problems.
    pub done: Vec<String>,
    /// Problems that a process is at work on.
    pub running: Vec<String>,
    /// The other problems.
    pub left: Vec<String>,
    /// Records that failed their checks, and that the next run will recompute.
    pub damaged: Vec<String>,
    /// Sound records that this release cannot use. They are kept.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unfamiliar: Vec<String>,
    /// The size of the checkpoints of unfinished problems.
    pub scratch_bytes: u64,
}

/// Looks at the folder of a job or of single problems, even while runs are at work in it. This writes nothing.
pub fn status(path: &Path) -> Result<Status, Error> {
    let (mut status, job, solve) = (Status::default(), JobFolder::new(path), SolveFolder::inspect(path)?);
    match job.inspect_any()? {
        Some(inspected) => status.add_job(&job, &inspected.ledger)?,
        None if solve.is_none() => {
            let advice = "name the folder in which `pegsol analyze`, `solve` or `survey` saved its work";
            return Err(Error::Folder(format!("{} holds no job that can be read; {advice}", path.display())));
        }
        None => {}
    }
    solve.iter().try_for_each(|folder| status.add_problems(folder))?;
    Ok(status)
}

impl Default for Status {
    fn default() -> Self {
        Self {
            format: "pegsol-status",
            version: 1,
            complete: true,
            board: None,
            request: None,
            done: Vec::new(),
            running: Vec::new(),
            left: Vec::new(),
            damaged: Vec::new(),
            unfamiliar: Vec::new(),
            scratch_bytes: 0,
        }
    }
}

impl Status {
    /// Counts one more result of `pegsol solve`.
    pub fn add_line(&mut self, line: &SolvedLine) {
        let is_done = line.solved.as_ref().is_some_and(|solved| solved.limit.is_none());
        let level = format!("level {}", line.level.unwrap_or(1));
        self.add(if line.error.is_some() { level + ", which is bad" } else { level }, is_done, false);
    }

    fn add(&mut self, problem: String, is_done: bool, is_running: bool) {
        self.complete &= is_done;
        match (is_done, is_running) {
            (true, _) => self.done.push(problem),
            (_, true) => self.running.push(problem),
            _ => self.left.push(problem),
        }
    }

    fn add_files(&mut self, journal: &Journal) {
        let [damaged, unfamiliar] = journal.unread().map(|paths| paths.into_iter().map(|it| it.display().to_string()));
        self.damaged.extend(damaged);
        self.unfamiliar.extend(unfamiliar);
        self.scratch_bytes += journal.folder.scratch_bytes();
    }

    fn add_job(&mut self, folder: &JobFolder, ledger: &Ledger) -> Result<(), Error> {
        let (facts, scope, locked) = (&ledger.facts, ledger.scope(), folder.journal.folder.locked()?);
        let is_locked = |work| locked.contains(&ledger.lock_name(work));
        let (mut verdicts, mut censuses) = (IndexMap::new(), IndexMap::new());
        for task in
            scope.requests().iter().flat_map(|request| Plan::new(request).with_shared_levels(request, scope).tasks)
        {
            for pair in task.targets.iter().filter(|target| target.owns_verdict).map(|target| target.pair) {
                verdicts
                    .entry(pair.undirected(&facts.board))
                    .or_insert((Work::Verdict(pair), facts.pair(pair).verdict.is_some()));
            }
            // With the census engine, a start that has only verdicts to give is a census too.
            let work = Work::Census(task.vacant);
            if task.has_measures() || is_locked(work) {
                *censuses.entry(work).or_insert(true) &= !task.lacks_measures(facts) && !is_locked(work);
            }
        }
        for (work, is_done) in verdicts.into_values().chain(censuses) {
            self.add(work.describe(&facts.board), is_done, !is_done && is_locked(work));
        }
        self.complete &= matches!(folder.read_analysis(None)?, Found::Intact(it) if it.complete && scope.is_covered_by(&it.scope()?));
        (self.board, self.request) = (Some((&facts.board).into()), Some(scope.to_info()));
        if folder.read_board(&facts.board)? == Found::Damaged {
            self.damaged.push(folder.board_path().display().to_string());
        }
        self.add_files(&folder.journal);
        Ok(())
    }

    fn add_problems(&mut self, folder: &SolveFolder) -> Result<(), Error> {
        let Some(journal) = &folder.0 else { return Ok(()) };
        let (locked, mut failure) = (journal.folder.locked()?, Ok(()));
        folder.for_each(&mut |name, solved| match solved {
            Ok(it) => {
                self.add(name.to_owned(), it.limit.is_none(), locked.contains(&problem_lock(it.board(), &it.problem)))
            }
            Err(error) => failure = Err(error),
        });
        self.add_files(journal);
        failure
    }
}
