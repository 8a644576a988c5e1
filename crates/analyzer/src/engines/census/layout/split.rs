//! Splitting a board's holes into rim, high and low.

use std::cmp::Reverse;

use pegsol_core::{Board, Hole, Jump, Position, Symmetry};
use serde::{Deserialize, Serialize};

use super::{
    border::{MAX_RIM_RANK, WIDE_LEAF, choose_rim, fits, orbit, tied_holes, weights},
    key::DENSE_LOW,
};
use crate::rules::fixing;

/// The most high holes. Listing a layer's chunks takes a bit for each pattern of them, which is then 8 MiB.
const MAX_HIGH: usize = 26;
/// The interior has this many more low holes than half its size, since large chunks cost less for each leaf.
const EXTRA_LOW: usize = 3;
/// A symmetry saves only where it moves the high holes. Without one, fewer of those will do.
const EXTRA_LOW_WITHOUT_SYMMETRY: usize = 5;

/// The most images that a hole has on a lattice.
const LARGEST_LATTICE_ORBIT: usize = 12;

/// The choices that decide how positions are stored. Any valid split gives the same answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Split {
    /// Whether leaves are found by direct index. Only a dense split has a rim.
    pub dense: bool,
    /// The holes that vary within a leaf.
    pub rim: Vec<u8>,
    /// The holes on the rim's edges that a leaf has no room for. They are low holes, and weigh nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overhang: Vec<u8>,
    /// The holes that name a chunk, least significant first.
    pub high: Vec<u8>,
}

impl Split {
    /// No rim, and about `high` holes, near the pegs, to name chunks.
    pub fn sparse(board: &Board, start: Position, high: usize) -> Self {
        let distance = |a: Hole, b: Hole| {
            let (a, b) = (board.cell(a), board.cell(b));
            (a.0 - b.0).pow(2) + (a.1 - b.1).pow(2)
        };
        let group: Vec<_> = fixing(board, start).collect();
        let from_pegs = |hole| start.holes().map(|peg| distance(hole, peg) as usize).sum::<usize>();
        let remoteness = |high: Position| high.holes().map(from_pegs).sum();
        let high = if high == 0 { Vec::new() } else { whole_orbits(board.full(), &group, high, remoteness) };
        Self { dense: false, rim: Vec::new(), overhang: Vec::new(), high }
    }

    /// The rim that needs the fewest leaves, and at most `max_low` low holes. `None` if the board is too large.
    pub fn dense(board: &Board, start: Position, max_low: usize) -> Option<Self> {
        if board.hole_count() > WIDE_LEAF + MAX_RIM_RANK + DENSE_LOW + MAX_HIGH {
            return None;
        }
        let group: Vec<_> = fixing(board, start).collect();
        let (rim, overhang) = choose_rim(board, &group);
        let group: Vec<_> =
            group.into_iter().filter(|symmetry| symmetry.fixes(rim) && symmetry.fixes(overhang)).collect();
        let interior = board.complement(rim | overhang | tied_holes(board, rim | overhang));
        let extra = if group.len() == 1 { EXTRA_LOW_WITHOUT_SYMMETRY } else { EXTRA_LOW };
        let low = (board.complement(rim).len() as usize / 2 + extra)
            .min(max_low)
            .saturating_sub((board.complement(rim) ^ interior).len() as usize);
        // A jump that touches both high and low holes reads a source that few others share.
        let mixed = |high: Position| {
            let low = interior ^ high;
            let mixed = |jump: &&Jump| !(jump.mask() & high).is_empty() && !(jump.mask() & low).is_empty();
            board.jumps().iter().filter(mixed).count()
        };
        let high = whole_orbits(interior, &group, (interior.len() as usize).saturating_sub(low), mixed);
        Some(Self { dense: true, rim: indices(rim), overhang: indices(overhang), high })
            .filter(|split| split.suits(board))
    }

    /// Whether the census can run on this split. One from a checkpoint might be anything.
    pub fn suits(&self, board: &Board) -> bool {
        let all = || self.rim.iter().chain(&self.overhang).chain(&self.high).map(|&index| usize::from(index));
        if all().any(|index| index >= board.hole_count()) || self.high.len() > MAX_HIGH {
            return false;
        }
        let taken = all().map(Hole::new).collect::<Position>().len() as usize;
        let (low, edges) = (board.hole_count() - taken + self.overhang.len(), self.rim() | self.overhang());
        let is_dense = || {
            low <= DENSE_LOW
                && fits(board, self.rim(), WIDE_LEAF)
                && weights(board, edges).is_some()
                && (tied_holes(board, edges) & holes(&self.high)).is_empty()
        };
        taken == all().count() && if self.dense { is_dense() } else { edges.is_empty() }
    }

    pub fn rim(&self) -> Position {
        holes(&self.rim)
    }

    pub fn overhang(&self) -> Position {
        holes(&self.overhang)
    }
}

/// At least `count` of `holes`, in whole orbits, grown greedily for the least `cost`. Large orbits
/// come first, because a chunk that is its own image gains nothing from that symmetry.
fn whole_orbits(holes: Position, group: &[&Symmetry], count: usize, cost: impl Fn(Position) -> usize) -> Vec<u8> {
    let (mut high, mut order) = (Position::EMPTY, Vec::new());
    while order.len() < count {
        let rank = |&orbit: &Position| {
            let excess = (order.len() + orbit.len() as usize).saturating_sub(count + 1);
            (excess, Reverse(orbit.len()), cost(high | orbit))
        };
        let Some(next) = (holes ^ high).holes().map(|hole| orbit(hole.into(), group)).min_by_key(rank) else { break };
        high = high | next;
        order.extend(indices(next));
    }
    if order.len() > count + LARGEST_LATTICE_ORBIT {
        // The orbits of a graph can be too large for a chunk's name.
        return whole_orbits(holes, &group[..1], count, cost);
    }
    order.reverse();
    order
}

fn holes(indices: &[u8]) -> Position {
    indices.iter().map(|&index| Hole::new(index.into())).collect()
}

fn indices(holes: Position) -> Vec<u8> {
    holes.holes().map(|hole| hole.index() as u8).collect()
}
