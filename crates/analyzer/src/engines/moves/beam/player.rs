//! What passes and lessons both need to play a problem.

use pegsol_core::Position;

use super::{
    layer::Ranked,
    network::{Counts, OTHER_ROWS},
};
use crate::{
    engines::moves::{pagodas::PagodaTables, problem::MoveProblem, regions::Cover},
    model::Limit,
    rules::{Bytewise, Direction, Images, MoveGenerator, MoveList},
    runtime::simd::Simd,
};

/// The least and the most moves of one position that are tried. Between them, it is one for each 4 KiB of memory.
/// Only on a dense graph does a position have more than the most.
const MOST_MOVES: (usize, usize) = (1 << 8, 1 << 14);
/// What the network in all its forms takes for each of its rows.
const BYTES_PER_ROW: usize = 5 << 10;

pub struct Player<'a> {
    pub(super) problem: &'a MoveProblem,
    pub(super) generator: MoveGenerator<u128>,
    pub(super) images: Images<u128>,
    pub(super) pagodas: &'a PagodaTables,
    /// For each hole, those that follow it on a line.
    pub(super) neighbours: Vec<Position>,
    next_to_pegs: Bytewise<Position>,
    pub(super) simd: Simd,
    pub(super) most_moves: usize,
    /// The memory that its tables and the network leave.
    pub(super) room: usize,
}

impl<'a> Player<'a> {
    pub fn new(problem: &'a MoveProblem, pagodas: &'a PagodaTables, memory: u64) -> Result<Self, Limit> {
        let (board, holes) = (&problem.board, problem.board.hole_count());
        let tables = MoveGenerator::<u128>::bytes(board)
            + Images::<u128>::bytes(board, &problem.symmetries)
            + Bytewise::<Position>::bytes(holes);
        let room = (memory as usize).checked_sub(tables + (holes + OTHER_ROWS) * BYTES_PER_ROW).ok_or(Limit::Memory)?;
        let mut neighbours = vec![Position::EMPTY; holes];
        for (a, b) in board.jumps().iter().flat_map(|jump| [(jump.from, jump.over), (jump.over, jump.from)]) {
            neighbours[a.index()] = neighbours[a.index()] | b.into();
        }
        let next_to_pegs = Bytewise::of_terms(&neighbours, Position::EMPTY, |a, b| a | b);
        let (generator, most_moves) =
            (MoveGenerator::new(board, Direction::Forward), (room >> 12).clamp(MOST_MOVES.0, MOST_MOVES.1));
        let images = Images::new(board, &problem.symmetries);
        Ok(Self {
            problem,
            generator,
            images,
            pagodas,
            neighbours,
            next_to_pegs,
            simd: Simd::detect(),
            most_moves,
            room,
        })
    }

    /// The most that one thread takes for a position's moves, and for up to twice as many children in a list that doubles.
    pub(super) fn task_bytes(&self) -> usize {
        let children = 2 * self.most_moves + self.problem.board.jumps().len();
        MoveList::<u128>::bytes(&self.problem.board, self.most_moves) + 2 * children * size_of::<Ranked>()
    }

    /// What the network is told about a position, besides where its pegs are.
    #[inline(always)]
    pub(super) fn counts(&self, pegs: u128, cover: Cover) -> Counts {
        let isolated = pegs & !self.next_to_pegs.fold(pegs, Position::EMPTY, |a, b| a | b).bits();
        [cover.full, isolated.count_ones() as u8]
    }
}
