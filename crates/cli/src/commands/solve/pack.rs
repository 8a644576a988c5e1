//! Solving a level pack. A bad level is reported, and the rest still run.

use std::ops::ControlFlow;

use anyhow::Result;
use pegsol_analyzer::{SolveFolder, Solved};

use super::{
    Args,
    printer::{PackLayout, Printer},
};
use crate::{
    args::{
        flags::Work,
        setup::{Head, Puzzle},
        source::{Entries, Entry},
    },
    exit::Exit,
    signals,
    terminal::output::Pipe,
};

/// How many levels are looked at to size the column of names.
const PREVIEW: usize = 100;

pub fn run(args: &Args, label: &str, mut entries: Entries<'_>, work: &Work, folder: &SolveFolder) -> Result<Exit> {
    let total = entries.len();
    let preview: Vec<_> = entries.by_ref().take(PREVIEW).collect();
    let layout = PackLayout::new(args, total, &preview)?;
    let failed = |number, name, error| layout.failed(Head::failed(Solved::FORMAT, number, name, &error));
    let level = |entry: Entry| {
        let (number, name) = (entry.number, entry.name.clone());
        let puzzle = args.start.puzzle(entry, &args.goal).map_err(|error| failed(number, name, error))?;
        Ok((puzzle.start.board.clone(), args.problem(&puzzle), (number, puzzle)))
    };
    let show = |(number, puzzle): (usize, Puzzle), solved| match solved {
        Ok(solved) => layout.solved(args.outcome(puzzle, solved, Some(number), &work.control)),
        Err(error) => failed(number, puzzle.start.name, anyhow::Error::new(error)),
    };
    let (mut printer, mut ended) = (Printer::new(&layout, label, work, total), Ok(Pipe::Open));
    folder.solve_pack((preview.into_iter().chain(entries).map(level), total), &work.control, show, |printed| {
        // Results that are saved are wanted even if nobody reads on.
        ended = printed.and_then(|it| printer.print(it)).map(|pipe| if args.out.is_some() { Pipe::Open } else { pipe });
        if matches!(ended, Ok(Pipe::Open)) {
            return ControlFlow::Continue(());
        }
        signals::stop();
        ControlFlow::Break(())
    });
    if ended? == Pipe::Closed {
        return Ok(printer.exit());
    } else if !signals::stopping() {
        printer.run_out_of_time()?;
    }
    printer.summarize()?;
    Ok(if signals::stopping() { Exit::Interrupted } else { printer.exit() })
}
