//! Results as JSON, written and read back. docs/formats.md describes the fields.
//!
//! Reading checks only the shape and the names. Whether a result is true is for the audit to say.

mod analysis;
mod entry;
mod layout;
mod solved;

pub use self::solved::SolvedLine;

/// Why some bytes are not the result that was wanted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ResultError {
    /// They are not JSON, or JSON of another kind.
    #[error("not a pegsol analysis: {0}; give the analysis.json from a job's folder")]
    Foreign(String),
    /// A later release wrote them, in this version of the format.
    #[error("it has format version {0}, with content that this release does not know; upgrade pegsol")]
    Newer(u64),
    /// A field is missing, has the wrong type, or names a hole that the board lacks.
    #[error("it is damaged: {0}; correct it, or compute it again")]
    Damaged(String),
}

impl ResultError {
    fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(printable(cause))
    }
}

/// A message that quotes a file, cut short and without control characters.
fn printable(message: impl ToString) -> String {
    message.to_string().chars().take(400).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect()
}

fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)
}
