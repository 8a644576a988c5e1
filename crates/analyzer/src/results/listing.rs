//! From facts to an [`Analysis`], and back.
//!
//! Facts have one of each set of images, and an analysis lists them all.

use pegsol_core::{Board, Position, Symmetry};

use super::{
    analysis::{Analysis, Finish, Run, Start},
    summary::Summary,
};
use crate::{
    facts::{Fact, Facts, FewestPegs, MoveBounds, PairFacts, StartFacts},
    model::{
        Field, Figures, Limit, Measured, Measurements, Pair, Scope, Subject, Verdict, canonical_start, check_games,
        check_verdict, start_name,
    },
    runtime::{Error, parallel::map_parallel},
};

impl Analysis {
    /// Lists everything that `scope` asks for. Each proof is checked again as it is written down.
    ///
    /// `limit` is the reason for any gap that the facts give no other for.
    pub(crate) fn of(facts: &Facts, scope: &Scope, limit: Limit, run: Run) -> Result<Self, Error> {
        let (board, lister) = (facts.board.clone(), Lister { facts, scope, limit });
        let starts = map_parallel(&Vec::from_iter(scope.vacancies()), |&vacant| lister.start(vacant));
        let starts: Vec<Start> = starts.into_iter().collect::<Result<_, _>>()?;
        let (complete, summary) = (starts.iter().all(Start::is_complete), Summary::of(&board, &starts));
        let (notices, flaws) = Default::default();
        Ok(Self { complete, board, request: scope.to_info(), summary, starts, notices, run, flaws })
    }

    /// What it asks for.
    pub(crate) fn scope(&self) -> Result<Scope, Error> {
        Scope::from_info(&self.board, &self.request).map_err(|error| Error::Problem(error.to_string()))
    }

    /// All that it says. Nothing is checked here: [`audit`](super::audit()) comes first.
    pub(crate) fn facts(&self) -> impl Iterator<Item = Fact> {
        self.starts.iter().flat_map(|start| {
            let finishes = start.finishes.iter().map(|finish| (Pair::new(start.vacant, finish.hole), finish));
            let finishes = finishes.filter(|(pair, _)| pair.passes_class_test(&self.board));
            [start_fact(&self.board, start)].into_iter().chain(finishes.map(|it| pair_fact(&self.board, it)))
        })
    }
}

/// The canonical image of a start, and the symmetry that takes it to the start.
fn start_image(board: &Board, vacant: Position) -> (Position, &Symmetry) {
    let canonical = canonical_start(board, vacant);
    let symmetry = board.symmetries().iter().find(|symmetry| symmetry.position(canonical) == vacant);
    (canonical, symmetry.expect("a start is an image of its canonical one"))
}

fn known_values(figures: &Figures) -> Measurements {
    let fields = Field::ALL.iter().filter(|&&field| field != Field::Shortest);
    fields.filter_map(|&field| Some((field, figures.get(field).known()?.clone()))).collect()
}

fn start_fact(board: &Board, start: &Start) -> Fact {
    let (canonical, symmetry) = start_image(board, start.vacant);
    let fewest =
        FewestPegs { pegs: start.fewest.pegs, at_least: if start.fewest.proved { start.fewest.pegs } else { 0 } };
    let facts = StartFacts { fewest: Some(fewest), values: known_values(start), limit: start.limit };
    Fact::Start(canonical, facts.mapped(&symmetry.inverse()))
}

fn pair_fact(board: &Board, (pair, finish): (Pair, &Finish)) -> Fact {
    let (canonical, symmetry) = pair.canonical(board);
    let facts = PairFacts {
        moves: MoveBounds::at_least(finish.shortest.bounds().map_or(0, |bounds| bounds.at_least)),
        values: known_values(finish),
        limit: finish.limit,
        is_settled: true,
        ..finish.verdict.clone().into()
    };
    Fact::Pair(canonical, facts.mapped(symmetry))
}

struct Lister<'a> {
    facts: &'a Facts,
    scope: &'a Scope,
    limit: Limit,
}

impl Lister<'_> {
    fn start(&self, vacant: Position) -> Result<Start, Error> {
        let board = &self.facts.board;
        let (canonical, symmetry) = start_image(board, vacant);
        let (known, mut figures) = (self.facts.start(canonical), Figures::default());
        for field in self.scope.measures(vacant, None).fields(Subject::Start) {
            figures.set(field, Measured::asked(known.values.get(&field).map(|value| value.clone().mapped(symmetry))));
        }
        check_games(board, (board.complement(vacant), None), |field| figures.get(field).known().cloned())
            .map_err(|fault| Error::Internal(format!("start {}: {fault}", start_name(board, vacant))))?;
        let finishes = self.scope.finishes(vacant).holes().map(|finish| self.finish(Pair::new(vacant, finish)));
        Ok(Start {
            vacant,
            fewest: self.facts.fewest(canonical, self.facts.least_pegs(canonical)),
            limit: figures.has_gap().then_some(known.limit.unwrap_or(self.limit)),
            figures,
            finishes: finishes.collect::<Result<_, _>>()?,
        })
    }

    fn finish(&self, pair: Pair) -> Result<Finish, Error> {
        let (board, hole) = (&self.facts.board, pair.finish().expect("an analysis has one hole for each goal"));
        let (canonical, symmetry) = pair.canonical(board);
        let (known, back) = (self.facts.pair(canonical), symmetry.inverse());
        // The work on a pair falls to its start, or to that of its reversal.
        let limit = || {
            let of_start = |vacant| self.facts.start(canonical_start(board, vacant)).limit;
            known.limit.or_else(|| of_start(pair.vacant)).or_else(|| of_start(hole.into())).unwrap_or(self.limit)
        };
        let verdict = known.verdict.as_ref().map_or_else(|| Verdict::Unknown(limit()), |it| it.mapped(&back));
        let mut finish = Finish { hole, verdict, figures: Figures::default(), limit: None };
        for field in self.scope.measures(pair.vacant, Some(hole)).fields(Subject::Pair) {
            finish.figures.set(field, known.get(field).map(|value| value.mapped(&back)));
        }
        check_verdict(board, pair.ends(board), &finish.verdict)
            .and_then(|()| {
                check_games(board, (pair.start(board), Some(pair.goal)), |it| finish.get(it).known().cloned())
            })
            .map_err(|fault| Error::Internal(format!("{}: {fault}", pair.name(board))))?;
        finish.limit = (!finish.is_complete()).then(limit);
        Ok(finish)
    }
}
