//! What is counted in each chunk as it is finished, so that the chunk itself need not be kept.

use pegsol_core::{Position, Symmetry};
use serde::{Deserialize, Serialize};

use super::{bytewise::Linear, kernel::Kernel, key::Key, layout::Layout, leaf::Leaf, set::Set};
use crate::model::{Count, Level};

/// Sums cannot wrap: they count what was stored, times at most 12 symmetries, twice over.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    /// Leaves stored.
    pub leaves: u64,
    /// Positions, with their mirror images.
    pub positions: u64,
    /// By pegs: positions, and their total number of symmetries other than the identity.
    pub levels: Vec<(u64, u64)>,
    /// The fewest and the most pegs in a position that has no jump.
    pub stuck: Option<(u32, u32)>,
    pub ends: Vec<End>,
}

/// A goal position that was reached, with what a fold carried to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct End {
    /// The position's bits. If this stands for many, it is one of those with the fewest moves.
    pub pegs: u128,
    pub ways: Count,
    pub moves: u8,
    pub odds: f64,
}

impl End {
    pub fn position(&self) -> Position {
        Position::from_bits(self.pegs)
    }

    /// One end that stands for both. Among equals, it keeps `self`'s position.
    pub fn join(mut self, other: Self) -> Self {
        self.ways += &other.ways;
        self.odds += other.odds;
        if other.moves < self.moves {
            (self.moves, self.pegs) = (other.moves, other.pegs);
        }
        self
    }
}

impl Tally {
    /// Whether the figures are small enough to add up. Those from a checkpoint might be anything.
    pub fn is_sane(&self) -> bool {
        let figures = self.levels.iter().flat_map(|level| [level.0, level.1]).chain([self.leaves, self.positions]);
        figures.max() < Some(1 << 54)
    }

    pub fn merge(&mut self, other: &Self) {
        self.leaves += other.leaves;
        self.positions += other.positions;
        self.levels.resize(self.levels.len().max(other.levels.len()), (0, 0));
        for (sum, term) in self.levels.iter_mut().zip(&other.levels) {
            *sum = (sum.0 + term.0, sum.1 + term.1);
        }
        self.stuck = self.stuck.into_iter().chain(other.stuck).reduce(widen);
        self.ends.extend_from_slice(&other.ends);
    }

    /// By Burnside's lemma, the number of orbits is the mean number of positions that a symmetry fixes.
    pub fn to_levels(&self, symmetries: usize) -> Vec<Level> {
        let level = |(pegs, &(positions, fixed)): (usize, &(u64, u64))| Level {
            pegs: pegs as u32,
            positions: positions.into(),
            distinct: ((positions + fixed) / symmetries as u64).into(),
        };
        self.levels.iter().enumerate().rev().filter(|(_, level)| level.0 > 0).map(level).collect()
    }
}

pub(super) fn widen(a: (u32, u32), b: (u32, u32)) -> (u32, u32) {
    (a.0.min(b.0), a.1.max(b.1))
}

/// Counts positions by level. Its symmetries need not respect the split.
pub(super) struct LevelCounter {
    /// For each symmetry but the identity: the holes in which a position differs from its image,
    /// and the holes for which the interior alone decides that.
    differences: Vec<(Linear<Position>, Position)>,
}

impl LevelCounter {
    /// `symmetries` is a group, the identity first.
    pub fn new(layout: &Layout, symmetries: &[&Symmetry]) -> Self {
        let interior = layout.board.complement(layout.rim);
        let difference = |symmetry: &&Symmetry| {
            let map = Linear::new(layout.board.holes().map(|hole| Position::from(hole) ^ symmetry.hole(hole).into()));
            (map, interior & symmetry.position(interior))
        };
        Self { differences: symmetries[1..].iter().map(difference).collect() }
    }

    #[inline(always)]
    pub fn count<K: Key, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        high: u32,
        set: Set<K, N>,
        copies: u64,
    ) -> Vec<(u64, u64)> {
        let layout = kernel.layout;
        let mut levels = vec![(0, 0); layout.board.hole_count() + 1];
        for (entry, &key) in set.keys.iter().enumerate() {
            let (leaf, interior) = (set.leaf(entry), layout.interior(high, key));
            let levels = &mut levels[interior.len() as usize..];
            for (level, &mask) in levels.iter_mut().zip(kernel.by_pegs(key.rim_class())) {
                level.0 += copies * u64::from((leaf & mask).len());
            }
            for (difference, decided) in &self.differences {
                let inside = difference.of(interior.bits());
                if (inside & *decided).is_empty() {
                    leaf.each(|index| {
                        let rim = layout.patterns(key.rim_class())[index];
                        levels[rim.len() as usize].1 += copies * u64::from(difference.of(rim.bits()) == inside);
                    });
                }
            }
        }
        levels
    }
}

/// Widens `known`, the fewest and most pegs of any stuck position so far, by those of a chunk.
#[inline(always)]
pub(super) fn stuck<K: Key, const N: usize>(
    kernel: &Kernel<K, N>,
    high: u32,
    set: Set<K, N>,
    mut known: Option<(u32, u32)>,
) -> Option<(u32, u32)> {
    let (legal, rim_holes) = (kernel.legal_in(high), kernel.layout.rim.len());
    let (on_rim, inside): (Vec<_>, Vec<_>) = legal.into_iter().partition(|op| op.on_rim);
    let inside: Vec<_> = inside.iter().map(|op| (op.low_flip, op.low_after)).collect();
    for (entry, &key) in set.keys.iter().enumerate() {
        let pegs = kernel.layout.interior_pegs(high, key);
        if known.is_some_and(|(fewest, most)| fewest <= pegs && pegs + rim_holes <= most)
            || inside.iter().fold(false, |any, &(flip, after)| any | (key & flip == after))
        {
            continue;
        }
        let allowed = on_rim.iter().filter(|op| key & op.low_flip == op.low_after);
        let stuck = set.leaf(entry) & !allowed.fold(Leaf::EMPTY, |mobile, op| mobile | op.after[key.rim_class()]);
        for (&mask, pegs) in kernel.by_pegs(key.rim_class()).iter().zip(pegs..) {
            if !(stuck & mask).is_empty() {
                known = Some(widen(known.unwrap_or((pegs, pegs)), (pegs, pegs)));
            }
        }
    }
    known
}
