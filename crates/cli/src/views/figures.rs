//! Measures, for people.

use console::style;
use pegsol_analyzer::analysis::{Level, Measured};

use crate::terminal::table::Columns;

/// A measure as text, or `None` if it was not asked for.
pub fn shown<T>(measure: &Measured<T>, write: impl FnOnce(&T) -> String) -> Option<String> {
    (!measure.is_absent()).then(|| measure.known().map_or_else(|| "unknown".to_owned(), write))
}

/// Positions by number of pegs, if there are any.
pub fn levels(title: &str, levels: &Measured<Vec<Level>>) -> Option<String> {
    let row = |level: &Level| vec![level.pegs.to_string(), level.positions.grouped(), level.distinct.grouped()];
    let rows: Vec<_> = levels.known().filter(|levels| !levels.is_empty())?.iter().map(row).collect();
    let columns = Columns::default().right("pegs", 0).right("positions", 0).right("distinct", 0);
    Some(format!("{}\n{}", style(title).bold(), columns.table(&rows)))
}
