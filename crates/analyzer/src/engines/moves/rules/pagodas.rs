//! Pagodas, which show that a position lies on no solution.
//!
//! No jump raises a pagoda's total. So on the way from the start to the goal, the total is at most the start's, and
//! at least the least of any finish. A total between the two proves nothing.

use std::array;

use pegsol_core::{Board, Pagoda, Position};

use super::{bytewise::Bytewise, generator::Direction, problem::Problem};
use crate::engines::lines::Word;

/// How many pagodas are applied at once.
const LANES: usize = 16;

type Slack = [i16; LANES];

/// Pagodas for positions that a search reaches in one direction.
pub struct Pagodas {
    /// What the pegs add to the room that each pagoda leaves.
    of_pegs: Bytewise<Slack>,
    of_empty_board: Slack,
}

impl Pagodas {
    /// The pagodas that count pegs by colour.
    pub fn new(problem: &Problem, direction: Direction) -> Self {
        let board = &problem.board;
        let mut sets = colours(board);
        if let Some(finishes) = &problem.finishes {
            let is_used = |&colour: &Position| finishes.iter().any(|&finish| !(finish & colour).is_empty());
            sets.insert(0, sets.iter().copied().filter(is_used).fold(Position::EMPTY, |a, b| a | b));
        }
        let count = |set: Position| Pagoda::new(board, board.holes().map(|hole| set.contains(hole).into()).collect());
        Self::of(problem, direction, &sets.into_iter().filter_map(count).take(LANES).collect::<Vec<_>>())
    }

    fn of(problem: &Problem, direction: Direction, pagodas: &[Pagoda]) -> Self {
        let sign = if direction == Direction::Forward { 1 } else { -1 };
        let limit = |pagoda: &Pagoda| match (direction, &problem.finishes) {
            (Direction::Backward, _) => pagoda.total(problem.start),
            (Direction::Forward, Some(finishes)) => finishes.iter().map(|&end| pagoda.total(end)).min().unwrap_or(0),
            (Direction::Forward, None) => pagoda.least(problem.goal),
        };
        let lanes = |value: &dyn Fn(&Pagoda) -> i16| -> Slack {
            array::from_fn(|lane| pagodas.get(lane).map_or(0, |pagoda| sign * value(pagoda)))
        };
        let board = &problem.board;
        let weights: Vec<Slack> = board.holes().map(|hole| lanes(&|p| p.weights()[hole.index()] as i16)).collect();
        let add = |sum, hole: pegsol_core::Hole, peg| if peg { add(sum, &weights[hole.index()]) } else { sum };
        Self {
            of_pegs: Bytewise::new(board.hole_count(), [0; LANES], add),
            of_empty_board: lanes(&|pagoda| -limit(pagoda) as i16),
        }
    }

    /// Whether `pegs` is proved to lie on no solution.
    #[inline(always)]
    pub fn refute<W: Word>(&self, pegs: W) -> bool {
        self.of_pegs.fold(pegs, self.of_empty_board, add).into_iter().fold(0, |signs, slack| signs | slack) < 0
    }
}

#[inline(always)]
fn add(a: Slack, b: &Slack) -> Slack {
    array::from_fn(|lane| a[lane].wrapping_add(b[lane]))
}

/// A **colour** is all the holes that one peg can visit. No jump adds to the pegs of a colour.
fn colours(board: &Board) -> Vec<Position> {
    let mut colours: Vec<Position> = board.holes().map(Position::from).collect();
    for jump in board.jumps() {
        let ends = jump.mask() ^ jump.over.into();
        let joined = colours.extract_if(.., |colour| !(*colour & ends).is_empty()).fold(ends, |a, b| a | b);
        colours.push(joined);
    }
    colours
}
