//! Splits the text between two brackets into items. Strict JSON is left to `serde_json`.

use serde::de::IgnoredAny;

use crate::read::error::{Cause, MAX_LEVELS, MAX_NESTING, MAX_SIDE, Result};
use crate::read::interpret::is_cell;
use crate::read::lexer::{Item, Lexer, Syntax};

/// How many lines are looked at to tell JSON Lines.
const SAMPLE_LINES: usize = 20;

/// Keeps the brackets that are open, each with its commas so far. A closing one also ends any left open within it.
fn follow<'a, 'b>(open: &'b mut Vec<(&'a str, usize)>, token: Item<'a>) -> &'b [(&'a str, usize)] {
    let closes = |open: &(&str, _)| matches!((open.0, token.raw), ("[", "]") | ("{", "}") | ("(", ")"));
    match (token.kind, open.last_mut()) {
        (Syntax::Open, _) => open.push((token.raw, 0)),
        (Syntax::Close, _) => open.truncate(open.iter().rposition(closes).unwrap_or(usize::MAX)),
        (Syntax::Separator, Some((_, commas))) => *commas += 1,
        _ => {}
    }
    open
}

/// Refuses brackets that are too deep, or a list that is too long, before anything is built from them.
pub fn check_limits(text: &str) -> Result<()> {
    let mut open = Vec::new();
    (Lexer { rest: text, line: 1 }).try_for_each(|token| match follow(&mut open, token) {
        open if open.len() > MAX_NESTING => Err(Cause::Over(MAX_NESTING, "nested brackets").at(token.line)),
        [.., ("[" | "{", MAX_LEVELS)] => Err(Cause::TOO_MANY_LEVELS.into()),
        _ => Ok(()),
    })
}

/// The items in a file or between brackets, up to one more than a pack may have. A scalar has none.
pub fn open<'a>(&Item { kind, raw, line, .. }: &Item<'a>) -> Vec<Item<'a>> {
    let inside = |closers| Lexer { rest: &raw[1..raw.len() - closers], line };
    match kind {
        Syntax::Json => json(inside(1), raw.starts_with('{')),
        Syntax::Group | Syntax::Open => source(inside(usize::from(kind == Syntax::Group)), &raw[..1]),
        Syntax::File if serde_json::from_str::<IgnoredAny>(raw).is_ok() => json(Lexer { rest: raw, line }, false),
        Syntax::File if is_json_lines(raw) => {
            let lines = raw.lines().zip(1..).map(|(raw, line)| Item::new(Syntax::File, raw, line));
            lines.flat_map(|line| open(&line)).take(MAX_LEVELS + 1).collect()
        }
        Syntax::File => source(Lexer { rest: raw, line }, ""),
        _ => Vec::new(),
    }
}

/// Whether each line is a value of its own, so that damage ends with its line.
fn is_json_lines(text: &str) -> bool {
    let lines: Vec<_> = text.lines().map(str::trim_end).filter(|line| !line.is_empty()).take(SAMPLE_LINES).collect();
    let is_value = |line: &&&str| matches!(line.as_bytes(), [b'{' | b'[', b'"' | b'[', .., b'}' | b']']);
    let is_list = lines.first().is_some_and(|line| line.len() > 1 && line.starts_with(['[', '{']));
    is_list && 2 * lines.iter().filter(is_value).count() > lines.len().max(2)
}

fn json(mut place: Lexer<'_>, has_keys: bool) -> Vec<Item<'_>> {
    let mut next = || {
        let value = place.rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        place.advance(Syntax::Separator, place.rest.len() - value.len());
        let mut values = serde_json::Deserializer::from_str(value).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let scalar = if value.starts_with('"') { Syntax::Quoted } else { Syntax::Word };
        Some(place.advance(if value.starts_with(['[', '{']) { Syntax::Json } else { scalar }, values.byte_offset()))
    };
    std::iter::from_fn(|| Some(Item { label: if has_keys { next()?.raw } else { "" }, ..next()? })).collect()
}

/// `opener` is empty for the statements of a file.
fn source<'a>(mut lexer: Lexer<'a>, opener: &str) -> Vec<Item<'a>> {
    let mut items: Vec<Item> = Vec::new();
    // The key of the next item, the number of items at the last separator, and any `:` since then.
    let (mut label, mut settled, mut colon) = ("", 0, None::<(&str, usize)>);
    while let Some(item) = value(&mut lexer, opener.is_empty() && label.is_empty()) {
        match item.kind {
            _ if items.len() > MAX_LEVELS => break,
            Syntax::Bind => {
                // The key is the last word before it, unless that ends a type, as in `let board: Grid = ...`.
                let typed = colon.take().filter(|&(_, line)| item.raw == "=" && line == item.line);
                let name = items[settled..].last().filter(|last| last.is_scalar()).map_or("", |last| last.raw);
                label = typed.map_or(name, |(name, _)| name);
                let is_spent = |last: &&Item| last.line == item.line && (typed.is_some() || last.label.is_empty());
                items.truncate(items.len() - items[settled..].iter().rev().take_while(is_spent).count());
                colon = (item.raw == ":").then_some((label, item.line));
            }
            Syntax::Separator => {
                // `[,,1]` leaves two cells blank.
                let is_gap = opener == "[" && item.raw == "," && items.len() == settled;
                items.extend(is_gap.then_some(Item::new(Syntax::Word, "", item.line)));
                items.last_mut().into_iter().for_each(|last| last.ends_row |= item.raw == ";");
                (label, settled, colon) = ("", items.len(), None);
            }
            // A long text that has a bracket somewhere is not worth keeping.
            Syntax::Word if item.raw.contains(' ') && items.len() > MAX_SIDE => {}
            _ => items.push(Item { label: std::mem::take(&mut label), ..item }),
        }
    }
    items
}

