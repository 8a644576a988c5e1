//! Lists the positions one move after a position, or one move before it, and finds the jumps of a move again.

use pegsol_core::{Board, Hole, Jump, Position, Solution};
use rustc_hash::FxHashSet;

use super::{bytewise::Bytewise, word::Word};
use crate::{model::Limit, runtime::Error};

/// Sweeps of one length are sorted to drop repeats once they are this many. A peg that runs round loops reaches the
/// same position in exponentially many ways.
const SORT_SWEEPS_FROM: usize = 128;

/// Whether jumps are made or unmade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Forward, Self::Backward];

    /// Which of a jump's three holes have pegs once it has been made, or unmade.
    pub fn pegs_after(self, jump: Jump) -> Position {
        if self == Self::Forward { jump.to.into() } else { jump.mask() ^ jump.to.into() }
    }
}

/// A jump, played or taken back.
#[derive(Clone, Copy)]
struct DirectedJump<W> {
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
    /// What a list of at `most` so many moves may take: it overshoots, grows by doubling, and copies what it sorts.
    pub fn bytes(board: &Board, most: usize) -> usize {
        3 * (most + board.jumps().len()) * size_of::<(W, u8)>()
    }

    #[inline(always)]
    pub fn positions(&self) -> impl Iterator<Item = W> {
        self.0.iter().map(|&(pegs, _)| pegs)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

pub struct MoveGenerator<W> {
    steps: Vec<DirectedJump<W>>,
    /// For each 64 steps, which of them a position allows.
    allowed: Vec<Bytewise<u64>>,
    /// For each hole, the steps of the peg in it. Impossible steps make the lists equally long, so that the processor
    /// can predict where each ends.
    onward: Vec<Vec<DirectedJump<W>>>,
}

impl<W: Word> MoveGenerator<W> {
    pub fn new(board: &Board, direction: Direction) -> Self {
        let (mut steps, mut onward) = (Vec::new(), vec![Vec::new(); board.hole_count()]);
        for jump in board.jumps() {
            let (leaves, lands) =
                if direction == Direction::Forward { (jump.from, jump.to) } else { (jump.to, jump.from) };
            let pegs = jump.mask() ^ direction.pegs_after(*jump);
            let step = DirectedJump { holes: W::of(jump.mask()), pegs: W::of(pegs), lands: lands.index() as u8 };
            steps.push(step);
            onward[leaves.index()].push(step);
        }
        let longest = onward.iter().map(Vec::len).max().unwrap_or(0);
        let impossible = DirectedJump { holes: W::default(), pegs: W::truncate(1), lands: 0 };
        onward.iter_mut().for_each(|steps| steps.resize(longest, impossible));
        let allowed = |steps: &[DirectedJump<W>]| {
            let mut forbidden = vec![[0u64; 2]; board.hole_count()];
            for (bit, step) in steps.iter().enumerate() {
                for hole in step.holes.position().holes() {
                    forbidden[hole.index()][usize::from(!step.pegs.position().contains(hole))] |= 1 << bit;
                }
            }
            let all = u64::MAX >> (64 - steps.len());
            Bytewise::new(board.hole_count(), all, |rest, hole, peg| rest & !forbidden[hole][usize::from(peg)])
        };
        Self { allowed: steps.chunks(64).map(allowed).collect(), steps, onward }
    }

    /// The most that [`new`](Self::new) would take.
    pub fn bytes(board: &Board) -> usize {
        let (holes, jumps) = (board.hole_count(), board.jumps());
        let longest = jumps.chunk_by(|a, b| a.from == b.from).map(<[Jump]>::len).max().unwrap_or(0);
        jumps.len().div_ceil(64) * Bytewise::<u64>::bytes(holes) + 4 * holes * longest * size_of::<DirectedJump<W>>()
    }

    /// Puts the moves of `pegs` in `list`, short ones first. A position may appear more than once.
    ///
    /// It gives up once they are more than `most`, and leaves those found so far.
    #[inline(always)]
    pub fn list(&self, pegs: W, list: &mut MoveList<W>, most: usize) -> Result<(), Limit> {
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
                    return Err(Limit::Memory);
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

/// A move takes pegs away, and fills no hole but the one it ends in.
pub fn may_lead(before: Position, after: Position) -> bool {
    (after.bits() & !before.bits()).count_ones() <= 1 && after.len() < before.len()
}

/// The game that passes through `positions`, each at most one move after the last.
pub fn game_through(board: &Board, positions: &[Position]) -> Result<Solution, Error> {
    let mut jumps = Vec::new();
    for pair in positions.windows(2) {
        if !find_move(board, pair[0], None, pair[1], &mut jumps, &mut FxHashSet::default()) {
            return Err(Error::Internal("no move joins two positions of a solution".into()));
        }
    }
    Ok(jumps.into_iter().collect())
}

/// Appends the rest of a move from `pegs` to `target`. `peg` is where its peg stands, once that has been chosen.
fn find_move(
    board: &Board,
    pegs: Position,
    peg: Option<Hole>,
    target: Position,
    jumps: &mut Vec<Jump>,
    tried: &mut FxHashSet<(Position, Option<Hole>)>,
) -> bool {
    if pegs == target || !may_lead(pegs, target) || !tried.insert((pegs, peg)) {
        return pegs == target;
    }
    for jump in board.legal_jumps(pegs).filter(|jump| peg.is_none_or(|peg| peg == jump.from)) {
        jumps.push(jump);
        if find_move(board, pegs ^ jump.mask(), Some(jump.to), target, jumps, tried) {
            return true;
        }
        jumps.pop();
    }
    false
}
