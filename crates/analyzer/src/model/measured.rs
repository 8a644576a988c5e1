//! Fields as results show them: absent, unknown, bounded or known.

use pegsol_core::Solution;
use serde::Deserialize;
use serde_json::Map;

use super::{bounds::Bounds, measures::Kind, value::Value};

/// A measure, which may not have been asked for or not have been reached.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Measured<T> {
    /// Not asked for: JSON leaves the field out.
    #[default]
    Absent,
    /// Asked for and not reached: the field is null.
    Unknown,
    /// Null too, but with `FIELD_at_least` and `FIELD_at_most` beside it.
    Between(Bounds),
    /// The value.
    Known(T),
}

impl<T> Measured<T> {
    /// Whether it was not asked for.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// Whether it was asked for and not reached, though it may have bounds.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown | Self::Between(_))
    }

    /// The value, if there is one.
    pub fn known(&self) -> Option<&T> {
        if let Self::Known(value) = self { Some(value) } else { None }
    }

    /// The same, with its value converted.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Measured<U> {
        match self {
            Self::Absent => Measured::Absent,
            Self::Unknown => Measured::Unknown,
            Self::Between(bounds) => Measured::Between(bounds),
            Self::Known(value) => Measured::Known(convert(value)),
        }
    }

    /// A field that was asked for.
    pub(crate) fn asked(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Self::Known)
    }
}

impl Measured<u32> {
    /// Its bounds, which meet if it is known.
    pub fn bounds(&self) -> Option<Bounds> {
        if let Self::Between(bounds) = self { Some(*bounds) } else { self.known().map(|&number| number.into()) }
    }
}

impl From<Bounds> for Measured<Value> {
    fn from(bounds: Bounds) -> Self {
        bounds.proved().map_or(Self::Between(bounds), |number| Self::Known(number.into()))
    }
}

impl Measured<Value> {
    /// Whether it says all that `other` does.
    pub(crate) fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            (_, Self::Absent | Self::Unknown) | (Self::Known(_), Self::Between(_)) => true,
            (Self::Known(value), Self::Known(other)) => value.agrees_with(other),
            (Self::Between(bounds), Self::Between(other)) => {
                bounds.at_least >= other.at_least && bounds.least(*other).at_most == bounds.at_most
            }
            _ => false,
        }
    }

    /// Adds it to a JSON `object` under `key`, with a game as `write` gives it.
    pub(crate) fn write(
        &self,
        object: &mut Map<String, serde_json::Value>,
        key: &str,
        write: &dyn Fn(&Solution) -> String,
    ) {
        if !self.is_absent() {
            object.insert(key.to_owned(), self.known().map(|value| value.to_json(write)).into());
        }
        if let Self::Between(Bounds { at_least, at_most }) = *self {
            object.insert(format!("{key}_at_least"), at_least.into());
            object.extend(at_most.map(|at_most| (format!("{key}_at_most"), at_most.into())));
        }
    }

    /// The inverse of [`write`](Self::write). `None` if the value is not of this `kind`.
    pub(crate) fn read(
        object: &Map<String, serde_json::Value>,
        key: &str,
        kind: Kind,
        read: &dyn Fn(&str) -> Option<Solution>,
    ) -> Option<Self> {
        let Some(json) = object.get(key) else { return Some(Self::Absent) };
        if !json.is_null() {
            return Value::from_json(kind, json, read).map(Self::Known);
        }
        let bound = |end| object.get(&format!("{key}_{end}")).map(u32::deserialize).transpose().ok();
        Some(match (bound("at_least")?, bound("at_most")?) {
            (None, None) => Self::Unknown,
            (at_least, at_most) => Self::Between(Bounds { at_least: at_least.unwrap_or(0), at_most }),
        })
    }
}
