//! Puzzles and solutions up to order, against plain counts on seeded random boards and against known figures.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;
use pegsol_analyzer::{
    Control, Limit, Listing, Measure, Problem, Solver,
    puzzles::{PuzzleRequest, Unique},
};
use pegsol_core::{Board, Goal, Grid, Hole, Jump, Position, Solution};

/// The fewest moves of each multiset of jumps, by the hole that the first of them leaves.
type Orders = BTreeMap<(Vec<Jump>, Option<Hole>), usize>;

/// The solutions from `pegs`, plainly.
fn orders(board: &Board, pegs: Position, goal: Goal, known: &mut HashMap<Position, Orders>) -> Orders {
    if let Some(all) = known.get(&pegs) {
        return all.clone();
    }
    let mut all = Orders::from_iter(goal.is_met(pegs).then(Default::default));
    for jump in board.legal_jumps(pegs).filter(|_| pegs.len() > goal.pegs()) {
        for ((mut jumps, first), moves) in orders(board, pegs ^ jump.mask(), goal, known) {
            jumps.push(jump);
            jumps.sort();
            let fewest = all.entry((jumps, Some(jump.from))).or_insert(usize::MAX);
            *fewest = (moves + usize::from(first != Some(jump.to))).min(*fewest);
        }
    }
    known.insert(pegs, all.clone());
    all
}

fn multisets(orders: Orders) -> BTreeMap<Vec<Jump>, usize> {
    let mut fewest = BTreeMap::new();
    for ((jumps, _), moves) in orders {
        fewest.entry(jumps).and_modify(|known| *known = moves.min(*known)).or_insert(moves);
    }
    fewest
}

fn multiset(solution: &Solution) -> Vec<Jump> {
    let mut jumps = solution.jumps().to_vec();
    jumps.sort();
    jumps
}

fn random_board(random: &mut Rng, names: &[&str]) -> Board {
    let board = Board::named(random.choice(names).unwrap()).unwrap();
    if !board.grid().is_lattice() {
        return board;
    }
    let missing = random.usize(..2 * board.hole_count());
    let cells = board.holes().filter(|hole| hole.index() != missing).map(|hole| board.cell(hole));
    Board::new("random", random.choice([board.grid(), board.grid(), Grid::Triangular]).unwrap(), cells).unwrap()
}

fn random_goal(board: &Board, random: &mut Rng) -> Goal {
    match random.usize(..3) {
        0 => Goal::Any,
        pegs => Goal::Pattern(random.choose_multiple(board.holes(), pegs).into_iter().collect()),
    }
}

#[test]
fn solutions_up_to_order_agree_with_a_plain_list() {
    let (control, mut several) = (Control::default(), 0);
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let board = random_board(random, &["4x4", "4x3", "triangle15", "english", "9x9", "cycle:10", "path:8"]);
        let hole = Position::from(Hole::new(random.usize(..board.hole_count())));
        let undo = |pegs: Position, _| {
            random.choice(Vec::from_iter(board.legal_jumps(board.complement(pegs)))).map_or(pegs, |it| pegs ^ it.mask())
        };
        let start = if board.hole_count() <= 16 && seed % 2 == 0 {
            board.complement(hole)
        } else {
            (0..seed % 11).fold(hole, undo)
        };
        let goal = random.choice([Goal::Pattern(hole), Goal::Pattern(hole), Goal::Any, Goal::PegsLeft(2)]).unwrap();
        let (plain, solver) = (multisets(orders(&board, start, goal, &mut HashMap::new())), Solver::new(&board));

        let counted = solver.solve(&Problem::new(start, goal).measures(Measure::Unordered.into()), &control).unwrap();
        assert_eq!(counted.unordered_solutions.known().unwrap().to_u128(), Some(plain.len() as u128), "seed {seed}");
        let list = |change: &dyn Fn(&mut Listing)| {
            let mut listing = Listing::default();
            change(&mut listing);
            let solutions = solver.solutions(start, goal, listing, &control).unwrap().unwrap();
            assert!(solutions.is_sorted_by_key(|it| it.moves().count()), "seed {seed}");
            BTreeMap::from_iter(solutions.iter().map(|it| (multiset(it), it.moves().count())))
        };
        let within = |most| BTreeMap::from_iter(plain.clone().into_iter().filter(|it| it.1 <= most));
        let fewest = plain.values().copied().min().unwrap_or(0);
        assert_eq!(list(&|_| ()), plain, "seed {seed}");
        assert_eq!(list(&|it| it.shortest = true), within(fewest), "seed {seed}");
        assert_eq!(list(&|it| it.max_moves = Some(fewest as u32 + 1)), within(fewest + 1), "seed {seed}");

        let pattern = if let Goal::Pattern(pattern) = goal { pattern } else { Position::EMPTY };
        let group = Vec::from_iter(board.symmetries().iter().filter(|it| it.fixes(start) && it.fixes(pattern)));
        let least = |jumps: &Vec<Jump>| {
            group.iter().map(|it| multiset(&jumps.iter().map(|&jump| it.jump(jump)).collect())).min()
        };
        let distinct = Vec::from_iter(list(&|it| it.distinct = true).keys().map(least));
        assert_eq!(distinct.len(), BTreeSet::from_iter(&distinct).len(), "seed {seed}");
        assert_eq!(BTreeSet::from_iter(distinct), plain.keys().map(least).collect(), "seed {seed}");
        several += usize::from(plain.len() > 1);
    }
    assert!(several > 40, "only {several} cases have several solutions");
}

