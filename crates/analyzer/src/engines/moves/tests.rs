//! The search and its parts, against a plain search on seeded random problems.

use std::{
    fs,
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use pegsol_core::{Board, Goal, Grid, Hole, Position, Solution};

use super::{
    MoveSearch, SearchBounds,
    beam::{self, Player, Weights},
    pagodas::PagodaTables,
    problem::MoveProblem,
    proof::{ProofOutcome, ProofTask, prove, prove_with_zones},
    search::SearchProgress,
    shorten::shorten,
    zones::{Divider, ZoneBound},
};
use crate::{
    engines::{
        plain_count::fewest_moves,
        random_games::{cases, listed_board},
    },
    model::Limit,
    rules::Direction,
    runtime::{Control, Event, Halt, lock, meter::peak_bytes},
};

/// So many empty holes, apart from the rest and first in reading order, move a game across bit 64.
const ISLAND: usize = 60;
const CASES: u64 = 100;

/// A board of up to 20 holes in play, often symmetric, with any kind of start and goal.
fn random_problem(seed: u64) -> (Board, Position, Goal) {
    let mut random = fastrand::Rng::with_seed(seed);
    let grid = [Grid::Square, Grid::Triangular, Grid::Diagonal][random.usize(..3)];
    let (rows, columns) = (random.i32(3..=4), random.i32(3..=if grid == Grid::Square { 5 } else { 4 }));
    let mut cells: Vec<_> = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))).collect();
    for _ in 0..random.usize(..6).saturating_sub(2) {
        cells.swap_remove(random.usize(..cells.len()));
    }
    let island = if random.u8(..5) == 0 { ISLAND as i32 } else { 0 };
    cells.extend((0..island).map(|cell| (2 * (cell / 15) - 8, cell % 15)));
    let board = Board::new("random", grid, cells).unwrap();
    let (board, island) = if seed % 4 == 3 { (listed_board(&mut random), 0) } else { (board, island) };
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
    for seed in 0..cases(CASES) {
        let (board, start, goal) = random_problem(seed);
        let fewest = fewest_moves(&board, start, goal);
        let mut search = MoveSearch::new(&board, start, goal);
        loop {
            let bounds = search.bounds();
            assert!(bounds.at_least <= fewest.unwrap_or(SearchBounds::NO_SOLUTION), "seed {seed}");
            assert!(bounds.at_most().is_none_or(|moves| fewest.is_some_and(|fewest| fewest <= moves)), "seed {seed}");
            if search.next_effort().is_none() {
                break;
            }
            search.step(&control, None).unwrap();
        }
        assert!(search.is_settled(), "seed {seed}");
        assert_eq!(
            (search.bounds().proved(), search.bounds().at_least),
            (fewest, fewest.unwrap_or(u32::MAX)),
            "seed {seed}"
        );
        solvable += u64::from(fewest.is_some());
    }
    assert!(solvable > cases(CASES) / 2);
}

/// With a checkpoint at every chance, in ever longer runs, and for odd seeds with hardly any memory.
fn prove_in_slices(task: ProofTask, seed: u64) -> ProofOutcome {
    let scratch = tempfile::tempdir().unwrap();
    let (task, mut slice) = (ProofTask { scratch: Some(scratch.path()), ..task }, Duration::from_micros(500));
    let save_every = if seed % 16 < 4 { Duration::ZERO } else { Duration::MAX };
    let mut memory = if seed % 2 == 1 { 900_000 } else { 1 << 30 };
    loop {
        let control = Control::default().with_memory(memory).with_save_every(save_every).with_time_limit(slice);
        match prove(task, &mut 0, &control) {
            Err(Halt::Limit(Limit::Time)) => slice = slice.mul_f64(1.5),
            Err(Halt::Limit(Limit::Memory)) => memory += memory / 16,
            outcome => return outcome.unwrap(),
        }
    }
}

/// Runs `test` on the proof of so many moves from c5 to c5 on the triangle of 21 holes, or from a7 to a7 on that of 36.
fn with_task<R>(board: &str, limit: u32, scratch: Option<&Path>, test: impl FnOnce(ProofTask) -> R) -> R {
    let (hole, board) = (if board == "triangle21" { "c5" } else { "a7" }, Board::named(board).unwrap());
    let hole = board.holes_named(hole).unwrap();
    let problem = MoveProblem::new(&board, board.complement(hole), Goal::Pattern(hole));
    let pagodas = Direction::BOTH.map(|direction| PagodaTables::of_colours(&problem, direction));
    test(ProofTask { problem: &problem, pagodas: &pagodas, limit, allowed: u64::MAX, name: "", scratch })
}

