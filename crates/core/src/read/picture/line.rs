//! The lines of a text file, and what each is, judged by itself.

use std::{borrow::Cow, collections::BTreeSet};

use super::tatham::find_id;
use crate::read::error::{MAX_SIDE, MAX_TEXT};
use crate::read::interpret::{KeyRole, Legend, Symbol, is_goal, key, role_of_word};
use crate::read::{decode::clean, details::Details};

/// A line of the input, with its number from 1.
#[derive(Clone, Debug)]
pub struct TextLine<'a> {
    pub number: usize,
    pub text: Cow<'a, str>,
}

impl TextLine<'_> {
    /// Its key, if it is `key: value`.
    pub fn fact(&self) -> Option<KeyRole> {
        key(self.text.split_once([':', '=']).filter(|(_, value)| !value.trim().is_empty())?.0)
    }

    pub fn heads_goal(&self) -> bool {
        let words = self.text.trim_matches(|c: char| !c.is_alphabetic());
        self.fact().is_none() && (is_goal(words) || words.eq_ignore_ascii_case("result"))
    }

    /// The row alone. A comment after it goes to `details`.
    pub fn without_remark(self, details: &mut Details) -> Self {
        let (row, remark) = split_remark(&self.text);
        remark.into_iter().for_each(|remark| details.skip(remark, self.number));
        if row.len() < self.text.len() { Self { text: row.to_owned().into(), ..self } } else { self }
    }
}

/// The lines that are left, with the kind of each. Copy it to look ahead.
#[derive(Clone, Copy)]
pub struct TextLines<'a> {
    pub rest: &'a str,
    pub legend: &'a Legend,
    pub number: usize,
    /// What starts each line of the comment that this is in.
    margin: Option<&'static str>,
}

impl<'a> TextLines<'a> {
    pub fn new(text: &'a str, legend: &'a Legend) -> Self {
        let mut lines = text.lines().take(MAX_TEXT).map(str::trim).filter(|line| !line.is_empty());
        Self { rest: text, legend, number: 0, margin: lines.all(|line| line.starts_with("//")).then_some("//") }
    }

    pub fn peek(mut self) -> LineRole {
        self.next().map_or(LineRole::Blank, |(_, kind)| kind)
    }
}

impl<'a> Iterator for TextLines<'a> {
    type Item = (TextLine<'a>, LineRole);

    fn next(&mut self) -> Option<Self::Item> {
        let mut raw = self.rest.split_inclusive('\n').next()?;
        (self.rest, self.number) = (&self.rest[raw.len()..], self.number + 1);
        if raw.len() > MAX_TEXT {
            return Some((TextLine { number: self.number, text: "".into() }, LineRole::TooLong));
        } else if let mark @ ("/*" | "/**" | "*/") = raw.trim() {
            let mut inside = self.rest.lines().take(MAX_SIDE).map(str::trim).take_while(|line| *line != "*/");
            (raw, self.margin) = ("", (mark != "*/" && inside.all(|line| line.starts_with('*'))).then_some("*"));
        }
        let raw = self.margin.and_then(|margin| raw.trim_start().strip_prefix(margin)).unwrap_or(raw);
        // A Markdown quote mark, and the word `Row` before a row's number, are margins too.
        let raw = raw.trim_end_matches(['\n', '\r']).trim_start_matches("> ");
        let numbered = raw.strip_prefix("Row ").or(raw.strip_prefix("row "));
        let numbered = numbered.filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()) && rest.contains(": "));
        let text = clean(if raw == ">" { "" } else { numbered.unwrap_or(raw) });
        let kind = kind(split_remark(&text).0, self.legend);
        Some((TextLine { number: self.number, text }, kind))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    /// Nothing, or only the punctuation around a picture, such as a code fence or a spreadsheet's empty row.
    Blank,
    /// A title, a comment or a line of code.
    Prose,
    /// A game ID or seed from Simon Tatham's Pegs.
    Id,
    /// Part of a picture, its frame, its labels or its size.
    Row,
    TooLong,
}

