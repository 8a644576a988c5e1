//! The best positions that a beam has found after some number of moves.

use crate::runtime::parallel::sort_and_dedup;

/// A position with its score. Lower is better. Its images may score differently, and the best counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked {
    /// Two halves, since a `u128` would be padded to 32 bytes in all.
    halves: [u64; 2],
    score: i32,
}

impl Ranked {
    #[inline(always)]
    pub fn new(score: i32, pegs: u128) -> Self {
        Self { score, halves: [pegs as u64, (pegs >> 64) as u64] }
    }

    #[inline(always)]
    pub fn pegs(self) -> u128 {
        u128::from(self.halves[0]) | u128::from(self.halves[1]) << 64
    }
}

/// Collects positions, and keeps the best `width`. Which those are does not depend on the order they come in.
pub struct BeamLayer<'a> {
    width: usize,
    /// The layer before, in order. Its positions were reached a move sooner, and are not kept again.
    parents: &'a [Ranked],
    positions: Vec<Ranked>,
    cutoff: Option<i32>,
}

impl<'a> BeamLayer<'a> {
    pub fn new(width: usize, parents: &'a [Ranked]) -> Self {
        Self { width, parents, positions: Vec::new(), cutoff: None }
    }

    /// A position that scores more than this will not be kept.
    pub fn cutoff(&self) -> i32 {
        self.cutoff.unwrap_or(i32::MAX)
    }

    pub fn add(&mut self, positions: &[Ranked]) {
        self.positions.extend_from_slice(positions);
        if self.positions.len() > 2 * self.width {
            self.trim();
        }
    }

    /// The positions in order, and whether any were left out.
    pub fn finish(mut self) -> (Vec<Ranked>, bool) {
        self.trim();
        self.positions.shrink_to_fit();
        (self.positions, self.cutoff.is_some())
    }

    fn trim(&mut self) {
        sort_and_dedup(&mut self.positions);
        self.positions.dedup_by_key(|position| position.halves);
        let mut parents = self.parents.iter().map(|parent| parent.halves).peekable();
        self.positions.retain(|position| {
            while parents.next_if(|&parent| parent < position.halves).is_some() {}
            parents.peek() != Some(&position.halves)
        });
        if self.positions.len() > self.width {
            let mut scores = Vec::from_iter(self.positions.iter().map(|position| position.score));
            let (better, &mut cutoff, _) = scores.select_nth_unstable(self.width - 1);
            let mut ties = 0..=better.iter().filter(|&&score| score == cutoff).count();
            self.positions.retain(|it| it.score < cutoff || it.score == cutoff && ties.next().is_some());
            self.cutoff = Some(cutoff);
        }
    }
}
