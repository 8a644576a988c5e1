//! `pegsol solve`: one position, or a pack of them.

mod figure;
mod outcome;
mod pack;
mod page;
mod printer;
mod rows;
mod turns;
mod workers;

use anyhow::Result;
use clap::ValueEnum;
use pegsol_analyzer::{Control, Measure, Measures, Problem, Solver};

use self::outcome::Outcome;
use crate::{
    args::{
        flags::{EngineFlag, Limits, NotationFlag},
        setup::{GoalFlags, Puzzle, StartFlags},
    },
    exit::Exit,
    terminal::output,
};

/// Solve a position or a level pack, or prove it impossible
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol solve english --goal d4 --shortest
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
    /// Give a solution with the fewest moves
    #[arg(long)]
    shortest: bool,
    /// Also count: all, or some of reachable,winning,solutions,shortest,odds,levels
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
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum Format {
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

    fn problem(&self, puzzle: &Puzzle) -> Problem {
        Problem::new(puzzle.start.pegs, puzzle.goal).shortest(self.shortest).measures(self.measures())
    }
}

pub fn run(args: Args, limits: &Limits) -> Result<Exit> {
    let source = args.start.open()?;
    if let Some(entries) = args.start.source.pack(&source)? {
        return pack::run(&args, &source.label(), entries, &limits.begin(args.engine)?);
    }
    let puzzle = args.start.puzzle(args.start.source.entry(&source)?, &args.goal)?;
    let outcome = solve(&args, puzzle, &limits.begin(args.engine)?.control)?;
    output::print(&match args.format {
        Format::Table => page::render(&outcome, args.steps),
        Format::Json => output::json_line(&outcome)?,
        Format::Svg => figure::of(&outcome)?.to_svg(),
        Format::Tikz => figure::of(&outcome)?.to_tikz(),
        Format::Csv => {
            let layout = rows::Csv::new(&args);
            layout.heading() + &layout.row(&outcome)?
        }
    })?;
    Ok(outcome.exit())
}

fn solve(args: &Args, puzzle: Puzzle, control: &Control) -> Result<Outcome> {
    let solved = Solver::new(&puzzle.start.board).solve(&args.problem(&puzzle), control)?;
    Ok(Outcome { puzzle, solved, notation: args.notation.into(), level: None })
}
