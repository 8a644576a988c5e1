//! Chunks in memory, within a budget. Those that do not fit wait on disk.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::chunk_file::{ChunkFile, Extent};
use crate::{
    model::Limit,
    runtime::{
        Halt, lock,
        slab::{Blob, Cutter, Leftovers, Pool},
    },
};

/// Bytes that a chunk costs even when it is on disk: its handle, and its entry in a checkpoint.
pub(crate) const CHUNK_OVERHEAD: usize = 400;
/// When memory is short, chunks that were read back get one part in this many.
const RELOADED_SHARE: usize = 6;

/// A finished chunk, which is in memory, on disk or both.
pub(crate) struct StoredChunk {
    /// Says which chunk this is. It seeds the checksum, so no other chunk can pass for this one.
    label: u64,
    pub file: Arc<ChunkFile>,
    copies: Mutex<Copies>,
    usage: Arc<Usage>,
}

struct Copies {
    in_memory: Option<Arc<Blob>>,
    on_disk: Option<Extent>,
}

#[derive(Default)]
struct Usage {
    chunks: AtomicUsize,
    /// The bytes of the chunks that are not on disk.
    unsaved: AtomicUsize,
}

impl StoredChunk {
    /// The bytes that [`save`](Self::save) would have to write.
    pub fn unsaved(&self) -> usize {
        match &*lock(&self.copies) {
            Copies { in_memory: Some(blob), on_disk: None } => blob.bytes().len(),
            _ => 0,
        }
    }

    /// Where it is on disk, after writing it if need be.
    pub fn save(&self) -> Result<Extent, Halt> {
        let mut copies = lock(&self.copies);
        if let (None, Some(blob)) = (copies.on_disk, &copies.in_memory) {
            let extent = self.file.write(blob, self.label)?;
            self.usage.unsaved.fetch_sub(blob.bytes().len(), Relaxed);
            copies.on_disk = Some(extent);
        }
        Ok(copies.on_disk.expect("a chunk is in memory or on disk"))
    }
}

impl Drop for StoredChunk {
    fn drop(&mut self) {
        self.usage.unsaved.fetch_sub(self.unsaved(), Relaxed);
        self.usage.chunks.fetch_sub(1, Relaxed);
        if let Some(extent) = lock(&self.copies).on_disk {
            self.file.free(extent);
        }
    }
}

/// Chunks with their sizes, in the order in which they came into memory. Evicting them in that order frees whole slabs.
#[derive(Default)]
struct EvictionQueue {
    chunks: VecDeque<(Weak<StoredChunk>, usize)>,
    bytes: usize,
}

impl EvictionQueue {
    fn push(&mut self, chunk: &Arc<StoredChunk>, bytes: usize) {
        self.chunks.push_back((Arc::downgrade(chunk), bytes));
        self.bytes += bytes;
    }

    fn pop(&mut self) -> Option<Weak<StoredChunk>> {
        let (chunk, bytes) = self.chunks.pop_front()?;
        self.bytes -= bytes;
        Some(chunk)
    }

    fn forget_dropped(&mut self) {
        self.chunks.retain(|(chunk, _)| chunk.strong_count() > 0);
        self.bytes = self.chunks.iter().map(|(_, bytes)| bytes).sum();
    }
}

#[derive(Default)]
struct InMemory {
    built: EvictionQueue,
    reloaded: EvictionQueue,
}

/// Keeps the newest chunks in memory, since a pass reads those most.
///
/// Chunks that come back from the disk take turns in a small share of the budget. If they displaced the others, every
/// chunk would be gone by the time that the next layer came to read it.
pub(crate) struct Store {
    /// Bytes above which chunks are evicted.
    budget: usize,
    /// Bytes above which the chunks' overhead alone stops the census.
    ceiling: usize,
    pool: Arc<Pool>,
    usage: Arc<Usage>,
    /// These three kinds of chunk are dropped at different times, so they must not share slabs.
    new_data: Mutex<Cutter>,
    new_moves: Mutex<Cutter>,
    reloaded: Mutex<Cutter>,
    in_memory: Mutex<InMemory>,
}

