//! Finds a move among the sentences that were skipped.

use super::game::{Game, GameOptions};
use super::lines::MoveLine;
use crate::board::Board;
use crate::game::{Goal, Hole, Position};
use crate::read::error::{Cause, Result, excerpt};
use crate::read::interpret::is_listed;

/// Words that tell of a jump, however its holes are described.
const VERBS: &str = "over across hop hops hopped leap leaps leapt skips skipped jumped";

/// Refuses a game that fails, if a sentence tells of a jump that may be what it lacks: one that could be
/// made where the game stops, or at the start of an illegal one.
pub fn check(sentences: &[&MoveLine], game: &Game, board: &Board, start: Position, options: GameOptions) -> Result<()> {
    let positions = match game.replay(board, start) {
        Ok(end) if options.goal.unwrap_or(Goal::Any).is_met(end) => return Ok(()),
        Ok(end) => [end, end],
        Err(illegal) => [start, illegal.before],
    };
    let jumps = Vec::from_iter(positions.into_iter().flat_map(|position| board.legal_jumps(position)));
    for MoveLine { text, number } in sentences {
        let sentence = text.split('#').next().unwrap_or_default();
        let has_verb = sentence.replace("ame over", "").split_whitespace().any(|word| is_listed(word, VERBS));
        let named = if has_verb { board.full() } else { holes(sentence, board, options) };
        if jumps.iter().any(|jump| (jump.mask() & named).len() > 1) {
            return Err(Cause::NotAMove(excerpt(text)).at(*number));
        }
    }
    Ok(())
}

/// The holes that a sentence may name, in any notation.
fn holes(text: &str, board: &Board, GameOptions { count_from, .. }: GameOptions) -> Position {
    let words =
        Vec::from_iter(text.split(|c: char| c.is_whitespace() || ",;.!()[]".contains(c)).filter(|it| !it.is_empty()));
    let hole = |at: usize| -> [Option<Hole>; 2] {
        let (word, next) = (words[at], words.get(at + 1).copied().unwrap_or_default());
        let coordinate = |word: &str| Some(i32::from(word.parse::<u16>().ok()?) - count_from.first_coordinate() as i32);
        let cell = coordinate(word).zip(coordinate(next)).and_then(|cell| board.hole_at(cell));
        let is_count =
            word.parse::<u32>().is_ok() && is_listed(next, "holes peg pegs jump jumps move moves edges lines");
        [count_from.holes(board, word).ok().and_then(Position::single).filter(|_| !is_count), cell]
    };
    (0..words.len()).flat_map(hole).flatten().collect()
}
