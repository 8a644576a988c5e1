//! Working on many things at once, with the results in order and in bounded memory.

use std::{
    collections::VecDeque,
    ops::ControlFlow,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::runtime::Control;

/// Pools that each take one item at a time. In a common pool, a thread that waits inside one item would start another,
/// and the number of items in memory would have no bound.
pub(crate) struct Lanes {
    pools: Vec<ThreadPool>,
    /// For the work in one lane: its share of the memory, and no progress.
    pub share: Control,
}

impl Lanes {
    /// Divides as many threads as the current pool has among at `most` so many lanes, or as many as can be started.
    pub fn new(most: usize, control: &Control) -> Self {
        let count = rayon::current_num_threads().min(most);
        let pool = |_| ThreadPoolBuilder::new().num_threads(rayon::current_num_threads() / count).build().ok();
        let pools: Vec<_> = (0..count).map_while(pool).collect();
        let share = control.clone().with_memory(control.memory() / pools.len().max(1) as u64).with_progress(|_| ());
        Self { pools, share }
    }

    pub fn count(&self) -> usize {
        self.pools.len().max(1)
    }

    /// Gives each item to `work`, and the results to `emit` in the items' order, until `emit` breaks. Up to `ahead`
    /// results for each lane may wait behind a slow one.
    pub fn in_order<T: Send, R: Send>(
        &self,
        ahead: usize,
        items: impl Iterator<Item = T>,
        work: impl Fn(T) -> R + Sync,
        mut emit: impl FnMut(R) -> ControlFlow<()>,
    ) {
        if self.pools.is_empty() {
            let _ = items.map(work).try_for_each(emit);
            return;
        }
        let (queue, queued) = mpsc::channel::<(T, mpsc::SyncSender<R>)>();
        let (queued, abandoned) = (Mutex::new(queued), AtomicBool::new(false));
        let next = || queued.lock().ok()?.recv().ok().filter(|_| !abandoned.load(Ordering::Relaxed));
        let serve = || std::iter::from_fn(next).for_each(|(item, reply)| drop(reply.send(work(item))));
        // The lanes end once this is dropped, since that closes their queue.
        let replies = items.map(move |item| {
            let (reply, result) = mpsc::sync_channel(1);
            let _ = queue.send((item, reply));
            result
        });
        let collect = || {
            let (mut replies, mut waiting) = (replies.fuse(), VecDeque::<mpsc::Receiver<R>>::new());
            loop {
                // A result that is ready goes first, since the next item may be slow to come.
                let mut result = waiting.front().and_then(|first| first.try_recv().ok());
                if result.is_none()
                    && waiting.len() < ahead * self.pools.len()
                    && let Some(reply) = replies.next()
                {
                    waiting.push_back(reply);
                    continue;
                }
                let Some(first) = waiting.pop_front() else { break };
                if result.take().or_else(|| first.recv().ok()).is_none_or(|result| emit(result).is_break()) {
                    break;
                }
            }
            abandoned.store(true, Ordering::Relaxed);
        };
        serving(&self.pools, &serve, Box::new(collect));
    }
}

/// Runs `serve` in each of the `pools`, and `meanwhile` on this thread.
fn serving(pools: &[ThreadPool], serve: &(dyn Fn() + Sync), meanwhile: Box<dyn FnOnce() + '_>) {
    let Some((first, rest)) = pools.split_first() else { return meanwhile() };
    first.in_place_scope(|scope| {
        scope.spawn(|_| serve());
        serving(rest, serve, meanwhile);
    });
}
