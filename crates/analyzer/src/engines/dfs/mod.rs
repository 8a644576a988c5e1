//! The exhaustive search: depth-first, split at the first plies, with one cache of dead positions.

mod checkpoint;
mod dead_cache;
mod keys;
mod prune;
mod walk;

use std::{
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicU64, AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use pegsol_core::{Board, Goal, Position, Solution};
use rustc_hash::FxHashSet;

use self::{
    checkpoint::CacheFolder,
    dead_cache::DeadCache,
    keys::Keys,
    prune::JumpPagodas,
    walk::{Branch, Walk, WalkEnd, WalkGroup},
};
use crate::{
    engines::{beam::reversed, heuristic::Heuristic},
    model::Limit,
    rules::{AnyRules, Ends, LineSet, PagodaLearner, Rules, SCANNED, Word, with_rules},
    runtime::{Control, Error, Event, Halt, parallel::map_parallel},
};

/// Shards of a cache that all threads use, and of one that a single thread uses.
const MANY_SHARDS: usize = 1024;
const FEW_SHARDS: usize = 4;

/// The first plies are split until each thread has this many branches.
const BRANCHES_PER_THREAD: usize = 256;
/// A ply is not split into more branches than this, or than an eighth of the memory holds.
const MOST_BRANCHES: usize = 1 << 19;

/// What the tables take for each line, and a thread's stack for each line and peg.
const TABLE_BYTES: usize = 400;
const STACK_BYTES_PER_PEG: usize = 8;

/// Pagodas are learned from positions of less than this depth, by so many linear programs at each depth.
const LEARNING_DEPTH: u32 = 24;
const LEARNING_TRIES: usize = 4;
/// Positions to expand before pagodas are worth learning.
const UNPRUNED: u64 = 100_000;

/// Positions that one probe may expand.
const PROBE: u64 = 4_000;

const REPORT_EVERY: Duration = Duration::from_millis(500);

/// A solution, or `None` when every line of play was refuted.
pub(crate) type Decided = Result<Option<Solution>, Halt>;

/// A problem for the search. Its start must have more pegs than its goal.
#[derive(Clone, Copy)]
pub(crate) struct Query<'a> {
    pub start: Position,
    pub goal: Goal,
    pub control: &'a Control,
    /// The search adds the positions that it expands.
    pub expanded: &'a AtomicU64,
}

/// Short searches on one thread, each in another order, on the problem and on its reverse.
///
/// A depth-first search that errs early stays lost for long, so many short ones find a solution
/// sooner than one long one. They share what they prove. Gives [`Halt::Budget`] after `budget` positions.
pub(crate) fn probe<W: Word, const N: usize>(rules: &Rules<W, N>, query: Query, budget: u64) -> Decided {
    let backward = reversed(&rules.board, query.start, query.goal).map(|(start, goal)| Query { start, goal, ..query });
    let sides = [Some(query), backward].into_iter().flatten();
    let sides = sides.map(|side| DepthFirst::new(rules, side, query.control.memory() / 2, FEW_SHARDS));
    let mut sides = sides.collect::<Result<Vec<_>, _>>()?;
    let count = sides.len();
    for round in 0..budget.div_ceil(PROBE) as usize {
        let (variant, side) = (round / count, round % count);
        let search = &mut sides[side];
        if variant as u64 == UNPRUNED / PROBE {
            search.learn(query.control)?;
        }
        search.heuristic = Heuristic::new(rules, search.goal, variant);
        let run = WalkGroup::new(query.control, PROBE);
        let exit = Walk::new(search, &run).refute(&search.root()).err();
        query.expanded.fetch_add(run.expanded.into_inner(), Ordering::Relaxed);
        match search.outcome(exit) {
            Err(Halt::Budget) => {}
            Ok(Some(solution)) if side == 1 => return Ok(Some(solution.reversed())),
            outcome => return outcome,
        }
    }
    Err(Halt::Budget)
}

