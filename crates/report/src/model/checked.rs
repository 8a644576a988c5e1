//! An analysis with its evidence rechecked and its symmetric cases grouped.

use std::cmp::Reverse;

use pegsol_analyzer::{Analysis, Audit, Measures, VerdictKind, audit};
use pegsol_core::{Board, Builtin, Hole, Position};

use super::{
    entry::{CheckedPair, CheckedStart},
    orbit::{Orbit, least_image, orbits},
};
use crate::{
    error::Error,
    text::{counted, printable},
};

/// An analysis that is safe to show.
pub struct CheckedAnalysis<'a> {
    pub analysis: &'a Analysis,
    pub board: Board,
    /// The built-in board with this name and these holes, on whatever grid.
    pub builtin: Option<Builtin>,
    /// What tells it from another analysis of the same name in the report, such as ` (diagonal)`.
    pub qualifier: String,
    pub starts: Vec<CheckedStart<'a>>,
    pub pairs: Vec<CheckedPair<'a>>,
    /// Where the analysis disagrees with itself, as `pegsol verify` says it.
    faults: Vec<String>,
}

impl<'a> CheckedAnalysis<'a> {
    /// Fails if any solution or proof does not hold.
    pub fn new(analysis: &'a Analysis) -> Result<Self, Error> {
        let board = analysis.board.clone();
        let builtin = Builtin::named(board.name()).ok().filter(|known| known.board.with_grid(board.grid()) == board);
        let (mut starts, mut pairs) = (Vec::new(), Vec::new());
        for start in &analysis.starts {
            let first = pairs.len();
            pairs.extend(start.finishes.iter().map(|entry| CheckedPair {
                entry,
                start: starts.len(),
                orbit: Orbit::default(),
            }));
            starts.push(CheckedStart { entry: start, pairs: first..pairs.len(), orbit: Orbit::default() });
        }
        if pairs.is_empty() {
            return Err(Error::Empty);
        }
        let Audit { faults, false_evidence, .. } = audit(analysis);
        if let Some(fault) = false_evidence {
            return Err(Error::FalseEvidence(printable(&fault)));
        }
        let mut checked = Self { analysis, board, builtin, qualifier: String::new(), starts, pairs, faults };
        checked.find_orbits();
        Ok(checked)
    }

    /// Two starts share an orbit only if their finishes are images too, which a request for one finish can prevent.
    fn find_orbits(&mut self) {
        let symmetries = self.board.symmetries();
        let starts = orbits(self.starts.iter().map(|start| {
            let verdicts = [VerdictKind::Solvable, VerdictKind::Impossible, VerdictKind::Unknown];
            let [solvable, impossible, unknown] = verdicts.map(|verdict| self.finishes(start, verdict));
            (least_image(symmetries, [start.vacant, solvable, impossible, unknown]), start.known_fields())
        }));
        let pairs = orbits(self.pairs.iter().map(|pair| {
            let image = least_image(symmetries, [self.start_of(pair).vacant, pair.hole.into()]);
            ((image, pair.verdict.kind() as u8, pair.fails_class_test()), pair.known_fields())
        }));
        self.starts.iter_mut().zip(starts).for_each(|(start, orbit)| start.orbit = orbit);
        self.pairs.iter_mut().zip(pairs).for_each(|(pair, orbit)| pair.orbit = orbit);
    }

    /// A warning, if the analysis can be shown but fails `pegsol verify`.
    pub fn inconsistency(&self) -> Option<String> {
        let (first, count) = (printable(self.faults.first()?), counted(self.faults.len(), "fault"));
        Some(format!(
            "pegsol verify finds {count} in this analysis, so it may have been edited. The first is “{first}”."
        ))
    }

    /// The measures that were asked for.
    pub fn measures(&self) -> Measures {
        self.analysis.request.measures.iter().copied().collect()
    }

    pub fn start_of(&self, pair: &CheckedPair<'_>) -> &CheckedStart<'a> {
        &self.starts[pair.start]
    }

    pub fn pairs_of(&self, start: &CheckedStart<'_>) -> &[CheckedPair<'a>] {
        &self.pairs[start.pairs.clone()]
    }

    /// The pairs that finish in `hole` and are not impossible.
    pub fn ending_in(&self, hole: Hole) -> Vec<&CheckedPair<'a>> {
        self.pairs.iter().filter(|pair| pair.hole == hole && !pair.is_impossible()).collect()
    }

