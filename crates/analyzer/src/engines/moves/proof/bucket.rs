//! Positions that are alike in all that the bound knows of them.

use super::set::{SHARDS, SetShard, shard_of};
use crate::{engines::moves::regions::Cover, model::Limit, rules::Word, runtime::Room};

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
    pub shards: Vec<SetShard<W>>,
    /// The estimated effort of expanding it, until it grows.
    pub cost: Option<f64>,
}

impl<W: Word> Bucket<W> {
    /// What it takes even when it is empty, with its place in a list that doubles.
    const BYTES: usize = SHARDS * size_of::<SetShard<W>>() + 4 * size_of::<Self>();

    pub fn new(label: BucketLabel, room: &Room) -> Result<Self, Limit> {
        room.take(Self::BYTES)?;
        Ok(Self { label, shards: vec![SetShard::default(); SHARDS], cost: None })
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(SetShard::len).sum()
    }

    pub fn contains(&self, pegs: W) -> bool {
        self.shards[shard_of(pegs)].contains(pegs)
    }

    pub fn positions(&self) -> impl Iterator<Item = W> {
        self.shards.iter().flat_map(SetShard::positions)
    }

    pub fn free(self, room: &Room) {
        room.give_back(Self::BYTES);
        self.shards.into_iter().for_each(|shard| shard.free(room));
    }
}
