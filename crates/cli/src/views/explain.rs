//! Verdicts in sentences.

use pegsol_analyzer::{Fewest, Reason, VerdictKind};
use pegsol_core::draw;

use super::{by_hand, picture::tinted};
use crate::{
    args::setup::Puzzle,
    terminal::{table::paragraph, text::counted},
};

/// A paragraph that opens with `word` in the colour of `verdict`.
pub fn verdict(verdict: VerdictKind, word: &str, rest: &str) -> String {
    paragraph(&format!("{}{rest}", tinted(word, verdict).bold()))
}

/// Why `puzzle` is impossible, with a drawing if a pagoda or the class proves it, and the best that can be done.
pub fn impossible(puzzle: &Puzzle, reason: &Reason, fewest: Option<Fewest>) -> String {
    let (board, pegs) = (&puzzle.start.board, puzzle.start.pegs);
    let mut drawing = String::new();
    let why = match reason {
        _ if pegs.len() < puzzle.goal.pegs() => "the goal has more pegs than the start".to_owned(),
        _ if board.legal_jumps(pegs).next().is_none() => "no jump can be made".to_owned(),
        Reason::Class => {
            drawing = by_hand::parities(puzzle).unwrap_or_default();
            "a jump never changes a position's class (a parity pattern of its pegs), and no position that meets the goal is \
             in the class of the start"
                .to_owned()
        }
        Reason::Pagoda(pagoda) => {
            drawing = format!("\n{}\n", draw(board, |hole| pagoda.weights()[hole.index()]));
            format!(
                "no jump raises the total weight under the pegs (a pagoda function, below), yet the start totals {} \
                 and the goal needs {}",
                pagoda.total(pegs),
                pagoda.least(puzzle.goal)
            )
        }
        _ => "an exhaustive search followed every line of play, and each one loses".to_owned(),
    };
    verdict(VerdictKind::Impossible, "Impossible", &format!(": {why}.")) + &drawing + &best(puzzle, fewest)
}

fn best(puzzle: &Puzzle, fewest: Option<Fewest>) -> String {
    let Some(Fewest { pegs: fewest, proved, .. }) = fewest else { return String::new() };
    let (kind, caveat) = if proved { ("possible result", "") } else { ("result found", "; fewer are not ruled out") };
    let elsewhere = if fewest <= puzzle.goal.pegs() { ", but not as the goal asks" } else { "" };
    paragraph(&format!("The best {kind} is {}{elsewhere}{caveat}.", counted(fewest, "peg")))
}
