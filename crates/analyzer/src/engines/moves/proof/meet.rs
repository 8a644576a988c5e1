//! A search from the start and from the goal that meet, with a layer for each move.
//!
//! Each side keeps its positions in buckets, by their moves so far and their covers. It expands a bucket at a time,
//! and drops every position that can [join](BucketLabel::may_join) no bucket of the other side's frontier.
//!
//! **No solution of N moves is missed.** None is shorter, so each position on one is as near to both ends as it can
//! be. At first the two frontiers hold its ends. Suppose that they hold two of its positions, the forward side's the
//! earlier. These may join, so neither is dropped, and no pagoda refutes them or those between. When one of them is
//! expanded, its neighbour on the solution is either the other, and the sides meet, or may join the other, and takes
//! its place in the frontier. So the frontiers do not run out before the sides meet.
//!
//! This holds in whatever order the buckets are expanded, which leaves the search free to take the cheapest.

use std::sync::Mutex;

use pegsol_core::Solution;

use super::{
    bucket::{Bucket, BucketLabel},
    expand::{CHILD_LABELS, ChildSink, Expansion, ProofSetup, child_label},
    side::Side,
};
use crate::{
    engines::moves::{
        pagodas::PagodaTables,
        problem::{MoveProblem, broken_path, parent},
    },
    rules::{MoveList, Word, game_through},
    runtime::{Control, Halt},
};

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// A sample's moves are listed until they would take this share of the effort allowed, and at least the second figure.
const SAMPLE_SHARE: u64 = 64;
const LEAST_SAMPLE: u64 = 1 << 12;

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
    pagodas: &[PagodaTables; 2],
    limit: u32,
    allowed: u64,
    effort: &mut u64,
    control: &Control,
) -> Result<ProofOutcome, Halt> {
    if problem.board.hole_count() <= 64 {
        Meeting::<u64>::new(problem, pagodas, limit, control)?.run(allowed, effort)
    } else {
        Meeting::<u128>::new(problem, pagodas, limit, control)?.run(allowed, effort)
    }
}

struct Meeting<'a, W> {
    setup: ProofSetup<'a, W>,
    limit: u32,
    /// The backward side is empty if the finishes are too many to list.
    sides: [Side<'a, W>; 2],
}

impl<'a, W: Word> Meeting<'a, W> {
    fn new(
        problem: &'a MoveProblem,
        pagodas: &'a [PagodaTables; 2],
        limit: u32,
        control: &'a Control,
    ) -> Result<Self, Halt> {
        let setup = ProofSetup::new(problem, control)?;
        let mut sides = pagodas.each_ref().map(|pagodas| Side::new(problem, pagodas));
        for (side, ends) in sides.iter_mut().zip([&[problem.start], problem.finishes.as_deref().unwrap_or_default()]) {
            for pegs in ends.iter().map(|&end| setup.images.least(W::of(end))) {
                side.begin_at(pegs, problem.regions.cover(pegs), &setup.room)?;
            }
        }
        Ok(Self { setup, limit, sides })
    }

    fn run(mut self, allowed: u64, effort: &mut u64) -> Result<ProofOutcome, Halt> {
        let before = *effort;
        let sample_moves = (allowed / SAMPLE_SHARE).max(LEAST_SAMPLE).min(self.setup.most_moves as u64) as usize;
        loop {
            self.setup.control.check()?;
            self.drop_dead_ends();
            if self.sides[FORWARD].frontier.is_empty() {
                return Ok(ProofOutcome::Exhausted);
            }
            *effort += self.sides.iter_mut().map(|side| side.estimate_costs(sample_moves)).sum::<u64>();
            let (side, index) = self.choose();
            let bucket = self.sides[side].frontier.remove(index);
            let needed = (*effort - before).saturating_add(cost(&bucket) as u64);
            if needed > allowed {
                return Ok(ProofOutcome::TooCostly(needed.min(allowed.saturating_mul(SAMPLE_SHARE))));
            }
            let (spent, met) = self.expand(side, &bucket)?;
            *effort += spent;
            let moves = bucket.label.moves + 1;
            self.sides[side].expanded.push(bucket);
            if let Some(pegs) = met {
                let from_start = if side == FORWARD { moves } else { self.limit - moves };
                return self.solution(pegs, from_start).map(ProofOutcome::Found);
            }
        }
    }

    /// Whether positions of `side` with this label may lie on a solution, short of the other side's frontier.
    fn may_go_on(&self, side: usize, label: BucketLabel) -> bool {
        if self.setup.problem.finishes.is_none() {
            return label.moves + self.setup.problem.moves_to_goal(label.cover) <= self.limit;
        }
        self.sides[1 - side].frontier.iter().any(|other| label.may_join(other.label, self.limit))
    }

