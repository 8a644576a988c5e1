//! The patterns of pegs on the rim, numbered by class and index.

use pegsol_core::{Board, Class, Hole, Position};

use super::{linear::Linear, split::free_holes};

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
    /// The number of pegs in each of those.
    pegs: Vec<u8>,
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
        rim.pegs = rim.patterns.iter().map(|pattern| pattern.len() as u8).collect();
        rim
    }

    /// The rim class of a lone peg in `hole`.
    pub(super) fn class_of(&self, board: &Board, hole: Hole) -> u32 {
        let class = board.classes().of(hole.into());
        self.classes.iter().position(|&other| other == class).expect("the bound holes span the rim's classes") as u32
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
        &self.pegs[class << self.index_bits()..][..1 << self.index_bits()]
    }

    /// The pattern that each bit of a leaf stands for.
    #[inline(always)]
    pub fn patterns(&self, class: usize) -> &[Position] {
        &self.patterns[class << self.index_bits()..][..1 << self.index_bits()]
    }
}
