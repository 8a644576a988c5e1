//! Verdicts, fewest pegs, hints and lost games, against a plain search.

use std::{
    collections::{HashMap, HashSet},
    ops::ControlFlow,
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use fastrand::Rng;
use pegsol_analyzer::{
    Audit, BoardInfo, Control, Engine, Error, GoalInfo, Limit, Lost, Measure, Measured, Measures, Problem, Reason,
    SolveFolder, Solved, SolvedLine, Solver, Verdict, VerdictKind, signature,
};
use pegsol_core::{Board, Builtin, CountFrom, Goal, Grid, Jump, Notation, Position, Solution};
use rayon::ThreadPoolBuilder;
use serde_json::json;

const TINY: u64 = 1;

/// A random problem, and whether each position that it can reach still wins.
struct Case {
    board: Board,
    start: Position,
    goal: Goal,
    wins: HashMap<Position, bool>,
}

impl Case {
    fn random(random: &mut Rng) -> Self {
        let grid = random.choice([Grid::Square, Grid::Diagonal, Grid::Triangular]).unwrap();
        let (rows, columns) =
            random.choice([(1, 2), (1, 9), (3, 4), (4, 4), (4, 5), (5, 5), (7, 8), (11, 11)]).unwrap();
        let gaps = random.choice([0.0, 0.0, 0.1, 0.4]).unwrap();
        let cells = (0..rows * columns).filter(|&i| i == 0 || random.f64() >= gaps).map(|i| (i / columns, i % columns));
        let board = Board::new("random", grid, cells).unwrap();
        // The pegs stand together, or most large boards would have no jump.
        let middle = board.cell(random.choice(board.holes().collect::<Vec<_>>()).unwrap());
        let mut holes: Vec<_> = board.holes().collect();
        holes.sort_by_key(|&hole| (board.cell(hole).0 - middle.0).pow(2) + (board.cell(hole).1 - middle.1).pow(2));
        let pegs = random.usize(1..=if grid == Grid::Square { 13 } else { 10 });
        let start: Position = random.choose_multiple(holes.iter().copied().take(pegs + 4), pegs).into_iter().collect();
        let goal = match random.usize(..5) {
            0 => Goal::Any,
            1 => Goal::PegsLeft(random.u32(1..5)),
            2 => Goal::Pattern(end_of(start, &random_game(&board, start, random))),
            _ => {
                // Most random patterns fail the class test, so try a few.
                let size = random.usize(1..4);
                let mut pattern = || random.choose_multiple(holes.iter().copied().take(20), size).into_iter().collect();
                let patterns: Vec<Position> = (0..40).map(|_| pattern()).collect();
                let in_class = patterns.iter().find(|&&end| board.classes().of(end) == board.classes().of(start));
                Goal::Pattern(*in_class.unwrap_or(&patterns[0]))
            }
        };
        let mut case = Self { board, start, goal, wins: HashMap::new() };
        case.visit(start);
        case
    }

    fn visit(&mut self, position: Position) -> bool {
        if let Some(&wins) = self.wins.get(&position) {
            return wins;
        }
        let mut wins = self.goal.is_met(position);
        for jump in self.board.legal_jumps(position).collect::<Vec<_>>() {
            wins |= self.visit(position ^ jump.mask());
        }
        self.wins.insert(position, wins);
        wins
    }

    fn kind(&self, position: Position) -> VerdictKind {
        if self.wins[&position] { VerdictKind::Solvable } else { VerdictKind::Impossible }
    }

    /// What `fewest` must say.
    fn fewest(&self) -> Option<(u32, bool)> {
        (!self.wins[&self.start]).then(|| (self.wins.keys().map(|position| position.len()).min().unwrap(), true))
    }
}

fn random_game(board: &Board, mut position: Position, random: &mut Rng) -> Solution {
    let length = random.usize(..14);
    let play = || {
        let jump = random.choice(board.legal_jumps(position).collect::<Vec<_>>())?;
        position = position ^ jump.mask();
        Some(jump)
    };
    std::iter::from_fn(play).take(length).collect()
}

fn end_of(start: Position, game: &Solution) -> Position {
    game.jumps().iter().fold(start, |position, jump| position ^ jump.mask())
}

/// Checks `count` cases, each with every engine, on 1, 2 or 8 threads and sometimes with a tiny cache.
fn for_cases(seed: u64, count: u64, check: impl Fn(&Case, &Solver, &Control, &mut Rng) + Sync) {
    let pools = [1, 2, 8].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for seed in seed..seed + count {
        let mut random = Rng::with_seed(seed);
        let case = Case::random(&mut random);
        let solver = Solver::new(&case.board);
        for engine in [Engine::Auto, Engine::Search, Engine::Census] {
            let memory = if engine != Engine::Census && random.bool() { TINY } else { 1 << 30 };
            let control = Control::default().with_engine(engine).with_memory(memory);
            println!("seed {seed}, {control:?}");
            pools[random.usize(..3)].install(|| check(&case, &solver, &control, &mut random));
        }
    }
}

#[test]
fn verdicts_and_fewest_pegs_match_a_plain_search() {
    for_cases(0, 400, |case, solver, control, random| {
        let Case { board, start, goal, .. } = case;
        let (problem, mut as_a_level) = (Problem::new(*start, *goal), None);
        if random.bool() {
            let pack = ([Ok((board.clone(), problem, ()))].into_iter(), 1);
            SolveFolder::default().solve_pack(
                pack,
                control,
                |(), solved| solved,
                |solved| {
                    as_a_level = Some(solved);
                    ControlFlow::Continue(())
                },
            );
        }
        let solved = as_a_level.unwrap_or_else(|| solver.solve(&problem, control)).unwrap();
        assert_eq!(solved.fewest.map(|fewest| (fewest.pegs, fewest.proved)), case.fewest());
        match solved.verdict {
            Verdict::Solvable(solution) => {
                let end = solution.replay(board, *start).unwrap();
                assert!(goal.is_met(end));
                let centre = board.centre().map(Position::from).filter(|centre| case.wins.contains_key(centre));
                assert!(*goal != Goal::Any || centre.is_none_or(|centre| end == centre));
            }
            Verdict::Impossible(Reason::Pagoda(pagoda)) => assert!(pagoda.refutes(*start, *goal)),
            Verdict::Impossible(_) => assert!(!case.wins[start]),
            Verdict::Unknown(limit) => panic!("{limit:?}"),
        }
    });
}

#[test]
fn hints_match_a_plain_search() {
    for_cases(1000, 120, |case, solver, control, _| {
        let hint = solver.hint(case.start, case.goal, control).unwrap();
        let option = |jump: Jump| (jump, case.kind(case.start ^ jump.mask()));
        assert_eq!(hint.options, case.board.legal_jumps(case.start).map(option).collect::<Vec<_>>());
        assert_eq!((hint.verdict, hint.limit), (case.kind(case.start), None));
        assert_eq!(hint.fewest.map(|fewest| (fewest.pegs, fewest.proved)), case.fewest());
        assert_eq!(hint.reason.is_some(), hint.fewest.is_some());
    });
}

#[test]
fn the_losing_jump_matches_a_plain_search() {
    for_cases(2000, 150, |case, solver, control, random| {
        let game = random_game(&case.board, case.start, random);
        let after = |played: usize| end_of(case.start, &game.jumps()[..played].iter().copied().collect());
        let expected = match (0..=game.jumps().len()).find(|&played| !case.wins[&after(played)]) {
            None => Lost::NotYet,
            Some(0) => Lost::FromStart,
            Some(jump) => Lost::At(jump),
        };
        assert_eq!(solver.lost_at(case.start, case.goal, &game, control).unwrap(), expected);
    });
}

#[test]
fn measures_reach_the_answer() {
    for_cases(3000, 60, |case, solver, control, _| {
        let problem = Problem::new(case.start, case.goal).measures(Measures::all()).first_jumps(true);
        let solved = solver.solve(&problem, &control.clone().with_memory(1 << 30)).unwrap();
        let firsts = || case.board.legal_jumps(case.start);
        let winning = firsts().filter(|jump| case.wins[&(case.start ^ jump.mask())]).count() as u32;
        assert_eq!(solved.limit, None);
        assert_eq!(solved.first_jumps(), Some(firsts().count() as u32));
        assert_eq!(solved.winning_first_jumps, Measured::Known(winning));
        assert_eq!(solved.reachable, Measured::Known((case.wins.len() as u64).into()));
        assert_eq!(solved.solutions.known().map(|count| !count.is_zero()), Some(case.wins[&case.start]));
        assert!(solved.levels.known().is_some() && solved.reachable_levels.known().is_some());
        match &solved.verdict {
            Verdict::Solvable(game) => assert_eq!(solved.shortest, Measured::Known(game.moves().count() as u32)),
            _ => assert!(solved.shortest.is_absent()),
        }
    });
}

#[test]
fn the_signature_counts_each_position_once() {
    for_cases(4000, 40, |case, _, _, _| {
        let (board, classes) = (&case.board, case.board.classes());
        let images = |position| board.symmetries().iter().map(move |symmetry| symmetry.position(position));
        let canonical = |&position| images(position).filter(|&image| classes.of(image) == classes.of(position)).min();
        let distinct: HashSet<_> = case.wins.keys().map(canonical).collect();
        assert_eq!(signature(board, case.start, &Control::default()), Ok(distinct.len() as u64));
    });
}

fn usual(name: &str) -> (Solver, Position) {
    let builtin = Builtin::named(name).unwrap();
    (Solver::new(&builtin.board), builtin.start.unwrap())
}

#[test]
fn the_search_alone_solves_the_classics_in_the_centre() {
    for name in ["english", "cross", "plus", "fireplace", "pyramid", "arrow", "diamond"] {
        let (solver, start) = usual(name);
        let solved = solver.solve(&Problem::new(start, Goal::Any), &Control::default().with_engine(Engine::Search));
        let Verdict::Solvable(solution) = solved.unwrap().verdict else { panic!("{name} was not solved") };
        assert_eq!(solver.board().hole_names(end_of(start, &solution)), ["d4"], "{name}");
    }
}

#[test]
fn the_french_centre_leaves_two_pegs() {
    let (solver, start) = usual("french");
    let solved = solver.solve(&Problem::new(start, Goal::Any), &Control::default()).unwrap();
    assert_eq!(solved.verdict, Verdict::Impossible(Reason::Class));
    assert_eq!(solved.fewest.map(|fewest| (fewest.pegs, fewest.proved)), Some((2, true)));
}

#[test]
fn what_a_solver_writes_reads_back_and_passes_its_audit() {
    for_cases(4000, 80, |case, solver, control, random| {
        let problem = Problem::new(case.start, case.goal);
        let problem = match random.u8(..3) {
            0 => problem.max_moves(Some(random.u32(..8))).measures(Measure::Shortest.into()),
            _ => problem.measures("all,games,sweeps".parse().unwrap()).first_jumps(true),
        };
        let solved = solver.solve(&problem, &control.clone().with_memory(1 << 30)).unwrap();
        let notation = random.choice([Notation::Standard, Notation::Numbers, Notation::Coords]).unwrap();
        let counting = random.choice([CountFrom::Usual, CountFrom::Zero, CountFrom::One]).unwrap();
        let mut json = json!({"format": Solved::FORMAT, "version": 1, "board": BoardInfo::from(&case.board),
            "pegs": case.board.hole_names(case.start), "goal": GoalInfo::new(&case.board, case.goal)});
        json.as_object_mut()
            .unwrap()
            .extend(solved.to_json(&|game| game.write_counting(&case.board, notation, counting)));
        let line = SolvedLine::read_all(json.to_string().as_bytes()).unwrap().next().unwrap().unwrap();
        let mut audit = Audit::default();
        audit.add_line(&line);
        assert_eq!(audit.faults, Vec::<String>::new(), "{json}");
        assert_eq!(line.solved.map(|read| (read.verdict, read.figures)), Some((solved.verdict, solved.figures)));
    });
}

#[test]
fn a_limit_gives_unknown() {
    let (solver, start) = usual("english");
    let late = Control::default().with_time_limit(Duration::ZERO);
    let stopped = Control::default().with_stop(Arc::new(AtomicBool::new(true)));
    for (control, limit) in [(late, Limit::Time), (stopped, Limit::Interrupted)] {
        let problem = Problem::new(start, Goal::Any).measures(Measures::NONE.with(Measure::Solutions));
        let solved = solver.solve(&problem, &control).unwrap();
        assert_eq!((&solved.verdict, solved.limit), (&Verdict::Unknown(limit), Some(limit)));
        assert!(solved.solutions.is_unknown() && solved.winning.is_absent());
        let hint = solver.hint(start, Goal::Any, &control).unwrap();
        assert_eq!((hint.verdict, hint.limit), (VerdictKind::Unknown, Some(limit)));
        assert_eq!(solver.lost_at(start, Goal::Any, &Solution::default(), &control).unwrap(), Lost::Unknown(limit));
    }
}

#[test]
fn a_malformed_problem_is_refused() {
    let (solver, start) = usual("english");
    let outside = Position::from_bits(1 << 40);
    let starts = [Position::EMPTY, outside].map(|start| (start, Goal::Any));
    let goals = [Goal::PegsLeft(0), Goal::Pattern(Position::EMPTY), Goal::Pattern(outside)].map(|goal| (start, goal));
    for (start, goal) in starts.into_iter().chain(goals) {
        assert!(matches!(solver.solve(&Problem::new(start, goal), &Control::default()), Err(Error::Problem(_))));
        assert!(matches!(solver.hint(start, goal, &Control::default()), Err(Error::Problem(_))));
    }
    let illegal = Solution::from_standard(solver.board(), "d1-d3").unwrap();
    assert!(matches!(solver.lost_at(start, Goal::Any, &illegal, &Control::default()), Err(Error::Problem(_))));
}

#[test]
fn a_tiny_game_on_a_large_board_is_listed_before_any_pagoda_is_sought() {
    let board = Board::named("11x11").unwrap().with_grid(Grid::Diagonal);
    let problem =
        Problem::new(board.holes_named("e5 f5 e6 g7").unwrap(), Goal::Pattern(board.holes_named("a1").unwrap()));
    let solved = Solver::new(&board).solve(&problem, &Control::default()).unwrap();
    assert_eq!(solved.verdict, Verdict::Impossible(Reason::Exhaustion));
}
