//! What is counted in each chunk as it is finished, so that the chunk itself need not be kept.

use pegsol_core::Position;
use serde::{Deserialize, Serialize};

use crate::model::{Count, Ending, Level};

/// No layer has this many positions, and a thousand such figures still add up in 64 bits.
const IMPOSSIBLY_MANY: u64 = 1 << 54;

/// Sums cannot wrap: they count what was stored, times at most 12 symmetries, twice over.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ChunkTally {
    /// Leaves stored.
    pub leaves: u64,
    /// Positions, with their images.
    pub positions: u64,
    /// By pegs: positions, and their total number of symmetries other than the identity.
    pub levels: Vec<(u64, u64)>,
    /// The fewest and the most pegs in a position that has no jump.
    pub stuck: Option<(u32, u32)>,
    #[serde(rename = "ends")]
    pub arrivals: Vec<Arrival>,
    /// In a count of games: the numbers of pegs that were reached, most first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub endings: Vec<Ending>,
    /// In a count of games: the least of the positions with no jump that have the most pegs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dead_end: Option<u128>,
}

/// A goal position that was reached, with what a fold carried to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Arrival {
    /// The position's bits. If this stands for many, it is one of those with the fewest moves.
    pub pegs: u128,
    #[serde(rename = "ways")]
    pub sequences: Count,
    pub moves: u8,
    pub odds: f64,
}

impl Arrival {
    pub fn position(&self) -> Position {
        Position::from_bits(self.pegs)
    }

    /// One arrival that stands for both. Among equals, it keeps `self`'s position.
    pub fn join(mut self, other: Self) -> Self {
        self.sequences += &other.sequences;
        self.odds += other.odds;
        if other.moves < self.moves {
            (self.moves, self.pegs) = (other.moves, other.pegs);
        }
        self
    }
}

impl ChunkTally {
    /// Whether the figures are small enough to add up. Those from a checkpoint might be anything.
    pub fn is_sane(&self) -> bool {
        let figures = self.levels.iter().flat_map(|level| [level.0, level.1]).chain([self.leaves, self.positions]);
        figures.max() < Some(IMPOSSIBLY_MANY)
    }

    pub fn merge(&mut self, other: &Self) {
        self.leaves += other.leaves;
        self.positions += other.positions;
        self.levels.resize(self.levels.len().max(other.levels.len()), (0, 0));
        for (sum, term) in self.levels.iter_mut().zip(&other.levels) {
            *sum = (sum.0 + term.0, sum.1 + term.1);
        }
        self.stuck = self.stuck.into_iter().chain(other.stuck).reduce(widen);
        self.arrivals.extend_from_slice(&other.arrivals);
        other.endings.iter().for_each(|ending| self.add_ending(ending));
        other.dead_end.into_iter().for_each(|position| self.offer_dead_end(position));
    }

    pub fn add_ending(&mut self, ending: &Ending) {
        match self.endings.binary_search_by(|other| ending.pegs.cmp(&other.pegs)) {
            Ok(at) => {
                let sum = &mut self.endings[at];
                sum.sequences += &ending.sequences;
                sum.stuck += &ending.stuck;
                sum.games += &ending.games;
            }
            Err(at) => self.endings.insert(at, ending.clone()),
        }
    }

    pub fn offer_dead_end(&mut self, position: u128) {
        self.dead_end = self.dead_end.into_iter().chain([position]).min_by_key(|bits| (bits.count_zeros(), *bits));
    }

    /// The levels, most pegs first, for a group of so many symmetries.
    ///
    /// By Burnside's lemma, the number of distinct positions is the mean number that a symmetry fixes.
    pub fn to_levels(&self, symmetries: usize) -> Vec<Level> {
        let level = |(pegs, &(positions, fixed)): (usize, &(u64, u64))| Level {
            pegs: pegs as u32,
            positions: positions.into(),
            distinct: Some(((positions + fixed) / symmetries as u64).into()),
        };
        self.levels.iter().enumerate().rev().filter(|(_, level)| level.0 > 0).map(level).collect()
    }
}

/// The least range that holds both ranges.
#[inline]
pub(crate) fn widen(a: (u32, u32), b: (u32, u32)) -> (u32, u32) {
    (a.0.min(b.0), a.1.max(b.1))
}
