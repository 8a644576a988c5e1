//! Pagodas, which show that a position lies on no solution.
//!
//! Taking jumps back from the goal is playing them on the complement, whose one end is the complement of the start.

use pegsol_core::{Board, Hole, Pagoda, Position};

use super::{problem::MoveProblem, regions::colours};
use crate::{
    model::Limit,
    rules::{Bytewise, Direction, Ends, MOST_PAGODAS, PagodaLearner, Slack, Threshold, Word},
    runtime::Control,
};

/// How many pagodas one table applies at once.
const LANES: usize = 16;
/// How many linear programs are tried at each depth.
const TRIES: usize = 3;
/// On a larger board the programs are slow, and refute only positions near the end.
const MOST_HOLES_TO_LEARN: usize = 56;

/// The pagodas for the positions that a search reaches in one direction.
pub struct PagodaTables {
    pub direction: Direction,
    /// For each [`LANES`] of the pagodas: the slack of no pegs, and what pegs add to it.
    tables: Vec<(Slack<LANES>, Bytewise<Slack<LANES>>)>,
}

impl PagodaTables {
    /// Those that count the pegs of a colour, and of all the colours that a finish can have.
    pub fn of_colours(problem: &MoveProblem, direction: Direction) -> Self {
        Self::new(&problem.board, direction, &knowing_colours(problem, direction).known)
    }

    /// Those of the colours, and more from linear programs.
    pub fn learn(problem: &MoveProblem, direction: Direction, control: &Control) -> Result<Self, Limit> {
        let (board, mut learner) = (&problem.board, knowing_colours(problem, direction));
        let finishes = problem.finishes.as_deref().unwrap_or_default();
        let start = |random: &mut fastrand::Rng| match direction {
            Direction::Forward => problem.start,
            Direction::Backward => board.complement(finishes[random.u32(..finishes.len() as u32) as usize]),
        };
        if (1..=board.hole_count()).contains(&finishes.len()) && board.hole_count() <= MOST_HOLES_TO_LEARN {
            learner.learn_by_play(&start, 1..problem.jumps() * 2 / 3, TRIES, control)?;
        }
        Ok(Self::new(board, direction, &learner.known))
    }

    fn new(board: &Board, direction: Direction, known: &[Threshold]) -> Self {
        let table = |known: &[Threshold]| {
            let weight = |hole: Hole| Slack::of(known, &|threshold| threshold.pagoda.total(hole.into()));
            let (weights, counts_pegs) = (Vec::from_iter(board.holes().map(weight)), direction == Direction::Forward);
            let add = |slack: Slack<_>, hole, peg| if peg == counts_pegs { slack.plus(weights[hole]) } else { slack };
            (Slack::of(known, &|threshold| -threshold.least), Bytewise::new(weights.len(), Slack::ZERO, add))
        };
        Self { direction, tables: known.chunks(LANES).take(MOST_PAGODAS / LANES).map(table).collect() }
    }

    pub fn bytes(&self, board: &Board) -> usize {
        self.tables.len() * Bytewise::<Slack<LANES>>::bytes(board.hole_count())
    }

    /// Whether `pegs` is proved to lie on no solution.
    #[inline(always)]
    pub fn refute<W: Word>(&self, pegs: W) -> bool {
        for (empty, table) in &self.tables {
            if table.fold(pegs, *empty, Slack::plus).is_lost() {
                return true;
            }
        }
        false
    }
}

/// No jump adds to the pegs of a [colour](colours).
fn knowing_colours(problem: &MoveProblem, direction: Direction) -> PagodaLearner {
    let board = &problem.board;
    let ends = match direction {
        Direction::Forward => problem.finishes.clone().map_or(Ends::Pegs(problem.goal.pegs()), Ends::Listed),
        Direction::Backward => Ends::Listed(vec![board.complement(problem.start)]),
    };
    let colours = colours(board);
    let is_used = |&colour: &Position| problem.finishes.iter().flatten().any(|&end| !(end & colour).is_empty());
    let used = colours.iter().copied().filter(is_used).fold(Position::EMPTY, |a, b| a | b);
    let counting =
        |holes: Position| Pagoda::new(board, board.holes().map(|hole| holes.contains(hole).into()).collect());
    let mut learner = PagodaLearner::new(board, &problem.symmetries, ends);
    [used].into_iter().chain(colours).filter_map(counting).for_each(|pagoda| learner.add(pagoda));
    learner
}
