//! A proof on disk: its buckets, as runs.
//!
//! The folder's name has the number of moves, and a hash of the problem and of all else that the buckets depend on.

use std::{fs, path::Path};

use pegsol_core::{Goal, Position};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    bucket::{Bucket, BucketLabel},
    set::{SHARDS, shard_of},
    shard::Space,
    side::Side,
};
use crate::{
    engines::{
        moves::{problem::MoveProblem, regions::Cover},
        run_folder::RunFolder,
        runs::Run,
    },
    model::BoardInfo,
    rules::Word,
    runtime::{Halt, record::Format},
};

const FORMAT: Format = Format { kind: "proof", version: 1 };

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Checkpoint {
    effort: u64,
    /// The forward side's frontier and its expanded buckets, and then the backward side's.
    buckets: [Vec<SavedBucket>; 4],
}

/// The moves, the two covers, and the runs of each shard.
type SavedBucket = (u8, u8, u8, Vec<Vec<Run>>);

/// The place in `scratch` for the proof of so many moves. Those of fewer are finished, and are removed.
pub fn folder(scratch: &Path, problem: &MoveProblem, limit: u32) -> RunFolder {
    let MoveProblem { board, start, goal, symmetries, regions, .. } = problem;
    let mut random = fastrand::Rng::with_seed(0);
    // Nearly full positions show which regions there are.
    let probe = |_| board.full().bits() & (random.u128(..) | random.u128(..) | random.u128(..));
    let probes =
        (0..256).map(probe).flat_map(|it| [regions.cover(it).full, regions.cover(it).open, shard_of(it) as u8]);
    let pattern = if let Goal::Pattern(pattern) = *goal { pattern } else { Position::EMPTY };
    let [start, pattern] = [*start, pattern].map(Position::bits);
    let text = format!("{} {start} {} {pattern} {}", BoardInfo::identity(board), goal.pegs(), symmetries.len());
    let hash = xxh3_64(&Vec::from_iter(text.bytes().chain(probes)));
    (0..limit).for_each(|fewer| _ = fs::remove_dir_all(scratch.join(format!("{fewer}-{hash:016x}"))));
    RunFolder::new(&scratch.join(format!("{limit}-{hash:016x}")), FORMAT)
}

/// Gives the empty `sides` their saved buckets, and returns the effort so far. `None` if nothing is saved.
pub fn restore<W: Word>(folder: &RunFolder, sides: &mut [Side<W>; 2], space: &Space) -> Result<Option<u64>, Halt> {
    let is_whole = |saved: &Checkpoint| saved.buckets.iter().flatten().all(|bucket| bucket.3.len() == SHARDS);
    let Some(saved) = folder.read(is_whole)? else { return Ok(None) };
    for (buckets, saved) in lists(sides).zip(saved.buckets) {
        for (moves, full, open, shards) in saved {
            let mut bucket =
                Bucket::new(BucketLabel { moves: moves.into(), cover: Cover { full, open } }, &space.room)?;
            bucket.shards.iter_mut().zip(shards).for_each(|(shard, runs)| shard.runs = runs);
            buckets.push(bucket);
        }
    }
    Ok(Some(saved.effort))
}

pub fn save<W: Word>(folder: &mut RunFolder, sides: &mut [Side<W>; 2], effort: u64, space: &Space) -> Result<(), Halt> {
    let mut checkpoint = Checkpoint { effort, buckets: Default::default() };
    for (buckets, saved) in lists(sides).zip(&mut checkpoint.buckets) {
        for bucket in buckets {
            bucket.spill(space)?;
            let BucketLabel { moves, cover } = bucket.label;
            saved.push((moves as u8, cover.full, cover.open, bucket.shards.iter().map(|it| it.runs.clone()).collect()));
        }
    }
    Ok(folder.write(&checkpoint, &space.file)?)
}

pub fn lists<'s, W>(sides: &'s mut [Side<W>; 2]) -> impl Iterator<Item = &'s mut Vec<Bucket<W>>> {
    sides.iter_mut().flat_map(|side| [&mut side.frontier, &mut side.expanded])
}
