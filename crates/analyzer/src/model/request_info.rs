//! A request as stored files describe it.

use serde::{Deserialize, Serialize};

use super::measures::Measure;

pub(super) const ALL: &str = "all";
pub(super) const START: &str = "start";

/// What was asked for. In a job folder, this covers every run into the folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RequestInfo {
    /// `all` for every one-hole start, or the vacant holes of each start.
    pub starts: Selection<Vec<String>>,
    /// `all`, `start` for the complement problems, one hole, or the holes of several runs into one folder.
    pub finish: Selection<String>,
    /// The measures; none means verdicts only.
    pub measures: Vec<Measure>,
    /// The requests of the runs into one folder, if together they ask for less than every measure
    /// above of every start and finish above.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<RequestInfo>,
}

impl RequestInfo {
    /// Whether each start must finish in the hole that it leaves empty.
    pub fn is_of_complements(&self) -> bool {
        matches!(&self.finish, Selection::Word(word) if word == START)
    }
}

/// One word, or a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Selection<T> {
    /// `all`, `start`, or a hole.
    Word(String),
    /// Several choices.
    List(Vec<T>),
}
