//! Which positions look promising: compact ones, near the centre and near the goal.
//!
//! This only orders and selects. It never proves anything.

use pegsol_core::{Board, Goal, Hole, Jump, Position};

use crate::rules::{Rules, Word};

/// What a position costs, in hundredths.
struct CostWeights {
    /// For each side of a peg that does not touch another peg.
    perimeter: f64,
    /// For each peg, times its distance from the centre.
    centre: f64,
    /// For each peg, times its distance from the goal's nearest peg.
    goal: f64,
}

const WEIGHTS: [CostWeights; 4] = [
    CostWeights { perimeter: 100.0, centre: 100.0, goal: 50.0 },
    CostWeights { perimeter: 100.0, centre: 250.0, goal: 0.0 },
    CostWeights { perimeter: 50.0, centre: 100.0, goal: 150.0 },
    CostWeights { perimeter: 100.0, centre: 30.0, goal: 30.0 },
];

/// How many variants differ in their weights. Later ones repeat those with other noise.
pub(crate) const VARIANTS: usize = WEIGHTS.len();

/// The most that is added at random to a hole's cost. It breaks ties between mirror images.
const NOISE: i32 = 40;

/// What each jump adds to a position's cost. Less is better.
pub(crate) struct Heuristic<W> {
    jumps: Vec<JumpCost<W>>,
    per_contact: i32,
}

/// The pegs around a jump decide how many peg-to-peg contacts it gains.
struct JumpCost<W> {
    fixed: i32,
    /// Holes where a peg gains or loses contacts.
    around: W,
    /// Those where it loses one or more.
    losing: W,
    /// Those where it loses two.
    losing_twice: W,
}

impl<W: Word> Heuristic<W> {
    /// The same `variant` always gives the same heuristic.
    pub fn new<const N: usize>(rules: &Rules<W, N>, goal: Goal, variant: usize) -> Self {
        let (board, weights) = (&rules.board, &WEIGHTS[variant % VARIANTS]);
        let costs = hole_costs(board, goal, weights, variant as u64);
        let near: Vec<Position> = board.holes().map(|hole| board.neighbours(hole)).collect();
        let per_contact = (2.0 * weights.perimeter) as i32;
        let cost = |jump: Jump| {
            let holes = [jump.from, jump.over, jump.to];
            let [from, over, to] = holes.map(|hole| near[hole.index()].bits() & !jump.mask().bits());
            let (gaining, losing) = (to & !from & !over, from & over | (from | over) & !to);
            let [left, taken, entered] = holes.map(|hole| costs[hole.index()]);
            JumpCost {
                fixed: entered - left - taken + per_contact * losing.count_ones() as i32,
                around: W::truncate(gaining | losing),
                losing: W::truncate(losing),
                losing_twice: W::truncate(from & over & !to),
            }
        };
        Self { jumps: rules.jumps().map(cost).collect(), per_contact }
    }

    /// What the jump with this [index](Rules::jump_index) adds to the cost of `pegs`.
    #[inline]
    pub fn cost(&self, pegs: W, jump: usize) -> i32 {
        let cost = &self.jumps[jump];
        let mut contacts = ((pegs ^ cost.losing) & cost.around).ones() as i32;
        if cost.losing_twice != W::default() {
            contacts -= (pegs & cost.losing_twice).ones() as i32;
        }
        cost.fixed - self.per_contact * contacts
    }
}

/// What a peg costs in each hole.
fn hole_costs(board: &Board, goal: Goal, weights: &CostWeights, seed: u64) -> Vec<i32> {
    let targets = if let Goal::Pattern(pattern) = goal { pattern } else { Position::EMPTY };
    let distances = if board.grid().is_lattice() { in_the_plane(board, targets) } else { in_steps(board, targets) };
    let mut random = fastrand::Rng::with_seed(seed);
    let cost =
        |(to_centre, to_goal)| (weights.centre * to_centre + weights.goal * to_goal) as i32 + random.i32(0..NOISE);
    distances.into_iter().map(cost).collect()
}

/// How far each hole is from the centre of mass, and from the nearest of `targets`.
fn in_the_plane(board: &Board, targets: Position) -> Vec<(f64, f64)> {
    let point = |hole: Hole| board.grid().point(board.cell(hole));
    let distance = |a: (f64, f64), b: (f64, f64)| ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt();
    let count = board.hole_count() as f64;
    let centre = board.holes().map(point).fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x / count, sum.1 + y / count));
    let to_goal = |here| targets.holes().map(|target| distance(here, point(target))).reduce(f64::min).unwrap_or(0.0);
    board.holes().map(point).map(|here| (distance(here, centre), to_goal(here))).collect()
}

/// The same without a plane. The mean distance from all holes stands in for that from the centre.
fn in_steps(board: &Board, targets: Position) -> Vec<(f64, f64)> {
    let steps = |from: Position| board.distances(from).into_iter().map(|steps| f64::from(steps.unwrap_or(0)));
    let remoteness = |hole: Hole| steps(hole.into()).sum::<f64>() / board.hole_count() as f64;
    board.holes().map(remoteness).zip(steps(targets)).collect()
}

#[cfg(test)]
mod tests {
    use pegsol_core::Grid;

    use super::*;
    use crate::rules::{AnyRules, with_rules};

    #[test]
    fn a_jump_costs_the_change_in_the_whole_position() {
        let mut random = fastrand::Rng::with_seed(1);
        for grid in [Grid::Square, Grid::Diagonal, Grid::Triangular] {
            let board = Board::named("french").unwrap().with_grid(grid);
            let costs = hole_costs(&board, Goal::Any, &WEIGHTS[0], 0);
            let peg = |pegs, hole: Hole| {
                costs[hole.index()] - WEIGHTS[0].perimeter as i32 * (board.neighbours(hole) & pegs).len() as i32
            };
            let whole = |pegs: Position| pegs.holes().map(|hole| peg(pegs, hole)).sum::<i32>();
            let pegs = Position::from_bits(random.u128(..)) & board.full();
            with_rules!(&AnyRules::new(&board), rules => {
                let heuristic = Heuristic::new(rules, Goal::Any, 0);
                for (index, jump) in rules.jumps().enumerate().filter(|(_, jump)| jump.is_legal(pegs)) {
                    // Every jump also parts the two pegs that make it.
                    let added = heuristic.cost(Word::of(pegs), index) + heuristic.per_contact;
                    assert_eq!(added, whole(pegs ^ jump.mask()) - whole(pegs));
                }
            });
        }
    }
}
