//! An analysis with its holes resolved, its evidence rechecked and its symmetric cases grouped.

use std::{cmp::Reverse, collections::HashMap, hash::Hash, ops::Range};

use pegsol_analyzer::{
    Analysis,
    analysis::{self, Finish, ReasonKind, VerdictKind},
    audit,
};
use pegsol_core::{Board, Builtin, Goal, Hole, Pagoda, Position, Solution, Symmetry, replay};
use rayon::prelude::*;

use super::words::{counted, printable};
use crate::error::Error;

/// An analysis that is safe to show.
pub struct Study<'a> {
    pub analysis: &'a Analysis,
    pub board: Board,
    /// The built-in board with this name and these holes, on whatever grid.
    pub builtin: Option<Builtin>,
    /// The board's name: printable, and unlike any other in the report.
    pub name: String,
    pub starts: Vec<Start<'a>>,
    pub pairs: Vec<Pair<'a>>,
    /// Where the analysis disagrees with itself, as `pegsol verify` says it.
    faults: Vec<String>,
}

pub struct Start<'a> {
    pub data: &'a analysis::Start,
    pub vacant: Position,
    /// Where its pairs are in [`Study::pairs`].
    pub pairs: Range<usize>,
    pub orbit: Orbit,
}

pub struct Pair<'a> {
    pub data: &'a Finish,
    /// An index into [`Study::starts`].
    pub start: usize,
    pub hole: Hole,
    pub solution: Option<Solution>,
    pub pagoda: Option<Pagoda>,
    pub orbit: Orbit,
}

/// Where a start or pair stands among its images under the board's symmetries.
#[derive(Clone, Copy, Default)]
pub struct Orbit {
    /// The index of the image that stands for them all.
    pub leader: usize,
    /// On the leader, how many images the analysis lists, itself included. On the others, 0.
    pub size: usize,
}

impl<'a> Study<'a> {
    /// For an analysis that was just computed. Only distinct pairs get their evidence, which is all that a page shows.
    pub fn fresh(analysis: &'a Analysis) -> Result<Self, Error> {
        Self::new(analysis, |pair| pair.orbit.size > 0)
    }

    /// For an analysis from a file. Fails if any solution or proof does not hold.
    pub fn audited(analysis: &'a Analysis) -> Result<Self, Error> {
        let (study, audit) = rayon::join(|| Self::new(analysis, |_| true), || audit(analysis));
        Ok(Self { faults: audit.faults, ..study? })
    }

