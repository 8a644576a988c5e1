//! Chunks in memory, within a budget. Those that do not fit wait on disk.

use std::{
    collections::VecDeque,
    sync::{
        Arc, Mutex, Weak,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use super::{
    spill::{Extent, Spill},
    table::Part,
};
use crate::runtime::slab::{Blob, Cutter, Leftovers, Pool};
use crate::{
    model::Limit,
    runtime::{Halt, lock},
};

/// Bytes that a chunk costs even when it is on disk: its cell, and its entry in a checkpoint.
pub(super) const CHUNK_OVERHEAD: usize = 400;

/// A finished chunk, which is in memory, on disk or both.
pub(super) struct Cell {
    /// Says which chunk this is. It seeds the checksum, so no other chunk can pass for this one.
    label: u64,
    pub spill: Arc<Spill>,
    state: Mutex<State>,
    ledger: Arc<Ledger>,
}

struct State {
    blob: Option<Arc<Blob>>,
    extent: Option<Extent>,
}

#[derive(Default)]
struct Ledger {
    cells: AtomicUsize,
    /// The bytes of the chunks that are not on disk.
    unsaved: AtomicUsize,
}

impl Cell {
    /// Where it is on disk, after writing it if need be.
    pub fn save(&self) -> Result<Extent, Halt> {
        let mut state = lock(&self.state);
        if let (None, Some(blob)) = (state.extent, &state.blob) {
            let extent = self.spill.append(blob, self.label)?;
            self.ledger.unsaved.fetch_sub(blob.bytes().len(), Relaxed);
            state.extent = Some(extent);
        }
        Ok(state.extent.expect("a chunk is in memory or on disk"))
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        if let State { blob: Some(blob), extent: None } = &*lock(&self.state) {
            self.ledger.unsaved.fetch_sub(blob.bytes().len(), Relaxed);
        }
        self.ledger.cells.fetch_sub(1, Relaxed);
    }
}

/// Evicts chunks in the order in which they came into memory, which frees whole slabs.
pub(super) struct Store {
    /// Bytes above which chunks are evicted, and above which the census must stop.
    budget: usize,
    ceiling: usize,
    pool: Arc<Pool>,
    ledger: Arc<Ledger>,
    /// One for each [`Part`], and one for chunks that come back from disk.
    cutters: [Mutex<Cutter>; 3],
    in_memory: Mutex<VecDeque<Weak<Cell>>>,
}

impl Store {
    pub fn new(budget: usize, ceiling: usize, leftovers: &Leftovers) -> Self {
        let pool = Pool::new(budget, leftovers);
        let cutters = [(); 3].map(|()| Mutex::new(Cutter::new(&pool)));
        Self { budget, ceiling, pool, ledger: Arc::default(), cutters, in_memory: Mutex::default() }
    }

    /// Bytes that a checkpoint would have to write.
    pub fn unsaved(&self) -> usize {
        self.ledger.unsaved.load(Relaxed)
    }

    /// At least `words` zeroed words, for a new chunk.
    pub fn allocate(&self, part: Part, words: usize) -> Result<Blob, Halt> {
        self.make_room()?;
        let mut blob = lock(&self.cutters[part as usize]).cut(words)?;
        blob.bytes_mut().fill(0);
        Ok(blob)
    }

    pub fn insert(&self, blob: Blob, spill: &Arc<Spill>, label: u64) -> Arc<Cell> {
        self.ledger.unsaved.fetch_add(blob.bytes().len(), Relaxed);
        let cell = self.cell(spill, label, State { blob: Some(Arc::new(blob)), extent: None });
        lock(&self.in_memory).push_back(Arc::downgrade(&cell));
        cell
    }

    /// A chunk that a checkpoint left on disk.
    pub fn adopt(&self, extent: Extent, spill: &Arc<Spill>, label: u64) -> Arc<Cell> {
        self.cell(spill, label, State { blob: None, extent: Some(extent) })
    }

    fn cell(&self, spill: &Arc<Spill>, label: u64, state: State) -> Arc<Cell> {
        self.ledger.cells.fetch_add(1, Relaxed);
        Arc::new(Cell { label, spill: Arc::clone(spill), state: Mutex::new(state), ledger: Arc::clone(&self.ledger) })
    }

    pub fn load(&self, cell: &Arc<Cell>) -> Result<Arc<Blob>, Halt> {
        let mut state = lock(&cell.state);
        if let Some(blob) = &state.blob {
            return Ok(Arc::clone(blob));
        }
        let extent = state.extent.expect("a chunk is in memory or on disk");
        let blob = Arc::new(cell.spill.read(extent, cell.label, |words| lock(&self.cutters[2]).cut(words))?);
        state.blob = Some(Arc::clone(&blob));
        drop(state);
        lock(&self.in_memory).push_back(Arc::downgrade(cell));
        self.make_room()?;
        Ok(blob)
    }

    fn overhead(&self) -> usize {
        self.ledger.cells.load(Relaxed) * CHUNK_OVERHEAD
    }

    fn make_room(&self) -> Result<(), Halt> {
        while self.pool.bytes_in_use() + self.overhead() > self.budget {
            let Some(oldest) = lock(&self.in_memory).pop_front() else { break };
            if let Some(cell) = oldest.upgrade() {
                cell.save()?;
                lock(&cell.state).blob = None;
            }
        }
        Ok(())
    }

    /// Between layers: forgets dropped chunks, and fails if the bookkeeping alone is too much.
    pub fn tidy(&self) -> Result<(), Limit> {
        let mut in_memory = lock(&self.in_memory);
        if in_memory.len() > self.ledger.cells.load(Relaxed) * 5 / 4 {
            in_memory.retain(|cell| cell.strong_count() > 0);
        }
        if self.overhead() > self.ceiling { Err(Limit::Memory) } else { Ok(()) }
    }
}
