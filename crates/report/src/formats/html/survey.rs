//! The report of a survey as one page.

use askama::Template;
use pegsol_analyzer::survey::Row;
use pegsol_core::Board;

use super::{STYLE, table::HtmlTable};
use crate::{
    formats::maps::Geometry,
    model::{survey::SurveyText, words::VERSION},
    text::grouped,
};

const SCRIPT: &str = concat!(
    include_str!("../../../templates/js/board.js"),
    include_str!("../../../templates/js/tables.js"),
    "prepareTables(document);\n",
);

/// Laying out a graph takes time in proportion to its pairs of vertices. This many take a fraction of a second, and are
/// enough for 2,000 graphs of 22 vertices, or 61 of 128.
const MOST_VERTEX_PAIRS: usize = 500_000;

#[derive(Template)]
#[template(path = "survey.html")]
struct SurveyPage {
    text: SurveyText,
    /// For the first rows of the table of boards: all, unless they have too many large graphs.
    thumbnails: Vec<String>,
}

pub fn render(mut text: SurveyText, rows: &[Row]) -> String {
    let (mut thumbnails, mut vertex_pairs) = (Vec::new(), 0);
    for row in rows.iter().filter(|row| row.figures.is_ok()) {
        let board = row.to_board();
        let vertices = board.as_ref().filter(|board| !board.grid().is_lattice()).map_or(0, Board::hole_count);
        vertex_pairs += vertices * vertices / 2;
        if vertex_pairs > MOST_VERTEX_PAIRS {
            text.boards.caption += &format!(" The first {} have pictures.", grouped(thumbnails.len()));
            break;
        }
        thumbnails.push(board.as_ref().map(thumbnail).unwrap_or_default());
    }
    SurveyPage { text, thumbnails }.to_string()
}

/// A dot for each hole and, off the lattices, a line for each edge. It has three elements whatever the board.
fn thumbnail(board: &Board) -> String {
    let geometry @ Geometry { width, height, .. } = Geometry::of(board);
    let edges = if board.grid().is_lattice() { String::new() } else { geometry.lines(board) };
    let holes = geometry.strokes(board.full(), 0.0);
    format!(r#"<svg viewBox="0 0 {width} {height}" aria-hidden="true"><path d="{edges}"/><path d="{holes}"/></svg>"#)
}
