//! Solving many levels at once, in order and in bounded memory.
//!
//! Without a time limit, each level is solved in full. With one, every level first gets a cheap try, and from the first
//! that this does not finish, the results wait until the unfinished ones have had their turns.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    sync::{Arc, Mutex, RwLock},
    time::Instant,
};

use pegsol_core::Board;

use super::SolveFolder;
use crate::{
    model::{Limit, Problem, VerdictKind},
    results::Solved,
    runtime::{Control, Error, lock},
    schedule::{Attempt, CHEAP_TRY, GRACE, Lanes, Turns},
    solver::Solver,
};

/// How many finished results may wait, for each lane, behind a slow one.
const AHEAD: usize = 256;
/// How many board shapes keep their tables.
const SHAPES: usize = 16;
/// Levels that wait may fill a quarter of the memory, and each takes about this many bytes at most.
const BYTES_PER_WAITING_LEVEL: u64 = 4096;

/// A level on its way out.
enum Queued<L, R> {
    Finished(R),
    Unfinished(Box<(L, Result<Solved, Error>)>),
}

impl SolveFolder {
    /// Solves a pack of `count` levels side by side, and gives `emit` a result for each in their order, until it breaks.
    ///
    /// A level is its board, its problem and whatever `show` needs to make a result of its answer. One that is bad is its
    /// result already. At a stop, or soon after a time limit, the rest of the levels are left unread.
    pub fn solve_pack<L: Send, R: Send>(
        &self,
        (levels, count): (impl Iterator<Item = Result<(Board, Problem, L), R>>, usize),
        control: &Control,
        show: impl Fn(L, Result<Solved, Error>) -> R + Sync,
        mut emit: impl FnMut(R) -> ControlFlow<()>,
    ) {
        let (workers, is_timed) = (Workers::new(self, count, control), control.time_left().is_some());
        let first_try = |level: Result<(Board, Problem, L), R>| {
            let (board, problem, level) = match level {
                Ok(level) => level,
                Err(bad) => return Queued::Finished(bad),
            };
            match workers.first_try(&board, &problem) {
                solved if is_timed && wants_time(&solved) => Queued::Unfinished((level, solved).into()),
                solved => Queued::Finished(show(level, solved)),
            }
        };
        // Gives the unfinished levels this share of the time that is left, and then all that wait to `emit`.
        let mut flush = |waiting: &mut Vec<Queued<L, R>>, share: f64| {
            let unfinished = waiting
                .iter_mut()
                .filter_map(|it| if let Queued::Unfinished(it) = it { Some(&mut it.1) } else { None });
            self.take_turns(unfinished.collect(), share, control);
            waiting.drain(..).try_for_each(|level| match level {
                Queued::Finished(result) => emit(result),
                Queued::Unfinished(level) => emit(show(level.0, level.1)),
            })
        };
        let last_read = control.time_left().and_then(|left| Instant::now().checked_add(left + GRACE));
        let levels = levels.take_while(|_| {
            control.check() != Err(Limit::Interrupted) && last_read.is_none_or(|last| Instant::now() < last)
        });
        let (mut waiting, mut to_come, mut flow) = (Vec::new(), count, ControlFlow::Continue(()));
        workers.lanes.in_order(AHEAD, levels, first_try, |level| {
            waiting.push(level);
            to_come = to_come.saturating_sub(1);
            let is_full = waiting.len() as u64 * BYTES_PER_WAITING_LEVEL >= control.memory() / 4;
            if is_full || matches!(waiting[0], Queued::Finished(_)) {
                // The levels that are yet to come keep their share of the time, and as much again.
                let share = 0.5 * waiting.len() as f64 / (waiting.len() + to_come) as f64;
                flow = flush(&mut waiting, share);
            }
            flow
        });
        drop(workers);
        if flow.is_continue() {
            let _ = flush(&mut waiting, 1.0);
        }
    }

    /// Goes round the levels, those with no verdict first, until all are finished or a `share` of the time is up.
    fn take_turns(&self, mut levels: Vec<&mut Result<Solved, Error>>, share: f64, control: &Control) {
        if levels.is_empty() {
            return;
        }
        let (mut turns, control) =
            (Turns::default(), &control.for_at_most(control.time_left().unwrap_or_default().mul_f64(share)));
        levels.sort_by_key(|level| level.as_ref().is_ok_and(|solved| solved.verdict.kind() != VerdictKind::Unknown));
        while turns.begin_round(levels.len(), control) {
            let workers = Workers::new(self, levels.len(), control);
            let take_turn = |level: &mut &mut Result<Solved, Error>| {
                if let (Ok(solved), Ok(())) = (&**level, control.check()) {
                    let turn = turns.next(workers.lanes.count(), control).time_left().unwrap_or_default();
                    **level = workers.solve(solved.board(), &|solver, control| {
                        self.go_on(solver, solved.clone(), Attempt::OneOfMany, &control.for_at_most(turn))
                    });
                }
            };
            workers.lanes.in_order(AHEAD, levels.iter_mut(), take_turn, ControlFlow::Continue);
            levels.retain(|level| wants_time(level));
        }
    }
}

/// Whether another turn could add to a result.
fn wants_time(solved: &Result<Solved, Error>) -> bool {
    solved.as_ref().is_ok_and(|solved| !solved.is_final() && solved.limit != Some(Limit::Memory))
}

/// Lanes that each solve one level at a time.
struct Workers<'a> {
    folder: &'a SolveFolder,
    lanes: Lanes,
    whole: &'a Control,
    /// Read while a level runs within its share; written while one has all the memory.
    memory: RwLock<()>,
    /// The latest first.
    solvers: Mutex<VecDeque<Arc<Solver>>>,
}

impl<'a> Workers<'a> {
    fn new(folder: &'a SolveFolder, levels: usize, whole: &'a Control) -> Self {
        Self { folder, lanes: Lanes::new(levels, whole), whole, memory: RwLock::default(), solvers: Mutex::default() }
    }

    fn first_try(&self, board: &Board, problem: &Problem) -> Result<Solved, Error> {
        self.solve(board, &|solver, control| match control.time_left() {
            Some(_) => self.folder.attempt(solver, problem, Attempt::Cheap, &control.for_at_most(CHEAP_TRY)),
            None => self.folder.attempt(solver, problem, Attempt::OneOfMany, control),
        })
    }

    /// A level that is too large for its share waits for the others, and gets all the memory.
    fn solve(
        &self,
        board: &Board,
        solve: &dyn Fn(&Solver, &Control) -> Result<Solved, Error>,
    ) -> Result<Solved, Error> {
        let solver = self.solver(board);
        if self.lanes.count() > 1 {
            let _sharing = self.memory.read();
            let solved = solve(&solver, &self.lanes.share)?;
            if solved.limit != Some(Limit::Memory) {
                return Ok(solved);
            }
        }
        let _alone = self.memory.write();
        solve(&solver, self.whole)
    }

    fn solver(&self, board: &Board) -> Arc<Solver> {
        let known = lock(&self.solvers).iter().find(|solver| solver.board() == board).cloned();
        known.unwrap_or_else(|| {
            let (solver, mut solvers) = (Arc::new(Solver::new(board)), lock(&self.solvers));
            solvers.truncate(SHAPES - 1);
            solvers.push_front(Arc::clone(&solver));
            solver
        })
    }
}
