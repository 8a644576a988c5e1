//! `pegsol export`: the winning or the reachable positions, as a NumPy array or as text.

use std::{io::Write, path::PathBuf};

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use clap::ValueEnum;
use pegsol_analyzer::{Limit, PositionEncoding, Solver};
use pegsol_core::Position;

use crate::{
    args::{
        destination::Destination,
        flags::{EngineFlag, Limits, Work},
        setup::{GoalFlags, StartFlags},
    },
    exit::Exit,
    terminal::{
        output,
        text::{counted, grouped, stopped_by},
    },
};

/// Bytes are gathered until there are this many, so that each write is worth its system call.
const WRITE_BYTES: usize = 256 << 10;

/// Write the winning or the reachable positions to a file
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol export english --goal d4 --set winning --output winning.npy
  pegsol export triangle15 --vacant a1 --set reachable --distinct --output -

Bit i of a number, or character i of a line, is hole i of `pegsol show --format json`.

Exit codes: 0 written, 1 written and empty because the game cannot be won, 2 bad input or too
little disk, 3 stopped at a limit.")]
pub struct Args {
    #[command(flatten)]
    start: StartFlags,
    #[command(flatten)]
    goal: GoalFlags,
    /// Which positions: those on some solution, or all that play can produce
    #[arg(long, value_enum, ignore_case = true)]
    set: Set,
    /// Keep one of each set of images under the symmetries that fix the start and the goal
    #[arg(long)]
    distinct: bool,
    /// FILE.npy for a NumPy array of uint64; any other name, or -, for a line of 0s and 1s each
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Set {
    Winning,
    Reachable,
}

pub fn run(args: Args, limits: &Limits) -> Result<Exit> {
    let puzzle = args.start.one_puzzle(&args.goal)?;
    let (board, start) = (&puzzle.start.board, puzzle.start.pegs);
    ensure!(
        !args.distinct || board.knows_symmetries(),
        "this board has too many symmetries to list, so its distinct positions are not known; leave out --distinct"
    );
    let destination = Destination::new(Some(&args.output))?;
    let work = limits.begin(EngineFlag::Census)?;
    let (found, kind) = match args.set {
        Set::Winning => (Solver::new(board).winning_positions(start, puzzle.goal, &work.control)?, "winning"),
        Set::Reachable => (Solver::new(board).reachable_positions(start, puzzle.goal, &work.control)?, "reachable"),
    };
    let positions = match found {
        Ok(positions) => positions,
        Err(limit) => return Ok(stopped(limit, &work)),
    };

    let count = if args.distinct { positions.distinct_len() } else { positions.len() };
    let is_npy = args.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
    let encoding = if is_npy { PositionEncoding::npy(board) } else { PositionEncoding::text(board) };
    let bytes = encoding.file_bytes(count);
    if !limits.is_quiet() {
        let noun = format!("{}{kind} position", if args.distinct { "distinct " } else { "" });
        work.progress.clear_for(|| output::note(&format!("{}, {}", counted(grouped(count), &noun), ByteSize(bytes))));
    }
    // A limit that stops this is an error, so that no file is left.
    let write = |file: &mut dyn Write| {
        let (mut pending, mut done) = (encoding.header(count), 0);
        let visit = |batch: &[Position]| {
            encoding.append(batch, &mut pending);
            done += batch.len() as u64;
            if pending.len() >= WRITE_BYTES {
                work.control.check()?;
                file.write_all(&pending)?;
                work.progress.count("positions written", done, Some(count));
                pending.clear();
            }
            anyhow::Ok(())
        };
        if args.distinct { positions.for_each_distinct(visit) } else { positions.for_each(visit) }?;
        Ok(file.write_all(&pending)?)
    };
    match destination.write(bytes, write) {
        Err(error) if let Some(&limit) = error.downcast_ref() => Ok(stopped(limit, &work)),
        written => written.map(|()| Exit::of(count > 0, None)),
    }
}

fn stopped(limit: Limit, work: &Work) -> Exit {
    work.progress.clear_for(|| output::note(&format!("The export is not finished: {}.", stopped_by(limit))));
    Exit::of(false, Some(limit))
}
