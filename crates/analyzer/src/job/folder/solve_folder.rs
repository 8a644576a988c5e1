//! The folder in which single positions and packs keep their results.
//!
//! ```text
//! solve/results/HASH     results and bounds; written once, never changed
//! solve/scratch/KEY/     checkpoints of an unfinished problem, beside the lock KEY.lock
//! ```

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Instant,
};

use rustc_hash::FxHashMap;

use super::{
    layout::{BATCH, record_name, records_in},
    lock::Lock,
    stored_result::{self, Key, SOLVED, StoredResult},
};
use crate::{
    runtime::{Control, Error, Event, lock, record::Found},
    solver::{FEW_PEGS, Keeper, Problem, Solved, Solver},
};

/// Saves what a [`Solver`] finds, and starts from what was saved before. Share it among threads.
///
/// The default one has no folder, and saves nothing.
#[derive(Debug, Default)]
pub struct SolveFolder {
    root: Option<PathBuf>,
    /// What the folder had when it was opened, with the number of each result's record.
    earlier: FxHashMap<Key, Vec<(usize, StoredResult)>>,
    records: Vec<PathBuf>,
    /// The latest result of each problem since the last record was written, and when that was.
    unsaved: Mutex<(FxHashMap<Key, StoredResult>, Option<Instant>)>,
}

impl SolveFolder {
    /// Creates the folder if need be, and reads it. Several processes may share it.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or is of a newer release.
    pub fn open(path: &Path, control: &Control) -> Result<Self, Error> {
        let (root, results) = (path.join("solve"), path.join("solve/results"));
        fs::create_dir_all(&results).and_then(|()| tempfile::tempfile_in(&results)).map_err(Error::at(path))?;
        let mut folder = Self { root: Some(root), records: records_in(&results)?, ..Self::default() };
        for (number, path) in folder.records.iter().enumerate() {
            let notice = |what: &str| control.report(Event::Notice(&format!("{} {what}", path.display())));
            match SOLVED.read(path, stored_result::decode)? {
                Found::Intact(results) => {
                    results
                        .into_iter()
                        .for_each(|result| folder.earlier.entry(result.key()).or_default().push((number, result)));
                }
                Found::Unfamiliar => notice("holds what this release cannot use; it is kept"),
                Found::Damaged => {
                    notice("is damaged; what it held will be recomputed");
                    let _ = fs::remove_file(path);
                }
                Found::Missing => {}
            }
        }
        Ok(folder)
    }

    /// All that the folder knows of `problem`, from which [`resume`](Self::resume) goes on.
    ///
    /// # Errors
    ///
    /// If its records contradict each other, and as for [`Solver::solve`].
    pub fn recall(&self, solver: &Solver, problem: &Problem) -> Result<Solved, Error> {
        let mut solved = solver.unsolved(problem)?;
        if let Some(earlier) = self.root.as_ref().and_then(|_| self.earlier.get(&StoredResult::key_of(&solved))) {
            stored_result::restore(
                &mut solved,
                earlier.iter().map(|(number, result)| (&*self.records[*number], result)),
            )?;
        }
        Ok(solved)
    }

    /// As much of [`resume`](Self::resume) as takes milliseconds on one thread. What is left is unknown, for want of time.
    ///
    /// # Errors
    ///
    /// If the folder cannot be written, and as for [`Solver::resume`].
    pub fn resume_cheaply(&self, solver: &Solver, solved: Solved, control: &Control) -> Result<Solved, Error> {
        self.keeping(solved, |solved| solver.resume_cheaply(solved, control))
    }

    /// [`Solver::resume`], saving what it finds as it goes.
    ///
    /// # Errors
    ///
    /// If the folder cannot be written, and as for [`Solver::resume`].
    pub fn resume(&self, solver: &Solver, solved: Solved, control: &Control) -> Result<Solved, Error> {
        self.keeping(solved, |solved| {
            let scratch = self.scratch(&solved)?;
            let keeper =
                Keeper { scratch: scratch.as_ref().map(|(folder, _)| &**folder), save: &|solved| self.keep(solved) };
            let solved = solver.resume_with(solved, control, keeper)?;
            if let Some((folder, _lock)) = scratch.filter(|_| solved.is_final()) {
                // What cannot be removed is only wasted space.
                let _ = fs::remove_dir(&folder);
                let _ = fs::remove_file(folder.with_extension("lock"));
            }
            Ok(solved)
        })
    }

    /// Writes the results that are still waiting for their record. Call it last.
    ///
    /// # Errors
    ///
    /// If the folder cannot be written.
    pub fn save(&self) -> Result<(), Error> {
        let (unsaved, saved_at) = &mut *lock(&self.unsaved);
        if let Some(root) = self.root.as_ref().filter(|_| !unsaved.is_empty()) {
            let payload = stored_result::encode(unsaved.values());
            SOLVED.write(&root.join("results").join(record_name(&payload)), &payload)?;
            unsaved.clear();
        }
        *saved_at = Some(Instant::now());
        Ok(())
    }

    fn keeping(&self, solved: Solved, work: impl FnOnce(Solved) -> Result<Solved, Error>) -> Result<Solved, Error> {
        if solved.is_final() {
            return Ok(solved);
        }
        let solved = work(solved)?;
        self.keep(&solved).map(|()| solved)
    }

    fn keep(&self, solved: &Solved) -> Result<(), Error> {
        if self.root.is_none() {
            return Ok(());
        }
        let result = StoredResult::of(solved);
        let is_due = {
            let (unsaved, saved_at) = &mut *lock(&self.unsaved);
            unsaved.insert(result.key(), result);
            // A step of the search may take hours, so the bounds before it do not wait for the next.
            saved_at.is_none_or(|at| at.elapsed() >= BATCH) || solved.moves.is_worth_saving()
        };
        if is_due { self.save() } else { Ok(()) }
    }

    /// The folder for a large problem's checkpoints, and its lock. `None` if another process has it.
    fn scratch(&self, solved: &Solved) -> Result<Option<(PathBuf, Lock)>, Error> {
        let Some(root) = self.root.as_ref().filter(|_| solved.problem.start.len() > FEW_PEGS) else { return Ok(None) };
        let folder = root.join(format!("scratch/{:032x}", StoredResult::key_of(solved)));
        fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        Ok(Lock::try_exclusive(&folder.with_extension("lock"))?.map(|lock| (folder, lock)))
    }
}
