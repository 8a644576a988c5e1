//! Measures, for people.

use console::style;
use pegsol_analyzer::{Bounds, Ending, Level, Measured, Value};
use pegsol_core::Solution;

use crate::terminal::{
    table::{Columns, paragraph},
    text,
};

/// A figure as text, or `None` if it was not asked for.
pub fn figure(value: Measured<Value>) -> Option<String> {
    match value {
        Measured::Absent => None,
        Measured::Between(Bounds { at_least, at_most: Some(at_most), .. }) => Some(format!("{at_least} to {at_most}")),
        Measured::Unknown | Measured::Between(_) => Some("unknown".to_owned()),
        Measured::Known(Value::Chance(chance)) => Some(text::odds(chance)),
        Measured::Known(value) => Some(value.to_string()),
    }
}

/// A value that is too long for a cell, as a section under `title`. `None` for a figure, or if there is nothing to show.
pub fn section(title: &str, value: Measured<Value>, write: &dyn Fn(&Solution) -> String) -> Option<String> {
    let body = match value.known()? {
        Value::Levels(levels) if !levels.is_empty() => levels_table(levels),
        Value::Endings(endings) => endings_table(endings),
        Value::Game(game) if !game.jumps().is_empty() => paragraph(&write(game)),
        _ => return None,
    };
    Some(format!("{}\n{body}", style(title).bold()))
}

fn levels_table(levels: &[Level]) -> String {
    let has_distinct = levels.iter().any(|level| level.distinct.is_some());
    let row = |level: &Level| {
        let distinct = level.distinct.as_ref().map(|distinct| distinct.grouped());
        [level.pegs.to_string(), level.positions.grouped()].into_iter().chain(distinct).collect()
    };
    let columns = Columns::default().right("pegs", 0).right("positions", 0);
    if has_distinct { columns.right("distinct", 0) } else { columns }.table(&levels.iter().map(row).collect::<Vec<_>>())
}

fn endings_table(endings: &[Ending]) -> String {
    let row =
        |row: &Ending| vec![row.pegs.to_string(), row.sequences.grouped(), row.stuck.grouped(), row.games.grouped()];
    let columns = Columns::default().right("pegs", 0).right("sequences", 0).right("stuck", 0).right("games", 0);
    columns.table(&endings.iter().map(row).collect::<Vec<_>>())
}
