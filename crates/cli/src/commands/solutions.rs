//! `pegsol solutions`: a catalogue of the solutions, up to the order of their jumps.

use anyhow::{Result, ensure};
use pegsol_analyzer::{Listing, Solver};
use pegsol_core::Solution;
use serde_json::json;

use crate::{
    args::{
        flags::{EngineFlag, Limits, NotationFlag},
        setup::{GoalFlags, StartFlags},
    },
    exit::Exit,
    terminal::{
        output::{self, Format, Pipe},
        table::paragraph,
        text::{counted, grouped, stopped_by},
    },
    views::{json::JsonResult, picture},
};

/// List one solution for each multiset of jumps, in the order that takes the fewest moves
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol solutions triangle15 --vacant a1 --goal a1
  pegsol solutions english --goal d4 --shortest --distinct

Exit codes: 0 listed, 1 there is none, 2 bad input, 3 stopped at a limit.")]
pub struct Args {
    #[command(flatten)]
    start: StartFlags,
    #[command(flatten)]
    goal: GoalFlags,
    /// Only those that can be played in the fewest moves
    #[arg(long)]
    shortest: bool,
    /// Only those that can be played in at most N moves
    #[arg(long, value_name = "N")]
    max_moves: Option<u32>,
    /// Only one of each set of images under the symmetries that fix the start and the goal
    #[arg(long)]
    distinct: bool,
    /// How to write moves: d2-d4, 5-17, or `1 3 3 3`
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    notation: NotationFlag,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

pub fn run(args: Args, limits: &Limits) -> Result<Exit> {
    let puzzle = args.start.one_puzzle(&args.goal)?;
    let board = &puzzle.start.board;
    ensure!(
        !args.distinct || board.knows_symmetries(),
        "this board has too many symmetries to list, so its distinct solutions are not known; leave out --distinct"
    );
    let mut listing = Listing::default();
    (listing.shortest, listing.max_moves, listing.distinct) = (args.shortest, args.max_moves, args.distinct);
    let listed = Solver::new(board).solutions(
        puzzle.start.pegs,
        puzzle.goal,
        listing,
        &limits.begin(EngineFlag::Auto)?.control,
    )?;
    let solutions = match listed {
        Ok(solutions) => solutions,
        Err(limit) => {
            output::note(&format!("The solutions are not listed: {}.", stopped_by(limit)));
            return Ok(Exit::of(false, Some(limit)));
        }
    };
    let line = |solution: &Solution| {
        let (text, moves) =
            (solution.write_counting(board, args.notation.into(), puzzle.start.count_from), solution.moves().count());
        let mut result = JsonResult::new("pegsol-listed-solution");
        result.add(json!({"solution": text, "moves": moves}));
        if args.format == Format::Json {
            output::json_line(&result)
        } else {
            Ok(format!("{moves:5}  {}\n", text.replace('\n', "; ")))
        }
    };
    let within = args.max_moves.map(|most| format!(", in at most {}", counted(most, "move"))).unwrap_or_default();
    let kinds = [(args.distinct, "distinct "), (args.shortest, "shortest ")]
        .map(|(is, word)| if is { word } else { "" })
        .concat();
    let summary = paragraph(&format!(
        "{} up to order{within}.",
        counted(grouped(solutions.len() as u64), &format!("{kinds}solution"))
    ));
    match args.format {
        Format::Table if solutions.is_empty() => drop(output::print(&(picture::puzzle(&puzzle) + &summary))?),
        Format::Table => drop(output::print(&format!("{}{summary}\nmoves  solution\n", picture::puzzle(&puzzle)))?),
        Format::Json if solutions.is_empty() && !limits.is_quiet() => output::note(&summary),
        Format::Json => {}
    }
    for some in solutions.chunks(1024) {
        if output::print(&some.iter().map(line).collect::<Result<String>>()?)? == Pipe::Closed {
            break;
        }
    }
    Ok(Exit::of(!solutions.is_empty(), None))
}
