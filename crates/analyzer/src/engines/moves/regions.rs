//! Merson regions, and the bound on moves that they give.
//!
//! A **region** is a set of holes such that every jump over one of them starts or ends in the set. Corners, pairs on
//! an edge, 2×2 blocks and hexagons of seven are regions:
//!
//! ```text
//! A B B . .        A
//! . . . . .       . .
//! . C C . .      B . .
//! . C C . .     B . . .
//! ```
//!
//! **A move changes the state, full or not, only of regions that hold its first or its last hole.** Only its last
//! hole gains a peg, so only regions with that hole become full. And take the first jump that changes a full region.
//! It cannot end there, so it starts there, even if it captures there. No earlier jump landed there, so it is the
//! move's first.
//!
//! Let the *cover* of some regions be the fewest holes that touch them all. Regions that share a hole add at most 1
//! to a cover. So one move changes the cover of the full regions by at most 1, and likewise that of the others, and
//! **two positions are at least as many moves apart as either cover differs**. This holds for any choice of regions,
//! and is never weaker than counting disjoint ones.

use std::{cmp::Reverse, collections::BTreeSet};

use pegsol_core::{Board, Goal, Position, Symmetry};

use crate::rules::{Bytewise, Word};

/// The most holes in a region. With diagonal jumps, the smallest one away from the edge has 12.
const LARGEST: u32 = 12;
/// Larger regions are not sought once the regions so far, or the sets that may grow into one, are more than this. A graph
/// can have hundreds of thousands, and the tables have room for 64.
const MOST_SETS: usize = 1 << 13;
/// The most regions that one table covers. It has an entry for each subset, and should stay in the cache.
const TABLE_REGIONS: usize = 16;
/// The most tables: together they are indexed by the bits of a `u64`.
const TABLES: usize = 64 / TABLE_REGIONS;

/// The two covers of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cover {
    /// Of the regions that are full.
    pub full: u8,
    /// Of those that are not.
    pub open: u8,
}

impl Cover {
    /// A lower bound on the moves between two positions with these covers.
    pub fn distance(self, other: Self) -> u32 {
        self.full.abs_diff(other.full).max(self.open.abs_diff(other.open)).into()
    }
}

/// The regions chosen for a problem. Its symmetries map them to each other, so images have equal covers.
pub struct Regions {
    /// Which regions are full, with 16 bits for each table.
    full: Bytewise<u64>,
    /// The covers for each subset of a group of regions. Groups share no hole, so their covers add up.
    tables: Vec<Vec<Cover>>,
}

impl Regions {
    pub fn new(board: &Board, symmetries: &[Symmetry]) -> Self {
        let groups = choose(board, symmetries);
        let mut holding = vec![0u64; board.hole_count()];
        let mut all = 0;
        for (table, group) in groups.iter().enumerate() {
            for (index, region) in group.iter().enumerate() {
                let bit = 1 << (table * TABLE_REGIONS + index);
                all |= bit;
                region.holes().for_each(|hole| holding[hole.index()] |= bit);
            }
        }
        let full = Bytewise::new(holding.len(), all, |full, hole, peg| if peg { full } else { full & !holding[hole] });
        Self { full, tables: groups.iter().map(|group| covers(group)).collect() }
    }

    pub fn bytes(&self, board: &Board) -> usize {
        Bytewise::<u64>::bytes(board.hole_count())
            + self.tables.iter().map(|table| size_of_val(&table[..])).sum::<usize>()
    }

    #[inline(always)]
    pub fn cover<W: Word>(&self, pegs: W) -> Cover {
        let mut full = self.full.fold(pegs, u64::MAX, |a, b| a & b);
        let mut sum = Cover::default();
        for table in &self.tables {
            let part = table[usize::from(full as u16)];
            sum = Cover { full: sum.full.wrapping_add(part.full), open: sum.open.wrapping_add(part.open) };
            full >>= TABLE_REGIONS;
        }
        sum
    }
}

/// The regions that hold no smaller one, the smallest first and then in reading order.
fn minimal_regions(board: &Board) -> Vec<Position> {
    let mut ends_over = vec![Vec::new(); board.hole_count()];
    for jump in board.jumps() {
        ends_over[jump.over.index()].push(jump.mask() ^ jump.over.into());
    }
    let mut found: Vec<Position> = Vec::new();
    let mut sets: BTreeSet<Position> = board.holes().map(Position::from).collect();
    for _ in 0..LARGEST {
        let mut larger = BTreeSet::new();
        for set in sets {
            if found.iter().any(|&region| set & region == region) {
                continue;
            }
            // A region that holds this set must also hold an end of each jump over it. Each region is grown from
            // its first hole.
            let first = set.holes().next();
            match set.holes().flat_map(|hole| &ends_over[hole.index()]).find(|&&ends| (ends & set).is_empty()) {
                Some(ends) => larger.extend(ends.holes().filter(|&end| Some(end) > first).map(|end| set | end.into())),
                None => found.push(set),
            }
        }
        sets = if larger.len().max(found.len()) <= MOST_SETS { larger } else { BTreeSet::new() };
    }
    found
}

