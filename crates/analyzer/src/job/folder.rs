//! What a job keeps beside its records: which board the folder is for, and `analysis.json`.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use pegsol_core::Board;

use crate::{
    facts::Facts,
    model::{BoardInfo, Extensions, Scope},
    results::{Analysis, ResultError, audit},
    runtime::{
        Control, Error, Event, OutputFile,
        record::{Format, Found},
    },
    store::{Asked, FolderKind, Journal, Ledger, Page},
};

/// A release that changes the folder's layout must raise this version, which is checked first.
const BOARD: Format = Format { kind: "board", version: Extensions::VERSION };

/// The folder of a job.
pub(crate) struct JobFolder {
    pub journal: Journal,
}

/// A job's folder as it was read.
pub(crate) struct Inspected<'a> {
    pub ledger: Ledger<'a>,
    /// The results of an `analysis.json` that has no records beside it. The ledger has them too.
    pub bare: Option<Page>,
}

impl JobFolder {
    pub fn new(path: &Path) -> Self {
        Self { journal: Journal::new(path, FolderKind::Job) }
    }

    pub fn analysis_path(&self) -> PathBuf {
        self.journal.folder.root.join("analysis.json")
    }

    pub fn board_path(&self) -> PathBuf {
        self.journal.folder.work.join("board")
    }

    /// Reads the folder for a run that asks for `scope`, and refuses one of another board or a newer format. This writes nothing.
    pub fn inspect(&self, scope: Scope) -> Result<Inspected<'_>, Error> {
        let (board, path) = (scope.board().clone(), self.analysis_path());
        self.journal.folder.check()?;
        self.read_board(&board)?;
        let is_bare = self.journal.records()?.is_empty();
        let mut ledger = Ledger::new(Facts::new(&board), Asked::Job(scope), Some(&self.journal))?;
        let (true, Found::Intact(analysis)) = (is_bare, self.read_analysis(Some(&board))?) else {
            return Ok(Inspected { ledger, bare: None });
        };
        audit(&analysis).refuse_faults(&path.display().to_string())?;
        // The entries of a set of images add up to one fact.
        let mut facts = Facts::new(&board);
        analysis.facts().try_for_each(|fact| facts.add(fact)).map_err(|it| Error::Internal(it.0))?;
        let page = Page { board, asked: Asked::Job(analysis.scope()?), facts: facts.without_limits().to_vec() };
        ledger.take_in(&path, page.clone())?;
        Ok(Inspected { ledger, bare: Some(page) })
    }

    /// [`inspect`](Self::inspect) for whatever the folder was asked. `None` if that cannot be read.
    pub fn inspect_any(&self) -> Result<Option<Inspected<'_>>, Error> {
        let scope = match (self.journal.first_page()?, self.read_analysis(None)?) {
            (Some(Page { asked: Asked::Job(scope), .. }), _) => scope,
            (_, Found::Intact(analysis)) => analysis.scope()?,
            _ => return Ok(None),
        };
        self.inspect(scope).map(Some)
    }

    /// Opens the folder for work, and records in it what was `inspected` and asked.
    pub fn enter<'a>(&self, inspected: Inspected<'a>, control: &Control) -> Result<Ledger<'a>, Error> {
        let (Inspected { mut ledger, bare }, notice) = (inspected, |text: String| control.report(Event::Notice(&text)));
        self.journal.enter(control)?;
        let _writing = self.journal.folder.lock_for_writing()?;
        // Another process may have claimed the folder since it was inspected.
        let (board, path) = (&ledger.facts.board, self.board_path());
        let found = self.read_board(board)?;
        if found == Found::Damaged {
            notice(format!("{} is damaged; it is written again", path.display()));
        }
        if found != Found::Intact(()) {
            let payload = serde_json::to_string(&BoardInfo::from(board)).expect("a board has only string keys") + "\n";
            Format { version: Extensions::default().with_board(board).version(), ..BOARD }
                .write(&path, payload.as_bytes())?;
        }
        if let Some(page) = bare {
            self.journal.add(&page, true)?;
            notice(format!(
                "the results in {} are taken up, and the run goes on from them",
                self.analysis_path().display()
            ));
        }
        ledger.refresh(control)?;
        ledger.save().map(|()| ledger)
    }

    /// Refuses the folder if it is for another board than this one.
    pub fn read_board(&self, board: &Board) -> Result<Found<()>, Error> {
        let path = self.board_path();
        match BOARD.read(&path, |_, payload| serde_json::from_slice::<BoardInfo>(payload).ok()?.to_board().ok())? {
            Found::Intact(found) if found == *board => Ok(Found::Intact(())),
            Found::Intact(found) => Err(Error::other_board(&path, &found, board)),
            Found::Unfamiliar => Err(Error::unfamiliar(&path)),
            Found::Missing => Ok(Found::Missing),
            Found::Damaged => Ok(Found::Damaged),
        }
    }

    /// Reads `analysis.json`, and refuses one of a newer format or of another `board`.
    pub fn read_analysis(&self, board: Option<&Board>) -> Result<Found<Analysis>, Error> {
        let path = self.analysis_path();
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Found::Missing),
            other => other.map_err(Error::at(&path))?,
        };
        match (Analysis::from_json(&bytes), board) {
            (Ok(found), Some(board)) if found.board != *board => Err(Error::other_board(&path, &found.board, board)),
            (Ok(analysis), _) => Ok(Found::Intact(analysis)),
            (Err(error @ ResultError::Newer(_)), _) => {
                Err(Error::Folder(format!("{}: {error} or choose another folder", path.display())))
            }
            (Err(_), _) => Ok(Found::Damaged),
        }
    }

    /// Replaces `analysis.json`, and loses nothing that the `previous` one had. The caller has held the writing lock since
    /// it read that.
    pub fn publish(&self, analysis: &Analysis, previous: &Found<Analysis>, control: &Control) -> Result<(), Error> {
        let path = self.analysis_path();
        let worth_keeping = match previous {
            Found::Damaged => Some("is damaged or is not an analysis"),
            Found::Intact(old) if !analysis.implies(old) => Some("has results that the job folder lacks"),
            _ => None,
        };
        if let Some(why) = worth_keeping {
            let mut backups = (1u64..).map(|number| path.with_extension(format!("{number}.json")));
            let backup = backups.find(|backup| backup.symlink_metadata().is_err()).expect("some number is free");
            fs::read(&path).and_then(|old| OutputFile::write_whole(&backup, &[&old])).map_err(Error::at(&backup))?;
            control.report(Event::Notice(&format!("{} {why}; it is kept as {}", path.display(), backup.display())));
        }
        OutputFile::write_whole(&path, &[analysis.to_json().as_bytes(), b"\n"]).map_err(Error::at(&path))
    }
}
