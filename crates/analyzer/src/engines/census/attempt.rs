//! Running a census: from a checkpoint if there is one, and otherwise in one form after another.

use std::{
    ffi::OsString,
    io,
    path::{self, Path},
    sync::Arc,
};

use pegsol_core::Position;
use serde::{Deserialize, Serialize};

use super::{
    crew::{Crew, decode, encode},
    kernel::AnyKernel,
    layout::{Layout, Split},
    passes::{Allowance, LEAVES_PER_PROGRAM, Tables},
    pipeline::{Pipeline, Sets, about, table_count},
    sizing::{
        Needs, Shortage, Size,
        form::{self, BEFORE_DENSE, ONE_CHUNK},
        is_nearly_full,
    },
    storage::{CensusSetup, Checkpoint, CheckpointFolder, Purpose, Store, StoredQuestion, Table},
};
use crate::{
    engines::{Findings, Question},
    model::Limit,
    runtime::{Control, Error, Event, Halt, Ranks, free_disk, simd::Simd, temporary_folder},
};

/// Pruning and compression seldom shrink a full board's tables by more than this.
const BEST_SHRINKAGE: f64 = 10.0;
/// The bytes for chunks that the first trial gets under any limit, so that a small game always has an answer.
const LEAST_BUDGET: usize = 1 << 20;

/// Settings that only tests and the measurement of speed change.
#[derive(Clone)]
pub(super) struct Tuning {
    pub simd: Simd,
    pub threads: usize,
    pub split: Option<Split>,
    pub keep_first: Option<bool>,
    pub chunk_budget: Option<usize>,
    pub leaves_per_program: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            simd: Simd::detect(),
            threads: rayon::current_num_threads(),
            split: None,
            keep_first: None,
            chunk_budget: None,
            leaves_per_program: LEAVES_PER_PROGRAM,
        }
    }
}

pub(super) struct Census<'a> {
    pub question: &'a Question,
    /// What this census is to answer of it.
    pub asked: StoredQuestion,
    pub control: &'a Control,
    pub scratch: Option<&'a Path>,
    pub tuning: Tuning,
    pub found: Findings<'a>,
    pub sets: Option<Sets<'a>>,
}

/// A census in one form.
struct FormTrial<'a> {
    layout: &'a Layout,
    setup: CensusSetup,
    /// With more leaves than this it gives way to a larger form.
    max_leaves: Option<u64>,
    folder: Option<CheckpointFolder>,
    saved: Option<Checkpoint>,
}

/// A [`FormTrial`] as rank 0 gives it to the others.
#[derive(Serialize, Deserialize)]
struct Order {
    asked: StoredQuestion,
    setup: CensusSetup,
    max_leaves: Option<u64>,
    folder: Option<OsString>,
    saved: Option<Checkpoint>,
}

/// Takes part in each census that rank 0 begins, until that [dismisses](crate::Ranks::dismiss) the [ranks](Control::with_ranks).
/// Whatever goes wrong in a census is reported there.
///
/// # Errors
///
/// If rank 0 is of another release.
pub fn serve_censuses(control: &Control) -> Result<(), Error> {
    let Some(ranks) = control.claim_ranks() else { return Ok(()) };
    loop {
        let message = ranks.all_gather(&[]).swap_remove(0);
        if message.is_empty() {
            return Ok(());
        }
        let Order { asked, setup, max_leaves, folder, saved } = decode(&message)?;
        let board = asked.board.to_board().map_err(|error| Error::Internal(error.to_string()))?;
        let question = Question::new(&board, Position::from_bits(asked.start));
        let layout = &Layout::new(&board, question.start, setup.split.clone());
        let folder = folder.map(|path| CheckpointFolder::at(path.into(), setup.clone()));
        let mut trial = FormTrial { layout, setup, max_leaves, folder, saved };
        let _ = Census::new(&question, asked, control, &mut |_| Ok(())).take_part(&mut trial, Some(&**ranks));
    }
}

impl<'a> Census<'a> {
    /// A census with no scratch folder, that hands over no sets.
    pub fn new(question: &'a Question, asked: StoredQuestion, control: &'a Control, found: Findings<'a>) -> Self {
        Self { question, asked, control, scratch: None, tuning: Tuning::default(), found, sets: None }
    }

