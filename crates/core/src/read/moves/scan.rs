//! Finds the hole names and numbers in a list of moves, and accounts for the rest of its text.

use serde_json::Value;

use super::token::{Gap, Token, tokens};
use crate::read::decode::{clean, narrow};
use crate::read::error::{Cause, MAX_TEXT, Result, excerpt};
use crate::read::{interpret::is_listed, notice::Notice};

/// Words with which a sentence describes a move, or takes one back.
const DIRECTIONS: &str = "left right up down north south east west l r u d n s e w undo repeat mirror";

/// A hole's name or a number, with what comes before it.
#[derive(Clone, Debug)]
pub struct Mention {
    pub token: Token,
    pub gap: Gap,
    pub line: usize,
}

pub fn marks(text: &str, notices: &mut Vec<Notice>) -> Result<Vec<Mention>> {
    let from_json = json_moves(text, notices)?;
    let (mut marks, mut gap, mut is_in_table, mut has_text) = (Vec::<Mention>::new(), Gap::Line, false, false);
    // The first sentence below a move that could be one too. It is refused if the list goes on after it.
    let mut suspect = Ok(());
    for (raw, line) in from_json.as_deref().unwrap_or(text).lines().zip(1..) {
        if raw.len().max(marks.len()).max(line) > MAX_TEXT {
            return Err(Cause::TooManyMoves.into());
        }
        let plain: String = clean(raw).chars().map(narrow).collect();
        let comment = ["#", "//", "```"].iter().filter_map(|mark| plain.find(mark)).min();
        let (plain, comment) = plain.split_at(comment.unwrap_or(plain.len()));
        let (moves, mut remarks) = split_remarks(plain);
        // `solve --measure levels` ends with tables of counts.
        is_in_table = plain.trim_start().starts_with("pegs  ") || is_in_table && !plain.trim().is_empty();
        let found = Some(tokens(&moves)).filter(|found| !is_in_table && !is_aside(found));
        remarks.extend((found.is_none() && moves.contains(char::is_alphanumeric)).then_some(&*moves));
        for remark in remarks {
            let refusal = Err(Cause::NotAMove(excerpt(remark)).at(line));
            match likeness(remark, found.is_none()) {
                Likeness::Move => refusal?,
                Likeness::Doubtful if !marks.is_empty() && found.is_none() => suspect = suspect.and(refusal),
                _ => has_text = true,
            }
            Notice::Skipped(line, excerpt(remark)).add_to(notices);
        }
        comment.starts_with(['#', '/']).then(|| Notice::Skipped(line, excerpt(comment)).add_to(notices));
        for token in found.into_iter().flatten() {
            suspect.clone()?;
            let is_first = marks.is_empty() || gap == Gap::Line;
            match token {
                Token::Unknown(text) => return Err(Cause::NotAMove(excerpt(&text)).at(line)),
                Token::Gap(Gap::Link | Gap::Over) if is_first => return Err(Cause::HalfMove.at(line)),
                Token::Gap(Gap::Comma) if gap <= Gap::Over => return Err(Cause::HalfMove.at(line)),
                Token::Gap(tie @ (Gap::Link | Gap::Over)) => gap = tie,
                Token::Gap(wider) => gap = if gap > Gap::Over { gap.max(wider) } else { gap },
                token => marks.push(Mention { token, gap: std::mem::replace(&mut gap, Gap::Space), line }),
            }
        }
        // A move may be wrapped after a link.
        gap = if gap <= Gap::Over { gap } else { Gap::Line };
    }
    match marks.last() {
        Some(last) if gap <= Gap::Over => Err(Cause::HalfMove.at(last.line)),
        None if has_text => Err(Cause::NoMoves.into()),
        _ => Ok(marks),
    }
}

/// How much like a move some text is, though it cannot be read as one.
enum Likeness {
    None,
    Doubtful,
    Move,
}

fn likeness(text: &str, is_whole_line: bool) -> Likeness {
    let mut tokens = tokens(&text.replace("peg left", "").replace("pegs left", ""));
    tokens.retain(|token| !matches!(token, Token::Gap(_)));
    let words = || tokens.iter().filter_map(|token| if let Token::Unknown(word) = token { Some(word) } else { None });
    let is_picture = words().filter(|word| word.len() == 1).count() > 1;
    let has_direction = !is_picture && words().any(|word| is_listed(&word.to_lowercase(), DIRECTIONS));
    let first_name = tokens.iter().position(|token| matches!(token, Token::Name(_)));
    let is_numbered = text.split_once(['.', ')']).is_some_and(|(number, _)| number.parse::<u16>().is_ok());
    match tokens.len() - words().count() {
        holes if has_direction && holes > 0 || is_whole_line && first_name == Some(0) => Likeness::Move,
        holes if has_direction || first_name.is_some() || holes > 1 || is_numbered => Likeness::Doubtful,
        _ => Likeness::None,
    }
}

