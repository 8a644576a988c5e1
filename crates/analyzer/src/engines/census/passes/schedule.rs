//! Running a pass: layer after layer, each layer's chunks in parallel, with checkpoints in between.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::borrow::Borrowed;
use crate::{
    engines::census::{
        crew::Crew,
        layout::{ChunkId, Layout},
        storage::{CheckpointFolder, ChunkTally, Home, Layer, Part, Store, StoredChunk, Table, label},
    },
    model::Limit,
    rules::Direction,
    runtime::{Control, Event, Halt, lock, parallel::try_for_each, slab::Blob},
};

/// While a chunk is built, the disk is asked for the sources of the one that each thread will build so many later.
const READ_AHEAD: usize = 2;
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
    /// The chunks that building this one may read, each with its table.
    fn sources(&self, layout: &Layout, chunk: ChunkId) -> Vec<(usize, ChunkId)>;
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
    pub crew: &'a Crew<'a>,
    pub borrowed: Borrowed,
    pub control: &'a Control,
    pub threads: usize,
}

/// What a rank has built since the ranks last met.
#[derive(Default, Serialize, Deserialize)]
struct Batch {
    /// The name, the part and the bytes of each chunk.
    chunks: Vec<(u32, Part, usize)>,
    tally: ChunkTally,
    is_save_due: bool,
    /// The chunks themselves, which stay with their rank.
    #[serde(skip)]
    own: Vec<(u32, Part, Arc<StoredChunk>)>,
}

impl Tables<'_> {
    #[inline]
    pub fn load(&self, table: usize, chunk: ChunkId) -> Result<Option<Arc<Blob>>, Halt> {
        self.all[table].get(chunk).map(|stored| self.store.load(stored)).transpose()
    }

    /// What `read` makes of a chunk, whichever rank has it. Every rank must ask the same.
    pub fn ask<T: Serialize + DeserializeOwned>(
        &self,
        chunk: Option<&Arc<StoredChunk>>,
        read: impl FnOnce(&Blob) -> Option<T>,
    ) -> Result<Option<T>, Halt> {
        let Some(chunk) = chunk else { return Ok(None) };
        let own = if chunk.lender.is_none() { read(&*self.store.load(chunk)?) } else { None };
        Ok(self.crew.share(own)?.into_iter().flatten().next())
    }

    /// Those of a chunk's sources that are not empty.
    pub(super) fn sources(
        &self,
        pass: &dyn Pass,
        chunk: ChunkId,
    ) -> impl Iterator<Item = ((usize, ChunkId), &Arc<StoredChunk>)> {
        let sources = pass.sources(self.layout, chunk).into_iter();
        sources.filter_map(|(table, source)| Some(((table, source), self.all[table].get(source)?)))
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
        let result = self.crew.agree(result);
        if matches!(result, Err(Halt::Limit(Limit::Time | Limit::Interrupted))) {
            self.crew.before_stopping(|| self.save())?;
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
        names.retain(|&high| self.all[table].get(ChunkId { layer, high }).is_none());
        // One file for each part, however many checkpoints the layer takes.
        let homes = [self.new_home(), self.new_home()];
        self.control.check()?;
        for mut round in self.rounds(pass, layer, names)? {
            self.borrow(pass, layer, &round)?;
            loop {
                let batch = self.build_until_pause(pass, layer, &mut round, threads, &homes)?;
                let is_save_due = self.add_batches(table, layer, batch)?;
                self.control.check()?;
                if is_save_due {
                    self.save()?;
                }
                if round.is_empty() {
                    break;
                }
            }
        }
        self.all[table].finished += 1;
        pass.release(self, layer);
        Ok(self.store.tidy()?)
    }

    /// Builds chunks until it is time to stop or save, and leaves the `names` of the others.
    fn build_until_pause(
        &self,
        pass: &dyn Pass,
        layer: usize,
        names: &mut Vec<u32>,
        threads: usize,
        homes: &[Home; 2],
    ) -> Result<Batch, Halt> {
        let (pause, left, built) = (AtomicBool::new(false), Mutex::new(Vec::new()), Mutex::new(Vec::new()));
        let tally = Mutex::new(ChunkTally::default());
        try_for_each(names.len(), threads, |at| {
            let id = ChunkId { layer, high: names[at] };
            if pause.load(Relaxed) {
                lock(&left).push(id.high);
                return Ok(());
            }
            if let Some(&high) = names.get(at + READ_AHEAD * threads).filter(|_| self.store.uses_disk()) {
                self.sources(pass, ChunkId { layer, high }).for_each(|(_, source)| source.read_ahead());
            }
            if let Some(chunk) = pass.build(self, id)? {
                for (part, blob) in [(Part::Data, Some(chunk.data)), (Part::Moves, chunk.moves)] {
                    let Some(blob) = blob else { continue };
                    let stored = self.store.insert(blob, homes[part as usize].clone(), label(pass.table(), part, id));
                    lock(&built).push((id.high, part, stored));
                }
                lock(&tally).merge(&chunk.tally);
                // An empty chunk leaves nothing to save, and ranks can save only where their rounds end together.
                pause.fetch_or(self.crew.others().is_none() && self.is_save_due(), Relaxed);
            }
            if self.control.check().is_err() {
                pause.store(true, Relaxed);
            }
            Ok::<(), Halt>(())
        })?;
        *names = take(left);
        names.sort_unstable();
        let own = take(built);
        let chunks = own.iter().map(|(high, part, chunk)| (*high, *part, chunk.bytes)).collect();
        Ok(Batch { chunks, tally: take(tally), is_save_due: !own.is_empty() && self.is_save_due(), own })
    }

    /// Tells the other ranks what this one has built, and learns what they have. Returns whether to save.
    fn add_batches(&mut self, table: usize, layer: usize, mut batch: Batch) -> Result<bool, Halt> {
        let own = std::mem::take(&mut batch.own);
        // If a rank has stopped, no chunk of the batch may reach a checkpoint, since its tally does not.
        let batches = self.crew.share(batch)?;
        let (built, mut is_save_due) = (&mut self.all[table].layers[layer], false);
        own.into_iter().for_each(|(high, part, chunk)| built.part_mut(part).0.push((high, chunk)));
        for (rank, batch) in batches.into_iter().enumerate() {
            for &(high, part, bytes) in batch.chunks.iter().filter(|_| rank != self.crew.rank()) {
                let label = label(table, part, ChunkId { layer, high });
                built.part_mut(part).0.push((high, self.store.register(Home::Rank(rank), label, bytes)));
            }
            built.tally.merge(&batch.tally);
            is_save_due |= batch.is_save_due;
        }
        [Part::Data, Part::Moves].into_iter().for_each(|part| built.part_mut(part).0.sort_unstable_by_key(|it| it.0));
        Ok(is_save_due)
    }

    fn new_home(&mut self) -> Home {
        self.folder.as_mut().map_or(Home::Here, |folder| Home::File(folder.new_file(self.crew)))
    }

    fn is_save_due(&self) -> bool {
        self.folder.as_ref().is_some_and(|folder| folder.is_due(&self.store, self.control))
    }

    /// Writes a checkpoint, if there is a folder for it.
    fn save(&mut self) -> Result<(), Halt> {
        self.folder.as_mut().map_or(Ok(()), |folder| folder.save(&self.all, &self.store, self.crew, self.control))
    }
}

fn take<T: Default>(mutex: Mutex<T>) -> T {
    std::mem::take(&mut lock(&mutex))
}
