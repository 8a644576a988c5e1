//! The analyzer's table of measures, as reports use it.

use pegsol_analyzer::{Field, Kind, Measures, Subject};

use super::{checked::CheckedAnalysis, quantity::Quantity};

/// The fields that a report speaks of: those of the basic measures, and of any other that was asked for.
pub fn reported(analyses: &[CheckedAnalysis<'_>]) -> impl Iterator<Item = Field> + Clone + use<> {
    let measures = analyses.iter().fold(Measures::all(), |measures, checked| measures | checked.measures());
    Field::ALL.iter().copied().filter(move |&field| measures.gives(field))
}

/// Whether the field is one number, and so fits a cell of a table.
pub fn is_scalar(field: Field) -> bool {
    matches!(field.kind(), Kind::Count | Kind::Number | Kind::Chance)
}

/// The reported fields of a start, or of a pair, that are one number.
pub fn scalars(checked: &CheckedAnalysis<'_>, subject: Subject) -> Vec<Field> {
    reported(std::slice::from_ref(checked)).filter(|&field| field.subject() == subject && is_scalar(field)).collect()
}

/// Its name in JSON and CSV, written as a heading: `Most pegs stuck`.
pub fn column_title(field: Field) -> String {
    let (initial, rest) = field.name().split_at(1);
    initial.to_uppercase() + &rest.replace('_', " ")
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

/// The heading of a column of [`extreme`]s.
pub fn extreme_title(field: Field) -> String {
    match field.kind() {
        Kind::Count => format!("Most {}", column_title(field).to_lowercase()),
        Kind::Chance => format!("Best {}", column_title(field).to_lowercase()),
        // A number of moves, jumps or pegs is an extreme already.
        _ => column_title(field),
    }
}
