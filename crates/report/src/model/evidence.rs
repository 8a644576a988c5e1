//! The games and pagodas that a report lists, each of which was checked for it.

use pegsol_analyzer::{Field, Measured, Subject, Value};
use pegsol_core::{Board, Notation};

use super::{checked::CheckedAnalysis, entry::CheckedPair, quantity::Quantity};
use crate::text::counted;

/// A game or a pagoda of a distinct start or pair.
pub struct Certificate {
    /// The id and the name of its start or pair.
    pub id: String,
    pub subject: String,
    pub summary: String,
    pub text: String,
    /// `None` for a pagoda.
    pub game: Option<GameLabel>,
}

/// How the page's player presents a game.
pub struct GameLabel {
    /// Its field in the analysis, such as `solution`.
    pub name: &'static str,
    pub title: String,
    /// A sentence that says what it is, and what it is not proved to be.
    pub note: String,
}

pub fn all(checked: &CheckedAnalysis<'_>) -> Vec<Certificate> {
    let (board, mut all) = (&checked.board, Vec::new());
    for pair in checked.distinct_pairs() {
        all.extend(solution(checked, pair));
        let example = |field| example(board, pair.id(), checked.pair_name(pair), field, pair.get(field));
        all.extend(Field::of(Subject::Pair).filter_map(example));
        all.extend(pagoda(checked, pair));
    }
    for start in checked.distinct_starts() {
        let example = |field| example(board, start.id(), checked.start_subject(start), field, start.get(field));
        all.extend(Field::of(Subject::Start).filter_map(example));
    }
    all
}

/// The game that a measure gives, if it gives one. What is said of its length and its moves is counted from the game.
fn example(board: &Board, id: String, subject: String, field: Field, value: Measured<Value>) -> Option<Certificate> {
    let Measured::Known(Value::Game(game)) = value else { return None };
    let sweep = match field {
        Field::SweepSolution => game.moves().zip(1..).max_by_key(|(jumps, _)| jumps.len()),
        Field::FinishingSweepSolution => game.moves().zip(1..).last(),
        _ => None,
    };
    let sweep = sweep.map(|(jumps, number): (_, usize)| format!("move {number} has {}", counted(jumps.len(), "jump")));
    let note = match &sweep {
        Some(sweep) => format!("{} Its {sweep}.", field.definition()),
        None => field.definition().to_owned(),
    };
    Some(Certificate {
        id,
        subject,
        summary: format!("{}: {}", field.heading(), sweep.unwrap_or_else(|| counted(game.jumps().len(), "jump"))),
        text: game.write(board, Notation::Standard),
        game: Some(GameLabel { name: field.name(), title: field.title(), note }),
    })
}

/// A solution's length is called the fewest only if the analysis proves that it is.
fn solution(checked: &CheckedAnalysis<'_>, pair: &CheckedPair<'_>) -> Option<Certificate> {
    let game = pair.verdict.solution()?;
    let moves = game.moves().count();
    let (remark, note) = match pair.quantity(Field::Shortest) {
        Quantity::Exact(fewest) if fewest == moves.into() => {
            ("shortest".to_owned(), "No solution has fewer moves.".to_owned())
        }
        fewest if fewest.is_number() => (
            format!("the fewest being {fewest}"),
            format!("That is the best found, and not proved best: the fewest is {fewest}."),
        ),
        missing => (
            "not proved shortest".to_owned(),
            format!("That may not be the fewest moves: the shortest solution is {missing}."),
        ),
    };
    Some(Certificate {
        id: pair.id(),
        subject: checked.pair_name(pair),
        summary: format!("{}, {remark}", counted(moves, "move")),
        text: game.write(&checked.board, Notation::Standard),
        game: Some(GameLabel { name: "solution", title: "Solution".to_owned(), note }),
    })
}

fn pagoda(checked: &CheckedAnalysis<'_>, pair: &CheckedPair<'_>) -> Option<Certificate> {
    let board = &checked.board;
    let pagoda = pair.pagoda()?;
    let (start, finish) =
        (pagoda.total(board.complement(checked.start_of(pair).vacant)), pagoda.total(pair.hole.into()));
    let weights = board.holes().zip(pagoda.weights()).filter(|(_, weight)| **weight != 0);
    let weights: Vec<_> = weights.map(|(hole, weight)| format!("{}={weight}", board.hole_name(hole))).collect();
    Some(Certificate {
        id: pair.id(),
        subject: checked.pair_name(pair),
        summary: format!("impossible: the start totals {start} and the finish {finish}"),
        text: format!("pagoda {}, others 0", weights.join(", ")),
        game: None,
    })
}
