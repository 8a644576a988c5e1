//! Limits on time, memory and work. Running into one settles nothing.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// What the caller allows.
pub struct Limits<'a> {
    /// The most bytes for positions.
    pub memory: u64,
    /// Asked often, from any thread. The work ends soon after it says no.
    pub may_go_on: &'a (dyn Fn() -> bool + Sync),
    /// Told how many of the distinct claims are settled, and how many there are.
    pub report: &'a (dyn Fn(usize, usize) + Sync),
}

/// Why a method gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GaveUp {
    /// It may do better in a later round, if there is one.
    ForNow,
    TooLarge,
}

/// What one try of one method may use.
pub struct Budget<'a> {
    limits: &'a Limits<'a>,
    positions: AtomicU64,
    is_over: AtomicBool,
}

impl<'a> Budget<'a> {
    pub fn new(limits: &'a Limits<'a>, positions: u64) -> Self {
        Self { limits, positions: positions.into(), is_over: false.into() }
    }

    /// Whether the try may go on. After one no, it never may again.
    pub fn go_on(&self) -> Result<(), GaveUp> {
        if !(self.limits.may_go_on)() {
            self.is_over.store(true, Relaxed);
        }
        if self.is_over.load(Relaxed) { Err(GaveUp::ForNow) } else { Ok(()) }
    }

    /// The same, after accounting for the work on so many positions.
    pub fn spend(&self, positions: usize) -> Result<(), GaveUp> {
        let spent = self.positions.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(positions as u64));
        spent.map_err(|_| GaveUp::ForNow).and_then(|_| self.go_on())
    }

    /// Asks to hold so many bytes in all.
    pub fn hold(&self, bytes: usize) -> Result<(), GaveUp> {
        if bytes as u64 <= self.limits.memory { Ok(()) } else { Err(GaveUp::TooLarge) }
    }
}
