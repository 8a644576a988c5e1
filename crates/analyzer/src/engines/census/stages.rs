//! Choosing the form of a census, so that its cost follows the problem.
//!
//! How many positions a start reaches is not known in advance. So a census begins in the form
//! that is cheapest to set up, and starts again in a larger one each time it outgrows its allowance.

use std::{io, path::Path};

use bytesize::ByteSize;

use super::{
    checkpoint::{Checkpoint, Journal, report_damage},
    course::{Course, OWN, about},
    kernel::Kernel,
    key::{DENSE_LOW, Key},
    layout::Layout,
    needs::{Size, is_nearly_full},
    pass::Tables,
    plan::{Asked, Plan},
    prune::LEAVES_PER_PROGRAM,
    spill::free_disk,
    split::{NARROW_LEAF, Split},
    store::Store,
    sweep::Allowance,
    table::Table,
};
use crate::runtime::simd::Simd;
use crate::{
    engines::{Findings, Question},
    model::Limit,
    runtime::{Control, Error, Event, Halt},
};

/// The sparse forms: how many holes name a chunk, and how many positions the form is good for.
const SPARSE: [(usize, u64); 3] = [(0, 200_000), (8, 30_000_000), (14, u64::MAX)];
/// If the board has a dense form, it is the better one past this many positions.
const BEFORE_DENSE: u64 = 10_000;
/// Pruning and compression seldom shrink a full board's tables by more than this.
const BEST_SHRINKAGE: f64 = 10.0;

/// Settings that only tests change.
#[derive(Clone)]
pub(super) struct Tuning {
    pub simd: Simd,
    pub split: Option<Split>,
    pub keep_first: Option<bool>,
    pub chunk_budget: Option<usize>,
    pub leaves_per_program: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            simd: Simd::detect(),
            split: None,
            keep_first: None,
            chunk_budget: None,
            leaves_per_program: LEAVES_PER_PROGRAM,
        }
    }
}

pub(super) struct Census<'a> {
    pub question: &'a Question,
    pub asked: Asked,
    pub control: &'a Control,
    pub scratch: Option<&'a Path>,
    pub tuning: Tuning,
    pub found: Findings<'a>,
}

/// The largest form for a question, with chunks small enough for `memory` if possible.
pub(super) fn largest_form(question: &Question, asked: &Asked, memory: u64) -> Layout {
    let Question { board, start, .. } = question;
    let threads = rayon::current_num_threads();
    let mut form = None;
    for split in (10..=DENSE_LOW).rev().step_by(2).map_while(|low| Split::dense(board, *start, low)) {
        let layout = form.insert(Layout::new(board, *start, split));
        if Size::of(layout, asked).least_memory(threads) * 3.0 < memory as f64 {
            break;
        }
    }
    form.unwrap_or_else(|| Layout::new(board, *start, Split::sparse(board, *start, SPARSE[2].0)))
}

