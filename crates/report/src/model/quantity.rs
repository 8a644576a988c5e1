//! One number of an analysis, which may be exact, bounded or missing.

use std::fmt;

use pegsol_analyzer::{Count, Measured, Value};

/// A single number. Only those of one kind are ever compared.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Scalar {
    Whole(Count),
    Chance(f64),
}

/// What is known of a number.
#[derive(Clone, Debug, PartialEq)]
pub enum Quantity {
    Exact(Scalar),
    /// There is at least one bound, and two are not equal.
    Bounded {
        at_least: Option<Scalar>,
        at_most: Option<Scalar>,
    },
    /// It was asked for, and the run stopped first.
    Unknown,
    NotMeasured,
    /// The question does not arise, as with the fewest moves of an impossible pair.
    Inapplicable,
}

impl Scalar {
    /// Roughly its value, for drawing.
    pub fn to_f64(&self) -> f64 {
        match self {
            Self::Whole(count) => count.to_f64(),
            Self::Chance(chance) => *chance,
        }
    }

    /// Its value in full, as a program reads it.
    pub fn digits(&self) -> String {
        match self {
            Self::Whole(count) => count.to_string(),
            Self::Chance(chance) => serde_json::Value::from(*chance).to_string(),
        }
    }

    fn plus(mut self, other: &Self) -> Self {
        match (&mut self, other) {
            (Self::Whole(sum), Self::Whole(count)) => *sum += count,
            (sum, other) => *sum = Self::Chance(sum.to_f64() + other.to_f64()),
        }
        self
    }

    fn min(self, other: &Self) -> Self {
        if *other < self { other.clone() } else { self }
    }

    fn max(self, other: &Self) -> Self {
        if *other > self { other.clone() } else { self }
    }
}

impl From<u32> for Scalar {
    fn from(number: u32) -> Self {
        Self::Whole(u64::from(number).into())
    }
}

impl From<usize> for Scalar {
    fn from(number: usize) -> Self {
        Self::Whole((number as u64).into())
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(count) => f.write_str(&count.grouped()),
            Self::Chance(chance @ (0.0 | 1.0)) => chance.fmt(f),
            Self::Chance(chance) => write!(f, "{chance:.3e}"),
        }
    }
}

impl Quantity {
    /// What these bounds tell, which is the number itself if they meet.
    pub fn between<T: Into<Scalar>>(at_least: Option<T>, at_most: Option<T>) -> Self {
        match (at_least.map(Into::into), at_most.map(Into::into)) {
            (None, None) => Self::Unknown,
            (Some(least), Some(most)) if least == most => Self::Exact(least),
            (at_least, at_most) => Self::Bounded { at_least, at_most },
        }
    }

    /// A count of things that were found, where `more` may yet be.
    pub fn found(count: usize, more: bool) -> Self {
        Self::between(Some(count), (!more).then_some(count))
    }

    pub fn exact(&self) -> Option<&Scalar> {
        if let Self::Exact(number) = self { Some(number) } else { None }
    }

    pub fn at_least(&self) -> Option<&Scalar> {
        if let Self::Bounded { at_least, .. } = self { at_least.as_ref() } else { self.exact() }
    }

    pub fn at_most(&self) -> Option<&Scalar> {
        if let Self::Bounded { at_most, .. } = self { at_most.as_ref() } else { self.exact() }
    }

    /// Whether it has a value or a bound to show.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Exact(_) | Self::Bounded { .. })
    }

    /// The least of `all`. Any one upper bound is an upper bound for it, but a lower bound takes one from each.
    pub fn least(all: &[Self]) -> Self {
        let at_least = of_every(all, Self::at_least, Scalar::min);
        Self::combined(all, at_least, of_any(all, Self::at_most, Scalar::min))
    }

    /// The greatest of `all`.
    pub fn greatest(all: &[Self]) -> Self {
        Self::combined(all, of_any(all, Self::at_least, Scalar::max), of_every(all, Self::at_most, Scalar::max))
    }

    /// The sum of `all`, none of which is negative.
    pub fn total(all: &[Self]) -> Self {
        Self::combined(all, of_any(all, Self::at_least, Scalar::plus), of_every(all, Self::at_most, Scalar::plus))
    }

    fn combined(all: &[Self], at_least: Option<Scalar>, at_most: Option<Scalar>) -> Self {
        match Self::between(at_least, at_most) {
            _ if all.is_empty() => Self::Inapplicable,
            _ if all.iter().all(|each| *each == Self::NotMeasured) => Self::NotMeasured,
            quantity => quantity,
        }
    }
}

type BoundOf = fn(&Quantity) -> Option<&Scalar>;

/// Merges the bounds that there are.
fn of_any(all: &[Quantity], bound: BoundOf, merge: fn(Scalar, &Scalar) -> Scalar) -> Option<Scalar> {
    let mut bounds = all.iter().filter_map(bound);
    let first = bounds.next()?.clone();
    Some(bounds.fold(first, merge))
}

/// Merges the bounds, if every quantity has one.
fn of_every(all: &[Quantity], bound: BoundOf, merge: fn(Scalar, &Scalar) -> Scalar) -> Option<Scalar> {
    of_any(all, bound, merge).filter(|_| all.iter().all(|each| bound(each).is_some()))
}

impl From<Measured<Value>> for Quantity {
    fn from(measured: Measured<Value>) -> Self {
        match measured {
            Measured::Absent => Self::NotMeasured,
            Measured::Unknown => Self::Unknown,
            Measured::Between(bounds) => {
                Self::between(Some(bounds.at_least).filter(|&least| least > 0), bounds.at_most)
            }
            Measured::Known(Value::Count(count)) => Self::Exact(Scalar::Whole(count)),
            Measured::Known(Value::Number(number)) => Self::Exact(number.into()),
            Measured::Known(Value::Chance(chance)) => Self::Exact(Scalar::Chance(chance)),
            Measured::Known(_) => Self::Inapplicable,
        }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.at_least(), self.at_most()) {
            (Self::Exact(number), ..) => number.fmt(f),
            (_, Some(least), Some(most)) => write!(f, "{least} to {most}"),
            (_, Some(least), None) => write!(f, "≥ {least}"),
            (_, None, Some(most)) => write!(f, "≤ {most}"),
            (Self::NotMeasured, ..) => f.write_str("not measured"),
            (Self::Inapplicable, ..) => f.write_str("–"),
            _ => f.write_str("unknown"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_combination_claims_no_more_than_its_parts_prove() {
        let range = |least: u32, most: u32| Quantity::between(Some(least), Some(most));
        let combined =
            |all: &[Quantity]| [Quantity::least, Quantity::greatest, Quantity::total].map(|of| of(all).to_string());
        assert_eq!(combined(&[range(13, 13), range(14, 14)]), ["13", "14", "27"]);
        assert_eq!(combined(&[range(13, 15), range(14, 14)]), ["13 to 14", "14 to 15", "27 to 29"]);
        assert_eq!(combined(&[range(13, 13), range(13, 16)]), ["13", "13 to 16", "26 to 29"]);
        assert_eq!(combined(&[range(13, 13), Quantity::NotMeasured]), ["≤ 13", "≥ 13", "≥ 13"]);
        assert_eq!(combined(&[Quantity::Unknown, Quantity::NotMeasured]), ["unknown"; 3]);
        assert_eq!(combined(&[Quantity::NotMeasured]), ["not measured"; 3]);
        assert_eq!(combined(&[]), ["–"; 3]);
    }
}
