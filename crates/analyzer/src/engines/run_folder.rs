//! A search on disk: a folder with the file `runs`, and a record of what those [runs](super::runs) make up.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Instant,
};

use serde::{Serialize, de::DeserializeOwned};

use super::runs::RunFile;
use crate::runtime::{
    Control, Error, Halt,
    record::{Format, Found},
};

const RECORD: &str = "checkpoint";

#[derive(Clone)]
pub struct RunFolder {
    path: PathBuf,
    format: Format,
    saved: Instant,
}

impl RunFolder {
    /// The caller keeps other processes out. Nothing is written until there is something to save.
    pub fn new(path: &Path, format: Format) -> Self {
        Self { path: path.to_owned(), format, saved: Instant::now() }
    }

    /// The file of a folder or, without one, a temporary file.
    pub fn runs(folder: Option<&Self>, control: &Control) -> RunFile {
        RunFile::new(folder.map(|folder| folder.path.join("runs")), control)
    }

    pub fn is_due(&self, control: &Control) -> bool {
        self.saved.elapsed() >= control.save_every()
    }

    /// `None` if nothing is saved.
    pub fn read<T: DeserializeOwned>(&self, is_whole: impl FnOnce(&T) -> bool) -> Result<Option<T>, Error> {
        let path = self.path.join(RECORD);
        match self.format.read(&path, |_, bytes| serde_json::from_slice(bytes).ok().filter(is_whole))? {
            Found::Intact(saved) => Ok(Some(saved)),
            Found::Missing => Ok(None),
            Found::Damaged => Err(Error::damaged(&path)),
            Found::Unfamiliar => Err(Error::unfamiliar(&path)),
        }
    }

    /// The runs that the `record` names reach the disk before it does.
    pub fn write(&mut self, record: &impl Serialize, runs: &RunFile) -> Result<(), Error> {
        runs.sync()?;
        self.format.write(&self.path.join(RECORD), &serde_json::to_vec(record).expect("it has only string keys"))?;
        self.saved = Instant::now();
        Ok(())
    }

    /// What cannot be removed is only wasted space.
    pub fn remove(&self) {
        let _ = fs::remove_file(self.path.join(RECORD));
        let _ = fs::remove_dir_all(&self.path);
        let _ = self.path.parent().map(fs::remove_dir);
    }
}

/// Runs a `search` that resumes from `folder`. If that proves to be damaged, the search begins again.
pub fn resume_or_restart<T>(
    folder: Option<&RunFolder>,
    control: &Control,
    mut search: impl FnMut(Option<RunFolder>) -> Result<T, Halt>,
) -> Result<T, Halt> {
    match (search(folder.cloned()), folder) {
        (Err(Halt::Failed(Error::Io { path, cause })), Some(folder)) if cause.kind() == io::ErrorKind::InvalidData => {
            control.report_damage(&path);
            folder.remove();
            search(Some(folder.clone()))
        }
        (outcome, _) => outcome,
    }
}
