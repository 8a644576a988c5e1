//! An unnamed file for what does not fit in memory, and has no folder to go to.

use std::{
    collections::BTreeMap,
    env,
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

use super::{Control, Halt, lock};
use crate::model::Limit;

/// Other programs share the temporary folder's disk, so this much of it is left free.
const DISK_RESERVE: u64 = 512 << 20;
/// The free space is looked up again each time the file has grown by this much.
const DISK_STRETCH: u64 = 64 << 20;

/// The file only stands in for memory, so any trouble with it is the memory limit. [`trouble`](Self::trouble) then
/// gives the cause.
pub(crate) struct TemporaryFile {
    folder: PathBuf,
    /// Created when first written to. The second handle is for hints.
    file: Mutex<Option<Arc<(RandomAccessFile, File)>>>,
    space: Mutex<Space>,
    trouble: Mutex<Option<io::Error>>,
}

impl TemporaryFile {
    pub fn new(control: &Control) -> Self {
        Self {
            folder: temporary_folder(control),
            file: Mutex::default(),
            space: Mutex::default(),
            trouble: Mutex::default(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Returns the offset at which it wrote.
    pub fn write_bytes(&self, bytes: &[u8]) -> Result<u64, Halt> {
        let write = || {
            let (file, length) = (self.open()?, bytes.len() as u64);
            let (offset, is_new) = lock(&self.space).take(length);
            let is_due = is_new && offset / DISK_STRETCH != (offset + length) / DISK_STRETCH;
            if is_due && fs4::available_space(&self.folder)? <= DISK_RESERVE {
                return Err(io::ErrorKind::StorageFull.into());
            }
            (&file.0).write_all_at(offset, bytes).map(|()| offset)
        };
        write().map_err(|error| self.note(error))
    }

    pub fn read_bytes(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Halt> {
        self.open().and_then(|file| file.0.read_exact_at(offset, bytes)).map_err(|error| self.note(error))
    }

    /// Lends the file, for a hint to the system.
    pub fn hint(&self, give: impl Fn(&File)) {
        self.open().iter().for_each(|file| give(&file.1));
    }

    /// Lets later writes use these bytes.
    pub fn free(&self, offset: u64, length: u64) {
        lock(&self.space).give_back(offset, length);
    }

    /// Why the file failed, if it did.
    pub fn trouble(&self) -> Option<io::Error> {
        lock(&self.trouble).take()
    }

    fn open(&self) -> io::Result<Arc<(RandomAccessFile, File)>> {
        let mut slot = lock(&self.file);
        if let Some(file) = &*slot {
            return Ok(Arc::clone(file));
        }
        let file = tempfile::tempfile_in(&self.folder)?;
        Ok(Arc::clone(slot.insert(Arc::new((RandomAccessFile::try_new(file.try_clone()?)?, file)))))
    }

    fn note(&self, error: io::Error) -> Halt {
        lock(&self.trouble).get_or_insert(error);
        Limit::Memory.into()
    }
}

/// Which bytes of the file are in use. Chunks are written and dropped a layer at a time, so the gaps are few.
#[derive(Default)]
struct Space {
    end: u64,
    /// The length of each gap, by its offset. No two touch.
    gaps: BTreeMap<u64, u64>,
}

impl Space {
    /// An offset with room for `length` bytes, and whether the file has to grow for them.
    fn take(&mut self, length: u64) -> (u64, bool) {
        let Some((&offset, &room)) = self.gaps.iter().find(|&(_, &room)| room >= length) else {
            self.end += length;
            return (self.end - length, true);
        };
        self.gaps.remove(&offset);
        if room > length {
            self.gaps.insert(offset + length, room - length);
        }
        (offset, false)
    }

    fn give_back(&mut self, offset: u64, length: u64) {
        let length = length + self.gaps.remove(&(offset + length)).unwrap_or(0);
        match self.gaps.range_mut(..offset).next_back() {
            Some((before, room)) if before + *room == offset => *room += length,
            _ => drop(self.gaps.insert(offset, length)),
        }
    }
}

/// `/tmp` is often memory, which would defeat the limit, so `/var/tmp` is the default where it exists.
pub(crate) fn temporary_folder(control: &Control) -> PathBuf {
    match (control.scratch(), Path::new("/var/tmp")) {
        (Some(scratch), _) => scratch.to_owned(),
        (None, on_disk) if env::var_os("TMPDIR").is_none() && on_disk.is_dir() => on_disk.to_owned(),
        _ => env::temp_dir(),
    }
}

/// Bytes of tables that a census may write, if it saves its checkpoints in `folder`, which need not exist yet.
pub(crate) fn free_disk(folder: Option<&Path>, control: &Control) -> io::Result<u64> {
    match folder.filter(|_| control.scratch().is_none()) {
        Some(folder) => fs4::available_space(folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."))),
        // Each rank is taken to have a disk like this one.
        None => fs4::available_space(temporary_folder(control))
            .map(|bytes| bytes.saturating_sub(DISK_RESERVE).saturating_mul(control.rank_count() as u64)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn space_is_used_again_and_never_twice_at_once() {
        let (mut space, mut random) = (Space::default(), fastrand::Rng::with_seed(0));
        let mut held: Vec<(u64, u64)> = Vec::new();
        for _ in 0..5000 {
            let length = random.u64(1..100);
            let offset = space.take(length).0;
            assert!(held.iter().all(|&(at, other)| at + other <= offset || offset + length <= at));
            held.push((offset, length));
            if held.len() > 20 {
                let (offset, length) = held.swap_remove(random.usize(..held.len()));
                space.give_back(offset, length);
            }
        }
        assert!(space.end < 3000, "{}", space.end);
        held.into_iter().for_each(|(offset, length)| space.give_back(offset, length));
        assert_eq!(space.gaps, [(0, space.end)].into());
    }
}
