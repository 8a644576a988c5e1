//! How a position is shown to people.

use console::{StyledObject, style};
use pegsol_analyzer::{BoardInfo, VerdictKind};
use pegsol_core::{Board, Grid, Position, draw};

use crate::{
    args::setup::{Puzzle, Setup},
    terminal::{
        table::paragraph,
        text::{counted, inert},
    },
};

/// The board with `o` for a peg and `.` for an empty hole. `moved` stands out where there is colour.
pub fn pegs(board: &Board, pegs: Position, moved: Position) -> String {
    draw(board, |hole| match (pegs.contains(hole), moved.contains(hole)) {
        (true, true) => style('o').bold().green(),
        (true, false) => style('o').bold(),
        (false, true) => style('.').red(),
        (false, false) => style('.').dim(),
    })
}

/// The lines that name a board and say how it was read. `more` ends the first of them.
pub fn title(board: &Board, level_name: Option<&str>, more: &str, read_as: Option<&str>) -> String {
    let name = style(inert(level_name.unwrap_or(board.name()))).bold();
    let joins = match board.grid() {
        Grid::Graph => format!("graph of {}", counted(board.edges().count(), "edge")),
        Grid::Custom => format!("custom grid of {}", counted(board.jumps().len() / 2, "line")),
        grid => format!("{grid} grid"),
    };
    let mut text = format!("{name}: {}, {joins}, {more}\n", counted(board.hole_count(), "hole"));
    if let Some(how) = read_as {
        text += &reading(how);
    }
    text
}

pub fn reading(how: &str) -> String {
    format!("Read as {}.\n", inert(how))
}

pub fn setup(setup: &Setup) -> String {
    let Setup { board, name, read_as, .. } = setup;
    let title = title(board, name.as_deref(), &counted(setup.pegs.len(), "peg"), read_as.as_deref());
    format!("{title}\n{}", pegs(board, setup.pegs, Position::EMPTY))
}

/// What joins the holes of a board that is on no lattice, which its picture does not show.
pub fn joins(board: &Board) -> String {
    let BoardInfo { lines, edges, .. } = board.into();
    let listed =
        |title: &str, joins: Vec<String>| format!("\n{}", paragraph(&format!("{title}: {}", joins.join(", "))));
    let lines = lines.map(|lines| listed("Lines", lines.iter().map(|line| line.join("-")).collect()));
    lines.or(edges.map(|edges| listed("Edges", edges.iter().map(|edge| edge.join("-")).collect()))).unwrap_or_default()
}

pub fn puzzle(puzzle: &Puzzle) -> String {
    format!("{}\n{}", setup(&puzzle.start), paragraph(&format!("Goal: {}.", puzzle.goal_text())))
}

/// `text` in the colour of `verdict`.
pub fn tinted<D>(text: D, verdict: VerdictKind) -> StyledObject<D> {
    match verdict {
        VerdictKind::Solvable => style(text).green(),
        VerdictKind::Impossible => style(text).red(),
        VerdictKind::Unknown => style(text).yellow(),
    }
}
