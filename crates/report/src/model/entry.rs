//! One start or one pair of an analysis, with its holes resolved.

use std::ops::Range;

use pegsol_analyzer::{
    Field, Kind, Subject,
    analysis::{Finish, Measured, ReasonKind, Start, VerdictKind},
};
use pegsol_core::{Board, Hole, Position};

use super::{orbit::Orbit, quantity::Quantity};

pub struct CheckedStart<'a> {
    pub entry: &'a Start,
    pub vacant: Position,
    /// Where its pairs are among those of the analysis.
    pub pairs: Range<usize>,
    pub orbit: Orbit,
}

pub struct CheckedPair<'a> {
    pub entry: &'a Finish,
    /// Where its start is among those of the analysis.
    pub start: usize,
    pub hole: Hole,
    pub orbit: Orbit,
}

impl CheckedStart<'_> {
    /// A name in the page, which the start shares with its images.
    pub fn id(&self) -> String {
        format!("s{}", self.orbit.representative)
    }

    pub fn quantity(&self, field: Field) -> Quantity {
        self.entry.get(field).into()
    }

    pub fn fewest_pegs(&self) -> Quantity {
        let pegs = self.entry.fewest_pegs;
        Quantity::between(self.entry.fewest_pegs_proved.then_some(pegs), Some(pegs))
    }

    pub fn known_fields(&self) -> usize {
        Field::of(Subject::Start).filter(|&field| self.entry.get(field).known().is_some()).count()
    }
}

impl CheckedPair<'_> {
    /// A name in the page, which the pair shares with its images.
    pub fn id(&self) -> String {
        format!("p{}", self.orbit.representative)
    }

    pub fn is_solvable(&self) -> bool {
        self.entry.verdict == VerdictKind::Solvable
    }

    pub fn is_impossible(&self) -> bool {
        self.entry.verdict == VerdictKind::Impossible
    }

    /// The kind of proof, if the pair is impossible.
    pub fn reason(&self) -> Option<ReasonKind> {
        self.entry.reason.filter(|_| self.is_impossible())
    }

    /// The weight of each hole, if a pagoda is the proof.
    pub fn weights(&self, board: &Board) -> Option<Vec<i64>> {
        let mut weights = vec![0; board.hole_count()];
        for (name, &weight) in self.entry.pagoda.as_ref()? {
            weights[board.hole(name).ok()?.index()] = weight;
        }
        Some(weights)
    }

    pub fn fails_class_test(&self) -> bool {
        self.reason() == Some(ReasonKind::Class)
    }

    pub fn quantity(&self, field: Field) -> Quantity {
        match self.entry.get(field) {
            // These describe a solution, and an impossible pair has none.
            _ if self.is_impossible() && matches!(field.kind(), Kind::Number | Kind::Game) => Quantity::Inapplicable,
            Measured::Unknown if field == Field::Shortest => {
                Quantity::between(self.entry.shortest_at_least, self.entry.shortest_at_most)
            }
            measured => measured.into(),
        }
    }

    pub fn known_fields(&self) -> usize {
        Field::of(Subject::Pair).filter(|&field| self.entry.get(field).known().is_some()).count()
    }
}
