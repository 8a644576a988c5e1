//! `pegsol merge`: one analysis from several.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use pegsol_analyzer::{Analysis, merge, survey::SurveyFolder};

use crate::args::{
    destination::Destination,
    input::{self, label},
};

/// Join analyses of one board: every verdict and figure, and the tightest bounds
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol merge laptop/analysis.json cluster/ --output all.json
  pegsol merge all.json tonight/ --output all.json

Exit codes: 0 merged, 2 bad input, different boards or a contradiction.")]
pub struct Args {
    /// Analysis files, folders written by `analyze --out`, or - for standard input
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let mut sources = Vec::new();
    for path in &args.inputs {
        ensure!(!SurveyFolder::is_at(path), "{} is a survey; name analyses of one board", label(path));
        // After shards or a kill, a folder's records have more than its analysis.json, if it has that at all.
        let records = if input::is_folder(path) { Analysis::of_records(path)? } else { None };
        if records.is_none() || path.join("analysis.json").exists() {
            sources.push((label(path), input::read_analysis(path)?));
        }
        sources.extend(records.map(|analysis| (label(&path.join("job")), analysis)));
    }
    let merged = merge(&sources)?;
    let is_superseded = |path: &_| input::read_analysis(path).is_ok_and(|old| merged.implies(&old));
    Destination::replacing(args.output.as_deref(), is_superseded)?
        .write(0, |file| Ok(writeln!(file, "{}", merged.to_json())?))
}
