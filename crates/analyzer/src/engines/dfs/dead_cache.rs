//! The dead positions that all threads share, and each thread's view of them.
//!
//! ```text
//! canonical key     [ block                    | 9 bits ]
//!                     the map's key              which bit of the block's bitmap
//! ```
//!
//! Not knowing that a position is dead only costs time. So a full cache drops its cheapest blocks,
//! and a thread works on copies of blocks, which spares the threads from passing locks to and fro.

use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering},
};

use dashmap::{DashMap, Entry};
use rustc_hash::FxBuildHasher;

use crate::{rules::Word, runtime::lock};

const BLOCK_BITS: u32 = 9;

/// Which positions of a block are dead.
pub(super) type Bitmap = [u64; 1 << (BLOCK_BITS - 6)];

/// The most blocks in a [`View`]: about a megabyte.
const VIEW_BLOCKS: usize = 1 << 14;

/// A view is renewed after this many insertions at first, then ever more rarely up to the second figure.
const FIRST_RENEWAL: u32 = 1 << 12;
const LATE_RENEWAL: u32 = 1 << 18;

pub(super) struct DeadCache<W> {
    blocks: DashMap<W, Bitmap, FxBuildHasher>,
    /// Roughly how many blocks there are.
    count: AtomicUsize,
    /// The most blocks that it holds.
    pub most: usize,
    /// Whether any were dropped. Its lock is held while dropping them.
    evicted: Mutex<bool>,
}

impl<W: Word> DeadCache<W> {
    /// A cache that leaves half of `memory` bytes to its views and the rest of the process.
    pub fn new(memory: u64, shards: usize) -> Self {
        // A table that has just doubled is 7/16 full, and has a control byte for each slot.
        let block_bytes = (size_of::<(W, Bitmap)>() as u64 + 1) * 16 / 7;
        let most = usize::try_from(memory / 2 / block_bytes).unwrap_or(usize::MAX).max(16);
        let shards = shards.min((most / 64).next_power_of_two()).max(2);
        let blocks = DashMap::with_hasher_and_shard_amount(FxBuildHasher, shards);
        Self { blocks, count: AtomicUsize::new(0), most, evicted: Mutex::new(false) }
    }

    /// Records dead positions of one block.
    pub fn merge(&self, block: W, dead: &Bitmap) {
        match self.blocks.entry(block) {
            Entry::Occupied(mut known) => return known.get_mut().iter_mut().zip(dead).for_each(|(a, b)| *a |= b),
            Entry::Vacant(place) => drop(place.insert(*dead)),
        }
        if self.count.fetch_add(1, Ordering::Relaxed) >= self.most {
            self.make_room();
        }
    }

    fn make_room(&self) {
        let mut evicted = lock(&self.evicted);
        if self.count.load(Ordering::Relaxed) > self.most {
            *evicted = true;
            let pegs = self.pegs_of_best(self.most / 2);
            self.blocks.retain(|block, _| block.ones() >= pegs);
            self.blocks.shrink_to_fit();
            self.count.store(self.blocks.len(), Ordering::Relaxed);
        }
    }

    /// How many positions were recorded, unless some were forgotten.
    pub fn positions(&self) -> Option<u64> {
        let whole = self.evicted.lock().is_ok_and(|evicted| !*evicted);
        whole
            .then(|| self.blocks.iter().flat_map(|entry| *entry.value()).map(|word| u64::from(word.count_ones())).sum())
    }

    /// The keys of at most about `limit` blocks, preferring those that cost most to find again.
    pub fn best(&self, limit: usize) -> Vec<W> {
        let pegs = if self.count.load(Ordering::Relaxed) > limit { self.pegs_of_best(limit) } else { 0 };
        self.blocks.iter().map(|entry| *entry.key()).filter(|block| block.ones() >= pegs).collect()
    }

    /// A copy of a block's bitmap. No lock outlasts the call.
    pub fn get(&self, block: W) -> Bitmap {
        self.blocks.get(&block).map_or_else(Bitmap::default, |dead| *dead)
    }

    /// The least number of pegs such that at most `limit` blocks have that many or more.
    fn pegs_of_best(&self, limit: usize) -> u32 {
        let mut with_pegs = [0; 128];
        self.blocks.iter().for_each(|entry| with_pegs[entry.key().ones() as usize] += 1);
        (0..128).find(|&pegs| with_pegs[pegs as usize..].iter().sum::<usize>() <= limit).unwrap_or(128)
    }
}

/// One thread's copies of the blocks that it used last. What it adds reaches the cache when a copy
/// is displaced, when the view is renewed, and when it is dropped.
pub(super) struct View<'a, W: Word> {
    cache: &'a DeadCache<W>,
    copies: Vec<Option<Local<W>>>,
    insertions: u32,
    renewal: u32,
}

#[derive(Clone)]
struct Local<W> {
    block: W,
    dead: Bitmap,
    changed: bool,
}

impl<'a, W: Word> View<'a, W> {
    /// A view for a thread that will expand at most `budget` positions.
    pub fn new(cache: &'a DeadCache<W>, budget: u64) -> Self {
        let share = cache.most / 4 / rayon::current_num_threads();
        let blocks = (budget / 4).min(share.min(VIEW_BLOCKS) as u64).max(16);
        Self { cache, copies: vec![None; 1 << blocks.ilog2()], insertions: 0, renewal: FIRST_RENEWAL }
    }

    #[inline]
    pub fn contains(&mut self, key: W) -> bool {
        let (word, bit) = place(key);
        self.copy(key).dead[word] & bit != 0
    }

    #[inline]
    pub fn insert(&mut self, key: W) {
        let (word, bit) = place(key);
        let copy = self.copy(key);
        copy.dead[word] |= bit;
        copy.changed = true;
        self.insertions += 1;
        if self.insertions == self.renewal {
            self.renew();
        }
    }

    #[inline]
    fn copy(&mut self, key: W) -> &mut Local<W> {
        let (block, cache) = (W::truncate(key.bits() >> BLOCK_BITS), self.cache);
        let slot = block.slot(self.copies.len().trailing_zeros());
        let slot = &mut self.copies[slot];
        if slot.as_ref().is_some_and(|copy| copy.block != block) {
            hand_back(slot, cache);
        }
        slot.get_or_insert_with(|| Local { block, dead: cache.get(block), changed: false })
    }

    /// Shares what this thread has proved, and lets it see what the others have.
    #[cold]
    fn renew(&mut self) {
        self.copies.iter_mut().for_each(|slot| hand_back(slot, self.cache));
        (self.insertions, self.renewal) = (0, LATE_RENEWAL.min(2 * self.renewal));
    }
}

impl<W: Word> Drop for View<'_, W> {
    fn drop(&mut self) {
        self.renew();
    }
}

fn hand_back<W: Word>(slot: &mut Option<Local<W>>, cache: &DeadCache<W>) {
    if let Some(Local { block, dead, changed: true }) = slot {
        cache.merge(*block, dead);
    }
    *slot = None;
}

/// The word of its block's bitmap that stands for `key`, and its bit there.
#[inline]
fn place<W: Word>(key: W) -> (usize, u64) {
    let low = key.bits() as usize % (1 << BLOCK_BITS);
    (low / 64, 1 << (low % 64))
}
