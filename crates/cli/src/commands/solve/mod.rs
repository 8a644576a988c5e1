//! `pegsol solve`: one position, or a pack of them.

mod outcome;
mod pack;
mod page;
mod rows;

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use clap::{ValueEnum, ValueHint};
use pegsol_analyzer::{Control, Measure, Measures, Problem, SolveFolder, Solved, Solver};

use self::outcome::SolvedPuzzle;
use crate::{
    args::{
        flags::{EngineFlag, Limits, NotationFlag, Work},
        setup::{GoalFlags, Puzzle, StartFlags},
        units,
    },
    exit::Exit,
    terminal::output,
};

/// Solve a position or a level pack, or prove it impossible
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol solve english --goal d4 --shortest
  pegsol solve triangle45 --vacant a2 --max-moves 16 --time-limit 1h --out triangle45
  pegsol solve french --vacant c1 --notation numbers
  pegsol solve pyramid --steps
  pegsol solve position.txt --pegs-left 2
  pegsol solve triangle15 --shortest --format svg > solution.svg
  pegsol solve levels.json --measure solutions,shortest,odds --format csv

Exit codes: 0 solved, 1 impossible, 2 bad input, 3 stopped at a limit. In a pack, 2 outranks 3, which outranks 1.")]
pub struct Args {
    #[command(flatten)]
    start: StartFlags,
    #[command(flatten)]
    goal: GoalFlags,
    /// Give a solution with the fewest moves or, where a proof is out of reach, bounds and the best solution found
    #[arg(long)]
    shortest: bool,
    /// Give a solution of at most N moves, or prove that there is none
    #[arg(long, value_name = "N", conflicts_with = "measure")]
    max_moves: Option<u32>,
    /// Also count: all, which is reachable,winning,solutions,shortest,odds,levels; or some of those, games, sweeps and unordered
    #[arg(long, value_name = "LIST")]
    measure: Vec<Measures>,
    /// Draw the board after each move
    #[arg(long)]
    steps: bool,
    /// How to write moves: d2-d4, 5-17, or `1 3 3 3` with one jump a line
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    notation: NotationFlag,
    /// What decides the verdict
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: EngineFlag,
    /// Save the work in this folder, and resume from it
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// Be process I of N that seek the fewest moves together in --out, each with its own seed and style
    #[arg(long, value_name = "I/N", value_parser = units::parse_shard, requires = "out")]
    shard: Option<(usize, usize)>,
    /// Another seed makes the search for short solutions try other games
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// How often a long problem saves a checkpoint [default: 45s]
    #[arg(long, value_name = "DURATION", value_parser = units::parse_duration, allow_hyphen_values = true)]
    save_every: Option<Duration>,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: SolveFormat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum SolveFormat {
    #[default]
    Table,
    Json,
    Csv,
    Svg,
    Tikz,
}

impl Args {
    fn measures(&self) -> Measures {
        self.measure.iter().flat_map(|list| list.iter()).collect()
    }

    /// The measures, with `--shortest`.
    fn wanted(&self) -> Measures {
        if self.shortest { self.measures().with(Measure::Shortest) } else { self.measures() }
    }

    /// That takes a census of the winning positions, which the measures outside `all` may do without.
    fn counts_first_jumps(&self) -> bool {
        Measures::all().iter().any(|measure| self.measures().has(measure))
    }

    fn problem(&self, puzzle: &Puzzle) -> Problem {
        Problem::new(puzzle.start.pegs, puzzle.goal)
            .max_moves(self.max_moves)
            .measures(self.wanted())
            .first_jumps(self.counts_first_jumps())
    }

    fn begin(&self, limits: &Limits) -> Result<(Work, SolveFolder)> {
        let seeks_moves = self.wanted().has(Measure::Shortest) || self.max_moves.is_some();
        ensure!(
            self.shard.is_none() || seeks_moves,
            "shards share the search for the fewest moves; add --shortest, or leave out --shard"
        );
        let mut work = limits.begin(self.engine)?.saving_every(self.save_every);
        work.control = work.control.with_seed(self.seed).with_shard(self.shard.map_or(1, |shard| shard.0));
        let folder = self.out.as_deref().map(|path| SolveFolder::open(path, &work.control)).transpose()?;
        Ok((work, folder.unwrap_or_default()))
    }

    /// `level` is the position's place in a pack.
    fn outcome(&self, puzzle: Puzzle, solved: Solved, level: Option<usize>, control: &Control) -> SolvedPuzzle {
        SolvedPuzzle {
            puzzle,
            solved,
            notation: self.notation.into(),
            max_moves: self.max_moves,
            is_timed: control.time_left().is_some(),
            level,
        }
    }
}

pub fn run(args: Args, limits: &Limits) -> Result<Exit> {
    let source = args.start.open()?;
    if let Some(entries) = args.start.source.pack(&source)? {
        let (work, folder) = args.begin(limits)?;
        let exit = pack::run(&args, &source.label(), entries, &work, &folder);
        folder.close()?;
        return exit;
    }
    let puzzle = args.start.puzzle(args.start.source.entry(&source)?, &args.goal)?;
    let (work, folder) = args.begin(limits)?;
    let solved = folder.solve(&Solver::new(&puzzle.start.board), &args.problem(&puzzle), &work.control)?;
    folder.close()?;
    let outcome = args.outcome(puzzle, solved, None, &work.control);
    drop(work);
    output::print(&match args.format {
        SolveFormat::Table => page::render(&outcome, args.steps),
        SolveFormat::Json => output::json_line(&outcome.json())?,
        SolveFormat::Svg => outcome.figure()?.to_svg(),
        SolveFormat::Tikz => outcome.figure()?.to_tikz(),
        SolveFormat::Csv => {
            let layout = rows::Csv::new(&args);
            layout.heading() + &layout.row(&outcome.json())
        }
    })?;
    if let Some(ending) = outcome.ending().filter(|_| args.format != SolveFormat::Table && !limits.is_quiet()) {
        output::note(&ending);
    }
    Ok(outcome.exit())
}
