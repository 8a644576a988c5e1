//! The records of a folder's facts: which have been read, and what waits to be written.
//!
//! A record is written once, and named by its content, so processes never write different ones to one name. A job's
//! record is one page. Single problems share records, and their pages wait as text until their problem is asked.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Instant,
};

use pegsol_core::Board;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_128;

use super::{
    folder::{BATCH, Folder, FolderKind, entries},
    page::{Asked, Page, StoredPage, names},
    solved_v1::SolvedV1,
};
use crate::{
    model::{BoardInfo, Extensions, GoalInfo, Problem},
    runtime::{
        Control, Error, Event, lock,
        record::{Format, Found},
    },
};

const FACTS: Format = Format { kind: "facts", version: Extensions::VERSION };
const SOLVED: Format = Format { kind: "solved", version: 2 };

/// Takes a page, and the record that it is from.
pub(super) type PageReader<'a> = &'a mut dyn FnMut(&Path, Page) -> Result<(), Error>;

/// A folder and its records. Share it among threads.
#[derive(Debug)]
pub(crate) struct Journal {
    pub folder: Folder,
    state: Mutex<JournalState>,
}

#[derive(Debug, Default)]
struct JournalState {
    read: FxHashSet<PathBuf>,
    /// Records that failed their checksums and have not been dealt with.
    damaged: Vec<PathBuf>,
    /// Sound records that this release cannot use. They are kept.
    unfamiliar: Vec<PathBuf>,
    /// The pages of single problems, by [`key`].
    waiting: FxHashMap<u128, Vec<WaitingPage>>,
    unsaved: Vec<String>,
    saved: Option<Instant>,
}

#[derive(Clone, Debug)]
struct WaitingPage {
    record: Arc<Path>,
    version: u32,
    json: Box<RawValue>,
}

/// What the pages and the checkpoints of a problem are found by. A hole and a number of pegs may share one,
/// so each of those says what its goal is.
pub(super) fn key(board: &Board, problem: &Problem) -> u128 {
    key_of(&board.into(), &names(board, problem.start), &GoalInfo::new(board, problem.goal))
}

fn key_of(board: &BoardInfo, pegs: &str, goal: &GoalInfo) -> u128 {
    xxh3_128(format!("{} {pegs} {}", board.shape(), goal.word()).as_bytes())
}

impl Journal {
    /// This reads and writes nothing.
    pub fn new(path: &Path, kind: FolderKind) -> Self {
        Self { folder: Folder::new(path, kind), state: Mutex::default() }
    }

    /// The folder's records, in a fixed order.
    pub fn records(&self) -> Result<Vec<PathBuf>, Error> {
        let is_hash = |name: &str| name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        Ok(entries(&self.folder.records)?.into_iter().filter(|(name, _)| is_hash(name)).map(|(_, path)| path).collect())
    }

    /// Reads the records that are new, and gives `take` those of a job. This writes nothing.
    pub fn read_news(&self, take: PageReader) -> Result<(), Error> {
        for path in self.records()? {
            let mut state = lock(&self.state);
            if !state.read.insert(path.clone()) {
                continue;
            }
            match self.read_record(&path)? {
                Found::Intact(Content::Job(page)) => {
                    drop(state);
                    take(&path, page)?;
                }
                Found::Intact(Content::Problems(pages)) => {
                    pages.into_iter().for_each(|(key, page)| state.waiting.entry(key).or_default().push(page));
                }
                Found::Damaged => state.damaged.push(path),
                Found::Unfamiliar => state.unfamiliar.push(path),
                Found::Missing => {}
            }
        }
        Ok(())
    }

    /// The first of a job's pages that can be read.
    pub fn first_page(&self) -> Result<Option<Page>, Error> {
        for path in self.records()? {
            if let Found::Intact(Content::Job(page)) = self.read_record(&path)? {
                return Ok(Some(page));
            }
        }
        Ok(None)
    }

    fn read_record(&self, path: &Path) -> Result<Found<Content>, Error> {
        if self.folder.kind == FolderKind::Job {
            return FACTS.read(path, |version, payload| {
                let page: StoredPage = serde_json::from_slice(payload).ok()?;
                let board = page.board.to_board().ok().filter(|_| page.extensions.are_known(version.into()))?;
                page.checked(board).filter(|page| matches!(page.asked, Asked::Job(_))).map(Content::Job)
            });
        }
        SOLVED.read(path, |version, payload| {
            let record: Arc<Path> = path.into();
            let with_key = |json: Box<RawValue>| {
                let key = if version < 2 {
                    xxh3_128(serde_json::from_str::<SolvedV1>(json.get()).ok()?.problem.as_bytes())
                } else {
                    let StoredPage { board, problem, .. } = serde_json::from_str(json.get()).ok()?;
                    problem.map(|problem| key_of(&board, &problem.pegs, &problem.goal))?
                };
                Some((key, WaitingPage { record: Arc::clone(&record), version, json }))
            };
            serde_json::from_slice::<Vec<_>>(payload)
                .ok()?
                .into_iter()
                .map(with_key)
                .collect::<Option<_>>()
                .map(Content::Problems)
        })
    }

