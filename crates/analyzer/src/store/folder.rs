//! The folder in which a job, single problems or a survey keep their work. Only the names differ.
//!
//! ```text
//! job/facts/    solve/results/    survey/rows/      records
//! job/scratch/  solve/scratch/    survey/boards/    checkpoints of unfinished work
//! job/locks/    solve/locks/      survey/locks/     empty files, locked by the process that is at work on each
//! ```

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, OnceLock},
    time::Duration,
};

use super::{
    lock::{Access, Lock},
    scratch::Scratch,
};
use crate::runtime::{Control, Error, Event, is_unsupported, lock};

/// Results that come within this time share one record, so that syncing does not dominate.
pub(crate) const BATCH: Duration = Duration::from_secs(1);
/// How often a process that waits for another looks again.
pub(crate) const POLL: Duration = Duration::from_millis(50);

/// Every run shares this lock, so whoever holds it alone may tidy up.
const PRESENCE: &str = "folder";
/// Guards the files that are replaced.
const WRITING: &str = "writing";
/// The files that are replaced. The last two are where earlier releases prepared some.
const REPLACED: [&str; 6] = ["analysis.json", "survey.jsonl", "board", "plan", "analysis.new", "survey.new"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FolderKind {
    Job,
    Solve,
    Survey,
}

#[derive(Debug)]
pub(crate) struct Folder {
    pub kind: FolderKind,
    /// What the user named.
    pub root: PathBuf,
    /// The part of it that is pegsol's own.
    pub work: PathBuf,
    pub records: PathBuf,
    pub scratch: PathBuf,
    locks: PathBuf,
    presence: Mutex<Lock>,
    /// Whether locks keep out the processes of every machine. If not, another may be at any work, so nothing is shared
    /// but records, and nothing is removed.
    is_guarded: OnceLock<bool>,
}

impl Folder {
    pub fn new(path: &Path, kind: FolderKind) -> Self {
        let [work, records, scratch] = match kind {
            FolderKind::Job => ["job", "facts", "scratch"],
            FolderKind::Solve => ["solve", "results", "scratch"],
            FolderKind::Survey => ["survey", "rows", "boards"],
        };
        let root = if path.as_os_str().is_empty() { ".".into() } else { path.to_owned() };
        let work = root.join(work);
        let [records, scratch, locks] = [records, scratch, "locks"].map(|name| work.join(name));
        Self { kind, root, work, records, scratch, locks, presence: Mutex::default(), is_guarded: OnceLock::new() }
    }

    /// Whether a run has begun here.
    pub fn exists(&self) -> bool {
        self.locks.is_dir()
            || self.kind != FolderKind::Survey && self.records.is_dir()
            || self.work.join("plan").is_file()
    }

    /// Refuses a file, and a folder whose place for the work holds somebody's other files. This writes nothing.
    pub fn check(&self) -> Result<(), Error> {
        if self.root.is_file() {
            return Err(Error::Folder(format!("{} is a file; name a folder", self.root.display())));
        }
        let is_ours = |(name, path): &(String, PathBuf)| {
            name.starts_with('.') || REPLACED.contains(&&**name) || *path == self.records || *path == self.locks
        };
        match entries(&self.work)?.into_iter().find(|entry| !is_ours(entry)) {
            Some((_, path)) if !self.exists() => Err(Error::Folder(format!(
                "pegsol keeps its work in {}, but that holds other files, such as {}; choose another folder",
                self.work.display(),
                path.display()
            ))),
            _ => Ok(()),
        }
    }

    /// Creates the folder, checks that it can be written, and marks this process as present.
    pub fn enter(&self, control: &Control) -> Result<(), Error> {
        fs::create_dir_all(&self.root)
            .and_then(|()| tempfile::tempfile_in(&self.root))
            .map_err(Error::at(&self.root))?;
        for path in [&self.locks, &self.records] {
            fs::create_dir_all(path).map_err(Error::at(path))?;
        }
        let path = self.locks.join(PRESENCE);
        let presence = Lock::wait(&path, Access::Shared)?;
        let _ = self.is_guarded.set(presence.guards(&path)?);
        *lock(&self.presence) = presence;
        let lacks = |what| control.report(Event::Notice(&format!("the file system of {} {what}", self.root.display())));
        if !(sync(&self.work)? && sync(&self.root)?) {
            lacks("cannot sync a folder, so a power cut may lose the latest results");
        }
        if !self.is_guarded() {
            lacks(
                "does not support locks between machines, so runs that share it may repeat each other's work; give each a --shard",
            );
        }
        Ok(())
    }

    fn is_guarded(&self) -> bool {
        self.is_guarded.get() == Some(&true)
    }

    /// Waits for the right to replace a file, which is never held for long.
    pub fn lock_for_writing(&self) -> Result<Lock, Error> {
        Lock::wait(&self.locks.join(WRITING), Access::Exclusive)
    }

    /// `None` if another process holds the lock on the work called `name`.
    pub fn try_lock(&self, name: &str, access: Access) -> Result<Option<Lock>, Error> {
        Lock::try_take(&self.locks.join(name), access)
    }

    /// The names of the work that processes are at. This writes nothing.
    pub fn locked(&self) -> Result<Vec<String>, Error> {
        let held = entries(&self.locks)?.into_iter().filter(|(name, _)| name != PRESENCE && name != WRITING);
        Ok(held.filter(|(_, path)| Lock::is_held(path)).map(|(name, _)| name).collect())
    }

    /// The place for the checkpoints called `name`. The caller holds the lock on that work.
    pub fn claim(&self, name: &str) -> Result<Scratch, Error> {
        Scratch::claim(self.scratch.join(name), self.is_guarded())
    }

    /// Removes a file or a folder that no process can need. What cannot be removed is only wasted space.
    pub fn discard(&self, path: &Path) {
        if self.is_guarded() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
    }

    /// If no other process is present, removes temporary files, locks, and the scratch data that `stale` then names.
    pub fn leave(&self, stale: impl FnOnce() -> Result<Vec<PathBuf>, Error>) -> Result<(), Error> {
        *lock(&self.presence) = Lock::default();
        let Some(_alone) = self.try_lock(PRESENCE, Access::Exclusive)?.filter(|_| self.is_guarded()) else {
            return Ok(());
        };
        let files = [&self.root, &self.work, &self.records].map(|folder| entries(folder).unwrap_or_default());
        let temporary = files.into_iter().flatten().filter(|(name, _)| is_temporary(name));
        let locks = entries(&self.locks)?.into_iter().filter(|(name, _)| name != PRESENCE);
        let prepared = REPLACED[4..].iter().map(|name| self.work.join(name));
        let unneeded = temporary.chain(locks).map(|(_, path)| path).chain(prepared).chain(stale()?);
        unneeded.for_each(|path| self.discard(&path));
        for (_, path) in entries(&self.scratch)?.into_iter().chain([(String::new(), self.scratch.clone())]) {
            // This removes only those that are empty.
            let _ = fs::remove_dir(path);
        }
        Ok(())
    }

    /// The bytes in its checkpoints.
    pub fn scratch_bytes(&self) -> u64 {
        size(&self.scratch)
    }
}

/// Whether an interrupted write of a record or of a replaced file left this name: `.NAME.XXXXXX`.
fn is_temporary(name: &str) -> bool {
    let Some((name, end)) = name.strip_prefix('.').and_then(|name| name.rsplit_once('.')) else { return false };
    let is_record = name.len() > 16 && name.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    end.len() == 6 && (is_record || REPLACED.contains(&name))
}

/// Makes the names in a folder survive a power cut. False if its file system cannot.
fn sync(folder: &Path) -> Result<bool, Error> {
    match fs::File::open(folder).and_then(|folder| folder.sync_all()) {
        Ok(()) => Ok(true),
        Err(error) if is_unsupported(&error) || !cfg!(unix) => Ok(false),
        Err(error) => Err(Error::at(folder)(error)),
    }
}

/// The bytes under `path`. Files may vanish on the way.
fn size(path: &Path) -> u64 {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => entries(path).into_iter().flatten().map(|(_, path)| size(&path)).sum(),
        Ok(found) => found.len(),
        Err(_) => 0,
    }
}

/// The names and paths in a folder, sorted. A missing folder is empty.
pub(crate) fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>, Error> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        other => other.map_err(Error::at(folder))?,
    };
    let named =
        listing.map(|entry| entry.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path())));
    let mut entries: Vec<_> = named.collect::<Result<_, _>>().map_err(Error::at(folder))?;
    entries.sort();
    Ok(entries)
}
