//! One part of a bucket: a set in memory, and the runs that have been moved out of it.

use super::set::PositionTable;
use crate::{
    engines::runs::{Run, RunFile},
    rules::Word,
    runtime::{Halt, Room},
};

/// Where the positions of one proof go.
pub struct Space {
    pub room: Room,
    pub file: RunFile,
}

/// A position may be in the table and in several runs.
#[derive(Clone, Default)]
pub struct Shard<W> {
    pub table: PositionTable<W>,
    pub runs: Vec<Run>,
}

impl<W: Word> Shard<W> {
    /// With any repeats.
    pub fn len(&self) -> usize {
        self.table.len() + self.runs.iter().map(|run| run.len()).sum::<usize>()
    }

    /// Any of its positions.
    pub fn sample(&self, space: &Space) -> Result<Option<W>, Halt> {
        let mut positions = Vec::from_iter(self.table.sample());
        if let ([], Some(&run)) = (&positions[..], self.runs.first()) {
            space.file.read(run, &mut positions)?;
        }
        Ok(positions.pop())
    }

    /// A table that cannot grow is emptied into runs.
    pub fn insert_all(&mut self, mut batch: &[W], space: &Space) -> Result<(), Halt> {
        loop {
            batch = &batch[self.table.insert_some(batch, &space.room)..];
            if batch.is_empty() {
                return Ok(());
            }
            space.file.write(&mut self.table.positions(), &mut self.runs)?;
            self.table.clear();
        }
    }

    /// Moves everything to the disk.
    pub fn spill(&mut self, space: &Space) -> Result<(), Halt> {
        space.file.write(&mut self.table.positions(), &mut self.runs)?;
        self.table.free(&space.room);
        Ok(())
    }

    /// Brings everything into memory, if there is room.
    pub fn bring_back(&mut self, space: &Space) -> Result<(), Halt> {
        // A run is in the order of its old slots, and would crowd into one corner of a table that grew as it came.
        if self.runs.is_empty() || !self.table.reserve(self.len(), &space.room) {
            return Ok(());
        }
        let mut positions = Vec::new();
        for run in std::mem::take(&mut self.runs) {
            positions.clear();
            space.file.read(run, &mut positions)?;
            self.insert_all(&positions, space)?;
        }
        Ok(())
    }

    pub fn for_each(&self, space: &Space, visit: &mut dyn FnMut(W)) -> Result<(), Halt> {
        self.table.positions().for_each(&mut *visit);
        let mut positions = Vec::new();
        for &run in &self.runs {
            space.file.read(run, &mut positions)?;
            positions.drain(..).for_each(&mut *visit);
        }
        Ok(())
    }

    /// For each of some `sorted` positions, whether the shard has it.
    pub fn has_each(&self, sorted: &[W], space: &Space) -> Result<Vec<bool>, Halt> {
        let mut marks = vec![false; sorted.len()];
        self.for_each(space, &mut |pegs| sorted.binary_search(&pegs).into_iter().for_each(|at| marks[at] = true))?;
        Ok(marks)
    }

    /// Removes what the shard has from `batch`, which must be sorted if the shard has runs.
    pub fn remove_from(&self, batch: &mut Vec<W>, space: &Space) -> Result<(), Halt> {
        if self.runs.is_empty() {
            self.table.remove_from(batch);
        } else {
            let mut marks = self.has_each(batch, space)?.into_iter();
            batch.retain(|_| marks.next() == Some(false));
        }
        Ok(())
    }
}
