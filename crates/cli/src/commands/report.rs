//! `pegsol report`: analyses as HTML, Markdown, CSV or a picture.

use std::{
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail, ensure};
use pegsol_analyzer::{Analysis, merge, survey::SurveyFolder};
use pegsol_report::{Error, Format, Report, SurveyCsv, SurveyReport};

use crate::{
    args::{
        destination::Destination,
        input::{self, label},
    },
    terminal::output,
};

/// Turn saved analyses, or a survey, into a report, without recomputing
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol report runs/english --output english.html
  pegsol report runs/english runs/french --format markdown    with a comparison
  pegsol analyze triangle15 --format json | pegsol report - --format csv")]
pub struct Args {
    /// Folders written by `analyze --out` or `survey --out`, analysis files, or - for standard input
    #[arg(required = true, value_name = "DIR|ANALYSIS.json")]
    analyses: Vec<PathBuf>,
    /// The kind of report [default: by the extension of --output, else html]
    #[arg(long)]
    format: Option<ReportFormat>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum ReportFormat {
    /// One interactive page that works offline
    #[value(alias = "htm")]
    Html,
    /// For a repository or a paper's appendix
    #[value(alias = "md")]
    Markdown,
    /// A row for each pair of start and finish, or for each board of a survey
    Csv,
    /// A picture of one board and its starts
    Svg,
}

pub fn run(args: Args) -> Result<()> {
    if let Some(survey) = args.analyses.iter().find(|path| SurveyFolder::is_at(path)) {
        ensure!(args.analyses.len() == 1, "{} is a survey, which has a report to itself; name it alone", label(survey));
        let (destination, format) = args.target()?;
        ensure!(format != Format::Svg, "a survey has no one picture; use --format html, markdown or csv");
        return destination.write(0, |file| write_survey(&SurveyFolder::open(survey)?, format, file));
    }
    let chapters = by_board(&args.analyses)?;
    let ((destination, format), mut report) = (args.target()?, Report::default());
    for (name, analysis) in &chapters {
        let advice = "`pegsol verify` lists its faults, and `pegsol analyze` computes it anew";
        let warning = report.add(analysis).map_err(|error| anyhow!("cannot report {name}: {error}; {advice}"))?;
        warning.iter().for_each(|warning| output::note(&format!("warning: {name}: {warning}")));
    }
    match report.render(format) {
        Err(error @ Error::OneAnalysisOnly(_)) => bail!("{error}; name one, or use --format html"),
        text => destination.write(0, |file| Ok(file.write_all(text?.as_bytes())?)),
    }
}

impl Args {
    fn target(&self) -> Result<(Destination, Format)> {
        let destination = Destination::new(self.output.as_deref())?;
        let flag = match (self.format, self.output.as_deref().and_then(Path::extension)) {
            (Some(flag), _) => flag,
            (None, None) => ReportFormat::Html,
            (None, Some(extension)) => clap::ValueEnum::from_str(&extension.to_string_lossy(), true).map_err(|_| {
                anyhow!(
                    "no report format has the extension {extension:?}; use .html, .md, .csv or .svg, or give --format"
                )
            })?,
        };
        let format = match flag {
            ReportFormat::Html => Format::Html,
            ReportFormat::Markdown => Format::Markdown,
            ReportFormat::Csv => Format::Csv,
            ReportFormat::Svg => Format::Svg,
        };
        Ok((destination, format))
    }
}

/// One analysis for each board, with what to call it.
fn by_board(paths: &[PathBuf]) -> Result<Vec<(String, Analysis)>> {
    let mut boards: Vec<Vec<(String, Analysis)>> = Vec::new();
    for path in paths {
        let analysis = input::read_analysis(path)?;
        match boards.iter_mut().find(|others| others[0].1.board == analysis.board) {
            Some(others) => others.push((label(path), analysis)),
            None => boards.push(vec![(label(path), analysis)]),
        }
    }
    let joined = |mut all: Vec<(String, Analysis)>| match all.len() {
        1 => Ok(all.remove(0)),
        _ => Ok((all[0].0.clone(), merge(&all)?)),
    };
    boards.into_iter().map(joined).collect()
}

/// CSV is written a row at a time, since it has them all.
fn write_survey(folder: &SurveyFolder, format: Format, out: impl Write) -> Result<()> {
    let (mut out, mut report) = (BufWriter::new(out), SurveyReport::new(folder.request().clone()));
    let csv = (format == Format::Csv).then(|| SurveyCsv::new(folder.request()));
    csv.iter().try_for_each(|csv| out.write_all(csv.header().as_bytes()))?;
    let status = folder.scan(|row| {
        report.add(&row);
        anyhow::Ok(csv.iter().try_for_each(|csv| out.write_all(csv.line(&row).as_bytes()))?)
    })?;
    if status.boards != Some(status.totals.boards) {
        output::note("warning: the survey is not finished, and may have more boards; `pegsol status` tells more");
        report.mark_partial();
    }
    match format {
        Format::Html => out.write_all(report.to_html().as_bytes())?,
        Format::Markdown => out.write_all(report.to_markdown().as_bytes())?,
        _ => {}
    }
    Ok(out.flush()?)
}
