//! What passes and lessons both need to play a problem.

use pegsol_core::{Hole, Position};

use super::network::Counts;
use crate::{
    engines::moves::rules::{Bytewise, Cover, Direction, Generator, MoveProblem, Pagodas},
    runtime::simd::Simd,
};

/// The most moves of one position that are tried. Only a contrived position has more.
pub const MOST_MOVES: usize = 1 << 14;

pub struct Player<'a> {
    pub(super) problem: &'a MoveProblem,
    pub(super) generator: Generator<u128>,
    pub(super) pagodas: &'a Pagodas,
    /// For each hole, those that follow it on a line.
    pub(super) neighbours: Vec<Position>,
    next_to_pegs: Bytewise<u128>,
    pub(super) simd: Simd,
}

impl<'a> Player<'a> {
    pub fn new(problem: &'a MoveProblem, pagodas: &'a Pagodas) -> Self {
        let board = &problem.board;
        let mut neighbours = vec![Position::EMPTY; board.hole_count()];
        for (a, b) in board.jumps().iter().flat_map(|jump| [(jump.from, jump.over), (jump.over, jump.from)]) {
            neighbours[a.index()] = neighbours[a.index()] | b.into();
        }
        let add = |holes, hole: Hole, peg| if peg { holes | neighbours[hole.index()].bits() } else { holes };
        Self {
            problem,
            generator: Generator::new(board, Direction::Forward),
            pagodas,
            next_to_pegs: Bytewise::new(board.hole_count(), 0, add),
            neighbours,
            simd: Simd::detect(),
        }
    }

    /// What the network is told about a position, besides where its pegs are.
    #[inline(always)]
    pub(super) fn counts(&self, pegs: u128, cover: Cover) -> Counts {
        let isolated = pegs & !self.next_to_pegs.fold(pegs, 0, |a, b| a | b);
        [cover.full, isolated.count_ones() as u8]
    }
}
