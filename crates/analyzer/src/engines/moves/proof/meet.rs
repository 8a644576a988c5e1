//! A search from the start and from the goal that meet, with a layer for each move.
//!
//! Each side keeps its positions in buckets, by their moves so far and their covers. It expands a bucket at a time,
//! and drops every position that can [join](BucketLabel::may_join) no bucket of the other side's frontier.
//!
//! **No solution of N moves is missed.** None is shorter, so each position on one is as near to both ends as it can
//! be. At first the two frontiers hold its ends. Suppose that they hold two of its positions, the forward side's the
//! earlier. These may join, so neither is dropped, and no pagoda or zone refutes them or those between. When one of them is
//! expanded, its neighbour on the solution is either the other, and the sides meet, or may join the other, and takes
//! its place in the frontier. So the frontiers do not run out before the sides meet.
//!
//! This holds in whatever order the positions are expanded. So the search is free to take the cheapest bucket, and to pause
//! within one, whose other positions stay in the frontier. When memory is short, and for a checkpoint, buckets go to the disk.

use std::{
    path::Path,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use pegsol_core::Solution;

use super::{
    bucket::{Bucket, BucketLabel},
    checkpoint::{self, lists},
    expand::{CHILD_LABELS, ChildSink, Expanded, Expansion, ProofSetup, child_label},
    set::{SHARDS, shard_of},
    side::Side,
};
use crate::{
    engines::{
        moves::{
            pagodas::PagodaTables,
            problem::{MoveProblem, broken_path, is_parent},
        },
        run_folder::{RunFolder, resume_or_restart},
    },
    model::Limit,
    rules::{MoveList, Word, game_through},
    runtime::{Control, Event, Halt, limited, lock, parallel::try_for_each},
};

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

/// A sample's moves are listed until they would take this share of the effort allowed, and at least the second figure.
const SAMPLE_SHARE: u64 = 64;
const LEAST_SAMPLE: u64 = 1 << 12;

/// Progress is reported after each so much effort.
const REPORT_EVERY: u64 = 1 << 24;

/// A search for solutions of one length.
#[derive(Clone, Copy)]
pub struct ProofTask<'a> {
    pub problem: &'a MoveProblem,
    /// The forward side's, then the backward side's.
    pub pagodas: &'a [PagodaTables; 2],
    /// The moves. No solution has fewer.
    pub limit: u32,
    /// The effort after which it gives up.
    pub allowed: u64,
    /// What to call it in reports of progress.
    pub name: &'a str,
    /// Where it saves its work, and resumes from. The caller keeps other processes out.
    pub scratch: Option<&'a Path>,
}

/// What a search for solutions of one length came to.
pub enum ProofOutcome {
    Found(Solution),
    /// There is none.
    Exhausted,
    /// It would have taken more effort than was allowed: at least about this much in all.
    TooCostly(u64),
}

/// `effort` grows by what the task has taken, in earlier runs too.
pub fn prove(task: ProofTask, effort: &mut u64, control: &Control) -> Result<ProofOutcome, Halt> {
    let folder = task.scratch.map(|scratch| checkpoint::folder(scratch, task.problem, task.limit));
    let outcome = resume_or_restart(folder.as_ref(), control, |folder| match task.problem.board.hole_count() {
        ..=64 => Meeting::<u64>::new(task, folder, control)?.run(effort),
        _ => Meeting::<u128>::new(task, folder, control)?.run(effort),
    });
    if let Ok(ProofOutcome::Found(_) | ProofOutcome::Exhausted) = outcome {
        folder.iter().for_each(RunFolder::remove);
    }
    outcome
}

struct Meeting<'a, W> {
    setup: ProofSetup<'a, W>,
    task: ProofTask<'a>,
    limit: u32,
    /// The backward side is empty if the finishes are too many to list.
    sides: [Side<'a, W>; 2],
    folder: Option<RunFolder>,
    effort: u64,
}

