//! Plays every move of every position in one bucket, on all threads.

use std::sync::{
    Mutex, OnceLock,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::{
    bucket::{Bucket, BucketLabel},
    set::{SHARDS, shard_of},
    shard::{Shard, Space},
    side::{Side, UNPRUNED_SHARD},
};
use crate::{
    engines::{
        moves::{problem::MoveProblem, regions::Cover},
        runs::{RUN, Run, RunFile},
    },
    model::Limit,
    rules::{Images, MoveGenerator, MoveList, Word},
    runtime::{Control, Halt, Room, lock, parallel::for_each, simd::Simd},
};

/// A move changes each cover by -1, 0 or 1, so a bucket's children have nine labels.
pub const CHILD_LABELS: usize = 9;
/// Children wait until this many go to the same shard, which is then locked once for all of them.
const BATCH: usize = 128;
/// A thread looks at the limits after this much effort: about a millisecond.
const CHECK_EVERY: u64 = 1 << 15;
/// A bucket with fewer positions is not worth waking other threads for.
const PARALLEL_FROM: usize = 256;
/// A thread reads this many parents at a time.
const PARENTS: usize = 2048;
/// The threads' buffers get one part in so many of the memory. Fewer threads work if that is too little.
const WORKERS_SHARE: usize = 16;
/// The zone bounds of a side get one part in so many of the memory, up to the second figure. Learning them takes as much again.
const ZONES_SHARE: (usize, usize) = (20, 32 << 20);
/// The least and the most room for the moves of one position. Between them, it is an entry for each KiB of memory.
const MOVE_LIST: (usize, usize) = (1 << 8, 1 << 22);

/// The label of the children with this index, if there can be any.
pub fn child_label(parent: BucketLabel, index: usize) -> Option<BucketLabel> {
    let full = (parent.cover.full + index as u8 / 3).checked_sub(1)?;
    let open = (parent.cover.open + index as u8 % 3).checked_sub(1)?;
    Some(BucketLabel { moves: parent.moves + 1, cover: Cover { full, open } })
}

#[inline(always)]
fn child_index(parent: Cover, child: Cover) -> usize {
    usize::from(3 * (child.full + 1 - parent.full) + (child.open + 1 - parent.open))
}

/// What is done with the children of one label.
#[derive(Default)]
pub struct ChildSink<'a, W> {
    /// The other side's bucket in which they would complete a solution, if that is in memory.
    pub meets: Option<&'a Bucket<W>>,
    /// The shards that keep them. There are none if no solution that is short enough goes on from them.
    pub shards: Vec<Mutex<&'a mut Shard<W>>>,
}

/// One bucket's expansion.
pub struct Expansion<'a, W> {
    pub parents: &'a Bucket<W>,
    /// The same side's buckets with the same covers and fewer moves. A position in one was expanded before.
    pub earlier: Vec<&'a Bucket<W>>,
    pub destinations: [ChildSink<'a, W>; CHILD_LABELS],
    pub side: &'a Side<'a, W>,
    pub setup: &'a ProofSetup<'a, W>,
    /// The moves that the parents have left.
    pub moves_left: u32,
    /// How many parents a thread reads from the disk at a time.
    pub piece: usize,
    /// Told of further effort now and then. It says whether to pause, and leave the other parents for later.
    pub watch: &'a (dyn Fn(u64) -> Result<bool, Limit> + Sync),
}

/// What the expansion of a bucket or of a shard came to.
#[derive(Default)]
pub struct Expanded<W> {
    pub effort: u64,
    /// A child that completes a solution.
    pub met: Option<W>,
    /// For each shard, the parents that a pause has left.
    pub rest: Vec<Vec<Run>>,
}

/// What all the expansions of one proof use, and how they share out the memory.
pub struct ProofSetup<'a, W> {
    pub problem: &'a MoveProblem,
    pub images: Images<W>,
    pub control: &'a Control,
    /// The most moves of one position, and the share of those that each thread has room for.
    pub most_moves: usize,
    pub own_moves: usize,
    pub threads: usize,
    pub space: Space,
    /// What its room has to begin with.
    pub bytes: usize,
    pub zone_bytes: usize,
}

impl<'a, W: Word> ProofSetup<'a, W> {
    pub fn new(problem: &'a MoveProblem, file: RunFile, control: &'a Control) -> Result<Self, Limit> {
        let (board, memory) = (&problem.board, control.memory() as usize);
        let most_moves = (memory >> 10).clamp(MOVE_LIST.0, MOVE_LIST.1);
        let tables = Images::<W>::bytes(board, &problem.symmetries) + 2 * MoveGenerator::<W>::bytes(board);
        let worker = (CHILD_LABELS * SHARDS * (BATCH + 4) + 2 * PARENTS + 2 * RUN) * size_of::<W>()
            + MoveList::<W>::bytes(board, 0);
        let workers = worker.max(memory / WORKERS_SHARE);
        let zone_bytes = (memory / ZONES_SHARE.0).min(ZONES_SHARE.1);
        let room = memory.checked_sub(tables + workers + 3 * zone_bytes + 2 * MoveList::<W>::bytes(board, most_moves));
        // The rest is for the pieces that are read back from the disk, the lists of runs, and the gaps between freed tables.
        let bytes = room.ok_or(Limit::Memory)? / 4 * 3;
        let space = Space { room: Room::new(bytes as u64), file };
        let threads = rayon::current_num_threads().min(SHARDS).min(workers / worker);
        let (images, own_moves) = (Images::new(board, &problem.symmetries), most_moves / threads);
        Ok(Self { problem, images, control, most_moves, own_moves, threads, space, bytes, zone_bytes })
    }
}

