//! What the search from one end has reached.

use super::{
    bucket::{Bucket, BucketLabel},
    set::shard_of,
    shard::Space,
};
use crate::{
    engines::moves::{pagodas::PagodaTables, problem::MoveProblem, regions::Cover},
    model::Limit,
    rules::{MoveGenerator, MoveList, Word},
    runtime::{Halt, Room},
};

/// How many positions of a bucket are tried, to estimate how many moves each has.
const SAMPLES: usize = 16;

pub struct Side<'a, W> {
    pub generator: MoveGenerator<W>,
    pub pagodas: &'a PagodaTables,
    /// The buckets whose moves have not been played.
    pub frontier: Vec<Bucket<W>>,
    pub expanded: Vec<Bucket<W>>,
}

impl<'a, W: Word> Side<'a, W> {
    pub fn new(problem: &MoveProblem, pagodas: &'a PagodaTables) -> Self {
        let generator = MoveGenerator::new(&problem.board, pagodas.direction);
        Self { generator, pagodas, frontier: Vec::new(), expanded: Vec::new() }
    }

    /// Adds a position that this side begins with.
    pub fn begin_at(&mut self, pegs: W, cover: Cover, space: &Space) -> Result<(), Halt> {
        let mut bucket = self.take(BucketLabel { moves: 0, cover }, &space.room)?;
        bucket.shards[shard_of(pegs)].insert_all(&[pegs], space)?;
        self.frontier.push(bucket);
        Ok(())
    }

    /// Takes the bucket with this label out of the frontier, to add to it. It is empty if there was none.
    pub fn take(&mut self, label: BucketLabel, room: &Room) -> Result<Bucket<W>, Limit> {
        match self.frontier.iter().position(|bucket| bucket.label == label) {
            Some(index) => Ok(Bucket { cost: None, ..self.frontier.remove(index) }),
            None => Bucket::new(label, room),
        }
    }

    /// Whether no other bucket of the frontier can still add to this one.
    pub fn is_complete(&self, label: BucketLabel) -> bool {
        !self.frontier.iter().any(|other| other.label.may_lead_to(label))
    }

    /// Estimates the cost of each bucket that has grown, and returns the effort that this took.
    ///
    /// A position with more than `most_moves` moves makes the cost infinite. That happens on the way back from the
    /// goal of a large board, where the last move alone can be any of billions of sweeps.
    pub fn estimate_costs(&mut self, most_moves: usize, space: &Space) -> Result<u64, Halt> {
        let (mut moves, mut effort) = (MoveList::default(), 0);
        for bucket in self.frontier.iter_mut().filter(|bucket| bucket.cost.is_none()) {
            let (mut tried, mut total) = (0.0, 0.0);
            for pegs in bucket.shards.iter().filter_map(|shard| shard.sample(space).transpose()).take(SAMPLES) {
                let fits = self.generator.list(pegs?, &mut moves, most_moves).is_ok();
                effort += moves.len() as u64;
                tried += 1.0;
                total += if fits { 1.0 + moves.len() as f64 } else { f64::INFINITY };
                if !fits {
                    break;
                }
            }
            bucket.cost = Some(bucket.len() as f64 * total / tried);
        }
        Ok(effort)
    }

    /// The expanded buckets that are this many moves from their end.
    pub fn layer(&self, moves: u32) -> impl Iterator<Item = &Bucket<W>> {
        self.expanded.iter().filter(move |bucket| bucket.label.moves == moves)
    }
}
