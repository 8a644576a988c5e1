//! The checkers for solutions and pagodas, and the notations.

use pegsol_core::{Board, Fault, Goal, Grid, Jump, Notation, Pagoda, Position, Solution};
use pegsol_core::{Hole, IllegalJump, read::read_game};

/// Ernest Bergholt's central game in 18 moves.
const BERGHOLT: &str = "d6-d4, f5-d5, e7-e5, e4-e6, e2-e4, g3-e3, d3-f3, g5-g3-e3, c5-e5, a5-c5, \
    b3-d3-f3-f5-d5-b5, c7-e7-e5-e3, c1-c3, c4-c2, e1-c1-c3, a3-a5-c5, c6-c4-c2-e2-e4-c4, b4-d4";

/// Plays jumps that need not be the board's.
fn replay<const N: usize>(board: &Board, start: Position, ends: [(Hole, Hole); N]) -> Result<Position, IllegalJump> {
    let text = ends.map(|(from, to)| format!("{}-{}", board.hole_name(from), board.hole_name(to))).join(", ");
    read_game(text.as_bytes(), board, start, Default::default()).unwrap().replay(board, start)
}

fn central_game() -> (Board, Position, Position) {
    let board = Board::named("english").unwrap();
    let centre = board.holes_named("d4").unwrap();
    (board.clone(), board.complement(centre), centre)
}

#[test]
fn a_solution_replays_forwards_backwards_and_mirrored() {
    let (board, start, centre) = central_game();
    let solution = Solution::from_standard(&board, BERGHOLT).unwrap();
    assert_eq!((solution.jumps().len(), solution.moves().count()), (31, 18));
    assert_eq!(solution.write(&board, Notation::Standard), BERGHOLT);
    for game in board.symmetries().iter().map(|symmetry| solution.mapped(symmetry)).chain([solution.reversed()]) {
        assert_eq!(game.replay(&board, start), Ok(centre));
    }
}

#[test]
fn the_three_notations_write_one_game() {
    let (board, ..) = central_game();
    let game = Solution::from_standard(&board, "d2-d4, g5-g3-e3").unwrap();
    assert_eq!(game.write(&board, Notation::Numbers), "5-17, 27-13-11");
    assert_eq!(game.write(&board, Notation::Coords), "1 3 3 3\n4 6 2 6\n2 6 2 4");
    assert_eq!(Solution::from_standard(&board, " "), Some(Solution::default()));
    for text in ["d2", "d2-d3", "d2-d4,", "a1-a3", "d2-d4-"] {
        assert_eq!(Solution::from_standard(&board, text), None, "{text}");
    }
}

#[test]
fn replay_names_the_first_illegal_jump() {
    let (board, start, _) = central_game();
    let hole = |name| board.hole(name).unwrap();
    let opening = (hole("d2"), hole("d4"));
    let faults = [
        ("b5", "d3", Fault::NotInLine),
        ("d3", "d5", Fault::NoPegToMove),
        ("d1", "d3", Fault::NoPegToCapture),
        ("d6", "d4", Fault::LandingFull),
    ];
    for (from, to, fault) in faults {
        let illegal = replay(&board, start, [opening, (hole(from), hole(to))]).unwrap_err();
        assert_eq!((illegal.number, illegal.fault, Ok(illegal.before)), (2, fault, replay(&board, start, [opening])));
    }
}

#[test]
fn replay_and_the_jump_list_agree_on_every_grid() {
    let mut random = fastrand::Rng::with_seed(1);
    for grid in [Grid::Square, Grid::Diagonal, Grid::Triangular].repeat(4) {
        let board = Board::named("french").unwrap().with_grid(grid);
        let pegs = Position::from_bits(random.u128(..)) & board.full();
        for (from, to) in board.holes().flat_map(|from| board.holes().map(move |to| (from, to))) {
            let listed = Jump::between(&board, from, to).filter(|jump| jump.is_legal(pegs));
            assert_eq!(replay(&board, pegs, [(from, to)]).ok(), listed.map(|jump| pegs ^ jump.mask()));
        }
    }
}

#[test]
fn a_pagoda_is_checked_exactly() {
    let board = Board::named("5x1").unwrap();
    let holes = |names| board.holes_named(names).unwrap();
    let pagoda = Pagoda::new(&board, vec![1, 1, 2, 3, 5]).unwrap();
    assert!(pagoda.refutes(holes("a1 b1 c1"), Goal::Pattern(holes("e1"))));
    assert!(!pagoda.refutes(holes("c1 d1"), Goal::Pattern(holes("e1"))));
    assert!(!pagoda.refutes(holes("a1"), Goal::PegsLeft(3)));
    assert_eq!([Goal::Any, Goal::PegsLeft(3)].map(|goal| pagoda.least(goal)), [1, 4]);
    assert_eq!(pagoda.mapped(&board.symmetries()[1]).weights(), [5, 3, 2, 1, 1]);
    assert_eq!(Pagoda::new(&board, vec![1, 1, 2, 3, 6]), None);
    assert_eq!(Pagoda::new(&board, vec![1; 4]), None);
    assert_eq!(Pagoda::new(&board, vec![i64::MIN; 5]), None);
    assert_eq!(Pagoda::new(&board, vec![i64::MAX; 5]).unwrap().total(board.full()), 5 * i128::from(i64::MAX));
}
