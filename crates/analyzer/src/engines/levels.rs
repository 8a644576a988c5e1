//! What the searches that go level by level share.

use pegsol_core::{MAX_JUMPS, Solution};

use crate::rules::SCANNED;

/// What a level-by-level search saw.
pub(crate) struct SearchResult {
    /// A game that meets the goal.
    pub solution: Option<Solution>,
    /// The fewest pegs that it came to.
    pub fewest: u32,
    pub expanded: u64,
}

/// How each position of a level-by-level search was reached.
#[derive(Default)]
pub(crate) struct Trail<const N: usize> {
    /// For each level, each position's [`link`](Self::link).
    pub levels: Vec<Vec<u32>>,
}

impl<const N: usize> Trail<N> {
    const LINE_BITS: u32 = if N == SCANNED { (MAX_JUMPS / 2).ilog2() } else { (64 * N).ilog2() };

    /// Packs a parent's index in its level with the line that was played from it. The index must be below
    /// 2<sup>23</sup>, or 2<sup>18</sup> where lines are scanned.
    #[inline]
    pub fn link(parent: usize, line: usize) -> u32 {
        (parent << Self::LINE_BITS | line) as u32
    }

    /// The parent and the line.
    #[inline]
    pub fn unlink(link: u32) -> (usize, usize) {
        ((link >> Self::LINE_BITS) as usize, (link % (1 << Self::LINE_BITS)) as usize)
    }

    /// The lines that lead to position `index` of the last level.
    pub fn lines_to(&self, mut index: usize) -> Vec<usize> {
        let mut lines = vec![0; self.levels.len()];
        for (line, level) in lines.iter_mut().zip(&self.levels).rev() {
            (index, *line) = Self::unlink(level[index]);
        }
        lines
    }
}
