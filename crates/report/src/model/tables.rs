//! The tables of starts, pairs, finishing holes and boards.

use pegsol_analyzer::{Field, Subject, VerdictKind};
use pegsol_core::{Hole, Position};

use super::{
    checked::CheckedAnalysis,
    entry::{CheckedPair, CheckedStart},
    fields,
    orbit::least_image,
    quantity::Quantity,
    table::{Datum, TextTable},
    words,
};
use crate::text::grouped;

/// With no more distinct pairs than this, a table that also lists those that fail the class test is still short.
const FEW_PAIRS: usize = 12;

/// The headings of some fixed columns, and then of a column for each field.
fn titles(fixed: &[&str], fields: &[Field], title: fn(Field) -> String) -> Vec<String> {
    fixed.iter().map(|&fixed| fixed.to_owned()).chain(fields.iter().copied().map(title)).collect()
}

pub fn starts(checked: &CheckedAnalysis<'_>) -> TextTable {
    let fields = fields::scalars_of(checked, Subject::Start);
    let holes = |holes: Position, none: &str| {
        let names = if holes.is_empty() { none.to_owned() } else { checked.board.hole_names(holes).join(", ") };
        Datum::Text(names, Some(holes.len() as usize))
    };
    let any_unknown = checked.count(VerdictKind::Unknown) > 0;
    let row = |start: &CheckedStart<'_>| {
        let unknown = checked.finishes(start, VerdictKind::Unknown);
        let mut cells = vec![
            Datum::Text(checked.start_name(start), Some(start.orbit.representative)),
            Datum::number(start.orbit.size),
            holes(
                checked.finishes(start, VerdictKind::Solvable),
                if unknown.is_empty() { "none" } else { "none found" },
            ),
            if any_unknown { holes(unknown, "none") } else { Datum::Number(Quantity::Inapplicable) },
            Datum::Number(start.fewest_pegs()),
        ];
        cells.extend(fields.iter().map(|&field| Datum::Number(start.quantity(field))));
        cells
    };
    let fixed = ["Start", "Images", "Solvable finishes", "Unknown finishes", "Fewest pegs"];
    let rows: Vec<_> = checked.distinct_starts().map(row).collect();
    TextTable::new(
        format!("{}.", checked.counted_distinct(rows.len(), "start")),
        titles(&fixed, &fields, fields::column_title),
        rows,
    )
}

pub fn pairs(checked: &CheckedAnalysis<'_>) -> TextTable {
    let (fields, all) = (fields::scalars_of(checked, Subject::Pair), checked.distinct_pairs().count());
    let row = |pair: &CheckedPair<'_>| {
        let detail = pair.reason().map(words::reason).or(pair.limit.map(|limit| limit.name()));
        let verdict = match (words::verdict(pair.verdict.kind()), detail) {
            (verdict, Some(detail)) if !pair.is_solvable() => format!("{verdict} ({detail})"),
            (verdict, _) => verdict.to_owned(),
        };
        let mut cells = vec![
            Datum::Text(checked.start_name(checked.start_of(pair)), Some(pair.start)),
            Datum::Text(checked.board.hole_name(pair.hole), Some(pair.hole.index())),
            Datum::number(pair.orbit.size),
            Datum::Text(verdict, None),
        ];
        cells.extend(fields.iter().map(|&field| Datum::Number(pair.quantity(field))));
        cells
    };
    let shown = checked.distinct_pairs().filter(|pair| all <= FEW_PAIRS || !pair.fails_class_test());
    let rows: Vec<_> = shown.map(row).collect();
    let caption = match (checked.counted_distinct(rows.len(), "pair"), all - rows.len()) {
        _ if rows.is_empty() => format!("All {} are impossible by class.", checked.counted_distinct(all, "pair")),
        (shown, 0) => format!("{shown}."),
        (shown, rest) => format!("{shown} left by the class test, which rules out {} more.", grouped(rest)),
    };
    TextTable::new(caption, titles(&["Start", "Finish", "Images", "Verdict"], &fields, fields::column_title), rows)
}

