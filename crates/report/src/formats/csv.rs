//! The report as CSV: a header, then a row for each pair, symmetric ones too.
//!
//! A missing number is an empty cell, so that its column stays numeric. The columns `unknown` and `not_measured` name
//! such cells. Columns that only some requests bring come last, so that the others never move.

use pegsol_analyzer::{Field, Measure, Measured, Measures, Subject, Value};
use pegsol_core::Notation;

use crate::{
    model::{
        checked::CheckedAnalysis,
        entry::CheckedPair,
        fields,
        quantity::{Quantity, Scalar},
        reproduce::{self, Reproduction},
        terms::terms,
        words,
    },
    text::csv_line,
};

/// A column's name, and its cell in one row.
type Cells = Vec<(&'static str, String)>;

pub fn render(analyses: &[CheckedAnalysis<'_>]) -> String {
    let fields: Vec<_> = fields::reported(analyses).filter(|field| !field.kind().is_table()).collect();
    let (basic, others): (Vec<_>, Vec<_>) = fields.iter().partition(|&&field| Measures::all().gives(field));
    let mut terms = terms(analyses).iter().map(|(term, meaning)| format!("{term}: {meaning}")).collect::<Vec<_>>();
    let has_shortest = analyses.iter().any(|checked| checked.measures().has(Measure::Shortest));
    let mut text = String::new();
    for checked in analyses {
        let (name, version, reproduction) = (checked.name(), reproduce::version(checked), Reproduction::of(checked));
        for pair in &checked.pairs {
            let row = PairRow { checked, pair };
            let mut cells = vec![("board", name.clone())];
            cells.extend(row.verdict());
            cells.extend(row.values(&basic));
            cells.extend(row.solution_and_gaps(&fields));
            cells.extend([
                ("version", version.clone()),
                ("command", reproduction.pair(checked.start_of(pair).vacant, pair.hole)),
                // CSV has no comments, so the first row carries the definitions.
                ("terms", std::mem::take(&mut terms).join(" ")),
            ]);
            if has_shortest {
                cells.extend(row.bounds());
            }
            cells.extend(row.values(&others));
            if text.is_empty() {
                text = csv_line(cells.iter().map(|(column, _)| column));
            }
            text += &csv_line(cells.iter().map(|(_, cell)| cell));
        }
    }
    text
}

struct PairRow<'a> {
    checked: &'a CheckedAnalysis<'a>,
    pair: &'a CheckedPair<'a>,
}

impl PairRow<'_> {
    fn verdict(&self) -> Cells {
        let (board, pair, start) = (&self.checked.board, self.pair, self.checked.start_of(self.pair));
        vec![
            ("grid", board.grid().to_string()),
            ("holes", board.hole_count().to_string()),
            ("start", board.hole_names(start.vacant).join(" ")),
            ("finish", board.hole_name(pair.hole)),
            (
                "distinct",
                if board.knows_symmetries() { pair.orbit.is_representative().to_string() } else { String::new() },
            ),
            ("verdict", words::verdict(pair.verdict.kind()).to_owned()),
            ("reason", pair.reason().map_or("", words::reason).to_owned()),
            ("fewest_pegs", start.fewest.pegs.to_string()),
            ("fewest_pegs_proved", start.fewest.proved.to_string()),
        ]
    }

    fn get(&self, field: Field) -> Measured<Value> {
        match field.subject() {
            Subject::Start => self.checked.start_of(self.pair).get(field),
            Subject::Pair => self.pair.get(field),
        }
    }

    fn values(&self, fields: &[Field]) -> Cells {
        let cell = |field| match self.get(field) {
            Measured::Known(Value::Game(game)) => game.write(&self.checked.board, Notation::Standard),
            value => Quantity::from(value).exact().map(Scalar::digits).unwrap_or_default(),
        };
        fields.iter().map(|&field| (field.name(), cell(field))).collect()
    }

    /// Both are empty once `shortest` is proved.
    fn bounds(&self) -> Cells {
        let cell = |moves: Option<u32>| moves.map(|moves| moves.to_string()).unwrap_or_default();
        let bounds = self.pair.shortest.bounds().filter(|bounds| bounds.proved().is_none());
        let (at_least, at_most) = (bounds.map(|it| it.at_least), bounds.and_then(|it| it.at_most));
        vec![("shortest_at_least", cell(at_least)), ("shortest_at_most", cell(at_most))]
    }

    fn solution_and_gaps(&self, fields: &[Field]) -> Cells {
        let (pair, start) = (self.pair, self.checked.start_of(self.pair));
        let named = |is_gap: fn(Quantity) -> bool| {
            let of = |field: Field| {
                if field.subject() == Subject::Start { start.quantity(field) } else { pair.quantity(field) }
            };
            let gaps = fields.iter().filter(|&&field| is_gap(of(field)));
            gaps.map(|field| field.name()).collect::<Vec<_>>().join(" ")
        };
        vec![
            (
                "solution",
                pair.verdict.solution().map(|it| it.write(&self.checked.board, Notation::Standard)).unwrap_or_default(),
            ),
            ("unknown", named(|quantity| matches!(quantity, Quantity::Unknown | Quantity::Bounded { .. }))),
            ("not_measured", named(|quantity| quantity == Quantity::NotMeasured)),
            ("limit", pair.limit.or(start.limit).map_or("", |limit| limit.name()).to_owned()),
        ]
    }
}
