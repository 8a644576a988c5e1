//! The one way to share work among threads, and a record of it from which a benchmark can simulate more cores.
//!
//! It is compiled once, where each `par_iter` would compile rayon's splitting and joining again.

use std::{
    cell::RefCell,
    fmt::Write,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::Instant,
};

use super::lock;

/// For `at_once`: as many as there are threads.
pub(crate) const ALL: usize = usize::MAX;

thread_local! {
    /// When this thread began to record its tasks, and the lines so far.
    static RECORD: RefCell<Option<(Instant, String)>> = const { RefCell::new(None) };
}

/// Does tasks `0..count`, which begin in that order, up to `at_once` at a time.
pub(crate) fn for_each(count: usize, at_once: usize, task: &(dyn Fn(usize) + Sync)) {
    let at_once = at_once.min(count).min(rayon::current_num_threads());
    if at_once <= 1 {
        (0..count).for_each(task);
    } else if note("fork", at_once) {
        for index in 0..count {
            note("task", index);
            task(index);
        }
        note("join", count);
    } else {
        let next = AtomicUsize::new(0);
        let work = || std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&it| it < count).for_each(task);
        rayon::scope(|scope| {
            (1..at_once).for_each(|_| scope.spawn(|_| work()));
            work();
        });
    }
}

/// The same, but no task begins after one has failed.
pub(crate) fn try_for_each<E: Send>(
    count: usize,
    at_once: usize,
    task: impl Fn(usize) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let (has_failed, outcome) = (AtomicBool::new(false), Mutex::new(Ok(())));
    for_each(count, at_once, &|index| {
        if !has_failed.load(Relaxed)
            && let Err(error) = task(index)
            && !has_failed.swap(true, Relaxed)
        {
            *lock(&outcome) = Err(error);
        }
    });
    std::mem::replace(&mut *lock(&outcome), Ok(()))
}

/// What `task` makes of each of `items`, in order. Each is a task of its own, so none should be tiny.
pub(crate) fn map_parallel<T: Sync, R: Send>(items: &[T], task: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each(items.len(), ALL, &|index| *lock(&results[index]) = Some(task(&items[index])));
    results.iter().filter_map(|result| lock(result).take()).collect()
}

/// What `task` makes of each piece of `items`, in order. A piece has `size` of them.
pub(crate) fn map_pieces<T: Sync, R: Send>(items: &[T], size: usize, task: impl Fn(&[T]) -> R + Sync) -> Vec<R> {
    map_parallel(&Vec::from_iter(items.chunks(size)), |piece| task(piece))
}

/// Sorts `items` and drops repeats, in twice their room. Pieces are sorted, and then each range of values is merged.
pub(crate) fn sort_and_dedup<T: Ord + Copy + Send + Sync>(items: &mut Vec<T>) {
    const LEAST_PIECE: usize = 2048;
    let threads = rayon::current_num_threads();
    let count = (items.len() / LEAST_PIECE).min(2 * threads);
    if count <= 1 || threads == 1 {
        items.sort_unstable();
        return items.dedup();
    }
    let size = items.len().div_ceil(count);
    map_parallel(&Vec::from_iter(items.chunks_mut(size).map(Mutex::new)), |piece| lock(piece).sort_unstable());
    let mut sample = Vec::from_iter(items.iter().copied().step_by(size.div_ceil(4 * count)));
    sample.sort_unstable();
    let place = |piece: &[T], range: usize| match sample.get(range * sample.len() / count) {
        Some(least) => piece.partition_point(|item| range > 0 && item < least),
        None => piece.len(),
    };
    let ranges = map_parallel(&Vec::from_iter(0..count), |&range| {
        let parts = items.chunks(size).map(|piece| &piece[place(piece, range)..place(piece, range + 1)]);
        let mut merged = Vec::from_iter(parts).concat();
        merged.sort();
        merged.dedup();
        merged
    });
    items.clear();
    ranges.iter().for_each(|range| items.extend_from_slice(range));
}

/// Runs `work` as it is planned for the current pool, but one task after another, and tells when each began and ended.
///
/// A line is a word, a number and the nanoseconds so far: `fork` with how many tasks may run at once, `task` as each of
/// those begins, `join` when they have all ended, and `end`. docs/performance.md says how a benchmark uses them.
pub fn record_tasks<R: Send>(work: impl FnOnce() -> R + Send) -> (R, String) {
    // Work that began outside the pool would move into it, and away from the record.
    rayon::scope(|_| {
        RECORD.set(Some((Instant::now(), String::new())));
        let result = work();
        note("end", 0);
        (result, RECORD.take().map(|(_, lines)| lines).unwrap_or_default())
    })
}

/// Adds a line to this thread's record. False if it keeps none.
fn note(word: &str, number: usize) -> bool {
    RECORD.with_borrow_mut(|record| {
        record
            .as_mut()
            .map(|(began, lines)| writeln!(lines, "{word} {number} {}", began.elapsed().as_nanos()))
            .is_some()
    })
}

#[test]
fn sorting_in_pieces_equals_a_plain_sort() {
    let (pool, mut random) =
        (rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap(), fastrand::Rng::with_seed(0));
    for (length, values) in [(0, 1), (4096, 1), (4097, 3), (30_000, 9000), (30_000, u32::MAX)] {
        let mut items = Vec::from_iter((0..length).map(|_| random.u32(..values)));
        let plain = Vec::from_iter(std::collections::BTreeSet::from_iter(items.iter().copied()));
        pool.install(|| sort_and_dedup(&mut items));
        assert_eq!(items, plain);
    }
}