/// A few choices of disjoint regions, first those that force the most moves from `start`.
pub fn packings(board: &Board, start: Position, goal: Goal) -> Vec<Vec<Position>> {
    const TRIES: usize = 200;
    const KEPT: usize = 8;
    let (mut all, mut random, mut found) = (minimal_regions(board), fastrand::Rng::with_seed(0), BTreeSet::new());
    for _ in 0..TRIES.min(MOST_SETS * 8 / (all.len() + 1)) {
        random.shuffle(&mut all);
        let of_size = |size| all.iter().copied().filter(move |region| region.len() == size);
        let mut packing = disjoint((1..=LARGEST).flat_map(of_size)).0;
        packing.sort_unstable();
        let regions = pegsol_core::Regions::new(board, packing.clone()).unwrap_or_default();
        found.insert((Reverse((regions.moves_needed(start, Position::EMPTY, goal), packing.len())), packing));
    }
    found.into_iter().take(KEPT).map(|(_, packing)| packing).collect()
}

/// Those of `regions` that share no hole with an earlier one of them, and the others.
fn disjoint(regions: impl Iterator<Item = Position>) -> (Vec<Position>, Vec<Position>) {
    let mut taken = Position::EMPTY;
    regions.partition(|&region| {
        let is_free = (region & taken).is_empty();
        taken = if is_free { taken | region } else { taken };
        is_free
    })
}

/// As many regions as the tables have room for, in groups that share no hole. Disjoint regions come first.
fn choose(board: &Board, symmetries: &[Symmetry]) -> Vec<Vec<Position>> {
    let (disjoint, others) = disjoint(minimal_regions(board).into_iter());
    let (mut chosen, mut groups) = (BTreeSet::new(), Vec::new());
    for region in disjoint.into_iter().chain(others) {
        let mut more = chosen.clone();
        more.extend(symmetries.iter().map(|symmetry| symmetry.position(region)));
        if more.len() > chosen.len()
            && let Some(fitted) = group(&more)
        {
            (chosen, groups) = (more, fitted);
        }
    }
    groups
}

/// Shares `regions` out among the tables, so that those which overlap are in the same one.
fn group(regions: &BTreeSet<Position>) -> Option<Vec<Vec<Position>>> {
    let mut groups: Vec<Vec<Position>> = Vec::new();
    for holes in joined(regions.iter().copied()) {
        let members: Vec<_> = regions.iter().copied().filter(|&region| region & holes == region).collect();
        match groups.iter_mut().find(|group| group.len() + members.len() <= TABLE_REGIONS) {
            Some(group) => group.extend(members),
            None => groups.push(members),
        }
    }
    Some(groups).filter(|groups| groups.len() <= TABLES && groups.iter().all(|group| group.len() <= TABLE_REGIONS))
}

/// A **colour** is all the holes that one peg can visit.
pub fn colours(board: &Board) -> Vec<Position> {
    let jump_ends = board.jumps().iter().map(|jump| jump.mask() ^ jump.over.into());
    joined(board.holes().map(Position::from).chain(jump_ends))
}

/// The unions of those `sets` that overlap, directly or through others.
fn joined(sets: impl Iterator<Item = Position>) -> Vec<Position> {
    let mut unions: Vec<Position> = Vec::new();
    for set in sets {
        let union = unions.extract_if(.., |other| !(*other & set).is_empty()).fold(set, |a, b| a | b);
        unions.push(union);
    }
    unions
}

/// For each subset of `group`, its cover and that of the rest.
fn covers(group: &[Position]) -> Vec<Cover> {
    let holding = |hole| (0..group.len()).filter(|&i| group[i].contains(hole)).map(|i| 1 << i).sum::<usize>();
    let choices: Vec<Vec<usize>> = group.iter().map(|region| region.holes().map(holding).collect()).collect();
    let mut cover = vec![0u8; 1 << group.len()];
    for subset in 1..cover.len() {
        // Some hole of the first region is in the cover.
        let rest = choices[subset.trailing_zeros() as usize].iter().map(|touched| cover[subset & !touched]);
        cover[subset] = 1 + rest.min().unwrap_or(0);
    }
    cover.iter().zip(cover.iter().rev()).map(|(&full, &open)| Cover { full, open }).collect()
}
