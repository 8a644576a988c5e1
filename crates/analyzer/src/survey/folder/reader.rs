//! Looking at a survey's folder, even while runs are at work in it. Nothing here writes.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{
    plan::{LISTING, SurveyPlan},
    recorder::WHOLE,
    records::StoredRows,
};
use crate::{
    runtime::Error,
    store::{Folder, FolderKind},
    survey::{request::SurveyRequest, row::Row, totals::Totals},
};

/// The folder of a survey.
#[derive(Debug)]
pub struct SurveyFolder {
    folder: Folder,
    plan: SurveyPlan,
}

/// The state of a survey's folder.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SurveyStatus {
    /// Always `pegsol-survey-status`.
    pub format: &'static str,
    /// The version of this format.
    pub version: u32,
    /// Whether every board is done and `survey.jsonl` has all the rows.
    pub complete: bool,
    /// What is asked of each board.
    pub request: SurveyRequest,
    /// How many boards the input has. `None` until some run has read it all.
    pub boards: Option<u64>,
    /// Boards that are complete, or bad.
    pub done: u64,
    /// The other boards, if `boards` is known.
    pub left: Option<u64>,
    /// The runs that are at work, such as `shard 2/8`.
    pub running: Vec<String>,
    /// The totals of the rows so far.
    pub totals: Totals,
    /// Records that failed their checks, and that the next run will recompute.
    pub damaged: Vec<String>,
}

impl SurveyFolder {
    /// Whether `path` is a survey's folder, or the `survey.jsonl` in one.
    pub fn is_at(path: &Path) -> bool {
        Self::folder(path).exists()
    }

    /// Opens what [`is_at`](Self::is_at) finds.
    ///
    /// # Errors
    ///
    /// If its plan is missing or damaged, or is of a newer release.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let folder = Self::folder(path);
        let advice = "run the same `pegsol survey` command again";
        let lost = || Error::Folder(format!("{} is missing or damaged; {advice}", SurveyPlan::path(&folder).display()));
        Ok(Self { plan: SurveyPlan::read(&folder)?.ok_or_else(lost)?, folder })
    }

    fn folder(path: &Path) -> Folder {
        Folder::new(path.parent().filter(|_| path.ends_with(LISTING)).unwrap_or(path), FolderKind::Survey)
    }

    /// What is asked of each board.
    pub fn request(&self) -> &SurveyRequest {
        &self.plan.request
    }

    /// The path of `survey.jsonl`, which may not exist.
    pub fn listing(&self) -> PathBuf {
        self.folder.root.join(LISTING)
    }

    /// Gives `visit` each row that the folder has, in input order, and tells what they add up to.
    ///
    /// # Errors
    ///
    /// The first of `visit`, or if a record cannot be read or is of a newer release.
    pub fn scan<E: From<Error>>(&self, mut visit: impl FnMut(Row) -> Result<(), E>) -> Result<SurveyStatus, E> {
        let (mut rows, mut totals, mut last) =
            (StoredRows::new(&self.folder, self.request(), None)?, Totals::new(self.request()), 0);
        for row in rows.by_ref() {
            let row = row?;
            // A bad board may have been taken off the end of the input.
            if row.figures.is_ok() || self.plan.boards.is_none_or(|boards| row.number <= boards) {
                totals.add(&row);
                last = row.number;
                visit(row)?;
            }
        }
        // The input may have grown since it was last read to its end.
        let boards = self.plan.boards.filter(|&boards| last <= boards);
        let done = totals.boards - totals.unknown;
        let describe = |lock: &String| match &**lock {
            WHOLE => "the whole survey".to_owned(),
            shard => shard.replace("-of-", "/").replace('-', " "),
        };
        Ok(SurveyStatus {
            format: "pegsol-survey-status",
            version: 1,
            complete: boards == Some(done) && self.listing().is_file(),
            request: self.request().clone(),
            boards,
            done,
            left: boards.map(|boards| boards - done),
            running: self.folder.locked()?.iter().map(describe).collect(),
            totals,
            damaged: rows.damaged.iter().map(|path| path.display().to_string()).collect(),
        })
    }
}