/// The next value or punctuation mark, without the types, calls and indexes around it. With `may_be_prose`, a line
/// that has no marks of code is one word.
fn value<'a>(lexer: &mut Lexer<'a>, may_be_prose: bool) -> Option<Item<'a>> {
    let (from, mut item) = loop {
        let (before, item) = (lexer.rest, lexer.next()?);
        let next = lexer.rest.trim_start_matches(' ');
        let is_call = lexer.rest.starts_with(['"', '(', '[']) && !item.raw.ends_with(char::is_numeric);
        let is_prefix = item.raw == "new" || is_call || next.starts_with(['[', '{', '(']) && !is_cell(item.raw);
        let from = &before[before.len() - lexer.rest.len() - item.raw.len()..];
        let mut start = Lexer { rest: from, line: item.line };
        match item.kind {
            Syntax::Word if is_call && item.raw.starts_with('.') => _ = lexer.next().map(|open| close(lexer, open)),
            Syntax::Word if skip_indexes(lexer) && !lexer.rest.trim_start().starts_with(['{', '[']) => {
                return Some(item);
            }
            Syntax::Comment => {}
            Syntax::Word if is_prefix => {}
            // Go's `[][]int{`.
            Syntax::Open if skip_indexes(&mut start) && start.rest.starts_with(char::is_alphabetic) => *lexer = start,
            _ => break (from, item),
        }
    };
    match item.kind {
        Syntax::Word if may_be_prose => {
            let end = lexer.rest.find(['\n', '=', ':', '[', '{', '(', '"']);
            lexer.advance(Syntax::Word, end.filter(|&end| lexer.rest[end..].starts_with('\n')).unwrap_or(0));
        }
        Syntax::Quoted => *lexer = std::iter::successors(Some(*lexer), |&after| joined_string(after, item)).last()?,
        Syntax::Open if close(lexer, item) => item.kind = Syntax::Group,
        _ => {}
    }
    item.raw = &from[..from.len() - lexer.rest.len()];
    // `Some(true)`, `list("..o..")` and `Row([1, 1])` are what they wrap.
    let may_wrap = item.kind == Syntax::Group && item.raw.starts_with('(') && item.raw.len() <= MAX_SIDE;
    let inside = if may_wrap { open(&item) } else { Vec::new() };
    Some(if let [only @ Item { label: "", .. }] = inside[..] { only } else { item })
}

/// Moves past the bracket that closes `opener`, and says whether there is one.
fn close<'a>(lexer: &mut Lexer<'a>, opener: Item<'a>) -> bool {
    let mut open = vec![(opener.raw, 0)];
    lexer.any(|token| follow(&mut open, token).is_empty())
}

/// Moves past the `[7][7]` of `board[7][7]`, and says whether there was any.
fn skip_indexes(lexer: &mut Lexer) -> bool {
    let end = |inside: &str| inside.find(['[', ']', ',', '"', ' ']).filter(|&end| inside[end..].starts_with(']'));
    std::iter::from_fn(|| Some(lexer.advance(Syntax::Word, end(lexer.rest.strip_prefix('[')?)? + 2))).count() > 0
}

/// The place after the next string, if it is joined to `first`: by an operator, by `+=`, or by standing beside it.
fn joined_string<'a>(mut lexer: Lexer<'a>, first: Item) -> Option<Lexer<'a>> {
    let tokens = { lexer }.filter(|token| token.kind != Syntax::Comment).take(5);
    let between: String = tokens.take_while(|it| it.kind != Syntax::Quoted).map(|it| it.raw).collect();
    let is_row = || first.raw.len() > 3 && first.raw.contains(' ') || !is_cell(&first.text());
    let is_joined = ["+", ".", "&", "\\", ".."].contains(&&*between) || between.ends_with("+=");
    (is_joined || between.is_empty() && is_row()).then(|| lexer.find(|token| token.kind == Syntax::Quoted))??;
    (!lexer.rest.starts_with(':')).then_some(lexer)
}
