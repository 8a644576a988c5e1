//! The checker against a plain count on seeded random boards, with no advice and with false advice.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use pegsol_checker::{Advice, Claim, Limits, NoAdvice, Outcome, Prime, Statement, Suggestion, check};
use pegsol_core::{Board, Goal, Grid, Hole, Position};

const LIMITS: Limits = Limits { memory: 1 << 30, may_go_on: &|| true, report: &|_, _| () };

/// For each reachable position: the sequences that lead there, and the fewest moves for each hole of the last landing.
type Game = BTreeMap<Position, (u128, BTreeMap<Option<Hole>, u32>)>;

fn play(board: &Board, start: Position) -> Game {
    let (mut game, mut level) = (Game::from([(start, (1, [(None, 0)].into()))]), BTreeSet::from([start]));
    while !level.is_empty() {
        for pegs in std::mem::take(&mut level) {
            let (ways, lines) = game[&pegs].clone();
            for jump in board.legal_jumps(pegs) {
                let moves = lines.iter().map(|(&at, moves)| moves + u32::from(at != Some(jump.from))).min().unwrap();
                let child = game.entry(pegs ^ jump.mask()).or_default();
                child.0 += ways;
                child.1.entry(Some(jump.to)).and_modify(|known| *known = moves.min(*known)).or_insert(moves);
                level.insert(pegs ^ jump.mask());
            }
        }
    }
    game
}

/// True claims about a random start, each with a false one.
fn claims(random: &mut Rng) -> Vec<[Claim; 2]> {
    let board = Board::named(random.choice(["4x4", "5x3", "triangle15", "4x3", "english", "16x8"]).unwrap()).unwrap();
    let holes = board.holes().filter(|_| random.u8(..12) > 0).map(|hole| board.cell(hole)).collect::<Vec<_>>();
    let mut board = Board::new("random", random.choice([board.grid(), Grid::Triangular]).unwrap(), holes).unwrap();
    if random.u8(..4) == 0 {
        let names = Vec::from_iter((0..random.usize(3..12)).map(|hole| format!("h{hole}")));
        let edges = (0..names.len() * 3 / 2).map(|_| random.choose_multiple(&names, 2).try_into().unwrap());
        board = Board::from_edges("random", &names, &Vec::<[&String; 2]>::from_iter(edges)).unwrap();
    }
    let any_hole = |random: &mut Rng| Position::from(Hole::new(random.usize(..board.hole_count())));
    let mut start = any_hole(random);
    for _ in 0..9 {
        let undone = random.choice(Vec::from_iter(board.legal_jumps(board.complement(start))));
        start = undone.map_or(start, |jump| start ^ jump.mask());
    }
    start = if board.hole_count() <= 16 && random.bool() { board.complement(any_hole(random)) } else { start };
    let game = play(&board, start);
    let reached = *random.choice(game.keys()).unwrap();
    let goals = [Goal::Any, Goal::PegsLeft(random.u32(2..5)), Goal::Pattern(reached), Goal::Pattern(any_hole(random))];
    let mut pairs = vec![[0, 1].map(|more| Statement::Reachable((game.len() + more).to_string()))];
    for goal in goals {
        let ends = game.iter().filter(|it| goal.is_met(*it.0) && it.0.len() == goal.pegs().min(start.len()));
        let ways: u128 = ends.clone().map(|it| it.1.0).sum();
        let solutions = |more: u128| Statement::Solutions(goal, (ways + more).to_string());
        match ends.flat_map(|it| it.1.1.values()).min() {
            None => pairs.push([Statement::Impossible(goal), solutions(1)]),
            Some(&moves) => pairs.extend([
                [solutions(0), solutions(1 << 64)],
                [Statement::AtLeast(goal, moves), Statement::AtLeast(goal, moves + 1)],
                [Statement::AtLeast(goal, 0), Statement::Impossible(goal)],
            ]),
        }
    }
    pairs.into_iter().map(|pair| pair.map(|statement| Claim { board: board.clone(), start, statement })).collect()
}

/// Weights that are no pagoda, pagodas with any window, and any sets as regions. Each would prune well if it were believed.
struct Liar;

