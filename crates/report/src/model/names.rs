//! What a report calls its boards.

use pegsol_core::Grid;

use super::{checked::CheckedAnalysis, words::listed};
use crate::text::counted;

/// Tells analyses of one name apart: by grid, and then by number.
pub fn qualify(analyses: &mut [CheckedAnalysis<'_>]) {
    let all: Vec<_> = analyses.iter().map(|each| (each.board_name(), each.board.grid())).collect();
    let mut taken = Vec::new();
    for (checked, (name, grid)) in analyses.iter_mut().zip(&all) {
        let grid_differs = match &checked.builtin {
            Some(builtin) => builtin.board.grid() != *grid,
            None => all.iter().any(|(other, its_grid)| other == name && its_grid != grid),
        };
        let plain = if grid_differs { format!(" ({grid})") } else { String::new() };
        checked.qualifier.clone_from(&plain);
        for number in 2.. {
            if !taken.contains(&checked.name()) {
                break;
            }
            checked.qualifier = format!("{plain} ({number})");
        }
        taken.push(checked.name());
    }
}

pub fn report_title(analyses: &[CheckedAnalysis<'_>]) -> String {
    match analyses {
        [only] => format!("Peg solitaire: {}", title(only)),
        _ => format!("Peg solitaire: {} analyses compared", analyses.len()),
    }
}

/// Such as `the English board`.
pub fn title(checked: &CheckedAnalysis<'_>) -> String {
    let Some(builtin) = checked.builtin.as_ref().filter(|builtin| !builtin.is_puzzle) else {
        return format!("the board “{}”", checked.name());
    };
    let (name, holes) = (builtin.board.name(), checked.board.hole_count());
    let title = match name {
        "english" => "the English board".to_owned(),
        "french" => "the French board".to_owned(),
        "wiegleb" => "Wiegleb’s board".to_owned(),
        _ => match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            shape @ ("triangle" | "hexagon" | "diamond") => format!("the {holes}-hole {shape}"),
            _ => format!("the {name} board"),
        },
    };
    title + &checked.qualifier
}

pub fn description(checked: &CheckedAnalysis<'_>) -> String {
    let board = &checked.board;
    let grid = match board.grid() {
        Grid::Diagonal => "a square grid with diagonal jumps".to_owned(),
        Grid::Graph => format!("a graph of {}", counted(board.edges().count(), "edge")),
        Grid::Custom => counted(board.jumps().len() / 2, "listed line"),
        grid => format!("a {grid} grid"),
    };
    let symmetries = match board.symmetries().len() {
        _ if !board.knows_symmetries() => "too many symmetries to use".to_owned(),
        1 => "no symmetry".to_owned(),
        count => format!("{count} symmetries"),
    };
    let features = listed([counted(board.jumps().len(), "possible jump"), symmetries]);
    format!("{} on {grid}; {features}.", counted(board.hole_count(), "hole"))
}
