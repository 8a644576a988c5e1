//! Saving a census's tables, and finding them again.
//!
//! Each census has a folder in the scratch folder, with a `checkpoint` record and numbered layer
//! files. A file goes only when the record on disk no longer names it.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    plan::{Asked, Plan},
    spill::{Extent, Spill, damaged},
    store::Store,
    table::{Layer, Part, Table, label},
    tally::Tally,
};
use crate::{
    model::Limit,
    runtime::{
        Control, Error, Event, Halt,
        record::{Format, Found},
    },
};

const FORMAT: Format = Format { kind: "census", version: 1 };
const RECORD: &str = "checkpoint";

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub plan: Plan,
    tables: Vec<SavedTable>,
}

#[derive(Serialize, Deserialize)]
struct SavedTable {
    finished: usize,
    next_high: u32,
    layers: Vec<SavedLayer>,
}

#[derive(Serialize, Deserialize)]
struct SavedLayer {
    tally: Tally,
    /// Part, name, file number and extent.
    chunks: Vec<(Part, u32, u32, Extent)>,
}

/// One census's folder. Nothing is written there until it is needed.
pub(super) struct Journal {
    folder: PathBuf,
    plan: Plan,
    interval: Duration,
    last_save: Instant,
    next_file: u32,
    /// The files that the record on disk names.
    pinned: BTreeMap<u32, Arc<Spill>>,
}

impl Journal {
    /// A journal that starts from nothing.
    pub fn new(scratch: &Path, plan: Plan, control: &Control) -> Self {
        let name = serde_json::to_vec(&plan.asked).map_or(0, |asked| xxh3_64(&asked));
        let journal = Self::at(scratch.join(format!("census-{name:016x}")), plan, control);
        journal.remove();
        journal
    }

    fn at(folder: PathBuf, plan: Plan, control: &Control) -> Self {
        let (interval, last_save) = (control.save_every(), Instant::now());
        Self { folder, plan, interval, last_save, next_file: 0, pinned: BTreeMap::new() }
    }