/// A thread's buffers.
#[derive(Default)]
struct Worker<W> {
    parents: Vec<W>,
    moves: MoveList<W>,
    /// The children that wait, for each label and shard.
    batches: Vec<Vec<W>>,
    met: Option<W>,
}

impl<W: Word> Expansion<'_, W> {
    /// The child that it gives is the least from the first shard that has any, so the threads' timing does not choose it.
    pub fn run(&self) -> Result<Expanded<W>, Halt> {
        let (simd, long_list, idle) = (Simd::detect(), Mutex::default(), Mutex::new(Vec::new()));
        let (last, outcomes, pause) =
            (AtomicUsize::new(SHARDS - 1), [const { OnceLock::new() }; SHARDS], AtomicBool::new(false));
        for_each(SHARDS, if self.parents.len() < PARALLEL_FROM { 1 } else { self.setup.threads }, &|shard| {
            if shard > last.load(Relaxed) {
                return;
            }
            let worker = lock(&idle).pop();
            let mut worker = worker
                .unwrap_or_else(|| Worker { batches: vec![Vec::new(); CHILD_LABELS * SHARDS], ..Worker::default() });
            let outcome = simd.run_scalar(
                #[inline(always)]
                |_| self.expand_shard(shard, &mut worker, (&long_list, &pause)),
            );
            match outcomes[shard].get_or_init(|| outcome) {
                Ok(Expanded { met: None, .. }) => lock(&idle).push(worker),
                _ => drop(last.fetch_min(shard, Relaxed)),
            }
        });
        let mut all = Expanded::default();
        for outcome in outcomes.into_iter().take(last.into_inner() + 1).filter_map(OnceLock::into_inner) {
            let Expanded { effort, met, rest } = outcome?;
            (all.effort, all.met) = (all.effort + effort, met);
            all.rest.extend(rest);
        }
        Ok(all)
    }

    /// For a position with more moves than their own lists hold, the threads take turns at `long_list`.
    #[inline(always)]
    fn expand_shard(
        &self,
        shard: usize,
        worker: &mut Worker<W>,
        (long_list, pause): (&Mutex<MoveList<W>>, &AtomicBool),
    ) -> Result<Expanded<W>, Halt> {
        let Worker { parents, moves, batches, met } = worker;
        let &ProofSetup { problem, ref images, most_moves, own_moves, ref space, .. } = self.setup;
        let (Side { generator, pagodas, zones, .. }, allowed_pegs) =
            (self.side, problem.goal.pegs()..=problem.start.len());
        // If the other side does not list the finishes, any child with the goal's number of pegs meets it.
        let winning_pegs = if problem.finishes.is_none() { problem.goal.pegs() } else { 0 };
        let is_wanted = self.destinations.each_ref().map(|to| to.meets.is_some() || !to.shards.is_empty());
        let Shard { table, runs } = &self.parents.shards[shard];
        let (mut unread, mut runs, mut effort, mut watched) = (table.positions(), &runs[..], 0, 0);
        parents.clear();
        while !pause.load(Relaxed) {
            if parents.is_empty() {
                parents.extend(unread.by_ref().take(PARENTS));
                if parents.is_empty() {
                    runs = space.file.read_piece(runs, self.piece, parents)?;
                }
                if parents.is_empty() {
                    break;
                }
                self.earlier.iter().try_for_each(|bucket| bucket.shards[shard].remove_from(parents, space))?;
            }
            while let Some(parent) = parents.pop_if(|_| effort - watched <= CHECK_EVERY) {
                // The zones may be better than when it was a child.
                if zones.refute(parent, self.moves_left, images) {
                    effort += 1;
                    continue;
                }
                let mut long = generator.list(parent, moves, own_moves).is_err().then(|| lock(long_list));
                long.iter_mut().try_for_each(|long| generator.list(parent, long, most_moves))?;
                let moves = long.as_deref().unwrap_or(moves);
                for child in moves.positions() {
                    let pegs = child.ones();
                    if pegs == winning_pegs {
                        *met = least(*met, Some(child));
                    }
                    let label = child_index(self.parents.label.cover, problem.regions.cover(child));
                    if is_wanted[label] && allowed_pegs.contains(&pegs) && !pagodas.refute(child) {
                        let child = images.least(child);
                        let shard = shard_of(child);
                        if shard != UNPRUNED_SHARD && zones.refute(child, self.moves_left - 1, images) {
                            continue;
                        }
                        let index = label * SHARDS + shard;
                        batches[index].push(child);
                        if batches[index].len() == BATCH {
                            *met = least(*met, self.deliver(index, &mut batches[index])?);
                        }
                    }
                }
                effort += 1 + moves.len() as u64;
            }
            pause.fetch_or((self.watch)(effort - std::mem::replace(&mut watched, effort))?, Relaxed);
        }
        for (index, batch) in batches.iter_mut().enumerate().filter(|(_, batch)| !batch.is_empty()) {
            *met = least(*met, self.deliver(index, batch)?);
        }
        let mut rest = runs.to_vec();
        space.file.write(&mut parents.drain(..).chain(unread), &mut rest)?;
        Ok(Expanded { effort, met: *met, rest: vec![rest] })
    }

    /// Empties a batch into its shard, and returns the least child that the other side has too.
    fn deliver(&self, index: usize, batch: &mut Vec<W>) -> Result<Option<W>, Halt> {
        let (destination, shard) = (&self.destinations[index / SHARDS], index % SHARDS);
        let met = destination.meets.and_then(|bucket| bucket.shards[shard].table.least_member(batch));
        if let Some(shard) = destination.shards.get(shard) {
            lock(shard).insert_all(batch, &self.setup.space)?;
        }
        batch.clear();
        Ok(met)
    }
}

fn least<W: Word>(a: Option<W>, b: Option<W>) -> Option<W> {
    a.into_iter().chain(b).min()
}
