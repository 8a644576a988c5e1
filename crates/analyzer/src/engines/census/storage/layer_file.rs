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

use super::chunk_file::{ChunkFile, Extent};
use crate::runtime::{Error, Halt, lock};

const HEADER: &[u8] = b"pegsol-layer 1\n";

/// Enough for the layers that a pass reads at once, and few enough that a whole job runs on 64 descriptors.
const MOST_OPEN: usize = 20;

/// The open files of all the censuses in this process, the one used longest ago first.
static OPEN: Mutex<Vec<(u64, Arc<RandomAccessFile>)>> = Mutex::new(Vec::new());

/// The file with this `key`. If it is not open, another is closed and `open` is called.
fn open_file(key: u64, open: impl FnOnce() -> io::Result<File>) -> io::Result<Arc<RandomAccessFile>> {
    loop {
        let mut files = lock(&OPEN);
        let file = if let Some(at) = files.iter().position(|file| file.0 == key) {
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
        files.push((key, Arc::clone(&file)));
        return Ok(file);
    }
}

/// A file that is created when first written to, and removed when dropped unless a checkpoint names it.
pub(crate) struct LayerFile {
    folder: Arc<Path>,
    /// Tells it from every other in this process.
    key: u64,
    /// What a checkpoint calls it.
    pub number: u32,
    end: AtomicU64,
    exists: AtomicBool,
    /// Whether it was written to since it was last synced.
    dirty: AtomicBool,
    keep: AtomicBool,
}

impl LayerFile {
    pub(super) fn new(folder: &Arc<Path>, number: u32) -> Self {
        static KEYS: AtomicU64 = AtomicU64::new(0);
        let (key, end) = (KEYS.fetch_add(1, Relaxed), (HEADER.len() as u64).into());
        let (exists, dirty, keep) = Default::default();
        Self { folder: Arc::clone(folder), key, number, end, exists, dirty, keep }
    }

    /// A file that a checkpoint names.
    pub(super) fn reopen(folder: &Arc<Path>, number: u32) -> Result<Self, Halt> {
        let (file, mut header) = (Self::new(folder, number), [0; HEADER.len()]);
        file.exists.store(true, Relaxed);
        file.set_keep(true);
        file.read_bytes(0, &mut header)?;
        file.end.store(fs::metadata(file.path()).map_err(|error| file.failure(error))?.len(), Relaxed);
        if header == HEADER { Ok(file) } else { Err(Error::damaged(&file.path()).into()) }
    }

    /// Checks that an extent from a checkpoint holds its chunk.
    pub fn verify(&self, extent: Extent, label: u64) -> Result<(), Halt> {
        if !extent.fits_in(self.end.load(Relaxed)) {
            return Err(Error::damaged(&self.path()).into());
        }
        self.with_packed(extent, label, &mut |_| Ok(()))
    }

    /// Says whether the checkpoint on disk names it.
    pub fn set_keep(&self, keep: bool) {
        self.keep.store(keep, Relaxed);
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
        // The lock on the open files is held meanwhile, so only one thread creates this one.
        open_file(self.key, || {
            if self.exists.load(Relaxed) {
                return File::options().read(true).write(true).open(self.path());
            }
            fs::create_dir_all(&self.folder)?;
            let mut file = File::options().read(true).write(true).create(true).truncate(true).open(self.path())?;
            self.exists.store(true, Relaxed);
            file.write_all_at(0, HEADER)?;
            Ok(file)
        })
    }

    fn failure(&self, error: io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::UnexpectedEof | io::ErrorKind::NotFound if self.exists.load(Relaxed) => {
                Error::damaged(&self.path())
            }
            _ => Error::at(self.path())(error),
        }
    }
}

impl ChunkFile for LayerFile {
    fn path(&self) -> PathBuf {
        self.folder.join(format!("{}.layer", self.number))
    }

    fn write_bytes(&self, bytes: &[u8]) -> Result<u64, Halt> {
        let offset = self.end.fetch_add(bytes.len() as u64, Relaxed);
        self.open().and_then(|file| (&*file).write_all_at(offset, bytes)).map_err(|error| self.failure(error))?;
        self.dirty.store(true, Relaxed);
        Ok(offset)
    }

    fn read_bytes(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Halt> {
        Ok(self.open().and_then(|file| file.read_exact_at(offset, bytes)).map_err(|error| self.failure(error))?)
    }

    fn read_ahead(&self, extent: Extent) {
        // The lock keeps this to one more descriptor.
        let _open = lock(&OPEN);
        File::open(self.path()).iter().for_each(|file| extent.read_ahead(file));
    }
}

impl Drop for LayerFile {
    fn drop(&mut self) {
        if !self.exists.load(Relaxed) {
            return;
        }
        lock(&OPEN).retain(|file| file.0 != self.key);
        if !self.keep.load(Relaxed) {
            // If this fails, the file goes with its folder.
            let _ = fs::remove_file(self.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::runtime::parallel::map_parallel;

    #[test]
    fn a_thousand_files_share_a_few_descriptors() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = temporary.path().join("census").into();
        let files: Vec<_> = (0..1000).map(|number| LayerFile::new(&folder, number)).collect();
        for _ in 0..2 {
            map_parallel(&files, |file| file.write_bytes(&file.number.to_le_bytes()).unwrap());
        }
        for file in &files {
            let mut bytes = [0; 8];
            file.read_bytes(HEADER.len() as u64, &mut bytes).unwrap();
            assert_eq!(bytes[..], file.number.to_le_bytes().repeat(2));
        }
        assert!(lock(&OPEN).len() <= MOST_OPEN);
        drop(files);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