impl Advice for Liar {
    fn separate(&self, board: &Board, position: Position, goals: &[Position]) -> Option<Suggestion> {
        let mut random = Rng::with_seed(position.bits() as u64);
        let is_pagoda = random.bool();
        let weights =
            board.holes().map(|hole| if is_pagoda { random.i64(2..=4) } else { goals[0].contains(hole).into() });
        let weights = weights.collect();
        let window = Position::from_bits(random.u128(..) & random.u128(..) & ((1 << random.u32(..40)) - 1));
        Some(Suggestion { weights, window })
    }

    fn regions(&self, board: &Board, start: Position, _: Goal) -> Vec<Vec<Position>> {
        let singles = Vec::from_iter(start.holes().map(Position::from));
        let corners = singles.iter().copied().filter(|&it| board.jumps().iter().all(|jump| it != jump.over.into()));
        let corners = Vec::from_iter(corners);
        vec![corners.repeat(2), corners, singles, vec![Position::EMPTY; 50], vec![board.full(); 50]]
    }
}

fn assert_judged(pairs: &[[Claim; 2]], advice: &dyn Advice) {
    // Alone, a claim gets a search of its own. Together, many get a dense pass.
    let together = check(pairs.as_flattened(), Prime::random(), advice, &LIMITS);
    let alone = pairs.as_flattened().chunks(1).flat_map(|claim| check(claim, Prime::random(), advice, &LIMITS));
    for outcomes in [together, alone.collect()] {
        for (claims, outcomes) in pairs.iter().zip(outcomes.chunks(2)) {
            assert!(matches!(outcomes, [Outcome::Holds, Outcome::Fails(_)]), "{outcomes:?} for {claims:?}");
        }
    }
}

#[test]
fn true_claims_hold_and_false_ones_fail_whatever_the_advice() {
    for seed in 0..120 {
        assert_judged(&claims(&mut Rng::with_seed(seed)), if seed % 2 == 0 { &NoAdvice } else { &Liar });
    }
}

/// Only a large level gets advice on its positions, and only a board that is too large for a dense pass gets that far.
#[test]
fn false_pagodas_and_windows_hide_no_solution() {
    let board = Board::named("8x7").unwrap();
    for seed in 0..3 {
        let (mut random, end) = (Rng::with_seed(seed), board.holes_named("d4").unwrap());
        let undo = |pegs: Position, _| {
            pegs ^ random.choice(Vec::from_iter(board.legal_jumps(board.complement(pegs)))).unwrap().mask()
        };
        let (start, statement) = ((0..19).fold(end, undo), Statement::Impossible(Goal::Pattern(end)));
        let asked = &std::sync::atomic::AtomicBool::new(false);
        let outcomes =
            check(&[Claim { board: board.clone(), start, statement }], Prime::random(), &Heard(asked), &LIMITS);
        assert!(
            matches!(outcomes[..], [Outcome::Fails(_)]) && asked.load(std::sync::atomic::Ordering::Relaxed),
            "seed {seed}"
        );
    }
}

/// A [`Liar`] that notes whether it was asked.
struct Heard<'a>(&'a std::sync::atomic::AtomicBool);

impl Advice for Heard<'_> {
    fn separate(&self, board: &Board, position: Position, goals: &[Position]) -> Option<Suggestion> {
        self.0.store(true, std::sync::atomic::Ordering::Relaxed);
        Liar.separate(board, position, goals)
    }

    fn regions(&self, _: &Board, _: Position, _: Goal) -> Vec<Vec<Position>> {
        Vec::new()
    }
}

#[test]
fn a_limit_settles_nothing() {
    let board = Board::named("english").unwrap();
    let start = board.complement(board.holes_named("d4").unwrap());
    let claims = [Claim { board, start, statement: Statement::Reachable("1".to_owned()) }];
    let outcome = |limits| check(&claims, Prime::random(), &NoAdvice, &limits);
    assert_eq!(outcome(Limits { memory: 1 << 20, ..LIMITS }), [Outcome::TooLarge]);
    assert_eq!(outcome(Limits { may_go_on: &|| false, ..LIMITS }), [Outcome::NotReached]);
}
