//! Following a survey as it runs: its rows, its progress, and what is to be said afterwards.

use std::{
    ops::ControlFlow,
    sync::{Arc, OnceLock},
};

use anyhow::Result;
use pegsol_analyzer::survey::{Row, SurveyEvent, SurveyRequest};
use pegsol_report::{SurveyCsv, SurveyReport};

use super::{Args, RowFormat, table::RowTable};
use crate::terminal::{output::Pipe, progress::Progress, text::inert};

/// The most errors, and the most notices, that are printed. JSON and CSV have them all.
pub const MOST_REMARKS: usize = 20;

pub struct Listener<'a> {
    args: &'a Args,
    request: &'a SurveyRequest,
    /// How many boards the input has, once they have been counted.
    boards: Arc<OnceLock<u64>>,
    table: Option<RowTable<'a>>,
    csv: SurveyCsv,
    /// What has yet to be printed before any row.
    pub heading: String,
    pub pipe: Result<Pipe>,
    /// Whether some of the input was not read.
    pub is_cut: bool,
    /// Whether the folder lists the rows of this run.
    pub is_listed: bool,
    /// Lines for standard error. They wait until the end, so that they do not break up a table.
    pub errors: Vec<String>,
    pub notices: Vec<String>,
    /// For a run that is to write one.
    pub report: Option<SurveyReport>,
}

impl<'a> Listener<'a> {
    pub fn new(args: &'a Args, request: &'a SurveyRequest, boards: Arc<OnceLock<u64>>) -> Self {
        let csv = SurveyCsv::new(request);
        Self {
            args,
            request,
            boards,
            table: None,
            heading: if args.format == RowFormat::Csv && !args.totals { csv.header() } else { String::new() },
            csv,
            pipe: Ok(Pipe::Open),
            is_cut: false,
            is_listed: false,
            errors: Vec::new(),
            notices: Vec::new(),
            report: (args.out.is_some() && args.shard.is_none()).then(|| SurveyReport::new(request.clone())),
        }
    }

    /// Breaks if the rows have nowhere to go.
    pub fn hear(&mut self, event: SurveyEvent<'_>, progress: &Progress) -> ControlFlow<()> {
        match event {
            SurveyEvent::Rows(rows) => {
                rows.iter().for_each(|row| self.note(row));
                if !self.args.totals && self.pipe.is_ok() {
                    self.pipe = progress.print(&self.lines(rows));
                }
            }
            SurveyEvent::Tried(tried) => {
                let (index, count) = self.args.shard.unwrap_or((1, 1));
                let share = |boards: &u64| (boards + 1).saturating_sub(index as u64).div_ceil(count as u64);
                progress.count("boards", tried, self.boards.get().map(share));
            }
            SurveyEvent::LongTry { done, total } => progress.count("harder boards", done, Some(total)),
            SurveyEvent::InputCut => {
                self.is_cut = true;
                self.report.iter_mut().for_each(SurveyReport::mark_partial);
            }
            SurveyEvent::Listed => self.is_listed = true,
            _ => {}
        }
        // Rows that are saved are wanted even if nobody reads on.
        let is_wanted = self.pipe.as_ref().is_ok_and(|&pipe| pipe == Pipe::Open || self.args.out.is_some());
        if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn note(&mut self, row: &Row) {
        let remark = |remarks: &mut Vec<String>, text: &str| match remarks.len() {
            ..MOST_REMARKS => remarks.push(format!("{}: {text}", inert(&row.name))),
            MOST_REMARKS => remarks.push("there are more; the rows in JSON or CSV have those of each board".to_owned()),
            _ => {}
        };
        self.report.iter_mut().for_each(|report| report.add(row));
        row.notices.iter().for_each(|notice| remark(&mut self.notices, notice));
        // A table shows a bad board's error in its place.
        if let Err(error) = &row.figures
            && (self.args.totals || self.args.only.is_some() || self.args.format != RowFormat::Table)
        {
            remark(&mut self.errors, error);
        } else if self.args.format == RowFormat::Graph6 && !row.is_a_graph() {
            remark(&mut self.errors, "it is not a graph, so it has no graph6; give --format json");
        }
    }

    fn lines(&mut self, rows: &[Row]) -> String {
        let mut text = std::mem::take(&mut self.heading);
        let kept = rows.iter().filter(|row| self.args.only.is_none_or(|only| only.keeps(row)));
        match self.args.format {
            RowFormat::Graph6 => text.extend(kept.filter_map(|row| Some(row.to_board()?.to_graph6()? + "\n"))),
            RowFormat::Json => text.extend(kept.map(|row| row.to_json() + "\n")),
            RowFormat::Csv => text.extend(kept.map(|row| self.csv.line(row))),
            RowFormat::Table => {
                let table = self.table.get_or_insert_with(|| {
                    let table = RowTable::new(self.request, &self.args.inputs, rows);
                    text = table.columns.heading();
                    table
                });
                text.extend(kept.map(|row| table.line(row)));
            }
        }
        text
    }
}
