//! The facts of a run, kept in step with its folder if it has one.

use std::{mem, path::Path, time::Instant};

use pegsol_core::{Board, Position};

use super::{
    folder::BATCH,
    journal::{Journal, PageReader, key},
    lock::{Access, Lock},
    page::{Asked, Page},
    scratch::Scratch,
};
use crate::{
    facts::{Contradiction, Fact, Facts},
    model::{Pair, Problem, Scope, start_name},
    runtime::{Control, Error},
};

/// A single problem of up to this many pegs is quicker to do again than to lock, or to save checkpoints for.
const UNSHARED_PEGS: u32 = 18;

/// A piece of work that only one process may do at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Work {
    /// The verdict of a pair and of its reversal.
    Verdict(Pair),
    /// The census of a start, or a step of a search from it.
    Census(Position),
    /// The steps of a single problem's search that fall to a shard, but for the first.
    Beams(usize),
    /// The fewest pegs of every start that needs a search for them.
    Fewest,
}

impl Work {
    pub fn describe(self, board: &Board) -> String {
        match self {
            Self::Verdict(pair) => format!("verdict of {}", pair.name(board)),
            Self::Census(vacant) => format!("census of {}", start_name(board, vacant)),
            Self::Beams(shard) => format!("beams of shard {}", shard + 1),
            Self::Fewest => "fewest pegs".to_owned(),
        }
    }
}

/// What some checkpoints are for.
#[derive(Clone, Copy)]
pub(crate) enum Checkpoints {
    Verdict(Pair),
    /// Of the search with windows, which comes before those.
    Windows(Pair),
    /// Of a lower bound on the moves.
    Proof(Pair),
    /// `asked` is a hash of all that a job wants of the start.
    Census {
        vacant: Position,
        asked: u32,
        has_shortest: bool,
    },
}

/// A name for some holes that is short enough for a file. Names that a user chose never reach a path.
pub(crate) fn file_stem(board: &Board, holes: Position) -> String {
    if holes.len() <= 8 && board.grid().is_lattice() {
        start_name(board, holes)
    } else {
        format!("0x{:x}", holes.bits())
    }
}

/// The name of the one lock on all the work of a single problem.
pub(crate) fn problem_lock(board: &Board, problem: &Problem) -> String {
    format!("{:032x}", key(board, problem))
}

fn pair_stem(board: &Board, pair: Pair) -> String {
    let finish = pair.finish().map_or(Position::EMPTY, Position::from);
    format!("{}-{}", file_stem(board, pair.vacant), file_stem(board, finish))
}

pub(crate) struct Ledger<'a> {
    pub facts: Facts,
    scope: Option<Scope>,
    asked: Asked,
    journal: Option<&'a Journal>,
    /// Whether the folder says what this run asks.
    is_recorded: bool,
    unsaved: Vec<Fact>,
    saved: Instant,
}

impl<'a> Ledger<'a> {
    /// Adds to `facts` what the folder has. That of a single problem must have been read. This writes nothing.
    pub fn new(facts: Facts, asked: Asked, journal: Option<&'a Journal>) -> Result<Self, Error> {
        let scope = if let Asked::Job(scope) = &asked { Some(scope.clone()) } else { None };
        let (unsaved, saved) = (Vec::new(), Instant::now());
        let mut ledger = Self { facts, scope, asked, journal, is_recorded: false, unsaved, saved };
        ledger.read(ledger.scope.is_some()).map(|()| ledger)
    }

    pub fn is_of_a_job(&self) -> bool {
        self.scope.is_some()
    }

    /// This job's request and every one in the folder.
    pub fn scope(&self) -> &Scope {
        self.scope.as_ref().expect("only a job asks for its scope")
    }

