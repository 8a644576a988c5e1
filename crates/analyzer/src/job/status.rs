//! What is done, running and left in a job folder.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;

use super::{
    folder::{
        Folder, Ledger, Work,
        publish::{self, Previous},
    },
    plan::Plan,
};
use crate::{
    model::{BoardInfo, RequestInfo},
    runtime::Error,
};

/// The state of a job folder. A problem is the verdict of one distinct pair or the census of one
/// distinct start, and is named like `verdict of d1 to d4` or `census of d4`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Always `pegsol-status`.
    pub format: &'static str,
    /// The version of this format.
    pub version: u32,
    /// Whether every problem is done and `analysis.json` has all the results.
    pub complete: bool,
    /// The board.
    pub board: BoardInfo,
    /// Everything that runs into the folder have asked for.
    pub request: RequestInfo,
    /// Finished problems. All three lists are empty if the folder has only an `analysis.json`.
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

/// Looks at a job folder, even while runs are at work in it. This writes nothing.
pub fn status(path: &Path) -> Result<Status, Error> {
    let folder = Folder::new(path);
    if !folder.path().is_dir() {
        return Err(Error::Folder(format!(
            "{} is not a folder; name the folder in which a run saved its work",
            path.display()
        )));
    }
    let analysis = match publish::read(&folder)? {
        Previous::Readable(analysis) => Some(analysis),
        _ => None,
    };
    let ledger = Ledger::inspect_any(&folder)?;
    let (board, request) = match (&ledger, &analysis) {
        (Some(ledger), _) => ((&ledger.facts.board).into(), ledger.scope.to_info()),
        (None, Some(analysis)) => (analysis.board.clone(), analysis.request.clone()),
        (None, None) => {
            let advice = "name the folder in which `pegsol analyze` saved its work";
            return Err(Error::Folder(format!("{} holds no job that can be read; {advice}", path.display())));
        }
    };
    let mut status = Status {
        format: "pegsol-status",
        version: 1,
        complete: analysis.is_some_and(|analysis| analysis.complete && analysis.request == request),
        board,
        request,
        done: Vec::new(),
        running: Vec::new(),
        left: Vec::new(),
        damaged: Vec::new(),
        unfamiliar: Vec::new(),
        scratch_bytes: folder.scratch_bytes(),
    };
    if let Some(ledger) = ledger {
        let board = &ledger.facts.board;
        for (problem, done) in problems(&ledger) {
            let list = match done {
                true => &mut status.done,
                false if folder.is_locked(board, problem) => &mut status.running,
                false => &mut status.left,
            };
            list.push(problem.describe(board));
        }
        [status.damaged, status.unfamiliar] = [&ledger.damaged, &ledger.unfamiliar]
            .map(|paths| paths.iter().map(|path| path.display().to_string()).collect());
        status.complete &= status.running.is_empty() && status.left.is_empty();
    }
    Ok(status)
}

/// The problems of every request in the folder, and whether each is done.
fn problems(ledger: &Ledger) -> Vec<(Work, bool)> {
    let facts = &ledger.facts;
    let (mut verdicts, mut censuses) = (IndexMap::new(), IndexMap::new());
    for request in ledger.scope.requests() {
        for task in Plan::new(request).with_shared_levels(request, &ledger.scope).tasks {
            for &pair in &task.verdicts {
                let done = facts.pair(pair).proof.is_some();
                verdicts.entry(pair.undirected(&facts.board)).or_insert((Work::Verdict(pair), done));
            }
            // With the census engine, a start that has only verdicts to give is a census too.
            let problem = Work::Census(task.vacant);
            if ledger.folder.as_ref().is_some_and(|folder| folder.is_locked(&facts.board, problem)) {
                censuses.insert(problem, false);
            } else if task.has_measures() {
                *censuses.entry(problem).or_insert(true) &= !task.lacks_measures(facts);
            }
        }
    }
    verdicts.into_values().chain(censuses).collect()
}
