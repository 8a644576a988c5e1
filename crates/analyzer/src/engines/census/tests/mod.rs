mod checkpoints;
mod purposes;
mod ranks;

use std::{collections::HashSet, path::Path};

use pegsol_core::{Board, Goal, Grid, Position};

use super::{
    attempt::{Census, Tuning},
    layout::{Layout, Split},
    storage::Purpose,
};
use crate::{
    engines::{
        Finding, Question,
        plain_count::{collect, for_random_games},
    },
    model::{Field, Limit, Measure, Measures},
    runtime::{Control, Halt, simd::Simd},
};

fn run(
    question: &Question,
    tuning: Tuning,
    control: &Control,
    scratch: Option<&Path>,
) -> (Vec<Finding>, Result<(), Halt>) {
    collect(|found| Census { scratch, tuning, ..Census::new(question, question.into(), control, found) }.run())
}

#[test]
fn every_form_agrees_with_a_plain_count() {
    let pools = [1, 2, 8].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let (mut covered, mut overhangs) = (HashSet::new(), 0);
    for_random_games(250, 12_000, |game, random, case| {
        let question @ Question { board, start, .. } = &game.question;
        let dense = Split::dense(board, *start, random.usize(8..=16)).filter(|split| split.high.len() < 20);
        for split in [None, Some(Split::sparse(board, *start, random.usize(..7))), dense] {
            if let Some(layout) = split.clone().map(|split| Layout::new(board, *start, split)) {
                covered.insert((layout.form(), layout.symmetries.len().min(3)));
                overhangs += usize::from(!layout.split.overhang.is_empty());
            }
            let case = format!("{case}, {split:?}");
            let tuning = Tuning {
                simd: random.choice(Vec::from_iter(Simd::available())).unwrap().1,
                split,
                threads: 8,
                keep_first: Some(random.bool()),
                chunk_budget: (random.u8(..4) == 0).then_some(4096),
                leaves_per_program: if random.u8(..8) == 0 { 100 } else { u64::MAX },
            };
            let (found, result) =
                random.choice(&pools).unwrap().install(|| run(question, tuning, &Control::default(), None));
            result.expect(&case);
            game.assert_agrees(&found, &case);
        }
    });
    assert_eq!(covered.len(), 9, "each of the three forms, with no, one and several symmetries");
    assert!(overhangs >= 3, "only {overhangs} cases had an overhang");
}

#[test]
fn two_sides_of_a_triangle_fill_a_wide_leaf() {
    for (name, overhang) in [("triangle21", 0), ("triangle28", 2), ("triangle36", 4)] {
        let board = Board::named(name).unwrap();
        let start = board.complement(board.holes_named("a2").unwrap());
        let layout = Layout::new(&board, start, Split::dense(&board, start, 16).unwrap());
        assert_eq!((layout.rim.index_bits(), layout.split.overhang.len()), (9, overhang), "{name}");
        assert_eq!(layout.near_rim_mask.count_ones() as usize, overhang + 2, "{name} has two tied holes");
    }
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
    assert!(super::estimate(Purpose::Counts, &question, &Control::default()).unwrap().tables < 1e6);
}

#[test]
fn a_census_that_cannot_fit_says_so_at_once() {
    let board = Board::named("9x9").unwrap();
    let start = board.complement(board.centre().unwrap().into());
    let question = Question { of_start: Measure::Reachable.into(), ..Question::new(&board, start) };
    let (found, result) = run(&question, Tuning::default(), &Control::default(), None);
    assert!(found.is_empty() && matches!(result, Err(Halt::Limit(Limit::Memory))));
}
