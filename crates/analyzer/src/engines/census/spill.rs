//! A layer's file: LZ4 blocks, one for each chunk, which can be read independently.

use std::{
    cell::RefCell,
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    model::Limit,
    runtime::{Error, Halt, lock, slab::Blob},
};

const HEADER: &[u8] = b"pegsol-layer 1\n";

/// Temporary files leave this much of their disk free, and look again after each such stretch.
const DISK_RESERVE: u64 = 512 << 20;
const DISK_STRETCH: u64 = 64 << 20;

thread_local! {
    static PACKED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where a chunk is in its file: offset, length there, words when unpacked, and checksum.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Extent(u64, u64, u64, u64);

/// A file that is created when first written to, and removed when dropped.
pub(super) struct Spill {
    /// `None` for an anonymous file in the temporary folder.
    path: Option<PathBuf>,
    /// What a checkpoint calls it.
    pub number: u32,
    file: Mutex<Option<Arc<(RandomAccessFile, File)>>>,
    end: AtomicU64,
    /// Whether a checkpoint needs it after this process.
    keep: AtomicBool,
}

impl Spill {
    pub fn new(path: Option<PathBuf>, number: u32) -> Self {
        Self {
            path,
            number,
            file: Mutex::new(None),
            end: AtomicU64::new(HEADER.len() as u64),
            keep: AtomicBool::new(false),
        }
    }

    /// A file that a checkpoint names, of which it needs `extents`.
    pub fn reopen(path: PathBuf, number: u32, mut extents: impl Iterator<Item = Extent>) -> Result<Self, Error> {
        let file = match File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(damaged(&path)),
            other => other.map_err(Error::at(&path))?,
        };
        let end = file.metadata().map_err(Error::at(&path))?.len();
        let (file, mut header) = (share(file).map_err(Error::at(&path))?, [0; HEADER.len()]);
        // LZ4 cannot shrink anything by more than 255 to 1.
        let fits = |Extent(at, length, words, _)| at.saturating_add(length) <= end && words / 32 <= length;
        if file.0.read_exact_at(0, &mut header).is_err() || header != HEADER || !extents.all(fits) {
            return Err(damaged(&path));
        }
        Ok(Self { path: Some(path), number, file: Mutex::new(Some(file)), end: end.into(), keep: true.into() })
    }

    pub fn set_keep(&self, keep: bool) {
        self.keep.store(keep, Relaxed);
    }

    pub fn append(&self, blob: &Blob, label: u64) -> Result<Extent, Halt> {
        PACKED.with_borrow_mut(|packed| {
            packed.resize(packed.len().max(lz4_flex::block::get_maximum_output_size(blob.bytes().len())), 0);
            let length =
                lz4_flex::block::compress_into(blob.bytes(), packed).expect("there is room for the worst case");
            let (packed, words) = (&packed[..length], blob.words().len() as u64);
            let at = self.end.fetch_add(length as u64, Relaxed);
            let new_stretch = at / DISK_STRETCH != (at + length as u64) / DISK_STRETCH;
            if self.path.is_none() && new_stretch && free_disk(None) == 0 {
                return Err(Limit::Memory.into());
            }
            self.file().and_then(|file| (&file.0).write_all_at(at, packed)).map_err(|error| self.failure(error))?;
            Ok(Extent(at, length as u64, words, checksum(packed, words, label)))
        })
    }

    pub fn read(
        &self,
        extent: Extent,
        label: u64,
        allocate: impl FnOnce(usize) -> Result<Blob, Limit>,
    ) -> Result<Blob, Halt> {
        self.checked(extent, label, |packed| {
            let mut blob = allocate(extent.2 as usize)?;
            lz4_flex::block::decompress_into(packed, blob.bytes_mut()).map_err(|_| damaged(&self.place()))?;
            Ok(blob)
        })?
    }

    /// Calls `then` with a chunk's packed bytes, if they match its checksum.
    pub fn checked<T>(
        &self,
        Extent(at, length, words, sum): Extent,
        label: u64,
        then: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, Halt> {
        PACKED.with_borrow_mut(|packed| {
            packed.resize(packed.len().max(length as usize), 0);
            let packed = &mut packed[..length as usize];
            self.file().and_then(|file| file.0.read_exact_at(at, packed)).map_err(|error| self.failure(error))?;
            if checksum(packed, words, label) == sum { Ok(then(packed)) } else { Err(damaged(&self.place()).into()) }
        })
    }

    pub fn sync(&self) -> Result<(), Halt> {
        self.file().and_then(|file| file.1.sync_data()).map_err(|error| self.failure(error))
    }

    fn file(&self) -> io::Result<Arc<(RandomAccessFile, File)>> {
        let mut slot = lock(&self.file);
        if let Some(file) = &*slot {
            return Ok(Arc::clone(file));
        }
        let file = share(match &self.path {
            Some(path) => {
                path.parent().map(fs::create_dir_all).transpose()?;
                File::options().read(true).write(true).create(true).truncate(true).open(path)?
            }
            None => tempfile::tempfile_in(temporary_folder())?,
        })?;
        (&file.0).write_all_at(0, HEADER)?;
        Ok(Arc::clone(slot.insert(file)))
    }

    fn place(&self) -> PathBuf {
        self.path.clone().unwrap_or_else(temporary_folder)
    }

    /// The temporary folder only stands in for memory, so having none is the memory limit.
    fn failure(&self, error: io::Error) -> Halt {
        match &self.path {
            Some(path) if error.kind() == io::ErrorKind::UnexpectedEof => damaged(path).into(),
            Some(path) => Error::at(path)(error).into(),
            None => Limit::Memory.into(),
        }
    }
}

impl Drop for Spill {
    fn drop(&mut self) {
        if let (Some(path), Some(_), false) = (&self.path, lock(&self.file).take(), self.keep.load(Relaxed)) {
            // If this fails, the file goes with its folder.
            let _ = fs::remove_file(path);
        }
    }
}

fn share(file: File) -> io::Result<Arc<(RandomAccessFile, File)>> {
    Ok(Arc::new((RandomAccessFile::try_new(file.try_clone()?)?, file)))
}

/// Words are stored in the machine's byte order, which is therefore part of the seed.
fn checksum(packed: &[u8], words: u64, label: u64) -> u64 {
    xxh3_64_with_seed(packed, label ^ words.rotate_right(24) ^ u64::from(cfg!(target_endian = "big")))
}

pub(super) fn damaged(path: &Path) -> Error {
    Error::at(path)(io::Error::new(io::ErrorKind::InvalidData, "it is missing, truncated or corrupt"))
}

/// `/tmp` is often memory, which would defeat the limit, so `/var/tmp` is the default where it exists.
fn temporary_folder() -> PathBuf {
    let on_disk = Path::new("/var/tmp");
    if env::var_os("TMPDIR").is_none() && on_disk.is_dir() { on_disk.to_owned() } else { env::temp_dir() }
}

/// Bytes that spills may take in `scratch`, or in the temporary folder.
pub(super) fn free_disk(scratch: Option<&Path>) -> u64 {
    match scratch {
        Some(scratch) => scratch.ancestors().chain([Path::new(".")]).find_map(|path| fs4::available_space(path).ok()),
        None => fs4::available_space(temporary_folder()).ok().map(|bytes| bytes.saturating_sub(DISK_RESERVE)),
    }
    .unwrap_or(0)
}
