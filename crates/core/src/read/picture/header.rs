//! Tells the lines above and between pictures from their rows: titles, counts, sizes and dividers.

use std::collections::BTreeSet;

use super::line::{LineRole, TextLine, TextLines, numbers};
use crate::read::interpret::{KeyRole, Legend, is_goal, key};
use crate::read::{details::Details, error::MAX_SIDE};

/// Gives `details` what lines say as `key: value`. With `may_name`, the first other line is the level's name.
pub fn read_titles(titles: &[TextLine], details: &mut Details, may_name: bool) {
    let is_unnamed = may_name && !titles.iter().any(|title| title.fact() == Some(KeyRole::Name));
    for &TextLine { ref text, number } in titles {
        let text = text.trim_matches(|c: char| c.is_whitespace() || "#/*=-;:,\"'`[]{\\".contains(c));
        let (name, value) = text.split_once([':', '=']).unwrap_or_default();
        // A spreadsheet's header row names nothing.
        let is_name = is_unnamed && details.name.is_none() && text.matches([',', ';', '\t', '|']).count() < 2;
        if text.is_empty() || text == "sep" || details.take(name.trim(), value.trim_matches([' ', '"', '\'']), number) {
            continue;
        } else if is_name && !Legend::is_stated_in(text) {
            details.overhear(text, number);
            details.name = Some(text.to_owned());
        } else if !may_name || key(text) != Some(KeyRole::Board) && !is_goal(text) {
            details.skip(text, number);
        }
    }
}

/// Whether a title is a heading for a start, and one for a goal well to the right of it.
pub fn heads_two_pictures(text: &str) -> bool {
    let parts = text.split(['\t', ',', ';', '|', '>', ':']).flat_map(|part| part.split("  "));
    let parts: Vec<&str> = parts.filter(|part| part.contains(char::is_alphabetic)).collect();
    matches!(parts[..], [start, goal] if key(start) == Some(KeyRole::Board) && is_goal(goal))
}

/// The rows of each board in a contest's input, whose count line is followed by boards with nothing between them.
pub fn counted_height(text: &str) -> Option<usize> {
    let (first, rest) = text.trim_end().split_once('\n')?;
    let [count @ (2..)] = numbers(first.trim_end())?[..] else { return None };
    let height = Some(rest.matches('\n').count() + 1).filter(|rows| rows % count == 0)? / count;
    // In "pebble solitaire", each game is one row of 12 or 23 cells.
    let is_pebbles = |row: &str| matches!(row.trim_end().len(), 12 | 23) && row.chars().all(|c| "-o ".contains(c));
    let is_row = |row: &str| !row.trim().is_empty() && numbers(row).is_none_or(|numbers| numbers.len() == 1);
    let fits = |row| if height == 1 { is_pebbles(row) } else { (3..=MAX_SIDE).contains(&height) && is_row(row) };
    rest.lines().all(fits).then_some(height)
}

/// Whether a line is a number by itself, which counts or numbers the levels.
pub fn is_tally(line: &TextLine, below: TextLines, height: Option<usize>) -> bool {
    let is_placed = if line.number == 1 { !below.rest.trim().is_empty() } else { line.text.len() < 3 };
    is_placed
        && numbers(&line.text).is_some()
        && (line.number == 1 && height.is_some() || below.peek() != LineRole::Row)
}

/// Whether a line of dashes or equals signs ends the level above it, being neither a row nor a table's rule.
pub fn is_divider(text: &str, rows: &[TextLine]) -> bool {
    let text = text.trim_end();
    let is_rule = |dash| text.len() >= 3 && text.chars().all(|c| c == dash);
    let is_unused = |dash| !rows.iter().any(|row| row.text.contains([dash, '|']));
    let could_be_row = || rows.iter().any(|row| row.text.trim_end().chars().count() == text.len());
    rows.len() > 1 && (is_rule('=') && is_unused('=') || is_rule('-') && is_unused('-') && !could_be_row())
}

/// Whether a line is a divider, or gives the size or short title of the next level as an earlier one did for this.
pub fn ends_level(text: &str, rows: &[TextLine]) -> bool {
    let is_size = |text: &str| size(text).is_some_and(|sides| sides.len() == 2);
    let is_title = |it: &str| it.ends_with(char::is_numeric) && is_short_title(it, &rows[1..], &Legend::default());
    rows.len() > 2 && is_size(text) && rows[..2].iter().any(|row| is_size(&row.text))
        || is_title(&rows[0].text) && text.get(..1) == rows[0].text.get(..1) && is_title(text)
        || is_divider(text, rows)
}

