//! Running a pass: layer after layer, each layer's chunks in parallel, with checkpoints in between.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use crate::{
    engines::census::{
        layout::{ChunkId, Layout},
        storage::{
            CheckpointFolder, ChunkFile, ChunkTally, Layer, Part, Store, StoredChunk, Table, TemporaryFile, label,
        },
    },
    model::Limit,
    rules::Direction,
    runtime::{Control, Event, Halt, lock, slab::Blob},
};

/// After layers with fewer leaves than this, the next is not worth waking other threads for.
const PARALLEL_LEAVES: u64 = 256;

/// A way to compute each chunk of a table from the layers before it.
pub(crate) trait Pass: Send + Sync {
    /// The number of the table that it builds.
    fn table(&self) -> usize;
    fn direction(&self) -> Direction;
    /// The work in each layer, in any unit, if that can be estimated.
    fn loads(&self, tables: &Tables) -> Option<Vec<u64>>;
    /// Gets ready for a layer, and names its chunks that may not be empty, in order.
    fn begin(&mut self, tables: &Tables, layer: usize) -> Result<Vec<u32>, Halt>;
    /// `None` if the chunk is empty.
    fn build(&self, tables: &Tables, chunk: ChunkId) -> Result<Option<Built>, Halt>;
    /// Drops what is no longer needed now that a layer is finished.
    fn release(&self, tables: &mut Tables, layer: usize);
}

pub(crate) struct Built {
    pub data: Blob,
    pub moves: Option<Blob>,
    pub tally: ChunkTally,
}

/// All the tables of one census.
pub(crate) struct Tables<'a> {
    pub layout: &'a Layout,
    pub all: Vec<Table>,
    pub store: Arc<Store>,
    pub folder: Option<&'a mut CheckpointFolder>,
    /// Where chunks go if there is no folder.
    pub temporary: &'a Arc<TemporaryFile>,
    pub control: &'a Control,
    pub threads: usize,
}

/// The chunks that the threads have built since they were started.
#[derive(Default)]
struct BuiltChunks {
    chunks: Vec<(u32, Part, Arc<StoredChunk>)>,
    tally: ChunkTally,
    failure: Option<Halt>,
}

