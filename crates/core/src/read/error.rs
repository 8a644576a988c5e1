//! Why input cannot be read, and how much of it is.

use std::fmt;

use crate::{board::BoardError, game::MAX_HOLES};

/// The longest input that is read. Callers need not fetch more than one byte past it.
pub const MAX_INPUT_BYTES: usize = 16 << 20;
/// The most levels in one file.
pub const MAX_LEVELS: usize = 300_000;
/// How deeply brackets may nest.
pub const MAX_NESTING: usize = 32;
/// The most rows, and the most bytes or cells in a row, that one level may be written with.
pub const MAX_SIDE: usize = 1024;
/// The most cells that one level may be written with, counting those that are not holes.
pub const MAX_CELLS: usize = 32 * MAX_SIDE;
/// The longest line of a picture or a list of moves, and the most lines in a row that hold neither.
pub const MAX_TEXT: usize = 100_000;

pub type Result<T, E = ReadError> = std::result::Result<T, E>;

/// Why input cannot be read. Its text gives the line, the cause and the fix, and is safe to print on a terminal.
/// It spans several lines when it draws the readings to choose from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError {
    line: Option<usize>,
    cause: Box<Cause>,
    choices: Vec<Remedy>,
}

/// A way out of an error: the options to set, with their values, and what comes of that.
pub type Remedy = (Vec<(&'static str, String)>, String);

impl ReadError {
    /// The line at fault, from 1, if there is one.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Whether the input is sound but has several readings, among which an option must choose.
    pub fn is_ambiguous(&self) -> bool {
        matches!(*self.cause, Cause::Ambiguous | Cause::AmbiguousMoves)
    }

    /// The message in a program's own terms. `spell` writes each option that it advises, given the option's name in
    /// [`Options`](crate::read::Options) or [`GameOptions`](crate::read::GameOptions), and its value.
    pub fn explain(&self, spell: impl Fn(&str, &str) -> String) -> String {
        let choices = self.choices.iter().map(|(options, outcome)| {
            let options: Vec<_> = options.iter().map(|(name, value)| spell(name, value)).collect();
            format!("{}{}{outcome}", if *self.cause == Cause::Ambiguous { "\n\n" } else { "; " }, options.join(" "))
        });
        let line = self.line.map_or(String::new(), |line| format!("line {line}: "));
        format!("{line}{}{}", self.cause, String::from_iter(choices))
    }

    pub(crate) fn offer_picture(self) -> Self {
        self.offer(vec![("grid", "square".into())], " reads it as a picture")
    }

    pub(crate) fn offer(mut self, options: Vec<(&'static str, String)>, outcome: &str) -> Self {
        self.choices.push((options, outcome.to_owned()));
        self
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.explain(|name, value| format!("the option `{name}: {value}`")))
    }
}

impl std::error::Error for ReadError {}

impl<C: Into<Cause>> From<C> for ReadError {
    fn from(cause: C) -> Self {
        Self { line: None, cause: Box::new(cause.into()), choices: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("the input has over {0} {1}, which is the most that is read; check that it is the right file, or split it")]
    Over(usize, &'static str),
    #[error("this is too large for a board, which has at most {MAX_HOLES} holes and 26 columns; use a smaller one")]
    TooLarge,
    #[error("the input is binary, or UTF-16 without a byte-order mark; save it as text in UTF-8")]
    Binary,
    #[error(
        "{0}; draw the board with `o` for a peg and `.` for an empty hole, give a grid of numbers, or list a graph's edges"
    )]
    NoPosition(&'static str),
    #[error("the input holds {0} positions, not one; a blank line starts another, so draw a row without holes as `#`s")]
    Several(usize),
    #[error("{0} shows that the text was garbled by a wrong character encoding; copy it again, and save it as UTF-8")]
    Garbled(String),
    #[error("{symbol} is not a peg, an empty hole or no hole in a picture that also has {others}")]
    Stray { symbol: String, others: String },
    #[error("{0} is a spreadsheet's error; put the missing value in its place")]
    CellError(&'static str),
    #[error("this row has {found} cells where {expected} were expected; make the rows equally long, `#` for no hole")]
    Uneven { found: usize, expected: usize },
    #[error("this row does not line up with the others; correct its spaces, or draw the cells without spaces between")]
    Crooked,
    #[error("`{0}` cannot be a cell; draw each cell with one character, such as `o` for a peg and `.` for a hole")]
    BracketCell(&'static str),
    #[error("brackets mark a cell here; draw it with a symbol of its own")]
    Marked,
    #[error("the rows are indented with tabs of unknown width; use spaces")]
    Tabs,
    #[error("the rows cannot be centred on a grid; indent them, and leave `align` out of the legend")]
    NoCentre,
    #[error("the header says {0} by {1}, but {2} rows follow; correct the header or the rows")]
    WrongSize(usize, usize, usize),
    #[error("this line mixes text into the picture; remove the text, or set it apart with a blank line")]
    TextInPicture,
    #[error("this Pegs ID has {found} cells where its size needs {expected}, each P, H or O; copy it again")]
    BadId { found: usize, expected: usize },
    #[error("this is a Pegs random seed, which does not hold the position; copy the game ID (Game, Specific) instead")]
    Seed,
    #[error("{0} is missing or wrong for a saved game of Pegs; save the game again")]
    BadSave(&'static str),
    #[error("the `{0}` here {1}; check the brackets, and that the file is not cut short")]
    Unmatched(String, &'static str),
    #[error("this item is not a row like the others; check its brackets and quotes")]
    NotARow,
    #[error("this level has no board; give it a \"board\" that is a list of rows")]
    NoBoard,
    #[error("{0:?} gives holes or pegs apart from the board; draw them all in one grid, or list them all by name")]
    Apart(String),
    #[error("the peg target {0:?} is not a whole number from 1 to {MAX_HOLES}; correct or remove it")]
    BadTarget(String),
    #[error("{0:?} is not a hole of this level; name holes by column letter and row number, each once")]
    BadHole(String),
    #[error("{0:?} is not part of a legend; write peg=C,empty=C,none=C with a different symbol for each C")]
    BadLegend(String),
    #[error("the position can be read in more than one way; choose the option above the right one (o is a peg)")]
    Ambiguous,
    #[error("the moves can be read in two ways, so choose one")]
    AmbiguousMoves,
    #[error("{0:?} is not part of a move; write moves as `d2-d4`, `5-17` or `1 3 3 3`, and start a comment with `#`")]
    NotAMove(String),
    #[error("a move lacks one of its ends; write both, as `d2-d4`, `5-17` or `1 3 3 3`")]
    HalfMove,
    #[error("these holes could be one move or several; join the holes of each move with `-`")]
    Unjoined,
    #[error(
        "these holes make no jump; join a move's holes with `-`, head a table's columns `from` and `to`, and remove any picture in digits"
    )]
    NoJump,
    #[error("the jump {0} does not pass over {1}; correct one of the three holes")]
    WrongOver(String, String),
    #[error("the board has no hole at row {row}, column {column}; both are counted from {first}")]
    NoSuchCell { row: u32, column: u32, first: u32 },
    #[error("the moves are not in the notation that was named; name the right one, or none")]
    WrongNotation,
    #[error("no moves were found; write them as `d2-d4`, `5-17` or `1 3 3 3`")]
    NoMoves,
    #[error("the list is far longer than any game, which has under {MAX_HOLES} jumps; give one game")]
    TooManyMoves,
    #[error("the file has no graph; give one a line, in graph6 or sparse6")]
    NoGraph,
    #[error("no edges were found; write an edge list (`0 1`), an adjacency list (`1: 2 3`) or a matrix of 0s and 1s")]
    NoEdges,
    #[error("{0:?} {1}")]
    GraphRow(String, &'static str),
    #[error("this may be the edges or the adjacency matrix of a graph, or a picture")]
    MaybeGraph,
    #[error(
        "this is a graph in {0}, which is not read; convert it to graph6, as NetworkX does with `nx.write_graph6(nx.Graph(nx.{1}(FILE)), \"out.g6\")`"
    )]
    OtherFormat(&'static str, &'static str),
    #[error("this is graph6 within other text; give the codes alone, a graph a line")]
    QuotedGraph6,
    #[error("this is a graph in {0}, which is not read; keep only the two holes of each edge, an edge a line")]
    OtherList(&'static str),
    #[error(
        "{0:?} gives the board layers, or sides that wrap, but a grid is flat; list the board's \"lines\" of three holes, or remove that"
    )]
    OtherRules(String),
    #[error("this level has both edges and lines, or either twice; keep one of them")]
    EdgesAndLines,
    #[error(
        "{0:?} is not an edge of two holes or a line of three; write [\"a\", \"b\"] in edges and [\"a\", \"b\", \"c\"] in lines"
    )]
    BadJoin(String),
    #[error("{0:?} does not name holes; list them as strings or numbers, such as [\"a\", \"b\"]")]
    NotNames(String),
    #[error("the graph is directed, but pegs jump both ways along an edge; remove \"directed\" if that is meant")]
    Directed,
    #[error("this board lists its own jumps, so it is on no grid; leave the grid out")]
    GridOfListed,
    #[error("this board is on no lattice, so it has no coordinates; write its moves with names or numbers")]
    NoCoordinates,
    #[error("a move lacks one of its ends; write it as `from-to` or `from-(over)-to`, with commas between moves")]
    HalfNamedMove,
    #[error("no moves were found; write them with the board's names, as `from-to` or `from-(over)-to`")]
    NoNamedMoves,
    #[error("{} can jump more than one hole; name it in brackets, as in {} or {}", .0[0], .0[1], .0[2])]
    OpenJump([String; 3]),
    #[error(transparent)]
    Board(#[from] BoardError),
}

impl Cause {
    pub const TOO_MANY_LEVELS: Self = Self::Over(MAX_LEVELS, "levels");
    pub const TOO_MUCH_TEXT: Self = Self::Over(MAX_TEXT, "lines in a row without a position");

    pub fn maybe_graph() -> ReadError {
        ReadError::from(Self::MaybeGraph).offer(vec![("grid", "graph".into())], " reads it as a graph").offer_picture()
    }

    pub fn at(self, line: usize) -> ReadError {
        ReadError { line: Some(line), ..self.into() }
    }
}

/// Refuses a comment that is what a spreadsheet has in place of a value, since skipping it would lose a row.
pub fn refuse_cell_error(comment: &str, line: usize) -> Result<()> {
    let errors = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!"];
    let found = errors.into_iter().find(|error| comment.starts_with(error));
    found.map_or(Ok(()), |error| Err(Cause::CellError(error).at(line)))
}

/// The start of a user's text, short enough for a message.
pub fn excerpt(text: &str) -> String {
    text.trim().chars().take(60).collect()
}
