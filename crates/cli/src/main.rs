//! The `pegsol` command.
//!
//! Each module imports only from those before it: `exit`, `signals`, `threads`, `terminal`, `args`, `views`, `commands`.

mod args;
mod commands;
mod exit;
#[cfg(unix)]
mod os;
mod signals;
mod terminal;
mod threads;
mod views;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{args::flags::Limits, exit::Exit, terminal::output};

/// An exhaustive peg solitaire analyzer: verdicts, proofs, exact counts and shortest solutions
#[derive(Debug, Parser)]
#[command(name = "pegsol", version, max_term_width = 100)]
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
        "analyze" | "survey" | "solve" | "hint" | "verify" | "export" => command,
        _ => command.args(limits.get_arguments().map(|limit| limit.clone().hide(true))),
    })
}

fn run(Cli { command, limits }: Cli) -> Result<Exit> {
    signals::install().context("cannot start the thread that handles signals; raise the limit on processes")?;
    threads::start(limits.threads).context("cannot start a worker thread; raise the limit on processes")?;
    let done = |()| Exit::Done;
    match command {
        Command::Analyze(args) => commands::analyze::run(args, &limits),
        Command::Survey(args) => commands::survey::run(args, &limits),
        Command::Solve(args) => commands::solve::run(args, &limits),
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
    let cli = Cli::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit());
    let exit = run(cli).unwrap_or_else(|error| {
        output::error(&format!("{error:#}"));
        Exit::Error
    });
    signals::pass_on_terminal_signal();
    exit.into()
}