impl Tables<'_> {
    #[inline]
    pub fn load(&self, table: usize, chunk: ChunkId) -> Result<Option<Arc<Blob>>, Halt> {
        self.all[table].get(chunk).map(|stored| self.store.load(stored)).transpose()
    }

    /// Drops the layer of `table` that a pass which has finished `layer` will not read again.
    pub fn release_behind(&mut self, table: usize, direction: Direction, layer: usize) {
        if let Some(old) = self.layout.graph.before(direction, layer, self.layout.graph.window()) {
            self.all[table].layers[old].release();
        }
    }

    /// Finishes the passes' tables, from wherever they stand. `name` is for the user.
    ///
    /// The passes go in one direction, and take turns at each layer. So a later one can read an earlier one's layer
    /// and drop it, and the earlier table is never whole.
    pub fn run(&mut self, name: &str, passes: &mut [&mut dyn Pass]) -> Result<(), Halt> {
        for pass in &*passes {
            self.all[pass.table()].layers.resize_with(self.layout.graph.layers, Layer::default);
        }
        let mut run = || self.run_layers(name, passes);
        // Moving into the pool once saves a hand-over for each layer.
        let result = if rayon::current_thread_index().is_none() { rayon::scope(|_| run()) } else { run() };
        self.save_if_stopped(result)
    }

    /// Writes a checkpoint if `result` says that the time is up or the user has interrupted.
    pub fn save_if_stopped(&mut self, result: Result<(), Halt>) -> Result<(), Halt> {
        if matches!(result, Err(Halt::Limit(Limit::Time | Limit::Interrupted))) {
            self.save()?;
        }
        result
    }

    fn run_layers(&mut self, name: &str, passes: &mut [&mut dyn Pass]) -> Result<(), Halt> {
        let (first, loads) = (passes[0].table(), passes[0].loads(self));
        let total = loads.as_ref().map(|loads| loads.iter().fold(0, |sum: u64, &load| sum.saturating_add(load)));
        let (mut done, mut recent_leaves) = (0u64, 0);
        for step in 0..self.layout.graph.layers {
            let layer = self.layout.graph.layer_at(passes[0].direction(), step);
            for pass in &mut *passes {
                if step == self.all[pass.table()].finished {
                    self.build_layer(
                        &mut **pass,
                        layer,
                        if recent_leaves < PARALLEL_LEAVES { 1 } else { self.threads },
                    )?;
                }
            }
            let leaves = self.all[first].layers[layer].tally.leaves;
            recent_leaves = recent_leaves / 2 + leaves;
            done = done.saturating_add(loads.as_ref().map_or(leaves, |loads| loads[layer]));
            if step + 1 == self.all[first].finished {
                self.control.report(Event::Step { name, done, total });
            }
        }
        Ok(())
    }

    fn build_layer(&mut self, pass: &mut dyn Pass, layer: usize, threads: usize) -> Result<(), Halt> {
        let (table, mut names) = (pass.table(), pass.begin(self, layer)?);
        // One file for each part, however many checkpoints the layer takes.
        let files = [self.new_file(), self.new_file()];
        loop {
            names.retain(|&high| high >= self.all[table].next_high);
            self.control.check()?;
            if names.is_empty() {
                break;
            } else if self.is_save_due() {
                self.save()?;
            }
            let (count, mut batch) = self.build_until_pause(pass, layer, &names, threads, &files);
            batch.failure.map_or(Ok(()), Err)?;
            batch.chunks.sort_unstable_by_key(|chunk| chunk.0);
            let built = &mut self.all[table].layers[layer];
            batch.chunks.into_iter().for_each(|(high, part, chunk)| built.part_mut(part).0.push((high, chunk)));
            built.tally.merge(&batch.tally);
            self.all[table].next_high = names.get(count).copied().unwrap_or(u32::MAX);
        }
        self.all[table].finished += 1;
        self.all[table].next_high = 0;
        pass.release(self, layer);
        Ok(self.store.tidy()?)
    }

    /// Builds chunks from the front of `names` until it is time to stop or save, and says how many.
    fn build_until_pause(
        &self,
        pass: &dyn Pass,
        layer: usize,
        names: &[u32],
        threads: usize,
        files: &[Arc<ChunkFile>; 2],
    ) -> (usize, BuiltChunks) {
        let (next, pause, batch) = (AtomicUsize::new(0), AtomicBool::new(false), Mutex::new(BuiltChunks::default()));
        let build = |chunk: ChunkId| -> Result<(), Halt> {
            let Some(built) = pass.build(self, chunk)? else { return Ok(()) };
            for (part, blob) in [(Part::Data, Some(built.data)), (Part::Moves, built.moves)] {
                let Some(blob) = blob else { continue };
                let stored = self.store.insert(blob, &files[part as usize], label(pass.table(), part, chunk));
                lock(&batch).chunks.push((chunk.high, part, stored));
            }
            lock(&batch).tally.merge(&built.tally);
            Ok(())
        };
        let work = || {
            while !pause.load(Relaxed)
                && let Some(&high) = names.get(next.fetch_add(1, Relaxed))
            {
                if let Err(halt) = build(ChunkId { layer, high }) {
                    lock(&batch).failure = Some(halt);
                    pause.store(true, Relaxed);
                } else if self.control.check().is_err() || self.is_save_due() {
                    pause.store(true, Relaxed);
                }
            }
        };
        rayon::in_place_scope(|scope| {
            (1..threads.min(names.len())).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        (next.into_inner().min(names.len()), std::mem::take(&mut lock(&batch)))
    }

    fn new_file(&mut self) -> Arc<ChunkFile> {
        Arc::new(match &mut self.folder {
            Some(folder) => folder.new_file(),
            None => ChunkFile::Temporary(Arc::clone(self.temporary)),
        })
    }

    fn is_save_due(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| folder.is_due(&self.store, self.control))
    }

    /// Writes a checkpoint, if there is a folder for it.
    fn save(&mut self) -> Result<(), Halt> {
        self.folder.as_mut().map_or(Ok(()), |folder| folder.save(&self.all, &self.store, self.control))
    }
}