    /// The finishing holes of `start` that have this verdict.
    pub fn finishes(&self, start: &CheckedStart<'_>, verdict: VerdictKind) -> Position {
        self.pairs_of(start).iter().filter(|pair| pair.verdict.kind() == verdict).map(|pair| pair.hole).collect()
    }

    /// Every hole that is a finish of some start.
    pub fn finishing_holes(&self) -> Position {
        self.pairs.iter().map(|pair| pair.hole).collect()
    }

    /// The pairs that finish in the hole that was empty at first.
    pub fn complement_problems(&self) -> Vec<&CheckedPair<'a>> {
        self.pairs.iter().filter(|pair| self.start_of(pair).vacant == pair.hole.into()).collect()
    }

    /// Such as `3 distinct pairs`. Where the symmetries are not known, images count apart and nothing is called distinct.
    pub fn counted_distinct(&self, number: usize, noun: &str) -> String {
        counted(number, &format!("{}{noun}", if self.board.knows_symmetries() { "distinct " } else { "" }))
    }

    pub fn distinct_starts(&self) -> impl Iterator<Item = &CheckedStart<'a>> + Clone {
        self.starts.iter().filter(|start| start.orbit.is_representative())
    }

    pub fn distinct_pairs(&self) -> impl Iterator<Item = &CheckedPair<'a>> + Clone {
        self.pairs.iter().filter(|pair| pair.orbit.is_representative())
    }

    pub fn distinct_solvable(&self) -> impl Iterator<Item = &CheckedPair<'a>> + Clone {
        self.distinct_pairs().filter(|pair| pair.is_solvable())
    }

    /// How many pairs have this verdict.
    pub fn count(&self, verdict: VerdictKind) -> usize {
        self.pairs.iter().filter(|pair| pair.verdict.kind() == verdict).count()
    }

    pub fn one_hole_starts(&self) -> usize {
        self.starts.iter().filter(|start| start.vacant.len() == 1).count()
    }

    /// How many starts have a solvable finish.
    pub fn solvable_starts(&self) -> usize {
        self.starts.iter().filter(|start| self.pairs_of(start).iter().any(CheckedPair::is_solvable)).count()
    }

    /// How many starts are not known to have a solvable finish, but may have.
    pub fn undecided_starts(&self) -> usize {
        let has = |start, verdict| !self.finishes(start, verdict).is_empty();
        let is_undecided = |start| has(start, VerdictKind::Unknown) && !has(start, VerdictKind::Solvable);
        self.starts.iter().filter(|&start| is_undecided(start)).count()
    }

    /// The hole that is empty at the start of the usual game: a built-in triangle's apex, or else the centre.
    pub fn usual_vacancy(&self) -> Option<Hole> {
        let pegs = self.builtin.as_ref().filter(|builtin| !builtin.is_puzzle).and_then(|builtin| builtin.start);
        pegs.and_then(|pegs| self.board.complement(pegs).single()).or(self.board.centre())
    }

    /// The pair to show first: the board's usual game if it is solvable and as well measured as any.
    pub fn featured(&self) -> &CheckedPair<'a> {
        let usual = self.usual_vacancy().map(Position::from);
        let interest = |pair: &&CheckedPair<'_>| {
            let vacant = self.start_of(pair).vacant;
            let kind = (pair.is_solvable(), !pair.fails_class_test(), pair.known_fields());
            Reverse((kind, Some(vacant) == usual, vacant.contains(pair.hole)))
        };
        self.distinct_pairs().min_by_key(interest).expect("a checked analysis has a pair")
    }

    /// The board's name alone, which is a user's text.
    pub fn board_name(&self) -> String {
        Some(printable(self.board.name())).filter(|name| !name.is_empty()).unwrap_or_else(|| "unnamed".into())
    }

    /// A name that no other analysis in the report has.
    pub fn name(&self) -> String {
        self.board_name() + &self.qualifier
    }

    /// Such as `d4`, or `c1+e1` for several vacancies.
    pub fn start_name(&self, start: &CheckedStart<'_>) -> String {
        self.board.hole_names(start.vacant).join("+")
    }

    /// Such as `start d4`.
    pub fn start_subject(&self, start: &CheckedStart<'_>) -> String {
        format!("start {}", self.start_name(start))
    }

    /// Such as `d4 → d1`.
    pub fn pair_name(&self, pair: &CheckedPair<'_>) -> String {
        format!("{} → {}", self.start_name(self.start_of(pair)), self.board.hole_name(pair.hole))
    }
}