impl<'a, W: Word> Meeting<'a, W> {
    fn new(task: ProofTask<'a>, folder: Option<RunFolder>, control: &'a Control) -> Result<Self, Halt> {
        let ProofTask { problem, pagodas, limit, .. } = task;
        let setup = ProofSetup::new(problem, RunFolder::runs(folder.as_ref(), control), control)?;
        let mut sides = pagodas.each_ref().map(|pagodas| Side::new(problem, pagodas, setup.zone_bytes));
        let saved =
            folder.as_ref().map(|folder| checkpoint::restore(folder, &mut sides, &setup.space)).transpose()?.flatten();
        let ends = [&[problem.start], problem.finishes.as_deref().unwrap_or_default()];
        for (side, ends) in sides.iter_mut().zip(ends).filter(|_| saved.is_none()) {
            for pegs in ends.iter().map(|&end| setup.images.least(W::of(end))) {
                side.begin_at(pegs, problem.regions.cover(pegs), &setup.space)?;
            }
        }
        Ok(Self { setup, task, limit, sides, folder, effort: saved.unwrap_or(0) })
    }

    fn run(mut self, effort: &mut u64) -> Result<ProofOutcome, Halt> {
        let outcome = self.search()?;
        *effort += self.effort;
        Ok(outcome)
    }

    fn search(&mut self) -> Result<ProofOutcome, Halt> {
        let (allowed, control) = (self.task.allowed, self.setup.control);
        let sample_moves = (allowed / SAMPLE_SHARE).max(LEAST_SAMPLE).min(self.setup.most_moves as u64) as usize;
        loop {
            self.drop_dead_ends();
            if self.sides[FORWARD].frontier.is_empty() {
                return Ok(ProofOutcome::Exhausted);
            }
            let stopped = control.check();
            if stopped.is_err() || self.folder.as_ref().is_some_and(|folder| folder.is_due(control)) {
                self.save()?;
            }
            stopped?;
            for side in &mut self.sides {
                self.effort += side.estimate_costs(sample_moves, self.limit, &self.setup.images, &self.setup.space)?;
            }
            let (side, index) = self.choose();
            let next = cost(&self.sides[side].frontier[index]) as u64;
            match self.sides[side].learn_zones(next.min(allowed), self.limit, &self.setup.space, control) {
                Ok(0) => {}
                // A stop is dealt with above.
                outcome => {
                    self.effort += limited(outcome)?.unwrap_or(0);
                    continue;
                }
            }
            let needed = self.effort.saturating_add(next);
            if needed > allowed {
                if self.effort >= REPORT_EVERY {
                    self.save()?;
                }
                return Ok(ProofOutcome::TooCostly(needed.min(allowed.saturating_mul(SAMPLE_SHARE))));
            }
            let moves = self.sides[side].frontier[index].label.moves + 1;
            if let Some(pegs) = self.expand(side, index)? {
                let from_start = if side == FORWARD { moves } else { self.limit - moves };
                return self.solution(pegs, from_start).map(ProofOutcome::Found);
            }
        }
    }

