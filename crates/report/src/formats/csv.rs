//! The report as CSV: a header, then a row for each pair, symmetric ones too.

use pegsol_analyzer::analysis::Measured;
use pegsol_core::Notation;

use crate::model::{
    gauge::Gauge,
    reproduce::{self, Recipe},
    study::Study,
    table::{Cell, Kind},
    words::{self, TERMS},
};
use crate::text::csv_line;

/// A figure that is missing is empty, so that its column stays numeric; `unknown` and
/// `not_measured` name such columns.
pub fn render(studies: &[Study<'_>]) -> String {
    let mut text = String::new();
    let mut terms =
        Some(TERMS.iter().map(|(term, meaning)| format!("{term}: {meaning}")).collect::<Vec<_>>().join(" "));
    for study in studies {
        let (board, recipe) = (&study.board, Recipe::of(study));
        let (name, version) = (&study.name, reproduce::version(study));
        for pair in &study.pairs {
            let (start, finish) = (&study.starts[pair.start], pair.data);
            let mut kinds = vec![
                ("reachable", Cell::measured(&start.data.reachable, Cell::count).kind),
                ("most_pegs_stuck", Cell::measured(&start.data.most_pegs_stuck, Cell::small).kind),
            ];
            kinds.extend(Gauge::ALL.map(|gauge| (gauge.measure().name(), gauge.cell(finish).kind)));
            let columns =
                |kind| kinds.iter().filter(|each| each.1 == kind).map(|each| each.0).collect::<Vec<_>>().join(" ");
            let row = [
                ("board", name.clone()),
                ("grid", board.grid().to_string()),
                ("holes", board.hole_count().to_string()),
                ("start", board.hole_names(start.vacant).join(" ")),
                ("finish", board.hole_name(pair.hole)),
                ("distinct", (pair.orbit.size > 0).to_string()),
                ("verdict", words::verdict(finish.verdict).to_owned()),
                ("reason", pair.reason().map_or("", words::reason).to_owned()),
                ("fewest_pegs", start.data.fewest_pegs.to_string()),
                ("fewest_pegs_proved", start.data.fewest_pegs_proved.to_string()),
                ("reachable", digits(&start.data.reachable)),
                ("most_pegs_stuck", digits(&start.data.most_pegs_stuck)),
                ("winning", digits(&finish.winning)),
                ("solutions", digits(&finish.solutions)),
                ("shortest", digits(&finish.shortest)),
                (
                    "odds",
                    finish.odds.known().map(|&odds| serde_json::Value::from(odds).to_string()).unwrap_or_default(),
                ),
                (
                    "solution",
                    pair.solution.as_ref().map(|game| game.write(board, Notation::Standard)).unwrap_or_default(),
                ),
                ("unknown", columns(Kind::Unknown)),
                ("not_measured", columns(Kind::NotMeasured)),
                ("limit", finish.limit.or(start.data.limit).map_or("", |limit| limit.name()).to_owned()),
                ("version", version.clone()),
                ("command", recipe.pair(start.vacant, pair.hole)),
                // CSV has no comments, so the first row carries the definitions.
                ("terms", terms.take().unwrap_or_default()),
            ];
            if text.is_empty() {
                text = csv_line(row.iter().map(|(column, _)| column));
            }
            text += &csv_line(row.iter().map(|(_, cell)| cell));
        }
    }
    text
}

fn digits(measured: &Measured<impl ToString>) -> String {
    measured.known().map(ToString::to_string).unwrap_or_default()
}
