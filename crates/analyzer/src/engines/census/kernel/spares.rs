//! Working space that threads borrow for one chunk at a time.

use std::sync::Mutex;

use crate::runtime::lock;

/// Values that are costly to set up, kept for the next user. There are never more than were in use at once.
#[derive(Default)]
pub(crate) struct Spares<T>(Mutex<Vec<Box<T>>>);

impl<T: Default> Spares<T> {
    pub fn take(&self) -> Box<T> {
        let spare = lock(&self.0).pop();
        spare.unwrap_or_default()
    }

    pub fn put_back(&self, value: Box<T>) {
        lock(&self.0).push(value);
    }
}
