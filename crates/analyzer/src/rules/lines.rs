//! A board's jumps as tables that the beam search, the enumeration and the depth-first search share.
//!
//! A **line** is three holes in a row. It has a jump exactly when its middle hole holds a peg and its
//! ends differ, and that jump flips all three holes. Both conditions are linear over GF(2), so a
//! [`LineState`] keeps them for every line at once and updates them by XOR:
//!
//! ```text
//! line       o o .    . o o    o o o    o . .
//! middles      1        1        1        0
//! ends         1        1        0        1
//! legal        1        1        0        0      = middles & ends
//! ```
//!
//! That suits any lattice, where a hole is the middle of at most four lines. A dense graph has thousands of lines, and
//! sets of them would make each state kilobytes long. So with `N` = [`SCANNED`] the sets are empty, and a position's
//! jumps are found by looking at every line.

use std::{array, iter::Enumerate, slice};

use pegsol_core::{Board, Jump, Position, Solution};

use super::word::Word;

/// The `N` of a board whose lines are too many for sets of them.
pub(crate) const SCANNED: usize = 0;

/// A set of lines. As an iterator it yields their indices in order.
#[derive(Clone, Copy)]
pub(crate) struct LineSet<const N: usize>([u64; N]);

impl<const N: usize> LineSet<N> {
    pub const NONE: Self = Self([0; N]);

    #[inline]
    pub fn insert(&mut self, line: usize) {
        if N != SCANNED {
            self.0[line / 64 % N] |= 1 << (line % 64);
        }
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }

    #[inline]
    fn combine(self, other: Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        Self(array::from_fn(|i| operation(self.0[i], other.0[i])))
    }

    fn matching(jumps: &[Jump], test: impl Fn(Jump) -> bool) -> Self {
        let mut lines = Self::NONE;
        (0..jumps.len().min(64 * N)).filter(|&line| test(jumps[line])).for_each(|line| lines.insert(line));
        lines
    }
}

impl<const N: usize> Iterator for LineSet<N> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let (i, word) = self.0.iter_mut().enumerate().find(|(_, word)| **word != 0)?;
        let line = i * 64 + word.trailing_zeros() as usize;
        *word &= *word - 1;
        Some(line)
    }
}

/// A position with its legal jumps.
#[derive(Clone, Copy)]
pub(crate) struct LineState<W, const N: usize> {
    pub pegs: W,
    middles: LineSet<N>,
    ends: LineSet<N>,
}

impl<W: Word, const N: usize> LineState<W, N> {
    fn new(jumps: &[Jump], position: Position) -> Self {
        Self {
            pegs: W::of(position),
            middles: LineSet::matching(jumps, |jump| position.contains(jump.over)),
            ends: LineSet::matching(jumps, |jump| position.contains(jump.from) != position.contains(jump.to)),
        }
    }

    /// The state after the jump on `line`.
    #[inline]
    pub fn after(&self, line: &JumpLine<W, N>) -> Self {
        Self {
            pegs: self.pegs ^ line.flips.pegs,
            middles: self.middles.combine(line.flips.middles, |a, b| a ^ b),
            ends: self.ends.combine(line.flips.ends, |a, b| a ^ b),
        }
    }
}

/// Three holes in a row.
pub(crate) struct JumpLine<W, const N: usize> {
    pub flips: LineState<W, N>,
    /// The lines that share a hole with this one. Jumps on any other line commute with its own.
    pub crossing: LineSet<N>,
    ends: [W; 2],
}

/// The lines that have a jump in one position, in order.
pub(crate) struct Legal<'a, W, const N: usize> {
    known: LineSet<N>,
    pegs: W,
    to_scan: Enumerate<slice::Iter<'a, JumpLine<W, N>>>,
}

impl<W: Word, const N: usize> Iterator for Legal<'_, W, N> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if N != SCANNED {
            return self.known.next();
        }
        let has_jump = |line: &JumpLine<W, N>| line.ends.contains(&(self.pegs & line.flips.pegs ^ line.flips.pegs));
        self.to_scan.find(|(_, line)| has_jump(line)).map(|(index, _)| index)
    }
}

