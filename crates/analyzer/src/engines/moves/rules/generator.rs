//! Lists the positions one move after a position, or one move before it.

use pegsol_core::{Board, Position};

use super::bytewise::Bytewise;
use crate::engines::lines::Word;

/// Sweeps of one length are sorted to drop repeats once they are this many. A peg that runs round loops reaches the
/// same position in exponentially many ways.
const SORT_SWEEPS_FROM: usize = 128;

/// Whether moves are played or taken back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];
}

/// A position has more moves than the caller has room for.
#[derive(Debug)]
pub struct TooManyMoves;

/// A jump, played or taken back.
#[derive(Clone, Copy)]
struct Step<W> {
    holes: W,
    /// Which of the three holes must have a peg. The others must be empty.
    pegs: W,
    /// Where the moving peg is afterwards.
    lands: u8,
}

/// The position after each move, and where its peg stands. The list is used again and again, to save allocations.
#[derive(Default)]
pub struct MoveList<W>(Vec<(W, u8)>);

impl<W: Word> MoveList<W> {
    #[inline(always)]
    pub fn positions(&self) -> impl Iterator<Item = W> {
        self.0.iter().map(|&(pegs, _)| pegs)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

pub struct Generator<W> {
    steps: Vec<Step<W>>,
    /// For each 64 steps, which of them a position allows.
    allowed: Vec<Bytewise<u64>>,
    /// For each hole, the steps of the peg in it. Impossible steps make the lists equally long, so that the processor
    /// can predict where each ends.
    onward: Vec<Vec<Step<W>>>,
}

impl<W: Word> Generator<W> {
    pub fn new(board: &Board, direction: Direction) -> Self {
        let (mut steps, mut onward) = (Vec::new(), vec![Vec::new(); board.hole_count()]);
        for jump in board.jumps() {
            let (leaves, lands, pegs) = match direction {
                Direction::Forward => (jump.from, jump.to, jump.mask() ^ jump.to.into()),
                Direction::Backward => (jump.to, jump.from, Position::from(jump.to)),
            };
            let step = Step { holes: W::of(jump.mask()), pegs: W::of(pegs), lands: lands.index() as u8 };
            steps.push(step);
            onward[leaves.index()].push(step);
        }
        let longest = onward.iter().map(Vec::len).max().unwrap_or(0);
        let impossible = Step { holes: W::default(), pegs: W::truncate(1), lands: 0 };
        onward.iter_mut().for_each(|steps| steps.resize(longest, impossible));
        let allowed = |steps: &[Step<W>]| {
            let mut forbidden = vec![[0u64; 2]; board.hole_count()];
            for (bit, step) in steps.iter().enumerate() {
                for hole in step.holes.position().holes() {
                    forbidden[hole.index()][usize::from(!step.pegs.position().contains(hole))] |= 1 << bit;
                }
            }
            let all = u64::MAX >> (64 - steps.len());
            Bytewise::new(board.hole_count(), all, |rest, hole, peg| rest & !forbidden[hole.index()][usize::from(peg)])
        };
        Self { allowed: steps.chunks(64).map(allowed).collect(), steps, onward }
    }

    /// Puts the moves of `pegs` in `list`, short ones first. A position may appear more than once.
    ///
    /// It gives up once they are more than `most`, and leaves those found so far.
    #[inline(always)]
    pub fn list(&self, pegs: W, list: &mut MoveList<W>, most: usize) -> Result<(), TooManyMoves> {
        let moves = &mut list.0;
        moves.clear();
        for (allowed, steps) in self.allowed.iter().zip(self.steps.chunks(64)) {
            let mut bits = allowed.fold(pegs, u64::MAX, |a, b| a & b);
            while bits != 0 {
                let step = &steps[bits.trailing_zeros() as usize];
                moves.push((pegs ^ step.holes, step.lands));
                bits &= bits - 1;
            }
        }
        // Each round makes the last round's moves one jump longer.
        let mut round = 0..moves.len();
        while !round.is_empty() {
            for shorter in round.clone() {
                let (pegs, at) = moves[shorter];
                for step in &self.onward[usize::from(at)] {
                    if pegs & step.holes == step.pegs {
                        moves.push((pegs ^ step.holes, step.lands));
                    }
                }
                if moves.len() > most {
                    return Err(TooManyMoves);
                }
            }
            if moves.len() - round.end >= SORT_SWEEPS_FROM {
                drop_repeats(moves, round.end);
            }
            round = round.end..moves.len();
        }
        Ok(())
    }
}

/// Leaves one of each move from index `first` on.
fn drop_repeats<W: Word>(moves: &mut Vec<(W, u8)>, first: usize) {
    let mut sweeps = moves.split_off(first);
    sweeps.sort_unstable();
    sweeps.dedup();
    moves.append(&mut sweeps);
}
