//! The report of a survey.

use pegsol_analyzer::survey::{Row, SurveyRequest, Totals};

use crate::{
    formats::{html, markdown},
    model::survey::SurveyText,
};

/// A browser sorts a table of this many rows and pictures within a second.
const MOST_ROWS: usize = 2000;

/// The totals of a survey, and a table of its first 2,000 boards. [`SurveyCsv`](crate::SurveyCsv) lists any number.
#[derive(Clone, Debug)]
pub struct SurveyReport {
    totals: Totals,
    rows: Vec<Row>,
    is_whole: bool,
}

impl SurveyReport {
    /// A report with no rows yet.
    pub fn new(request: SurveyRequest) -> Self {
        Self { totals: Totals::new(&request), rows: Vec::new(), is_whole: true }
    }

    /// Adds the next row.
    pub fn add(&mut self, row: &Row) {
        self.totals.add(row);
        self.rows.extend((self.rows.len() < MOST_ROWS).then(|| row.clone()));
    }

    /// Makes the report say that the input has boards that have no row yet.
    pub fn mark_partial(&mut self) {
        self.is_whole = false;
    }

    /// One page that works offline, whose table can be sorted and has a picture of each board.
    pub fn to_html(&self) -> String {
        html::survey::render(SurveyText::new(&self.totals, &self.rows, self.is_whole), &self.rows) + "\n"
    }

    /// GitHub-flavoured Markdown.
    pub fn to_markdown(&self) -> String {
        markdown::render_survey(&SurveyText::new(&self.totals, &self.rows, self.is_whole))
    }
}
