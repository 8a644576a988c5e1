//! Fields as results show them: absent, unknown or known.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{measures::Field, value::Value};

/// A measure, which may not have been asked for or not have been reached.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Measured<T> {
    /// Not asked for: the field is left out.
    #[default]
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Absent,
    /// Asked for and not reached: the field is null.
    Unknown,
    /// The value.
    Known(T),
}

impl<T> Measured<T> {
    /// Whether it was not asked for.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Absent)
    }

    /// Whether it was asked for and not reached.
    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unknown)
    }

    /// The value, if there is one.
    pub fn known(&self) -> Option<&T> {
        match self {
            Self::Known(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn new(asked: bool, value: Option<T>) -> Self {
        if asked { value.map_or(Self::Unknown, Self::Known) } else { Self::Absent }
    }

    /// The same, with its value converted.
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Measured<U> {
        match self {
            Self::Absent => Measured::Absent,
            Self::Unknown => Measured::Unknown,
            Self::Known(value) => Measured::Known(convert(value)),
        }
    }
}

impl Measured<Value> {
    /// A field of a pair that is impossible.
    pub(crate) fn of_impossible(field: Field) -> Self {
        Value::if_impossible(field.kind()).map_or(Self::Absent, Self::Known)
    }
}

/// Makes a struct a typed view of some fields: `view!(Struct { Field: member, ... })` gives it `get` and `set`.
macro_rules! view {
    ($view:ty { $($field:ident: $member:ident),+ $(,)? }) => {
        impl $view {
            /// Any of its fields, for code that loops over them. One that it does not have is absent.
            #[allow(unreachable_patterns)]
            pub fn get(&self, field: $crate::model::Field) -> $crate::model::Measured<$crate::model::Value> {
                match field {
                    $($crate::model::Field::$field => self.$member.clone().map(Into::into),)+
                    _ => $crate::model::Measured::Absent,
                }
            }

            #[allow(unreachable_patterns)]
            pub(crate) fn set(&mut self, field: $crate::model::Field, value: $crate::model::Measured<$crate::model::Value>) {
                match field {
                    $($crate::model::Field::$field => {
                        self.$member = value.map(|value| value.try_into().expect("a value has its field's kind"));
                    })+
                    _ => unreachable!("{field:?} is missing from the view"),
                }
            }
        }
    };
}
pub(crate) use view;
