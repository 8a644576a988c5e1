//! Saving a census's tables, and finding them again.
//!
//! Each census has a folder in the scratch folder, with a `checkpoint` record and numbered layer files. A file is
//! removed only when the record on disk no longer names it. Each rank writes its own files, and rank 0 the record, which
//! says nothing of ranks.

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Instant,
};

use pegsol_core::{Board, Position};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    chunk_file::Extent,
    layer_file::LayerFile,
    save_rate::SaveRate,
    setup::{APART, CensusSetup, StoredQuestion},
    store::Store,
    stored_chunk::{Home, StoredChunk},
    table::{Layer, Part, Table, label},
    tally::ChunkTally,
};
use crate::{
    engines::census::{
        crew::{Crew, deal},
        layout::{ChunkId, Layout},
    },
    model::Limit,
    runtime::{
        Control, Error, Event, Halt,
        parallel::{ALL, try_for_each},
        record::{Format, Found},
    },
};

/// Version 2 adds the question's purpose, and the tallies of a count of games. Version 3 adds the overhang, tied
/// holes and the tables of further folds, and its chunks say whether they are sorted and have no padding. In version 4,
/// the finished chunks of a layer need not be its first ones.
const FORMAT: Format = Format { kind: "census", version: 4 };
const RECORD: &str = "checkpoint";

/// Chunks are written and synced about this many bytes at a time, which takes about a second on a slow disk. In
/// between, the rate is measured and an interruption is heard.
const BATCH_BYTES: usize = 128 << 20;

