//! What the HTML and Markdown reports both say about a board.

use pegsol_core::{Grid, Notation};

use super::{
    findings,
    levels::{View, pair_id},
    reproduce::{self, Recipe},
    study::{Pair, Study},
    table::Table,
    tables,
    words::{counted, listed},
};

pub struct Chapter<'a> {
    pub name: &'a str,
    pub title: String,
    pub description: String,
    pub headline: String,
    pub doubt: Option<String>,
    pub gaps: Option<String>,
    pub findings: Vec<String>,
    pub starts: Table,
    pub pairs: Table,
    pub holes: Table,
    pub levels: Vec<View<'a>>,
    /// Why there are no levels, where there are none.
    pub no_levels: &'static str,
    pub evidence: Vec<Evidence>,
    pub provenance: String,
    pub command: String,
}

/// The solution or pagoda of a distinct pair.
pub struct Evidence {
    pub id: String,
    pub pair: String,
    pub summary: String,
    pub text: String,
}

impl<'a> Chapter<'a> {
    pub fn new(study: &'a Study<'a>) -> Self {
        let unknown_levels = study.pairs.iter().any(|pair| pair.data.levels.is_unknown());
        Self {
            name: &study.name,
            title: title(study),
            description: description(study),
            headline: findings::headline(study),
            doubt: study.doubt(),
            gaps: findings::gaps(study),
            findings: findings::of(study).into_iter().chain(findings::not_measured(study)).collect(),
            starts: tables::starts(study),
            pairs: tables::pairs(study),
            holes: tables::finishing_holes(study),
            levels: View::all(study),
            no_levels: if unknown_levels {
                "Unknown: the run stopped before it had counted positions by level."
            } else if study.pairs.iter().any(|pair| !pair.data.levels.is_absent()) {
                "No pair is solvable, so no position is winning, and reachable positions were not counted by level."
            } else {
                "Not measured. The measures levels and reachable add a chart and tables here."
            },
            evidence: study.distinct_pairs().filter_map(|pair| Evidence::of(study, pair)).collect(),
            provenance: reproduce::provenance(study),
            command: Recipe::of(study).commands(),
        }
    }
}

impl Evidence {
    fn of(study: &Study<'_>, pair: &Pair<'_>) -> Option<Self> {
        let board = &study.board;
        let (summary, text) = if let Some(solution) = &pair.solution {
            let moves = solution.moves().count();
            let is_shortest = pair.data.shortest.known().is_some_and(|&shortest| shortest as usize == moves);
            let summary = format!("{}{}", counted(moves, "move"), if is_shortest { ", shortest" } else { "" });
            (summary, solution.write(board, Notation::Standard))
        } else {
            let pagoda = pair.pagoda.as_ref()?;
            let start = pagoda.total(board.complement(study.starts[pair.start].vacant));
            let weights = board.holes().zip(pagoda.weights()).filter(|(_, weight)| **weight != 0);
            let weights: Vec<_> = weights.map(|(hole, weight)| format!("{}={weight}", board.hole_name(hole))).collect();
            let summary =
                format!("impossible: the start totals {start} and the finish {}", pagoda.total(pair.hole.into()));
            (summary, format!("pagoda {}, others 0", weights.join(", ")))
        };
        Some(Self { id: pair_id(pair), pair: study.pair_name(pair), summary, text })
    }
}

/// The title of a report.
pub fn report_title(chapters: &[&Chapter<'_>]) -> String {
    match chapters {
        [only] => format!("Peg solitaire: {}", only.title),
        _ => format!("Peg solitaire: {} analyses compared", chapters.len()),
    }
}

/// Such as `the English board`.
pub fn title(study: &Study<'_>) -> String {
    let Some(builtin) = study.builtin.as_ref().filter(|builtin| !builtin.is_puzzle) else {
        return format!("the board “{}”", study.name);
    };
    let (name, holes) = (builtin.board.name(), study.board.hole_count());
    let title = match name {
        "english" => "the English board".to_owned(),
        "french" => "the French board".to_owned(),
        "wiegleb" => "Wiegleb’s board".to_owned(),
        _ => match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
            shape @ ("triangle" | "hexagon" | "diamond") => format!("the {holes}-hole {shape}"),
            _ => format!("the {name} board"),
        },
    };
    // Keep whatever was added to tell the board from others.
    title + study.name.get(name.len()..).filter(|rest| rest.starts_with(" (")).unwrap_or("")
}

pub fn description(study: &Study<'_>) -> String {
    let board = &study.board;
    let grid = match board.grid() {
        Grid::Diagonal => "a square grid with diagonal jumps".to_owned(),
        grid => format!("a {grid} grid"),
    };
    let symmetries = match board.symmetries().len() {
        1 => "no symmetry".to_owned(),
        count => format!("{count} symmetries"),
    };
    let features = listed([counted(board.jumps().len(), "possible jump"), symmetries]);
    format!("{} on {grid}; {features}.", counted(board.hole_count(), "hole"))
}
