//! Whole analyses, in memory.

use std::time::Duration;

use pegsol_analyzer::{
    Analysis, Control, Engine, Error, Finish, Job, Limit, Measured, Measures, Problem, Reason, Request, Solver,
    Verdict, VerdictKind,
};
use pegsol_core::{Board, Goal, Grid, Hole, Position};

use crate::job_support::{analyze, answers, job, run_with};

fn finishes(analysis: &Analysis) -> impl Iterator<Item = &Finish> {
    analysis.starts.iter().flat_map(|start| &start.finishes)
}

/// George Bell's figures: 21 distinct problems on the English board, and 10 on the French.
#[test]
fn english_and_french_match_the_published_figures() {
    let english = analyze("english").summary;
    assert_eq!((english.solvable_starts, english.solvable_pairs, english.distinct_solvable_pairs), (33, 125, 21));
    let french = analyze("french");
    assert_eq!((french.summary.solvable_starts, french.summary.distinct_solvable_pairs), (16, 10));
    let centre = french.start("d4").unwrap();
    assert_eq!((centre.fewest.pegs, centre.fewest.proved), (2, true));
    assert!(centre.finishes.iter().all(|finish| finish.verdict.reason() == Some(&Reason::Class)));
}

/// OEIS A130515 (pairs that pass the class test) and A130516 (solvable pairs).
#[test]
fn triangles_match_the_published_figures() {
    for (holes, in_class, solvable) in
        [(10, 3, 1), (15, 17, 12), (21, 29, 29), (28, 27, 27), (36, 80, 80), (45, 125, 125), (55, 108, 108)]
    {
        let analysis = analyze(&format!("triangle{holes}"));
        assert_eq!(analysis.summary.distinct_solvable_pairs, solvable, "{holes}");
        let board = &analysis.board;
        let mut distinct = std::collections::BTreeSet::new();
        for start in &analysis.starts {
            for finish in start.finishes.iter().filter(|finish| finish.verdict.reason() != Some(&Reason::Class)) {
                let ends = [start.vacant.single().unwrap(), finish.hole];
                distinct.insert(board.symmetries().iter().map(|symmetry| ends.map(|hole| symmetry.hole(hole))).min());
            }
        }
        assert_eq!(distinct.len(), in_class, "{holes}");
    }
}

/// Bill Butler's solutions to any finish.
#[test]
fn triangle15_has_the_published_solution_counts() {
    let analysis = analyze("triangle15 solutions");
    for (hole, total) in [("a1", 29_760.0), ("a2", 14_880.0), ("a3", 85_258.0), ("b3", 1_550.0)] {
        let start = analysis.start(hole).unwrap();
        assert_eq!(start.finishes.iter().map(|finish| finish.solutions.known().unwrap().to_f64()).sum::<f64>(), total);
    }
}

/// An analysis derives most pairs by symmetry and reversal; the solver takes each as it comes.
#[test]
fn derived_pairs_equal_pairs_solved_directly() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut solvable = 0;
    for (name, grid) in [("triangle15", Grid::Triangular), ("4x4", Grid::Square), ("3x4", Grid::Diagonal)].repeat(2) {
        let whole = Board::named(name).unwrap();
        let missing = random.usize(..2 * whole.hole_count());
        let cells = whole.holes().filter(|hole| hole.index() != missing).map(|hole| whole.cell(hole));
        let board = Board::new(name, grid, cells).unwrap();
        let mut starts: Vec<Position> = board.holes().map(Position::from).collect();
        starts.push(Position::from_bits(0b101 << random.u32(..5)));
        let request = Request::new(board.clone()).starts(starts.clone()).measures(Measures::all());
        let analysis = run_with(&Job::new(request), Control::default()).0.analysis;
        let solver = Solver::new(&board);
        for (vacant, start) in starts.into_iter().zip(&analysis.starts) {
            for (hole, finish) in board.holes().zip(&start.finishes) {
                let problem = Problem::new(board.complement(vacant), Goal::Pattern(hole.into()));
                let direct = solver.solve(&problem.measures(Measures::all()), &Control::default()).unwrap();
                assert_eq!(
                    matches!(direct.verdict, Verdict::Solvable(_)),
                    finish.verdict.kind() == VerdictKind::Solvable
                );
                assert_eq!((&direct.reachable, &direct.reachable_levels), (&start.reachable, &start.reachable_levels));
                assert_eq!((&direct.winning, &direct.levels), (&finish.winning, &finish.levels));
                assert_eq!((&direct.solutions, &direct.shortest), (&finish.solutions, &finish.shortest));
                assert!((direct.odds.known().unwrap() - finish.odds.known().unwrap()).abs() < 1e-12);
                assert!(direct.fewest.is_none_or(|fewest| fewest.pegs == start.fewest.pegs));
                solvable += usize::from(finish.verdict.kind() == VerdictKind::Solvable);
            }
        }
    }
    assert!(solvable > 100, "{solvable}");
}

