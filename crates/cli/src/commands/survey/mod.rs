//! `pegsol survey`: many boards, and a row for each.

mod inputs;
mod lines;
mod listener;
mod outlet;
mod table;

use std::{ops::ControlFlow, path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use clap::{ValueEnum, ValueHint};
use pegsol_analyzer::{
    Measures,
    survey::{Finishing, Row, Survey, SurveyRequest, Totals},
};
use pegsol_core::{Grid, read::Legend};
use pegsol_report::text::{csv_cell, csv_line};
use serde_json::json;

use self::{inputs::Inputs, listener::Listener};
use super::page::{self, Drawn};
use crate::{
    args::{
        flags::{EngineFlag, Limits},
        units,
    },
    exit::Exit,
    terminal::{
        output::{self, Pipe},
        table::paragraph,
        text::{counted, grouped, how_to_go_on, stopped_short},
    },
    views::totals,
};

/// Decide many boards in one job, with a row for each
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol survey english french triangle:6 cross:3,2,3,2
  pegsol survey boards/ --finish start --format csv
  nauty-geng -cq 8 | pegsol survey - --finish any --totals
  nauty-geng -cq 9 | pegsol survey - --finish any --only unsolvable --format graph6
  pegsol survey boards/ --measure shortest --out run

With --out, the same command carries on after any interruption.
Exit codes: 0 everything is known, 2 bad input or a bad board, 3 stopped at a limit, 130 interrupted.")]
pub struct Args {
    /// Built-in names, files of one or many boards, folders of such files, or - for standard input
    #[arg(required = true, value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,
    /// Where the last peg must stand: anywhere, in the hole that was empty, or in one hole [default: each hole in turn]
    #[arg(long, value_name = "any|start|HOLE")]
    finish: Option<String>,
    /// Also give each board's extreme of these measures, as `analyze` names them
    #[arg(long, value_name = "LIST")]
    measure: Vec<Measures>,
    /// Print only how many boards are solvable, and so on
    #[arg(long)]
    totals: bool,
    /// Print only the rows of such boards; a folder still keeps all
    #[arg(long, value_enum, value_name = "KIND", ignore_case = true, conflicts_with = "totals")]
    only: Option<Only>,
    /// Save the rows in this folder, resume from it, and write survey.jsonl and report.html there
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// Take only every Nth board, from the Ith; a run without --shard then writes the results
    #[arg(long, value_name = "I/N", value_parser = units::parse_shard, requires = "out")]
    shard: Option<(usize, usize)>,
    /// How often a long problem saves a checkpoint [default: 45s]
    #[arg(long, value_name = "DURATION", value_parser = units::parse_duration, allow_hyphen_values = true)]
    save_every: Option<Duration>,
    /// Only check the flags and the folder, and count the boards
    #[arg(long)]
    dry_run: bool,
    /// What decides the verdicts
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: EngineFlag,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: RowFormat,
    /// The lines that pegs jump along: square (4 directions), diagonal (8) or triangular (6); graph reads an edge list, adjacency list or matrix
    #[arg(long, value_name = "GRID")]
    grid: Option<Grid>,
    /// What the files' symbols mean, such as peg=x,empty=o,none=-
    #[arg(long, value_name = "peg=C,empty=C,none=C")]
    legend: Option<Legend>,
    /// Where the number of a finishing hole is counted from
    #[arg(long, value_name = "0|1", default_value_t = 1, value_parser = clap::value_parser!(u8).range(0..=1))]
    count_from: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
enum RowFormat {
    #[default]
    Table,
    Json,
    Csv,
    Graph6,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Only {
    Solvable,
    Unsolvable,
    FreelySolvable,
    NotFreelySolvable,
    Incomplete,
}

impl Only {
    /// A board is of a kind only once that is proved.
    fn keeps(self, row: &Row) -> bool {
        row.figures.as_ref().is_ok_and(|figures| match self {
            Self::Solvable => figures.solvable_starts > 0,
            Self::Unsolvable => figures.solvable_starts == 0 && figures.unknown == 0,
            Self::FreelySolvable => figures.solvable_starts == figures.starts,
            Self::NotFreelySolvable => figures.has_unsolvable_start(),
            Self::Incomplete => !figures.complete,
        })
    }
}

pub fn run(args: Args, limits: &Limits) -> Result<Exit> {
    let request = SurveyRequest::new(args.finishing()?, args.measure.iter().flat_map(|list| list.iter()).collect());
    let mut survey = args.out.as_deref().into_iter().fold(Survey::new(request.clone()), Survey::out);
    if let Some((index, count)) = args.shard {
        survey = survey.shard(index, count);
    }
    survey.check()?;
    ensure!(args.format != RowFormat::Graph6 || !args.totals, "totals are no graphs; give --format table, json or csv");
    let inputs = Inputs::new(&args.inputs, args.grid, args.legend.clone())?;
    if args.dry_run {
        return dry_run(&inputs, args.format);
    }

    let work = limits.begin(args.engine)?.saving_every(args.save_every);
    let groups = inputs.clone().read_meanwhile()?;
    let mut heard = Listener::new(&args, &request, inputs.count_meanwhile(limits.is_quiet()));
    let totals = survey.run(groups, &work.control, |event| heard.hear(event, &work.progress))?;
    let time_left = work.control.time_left();
    drop(work);
    if heard.pipe? == Pipe::Closed && args.out.is_none() {
        return Ok(Exit::Done);
    }

    let report = heard.report.filter(|_| heard.is_listed).zip(args.out.as_deref());
    let reported = report.map(|(report, folder)| page::write(folder, time_left, move || Ok(report.to_html())));
    let mut ending = args.ending(&totals, heard.is_cut, time_left.is_some());
    ending.extend(reported.iter().flatten().map(|page| page.sentence("survey.jsonl")));
    output::print(&match args.format {
        RowFormat::Table if args.totals || totals.boards == 0 => totals::alone(&totals) + &ending,
        RowFormat::Table => format!("\n{}{ending}", totals::sentence(&totals)),
        RowFormat::Json if args.totals => output::json_line(&totals)?,
        RowFormat::Csv if args.totals => as_csv(&json!(totals)),
        // CSV has its header even if it has no rows.
        _ => heard.heading,
    })?;
    heard.errors.iter().for_each(|error| output::error(error));
    if !limits.is_quiet() {
        heard.notices.iter().for_each(|notice| output::note(&format!("note: {notice}")));
    }
    if args.format != RowFormat::Table && totals.limit.is_some() && !limits.is_quiet() {
        output::note(&ending);
    }
    let limit = reported.transpose()?.and_then(Drawn::limit).or(totals.limit);
    Ok(Exit::of(true, limit).max(if totals.bad > 0 || !heard.errors.is_empty() { Exit::Error } else { Exit::Done }))
}

/// Reads the input, and fails only if it has no good board: bad ones would not stop the survey either.
fn dry_run(inputs: &Inputs, format: RowFormat) -> Result<Exit> {
    let (mut boards, mut bad) = (0, 0);
    inputs.read(&mut |entries| {
        boards += entries.len() as u64;
        for (name, fault) in entries.iter().filter_map(|entry| Some((entry.name(), entry.fault()?))) {
            bad += 1;
            if bad <= listener::MOST_REMARKS as u64 {
                output::error(&format!("{name}: {fault}"));
            }
        }
        ControlFlow::Continue(())
    });
    let counts = json!({"format": "pegsol-survey-input", "version": 1, "boards": boards, "bad": bad});
    output::print(&match format {
        RowFormat::Table | RowFormat::Graph6 => {
            format!("The input has {}, {} of them bad.\n", counted(grouped(boards), "board"), grouped(bad))
        }
        RowFormat::Json => output::json_line(&counts)?,
        RowFormat::Csv => as_csv(&counts),
    })?;
    Ok(if bad < boards { Exit::Done } else { Exit::Error })
}

/// An object of words, numbers and lists of words as a header and one line, which has no room for the totals by size.
fn as_csv(object: &serde_json::Value) -> String {
    let fields = || object.as_object().into_iter().flatten().filter(|(key, _)| *key != "by_holes");
    csv_line(fields().map(|(key, _)| key)) + &csv_line(fields().map(|(_, value)| csv_cell(value)))
}

impl Args {
    fn finishing(&self) -> Result<Finishing> {
        let Some(finish) = self.finish.as_deref().map(str::trim) else { return Ok(Finishing::All) };
        ensure!(!finish.is_empty() && !finish.contains([',', ' ']), "--finish takes any, start or one hole");
        Ok(match (&*finish.to_ascii_lowercase(), finish.parse::<u8>()) {
            ("all", _) => Finishing::All,
            ("any", _) => Finishing::Any,
            ("start", _) => Finishing::Start,
            (_, Ok(number)) if self.count_from == 0 => Finishing::FromZero(number),
            _ => Finishing::Hole(finish.to_owned()),
        })
    }

    /// What stopped the run, where its work is, and what to do next.
    fn ending(&self, totals: &Totals, is_cut: bool, is_timed: bool) -> String {
        match (totals.limit, self.shard) {
            (Some(limit), _) => {
                let unread = if is_cut { " The rest of the input was not read." } else { "" };
                let next = how_to_go_on(limit, self.out.is_some());
                paragraph(&format!("Incomplete: {}.{unread}{next}", stopped_short(limit, is_timed)))
            }
            (None, Some((index, count))) => {
                format!("Shard {index}/{count} is done. Run without --shard to write the results.\n")
            }
            (None, None) => String::new(),
        }
    }
}
