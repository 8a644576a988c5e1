//! Tells an edge list, an adjacency list and a matrix from each other, and from the titles and counts above them.

use std::collections::HashSet;

use unicode_normalization::char::is_combining_mark;

use super::listing::{Listing, NameRow, distinct};
use super::rows;
use crate::read::details::{Details, Draft};
use crate::read::error::{Cause, Result};
use crate::read::interpret::{End, Legend, Sheet, SheetForm, move_part};
use crate::read::{notice::Notice, picture::has_words};

/// A picture has at most so many symbols.
const SYMBOLS: usize = 3;
const NO_EDGE: &str = "is not an edge; write two holes a line, with no weight or arrow, or `HOLE: NEIGHBOURS` on every \
    line, or a matrix of 0s and 1s";
const MAY_BE_TEXT: &str =
    "may be a heading, a count or a total; put `#` before it, or if it is an edge, move it inward";

/// Reads text that is said to be a graph.
pub fn read(text: &str) -> Result<Draft> {
    let mut details = Details::default();
    draft(rows::cut(text, &mut details)?, details)
}

/// Reads text that can only be a graph, and refuses text that could be a picture as well.
pub fn guess(text: &str) -> Option<Result<Draft>> {
    let mut details = Details::default();
    let rows = rows::cut(text, &mut details).ok()?;
    let drawn = rows.iter().filter(|row| row.names.iter().any(|name| is_drawn(name))).count();
    if 2 * drawn >= rows.len() {
        return None;
    }
    let is_like_graph = drawn == 0 && is_like_graph(&rows);
    let draft = match draft(rows, details) {
        Err(error) => return is_like_graph.then(|| Err(error.offer_picture())),
        Ok(draft) => draft,
    };
    let sheet = draft.sheet.as_ref().ok()?;
    let (board, _) = sheet.listed.as_ref()?;
    let holes = board.hole_names(board.full());
    // Pairs of words that share none are no graph.
    if board.jumps().is_empty() || holes.iter().any(|name| name.len() < 4 && !name.contains(char::is_alphanumeric)) {
        return None;
    }
    let is_picture = match sheet.form {
        SheetForm::Exact(Listing::MATRIX) => {
            holes.iter().all(|name| name.len() < 3 || name.ends_with(char::is_numeric))
        }
        _ => holes.len() <= SYMBOLS && !text.contains(['-', ':']),
    };
    let is_mixed = holes.iter().any(|name| is_number(name)) && !holes.iter().all(|name| is_number(name));
    Some(if is_picture || is_mixed { Err(Cause::maybe_graph()) } else { Ok(draft) })
}

/// Whether a word is more like cells of a picture than like a name.
fn is_drawn(word: &str) -> bool {
    let (length, symbols) = (word.chars().count(), HashSet::<_>::from_iter(word.chars()));
    let is_mark = |c: &char| !c.is_alphanumeric() && !is_combining_mark(*c) && !"_->→'".contains(*c);
    let is_numbered = word.ends_with(char::is_numeric) && word.contains(|c: char| c.is_alphabetic() || c == '_');
    let is_cells =
        length > 2 && word.chars().all(|c| "OoXxPH012_".contains(c)) || length > 4 && symbols.len() <= SYMBOLS;
    symbols.iter().any(is_mark) && !is_number(word) || is_cells && !is_numbered
}

/// A row of cells repeats its few symbols. A row of a graph repeats none, and there are more of them.
fn is_like_graph(rows: &[NameRow]) -> bool {
    let is_like = |row: &&NameRow| distinct(&row.names).len() >= row.names.len().max(2);
    let like = Vec::from_iter(rows.iter().filter(is_like));
    // The coordinates that name the holes of a small grid are few too, but they come in many pairs.
    let are_pairs = rows.len() >= 12 && rows.iter().all(|row| row.names.len() == 2);
    2 * like.len() > rows.len()
        && distinct(like.iter().flat_map(|row| &row.names)).len() + usize::from(are_pairs) > SYMBOLS
}

fn is_number(name: &str) -> bool {
    name.parse::<f64>().is_ok()
}

fn draft(mut rows: Vec<NameRow>, mut details: Details) -> Result<Draft> {
    let listing = Listing::of_matrix(&mut rows).unwrap_or_else(|| lists(body(&mut rows)?, &mut details.notices))?;
    let counts = [listing.holes.len(), listing.joins.len()].map(|count| count.to_string());
    for row in rows {
        let text = row.names.join(" ");
        let is_header =
            row.names.len() > 1 && !row.names.iter().any(|name| name.starts_with(|c: char| !c.is_alphabetic()));
        if is_header || has_words(&text, &Legend::default()) {
            details.skip(&text, row.line);
        } else if !row.names.iter().all(|name| counts.contains(name)) {
            return Err(
                row.refuse("is neither a title nor the count of the holes or edges below it; correct or remove it")
            );
        }
    }
    listing.refuse_slips()?;
    let board = listing.board(&mut details.notices)?;
    let sheet = board.edges().next().map(|_| Sheet::listed(listing.form, board.clone(), None)).ok_or(Cause::NoEdges)?;
    Ok(Draft { details, sheet: Ok(sheet) })
}

