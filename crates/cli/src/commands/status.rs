//! `pegsol status`: what is done, running and left in a job folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bytesize::ByteSize;
use clap::ValueHint;
use pegsol_analyzer::{
    Selection, SolvedLine, Status, status,
    survey::{SurveyFolder, SurveyStatus},
};

use crate::{
    args::input,
    terminal::{
        output::Format,
        text::{counted, grouped, inert},
    },
    views::totals,
};

/// How many problems of a kind the table names. JSON has them all.
const NAMED: usize = 10;

/// Show what is done, running and left in a run's folder, or in the JSON of solve
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol status diamond41
  pegsol status diamond41 --format json")]
pub struct Args {
    /// The --out folder of `pegsol analyze`, `solve` or `survey`, or a file that `solve --format json` printed
    #[arg(value_name = "DIR|FILE", value_hint = ValueHint::AnyPath)]
    path: PathBuf,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

pub fn run(args: Args) -> Result<()> {
    if SurveyFolder::is_at(&args.path) {
        args.format.print(&SurveyFolder::open(&args.path)?.scan(|_| anyhow::Ok(()))?, survey_page)?;
    } else {
        args.format
            .print(&if input::is_folder(&args.path) { status(&args.path)? } else { of_file(&args.path)? }, page)?;
    }
    Ok(())
}

fn of_file(path: &Path) -> Result<Status> {
    let neither =
        || format!("{} is not a folder or a result of solve; name the --out folder of a run", input::label(path));
    let (bytes, mut status) = (input::read_results(path).with_context(neither)?, Status::default());
    for (line, number) in SolvedLine::read_all(&bytes).with_context(neither)?.zip(1..) {
        status.add_line(&line.with_context(|| format!("{}: result {number}", input::label(path)))?);
    }
    Ok(status)
}

fn page(status: &Status) -> String {
    let mut lines = Vec::new();
    if let Some((board, request)) = status.board.as_ref().zip(status.request.as_ref()) {
        let measures: Vec<_> = request.measures.iter().map(|measure| measure.name()).collect();
        lines = vec![
            ("Board", format!("{}, {}, {} grid", board.name, counted(board.holes.len(), "hole"), board.grid)),
            ("Starts", selected(&request.starts, |vacant| vacant.join(","))),
            ("Finishes", selected(&request.finish, String::clone)),
            ("Measures", if measures.is_empty() { "none, only verdicts".to_owned() } else { measures.join(", ") }),
        ];
    }
    let total = status.done.len() + status.running.len() + status.left.len();
    if total > 0 {
        lines.push(("Done", format!("{} of {}", status.done.len(), counted(total, "problem"))));
        lines.extend(listed("Running", &status.running));
        lines.extend(listed("Left", &status.left));
    }
    if !status.damaged.is_empty() {
        lines.extend(listed("Damaged", &status.damaged));
    }
    if !status.unfamiliar.is_empty() {
        lines.extend(listed("Unread", &status.unfamiliar));
    }
    if status.scratch_bytes > 0 {
        lines.push(("Scratch", ByteSize(status.scratch_bytes).to_string()));
    }
    let state = match (status.complete, status.running.is_empty(), status.left.is_empty()) {
        (true, ..) => "The job is complete.",
        (_, false, _) => "The job is running.",
        _ if status.request.is_none() => {
            "The job is not complete; with --out, the same `pegsol solve` command carries on."
        }
        (_, _, true) if total > 0 => "The problems are done; `pegsol analyze` without --shard writes the analysis.",
        _ => "The job is not complete; the same `pegsol analyze` command carries on.",
    };
    labelled(&lines, state)
}

fn survey_page(status: &SurveyStatus) -> String {
    let all = status
        .boards
        .map_or("an input that has not been read to its end".to_owned(), |all| counted(grouped(all), "board"));
    let mut lines = vec![
        ("Survey", status.request.to_string()),
        ("Done", format!("{} of {all}", grouped(status.done))),
        ("Rows", totals::sentence(&status.totals).trim_end().to_owned()),
    ];
    lines.extend(listed("Running", &status.running));
    lines.extend(status.left.map(|left| ("Left", grouped(left))));
    if !status.damaged.is_empty() {
        lines.extend(listed("Damaged", &status.damaged));
    }
    let state = match (status.complete, status.running.is_empty(), status.left) {
        (true, ..) => "The survey is complete.",
        (_, false, _) => "The survey is running.",
        (_, _, Some(0)) => "The boards are done; `pegsol survey` without --shard writes the results.",
        _ => "The survey is not complete; the same `pegsol survey` command carries on.",
    };
    labelled(&lines, state)
}

fn labelled(lines: &[(&str, String)], state: &str) -> String {
    lines.iter().map(|(name, value)| format!("{name:10}{}\n", inert(value))).collect::<String>() + "\n" + state + "\n"
}

fn selected<T>(selection: &Selection<T>, write: impl Fn(&T) -> String) -> String {
    match selection {
        Selection::Word(word) => word.clone(),
        Selection::List(items) => items.iter().map(write).collect::<Vec<_>>().join(" "),
    }
}

/// A count under `name`, then the first few items.
fn listed<'a>(name: &'a str, items: &[String]) -> Vec<(&'a str, String)> {
    let more = (items.len() > NAMED).then(|| format!("and {} more", items.len() - NAMED));
    let named = items.iter().take(NAMED).cloned().chain(more).map(|item| ("", item));
    [(name, items.len().to_string())].into_iter().chain(named).collect()
}