fn kind(text: &str, legend: &Legend) -> LineRole {
    let text = text.trim();
    let is_punctuation = |c: char| c.is_whitespace() || ",;\"'`{}".contains(c) && !legend.names(c);
    let is_bracket = text.len() < 8 && matches!(text.trim_matches([',', ';', '"', '\'', '`']), "[" | "]" | "(" | ")");
    let is_fence = text.starts_with("```") || text == "~~~" || is_bracket;
    let is_comment = text.starts_with("//") && !legend.names('/');
    let is_heading = text.ends_with(':') && text.contains(char::is_alphanumeric);
    let is_date = matches!(text.as_bytes(), [b'2', b'0', b'2'..=b'9', _, b'-' | b'/', _, _, b'-' | b'/', _, _, ..]);
    if is_fence || text.chars().all(is_punctuation) {
        LineRole::Blank
    } else if find_id(text).is_some() {
        LineRole::Id
    } else if is_comment || is_heading || is_date || has_words(text, legend) {
        LineRole::Prose
    } else {
        LineRole::Row
    }
}

/// Whether a string holds a whole position: several rows and no prose, or a game ID.
pub fn is_picture(text: &str, legend: &Legend) -> bool {
    text.trim().contains('\n') && text.lines().all(|row| kind(row, legend) != LineRole::Prose)
        || find_id(text).is_some()
}

/// Whether the text has words, as opposed to letters that are cells (`OOXOO`), labels (`abcde`) or cell names
/// (`peg empty peg`).
pub fn has_words(text: &str, legend: &Legend) -> bool {
    let is_cell_name = |word: &str| role_of_word(Symbol::word(word)).or(legend.role(Symbol::word(word))).is_some();
    let is_prose = |run: &&str| run.len() > 2 && is_word(run) && !run.chars().all(|c| legend.names(c));
    let words = || text.split(|c: char| !c.is_alphabetic()).filter(is_prose);
    let cells = text.split(|c: char| c.is_whitespace() || ",;|".contains(c)).filter(|cell| !cell.is_empty());
    words().any(|word| !is_cell_name(word) || text.contains(['=', ':']) || cells.clone().nth(2).is_none())
}

/// A row has at most three symbols, so four different letters are a word. Three are one if they look like it.
fn is_word(run: &str) -> bool {
    let letters = BTreeSet::from_iter(run.chars());
    let is_alphabet = || run.bytes().zip(b'a'..=b'z').all(|(letter, next)| letter.to_ascii_lowercase() == next);
    let is_unusual = || letters.iter().any(|letter| !"abcehnopwx".contains(letter.to_ascii_lowercase()));
    let is_lower = |skip| run.chars().skip(skip).all(char::is_lowercase);
    let is_capitalized = run.starts_with(char::is_uppercase) && is_lower(1);
    match (letters.len(), run.chars().count()) {
        (4.., _) => !is_alphabet(),
        (3, length @ ..=6) => !is_alphabet() && (is_unusual() || is_capitalized || length == 3 && is_lower(0)),
        (2, 2) => run.chars().all(|c| ('\u{3040}'..'\u{d7b0}').contains(&c)),
        _ => false,
    }
}

/// A row without any closing quotes, and the comment after it.
fn split_remark(text: &str) -> (&str, Option<&str>) {
    if !text.contains(['/', '"', '\'', '#', '<']) {
        return (text, None);
    }
    let parts = [" //", " # ", " <-"].into_iter().filter_map(|mark| {
        let (row, remark) = text.rsplit_once(mark)?;
        let is_remark = mark == " //" || has_words(remark, &Legend::default());
        (is_remark && !row.trim().is_empty() && !has_words(row, &Legend::default())).then_some((row, Some(remark)))
    });
    let (row, remark) = parts.min_by_key(|(row, _)| row.len()).unwrap_or((text, None));
    let end = row.trim_end_matches([';', ')', ' ']);
    (end.strip_suffix("\"\"\"").or(end.strip_suffix("'''")).unwrap_or(row), remark)
}

/// The one to three numbers of a line such as `2`, `7 7` or `5x9`, which may be a count or a size.
pub fn numbers(text: &str) -> Option<Vec<usize>> {
    let text = Some(text).filter(|text| text.len() <= 16 && text.starts_with(|c: char| c.is_ascii_digit()))?;
    let number = |part: &str| part.parse().ok().filter(|_| part == "0" || !part.starts_with(['0', '+']));
    let parts = text.split([' ', '\t', ',', ';', 'x', '×']).filter(|part| !part.is_empty());
    let numbers: Vec<usize> = parts.map(number).collect::<Option<_>>()?;
    let is_cells = numbers.iter().all(|&number| number < 3) && (numbers.len() > 2 || text.contains('x'));
    (numbers.len() <= 3 && !is_cells).then_some(numbers)
}