    fn drop_dead_ends(&mut self) {
        for side in [FORWARD, BACKWARD] {
            for bucket in std::mem::take(&mut self.sides[side].frontier) {
                if bucket.len() > 0 && self.may_go_on(side, bucket.label) {
                    self.sides[side].frontier.push(bucket);
                } else {
                    bucket.free(&self.setup.room);
                }
            }
        }
    }

    /// The side and the index of the bucket to expand next.
    ///
    /// Of two buckets that may join, one must be expanded. A bucket need not be once all its partners have been, so
    /// its cost counts as saved by them, in proportion to their own. The one that saves most for its cost goes first.
    fn choose(&self) -> (usize, usize) {
        let partners = |side: usize, label: BucketLabel| {
            let others = self.sides[1 - side].frontier.iter().enumerate();
            others.filter(move |(_, other)| label.may_join(other.label, self.limit))
        };
        let savings = [FORWARD, BACKWARD].map(|side| {
            let saving = |bucket: &Bucket<W>| {
                cost(bucket) / partners(side, bucket.label).map(|(_, other)| cost(other)).sum::<f64>()
            };
            self.sides[side].frontier.iter().map(saving).collect::<Vec<_>>()
        });
        let mut best = (f64::MIN, (FORWARD, 0));
        for side in [FORWARD, BACKWARD] {
            for (index, bucket) in self.sides[side].frontier.iter().enumerate() {
                let gain = partners(side, bucket.label).map(|(other, _)| savings[1 - side][other]).sum();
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
        let mut children = [const { None }; CHILD_LABELS];
        for (child, label) in children.iter_mut().zip(labels) {
            if let Some(label) = label.filter(|&label| self.may_go_on(side, label)) {
                *child = Some(self.sides[side].take(label, &self.setup.room)?);
            }
        }
        let mut destinations: [ChildSink<W>; CHILD_LABELS] = Default::default();
        for ((destination, label), bucket) in destinations.iter_mut().zip(labels).zip(&mut children) {
            let facing = label.map(|label| BucketLabel { moves: self.limit - label.moves, ..label });
            destination.meets = self.sides[1 - side].frontier.iter().find(|other| Some(other.label) == facing);
            destination.shards = bucket.iter_mut().flat_map(|bucket| &mut bucket.shards).map(Mutex::new).collect();
        }
        let own = &self.sides[side];
        let is_earlier = |label: BucketLabel| label.cover == parents.label.cover && label.moves < parents.label.moves;
        let earlier = own.expanded.iter().filter(|bucket| is_earlier(bucket.label)).collect();
        let outcome = Expansion { parents, earlier, destinations, side: own, setup: &self.setup }.run()?;
        self.sides[side].frontier.extend(children.into_iter().flatten());
        Ok(outcome)
    }

    /// The solution through `middle`, which is `moves` from the start.
    fn solution(&self, middle: W, moves: u32) -> Result<Solution, Halt> {
        let &ProofSetup { problem, ref images, most_moves, control, .. } = &self.setup;
        let (generator, mut path) = (&self.sides[FORWARD].generator, vec![middle.position()]);
        for moves in (0..moves).rev() {
            let layer = self.sides[FORWARD].layer(moves).flat_map(Bucket::positions);
            path.insert(
                0,
                parent(generator, path[0], most_moves, &mut layer.flat_map(|pegs| images.of(pegs)), control)?,
            );
        }
        let (mut list, mut last) = (MoveList::default(), middle);
        for moves in (0..self.limit - moves).rev() {
            generator.list(last, &mut list, most_moves)?;
            let is_nearer = |&child: &W| self.sides[BACKWARD].layer(moves).any(|it| it.contains(images.least(child)));
            last = list.positions().find(is_nearer).ok_or_else(broken_path)?;
            path.push(last.position());
        }
        Ok(game_through(&problem.board, &path)?)
    }
}

/// The estimated effort of expanding a bucket, kept finite so that costs can be divided.
fn cost<W>(bucket: &Bucket<W>) -> f64 {
    bucket.cost.unwrap_or(1.0).min(1e30)
}

#[test]
fn taking_turns_at_the_long_list_changes_nothing() {
    let (board, control) = (pegsol_core::Board::named("triangle21").unwrap(), Control::default());
    let problem = MoveProblem::new(&board, board.complement(board.holes_named("c5").unwrap()), pegsol_core::Goal::Any);
    let pagodas = crate::rules::Direction::BOTH.map(|direction| PagodaTables::of_colours(&problem, direction));
    let [with_own, without] = [usize::MAX, 0].map(|own_moves| {
        let (mut meeting, mut effort) = (Meeting::<u64>::new(&problem, &pagodas, 9, &control).unwrap(), 0);
        meeting.setup.own_moves = own_moves;
        let Ok(ProofOutcome::Found(solution)) = meeting.run(u64::MAX, &mut effort) else {
            panic!("nine moves suffice")
        };
        (solution, effort)
    });
    assert_eq!(with_own, without);
}
