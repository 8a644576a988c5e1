//! Text for people and spreadsheets. Users' text stays text in all of it.

use std::{borrow::Cow, fmt::Display};

use pegsol_analyzer::Count;
use serde_json::Value;

/// `text` as one line that a terminal will only display: control characters, and the marks that
/// reorder text, are spelled out as escapes.
pub fn inert(text: &str) -> Cow<'_, str> {
    let acts = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    text.chars().map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// One line of CSV, with its newline. No cell acts on a terminal or runs as a spreadsheet's formula.
///
/// ```
/// assert_eq!(pegsol_report::text::csv_line(["a,b", "=1+1", "x;=1+1;"]), "\"a,b\",'=1+1,\"x;'=1+1;\"\n");
/// ```
pub fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    cells.into_iter().map(|cell| csv_field(cell.as_ref())).collect::<Vec<_>>().join(",") + "\n"
}

/// A field of JSON as the text of a cell. Null is empty, and the items of a list are split by semicolons.
pub fn csv_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(csv_cell).collect::<Vec<_>>().join("; "),
        other => other.to_string(),
    }
}

/// A cell, quoted if it has a separator. The `csv` crate knows one separator, and spreadsheets split on two.
///
/// A spreadsheet that splits on semicolons alone takes no notice of quotes that open after a comma. So each part
/// between semicolons could become a cell, and each gets the `'` that keeps a formula from running.
fn csv_field(text: &str) -> String {
    let is_formula =
        |part: &str| part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(['=', '+', '-', '@']);
    let plain = |part: &str| if is_formula(part) { format!("'{part}") } else { part.to_owned() };
    let text: String = inert(text).split_inclusive(';').map(plain).collect();
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

/// A user's text on one line, with nothing in it that acts on a terminal or that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    inert(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}").trim().to_owned()
}

/// Such as `1,089`.
pub(crate) fn grouped(number: usize) -> String {
    Count::from(number as u64).grouped()
}

/// Such as `1 pair` or `1,089 pairs`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    with_noun(grouped(number), noun)
}

/// A number as it is written, and what it counts: `1 peg`, `13 to 15 moves`.
pub fn with_noun(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(inert("a\x1b[2J\n\u{202e}é"), r"a\u{1b}[2J\n\u{202e}é");
    }

    #[test]
    fn formulas_become_text() {
        assert_eq!(["=1+1", " @x", "\t=1", "a=b"].map(csv_field), ["'=1+1", "' @x", r"\t=1", "a=b"]);
    }

    #[test]
    fn a_semicolon_opens_no_formula() {
        assert_eq!(["a; b", "x; +1", r#"x;"=1"#].map(csv_field), [r#""a; b""#, r#""x;' +1""#, r#""x;'""=1""#]);
    }
}
