//! Reads graphs: `nauty` those in graph6 and sparse6, and `text` edge lists, adjacency lists and matrices.
//!
//! `rows` cuts such text into rows of names, and `listing` makes a board of rows, whether from text or from JSON.

mod listing;
pub mod nauty;
mod rows;
pub mod text;

pub use listing::{Listing, NameRow, distinct};

use super::details::Details;
use super::error::{Cause, Result};
use super::interpret::{Options, Sheet};
use crate::board::Grid;

/// Decides whether a sheet of cells is on a grid or is the matrix of a graph.
pub fn settle(sheet: Sheet, details: &Details, options: &Options) -> Result<Sheet> {
    let grid = options.grid.or(details.named_grid().unwrap_or_default());
    let is_open = grid.is_none() && options.legend.is_none() && !details.is_drawn;
    if sheet.listed.is_some() {
        return Ok(sheet);
    } else if grid == Some(Grid::Graph) {
        let rows = sheet.matrix().filter(|rows| rows.concat().iter().all(|&cell| cell < 2)).ok_or(Cause::NoEdges)?;
        let board = Listing::of_matrix(&mut rows.into_iter().map(|row| NameRow::new(0, row)).collect())
            .ok_or(Cause::NoEdges)??
            .board(&mut Vec::new())?;
        return Ok(Sheet::listed(Listing::MATRIX, board, None));
    } else if is_open && sheet.matrix().is_some() {
        return Err(Cause::maybe_graph());
    }
    details.other_rules.clone().map_or(Ok(sheet), Err)
}

/// Refuses a format of graphs that has no reader, which could otherwise pass for a picture or an edge list.
pub fn refuse_other_formats(text: &str) -> Result<()> {
    let head = text[..text.floor_char_boundary(4096)].to_lowercase();
    let starts = |marks: &[&str]| head.lines().any(|line| marks.iter().any(|it| line.trim_start().starts_with(it)));
    let opening = head.split_once('{').and_then(|(before, _)| before.trim_end().lines().last()).unwrap_or_default();
    let is_dot =
        matches!(opening.split_whitespace().next(), Some("graph" | "digraph" | "strict")) && !opening.contains('=');
    let (format, reader) = match () {
        _ if head.contains("<graphml") => ("GraphML", "read_graphml"),
        _ if head.contains("<gexf") => ("GEXF", "read_gexf"),
        _ if is_dot => ("Graphviz's DOT language", "nx_pydot.read_dot"),
        _ if starts(&["graph"]) && starts(&["node"]) && head.contains(" id ") => ("GML", "read_gml"),
        _ if starts(&["*vertices"]) => ("Pajek's format", "read_pajek"),
        _ if starts(&["leda.graph"]) => ("LEDA's format", "read_leda"),
        _ if starts(&["p edge", "p col", "p tw", "p sp"]) => ("the DIMACS format", ""),
        _ if starts(&["%%matrixmarket"]) => ("the Matrix Market format", ""),
        _ if head.starts_with('1') && head.contains("\n#\n1 ") => ("the Trivial Graph Format", ""),
        _ if nauty::is_quoted(text) => return Err(Cause::QuotedGraph6.into()),
        _ => return Ok(()),
    };
    Err(if reader.is_empty() { Cause::OtherList(format) } else { Cause::OtherFormat(format, reader) }.into())
}
