//! `pegsol report`: analyses as HTML, Markdown, CSV or a picture.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use pegsol_report::{Error, Format, Report};

use crate::{
    args::input::{self, label},
    terminal::output,
};

/// Turn saved analyses into a report, without recomputing
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol report runs/english --output english.html
  pegsol report runs/english runs/french --format markdown    with a comparison
  pegsol analyze triangle15 --format json | pegsol report - --format csv")]
pub struct Args {
    /// Folders written by `analyze --out`, analysis files, or - for standard input
    #[arg(required = true, value_name = "DIR|ANALYSIS.json")]
    analyses: Vec<PathBuf>,
    /// The kind of report [default: by the extension of --output, else html]
    #[arg(long)]
    format: Option<FormatFlag>,
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum FormatFlag {
    /// One interactive page that works offline
    Html,
    /// For a repository or a paper's appendix
    #[value(alias = "md")]
    Markdown,
    /// A row for each pair of start and finish
    Csv,
    /// A picture of one board and its starts
    Svg,
}

impl From<FormatFlag> for Format {
    fn from(flag: FormatFlag) -> Self {
        match flag {
            FormatFlag::Html => Self::Html,
            FormatFlag::Markdown => Self::Markdown,
            FormatFlag::Csv => Self::Csv,
            FormatFlag::Svg => Self::Svg,
        }
    }
}

pub fn run(args: Args) -> Result<()> {
    let output = args.output.as_deref().filter(|path| *path != "-" && *path != "/dev/stdout");
    let target = output.map(|path| checked_target(path, &args.analyses)).transpose()?;
    let format = args.format.map_or_else(|| implied_format(output), |flag| Ok(flag.into()))?;

    let analyses: Vec<_> = args.analyses.iter().map(|path| input::read_analysis(path)).collect::<Result<_>>()?;
    let mut report = Report::default();
    for (analysis, path) in analyses.iter().zip(&args.analyses) {
        let warning = report.add(analysis).map_err(|error| {
            let advice = "`pegsol verify` lists its faults, and `pegsol analyze` computes it anew";
            anyhow!("cannot report {}: {error}; {advice}", label(path))
        })?;
        if let Some(warning) = warning {
            output::note(&format!("warning: {}: {warning}", label(path)));
        }
    }
    let advised = |error| match error {
        Error::OneAnalysisOnly(_) => anyhow!("{error}; name one, or use --format html"),
        Error::Io(_) => anyhow!("cannot write {}: {error}", target.as_deref().map(label).unwrap_or_default()),
        _ => error.into(),
    };
    match &target {
        Some(path) => report.write(format, path).map_err(advised),
        None => output::print(&report.render(format).map_err(advised)?).map(drop),
    }
}

fn implied_format(output: Option<&Path>) -> Result<Format> {
    let Some(extension) = output.and_then(Path::extension) else { return Ok(Format::Html) };
    Ok(match extension.to_string_lossy().to_lowercase().as_str() {
        "html" | "htm" => Format::Html,
        "md" | "markdown" => Format::Markdown,
        "csv" => Format::Csv,
        "svg" => Format::Svg,
        other => bail!("no report format has the extension {other:?}; use .html, .md, .csv or .svg, or give --format"),
    })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `--output` names, past any links. It is never an analysis that could be lost.
fn checked_target(output: &Path, inputs: &[PathBuf]) -> Result<PathBuf> {
    let name = label(output);
    ensure!(!output.is_dir(), "--output {name} is a directory; name a file, such as report.html");
    ensure!(folder_of(output).is_dir(), "cannot write {name}: its folder does not exist; create it first");
    if !output.is_file() {
        return Ok(output.to_owned());
    }
    let target = output.canonicalize().with_context(|| format!("cannot write {name}"))?;
    let files = inputs.iter().flat_map(|input| [input.clone(), input.join("analysis.json")]);
    let is_input = files.filter_map(|file| file.canonicalize().ok()).any(|file| file == target);
    ensure!(
        !is_input && input::read_analysis(&target).is_err(),
        "--output {name} would overwrite an analysis; name another file, such as report.html"
    );
    Ok(target)
}
