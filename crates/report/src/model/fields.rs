//! The analyzer's table of measures, as reports use it.

use pegsol_analyzer::{Field, Measures, Subject, survey::extreme_name};

use super::{checked::CheckedAnalysis, quantity::Quantity};

/// The fields that a report speaks of: those of the basic measures, and of any other that was asked for.
pub fn reported(analyses: &[CheckedAnalysis<'_>]) -> impl Iterator<Item = Field> + Clone + use<> {
    let measures = analyses.iter().fold(Measures::all(), |measures, checked| measures | checked.measures());
    Field::ALL.iter().copied().filter(move |&field| measures.gives(field))
}

/// Those that are one number, and so fit a cell of a table.
pub fn scalars(analyses: &[CheckedAnalysis<'_>]) -> impl Iterator<Item = Field> + Clone + use<> {
    reported(analyses).filter(|field| field.kind().is_number())
}

/// Those of a start, or of a pair.
pub fn scalars_of(checked: &CheckedAnalysis<'_>, subject: Subject) -> Vec<Field> {
    scalars(std::slice::from_ref(checked)).filter(|field| field.subject() == subject).collect()
}

/// Its name in JSON and CSV, written as a heading: `Most pegs stuck`.
pub fn column_title(field: Field) -> String {
    heading(field.name())
}

/// The heading of a column of [`extreme`]s.
pub fn extreme_title(field: Field) -> String {
    heading(&extreme_name(field))
}

fn heading(key: &str) -> String {
    key[..1].to_uppercase() + &key[1..].replace('_', " ")
}

/// The field for each distinct start, or for each distinct pair that is not impossible, with whose it is.
pub fn quantities(checked: &CheckedAnalysis<'_>, field: Field) -> Vec<(String, Quantity)> {
    match field.subject() {
        Subject::Start => {
            checked.distinct_starts().map(|start| (checked.start_name(start), start.quantity(field))).collect()
        }
        Subject::Pair => {
            let pairs = checked.distinct_pairs().filter(|pair| !pair.is_impossible());
            pairs.map(|pair| (checked.pair_name(pair), pair.quantity(field))).collect()
        }
    }
}

/// The most notable of `all`: the fewest moves, and the greatest of anything else.
pub fn extreme(field: Field, all: &[Quantity]) -> Quantity {
    if field == Field::Shortest { Quantity::least(all) } else { Quantity::greatest(all) }
}

/// The [`extreme`] of a field over a whole analysis.
pub fn board_extreme(checked: &CheckedAnalysis<'_>, field: Field) -> Quantity {
    extreme(field, &quantities(checked, field).into_iter().map(|(_, quantity)| quantity).collect::<Vec<_>>())
}
