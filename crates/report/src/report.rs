//! A report of one analysis, or a comparison of several.

use std::path::Path;

use pegsol_analyzer::{Analysis, OutputFile};

use crate::{
    error::Error,
    formats::{csv, html, markdown, svg},
    model::{checked::CheckedAnalysis, names},
};

/// What a report can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One interactive page that works offline.
    Html,
    /// GitHub-flavoured Markdown.
    Markdown,
    /// A row for each pair of start and finish.
    Csv,
    /// A picture of one board and its starts.
    Svg,
}

/// Analyses whose evidence has been rechecked. A report of several compares them.
#[derive(Default)]
pub struct Report<'a> {
    analyses: Vec<CheckedAnalysis<'a>>,
}

impl<'a> Report<'a> {
    /// Adds an analysis, unless one of its solutions or proofs does not hold.
    ///
    /// Returns a warning if the analysis disagrees with itself in some lesser way, such as a wrong
    /// total. The report shows that warning too.
    pub fn add(&mut self, analysis: &'a Analysis) -> Result<Option<String>, Error> {
        let checked = CheckedAnalysis::new(analysis)?;
        let warning = checked.inconsistency();
        self.analyses.push(checked);
        names::qualify(&mut self.analyses);
        Ok(warning)
    }

    /// The report as text.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        let text = match format {
            _ if self.analyses.is_empty() => return Err(Error::Empty),
            Format::Html => html::render(&self.analyses),
            Format::Markdown => markdown::render(&self.analyses),
            Format::Csv => csv::render(&self.analyses),
            Format::Svg => svg::render(&self.analyses)?,
        };
        Ok(format!("{}\n", text.trim_end()))
    }

    /// Writes the report as an [`OutputFile`].
    pub fn write(&self, format: Format, path: impl AsRef<Path>) -> Result<(), Error> {
        Ok(OutputFile::write_whole(path.as_ref(), &[self.render(format)?.as_bytes()])?)
    }
}
