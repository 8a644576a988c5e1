//! From a survey's input to batches for its workers.

use std::{mem, time::Instant};

use pegsol_core::Board;

use super::{entry::Entry, examine::Examiner, folder::StoredRows, row::Row};
use crate::{
    model::Limit,
    runtime::{Control, Error},
    schedule::{GRACE, Shard},
};

/// Tiny boards go to a worker in batches of this many positions in all, which take far longer than handing them over.
const BATCH_POSITIONS: usize = 1 << 17;
/// A smaller board counts as one of this many holes, so that a batch has at most 256.
const LEAST_HOLES: usize = 9;

/// A board on its way to a worker.
pub(super) struct Candidate {
    pub number: u64,
    pub entry: Entry,
    /// What the folder has for it.
    pub stored: Option<Row>,
}

/// Numbers the boards of the input, and finds what the folder has for each.
pub(super) struct Feed<'a> {
    shard: Option<Shard>,
    control: &'a Control,
    stored: Option<StoredRows<'a>>,
    end_of_grace: Option<Instant>,
    /// How many boards it has had.
    pub read: u64,
    /// Why the input was not read to its end.
    pub cut: Option<Limit>,
}

impl<'a> Feed<'a> {
    pub fn new(shard: Option<Shard>, stored: Option<StoredRows<'a>>, control: &'a Control) -> Self {
        let end_of_grace = control.time_left().and_then(|left| Instant::now().checked_add(left + GRACE));
        Self { shard, control, stored, end_of_grace, read: 0, cut: None }
    }

    /// The run's share of a group, in at least one batch. `None` if the run is to read no more.
    pub fn batches(&mut self, group: Vec<Entry>, examiner: &Examiner) -> Result<Option<Vec<Vec<Candidate>>>, Error> {
        let is_in_grace = self.end_of_grace.is_some_and(|end| Instant::now() < end);
        self.cut = self.control.check().err().filter(|&limit| limit != Limit::Time || !is_in_grace);
        if self.cut.is_some() {
            return Ok(None);
        }
        let (mut batches, mut batch, mut positions) = (Vec::new(), Vec::new(), 0);
        for entry in group {
            self.read += 1;
            let stored = self.stored.as_mut().map(|stored| stored.take(self.read, &entry)).transpose()?.flatten();
            if self.shard.is_some_and(|shard| (self.read - 1) % shard.count as u64 + 1 != shard.index as u64) {
                continue;
            }
            let holes = entry.board.as_ref().map_or(0, Board::hole_count);
            positions += if examiner.is_tiny(holes) { 1 << holes.max(LEAST_HOLES) } else { BATCH_POSITIONS };
            batch.push(Candidate { number: self.read, entry, stored });
            if positions >= BATCH_POSITIONS {
                batches.push(mem::take(&mut batch));
                positions = 0;
            }
        }
        if batches.is_empty() || !batch.is_empty() {
            batches.push(batch);
        }
        Ok(Some(batches))
    }

    /// Whether the run has met every board that the folder has. It is an error if it has not, and `read_all` its input.
    pub fn has_met_every_row(&mut self, read_all: bool) -> Result<bool, Error> {
        match &mut self.stored {
            Some(stored) if read_all => stored.expect_end(self.read).map(|()| true),
            Some(stored) => Ok(stored.next().transpose()?.is_none()),
            None => Ok(true),
        }
    }
}
