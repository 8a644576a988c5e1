//! What a survey finds out about one board.

use serde::{Deserialize, Serialize};

use crate::model::{Field, Kind, Limit, Measured, Value};

/// The figures of one board, over its one-hole starts. While some problem is unknown, the counts are of those found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BoardFigures {
    /// Its holes.
    pub holes: u32,
    /// Whether everything that was asked for is known.
    pub complete: bool,
    /// Its starts.
    pub starts: u32,
    /// Those with a solvable finish, among the finishes that were asked for.
    pub solvable_starts: u32,
    /// The holes that are proved to have none. A row that an earlier release stored does not name them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unsolvable_starts: Vec<String>,
    /// Solvable pairs of start and finish, unless any finish would do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solvable_pairs: Option<u32>,
    /// Starts that can finish in their own vacant hole, if that was asked of all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solvable_complements: Option<u32>,
    /// Pairs without a verdict, or starts if any finish would do.
    pub unknown: u32,
    /// The fewest pegs that any start was found to leave, anywhere. `None` if the board has had no try.
    pub fewest_pegs: Option<u32>,
    /// Whether no start leaves fewer. JSON has it only when it is false.
    #[serde(default = "yes", skip_serializing_if = "Clone::clone")]
    pub fewest_pegs_proved: bool,
    /// The extreme of each measure, by its [`extreme_name`].
    #[serde(flatten)]
    pub(super) extremes: serde_json::Map<String, serde_json::Value>,
    /// Why it is not complete.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
}

fn yes() -> bool {
    true
}

impl BoardFigures {
    /// The least value on the board of [`Field::Shortest`], and the greatest of any other field.
    ///
    /// It is absent if it was not asked for, or if only a solvable pair has it and there is none.
    pub fn extreme(&self, field: Field) -> Measured<Value> {
        Measured::read(&self.extremes, &extreme_name(field), field.kind(), &|_| None).unwrap_or(Measured::Unknown)
    }

    /// Whether some start is proved unsolvable.
    pub fn has_unsolvable_start(&self) -> bool {
        !self.unsolvable_starts.is_empty() || self.starts.saturating_sub(self.solvable_starts) > self.unknown
    }

    /// Of two tries at one board, the one that says more has the lesser gaps.
    pub(super) fn gaps(&self) -> impl Ord + use<> {
        let nulls = self.extremes.values().filter(|value| value.is_null()).count();
        let open_moves = match self.extreme(Field::Shortest) {
            Measured::Between(bounds) => Some(bounds.at_most.unwrap_or(u32::MAX).saturating_sub(bounds.at_least)),
            _ => None,
        };
        (!self.complete, self.unknown, nulls, open_moves, self.fewest_pegs.unwrap_or(u32::MAX))
    }
}

/// The key in a row of a field's extreme, such as `most_solutions`, `best_odds` or `fewest_moves`.
pub fn extreme_name(field: Field) -> String {
    match (field, field.kind()) {
        (Field::Shortest, _) => "fewest_moves".to_owned(),
        (_, Kind::Count) => format!("most_{}", field.name()),
        (_, Kind::Chance) => format!("best_{}", field.name()),
        // A number of jumps or pegs is an extreme already.
        _ => field.name().to_owned(),
    }
}
