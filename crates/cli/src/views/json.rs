//! Results as JSON.

use pegsol_analyzer::{BoardInfo, GoalInfo, Limit};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::args::setup::{Puzzle, Setup};

/// The fields that open every result, and then the command's own.
#[derive(Default, Serialize)]
pub struct JsonResult {
    format: &'static str,
    version: u32,
    /// Its place in a pack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub board: Option<BoardInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pegs: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: Option<GoalInfo>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notices: Vec<String>,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

impl JsonResult {
    pub fn new(format: &'static str) -> Self {
        Self { format, version: 1, ..Self::default() }
    }

    pub fn of_setup(format: &'static str, setup: &Setup) -> Self {
        Self {
            name: setup.name.clone(),
            board: Some((&setup.board).into()),
            pegs: Some(setup.board.hole_names(setup.pegs)),
            notices: setup.notices.clone(),
            ..Self::new(format)
        }
    }

    pub fn of_puzzle(format: &'static str, puzzle: &Puzzle) -> Self {
        Self { goal: Some(GoalInfo::new(&puzzle.start.board, puzzle.goal)), ..Self::of_setup(format, &puzzle.start) }
    }

    /// All there is to say about a bad level.
    pub fn failed(format: &'static str, level: usize, name: Option<String>, error: &anyhow::Error) -> Self {
        let mut result = Self { level: Some(level), name, ..Self::new(format) };
        result.add(json!({"error": format!("{error:#}")}));
        result
    }

    /// Appends the fields of an object.
    pub fn add(&mut self, object: Value) {
        if let Value::Object(fields) = object {
            self.rest.extend(fields);
        }
    }

    /// Appends the fields that end a result which a limit cut short.
    pub fn add_limit(&mut self, limit: Option<Limit>) {
        if let Some(limit) = limit {
            self.add(json!({"complete": false, "limit": limit}));
        }
    }
}