/// The content of the record.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Checkpoint {
    #[serde(rename = "plan")]
    pub setup: CensusSetup,
    tables: Vec<SavedTable>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedTable {
    finished: usize,
    /// Before version 4: the name up to which the next layer was finished. Its chunks say as much.
    #[serde(default, rename = "next_high", skip_serializing)]
    _next_high: u32,
    layers: Vec<SavedLayer>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedLayer {
    tally: ChunkTally,
    chunks: Vec<SavedChunk>,
}

/// Part, name, file number and extent.
type SavedChunk = (Part, u32, u32, Extent);

impl Checkpoint {
    /// The layout of its tables, if it is one that this release could have written, with `table_count` tables and any extra.
    pub fn layout(&self, board: &Board, start: Position, table_count: usize) -> Option<Layout> {
        let CensusSetup { question, split, .. } = &self.setup;
        let has_its_tables = (table_count..=table_count + APART.len()).contains(&self.tables.len());
        if !split.suits(board) || !question.is_familiar(board.full()) || !has_its_tables {
            return None;
        }
        let layout = Layout::new(board, start, split.clone());
        // File numbers must leave room for new ones.
        let chunk_fits = |&(_, high, file, _): &SavedChunk| high >> split.high.len() == 0 && file < u32::MAX / 2;
        let layer_fits = |SavedLayer { tally, chunks }: &SavedLayer| {
            tally.is_sane() && chunks.is_sorted_by(|a, b| (a.0, a.1) < (b.0, b.1)) && chunks.iter().all(chunk_fits)
        };
        let table_fits = |SavedTable { finished, layers, .. }: &SavedTable| {
            [0, layout.graph.layers].contains(&layers.len())
                && *finished <= layers.len()
                && layers.iter().all(layer_fits)
        };
        self.tables.iter().all(table_fits).then_some(layout)
    }
}

/// One census's folder. Nothing is written there until it is needed.
pub(crate) struct CheckpointFolder {
    pub path: Arc<Path>,
    setup: CensusSetup,
    last_save: Instant,
    rate: SaveRate,
    next_file: u32,
    /// The files that the record on disk names.
    pinned: BTreeMap<u32, Arc<LayerFile>>,
}

impl CheckpointFolder {
    /// A folder for a census that starts from nothing. It is never one that has a record, whatever that holds.
    pub fn new(scratch: &Path, setup: CensusSetup) -> Self {
        let hash = serde_json::to_vec(&setup.question).map_or(0, |question| xxh3_64(&question));
        let mut path = scratch.join(format!("census-{hash:016x}"));
        while path.join(RECORD).exists() {
            path.as_mut_os_string().push("+");
        }
        let folder = Self::at(path, setup);
        folder.remove();
        folder
    }

    pub fn at(path: PathBuf, setup: CensusSetup) -> Self {
        let (rate, next_file, pinned) = Default::default();
        Self { path: path.into(), setup, last_save: Instant::now(), rate, next_file, pinned }
    }

    /// The checkpoints in `scratch` that cover `question`. Damaged ones are reported and removed, and all others kept.
    pub fn find(
        scratch: &Path,
        question: &StoredQuestion,
        control: &Control,
    ) -> Result<Vec<(Self, Checkpoint)>, Error> {
        let entries = fs::read_dir(scratch).into_iter().flatten().flatten();
        let entries: Vec<_> =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("census-")).collect();
        let mut found = Vec::new();
        for folder in entries.iter().map(fs::DirEntry::path) {
            let record = folder.join(RECORD);
            match FORMAT.read(&record, |_, bytes| serde_json::from_slice::<Checkpoint>(bytes).ok())? {
                Found::Intact(saved) if saved.setup.question.covers(question) => {
                    found.push((Self::at(folder, saved.setup.clone()), saved));
                }
                Found::Missing | Found::Intact(_) => {}
                Found::Unfamiliar => report_unfamiliar(&record, control),
                Found::Damaged => {
                    control.report_damage(&record);
                    fs::remove_dir_all(&folder).map_err(Error::at(folder))?;
                }
            }
        }
        Ok(found)
    }

    /// Says that the record, though it is just as it was written, will not be used.
    pub fn pass_over(&self, control: &Control) {
        report_unfamiliar(&self.path.join(RECORD), control);
    }

    /// The saved tables. Every chunk is checked first: damage costs less now than after hours of further work.
    pub fn restore(
        &mut self,
        saved: Checkpoint,
        store: &Store,
        crew: &Crew,
        control: &Control,
    ) -> Result<Vec<Table>, Halt> {
        let layers = saved.tables.iter().flat_map(|table| &table.layers);
        let numbers = BTreeSet::from_iter(layers.flat_map(|layer| &layer.chunks).map(|&(_, _, number, _)| number));
        self.next_file = numbers.last().map_or(0, |&last| last + 1);
        // What a killed process wrote after its last checkpoint is of no use.
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten().filter(|_| crew.rank() == 0);
        for path in entries.map(|entry| entry.path()) {
            let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
            if !path.ends_with(RECORD) && number.is_none_or(|number| !numbers.contains(&number)) {
                let _ = fs::remove_file(path);
            }
        }
        let mut tables = Vec::new();
        for (table, SavedTable { finished, layers, .. }) in saved.tables.into_iter().enumerate() {
            let layers = layers.into_iter().enumerate().map(|(layer, saved)| {
                let label = |part, high| label(table, part, ChunkId { layer, high });
                self.restore_layer(saved, &label, store, crew, control)
            });
            tables.push(Table { layers: layers.collect::<Result<_, _>>()?, finished });
        }
        Ok(tables)
    }

    /// The ranks divide each part of a layer as they would have built it.
    fn restore_layer(
        &mut self,
        saved: SavedLayer,
        label: &(dyn Fn(Part, u32) -> u64 + Sync),
        store: &Store,
        crew: &Crew,
        control: &Control,
    ) -> Result<Layer, Halt> {
        let (mut layer, mut own) = (Layer { tally: saved.tally, ..Layer::default() }, Vec::new());
        for chunks in saved.chunks.chunk_by(|a, b| a.0 == b.0) {
            let runs = deal(&Vec::from_iter(chunks.iter().map(|chunk| chunk.3.words)), crew.count());
            for (rank, run) in runs.into_iter().enumerate() {
                for &(part, high, number, extent) in &chunks[run] {
                    let home = if rank == crew.rank() {
                        own.push((number, extent, label(part, high)));
                        Home::File(self.reopen(number)?)
                    } else {
                        Home::Rank(rank)
                    };
                    layer.part_mut(part).0.push((high, store.adopt(home, label(part, high), extent)));
                }
            }
        }
        try_for_each(own.len(), ALL, |at| {
            let (number, extent, label) = own[at];
            control.check()?;
            self.pinned[&number].verify(extent, label)
        })?;
        Ok(layer)
    }

    fn reopen(&mut self, number: u32) -> Result<Arc<LayerFile>, Halt> {
        Ok(Arc::clone(match self.pinned.entry(number) {
            Entry::Occupied(file) => file.into_mut(),
            Entry::Vacant(slot) => slot.insert(Arc::new(LayerFile::reopen(&self.path, number)?)),
        }))
    }

    /// Every rank calls this at once, and gets a file of its own.
    pub fn new_file(&mut self, crew: &Crew) -> Arc<LayerFile> {
        let file = LayerFile::new(&self.path, self.next_file + crew.rank() as u32);
        self.next_file += crew.count() as u32;
        Arc::new(file)
    }

    /// Whether it is time to save: the interval has passed, or saving any later would overrun the time limit.
    pub fn is_due(&self, store: &Store, control: &Control) -> bool {
        self.last_save.elapsed() >= control.save_every()
            || control.time_left().is_some_and(|left| self.rate.is_urgent(store.unsaved(), left))
    }

    /// Writes a checkpoint. An interruption abandons a long one.
    pub fn save(&mut self, tables: &[Table], store: &Store, crew: &Crew, control: &Control) -> Result<(), Halt> {
        let chunks = || tables.iter().flat_map(|table| &table.layers).flat_map(chunks_of).map(|(_, _, chunk)| chunk);
        let pinned: BTreeMap<_, _> = chunks().flat_map(|chunk| &chunk.file).map(|file| (file.number, file)).collect();
        let sync = || pinned.values().try_for_each(|file| file.sync());
        let mut unsaved = chunks().filter(|chunk| chunk.unsaved() > 0).peekable();
        // Chunks that were evicted are written but not yet synced.
        sync()?;
        while unsaved.peek().is_some() {
            if control.check() == Err(Limit::Interrupted) && self.rate.is_too_slow(store.unsaved()) {
                return Err(Limit::Interrupted.into());
            }
            let (began, mut batch, mut bytes) = (Instant::now(), Vec::new(), 0);
            while let Some(chunk) = unsaved.next_if(|_| bytes < BATCH_BYTES) {
                bytes += chunk.unsaved();
                batch.push(chunk);
            }
            try_for_each(batch.len(), ALL, |at| batch[at].save().map(drop))?;
            sync()?;
            self.rate.record(bytes, began.elapsed());
        }
        // If the record is written but a rank is stopped before it hears so, the files of both records must stay.
        pinned.values().for_each(|file| file.set_keep(true));
        crew.agree(self.write_record(tables, crew))?;
        self.pinned.iter().for_each(|(number, file)| file.set_keep(pinned.contains_key(number)));
        self.pinned = pinned.into_iter().map(|(number, file)| (number, Arc::clone(file))).collect();
        self.last_save = Instant::now();
        Ok(())
    }

    /// Every chunk must be on disk.
    fn write_record(&self, tables: &[Table], crew: &Crew) -> Result<(), Halt> {
        let own_chunks = |layer| {
            let saved = |(part, high, chunk): (Part, u32, &StoredChunk)| {
                chunk.file.as_ref().map(|file| Ok((part, high, file.number, chunk.save()?)))
            };
            chunks_of(layer).filter_map(saved).collect::<Result<Vec<SavedChunk>, Halt>>()
        };
        let own: Result<Vec<_>, _> = tables.iter().flat_map(|table| &table.layers).map(own_chunks).collect();
        let mut by_rank = Vec::from_iter(crew.share(own?)?.into_iter().map(Vec::into_iter));
        if crew.rank() > 0 {
            return Ok(());
        }
        let mut checkpoint = Checkpoint { setup: self.setup.clone(), tables: Vec::new() };
        for table in tables {
            let mut layers = Vec::new();
            for layer in &table.layers {
                let mut chunks: Vec<_> = by_rank.iter_mut().filter_map(Iterator::next).flatten().collect();
                chunks.sort_unstable_by_key(|&(part, high, ..)| (part, high));
                layers.push(SavedLayer { tally: layer.tally.clone(), chunks });
            }
            checkpoint.tables.push(SavedTable { finished: table.finished, _next_high: 0, layers });
        }
        let payload = serde_json::to_vec(&checkpoint).map_err(|error| Error::Internal(error.to_string()))?;
        fs::create_dir_all(&self.path).map_err(Error::at(&*self.path))?;
        Ok(FORMAT.write(&self.path.join(RECORD), &payload)?)
    }

    /// Removes the folder, the record first, and then the scratch folder if that leaves it empty.
    pub fn remove(&self) {
        // Whatever cannot be removed is only wasted space: it is checked again before any use.
        let _ = fs::remove_file(self.path.join(RECORD));
        let _ = fs::remove_dir_all(&self.path);
        let _ = self.path.parent().map(fs::remove_dir);
    }
}

fn chunks_of(layer: &Layer) -> impl Iterator<Item = (Part, u32, &StoredChunk)> {
    let parts = [(Part::Data, &layer.chunks), (Part::Moves, &layer.moves)];
    parts.into_iter().flat_map(|(part, list)| list.0.iter().map(move |(high, chunk)| (part, *high, &**chunk)))
}

fn report_unfamiliar(path: &Path, control: &Control) {
    let notice = format!("{} is intact, but this release cannot use it; it is kept as it is", path.display());
    control.report(Event::Notice(&notice));
}
