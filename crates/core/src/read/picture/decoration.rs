//! Strips what is drawn around and between cells: quotes, rules, frames, boxes and connecting lines.

use std::collections::BTreeSet;

use super::line::TextLine;
use crate::read::interpret::{Legend, Symbol};

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '│' | '┃' | '║' | '¦')
}

/// Characters that are never cells.
fn is_stroke(c: char) -> bool {
    matches!(c, '|' | '¦' | '/' | '\\' | '\u{2500}'..='\u{257f}')
}

/// Characters that draw rules in some pictures and are cells in others.
fn is_dash(c: char) -> bool {
    matches!(c, '-' | '_' | '=' | '+' | ':' | '~')
}

/// Takes off the comment mark that begins every row, if it cannot be cells.
pub fn strip_margin(rows: &mut [TextLine], legend: &Legend) {
    let is_mark = |c: char| ";%/#!*-'>:".contains(c) && !legend.names(c);
    let first = rows[0].text.trim_start();
    let mark = first[..first.find(|c| !is_mark(c)).unwrap_or(first.len())].to_owned();
    let rest = |row: &TextLine| Some(row.text.trim_start().strip_prefix(&mark)?.trim_end_matches("*/").to_owned());
    let Some(rests) = rows.iter().map(rest).collect::<Option<Vec<_>>>() else { return };
    let symbols = BTreeSet::from_iter(rests.iter().flat_map(|rest| rest.chars()).filter(|c| !c.is_whitespace()));
    let is_apart = mark.contains([';', '%']) || rests.iter().all(|rest| rest.starts_with([' ', '\t']));
    // A lone `*` or `-` may be a column of cells, unless the rest has two symbols.
    let has_both = rows.len() > 1 && symbols.iter().filter(|&&c| c != '#').count() > 1;
    let is_unused =
        (has_both || mark.contains([';', '%']) && rests[0].contains(' ')) && !mark.contains(|c| symbols.contains(&c));
    let is_own_word = mark.len() > 1 && !mark.contains([';', '#']) && rows.len() > 1 && !rests.concat().contains(&mark);
    if !mark.is_empty() && is_apart && (is_unused || is_own_word) {
        rows.iter_mut().zip(rests).for_each(|(row, rest)| row.text = rest.into());
    }
}

/// Takes rows out of their quotes, and drops the lines that hold no cells. Says whether one of those was a line of
/// slashes under the rows, which shows that the columns slant.
pub fn strip_lines(rows: &mut Vec<TextLine>, legend: &Legend) -> bool {
    for row in rows.iter_mut().filter(|row| row.text.contains(['"', '\'', '`', '['])) {
        row.text = unquoted(&row.text).unwrap_or(&row.text).to_owned().into();
    }
    let is_art = |c: char| c.is_whitespace() || is_dash(c) || is_stroke(c) && !legend.names(c);
    let is_line_art = |row: &TextLine| row.text.chars().all(is_art);
    if !rows.iter().any(is_line_art) {
        return false;
    }
    let content: Vec<&str> = rows.iter().filter(|row| !is_line_art(row)).map(|row| &*row.text).collect();
    let is_connectors = |row: &TextLine| row.text.contains(is_stroke) && row.text.chars().all(|c| " |/\\".contains(c));
    let are_linked = content.len() > 1 && rows.iter().filter(|row| is_connectors(row)).count() + 1 >= content.len();
    let is_slashes = |row: &TextLine| row.text.contains('/') && row.text.chars().all(|c| " /".contains(c));
    let has_slant = matches!(&rows[..], [.., slashes, _] if is_slashes(slashes));
    let is_ruled = 2 * (rows.len() - content.len()) > content.len();

    let has_corners = rows.iter().any(|row| is_line_art(row) && row.text.contains("+--")) && !legend.names('+');
    let (last, is_rule) = (rows.len() - 1, rule_test(&content, legend));
    let is_kept = |(at, row): (usize, &TextLine)| {
        let is_outer = at == 0 || at == last || at == 1 && row.text.contains(is_bar);
        let is_blank_row = row.text.chars().all(|c| c.is_whitespace() || is_bar(c));
        let is_rule = || is_rule(row.text.trim(), is_outer || is_ruled);
        !is_line_art(row) || if is_blank_row { !are_linked } else { !is_rule() }
    };
    *rows = rows.iter().enumerate().filter(|&row| is_kept(row)).map(|(_, row)| row.clone()).collect();
    if are_linked && !has_slant && !legend.names('-') {
        rows.iter_mut().for_each(|row| row.text = row.text.replace('-', " ").into());
    }
    // A frame that follows the outline has steps beside the cells.
    for row in rows.iter_mut().filter(|row| has_corners && row.text.contains("+-")) {
        let is_step = |part: &str| part.contains("+-") && part.chars().all(|c| "+- ".contains(c));
        let blank_step = |part: &str| if is_step(part) { " ".repeat(part.len()) } else { part.to_owned() };
        row.text = row.text.split_inclusive(' ').map(blank_step).collect();
    }
    has_slant
}

