//! The glossary at the end of a report.

use pegsol_analyzer::Kind;

use super::{checked::CheckedAnalysis, fields};

/// The terms of the game, and of verdicts.
const GAME_TERMS: &[(&str, &str)] = &[
    (
        "Hole",
        "Named by column letter from the left and row number from the top. On a triangular grid the columns slant down and to the left.",
    ),
    ("Jump", "A peg passes over a neighbouring peg into the empty hole beyond, and that neighbour is removed."),
    ("Move", "One or more consecutive jumps by the same peg, written like g5-g3-e3."),
    ("Start", "The board with a peg in every hole but the named ones."),
    ("Finish", "The goal: the hole in which the last peg must stand. A pair is a start with a finish."),
    (
        "Distinct",
        "Counted once for all rotations and reflections of the board; any other count takes them separately. Images says how many starts or pairs of the analysis a row stands for.",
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
];

pub const BOUNDS: (&str, &str) = (
    "Bounds",
    "A figure such as 13 to 15, ≥ 13 or ≤ 15 is proved to lie in that range, since not all that it depends on is known. Other counts are exact, and odds are rounded.",
);
pub const UNKNOWN: (&str, &str) =
    ("Unknown", "Asked for, but the run stopped at a limit first. It implies nothing either way.");

/// The terms that say how to read the measures.
const READING_TERMS: &[(&str, &str)] = &[
    (
        "Level",
        "The positions with one number of pegs. There, distinct means up to the symmetries that fix the start and, for winning positions, the finish.",
    ),
    BOUNDS,
    UNKNOWN,
    ("Not measured", "Not asked for in this analysis."),
];

/// Every term that a report of `analyses` uses, with its definition.
pub fn terms(analyses: &[CheckedAnalysis<'_>]) -> Vec<(String, &'static str)> {
    let owned = |&(term, meaning): &(&str, &'static str)| (term.to_owned(), meaning);
    let fields = fields::reported(analyses).filter(|field| field.kind() != Kind::Levels);
    let measures = fields.map(|field| (fields::column_title(field), field.definition()));
    GAME_TERMS.iter().map(owned).chain(measures).chain(READING_TERMS.iter().map(owned)).collect()
}
