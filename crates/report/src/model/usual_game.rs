//! The first thing that a newcomer asks: can the usual game be won?

use pegsol_analyzer::VerdictKind;
use pegsol_core::{Hole, Position};

use super::checked::CheckedAnalysis;

/// The answer, and the game to picture beside it.
pub struct UsualGame {
    /// One short sentence.
    pub answer: String,
    pub detail: String,
    /// The holes that are empty at first.
    pub vacant: Position,
    /// A hole in which the last peg is known to be able to stand.
    pub finish: Option<Hole>,
}

impl UsualGame {
    /// Where the board has no usual game, or the analysis leaves it out, the featured pair takes its place.
    pub fn of(checked: &CheckedAnalysis<'_>) -> Self {
        let Some(hole) = checked.usual_vacancy() else {
            return Self::featured(checked, "This board has no centre hole, and so no usual game.".to_owned());
        };
        let place = if checked.board.centre() == Some(hole) { "the centre" } else { "the top corner" };
        let opening = format!("with {place} ({}) empty at first", checked.board.hole_name(hole));
        let Some(start) = checked.starts.iter().find(|start| start.vacant == hole.into()) else {
            return Self::featured(checked, format!("The usual game, {opening}, was not analysed."));
        };
        let (solvable, impossible) =
            (checked.finishes(start, VerdictKind::Solvable), checked.finishes(start, VerdictKind::Impossible));
        let back_home = match checked.pairs_of(start).iter().find(|pair| pair.hole == hole) {
            Some(pair) if pair.is_solvable() => format!("The last peg can end in {place}."),
            Some(pair) if pair.is_impossible() => format!("The last peg cannot end in {place}."),
            Some(_) => format!("Whether the last peg can end in {place} is unknown."),
            None => format!("Whether the last peg can end in {place} was not analysed."),
        };
        let finish = Some(hole).filter(|&hole| solvable.contains(hole)).or(solvable.holes().next());
        let (fewest, proved) = (start.fewest.pegs, start.fewest.proved);
        let (answer, detail) = if impossible == checked.board.full() || (finish.is_none() && proved && fewest > 1) {
            let best = if proved { "The best result" } else { "The best result found" };
            ("The usual game cannot be won.", format!("No play leaves a single peg. {best} is {fewest} pegs."))
        } else if let Some(finish) = finish.filter(|&finish| finish != hole) {
            let elsewhere = checked.board.hole_name(finish);
            ("The usual game can be played down to one peg.", format!("{back_home} It can end in {elsewhere}."))
        } else if finish.is_some() {
            ("The usual game can be won.", back_home)
        } else {
            ("This analysis has no win for the usual game.", back_home)
        };
        let detail = format!("It is played {opening}, and each jump removes a peg. {detail}");
        Self { answer: answer.to_owned(), detail, vacant: start.vacant, finish }
    }

    fn featured(checked: &CheckedAnalysis<'_>, answer: String) -> Self {
        let pair = checked.featured();
        let (start, hole) = (checked.start_of(pair), checked.board.hole_name(pair.hole));
        let can = match pair.verdict.kind() {
            VerdictKind::Solvable => "can",
            VerdictKind::Impossible => "cannot",
            VerdictKind::Unknown => "may or may not",
        };
        let detail =
            format!("With {} empty at first, play {can} end with one peg in {hole}.", checked.start_name(start));
        Self { answer, detail, vacant: start.vacant, finish: pair.is_solvable().then_some(pair.hole) }
    }
}
