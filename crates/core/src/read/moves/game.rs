//! Joins the holes in a list of moves into jumps.

use super::scan::{self, Mention};
use super::token::{Gap, Token};
use super::{lines, named, sentence};
use crate::board::Board;
use crate::game::{Goal, Hole, Jump, Position};
use crate::proof::{CountFrom, IllegalJump, Notation, WrittenJump, replay};
use crate::read::error::{Cause, ReadError, Result};
use crate::read::{decode::decode, notice::Notice};

/// What the user has said about how to read a list of moves.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct GameOptions {
    /// Without one, the list's own form decides.
    pub notation: Option<Notation>,
    /// Where hole numbers and coordinates begin.
    pub count_from: CountFrom,
    /// What the game is meant to reach, if not one peg anywhere. One that fails may have a move in a sentence.
    pub goal: Option<Goal>,
}

/// A list of moves that was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// Whether they can be played is for [`replay`](Self::replay) to say.
    pub jumps: Vec<WrittenJump>,
    /// What was skipped, and any other counting in which an illegal game is legal.
    pub notices: Vec<Notice>,
}

impl Game {
    /// Plays it from `start`, and returns the pegs that are left.
    pub fn replay(&self, board: &Board, start: Position) -> Result<Position, IllegalJump> {
        replay(board, start, self.jumps.iter().copied())
    }
}

/// Reads a list of moves that is meant to be played from `start`. A blank list has no jumps.
pub fn read_game(bytes: &[u8], board: &Board, start: Position, options: GameOptions) -> Result<Game> {
    let text = decode(bytes)?;
    let read = |count_from| read_text(&text, board, start, GameOptions { count_from, ..options });
    let is_legal = |count_from| read(count_from).is_ok_and(|game| game.replay(board, start).is_ok());
    let legal = [options.count_from, CountFrom::Zero, CountFrom::One].into_iter().find(|&counting| is_legal(counting));
    let other = legal.filter(|&legal| legal != options.count_from).map(CountFrom::first_number);
    let advise = |error: ReadError, first: u32| error.offer(vec![("count_from", first.to_string())], " makes it legal");
    let mut game = read(options.count_from).map_err(|error| other.into_iter().fold(error, advise))?;
    let wins = |game: Game| game.replay(board, start).is_ok_and(|end| options.goal.unwrap_or(Goal::Any).is_met(end));
    if let (CountFrom::Usual, Some(first)) = (options.count_from, other)
        && legal.is_some_and(|it| read(it).is_ok_and(wins))
    {
        return Err(advise(Cause::AmbiguousMoves.into(), first));
    }
    game.notices.extend(other.map(Notice::OtherCounting));
    Ok(game)
}

fn read_text(text: &str, board: &Board, start: Position, options: GameOptions) -> Result<Game> {
    let (mut notices, mut sentences) = (Vec::new(), Vec::new());
    let lines = lines::lines(text, board, &mut notices)?;
    let jumps = if board.grid().is_lattice() {
        let marks = scan::marks(&lines, &mut sentences, &mut notices)?;
        read_marks(board, &marks, options)?
    } else {
        let reader = named::Reader { board, notation: options.notation, count_from: options.count_from };
        reader.jumps(&lines, &mut sentences, &mut notices)?
    };
    let game = Game { jumps, notices };
    sentence::check(&sentences, &game, board, start, options).map(|()| game)
}

fn read_marks(board: &Board, marks: &[Mention], options: GameOptions) -> Result<Vec<WrittenJump>> {
    let read = |notation| jumps(board, &stops(board, marks, notation, options.count_from)?);
    // Names mean the same in every notation.
    let has_names = marks.iter().any(|mark| matches!(mark.token, Token::Name(_)));
    if let Some(notation) = has_names.then_some(Notation::Standard).or(options.notation) {
        return read(notation);
    }

    // Coordinates come four or more to a line, or in pairs joined as `(1, 3) -> (3, 3)`.
    let is_paired = marks.chunks(2).all(|pair| matches!(pair, [_, Mention { gap: Gap::Space | Gap::Comma, .. }]));
    let has_links = marks.iter().any(|mark| mark.gap <= Gap::Over);
    let is_fours = marks.chunk_by(|a, b| a.line == b.line).filter(|line| line.len() == 4).count() * 8 > marks.len();
    let looks_like_coords = is_paired && has_links || is_fours && !has_links;
    let is_in_twos = marks.chunk_by(|_, next| next.gap <= Gap::Space).all(|item| item.len() == 2);
    let offer = |error: ReadError, notation: &str, first: WrittenJump| {
        error.offer(vec![("notation", notation.to_owned())], &format!(" starts with {}", first.write(board)))
    };
    let are_jumps = |jumps: &[WrittenJump]| jumps.iter().all(|jump| jump.on(board).is_some());
    match (read(Notation::Numbers), read(Notation::Coords)) {
        (Ok(numbers), Ok(coords)) => match (are_jumps(&numbers), are_jumps(&coords), looks_like_coords) {
            _ if numbers == coords => Ok(numbers),
            (false, true, _) | (false, false, true) => Ok(coords),
            (true, false, false) => Ok(numbers),
            (false, false, false) if is_in_twos => Ok(numbers),
            _ => Err(offer(offer(Cause::AmbiguousMoves.into(), "numbers", numbers[0]), "coords", coords[0])),
        },
        (Ok(numbers), Err(_)) if are_jumps(&numbers) => Ok(numbers),
        (Err(_), Ok(coords)) if are_jumps(&coords) => Ok(coords),
        (_, coords) if looks_like_coords => coords,
        (numbers, _) => numbers,
    }
}

