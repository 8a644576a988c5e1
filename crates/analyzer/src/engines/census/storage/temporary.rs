//! The one unnamed file that takes what does not fit in memory, when there is no job folder.

use std::{
    collections::BTreeMap,
    env, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

use crate::{model::Limit, runtime::lock};

/// Other programs share the temporary folder's disk, so this much of it is left free.
const DISK_RESERVE: u64 = 512 << 20;
/// The free space is looked up again each time the file has grown by this much.
const DISK_STRETCH: u64 = 64 << 20;

/// The file only stands in for memory, so any trouble with it is the memory limit. [`trouble`](Self::trouble) then
/// gives the cause.
#[derive(Default)]
pub(crate) struct TemporaryFile {
    /// Created when first written to.
    file: Mutex<Option<Arc<RandomAccessFile>>>,
    space: Mutex<Space>,
    trouble: Mutex<Option<io::Error>>,
}

impl TemporaryFile {
    /// Returns the offset at which it wrote.
    pub fn write(&self, bytes: &[u8]) -> Result<u64, Limit> {
        let write = || {
            let (file, length) = (self.open()?, bytes.len() as u64);
            let (offset, is_new) = lock(&self.space).take(length);
            if is_new && offset / DISK_STRETCH != (offset + length) / DISK_STRETCH && free_disk(None)? == 0 {
                return Err(io::ErrorKind::StorageFull.into());
            }
            (&*file).write_all_at(offset, bytes).map(|()| offset)
        };
        write().map_err(|error| self.note(error))
    }

    pub fn read(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Limit> {
        self.open().and_then(|file| file.read_exact_at(offset, bytes)).map_err(|error| self.note(error))
    }

    /// Lets later writes use these bytes.
    pub fn free(&self, offset: u64, length: u64) {
        lock(&self.space).give_back(offset, length);
    }

    /// Why the file failed, if it did.
    pub fn trouble(&self) -> Option<io::Error> {
        lock(&self.trouble).take()
    }

    fn open(&self) -> io::Result<Arc<RandomAccessFile>> {
        let mut slot = lock(&self.file);
        if let Some(file) = &*slot {
            return Ok(Arc::clone(file));
        }
        let file = RandomAccessFile::try_new(tempfile::tempfile_in(temporary_folder())?)?;
        Ok(Arc::clone(slot.insert(Arc::new(file))))
    }

    fn note(&self, error: io::Error) -> Limit {
        lock(&self.trouble).get_or_insert(error);
        Limit::Memory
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
pub(crate) fn temporary_folder() -> PathBuf {
    let on_disk = Path::new("/var/tmp");
    if env::var_os("TMPDIR").is_none() && on_disk.is_dir() { on_disk.to_owned() } else { env::temp_dir() }
}

/// Bytes that a census may write in `folder`, which need not exist yet, or else in the temporary folder.
pub(crate) fn free_disk(folder: Option<&Path>) -> io::Result<u64> {
    match folder {
        Some(folder) => fs4::available_space(folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."))),
        None => fs4::available_space(temporary_folder()).map(|bytes| bytes.saturating_sub(DISK_RESERVE)),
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