/// The moves of a JSON list, or of an object with a `solution` or `moves`, a line each.
pub fn json_moves(text: &str, notices: &mut Vec<Notice>) -> Result<Option<String>> {
    let is_json = text.len() <= 10 * MAX_TEXT && text.trim_start().starts_with(['{', '[']);
    let Some(value) = is_json.then(|| serde_json::from_str::<Value>(text).ok()).flatten() else { return Ok(None) };
    let key = ["solution", "moves", "jumps"].into_iter().find(|key| value[key].is_array() || value[key].is_string());
    if !value["format"].as_str().is_some_and(|format| format.starts_with("pegsol-")) {
        ignore_keys(&value, key.as_slice(), notices);
    }
    let lines: Vec<_> = match key.map_or(&value, |key| &value[key]) {
        Value::Object(_) => return Err(Cause::NoMoves.into()),
        Value::Array(all) if !all.iter().all(Value::is_number) => all.iter().map(|it| written(it, notices)).collect(),
        list => return Ok(Some(written(list, notices))),
    };
    if lines.iter().any(|line| line.trim().is_empty()) {
        Err(Cause::HalfMove.into())
    } else {
        Ok(Some(lines.join("\n")))
    }
}

/// A move or a hole in JSON, as text.
fn written(value: &Value, notices: &mut Vec<Notice>) -> String {
    const KEYS: [&str; 7] = ["from", "to", "row", "col", "column", "direction", "dir"];
    ignore_keys(value, &KEYS, notices);
    let parts = value.as_array().into_iter().flatten().chain(KEYS.iter().filter_map(|key| value.get(key)));
    match value {
        Value::Array(_) | Value::Object(_) => Vec::from_iter(parts.map(|part| written(part, notices))).join(" "),
        _ => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
    }
}

fn ignore_keys(value: &Value, known: &[&str], notices: &mut Vec<Notice>) {
    let keys = value.as_object().into_iter().flat_map(|object| object.keys());
    keys.filter(|key| !known.contains(&key.as_str())).for_each(|key| Notice::IgnoredKey(excerpt(key)).add_to(notices));
}

/// The line without its bullet, and apart from that its label and its remarks in brackets.
fn split_remarks(line: &str) -> (String, Vec<&str>) {
    let line = ["> ", "- ", "* ", "• "].iter().fold(line.trim(), |line, bullet| line.trim_start_matches(bullet));
    let is_remark = |text: &str| tokens(text).iter().any(is_word) && !has_move(&tokens(text));
    let (label, line) = line.split_once(':').filter(|(label, _)| is_remark(label)).unwrap_or(("", line));
    let mut remarks = Vec::from_iter((!["", "solution", "moves"].contains(&&*label.to_lowercase())).then_some(label));
    let moves = line.split_inclusive(')').map(|part| {
        let remark = part.rfind('(').filter(|&at| part.ends_with(')') && is_remark(&part[at..]));
        remarks.extend(remark.map(|at| &part[at..]));
        remark.map_or(part.to_owned(), |at| format!("{} ", &part[..at]))
    });
    (moves.collect(), remarks)
}

fn is_word(token: &Token) -> bool {
    matches!(token, Token::Unknown(word) if word.chars().count() > 2)
}

fn has_move(tokens: &[Token]) -> bool {
    let tokens: Vec<&Token> = tokens.iter().filter(|token| **token != Token::Gap(Gap::Bracket)).collect();
    let is_tie = |token: &Token| matches!(token, Token::Gap(Gap::Link | Gap::Over));
    tokens.array_windows().any(|[from, tie, to]| from.is_hole() && is_tie(tie) && to.is_hole())
}

/// Whether a line is a sentence or part of a picture, as around a solution that `solve` prints.
fn is_aside(tokens: &[Token]) -> bool {
    let holes = tokens.iter().filter(|token| token.is_hole()).count();
    let unknowns = tokens.iter().filter(|token| matches!(token, Token::Unknown(_))).count();
    match tokens {
        _ if holes == 0 => !matches!(tokens, [Token::Unknown(_), Token::Gap(Gap::Link), Token::Unknown(_)]),
        [Token::Number(_), Token::Unknown(_), ..] if holes == 1 => true,
        [Token::Number(_), word, ..] | [word, ..] if is_word(word) => !has_move(tokens) && (unknowns > 1 || holes == 1),
        _ => false,
    }
}
