//! The search and its parts, against a plain search on seeded random problems.

use std::collections::HashSet;

use pegsol_core::{Board, Goal, Grid, Hole, Position, replay};

use super::{
    Bounds, MoveSearch,
    proof::{Proof, prove},
    rules::Problem,
};
use crate::runtime::Control;

/// How many random problems a test takes. `PEGSOL_CASES` asks for more.
fn cases() -> u64 {
    std::env::var("PEGSOL_CASES").map_or(100, |cases| cases.parse().unwrap())
}

/// The fewest moves, by a layer for each move with nothing left out.
fn plain_fewest_moves(board: &Board, start: Position, goal: Goal) -> Option<u32> {
    fn go_on(board: &Board, pegs: Position, from: Option<Hole>, reached: &mut Vec<Position>) {
        for jump in board.legal_jumps(pegs).filter(|jump| from.is_none_or(|from| jump.from == from)) {
            reached.push(pegs ^ jump.mask());
            go_on(board, pegs ^ jump.mask(), Some(jump.to), reached);
        }
    }
    let (mut layer, mut seen, mut moves) = (vec![start], HashSet::new(), 0);
    while !layer.iter().any(|&pegs| goal.is_met(pegs)) {
        let mut next = Vec::new();
        layer.iter().for_each(|&pegs| go_on(board, pegs, None, &mut next));
        next.retain(|&pegs| seen.insert(pegs));
        if next.is_empty() {
            return None;
        }
        (layer, moves) = (next, moves + 1);
    }
    Some(moves)
}

/// A board of up to 20 holes in play, often symmetric, with any kind of start and goal.
fn random_problem(seed: u64) -> (Board, Position, Goal) {
    let mut random = fastrand::Rng::with_seed(seed);
    let grid = [Grid::Square, Grid::Triangular, Grid::Diagonal][random.usize(..3)];
    let (rows, columns) = (random.i32(3..=4), random.i32(3..=if grid == Grid::Square { 5 } else { 4 }));
    let mut cells: Vec<_> = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))).collect();
    for _ in 0..random.usize(..6).saturating_sub(2) {
        cells.swap_remove(random.usize(..cells.len()));
    }
    // An empty island, which comes first in reading order, moves the game across bit 64.
    let island = if random.u8(..5) == 0 { 60 } else { 0 };
    cells.extend((0..island).map(|cell| (2 * (cell / 15) - 8, cell % 15)));
    let board = Board::new("random", grid, cells).unwrap();
    let holes: Vec<Hole> = board.holes().skip(island as usize).collect();
    let mut start: Position = holes.iter().copied().collect();
    for _ in 0..[1, 1, 2, 6][random.usize(..4)] {
        start = Position::from_bits(start.bits() & !(1 << holes[random.usize(..holes.len())].index()));
    }
    let mut end = start;
    for _ in 0..random.usize(..40) {
        let jumps: Vec<_> = board.legal_jumps(end).collect();
        end = random.choice(jumps).map_or(end, |jump| end ^ jump.mask());
    }
    let goal = match random.u8(..6) {
        0 | 1 => Goal::Any,
        2 => Goal::Pattern(holes[random.usize(..holes.len())].into()),
        3 => Goal::PegsLeft(random.u32(0..=7)),
        _ => Goal::Pattern(end),
    };
    (board, start, goal)
}

#[test]
fn bounds_enclose_the_fewest_moves_at_every_step_and_end_equal() {
    let (control, mut solvable) = (Control::default(), 0);
    for seed in 0..cases() {
        let (board, start, goal) = random_problem(seed);
        let fewest = plain_fewest_moves(&board, start, goal);
        let mut search = MoveSearch::new(&board, start, goal);
        loop {
            let bounds = search.bounds();
            assert!(bounds.at_least <= fewest.unwrap_or(Bounds::NO_SOLUTION), "seed {seed}");
            assert!(bounds.at_most().is_none_or(|moves| fewest.is_some_and(|fewest| fewest <= moves)), "seed {seed}");
            if search.next_effort().is_none() {
                break;
            }
            search.step(&control).unwrap();
        }
        assert!(search.is_settled(), "seed {seed}");
        assert_eq!(
            (search.bounds().proved(), search.bounds().at_least == Bounds::NO_SOLUTION),
            (fewest, fewest.is_none()),
            "seed {seed}"
        );
        solvable += u64::from(fewest.is_some());
    }
    assert!(solvable > cases() / 2);
}

#[test]
fn proofs_alone_refute_each_shorter_length_and_find_the_shortest() {
    let (control, mut found) = (Control::default(), 0);
    for seed in 0..cases() {
        let (board, start, goal) = random_problem(seed);
        if goal.is_met(start) || goal.pegs() == 0 {
            continue;
        }
        let (fewest, problem) = (plain_fewest_moves(&board, start, goal), Problem::new(&board, start, goal));
        for limit in 1..=fewest.unwrap_or(problem.jumps()) {
            match prove(&problem, limit, u64::MAX, &mut 0, &control).unwrap() {
                Proof::Found(solution) => {
                    assert!(goal.is_met(replay(&board, start, solution.ends()).unwrap()), "seed {seed}");
                    assert_eq!(Some(solution.moves().count() as u32), fewest, "seed {seed}");
                    found += 1;
                }
                Proof::Exhausted => assert_ne!(Some(limit), fewest, "seed {seed}"),
                Proof::TooCostly(_) => panic!("seed {seed}: no effort is too much"),
            }
        }
    }
    assert!(found > cases() / 8);
}
