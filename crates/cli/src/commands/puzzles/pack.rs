//! A pack of puzzles in each format.

use anyhow::Result;
use pegsol_analyzer::puzzles::Puzzle;
use pegsol_core::{Board, Goal, Notation, Position};
use pegsol_report::{
    Figure,
    text::{csv_cell, csv_line},
};
use serde_json::json;

use super::PuzzleFormat;
use crate::{
    args::setup::{self, Setup},
    terminal::{
        output::{self, Pipe},
        table::paragraph,
        text::{counted, odds},
    },
    views::{json::JsonResult, picture},
};

const COLUMNS: [&str; 8] =
    ["name", "pegs", "goal", "symmetries", "first_jumps", "winning_first_jumps", "odds", "solution"];

pub struct Printer<'a> {
    pub board: &'a Board,
    pub goal: Goal,
    pub puzzles: &'a [Puzzle],
}

impl Printer<'_> {
    pub fn print(&self, format: PuzzleFormat) -> Result<()> {
        let goal = self.level(0, Position::EMPTY).goal_text();
        let heading = match format {
            PuzzleFormat::Svg | PuzzleFormat::Tikz => return self.sheet(&goal, format),
            PuzzleFormat::Table => {
                let title = picture::title(self.board, None, &counted(self.puzzles.len(), "puzzle"), None);
                title + &paragraph(&format!("Goal: {goal}.")) + &picture::joins(self.board)
            }
            PuzzleFormat::Csv => csv_line(COLUMNS),
            PuzzleFormat::Json => String::new(),
        };
        let mut pipe = output::print(&heading)?;
        for (puzzle, number) in self.puzzles.iter().zip(1..) {
            let text = match format {
                _ if pipe == Pipe::Closed => break,
                PuzzleFormat::Json => output::json_line(&self.json(number, puzzle))?,
                PuzzleFormat::Csv => self.csv(&self.json(number, puzzle)),
                _ => self.page(number, puzzle),
            };
            pipe = output::print(&text)?;
        }
        Ok(())
    }

    fn level(&self, number: usize, pegs: Position) -> setup::Puzzle {
        let (board, name) = (self.board.clone(), Some(format!("Puzzle {number}")));
        let start = Setup { board, pegs, name, read_as: None, notices: Vec::new(), count_from: Default::default() };
        setup::Puzzle { start, goal: self.goal }
    }

    fn json(&self, number: usize, puzzle: &Puzzle) -> JsonResult {
        let mut result = JsonResult::of_puzzle("pegsol-puzzle", &self.level(number, puzzle.pegs));
        result.add(json!({
            "symmetries": puzzle.symmetries,
            "first_jumps": puzzle.first_jumps,
            "winning_first_jumps": puzzle.winning_first_jumps,
            "odds": puzzle.odds,
            "solution": puzzle.solution.write(self.board, Notation::Standard),
        }));
        result
    }

    fn csv(&self, result: &JsonResult) -> String {
        let json = json!(result);
        csv_line(COLUMNS.map(|column| match json[column].as_array() {
            Some(holes) => csv_cell(&Vec::from_iter(holes.iter().filter_map(|it| it.as_str())).join(" ").into()),
            None => csv_cell(&json[column]),
        }))
    }

    fn page(&self, number: usize, puzzle: &Puzzle) -> String {
        let Puzzle { pegs, first_jumps, winning_first_jumps, .. } = *puzzle;
        let grade = format!("odds {}, {winning_first_jumps} of {first_jumps} first jumps win", odds(puzzle.odds));
        let solution = Some(puzzle.solution.write(self.board, Notation::Standard)).filter(|text| !text.is_empty());
        let (board, solution) = (picture::pegs(self.board, pegs, Position::EMPTY), solution.map(|it| paragraph(&it)));
        format!("\nPuzzle {number}: {}, {grade}\n{board}{}", counted(pegs.len(), "peg"), solution.unwrap_or_default())
    }

    fn sheet(&self, goal: &str, format: PuzzleFormat) -> Result<()> {
        let boards = self.puzzles.iter().zip(1..).map(|(it, number)| (it.pegs, format!("Puzzle {number}: {goal}")));
        let Some(sheet) = Figure::sheet(self.board, boards) else { return Ok(()) };
        output::print(&if format == PuzzleFormat::Svg { sheet.to_svg() } else { sheet.to_tikz() }).map(drop)
    }
}
