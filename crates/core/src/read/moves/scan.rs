//! Finds the hole names and numbers in a list of moves, and accounts for the rest of its text.

use super::lines::MoveLine;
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

/// The lines that have no hole go to `sentences`.
pub fn marks<'a>(
    lines: &'a [MoveLine],
    sentences: &mut Vec<&'a MoveLine<'a>>,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Mention>> {
    let (mut marks, mut gap, mut has_text) = (Vec::<Mention>::new(), Gap::Line, false);
    // The first sentence below a move that could be one too. It is refused if the list goes on after it.
    let mut suspect = Ok(());
    for whole @ &MoveLine { text: ref raw, number: line } in lines {
        if marks.len() > MAX_TEXT {
            return Err(Cause::TooManyMoves.into());
        }
        let plain: String = clean(raw).chars().map(narrow).collect();
        let comment = ["#", "//", "```"].iter().filter_map(|mark| plain.find(mark)).min();
        let (plain, comment) = plain.split_at(comment.unwrap_or(plain.len()));
        let (moves, mut remarks) = split_remarks(plain);
        let found = Some(tokens(&moves)).filter(|found| !is_aside(found));
        sentences.extend(found.is_none().then_some(whole));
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
