//! `pegsol verify`: a game, an analysis, what `solve` wrote, or a survey.

mod game;
mod results;

use std::{ffi::OsString, path::PathBuf};

use anyhow::{Result, bail, ensure};
use clap::ValueHint;
use pegsol_analyzer::survey::SurveyFolder;
use pegsol_core::Builtin;

use crate::{
    args::{
        flags::{EngineFlag, Limits, NotationFlag},
        input,
        setup::{GoalFlags, StartFlags},
    },
    exit::Exit,
    terminal::output::Format,
};

/// Check a list of moves, or recheck the solutions and proofs in an analysis or from solve, or the rows of a survey
#[derive(clap::Args, Debug)]
#[command(
    override_usage = "pegsol verify [BOARD] --moves <TEXT|FILE> [OPTIONS]\n       pegsol verify <RESULTS.json|DIR>",
    group = clap::ArgGroup::new("game").multiple(true).requires("moves").args(["vacant", "pegs", "level", "goal", "pegs_left"]),
    after_help = "Examples:
  pegsol verify cross --goal d4 --moves \"d3-f3, d5-d3, c3-e3, f3-d3, d2-d4\"
  pegsol verify position.txt --moves game.txt
  pegsol verify results/english/analysis.json
  pegsol verify results/english --deep --time-limit 10m

Exit codes: 0 a legal game that meets the goal, or a sound analysis; 1 anything less; 2 bad input; 3 stopped at a limit."
)]
pub struct Args {
    #[command(flatten)]
    start: StartFlags,
    #[command(flatten)]
    goal: GoalFlags,
    /// The game: a file if one of this name exists, - for standard input, or else the moves themselves
    #[arg(long, value_name = "TEXT|FILE", value_hint = ValueHint::FilePath)]
    moves: Option<OsString>,
    /// Also recheck proofs by exhaustion, lower bounds on moves, and counts of reachable positions and solutions
    #[arg(long, conflicts_with = "moves")]
    deep: bool,
    /// How the moves are written [default: told from the moves]
    #[arg(long, value_enum, ignore_case = true)]
    notation: Option<NotationFlag>,
    /// What finds the jump that lost the game
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: EngineFlag,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

pub fn run(args: Args, limits: &Limits) -> Result<Exit> {
    let named = args.start.source.board.as_deref();
    if let Some(moves) = args.moves.as_ref().map(PathBuf::from) {
        ensure!(
            !(input::is_stdin(&moves) && named.is_some_and(input::is_stdin)),
            "the board and --moves cannot both be standard input; put one of them in a file"
        );
        return game::run(&args, &moves, limits);
    }
    match named.filter(|path| path.exists() || Builtin::named(&path.to_string_lossy()).is_err()) {
        Some(path) if SurveyFolder::is_at(path) => results::run_survey(&args, path, limits),
        Some(path) => results::run(&args, path, limits),
        None => bail!("there is nothing to verify; give --moves for a game, or name an analysis.json"),
    }
}
