//! A search from the start and from the goal that meet, with a layer for each move.
//!
//! Each side keeps its positions in buckets, by their moves so far and their covers. It expands a bucket at a time,
//! and drops every position that can [join](Label::may_join) no bucket of the other side's frontier.
//!
//! **No solution of N moves is missed.** None is shorter, so each position on one is as near to both ends as it can
//! be. At first the two frontiers hold its ends. Suppose that they hold two of its positions, the forward side's the
//! earlier. These may join, so neither is dropped, and no pagoda refutes them or those between. When one of them is
//! expanded, its neighbour on the solution is either the other, and the sides meet, or may join the other, and takes
//! its place in the frontier. So the frontiers do not run out before the sides meet.
//!
//! This holds in whatever order the buckets are expanded, which leaves the search free to take the cheapest.

use std::sync::Mutex;

use pegsol_core::{Position, Solution};

use super::{
    bucket::{Bucket, Label},
    expand::{CHILD_LABELS, Destination, Expansion, child_label},
    set::Room,
    side::Side,
};
use crate::{
    engines::{
        lines::Word,
        moves::rules::{Direction, Generator, MoveList, MoveProblem, Pagodas, Symmetries},
    },
    model::Limit,
    runtime::{Control, Halt, simd::Simd},
};

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// The least and the most room for the moves of one position. Between them, it is an entry for each KiB of memory.
const MOVE_LIST: (u64, u64) = (1 << 12, 1 << 22);
/// A sample's moves are listed until they would take this share of the effort allowed.
const SAMPLE_SHARE: u64 = 64;

/// What a search for solutions of one length came to.
pub enum ProofOutcome {
    Found(Solution),
    /// There is none.
    Exhausted,
    /// It would have taken more effort than was allowed: at least about this much in all.
    TooCostly(u64),
}

/// Looks for a solution of `limit` moves, given that none has fewer. `effort` grows by what that took.
///
/// The `pagodas` are the forward side's, then the backward side's.
pub fn prove(
    problem: &MoveProblem,
    pagodas: &[Pagodas; 2],
    limit: u32,
    allowed: u64,
    effort: &mut u64,
    control: &Control,
) -> Result<ProofOutcome, Halt> {
    if problem.board.hole_count() <= 64 {
        Meeting::<u64>::new(problem, pagodas, limit, allowed, control)?.run(effort)
    } else {
        Meeting::<u128>::new(problem, pagodas, limit, allowed, control)?.run(effort)
    }
}

struct Meeting<'a, W> {
    problem: &'a MoveProblem,
    limit: u32,
    allowed: u64,
    most_moves: usize,
    symmetries: Symmetries<W>,
    /// The backward side is empty if the finishes are too many to list.
    sides: [Side<'a, W>; 2],
    room: Room,
    control: &'a Control,
}

impl<'a, W: Word> Meeting<'a, W> {
    fn new(
        problem: &'a MoveProblem,
        pagodas: &'a [Pagodas; 2],
        limit: u32,
        allowed: u64,
        control: &'a Control,
    ) -> Result<Self, Halt> {
        let (regions, symmetries) = (&problem.regions, Symmetries::new(problem));
        // The last eighth is for the threads' buffers.
        let room = Room::new(control.memory() / 8 * 7);
        let mut sides = pagodas.each_ref().map(|pagodas| Side::new(problem, pagodas));
        sides[FORWARD].begin_at(problem.start, regions, &symmetries, &room)?;
        for &finish in problem.finishes.iter().flatten() {
            sides[BACKWARD].begin_at(finish, regions, &symmetries, &room)?;
        }
        let most_moves = (control.memory() >> 10).clamp(MOVE_LIST.0, MOVE_LIST.1) as usize;
        Ok(Self { problem, limit, allowed, most_moves, symmetries, sides, room, control })
    }

    fn run(mut self, effort: &mut u64) -> Result<ProofOutcome, Halt> {
        let before = *effort;
        let sample_moves = (self.allowed / SAMPLE_SHARE).clamp(MOVE_LIST.0, self.most_moves as u64) as usize;
        loop {
            self.control.check()?;
            self.drop_dead_ends();
            if self.sides[FORWARD].frontier.is_empty() {
                return Ok(ProofOutcome::Exhausted);
            }
            *effort += self.sides.iter_mut().map(|side| side.estimate_costs(sample_moves)).sum::<u64>();
            let (side, index) = self.choose();
            let bucket = self.sides[side].frontier.remove(index);
            let needed = (*effort - before).saturating_add(cost(&bucket) as u64);
            if needed > self.allowed {
                return Ok(ProofOutcome::TooCostly(needed.min(self.allowed.saturating_mul(SAMPLE_SHARE))));
            }
            let (spent, met) = self.expand(side, &bucket)?;
            *effort += spent;
            let moves = bucket.label.moves + 1;
            self.sides[side].expanded.push(bucket);
            if let Some(pegs) = met {
                return self
                    .solution(pegs, if side == FORWARD { moves } else { self.limit - moves })
                    .map(ProofOutcome::Found);
            }
        }
    }

