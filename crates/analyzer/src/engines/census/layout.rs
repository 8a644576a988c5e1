//! Where a position is stored: its layer, chunk, leaf and bit.

use pegsol_core::{Board, Class, Hole, Position, Symmetry};

use super::{
    bytewise::Linear,
    key::DENSE_LOW,
    split::{self, Split},
};

/// The address of a position. Apart from `layer`, it is linear over GF(2).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spot {
    /// The total weight of the pegs.
    pub layer: usize,
    /// The high holes, which name the chunk.
    pub high: u32,
    /// The low holes and the rim's class, which name the leaf.
    pub key: u128,
    /// The free rim holes, which name the bit.
    pub index: usize,
}

/// A [`Split`] worked out for one start.
pub(super) struct Layout {
    pub board: Board,
    pub start: Position,
    pub split: Split,
    pub rim: Position,
    /// The symmetries that fix the start and the split, the identity first.
    pub symmetries: Vec<Symmetry>,
    /// A leaf uses `1 << leaf_bits` bits.
    pub leaf_bits: usize,
    pub rim_classes: usize,
    /// What each bit of a chunk's name, and of a key, stands for.
    pub high_holes: Vec<Position>,
    pub key_holes: Vec<Position>,
    /// The part of a key that holds low holes.
    pub low_mask: u128,
    of_hole: Vec<Spot>,
    patterns: Vec<Position>,
    from_high: Linear<Position>,
    from_low: Linear<Position>,
}

impl Layout {
    /// `split` must suit the board.
    pub fn new(board: &Board, start: Position, split: Split) -> Self {
        let rim = split.rim();
        let high_holes: Vec<Position> = split.high.iter().map(|&index| Hole::new(index.into()).into()).collect();
        let high = high_holes.iter().fold(Position::EMPTY, |all, &hole| all | hole);
        let mut key_holes: Vec<Position> = board.complement(rim | high).holes().map(Position::from).collect();
        let low_mask = u128::MAX.checked_shr(128 - key_holes.len() as u32).unwrap_or(0);
        let from_low = Linear::new(key_holes.iter().copied());

        let free = split::free_holes(board, rim);
        let bound: Vec<Position> = rim.holes().filter(|hole| !free.contains(hole)).map(Position::from).collect();
        // Rim class `c` is the class of the `c`th subset of the holes that are not free.
        let subset = Linear::new(bound.iter().copied());
        let classes: Vec<Class> = (0..1u32 << bound.len()).map(|c| board.classes().of(subset.of(c))).collect();
        let rim_class = |hole: Hole| {
            let class = board.classes().of(hole.into());
            classes.iter().position(|&other| other == class).expect("the bound holes span the rim's classes") as u32
        };
        let of_class_zero = Linear::new(free.iter().map(|&hole| subset.of(rim_class(hole)) ^ hole.into()));
        let pattern = |at: u32| subset.of(at >> free.len()) ^ of_class_zero.of(at % (1 << free.len()));
        let patterns = (0..1 << rim.len()).map(pattern).collect();

        let weights = split::weights(board, rim).expect("the split suits the board");
        let bit =
            |holes: &[Position], hole: Hole| holes.iter().position(|&h| h == hole.into()).map_or(0, |i| 1u128 << i);
        let spot = |hole: Hole| Spot {
            layer: weights[hole.index()],
            high: bit(&high_holes, hole) as u32,
            key: if rim.contains(hole) { u128::from(rim_class(hole)) << DENSE_LOW } else { bit(&key_holes, hole) },
            index: free.iter().position(|&other| other == hole).map_or(0, |i| 1 << i),
        };
        let of_hole = board.holes().map(spot).collect();
        if !bound.is_empty() {
            key_holes.resize(DENSE_LOW, Position::EMPTY);
            key_holes.extend(&bound);
        }
        Self {
            symmetries: split::fixing(board, start).filter(|s| s.fixes(rim) && s.fixes(high)).cloned().collect(),
            board: board.clone(),
            leaf_bits: free.len(),
            rim_classes: classes.len(),
            from_high: Linear::new(high_holes.iter().copied()),
            start,
            split,
            rim,
            high_holes,
            key_holes,
            low_mask,
            of_hole,
            patterns,
            from_low,
        }
    }

    pub fn spot(&self, position: Position) -> Spot {
        position.holes().map(|hole| self.of_hole[hole.index()]).fold(Spot::default(), |a, b| Spot {
            layer: a.layer + b.layer,
            high: a.high ^ b.high,
            key: a.key ^ b.key,
            index: a.index ^ b.index,
        })
    }

    /// The pegs off the rim, which all the positions of a leaf share.
    #[inline(always)]
    pub fn interior(&self, high: u32, key: impl Into<u128>) -> Position {
        self.from_high.of(high) | self.from_low.of(key)
    }

    /// How many pegs [`interior`](Self::interior) has.
    #[inline(always)]
    pub fn interior_pegs(&self, high: u32, key: impl Into<u128>) -> u32 {
        high.count_ones() + (key.into() & self.low_mask).count_ones()
    }

    /// The rim pattern that each bit of a leaf stands for.
    #[inline(always)]
    pub fn patterns(&self, rim_class: usize) -> &[Position] {
        &self.patterns[rim_class << self.leaf_bits..][..1 << self.leaf_bits]
    }

    /// The start's layer, which is the highest.
    pub fn top(&self) -> usize {
        self.spot(self.start).layer
    }

    /// The most layers that one jump falls.
    pub fn window(&self) -> usize {
        let layer = |hole: Hole| self.of_hole[hole.index()].layer;
        self.board.jumps().iter().map(|jump| layer(jump.from) + layer(jump.over) - layer(jump.to)).max().unwrap_or(0)
    }

    /// For each layer, how many patterns of `holes` have that weight.
    pub fn patterns_by_layer(&self, holes: Position) -> Vec<f64> {
        let mut counts = vec![0.0; self.spot(self.board.full()).layer + 1];
        counts[0] = 1.0;
        for weight in holes.holes().map(|hole| self.of_hole[hole.index()].layer) {
            (weight..counts.len()).rev().for_each(|layer| counts[layer] += counts[layer - weight]);
        }
        counts
    }
}
