//! The fewest moves, from the search and the census together, in memory and in folders.

use std::{
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

use pegsol_analyzer::{
    Control, Engine, Event, Limit, Measure, Measures, Problem, SolveFolder, Solved, Solver, Verdict,
};
use pegsol_core::{Board, Goal};

use crate::job_support::{files, job, run_with};

fn pair(board: &str, vacant: &str, finish: &str) -> (Solver, Problem) {
    let board = Board::named(board).unwrap();
    let [vacant, finish] = [vacant, finish].map(|hole| board.holes_named(hole).unwrap());
    (Solver::new(&board), Problem::new(board.complement(vacant), Goal::Pattern(finish)))
}

/// A control that is interrupted as the search begins this step.
fn stopping_at(step: usize) -> Control {
    let (stop, steps) = (Arc::new(AtomicBool::new(false)), AtomicUsize::new(1));
    Control::default().with_stop(Arc::clone(&stop)).with_progress(move |event| {
        if matches!(event, Event::Step { name, .. } if name.contains(" moves, "))
            && steps.fetch_add(1, Ordering::Relaxed) >= step
        {
            stop.store(true, Ordering::Relaxed);
        }
    })
}

#[test]
fn a_limit_on_the_moves_decides_on_either_side_of_the_fewest() {
    for ((solver, problem), fewest) in [(pair("6x6", "a1", "a1"), 16), (pair("triangle15", "a1", "a1"), 10)] {
        let within = |most| solver.solve(&problem.max_moves(Some(most)), &Control::default()).unwrap();
        assert_eq!(within(fewest).verdict.solution().map(|game| game.moves().count()), Some(fewest as usize));
        let short = within(fewest - 1);
        assert!(matches!(short.verdict, Verdict::Impossible(_)) && short.is_final());
    }
}

#[test]
fn the_search_and_the_census_agree_on_every_pair() {
    let shortest = |control| {
        let analysis = run_with(&job("5x5 shortest"), control).0.analysis;
        let moves = analysis.starts.iter().flat_map(|start| &start.finishes).map(|finish| finish.shortest.clone());
        (moves.collect::<Vec<_>>(), analysis.summary.fewest_moves.unwrap())
    };
    // No census fits in this little memory, so the search does it all.
    let (searched, counted) =
        (Control::default().with_memory(13 << 20), Control::default().with_engine(Engine::Census));
    assert_eq!(shortest(searched), shortest(counted));
}

#[test]
fn a_shard_searches_pairs_whose_reversals_fall_to_another() {
    for index in 1..=2 {
        let folder = tempfile::tempdir().unwrap();
        let shard = job("5x5 shortest").out(folder.path()).shard(index, 2);
        assert!(run_with(&shard, Control::default().with_memory(14 << 20)).0.done);
    }
}

#[test]
fn a_stopped_job_has_bounds_on_every_pair_and_keeps_them() {
    let folder = tempfile::tempdir().unwrap();
    let job = job("triangle45 start=a2 shortest").out(folder.path());
    let bounds = |control: &Control| {
        let outcome = job.run(control).unwrap();
        assert_eq!(
            (outcome.limit, pegsol_analyzer::audit(&outcome.analysis).faults),
            (Some(Limit::Interrupted), Vec::new())
        );
        let finishes = outcome.analysis.starts[0].finishes.iter().filter(|finish| finish.verdict.solution().is_some());
        finishes.map(|finish| finish.shortest.bounds().unwrap()).collect::<Vec<_>>()
    };
    let first = bounds(&stopping_at(4));
    assert!(
        first.len() == 15 && first.iter().all(|bounds| bounds.at_least > 9 && bounds.at_most.is_some()),
        "{first:?}"
    );
    assert_eq!(bounds(&Control::default().with_stop(Arc::new(true.into()))), first);
    let is_newer = |record: &Vec<u8>| record.starts_with(b"pegsol-facts 2 ");
    assert!(files(folder.path()).values().any(is_newer), "earlier releases must refuse bounds, and not drop them");
}

#[test]
fn a_pair_without_a_verdict_has_the_bound_of_its_regions() {
    let folder = tempfile::tempdir().unwrap();
    let job = job("wiegleb start=e1 finish=e1 shortest").out(folder.path());
    let stop = Arc::new(AtomicBool::new(false));
    let in_the_census = Control::default().with_stop(stop.clone()).with_progress(move |event| {
        stop.fetch_or(matches!(event, Event::Step { .. }), Ordering::Relaxed);
    });
    for control in [in_the_census, Control::default().with_stop(Arc::new(true.into()))] {
        let analysis = job.run(&control).unwrap().analysis;
        let finish = &analysis.starts[0].finishes[0];
        // 8 corners, 8 pairs on the sides of the arms, and a block in the middle.
        assert_eq!(finish.shortest.bounds().map(|bounds| (bounds.at_least, bounds.at_most)), Some((17, None)));
        assert_eq!(pegsol_analyzer::audit(&analysis).faults, Vec::<String>::new());
    }
}

fn solve_in(folder: &Path, (solver, problem): &(Solver, Problem), control: &Control) -> Solved {
    let folder = SolveFolder::open(folder, control).unwrap();
    let solved = folder.solve(solver, problem, control).unwrap();
    folder.close().unwrap();
    solved
}

#[test]
fn a_solve_folder_gives_back_all_that_was_found() {
    let (folder, stopped) = (tempfile::tempdir().unwrap(), Control::default().with_stop(Arc::new(true.into())));
    let ask = |(solver, problem): (Solver, Problem), more: fn(Problem) -> Problem| (solver, more(problem));
    for case in [
        ask(pair("triangle45", "a2", "i9"), |problem| problem.measures(Measure::Shortest.into())),
        ask(pair("triangle15", "a1", "a1"), |problem| problem.max_moves(Some(9))),
        ask(pair("triangle15", "a1", "a1"), |problem| problem.measures(Measures::all()).first_jumps(true)),
        ask(pair("triangle15", "b3", "b3"), |problem| problem.measures(Measures::all()).first_jumps(true)),
    ] {
        let [found, recalled] = [&stopping_at(4), &stopped].map(|control| {
            serde_json::json!(solve_in(folder.path(), &case, control).to_json(&|game| format!("{game:?}")))
        });
        assert!(found == recalled && found["verdict"] != "unknown", "{found}\n{recalled}");
    }
}
