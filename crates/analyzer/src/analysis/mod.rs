//! The analysis of a board, exactly as `analysis.json` has it.
//!
//! Holes are names such as `d4`. A measure is a [`Measured`]: absent, null or a value.

pub(crate) mod audit;
mod document;
mod entries;
mod json;
mod summary;

pub use self::{
    document::{Analysis, Run},
    entries::{Finish, Start},
    json::AnalysisError,
    summary::{FewestMoves, Summary},
};
pub use crate::model::{BoardInfo, Ending, Level, Measured, ReasonKind, RequestInfo, Selection, VerdictKind};
