//! Users' text made safe to show.

use std::borrow::Cow;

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
pub fn csv_line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let field = |cell: &str| match csv_text(cell) {
        text if text.contains([',', '"']) => format!("\"{}\"", text.replace('"', "\"\"")),
        text => text.into_owned(),
    };
    cells.into_iter().map(|cell| field(cell.as_ref())).collect::<Vec<_>>().join(",") + "\n"
}

/// `text` as a cell that a spreadsheet will not run as a formula.
fn csv_text(text: &str) -> Cow<'_, str> {
    let text = inert(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}").into() } else { text }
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
        assert_eq!(["=1+1", " @x", "\t=1", "a=b"].map(csv_text), ["'=1+1", "' @x", r"\t=1", "a=b"]);
    }
}
