//! The plain shapes that a figure is made of. Lengths are SVG pixels, and y runs downward.

use crate::plane::Point;

/// The most that a page of a paper holds with its text at 5 points.
pub const PAGE: Point = (816.0, 1200.0);
/// The size of all text.
pub const FONT_SIZE: f64 = 12.0;
/// The width of a move's path, and of a disc's outline.
pub const PATH_WIDTH: f64 = 1.8;
pub const OUTLINE_WIDTH: f64 = 0.7;

pub struct Drawing {
    /// Holds a user's text.
    pub title: String,
    pub width: f64,
    /// From top to bottom. A page may end between any two.
    pub rows: Vec<Strip>,
}

/// A row of boards or a line of text, with its top left corner at (0, 0).
pub struct Strip {
    pub width: f64,
    pub height: f64,
    /// Each is drawn over those before it.
    pub shapes: Vec<Element>,
}

pub enum Element {
    /// Discs of one look, by their centres.
    Discs(Disc, Vec<Point>),
    /// The edges of a graph, or the steps of listed lines.
    Edges(Vec<[Point; 2]>),
    /// The line along which a peg moves.
    Path(Vec<Point>),
    Arrowhead([Point; 3]),
    /// One line of text, centred on the point from top to bottom.
    Text(TextRole, Point, String),
}

#[derive(Clone, Copy)]
pub enum Disc {
    Hole,
    /// A peg that moves, or any peg of a board without moves.
    Peg,
    /// A peg that does not move, pale so that paths show on it.
    IdlePeg,
}

#[derive(Clone, Copy)]
pub enum TextRole {
    /// Names a row, a column or a hole.
    Axis,
    /// The number of a move, on its peg.
    MoveNumber,
    /// Starts at its point, where the others are centred on theirs.
    Caption,
}

impl Disc {
    pub fn radius(self) -> f64 {
        match self {
            Self::Hole => 3.5,
            Self::Peg => 8.5,
            Self::IdlePeg => 7.5,
        }
    }
}

/// A length to one decimal place, which is finer than print shows.
pub fn rounded(length: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (length * 10.0).round() / 10.0 + 0.0
}