/// Holes share a row when they are images of each other and have the same figures.
pub fn finishing_holes(checked: &CheckedAnalysis<'_>) -> TextTable {
    // Solutions from different starts are different games, so they add up. Nothing else does.
    let mut extremes = fields::scalars_of(checked, Subject::Pair);
    extremes.retain(|&field| field != Field::Solutions);
    let figures = |hole| {
        let pairs = checked.ending_in(hole);
        let of = |field| pairs.iter().map(|pair| pair.quantity(field)).collect::<Vec<_>>();
        let solvable = pairs.iter().filter(|pair| pair.is_solvable()).count();
        let totals = [Quantity::found(solvable, solvable < pairs.len()), Quantity::total(&of(Field::Solutions))];
        let extremes = extremes.iter().map(|&field| fields::extreme(field, &of(field)));
        totals.into_iter().chain(extremes).map(Datum::Number).collect::<Vec<_>>()
    };

    let mut groups: Vec<(_, Hole, Position)> = Vec::new();
    for hole in checked.finishing_holes().holes() {
        let key = (least_image(checked.board.symmetries(), [hole.into()]), figures(hole));
        match groups.iter_mut().find(|(other, _, _)| *other == key) {
            Some((_, _, holes)) => *holes = *holes | hole.into(),
            None => groups.push((key, hole, Position::from(hole))),
        }
    }
    let row = |((_, figures), first, holes): ((_, Vec<Datum>), Hole, Position)| {
        [vec![Datum::Text(checked.board.hole_names(holes).join(", "), Some(first.index()))], figures].concat()
    };
    TextTable::new(
        "The starts that can finish in a hole, taken together. The figures are for each of a row’s holes.".to_owned(),
        titles(&["Finish", "Starts", "Solutions"], &extremes, fields::extreme_title),
        groups.into_iter().map(row).collect(),
    )
}

/// Several analyses side by side, a row each. Verdicts and measures are apart, so that each table fits a screen.
pub struct Comparison {
    pub verdicts: TextTable,
    /// `None` if nothing was measured.
    pub measures: Option<TextTable>,
}

impl Comparison {
    /// `None` for a single analysis.
    pub fn of(analyses: &[CheckedAnalysis<'_>]) -> Option<Self> {
        let measures = || Some(compare_measures(analyses)).filter(|table| table.columns.len() > 1);
        (analyses.len() > 1).then(|| Self { verdicts: compare_verdicts(analyses), measures: measures() })
    }
}

fn compare_verdicts(analyses: &[CheckedAnalysis<'_>]) -> TextTable {
    let row = |checked: &CheckedAnalysis<'_>| {
        let any_unknown = checked.count(VerdictKind::Unknown) > 0;
        vec![
            Datum::Text(checked.name(), None),
            Datum::number(checked.board.hole_count()),
            Datum::number(checked.starts.len()),
            Datum::Number(Quantity::found(checked.solvable_starts(), checked.undecided_starts() > 0)),
            Datum::Number(Quantity::found(checked.count(VerdictKind::Solvable), any_unknown)),
            Datum::Number(match checked.board.knows_symmetries() {
                true => Quantity::found(checked.distinct_solvable().count(), any_unknown),
                false => Quantity::NotMeasured,
            }),
            Datum::Number(solvable_complements(checked)),
        ]
    };
    TextTable::new(
        "Each board over the starts and finishes that were analysed.".to_owned(),
        ["Board", "Holes", "Starts", "Solvable starts", "Solvable pairs", "Distinct", "Solvable complements"]
            .map(String::from),
        analyses.iter().map(row).collect(),
    )
}

/// Of the one-hole starts that were analysed, how many can finish in that hole.
fn solvable_complements(checked: &CheckedAnalysis<'_>) -> Quantity {
    let pairs = checked.complement_problems();
    let solvable = pairs.iter().filter(|pair| pair.is_solvable()).count();
    let impossible = pairs.iter().filter(|pair| pair.is_impossible()).count();
    let asked = checked.one_hole_starts();
    if pairs.is_empty() { Quantity::NotMeasured } else { Quantity::found(solvable, solvable + impossible < asked) }
}

fn compare_measures(analyses: &[CheckedAnalysis<'_>]) -> TextTable {
    let fields: Vec<_> = fields::scalars(analyses).collect();
    let row = |checked: &CheckedAnalysis<'_>| {
        let extremes = fields.iter().map(|&field| Datum::Number(fields::board_extreme(checked, field)));
        [Datum::Text(checked.name(), None)].into_iter().chain(extremes).collect()
    };
    TextTable::new(
        "The extreme of each measure over a board’s starts or pairs.".to_owned(),
        titles(&["Board"], &fields, fields::extreme_title),
        analyses.iter().map(row).collect(),
    )
}
