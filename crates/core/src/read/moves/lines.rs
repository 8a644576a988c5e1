//! The lines of a list of moves, with JSON and the rows of a table written out as moves.

use std::{borrow::Cow, collections::BTreeSet};

use serde_json::Value;

use crate::board::Board;
use crate::read::error::{Cause, MAX_TEXT, Result, excerpt, refuse_cell_error};
use crate::read::interpret::{End, move_part};
use crate::read::notice::Notice;

pub struct MoveLine<'a> {
    pub text: Cow<'a, str>,
    pub number: usize,
}

/// Leaves out a table's header, pictures in digits, and the tables of counts that end `solve --measure levels`.
pub fn lines<'a>(text: &'a str, board: &Board, notices: &mut Vec<Notice>) -> Result<Vec<MoveLine<'a>>> {
    if let Some(moves) = json_moves(text, notices)? {
        let lines = lines_of_text(&moves, board, notices)?.into_iter();
        return Ok(lines.map(|line| MoveLine { text: line.text.into_owned().into(), ..line }).collect());
    }
    lines_of_text(text, board, notices)
}

fn lines_of_text<'a>(text: &'a str, board: &Board, notices: &mut Vec<Notice>) -> Result<Vec<MoveLine<'a>>> {
    let all = Vec::from_iter(text.lines().take(MAX_TEXT + 1));
    if all.len() > MAX_TEXT || all.iter().any(|line| line.len() > MAX_TEXT) {
        return Err(Cause::TooManyMoves.into());
    }
    let (mut lines, mut header, mut skipped) = (Vec::new(), Vec::new(), 0);
    for (at, &text) in all.iter().enumerate() {
        if skipped == 0 && text.trim_start().starts_with("pegs  ") {
            skipped = all[at..].iter().take_while(|line| !line.trim().is_empty()).count();
        } else if skipped == 0 {
            skipped = picture_rows(&all[at..], board);
        }
        let fields = fields(text);
        if skipped > 0 || is_header(&fields, board) {
            Notice::Skipped(at + 1, excerpt(text)).add_to(notices);
            header = if skipped > 0 { header } else { fields };
            skipped = skipped.saturating_sub(1);
            continue;
        }
        if lacks_an_end(&header, &fields) {
            return Err(if board.grid().is_lattice() { Cause::HalfMove } else { Cause::HalfNamedMove }.at(at + 1));
        }
        let text = under_header(&header, &fields).map_or(text.into(), Cow::from);
        refuse_cell_error(text.trim_start_matches(|c| c != '#'), at + 1)?;
        lines.push(MoveLine { text, number: at + 1 });
    }
    Ok(lines)
}

fn is_header(fields: &[&str], board: &Board) -> bool {
    let parts = Vec::from_iter(fields.iter().filter_map(|field| move_part(field)));
    let is_name = |field: &&str| !field.contains(char::is_numeric) && board.hole(field).is_err();
    [End::From, End::To].iter().all(|&end| parts.iter().any(|part| part.0 == end))
        && BTreeSet::from_iter(&parts).len() == parts.len()
        && fields.iter().all(is_name)
}

/// Whether a row of a table has only some of the values for its ends. The rest could pass for another move.
fn lacks_an_end(header: &[&str], fields: &[&str]) -> bool {
    let is_end = |key: &str| matches!(move_part(key), Some((End::From | End::To, _)));
    let ends = || header.iter().zip(fields).filter(|(key, _)| is_end(key)).map(|(_, field)| field);
    ends().any(|field| field.is_empty()) && ends().any(|field| field.contains(char::is_alphanumeric))
}

/// The move in a row of a table, if the row fits the header.
fn under_header(header: &[&str], fields: &[&str]) -> Option<String> {
    let parts = header.iter().zip(fields).filter_map(|(key, &field)| Some((move_part(key)?, field.to_owned())));
    let parts = Vec::from_iter(parts.filter(|(_, field)| !field.is_empty() && !field.contains(['-', '>', '#'])));
    let is_whole = parts.len() == header.iter().filter_map(|key| move_part(key)).count();
    (is_whole && !parts.is_empty() && fields.len() == header.len() && !fields[0].starts_with('#')).then(|| write(parts))
}