#[test]
fn a_proof_spills_what_does_not_fit() {
    const BOUND: u64 = 16 << 20;
    let within = |memory| {
        let (outcome, peak) = with_task("triangle36", 13, None, |task| {
            peak_bytes(2, || prove(task, &mut 0, &Control::default().with_memory(memory)))
        });
        assert!(matches!(outcome, Ok(ProofOutcome::Found(solution)) if solution.moves().count() == 13));
        peak
    };
    let [starved, ample] = [BOUND, 1 << 30].map(within);
    assert!(starved < BOUND && ample > 2 * BOUND, "{starved} bytes, and {ample} without the bound");
}

/// `PEGSOL_UPDATE=1` writes the fixture if it is missing.
#[test]
fn a_proof_of_version_1_resumes_and_a_damaged_one_begins_again() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/proof-v1");
    if !fixture.exists() && std::env::var_os("PEGSOL_UPDATE").is_some() {
        let control = Control::default().with_save_every(Duration::ZERO);
        with_task("triangle21", 9, Some(&fixture), |task| prove(ProofTask { allowed: 8000, ..task }, &mut 0, &control))
            .unwrap();
    }
    for damaged in [None, Some("runs"), Some("checkpoint")] {
        let (scratch, saved) = (tempfile::tempdir().unwrap(), fs::read_dir(&fixture).unwrap().next().unwrap().unwrap());
        let copy = scratch.path().join(saved.file_name());
        fs::create_dir(&copy).unwrap();
        for file in ["runs", "checkpoint"] {
            let bytes = fs::read(saved.path().join(file)).unwrap();
            fs::write(copy.join(file), &bytes[..bytes.len() / if damaged == Some(file) { 2 } else { 1 }]).unwrap();
        }
        let notices = Arc::new(Mutex::new(0));
        let heard = Arc::clone(&notices);
        let control = Control::default()
            .with_progress(move |event| *lock(&heard) += usize::from(matches!(event, Event::Notice(_))));
        let outcome = with_task("triangle21", 9, Some(scratch.path()), |task| prove(task, &mut 0, &control));
        assert!(matches!(outcome, Ok(ProofOutcome::Found(_))) && !copy.exists());
        assert_eq!(*lock(&notices), usize::from(damaged.is_some()));
    }
}

#[test]
fn proofs_alone_refute_each_shorter_length_and_find_the_shortest() {
    let (control, mut found) = (Control::default(), 0);
    for seed in 0..cases(CASES) {
        let (board, start, goal) = random_problem(seed);
        if goal.is_met(start) || goal.pegs() == 0 {
            continue;
        }
        let (fewest, problem) = (fewest_moves(&board, start, goal), MoveProblem::new(&board, start, goal));
        let pagodas = Direction::BOTH.map(|direction| PagodaTables::learn(&problem, direction, &control).unwrap());
        for limit in 1..=fewest.unwrap_or(problem.jumps()) {
            let task =
                ProofTask { problem: &problem, pagodas: &pagodas, limit, allowed: u64::MAX, name: "", scratch: None };
            match if seed % 4 < 2 { prove(task, &mut 0, &control).unwrap() } else { prove_in_slices(task, seed) } {
                ProofOutcome::Found(solution) => {
                    assert!(goal.is_met(solution.replay(&board, start).unwrap()), "seed {seed}");
                    assert_eq!(Some(solution.moves().count() as u32), fewest, "seed {seed}");
                    found += 1;
                }
                ProofOutcome::Exhausted => assert_ne!(Some(limit), fewest, "seed {seed}"),
                ProofOutcome::TooCostly(_) => panic!("seed {seed}: no effort is too much"),
            }
        }
    }
    assert!(found > cases(CASES) / 8);
}

#[test]
fn zones_hide_no_shortest_solution() {
    let (control, mut with_zones) = (Control::default(), 0);
    for seed in 0..cases(CASES) {
        let (board, start, goal) = random_problem(seed);
        let Some(limit @ 1..) = fewest_moves(&board, start, goal) else { continue };
        let problem = MoveProblem::new(&board, start, goal);
        let pagodas = Direction::BOTH.map(|direction| PagodaTables::of_colours(&problem, direction));
        let task =
            ProofTask { problem: &problem, pagodas: &pagodas, limit, allowed: u64::MAX, name: "", scratch: None };
        let (outcome, has_zones) = prove_with_zones(task, &control);
        assert!(matches!(outcome, ProofOutcome::Found(_)), "seed {seed}");
        with_zones += u64::from(has_zones);
    }
    assert!(with_zones > cases(CASES) / 10, "{with_zones}");
}