    pub fn run(&mut self) -> Result<(), Halt> {
        let Question { board, start, .. } = self.question;
        if self.resume()? {
            return Ok(());
        }
        if let Some(split) = self.tuning.split.clone() {
            return self.afresh(&Layout::new(board, *start, split), None);
        }
        for trial in form::trials(board, *start) {
            let layout = Layout::new(board, *start, Split::sparse(board, *start, trial.high_holes));
            match self.afresh(&layout, Some(trial.max_leaves)) {
                Err(Halt::Budget) => {}
                other => return other,
            }
        }
        // Puzzles are drawn by their place in the table, which must not depend on the threads.
        let workers =
            if self.asked.purpose == Purpose::Puzzles { 1 } else { self.tuning.threads * self.control.rank_count() };
        let layout = form::largest(board, *start, &self.asked, self.control.memory(), workers);
        let size = Size::of(&layout, &self.asked);
        if self.is_hopeless(&size) { Err(self.fall_short(&layout, None)) } else { self.afresh(&layout, None) }
    }

    /// Whether a checkpoint could be carried on to the end.
    fn resume(&mut self) -> Result<bool, Halt> {
        let Some(scratch) = self.scratch else { return Ok(false) };
        for (folder, saved) in CheckpointFolder::find(scratch, &self.asked, self.control)? {
            let setup = saved.setup.clone();
            let Some(layout) = saved.layout(&self.question.board, self.question.start, table_count(&setup.question))
            else {
                folder.pass_over(self.control);
                continue;
            };
            let max_leaves = form::max_leaves(&setup.split);
            match self.attempt(FormTrial {
                layout: &layout,
                setup,
                max_leaves,
                folder: Some(folder),
                saved: Some(saved),
            }) {
                Err(Halt::Failed(Error::Io { path, cause })) if cause.kind() == io::ErrorKind::InvalidData => {
                    self.control.report_damage(&path);
                }
                Err(Halt::Budget) => {}
                other => return other.map(|()| true),
            }
        }
        Ok(false)
    }

    /// Whether the tables are sure to exceed memory and disk together. Only for a nearly full board is that known.
    fn is_hopeless(&self, size: &Size) -> bool {
        let least = if self.asked.keeps_a_table() { size.table } else { size.window_bytes() } / BEST_SHRINKAGE;
        let beyond_memory = least - self.memory_of_all();
        is_nearly_full(&self.question.board, self.question.start)
            && beyond_memory > 0.0
            && beyond_memory > free_disk(self.scratch, self.control).unwrap_or(0) as f64
    }

    fn memory_of_all(&self) -> f64 {
        self.control.memory() as f64 * self.control.rank_count() as f64
    }

    fn afresh(&mut self, layout: &Layout, max_leaves: Option<u64>) -> Result<(), Halt> {
        let asked = &self.asked;
        // The later tables need the other half of the memory.
        let fits = max_leaves.is_some() || Size::of(layout, asked).table < self.memory_of_all() / 2.0;
        // A second forward pass would prune no more than the first.
        let is_pruned = !asked.reachable && asked.wants_winning_set() || asked.is_reversible(layout.board.full());
        let keep_first = self.tuning.keep_first.unwrap_or(!asked.goals.is_empty() && (fits || is_pruned));
        let setup = CensusSetup { question: asked.clone(), split: layout.split.clone(), keep_first };
        let folder = self.scratch.map(|scratch| CheckpointFolder::new(scratch, setup.clone()));
        self.attempt(FormTrial { layout, setup, max_leaves, folder, saved: None })
    }

    /// Runs an attempt, and removes its checkpoint unless a later run can use it.
    fn attempt(&mut self, mut attempt: FormTrial) -> Result<(), Halt> {
        // A set that is handed over must be whole in this process.
        let ranks = self.control.claim_ranks().filter(|_| self.sets.is_none());
        if let Some(ranks) = &ranks {
            let folder = attempt.folder.as_ref().map(|it| path::absolute(&it.path).map_err(Error::at(&*it.path)));
            let (asked, setup, folder) =
                (self.asked.clone(), attempt.setup.clone(), folder.transpose()?.map(Into::into));
            let order = Order { asked, setup, max_leaves: attempt.max_leaves, folder, saved: attempt.saved.take() };
            ranks.all_gather(&encode(&order));
            attempt.saved = order.saved;
        }
        let (result, trouble) = self.take_part(&mut attempt, ranks.as_ref().map(|ranks| &***ranks));
        let worth_keeping = match &result {
            Ok(()) => attempt.setup.question.wants_fold() && !self.asked.wants_fold(),
            Err(Halt::Budget | Halt::Failed(Error::Internal(_))) => false,
            Err(Halt::Failed(Error::Io { cause, .. })) => cause.kind() != io::ErrorKind::InvalidData,
            Err(Halt::Failed(_) | Halt::Limit(_)) => true,
        };
        attempt.folder.iter().filter(|_| !worth_keeping).for_each(CheckpointFolder::remove);
        match result {
            Err(Halt::Limit(Limit::Memory)) => Err(self.fall_short(attempt.layout, trouble)),
            other => other,
        }
    }

