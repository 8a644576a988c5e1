//! Positions that are alike in all that the bound knows of them.

use super::set::{Room, SHARDS, Shard, shard_of};
use crate::engines::{lines::Word, moves::rules::Cover};

/// What the positions of a bucket have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Label {
    /// The moves from their own end: the start for the forward side, the goal for the backward side.
    pub moves: u32,
    pub cover: Cover,
}

impl Label {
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
    pub label: Label,
    pub shards: Vec<Shard<W>>,
    /// The estimated effort of expanding it, until it grows.
    pub cost: Option<f64>,
}

impl<W: Word> Bucket<W> {
    pub fn new(label: Label) -> Self {
        Self { label, shards: vec![Shard::default(); SHARDS], cost: None }
    }

    pub fn len(&self) -> usize {
        self.shards.iter().map(Shard::len).sum()
    }

    pub fn contains(&self, pegs: W) -> bool {
        self.shards[shard_of(pegs)].contains(pegs)
    }

    pub fn positions(&self) -> impl Iterator<Item = W> {
        self.shards.iter().flat_map(Shard::positions)
    }

    pub fn free(self, room: &Room) {
        self.shards.into_iter().for_each(|shard| shard.free(room));
    }
}
