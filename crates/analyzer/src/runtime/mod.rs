//! What every engine runs on: limits and progress, errors, checked files, and memory.

mod control;
mod error;
mod memory;
#[cfg(test)]
pub(crate) mod meter;
mod output;
pub(crate) mod parallel;
mod ranks;
pub(crate) mod record;
mod room;
pub(crate) mod simd;
pub(crate) mod slab;
mod temporary;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::{
    control::{Control, Engine, Event},
    error::Error,
    output::{OutputFile, is_same_file},
    ranks::Ranks,
};
pub(crate) use self::{
    error::{Halt, limited},
    output::is_unsupported,
    room::Room,
    temporary::{TemporaryFile, free_disk, temporary_folder},
};

/// A panic on another thread is passed on by rayon, so poisoning adds nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
