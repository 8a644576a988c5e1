//! Lists of moves.

use pegsol_core::{
    Board, Builtin, CountFrom, Notation, Solution,
    read::{Game, GameOptions, Notice, read_game},
};

use super::*;

fn jumps(text: impl AsRef<[u8]>, notation: Option<Notation>) -> Result<String, String> {
    let board = Board::named("english").unwrap();
    let ends = read_ends(text.as_ref(), &board, notation).map_err(|error| with_flags(&error))?;
    Ok(ends
        .iter()
        .map(|&(from, to)| format!("{}-{}", board.hole_name(from), board.hole_name(to)))
        .collect::<Vec<_>>()
        .join(" "))
}

#[test]
fn sample_games() {
    let play = |position: &str, moves: &str| {
        let Reading { board, pegs, .. } = read(sample(position), "").unwrap();
        let game = read_game(&sample(&format!("moves/{moves}.txt")), &board, pegs, GameOptions::default()).unwrap();
        game.replay(&board, pegs).map(|left| board.hole_names(left).join(" ")).map_err(|illegal| illegal.number)
    };
    for moves in ["a1-top-chained", "1-33-brackets", "row-col-arrows"] {
        assert_eq!(play("hash-o-dot.txt", moves), Ok("d4".into()));
    }
    assert_eq!(play("hash-o-dot.txt", "illegal"), Err(3));
    assert_eq!(play("hash-o-dot.txt", "lost-game").unwrap().split(' ').count(), 5);
    assert_eq!(play("booleans.txt", "central-coords"), Ok("d4".into()));
    assert_eq!(play("triangle-centred.txt", "triangle-1-15"), Ok("c5".into()));
}

#[test]
fn one_game_in_many_styles() {
    for text in [
        "d2-d4, f3-d3-d5",
        "D2–D4; F3→D3→D5.",
        "d2d4 f3d3 d3d5",
        "d2xd4 f3 x d3 x d5",
        "1. d2-d4 2. f3-d3-d5",
        "1) d2 to d4\n2) f3 to d3 to d5",
        "1 d2-d4\n2 f3-d3-d5",
        "Move 1: d2 -> d4 (captures d3)\nMove 2: jump from f3 over e3 to d3\nMove 3: d3 => d5",
        "# my game\n- d2-d4  // a good start\n- f3-d3-\n  d5\n",
        "```\nd2 d4\nf3 d3 d5\n```",
        "from,to\nd2,d4\nf3,d3\nd3,d5",
        "d2 d4 f3 d3 d3 d5",
        "d2 to d4 remove d3\nf3 to d3, removing e3\nd3 to d5 over d4",
        "d2 jumps d3 to d4\nThe peg at f3 jumps over e3 into d3\nd3 takes d4 and lands on d5",
        "Move peg from d2 to d4 capturing d3\nPhase two\nf3 moves to d3 (e3 removed)\nd3 goes to d5",
        "(1, 3) to (3, 3) remove (2, 3)\n(2, 5) to (2, 3) remove (2, 4)\n(2, 3) to (4, 3) remove (3, 3)",
        "d2-d3-d4, f3-e3-d3, d3-d4-d5",
        "Solved in 2 moves, leaving d5.\n\n  a b c\n1 o o .\n\nSolution: d2-d4, f3-d3-d5\n3 jumps in 2 moves",
        r#"{"format": "pegsol-solution", "pegs": ["d2"], "solution": "d2-d4, f3-d3-d5", "jumps": 3, "moves": 2}"#,
        r#"["d2-d4", "f3-d3-d5"]"#,
        r#"[{"to": "d4", "from": "d2"}, {"from": "f3", "to": "d3"}, {"from": "d3", "to": "d5"}]"#,
        "step,from,to\n1,5,17\n2,12,10\n3,10,24",
        "| # | To | Over | From | Pegs left |\n|---|---|---|---|---|\n| 1 | d4 | d3 | d2 | 31 |\n| 2 | d3 | e3 | f3 | 30 |\n| 3 | d5 | d4 | d3 | 29 |",
        "from_col;from_row;to_col;to_row\n3;1;3;3\n5;2;3;2\n3;2;3;4",
        r#"[{"from": 5, "over": 10, "to": 17}, {"src": 12, "dst": 10}, {"to": 24, "captured": 17, "from": 10}]"#,
        r#"[{"from": {"x": 3, "y": 1}, "to": {"x": 3, "y": 3}}, {"from": [2, 5], "to": [2, 3]}, {"fromRow": 2, "fromCol": 3, "toRow": 4, "toCol": 3}]"#,
        "5-17\n  101\n  101\n1110111\n1111111\n1111111\n  111\n  111\n12-10-24",
        "5-17, 12-10-24",
        "1. 5-17\n2. 12-10\n3. 10-24",
        "5 17\n12 10\n10 24",
        "(5, 17), (12, 10), (10, 24)",
        "5x17 12x10x24",
        "5 jumps over 10 to 17\n12 over 11 to 10\n10 over 17 to 24",
        "1 3 3 3\n2 5 2 3\n2 3 4 3",
        "Move 1:\n1 3 3 3\n\nMove 2:\n2 5 2 3\n2 3 4 3\n\npegs  positions  distinct\n   6          1         1",
        "1,3,3,3\n2,5,2,3\n2,3,4,3",
        "1 3 3 3, 2 5 2 3, 2 3 4 3",
        "1,3 -> 3,3; 2,5 -> 2,3 -> 4,3",
        "1: (1, 3) (3, 3)\n2: (2, 5) (2, 3)\n3: (2, 3) (4, 3)",
        "[((1, 3), (3, 3)), ((2, 5), (2, 3)), ((2, 3), (4, 3))]",
        "[[[1, 3], [3, 3]], [[2, 5], [2, 3]], [[2, 3], [4, 3]]]",
    ] {
        assert_eq!(jumps(text, None).as_deref(), Ok("d2-d4 f3-d3 d3-d5"), "{text}");
    }
}