    fn save(&mut self) -> Result<(), Halt> {
        self.folder
            .as_mut()
            .map_or(Ok(()), |folder| checkpoint::save(folder, &mut self.sides, self.effort, &self.setup.space))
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
                    bucket.free(&self.setup.space.room);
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

    /// Replaces a bucket of the frontier by its children. Returns a position where the sides meet.
    fn expand(&mut self, side: usize, index: usize) -> Result<Option<W>, Halt> {
        let (space, quarter) = (&self.setup.space, self.setup.bytes / 4);
        if space.room.left() < 2 * quarter {
            lists(&mut self.sides).flatten().try_for_each(|bucket| bucket.spill(space))?;
        }
        let mut parents = self.sides[side].frontier.remove(index);
        let label = parents.label;
        let is_earlier = |it: &&Bucket<W>| it.label.cover == label.cover && it.label.moves < label.moves;
        // Only a sorted piece of the parents can be compared with what is on the disk.
        if self.sides[side].expanded.iter().filter(is_earlier).any(Bucket::is_on_disk) {
            parents.spill(space)?;
        }
        let labels: [_; CHILD_LABELS] = std::array::from_fn(|index| child_label(label, index));
        let (mut children, mut facing) = ([const { None }; CHILD_LABELS], [None; CHILD_LABELS]);
        for (number, label) in labels.into_iter().enumerate().filter_map(|(number, label)| Some((number, label?))) {
            let (others, opposite) =
                (&mut self.sides[1 - side].frontier, BucketLabel { moves: self.limit - label.moves, ..label });
            facing[number] = others.iter().position(|other| other.label == opposite);
            facing[number]
                .into_iter()
                .try_for_each(|at| others[at].bring_back(space.room.left().saturating_sub(quarter), space))?;
            // Children that face a bucket on the disk are kept, and compared with it afterwards.
            let is_compared_later = facing[number].is_some_and(|at| others[at].is_on_disk());
            if is_compared_later || self.may_go_on(side, label) {
                let bucket = children[number].insert(self.sides[side].take(label, &space.room)?);
                if is_compared_later {
                    bucket.spill(space)?;
                }
            }
        }
        let facing = facing.map(|at| at.map(|at| &self.sides[1 - side].frontier[at]));
        let runs_before =
            children.each_ref().map(|it| Vec::from_iter(it.iter().flat_map(|it| &it.shards).map(|it| it.runs.len())));
        let mut destinations: [ChildSink<W>; CHILD_LABELS] = Default::default();
        for ((destination, facing), bucket) in destinations.iter_mut().zip(facing).zip(&mut children) {
            destination.meets = facing.filter(|other| !other.is_on_disk());
            destination.shards = bucket.iter_mut().flat_map(|bucket| &mut bucket.shards).map(Mutex::new).collect();
        }

        let (own, done) = (&self.sides[side], AtomicU64::new(self.effort));
        let (earlier, watch) = (own.expanded.iter().filter(is_earlier).collect(), &|more| self.watch(&done, more));
        let piece = quarter / 2 / self.setup.threads / (size_of::<W>() + 1);
        let expansion = Expansion {
            parents: &parents,
            earlier,
            destinations,
            side: own,
            setup: &self.setup,
            moves_left: self.limit - label.moves,
            piece,
            watch,
        };
        let Expanded { effort, mut met, rest } = expansion.run()?;
        drop(expansion);
        for ((bucket, facing), runs_before) in children.iter_mut().zip(facing).zip(&runs_before) {
            if let (None, Some(bucket), Some(facing)) = (met, bucket, facing.filter(|other| other.is_on_disk())) {
                bucket.spill(space)?;
                met = self.common(bucket, runs_before, facing, piece)?;
            }
        }

        let own = &mut self.sides[side];
        self.effort += effort;
        own.effort += effort;
        own.frontier.extend(children.into_iter().flatten());
        if rest.iter().any(|runs| !runs.is_empty()) {
            let mut bucket = Bucket::new(label, &space.room)?;
            bucket.shards.iter_mut().zip(rest).for_each(|(shard, runs)| shard.runs = runs);
            own.frontier.push(bucket);
        }
        // What a pause has left of a bucket is among the expanded already.
        if own.expanded.iter().any(|it| it.label == label) {
            parents.free(&space.room)
        } else {
            own.expanded.push(parents)
        }
        Ok(met)
    }

    /// Whether to pause, now that `more` effort is `done`. A proof that cannot be saved just stops.
    fn watch(&self, done: &AtomicU64, more: u64) -> Result<bool, Limit> {
        let (before, control) = (done.fetch_add(more, Relaxed), self.setup.control);
        if before / REPORT_EVERY != (before + more) / REPORT_EVERY {
            control.report(Event::Step { name: self.task.name, done: before + more, total: None });
        }
        let Some(folder) = &self.folder else { return control.check().map(|()| false) };
        Ok(control.check().is_err() || folder.is_due(control))
    }

    /// The least position that `other` has of those in the runs of `children`, but for so many `old` ones in each shard.
    fn common(&self, children: &Bucket<W>, old: &[usize], other: &Bucket<W>, piece: usize) -> Result<Option<W>, Halt> {
        let (space, met) = (&self.setup.space, Mutex::new(Vec::new()));
        try_for_each(SHARDS, self.setup.threads, |shard| {
            let (mut runs, mut sorted) = (&children.shards[shard].runs[old[shard]..], Vec::new());
            while !runs.is_empty() {
                runs = space.file.read_piece(runs, piece, &mut sorted)?;
                let first = other.shards[shard].has_each(&sorted, space)?.iter().position(|&is_there| is_there);
                lock(&met).extend(first.map(|at| sorted[at]));
            }
            Ok::<(), Halt>(())
        })?;
        Ok(lock(&met).iter().copied().min())
    }

    /// The solution through `middle`, which is `moves` from the start.
    fn solution(&self, middle: W, moves: u32) -> Result<Solution, Halt> {
        let &ProofSetup { problem, ref images, most_moves, ref space, .. } = &self.setup;
        let (generator, mut path) = (&self.sides[FORWARD].generator, vec![middle.position()]);
        let (mut list, mut last) = (MoveList::default(), middle);
        // The sides have met, and the work that this took is not saved, so no limit stops it now.
        for moves in (0..moves).rev() {
            let (child, mut parent) = (path[0], None::<W>);
            let offer = &mut |pegs| {
                for image in images.of(pegs) {
                    if parent.is_none_or(|least| image < least)
                        && is_parent(generator, image, child, &mut list, most_moves)
                    {
                        parent = Some(image);
                    }
                }
            };
            self.sides[FORWARD].layer(moves).flat_map(|it| &it.shards).try_for_each(|it| it.for_each(space, offer))?;
            path.insert(0, parent.ok_or_else(broken_path)?.position());
        }
        for moves in (0..self.limit - moves).rev() {
            generator.list(last, &mut list, most_moves)?;
            let mut others = Vec::from_iter(list.positions().map(|child| images.least(child)));
            others.sort_unstable();
            others.dedup();
            for (number, shard) in self.sides[BACKWARD].layer(moves).flat_map(|it| it.shards.iter().enumerate()) {
                if others.iter().any(|&child| shard_of(child) == number) {
                    shard.remove_from(&mut others, space)?;
                }
            }
            let is_nearer = |&child: &W| others.binary_search(&images.least(child)).is_err();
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

/// [`prove`], with zones from the first few positions on. It also says whether it ended with any.
#[cfg(test)]
pub fn prove_with_zones(task: ProofTask, control: &Control) -> (ProofOutcome, bool) {
    let mut meeting = Meeting::<u128>::new(task, None, control).unwrap();
    meeting.sides.iter_mut().for_each(|side| side.zones.make_eager());
    (meeting.search().unwrap(), meeting.sides.iter().any(|side| !side.zones.is_empty()))
}

#[test]
fn taking_turns_at_the_long_list_changes_nothing() {
    let (board, control) = (pegsol_core::Board::named("triangle21").unwrap(), Control::default());
    let problem = MoveProblem::new(&board, board.complement(board.holes_named("c5").unwrap()), pegsol_core::Goal::Any);
    let pagodas = crate::rules::Direction::BOTH.map(|direction| PagodaTables::of_colours(&problem, direction));
    let [with_own, without] = [usize::MAX, 0].map(|own_moves| {
        let task =
            ProofTask { problem: &problem, pagodas: &pagodas, limit: 9, allowed: u64::MAX, name: "", scratch: None };
        let (mut meeting, mut effort) = (Meeting::<u64>::new(task, None, &control).unwrap(), 0);
        meeting.setup.own_moves = own_moves;
        let Ok(ProofOutcome::Found(solution)) = meeting.run(&mut effort) else { panic!("nine moves suffice") };
        (solution, effort)
    });
    assert_eq!(with_own, without);
}