/// Takes the rows of the graph, and leaves the titles, header and counts above them. A name that occurs twice is a hole.
fn body(rows: &mut Vec<NameRow>) -> Result<Vec<NameRow>> {
    let mut seen = HashSet::new();
    let names = rows.iter().flat_map(|row| &row.names);
    let repeated = HashSet::<_>::from_iter(names.filter(|&name| !seen.insert(name)).cloned());
    let column =
        |row: &NameRow, end| row.names.iter().position(|it| move_part(it) == Some((end, 0)) && !repeated.contains(it));
    let header = |(at, row)| Some((at, [column(row, End::From)?, column(row, End::To)?]));
    if let Some((at, ends)) = rows.iter().take(5).enumerate().find_map(header) {
        return rows.split_off(at + 1).iter().map(|row| under_header(row, &rows[at].names, ends)).collect();
    }

    let is_numbers = |row: &NameRow| row.names.iter().all(|name| is_number(name));
    let is_apart = |row: &NameRow| !row.names.iter().any(|name| repeated.contains(name));
    let own_words =
        |row: &NameRow| row.names.iter().filter(|&name| !is_number(name) && !repeated.contains(name)).count();
    let are_numbers = 2 * rows.iter().filter(|row| is_numbers(row)).count() > rows.len();
    let last = rows.last().ok_or(Cause::NoEdges)?;
    let is_above = |row: &&NameRow| match &row.names[..] {
        _ if last.has_head && !row.has_head => is_apart(row) || is_numbers(row) || own_words(row) > 1,
        // It is an isolated hole if the list has others that stand alone.
        [_] if last.names.len() == 1 && (is_numbers(row) || !are_numbers) => false,
        [_] if is_numbers(row) => !row.has_head,
        [first, ..] if are_numbers => !is_number(first) && own_words(row) >= row.names.len().min(2),
        names => is_apart(row) && names.len() != 2 && last.names.len() == 2 && !row.has_head,
    };
    let above = rows.iter().take_while(is_above).count();
    let [first, rest @ ..] = &rows[above..] else { return Err(last.refuse(NO_EDGE)) };
    let holes = distinct(rest.iter().flat_map(|row| &row.names));
    let may_be_count = match Vec::from_iter(first.names.iter().map(|name| name.parse().unwrap_or(0)))[..] {
        _ if first.has_head => false,
        // As an edge, it would lead to a hole far past all the others.
        [n, m] if n == holes.len() && m == rest.len() && (m > n + 1 || !holes.iter().any(|it| is_number(it))) => {
            return Ok(rows.split_off(above + 1));
        }
        [n, m] => n >= holes.len() && m > 1 && [m, 2 * m].contains(&rest.len()),
        [n] => n == holes.len(),
        _ => false,
    };
    let is_foreign =
        |row: &&NameRow| if are_numbers { own_words(row) > 0 } else { is_apart(row) && row.names.len() > 1 };
    let foreign = [first, last].into_iter().find(|row| !row.has_head && rest.len() > 1 && is_foreign(row));
    match may_be_count.then_some(first).or(foreign) {
        Some(row) => Err(row.refuse(MAY_BE_TEXT)),
        None => Ok(rows.split_off(above)),
    }
}

/// The edge in a row of a table, whose `ends` are in these columns.
fn under_header(row: &NameRow, header: &[String], ends: [usize; 2]) -> Result<NameRow> {
    if !(ends[0].max(ends[1]) + 1..=header.len()).contains(&row.names.len()) {
        Err(row.refuse("does not fit the header; give a value for each column, and names without spaces"))
    } else if header
        .iter()
        .zip(&row.names)
        .any(|(key, value)| value == "0" && ["weight", "value"].contains(&&*key.to_lowercase()))
    {
        Err(row.refuse("has the weight 0; remove the row, or the weights"))
    } else {
        Ok(NameRow::new(row.line, ends.map(|at| &row.names[at])))
    }
}

fn lists(mut rows: Vec<NameRow>, notices: &mut Vec<Notice>) -> Result<Listing> {
    let first = rows.first().ok_or(Cause::NoEdges)?;
    if let Some(row) = rows.iter().find(|row| row.has_head != first.has_head) {
        return Err(row.refuse(NO_EDGE));
    } else if first.has_head {
        // Keys with their values, and numbered edges, have colons too.
        let heads = HashSet::<_>::from_iter(rows.iter().map(|row| &row.names[0]));
        let are_holes = rows.iter().flat_map(|row| &row.names[1..]).any(|name| heads.contains(name));
        let error = first.refuse("names no hole that has a line of its own; list the neighbours of every hole");
        return if are_holes { Listing::of_neighbours(&rows, true) } else { Err(error) };
    }
    // Where a third column has fractions, it cannot be holes.
    let is_weighted = |row: &NameRow| matches!(&row.names[..], [_, _, weight] if is_number(weight) && weight != "0");
    if rows.iter().all(is_weighted) && rows.iter().any(|row| row.names[2].contains('.')) {
        rows.iter_mut().for_each(|row| row.names.truncate(2));
        Notice::Assumed("the weights were ignored").add_to(notices);
    }
    if let Some(odd) = rows.iter().find(|row| row.names.len() != 2) {
        // NetworkX writes no colons, and each edge once, so that the last hole is alone on its line.
        let headed = Listing::of_neighbours(&rows, rows.last().is_some_and(|last| last.names.len() == 1));
        let mut listings = headed.into_iter().chain(Listing::of_numbered_neighbours(&rows));
        return listings.find(|listing| listing.holes.len() == rows.len()).ok_or_else(|| odd.refuse(NO_EDGE));
    }
    // Several graphs, or holes that are named by pairs, show as a repeated edge.
    let mut seen = HashSet::new();
    let is_one_list = rows.array_windows().all(|[row, next]| next.line == row.line + 1);
    if let Some(row) = rows.iter().find(|row| !is_one_list && !seen.insert(&row.names)) {
        return Err(row.refuse("is listed twice; give one graph a file, each edge once, and each hole one word"));
    }
    Ok(Listing::new(Listing::EDGES, rows))
}
