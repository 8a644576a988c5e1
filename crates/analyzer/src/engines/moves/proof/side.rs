//! What the search from one end has reached.

use pegsol_core::Position;

use super::{
    bucket::{Bucket, BucketLabel},
    set::shard_of,
    shard::Space,
};
use crate::{
    engines::moves::{
        pagodas::PagodaTables,
        problem::MoveProblem,
        regions::Cover,
        zones::{Sample, ZoneLearner},
    },
    model::Limit,
    rules::{Images, MoveGenerator, MoveList, Word},
    runtime::{Control, Halt, Room},
};

/// How many positions of a bucket are tried, to estimate how many moves each has.
const SAMPLES: usize = 16;
/// About how many positions of the frontier judge the zones.
const ZONE_SAMPLES: usize = 4096;
/// This shard of each bucket keeps even the positions that zones refute, so that old zones and new ones are judged alike.
pub const UNPRUNED_SHARD: usize = 0;
/// Zones are learned each time that the side's effort is about to double, with one part in so many of the growth.
const ZONES_SHARE: u64 = 2;
/// A lesson cannot be saved, so it is kept short until a run has shown that it lasts. It counts on this much more effort at most.
const MOST_FORESEEN: u64 = 100_000_000;

pub struct Side<'a, W> {
    pub generator: MoveGenerator<W>,
    pub pagodas: &'a PagodaTables,
    pub zones: ZoneLearner<'a>,
    /// Its effort in this run, and the effort for which its zones were learned.
    pub effort: u64,
    learned_for: u64,
    /// The buckets whose moves have not been played.
    pub frontier: Vec<Bucket<W>>,
    pub expanded: Vec<Bucket<W>>,
}

impl<'a, W: Word> Side<'a, W> {
    pub fn new(problem: &'a MoveProblem, pagodas: &'a PagodaTables, zone_bytes: usize) -> Self {
        let generator = MoveGenerator::new(&problem.board, pagodas.direction);
        let zones = ZoneLearner::new(problem, pagodas.direction, zone_bytes);
        Self { generator, pagodas, zones, effort: 0, learned_for: 0, frontier: Vec::new(), expanded: Vec::new() }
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
    pub fn estimate_costs(
        &mut self,
        most_moves: usize,
        limit: u32,
        images: &Images<W>,
        space: &Space,
    ) -> Result<u64, Halt> {
        let (mut moves, mut effort) = (MoveList::default(), 0);
        for bucket in self.frontier.iter_mut().filter(|bucket| bucket.cost.is_none()) {
            let (mut tried, mut total) = (0.0, 0.0);
            let samples = bucket.shards.iter().filter_map(|shard| shard.sample(space).transpose());
            let mut open = 0;
            for pegs in samples {
                let pegs = pegs?;
                (tried, total) = (tried + 1.0, total + 1.0);
                if !self.zones.refute(pegs, limit - bucket.label.moves, images) {
                    let fits = self.generator.list(pegs, &mut moves, most_moves).is_ok();
                    effort += moves.len() as u64;
                    (open, total) = (open + 1, total + if fits { moves.len() as f64 } else { f64::INFINITY });
                    if !fits || open == SAMPLES {
                        break;
                    }
                }
            }
            bucket.cost = Some(bucket.len() as f64 * total / tried);
        }
        Ok(effort)
    }

    /// Looks for better zones, if that is worthwhile before the `next` effort. Returns the effort that it took.
    pub fn learn_zones(&mut self, next: u64, limit: u32, space: &Space, control: &Control) -> Result<u64, Halt> {
        let foreseen = self.effort + next.min(self.effort + MOST_FORESEEN);
        let divisions = self.zones.affordable(foreseen.saturating_sub(self.learned_for) / ZONES_SHARE);
        if divisions == 0 || foreseen < 2 * self.learned_for {
            return Ok(0);
        }
        let effort = self.zones.learn(divisions, &self.samples(limit, space)?, control)?;
        self.learned_for = foreseen;
        self.frontier.iter_mut().for_each(|bucket| bucket.cost = None);
        Ok(effort)
    }

    /// Positions from all over the frontier. They are picked by their hashes, so the order of a table plays no part.
    fn samples(&self, limit: u32, space: &Space) -> Result<Vec<Sample<Position>>, Halt> {
        let per_shard = self.frontier.iter().map(|bucket| bucket.shards[UNPRUNED_SHARD].len()).sum::<usize>() + 1;
        let shards = if self.zones.is_empty() { ZONE_SAMPLES.div_ceil(per_shard) } else { 1 };
        let (one_in, mut samples) = (per_shard.div_ceil(ZONE_SAMPLES), Vec::new());
        for bucket in &self.frontier {
            for shard in bucket.shards[UNPRUNED_SHARD..].iter().take(shards) {
                shard.for_each(space, &mut |pegs| {
                    samples.extend((pegs.slot(32) % one_in == 0).then(|| (pegs.position(), limit - bucket.label.moves)))
                })?;
            }
        }
        Ok(samples)
    }

    /// The expanded buckets that are this many moves from their end.
    pub fn layer(&self, moves: u32) -> impl Iterator<Item = &Bucket<W>> {
        self.expanded.iter().filter(move |bucket| bucket.label.moves == moves)
    }
}