    /// Whether positions of `side` with this label may lie on a solution, short of the other side's frontier.
    fn may_go_on(&self, side: usize, label: Label) -> bool {
        if self.problem.finishes.is_none() {
            return label.moves + self.problem.moves_to_goal(label.cover) <= self.limit;
        }
        self.sides[1 - side].frontier.iter().any(|other| label.may_join(other.label, self.limit))
    }

    fn drop_dead_ends(&mut self) {
        for side in [FORWARD, BACKWARD] {
            for bucket in std::mem::take(&mut self.sides[side].frontier) {
                if bucket.len() > 0 && self.may_go_on(side, bucket.label) {
                    self.sides[side].frontier.push(bucket);
                } else {
                    bucket.free(&self.room);
                }
            }
        }
    }

    /// The side and the index of the bucket to expand next.
    ///
    /// Of two buckets that may join, one must be expanded. A bucket is spared once all its partners are, so it offers
    /// its own cost as a prize, which they share by their costs. The one that wins most for its cost goes first.
    fn choose(&self) -> (usize, usize) {
        let partners = |side: usize, label: Label| {
            let others = self.sides[1 - side].frontier.iter().enumerate();
            others.filter(move |(_, other)| label.may_join(other.label, self.limit))
        };
        let prizes = [FORWARD, BACKWARD].map(|side| {
            let prize = |bucket: &Bucket<W>| {
                cost(bucket) / partners(side, bucket.label).map(|(_, other)| cost(other)).sum::<f64>()
            };
            self.sides[side].frontier.iter().map(prize).collect::<Vec<_>>()
        });
        let mut best = (f64::MIN, (FORWARD, 0));
        for side in [FORWARD, BACKWARD] {
            for (index, bucket) in self.sides[side].frontier.iter().enumerate() {
                let gain = partners(side, bucket.label).map(|(other, _)| prizes[1 - side][other]).sum();
                if gain > best.0 && self.sides[side].is_complete(bucket.label) {
                    best = (gain, (side, index));
                }
            }
        }
        best.1
    }

    /// Adds the children of `parents` to the frontier. Returns the effort, and a position where the sides meet.
    fn expand(&mut self, side: usize, parents: &Bucket<W>) -> Result<(u64, Option<W>), Halt> {
        let labels: [_; CHILD_LABELS] = std::array::from_fn(|index| child_label(parents.label, index));
        let mut children = labels
            .map(|label| label.filter(|&label| self.may_go_on(side, label)).map(|label| self.sides[side].take(label)));
        let mut destinations: [Destination<W>; CHILD_LABELS] = Default::default();
        for ((destination, label), bucket) in destinations.iter_mut().zip(labels).zip(&mut children) {
            let facing = label.map(|label| Label { moves: self.limit - label.moves, ..label });
            destination.meets = self.sides[1 - side].frontier.iter().find(|other| Some(other.label) == facing);
            destination.shards = bucket.iter_mut().flat_map(|bucket| &mut bucket.shards).map(Mutex::new).collect();
        }
        let own = &self.sides[side];
        let is_earlier = |label: Label| label.cover == parents.label.cover && label.moves < parents.label.moves;
        let expansion = Expansion {
            parents,
            earlier: own.expanded.iter().filter(|bucket| is_earlier(bucket.label)).collect(),
            destinations,
            pegs: self.problem.goal.pegs()..=self.problem.start.len(),
            winning_pegs: if self.problem.finishes.is_none() { self.problem.goal.pegs() } else { 0 },
            generator: &own.generator,
            pagodas: own.pagodas,
            regions: &self.problem.regions,
            symmetries: &self.symmetries,
            most_moves: self.most_moves,
            room: &self.room,
            control: self.control,
            simd: Simd::detect(),
        };
        let outcome = expansion.run()?;
        drop(expansion);
        self.sides[side].frontier.extend(children.into_iter().flatten());
        Ok(outcome)
    }

    /// The solution through `middle`, which is `moves` from the start.
    fn solution(&self, middle: W, moves: u32) -> Result<Solution, Halt> {
        let generator = Generator::new(&self.problem.board, Direction::Forward);
        let mut path = vec![middle.position()];
        for moves in (0..moves).rev() {
            let layer = self.sides[FORWARD].layer(moves).flat_map(Bucket::positions);
            let mut images = layer.flat_map(|pegs| self.symmetries.images(pegs)).map(W::position);
            path.insert(0, MoveProblem::parent(&generator, path[0], self.most_moves, &mut images)?);
        }
        let (mut list, mut last) = (MoveList::default(), middle.position());
        for moves in (0..self.limit - moves).rev() {
            generator.list(last.bits(), &mut list, self.most_moves).map_err(|_| Limit::Memory)?;
            let is_nearer = |&child: &Position| {
                let pegs = self.symmetries.canonical(W::of(child));
                self.sides[BACKWARD].layer(moves).any(|bucket| bucket.contains(pegs))
            };
            last = list.positions().map(Position::from_bits).find(is_nearer).ok_or_else(MoveProblem::broken_path)?;
            path.push(last);
        }
        self.problem.solution(&path)
    }
}

/// The estimated effort of expanding a bucket, kept finite so that costs can be divided.
fn cost<W>(bucket: &Bucket<W>) -> f64 {
    bucket.cost.unwrap_or(1.0).min(1e30)
}