/// The row in a line such as `"..o..\n" +` or `- '..o..',`.
fn unquoted(text: &str) -> Option<&str> {
    let text = text.trim_start().trim_start_matches("- ").trim_start_matches("+ ");
    if text.starts_with('[') && text.contains(',') {
        return Some(text);
    }
    let quote = text.chars().next().filter(|&c| "\"'`".contains(c))?;
    let (inside, after) = text[1..].split_once(quote)?;
    after.chars().all(|c| " \t,;+\\)".contains(c)).then(|| inside.strip_suffix("\\n").unwrap_or(inside))
}

/// A test of whether a line of strokes and dashes is decoration, rather than a row whose cells are all dashes. It goes
/// by `rows`, which surely hold cells, and is told whether the line is where rules are.
fn rule_test(rows: &[&str], legend: &Legend) -> impl Fn(&str, bool) -> bool + use<> {
    let is_gap = |c: char| c.is_whitespace() || is_stroke(c) || ",;".contains(c);
    let runs = |row: &&str| Vec::from_iter(row.split(is_gap).map(|run| run.chars().count()).filter(|&run| run > 0));
    let named = "-_=+".chars().filter(|&c| legend.names(c));
    let symbols = BTreeSet::from_iter(rows.iter().flat_map(|row| row.chars()).filter(|&c| !is_gap(c)).chain(named));
    let is_spaced = rows.iter().flat_map(runs).all(|run| run < 3) && rows.iter().any(|row| runs(row).len() > 1);
    let is_framed = 2 * rows.iter().filter(|row| row.contains(is_bar)).count() > rows.len();
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
    move |line, is_where_rules_are| {
        let has = |c: char| symbols.contains(&c);
        let is_foreign = line.contains(|c| is_stroke(c) && !is_bar(c)) || line.contains(['=', ':', '~']) && !has('=');
        let has_corners = line.starts_with('+') && (line.contains("---") || line.contains('-') && !has('+'));
        let is_solid = is_spaced && ["---", "___"].iter().any(|run| line.contains(run));
        let is_frame = is_framed && !line.contains(is_bar);
        let has_both = symbols.len() > 1 + usize::from(has('#'));
        let is_spare = line.len() > 2 && !line.contains(|c| is_dash(c) && has(c)) && has_both;
        let is_long = line.chars().count() > width + 1 && symbols.len() > 1 && !line.contains(' ');
        let stands_out = has_corners || is_solid || is_frame || is_where_rules_are && (is_spare || is_long);
        is_foreign || !line.contains(is_dash) || stands_out && !symbols.is_empty()
    }
}

/// Turns frames and the boxes around cells into spaces, so that every cell keeps its column. An empty box becomes
/// [`Symbol::BOXED_BLANK`].
pub fn blank_boxes(row: &mut TextLine, legend: &Legend) {
    let is_wall = |c: char| (is_stroke(c) || matches!(c, '[' | ']' | '(' | ')' | '{' | '}')) && !legend.names(c);
    if !row.text.contains(is_wall) {
        return;
    }
    let mut chars: Vec<char> = row.text.chars().collect();
    let walls: Vec<usize> = (0..chars.len()).filter(|&at| is_wall(chars[at])).collect();
    for &[left, right] in walls.array_windows() {
        let are_bars = is_bar(chars[left]) && is_bar(chars[right]) && walls.len() > 2;
        let is_box = are_bars || matches!((chars[left], chars[right]), ('[', ']') | ('(', ')'));
        if is_box && (2..=6).contains(&(right - left)) && chars[left + 1..right].iter().all(|&c| c == ' ') {
            chars[left.midpoint(right)] = Symbol::BOXED_BLANK;
        }
    }
    row.text = chars.into_iter().map(|c| if is_wall(c) { ' ' } else { c }).collect();
}
