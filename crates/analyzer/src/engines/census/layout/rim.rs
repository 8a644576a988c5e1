//! The patterns of pegs on the rim, numbered by class and index.

use pegsol_core::{Board, Class, Hole, Position};

use super::border::free_holes;
use crate::rules::Linear;

/// How many residues are told apart: all those of a connected board on the square grid.
pub(crate) const RESIDUES: usize = 16;

/// The rim's **free** holes give a pattern's index, which is its bit in a leaf. The other holes are **bound**: the
/// index and the pattern's position class determine them. Rim class `c` is the class of the `c`th subset of those.
#[derive(Clone)]
pub(crate) struct Rim {
    pub holes: Position,
    pub(super) free: Vec<Hole>,
    pub(super) bound: Vec<Position>,
    classes: Vec<Class>,
    /// By class, then by index.
    patterns: Vec<Position>,
    /// By class, then by index: the number of pegs. Each class is padded to whole words of a leaf.
    pegs: Vec<Vec<u8>>,
}

impl Rim {
    pub(super) fn new(board: &Board, holes: Position) -> Self {
        let free = free_holes(board, holes);
        let bound: Vec<Position> = holes.holes().filter(|hole| !free.contains(hole)).map(Position::from).collect();
        let subset = Linear::new(bound.iter().copied());
        let classes = (0..1u32 << bound.len()).map(|class| board.classes().of(subset.of(class))).collect();
        let mut rim = Self { holes, free, bound, classes, patterns: Vec::new(), pegs: Vec::new() };
        // A free hole, with the bound holes that cancel its class, changes the index and nothing else.
        let of_index = Linear::new(rim.free.iter().map(|&hole| subset.of(rim.class_of(board, hole)) ^ hole.into()));
        let pattern = |at: u32| subset.of(at >> rim.index_bits()) ^ of_index.of(at % (1 << rim.index_bits()));
        rim.patterns = (0..1 << holes.len()).map(pattern).collect();
        let pegs = |class| {
            let pegs = rim.patterns(class).iter().map(|pattern| pattern.len() as u8);
            pegs.chain(std::iter::repeat(0)).take(64.max(1 << rim.index_bits())).collect()
        };
        rim.pegs = (0..rim.class_count()).map(pegs).collect();
        rim
    }

    /// The rim class of a lone peg in `hole`.
    pub(super) fn class_of(&self, board: &Board, hole: Hole) -> u32 {
        let class = board.classes().of(hole.into());
        self.classes.iter().position(|&other| other == class).expect("the bound holes span the rim's classes") as u32
    }

    /// A **residue** for each of `holes`: a linear function of its class that is zero on the rim. All the positions of
    /// a census have one class, so the low holes of one chunk's positions have one residue.
    pub(super) fn residues(&self, board: &Board, holes: &[Position]) -> Vec<u8> {
        let mut basis: Vec<(Class, u8)> = Vec::new();
        let mut unused = std::iter::repeat_n(0, self.bound.len()).chain((0..RESIDUES.ilog2()).map(|bit| 1 << bit));
        let residue = |&hole: &Position| {
            let reduce = |rest: (Class, u8), other: &(Class, u8)| rest.min((rest.0 ^ other.0, rest.1 ^ other.1));
            let (rest, known) = basis.iter().fold((board.classes().of(hole), 0), reduce);
            if rest.bits() == 0 {
                return known;
            }
            let new = unused.next().unwrap_or(0);
            basis.push((rest, new));
            known ^ new
        };
        self.bound.iter().chain(holes).map(residue).collect::<Vec<_>>().split_off(self.bound.len())
    }

    #[inline]
    pub fn class_count(&self) -> usize {
        self.classes.len()
    }

    /// A leaf uses `1 << index_bits` bits.
    #[inline(always)]
    pub fn index_bits(&self) -> usize {
        self.free.len()
    }

    /// The number of pegs in each pattern of a class.
    #[inline(always)]
    pub fn pegs(&self, class: usize) -> &[u8] {
        &self.pegs[class]
    }

    /// The pattern that each bit of a leaf stands for.
    #[inline(always)]
    pub fn patterns(&self, class: usize) -> &[Position] {
        &self.patterns[class << self.index_bits()..][..1 << self.index_bits()]
    }
}
