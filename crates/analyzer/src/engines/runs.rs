//! Positions on disk. A **run** is a list of them, little-endian, in a file that only grows.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use positioned_io::{RandomAccessFile, ReadAt, WriteAt};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    rules::Word,
    runtime::{Control, Error, Halt, TemporaryFile},
};

/// The most positions in a run.
pub const RUN: usize = 1 << 14;

/// Its offset, its number of positions and its checksum.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Run(u64, u16, u64);

impl Run {
    pub fn len(self) -> usize {
        self.1.into()
    }
}

pub enum RunFile {
    Temporary(TemporaryFile),
    /// One that a checkpoint names. It is opened when it is first used.
    Kept {
        path: PathBuf,
        file: OnceLock<(RandomAccessFile, File)>,
        end: AtomicU64,
    },
}

impl RunFile {
    /// Writing goes on after all that a file at `path` has.
    pub fn new(path: Option<PathBuf>, control: &Control) -> Self {
        let Some(path) = path else { return Self::Temporary(TemporaryFile::new(control)) };
        Self::Kept { end: path.metadata().map_or(0, |file| file.len()).into(), path, file: OnceLock::new() }
    }

    /// Writes `positions`, and adds them to `runs`.
    pub fn write<W: Word>(&self, positions: &mut dyn Iterator<Item = W>, runs: &mut Vec<Run>) -> Result<(), Halt> {
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            positions.take(RUN).for_each(|pegs| bytes.extend(&pegs.bits().to_le_bytes()[..size_of::<W>()]));
            let offset = match self {
                _ if bytes.is_empty() => return Ok(()),
                Self::Temporary(file) => file.write_bytes(&bytes)?,
                Self::Kept { path, file, end } => {
                    let offset = end.fetch_add(bytes.len() as u64, Relaxed);
                    open(path, file)
                        .and_then(|file| (&file.0).write_all_at(offset, &bytes))
                        .map_err(Error::at(path))?;
                    offset
                }
            };
            runs.push(Run(offset, (bytes.len() / size_of::<W>()) as u16, xxh3_64(&bytes)));
        }
    }

    /// Appends the run's positions.
    pub fn read<W: Word>(&self, Run(offset, count, checksum): Run, positions: &mut Vec<W>) -> Result<(), Halt> {
        let mut bytes = vec![0; usize::from(count) * size_of::<W>()];
        let path = match self {
            Self::Temporary(file) => file.read_bytes(offset, &mut bytes).map(|()| file.folder())?,
            Self::Kept { path, file, .. } => {
                // What is missing reads as zeros, and so fails its checksum.
                match open(path, file).and_then(|file| file.0.read_exact_at(offset, &mut bytes)) {
                    Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
                        return Err(Error::at(path)(error).into());
                    }
                    _ => path,
                }
            }
        };
        if xxh3_64(&bytes) != checksum {
            return Err(Error::damaged(path).into());
        }
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 8 | u128::from(byte));
        positions.extend(bytes.chunks_exact(size_of::<W>()).map(|bytes| W::truncate(number(bytes))));
        Ok(())
    }

    /// Replaces `piece` by the first of `runs`, up to `most` positions but at least one run, sorted and without repeats.
    /// Returns the runs that are left.
    pub fn read_piece<'r, W: Word>(
        &self,
        mut runs: &'r [Run],
        most: usize,
        piece: &mut Vec<W>,
    ) -> Result<&'r [Run], Halt> {
        piece.clear();
        piece.reserve_exact(most.max(RUN).min(runs.iter().map(|run| run.len()).sum()));
        while let [run, rest @ ..] = runs
            && piece.len() + run.len() <= most.max(run.len())
        {
            self.read(*run, piece)?;
            runs = rest;
        }
        piece.sort_unstable();
        piece.dedup();
        Ok(runs)
    }

    /// Makes all that has been written survive a power cut.
    pub fn sync(&self) -> Result<(), Error> {
        let Self::Kept { path, file, .. } = self else { return Ok(()) };
        open(path, file).and_then(|file| file.1.sync_data()).map_err(Error::at(path))
    }
}

fn open<'f>(path: &Path, file: &'f OnceLock<(RandomAccessFile, File)>) -> io::Result<&'f (RandomAccessFile, File)> {
    if let Some(file) = file.get() {
        return Ok(file);
    }
    path.parent().into_iter().try_for_each(fs::create_dir_all)?;
    let opened = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let both = (RandomAccessFile::try_new(opened.try_clone()?)?, opened);
    Ok(file.get_or_init(|| both))
}
