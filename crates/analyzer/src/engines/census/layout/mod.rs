//! Where each position is stored, worked out from the board and the start.
//!
//! ```text
//! total weight → layer     high holes → chunk     low holes, rim class → leaf     free rim holes → bit
//! ```

mod address;
mod border;
mod graph;
mod group;
mod key;
mod rim;
mod split;

use pegsol_core::{Board, Hole, Position, Symmetry};

pub(crate) use self::{
    address::{Address, ChunkId},
    graph::{Link, LinkSource},
    group::Group,
    key::{DENSE_LOW, LeafKey},
    rim::RESIDUES,
    split::Split,
};
use self::{border::NARROW_LEAF, graph::ChunkGraph, rim::Rim};
use crate::rules::{Linear, Word, fixing};

/// The three ways to store a chunk. The hot loops are compiled for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ChunkForm {
    /// 32-bit keys and leaves of 512 bits.
    Wide,
    /// 32-bit keys and leaves of 64 bits.
    Narrow,
    /// 128-bit keys, each for one position.
    Sparse,
}

impl ChunkForm {
    #[inline]
    pub fn leaf_words(self) -> usize {
        if self == Self::Wide { 8 } else { 1 }
    }
}

/// A [`Split`] worked out for one start.
#[derive(Clone)]
pub(crate) struct Layout {
    pub board: Board,
    pub start: Position,
    pub split: Split,
    pub rim: Rim,
    pub graph: ChunkGraph,
    /// The symmetries that fix the start and the split, the identity first.
    pub symmetries: Vec<Symmetry>,
    /// The hole that each bit of a chunk's name stands for.
    pub high_holes: Vec<Position>,
    /// The hole that each of a key's first bits stands for.
    pub low_holes: Vec<Position>,
    /// Those bits of a key.
    pub low_mask: u128,
    /// The first of those bits: the overhang and the tied holes. A jump that stays in its chunk flips no others.
    pub near_rim_mask: u128,
    of_hole: Vec<Address>,
    from_high: Linear<Position>,
    from_low: Linear<Position>,
}

impl Layout {
    /// `split` must suit the board.
    pub fn new(board: &Board, start: Position, split: Split) -> Self {
        let rim = Rim::new(board, split.rim());
        let high_holes: Vec<Position> = split.high.iter().map(|&index| Hole::new(index.into()).into()).collect();
        let high = high_holes.iter().fold(Position::EMPTY, |all, &hole| all | hole);
        let overhang = split.overhang();
        let near_rim = overhang | border::tied_holes(board, rim.holes | overhang);
        let others = board.complement(rim.holes | near_rim | high);
        let low_holes: Vec<Position> = near_rim.holes().chain(others.holes()).map(Position::from).collect();
        let of_hole = hole_addresses(board, (&rim, overhang), &high_holes, &low_holes);
        let symmetries: Vec<_> = fixing(board, start)
            .filter(|s| s.fixes(rim.holes) && s.fixes(overhang) && s.fixes(high))
            .cloned()
            .collect();
        Self {
            graph: ChunkGraph::new(board, &symmetries, &of_hole, Address::of(start, &of_hole).layer + 1),
            low_mask: u128::MAX.checked_shr(128 - low_holes.len() as u32).unwrap_or(0),
            near_rim_mask: (1 << near_rim.len()) - 1,
            from_high: Linear::new(high_holes.iter().copied()),
            from_low: Linear::new(low_holes.iter().copied()),
            board: board.clone(),
            start,
            split,
            rim,
            symmetries,
            high_holes,
            low_holes,
            of_hole,
        }
    }

    #[inline]
    pub fn form(&self) -> ChunkForm {
        match self.split.dense {
            true if self.rim.index_bits() > NARROW_LEAF => ChunkForm::Wide,
            true => ChunkForm::Narrow,
            false => ChunkForm::Sparse,
        }
    }

    #[inline]
    pub fn address(&self, position: Position) -> Address {
        Address::of(position, &self.of_hole)
    }

    /// The holes that each bit of a key stands for: the low holes and, above them, the bound holes of the rim.
    pub fn key_holes(&self) -> Vec<Position> {
        let mut holes = self.low_holes.clone();
        if !self.rim.bound.is_empty() {
            holes.resize(DENSE_LOW, Position::EMPTY);
            holes.extend(&self.rim.bound);
        }
        holes
    }

    /// The weight and the [residue](Rim::residues) of each low hole of a dense form.
    pub fn low_weights_and_residues(&self) -> impl Iterator<Item = (usize, u8)> {
        let holes = if self.split.dense { &self.low_holes[..] } else { &[] };
        holes.iter().map(|&hole| self.address(hole).layer).zip(self.rim.residues(&self.board, holes))
    }

    /// The group of those symmetries that pass `test`.
    pub fn group(&self, test: impl Fn(&Symmetry) -> bool) -> Group {
        let on_names = |s: &Symmetry| Linear::new(self.high_holes.iter().map(|&h| self.address(s.position(h)).high));
        let members = self.symmetries.iter().enumerate().filter(|(_, symmetry)| test(symmetry));
        Group { members: members.map(|(number, symmetry)| (number, on_names(symmetry))).collect() }
    }

    /// The image of `position` that a table under `group` stores, and its address.
    pub fn stored(&self, group: &Group, position: Position) -> (Position, Address) {
        let address = self.address(position);
        match group.canonical(address.high).1 {
            0 => (position, address),
            symmetry => {
                let image = self.symmetries[symmetry].position(position);
                (image, self.address(image))
            }
        }
    }

    /// The pegs off the rim, which all the positions of a leaf share.
    #[inline(always)]
    pub fn interior(&self, high: u32, key: impl Word) -> Position {
        self.from_high.of(high) | self.from_low.of(key)
    }

    /// How many pegs [`interior`](Self::interior) has.
    #[inline(always)]
    pub fn interior_pegs(&self, high: u32, key: impl Word) -> u32 {
        high.count_ones() + (key.bits() & self.low_mask).count_ones()
    }

    /// For each layer, how many patterns of `holes` have that weight.
    pub fn patterns_by_layer(&self, holes: Position) -> Vec<f64> {
        let mut counts = vec![0.0; self.address(self.board.full()).layer + 1];
        counts[0] = 1.0;
        for weight in holes.holes().map(|hole| self.of_hole[hole.index()].layer) {
            (weight..counts.len()).rev().for_each(|layer| counts[layer] += counts[layer - weight]);
        }
        counts
    }
}

/// The address of a lone peg in each hole.
fn hole_addresses(
    board: &Board,
    (rim, overhang): (&Rim, Position),
    high_holes: &[Position],
    low_holes: &[Position],
) -> Vec<Address> {
    let weights = border::weights(board, rim.holes | overhang).expect("the split suits the board");
    let bit = |holes: &[Position], hole: Hole| holes.iter().position(|&h| h == hole.into()).map_or(0, |i| 1u128 << i);
    let address = |hole: Hole| Address {
        layer: weights[hole.index()],
        high: bit(high_holes, hole) as u32,
        key: match rim.holes.contains(hole) {
            true => u128::from(rim.class_of(board, hole)) << DENSE_LOW,
            false => bit(low_holes, hole),
        },
        index: rim.free.iter().position(|&other| other == hole).map_or(0, |i| 1 << i),
    };
    board.holes().map(address).collect()
}
