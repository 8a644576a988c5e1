//! What is known of a number that is not yet proved.

use serde::{Deserialize, Serialize};

/// Bounds on a least number, such as the fewest moves. They are equal once that is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Bounds {
    /// Proved: the number is no less.
    pub at_least: u32,
    /// The best that has been found, if anything has.
    pub at_most: Option<u32>,
}

impl Bounds {
    /// The number, if the bounds meet.
    pub fn proved(self) -> Option<u32> {
        self.at_most.filter(|&at_most| at_most == self.at_least)
    }

    /// The bounds on the lesser of two numbers.
    pub fn least(self, other: Self) -> Self {
        Self {
            at_least: self.at_least.min(other.at_least),
            at_most: self.at_most.into_iter().chain(other.at_most).min(),
        }
    }
}

impl From<u32> for Bounds {
    fn from(number: u32) -> Self {
        Self { at_least: number, at_most: Some(number) }
    }
}
