//! Facts that cannot both hold.

use std::fmt::Display;

use crate::model::Measurements;

/// In words: `d4 to d1 has solutions 1,550 in one and 1,551 in the other`.
#[derive(Debug)]
pub(crate) struct Contradiction(pub String);

impl Contradiction {
    pub(super) fn new(what: &str, old: impl Display, new: impl Display) -> Self {
        Self(format!("{what} {old} in one and {new} in the other"))
    }

    pub(super) fn about(self, subject: &str) -> Self {
        Self(format!("{subject} {}", self.0))
    }
}

/// Adds `news` to `values`. Of two games that show one thing, or two roundings of one chance, the lesser is kept.
pub(super) fn join_values(values: &mut Measurements, news: Measurements) -> Result<(), Contradiction> {
    for (field, new) in news {
        match values.get(&field) {
            Some(old) if !old.agrees_with(&new) => Err(Contradiction::new(&format!("has {}", field.name()), old, new))?,
            Some(old) if !new.is_less_than(old) => {}
            _ => drop(values.insert(field, new)),
        }
    }
    Ok(())
}
