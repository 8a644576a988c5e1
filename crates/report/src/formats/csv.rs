//! The report as CSV: a header, then a row for each pair, symmetric ones too.
//!
//! A missing number is an empty cell, so that its column stays numeric. The columns `unknown` and `not_measured` name
//! such cells. Columns that only some requests bring come last, so that the others never move.

use pegsol_analyzer::{Field, Measure, Measured, Measures, Subject, Value};
use pegsol_core::Notation;

use crate::{
    model::{
        checked::CheckedAnalysis,
        fields,
        quantity::{Quantity, Scalar},
        reproduce::{self, Reproduction},
        terms::terms,
        words,
    },
    text::csv_line,
};

pub fn render(analyses: &[CheckedAnalysis<'_>]) -> String {
    let fields: Vec<_> = fields::reported(analyses).filter(|field| !field.kind().is_table()).collect();
    let (basic, others): (Vec<Field>, Vec<Field>) = fields.iter().partition(|&&field| Measures::all().gives(field));
    let mut terms = terms(analyses).iter().map(|(term, meaning)| format!("{term}: {meaning}")).collect::<Vec<_>>();
    let has_shortest = analyses.iter().any(|checked| checked.measures().has(Measure::Shortest));
    let mut text = String::new();
    for checked in analyses {
        let (name, version, reproduction) = (checked.name(), reproduce::version(checked), Reproduction::of(checked));
        for pair in &checked.pairs {
            let (board, start) = (&checked.board, checked.start_of(pair));
            let is_of_start = |field: Field| field.subject() == Subject::Start;
            let value = |&field: &Field| match if is_of_start(field) { start.get(field) } else { pair.get(field) } {
                Measured::Known(Value::Game(game)) => (field.name(), game.write(board, Notation::Standard)),
                value => (field.name(), or_empty(Quantity::from(value).exact().map(Scalar::digits))),
            };
            let gaps = |is_gap: fn(Quantity) -> bool| {
                let quantity = |field| if is_of_start(field) { start.quantity(field) } else { pair.quantity(field) };
                let gaps = fields.iter().filter(|&&field| is_gap(quantity(field)));
                gaps.map(|field| field.name()).collect::<Vec<_>>().join(" ")
            };
            let mut cells = vec![
                ("board", name.clone()),
                ("grid", board.grid().to_string()),
                ("holes", board.hole_count().to_string()),
                ("start", board.hole_names(start.vacant).join(" ")),
                ("finish", board.hole_name(pair.hole)),
                ("distinct", or_empty(board.knows_symmetries().then(|| pair.orbit.is_representative()))),
                ("verdict", words::verdict(pair.verdict.kind()).to_owned()),
                ("reason", or_empty(pair.reason().map(words::reason))),
                ("fewest_pegs", start.fewest.pegs.to_string()),
                ("fewest_pegs_proved", start.fewest.proved.to_string()),
            ];
            cells.extend(basic.iter().map(value));
            cells.extend([
                ("solution", or_empty(pair.verdict.solution().map(|game| game.write(board, Notation::Standard)))),
                ("unknown", gaps(|quantity| matches!(quantity, Quantity::Unknown | Quantity::Bounded { .. }))),
                ("not_measured", gaps(|quantity| quantity == Quantity::NotMeasured)),
                ("limit", or_empty(pair.limit.or(start.limit).map(|limit| limit.name()))),
                ("version", version.clone()),
                ("command", reproduction.pair(start.vacant, pair.hole)),
                // CSV has no comments, so the first row carries the definitions.
                ("terms", std::mem::take(&mut terms).join(" ")),
            ]);
            if has_shortest {
                let bounds = pair.shortest.bounds().filter(|bounds| bounds.proved().is_none());
                cells.push(("shortest_at_least", or_empty(bounds.map(|bounds| bounds.at_least))));
                cells.push(("shortest_at_most", or_empty(bounds.and_then(|bounds| bounds.at_most))));
            }
            cells.extend(others.iter().map(value));
            if text.is_empty() {
                text = csv_line(cells.iter().map(|(column, _)| column));
            }
            text += &csv_line(cells.iter().map(|(_, cell)| cell));
        }
    }
    text
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
