//! Cuts text into rows of names. A line, a closing bracket or a link between two names ends a row.

use super::listing::NameRow;
use crate::read::error::{Cause, Result, refuse_cell_error};
use crate::read::interpret::{KeyRole, joins_key, key};
use crate::read::lexer::{Lexer, Syntax, plain_name};
use crate::read::{decode::clean, details::Details, notice::Notice};

/// Enough for a matrix of 128 holes as NumPy saves it.
const MAX_BYTES: usize = 1 << 20;
const LINKS: [&str; 6] = ["\\[UndirectedEdge]", "<->", "↔", "—", "---", "--"];

/// The comments go to `details`. Empty fields are kept, but not at the end of a row or where all rows begin with one.
pub fn cut(text: &str, details: &mut Details) -> Result<Vec<NameRow>> {
    if text.len() > MAX_BYTES {
        return Err(Cause::Over(MAX_BYTES >> 20, "MiB for one graph").into());
    }
    let text = String::from_iter(text.lines().map(plain));
    let (mut lexer, mut rows) = (Lexer { rest: &text, line: 1 }, vec![NameRow::default()]);
    let (mut depth, mut previous, mut has_variable) = (0, Syntax::Separator, false);
    while let Some(token) = lexer.next() {
        // A list within a list may be wrapped.
        let is_new_line = rows.last().is_some_and(|row| token.line > row.line && (depth < 2 || row.names.is_empty()));
        let is_first = is_new_line || previous == Syntax::Close || token.raw == ";" && depth > 0;
        rows.extend(is_first.then(|| NameRow { line: token.line, ..NameRow::default() }));
        let row = rows.last_mut().expect("there is a row from the start");
        match token.kind {
            Syntax::Comment if token.raw.starts_with('`') => {}
            Syntax::Comment if let Err(error) = refuse_cell_error(token.raw, token.line) => details.fault = Some(error),
            Syntax::Comment => details.skip(token.raw, token.line),
            Syntax::Word if token.raw == "dtype" => _ = lexer.nth(1),
            Syntax::Word if token.raw.starts_with('%') => {
                let rest = lexer.advance(Syntax::Comment, lexer.rest.find('\n').unwrap_or(0));
                details.skip(&format!("{}{}", token.raw, rest.raw), token.line);
            }
            // A call such as `array(`.
            Syntax::Word if lexer.rest.starts_with(['(', '[']) && token.raw != "DirectedEdge" => {}
            Syntax::Word if token.raw == "-" && row.names.is_empty() => {}
            Syntax::Word if token.raw.parse::<f64>().is_err() => {
                row.names.extend(token.raw.replace('-', " - ").split_whitespace().map(str::to_owned))
            }
            Syntax::Word | Syntax::Quoted => row.names.push(plain_name(&token)),
            // NetworkX's data of an edge.
            Syntax::Open if token.raw == "{" && row.names.len() == 2 && !row.has_head => {
                let has_data = lexer.position(|token| token.raw == "}") != Some(0);
                has_data.then(|| Notice::Assumed("the data of the edges was ignored").add_to(&mut details.notices));
            }
            Syntax::Open => depth += 1,
            Syntax::Close => depth -= 1,
            Syntax::Bind => {
                let label = row.names.last().map_or("", String::as_str);
                let is_key = joins_key(label).is_some() || matches!(key(label), Some(KeyRole::Board | KeyRole::Levels));
                let is_second = token.raw != ":" && std::mem::replace(&mut has_variable, true);
                // An object's only key, as in `{"graph": {"a": ["b"]}}`, says nothing.
                row.names.drain(..usize::from(row.has_head && row.names.len() == 2));
                if is_second
                    || token.raw == ":" && row.has_head && row.names.len() > 1
                    || is_key && lexer.rest.trim_start().starts_with(['[', '{', '('])
                {
                    return Err(row.refuse("does not give a graph; list its \"edges\", or give the graph alone"));
                }
                row.has_head = token.raw == ":" && row.names.len() == 1;
                row.names.retain(|_| token.raw == ":");
            }
            Syntax::Separator if depth == 0 && (is_new_line || previous == Syntax::Separator) => {
                row.names.push("".into())
            }
            _ => {}
        }
        previous = token.kind;
    }
    if depth > 0 {
        return Err(Cause::Unmatched("[".into(), "is never closed").into());
    }
    for row in &mut rows {
        while row.names.pop_if(|name| name.is_empty() || name == "None").is_some() {}
    }
    rows.retain(|row| row.names.iter().any(|name| name != "-"));
    let margin = rows.iter().filter_map(|row| row.names.iter().position(|name| !name.is_empty())).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| _ = row.names.drain(..margin));
    Ok(rows.into_iter().flat_map(links).collect())
}

/// A line with one spelling of a link, and without a table's bars or the brackets of R's labels, `[1,]` and `[,1]`.
fn plain(line: &str) -> String {
    let is_r = line.contains(",] ") || line.trim_start().starts_with("[,");
    let line = clean(line).replace(|c| c == '|' || is_r && "[,]".contains(c), " ");
    LINKS.iter().fold(line, |line, link| line.replace(link, "-")) + "\n"
}

/// The edges of a row such as `0-1, 1-2`. Any other row stays as it is.
fn links(row: NameRow) -> Vec<NameRow> {
    let edge = |three: &[String]| {
        matches!(three, [_, link, _] if link == "-").then(|| NameRow::new(row.line, [&three[0], &three[2]]))
    };
    row.names.chunks(3).map(edge).collect::<Option<_>>().unwrap_or_else(|| vec![row.clone()])
}
