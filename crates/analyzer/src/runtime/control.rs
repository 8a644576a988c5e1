//! Limits, the stop flag and the progress sink.

use std::{
    fmt,
    path::Path,
    sync::{
        Arc, LazyLock, Mutex, MutexGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use super::{
    memory::{address_space, free_memory},
    ranks::Ranks,
    slab::Leftovers,
};
use crate::model::Limit;

/// Which engine decides verdicts. With [`Engine::Census`], every measure comes from the census too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The cheapest proof first: class, beam search, pagoda, a bounded search, then the census.
    #[default]
    Auto,
    /// Class, pagoda, then the exhaustive search, with no beam search.
    Search,
    /// Class, then the census.
    Census,
}

/// Something that a user may want to see while waiting.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// So many of the job's problems are finished.
    Problems {
        /// How many are finished.
        done: u64,
        /// How many there are.
        total: u64,
    },
    /// Progress within one long step. A new `name` starts a new step.
    Step {
        /// What is being done, such as `d4: forward sweep`.
        name: &'a str,
        /// Work done so far, in the step's own units.
        done: u64,
        /// All the work, if it can be estimated.
        total: Option<u64>,
    },
    /// A sentence that should be shown and kept: a damaged file, or what a problem would need.
    Notice(&'a str),
}

type Sink = Arc<dyn Fn(Event<'_>) + Send + Sync>;

/// How a computation may run. Clones share the stop flag and the sink.
///
/// Until it is dropped, it keeps up to an eighth of the memory bound from one census for the next.
#[derive(Clone, Default)]
pub struct Control {
    engine: Engine,
    memory: Option<u64>,
    deadline: Option<Instant>,
    save_every: Option<Duration>,
    scratch: Option<Arc<Path>>,
    /// Locked by the census that they share.
    ranks: Option<Arc<Mutex<Arc<dyn Ranks>>>>,
    rank_count: Option<usize>,
    /// How many pieces of work share the threads, if more than one.
    lanes: Option<usize>,
    seed: u64,
    shard: usize,
    stop: Arc<AtomicBool>,
    sink: Option<Sink>,
    pub(crate) leftovers: Leftovers,
}

impl Control {
    /// Chooses the engine for verdicts.
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Bounds memory, in bytes. The default is three quarters of what the machine or cgroup has free.
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Stops the work once this much time has passed from now.
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(limit), ..self }
    }

    /// Sets how long a problem in a job folder runs between checkpoints. The default is 45 seconds.
    pub fn with_save_every(self, interval: Duration) -> Self {
        Self { save_every: Some(interval), ..self }
    }

    /// Puts the tables that do not fit in memory in this folder, and not among the checkpoints or in the temporary folder.
    pub fn with_scratch(self, folder: &Path) -> Self {
        Self { scratch: Some(folder.into()), ..self }
    }

    /// Shares each census with other processes. The memory bound is that of each.
    pub fn with_ranks(self, ranks: Arc<dyn Ranks>) -> Self {
        Self { rank_count: Some(ranks.count()), ranks: Some(Arc::new(ranks.into())), ..self }
    }

    /// Makes estimates for so many ranks, each like this process.
    pub fn with_rank_count(self, count: usize) -> Self {
        Self { rank_count: Some(count.max(1)), ..self }
    }

    /// Lets the searches for short solutions make other random choices. No proved figure depends on it.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Makes this one of several processes that seek the fewest moves of one problem in one
    /// [`SolveFolder`](crate::SolveFolder), each with its own seed and style. They count from 1, and only the first tries proofs.
    pub fn with_shard(self, index: usize) -> Self {
        Self { shard: index.saturating_sub(1), ..self }
    }

    /// Stops the work soon after `stop` becomes true.
    pub fn with_stop(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// Sends progress to `sink`, from any thread.
    pub fn with_progress(self, sink: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { sink: Some(Arc::new(sink)), ..self }
    }

    /// The engine for verdicts.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The memory bound in bytes. It never passes three quarters of the address space that `ulimit` leaves.
    pub fn memory(&self) -> u64 {
        static DEFAULT: LazyLock<u64> = LazyLock::new(|| free_memory() / 4 * 3);
        static MOST: LazyLock<u64> = LazyLock::new(|| address_space() / 4 * 3);
        self.memory.unwrap_or_else(|| *DEFAULT).min(*MOST)
    }

    /// `Err` once the stop flag is set or the time limit has passed.
    pub fn check(&self) -> Result<(), Limit> {
        if self.stop.load(Ordering::Relaxed) {
            Err(Limit::Interrupted)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Limit::Time)
        } else {
            Ok(())
        }
    }

    /// How long the work may still run, if it has a time limit.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The same, stopping after `turn` if that is sooner than the time limit.
    pub(crate) fn for_at_most(&self, turn: Duration) -> Self {
        if self.time_left().is_some_and(|left| left <= turn) {
            self.clone()
        } else {
            self.clone().with_time_limit(turn)
        }
    }

    pub(crate) fn for_half_the_memory(&self) -> Self {
        self.clone().with_memory(self.memory() / 2)
    }

    /// The same for one of so many `lanes` that work side by side: a share of the memory, and no other ranks.
    pub(crate) fn for_a_lane(&self, lanes: usize) -> Self {
        if lanes == 1 {
            return self.clone();
        }
        let (memory, lanes) = (Some(self.memory() / lanes as u64), Some(self.lanes.unwrap_or(1) * lanes));
        Self { memory, lanes, ranks: None, rank_count: None, ..self.clone() }
    }

    /// This work's share of the threads. It may use more whenever they are idle.
    pub(crate) fn threads(&self) -> usize {
        (rayon::current_num_threads() / self.lanes.unwrap_or(1)).max(1)
    }

    /// From 0.
    pub(crate) fn shard(&self) -> usize {
        self.shard
    }

    /// It differs between shards, and is 0 by default.
    pub(crate) fn seed(&self) -> u64 {
        (self.seed ^ (self.shard as u64) << 40).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    pub(crate) fn scratch(&self) -> Option<&Path> {
        self.scratch.as_deref()
    }

    pub(crate) fn rank_count(&self) -> usize {
        self.rank_count.unwrap_or(1)
    }

    /// The other ranks, unless there are none or they are at another census.
    pub(crate) fn claim_ranks(&self) -> Option<MutexGuard<'_, Arc<dyn Ranks>>> {
        self.ranks.as_ref().filter(|_| self.rank_count() > 1)?.try_lock().ok()
    }

    pub(crate) fn save_every(&self) -> Duration {
        self.save_every.unwrap_or(Duration::from_secs(45))
    }

    pub(crate) fn report_damage(&self, path: &Path) {
        let notice = format!("{} is missing, truncated or corrupt; its work will be recomputed", path.display());
        self.report(Event::Notice(&notice));
    }

    pub(crate) fn report(&self, event: Event<'_>) {
        if let Some(sink) = &self.sink {
            sink(event);
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("engine", &self.engine).field("memory", &self.memory).finish_non_exhaustive()
    }
}
