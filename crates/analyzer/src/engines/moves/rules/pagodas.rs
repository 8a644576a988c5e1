//! Pagodas, which show that a position lies on no solution.
//!
//! No jump raises a pagoda's total. So on the way from the start to the goal, the total is at most the start's, and
//! at least the least of any finish. A total between the two proves nothing.

use std::array;

use pegsol_core::{Board, Hole, Pagoda, Position};

use super::{bytewise::Bytewise, generator::Direction, problem::MoveProblem};
use crate::{
    engines::{lines::Word, pagoda_lp},
    model::Limit,
    runtime::Control,
};

/// How many pagodas one table applies at once.
const LANES: usize = 16;
/// More pagodas than this cost more time than they save.
const MOST_PAGODAS: usize = 32;
/// How many linear programs are tried at each depth.
const TRIES: usize = 3;
/// On a larger board the programs are slow, and refute only positions near the end.
const MOST_HOLES_TO_LEARN: usize = 56;

/// By how much a position is within each pagoda's limit.
type Slack = [i16; LANES];

/// A pagoda with its limit, turned so that a position is refuted if `constant` and its pegs' weights total below 0.
#[derive(Clone, PartialEq)]
struct Test {
    weights: Vec<i16>,
    constant: i16,
}

impl Test {
    /// `None` if the pagoda refutes nothing, or its totals do not fit.
    fn new(problem: &MoveProblem, direction: Direction, pagoda: &Pagoda) -> Option<Self> {
        if pagoda.weights().iter().map(|weight| weight.abs()).sum::<i64>() > i64::from(i16::MAX / 2) {
            return None;
        }
        let (sign, limit) = match (direction, &problem.finishes) {
            (Direction::Backward, _) => (-1, pagoda.total(problem.start)),
            (Direction::Forward, Some(finishes)) => (1, finishes.iter().map(|&finish| pagoda.total(finish)).min()?),
            (Direction::Forward, None) => (1, pagoda.least(problem.goal)),
        };
        let weights: Vec<i16> = pagoda.weights().iter().map(|&weight| sign * weight as i16).collect();
        let (constant, least) = (-sign * limit as i16, weights.iter().map(|&weight| weight.min(0)).sum::<i16>());
        (constant + least < 0).then_some(Self { weights, constant })
    }

    fn refutes(&self, pegs: Position) -> bool {
        self.constant + pegs.holes().map(|hole| self.weights[hole.index()]).sum::<i16>() < 0
    }
}

/// The pagodas for the positions that a search reaches in one direction.
pub struct Pagodas {
    pub direction: Direction,
    tests: Vec<Test>,
    /// For each [`LANES`] of the tests: the slack of the empty board, and what pegs add to it.
    tables: Vec<(Slack, Bytewise<Slack>)>,
}

impl Pagodas {
    /// Those that count the pegs of a colour, and of all the colours that a finish can have.
    pub fn of_colours(problem: &MoveProblem, direction: Direction) -> Self {
        let (board, mut pagodas) = (&problem.board, Self { direction, tests: Vec::new(), tables: Vec::new() });
        let colours = colours(board);
        let is_used = |&colour: &Position| problem.finishes.iter().flatten().any(|&end| !(end & colour).is_empty());
        let used = colours.iter().copied().filter(is_used).fold(Position::EMPTY, |a, b| a | b);
        for holes in [used].into_iter().chain(colours) {
            let weights = board.holes().map(|hole| holes.contains(hole).into()).collect();
            if let Some(pagoda) = Pagoda::new(board, weights) {
                pagodas.add(problem, &pagoda);
            }
        }
        pagodas.with_tables(board)
    }

    /// Those of the colours, and more from linear programs for ever deeper random positions that are not yet refuted.
    pub fn learn(problem: &MoveProblem, direction: Direction, control: &Control) -> Result<Self, Limit> {
        let (board, mut pagodas) = (&problem.board, Self::of_colours(problem, direction));
        let finishes = problem.finishes.as_deref().unwrap_or_default();
        if finishes.is_empty() || finishes.len() > board.hole_count() || board.hole_count() > MOST_HOLES_TO_LEARN {
            return Ok(pagodas);
        }
        // Taking jumps back is playing them on the complement.
        let is_forward = direction == Direction::Forward;
        let as_played = |pegs: Position| if is_forward { pegs } else { board.complement(pegs) };
        let ends = if is_forward { finishes.to_vec() } else { vec![as_played(problem.start)] };
        let mut random = fastrand::Rng::with_seed(0);
        for depth in (1..problem.jumps() * 2 / 3).flat_map(|depth| [depth; TRIES]) {
            control.check()?;
            let mut pegs =
                if is_forward { problem.start } else { finishes[random.u32(..finishes.len() as u32) as usize] };
            for _ in 0..depth {
                let children = board.legal_jumps(as_played(pegs)).map(|jump| pegs ^ jump.mask());
                let is_alive = |&child: &Position| !pagodas.tests.iter().any(|test| test.refutes(child));
                pegs = random.choice(children.filter(is_alive).collect::<Vec<_>>()).unwrap_or(pegs);
            }
            if let Some(pagoda) = pagoda_lp::separate(board, as_played(pegs), &ends) {
                problem.symmetries.iter().for_each(|symmetry| pagodas.add(problem, &pagoda.mapped(symmetry)));
            }
            if pagodas.tests.len() == MOST_PAGODAS {
                break;
            }
        }
        Ok(pagodas.with_tables(board))
    }

    pub fn bytes(&self) -> usize {
        self.tables.iter().map(|(_, table)| table.bytes()).sum()
    }

    /// Whether `pegs` is proved to lie on no solution.
    #[inline(always)]
    pub fn refute<W: Word>(&self, pegs: W) -> bool {
        for (empty, table) in &self.tables {
            if table.fold(pegs, *empty, sum).into_iter().fold(0, |signs, slack| signs | slack) < 0 {
                return true;
            }
        }
        false
    }

    fn add(&mut self, problem: &MoveProblem, pagoda: &Pagoda) {
        let test = Test::new(problem, self.direction, pagoda);
        self.tests.extend(test.filter(|test| self.tests.len() < MOST_PAGODAS && !self.tests.contains(test)));
    }

    fn with_tables(self, board: &Board) -> Self {
        let table = |tests: &[Test]| {
            let lanes = |value: &dyn Fn(&Test) -> i16| -> Slack { array::from_fn(|i| tests.get(i).map_or(0, value)) };
            let weights: Vec<Slack> = board.holes().map(|hole| lanes(&|test| test.weights[hole.index()])).collect();
            let add = |slack, hole: Hole, peg| if peg { sum(slack, &weights[hole.index()]) } else { slack };
            (lanes(&|test| test.constant), Bytewise::new(board.hole_count(), [0; LANES], add))
        };
        Self { tables: self.tests.chunks(LANES).map(table).collect(), ..self }
    }
}

#[inline(always)]
fn sum(a: Slack, b: &Slack) -> Slack {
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
