//! A finished chunk, and the places that have a copy of it.

use std::sync::{
    Arc, Mutex, OnceLock,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use super::{
    chunk_file::{ChunkFile, Extent},
    layer_file::LayerFile,
};
use crate::runtime::{Halt, TemporaryFile, lock, slab::Blob};

/// Where a chunk belongs.
#[derive(Clone)]
pub(crate) enum Home {
    /// With this rank, and in no checkpoint.
    Here,
    /// With this rank, and in this file of its checkpoints.
    File(Arc<LayerFile>),
    /// With another rank.
    Rank(usize),
}

pub(crate) struct StoredChunk {
    /// Says which chunk this is.
    label: u64,
    pub bytes: usize,
    /// The rank that has it, unless this one does.
    pub lender: Option<usize>,
    pub file: Option<Arc<LayerFile>>,
    in_memory: Mutex<Option<Arc<Blob>>>,
    /// Its place in `file`, and in the temporary file. A thread holds the latter while it writes to either.
    saved: OnceLock<Extent>,
    spilled: Mutex<Option<Extent>>,
    common: Arc<Common>,
}

/// What the chunks of one census share.
pub(super) struct Common {
    pub temporary: TemporaryFile,
    /// Whether chunks that do not fit go there even if they have a file.
    pub spills_apart: bool,
    pub chunks: AtomicUsize,
    /// The bytes that a checkpoint would have to write.
    pub unsaved: AtomicUsize,
}

impl StoredChunk {
    /// A chunk that is nowhere yet, unless it has been `saved`.
    pub(super) fn new(common: &Arc<Common>, home: Home, label: u64, bytes: usize, saved: Option<Extent>) -> Arc<Self> {
        let (file, lender) = match home {
            Home::Here => (None, None),
            Home::File(file) => (Some(file), None),
            Home::Rank(rank) => (None, Some(rank)),
        };
        let (saved, common) = (saved.map_or_else(OnceLock::new, OnceLock::from), Arc::clone(common));
        let chunk = Self { label, bytes, lender, file, in_memory: None.into(), saved, spilled: None.into(), common };
        chunk.common.chunks.fetch_add(1, Relaxed);
        chunk.common.unsaved.fetch_add(chunk.unsaved(), Relaxed);
        Arc::new(chunk)
    }

    /// Whether this rank has a copy, in memory or on disk.
    pub fn is_here(&self) -> bool {
        self.lender.is_none() || self.is_in_memory() || lock(&self.spilled).is_some()
    }

    pub fn is_in_memory(&self) -> bool {
        lock(&self.in_memory).is_some()
    }

    /// The bytes that [`save`](Self::save) would have to write.
    pub fn unsaved(&self) -> usize {
        if self.file.is_some() && self.saved.get().is_none() { self.bytes } else { 0 }
    }

    /// Where it is in its file, after writing it if need be.
    pub fn save(&self) -> Result<Extent, Halt> {
        let (spilled, file) = (lock(&self.spilled), self.file.as_ref().expect("only a chunk with a file is saved"));
        let extent = match (self.saved.get(), *spilled) {
            (Some(&extent), _) => return Ok(extent),
            (None, Some(mut extent)) => {
                self.common.temporary.with_packed(extent, self.label, &mut |packed| {
                    file.write_bytes(packed).map(|offset| extent.offset = offset)
                })?;
                extent
            }
            // Holding `spilled` keeps it from being evicted.
            (None, None) => file.write(&self.blob().expect("a chunk is in memory or on disk"), self.label)?,
        };
        self.common.unsaved.fetch_sub(self.bytes, Relaxed);
        Ok(*self.saved.get_or_init(|| extent))
    }

    /// Takes it out of memory. Other threads may go on reading it while it is written.
    pub(super) fn evict(&self) -> Result<(), Halt> {
        if self.file.is_some() && !self.common.spills_apart {
            self.save()?;
        } else if let (spilled @ None, Some(blob)) = (&mut *lock(&self.spilled), self.blob()) {
            *spilled = Some(self.common.temporary.write(&blob, self.label)?);
        }
        *lock(&self.in_memory) = None;
        Ok(())
    }

    fn blob(&self) -> Option<Arc<Blob>> {
        lock(&self.in_memory).clone()
    }

    pub(super) fn put_in_memory(&self, blob: Blob) {
        *lock(&self.in_memory) = Some(Arc::new(blob));
    }

    /// Its content, and whether that had to be read from disk into what `allocate` gives.
    #[inline]
    pub(super) fn load(&self, allocate: impl FnOnce() -> Result<Blob, Halt>) -> Result<(Arc<Blob>, bool), Halt> {
        if let Some(blob) = self.blob() {
            return Ok((blob, false));
        }
        let (file, extent) = self.on_disk().expect("a chunk is in memory or on disk");
        let mut in_memory = lock(&self.in_memory);
        if let Some(blob) = &*in_memory {
            return Ok((Arc::clone(blob), false));
        }
        let mut blob = allocate()?;
        file.read(extent, self.label, &mut blob)?;
        Ok((Arc::clone(in_memory.insert(Arc::new(blob))), true))
    }

    /// Gets ready for a load that will come soon.
    pub fn read_ahead(&self) {
        if !self.is_in_memory()
            && let Some((file, extent)) = self.on_disk()
        {
            file.read_ahead(extent);
        }
    }

    fn on_disk(&self) -> Option<(&dyn ChunkFile, Extent)> {
        match *lock(&self.spilled) {
            Some(extent) => Some((&self.common.temporary, extent)),
            None => Some((&**self.file.as_ref()?, *self.saved.get()?)),
        }
    }

    /// Forgets all but what a checkpoint has. A layer's file is only ever removed whole.
    pub fn drop_copies(&self) {
        *lock(&self.in_memory) = None;
        lock(&self.spilled)
            .take()
            .into_iter()
            .for_each(|extent| self.common.temporary.free(extent.offset, extent.length));
    }
}

impl Drop for StoredChunk {
    fn drop(&mut self) {
        self.common.unsaved.fetch_sub(self.unsaved(), Relaxed);
        self.common.chunks.fetch_sub(1, Relaxed);
        self.drop_copies();
    }
}
