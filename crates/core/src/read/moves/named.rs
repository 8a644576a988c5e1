//! Reads the moves of a board that is on no lattice, where any word may be the name of a hole.

use super::lines::MoveLine;
use crate::board::Board;
use crate::game::Hole;
use crate::proof::{CountFrom, Notation, WrittenJump};
use crate::read::error::{Cause, MAX_TEXT, Result, excerpt};
use crate::read::notice::Notice;

#[derive(Clone, Copy, PartialEq)]
enum NamedToken<'a> {
    Hole(Hole),
    /// A hole in brackets or after `over`.
    Over(Hole),
    /// A hyphen, an arrow or `to`.
    Link,
    Word(&'a str),
}

pub struct Reader<'a> {
    pub board: &'a Board,
    pub notation: Option<Notation>,
    pub count_from: CountFrom,
}

impl Reader<'_> {
    /// The lines that have no move go to `sentences`.
    pub fn jumps<'a>(
        &self,
        lines: &'a [MoveLine],
        sentences: &mut Vec<&'a MoveLine<'a>>,
        notices: &mut Vec<Notice>,
    ) -> Result<Vec<WrittenJump>> {
        if self.notation == Some(Notation::Coords) {
            return Err(Cause::NoCoordinates.into());
        }
        let (mut jumps, mut has_text) = (Vec::new(), false);
        // The holes of the move so far. It may be wrapped after a link.
        let (mut path, mut last_line) = (Vec::new(), 0);
        for whole @ &MoveLine { text: ref raw, number: line } in lines {
            if jumps.len() + path.len() > MAX_TEXT {
                return Err(Cause::TooManyMoves.into());
            }
            let (tokens, comment) = self.tokens(raw);
            if path.is_empty() && is_aside(&tokens) {
                sentences.push(whole);
                has_text |= tokens.iter().any(|token| *token != NamedToken::Link);
                raw.contains(char::is_alphanumeric).then(|| Notice::Skipped(line, excerpt(raw)).add_to(notices));
                continue;
            }
            comment.into_iter().for_each(|comment| Notice::Skipped(line, excerpt(comment)).add_to(notices));
            last_line = line;
            self.add_line(&tokens, &mut path, &mut jumps).map_err(|cause| cause.at(line))?;
        }
        match () {
            _ if !path.is_empty() => Err(Cause::HalfNamedMove.at(last_line)),
            _ if jumps.is_empty() && has_text => Err(Cause::NoNamedMoves.into()),
            _ => Ok(jumps),
        }
    }

    fn add_line<'t>(
        &self,
        tokens: &[NamedToken<'t>],
        path: &mut Vec<NamedToken<'t>>,
        jumps: &mut Vec<WrittenJump>,
    ) -> Result<(), Cause> {
        use NamedToken::{Hole, Link, Over, Word};
        // Two or three holes alone on a line are one jump.
        match *tokens {
            [Hole(from), Hole(to)] if path.is_empty() => return self.add_move(&[Hole(from), Hole(to)], jumps),
            [Hole(from), Hole(over), Hole(to)] if path.is_empty() => {
                WrittenJump { from, over: Some(over), to }.on(self.board).ok_or(Cause::NoJump)?;
                return self.add_move(&[Hole(from), Over(over), Hole(to)], jumps);
            }
            _ => {}
        }
        for (at, &token) in tokens.iter().enumerate() {
            match token {
                Word(word) => return Err(self.board.hole(word).err().map_or(Cause::HalfNamedMove, Cause::Board)),
                Link if path.is_empty() => return Err(Cause::HalfNamedMove),
                Link => {}
                Hole(_) if !matches!(tokens.get(at + 1), Some(Link | Over(_))) => {
                    path.push(token);
                    self.add_move(&std::mem::take(path), jumps)?;
                }
                _ => path.push(token),
            }
        }
        Ok(())
    }

    fn add_move(&self, path: &[NamedToken], jumps: &mut Vec<WrittenJump>) -> Result<(), Cause> {
        use NamedToken::{Hole, Over};
        let (jump, rest) = match *path {
            [Hole(from), Over(over), Hole(to), ..] => (WrittenJump { from, over: Some(over), to }, &path[2..]),
            [Hole(from), Hole(to), ..] => ((from, to).into(), &path[1..]),
            _ => return Err(Cause::HalfNamedMove),
        };
        let choices: Vec<_> = self.board.jumps_between(jump.from, jump.to).take(2).map(WrittenJump::from).collect();
        if let ([one, other], None) = (&choices[..], jump.over) {
            return Err(Cause::OpenJump([jump, *one, *other].map(|jump| jump.write(self.board))));
        }
        jumps.push(jump);
        if rest.len() > 1 { self.add_move(rest, jumps) } else { Ok(()) }
    }

    /// The tokens of a line, without its bullet and the numbers or labels of its moves, and its comment.
    fn tokens<'t>(&self, line: &'t str) -> (Vec<NamedToken<'t>>, Option<&'t str>) {
        let ends_word = |c: char| c.is_whitespace() || ",;()-".contains(c);
        let (mut tokens, mut is_over) = (Vec::new(), false);
        let mut rest = line.trim_start().trim_start_matches("- ");
        while let Some(first) = rest.chars().next() {
            let length = rest.find(ends_word).unwrap_or(rest.len()).max(first.len_utf8());
            let (mut word, mut after) = rest.split_at(length);
            // A dash or an arrow may stand between two names, but also within one.
            if let (None, Some((at, mark))) = (self.hole(word), word.match_indices(['–', '—', '→', '>']).next()) {
                (word, after) = rest.split_at(if at == 0 { mark.len() } else { at });
            }
            let is_tied = is_over || matches!(tokens.last(), Some(NamedToken::Link | NamedToken::Over(_)));
            let is_number = |word: &str| word.parse::<u16>().is_ok();
            let is_label = word.ends_with(':') && ["solution:", "moves:"].contains(&&*word.to_lowercase())
                || word.strip_suffix(['.', ':']).is_some_and(is_number);
            match (self.hole(word), word) {
                _ if !is_tied && is_number(word) && after.starts_with(')') => {}
                (Some(hole), _) if std::mem::take(&mut is_over) => tokens.push(NamedToken::Over(hole)),
                (Some(hole), _) => tokens.push(NamedToken::Hole(hole)),
                (_, "(" | "over") => is_over = true,
                (_, ")") => is_over = false,
                (_, "-" | "–" | "—" | "→" | ">" | "to") => tokens.push(NamedToken::Link),
                _ if word.starts_with('#') || word.starts_with("//") => return (tokens, Some(rest)),
                _ if word.starts_with(ends_word) || is_label && !is_tied => {}
                _ => tokens.push(NamedToken::Word(word)),
            }
            rest = after;
        }
        (tokens, None)
    }

    fn hole(&self, word: &str) -> Option<Hole> {
        let by_number = || self.count_from.hole(self.board, word.parse().ok()?).ok();
        match self.notation {
            Some(Notation::Numbers) => by_number(),
            None if !self.board.has_numbers_for_names() => self.board.hole(word).ok().or_else(by_number),
            _ => self.board.hole(word).ok(),
        }
    }
}

/// Whether a line is a sentence or a list of pegs, as around a solution that `solve` prints.
fn is_aside(tokens: &[NamedToken]) -> bool {
    use NamedToken::{Hole, Link, Over, Word};
    let has_move =
        tokens.array_windows().any(|pair| matches!(pair, [Hole(_), Link | Over(_)] | [Link, Hole(_) | Over(_)]));
    match tokens {
        [Hole(_) | Over(_), ..] | [Word(_), Link, Word(_)] | [Word(_), Link, Word(_), Word(_), Link, ..] => false,
        // A jump whose first hole is misspelled, unless it is a figure under its title, as in `Solutions 2`.
        [Word(word), Hole(_)] | [Word(word), Hole(_), Hole(_)] => {
            word.len() > 3 && word.starts_with(char::is_uppercase)
        }
        _ => !has_move,
    }
}
