//! Counting what some work allocates against its share of the memory bound.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::model::Limit;

/// The bytes that may still be taken.
pub(crate) struct Room(AtomicU64);

impl Room {
    pub fn new(bytes: u64) -> Self {
        Self(bytes.into())
    }

    pub fn take(&self, bytes: usize) -> Result<(), Limit> {
        let taken = self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes as u64));
        taken.map(drop).map_err(|_| Limit::Memory)
    }

    pub fn give_back(&self, bytes: usize) {
        self.0.fetch_add(bytes as u64, Relaxed);
    }
}
