//! Following a survey as it runs: its rows, its progress, and what is to be said afterwards.

use std::{
    ops::ControlFlow,
    sync::{Arc, OnceLock},
};

use anyhow::Result;
use pegsol_analyzer::survey::{Row, SurveyEvent, SurveyRequest};
use pegsol_report::{SurveyCsv, SurveyReport};

use super::{Args, RowFormat, table::RowTable};
use crate::terminal::{
    output::{self, Pipe},
    progress::Progress,
    text::inert,
};

/// The most errors, and the most notices, that are printed. JSON and CSV have them all.
pub const MOST_REMARKS: usize = 20;

/// A line for standard error. It waits until the end, so that it does not break up a table.
pub struct Remark {
    pub is_error: bool,
    text: String,
}

/// What is left to do once the survey has ended.
pub struct Heard {
    pub pipe: Pipe,
    /// Whether some of the input was not read.
    pub is_cut: bool,
    /// Whether the folder lists the rows of this run.
    pub is_listed: bool,
    pub remarks: Vec<Remark>,
    /// For a run that is to write one.
    pub report: Option<SurveyReport>,
}

enum Layout {
    Table(RowTable),
    Json,
    Csv(SurveyCsv),
}

pub struct Listener<'a> {
    /// `None` if only the totals are printed.
    layout: Option<Layout>,
    has_heading: bool,
    /// Whether the rows go to a folder too, and so are wanted even if nobody reads on.
    is_saved: bool,
    progress: &'a Progress,
    /// How many boards the input has, once they have been counted.
    boards: Arc<OnceLock<u64>>,
    shard: (usize, usize),
    heard: Heard,
    failure: Option<anyhow::Error>,
}

impl<'a> Listener<'a> {
    pub fn new(args: &Args, request: &SurveyRequest, progress: &'a Progress, boards: Arc<OnceLock<u64>>) -> Self {
        let layout = (!args.totals).then(|| match args.format {
            RowFormat::Table => Layout::Table(RowTable::new(request, &args.inputs)),
            RowFormat::Json => Layout::Json,
            RowFormat::Csv => Layout::Csv(SurveyCsv::new(request)),
        });
        let report = (args.out.is_some() && args.shard.is_none()).then(|| SurveyReport::new(request.clone()));
        let heard = Heard { pipe: Pipe::Open, is_cut: false, is_listed: false, remarks: Vec::new(), report };
        Self {
            layout,
            has_heading: false,
            is_saved: args.out.is_some(),
            progress,
            boards,
            shard: args.shard.unwrap_or((1, 1)),
            heard,
            failure: None,
        }
    }

    /// Breaks if the rows have nowhere to go.
    pub fn hear(&mut self, event: SurveyEvent<'_>) -> ControlFlow<()> {
        match event {
            SurveyEvent::Rows(rows) => {
                rows.iter().for_each(|row| self.note(row));
                match self.print(rows) {
                    Ok(pipe) => self.heard.pipe = pipe,
                    Err(error) => self.failure = Some(error),
                }
            }
            SurveyEvent::Tried(tried) => {
                let (index, count) = (self.shard.0 as u64, self.shard.1 as u64);
                let share = self.boards.get().map(|boards| (boards + 1).saturating_sub(index).div_ceil(count));
                self.progress.count("boards", tried, share);
            }
            SurveyEvent::LongTry { done, total } => self.progress.count("harder boards", done, Some(total)),
            SurveyEvent::InputCut => {
                self.heard.is_cut = true;
                self.heard.report.iter_mut().for_each(SurveyReport::mark_partial);
            }
            SurveyEvent::Listed => self.heard.is_listed = true,
            _ => {}
        }
        if self.failure.is_some() || self.heard.pipe == Pipe::Closed && !self.is_saved {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    pub fn finish(self) -> Result<Heard> {
        // CSV has its header even if it has no rows.
        if let (Some(Layout::Csv(csv)), false) = (&self.layout, self.has_heading) {
            self.progress.print(&csv.header())?;
        }
        self.failure.map_or(Ok(self.heard), Err)
    }

    fn note(&mut self, row: &Row) {
        self.heard.report.iter_mut().for_each(|report| report.add(row));
        // A table shows a bad board's error in its place.
        let error = row.figures.as_ref().err().filter(|_| !matches!(self.layout, Some(Layout::Table(_))));
        for (is_error, text) in
            error.map(|text| (true, text)).into_iter().chain(row.notices.iter().map(|text| (false, text)))
        {
            let text = match self.heard.remarks.iter().filter(|remark| remark.is_error == is_error).count() {
                ..MOST_REMARKS => format!("{}: {text}", inert(&row.name)),
                MOST_REMARKS => "there are more; the rows in JSON or CSV have those of each board".to_owned(),
                _ => continue,
            };
            self.heard.remarks.push(Remark { is_error, text });
        }
    }

    fn print(&mut self, rows: &[Row]) -> Result<Pipe> {
        let is_first = !std::mem::replace(&mut self.has_heading, true);
        let text: String = match &mut self.layout {
            None => return Ok(Pipe::Open),
            Some(Layout::Json) => rows.iter().map(|row| row.to_json() + "\n").collect(),
            Some(Layout::Csv(csv)) => {
                is_first.then(|| csv.header()).into_iter().chain(rows.iter().map(|row| csv.line(row))).collect()
            }
            Some(Layout::Table(table)) => {
                let heading = is_first.then(|| table.heading(rows));
                heading.into_iter().chain(rows.iter().map(|row| table.line(row))).collect()
            }
        };
        self.progress.print(&text)
    }
}

impl Remark {
    pub fn print(&self) {
        if self.is_error { output::error(&self.text) } else { output::note(&format!("note: {}", self.text)) }
    }
}