/// The positions of a random game, between its moves. A peg jumps on while it can.
fn random_game(board: &Board, start: Position, random: &mut fastrand::Rng) -> (Vec<Position>, Solution) {
    let (mut positions, mut jumps) = (vec![start], Vec::new());
    while let Some(first) = random.choice(Vec::from_iter(board.legal_jumps(positions[positions.len() - 1]))) {
        let (mut pegs, mut next) = (positions[positions.len() - 1], Some(first));
        while let Some(jump) = next {
            pegs = pegs ^ jump.mask();
            jumps.push(jump);
            next = board.legal_jumps(pegs).find(|onward| onward.from == jump.to);
        }
        positions.push(pegs);
    }
    (positions, jumps.into_iter().collect())
}

fn large_boards() -> impl Iterator<Item = Board> {
    let diagonal = Board::named("english").unwrap().with_grid(Grid::Diagonal);
    ["wiegleb", "9x9", "triangle120"].map(|name| Board::named(name).unwrap()).into_iter().chain([diagonal])
}

#[test]
fn zones_allow_every_game_on_a_large_board_and_often_none_shorter() {
    let (mut random, mut tight) = (fastrand::Rng::with_seed(0), 0);
    for board in large_boards() {
        let problem = MoveProblem::new(&board, board.complement(Hole::new(1).into()), Goal::Any);
        let mut divider = Divider::new(&problem);
        let mut division = divider.fresh();
        for direction in Direction::BOTH.repeat(4) {
            let mut positions = random_game(&board, problem.start, &mut random).0;
            positions.truncate(random.usize(2..=positions.len()));
            if direction == Direction::Forward {
                positions.reverse();
            }
            division = divider.varied(division);
            let bound = ZoneBound::new(&board, division.clone(), &positions[..1], direction);
            for (&pegs, moves) in positions.iter().zip(0..) {
                assert!(!bound.refutes(pegs, moves), "{}", board.name());
                tight += usize::from(moves > 0 && bound.refutes(pegs, moves - 1));
            }
        }
    }
    assert!(tight > 50, "{tight}");
}

#[test]
fn shortening_keeps_the_ends_of_a_game() {
    let (mut random, mut saved) = (fastrand::Rng::with_seed(0), 0);
    for board in large_boards() {
        let start = board.complement(Hole::new(1).into());
        let mut end = start;
        let jump = || random.choice(Vec::from_iter(board.legal_jumps(end))).inspect(|jump| end = end ^ jump.mask());
        let game = Solution::from_iter(std::iter::from_fn(jump));
        let problem = MoveProblem::new(&board, start, Goal::Pattern(end));
        let shorter = shorten(&problem, game.clone(), 2_000_000, &mut 0, &Control::default()).unwrap();
        assert!(problem.goal.is_met(shorter.replay(&board, start).unwrap()));
        saved += game.moves().count() - shorter.moves().count();
    }
    assert!(saved > 2, "{saved}");
}

#[test]
fn a_beam_that_leaves_nothing_out_is_exact_and_a_narrow_one_claims_nothing() {
    let (control, mut exhaustive, mut trimmed) = (Control::default(), 0, 0);
    for seed in 0..cases(CASES) {
        let (board, start, goal) = random_problem(seed);
        if start.len() <= goal.pegs() {
            continue;
        }
        let (fewest, problem) = (fewest_moves(&board, start, goal), MoveProblem::new(&board, start, goal));
        let pagodas = PagodaTables::of_colours(&problem, Direction::Forward);
        // With so little memory, tasks often leave parents for later ones.
        let player = Player::new(&problem, &pagodas, 1_500_000).unwrap();
        for width in [2, 200] {
            let pass = beam::pass(&player, &Weights::default(), width, problem.jumps(), &mut 0, &control).unwrap();
            let moves = pass.solution.map(|solution| solution.moves().count() as u32);
            assert!(moves.is_none() || fewest.is_some() && fewest <= moves, "seed {seed}");
            assert!(!pass.is_exhaustive || moves == fewest, "seed {seed}");
            *if pass.is_exhaustive { &mut exhaustive } else { &mut trimmed } += 1;
        }
    }
    assert!(exhaustive > cases(CASES) / 8 && trimmed > cases(CASES) / 8);
}

#[test]
fn a_move_changes_each_cover_by_one_at_most() {
    let mut random = fastrand::Rng::with_seed(0);
    for board in large_boards() {
        let start = board.complement(Hole::new(1).into());
        let regions = MoveProblem::new(&board, start, Goal::Any).regions;
        for _ in 0..20 {
            let (positions, game) = random_game(&board, start, &mut random);
            let mut pegs = start;
            for (before, jumps) in positions.iter().zip(game.moves()) {
                for jump in jumps {
                    pegs = pegs ^ jump.mask();
                    assert!(regions.cover(before.bits()).distance(regions.cover(pegs.bits())) <= 1);
                }
            }
        }
    }
}

