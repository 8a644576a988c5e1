//! From a [`Problem`] to its [`Solved`], alone or in a pack, and in memory or in a folder.

mod pack;

use std::path::Path;

use pegsol_core::Board;
use rustc_hash::FxHashSet;

use crate::{
    facts::Facts,
    model::{BoardInfo, Limit, Problem},
    results::{Audit, Solved},
    runtime::{Control, Error},
    schedule::{Attempt, Driver, Plan, Task},
    solver::Solver,
    store::{Asked, FolderKind, Journal, Ledger, Topic, entries},
};

impl Solver {
    /// Decides `problem`, and measures it if asked. For one peg anywhere, the centre is tried first.
    ///
    /// # Errors
    ///
    /// If the start or the goal has no pegs, or pegs off the board. A limit is not an error.
    pub fn solve(&self, problem: &Problem, control: &Control) -> Result<Solved, Error> {
        SolveFolder::default().solve(self, problem, control)
    }

    /// Carries on with a result that is not [final](Solved::is_final). Nothing that it has is lost or done again.
    ///
    /// # Errors
    ///
    /// If the result is for another board.
    pub fn resume(&self, solved: Solved, control: &Control) -> Result<Solved, Error> {
        if solved.board() != self.board() {
            return Err(Error::Problem("the result is for another board; resume it with that board's solver".into()));
        }
        SolveFolder::default().go_on(self, solved, Attempt::Alone, control)
    }
}

/// Saves what a [`Solver`] finds, and starts from what was saved before. It serves any boards and problems, and may be
/// shared among threads and processes.
///
/// The default one has no folder, and saves nothing.
#[derive(Debug, Default)]
pub struct SolveFolder(pub(crate) Option<Journal>);

impl SolveFolder {
    /// Creates the folder if need be, and reads it.
    ///
    /// # Errors
    ///
    /// If it cannot be written, or is of a newer release.
    pub fn open(path: &Path, control: &Control) -> Result<Self, Error> {
        let journal = Self::read(path)?;
        journal.enter(control).map(|()| Self(Some(journal)))
    }

    /// Reads the folder at `path`, if `pegsol solve` has saved its work there. This writes nothing.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is of a newer release.
    pub fn inspect(path: &Path) -> Result<Option<Self>, Error> {
        Journal::new(path, FolderKind::Solve).folder.exists().then(|| Ok(Self(Some(Self::read(path)?)))).transpose()
    }

    fn read(path: &Path) -> Result<Journal, Error> {
        let journal = Journal::new(path, FolderKind::Solve);
        journal.folder.check()?;
        journal.read_news(&mut |_, _| Ok(())).map(|()| journal)
    }

    /// [`Solver::solve`], from what the folder knows and saving as it goes.
    ///
    /// # Errors
    ///
    /// If the folder cannot be written or contradicts itself, and as for [`Solver::solve`].
    pub fn solve(&self, solver: &Solver, problem: &Problem, control: &Control) -> Result<Solved, Error> {
        self.attempt(solver, problem, Attempt::Alone, control)
    }

    /// Writes the results that are still waiting for their record, and tidies up. Call it last.
    ///
    /// # Errors
    ///
    /// If the folder cannot be written.
    pub fn close(self) -> Result<(), Error> {
        let Some(journal) = self.0 else { return Ok(()) };
        journal.flush()?;
        // Earlier releases kept their locks among the checkpoints.
        let old_locks =
            || Ok(entries(&journal.folder.scratch)?.into_iter().filter(|(name, _)| name.ends_with(".lock")));
        journal.folder.leave(|| old_locks().map(|locks| locks.map(|(_, path)| path).collect()))
    }

    /// Rechecks every result in the folder into `audit`, and that its records are sound and agree.
    pub fn audit(&self, audit: &mut Audit) {
        let [damaged, _] = self.0.as_ref().map(Journal::unread).unwrap_or_default();
        audit.faults.extend(damaged.iter().map(|path| format!("{} is damaged", path.display())));
        let unchecked = self.for_each(&mut |name, solved| match solved {
            Ok(solved) => audit.add_solved(name, &solved),
            Err(fault) => audit.faults.push(fault.to_string()),
        });
        audit.unknown += unchecked;
    }

    /// Gives `visit` a name for each problem that the folder has been asked, and what it knows of that. Returns the number
    /// of results that do not say what their problem is.
    pub(crate) fn for_each(&self, visit: &mut dyn FnMut(&str, Result<Solved, Error>)) -> usize {
        let Some(journal) = &self.0 else { return 0 };
        let (mut seen, mut unnamed) = (FxHashSet::default(), 0);
        journal.for_each_problem(&mut |found| match found {
            Topic::Problem(board, problem) if !seen.insert((BoardInfo::identity(&board), problem)) => {}
            Topic::Problem(board, problem) => {
                let ledger = Ledger::new(Facts::new(&board), Asked::Problem(problem), Some(journal));
                visit(
                    &name(&board, &problem),
                    ledger.and_then(|ledger| Solved::of(ledger.facts, problem, Limit::Interrupted)),
                );
            }
            Topic::Unnamed => unnamed += 1,
            Topic::Unsound(record) => {
                visit("", Err(Error::Folder(format!("{} has a result that does not hold", record.display()))))
            }
        });
        unnamed
    }

    pub(crate) fn attempt(
        &self,
        solver: &Solver,
        problem: &Problem,
        attempt: Attempt,
        control: &Control,
    ) -> Result<Solved, Error> {
        let problem = problem.checked(solver.board()).map_err(|fault| Error::Problem(fault.into()))?;
        self.drive(solver, (Facts::new(solver.board()), problem), attempt, control)
    }

    pub(crate) fn go_on(
        &self,
        solver: &Solver,
        solved: Solved,
        attempt: Attempt,
        control: &Control,
    ) -> Result<Solved, Error> {
        if solved.is_final() {
            return Ok(solved);
        }
        self.drive(solver, (solved.facts.without_limits(), solved.problem), attempt, control)
    }

    fn drive(
        &self,
        solver: &Solver,
        (facts, problem): (Facts, Problem),
        attempt: Attempt,
        control: &Control,
    ) -> Result<Solved, Error> {
        let ledger = Ledger::new(facts, Asked::Problem(problem), self.0.as_ref())?;
        let plan = Plan { tasks: vec![Task::of(solver.board(), &problem)] };
        let mut driver = Driver::new(solver, ledger, &plan, control);
        let limit = driver.run_problem(attempt)?;
        Solved::of(driver.ledger.facts, problem, limit)
    }
}

/// For people: `english: d4 to d1, measuring solutions`.
fn name(board: &Board, problem: &Problem) -> String {
    let measures = Vec::from_iter(problem.measures.iter().map(|measure| measure.name())).join(", ");
    let parts = [
        Some(format!("{}: {}", board.name(), problem.pair(board).name(board))),
        problem.max_moves.map(|most| format!("in at most {most} moves")),
        (!measures.is_empty()).then(|| format!("measuring {measures}")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(", ")
}
