//! Seeded random questions, on which the tests compare engines with plain counts.

use fastrand::Rng;
use pegsol_core::{Board, Goal, Grid, Position};

use super::question::Question;
use crate::model::{Measure, Measures};

/// A question for each seed. One in eight is a complement problem.
pub(crate) fn question(seed: u64, random: &mut Rng) -> Question {
    if seed.is_multiple_of(8) { complement_question(random) } else { random_question(random) }
}

/// How many cases to try: `usual`, unless `PEGSOL_CASES` asks for a longer run.
pub(crate) fn cases(usual: u64) -> u64 {
    std::env::var("PEGSOL_CASES").map_or(usual, |cases| cases.parse().unwrap())
}

/// A classic board, or one with cells removed, often in a symmetric way.
fn random_board(random: &mut Rng) -> Board {
    let names = [
        "english",
        "french",
        "diamond41",
        "hexagon37",
        "triangle15",
        "triangle21",
        "4x4",
        "5x4",
        "5x5",
        "6x6",
        "9x9",
        "16x8",
        "12x1",
    ];
    let board = Board::named(random.choice(names).unwrap()).unwrap();
    let (mut holes, symmetric) = (board.full(), random.bool());
    for _ in 0..random.usize(..3) {
        let hole = Position::from(random.choice(board.holes().collect::<Vec<_>>()).unwrap());
        let images = board.symmetries().iter().take(if symmetric { 12 } else { 1 });
        let fewer = images.fold(holes, |holes, symmetry| holes & board.complement(symmetry.position(hole)));
        holes = if fewer.is_empty() { holes } else { fewer };
    }
    let grid = random.choice([board.grid(), board.grid(), board.grid(), Grid::Diagonal, Grid::Triangular]).unwrap();
    Board::new("random", grid, holes.holes().map(|hole| board.cell(hole))).unwrap()
}

/// A start made by unmaking jumps, so that it has long games, and often made symmetric.
fn random_question(random: &mut Rng) -> Question {
    let board = random_board(random);
    let mut start = Position::from(random.choice(board.holes().collect::<Vec<_>>()).unwrap());
    let generators = [(); 2].map(|()| random.choice(board.symmetries()).unwrap());
    let (pegs, generators) = (random.u32(1..16), &generators[..random.usize(..3)]);
    while start.len() < pegs {
        let Some(jump) = random.choice(board.legal_jumps(board.complement(start)).collect::<Vec<_>>()) else { break };
        start = start ^ jump.mask();
        start = generators.iter().cycle().take(12).fold(start, |start, symmetry| start | symmetry.position(start));
    }
    let mut end = start;
    while let Some(jump) = random.choice(board.legal_jumps(end).collect::<Vec<_>>()).filter(|_| random.u8(..12) > 0) {
        end = end ^ jump.mask();
    }
    let goals = match random.u8(..4) {
        0 => vec![Goal::Any],
        1 => vec![Goal::PegsLeft(end.len() + random.u32(..2))],
        2 => board
            .symmetries()
            .iter()
            .map(|s| s.position(end))
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .map(Goal::Pattern)
            .collect(),
        _ => board.holes().map(|hole| Goal::Pattern(hole.into())).collect(),
    };
    let share = random.choice([0, 2, 4, 4]).unwrap();
    let measures = [Measure::Winning, Measure::Solutions, Measure::Shortest, Measure::Odds];
    let goals = goals.into_iter().map(|goal| (goal, measures.into_iter().filter(|_| random.u8(..4) < share).collect()));
    let mut goals: Vec<(Goal, Measures)> = goals.collect();
    let mut of_start = if random.bool() { Measure::Reachable.into() } else { Measures::NONE };
    if random.bool() {
        for measures in goals.iter_mut().map(|goal| &mut goal.1).chain([&mut of_start]) {
            if measures.has(Measure::Winning) || measures.has(Measure::Reachable) {
                *measures = measures.with(Measure::Levels);
            }
        }
    }
    Question { board, start, goals, of_start, first_jumps: random.u8(..4) == 0 }
}

/// A full board but for one hole, where the last peg must end: the case that reversal halves.
fn complement_question(random: &mut Rng) -> Question {
    let board = Board::named(random.choice(["4x3", "4x4", "6x3", "3x3", "triangle15"]).unwrap()).unwrap();
    let board = if board.hole_count() < 15 { board.with_grid(Grid::Diagonal) } else { board };
    let hole = Position::from(random.choice(board.holes().collect::<Vec<_>>()).unwrap());
    let (start, goals) = (board.complement(hole), vec![(Goal::Pattern(hole), Measures::all())]);
    Question { board, start, goals, of_start: Measures::NONE, first_jumps: true }
}