    /// Gives `take` each page that has been read for the start and goal of `problem`, unless its evidence fails.
    pub fn recall(&self, board: &Board, problem: &Problem, take: PageReader) -> Result<(), Error> {
        let key = key(board, problem);
        let pages = lock(&self.state).waiting.get(&key).cloned().unwrap_or_default();
        pages.iter().try_for_each(|it| it.checked(board, problem).map_or(Ok(()), |page| take(&it.record, page)))
    }

    /// Gives `visit` what each page that has been read is about.
    pub fn for_each_problem(&self, visit: &mut dyn FnMut(Topic)) {
        let mut pages = Vec::from_iter(lock(&self.state).waiting.clone());
        pages.sort_unstable_by_key(|&(key, _)| key);
        for page in pages.iter().flat_map(|(_, pages)| pages) {
            let json = page.json.get();
            let checked = if page.version < 2 {
                let named = serde_json::from_str(json).ok().as_ref().and_then(SolvedV1::named);
                named.map(|(board, problem)| page.checked(&board, &problem))
            } else {
                let stored = serde_json::from_str::<StoredPage>(json).ok();
                Some(stored.and_then(|stored| stored.board.to_board().ok().and_then(|board| stored.checked(board))))
            };
            visit(match checked {
                Some(Some(Page { board, asked: Asked::Problem(problem), .. })) => Topic::Problem(board, problem),
                Some(_) => Topic::Unsound(&page.record),
                None => Topic::Unnamed,
            });
        }
    }

    /// The damaged records, and the unfamiliar ones.
    pub fn unread(&self) -> [Vec<PathBuf>; 2] {
        let state = lock(&self.state);
        [state.damaged.clone(), state.unfamiliar.clone()]
    }

    /// Creates the folder, marks this process as present, and names the records that it cannot use.
    pub fn enter(&self, control: &Control) -> Result<(), Error> {
        self.folder.enter(control)?;
        for path in &lock(&self.state).unfamiliar {
            control
                .report(Event::Notice(&format!("{} holds what this release cannot use; it is kept", path.display())));
        }
        self.mend(control)
    }

    /// Names and removes the damaged records that have been met.
    pub fn mend(&self, control: &Control) -> Result<(), Error> {
        let state = &mut *lock(&self.state);
        for path in state.damaged.drain(..) {
            control.report(Event::Notice(&format!("{} is damaged; what it held will be recomputed", path.display())));
            state.read.remove(&path);
            // Another process may have put the same facts back under the same name by now.
            if matches!(self.read_record(&path)?, Found::Damaged) {
                let _ = fs::remove_file(&path);
            }
        }
        Ok(())
    }

    /// Saves a page. That of a single problem waits up to a [`BATCH`] for others, unless it `is_urgent`.
    pub fn add(&self, page: &Page, is_urgent: bool) -> Result<(), Error> {
        let page = StoredPage::new(page);
        let json = serde_json::to_string(&page).expect("records have only string keys");
        let mut state = lock(&self.state);
        if self.folder.kind == FolderKind::Job {
            return self.write(Format { version: page.extensions.version(), ..FACTS }, &(json + "\n"), &mut state);
        }
        state.unsaved.push(json);
        let is_due = is_urgent || state.saved.is_none_or(|saved| saved.elapsed() >= BATCH);
        drop(state);
        if is_due { self.flush() } else { Ok(()) }
    }

    /// Writes the pages that wait.
    pub fn flush(&self) -> Result<(), Error> {
        let mut state = lock(&self.state);
        if !state.unsaved.is_empty() {
            self.write(SOLVED, &format!("[{}]\n", state.unsaved.join(",")), &mut state)?;
            (state.unsaved, state.saved) = (Vec::new(), Some(Instant::now()));
        }
        Ok(())
    }

    fn write(&self, format: Format, payload: &str, state: &mut JournalState) -> Result<(), Error> {
        let path = self.folder.records.join(format!("{:032x}", xxh3_128(payload.as_bytes())));
        if !state.read.contains(&path) {
            format.write(&path, payload.as_bytes())?;
            state.read.insert(path);
        }
        Ok(())
    }
}

/// What the page of a single problem is about.
pub(crate) enum Topic<'a> {
    Problem(Board, Problem),
    /// It is of version 1 and for a graph, and does not say which.
    Unnamed,
    /// It does not hold, and is in this record.
    Unsound(&'a Path),
}

enum Content {
    Job(Page),
    Problems(Vec<(u128, WaitingPage)>),
}

impl WaitingPage {
    /// `problem` has its key.
    fn checked(&self, board: &Board, problem: &Problem) -> Option<Page> {
        if self.version < 2 {
            serde_json::from_str::<SolvedV1>(self.json.get()).ok()?.checked(board, problem)
        } else {
            serde_json::from_str::<StoredPage>(self.json.get()).ok()?.checked(board.clone())
        }
    }
}
