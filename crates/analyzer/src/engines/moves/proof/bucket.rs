//! Positions that are alike in all that the bound knows of them.

use std::sync::Mutex;

use super::{
    set::SHARDS,
    shard::{Shard, Space},
};
use crate::{
    engines::moves::regions::Cover,
    model::Limit,
    rules::Word,
    runtime::{
        Halt, Room, lock,
        parallel::{ALL, try_for_each},
    },
};

/// What the positions of a bucket have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BucketLabel {
    /// The moves from their own end: the start for the forward side, the goal for the backward side.
    pub moves: u32,
    pub cover: Cover,
}

impl BucketLabel {
    /// Whether a solution of `limit` moves may pass through a position with this label and, one or more moves
    /// further on, through one that the other side has labelled `other`.
    pub fn may_join(self, other: Self, limit: u32) -> bool {
        self.moves + self.cover.distance(other.cover).max(1) + other.moves <= limit
    }

    /// Whether further moves of the same side may lead from this label to `later`.
    pub fn may_lead_to(self, later: Self) -> bool {
        self.moves + self.cover.distance(later.cover).max(1) <= later.moves
    }
}

pub struct Bucket<W> {
    pub label: BucketLabel,
    pub shards: Vec<Shard<W>>,
    /// The estimated effort of expanding it, until it grows.
    pub cost: Option<f64>,
}

impl<W: Word> Bucket<W> {
    /// What it takes even when it is empty, with its place in a list that doubles.
    const BYTES: usize = SHARDS * size_of::<Shard<W>>() + 4 * size_of::<Self>();

    pub fn new(label: BucketLabel, room: &Room) -> Result<Self, Limit> {
        room.take(Self::BYTES)?;
        Ok(Self { label, shards: vec![Shard::default(); SHARDS], cost: None })
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(Shard::len).sum()
    }

    pub fn is_on_disk(&self) -> bool {
        self.shards.iter().any(|shard| !shard.runs.is_empty())
    }

    /// Moves it to the disk.
    pub fn spill(&mut self, space: &Space) -> Result<(), Halt> {
        self.each_shard(&|shard| shard.spill(space))
    }

    /// Brings it into memory, if that takes at most so many `bytes`.
    pub fn bring_back(&mut self, bytes: usize, space: &Space) -> Result<(), Halt> {
        let fits = self.is_on_disk() && 2 * self.len() * size_of::<W>() <= bytes;
        if fits { self.each_shard(&|shard| shard.bring_back(space)) } else { Ok(()) }
    }

    fn each_shard(&mut self, change: &(dyn Fn(&mut Shard<W>) -> Result<(), Halt> + Sync)) -> Result<(), Halt> {
        let shards = Vec::from_iter(self.shards.iter_mut().map(Mutex::new));
        try_for_each(SHARDS, ALL, |shard| change(&mut lock(&shards[shard])))
    }

    pub fn free(self, room: &Room) {
        room.give_back(Self::BYTES);
        self.shards.into_iter().for_each(|mut shard| shard.table.free(room));
    }
}
