//! The result for one position, which every format shows.

use anyhow::Result;
use pegsol_analyzer::{Solved, Verdict};
use pegsol_core::{Notation, Solution};
use pegsol_report::Figure;

use crate::{
    args::setup::Puzzle,
    exit::Exit,
    terminal::{
        table::paragraph,
        text::{counted, stopped_short},
    },
    views::json::JsonResult,
};

pub struct SolvedPuzzle {
    pub puzzle: Puzzle,
    pub solved: Solved,
    pub notation: Notation,
    pub max_moves: Option<u32>,
    /// Whether the run has a time limit.
    pub is_timed: bool,
    /// The position's place in a pack.
    pub level: Option<usize>,
}

impl SolvedPuzzle {
    pub fn json(&self) -> JsonResult {
        let mut result = JsonResult::of_puzzle(Solved::FORMAT, &self.puzzle);
        result.level = self.level;
        result.rest = self.solved.to_json(&|game| self.write(game));
        result
    }

    /// The solution, or else the start with its verdict under it.
    pub fn figure(&self) -> Result<Figure<'_>> {
        let (board, pegs) = (&self.puzzle.start.board, self.puzzle.start.pegs);
        let unsolved =
            |verdict| Figure::position(board, pegs).caption(&format!("{verdict}: {}", self.puzzle.goal_text()));
        let figure = match &self.solved.verdict {
            Verdict::Solvable(solution) => {
                let (jumps, moves) =
                    (counted(solution.jumps().len(), "jump"), counted(solution.moves().count(), "move"));
                let fewest = if self.solved.shortest.known().is_some() { ", the fewest possible" } else { "" };
                Figure::solution(board, pegs, solution)?.caption(&format!("{jumps} in {moves}{fewest}"))
            }
            Verdict::Impossible(_) => unsolved("Impossible"),
            Verdict::Unknown(_) => unsolved("Unknown"),
        };
        Ok(figure.notation(self.notation).count_from(self.puzzle.start.count_from))
    }

    /// A game in the notation that was asked for.
    pub fn write(&self, game: &Solution) -> String {
        game.write_counting(&self.puzzle.start.board, self.notation, self.puzzle.start.count_from)
    }

    /// What stopped the work, and how to go on.
    pub fn ending(&self) -> Option<String> {
        Some(paragraph(&format!("Incomplete: {}.", stopped_short(self.solved.limit?, self.is_timed))))
    }

    /// How many of the first jumps win, such as `2 of 4`, if that was asked.
    pub fn first_jumps(&self) -> Option<String> {
        let all = self.solved.first_jumps()?;
        let winning = self.solved.winning_first_jumps.known();
        Some(winning.map_or("unknown".to_owned(), |winning| format!("{winning} of {all}")))
    }

    pub fn exit(&self) -> Exit {
        Exit::of(self.solved.verdict.solution().is_some(), self.solved.limit)
    }
}