    /// Runs this rank's part of an attempt, and gives any trouble with its temporary file.
    fn take_part(
        &mut self,
        attempt: &mut FormTrial,
        ranks: Option<&dyn Ranks>,
    ) -> (Result<(), Halt>, Option<io::Error>) {
        let (crew, mut store) = (Crew::new(ranks), None);
        let result = self.run_pipeline(attempt, &crew, &mut store);
        let (result, mut trouble) = (crew.agree(result), store.and_then(|store| store.temporary().trouble()));
        if matches!(result, Err(Halt::Limit(Limit::Memory))) {
            // Rank 0 cannot advise on another rank's disk, so trouble there is an error.
            let remote = trouble.take_if(|_| crew.rank() > 0).map(Error::at(temporary_folder(self.control)));
            return (crew.before_stopping(|| remote.map_or(Ok(()), |error| Err(error.into()))).and(result), trouble);
        }
        (result, trouble)
    }

    fn run_pipeline(
        &mut self,
        attempt: &mut FormTrial,
        crew: &Crew,
        store: &mut Option<Arc<Store>>,
    ) -> Result<(), Halt> {
        let FormTrial { layout, max_leaves, .. } = *attempt;
        let size = Size::of(layout, &attempt.setup.question);
        let (control, memory) = (self.control, self.control.memory());
        let is_tiny = max_leaves.is_some_and(|leaves| leaves <= ONE_CHUNK.max_leaves) && size.large_kernel == 0.0;
        let most_threads = if layout.high_holes.is_empty() { 1 } else { self.tuning.threads };
        let threads = (1..=most_threads).rev().find(|&threads| size.least_memory(threads) <= memory as f64);
        let threads = threads.or(is_tiny.then_some(1)).ok_or(Limit::Memory)?;
        let (mut budget, mut max_chunk) = size.share(memory, threads);
        if is_tiny {
            (budget, max_chunk) = (budget.max(LEAST_BUDGET), max_chunk.max(BEFORE_DENSE.max_leaves as usize));
        }
        let store =
            Arc::clone(store.insert(Arc::new(Store::new(self.tuning.chunk_budget.unwrap_or(budget), budget, control))));
        let all = match (&mut attempt.folder, attempt.saved.take()) {
            (Some(folder), Some(saved)) => crew.agree(folder.restore(saved, &store, crew, control))?,
            _ => vec![Table::default(); table_count(&attempt.setup.question)],
        };
        let (folder, borrowed) = (attempt.folder.as_mut(), Default::default());
        let mut no_sets = |_, _| Ok(());
        Pipeline {
            layout,
            kernel: &AnyKernel::new(layout, self.tuning.simd),
            group: &layout.group(|_| true),
            tables: Tables { layout, all, store, folder, crew, borrowed, control, threads },
            setup: &attempt.setup,
            asked: &self.asked,
            allowance: Allowance { max_leaves, max_chunk, leaves_per_program: self.tuning.leaves_per_program },
            found: self.found,
            sets: match &mut self.sets {
                Some(sets) => sets,
                None => &mut no_sets,
            },
        }
        .run()
    }

    /// Tells the user why the census does not fit. `trouble` is what went wrong with the temporary file.
    fn fall_short(&self, layout: &Layout, trouble: Option<io::Error>) -> Halt {
        let shortage = Shortage {
            needs: Needs::of(layout, self.question, &self.asked, self.control)
                .unwrap_or_else(|_| Needs::typical(layout, &self.asked)),
            memory: self.control.memory(),
            ranks: self.control.rank_count(),
            disk: trouble.map_or_else(|| free_disk(self.scratch, self.control), Err),
            folder: self.scratch.filter(|_| self.control.scratch().is_none()),
            temporary: &temporary_folder(self.control),
        };
        self.control.report(Event::Notice(&about(&self.question.board, self.question.start, &shortage.to_string())));
        Limit::Memory.into()
    }
}
