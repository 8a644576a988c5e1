//! The numbered files of a checkpoint, of which only a few are open at once.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread,
};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

use crate::runtime::{Error, lock};

const HEADER: &[u8] = b"pegsol-layer 1\n";

/// Enough for the layers that a pass reads at once, and few enough that a whole job runs on 64 descriptors.
const MOST_OPEN: usize = 20;

/// A folder of layer files.
pub(super) struct LayerFolder {
    pub path: PathBuf,
    /// The open files by number, the one used longest ago first.
    open: Mutex<Vec<(u32, Arc<RandomAccessFile>)>>,
}

impl LayerFolder {
    pub fn new(path: PathBuf) -> Arc<Self> {
        Arc::new(Self { path, open: Mutex::default() })
    }

    pub fn file_path(&self, number: u32) -> PathBuf {
        self.path.join(format!("{number}.layer"))
    }

    /// The file `number`. If it is not open, another is closed and `open` is called.
    fn get(&self, number: u32, open: impl FnOnce() -> io::Result<File>) -> io::Result<Arc<RandomAccessFile>> {
        loop {
            let mut files = lock(&self.open);
            let file = if let Some(at) = files.iter().position(|file| file.0 == number) {
                files.remove(at).1
            } else {
                if files.len() == MOST_OPEN {
                    let Some(idle) = files.iter().position(|file| Arc::strong_count(&file.1) == 1) else {
                        // Other threads are using them all, each for one read or write.
                        drop(files);
                        thread::yield_now();
                        continue;
                    };
                    files.remove(idle);
                }
                Arc::new(RandomAccessFile::try_new(open()?)?)
            };
            files.push((number, Arc::clone(&file)));
            return Ok(file);
        }
    }
}

/// A file that is created when first written to, and removed when dropped unless a checkpoint names it.
pub(crate) struct LayerFile {
    folder: Arc<LayerFolder>,
    /// What a checkpoint calls it.
    pub number: u32,
    end: AtomicU64,
    exists: AtomicBool,
    /// Whether it was written to since it was last synced.
    dirty: AtomicBool,
    keep: AtomicBool,
}

impl LayerFile {
    pub(super) fn new(folder: &Arc<LayerFolder>, number: u32) -> Self {
        let (exists, dirty, keep) = Default::default();
        Self { folder: Arc::clone(folder), number, end: (HEADER.len() as u64).into(), exists, dirty, keep }
    }

    /// A file that a checkpoint names.
    pub(super) fn reopen(folder: &Arc<LayerFolder>, number: u32) -> Result<Self, Error> {
        let (file, mut header) = (Self::new(folder, number), [0; HEADER.len()]);
        file.exists.store(true, Relaxed);
        file.set_keep(true);
        file.read(0, &mut header)?;
        file.end.store(fs::metadata(file.path()).map_err(|error| file.failure(error))?.len(), Relaxed);
        if header == HEADER { Ok(file) } else { Err(damaged(&file.path())) }
    }

    pub fn path(&self) -> PathBuf {
        self.folder.file_path(self.number)
    }

    pub fn len(&self) -> u64 {
        self.end.load(Relaxed)
    }

    /// Says whether the checkpoint on disk names it.
    pub fn set_keep(&self, keep: bool) {
        self.keep.store(keep, Relaxed);
    }

    /// Returns the offset at which it wrote.
    pub fn append(&self, bytes: &[u8]) -> Result<u64, Error> {
        let offset = self.end.fetch_add(bytes.len() as u64, Relaxed);
        self.open().and_then(|file| (&*file).write_all_at(offset, bytes)).map_err(|error| self.failure(error))?;
        self.dirty.store(true, Relaxed);
        Ok(offset)
    }

    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Error> {
        self.open().and_then(|file| file.read_exact_at(offset, bytes)).map_err(|error| self.failure(error))
    }

    /// Makes all that was written survive a power cut.
    pub fn sync(&self) -> Result<(), Error> {
        if self.dirty.swap(false, Relaxed) {
            let file = File::options().write(true).open(self.path());
            file.and_then(|file| file.sync_data()).map_err(|error| self.failure(error))?;
        }
        Ok(())
    }

    fn open(&self) -> io::Result<Arc<RandomAccessFile>> {
        // The folder's lock is held meanwhile, so only one thread creates the file.
        self.folder.get(self.number, || {
            if self.exists.load(Relaxed) {
                return File::options().read(true).write(true).open(self.path());
            }
            fs::create_dir_all(&self.folder.path)?;
            let mut file = File::options().read(true).write(true).create(true).truncate(true).open(self.path())?;
            self.exists.store(true, Relaxed);
            file.write_all_at(0, HEADER)?;
            Ok(file)
        })
    }

    fn failure(&self, error: io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::UnexpectedEof | io::ErrorKind::NotFound if self.exists.load(Relaxed) => {
                damaged(&self.path())
            }
            _ => Error::at(self.path())(error),
        }
    }
}

impl Drop for LayerFile {
    fn drop(&mut self) {
        lock(&self.folder.open).retain(|file| file.0 != self.number);
        if self.exists.load(Relaxed) && !self.keep.load(Relaxed) {
            // If this fails, the file goes with its folder.
            let _ = fs::remove_file(self.path());
        }
    }
}

pub(super) fn damaged(path: &Path) -> Error {
    Error::at(path)(io::Error::new(io::ErrorKind::InvalidData, "it is missing, truncated or corrupt"))
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn a_thousand_files_share_a_few_descriptors() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = LayerFolder::new(temporary.path().join("census"));
        let files: Vec<_> = (0..1000).map(|number| LayerFile::new(&folder, number)).collect();
        for _ in 0..2 {
            files.par_iter().try_for_each(|file| file.append(&file.number.to_le_bytes()).map(drop)).unwrap();
        }
        for file in &files {
            let mut bytes = [0; 8];
            file.read(HEADER.len() as u64, &mut bytes).unwrap();
            assert_eq!(bytes[..], file.number.to_le_bytes().repeat(2));
        }
        assert_eq!(lock(&folder.open).len(), MOST_OPEN);
        drop(files);
        assert_eq!((lock(&folder.open).len(), fs::read_dir(&folder.path).unwrap().count()), (0, 0));
    }
}
