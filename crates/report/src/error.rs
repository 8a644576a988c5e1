//! Why there is no report or figure.

use std::io;

use pegsol_core::IllegalJump;

/// Why a report or a figure cannot be made or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is nothing to report.
    #[error("it lists no start and finish")]
    Empty,
    /// A solution or a proof does not hold.
    #[error("{0}")]
    FalseEvidence(String),
    /// The game of a figure cannot be played.
    #[error(transparent)]
    IllegalJump(#[from] IllegalJump),
    /// The format cannot compare analyses, and the report has this many.
    #[error("an SVG picture shows one analysis, and {0} were given")]
    OneAnalysisOnly(usize),
    /// The file cannot be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}
