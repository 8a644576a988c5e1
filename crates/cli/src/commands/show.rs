//! `pegsol show`: a position as it was read.

use anyhow::Result;

use crate::{
    args::setup::{Head, StartFlags},
    exit::Exit,
    terminal::output::{self, Format, Pipe},
    views::picture,
};

const FORMAT: &str = "pegsol-position";

/// Show how a board, position or level pack is read
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol show french
  pegsol show board.txt --legend peg=x,empty=o,none=-
  pegsol show levels.json --format json")]
pub struct Args {
    #[command(flatten)]
    start: StartFlags,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

pub fn run(args: Args) -> Result<Exit> {
    let source = args.start.open()?;
    let setup = |entry| args.start.setup(entry, |board| Ok(board.full()));
    let Some(entries) = args.start.source.pack(&source)? else {
        let setup = setup(args.start.source.entry(&source)?)?;
        args.format.print(&setup.head(FORMAT), |_| picture::setup(&setup))?;
        return Ok(Exit::Done);
    };

    let mut exit = Exit::Done;
    for entry in entries {
        let (number, name) = (entry.number, entry.name.clone());
        let pipe = match setup(entry) {
            Ok(setup) => {
                let mut head = setup.head(FORMAT);
                head.level = Some(number);
                args.format.print(&head, |_| format!("Level {number}, {}\n", picture::setup(&setup)))?
            }
            Err(error) => {
                exit = Exit::Error;
                output::error(&format!("{}, level {number}: {error:#}", source.label()));
                args.format.print(&Head::failed(FORMAT, number, name, &error), |_| String::new())?
            }
        };
        if pipe == Pipe::Closed {
            break;
        }
    }
    Ok(exit)
}
