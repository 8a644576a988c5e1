//! `pegsol show`: a position as it was read.

use anyhow::Result;
use pegsol_report::Figure;

use crate::{
    args::setup::{Setup, StartFlags},
    exit::Exit,
    terminal::output::{self, Format, Pipe},
    views::{json::JsonResult, picture},
};

const FORMAT: &str = "pegsol-position";

/// Show how a board, position or level pack is read
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol show french
  pegsol show board.txt --legend peg=x,empty=o,none=-
  pegsol show levels.json --format json
  pegsol show triangle15 --vacant b3 --format svg > start.svg")]
pub struct Args {
    #[command(flatten)]
    start: StartFlags,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: ShowFormat,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
enum ShowFormat {
    #[default]
    Table,
    Json,
    Svg,
    Tikz,
}

pub fn run(args: Args) -> Result<Exit> {
    let source = args.start.open()?;
    let setup = |entry| args.start.setup(entry, |board| Ok(board.full()));
    let draw = |write: fn(&Figure<'_>) -> String| {
        let Setup { board, pegs, .. } = setup(args.start.source.entry(&source)?)?;
        output::print(&write(&Figure::position(&board, pegs))).map(|_| Exit::Done)
    };
    let format = match args.format {
        ShowFormat::Table => Format::Table,
        ShowFormat::Json => Format::Json,
        ShowFormat::Svg => return draw(|figure| figure.to_svg()),
        ShowFormat::Tikz => return draw(|figure| figure.to_tikz()),
    };
    let Some(entries) = args.start.source.pack(&source)? else {
        let setup = setup(args.start.source.entry(&source)?)?;
        format.print(&JsonResult::of_setup(FORMAT, &setup), |_| page(&setup))?;
        return Ok(Exit::Done);
    };

    let mut exit = Exit::Done;
    for entry in entries {
        let (number, name) = (entry.number, entry.name.clone());
        let pipe = match setup(entry) {
            Ok(setup) => {
                let mut result = JsonResult::of_setup(FORMAT, &setup);
                result.level = Some(number);
                format.print(&result, |_| format!("Level {number}, {}\n", page(&setup)))?
            }
            Err(error) => {
                exit = Exit::Error;
                output::error(&format!("{}, level {number}: {error:#}", source.label()));
                format.print(&JsonResult::failed(FORMAT, number, name, &error), |_| String::new())?
            }
        };
        if pipe == Pipe::Closed {
            break;
        }
    }
    Ok(exit)
}

fn page(setup: &Setup) -> String {
    picture::setup(setup) + &picture::joins(&setup.board)
}
