//! Chunks in memory, within a budget. Those that do not fit wait on disk.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use super::{
    chunk_file::Extent,
    stored_chunk::{Common, Home, StoredChunk},
};
use crate::{
    model::Limit,
    runtime::{
        Control, Halt, TemporaryFile, lock,
        slab::{Blob, Cutter, Pool},
    },
};

/// Bytes that a chunk costs even when it is on disk: its handle, and its entry in a checkpoint.
pub(crate) const CHUNK_OVERHEAD: usize = 400;
/// When memory is short, chunks that were read back get one part in this many.
const RELOADED_SHARE: usize = 3;

/// Chunks with their sizes, in the order in which they came into memory. Evicting them in that order frees whole slabs.
#[derive(Default)]
struct EvictionQueue {
    chunks: VecDeque<(Weak<StoredChunk>, usize)>,
    bytes: usize,
}

impl EvictionQueue {
    fn push(&mut self, chunk: &Arc<StoredChunk>) {
        self.chunks.push_back((Arc::downgrade(chunk), chunk.bytes));
        self.bytes += chunk.bytes;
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
    common: Arc<Common>,
    /// Whether any chunk has been left out of memory.
    uses_disk: AtomicBool,
    /// These four kinds of chunk are dropped at different times, so they must not share slabs.
    new_data: Mutex<Cutter>,
    new_moves: Mutex<Cutter>,
    reloaded: Mutex<Cutter>,
    borrowed: Mutex<Cutter>,
    in_memory: Mutex<InMemory>,
}

impl Store {
    pub fn new(budget: usize, ceiling: usize, control: &Control) -> Self {
        let pool = Pool::new(budget, &control.leftovers);
        let [new_data, new_moves, reloaded, borrowed] = [(); 4].map(|()| Mutex::new(Cutter::new(&pool)));
        let (temporary, spills_apart) = (TemporaryFile::new(control), control.scratch().is_some());
        let common = Arc::new(Common { temporary, spills_apart, chunks: 0.into(), unsaved: 0.into() });
        let (uses_disk, in_memory) = Default::default();
        Self { budget, ceiling, pool, common, uses_disk, new_data, new_moves, reloaded, borrowed, in_memory }
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    pub fn bytes_in_use(&self) -> usize {
        self.pool.bytes_in_use()
    }

    pub fn uses_disk(&self) -> bool {
        self.uses_disk.load(Relaxed)
    }

    pub fn temporary(&self) -> &TemporaryFile {
        &self.common.temporary
    }

    /// Bytes that a checkpoint would have to write.
    pub fn unsaved(&self) -> usize {
        self.common.unsaved.load(Relaxed)
    }

    /// At least `words` words, which may hold anything, for a new chunk of leaves or values.
    pub fn allocate(&self, words: usize) -> Result<Blob, Halt> {
        self.allocate_from(&self.new_data, words)
    }

    /// The same for a chunk of fewest moves.
    pub fn allocate_moves(&self, words: usize) -> Result<Blob, Halt> {
        self.allocate_from(&self.new_moves, words)
    }

    /// The same for a copy of another rank's chunk.
    pub fn allocate_copy(&self, chunk: &StoredChunk) -> Result<Blob, Halt> {
        self.allocate_from(&self.borrowed, chunk.bytes / size_of::<u64>())
    }

    fn allocate_from(&self, cutter: &Mutex<Cutter>, words: usize) -> Result<Blob, Halt> {
        self.make_room()?;
        Ok(lock(cutter).cut(words)?)
    }

    /// Takes a chunk that this rank has built.
    pub fn insert(&self, blob: Blob, home: Home, label: u64) -> Arc<StoredChunk> {
        let chunk = self.register(home, label, blob.bytes().len());
        self.keep(&chunk, blob);
        chunk
    }

    /// Takes a chunk whose content is elsewhere.
    pub fn register(&self, home: Home, label: u64, bytes: usize) -> Arc<StoredChunk> {
        StoredChunk::new(&self.common, home, label, bytes, None)
    }

    /// Takes a chunk that a checkpoint left on disk.
    pub fn adopt(&self, home: Home, label: u64, extent: Extent) -> Arc<StoredChunk> {
        self.uses_disk.store(true, Relaxed);
        let bytes = (extent.words as usize).saturating_mul(size_of::<u64>());
        StoredChunk::new(&self.common, home, label, bytes, Some(extent))
    }

    /// Takes the content of a chunk.
    pub fn keep(&self, chunk: &Arc<StoredChunk>, blob: Blob) {
        chunk.put_in_memory(blob);
        lock(&self.in_memory).built.push(chunk);
    }

    pub fn load(&self, chunk: &Arc<StoredChunk>) -> Result<Arc<Blob>, Halt> {
        let (blob, was_read) = chunk.load(|| Ok(lock(&self.reloaded).cut(chunk.bytes / size_of::<u64>())?))?;
        if was_read {
            lock(&self.in_memory).reloaded.push(chunk);
            self.make_room()?;
        }
        Ok(blob)
    }

    fn overhead(&self) -> usize {
        self.common.chunks.load(Relaxed) * CHUNK_OVERHEAD
    }

    fn make_room(&self) -> Result<(), Halt> {
        while self.pool.bytes_in_use() + self.overhead() > self.budget {
            let Some(oldest) = self.next_to_evict() else { break };
            self.uses_disk.store(true, Relaxed);
            oldest.upgrade().iter().try_for_each(|chunk| chunk.evict())?;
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
        if built.chunks.len() + reloaded.chunks.len() > self.common.chunks.load(Relaxed) * 5 / 4 {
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
        let store = Store::new(60 * WORDS * 8, usize::MAX, &Control::default());
        let insert = |number| {
            let mut blob = store.allocate(WORDS).unwrap();
            blob.words_mut().fill(number);
            store.insert(blob, Home::Here, number)
        };
        let chunks: Vec<_> = (0..80).map(insert).collect();
        for (chunk, number) in chunks.iter().zip(0..).cycle().take(3 * chunks.len()) {
            assert_eq!(store.load(chunk).unwrap().words(), [number; WORDS]);
        }
        let newest = chunks.iter().rev().take_while(|chunk| chunk.is_in_memory()).count();
        assert!((35..=60).contains(&newest), "{newest} chunks stayed in memory");
    }
}
