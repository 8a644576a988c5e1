//! The shell commands that reproduce an analysis.
//!
//! They are built from checked holes and measures alone. The only text of a user's in them is the names that a graph
//! or a list of lines gives its holes, and those are quoted.

use pegsol_analyzer::{BoardInfo, Measure, Measures, RequestInfo, Selection, Subject};
use pegsol_core::{Board, Hole, Position};
use serde_json::json;

use super::{checked::CheckedAnalysis, words::VERSION};
use crate::text::printable;

/// The runs of `pegsol analyze` that add up to an analysis.
pub struct Reproduction<'a> {
    board: &'a Board,
    /// The command up to and including the board.
    program: String,
    runs: Vec<Rerun>,
}

struct Rerun {
    /// The vacant holes of each start; none stands for every one-hole start.
    starts: Vec<Position>,
    finish: Option<Hole>,
    /// Whether each start finishes in its own vacant hole. There is then no `finish`.
    complements: bool,
    measures: Measures,
}

impl<'a> Reproduction<'a> {
    /// A built-in board goes by name, and any other as JSON on standard input.
    pub fn of(checked: &'a CheckedAnalysis<'_>) -> Self {
        let (board, grid, request) = (&checked.board, checked.board.grid(), &checked.analysis.request);
        let program = match &checked.builtin {
            Some(builtin) if builtin.board.grid() == grid => format!("pegsol analyze {}", builtin.board.name()),
            Some(builtin) => format!("pegsol analyze {} --grid {grid}", builtin.board.name()),
            None => format!("printf '%s\\n' {} | pegsol analyze -", shell_word(&listing(board))),
        };
        let parts = if request.parts.is_empty() { std::slice::from_ref(request) } else { &request.parts };
        Self { board, program, runs: parts.iter().flat_map(|part| runs(board, part)).collect() }
    }

    /// The commands for the whole analysis, a line each.
    pub fn commands(&self) -> String {
        self.runs.iter().map(|run| self.command(run) + " --out analysis").collect::<Vec<_>>().join("\n")
    }

    /// The command for just one pair.
    pub fn pair(&self, vacant: Position, hole: Hole) -> String {
        let has_start =
            |run: &&Rerun| if run.starts.is_empty() { vacant.len() == 1 } else { run.starts.contains(&vacant) };
        let measures = self.runs.iter().filter(has_start).flat_map(|run| {
            // A run for another finish still gives the measures that belong to the start alone.
            let has_finish =
                if run.complements { vacant == hole.into() } else { run.finish.is_none_or(|finish| finish == hole) };
            run.measures
                .iter()
                .filter(move |&measure| has_finish || measure.fields().all(|field| field.subject() == Subject::Start))
        });
        let measures = measures.collect();
        self.command(&Rerun { starts: vec![vacant], finish: Some(hole), complements: false, measures })
    }

    fn command(&self, run: &Rerun) -> String {
        let start = |&vacant| format!(" --start {}", shell_word(&self.board.hole_names(vacant).join(",")));
        let finish = run.finish.map(|hole| format!(" --finish {}", shell_word(&self.board.hole_name(hole))));
        let finish = finish.or(run.complements.then(|| " --finish start".to_owned()));
        let has_all = run.measures | Measures::all() == run.measures;
        let named = run.measures.iter().filter(|&measure| !(has_all && Measures::all().has(measure)));
        let names: Vec<_> = has_all.then_some("all").into_iter().chain(named.map(Measure::name)).collect();
        let measures = (!names.is_empty()).then(|| names.join(","));
        let options =
            run.starts.iter().map(start).chain(finish).chain(measures.map(|list| format!(" --measure {list}")));
        options.fold(self.program.clone(), |command, option| command + &option)
    }
}

/// `--finish` takes one hole, so a request for several is a run for each. `all` names no hole.
fn runs(board: &Board, request: &RequestInfo) -> Vec<Rerun> {
    let starts: Vec<_> = match &request.starts {
        Selection::Word(word) => board.holes_named(word).into_iter().collect(),
        Selection::List(starts) => starts.iter().flat_map(|holes| board.holes_named(&holes.join(","))).collect(),
    };
    let finishes = match &request.finish {
        Selection::Word(word) => vec![board.hole(word).ok()],
        Selection::List(holes) => holes.iter().map(|hole| board.hole(hole).ok()).collect(),
    };
    let (complements, measures) = (request.is_of_complements(), request.measures.iter().copied().collect());
    finishes.into_iter().map(|finish| Rerun { starts: starts.clone(), finish, complements, measures }).collect()
}

/// Text that a shell takes as one word, just as it is.
fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || c == ',');
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// The board as `show` writes it, which names every hole and so leaves the reader nothing to guess, as a picture would.
fn listing(board: &Board) -> String {
    // `analyze` takes only the shape, but a list of holes is read only with a start.
    let mut json = json!({"board": BoardInfo::from(board), "vacant": [board.hole_names(board.full())[0]]});
    json["board"].as_object_mut().and_then(|board| board.shift_remove("name"));
    json.to_string()
}

/// The release that computed the analysis.
pub fn version(checked: &CheckedAnalysis<'_>) -> String {
    Some(printable(&checked.analysis.run.version)).filter(|text| !text.is_empty()).unwrap_or_else(|| "unknown".into())
}

/// Which releases computed and reported the analysis.
pub fn provenance(checked: &CheckedAnalysis<'_>) -> String {
    match version(checked) {
        version if version == VERSION => format!("Computed and reported by pegsol {VERSION}."),
        version => format!("Computed by pegsol (version {version}) and reported by pegsol {VERSION}."),
    }
}
