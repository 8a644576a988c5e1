//! Results as rows: a table for people, and CSV.

use console::truncate_str;
use pegsol_analyzer::{Field, GoalInfo, Kind, Solved, Verdict};
use pegsol_report::text::{csv_cell, csv_line};
use serde_json::{Value, json};

use super::{Args, outcome::SolvedPuzzle};
use crate::{
    terminal::{
        table::Columns,
        text::{counted, inert},
    },
    views::{figures::figure, json::JsonResult, picture::tinted},
};

/// The fields that were asked for and that `fit`, with the fewest moves first, next to the solution's own moves.
fn fields(args: &Args, fit: fn(&Field) -> bool) -> Vec<Field> {
    let mut fields: Vec<_> =
        Field::ALL.iter().copied().filter(|&field| args.wanted().gives(field) && fit(&field)).collect();
    fields.sort_by_key(|&field| field != Field::Shortest);
    fields
}

/// A pack as a table. Rows are printed as they come, so the widths are fixed beforehand.
pub struct PackTable {
    columns: Columns,
    fields: Vec<Field>,
}

impl PackTable {
    /// `name_width` is 0 for a pack whose levels have no names.
    pub fn new(args: &Args, name_width: usize) -> Self {
        let fields = fields(args, |field| field.kind().is_number());
        let columns = Columns::default().left("level", name_width).right("holes", 0).right("pegs", 0);
        let mut columns = columns.left("goal", 6).left("verdict", 10);
        for field in &fields {
            columns = columns.right(field.heading(), if field.kind() == Kind::Count { 13 } else { 9 });
        }
        if args.counts_first_jumps() {
            columns = columns.right("first jumps", 0);
        }
        Self { columns: columns.left("solution", 0), fields }
    }

    pub fn heading(&self) -> String {
        self.columns.heading()
    }

    pub fn row(&self, outcome: &SolvedPuzzle) -> String {
        let (start, solved) = (&outcome.puzzle.start, &outcome.solved);
        let goal = match GoalInfo::new(&start.board, outcome.puzzle.goal) {
            GoalInfo::Holes(holes) => holes.join(","),
            GoalInfo::PegsLeft { pegs_left } => counted(pegs_left, "peg"),
            _ => "any".to_owned(),
        };
        let verdict = solved.verdict.kind();
        let mut cells =
            vec![label(outcome.level.unwrap_or(1), start.name.as_deref()), start.board.hole_count().to_string()];
        cells.extend([start.pegs.len().to_string(), goal, tinted(cell(&json!(verdict)), verdict).to_string()]);
        cells.extend(self.fields.iter().map(|&field| figure(solved.get(field)).unwrap_or_else(|| "-".to_owned())));
        if let Some(jumps) = outcome.first_jumps() {
            cells.push(if solved.winning_first_jumps.is_unknown() { jumps } else { jumps + " win" });
        }
        cells.push(match &solved.verdict {
            Verdict::Solvable(solution) => outcome.write(solution).replace('\n', "; "),
            Verdict::Impossible(reason) => {
                let best = solved.fewest.map(|fewest| {
                    format!("; {} {}", counted(fewest.pegs, "peg"), if fewest.proved { "at best" } else { "found" })
                });
                format!("none, by {}{}", cell(&json!(reason.kind())), best.unwrap_or_default())
            }
            Verdict::Unknown(limit) => format!("stopped: {}", limit.name()),
        });
        self.columns.row(&cells)
    }

    pub fn failed_row(&self, number: usize, name: Option<&str>) -> String {
        let dash = || "-".to_owned();
        self.columns.row(&[label(number, name), dash(), dash(), dash(), "bad level".to_owned()])
    }
}

/// A level's number and name.
pub fn label(number: usize, name: Option<&str>) -> String {
    match name {
        Some(name) => format!("{number} {}", truncate_str(&inert(name), 40, "...")),
        None => number.to_string(),
    }
}

/// CSV with the fields of the JSON as its columns.
pub struct Csv(Vec<&'static str>);

impl Csv {
    pub fn new(args: &Args) -> Self {
        let mut fields = vec!["level", "name", "grid", "holes", "pegs", "goal", "verdict", "reason"];
        fields.extend(["fewest_pegs", "fewest_pegs_proved", "solution", "jumps", "moves", "left"]);
        fields.extend(self::fields(args, |field| !field.kind().is_table()).into_iter().map(Solved::key));
        if args.counts_first_jumps() {
            fields.extend(["first_jumps", "winning_first_jumps"]);
        }
        fields.extend(["limit", "error"]);
        if args.wanted().gives(Field::Shortest) {
            fields.extend(["shortest_at_least", "shortest_at_most"]);
        }
        fields.extend(args.max_moves.map(|_| "max_moves"));
        fields.push("notices");
        Self(fields)
    }

    pub fn heading(&self) -> String {
        csv_line(&self.0)
    }

    pub fn row(&self, result: &JsonResult) -> String {
        let json = json!(result);
        csv_line(self.0.iter().map(|&field| match field {
            "level" => json[field].as_u64().unwrap_or(1).to_string(),
            "grid" => cell(&json["board"][field]),
            "holes" => json["board"][field].as_array().map(|holes| holes.len().to_string()).unwrap_or_default(),
            "name" | "error" | "notices" => csv_cell(&json[field]),
            // Some notations give each jump of a game a line.
            _ => cell(&json[field]).replace('\n', "; "),
        }))
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        Value::Object(fields) => fields.iter().map(|(name, value)| format!("{name}={}", cell(value))).collect(),
        other => csv_cell(other),
    }
}
