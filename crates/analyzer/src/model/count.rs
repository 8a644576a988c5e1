//! Exact counts.

use std::{fmt, iter::Sum, ops::AddAssign, str::FromStr};

use num_bigint::BigUint;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A count of any size. JSON has it as a decimal string, since counts pass 2<sup>53</sup>.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(BigUint);

impl Count {
    /// The count with these 64-bit digits, least significant first, times `factor`.
    pub(crate) fn from_limbs(limbs: &[u64], factor: u64) -> Self {
        Self(limbs.iter().rev().fold(BigUint::ZERO, |high, &limb| (high << 64) + limb) * factor)
    }

    /// Whether it is 0.
    pub fn is_zero(&self) -> bool {
        self.0 == BigUint::ZERO
    }

    /// Its exact value, unless that passes 2<sup>128</sup>.
    pub fn to_u128(&self) -> Option<u128> {
        u128::try_from(&self.0).ok()
    }

    /// Roughly its value, for charts.
    pub fn to_f64(&self) -> f64 {
        self.0.iter_u64_digits().rev().fold(0.0, |high, limb| high * 2f64.powi(64) + limb as f64)
    }

    /// Its digits with a comma between thousands.
    pub fn grouped(&self) -> String {
        let digits = self.to_string();
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        groups.collect::<Vec<_>>().join(",")
    }
}

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        Self(count.into())
    }
}

impl AddAssign<&Self> for Count {
    fn add_assign(&mut self, other: &Self) {
        self.0 += &other.0;
    }
}

impl<'a> Sum<&'a Self> for Count {
    fn sum<I: Iterator<Item = &'a Self>>(counts: I) -> Self {
        Self(counts.map(|count| &count.0).sum())
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Count {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        // No count on 128 holes comes near 1,000 digits, and parsing is quadratic.
        let plain = text.len() <= 1000 && text.bytes().all(|byte| byte.is_ascii_digit());
        let count = plain.then(|| text.parse().ok()).flatten();
        count.map(Self).ok_or_else(|| "expected a count as a string of decimal digits".to_owned())
    }
}

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Count {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