/// Searches on all threads, until it has expanded `budget` positions.
///
/// With a `scratch` folder it saves its cache there and resumes from it. The caller removes the folder.
pub(crate) fn exhaust<W: Word, const N: usize>(
    rules: &Rules<W, N>,
    query: Query,
    budget: u64,
    scratch: Option<&Path>,
) -> Decided {
    let mut search = DepthFirst::new(rules, query, query.control.memory(), MANY_SHARDS)?;
    search.learn(query.control)?;
    let mut store = scratch.map(|folder| CacheFolder::new(folder, &search));
    store.iter_mut().try_for_each(|store| store.load(&search.cache, query.control))?;
    let clock = Mutex::new(Clock { reported: Instant::now(), saved: Instant::now(), save_took: Duration::ZERO });
    let watch = &|done| search.watch(done, &clock, store.as_ref(), query.control);
    let run = WalkGroup { watch, ..WalkGroup::new(query.control, budget) };
    let exit = search.split(&run);
    query.expanded.fetch_add(run.expanded.into_inner(), Ordering::Relaxed);
    let outcome = search.outcome(exit);
    if outcome.is_err() {
        store.iter().try_for_each(|store| store.save(&search.cache))?;
    }
    outcome
}

/// The search's benchmark: with no goal and no pruning, how many positions it covers from `start`.
///
/// Positions are counted up to the symmetries that keep the class of `start`. From the English
/// centre there are 23,475,688.
///
/// # Errors
///
/// [`Limit::Memory`] if the cache had to forget positions, or the limit that stopped it.
pub fn signature(board: &Board, start: Position, control: &Control) -> Result<u64, Limit> {
    let start = start & board.full();
    if start.is_empty() {
        return Ok(1);
    }
    let query = Query { start, goal: Goal::Pattern(Position::EMPTY), control, expanded: &AtomicU64::new(0) };
    with_rules!(&AnyRules::new(board), rules => {
        let search = DepthFirst::new(rules, query, control.memory(), MANY_SHARDS)?;
        match search.split(&WalkGroup::new(control, u64::MAX)) {
            Some(WalkEnd::Halted(Halt::Limit(limit))) => Err(limit),
            _ => search.cache.positions().ok_or(Limit::Memory),
        }
    })
}

/// When the last report was made, and the last save.
struct Clock {
    reported: Instant,
    saved: Instant,
    /// The search runs for at least as long as that save took, however often it is asked to save.
    save_took: Duration,
}

struct DepthFirst<'a, W, const N: usize> {
    rules: &'a Rules<W, N>,
    start: Position,
    goal: Goal,
    keys: Keys<W>,
    cache: DeadCache<W>,
    pruner: JumpPagodas,
    heuristic: Heuristic<W>,
}

impl<'a, W: Word, const N: usize> DepthFirst<'a, W, N> {
    fn new(rules: &'a Rules<W, N>, query: Query, memory: u64, shards: usize) -> Result<Self, Limit> {
        // On a lattice the tables and the threads' stacks are small, but a dense graph has thousands of lines.
        let stacks = rayon::current_num_threads() * query.start.len() as usize * STACK_BYTES_PER_PEG;
        let per_line = TABLE_BYTES + rules.board.symmetries().len() * size_of::<W>() + stacks;
        if N == SCANNED && (rules.lines.len() * per_line) as u64 > memory / 4 {
            return Err(Limit::Memory);
        }
        let Query { start, goal, .. } = query;
        let (keys, cache) = (Keys::new(rules, start, goal), DeadCache::new(memory, shards));
        let (pruner, heuristic) = (JumpPagodas::new(rules.jumps(), start, &[]), Heuristic::new(rules, goal, 0));
        Ok(Self { rules, start, goal, keys, cache, pruner, heuristic })
    }

    fn learn(&mut self, control: &Control) -> Result<(), Limit> {
        let (board, jumps) = (&self.rules.board, self.start.len() - self.goal.pegs());
        let mut learner = PagodaLearner::new(board, &self.keys.symmetries, Ends::of(board, self.start, self.goal));
        learner.learn_by_play(&|_| self.start, 1..jumps.min(LEARNING_DEPTH), LEARNING_TRIES, control)?;
        self.pruner = JumpPagodas::new(self.rules.jumps(), self.start, &learner.known);
        Ok(())
    }

    fn root(&self) -> Branch<W, N> {
        let (state, images) = (self.rules.state(self.start), self.keys.images(self.start));
        Branch { state, slack: self.pruner.at_start, images, cost: 0, lines: Vec::new() }
    }

