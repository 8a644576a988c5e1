//! All that play can reach on a tiny board, as a set with a bit for each position.
//!
//! A position's first six holes choose its bit, and the others its word. A jump fixes the three holes that it changes, so
//! within a word it is a mask and a shift, as on a leaf of the census.

use pegsol_core::{Board, Jump, Position};

use crate::{rules::HAS_PEG, runtime::simd::Simd};

const LOW_HOLES: usize = HAS_PEG.len();
/// For each number of pegs in the low holes, the bits of a word whose positions have so many.
const HAS_PEGS: [u64; LOW_HOLES + 1] = {
    let (mut masks, mut bit) = ([0; _], 0u32);
    while bit < u64::BITS {
        masks[bit.count_ones() as usize] |= 1 << bit;
        bit += 1;
    }
    masks
};

/// A set of positions.
pub(super) struct PositionBits(Vec<u64>);

impl PositionBits {
    fn place(position: Position) -> (usize, u64) {
        ((position.bits() >> LOW_HOLES) as usize, 1 << (position.bits() as u32 % u64::BITS))
    }

    pub fn contains(&self, position: Position) -> bool {
        let (word, bit) = Self::place(position);
        self.0[word] & bit != 0
    }

    pub fn len(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Bit n is set if some position has n pegs.
    pub fn peg_counts(&self) -> u32 {
        let low_counts =
            |word: u64| (0..=LOW_HOLES).fold(0, |counts, pegs| counts | u32::from(word & HAS_PEGS[pegs] != 0) << pegs);
        self.0.iter().enumerate().fold(0, |counts, (index, &word)| counts | low_counts(word) << index.count_ones())
    }
}

/// A jump, as it acts on the words of a set.
#[derive(Clone, Copy)]
struct WordJump {
    /// The bits of a word's index that the jump flips, and which of them must be set before it.
    flipped: usize,
    before: usize,
    /// The bits of such a word whose positions allow the jump, and how far it moves them up, and then down.
    allowed: u64,
    shifts: (u32, u32),
}

impl WordJump {
    fn new(jump: &Jump) -> Self {
        let (mut it, mut step) = (Self { flipped: 0, before: 0, allowed: u64::MAX, shifts: (0, 0) }, 0i32);
        for (hole, has_peg) in [(jump.from.index(), true), (jump.over.index(), true), (jump.to.index(), false)] {
            if let Some(high) = hole.checked_sub(LOW_HOLES) {
                it.flipped |= 1 << high;
                it.before |= usize::from(has_peg) << high;
            } else {
                it.allowed &= if has_peg { HAS_PEG[hole] } else { !HAS_PEG[hole] };
                step += if has_peg { -(1 << hole) } else { 1 << hole };
            }
        }
        Self { shifts: (step.max(0).unsigned_abs(), step.min(0).unsigned_abs()), ..it }
    }

    /// Where each run of `length` words that may allow the jump begins, in a set of so many `words`.
    fn sources(self, words: usize, length: usize) -> impl Iterator<Item = usize> {
        let fixed = self.flipped | (length - 1);
        let others = std::iter::successors(Some(0), move |&others| Some(((others | fixed) + 1) & !fixed));
        others.take_while(move |&others| others < words).map(move |others| others | self.before)
    }

    /// Makes the jump throughout `set`.
    #[inline(always)]
    fn make(self, set: &mut [u64]) {
        match self.flipped.trailing_zeros() {
            _ if set.len() < 8 => self.make_in_runs::<1>(set),
            0 => self.make_in_runs::<1>(set),
            1 => self.make_in_runs::<2>(set),
            2 => self.make_in_runs::<4>(set),
            _ => self.make_in_runs::<8>(set),
        }
    }

    /// Words that differ only below the jump's lowest high hole lie side by side, so they are vectorized.
    #[inline(always)]
    fn make_in_runs<const LENGTH: usize>(self, set: &mut [u64]) {
        let (words, (runs, _)) = (set.len(), set.as_chunks_mut::<LENGTH>());
        for source in self.sources(words, LENGTH) {
            let (before, target) = (runs[source / LENGTH], &mut runs[(source ^ self.flipped) / LENGTH]);
            for (target, before) in target.iter_mut().zip(before) {
                *target |= (before & self.allowed) << self.shifts.0 >> self.shifts.1;
            }
        }
    }
}

/// The jumps of a board, and the work that its floods may still do.
pub(super) struct Flood {
    jumps: Vec<WordJump>,
    words: usize,
    words_left: u64,
    simd: Simd,
}

impl Flood {
    pub fn new(board: &Board, most_words: u64) -> Self {
        let words = 1 << board.hole_count().saturating_sub(LOW_HOLES);
        Self {
            jumps: board.jumps().iter().map(WordJump::new).collect(),
            words,
            words_left: most_words,
            simd: Simd::detect(),
        }
    }

    /// Makes every jump in every position until nothing is new. `None` if that is too much work.
    pub fn from(&mut self, starts: impl IntoIterator<Item = Position>) -> Option<PositionBits> {
        let mut set = vec![0; self.words];
        starts.into_iter().map(PositionBits::place).for_each(|(word, bit)| set[word] |= bit);
        let pass: usize = self.jumps.iter().map(|jump| self.words >> jump.flipped.count_ones()).sum();
        loop {
            self.words_left = self.words_left.checked_sub(pass as u64)?;
            let before = set.clone();
            self.simd.run_scalar(
                #[inline(always)]
                |_| {
                    for jump in &self.jumps {
                        jump.make(&mut set);
                    }
                },
            );
            if set == before {
                return Some(PositionBits(set));
            }
            // A pass follows a whole chain of jumps that come in its order, so the next goes the other way.
            self.jumps.reverse();
        }
    }

    /// Those of `positions` that have no jump.
    pub fn stuck(&self, mut positions: PositionBits) -> PositionBits {
        for jump in &self.jumps {
            jump.sources(self.words, 1).for_each(|source| positions.0[source] &= !jump.allowed);
        }
        positions
    }
}
