//! One position's result as a figure.

use anyhow::Result;
use pegsol_analyzer::Verdict;
use pegsol_report::Figure;

use super::outcome::Outcome;
use crate::terminal::text::counted;

/// The solution, or else the start with its verdict under it.
pub fn of(outcome: &Outcome) -> Result<Figure<'_>> {
    let (board, pegs) = (&outcome.puzzle.start.board, outcome.puzzle.start.pegs);
    let unsolved =
        |verdict| Figure::position(board, pegs).caption(&format!("{verdict}: {}", outcome.puzzle.goal_text()));
    let figure = match &outcome.solved.verdict {
        Verdict::Solvable(solution) => {
            let length =
                format!("{} in {}", counted(solution.jumps().len(), "jump"), counted(solution.moves().count(), "move"));
            let fewest = if outcome.solved.shortest.known().is_some() { ", the fewest possible" } else { "" };
            Figure::solution(board, pegs, solution)?.caption(&(length + fewest))
        }
        Verdict::Impossible(_) => unsolved("Impossible"),
        Verdict::Unknown(_) => unsolved("Unknown"),
    };
    Ok(figure.notation(outcome.notation).count_from(outcome.puzzle.start.count_from))
}
