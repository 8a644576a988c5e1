//! The `pegsol` command.
//!
//! Each module imports only from those before it: `exit`, `signals`, `threads`, `ranks`, `terminal`, `args`, `views`, `commands`.

mod args;
mod commands;
mod exit;
#[cfg(unix)]
mod os;
#[cfg(feature = "mpi")]
mod ranks;
mod signals;
mod terminal;
mod threads;
mod views;

use std::{env, process::ExitCode};

use anyhow::{Context, Result};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use pegsol_analyzer::{OutputFile, record_tasks};

use crate::{args::flags::Limits, exit::Exit, terminal::output};

const VERSION: &str =
    if cfg!(feature = "mpi") { concat!(env!("CARGO_PKG_VERSION"), " with MPI") } else { env!("CARGO_PKG_VERSION") };

/// An exhaustive peg solitaire analyzer: verdicts, proofs, exact counts and shortest solutions
#[derive(Parser)]
#[command(name = "pegsol", version = VERSION, max_term_width = 100)]
#[command(after_help = "Examples:
  pegsol analyze english                     every start against every finish
  pegsol analyze triangle15 --measure all    with exact counts and shortest solutions
  pegsol survey boards/ --finish start       many boards, a row for each
  pegsol solve english --goal d4             the central game
  pegsol hint position.txt                   which jumps still win

Exit codes: 0 done, 1 a definite no, 2 bad usage or input, 3 stopped at a limit, 130 interrupted.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Debug, Subcommand)]
enum Command {
    Analyze(commands::analyze::Args),
    Survey(commands::survey::Args),
    Solve(commands::solve::Args),
    Solutions(commands::solutions::Args),
    Puzzles(commands::puzzles::Args),
    Hint(commands::hint::Args),
    Verify(commands::verify::Args),
    Export(commands::export::Args),
    Show(commands::show::Args),
    Merge(commands::merge::Args),
    Report(commands::report::Args),
    Schema(commands::schema::Args),
    Status(commands::status::Args),
    Boards(commands::boards::Args),
    Completions(commands::completions::Args),
}

/// The command line. Commands that run no engine accept the limits without listing them.
fn command() -> clap::Command {
    let limits = Limits::augment_args(clap::Command::new("limits"));
    Cli::command().mut_subcommands(|command| match command.get_name() {
        "analyze" | "survey" | "solve" | "solutions" | "puzzles" | "hint" | "verify" | "export" => command,
        _ => command.args(limits.get_arguments().map(|limit| limit.clone().hide(true))),
    })
}

fn parse() -> Result<Cli> {
    Ok(Cli::from_arg_matches(&command().try_get_matches()?)?)
}

fn start_threads(limits: &Limits) -> Result<()> {
    signals::install().context("cannot start the thread that handles signals; raise the limit on processes")?;
    threads::start(limits.threads, limits.neighbours)
        .context("cannot start a worker thread; raise the limit on processes")
}

/// Rank 0 runs the command and speaks for all. The others serve its censuses until it dismisses them.
#[cfg(feature = "mpi")]
fn run_as_a_rank() -> Result<Exit> {
    use pegsol_analyzer::{Ranks, serve_censuses};

    // A launcher gives its ranks a terminal, wherever its own output goes.
    console::set_colors_enabled(false);
    let mpi = std::sync::Arc::new(ranks::Mpi::start()?);
    let ready = parse().and_then(|Cli { command, mut limits }| {
        limits.ranks = Some(mpi.clone());
        limits.neighbours = mpi.on_this_machine - 1;
        start_threads(&limits)?;
        Ok((limits.control(Default::default())?, command, limits))
    });
    let Some((control, command, limits)) = mpi.all_or_none(ready)? else { return Ok(Exit::Done) };
    let is_quiet = limits.is_quiet();
    let exit = if mpi.rank() == 0 {
        let exit = dispatch(command, limits);
        mpi.dismiss();
        exit
    } else {
        serve_censuses(&control.with_stop(signals::begin_work())).map(|()| Exit::Done).map_err(Into::into)
    };
    if let (bytes @ 1.., 0, false) = (mpi.sent_by_all(), mpi.rank(), is_quiet) {
        output::note(&format!("The ranks sent each other {}.", bytesize::ByteSize(bytes).display().iec()));
    }
    exit
}

fn run(Cli { command, limits }: Cli) -> Result<Exit> {
    start_threads(&limits)?;
    let Some(path) = env::var_os("PEGSOL_TASKS") else { return dispatch(command, limits) };
    let (exit, tasks) = record_tasks(|| dispatch(command, limits));
    OutputFile::write_whole(path.as_ref(), &[tasks.as_bytes()]).context("cannot write the file of PEGSOL_TASKS")?;
    exit
}

fn dispatch(command: Command, limits: Limits) -> Result<Exit> {
    let done = |()| Exit::Done;
    match command {
        Command::Analyze(args) => commands::analyze::run(args, &limits),
        Command::Survey(args) => commands::survey::run(args, &limits),
        Command::Solve(args) => commands::solve::run(args, &limits),
        Command::Solutions(args) => commands::solutions::run(args, &limits),
        Command::Puzzles(args) => commands::puzzles::run(args, &limits),
        Command::Hint(args) => commands::hint::run(args, &limits),
        Command::Verify(args) => commands::verify::run(args, &limits),
        Command::Export(args) => commands::export::run(args, &limits),
        Command::Show(args) => commands::show::run(args),
        Command::Merge(args) => commands::merge::run(args).map(done),
        Command::Report(args) => commands::report::run(args).map(done),
        Command::Schema(args) => commands::schema::run(args).map(done),
        Command::Status(args) => commands::status::run(args).map(done),
        Command::Boards(args) => commands::boards::run(args).map(done),
        Command::Completions(args) => commands::completions::run(args, self::command()).map(done),
    }
}

fn main() -> ExitCode {
    #[cfg(unix)]
    os::share_one_heap_if_limited();
    output::respect_no_color();
    #[cfg(feature = "mpi")]
    let exit = if env::args_os().any(|argument| argument == "--mpi") { run_as_a_rank() } else { parse().and_then(run) };
    #[cfg(not(feature = "mpi"))]
    let exit = parse().and_then(run);
    let exit = exit.unwrap_or_else(|error| match error.downcast_ref::<clap::Error>() {
        Some(usage) => usage.exit(),
        None => {
            output::error(&format!("{error:#}"));
            Exit::Error
        }
    });
    signals::pass_on_terminal_signal();
    exit.into()
}