fn search(board: &str, start: &str, finish: &str) -> MoveSearch {
    let board = Board::named(board).unwrap();
    let goal = board.holes_named(finish).map_or(Goal::Any, Goal::Pattern);
    MoveSearch::new(&board, board.complement(board.holes_named(start).unwrap()), goal)
}

fn run_to_end(mut search: MoveSearch, control: &Control) -> MoveSearch {
    while search.next_effort().is_some() {
        search.step(control, None).unwrap();
    }
    search
}

/// The triangles' are George Bell's, and the English board's is Bergholt's, proved by Beasley.
#[test]
fn published_minima_are_proved() {
    for (board, start, finish, moves) in
        [("triangle21", "c5", "c5", 9), ("triangle28", "a3", "a5", 12), ("english", "d4", "d4", 18)]
    {
        assert_eq!(run_to_end(search(board, start, finish), &Control::default()).bounds().proved(), Some(moves));
    }
}

#[test]
fn a_target_is_met_or_refuted() {
    let with_target = |target| {
        let mut search = search("triangle21", "c5", "c5");
        search.set_target(Some(target));
        run_to_end(search, &Control::default())
    };
    assert_eq!(with_target(8).bounds().at_least, 9);
    assert_eq!(with_target(9).bounds().at_most(), Some(9));
    assert!(with_target(12).bounds().at_most().is_some_and(|moves| moves <= 12));
}

#[test]
fn training_finds_a_shorter_solution_than_the_first_weights() {
    let (board, control) = (Board::named("triangle55").unwrap(), Control::default());
    let problem = MoveProblem::new(&board, board.complement(board.hole("a3").unwrap().into()), Goal::Any);
    let pagodas = PagodaTables::of_colours(&problem, Direction::Forward);
    let player = Player::new(&problem, &pagodas, control.memory()).unwrap();
    let moves = |weights: &Weights| {
        let pass = beam::pass(&player, weights, 100, problem.jumps(), &mut 0, &control).unwrap();
        pass.solution.map_or(usize::MAX, |solution| solution.moves().count())
    };
    let trained =
        beam::train(&player, &Weights::default(), (beam::TrainingStyle::Balanced, 0), 6_000_000, &mut 0, &control)
            .unwrap();
    assert!(moves(&trained) < moves(&Weights::default()), "{} against {}", moves(&trained), moves(&Weights::default()));
}

#[test]
fn neither_threads_nor_resuming_change_the_course() {
    const STEPS: usize = 8;
    let course = |threads: usize, resumes: bool| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut running = search("6x6", "a1", "a1");
        let step = |_| {
            if resumes {
                let stored = serde_json::to_string(running.progress()).unwrap();
                let bounds = running.bounds().clone();
                running = search("6x6", "a1", "a1").resumed(serde_json::from_str(&stored).unwrap());
                running.learn(bounds).unwrap();
            }
            (pool.install(|| running.step(&Control::default(), None)).unwrap(), running.bounds().clone())
        };
        (0..STEPS).map(step).collect::<Vec<_>>()
    };
    assert_eq!(course(1, false), course(3, true));
}

#[test]
fn stored_progress_is_read() {
    let stored =
        r#"{"width":980,"beam_effort":7,"weights":[1,-2],"style":"bold","proof_effort":5,"next_proof_effort":9}"#;
    let progress: SearchProgress = serde_json::from_str(stored).unwrap();
    assert_eq!(serde_json::to_string(&progress).unwrap(), stored);
    // Weights that do not fit the problem are set aside.
    let resumed = search("triangle15", "a1", "a1").resumed(progress);
    assert_eq!(run_to_end(resumed, &Control::default()).bounds().proved(), Some(10));
}

#[test]
fn too_little_memory_leaves_true_bounds() {
    for memory in [400_000, 900_000] {
        let search = run_to_end(search("triangle36", "a7", "a7"), &Control::default().with_memory(memory));
        assert!(!search.is_settled());
        assert!(search.bounds().at_least <= 13 && search.bounds().at_most().is_none_or(|moves| moves >= 13));
    }
}

#[test]
fn bounds_that_cannot_be_true_are_refused() {
    let best = run_to_end(search("triangle21", "c5", "c5"), &Control::default()).bounds().best.clone();
    assert!(search("triangle21", "c5", "c5").learn(SearchBounds { at_least: 10, best: best.clone() }).is_err());
    assert!(search("triangle21", "a1", "a1").learn(SearchBounds { at_least: 0, best }).is_err());
}