/// A hole in the list, with what comes before it.
#[derive(Clone, Copy)]
struct MoveHole {
    hole: Hole,
    gap: Gap,
    line: usize,
}

/// The holes that the marks stand for in one notation.
fn stops(board: &Board, marks: &[Mention], notation: Notation, counting: CountFrom) -> Result<Vec<MoveHole>> {
    let is_one_a_line = marks.windows(2).all(|pair| pair[0].line != pair[1].line);
    let mut stops = Vec::new();
    let mut marks = marks.iter().peekable();
    while let Some(&Mention { ref token, gap, line }) = marks.next() {
        let may_wrap = is_one_a_line && notation == Notation::Coords;
        let takes_two = matches!(token, Token::Number(_)) && notation != Notation::Numbers;
        let second = marks.next_if(|next| takes_two && next.gap > Gap::Over && (next.line == line || may_wrap));
        let hole = match (token, second.map(|next| &next.token), notation) {
            (Token::Name(name), ..) => board.hole(name).map_err(Cause::Board),
            // A bare number before a move numbers it.
            (_, Some(Token::Name(name)), _) if gap > Gap::Over => board.hole(name).map_err(Cause::Board),
            (&Token::Number(number), _, Notation::Numbers) => counting.hole(board, number).map_err(Cause::Board),
            (&Token::Number(row), Some(&Token::Number(column)), Notation::Coords) => {
                let first = counting.first_coordinate();
                let cell = (row as i32 - first as i32, column as i32 - first as i32);
                board.hole_at(cell).ok_or(Cause::NoSuchCell { row, column, first })
            }
            (.., Notation::Standard) if stops.is_empty() => Err(Cause::WrongNotation),
            _ => Err(Cause::HalfMove),
        };
        stops.push(MoveHole { hole: hole.map_err(|cause| cause.at(line))?, gap, line });
    }
    Ok(stops)
}

/// Groups the holes into moves, and the moves into jumps.
fn jumps(board: &Board, stops: &[MoveHole]) -> Result<Vec<WrittenJump>> {
    let paths: Vec<&[MoveHole]> = stops.chunk_by(|_, next| next.gap <= Gap::Over).collect();
    let mut jumps = Vec::new();
    for run in paths.chunk_by(|a, b| a.len() == 1 && b.len() == 1) {
        if let [path @ [_, _, ..]] = run {
            follow(board, path, &mut jumps)?;
            continue;
        }
        // Holes that nothing joins are grouped by the slightest separator that groups any.
        let loose = run.concat();
        let slightest = loose[1..].iter().map(|stop| stop.gap).min();
        for group in loose.chunk_by(|_, next| Some(next.gap) == slightest) {
            let is_path = group.windows(2).all(|pair| Jump::between(board, pair[0].hole, pair[1].hole).is_some());
            let (first, last) = (group[0].hole, group[group.len() - 1].hole);
            let names_middle = Jump::between(board, first, last).is_some_and(|jump| jump.over == group[1].hole);
            // These are more likely a move with its number, or a row of a picture, than an illegal jump.
            let is_odd = match group.len() {
                1 => false,
                2 => first == last,
                3 => !is_path && !names_middle,
                _ => !is_path && paths.len() > run.len(),
            };
            match group.len() {
                _ if is_odd => return Err(Cause::NoJump.at(group[0].line)),
                2 | 3 => follow(board, group, &mut jumps)?,
                length if length % 2 == 0 && is_path => return Err(Cause::Unjoined.at(group[0].line)),
                length if length % 2 == 0 => group.chunks(2).try_for_each(|pair| follow(board, pair, &mut jumps))?,
                2.. if is_path => follow(board, group, &mut jumps)?,
                _ => return Err(Cause::HalfMove.at(group[group.len() - 1].line)),
            }
        }
    }
    Ok(jumps)
}

/// Adds the jumps of one move. It may name the pegs that it captures: `11 over 12 to 13`, `d2-d3-d4`, or
/// `d2 to d4 remove d3`.
fn follow(board: &Board, path: &[MoveHole], jumps: &mut Vec<WrittenJump>) -> Result<()> {
    let (mut from, mut path) = (path[0].hole, &path[1..]);
    let over = |from, to: &MoveHole| Jump::between(board, from, to.hole).map(|jump| jump.over);
    while let [next, after @ ..] = path {
        let is_over = |to: &MoveHole, stop: &MoveHole| over(from, to) == Some(stop.hole);
        let (to, captured, rest) = match after {
            [to, rest @ ..] if next.gap == Gap::Over || is_over(to, next) => (to, Some(next), rest),
            [last, rest @ ..] if last.gap == Gap::Over && is_over(next, last) => (next, Some(last), rest),
            [last] if last.gap == Gap::Over => (next, Some(last), &[][..]),
            _ if next.gap == Gap::Over => return Err(Cause::HalfMove.at(next.line)),
            _ => (next, None, after),
        };
        let jump = WrittenJump { from, over: None, to: to.hole };
        if let Some(wrong) = captured.filter(|captured| over(from, to).is_some() && !is_over(to, captured)) {
            return Err(Cause::WrongOver(jump.write(board), board.hole_name(wrong.hole)).at(wrong.line));
        }
        jumps.push(jump);
        (from, path) = (to.hole, rest);
    }
    Ok(())
}