#[test]
fn solutions_up_to_order_are_the_known_ones() {
    let known =
        [("a1", "a1", 8), ("a1", "a4", 6), ("a1", "c5", 44), ("a2", "a2", 2), ("a2", "c3", 23), ("a3", "a3", 52)];
    let known = known.map(|pair| ("triangle15", pair)).into_iter().chain([("english", ("d4", "d4", 12_752))]);
    for (name, (vacant, finish, count)) in known {
        let board = Board::named(name).unwrap();
        let [vacant, finish] = [vacant, finish].map(|hole| board.holes_named(hole).unwrap());
        let problem = Problem::new(board.complement(vacant), Goal::Pattern(finish)).measures(Measure::Unordered.into());
        let count_within = |control| Solver::new(&board).solve(&problem, &control).unwrap();
        assert_eq!(count_within(Control::default()).unordered_solutions.known().unwrap().to_u128(), Some(count));
        assert_eq!(
            count_within(Control::default().with_memory(64 << 20)).limit,
            (name == "english").then_some(Limit::Memory)
        );
    }
}

#[test]
fn puzzles_agree_with_a_plain_list() {
    let control = Control::default();
    for seed in 0..60 {
        let random = &mut Rng::with_seed(seed);
        let board =
            random_board(random, &["4x4", "4x3", "triangle15", "5x3", "5x5", "english", "9x9", "cycle:10", "path:9"]);
        let (goal, most) =
            (random_goal(&board, random), [16, 8, 6, 4][[16, 25, 33].partition_point(|&it| it < board.hole_count())]);
        let pattern = if let Goal::Pattern(pattern) = goal { pattern } else { Position::EMPTY };
        let mut level =
            BTreeSet::from_iter(board.holes().map(|hole| if pattern.is_empty() { hole.into() } else { pattern }));
        let mut all = level.clone();
        for _ in goal.pegs()..most {
            let earlier =
                |&pegs: &Position| board.legal_jumps(board.complement(pegs)).map(move |jump| pegs ^ jump.mask());
            level = level.iter().flat_map(earlier).collect();
            all.extend(&level);
        }
        let group = Vec::from_iter(board.symmetries().iter().filter(|it| it.fixes(pattern)));
        let winning_jumps = |pegs| board.legal_jumps(pegs).filter(|jump| all.contains(&(pegs ^ jump.mask()))).count();
        let (solver, mut known) = (Solver::new(&board), HashMap::new());
        for unique in [None, Some(Unique::FirstJump), Some(Unique::Solution)] {
            let (sizes, symmetries) = (random.u32(1..=3)..=most, random.choice([1, 1, 2, 3]).unwrap());
            let is_wanted = |&pegs: &Position| {
                sizes.contains(&pegs.len())
                    && group.iter().all(|it| it.position(pegs) >= pegs)
                    && group.iter().filter(|it| it.fixes(pegs)).count() >= symmetries
                    && match unique {
                        Some(Unique::FirstJump) => winning_jumps(pegs) == 1,
                        Some(_) => multisets(orders(&board, pegs, goal, &mut known)).len() == 1,
                        None => true,
                    }
            };
            let (plain, mut totals) = (BTreeSet::from_iter(all.iter().copied().filter(is_wanted)), BTreeMap::new());
            plain.iter().for_each(|pegs| *totals.entry(pegs.len()).or_default() += 1);
            let request = PuzzleRequest::new(goal).sizes(sizes).symmetries(symmetries).unique(unique);
            let puzzles = solver.puzzles(&request, &control).unwrap().unwrap();
            assert_eq!(puzzles.totals(&control).unwrap(), Ok(totals), "seed {seed}: {request:?}");
            let pack = puzzles.sample(40, seed, &control).unwrap().puzzles;
            let drawn = BTreeSet::from_iter(pack.iter().map(|puzzle| puzzle.pegs));
            assert!(drawn.is_subset(&plain) && [drawn.len(), pack.len()] == [plain.len().min(40); 2], "seed {seed}");
            assert!(pack.iter().all(|it| it.winning_first_jumps as usize == winning_jumps(it.pegs)), "seed {seed}");
        }
    }
}

#[test]
fn the_english_puzzles_are_the_known_ones_on_any_threads() {
    let (board, control) = (Board::named("english").unwrap(), Control::default());
    let (solver, all) = (Solver::new(&board), PuzzleRequest::new(Goal::Pattern(board.holes_named("d4").unwrap())));
    let puzzles = |request: PuzzleRequest| solver.puzzles(&request, &control).unwrap().unwrap();
    let total = |request| puzzles(request).totals(&control).unwrap().unwrap().values().sum::<u64>();
    assert_eq!([1, 2, 4, 8].map(|least| total(all.clone().symmetries(least))), [23_475_688, 42_158, 280, 13]);
    assert_eq!(total(all.clone().unique(Some(Unique::FirstJump))), 45_651);
    let sample = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let pack = pool.install(|| puzzles(all.clone().sizes(12..=14)).sample(10, seed, &control).unwrap());
        Vec::from_iter(pack.puzzles.into_iter().map(|puzzle| puzzle.pegs))
    };
    assert_eq!(sample(1, 0), sample(16, 0));
    assert_ne!(sample(1, 0), sample(1, 1));
}
