//! `pegsol analyze`: every start against every finish.

mod table;

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use pegsol_analyzer::{Analysis, Control, Estimate, Job, Measures, Outcome, Request, survey::SurveyFolder};
use pegsol_core::Board;
use serde::Serialize;

use super::page::{self, Drawn};
use crate::{
    args::{
        flags::{EngineFlag, Limits},
        input,
        source::{BoardFlags, Found},
        units,
    },
    exit::Exit,
    terminal::{
        output::{self, Format},
        table::paragraph,
        text::{how_to_go_on, stopped_short},
    },
    views::picture,
};

const ONE_FINISH: &str = "--finish takes one hole, or start";

/// Decide every start of a board against every finish, and count if asked
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol analyze english
  pegsol analyze english --start d4 --finish d4 --measure solutions,shortest
  pegsol analyze board.txt --grid diagonal --format json
  pegsol analyze diamond41 --measure all --memory 8GiB --out diamond41 --dry-run

With --out, the same command carries on after any interruption.
Exit codes: 0 everything is known, 2 bad input, 3 stopped at a limit, 130 interrupted.")]
pub struct Args {
    #[command(flatten)]
    source: BoardFlags,
    /// Only the start with these holes empty; repeat it for several starts [default: every one-hole start]
    #[arg(long, value_name = "HOLES")]
    start: Vec<String>,
    /// Only this finishing hole; start is the hole that each start leaves empty [default: every hole]
    #[arg(long, value_name = "start|HOLE")]
    finish: Option<String>,
    /// Also count: all, which is reachable,winning,solutions,shortest,odds,levels; or some of those, games, sweeps and unordered
    #[arg(long, value_name = "LIST")]
    measure: Vec<Measures>,
    /// What decides the verdicts
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: EngineFlag,
    /// Save the work in this folder, resume from it, and write analysis.json and report.html there
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// Do only share I of N, counting from 1; a run without --shard then writes the analysis
    #[arg(long, value_name = "I/N", value_parser = units::parse_shard, requires = "out")]
    shard: Option<(usize, usize)>,
    /// How often a long problem saves a checkpoint [default: 45s]
    #[arg(long, value_name = "DURATION", value_parser = units::parse_duration, allow_hyphen_values = true)]
    save_every: Option<Duration>,
    /// Another seed makes the search for short solutions try other games
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Only estimate the memory, disk and time that the job needs
    #[arg(long)]
    dry_run: bool,
    /// With --dry-run: for N ranks, each with these threads and this memory
    #[arg(long, value_name = "N", requires = "dry_run", value_parser = clap::value_parser!(u16).range(1..))]
    ranks: Option<u16>,
    /// Share each census among the ranks that mpirun or srun has started
    #[arg(long)]
    mpi: bool,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

#[derive(Serialize)]
struct Estimated<'a> {
    #[serde(flatten)]
    estimate: &'a Estimate,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notices: &'a [String],
}

pub fn run(args: Args, limits: &Limits) -> Result<Exit> {
    ensure!(
        !args.mpi || limits.ranks.is_some(),
        "this pegsol was built without MPI; install it with `--features mpi`, or leave out --mpi"
    );
    let found = args.source.entry(&args.source.open(true)?)?.found?;
    let job = args.job(&found.board)?;
    let mut work = limits.begin(args.engine)?.saving_every(args.save_every);
    work.control = work.control.with_seed(args.seed);
    if args.dry_run {
        let estimate = job
            .estimate(&args.ranks.into_iter().map(usize::from).fold(work.control.clone(), Control::with_rank_count))?;
        output::print(&match args.format {
            Format::Json => output::json_line(&Estimated { estimate: &estimate, notices: &found.notices })?,
            Format::Table => format!("{}\n{estimate}\n", title(&found)),
        })?;
        return Ok(Exit::of(true, estimate.limit));
    }
    let mut outcome = job.run(&work.control)?;
    outcome.analysis.notices.clone_from(&found.notices);
    let time_left = work.control.time_left();
    drop(work);

    let saved = args.out.as_deref().zip(outcome.saved.take());
    let reported = saved.map(|(folder, saved)| page::write(folder, time_left, move || html(&saved)));
    let mut ending = args.ending(&outcome, time_left.is_some());
    ending.extend(reported.iter().flatten().map(|page| page.sentence("analysis.json")));
    output::print(&match args.format {
        Format::Json => outcome.analysis.to_json() + "\n",
        Format::Table if args.shard.is_some() => title(&found) + &ending,
        Format::Table => title(&found) + "\n" + &table::render(&outcome.analysis) + &ending,
    })?;
    if args.format == Format::Json && outcome.limit.is_some() && !limits.is_quiet() {
        output::note(&ending);
    }
    Ok(Exit::of(true, reported.transpose()?.and_then(Drawn::limit).or(outcome.limit)))
}

fn html(analysis: &Analysis) -> Result<String> {
    let mut report = pegsol_report::Report::default();
    report.add(analysis)?;
    Ok(report.render(pegsol_report::Format::Html)?)
}

fn title(Found { board, read_as, .. }: &Found) -> String {
    let more = match board.symmetries().len() {
        _ if !board.knows_symmetries() => "too many symmetries to use".to_owned(),
        1 => "no symmetry".to_owned(),
        symmetries => format!("{symmetries} symmetries"),
    };
    picture::title(board, None, &more, read_as.as_deref())
}

impl Args {
    fn job(&self, board: &Board) -> Result<Job> {
        let holes = |list: &String| self.source.count_from().holes(board, list);
        let starts = self.start.iter().map(holes).collect::<Result<_, _>>();
        let measures = self.measure.iter().flat_map(|list| list.iter()).collect();
        let mut request = Request::new(board.clone()).starts(starts.context("--start")?).measures(measures);
        request = match &self.finish {
            Some(word) if word.trim().eq_ignore_ascii_case("start") => request.complements(),
            Some(hole) => request.finish(holes(hole).context(ONE_FINISH)?.single().context(ONE_FINISH)?),
            None => request,
        };
        let mut job = Job::new(request);
        if let Some(folder) = &self.out {
            ensure!(!SurveyFolder::is_at(folder), "{} holds a survey; choose another folder", input::label(folder));
            job = job.out(folder);
        }
        if let Some((index, count)) = self.shard {
            job = job.shard(index, count);
        }
        Ok(job)
    }

    /// What stopped the run, where its work is, and what to do next.
    fn ending(&self, outcome: &Outcome, is_timed: bool) -> String {
        let mut text = String::new();
        if let Some(limit) = outcome.limit {
            let next = how_to_go_on(limit, self.out.is_some());
            text += &paragraph(&format!("Incomplete: {}.{next}", stopped_short(limit, is_timed)));
        } else if let Some((index, count)) = self.shard {
            text += &format!("Shard {index}/{count} is done. Run without --shard to write the analysis.\n");
        }
        text
    }
}