#[test]
fn a_pair_that_is_no_jump_is_left_for_replay() {
    for text in ["d2-d5", "5-24", "5 24", "1 3 4 3", "(1, 3) -> (4, 3)"] {
        assert_eq!(jumps(text, None).as_deref(), Ok("d2-d5"), "{text}");
    }
    assert_eq!(jumps(" \n", None).as_deref(), Ok(""));
}

#[test]
fn doubt_and_damage_are_errors() {
    for (text, part) in [
        ("1 3 4 6", "--notation"),
        ("d1 d3 b3 b5", "join"),
        ("d2-d4\nf3-", "line 2: a move lacks"),
        ("d2-d4\nf3\nb4-d4", "line 2: a move lacks"),
        ("d2-d4\nf3 left", "line 2: \"left\""),
        ("d2-d4\nff-dd", "line 2"),
        ("d2-d4, f3-dd", "\"dd\""),
        ("d2-d4 f3-3", "lacks"),
        ("a1-a3", "no hole \"a1\""),
        ("5-34", "number 34"),
        ("1 3 3 3\n0 0 0 2", "line 2: the board has no hole at row 0, column 0"),
        ("1 3 3 3\n2 5 2", "line 2: a move lacks"),
        ("5 over 11 to 17", "does not pass over"),
        (r#"[{"from": "d2", "over": "c3", "to": "d4"}]"#, "does not pass over"),
        ("1,5,17\n2,12,10", "head a table's columns"),
        ("5-17\n1 1 1\n12-10", "picture"),
        ("from,to\n#DIV/0!,d4\nf3,d3", "line 2: #DIV/0! is a spreadsheet's error"),
        ("from,over,to\nd2,d3,", "line 2: a move lacks"),
        ("no idea", "no moves"),
        ("d2 to d4 remove c3", "does not pass over"),
        ("d2-d4\n(f3 jumps left)\nb4-d4", "line 2"),
        ("d2-d4\nnow play f3 as well\nb4-d4", "line 2"),
        ("d2-d4\nthen the same going left\nb4-d4", "line 2"),
        ("1. d2-d4\n2. ???\n3. b4-d4", "line 2"),
        ("d2-d4\nundo\nb4-d4", "line 2"),
        ("d2-d4\nfinally play f3 left", "line 2"),
        ("(4, 3, LEFT)", "line 1"),
        ("(4, 3, L)", "line 1"),
        ("(nothing yet)", "no moves"),
        (r#"[{"row": 1, "col": 3, "dir": "down"}, {"row": 3, "col": 3, "dir": "left"}]"#, "down"),
    ] {
        let result = jumps(text, None);
        assert!(result.as_ref().is_err_and(|message| message.contains(part)), "{text}: {result:?}");
    }
    assert_eq!(jumps("1 3 4 6", Some(Notation::Numbers)).as_deref(), Ok("c1-e1 c2-e2"));
}

#[test]
fn what_is_written_reads_back() {
    let mut rng = fastrand::Rng::with_seed(6);
    for name in ["english", "wiegleb", "triangle15", "triangle120", "hexagon37", "26x4", "3x3"].repeat(20) {
        let board = Board::named(name).unwrap();
        let solution: Solution = (0..rng.usize(1..20)).map(|_| *rng.choice(board.jumps()).unwrap()).collect();
        let written = Vec::from_iter(solution.jumps().iter().map(|jump| (jump.from, jump.to)));
        for notation in [Notation::Standard, Notation::Numbers, Notation::Coords] {
            let text = solution.write(&board, notation);
            assert_eq!(read_ends(text.as_bytes(), &board, Some(notation)), Ok(written.clone()), "{text}");
            match read_ends(text.as_bytes(), &board, None) {
                Ok(ends) => assert_eq!(ends, written, "{text}"),
                Err(error) => assert!(error.is_ambiguous() && solution.jumps().len() < 3, "{text}: {error}"),
            }
        }
    }
}

fn game(text: &str, count_from: CountFrom) -> Result<Game, ReadError> {
    let Builtin { board, start, .. } = Builtin::named("english").unwrap();
    let mut options = GameOptions::default();
    options.count_from = count_from;
    read_game(text.as_bytes(), &board, start.unwrap(), options)
}

#[test]
fn text_that_is_no_move_is_named() {
    let notices = game("My game\nd2-d4 (nice one)\nf3-d3 # or b3-d3\n", CountFrom::Usual).unwrap().notices;
    let skipped = [(1, "My game"), (2, "(nice one)"), (3, "# or b3-d3")];
    assert_eq!(notices, skipped.map(|(line, text)| Notice::Skipped(line, text.to_owned())));
    let notices =
        game(r#"{"by": "Ann", "moves": [{"from": "d2", "to": "d4", "ms": 9}]}"#, CountFrom::Usual).unwrap().notices;
    assert_eq!(notices, ["by", "ms"].map(|key| Notice::IgnoredKey(key.to_owned())));
    assert_eq!(game("Solution: 1. d2-d4 2. f3-d3", CountFrom::Usual).unwrap().notices, []);
}

#[test]
fn a_move_in_words_is_refused_wherever_it_stands() {
    for (text, line) in [
        ("First the pin in d2 hopped into the middle, d4\nf3-d3", 1),
        ("5-17\nThe twelfth peg hops over its neighbour", 2),
        ("5-17\nPin 12 skipped past 11 and ended at 10", 2),
        ("1 3 3 3\nLastly (2, 5) went across towards (2, 3)", 2),
    ] {
        assert_eq!(game(text, CountFrom::Usual).unwrap_err().line(), Some(line), "{text}");
    }
    assert_eq!(
        game("Game 3: 33 holes, 32 pegs, finish at d4\nd2-d4\nThat leaves 31 pegs", CountFrom::Usual)
            .unwrap()
            .jumps
            .len(),
        1
    );
}

#[test]
fn a_game_that_is_legal_in_the_other_counting_says_so() {
    let usual = game("5-17, 12-10", CountFrom::Usual).unwrap();
    assert_eq!(usual.notices, []);
    assert_eq!(game("4-16, 11-9", CountFrom::Zero).unwrap().jumps, usual.jumps);
    assert_eq!(game("(2,4) -> (4,4)\n(3,6) -> (3,4)", CountFrom::One).unwrap().jumps, usual.jumps);
    assert_eq!(game("4-16, 11-9", CountFrom::Usual).unwrap().notices, [Notice::OtherCounting(0)]);
    assert_eq!(game("2 4 4 4\n3 6 3 4", CountFrom::Usual).unwrap().notices, [Notice::OtherCounting(1)]);
    let error = game("4-16, 11-9, 2-10, 0-2", CountFrom::Usual).unwrap_err();
    assert!(with_flags(&error).contains("--count_from 0"), "{error}");
    assert_eq!(game("5-17, 5-17", CountFrom::Usual).unwrap().notices, []);
}

#[test]
fn holes_are_listed_and_written_by_number() {
    let board = Board::named("triangle15").unwrap();
    assert_eq!(CountFrom::Usual.holes(&board, "1, 13 b2"), board.holes_named("a1 c5 b2"));
    assert_eq!(CountFrom::Zero.holes(&board, "0,14"), board.holes_named("a1 e5"));
    assert!(CountFrom::Usual.holes(&board, "0").unwrap_err().to_string().contains("from 1 to 15"));
    let solution = Solution::from_standard(&board, "a3-a1").unwrap();
    assert_eq!(solution.write_counting(&board, Notation::Numbers, CountFrom::Zero), "3-0");
    assert_eq!(solution.write_counting(&board, Notation::Coords, CountFrom::One), "3 1 1 1");
}