#[test]
fn answers_depend_on_neither_engine_nor_threads() {
    for text in ["triangle15", "4x4 all", "5x4 finish=b1"] {
        let expected = answers(&analyze(text));
        for (engine, threads) in [(Engine::Search, 1), (Engine::Census, 2), (Engine::Auto, 8)] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let outcome = pool.install(|| run_with(&job(text), Control::default().with_engine(engine)).0);
            assert_eq!(answers(&outcome.analysis), expected, "{text} {engine:?}");
        }
    }
}

#[test]
fn one_finish_still_gives_the_best_result_anywhere() {
    let analysis = analyze("english start=d4 finish=c1 solutions,shortest");
    let (start, finish) = (&analysis.starts[0], &analysis.starts[0].finishes[0]);
    assert_eq!((start.fewest.pegs, start.fewest.proved, start.finishes.len()), (1, true, 1));
    assert_eq!((&finish.solutions, &finish.shortest), (&Measured::Known(0.into()), &Measured::Absent));
}

#[test]
fn boards_without_jumps_are_ordinary() {
    for (text, fewest, solvable) in [("1x1 all", 0, 0), ("2x1 all", 1, 2), ("2x2 all", 3, 0), ("3x1 all", 1, 2)] {
        let analysis = analyze(text);
        assert_eq!((analysis.starts[0].fewest.pegs, analysis.summary.solvable_pairs), (fewest, solvable), "{text}");
    }
}

#[test]
fn a_time_limit_leaves_nulls_and_says_why() {
    let outcome = run_with(&job("english winning"), Control::default().with_time_limit(Duration::ZERO)).0;
    assert_eq!((outcome.done, outcome.limit, outcome.analysis.complete), (false, Some(Limit::Time), false));
    assert_eq!(outcome.analysis.summary.unknown_pairs, 125);
    for finish in finishes(&outcome.analysis).filter(|finish| finish.verdict.kind() == VerdictKind::Unknown) {
        assert_eq!((&finish.winning, finish.limit), (&Measured::Unknown, Some(Limit::Time)));
    }
}

#[test]
fn a_census_that_cannot_fit_leaves_the_verdicts() {
    let job = job("triangle55 start=a2 reachable,solutions");
    let (outcome, notices) = run_with(&job, Control::default().with_memory(32 << 20));
    assert_eq!((outcome.limit, outcome.analysis.starts[0].limit), (Some(Limit::Memory), Some(Limit::Memory)));
    assert!(outcome.analysis.summary.solvable_pairs > 0 && outcome.analysis.summary.unknown_pairs == 0);
    assert!(notices.contains("estimated needs"), "{notices}");
}

#[test]
fn a_bad_request_is_an_error() {
    let board = Board::named("3x3").unwrap();
    let request = || Request::new(board.clone());
    for job in [
        Job::new(request().starts(vec![board.full()])),
        Job::new(request().starts(vec![Position::EMPTY])),
        Job::new(request().finish(Hole::new(9))),
        Job::new(request()).shard(1, 2),
        Job::new(request()).shard(0, 3),
        Job::new(request()).shard(4, 3),
    ] {
        assert!(matches!(job.run(&Control::default()), Err(Error::Problem(_))), "{job:?}");
    }
}
