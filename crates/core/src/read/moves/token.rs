//! The hole names, numbers, links and words in one line of a list of moves.

use crate::read::interpret::is_listed;

/// Words that may stand in a move and add nothing.
const FILLERS: &str = "move jump step from the peg marble hole then and row col column at in on";
/// Words before the hole that a peg lands in, and before the one that it captures.
const LINKS: &str = "to into onto lands landing";
const CAPTURES: &str = "over remove removes removing capture captures capturing take takes taking";
/// Words that belong to a move only between its holes, as in `d2 jumps to d4` but not `3 jumps in 2 moves`.
const VERBS: &str = "jumps jumping moves goes hops";

/// What stands before a name or number, from the closest tie to the widest break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    /// `-`, an arrow or `to`.
    Link,
    Over,
    Space,
    Comma,
    Bracket,
    Line,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Name(String),
    Number(u32),
    Gap(Gap),
    Unknown(String),
}

impl Token {
    pub fn is_hole(&self) -> bool {
        matches!(self, Self::Name(_) | Self::Number(_))
    }
}

pub fn tokens(line: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let (mut rest, mut depth) = (line, 0);
    while let Some(c) = rest.chars().next() {
        let run = |text: &str, test: fn(char) -> bool| text.len() - text.trim_start_matches(test).len();
        let letters = run(rest, char::is_alphabetic);
        let digits = run(&rest[letters..], |c| c.is_ascii_digit());
        let (word, after) = (rest[..letters].to_lowercase(), &rest[letters + digits..]);
        let touches = line[..line.len() - rest.len()].ends_with(|c: char| c.is_ascii_digit());
        let follows_name = matches!(tokens.last(), Some(Token::Name(_)));
        let gap = |length, gap| (length, Some(Token::Gap(gap)));
        let (length, token) = match c {
            // The `x` of `d2xd4` and `5x17`.
            'x' | 'X' if touches && (letters == 2 || !follows_name) => gap(1, Gap::Link),
            _ if letters == 1 && digits > 0 => {
                tokens.extend(touches.then_some(Token::Gap(Gap::Link)));
                (1 + digits, Some(Token::Name(rest[..1 + digits].to_owned())))
            }
            _ if is_listed(&word, LINKS) || word == "x" && follows_name => gap(letters, Gap::Link),
            _ if is_listed(&word, CAPTURES) => gap(letters, Gap::Over),
            _ if is_listed(&word, VERBS) && follows_name => gap(letters, Gap::Link),
            _ if is_listed(&word, VERBS) && after.trim_start().starts_with(['o', 't', 'f']) => (letters, None),
            _ if is_listed(&word, FILLERS) => (letters, None),
            _ if letters > 0 => (letters + digits, Some(Token::Unknown(rest[..letters + digits].to_owned()))),
            '0'..='9' => {
                // `12.`, `12)` and `12:` number the move after them.
                let is_mark = after.starts_with('.') && !after[1..].starts_with(|c: char| c.is_ascii_digit())
                    || after.starts_with(": ")
                    || after.starts_with(')') && depth == 0;
                let is_tied = matches!(tokens.last(), Some(Token::Gap(Gap::Link | Gap::Over)));
                if is_mark && !is_tied && !after[1..].trim().is_empty() || after == ":" {
                    (digits + 1, (!tokens.is_empty()).then_some(Token::Gap(Gap::Bracket)))
                } else {
                    let number = rest[..digits].parse::<u16>().map(|number| Token::Number(number.into()));
                    (digits, Some(number.unwrap_or_else(|_| Token::Unknown(rest[..digits].to_owned()))))
                }
            }
            _ if "->=—→⇒⟶➔➡×".contains(c) => gap(c.len_utf8(), Gap::Link),
            ':' if touches && rest[1..].starts_with(char::is_alphanumeric) => gap(1, Gap::Link),
            ',' | '、' => gap(c.len_utf8(), Gap::Comma),
            '(' | '[' | '{' | ')' | ']' | '}' | ';' | '|' | '/' => {
                depth += i32::from(c == '(') - i32::from(c == ')');
                gap(1, Gap::Bracket)
            }
            '.' if touches && !rest[1..].starts_with(|c: char| c.is_ascii_digit()) => gap(1, Gap::Bracket),
            _ if c.is_whitespace() || "\"'`:".contains(c) => (c.len_utf8(), None),
            _ => (c.len_utf8(), Some(Token::Unknown(c.to_string()))),
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
    tokens
}