    fn new(analysis: &'a Analysis, is_shown: fn(&Pair<'_>) -> bool) -> Result<Self, Error> {
        let board = analysis.board.to_board()?;
        let builtin = Builtin::named(board.name()).ok().filter(|known| known.board.with_grid(board.grid()) == board);
        let (mut starts, mut pairs, orbit) = (Vec::new(), Vec::new(), Orbit::default());
        for (start, data) in analysis.starts.iter().enumerate() {
            let (vacant, first) = (board.holes_named(&data.vacant.join(" "))?, pairs.len());
            for data in &data.finishes {
                pairs.push(Pair { data, start, hole: board.hole(&data.hole)?, solution: None, pagoda: None, orbit });
            }
            starts.push(Start { data, vacant, pairs: first..pairs.len(), orbit });
        }
        if pairs.is_empty() {
            return Err(Error::Empty);
        }
        let name = printable_name(&board);
        let mut study = Self { analysis, board, builtin, name, starts, pairs, faults: Vec::new() };
        study.group();

        let Self { board, starts, pairs, .. } = &mut study;
        let failure =
            pairs.par_iter_mut().enumerate().filter(|(_, pair)| is_shown(pair)).find_map_first(|(index, pair)| {
                pair.check(board, board.complement(starts[pair.start].vacant)).err().map(|error| (index, error))
            });
        match failure {
            Some((index, fault)) => Err(Error::FalseEvidence { subject: study.pair_name(&study.pairs[index]), fault }),
            None => Ok(study),
        }
    }

    /// A warning, if the analysis can be shown but fails `pegsol verify`.
    pub fn doubt(&self) -> Option<String> {
        let (first, count) = (printable(self.faults.first()?), counted(self.faults.len(), "fault"));
        Some(format!(
            "pegsol verify finds {count} in this analysis, so it may have been edited. The first is “{first}”."
        ))
    }

    /// Finds the orbits. Two starts share one only if their finishes are images too, which
    /// `--finish` can prevent.
    fn group(&mut self) {
        let symmetries = self.board.symmetries();
        let starts = orbits(self.starts.iter().map(|start| {
            let kinds = [VerdictKind::Solvable, VerdictKind::Impossible, VerdictKind::Unknown];
            let [solvable, impossible, unknown] = kinds.map(|kind| self.finishes(start, kind));
            let known = [start.data.reachable.known().is_some(), start.data.levels.known().is_some()];
            (least_image(symmetries, [start.vacant, solvable, impossible, unknown]), count_true(&known))
        }));
        let pairs = orbits(self.pairs.iter().map(|pair| {
            let image = least_image(symmetries, [self.starts[pair.start].vacant, pair.hole.into()]);
            ((image, pair.data.verdict as u8, pair.fails_class_test()), pair.known_measures())
        }));
        self.starts.iter_mut().zip(starts).for_each(|(start, orbit)| start.orbit = orbit);
        self.pairs.iter_mut().zip(pairs).for_each(|(pair, orbit)| pair.orbit = orbit);
    }

    pub fn pairs_of(&self, start: &Start<'_>) -> &[Pair<'a>] {
        &self.pairs[start.pairs.clone()]
    }

    /// The finishing holes of `start` that have this verdict.
    pub fn finishes(&self, start: &Start<'_>, verdict: VerdictKind) -> Position {
        self.pairs_of(start).iter().filter(|pair| pair.data.verdict == verdict).map(|pair| pair.hole).collect()
    }

    /// Every hole that is a finish of some start.
    pub fn finishing_holes(&self) -> Position {
        self.pairs.iter().map(|pair| pair.hole).collect()
    }

    pub fn distinct_starts(&self) -> impl Iterator<Item = &Start<'a>> + Clone {
        self.starts.iter().filter(|start| start.orbit.size > 0)
    }

    pub fn distinct_pairs(&self) -> impl Iterator<Item = &Pair<'a>> + Clone {
        self.pairs.iter().filter(|pair| pair.orbit.size > 0)
    }

    pub fn distinct_solvable(&self) -> impl Iterator<Item = &Pair<'a>> + Clone {
        self.distinct_pairs().filter(|pair| pair.is_solvable())
    }

    /// How many pairs have this verdict.
    pub fn count(&self, verdict: VerdictKind) -> usize {
        self.pairs.iter().filter(|pair| pair.data.verdict == verdict).count()
    }

    /// How many starts have a solvable finish.
    pub fn solvable_starts(&self) -> usize {
        self.starts.iter().filter(|start| self.pairs_of(start).iter().any(Pair::is_solvable)).count()
    }

    /// The pair to show first: the board's usual game if it is solvable and as well measured as any.
    pub fn featured(&self) -> &Pair<'a> {
        let usual = self.builtin.as_ref().filter(|builtin| !builtin.is_puzzle).and_then(|builtin| builtin.start);
        let usual = usual.map(|pegs| self.board.complement(pegs)).or(self.board.centre().map(Position::from));
        let interest = |pair: &&Pair<'_>| {
            let vacant = self.starts[pair.start].vacant;
            let kind = (pair.is_solvable(), !pair.fails_class_test(), pair.known_measures());
            Reverse((kind, Some(vacant) == usual, vacant.contains(pair.hole)))
        };
        self.distinct_pairs().min_by_key(interest).expect("a study has a pair")
    }

    /// Such as `d4`, or `c1+e1` for several vacancies.
    pub fn start_name(&self, start: &Start<'_>) -> String {
        self.board.hole_names(start.vacant).join("+")
    }

    /// Such as `d4 → d1`.
    pub fn pair_name(&self, pair: &Pair<'_>) -> String {
        format!("{} → {}", self.start_name(&self.starts[pair.start]), self.board.hole_name(pair.hole))
    }
}