    pub fn journal(&self) -> Option<&'a Journal> {
        self.journal
    }

    /// Takes in what other processes have saved.
    pub fn refresh(&mut self, control: &Control) -> Result<(), Error> {
        let Some(journal) = self.shared() else { return Ok(()) };
        self.read(true)?;
        journal.mend(control)
    }

    fn read(&mut self, looks_for_news: bool) -> Result<(), Error> {
        let Some(journal) = self.journal else { return Ok(()) };
        let (board, asked) = (self.facts.board.clone(), self.asked.clone());
        read_pages(journal, (&board, &asked), looks_for_news, &mut |record, page| self.take_in(record, page))
    }

    /// Adds the facts of a page from the file at `source`, which is saved already.
    pub fn take_in(&mut self, source: &Path, page: Page) -> Result<(), Error> {
        if page.board != self.facts.board {
            return Err(Error::other_board(source, &page.board, &self.facts.board));
        }
        self.is_recorded |= page.asked == self.asked;
        if let (Some(scope), Asked::Job(more)) = (&mut self.scope, &page.asked) {
            scope.join(more);
        }
        let add = |fact: Fact| self.facts.add(fact.clone()).map_err(|clash| self.blame(&fact, Some(source), clash));
        page.facts.into_iter().try_for_each(add)
    }

    /// Adds a fact, which [`save`](Self::save) will write.
    pub fn learn(&mut self, fact: Fact) -> Result<(), Error> {
        self.unsaved.extend(self.journal.map(|_| fact.clone()));
        self.facts.add(fact).map_err(|clash| match self.unsaved.last() {
            Some(fact) => self.blame(fact, None, clash),
            None => Error::Internal(format!("two results of this run contradict each other: {}", clash.0)),
        })
    }

    /// Saves what has been learned, and what this run asks.
    pub fn save(&mut self) -> Result<(), Error> {
        if let Some(journal) = self.journal.filter(|_| !self.unsaved.is_empty() || !self.is_recorded) {
            let page = Page {
                board: self.facts.board.clone(),
                asked: self.asked.clone(),
                facts: mem::take(&mut self.unsaved),
            };
            journal.add(&page, self.is_due())?;
            (self.is_recorded, self.saved) = (true, Instant::now());
        }
        Ok(())
    }

    pub fn save_if_due(&mut self) -> Result<(), Error> {
        if self.is_due() { self.save() } else { Ok(()) }
    }

    /// Whether what it has learned since the last save took long enough to be worth a record.
    pub fn is_due(&self) -> bool {
        self.saved.elapsed() >= BATCH
    }

    /// The journal, if other processes must be kept from this work.
    fn shared(&self) -> Option<&'a Journal> {
        self.journal.filter(|_| !matches!(self.asked, Asked::Problem(problem) if problem.start.len() <= UNSHARED_PEGS))
    }

    /// `None` if another process is doing `work`. One may also have just finished it, so
    /// [`refresh`](Self::refresh) comes next.
    pub fn try_lock(&self, work: Work) -> Result<Option<Lock>, Error> {
        self.shared()
            .map_or(Ok(Some(Lock::default())), |it| it.folder.try_lock(&self.lock_name(work), Access::Exclusive))
    }

    pub fn lock_name(&self, work: Work) -> String {
        let board = &self.facts.board;
        match (&self.asked, work) {
            (Asked::Problem(problem), Work::Beams(shard)) => format!("{}.{shard}", problem_lock(board, problem)),
            (Asked::Problem(problem), _) => problem_lock(board, problem),
            (_, Work::Beams(shard)) => format!("beams.{shard}"),
            (_, Work::Verdict(pair)) => pair_stem(board, pair.undirected(board)),
            (_, Work::Census(vacant)) => format!("{}-census", file_stem(board, vacant)),
            (_, Work::Fewest) => "fewest".to_owned(),
        }
    }

    /// The place for some checkpoints, if they are kept. The caller holds the lock on their work.
    pub fn scratch(&self, checkpoints: Checkpoints) -> Result<Option<Scratch>, Error> {
        self.shared().map(|journal| journal.folder.claim(&self.scratch_name(checkpoints))).transpose()
    }

    /// Removes checkpoints that no process can need.
    pub fn discard(&self, checkpoints: Checkpoints) {
        self.shared().inspect(|it| it.folder.discard(&it.folder.scratch.join(self.scratch_name(checkpoints))));
    }

    pub fn has_scratch(&self, checkpoints: Checkpoints) -> bool {
        self.shared().is_some_and(|journal| journal.folder.scratch.join(self.scratch_name(checkpoints)).exists())
    }

    /// Stored folders depend on these names.
    fn scratch_name(&self, checkpoints: Checkpoints) -> String {
        let board = &self.facts.board;
        let (problem, name) = match (&self.asked, checkpoints) {
            (Asked::Job(_), Checkpoints::Verdict(pair)) => return pair_stem(board, pair),
            (Asked::Job(_), Checkpoints::Proof(pair)) => return format!("{}-proof", pair_stem(board, pair)),
            (Asked::Job(_), Checkpoints::Windows(pair)) => return format!("{}-windows", pair_stem(board, pair)),
            (Asked::Problem(problem), Checkpoints::Windows(_)) => (problem, "windows"),
            (Asked::Problem(problem), Checkpoints::Proof(_)) => (problem, "proof"),
            (Asked::Job(_), Checkpoints::Census { vacant, asked, .. }) => {
                return format!("{}-census-{asked:08x}", file_stem(board, vacant));
            }
            (Asked::Problem(problem), Checkpoints::Verdict(_)) => (problem, "verdict"),
            (Asked::Problem(problem), Checkpoints::Census { has_shortest: true, .. }) => (problem, "shortest"),
            (Asked::Problem(problem), Checkpoints::Census { .. }) => (problem, "measures"),
        };
        format!("{}/{name}", problem_lock(board, problem))
    }

    /// The error for a `fact`, from a file or else from this run, that contradicts the others. It names both sides.
    fn blame(&self, fact: &Fact, source: Option<&Path>, Contradiction(what): Contradiction) -> Error {
        let mut other = None;
        if let Some(Journal { folder, .. }) = self.journal {
            let (board, afresh) = (&self.facts.board, Journal::new(&folder.root, folder.kind));
            let _ = read_pages(&afresh, (board, &self.asked), true, &mut |record, page| {
                let mut facts = Facts::new(board);
                if page.facts.into_iter().chain([fact.clone()]).any(|fact| facts.add(fact).is_err()) {
                    other.get_or_insert_with(|| record.to_owned());
                }
                Ok(())
            });
        }
        let sources =
            [other.as_deref(), source].map(|path| path.map_or("this run".into(), |it| it.display().to_string()));
        Error::Contradiction { sources, what }
    }
}

fn read_pages(
    journal: &Journal,
    (board, asked): (&Board, &Asked),
    looks_for_news: bool,
    take: PageReader,
) -> Result<(), Error> {
    if looks_for_news {
        journal.read_news(take)?;
    }
    if let Asked::Problem(problem) = asked { journal.recall(board, problem, take) } else { Ok(()) }
}
