//! What a survey asks of each board.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{Field, Measure, Measures};

/// Where the last peg of each one-hole start must stand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Finishing {
    /// In each hole in turn, so that every pair is decided.
    #[default]
    All,
    /// Anywhere.
    Any,
    /// In the hole that was empty at first.
    Start,
    /// In the hole that has this name, or this number from 1.
    Hole(String),
    /// In the hole that has this number from 0, or this name where names are numbers.
    FromZero(u8),
}

/// What a survey asks of each board.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SurveyRequest {
    /// The finishes.
    pub finish: Finishing,
    measures: Vec<Measure>,
}

impl SurveyRequest {
    /// The verdicts of these finishes, and the extreme of each of these measures.
    pub fn new(finish: Finishing, measures: Measures) -> Self {
        Self { finish, measures: measures.iter().collect() }
    }

    /// The measures.
    pub fn measures(&self) -> Measures {
        self.measures.iter().copied().collect()
    }

    /// The measured fields that are one number, and so have an extreme over a board.
    pub fn fields(&self) -> impl Iterator<Item = Field> + '_ {
        let fields = self.measures.iter().flat_map(|measure| measure.fields());
        fields.filter(|field| field.kind().is_number())
    }

    /// The same question of every board whose holes do not have numbers for names.
    pub(super) fn counted_from_one(&self) -> Self {
        let Finishing::FromZero(hole) = self.finish else { return self.clone() };
        Self { finish: Finishing::Hole((u32::from(hole) + 1).to_string()), ..self.clone() }
    }

    /// Whether rows count the solvable pairs.
    pub fn counts_pairs(&self) -> bool {
        self.finish != Finishing::Any
    }

    /// Whether rows count the solvable complement problems.
    pub fn counts_complements(&self) -> bool {
        matches!(self.finish, Finishing::All | Finishing::Start)
    }
}

/// The request in a phrase, such as `one peg anywhere, measuring reachable`.
impl fmt::Display for SurveyRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.finish {
            Finishing::All => f.write_str("every pair of start and finish")?,
            Finishing::Any => f.write_str("one peg anywhere")?,
            Finishing::Start => f.write_str("the complement problems")?,
            Finishing::Hole(hole) => write!(f, "one peg in {hole}")?,
            Finishing::FromZero(hole) => write!(f, "one peg in {hole}, counted from 0")?,
        }
        let names: Vec<_> = self.measures.iter().map(|measure| measure.name()).collect();
        if names.is_empty() { Ok(()) } else { write!(f, ", measuring {}", names.join(", ")) }
    }
}
