//! Random positions, written in each style, read back as themselves or are offered as a choice.

use fastrand::Rng;
use pegsol_core::{Board, Grid, Hole, Position, draw};

use super::*;

/// Symbols for a peg, an empty hole and no hole.
type Symbols = [&'static str; 3];

/// What goes before the rows, before a row, between cells, after a row and after the rows.
type Wrapping = [&'static str; 5];

pub const CHARACTERS: [Symbols; 9] = [
    ["o", ".", "#"],
    ["o", ".", " "],
    ["X", "O", " "],
    ["*", "-", " "],
    ["●", "○", "."],
    ["X", "0", "-"],
    ["1", "0", "2"],
    ["P", "H", "O"],
    ["🔴", "⚪", "⬛"],
];
pub const PICTURES: [Wrapping; 8] = [
    ["", "", "", "\n", ""],
    ["", "  ", " ", " \r\n", "\n"],
    ["Puzzle of the day\n\n```\n", "", "  ", "\n", "```\n"],
    ["", "> ", "", "\n", ""],
    ["┌──┐\n", "│ ", " ", " │\n", "└──┘"],
    ["board = [\n", "    \"", "", "\",\n", "]"],
    ["char b[9][9] = {\n", "{'", "', '", "'},\n", "};"],
    ["", "", "\t", "\n", ""],
];
pub const VALUES: [Symbols; 5] =
    [["1", "0", "-1"], ["1", "0", "2"], ["true", "false", "null"], ["PEG", "EMPTY", "WALL"], ["1.0", "0.0", "-1.0"]];
pub const TABLES: [Wrapping; 6] = [
    ["", "", ",", "\n", ""],
    ["", "\"", "\";\"", "\"\r\n", ""],
    ["", "", " ", "\n", ""],
    ["", "| ", " | ", " |\n", ""],
    ["{\"name\": \"Test\", \"board\": [", "[", ",", "],", "]}"],
    ["int[][] b = {\n", "  {", ", ", "}, // a row\n", "};"],
];
/// Symbols whose meaning the reader may have to ask for.
const DOUBTFUL: [Symbols; 5] = [["2", "1", "0"], ["1", "2", "0"], ["o", "x", "#"], [".", "-", "x"], ["⚪", "⚫", "🟫"]];

pub fn write(board: &Board, pegs: Position, [peg, empty, none]: Symbols, wrapping: Wrapping) -> String {
    write_with(board, |hole| if pegs.contains(hole) { peg } else { empty }, none, wrapping)
}

pub fn write_with<'a>(board: &Board, symbol: impl Fn(Hole) -> &'a str, none: &'a str, wrapping: Wrapping) -> String {
    let [head, open, between, close, tail] = wrapping;
    let cells = || board.holes().map(|hole| board.cell(hole));
    let (rows, columns) = (cells().map(|cell| cell.0).max().unwrap(), cells().map(|cell| cell.1).max().unwrap());
    let symbol = |cell| board.hole_at(cell).map_or(none, &symbol);
    let row = |r| format!("{open}{}{close}", (0..=columns).map(|c| symbol((r, c))).collect::<Vec<_>>().join(between));
    format!("{head}{}{tail}", (0..=rows).map(row).collect::<String>())
}

/// At least two pegs and two empty holes.
pub fn position(board: &Board, rng: &mut Rng) -> Position {
    let count = rng.usize(2..=board.hole_count() - 2);
    rng.choose_multiple(board.holes(), count).into_iter().collect()
}

fn random_board(grid: Grid, rng: &mut Rng) -> Board {
    let (rows, columns, density) = (rng.i32(1..12), rng.i32(1..12), rng.f32());
    let cells: Vec<_> =
        (0..rows * columns).filter(|_| rng.f32() < density).map(|at| (at / columns, at % columns)).collect();
    Board::new("test", grid, cells)
        .ok()
        .filter(|board| board.hole_count() >= 4)
        .unwrap_or_else(|| random_board(grid, rng))
}

fn check(text: &str, words: &str, board: &Board, pegs: Position, may_ask: bool) {
    let is_right = |reading: &Reading| reading.board == *board && reading.pegs == pegs;
    match read(text, words) {
        Ok(reading) => assert!(is_right(&reading), "misread as {reading}:\n{text}"),
        Err(error) => assert!(may_ask && offered(text, words, &error).iter().any(is_right), "{error}:\n{text}"),
    }
}

#[test]
fn classic_boards_in_each_style() {
    let mut rng = Rng::with_seed(1);
    for name in ["english", "french", "wiegleb", "diamond41", "asymmetric", "6x6", "8x5"].repeat(3) {
        let board = Board::named(name).unwrap();
        let mut run = |symbols: &[Symbols], wrappings: &[Wrapping], may_ask| {
            for (&symbols, &wrapping) in
                symbols.iter().flat_map(|symbols| wrappings.iter().map(move |wrapping| (symbols, wrapping)))
            {
                let pegs = position(&board, &mut rng);
                check(&write(&board, pegs, symbols, wrapping), "", &board, pegs, may_ask);
            }
        };
        run(&CHARACTERS, &PICTURES, false);
        run(&VALUES, &TABLES, false);
        run(&DOUBTFUL, &PICTURES, true);
    }
}

#[test]
fn native_pictures_and_drawings_of_any_shape() {
    let mut rng = Rng::with_seed(2);
    for grid in [Grid::Square, Grid::Diagonal, Grid::Triangular].repeat(500) {
        let board = random_board(grid, &mut rng);
        let pegs = position(&board, &mut rng);
        let words = if grid == Grid::Square { String::new() } else { format!("--grid {grid}") };
        check(&write(&board, pegs, CHARACTERS[0], PICTURES[0]), &words, &board, pegs, false);
        let drawing = draw(&board, |hole| if pegs.contains(hole) { 'o' } else { '.' });
        check(&drawing, if grid == Grid::Diagonal { &words } else { "" }, &board, pegs, false);
    }
}

#[test]
fn any_shape_with_its_legend_given() {
    let mut rng = Rng::with_seed(3);
    for symbols @ [peg, empty, none] in DOUBTFUL.repeat(100) {
        let board = random_board(Grid::Square, &mut rng);
        let pegs = position(&board, &mut rng);
        let words = format!("--grid square --legend peg={peg},empty={empty},none={none}");
        check(&write(&board, pegs, symbols, PICTURES[rng.usize(..2)]), &words, &board, pegs, false);
    }
}

#[test]
fn staggered_triangles_and_hexagons() {
    let mut rng = Rng::with_seed(4);
    for name in ["triangle10", "triangle15", "triangle28", "triangle120", "hexagon37"].repeat(5) {
        let board = Board::named(name).unwrap();
        for [peg, empty, _] in CHARACTERS {
            let (pegs, half) = (position(&board, &mut rng), rng.i32(1..3));
            let mut rows = vec![vec![" "; 100]; 15];
            for hole in board.holes() {
                let (r, c) = board.cell(hole);
                rows[r as usize][((2 * c - r + 15) * half) as usize] = if pegs.contains(hole) { peg } else { empty };
            }
            check(&rows.iter().map(|row| row.concat() + "\n").collect::<String>(), "", &board, pegs, false);
        }
    }
}

#[test]
fn drawings_align_wide_and_coloured_marks() {
    let board = Board::named("triangle10").unwrap();
    let picture = draw(&board, |hole| format!("\x1b[1m{}\x1b[0m", hole.index() + 1))
        .replace("\x1b[1m", "")
        .replace("\x1b[0m", "");
    let rows = [
        "1            1",
        "2          2   3",
        "3        4   5   6",
        "4      7   8   9  10",
        "     /   /   /   /",
        "   a   b   c   d",
    ];
    assert_eq!(picture.lines().collect::<Vec<_>>(), rows);
}
