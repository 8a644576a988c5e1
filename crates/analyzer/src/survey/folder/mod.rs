//! The folder in which a survey keeps its rows. docs/formats.md describes its files.

mod plan;
mod reader;
mod recorder;
mod records;

pub use self::reader::{SurveyFolder, SurveyStatus};
pub(super) use self::{recorder::Recorder, records::StoredRows};
