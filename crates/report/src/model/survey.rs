//! What the report of a survey says.

use pegsol_analyzer::{
    Measured, Value,
    survey::{BoardFigures, Row, SurveyRequest, Totals},
};

use super::{
    fields,
    quantity::Quantity,
    table::{Datum, TextTable},
    terms::{BOUNDS, UNKNOWN},
};
use crate::text::{counted, printable};

/// A longer name is cut, so that the line of a large graph does not fill the table.
const LONGEST_NAME: usize = 40;

pub struct SurveyText {
    pub title: String,
    pub description: String,
    /// What the totals and the table leave out.
    pub notices: Vec<String>,
    /// How many boards there are of each kind, and the extreme of each measure over them all.
    pub totals: Vec<(String, Quantity)>,
    /// A row for each board that is not bad.
    pub boards: TextTable,
    pub bad_boards: Option<TextTable>,
    pub terms: Vec<(String, &'static str)>,
}

impl SurveyText {
    pub fn new(totals: &Totals, rows: &[Row], is_whole: bool) -> Self {
        let request = &totals.request;
        let count = |proved: u64, maybe: u64| Quantity::between(Some(proved as usize), Some((proved + maybe) as usize));
        let mut kinds = vec![
            ("Boards", count(totals.boards, 0)),
            ("Solvable", count(totals.solvable, totals.maybe_solvable)),
            ("Freely solvable", count(totals.freely_solvable, totals.maybe_freely_solvable)),
        ];
        let others = [("Incomplete", totals.unknown), ("Bad", totals.bad)].into_iter().filter(|&(_, some)| some > 0);
        kinds.extend(others.map(|(kind, some)| (kind, count(some, 0))));
        let extremes = request.fields().map(|field| (fields::extreme_title(field), extreme(totals.extreme(field))));
        let cut = format!(
            "The tables have the first {}, and the totals are of all. The report in CSV lists every one.",
            counted(rows.len(), "board")
        );
        let partial = "The survey is not finished: its input may have boards that are not counted here.".to_owned();
        let notices = [(!is_whole).then_some(partial), (totals.boards > rows.len() as u64).then_some(cut)];
        Self {
            title: format!("Peg solitaire: a survey of {}", counted(totals.boards as usize, "board")),
            description: printable(&format!("Each board starts with one hole empty. The survey asks for {request}.")),
            notices: notices.into_iter().flatten().collect(),
            totals: kinds.into_iter().map(|(kind, count)| (kind.to_owned(), count)).chain(extremes).collect(),
            boards: boards(request, rows),
            bad_boards: bad_boards(rows),
            terms: terms(request),
        }
    }
}

fn extreme(value: Measured<Value>) -> Quantity {
    if value.is_absent() { Quantity::Inapplicable } else { value.into() }
}

fn boards(request: &SurveyRequest, rows: &[Row]) -> TextTable {
    let any_incomplete = rows.iter().flat_map(|row| &row.figures).any(|figures| !figures.complete);
    let row = |(row, figures): (&Row, &BoardFigures)| {
        let found = |count: Option<u32>, most: u32| {
            let between =
                |count: u32| Quantity::between(Some(count), Some(count.saturating_add(figures.unknown).min(most)));
            count.map_or(Quantity::NotMeasured, between)
        };
        let fewest = figures.fewest_pegs;
        let verdicts = [
            found(Some(figures.solvable_starts), figures.starts),
            found(figures.solvable_pairs, u32::MAX),
            found(figures.solvable_complements, figures.starts),
            Quantity::between(fewest.filter(|_| figures.fewest_pegs_proved), fewest),
        ];
        let state = match figures.limit {
            _ if !any_incomplete => Datum::Number(Quantity::Inapplicable),
            Some(limit) => Datum::Text(format!("incomplete ({})", limit.name()), None),
            None => Datum::Text(if figures.complete { "complete" } else { "incomplete" }.to_owned(), None),
        };
        let extreme = |field| extreme(figures.extreme(field));
        let figures =
            [Quantity::Exact(figures.holes.into())].into_iter().chain(verdicts).chain(request.fields().map(extreme));
        named(row).into_iter().chain([state]).chain(figures.map(Datum::Number)).collect()
    };
    let rows: Vec<_> = rows.iter().filter_map(|row| Some((row, row.figures.as_ref().ok()?))).map(row).collect();
    let fixed =
        ["Board", "No.", "State", "Holes", "Solvable starts", "Solvable pairs", "Solvable complements", "Fewest pegs"];
    let titles = fixed.map(String::from).into_iter().chain(request.fields().map(fields::extreme_title));
    TextTable::new(format!("{}.", counted(rows.len(), "board")), titles, rows)
}

fn bad_boards(rows: &[Row]) -> Option<TextTable> {
    let row =
        |row: &Row| Some([&named(row)[..], &[Datum::Text(printable(row.figures.as_ref().err()?), None)]].concat());
    let rows: Vec<_> = rows.iter().filter_map(row).collect();
    let caption = format!("{} without figures.", counted(rows.len(), "board"));
    (!rows.is_empty()).then(|| TextTable::new(caption, ["Board", "No.", "Error"].map(String::from), rows))
}

/// A row's name, and its place in the input.
fn named(row: &Row) -> [Datum; 2] {
    let mut name = printable(&row.name);
    if let Some((end, _)) = name.char_indices().nth(LONGEST_NAME) {
        name.replace_range(end.., "…");
    }
    [Datum::Text(name, None), Datum::number(row.number as usize)]
}

fn terms(request: &SurveyRequest) -> Vec<(String, &'static str)> {
    let complement = ("Complement", "The problem of finishing in the hole that was empty at first.");
    let fixed = [
        (
            "Solvable",
            "A start is solvable if it can end with one peg where that is asked for, and a board if some start is.",
        ),
        ("Freely solvable", "Every start is solvable."),
        ("Fewest pegs", "The best result from any start, in any holes."),
        ("Incomplete", "The run stopped at the limit in brackets before it knew all that was asked of the board."),
        BOUNDS,
        UNKNOWN,
    ];
    let fixed = fixed.into_iter().chain(request.counts_complements().then_some(complement));
    let measured = request.fields().map(|field| (fields::column_title(field), field.definition()));
    fixed.map(|(term, meaning)| (term.to_owned(), meaning)).chain(measured).collect()
}
