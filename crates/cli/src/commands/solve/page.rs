//! One position's result in full, for people.

use pegsol_analyzer::{Count, Verdict, analysis::VerdictKind};
use pegsol_core::{Notation, Position, Solution};

use super::outcome::{Game, Outcome};
use crate::{
    terminal::{
        table::paragraph,
        text::{self, counted, stopped_by},
    },
    views::{
        explain,
        figures::{self, shown},
        picture,
    },
};

pub fn render(outcome: &Outcome, steps: bool) -> String {
    let mut page = picture::puzzle(&outcome.puzzle);
    match &outcome.evidence {
        Verdict::Solvable(solution) => {
            page.extend(outcome.game.as_ref().map(|game| solvable(outcome, game, steps.then_some(solution))));
        }
        Verdict::Impossible(reason) => page += &explain::impossible(&outcome.puzzle, reason, &outcome.answer),
        Verdict::Unknown(limit) => page += &explain::unknown(*limit),
    }
    let sections = [
        measures(outcome),
        figures::levels("Reachable", &outcome.reachable_levels),
        figures::levels("Winning", &outcome.levels),
        (outcome.limit().filter(|_| outcome.answer.verdict != VerdictKind::Unknown))
            .map(|limit| paragraph(&format!("Incomplete: {}.", stopped_by(limit)))),
    ];
    sections.into_iter().flatten().fold(page, |page, section| page + "\n" + &section)
}

fn solvable(outcome: &Outcome, game: &Game, steps: Option<&Solution>) -> String {
    let rest = format!(
        " in {}, {}{}, leaving {}.",
        counted(game.jumps, "jump"),
        counted(game.moves, "move"),
        if outcome.shortest.known().is_some() { " (the fewest possible)" } else { "" },
        game.left.join(" "),
    );
    let sentence = explain::verdict(VerdictKind::Solvable, "Solvable", &rest);
    match steps {
        _ if game.jumps == 0 => sentence,
        Some(solution) => sentence + &self::steps(outcome, solution),
        None if outcome.notation == Notation::Coords => format!("{sentence}\n{}\n", game.solution),
        None => format!("{sentence}\n{}", paragraph(&game.solution)),
    }
}

/// Each move, and the board after it.
fn steps(outcome: &Outcome, solution: &Solution) -> String {
    let (board, mut pegs) = (&outcome.puzzle.start.board, outcome.puzzle.start.pegs);
    let gap = if outcome.notation == Notation::Coords { '\n' } else { ' ' };
    let mut text = String::new();
    for (jumps, number) in solution.moves().zip(1..) {
        pegs = jumps.iter().fold(pegs, |pegs, jump| pegs ^ jump.mask());
        let touched = jumps.iter().fold(Position::EMPTY, |touched, jump| touched | jump.mask());
        let written = jumps.iter().copied().collect::<Solution>().write(board, outcome.notation);
        text += &format!("\nMove {number}:{gap}{written}\n{}", picture::pegs(board, pegs, touched));
    }
    text
}

fn measures(outcome: &Outcome) -> Option<String> {
    let first_jumps = |winning: &u32| format!("{winning} of {}", outcome.first_jumps.unwrap_or(0));
    let lines = [
        ("Reachable positions", shown(&outcome.reachable, Count::grouped)),
        ("Most pegs when stuck", shown(&outcome.most_pegs_stuck, u32::to_string)),
        ("Winning positions", shown(&outcome.winning, Count::grouped)),
        ("Solutions", shown(&outcome.solutions, Count::grouped)),
        ("Fewest moves", shown(&outcome.shortest, u32::to_string)),
        ("Random-play odds", shown(&outcome.odds, |&odds| text::odds(odds))),
        ("First jumps that win", shown(&outcome.winning_first_jumps, first_jumps)),
    ];
    let lines = lines.into_iter().filter_map(|(name, value)| Some(format!("{name:22}{}\n", value?)));
    Some(lines.collect::<String>()).filter(|lines| !lines.is_empty())
}
