//! A parallel map that is compiled once. Each `par_iter` of its own compiles rayon's splitting and joining again.

use std::sync::Mutex;

use rayon::prelude::*;

use super::lock;

/// What `task` makes of each of `items`, in order. Each is a task of its own, so none should be tiny.
pub(crate) fn map_parallel<T: Sync, R: Send>(items: &[T], task: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    for_each_index(items.len(), &|index| *lock(&results[index]) = Some(task(&items[index])));
    results.iter().filter_map(|result| lock(result).take()).collect()
}

fn for_each_index(count: usize, task: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(task);
}
