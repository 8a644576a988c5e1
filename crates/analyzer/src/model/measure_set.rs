//! Sets of measures.

use std::{ops::BitOr, str::FromStr};

use super::measures::{Field, Measure, Subject};

/// A set of measures. One that has `levels` also has `winning`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Measures(u32);

const _: () = assert!(Measure::ALL.len() <= u32::BITS as usize);

impl Measures {
    /// Verdicts only.
    pub const NONE: Self = Self(0);

    /// What `all` means: reachable, winning, solutions, shortest, odds and levels.
    pub fn all() -> Self {
        Measure::ALL.iter().copied().filter(|measure| measure.is_basic()).collect()
    }

    /// This set and `measure`.
    pub fn with(self, measure: Measure) -> Self {
        let set = Self(self.0 | 1 << measure as u32);
        if measure == Measure::Levels { set.with(Measure::Winning) } else { set }
    }

    /// This set less `measure`.
    pub(crate) fn without(self, measure: Measure) -> Self {
        self.iter().filter(|&other| other != measure).collect()
    }

    /// Whether `measure` is in the set.
    pub fn has(self, measure: Measure) -> bool {
        self.0 >> measure as u32 & 1 == 1
    }

    /// Whether the set is empty.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The measures, in the order of their declaration.
    pub fn iter(self) -> impl Iterator<Item = Measure> + Clone {
        Measure::ALL.iter().copied().filter(move |&measure| self.has(measure))
    }

    /// Whether a result has `field` when these measures are asked for.
    pub fn gives(self, field: Field) -> bool {
        field.needs().all(|measure| self.has(measure))
    }

    /// The fields that these measures give to a start, or to a pair.
    pub fn fields(self, subject: Subject) -> impl Iterator<Item = Field> + Clone {
        Field::of(subject).filter(move |&field| self.gives(field))
    }

    /// The fewest measures that give all of `fields`.
    pub(crate) fn giving(fields: impl IntoIterator<Item = Field>) -> Self {
        fields.into_iter().flat_map(Field::needs).collect()
    }

    /// Those of these measures that are needed for the fields of a start, or of a pair.
    pub(crate) fn of(self, subject: Subject) -> Self {
        Self::giving(self.fields(subject))
    }

    /// A bit for each measure, by its place in the table.
    pub(crate) fn bits(self) -> u32 {
        self.0
    }
}

impl From<Measure> for Measures {
    fn from(measure: Measure) -> Self {
        Self::NONE.with(measure)
    }
}

impl BitOr for Measures {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Measure> for Measures {
    fn from_iter<I: IntoIterator<Item = Measure>>(measures: I) -> Self {
        measures.into_iter().fold(Self::NONE, Self::with)
    }
}

impl FromStr for Measures {
    type Err = String;

    /// Reads `all`, or names split by commas or spaces.
    fn from_str(list: &str) -> Result<Self, String> {
        let names = Measure::ALL.iter().map(|measure| measure.name());
        let expected = format!("use all, or some of {}", names.collect::<Vec<_>>().join(","));
        let mut set = Self::NONE;
        for name in list.to_ascii_lowercase().split([',', ' ']).filter(|name| !name.is_empty()) {
            set = match Measure::ALL.iter().find(|measure| measure.name() == name) {
                Some(&measure) => set.with(measure),
                None if name == "all" => set | Self::all(),
                None => return Err(format!("there is no measure {name:?}; {expected}")),
            };
        }
        if set.is_empty() { Err(format!("no measure is named; {expected}")) } else { Ok(set) }
    }
}
