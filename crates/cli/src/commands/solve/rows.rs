//! Results as rows: a table for people, and CSV.

use anyhow::Result;
use console::truncate_str;
use pegsol_analyzer::{Count, Measure, analysis::Measured};
use pegsol_report::text::csv_line;
use serde::Serialize;
use serde_json::Value;

use super::{Args, outcome::Outcome};
use crate::{
    args::setup::{GoalJson, Head},
    terminal::{
        table::Columns,
        text::{self, counted, inert},
    },
    views::{figures::shown, picture::tinted},
};

/// A column that a measure brings.
struct Figure {
    /// Its name in JSON and CSV.
    field: &'static str,
    /// Its heading and width in the table.
    column: Option<(&'static str, usize)>,
    text: fn(&Outcome) -> Option<String>,
}

fn figures(args: &Args) -> Vec<Figure> {
    let figure = |asked: bool, field, column, text| asked.then_some(Figure { field, column, text });
    let (asked, any) = (|measure| args.asks_for(measure), !args.measures().is_empty());
    fn count(count: &Measured<Count>) -> Option<String> {
        shown(count, Count::grouped)
    }
    let all = [
        figure(asked(Measure::Shortest), "shortest", Some(("shortest", 0)), |o| shown(&o.shortest, u32::to_string)),
        figure(asked(Measure::Reachable), "reachable", Some(("reachable", 11)), |o| count(&o.reachable)),
        figure(asked(Measure::Reachable), "most_pegs_stuck", None, |_| None),
        figure(asked(Measure::Winning), "winning", Some(("winning", 10)), |o| count(&o.winning)),
        figure(asked(Measure::Solutions), "solutions", Some(("solutions", 13)), |o| count(&o.solutions)),
        figure(asked(Measure::Odds), "odds", Some(("odds", 9)), |o| shown(&o.odds, |&odds| text::odds(odds))),
        figure(any, "first_jumps", None, |_| None),
        figure(any, "winning_first_jumps", Some(("first jumps", 0)), |o| {
            shown(&o.winning_first_jumps, |winning| format!("{winning} of {} win", o.first_jumps.unwrap_or(0)))
        }),
    ];
    all.into_iter().flatten().collect()
}

/// A pack as a table. Rows are printed as they come, so the widths are fixed beforehand.
pub struct Table {
    columns: Columns,
    figures: Vec<Figure>,
}

impl Table {
    /// `name_width` is 0 for a pack whose levels have no names.
    pub fn new(args: &Args, name_width: usize) -> Self {
        let figures: Vec<_> = figures(args).into_iter().filter(|figure| figure.column.is_some()).collect();
        let columns = Columns::default().left("level", name_width).right("holes", 0).right("pegs", 0);
        let columns = columns.left("goal", 6).left("verdict", 10);
        let headings = figures.iter().filter_map(|figure| figure.column);
        let columns = headings.fold(columns, |columns, (heading, width)| columns.right(heading, width));
        Self { columns: columns.left("solution", 0), figures }
    }

    pub fn heading(&self) -> String {
        self.columns.heading()
    }

    pub fn row(&self, outcome: &Outcome) -> String {
        let (start, answer) = (&outcome.puzzle.start, &outcome.answer);
        let goal = match &outcome.head.goal {
            Some(GoalJson::Holes(holes)) => holes.join(","),
            Some(GoalJson::PegsLeft { pegs_left }) => counted(pegs_left, "peg"),
            _ => "any".to_owned(),
        };
        let mut cells = vec![level_label(&outcome.head), start.board.hole_count().to_string()];
        cells.extend([start.pegs.len().to_string(), goal, tinted(word(answer.verdict), answer.verdict).to_string()]);
        cells.extend(self.figures.iter().map(|figure| (figure.text)(outcome).unwrap_or_else(|| "-".to_owned())));
        cells.push(match (&outcome.game, answer.fewest_pegs.zip(answer.fewest_pegs_proved)) {
            (Some(game), _) => game.solution.replace('\n', "; "),
            (None, Some((pegs, proved))) => {
                let best = if proved { "at best" } else { "found" };
                format!("none, by {}; {} {best}", word(answer.reason), counted(pegs, "peg"))
            }
            (None, None) => format!("stopped: {}", word(outcome.limit())),
        });
        self.columns.row(&cells)
    }

    pub fn failed_row(&self, head: &Head) -> String {
        let dash = || "-".to_owned();
        self.columns.row(&[level_label(head), dash(), dash(), dash(), "bad level".to_owned()])
    }
}

/// A level's number and name.
fn level_label(head: &Head) -> String {
    label(head.level.unwrap_or(1), head.name.as_deref())
}

pub fn label(number: usize, name: Option<&str>) -> String {
    match name {
        Some(name) => format!("{number} {}", truncate_str(&inert(name), 40, "...")),
        None => number.to_string(),
    }
}

/// The word that JSON has for `value`.
fn word(value: impl Serialize) -> String {
    cell(&serde_json::to_value(value).unwrap_or_default())
}

/// CSV with the fields of the JSON as its columns.
pub struct Csv(Vec<&'static str>);

impl Csv {
    pub fn new(args: &Args) -> Self {
        let mut fields = vec!["level", "name", "grid", "holes", "pegs", "goal", "verdict", "reason"];
        fields.extend(["fewest_pegs", "fewest_pegs_proved", "solution", "jumps", "moves", "left"]);
        fields.extend(figures(args).iter().map(|figure| figure.field));
        fields.extend(["limit", "error"]);
        Self(fields)
    }

    pub fn heading(&self) -> String {
        csv_line(&self.0)
    }

    /// The row of an [`Outcome`], or of the [`Head`] of a bad level.
    pub fn row(&self, result: &impl Serialize) -> Result<String> {
        let json = serde_json::to_value(result)?;
        Ok(csv_line(self.0.iter().map(|&field| match field {
            "level" => json[field].as_u64().unwrap_or(1).to_string(),
            "grid" => cell(&json["board"][field]),
            "holes" => json["board"][field].as_array().map(|holes| holes.len().to_string()).unwrap_or_default(),
            "solution" => cell(&json[field]).replace('\n', "; "),
            _ => cell(&json[field]),
        })))
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(" "),
        Value::Object(fields) => fields.iter().map(|(name, value)| format!("{name}={}", cell(value))).collect(),
        other => other.to_string(),
    }
}
