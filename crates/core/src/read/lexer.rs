//! Tokens of the literals in common programming languages, and of JSON that is not strict.

use std::borrow::Cow;

use crate::read::error::MAX_TEXT;
use crate::read::interpret::{KeyRole, key, whole_number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// A number, a name, or any other run of characters.
    Word,
    /// A string, or several that are joined.
    Quoted,
    /// An opening bracket. As an item, one that is never closed, with all that follows it.
    Open,
    /// A closing bracket. As an item, one that closes nothing.
    Close,
    Separator,
    /// `:`, `=` or `=>`.
    Bind,
    Comment,
    /// A list or an object in strict JSON.
    Json,
    /// Anything else in brackets.
    Group,
    File,
}

/// A token, or a whole value.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a> {
    pub kind: Syntax,
    pub raw: &'a str,
    pub line: usize,
    /// Its key or variable name as written. Empty if it has none.
    pub label: &'a str,
    /// Whether a `;` follows it.
    pub ends_row: bool,
}

impl<'a> Item<'a> {
    pub fn new(kind: Syntax, raw: &'a str, line: usize) -> Self {
        Self { kind, raw, line, label: "", ends_row: false }
    }

    pub fn name(&self) -> Cow<'a, str> {
        Self::new(Syntax::Quoted, self.label, self.line).text()
    }

    pub fn key(&self) -> Option<KeyRole> {
        key(self.label)
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.kind, Syntax::Word | Syntax::Quoted)
    }

    /// The contents of a string, or else the item as written. Joined strings that end no line are a line each.
    pub fn text(&self) -> Cow<'a, str> {
        // No board is so long, so the rest need not be looked at.
        let raw = &self.raw[..self.raw.floor_char_boundary(MAX_TEXT)];
        let tokens = Lexer { rest: if self.kind == Syntax::Quoted && raw == self.raw { raw } else { "" }, line: 1 };
        let parts = tokens.filter(|token| token.kind == Syntax::Quoted).map(unquote);
        let between = if raw.contains("\\n") { "" } else { "\n" };
        parts.reduce(|text, part| text + between + part).unwrap_or(raw.into())
    }
}

/// The name of a hole that an item gives. `1.0` is `1` and `"(0, 2)"` is `0_2`, as NumPy and NetworkX mean them.
pub fn plain_name(item: &Item) -> String {
    let (text, number) = (item.text(), whole_number(item.raw).filter(|_| item.raw.contains(['.', '+'])));
    let tuple = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).filter(|it| it.contains(", "));
    number.map(|it| it.to_string()).or(tuple.map(|it| it.replace(", ", "_"))).unwrap_or_else(|| text.to_string())
}

/// A place in the text. Copy it to look ahead.
#[derive(Clone, Copy, Debug)]
pub struct Lexer<'a> {
    pub rest: &'a str,
    pub line: usize,
}

impl<'a> Lexer<'a> {
    pub fn advance(&mut self, kind: Syntax, length: usize) -> Item<'a> {
        let item = Item::new(kind, &self.rest[..length], self.line);
        self.line += item.raw.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = &self.rest[length..];
        item
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        self.advance(Syntax::Comment, self.rest.len() - self.rest.trim_start().len());
        let rest = self.rest;
        let to_line_end = || (Syntax::Comment, rest.find('\n').unwrap_or(rest.len()));
        let (kind, length) = match rest.as_bytes() {
            [] => return None,
            [b',' | b';', ..] => (Syntax::Separator, 1),
            [b'[' | b'{' | b'(', ..] => (Syntax::Open, 1),
            [b']' | b'}' | b')', ..] => (Syntax::Close, 1),
            [b':' | b'=', ..] => (Syntax::Bind, 1 + usize::from(rest.starts_with("=>"))),
            [b'/', b'*', ..] => (Syntax::Comment, rest.find("*/").map_or(rest.len(), |end| end + 2)),
            [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => to_line_end(),
            // A `#` before a comma or a closing bracket is a cell.
            [b'#', after @ ..] if !matches!(after, [b',' | b']', ..]) => to_line_end(),
            [b'"' | b'\'' | b'`', ..] => string(rest),
            _ => (Syntax::Word, word_length(rest)),
        };
        Some(self.advance(kind, length))
    }
}

fn word_length(rest: &str) -> usize {
    let ends_word = |&(at, c): &(usize, char)| match c {
        ':' => !rest[at + 1..].starts_with(':') && !rest[..at].ends_with(':'),
        '/' => rest[at + 1..].starts_with(['/', '*']),
        ',' | ';' | '=' | '[' | ']' | '{' | '}' | '(' | ')' | '"' => true,
        _ => c.is_whitespace(),
    };
    rest.char_indices().skip(1).find(ends_word).map_or(rest.len(), |(at, _)| at)
}

fn quote(string: &str) -> &str {
    ["\"\"\"", "'''"].into_iter().find(|quotes| string.starts_with(quotes)).unwrap_or(&string[..1])
}

/// The string at the start, and its length. A quote that is never closed is a word.
fn string(rest: &str) -> (Syntax, usize) {
    let quote = quote(rest);
    let (spans_lines, mut at, mut has_escapes) = (quote.len() > 1 || quote == "`", quote.len(), false);
    while let Some(&byte) = rest.as_bytes().get(at).filter(|&&byte| spans_lines || byte != b'\n') {
        if byte == quote.as_bytes()[0] && rest[at..].starts_with(quote) {
            return (Syntax::Quoted, at + quote.len());
        }
        has_escapes |= byte == b'\\';
        at += if byte == b'\\' { 2 } else { 1 };
    }
    // Skipping what was searched keeps a line of many quotes from taking quadratic time.
    (Syntax::Word, if has_escapes { at.min(rest.len()) } else { 1 })
}

fn unquote(Item { raw, .. }: Item<'_>) -> Cow<'_, str> {
    const ESCAPES: [(&str, &str); 5] = [("\\\r\n", ""), ("\\\n", ""), ("\\n", "\n"), ("\\t", "\t"), ("\\'", "'")];
    let inside = &raw[quote(raw).len()..raw.len() - quote(raw).len()];
    let as_code = |_| ESCAPES.iter().fold(inside.to_owned(), |text, (escape, meant)| text.replace(escape, meant));
    let unescaped = || serde_json::from_str::<String>(&format!("\"{inside}\"")).unwrap_or_else(as_code);
    if inside.contains('\\') { unescaped().into() } else { inside.into() }
}
