//! Every engine keeps to its limits on the boards that strain them. Bytes are counted, and nothing is timed.

use std::sync::atomic::AtomicU64;

use pegsol_core::{Board, Goal, Position};

use super::{Question, beam::beam, census, dfs, moves::MoveSearch, windows};
use crate::{
    model::Measure,
    rules::{AnyRules, with_rules},
    runtime::{
        Control,
        meter::{freed_bytes, peak_bytes},
    },
};

const MEMORY: u64 = 16 << 20;
const THREADS: usize = 8;

/// A seeded random graph with a start that has one empty hole.
fn graph(holes: usize, edges: usize) -> (Board, Position) {
    let (names, mut random) = (Vec::from_iter((0..holes).map(|hole| format!("v{hole}"))), fastrand::Rng::with_seed(0));
    let mut pairs: Vec<_> =
        names.iter().flat_map(|a| names.iter().filter(move |&b| a < b).map(move |b| [a, b])).collect();
    random.shuffle(&mut pairs);
    let board = Board::from_edges("random", &names, &pairs[..edges]).unwrap();
    (board.clone(), board.full() ^ Position::from_bits(1))
}

#[test]
fn every_engine_keeps_within_the_memory_bound() {
    let control = &Control::default().with_memory(MEMORY);
    for (holes, edges) in [(40, 120), (64, 512), (128, 256), (128, 950)] {
        let ((board, start), goal) = (&graph(holes, edges), Goal::PegsLeft(holes as u32 / 2));
        let (rules, query) =
            (&AnyRules::new(board), dfs::Query { start: *start, goal, control, expanded: &AtomicU64::new(0) });
        let question =
            Question { of_start: Measure::Reachable.into(), ..Question::new(board, Position::from_bits(0xf0)) };
        let moves = || {
            let mut search = MoveSearch::new(board, *start, Goal::Any);
            while search.next_effort().is_some_and(|effort| effort < 1_000_000) {
                search.step(control, None).unwrap();
            }
        };
        let engines: [(&str, &(dyn Fn() + Sync)); 5] = [
            ("moves", &moves),
            ("beam", &|| drop(beam(rules, (*start, goal), 0, 2048, control))),
            ("dfs", &|| drop(with_rules!(rules, rules => dfs::exhaust(rules, query, 2000, None)))),
            ("windows", &|| drop(windows::search(board, (*start, &[board.complement(*start)]), 5000, control, None))),
            ("census", &|| drop(census::run(&question, control, None, &mut |_| Ok(())))),
        ];
        for (name, engine) in engines {
            let peak = peak_bytes(THREADS, engine).1;
            assert!(peak <= MEMORY, "{name} took {peak} bytes on {holes} holes and {edges} edges");
        }
    }
}

#[test]
fn a_search_for_the_fewest_moves_says_all_that_it_holds() {
    for (name, goal) in [("triangle21", Goal::Any), ("english", Goal::Any), ("9x9", Goal::PegsLeft(2))] {
        let board = Board::named(name).unwrap();
        let mut search = MoveSearch::new(&board, board.full() ^ Position::from_bits(1), goal);
        while search.next_effort().is_some_and(|effort| effort < 3_000_000) {
            search.step(&Control::default(), None).unwrap();
        }
        let (said, held) = (search.bytes(), freed_bytes(search));
        assert!((held..2 * held).contains(&said), "{name} holds {held} bytes, and says {said}");
    }
}
