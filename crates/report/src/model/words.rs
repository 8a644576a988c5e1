//! The wording that all formats share.

use pegsol_analyzer::{Limit, ReasonKind, VerdictKind};

/// The release that writes the report.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Such as `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

pub fn verdict(verdict: VerdictKind) -> &'static str {
    match verdict {
        VerdictKind::Solvable => "solvable",
        VerdictKind::Impossible => "impossible",
        VerdictKind::Unknown => "unknown",
    }
}

pub fn reason(reason: ReasonKind) -> &'static str {
    match reason {
        ReasonKind::Class => "class",
        ReasonKind::Pagoda => "pagoda",
        ReasonKind::Exhaustion => "exhaustion",
        _ => "another proof",
    }
}

/// What completes "the run ...".
pub fn stopped(limit: Option<Limit>) -> &'static str {
    match limit {
        Some(Limit::Time) => "reached its time limit",
        Some(Limit::Memory) => "needed more memory than it was given",
        Some(Limit::Interrupted) => "was interrupted",
        _ => "did not finish",
    }
}
