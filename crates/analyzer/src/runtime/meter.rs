//! Counts what the threads of one pool allocate, for the tests of memory bounds.
//!
//! The crates for this count one thread or the whole process, in which other tests are running.

use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    sync::atomic::{AtomicIsize, Ordering::Relaxed},
};

#[derive(Default)]
struct Meter {
    held: AtomicIsize,
    peak: AtomicIsize,
}

thread_local! {
    static METER: Cell<Option<&'static Meter>> = const { Cell::new(None) };
}

fn count(bytes: isize) {
    METER.get().inspect(|meter| _ = meter.peak.fetch_max(meter.held.fetch_add(bytes, Relaxed) + bytes, Relaxed));
}

#[global_allocator]
static ALLOCATOR: Metered = Metered;

struct Metered;

// SAFETY: each method passes its arguments on to the system's allocator, and counting allocates nothing.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }
}

/// What `work` returns on a pool of so many threads, and the most bytes that it held at once.
pub(crate) fn peak_bytes<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> (R, u64) {
    let meter: &Meter = Box::leak(Box::default());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.broadcast(|_| METER.set(Some(meter)));
    let result = pool.install(work);
    (result, meter.peak.load(Relaxed) as u64)
}

/// The bytes that dropping `value` frees.
pub(crate) fn freed_bytes<T>(value: T) -> u64 {
    let meter: &Meter = Box::leak(Box::default());
    METER.set(Some(meter));
    drop(value);
    METER.set(None);
    meter.held.load(Relaxed).unsigned_abs() as u64
}
