//! One start or one pair of an analysis, with its place among the others. Each dereferences to its entry.

use std::ops::{Deref, Range};

use pegsol_analyzer::{Field, Finish, Kind, Reason, ReasonKind, Start, Subject, VerdictKind};
use pegsol_core::Pagoda;

use super::{orbit::Orbit, quantity::Quantity};

pub struct CheckedStart<'a> {
    pub entry: &'a Start,
    /// Where its pairs are among those of the analysis.
    pub pairs: Range<usize>,
    pub orbit: Orbit,
}

pub struct CheckedPair<'a> {
    pub entry: &'a Finish,
    /// Where its start is among those of the analysis.
    pub start: usize,
    pub orbit: Orbit,
}

impl Deref for CheckedStart<'_> {
    type Target = Start;
    fn deref(&self) -> &Start {
        self.entry
    }
}

impl Deref for CheckedPair<'_> {
    type Target = Finish;
    fn deref(&self) -> &Finish {
        self.entry
    }
}

impl CheckedStart<'_> {
    /// A name in the page, which the start shares with its images.
    pub fn id(&self) -> String {
        format!("s{}", self.orbit.representative)
    }

    pub fn quantity(&self, field: Field) -> Quantity {
        self.get(field).into()
    }

    pub fn fewest_pegs(&self) -> Quantity {
        let pegs = self.fewest.pegs;
        Quantity::between(self.fewest.proved.then_some(pegs), Some(pegs))
    }

    pub fn known_fields(&self) -> usize {
        Field::of(Subject::Start).filter(|&field| self.get(field).known().is_some()).count()
    }
}

impl CheckedPair<'_> {
    /// A name in the page, which the pair shares with its images.
    pub fn id(&self) -> String {
        format!("p{}", self.orbit.representative)
    }

    pub fn is_solvable(&self) -> bool {
        self.verdict.kind() == VerdictKind::Solvable
    }

    pub fn is_impossible(&self) -> bool {
        self.verdict.kind() == VerdictKind::Impossible
    }

    /// The kind of proof, if the pair is impossible.
    pub fn reason(&self) -> Option<ReasonKind> {
        self.verdict.reason().map(Reason::kind)
    }

    pub fn pagoda(&self) -> Option<&Pagoda> {
        if let Reason::Pagoda(pagoda) = self.verdict.reason()? { Some(pagoda) } else { None }
    }

    pub fn fails_class_test(&self) -> bool {
        self.reason() == Some(ReasonKind::Class)
    }

    pub fn quantity(&self, field: Field) -> Quantity {
        match self.get(field) {
            // These describe a solution, and an impossible pair has none.
            _ if self.is_impossible() && matches!(field.kind(), Kind::Number | Kind::Game) => Quantity::Inapplicable,
            measured => measured.into(),
        }
    }

    pub fn known_fields(&self) -> usize {
        Field::of(Subject::Pair).filter(|&field| self.get(field).known().is_some()).count()
    }
}
