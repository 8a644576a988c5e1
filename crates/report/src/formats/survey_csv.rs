//! The rows of a survey as CSV, a line at a time.

use pegsol_analyzer::{
    Field,
    survey::{Row, SurveyRequest, extreme_name},
};
use serde_json::Value;

use crate::text::{csv_cell, csv_line};

/// Writes a survey's rows as CSV, with a column for each field of their JSON. An absent or null field is an empty cell.
#[derive(Clone, Debug)]
pub struct SurveyCsv {
    columns: Vec<String>,
}

impl SurveyCsv {
    /// The columns for the rows of `request`.
    pub fn new(request: &SurveyRequest) -> Self {
        let mut verdicts = vec!["name", "holes", "complete", "starts", "solvable_starts"];
        verdicts.extend(request.counts_pairs().then_some("solvable_pairs"));
        verdicts.extend(request.counts_complements().then_some("solvable_complements"));
        verdicts.extend(["unknown", "fewest_pegs", "fewest_pegs_proved"]);
        let mut columns: Vec<_> = verdicts.into_iter().map(String::from).collect();
        for field in request.fields() {
            let suffixes: &[_] = if field == Field::Shortest { &["", "_at_least", "_at_most"] } else { &[""] };
            columns.extend(suffixes.iter().map(|suffix| extreme_name(field) + suffix));
        }
        columns.extend(["limit", "notices", "error", "format", "version", "unsolvable_starts"].map(String::from));
        Self { columns }
    }

    /// The first line.
    pub fn header(&self) -> String {
        csv_line(&self.columns)
    }

    /// The line of one board.
    pub fn line(&self, row: &Row) -> String {
        let mut json: Value = serde_json::from_str(&row.to_json()).expect("a row is JSON");
        if let Ok(figures) = &row.figures {
            json["fewest_pegs_proved"] = figures.fewest_pegs_proved.into();
            json["unsolvable_starts"] = figures.unsolvable_starts.join(" ").into();
        }
        csv_line(self.columns.iter().map(|column| csv_cell(&json[column])))
    }
}