impl Pair<'_> {
    /// Checks the solution or proof for a start of `pegs`, and keeps it.
    fn check(&mut self, board: &Board, pegs: Position) -> Result<(), String> {
        let Self { data, hole, .. } = *self;
        match (data.verdict, data.reason) {
            (VerdictKind::Solvable, _) => {
                let text = data.solution.as_deref().ok_or("it is called solvable but has no solution")?;
                let solution = Solution::from_standard(board, text).ok_or("its solution is not a list of jumps")?;
                let left = replay(board, pegs, solution.ends())
                    .map_err(|error| format!("its solution cannot be played: {error}"))?;
                ensure(left == hole.into(), "its solution does not leave one peg in that hole")?;
                self.solution = Some(solution);
            }
            (VerdictKind::Impossible, Some(ReasonKind::Class)) => {
                let class = |position| board.classes().of(position);
                ensure(class(pegs) != class(hole.into()), "it passes the class test that is said to refute it")?;
            }
            (VerdictKind::Impossible, Some(ReasonKind::Pagoda)) => {
                let weight = |hole| data.pagoda.as_ref()?.get(&board.hole_name(hole)).copied();
                let pagoda = Pagoda::new(board, board.holes().map(|hole| weight(hole).unwrap_or(0)).collect());
                self.pagoda = pagoda.filter(|pagoda| pagoda.refutes(pegs, Goal::Pattern(hole.into())));
                ensure(self.pagoda.is_some(), "its pagoda does not prove it impossible")?;
            }
            (VerdictKind::Impossible, None) => return Err("it is called impossible but has no reason".to_owned()),
            _ => {}
        }
        Ok(())
    }

    pub fn is_solvable(&self) -> bool {
        self.data.verdict == VerdictKind::Solvable
    }

    /// The kind of proof, if the pair is impossible.
    pub fn reason(&self) -> Option<ReasonKind> {
        self.data.reason.filter(|_| self.data.verdict == VerdictKind::Impossible)
    }

    pub fn fails_class_test(&self) -> bool {
        self.reason() == Some(ReasonKind::Class)
    }

    fn known_measures(&self) -> usize {
        let Finish { winning, solutions, shortest, odds, levels, .. } = self.data;
        count_true(&[
            winning.known().is_some(),
            solutions.known().is_some(),
            shortest.known().is_some(),
            odds.known().is_some(),
            levels.known().is_some(),
        ])
    }
}

fn ensure(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}

fn count_true(facts: &[bool]) -> usize {
    facts.iter().filter(|&&fact| fact).count()
}

/// The same value for all images of `sets`, and for nothing else.
pub fn least_image<const N: usize>(symmetries: &[Symmetry], sets: [Position; N]) -> [Position; N] {
    symmetries.iter().map(|symmetry| sets.map(|set| symmetry.position(set))).fold(sets, Ord::min)
}

/// Groups items by key. Each group is led by the first of those about which most is known.
fn orbits<K: Hash + Eq>(items: impl Iterator<Item = (K, usize)>) -> Vec<Orbit> {
    let items: Vec<_> = items.collect();
    let mut groups: HashMap<&K, Orbit> = HashMap::new();
    for (index, (key, known)) in items.iter().enumerate() {
        let group = groups.entry(key).or_insert(Orbit { leader: index, size: 0 });
        group.size += 1;
        if *known > items[group.leader].1 {
            group.leader = index;
        }
    }
    let orbit = |(index, (key, _)): (usize, &(K, usize))| match groups[key] {
        group if group.leader == index => group,
        group => Orbit { size: 0, ..group },
    };
    items.iter().enumerate().map(orbit).collect()
}

fn printable_name(board: &Board) -> String {
    Some(printable(board.name())).filter(|name| !name.is_empty()).unwrap_or_else(|| "unnamed".into())
}

/// Gives boards of one name different names: by grid where that helps, then by number.
pub fn name_apart(studies: &mut [Study<'_>]) {
    let boards: Vec<_> = studies.iter().map(|study| (printable_name(&study.board), study.board.grid())).collect();
    let mut taken = Vec::new();
    for study in studies {
        let (name, grid) = (printable_name(&study.board), study.board.grid());
        let expected = match &study.builtin {
            Some(builtin) => builtin.board.grid() == grid,
            None => boards.iter().all(|other| other.0 != name || other.1 == grid),
        };
        let base = if expected { name } else { format!("{name} ({grid})") };
        let numbered = (2..).map(|number| format!("{base} ({number})"));
        study.name = [base.clone()].into_iter().chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default();
        taken.push(study.name.clone());
    }
}
