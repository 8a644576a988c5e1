//! One position's result in full, for people.

use pegsol_analyzer::{Field, Measured, Verdict, VerdictKind};
use pegsol_core::{Notation, Position, Solution};

use super::outcome::SolvedPuzzle;
use crate::{
    terminal::{
        table::paragraph,
        text::{counted, stopped_short},
    },
    views::{
        by_hand, explain,
        figures::{self, figure},
        picture,
    },
};

pub fn render(outcome: &SolvedPuzzle, steps: bool) -> String {
    let SolvedPuzzle { puzzle, solved, .. } = outcome;
    let verdict = match &solved.verdict {
        Verdict::Solvable(solution) => {
            let regions = solved.shortest.bounds().and_then(|bounds| by_hand::regions(puzzle, bounds.at_least));
            solvable(outcome, solution, steps) + &regions.unwrap_or_default()
        }
        Verdict::Impossible(_)
            if solved.fewest.is_none()
                && let Some(most) = outcome.max_moves =>
        {
            let regions = by_hand::regions(puzzle, most.saturating_add(1));
            let proof = if regions.is_some() { "its regions allow" } else { "an exhaustive search found" };
            let rest = format!(": {proof} no solution of at most {}.", counted(most, "move"));
            explain::verdict(VerdictKind::Impossible, "Impossible", &rest) + &regions.unwrap_or_default()
        }
        Verdict::Impossible(reason) => explain::impossible(puzzle, reason, solved.fewest),
        Verdict::Unknown(limit) => explain::verdict(
            VerdictKind::Unknown,
            "Unknown",
            &format!(": {}.", stopped_short(*limit, outcome.is_timed)),
        ),
    };
    let long = Field::ALL
        .iter()
        .map(|&field| figures::section(&field.title(), solved.get(field), &|game| outcome.write(game)));
    let ending = outcome.ending().filter(|_| solved.verdict.kind() != VerdictKind::Unknown);
    let sections = [measures(outcome)].into_iter().chain(long).chain([ending]).flatten();
    sections.fold(picture::puzzle(puzzle) + &verdict, |page, section| page + "\n" + &section)
}

fn solvable(outcome: &SolvedPuzzle, solution: &Solution, with_steps: bool) -> String {
    let start = &outcome.puzzle.start;
    let rest = format!(
        " in {}, {}{}, leaving {}.",
        counted(solution.jumps().len(), "jump"),
        counted(solution.moves().count(), "move"),
        match outcome.solved.shortest {
            Measured::Absent => "",
            Measured::Unknown | Measured::Between(_) => " (the fewest found)",
            Measured::Known(_) => " (the fewest possible)",
        },
        start.board.hole_names(solution.jumps().iter().fold(start.pegs, |pegs, jump| pegs ^ jump.mask())).join(" "),
    );
    let sentence = explain::verdict(VerdictKind::Solvable, "Solvable", &rest);
    match outcome.notation {
        _ if solution.jumps().is_empty() => sentence,
        _ if with_steps => sentence + &steps(outcome, solution),
        Notation::Coords => format!("{sentence}\n{}\n", outcome.write(solution)),
        _ => format!("{sentence}\n{}", paragraph(&outcome.write(solution))),
    }
}

/// Each move, and the board after it.
fn steps(outcome: &SolvedPuzzle, solution: &Solution) -> String {
    let (board, mut pegs) = (&outcome.puzzle.start.board, outcome.puzzle.start.pegs);
    let gap = if outcome.notation == Notation::Coords { '\n' } else { ' ' };
    let mut text = String::new();
    for (jumps, number) in solution.moves().zip(1..) {
        pegs = jumps.iter().fold(pegs, |pegs, jump| pegs ^ jump.mask());
        let touched = jumps.iter().fold(Position::EMPTY, |touched, jump| touched | jump.mask());
        let written = outcome.write(&jumps.iter().copied().collect());
        text += &format!("\nMove {number}:{gap}{written}\n{}", picture::pegs(board, pegs, touched));
    }
    text
}

fn measures(outcome: &SolvedPuzzle) -> Option<String> {
    let lines = Field::ALL
        .iter()
        .filter(|field| field.kind().is_number())
        .map(|&field| (field.title(), figure(outcome.solved.get(field))));
    let lines = lines.chain([("First jumps that win".to_owned(), outcome.first_jumps())]);
    let lines = lines.filter_map(|(name, value)| Some(format!("{name:22}{}\n", value?)));
    Some(lines.collect::<String>()).filter(|lines| !lines.is_empty())
}
