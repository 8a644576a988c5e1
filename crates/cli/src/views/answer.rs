//! JSON fields that the results about one position have in common.

use pegsol_analyzer::{Fewest, Limit, Reason, ReasonKind, VerdictKind};
use pegsol_core::Board;
use serde::Serialize;
use serde_json::{Value, json};

#[derive(Serialize)]
pub struct Answer {
    pub verdict: VerdictKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<ReasonKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pagoda: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fewest_pegs: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fewest_pegs_proved: Option<bool>,
}

impl Answer {
    pub fn new(board: &Board, verdict: VerdictKind, reason: Option<&Reason>, fewest: Option<Fewest>) -> Self {
        let (reason, pagoda) =
            (reason.map(Reason::kind), reason.and_then(|reason| reason.weights(board)).map(|weights| json!(weights)));
        let (fewest_pegs, fewest_pegs_proved) = fewest.map(|fewest| (fewest.pegs, fewest.proved)).unzip();
        Self { verdict, reason, pagoda, fewest_pegs, fewest_pegs_proved }
    }
}

/// The fields that end a result which a limit cut short.
#[derive(Serialize)]
pub struct Stopped {
    complete: bool,
    pub limit: Limit,
}

impl From<Limit> for Stopped {
    fn from(limit: Limit) -> Self {
        Self { complete: false, limit }
    }
}
