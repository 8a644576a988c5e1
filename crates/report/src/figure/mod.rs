//! Figures for a paper: a position, or a solution as rows of small boards.
//!
//! `panel` decides which moves share a board, `layout` turns the boards into the plain shapes of
//! `shape`, and `svg` and `tikz` write those shapes, so that both formats show the same picture.

mod layout;
mod panel;
mod shape;
mod svg;
mod tikz;

use pegsol_core::{Board, CountFrom, Notation, Position, Solution};

use self::{layout::Naming, panel::Panel, shape::Drawing};
use crate::{
    error::Error,
    text::{counted, printable},
};

/// A position or a solution, drawn in black, white and grey.
///
/// ```
/// use pegsol_core::{Board, Solution};
/// use pegsol_report::Figure;
///
/// let board = Board::named("english")?;
/// let cross = board.holes_named("d2 c3 d3 e3 d4 d5")?;
/// let solution = Solution::from_standard(&board, "d3-f3, d5-d3, c3-e3, f3-d3, d2-d4").unwrap();
/// let figure = Figure::solution(&board, cross, &solution)?;
/// assert!(figure.to_svg().starts_with("<svg"));
/// assert!(figure.to_tikz().contains(r"\begin{tikzpicture}"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Figure<'a> {
    board: &'a Board,
    panels: Vec<Panel>,
    naming: Naming,
    /// What the figure shows, for those who cannot see it.
    summary: String,
}

impl<'a> Figure<'a> {
    /// One board with these pegs.
    pub fn position(board: &'a Board, pegs: Position) -> Self {
        let summary = counted(pegs.len() as usize, "peg");
        Self { board, panels: vec![Panel::still(pegs)], naming: Naming::default(), summary }
    }

    /// A board for each of these positions, with its caption. `None` if there are none.
    pub fn sheet(board: &'a Board, positions: impl IntoIterator<Item = (Position, String)>) -> Option<Self> {
        let panel = |(pegs, caption): (Position, String)| Panel { caption: printable(&caption), ..Panel::still(pegs) };
        let panels = Vec::from_iter(positions.into_iter().map(panel));
        let summary = counted(panels.len(), "position");
        (!panels.is_empty()).then_some(Self { board, panels, naming: Naming::default(), summary })
    }

    /// A game from `start`: boards with its moves drawn as paths, and then the position that it leaves.
    ///
    /// Fails if a jump cannot be played.
    pub fn solution(board: &'a Board, start: Position, solution: &Solution) -> Result<Self, Error> {
        let left = solution.replay(board, start)?;
        let (jumps, moves) = (solution.jumps().len(), solution.moves().count());
        let summary = format!("{} in {}", counted(jumps, "jump"), counted(moves, "move"));
        let mut panels = panel::group_moves(board, start, solution);
        panels.push(Panel::still(left));
        Ok(Self { board, panels, naming: Naming::default(), summary: summary.clone() }.caption(&summary))
    }

    /// Adds a board with these pegs after the others.
    pub(crate) fn followed_by(mut self, pegs: Position) -> Self {
        self.panels.push(Panel::still(pegs));
        self
    }

    /// Writes the moves, and labels the rows and columns, in this notation.
    pub fn notation(mut self, notation: Notation) -> Self {
        self.naming.notation = notation;
        self
    }

    /// Where the hole numbers or the coordinates of that notation begin.
    pub fn count_from(mut self, count_from: CountFrom) -> Self {
        self.naming.count_from = count_from;
        self
    }

    /// Writes `text` under the last board.
    pub fn caption(mut self, text: &str) -> Self {
        if let Some(last) = self.panels.last_mut() {
            last.caption = printable(text);
        }
        self
    }

    /// The figure as an SVG document.
    pub fn to_svg(&self) -> String {
        svg::render(&self.drawing())
    }

    /// The figure as a `tikzpicture`, for a LaTeX document that loads the package `tikz`.
    ///
    /// One that a page cannot hold legibly is a `tikzpicture` for each page.
    pub fn to_tikz(&self) -> String {
        tikz::render(&self.drawing(), self.board)
    }

    fn drawing(&self) -> Drawing {
        let title = format!("{}: {}", printable(self.board.name()), self.summary);
        layout::draw(self.board, &self.panels, self.naming, title)
    }
}