fn fields(line: &str) -> Vec<&str> {
    let fields = match ['\t', ';', '|', ','].into_iter().find(|&delimiter| line.contains(delimiter)) {
        Some(delimiter) => Vec::from_iter(line.split(delimiter)),
        None => line.split_whitespace().filter(|_| !line.starts_with('#')).collect(),
    };
    fields.into_iter().map(|field| field.trim().trim_matches('"')).collect()
}

/// How many of the first lines draw the board in digits: a line for each row, and a digit for each hole or cell.
fn picture_rows(lines: &[&str], board: &Board) -> usize {
    let extent =
        |axis: fn((i32, i32)) -> i32| board.holes().map(|it| axis(board.cell(it)) as usize + 1).max().unwrap_or(0);
    let is_row = |line: &&str| {
        line.contains(['0', '1', '2']) && line.replace("-1", "").chars().all(|c| "012 \t,.#|[]".contains(c))
    };
    let Some(rows) = lines.first().filter(|it| is_row(it)).and_then(|_| lines.get(..extent(|cell| cell.0))) else {
        return 0;
    };
    let digits = |row: &&str| row.matches(['0', '1', '2']).count();
    let fits = [board.hole_count(), rows.len() * extent(|cell| cell.1)].contains(&rows.iter().map(digits).sum());
    // A move that is written in these digits has a 2, and at most four of them.
    let are_moves = rows.iter().all(|row| row.contains('2') && digits(row) <= 4) || board.hole_count() < 3;
    if fits && rows.iter().all(is_row) && !are_moves { rows.len() } else { 0 }
}

/// The moves of a JSON list, or of an object with a `solution` or `moves`, a line each.
fn json_moves(text: &str, notices: &mut Vec<Notice>) -> Result<Option<String>> {
    let is_json = text.len() <= 10 * MAX_TEXT && text.trim_start().starts_with(['{', '[']);
    let Some(value) = is_json.then(|| serde_json::from_str::<Value>(text).ok()).flatten() else { return Ok(None) };
    let key = ["solution", "moves", "jumps"].into_iter().find(|key| value[key].is_array() || value[key].is_string());
    if !value["format"].as_str().is_some_and(|format| format.starts_with("pegsol-")) {
        let others = value.as_object().into_iter().flat_map(|object| object.keys()).filter(|it| Some(&***it) != key);
        others.for_each(|other| Notice::IgnoredKey(excerpt(other)).add_to(notices));
    }
    let lines: Vec<_> = match key.map_or(&value, |key| &value[key]) {
        Value::Object(_) => return Err(Cause::NoMoves.into()),
        Value::Array(all) if !all.iter().all(Value::is_number) => all.iter().map(|it| written(it, notices)).collect(),
        list => return Ok(Some(written(list, notices))),
    };
    if lines.iter().any(|line| line.trim().is_empty()) {
        Err(Cause::HalfMove.into())
    } else {
        Ok(Some(lines.join("\n")))
    }
}

/// A move or a hole in JSON, as text.
fn written(value: &Value, notices: &mut Vec<Notice>) -> String {
    match value {
        Value::Array(parts) => Vec::from_iter(parts.iter().map(|part| written(part, notices))).join(" "),
        Value::Object(object) => {
            let part = |(key, value): (&String, &Value)| {
                let part = move_part(key).filter(|_| !value.is_null() && !value.is_boolean());
                part.is_none().then(|| Notice::IgnoredKey(excerpt(key)).add_to(notices));
                Some((part?, written(value, notices)))
            };
            write(object.iter().filter_map(part).collect())
        }
        _ => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
    }
}

/// The parts of a move in their order, such as `1 3 over 2 3 - 3 3`.
fn write(mut parts: Vec<((End, u8), String)>) -> String {
    parts.sort_by_key(|part| part.0);
    let holes = parts.chunk_by(|a, b| a.0.0 == b.0.0).map(|hole| {
        let link = match hole[0].0.0 {
            End::Over => " over",
            End::To => " -",
            End::From | End::Direction => "",
        };
        hole.iter().fold(link.to_owned(), |text, (_, part)| text + " " + part)
    });
    holes.collect()
}
