//! The wording that all formats share.

use pegsol_analyzer::{
    Count, Limit,
    analysis::{ReasonKind, VerdictKind},
};

use crate::text::inert;

/// The release that writes the report.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Every term that a report uses, with its definition.
pub const TERMS: &[(&str, &str)] = &[
    (
        "Hole",
        "Named by column letter from the left and row number from the top. On a triangular grid the columns slant down and to the left.",
    ),
    ("Jump", "A peg passes over a neighbouring peg into the empty hole beyond, and that neighbour is removed."),
    ("Move", "One or more consecutive jumps by the same peg, written like g5-g3-e3."),
    ("Start", "The board with a peg in every hole but the named ones."),
    ("Finish", "The hole in which the last peg must stand. A pair is a start with a finish."),
    (
        "Distinct",
        "Counted once for all rotations and reflections of the board. Images says how many starts or pairs of the analysis a row stands for.",
    ),
    ("Solvable", "A solution is known, and was replayed for this report."),
    ("Impossible", "Proved to have no solution, by class, pagoda or exhaustion."),
    ("Class", "A set of parities of pegs that no jump changes. A start cannot reach a finish of another class."),
    (
        "Pagoda",
        "A weight for each hole such that no jump raises the total under the pegs. A start cannot reach a finish that totals more.",
    ),
    (
        "Exhaustion",
        "Every line of play was followed until it was lost. Like the counts, this can be checked only by running the analysis again.",
    ),
    ("Fewest pegs", "The best result from a start, in any holes. With ≤ it was reached but not proved best."),
    (
        "Reachable",
        "Positions that play from the start can produce, the start included. Mirror images count separately.",
    ),
    ("Most pegs stuck", "The most pegs in a reachable position that has no jump."),
    ("Winning", "Reachable positions from which the finish can still be reached. Mirror images count separately."),
    ("Solutions", "Sequences of jumps from the start to the finish. Mirror images count separately."),
    ("Shortest", "The fewest moves of any solution."),
    (
        "Odds",
        "The chance of reaching the finish when every jump is picked uniformly from the legal ones. Odds are rounded; counts are exact.",
    ),
    (
        "Level",
        "The positions with one number of pegs. There, distinct means up to the symmetries that fix the start and, for winning positions, the finish.",
    ),
    (
        "Unknown",
        "Asked for, but the run stopped at a limit first. It implies nothing either way. A total marked ≥ or ≤ leaves out what is unknown or not measured.",
    ),
    ("Not measured", "Not asked for in this analysis."),
];

/// A user's text on one line, with nothing in it that acts on a terminal or that XML forbids.
pub fn printable(text: &str) -> String {
    inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").trim().to_owned()
}

/// Such as `1,089`.
pub fn grouped(number: usize) -> String {
    Count::from(number as u64).grouped()
}

/// Such as `1 pair` or `1,089 pairs`.
pub fn counted(number: usize, noun: &str) -> String {
    counted_exactly(&Count::from(number as u64), noun)
}

/// The same for a count of any size.
pub fn counted_exactly(count: &Count, noun: &str) -> String {
    format!("{} {noun}{}", count.grouped(), if *count == Count::from(1) { "" } else { "s" })
}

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
