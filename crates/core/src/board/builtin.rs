//! The boards and puzzles that have names.

use super::{Board, BoardError, Grid, family};
use crate::game::{Hole, MAX_HOLES, Position};

/// A name, other names, the grid, and each row's first and last column.
type Outline = (&'static str, &'static [&'static str], Grid, &'static str);

const OUTLINES: [Outline; 6] = [
    ("english", &[], Grid::Square, "ce ce ag ag ag ce ce"),
    ("french", &["european"], Grid::Square, "ce bf ag ag ag bf ce"),
    ("wiegleb", &["german"], Grid::Square, "df df df ai ai ai df df df"),
    ("diamond41", &[], Grid::Square, "ee df cg bh ai bh cg df ee"),
    ("asymmetric", &[], Grid::Square, "ce ce ce ah ah ah ce ce"),
    ("hexagon37", &[], Grid::Triangular, "ad ae af ag bg cg dg"),
];

/// The classic puzzles on the English board.
const PUZZLES: [(&str, &str); 6] = [
    ("cross", "d2 c3 d3 e3 d4 d5"),
    ("plus", "d2 d3 b4 c4 d4 e4 f4 d5 d6"),
    ("fireplace", "c1 d1 e1 c2 d2 e2 c3 d3 e3 c4 e4"),
    ("pyramid", "d2 c3 d3 e3 b4 c4 d4 e4 f4 a5 b5 c5 d5 e5 f5 g5"),
    ("arrow", "d1 c2 d2 e2 b3 c3 d3 e3 f3 d4 d5 c6 d6 e6 c7 d7 e7"),
    ("diamond", "d1 c2 d2 e2 b3 c3 d3 e3 f3 a4 b4 c4 e4 f4 g4 b5 c5 d5 e5 f5 c6 d6 e6 d7"),
];

const TRIANGLE_SIDES: std::ops::RangeInclusive<i32> = 4..=15;

/// A built-in board or puzzle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Builtin {
    /// The board, under its main name.
    pub board: Board,
    /// Other names for it.
    pub aliases: &'static [&'static str],
    /// The usual start: a puzzle's pegs, else all but the apex or centre, if the board has one.
    pub start: Option<Position>,
    /// Whether this is a puzzle on the English board.
    pub is_puzzle: bool,
}

impl Builtin {
    /// The built-in with this name, in any letter case. Any `WxH` is a rectangle, and `triangle:8`, `rhombus:6`,
    /// `hexagon:4`, `diamond:5` and `cross:3,2,3,2` are boards of families.
    pub fn named(name: &str) -> Result<Self, BoardError> {
        let lower = name.to_ascii_lowercase();
        let whole = |board: Board, aliases, vacant: Option<Hole>| {
            let start = vacant.map(|hole| board.complement(hole.into()));
            Ok(Self { board, aliases, start, is_puzzle: false })
        };
        if let Some(&(name, aliases, grid, rows)) = OUTLINES.iter().find(|o| o.0 == lower || o.1.contains(&&*lower)) {
            let row =
                |(ends, r): (&str, i32)| (ends.as_bytes()[0]..=ends.as_bytes()[1]).map(move |c| (r, i32::from(c)));
            let board = Board::new(name, grid, rows.split(' ').zip(0..).flat_map(row))?;
            whole(board.clone(), aliases, board.centre())
        } else if let Some((name, pegs)) = PUZZLES.iter().find(|puzzle| puzzle.0 == lower) {
            let board = Board::named("english")?.renamed(name);
            Ok(Self { start: Some(board.holes_named(pegs)?), board, aliases: &[], is_puzzle: true })
        } else if let Some(side) = TRIANGLE_SIDES.into_iter().find(|&side| triangle_name(side) == lower) {
            Self::named(&format!("triangle:{side}")).map(|it| Self { board: it.board.renamed(&lower), ..it })
        } else if let Some(board) = family::member(&lower).transpose()? {
            let vacant = if lower.starts_with("triangle") { Some(Hole::new(0)) } else { board.centre() };
            whole(board, &[], vacant)
        } else if let Some((width, height)) = rectangle_size(&lower) {
            let holes = width.saturating_mul(height);
            if holes > MAX_HOLES {
                return Err(BoardError::TooManyHoles(holes));
            }
            let cells = (0..holes).map(|i| ((i / width) as i32, (i % width) as i32));
            let board = Board::new(&lower, Grid::Square, cells)?;
            whole(board.clone(), &[], board.centre())
        } else {
            Err(BoardError::UnknownBoard(name.to_owned()))
        }
    }

    /// The board of a family that an unknown name probably means, as `triangle8` means `triangle:8`.
    pub fn meant_by(name: &str) -> Option<String> {
        family::meant_by(&name.to_ascii_lowercase())
    }

    /// Every built-in board, with `6x6` standing for the rectangles, then the puzzles.
    pub fn all() -> Vec<Self> {
        let names = (OUTLINES.iter().map(|outline| outline.0.to_owned()))
            .chain(TRIANGLE_SIDES.map(triangle_name))
            .chain(["6x6".to_owned()])
            .chain(PUZZLES.iter().map(|puzzle| puzzle.0.to_owned()));
        names.map(|name| Self::named(&name).expect("built-in boards are valid")).collect()
    }
}

impl Board {
    /// The built-in board with this name; see [`Builtin::named`].
    pub fn named(name: &str) -> Result<Self, BoardError> {
        Builtin::named(name).map(|builtin| builtin.board)
    }
}

fn triangle_name(side: i32) -> String {
    format!("triangle{}", side * (side + 1) / 2)
}

fn rectangle_size(name: &str) -> Option<(usize, usize)> {
    let (width, height) = name.split_once('x')?;
    Some((width.parse().ok()?, height.parse().ok()?))
}