    fn outcome(&self, exit: Option<WalkEnd>) -> Decided {
        match exit {
            None => Ok(None),
            Some(WalkEnd::Won(lines)) => Ok(Some(self.rules.solution(self.start, lines.into_iter().rev()))),
            Some(WalkEnd::Halted(halt)) => Err(halt),
            Some(WalkEnd::Cancelled) => Err(Limit::Interrupted.into()),
        }
    }

    /// The distinct positions one jump after `ply` that are not pruned, most promising first. `None` if
    /// they are more than `most`.
    fn next_ply(&self, ply: &[Branch<W, N>], most: usize) -> Option<Vec<Branch<W, N>>> {
        let (mut seen, mut next) = (FxHashSet::default(), Vec::new());
        for parent in ply {
            for line in self.rules.legal(&parent.state, LineSet::NONE) {
                let jump = self.rules.jump_index(parent.state.pegs, line);
                let slack = self.pruner.after(&parent.slack, jump);
                if !slack.is_lost() && seen.insert(self.keys.after(&parent.images, line)) {
                    next.push(Branch {
                        state: parent.state.after(&self.rules.lines[line]),
                        slack,
                        images: parent.images.iter().zip(self.keys.flips(line)).map(|(&a, &b)| a ^ b).collect(),
                        cost: parent.cost + self.heuristic.cost(parent.state.pegs, jump),
                        lines: [&parent.lines[..], &[line]].concat(),
                    });
                }
                if next.len() > most {
                    return None;
                }
            }
        }
        next.sort_by_cached_key(|branch| branch.cost);
        Some(next)
    }

    /// Shares the branches of the first plies among the threads. `None` if the start is dead.
    fn split(&self, run: &WalkGroup) -> Option<WalkEnd> {
        let threads = rayon::current_num_threads();
        let mut ply = vec![self.root()];
        let branch_bytes = 4 * size_of::<Branch<W, N>>() + size_of_val(&ply[0].images[..]);
        let most = (run.control.memory() as usize / 8 / branch_bytes).min(MOST_BRANCHES);
        for _ in self.goal.pegs() + 1..self.start.len() {
            let next = (ply.len() < BRANCHES_PER_THREAD * threads).then(|| self.next_ply(&ply, most));
            let Some(next) = next.flatten() else { break };
            ply = next;
        }
        let taken = AtomicUsize::new(0);
        let work = |(): &()| {
            let mut walk = Walk::new(self, run);
            walk.share = run.budget / threads as u64;
            let mut branches = std::iter::from_fn(|| ply.get(taken.fetch_add(1, Ordering::Relaxed)));
            let exit = branches.find_map(|branch| walk.refute(branch).err());
            let exit = exit.filter(|exit| !matches!(exit, WalkEnd::Halted(Halt::Budget)))?;
            run.over.store(true, Ordering::Relaxed);
            Some(exit)
        };
        let rank = |exit: &WalkEnd| match exit {
            WalkEnd::Won(_) => 0,
            WalkEnd::Halted(_) => 1,
            WalkEnd::Cancelled => 2,
        };
        let exit = map_parallel(&vec![(); threads], work).into_iter().flatten().min_by_key(rank);
        // With every branch dead, this walk only has the first plies to mark. Otherwise it gets what is left of the budget.
        exit.or_else(|| Walk::new(self, run).refute(&self.root()).err())
    }

    /// Reports progress and saves the cache when those are due. The other threads go on meanwhile.
    fn watch(
        &self,
        done: u64,
        clock: &Mutex<Clock>,
        store: Option<&CacheFolder>,
        control: &Control,
    ) -> Result<(), Error> {
        let Ok(mut clock) = clock.try_lock() else { return Ok(()) };
        let (board, now) = (&self.rules.board, Instant::now());
        if now - clock.reported >= control.save_every().min(REPORT_EVERY) {
            let vacant = board.complement(self.start).single();
            let name = vacant.map_or_else(|| "search".to_owned(), |hole| format!("{}: search", board.hole_name(hole)));
            control.report(Event::Step { name: &name, done, total: None });
            clock.reported = now;
        }
        if let Some(store) = store.filter(|_| now - clock.saved >= control.save_every().max(clock.save_took)) {
            store.save(&self.cache)?;
            (clock.saved, clock.save_took) = (Instant::now(), now.elapsed());
        }
        Ok(())
    }
}
