//! The stages that the public interface hides behind one another.

use std::{
    fs,
    path::Path,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use fastrand::Rng;
use pegsol_core::{Board, Goal, Grid, Hole, Position};
use rayon::ThreadPoolBuilder;

use super::{
    Solver,
    strategy::{LARGE_GAME, Step},
};
use crate::{
    engines::random_games,
    model::{Limit, Reason, Verdict},
    rules::{Ends, separate},
    runtime::{Control, Engine, Error, Event, Halt},
};

const EXHAUSTED: Verdict = Verdict::Impossible(Reason::Exhaustion);

fn pair(name: &str, vacant: &str, finish: &str) -> (Solver, Position, Goal) {
    let board = Board::named(name).unwrap();
    let start = board.complement(board.holes_named(vacant).unwrap());
    (Solver::new(&board), start, Goal::Pattern(board.holes_named(finish).unwrap()))
}

impl Solver {
    fn by_search(
        &self,
        start: Position,
        goal: Goal,
        control: &Control,
        budget: u64,
        scratch: Option<&Path>,
    ) -> Result<Verdict, Halt> {
        self.try_step(Step::Search(budget), (start, goal), control, scratch).map(Option::unwrap)
    }
}

/// A control that collects notices.
fn listening() -> (Control, Arc<Mutex<Vec<String>>>) {
    let notices = Arc::new(Mutex::new(Vec::new()));
    let heard = Arc::clone(&notices);
    let control = Control::default().with_progress(move |event| {
        if let Event::Notice(text) = event {
            heard.lock().unwrap().push(text.to_owned());
        }
    });
    (control, notices)
}

#[test]
fn the_beam_search_finds_every_solvable_pair_of_the_classic_boards() {
    // The published numbers of distinct solvable pairs.
    let boards = [("english", 21), ("french", 10), ("wiegleb", 35), ("diamond41", 4), ("triangle55", 108)];
    for (name, expected) in boards {
        let board = Board::named(name).unwrap();
        let solver = Solver::new(&board);
        let pairs = board.holes().flat_map(|start| board.holes().map(move |finish| (start, finish)));
        let least = |&(s, f): &(Hole, Hole)| board.symmetries().iter().all(|m| (m.hole(s), m.hole(f)) >= (s, f));
        let solved = pairs.filter(least).filter(|&(start, finish)| {
            let cheap =
                solver.try_cheap(board.complement(start.into()), Goal::Pattern(finish.into()), &Control::default());
            matches!(cheap, Ok(Some(Verdict::Solvable(_))))
        });
        assert_eq!(solved.count(), expected, "{name}");
    }
}

/// Probes settle most small problems, so this calls the split search and its pagodas directly.
#[test]
fn the_parallel_search_agrees_with_enumeration() {
    let pools = [1, 2, 8].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let mut random = Rng::with_seed(1);
    let mut outcomes = [0; 2];
    while outcomes.iter().any(|&count| count < 25) {
        let grid = random.choice([Grid::Square, Grid::Diagonal, Grid::Triangular]).unwrap();
        let name = random.choice(["4x4", "5x4", "5x5", "triangle21", "english", "3x22"]).unwrap();
        let board = Board::named(name).unwrap().with_grid(grid);
        let start: Position = random.choose_multiple(board.holes().take(22), 12).into_iter().collect();
        let finish = Goal::Pattern(Hole::new(random.usize(..16)).into());
        let goal = random.choice([finish, finish, Goal::Any, Goal::PegsLeft(2)]).unwrap();
        let solver = Solver::new(&board);
        let (None, Some(all)) =
            (solver.trivial_verdict(start, goal), solver.enumerate(start, &[goal], LARGE_GAME, &Control::default()))
        else {
            continue;
        };
        let control = Control::default().with_memory(if random.bool() { 1 << 14 } else { 1 << 30 });
        let verdict = pools[random.usize(..3)].install(|| solver.by_search(start, goal, &control, u64::MAX, None));
        assert_eq!(verdict.unwrap() == EXHAUSTED, all.solution.is_none(), "{name} {grid} {start:?} {goal:?}");
        outcomes[usize::from(all.solution.is_none())] += 1;
    }
}

#[test]
fn the_search_with_windows_agrees_with_enumeration() {
    let (control, mut outcomes) = (Control::default(), [0; 2]);
    for seed in 0..random_games::cases(120) {
        let random = &mut Rng::with_seed(seed);
        let question = random_games::question(seed, random);
        let (solver, start, goal) =
            (Solver::new(&question.board), question.start, random.choice(question.goals).unwrap().0);
        let Some(all) = solver.enumerate(start, &[goal], LARGE_GAME, &control) else { continue };
        match solver.try_step(Step::Windows(if random.bool() { 4 } else { 1 << 20 }), (start, goal), &control, None) {
            Ok(verdict) => {
                assert_eq!(verdict == Some(EXHAUSTED), all.solution.is_none(), "seed {seed}");
                outcomes[usize::from(all.solution.is_none())] += 1;
            }
            Err(halt) => assert!(matches!(halt, Halt::Budget), "seed {seed}"),
        }
    }
    assert!(outcomes[0] > 15 && outcomes[1] > 15, "{outcomes:?}");
}

#[test]
fn windows_decide_every_complement_problem_of_a_symmetric_board() {
    let board = Board::named("triangle15").unwrap();
    let is_solvable = |&hole: &Hole| {
        let problem = (board.complement(hole.into()), Goal::Pattern(hole.into()));
        Solver::new(&board).try_step(Step::Windows(1 << 20), problem, &Control::default(), None).unwrap()
            != Some(EXHAUSTED)
    };
    let inner = board.holes_named("b3 b4 c4").unwrap();
    assert_eq!(board.holes().filter(is_solvable).collect::<Position>(), board.complement(inner));
}

#[test]
fn an_arm_does_not_keep_a_verdict_from_the_cheap_steps() {
    let cheap = |grid, (rows, arm): (i32, i32), vacant, finish| {
        let cells = (0..rows).flat_map(|row| (0..if row == 2 { 6 + arm } else { 6 }).map(move |column| (row, column)));
        let board = Board::new("arm", grid, cells).unwrap();
        let [vacant, finish] = [vacant, finish].map(|name| board.holes_named(name).unwrap());
        Solver::new(&board).try_cheap(board.complement(vacant), Goal::Pattern(finish), &Control::default()).unwrap()
    };
    assert_eq!(cheap(Grid::Square, (6, 6), "c3", "l3"), Some(EXHAUSTED));
    assert!(matches!(cheap(Grid::Triangular, (5, 8), "c1", "k3"), Some(Verdict::Solvable(_))));
}

#[test]
fn a_pagoda_separates_only_what_cannot_be_reached() {
    let board = Board::named("english").unwrap();
    let holes = |names| board.holes_named(names).unwrap();
    let (position, goals) = (holes("c1 e1 a3 g5"), [holes("d4"), holes("d1")]);
    let refute = |position| separate(&board, position, &Ends::Listed(goals.to_vec()), &Control::default()).unwrap();
    let found = refute(position).unwrap();
    assert!(goals.iter().all(|&goal| found.total(position) < found.total(goal)));
    assert!(found.weights().iter().all(|weight| weight.abs() < 10));
    assert_eq!(refute(holes("d2 d3")), None);
}

#[test]
fn short_runs_add_up_to_a_proof() {
    let (solver, _, goal) = pair("english", "d4", "d4");
    let mut random = Rng::with_seed(1);
    let takes_long = |&start: &Position| {
        let search = |budget| solver.by_search(start, goal, &Control::default(), budget, None);
        matches!(solver.try_cheap(start, goal, &Control::default()), Ok(None))
            && search(40_000).is_err()
            && search(200_000).is_ok_and(|verdict| verdict == EXHAUSTED)
    };
    let positions = std::iter::repeat_with(|| random.choose_multiple(solver.board().holes(), 22).into_iter().collect());
    let start = positions.take(2000).find(takes_long).unwrap();
    let (folder, (control, notices)) = (tempfile::tempdir().unwrap(), listening());
    let run = || solver.by_search(start, goal, &control, 10_000, Some(folder.path()));
    let runs = (0..200).map(|_| run()).take_while(|result| matches!(result, Err(Halt::Budget))).count();
    assert!((2..200).contains(&runs), "{runs} runs");
    assert_eq!(run().unwrap(), EXHAUSTED);
    assert!(notices.lock().unwrap().is_empty());
}

#[test]
fn a_running_search_saves_and_a_stopped_one_resumes() {
    let (solver, start, goal) = pair("diamond41", "e1", "b6");
    let folder = tempfile::tempdir().unwrap();
    let part = folder.path().join("search/dead-0");
    let stop = Arc::new(AtomicBool::new(false));
    let control = Control::default().with_engine(Engine::Search).with_save_every(Duration::ZERO);
    let watched = part.clone();
    let control =
        control.with_stop(stop.clone()).with_progress(move |_| stop.store(watched.exists(), Ordering::Relaxed));
    let verdict = solver.exhaust(start, goal, &control, Some(folder.path()));
    assert!(matches!(verdict, Err(Halt::Limit(Limit::Interrupted))));
    let saved = fs::metadata(&part).unwrap().len();
    let (control, notices) = listening();
    assert!(matches!(solver.by_search(start, goal, &control, 100_000, Some(folder.path())), Err(Halt::Budget)));
    assert!(fs::metadata(&part).unwrap().len() > saved);
    assert!(notices.lock().unwrap().is_empty());
}

/// Resumes an impossible pair from one saved part. Gives the positions expanded, and the notices.
fn resume(finish: &str, part: &[u8]) -> Result<(u64, Vec<String>), Error> {
    let (solver, start, goal) = pair("triangle15", "b3", finish);
    let (folder, (control, notices)) = (tempfile::tempdir().unwrap(), listening());
    let scratch = folder.path().join("scratch");
    fs::create_dir_all(scratch.join("search")).unwrap();
    fs::write(scratch.join("search/dead-0"), part).unwrap();
    let verdict = solver.exhaust(start, goal, &control.with_engine(Engine::Search), Some(&scratch));
    assert_eq!(crate::runtime::limited(verdict)?, Ok(EXHAUSTED));
    assert!(!scratch.exists());
    Ok((solver.searched(), notices.lock().unwrap().clone()))
}

#[test]
fn a_saved_cache_of_version_1_is_read_and_a_damaged_one_is_named() {
    let fixture = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/dead-v1.bin")).unwrap();
    assert_eq!(resume("b3", &fixture).unwrap(), (0, Vec::new()));
    let mut corrupt = fixture.clone();
    *corrupt.last_mut().unwrap() ^= 1;
    for (finish, part) in [("b3", &corrupt[..]), ("b3", &fixture[..50]), ("b3", &[]), ("a1", &fixture)] {
        let (expanded, notices) = resume(finish, part).unwrap();
        assert!(expanded > 0);
        assert!(matches!(&notices[..], [notice] if notice.contains("dead-0")), "{notices:?}");
    }
    assert!(matches!(resume("b3", b"pegsol-dead 2 0\n"), Err(Error::Folder(_))));
}
