//! The extreme of each field, over the starts and pairs of a board or over the boards of a survey.

use std::collections::BTreeMap;

use super::{figures::extreme_name, request::SurveyRequest};
use crate::model::{Bounds, Field, Measured, Value};

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Extremes(BTreeMap<Field, Measured<Value>>);

impl Extremes {
    /// Takes in a value of each field that `request` has.
    pub fn add(&mut self, request: &SurveyRequest, get: impl Fn(Field) -> Measured<Value>) {
        for (field, new) in request.fields().map(|field| (field, get(field))).filter(|(_, new)| !new.is_absent()) {
            let old = self.0.remove(&field).unwrap_or_else(|| new.clone());
            self.0.insert(field, if field == Field::Shortest { lesser(&old, &new) } else { greater(old, new) });
        }
    }

    pub fn get(&self, field: Field) -> Measured<Value> {
        self.0.get(&field).cloned().unwrap_or_default()
    }

    /// Each by its [`extreme_name`].
    pub fn to_json(&self) -> serde_json::Map<String, serde_json::Value> {
        let mut json = serde_json::Map::new();
        self.0.iter().for_each(|(&field, value)| value.write(&mut json, &extreme_name(field), &|_| String::new()));
        json
    }
}

/// The lesser of two numbers may be known though one of them has only bounds.
fn lesser(old: &Measured<Value>, new: &Measured<Value>) -> Measured<Value> {
    let bounds = |number: &Measured<Value>| match *number {
        Measured::Known(Value::Number(number)) => number.into(),
        Measured::Between(bounds) => bounds,
        _ => Bounds { at_least: 0, at_most: None },
    };
    bounds(old).least(bounds(new)).into()
}

/// The greater of two values is unknown if either is.
fn greater(old: Measured<Value>, new: Measured<Value>) -> Measured<Value> {
    let is_greater = old.known().zip(new.known()).map_or(!old.is_unknown(), |(old, new)| old.is_less_than(new));
    if is_greater { new } else { old }
}
