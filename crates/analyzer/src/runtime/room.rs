//! Counting what some work allocates against its share of the memory bound.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use crate::model::Limit;

/// The bytes that may still be taken.
pub(crate) struct Room(AtomicI64);

impl Room {
    pub fn new(bytes: u64) -> Self {
        Self(bytes.try_into().unwrap_or(i64::MAX).into())
    }

    pub fn take(&self, bytes: usize) -> Result<(), Limit> {
        let taken = self.0.fetch_update(Relaxed, Relaxed, |left| Some(left - bytes as i64).filter(|&left| left >= 0));
        taken.map(drop).map_err(|_| Limit::Memory)
    }

    /// Takes them even if there are not so many left.
    pub fn overdraw(&self, bytes: usize) {
        self.0.fetch_sub(bytes as i64, Relaxed);
    }

    pub fn left(&self) -> usize {
        self.0.load(Relaxed).max(0) as usize
    }

    pub fn give_back(&self, bytes: usize) {
        self.0.fetch_add(bytes as i64, Relaxed);
    }
}
