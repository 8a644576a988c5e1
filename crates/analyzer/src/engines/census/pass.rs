//! Running a pass: layer after layer, each layer's chunks in parallel, with checkpoints in between.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::{
    checkpoint::Journal,
    kernel::Direction,
    spill::Spill,
    store::Store,
    table::{Layer, Link, Part, Table, label},
    tally::Tally,
};
use crate::runtime::slab::Blob;
use crate::{
    model::Limit,
    runtime::{Control, Event, Halt, lock},
};

/// A cautious figure for the bytes that a checkpoint writes in a second.
const SAVE_RATE: f64 = 400e6;
/// The seconds by which saving may overrun a time limit.
const GRACE: f64 = 3.0;
/// After an interruption, a checkpoint that would take more seconds than this is not written. The
/// previous one stands.
const PATIENCE: f64 = 8.0;

/// A layer that follows one with fewer leaves than this is not worth waking other threads for.
const PARALLEL_LEAVES: u64 = 256;

/// A way to compute each chunk of a table from the layers before it.
pub(super) trait Pass: Sync {
    /// Scratch space for one thread.
    type Worker: Default + Send;

    fn direction(&self) -> Direction;
    /// The work in each layer, in leaves, if that can be estimated.
    fn loads(&self, tables: &Tables) -> Option<Vec<u64>>;
    /// Gets ready for a layer, and names its chunks that may not be empty, in order.
    fn begin(&mut self, tables: &Tables, layer: usize) -> Result<Vec<u32>, Halt>;
    fn build(&self, tables: &Tables, worker: &mut Self::Worker, at: (usize, u32)) -> Result<Option<Built>, Halt>;
    /// Drops what is no longer needed now that a layer is finished.
    fn release(&self, tables: &mut [Table], layer: usize);
}

pub(super) struct Built {
    pub data: Blob,
    pub moves: Option<Blob>,
    pub tally: Tally,
}

/// A source chunk, with the links from it.
pub(super) type Loaded<'l> = (&'l [Link], Arc<Blob>);

/// All the tables of one census.
pub(super) struct Tables<'a> {
    pub all: Vec<Table>,
    pub store: Store,
    pub journal: Option<&'a mut Journal>,
    pub control: &'a Control,
    pub threads: usize,
    pub layers: usize,
}

