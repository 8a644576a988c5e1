//! One board of a survey, and what is known of it.

use pegsol_core::Board;
use serde::{Deserialize, Serialize};

use super::{entry::Entry, figures::BoardFigures};
use crate::model::{BoardInfo, Limit};

/// One board of a survey. It serializes as a survey's folder keeps it, and [`to_json`](Self::to_json) as it is printed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// Its place in the input, from 1.
    pub number: u64,
    /// A user's text.
    pub name: String,
    /// `None` if it could not be read, and for a graph whose name is its line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) board: Option<Box<BoardInfo>>,
    /// What was ignored, skipped or assumed in reading it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<String>,
    /// Its figures, or why it can have none.
    pub figures: Result<BoardFigures, String>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    format: &'static str,
    version: u32,
    name: &'a str,
    #[serde(flatten)]
    figures: Option<&'a BoardFigures>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notices: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a String>,
}

impl Row {
    pub(super) fn new(number: u64, entry: Entry, figures: Result<BoardFigures, String>) -> Self {
        Self { number, board: entry.stored_board(), name: entry.name, notices: entry.notices, figures }
    }

    /// The row as one line of JSON, with no newline.
    pub fn to_json(&self) -> String {
        let (figures, error) = (self.figures.as_ref().ok(), self.figures.as_ref().err());
        let notices = if error.is_none() { &self.notices[..] } else { &[] };
        let printed = RowJson { format: "pegsol-survey", version: 1, name: &self.name, figures, notices, error };
        serde_json::to_string(&printed).expect("a row has only string keys")
    }

    /// Its board, unless that is bad.
    pub fn to_board(&self) -> Option<Board> {
        self.figures.as_ref().ok().and_then(|_| self.to_entry().board.ok())
    }

    /// Whether its board is a graph.
    pub fn is_a_graph(&self) -> bool {
        self.figures.is_ok() && self.board.as_ref().is_none_or(|board| board.edges.is_some())
    }

    pub(super) fn to_entry(&self) -> Entry {
        let entry = match &self.board {
            Some(board) => board.to_board().map(|board| Entry::board(&self.name, board)),
            None => Entry::graph6(&self.name),
        };
        entry.unwrap_or_else(|fault| Entry::bad(&self.name, fault)).with_notices(self.notices.clone())
    }

    /// Whether it is the row of `entry`'s board, whatever that is called now.
    pub(super) fn is_of(&self, entry: &Entry) -> bool {
        entry.board.is_ok() && self.board == entry.stored_board() && (self.board.is_some() || self.name == entry.name)
    }

    pub(super) fn limit(&self) -> Option<Limit> {
        self.figures.as_ref().ok()?.limit
    }

    /// The one of two rows for a place in the input that says more.
    pub(super) fn or_better(self, other: Self) -> Self {
        let gaps = |row: &Self| row.figures.as_ref().map(BoardFigures::gaps).map_err(drop);
        if gaps(&other) <= gaps(&self) { other } else { self }
    }
}