/// Whether a line that has words is mostly a row, or has a row in it. Dropping it as a title would change the board.
pub fn is_damaged_row(text: &str, rows: &[TextLine]) -> bool {
    if text.len() > 200 || text.trim_start().starts_with("//") {
        return false;
    }
    let is_drawn = |c: char| rows.iter().take(32).any(|row| row.text.len() <= MAX_SIDE && row.text.contains(c));
    let marks = || text.chars().filter(|c| !c.is_whitespace());
    let foreign = marks().filter(|&c| !is_drawn(c)).count();
    if foreign <= 2 && 2 * foreign < marks().count() {
        return true;
    }
    let is_ornament = |part: &str| ['#', '-', '*', '+'].into_iter().any(|c| part.trim_matches(c).is_empty());
    let is_cells = |part: &&str| part.chars().all(is_drawn) && !is_ornament(part);
    let parts: Vec<&str> = text.split(|c| " \t,;:=|()[]\"'`".contains(c)).filter(|part| !part.is_empty()).collect();
    let cells = parts.iter().filter(|part| is_cells(part)).count();
    let has_one_bad_cell = cells + 1 == parts.len() && (cells > 1 || cells == 1 && text.starts_with([',', ';']));
    has_one_bad_cell
        || parts.chunk_by(|a, b| is_cells(a) && is_cells(b)).any(|run| {
            let cells = run.concat();
            // Digits within one word, or counting up, are a level's number or column labels.
            let is_number = cells.bytes().all(|c| c.is_ascii_digit()) && (run.len() == 1 || cells.starts_with("012"));
            is_cells(&run[0]) && cells.chars().count() >= 3 && !is_number
        })
}

/// Whether a line is a title such as `A01` or `inn`, which is too short to be known for a word. It must be unlike the
/// rows below in more ways than one slip could explain.
fn is_short_title(text: &str, below: &[TextLine], legend: &Legend) -> bool {
    let (text, gaps) = (text.trim_end(), [' ', ',', ';', '\t', '|']);
    let is_new = |c: &char| !legend.names(*c) && !below.iter().any(|row| row.text.contains(*c));
    let is_token = (2..=12).contains(&text.len()) && text.ends_with(char::is_alphanumeric) && !text.contains(gaps);
    if !is_token || below.is_empty() || ["ab", "AB", "012", "123"].iter().any(|labels| text.starts_with(labels)) {
        return false;
    }
    let own: BTreeSet<char> = text.chars().collect();
    let all = below.iter().flat_map(|row| row.text.chars()).filter(|c| !gaps.contains(c)).chain(text.chars());
    let is_one_too_many = own.iter().filter(|c| is_new(c)).count() > 1 && BTreeSet::from_iter(all).len() > 3;
    let is_unlike = below[0].text.trim().contains(gaps) || below.iter().all(|row| row.text.trim().len() != text.len());
    match text.contains(char::is_numeric) {
        true => is_one_too_many || is_unlike && own.iter().any(|c| c.is_alphabetic() && is_new(c)),
        false => is_one_too_many && is_unlike && own.iter().all(is_new),
    }
}

/// Whether the first row is a count, a size, a short title or a heading such as `#2` or `L3`, and not cells.
pub fn is_header(rows: &[TextLine], legend: &Legend) -> bool {
    let [first, rest @ ..] = rows else { return false };
    let text = first.text.trim_end();
    let digits = text.trim_end_matches(['.', ')', ']']).trim_start_matches(['#', '[', '(', 'L', 'N', 'Q']).trim_start();
    let is_heading = text.len() - digits.len() <= 2 && digits.parse::<u16>().is_ok();
    if is_short_title(text, rest, legend) || size(text).is_some_and(|size| size.contains(&rest.len())) {
        return true;
    } else if rest.is_empty() || text == "0" || !is_heading && numbers(text).is_none() {
        return false;
    }
    let body = &rest[usize::from(rest.len() > 1 && size(&rest[0].text).is_some())..];
    let cells = |row: &TextLine| row.text.chars().filter(|c| !c.is_whitespace() && !",;-".contains(*c)).count();
    let is_apex = rows.iter().zip(1..).all(|(row, length)| cells(row) == length);
    // Small digits are a row if it is as long as the next, or if the other rows are ragged and have digits too.
    let is_ragged = body.iter().any(|row| cells(row) != cells(&body[0]));
    let has_digits = body.iter().any(|row| row.text.contains(['0', '1', '2']));
    let is_row = text.chars().all(|c| "012 ,;\t.#".contains(c))
        && (text.len() == rest[0].text.trim_end().len() || cells(first) > 2 && has_digits && is_ragged);
    let is_foreign = text.chars().any(|c| c.is_ascii_digit() && !body.iter().any(|row| row.text.contains(c)));
    let is_count = text.len() == 1 && body.len() > 2 && body.iter().all(|row| cells(row) > 2);
    !is_apex && !is_row && (is_foreign || is_count)
}

/// The sides in a line such as `7`, `5 9` or `7x7`.
fn size(text: &str) -> Option<Vec<usize>> {
    numbers(text).filter(|sides| sides.len() <= 2 && sides.iter().all(|side| (3..100).contains(side)))
}
