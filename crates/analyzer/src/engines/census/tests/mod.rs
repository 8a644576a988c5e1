mod checkpoints;
mod plain;

use std::{collections::HashSet, path::Path};

use fastrand::Rng;
use pegsol_core::{Board, Goal, Grid, Position};

use super::{
    attempt::{Census, Tuning},
    layout::{Layout, Split},
};
use crate::runtime::simd::Simd;
use crate::{
    engines::{Finding, Question},
    model::{Field, Limit, Measure, Measures},
    runtime::{Control, Halt},
};

/// The plain count is slow, so games with more positions are skipped.
const MOST_POSITIONS: usize = 12_000;

fn run(
    question: &Question,
    tuning: Tuning,
    control: &Control,
    scratch: Option<&Path>,
) -> (Vec<Finding>, Result<(), Halt>) {
    let mut findings = Vec::new();
    let found = &mut |finding| {
        findings.push(finding);
        Ok(())
    };
    let result = Census { question, asked: question.into(), control, scratch, tuning, found }.run();
    (findings, result)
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

#[test]
fn every_form_agrees_with_a_plain_count() {
    let pools = [1, 2, 8].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let (mut covered, mut skipped) = (HashSet::new(), 0);
    let cases = std::env::var("PEGSOL_CASES").map_or(250, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let question = if seed % 8 == 0 { complement_question(random) } else { random_question(random) };
        let Some(expected) = plain::findings(&question, MOST_POSITIONS) else {
            skipped += 1;
            continue;
        };
        let Question { board, start, .. } = &question;
        let dense = Split::dense(board, *start, random.usize(8..=16)).filter(|split| split.high.len() < 20);
        for split in [None, Some(Split::sparse(board, *start, random.usize(..7))), dense] {
            if let Some(layout) = split.clone().map(|split| Layout::new(board, *start, split)) {
                covered.insert((layout.form(), layout.symmetries.len().min(3)));
            }
            let case = format!("seed {seed}, {split:?}");
            let tuning = Tuning {
                simd: if random.bool() { Simd::PORTABLE } else { Simd::detect() },
                split,
                keep_first: Some(random.bool()),
                chunk_budget: (random.u8(..4) == 0).then_some(4096),
                leaves_per_program: if random.u8(..8) == 0 { 100 } else { u64::MAX },
            };
            let (found, result) =
                random.choice(&pools).unwrap().install(|| run(&question, tuning, &Control::default(), None));
            result.expect(&case);
            plain::assert_agrees(&question, &expected, &found, &case);
        }
    }
    assert_eq!(covered.len(), 9, "each of the three forms, with no, one and several symmetries");
    assert!(skipped <= cases / 5, "{skipped} of {cases} cases were too large for the plain count");
}

/// The solutions of separate staircases, on each of which one peg must make so many jumps in turn.
/// Only the order among the staircases is free, so the count is a multinomial coefficient.
fn staircase_solutions(jumps: &[i32]) -> String {
    let cell = |stair: usize, step: i32| {
        (20 * stair as i32 + step / 4 * 2 + (step % 4 - 2).max(0), step / 4 * 2 + (step % 4).min(2))
    };
    let cells = |keep: fn(i32, i32) -> bool| {
        let stair = move |(stair, &jumps): (usize, &i32)| {
            (0..=2 * jumps).filter(move |&s| keep(s, jumps)).map(move |s| cell(stair, s))
        };
        jumps.iter().enumerate().flat_map(stair)
    };
    let board = Board::new("stairs", Grid::Square, cells(|_, _| true)).unwrap();
    let pegs = |keep| cells(keep).map(|cell| board.hole_at(cell).unwrap()).collect::<Position>();
    let (start, end) = (pegs(|step, _| step == 0 || step % 2 == 1), pegs(|step, jumps| step == 2 * jumps));
    let goals = vec![(Goal::Pattern(end), Measures::NONE.with(Measure::Solutions))];
    let question = Question { goals, ..Question::new(&board, start) };
    match run(&question, Tuning::default(), &Control::default(), None).0.pop() {
        Some(Finding::OfPair { values, .. }) => values[&Field::Solutions].to_string().replace(',', ""),
        other => panic!("{other:?}"),
    }
}

#[test]
fn counts_pass_two_to_the_64() {
    // 40! / 10!^4
    assert_eq!(staircase_solutions(&[10; 4]), "4705360871073570227520");
}

#[test]
fn counts_stay_exact_past_two_to_the_128() {
    let count = staircase_solutions(&[13, 12, 12, 12, 12]);
    // 61! / (13! 12!^4)
    assert_eq!(count, "1548376287341073337221778024500390120000");
    assert!(count.parse::<u128>().is_err());
}

#[test]
fn a_small_game_on_a_large_board_has_a_small_estimate() {
    let board = Board::named("1x100").unwrap();
    let start = board.complement(board.holes_named("a2").unwrap());
    let question = Question { of_start: Measure::Reachable.into(), ..Question::new(&board, start) };
    assert!(super::estimate(&question).tables < 1e6);
}

#[test]
fn a_census_that_cannot_fit_says_so_at_once() {
    let board = Board::named("9x9").unwrap();
    let start = board.complement(board.centre().unwrap().into());
    let question = Question { of_start: Measure::Reachable.into(), ..Question::new(&board, start) };
    let (found, result) = run(&question, Tuning::default(), &Control::default(), None);
    assert!(found.is_empty() && matches!(result, Err(Halt::Limit(Limit::Memory))));
}