impl Store {
    pub fn new(budget: usize, ceiling: usize, leftovers: &Leftovers) -> Self {
        let pool = Pool::new(budget, leftovers);
        let [new_data, new_moves, reloaded] = [(); 3].map(|()| Mutex::new(Cutter::new(&pool)));
        let (usage, in_memory) = Default::default();
        Self { budget, ceiling, pool, usage, new_data, new_moves, reloaded, in_memory }
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    /// Bytes that a checkpoint would have to write.
    pub fn unsaved(&self) -> usize {
        self.usage.unsaved.load(Relaxed)
    }

    /// At least `words` words, which may hold anything, for a new chunk of leaves or values.
    pub fn allocate(&self, words: usize) -> Result<Blob, Halt> {
        self.allocate_from(&self.new_data, words)
    }

    /// The same for a chunk of fewest moves.
    pub fn allocate_moves(&self, words: usize) -> Result<Blob, Halt> {
        self.allocate_from(&self.new_moves, words)
    }

    fn allocate_from(&self, cutter: &Mutex<Cutter>, words: usize) -> Result<Blob, Halt> {
        self.make_room()?;
        Ok(lock(cutter).cut(words)?)
    }

    /// Takes a new chunk, which will go to `file` if it must be written.
    pub fn insert(&self, blob: Blob, file: &Arc<ChunkFile>, label: u64) -> Arc<StoredChunk> {
        let bytes = blob.bytes().len();
        self.usage.unsaved.fetch_add(bytes, Relaxed);
        let chunk = self.register(file, label, Copies { in_memory: Some(Arc::new(blob)), on_disk: None });
        lock(&self.in_memory).built.push(&chunk, bytes);
        chunk
    }

    /// Takes a chunk that a checkpoint left on disk.
    pub fn adopt(&self, extent: Extent, file: &Arc<ChunkFile>, label: u64) -> Arc<StoredChunk> {
        self.register(file, label, Copies { in_memory: None, on_disk: Some(extent) })
    }

    fn register(&self, file: &Arc<ChunkFile>, label: u64, copies: Copies) -> Arc<StoredChunk> {
        self.usage.chunks.fetch_add(1, Relaxed);
        Arc::new(StoredChunk { label, file: Arc::clone(file), copies: copies.into(), usage: Arc::clone(&self.usage) })
    }

    pub fn load(&self, chunk: &Arc<StoredChunk>) -> Result<Arc<Blob>, Halt> {
        let mut copies = lock(&chunk.copies);
        if let Some(blob) = &copies.in_memory {
            return Ok(Arc::clone(blob));
        }
        let extent = copies.on_disk.expect("a chunk is in memory or on disk");
        let mut blob = lock(&self.reloaded).cut(extent.words as usize)?;
        chunk.file.read(extent, chunk.label, &mut blob)?;
        let blob = Arc::clone(copies.in_memory.insert(Arc::new(blob)));
        drop(copies);
        lock(&self.in_memory).reloaded.push(chunk, blob.bytes().len());
        self.make_room()?;
        Ok(blob)
    }

    fn overhead(&self) -> usize {
        self.usage.chunks.load(Relaxed) * CHUNK_OVERHEAD
    }

    fn make_room(&self) -> Result<(), Halt> {
        while self.pool.bytes_in_use() + self.overhead() > self.budget {
            let Some(oldest) = self.next_to_evict() else { break };
            if let Some(chunk) = oldest.upgrade() {
                chunk.save()?;
                lock(&chunk.copies).in_memory = None;
            }
        }
        Ok(())
    }

    fn next_to_evict(&self) -> Option<Weak<StoredChunk>> {
        let InMemory { built, reloaded } = &mut *lock(&self.in_memory);
        let is_over_its_share = reloaded.bytes > self.budget / RELOADED_SHARE;
        if is_over_its_share || built.chunks.is_empty() { reloaded.pop() } else { built.pop() }
    }

    /// Between layers: forgets dropped chunks, and fails if the overhead of the others is too much.
    pub fn tidy(&self) -> Result<(), Limit> {
        let InMemory { built, reloaded } = &mut *lock(&self.in_memory);
        // Waiting until a fifth of the entries are stale keeps the cost in proportion to the chunks that were dropped.
        if built.chunks.len() + reloaded.chunks.len() > self.usage.chunks.load(Relaxed) * 5 / 4 {
            built.forget_dropped();
            reloaded.forget_dropped();
        }
        if self.overhead() > self.ceiling { Err(Limit::Memory) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_old_chunks_back_leaves_the_newest_in_memory() {
        const WORDS: usize = 8 << 10;
        let store = Store::new(60 * WORDS * 8, usize::MAX, &Leftovers::default());
        let file = Arc::new(ChunkFile::Temporary(Arc::default()));
        let insert = |number| {
            let mut blob = store.allocate(WORDS).unwrap();
            blob.words_mut().fill(number);
            store.insert(blob, &file, number)
        };
        let chunks: Vec<_> = (0..80).map(insert).collect();
        for (chunk, number) in chunks.iter().zip(0..).cycle().take(3 * chunks.len()) {
            assert_eq!(store.load(chunk).unwrap().words(), [number; WORDS]);
        }
        let never_written = chunks.iter().rev().take_while(|chunk| chunk.unsaved() > 0).count();
        assert!((45..=60).contains(&never_written), "{never_written} chunks stayed in memory");
    }
}