/// The tables of a board that fits in a `W` and has at most `64 * N` lines, unless they are [`SCANNED`].
pub(crate) struct Rules<W, const N: usize> {
    pub board: Board,
    pub lines: Vec<JumpLine<W, N>>,
    /// Each line's jump from its first end.
    forward: Vec<Jump>,
}

impl<W: Word, const N: usize> Rules<W, N> {
    fn new(board: &Board, forward: Vec<Jump>) -> Self {
        let line = |jump: &Jump| JumpLine {
            flips: LineState::new(&forward, jump.mask()),
            crossing: LineSet::matching(&forward, |other| !(other.mask() & jump.mask()).is_empty()),
            ends: [jump.from, jump.to].map(|end| W::of(end.into())),
        };
        Self { board: board.clone(), lines: forward.iter().map(line).collect(), forward }
    }

    pub fn state(&self, position: Position) -> LineState<W, N> {
        LineState::new(&self.forward, position)
    }

    /// The lines that have a jump in `state`, but for those that are `skipped`.
    #[inline]
    pub fn legal(&self, state: &LineState<W, N>, skipped: LineSet<N>) -> Legal<'_, W, N> {
        let known = state.middles.combine(state.ends, |a, b| a & b).without(skipped);
        Legal { known, pegs: state.pegs, to_scan: self.lines.iter().enumerate() }
    }

    /// Roughly what it costs to expand a position, against a board of up to 64 lines.
    pub fn cost(&self) -> usize {
        if N == SCANNED { self.lines.len().div_ceil(64) } else { N }
    }

    /// The index in [`jumps`](Self::jumps) of the jump that `pegs` has on `line`.
    #[inline]
    pub fn jump_index(&self, pegs: W, line: usize) -> usize {
        2 * line + usize::from(pegs & self.lines[line].ends[0] == W::default())
    }

    /// Both jumps of every line.
    pub fn jumps(&self) -> impl Iterator<Item = Jump> {
        self.forward.iter().flat_map(|&jump| [jump, turned(jump)])
    }

    /// The game that plays these lines from `start`.
    pub fn solution(&self, start: Position, lines: impl IntoIterator<Item = usize>) -> Solution {
        let mut position = start;
        let play = |line: usize| {
            let jump = self.forward[line];
            position = position ^ jump.mask();
            if position.contains(jump.to) { jump } else { turned(jump) }
        };
        lines.into_iter().map(play).collect()
    }
}

fn turned(jump: Jump) -> Jump {
    Jump { from: jump.to, over: jump.over, to: jump.from }
}

/// The narrowest [`Rules`] that fit a board.
pub(crate) enum AnyRules {
    Small(Rules<u64, 1>),
    Medium(Rules<u64, 4>),
    Large(Rules<u128, 8>),
    Dense(Rules<u128, SCANNED>),
}

impl AnyRules {
    pub fn new(board: &Board) -> Self {
        let forward: Vec<Jump> = board.jumps().iter().copied().filter(|jump| jump.from < jump.to).collect();
        match (board.hole_count(), forward.len()) {
            (..=64, ..=64) => Self::Small(Rules::new(board, forward)),
            (..=64, ..=256) => Self::Medium(Rules::new(board, forward)),
            (_, ..=512) => Self::Large(Rules::new(board, forward)),
            _ => Self::Dense(Rules::new(board, forward)),
        }
    }
}

/// Evaluates an expression that is generic over the [`Rules`] inside an [`AnyRules`].
macro_rules! with_rules {
    ($tables:expr, $rules:ident => $body:expr) => {
        match $tables {
            $crate::rules::AnyRules::Small($rules) => $body,
            $crate::rules::AnyRules::Medium($rules) => $body,
            $crate::rules::AnyRules::Large($rules) => $body,
            $crate::rules::AnyRules::Dense($rules) => $body,
        }
    };
}
pub(crate) use with_rules;