impl Tables<'_> {
    pub fn load(&self, table: usize, layer: usize, high: u32) -> Result<Option<Arc<Blob>>, Halt> {
        let cell = self.all[table].layers.get(layer).and_then(|layer| layer.chunks.get(high));
        cell.map(|cell| self.store.load(cell)).transpose()
    }

    /// Those of the links' sources that exist.
    pub fn load_sources<'l>(&self, table: usize, links: &'l [Link]) -> Result<Vec<Loaded<'l>>, Halt> {
        let mut sources = Vec::with_capacity(links.len());
        for links in links.chunk_by(|a, b| a.source == b.source) {
            sources.extend(self.load(table, links[0].source.layer, links[0].source.high)?.map(|blob| (links, blob)));
        }
        Ok(sources)
    }

    /// Finishes `table`, from wherever it stands. `name` is for the user.
    pub fn run<P: Pass + Send>(&mut self, table: usize, name: &str, mut pass: P) -> Result<(), Halt> {
        self.all[table].layers.resize_with(self.layers, Layer::default);
        let mut run = || self.run_layers(table, name, &mut pass);
        // Moving into the pool once saves a hand-over for each layer.
        let result = if rayon::current_thread_index().is_none() { rayon::scope(|_| run()) } else { run() };
        if matches!(result, Err(Halt::Limit(Limit::Time | Limit::Interrupted))) {
            self.save()?;
        }
        result
    }

    fn seconds_to_save(&self) -> f64 {
        if self.journal.is_some() { self.store.unsaved() as f64 / SAVE_RATE } else { 0.0 }
    }

    /// Like [`Control::check`], but the time is up early enough to save.
    fn check(&self) -> Result<(), Limit> {
        self.control.check()?;
        let too_late = self.control.time_left().is_some_and(|left| left.as_secs_f64() + GRACE < self.seconds_to_save());
        if too_late { Err(Limit::Time) } else { Ok(()) }
    }

    /// Writes a checkpoint, if there is a folder for it. An interruption abandons a long one.
    fn save(&mut self) -> Result<(), Halt> {
        let (control, is_long) = (self.control, self.seconds_to_save() > PATIENCE);
        let go_on = || match control.check() {
            Err(Limit::Interrupted) if is_long => Err(Limit::Interrupted),
            _ => Ok(()),
        };
        self.journal.as_mut().map_or(Ok(()), |journal| journal.save(&self.all, go_on))
    }

    fn run_layers<P: Pass>(&mut self, table: usize, name: &str, pass: &mut P) -> Result<(), Halt> {
        let workers = Mutex::new(Vec::new());
        let (layers, direction, loads) = (self.layers, pass.direction(), pass.loads(self));
        let layer_at = |step: usize| if direction == Direction::Forward { layers - 1 - step } else { step };
        let total = loads.as_ref().map(|loads| loads.iter().fold(0, |sum: u64, &load| sum.saturating_add(load)));
        let (mut done, mut leaves_before) = (0u64, 0);
        for step in 0..layers {
            let layer = layer_at(step);
            if step == self.all[table].finished {
                let mut names = pass.begin(self, layer)?;
                loop {
                    names.retain(|&high| high >= self.all[table].next_high);
                    self.check()?;
                    if self.journal.as_ref().is_some_and(|journal| journal.is_due()) && !names.is_empty() {
                        self.save()?;
                    }
                    let threads = if leaves_before < PARALLEL_LEAVES { 1 } else { self.threads.min(names.len()) };
                    if self.build_some(table, layer, &names, threads, pass, &workers)? == names.len() {
                        break;
                    }
                }
                (self.all[table].finished, self.all[table].next_high) = (step + 1, 0);
                pass.release(&mut self.all, layer);
                self.store.tidy()?;
            }
            let leaves = self.all[table].layers[layer].tally.leaves;
            leaves_before = leaves_before / 2 + leaves;
            done = done.saturating_add(loads.as_ref().map_or(leaves, |loads| loads[layer]));
            if step + 1 == self.all[table].finished {
                self.control.report(Event::Step { name, done, total });
            }
        }
        Ok(())
    }

    /// Builds chunks from the front of `names` until it is time to stop or save, and says how many.
    fn build_some<P: Pass>(
        &mut self,
        table: usize,
        layer: usize,
        names: &[u32],
        threads: usize,
        pass: &P,
        workers: &Mutex<Vec<P::Worker>>,
    ) -> Result<usize, Halt> {
        let mut spill =
            || Arc::new(self.journal.as_deref_mut().map_or_else(|| Spill::new(None, 0), Journal::new_spill));
        let spills = [spill(), spill()];
        let (next, pause) = (AtomicUsize::new(0), AtomicBool::new(false));
        let (cells, tally, failure) = (Mutex::new(Vec::new()), Mutex::new(Tally::default()), Mutex::new(None));
        let build = |worker: &mut P::Worker, high: u32| -> Result<(), Halt> {
            let Some(built) = pass.build(self, worker, (layer, high))? else { return Ok(()) };
            for (part, blob) in [(Part::Data, Some(built.data)), (Part::Moves, built.moves)] {
                let Some(blob) = blob else { continue };
                let cell = self.store.insert(blob, &spills[part as usize], label(table, layer, part, high));
                lock(&cells).push((high, part, cell));
            }
            lock(&tally).merge(&built.tally);
            Ok(())
        };
        let work = || {
            let mut worker = lock(workers).pop().unwrap_or_default();
            while !pause.load(Relaxed)
                && let Some(&high) = names.get(next.fetch_add(1, Relaxed))
            {
                let halt = build(&mut worker, high).err();
                if halt.is_some() || self.check().is_err() || self.journal.as_ref().is_some_and(|j| j.is_due()) {
                    pause.store(true, Relaxed);
                    halt.into_iter().for_each(|halt| *lock(&failure) = Some(halt));
                }
            }
            lock(workers).push(worker);
        };
        rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| scope.spawn(|_| work()));
            work();
        });
        lock(&failure).take().map_or(Ok(()), Err)?;

        let (built, table) = (next.into_inner().min(names.len()), &mut self.all[table]);
        let (mut cells, layer) = (lock(&cells), &mut table.layers[layer]);
        cells.sort_unstable_by_key(|cell| cell.0);
        for (high, part, cell) in cells.drain(..) {
            layer.part_mut(part).0.push((high, cell));
        }
        layer.tally.merge(&lock(&tally));
        table.next_high = names.get(built).copied().unwrap_or(u32::MAX);
        Ok(built)
    }
}
