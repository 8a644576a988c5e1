//! `pegsol puzzles`: a pack of graded levels, or how many there are.

mod pack;

use std::{collections::BTreeMap, ops::RangeInclusive};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use pegsol_analyzer::{
    Limit, Solver,
    puzzles::{OutOfReach, PuzzleRequest, Unique},
};
use pegsol_core::Goal;
use pegsol_report::text::csv_line;
use serde_json::json;

use self::pack::Printer;
use crate::{
    args::{
        flags::{EngineFlag, Limits},
        source::BoardFlags,
    },
    exit::Exit,
    terminal::{
        output,
        table::Columns,
        text::{counted, grouped, stopped_by},
    },
    views::json::JsonResult,
};

/// Make a pack of solvable levels, the easiest first, or count them
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol puzzles english --goal d4 --size 8-14 --symmetries 2 --unique solution
  pegsol puzzles triangle21 --count 50 --seed 7 --format json > levels.json
  pegsol puzzles english --goal d4 --unique first-jump --totals

Exit codes: 0 done, even if the pack is empty, 2 bad input, 3 stopped at a limit.")]
pub struct Args {
    #[command(flatten)]
    source: BoardFlags,
    /// What to end with: any (one peg anywhere), or HOLES to leave exactly
    #[arg(long, value_name = "any|HOLES", default_value = "any")]
    goal: String,
    /// Only puzzles of so many pegs
    #[arg(long, value_name = "N|LOW-HIGH", value_parser = parse_sizes)]
    size: Option<RangeInclusive<u32>>,
    /// Only those fixed by at least K of the symmetries that fix the goal, the identity counted: 2 is "symmetric"
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    symmetries: u16,
    /// Only those with one winning first jump, or with one solution up to order
    #[arg(long, value_enum, ignore_case = true)]
    unique: Option<UniqueFlag>,
    /// How many to draw at random, or all [default: 20]
    #[arg(long, value_name = "K|all", value_parser = parse_count, conflicts_with = "totals")]
    count: Option<usize>,
    /// Another seed draws other puzzles
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Count them all, by size
    #[arg(long)]
    totals: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: PuzzleFormat,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum UniqueFlag {
    FirstJump,
    Solution,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum PuzzleFormat {
    #[default]
    Table,
    Json,
    Csv,
    Svg,
    Tikz,
}

fn parse_sizes(text: &str) -> Result<RangeInclusive<u32>> {
    let (low, high) = text.split_once(['-', '–']).unwrap_or((text, text));
    match (low.trim().parse(), high.trim().parse()) {
        (Ok(low @ 1..), Ok(high)) if low <= high => Ok(low..=high),
        _ => bail!("give a number of pegs, or the fewest and the most, such as 10-16"),
    }
}

fn parse_count(text: &str) -> Result<usize> {
    let count = if text.eq_ignore_ascii_case("all") { Some(usize::MAX) } else { text.parse().ok() };
    count.filter(|&count| count > 0).context("give a number from 1, or all")
}

pub fn run(args: Args, limits: &Limits) -> Result<Exit> {
    let is_figure = matches!(args.format, PuzzleFormat::Svg | PuzzleFormat::Tikz);
    ensure!(!args.totals || !is_figure, "totals have no picture; give --format table, json or csv");
    let (found, count_from) = (args.source.entry(&args.source.open(true)?)?.found?, args.source.count_from());
    let goal = match args.goal.trim().eq_ignore_ascii_case("any") {
        true => Goal::Any,
        false => Goal::Pattern(count_from.holes(&found.board, &args.goal).context("--goal takes any or holes")?),
    };
    let unique = args
        .unique
        .map(|flag| if matches!(flag, UniqueFlag::FirstJump) { Unique::FirstJump } else { Unique::Solution });
    let request = PuzzleRequest::new(goal).symmetries(args.symmetries.into()).unique(unique);
    let request = args.size.clone().into_iter().fold(request, PuzzleRequest::sizes);

    let (solver, work) = (Solver::new(&found.board), limits.begin(EngineFlag::Auto)?);
    let stopped = |limit, size_in_reach: Option<u32>| {
        let fits = size_in_reach.filter(|_| limit == Limit::Memory);
        let advice =
            fits.map(|size| format!("; those of up to {size} pegs would fit, so give --size {}-{size}", goal.pegs()));
        let text = format!("The puzzles are not known: {}{}.", stopped_by(limit), advice.unwrap_or_default());
        work.progress.clear_for(|| output::note(&text));
        Ok(Exit::of(false, Some(limit)))
    };
    let puzzles = match solver.puzzles(&request, &work.control)? {
        Ok(puzzles) => puzzles,
        Err(OutOfReach { limit, size_in_reach, .. }) => return stopped(limit, size_in_reach),
    };
    if args.totals {
        return match puzzles.totals(&work.control)? {
            Ok(totals) => work.progress.print(&write_totals(&totals, args.format)?).map(|_| Exit::Done),
            Err(limit) => stopped(limit, None),
        };
    }
    let count = args.count.unwrap_or(20);
    let pack = puzzles.sample(count, args.seed, &work.control)?;
    drop(work);
    Printer { board: &found.board, goal, puzzles: &pack.puzzles }.print(args.format)?;
    let listed = counted(grouped(pack.puzzles.len() as u64), "puzzle");
    match pack.limit {
        Some(limit) => output::note(&format!("The pack has only {listed}: {}.", stopped_by(limit))),
        None if pack.puzzles.is_empty() => output::note("No puzzle passes these filters, so the pack is empty."),
        None if pack.puzzles.len() < count && count < usize::MAX && !limits.is_quiet() => {
            output::note(&format!("note: the pack has all that there are, which is only {listed}"));
        }
        None => {}
    }
    Ok(Exit::of(true, pack.limit))
}

fn write_totals(totals: &BTreeMap<u32, u64>, format: PuzzleFormat) -> Result<String> {
    let (levels, all) = (totals.iter().rev(), totals.values().sum::<u64>());
    Ok(match format {
        PuzzleFormat::Json => {
            let levels =
                Vec::from_iter(levels.map(|(pegs, count)| json!({"pegs": pegs, "puzzles": count.to_string()})));
            let mut result = JsonResult::new("pegsol-puzzle-totals");
            result.add(json!({"puzzles": all.to_string(), "levels": levels}));
            output::json_line(&result)?
        }
        PuzzleFormat::Csv => levels.fold(csv_line(["pegs", "puzzles"]), |text, (pegs, count)| {
            text + &csv_line([pegs.to_string(), count.to_string()])
        }),
        _ => {
            let rows = levels.map(|(pegs, &count)| vec![pegs.to_string(), grouped(count)]);
            let rows = Vec::from_iter(rows.chain([vec!["all".to_owned(), grouped(all)]]));
            Columns::default().right("pegs", 0).right("puzzles", 0).table(&rows)
        }
    })
}