    /// A checkpoint in `scratch` that covers `asked`. Damaged ones are named and removed.
    pub fn find(scratch: &Path, asked: &Asked, control: &Control) -> Result<Option<(Self, Checkpoint)>, Error> {
        let entries = fs::read_dir(scratch).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with("census-")) {
            let (folder, record) = (entry.path(), entry.path().join(RECORD));
            let checkpoint = match FORMAT.read(&record, |_, bytes| serde_json::from_slice::<Checkpoint>(bytes).ok())? {
                Found::Missing | Found::Unfamiliar => continue,
                Found::Damaged => None,
                Found::Intact(checkpoint) => Some(checkpoint),
            };
            match checkpoint {
                Some(saved) if saved.plan.asked.covers(asked) => {
                    return Ok(Some((Self::at(folder, saved.plan.clone(), control), saved)));
                }
                Some(_) => {}
                None => {
                    report_damage(&record, control);
                    fs::remove_dir_all(&folder).map_err(Error::at(folder))?;
                }
            }
        }
        Ok(None)
    }

    /// The error for a record that passed its checksum and still makes no sense.
    pub fn damage(&self) -> Error {
        damaged(&self.folder.join(RECORD))
    }

    /// The saved tables, which must be `count` tables of `layers` layers with chunks named by `high_bits`.
    pub fn restore(
        &mut self,
        saved: Checkpoint,
        store: &Store,
        (count, layers, high_bits): (usize, usize, usize),
        control: &Control,
    ) -> Result<Vec<Table>, Halt> {
        let all_layers = || saved.tables.iter().flat_map(|table| &table.layers);
        let shaped =
            |table: &SavedTable| [0, layers].contains(&table.layers.len()) && table.finished <= table.layers.len();
        let named = |layer: &SavedLayer| {
            layer.chunks.is_sorted_by(|a, b| (a.0 as u8, a.1) < (b.0 as u8, b.1))
                && layer.chunks.iter().all(|chunk| chunk.1 >> high_bits == 0 && chunk.2 < u32::MAX / 2)
        };
        if saved.tables.len() != count
            || !saved.tables.iter().all(shaped)
            || !all_layers().all(|layer| named(layer) && layer.tally.is_sane())
        {
            return Err(self.damage().into());
        }
        let mut extents: BTreeMap<u32, Vec<Extent>> = BTreeMap::new();
        for &(_, _, file, extent) in all_layers().flat_map(|layer| &layer.chunks) {
            extents.entry(file).or_default().push(extent);
        }
        for (file, extents) in extents {
            self.pinned.insert(file, Arc::new(Spill::reopen(self.file(file), file, extents.into_iter())?));
            self.next_file = file + 1;
        }
        // Damage that is found now costs less than damage found after hours of further work.
        for (table, saved) in saved.tables.iter().enumerate() {
            for (layer, saved) in saved.layers.iter().enumerate() {
                saved.chunks.par_iter().try_for_each(|&(part, high, file, extent)| {
                    control.check()?;
                    self.pinned[&file].checked(extent, label(table, layer, part, high), |_| ())
                })?;
            }
        }
        // What a killed process wrote after its last checkpoint is of no use.
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry.file_name() != RECORD && self.pinned.keys().all(|&file| self.file(file) != entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        let table = |(table, saved): (usize, SavedTable)| {
            let layer = |(number, saved): (usize, SavedLayer)| {
                let mut layer = Layer { tally: saved.tally, ..Layer::default() };
                for (part, high, file, extent) in saved.chunks {
                    let cell = store.adopt(extent, &self.pinned[&file], label(table, number, part, high));
                    layer.part_mut(part).0.push((high, cell));
                }
                layer
            };
            let layers = saved.layers.into_iter().enumerate().map(layer).collect();
            Table { layers, finished: saved.finished, next_high: saved.next_high }
        };
        Ok(saved.tables.into_iter().enumerate().map(table).collect())
    }

    fn file(&self, number: u32) -> PathBuf {
        self.folder.join(format!("{number}.layer"))
    }

    pub fn new_spill(&mut self) -> Spill {
        self.next_file += 1;
        Spill::new(Some(self.file(self.next_file - 1)), self.next_file - 1)
    }

    pub fn is_due(&self) -> bool {
        self.last_save.elapsed() >= self.interval
    }

    pub fn save(&mut self, tables: &[Table], go_on: impl Fn() -> Result<(), Limit> + Sync) -> Result<(), Halt> {
        let mut pinned = BTreeMap::new();
        let mut saved = Vec::new();
        for table in tables {
            let mut layers = Vec::new();
            for layer in &table.layers {
                let parts = [(Part::Data, &layer.chunks), (Part::Moves, &layer.moves)];
                let cells: Vec<_> =
                    parts.iter().flat_map(|(part, chunks)| chunks.0.iter().map(move |c| (*part, c))).collect();
                let chunks = cells.par_iter().map(|&(part, (high, cell))| {
                    go_on()?;
                    Ok((part, *high, cell.spill.number, cell.save()?))
                });
                layers.push(SavedLayer { tally: layer.tally.clone(), chunks: chunks.collect::<Result<_, Halt>>()? });
                for (_, (_, cell)) in cells {
                    pinned.entry(cell.spill.number).or_insert_with(|| Arc::clone(&cell.spill));
                }
            }
            saved.push(SavedTable { finished: table.finished, next_high: table.next_high, layers });
        }
        pinned.values().try_for_each(|spill| spill.sync())?;
        let checkpoint = serde_json::to_vec(&Checkpoint { plan: self.plan.clone(), tables: saved });
        fs::create_dir_all(&self.folder).map_err(Error::at(&self.folder))?;
        FORMAT.write(&self.folder.join(RECORD), &checkpoint.map_err(|error| Error::Internal(error.to_string()))?)?;

        self.pinned.values().for_each(|spill| spill.set_keep(false));
        pinned.values().for_each(|spill| spill.set_keep(true));
        (self.pinned, self.last_save) = (pinned, Instant::now());
        Ok(())
    }

    /// Removes the folder, the record first, and then the scratch folder if that leaves it empty.
    pub fn remove(&self) {
        // Whatever cannot be removed is only wasted space: it is checked again before any use.
        let _ = fs::remove_file(self.folder.join(RECORD));
        let _ = fs::remove_dir_all(&self.folder);
        let _ = self.folder.parent().map(fs::remove_dir);
    }
}

pub(super) fn report_damage(path: &Path, control: &Control) {
    control.report(Event::Notice(&format!(
        "{} is missing, truncated or corrupt; its work will be recomputed",
        path.display()
    )));
}
