//! Positions in memory, in shards that threads fill side by side.

use crate::{
    rules::Word,
    runtime::{Room, simd::prefetch},
};

/// A shard is also one task, so this many threads can work at once.
pub const SHARDS: usize = 64;
/// A table may always have so many slots, so that it is never emptied to the disk for a handful of positions.
const LEAST_SLOTS: usize = 256;
/// How many look-ups ahead a slot is fetched from memory.
const LOOK_AHEAD: usize = 12;

#[inline(always)]
fn hash<W: Word>(pegs: W) -> u64 {
    let mixed = pegs.mixed();
    (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// The shard that `pegs` belongs in.
#[inline(always)]
pub fn shard_of<W: Word>(pegs: W) -> usize {
    (hash(pegs) >> 20) as usize % SHARDS
}

/// A hash table with linear probing. The position with no pegs, which no search meets, marks a free slot.
///
/// Unlike the standard set, it can fetch slots ahead of a batch of look-ups, which is where a search spends its time.
#[derive(Clone, Default)]
pub struct PositionTable<W> {
    slots: Vec<W>,
    len: usize,
    /// The member with the least hash: a random one, whatever the order of insertion.
    sample: Option<(u64, W)>,
}

impl<W: Word> PositionTable<W> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn sample(&self) -> Option<W> {
        self.sample.map(|(_, pegs)| pegs)
    }

    #[inline(always)]
    pub fn positions(&self) -> impl Iterator<Item = W> {
        self.slots.iter().copied().filter(|&pegs| pegs != W::default())
    }

    #[inline(always)]
    fn home(&self, pegs: W) -> usize {
        (((hash(pegs) >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// The slot that holds `pegs`, or else the free one where it belongs.
    #[inline(always)]
    fn find(&self, pegs: W) -> usize {
        let mut slot = self.home(pegs);
        while self.slots[slot] != pegs && self.slots[slot] != W::default() {
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
        slot
    }

    #[inline(always)]
    fn fetch(&self, batch: &[W], next: usize) {
        let ahead = if next == 0 { 0 } else { next + LOOK_AHEAD };
        for &pegs in batch.iter().take(next + LOOK_AHEAD + 1).skip(ahead) {
            prefetch(&self.slots, self.home(pegs));
        }
    }

    pub fn contains(&self, pegs: W) -> bool {
        self.len > 0 && self.slots[self.find(pegs)] == pegs
    }

    /// The least of `batch` that is a member.
    pub fn least_member(&self, batch: &[W]) -> Option<W> {
        let is_member = |&i: &usize| {
            self.fetch(batch, i);
            self.contains(batch[i])
        };
        (0..batch.len()).filter(is_member).map(|i| batch[i]).min()
    }

    /// Removes the members from `batch`.
    pub fn remove_from(&self, batch: &mut Vec<W>) {
        let mut kept = 0;
        for i in 0..batch.len() {
            self.fetch(batch, i);
            batch[kept] = batch[i];
            kept += usize::from(!self.contains(batch[i]));
        }
        batch.truncate(kept);
    }

    /// Returns how many it took before it had no room to grow.
    pub fn insert_some(&mut self, batch: &[W], room: &Room) -> usize {
        for (i, &pegs) in batch.iter().enumerate() {
            // Beyond two thirds full, probing gets slow.
            if 3 * self.len >= 2 * self.slots.len() && !self.grow((2 * self.slots.len()).max(8), room) {
                return i;
            }
            self.fetch(batch, i);
            let slot = self.find(pegs);
            if self.slots[slot] != pegs {
                self.slots[slot] = pegs;
                self.len += 1;
                let key = (hash(pegs), pegs);
                self.sample = Some(self.sample.map_or(key, |least| least.min(key)));
            }
        }
        batch.len()
    }

    /// Whether there was room for so many more.
    pub fn reserve(&mut self, more: usize, room: &Room) -> bool {
        self.grow((2 * (self.len + more)).max(8), room)
    }

    #[cold]
    fn grow(&mut self, size: usize, room: &Room) -> bool {
        if size <= LEAST_SLOTS {
            room.overdraw(size * size_of::<W>());
        } else if room.take(size * size_of::<W>()).is_err() {
            return false;
        }
        let mut old = Self { slots: std::mem::replace(&mut self.slots, vec![W::default(); size]), ..*self };
        for pegs in old.positions() {
            let slot = self.find(pegs);
            self.slots[slot] = pegs;
        }
        old.free(room);
        true
    }

    /// It keeps its slots, and its sample.
    pub fn clear(&mut self) {
        self.slots.fill(W::default());
        self.len = 0;
    }

    /// It keeps only its sample.
    pub fn free(&mut self, room: &Room) {
        room.give_back(size_of_val(&*std::mem::take(&mut self.slots)));
        self.len = 0;
    }
}
