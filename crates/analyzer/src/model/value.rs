//! The value of a field, and all that depends on its kind.

use std::{collections::BTreeMap, fmt};

use pegsol_core::{Board, Solution, Symmetry};
use serde::Deserialize;
use serde_json::json;

use super::{
    count::Count,
    ending::Ending,
    level::Level,
    measures::{Field, Kind},
};

/// Sums of floats depend on their order, so chances that differ by this share are the same.
const ROUNDING: f64 = 2e-9;

/// The known values of a start's fields, or of a pair's.
pub(crate) type Measurements = BTreeMap<Field, Value>;

/// Declares [`Value`], and its conversions from and to the type that each variant holds.
macro_rules! values {
    ($($(#[$doc:meta])+ $kind:ident($type:ty),)+) => {
        /// The value of a [`Field`].
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum Value { $($(#[$doc])+ $kind($type),)+ }

        $(
            impl From<$type> for Value {
                fn from(value: $type) -> Self {
                    Self::$kind(value)
                }
            }

            impl TryFrom<Value> for $type {
                type Error = Value;
                fn try_from(value: Value) -> Result<Self, Value> {
                    if let Value::$kind(value) = value { Ok(value) } else { Err(value) }
                }
            }
        )+
    };
}

values! {
    /// An exact count of any size.
    Count(Count),
    /// A number of pegs, jumps or moves.
    Number(u32),
    /// A probability.
    Chance(f64),
    /// Counts by number of pegs, most pegs first.
    Levels(Vec<Level>),
    /// Jumps from the start.
    Game(Solution),
    /// How games end, by number of pegs, most pegs first.
    Endings(Vec<Ending>),
}

impl Value {
    /// The value as JSON, with a game as `write` gives it.
    pub(crate) fn to_json(&self, write: &dyn Fn(&Solution) -> String) -> serde_json::Value {
        match self {
            Self::Count(count) => json!(count),
            Self::Number(number) => json!(number),
            Self::Chance(chance) => json!(chance),
            Self::Levels(levels) => json!(levels),
            Self::Game(game) => write(game).into(),
            Self::Endings(endings) => json!(endings),
        }
    }

    /// The inverse of [`to_json`](Self::to_json), for a value of this `kind`.
    pub(crate) fn from_json(
        kind: Kind,
        json: &serde_json::Value,
        read: &dyn Fn(&str) -> Option<Solution>,
    ) -> Option<Self> {
        match kind {
            Kind::Count => Deserialize::deserialize(json).ok().map(Self::Count),
            Kind::Number => Deserialize::deserialize(json).ok().map(Self::Number),
            Kind::Chance => json.as_f64().map(Self::Chance),
            Kind::Levels => Deserialize::deserialize(json).ok().map(Self::Levels),
            Kind::Game => json.as_str().and_then(read).map(Self::Game),
            Kind::Endings => Deserialize::deserialize(json).ok().map(Self::Endings),
        }
    }

    /// What a field of this kind is for an impossible pair. `None` if such a pair has no such field.
    pub(crate) fn if_impossible(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Count => Some(Count::default().into()),
            Kind::Chance => Some(0.0.into()),
            Kind::Levels => Some(Self::Levels(Vec::new())),
            Kind::Number | Kind::Game | Kind::Endings => None,
        }
    }

    /// Whether the two can both be right.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Chance(a), Self::Chance(b)) => (a - b).abs() <= ROUNDING * a.abs(),
            // Many games show the same thing. Each is checked by replaying it.
            (Self::Game(_), Self::Game(_)) => true,
            _ => self == other,
        }
    }

    /// Whether it comes before `other`, which is of the same field. Tables have no order.
    pub(crate) fn is_less_than(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Count(a), Self::Count(b)) => a < b,
            (Self::Number(a), Self::Number(b)) => a < b,
            (Self::Chance(a), Self::Chance(b)) => a < b,
            (Self::Game(a), Self::Game(b)) => a.jumps() < b.jumps(),
            _ => false,
        }
    }

    /// Whether a game on `board` could have this value at all.
    pub(crate) fn is_in_range(&self, board: &Board) -> bool {
        match self {
            Self::Count(_) | Self::Game(_) => true,
            Self::Number(number) => *number as usize <= board.hole_count(),
            Self::Chance(chance) => (0.0..=1.0 + ROUNDING).contains(chance),
            Self::Levels(levels) => levels.iter().all(|level| level.pegs as usize <= board.hole_count()),
            Self::Endings(endings) => endings.iter().all(|ending| ending.pegs as usize <= board.hole_count()),
        }
    }

    /// The value for the image of its start or pair under `symmetry`.
    pub(crate) fn mapped(self, symmetry: &Symmetry) -> Self {
        if let Self::Game(game) = self { Self::Game(game.mapped(symmetry)) } else { self }
    }

    /// The value of a reversible field for the game played backwards on the complement.
    pub(crate) fn reversed(&self, board: &Board) -> Self {
        let Self::Levels(levels) = self else { return self.clone() };
        let holes = board.hole_count() as u32;
        let complement = |level: &Level| Level { pegs: holes.saturating_sub(level.pegs), ..level.clone() };
        Self::Levels(levels.iter().rev().map(complement).collect())
    }
}

/// The value in one line of a message.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => f.write_str(&count.grouped()),
            Self::Number(number) => number.fmt(f),
            Self::Chance(chance) => chance.fmt(f),
            Self::Game(game) => write!(f, "a game of {} jumps", game.jumps().len()),
            Self::Endings(endings) => {
                let ending = |row: &Ending| format!("{}: {} ({}, {})", row.pegs, row.sequences, row.stuck, row.games);
                write!(f, "[{}]", endings.iter().map(ending).collect::<Vec<_>>().join(", "))
            }
            Self::Levels(levels) => {
                let level = |level: &Level| {
                    let distinct = level.distinct.iter().map(|distinct| format!(" ({distinct})"));
                    format!("{}: {}{}", level.pegs, level.positions, String::from_iter(distinct))
                };
                write!(f, "[{}]", levels.iter().map(level).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
