//! `pegsol boards`: the built-in boards and puzzles.

use anyhow::Result;
use pegsol_analyzer::BoardInfo;
use pegsol_core::Builtin;
use serde_json::json;

use crate::terminal::{output::Format, table::Columns, text::counted};

/// List the built-in boards and puzzles
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol boards
  pegsol boards --format json")]
pub struct Args {
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

pub fn run(args: Args) -> Result<()> {
    let builtins = Builtin::all();
    let listed = |builtin: &Builtin| {
        let mut entry = json!(BoardInfo::from(&builtin.board));
        entry["aliases"] = json!(builtin.aliases);
        entry["puzzle"] = json!(builtin.is_puzzle);
        entry["pegs"] = json!(builtin.start.map(|start| builtin.board.hole_names(start)));
        entry
    };
    let listing =
        json!({"format": "pegsol-boards", "version": 1, "boards": Vec::from_iter(builtins.iter().map(listed))});
    args.format.print(&listing, |_| table(&builtins))?;
    Ok(())
}

fn table(builtins: &[Builtin]) -> String {
    let row = |Builtin { board, aliases, start, is_puzzle, .. }: &Builtin| {
        let start = match *start {
            Some(pegs) if *is_puzzle => format!("puzzle of {}", counted(pegs.len(), "peg")),
            Some(pegs) => format!("{} empty", board.hole_names(board.complement(pegs)).join(" ")),
            None => "give --vacant".to_owned(),
        };
        vec![
            board.name().to_owned(),
            board.hole_count().to_string(),
            board.grid().to_string(),
            start,
            aliases.join(" "),
        ]
    };
    let columns = Columns::default().left("name", 0).right("holes", 0).left("grid", 0).left("start", 0).left("also", 0);
    columns.table(&builtins.iter().map(row).collect::<Vec<_>>())
        + "\nAny WxH, such as 5x7, is a rectangle. A family takes the holes along a side: triangle:8, rhombus:6,\n\
           hexagon:4, diamond:5. cross:3,2,3,2 has arms of those lengths, clockwise from the top.\n\
           path:7 and cycle:8 are graphs. `pegsol show NAME` draws a board.\n"
}