impl Census<'_> {
    pub fn run(&mut self) -> Result<(), Halt> {
        let Question { board, start, .. } = self.question;
        if let Some(scratch) = self.scratch
            && let Some((journal, saved)) = Journal::find(scratch, &self.asked, self.control)?
        {
            let plan = saved.plan.clone();
            let result = if plan.split.suits(board) && plan.asked.is_sound(board.full()) {
                let allowed = SPARSE.iter().rfind(|form| !plan.split.dense && form.0 <= plan.split.high.len());
                let layout = Layout::new(board, *start, plan.split.clone());
                self.attempt(&layout, &plan, allowed.map_or(u64::MAX, |form| form.1), Some(journal), Some(saved))
            } else {
                journal.remove();
                Err(journal.damage().into())
            };
            match result {
                Err(Halt::Failed(Error::Io { path, cause })) if cause.kind() == io::ErrorKind::InvalidData => {
                    report_damage(&path, self.control);
                }
                Err(Halt::Budget) => {}
                other => return other,
            }
        }
        if let Some(split) = self.tuning.split.clone() {
            return self.afresh(&Layout::new(board, *start, split), u64::MAX);
        }

        let nearly_full = is_nearly_full(self.question);
        let has_dense = board.hole_count() <= 41 || Split::dense(board, *start, DENSE_LOW).is_some();
        let sparse = match (has_dense, nearly_full) {
            (true, true) if (25..=41).contains(&board.hole_count()) && board.jumps().len() >= board.hole_count() => {
                &[][..]
            }
            (true, _) => &[(0, BEFORE_DENSE)],
            (false, true) => &SPARSE[..1],
            (false, false) => &SPARSE[..2],
        };
        for &(high, max_leaves) in sparse {
            match self.afresh(&Layout::new(board, *start, Split::sparse(board, *start, high)), max_leaves) {
                Err(Halt::Budget) => {}
                other => return other,
            }
        }
        let layout = largest_form(self.question, &self.asked, self.control.memory());
        let size = Size::of(&layout, &self.asked);
        let least = if self.asked.wants_winning_set() { size.table } else { size.sweep_window() } / BEST_SHRINKAGE;
        let memory = self.control.memory() as f64;
        if nearly_full && least > memory && least > memory + free_disk(self.scratch) as f64 {
            return Err(self.out_of_memory(&size));
        }
        self.afresh(&layout, u64::MAX)
    }

    fn afresh(&mut self, layout: &Layout, max_leaves: u64) -> Result<(), Halt> {
        let fits = max_leaves < u64::MAX || Size::of(layout, &self.asked).table < self.control.memory() as f64 / 2.0;
        let is_pruned_for_keeping =
            !self.asked.reachable && self.asked.wants_winning_set() || self.asked.is_reversible(layout.board.full());
        let keep_first =
            self.tuning.keep_first.unwrap_or(!self.asked.goals.is_empty() && (fits || is_pruned_for_keeping));
        let plan = Plan { asked: self.asked.clone(), split: layout.split.clone(), keep_first };
        let journal = self.scratch.map(|scratch| Journal::new(scratch, plan.clone(), self.control));
        self.attempt(layout, &plan, max_leaves, journal, None)
    }

    fn attempt(
        &mut self,
        layout: &Layout,
        plan: &Plan,
        max_leaves: u64,
        mut journal: Option<Journal>,
        saved: Option<Checkpoint>,
    ) -> Result<(), Halt> {
        let size = Size::of(layout, &plan.asked);
        let stage = Stage { layout, plan, size: &size, max_leaves, journal: journal.as_mut(), saved };
        let result = match layout.split.dense {
            true if layout.leaf_bits > NARROW_LEAF => self.run_form::<u32, 8>(stage),
            true => self.run_form::<u32, 1>(stage),
            false => self.run_form::<u128, 1>(stage),
        };
        let worth_keeping = match &result {
            Ok(()) => plan.asked.wants_fold() && !self.asked.wants_fold(),
            Err(Halt::Budget) => false,
            Err(Halt::Failed(Error::Io { cause, .. })) => cause.kind() != io::ErrorKind::InvalidData,
            Err(Halt::Failed(_)) => false,
            Err(Halt::Limit(_)) => true,
        };
        journal.iter().filter(|_| !worth_keeping).for_each(Journal::remove);
        if matches!(result, Err(Halt::Limit(Limit::Memory))) { Err(self.out_of_memory(&size)) } else { result }
    }

    fn run_form<K: Key, const N: usize>(&mut self, mut stage: Stage) -> Result<(), Halt> {
        let (layout, memory) = (stage.layout, self.control.memory());
        let most = if layout.high_holes.is_empty() { 1 } else { rayon::current_num_threads() };
        let fits = |&threads: &usize| stage.size.least_memory(threads) <= memory as f64;
        // The first sparse form is so small that it runs under any limit.
        let threads =
            (1..=most).rev().find(fits).or((stage.max_leaves <= SPARSE[0].1).then_some(1)).ok_or(Limit::Memory)?;
        let (mut budget, mut max_chunk) = stage.size.share(memory, threads);
        if stage.max_leaves <= SPARSE[0].1 {
            (budget, max_chunk) = (budget.max(1 << 20), max_chunk.max(BEFORE_DENSE as usize));
        }
        let store = Store::new(self.tuning.chunk_budget.unwrap_or(budget), budget, &self.control.leftovers);
        let shape = (OWN + stage.plan.asked.goals.len(), layout.top() + 1, layout.high_holes.len());
        let all = match (&mut stage.journal, stage.saved) {
            (Some(journal), Some(saved)) => journal.restore(saved, &store, shape, self.control)?,
            _ => (0..shape.0).map(|_| Table::default()).collect(),
        };
        let leaves_per_program = self.tuning.leaves_per_program;
        Course {
            kernel: &Kernel::<K, N>::new(layout, self.tuning.simd),
            tables: Tables { all, store, journal: stage.journal, control: self.control, threads, layers: shape.1 },
            plan: stage.plan,
            asked: &self.asked,
            allowance: Allowance { max_leaves: stage.max_leaves, max_chunk, leaves_per_program },
            found: self.found,
        }
        .run()
    }

    fn out_of_memory(&self, size: &Size) -> Halt {
        let needs = size.needs(self.question, 1);
        let bytes = |bytes: f64| match bytes < u64::MAX as f64 {
            true => ByteSize(bytes as u64).display().iec().to_string(),
            false => format!("{bytes:.0e} bytes"),
        };
        let advice = format!(
            "the census would need an estimated {} of memory and up to {} more in memory or on disk, and has {} of \
             memory and {} of disk; raise --memory, give --out a larger disk, or ask for less",
            bytes(needs.least_memory),
            bytes(needs.tables),
            bytes(self.control.memory() as f64),
            bytes(free_disk(self.scratch) as f64),
        );
        self.control.report(Event::Notice(&about(&self.question.board, self.question.start, &advice)));
        Limit::Memory.into()
    }
}

/// One attempt at a census, in one form.
struct Stage<'a> {
    layout: &'a Layout,
    plan: &'a Plan,
    size: &'a Size,
    max_leaves: u64,
    journal: Option<&'a mut Journal>,
    saved: Option<Checkpoint>,
}
