//! From facts to an [`Analysis`].

use pegsol_core::Position;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{facts::Facts, proof::Proof};
use crate::{
    analysis::{Analysis, Finish, Run, Start},
    model::{Limit, Measured, Pair, Reason, Scope, Subject, VerdictKind, canonical_start, check_games, start_name},
    runtime::Error,
};

/// Why things are unknown.
pub(super) struct UnknownReasons<'a> {
    /// For the canonical starts that met a limit of their own.
    pub by_start: &'a FxHashMap<Position, Limit>,
    pub otherwise: Limit,
}

/// Lists everything that `scope` asks for. Each proof is checked again as it is written down.
pub(super) fn to_analysis(facts: &Facts, scope: &Scope, reasons: &UnknownReasons, run: Run) -> Result<Analysis, Error> {
    let lister = Lister { facts, scope, reasons };
    let vacancies = Vec::from_iter(scope.vacancies());
    let starts = vacancies.par_iter().map(|&vacant| lister.start(vacant)).collect::<Result<_, _>>()?;
    Ok(Analysis::new(&facts.board, scope.to_info(), starts, run))
}

struct Lister<'a> {
    facts: &'a Facts,
    scope: &'a Scope,
    reasons: &'a UnknownReasons<'a>,
}

impl Lister<'_> {
    fn start(&self, vacant: Position) -> Result<Start, Error> {
        let board = &self.facts.board;
        let canonical = canonical_start(board, vacant);
        let fewest = self.facts.fewest(canonical).map_err(|_| {
            Error::Internal(format!("the fewest pegs from {} were not worked out", start_name(board, vacant)))
        })?;
        let finishes = self.scope.finishes(vacant).holes().map(|finish| self.finish(Pair { vacant, finish }));
        let mut start = Start {
            vacant: board.hole_names(vacant),
            fewest_pegs: fewest.pegs,
            fewest_pegs_proved: fewest.is_proved(),
            finishes: finishes.collect::<Result<_, _>>()?,
            ..Start::default()
        };
        let symmetry = board.symmetries().iter().find(|symmetry| symmetry.position(canonical) == vacant);
        let symmetry = symmetry.expect("a start is an image of its canonical one");
        for field in self.scope.measures(vacant, None).fields(Subject::Start) {
            let value = self.facts.start(canonical).values.get(&field);
            start.set(field, Measured::new(true, value.map(|value| value.clone().mapped(board, symmetry))));
        }
        check_games(board, (board.complement(vacant), None), |field| start.get(field).known().cloned())
            .map_err(|fault| Error::Internal(format!("start {}: {fault}", start_name(board, vacant))))?;
        start.limit = start.has_gap().then(|| self.limit(&[canonical]));
        Ok(start)
    }

    fn finish(&self, pair: Pair) -> Result<Finish, Error> {
        let board = &self.facts.board;
        let (canonical, symmetry) = pair.canonical(board);
        let known = self.facts.pair(canonical);
        let proof = known.proof.as_ref().map(|proof| match proof {
            Proof::Impossible(Reason::Class | Reason::Exhaustion) => proof.clone(),
            _ => proof.mapped(&symmetry.inverse()),
        });
        if proof.as_ref().is_some_and(|proof| !proof.holds(board, pair.start(board), pair.goal())) {
            return Err(Error::Internal(format!("the proof for {} fails its check", pair.name(board))));
        }
        let (solution, reason) = (proof.as_ref().and_then(Proof::solution), proof.as_ref().and_then(Proof::reason));
        let mut finish = Finish {
            hole: board.hole_name(pair.finish),
            verdict: match (solution, reason) {
                (Some(_), _) => VerdictKind::Solvable,
                (_, Some(_)) => VerdictKind::Impossible,
                _ => VerdictKind::Unknown,
            },
            reason: reason.map(Reason::kind),
            pagoda: reason.and_then(|reason| reason.weights(board)),
            solution: solution.map(|solution| solution.write(board, Default::default())),
            ..Finish::default()
        };
        for field in self.scope.measures(pair.vacant, Some(pair.finish)).fields(Subject::Pair) {
            finish.set(
                field,
                if reason.is_some() {
                    Measured::of_impossible(field)
                } else {
                    Measured::new(true, known.value(field).map(|value| value.mapped(board, &symmetry.inverse())))
                },
            );
        }
        if finish.shortest.is_unknown() {
            finish.shortest_at_least =
                Some(known.moves_at_least().max(u32::from(!pair.goal().is_met(pair.start(board)))));
            finish.shortest_at_most = solution.map(|solution| solution.moves().count() as u32);
        }
        check_games(board, (pair.start(board), Some(pair.goal())), |field| finish.get(field).known().cloned())
            .map_err(|fault| Error::Internal(format!("{}: {fault}", pair.name(board))))?;
        finish.limit =
            finish.has_gap().then(|| self.limit(&[canonical.vacant, canonical_start(board, pair.finish.into())]));
        Ok(finish)
    }

    /// The limit that stopped work which fell to one of these starts.
    fn limit(&self, starts: &[Position]) -> Limit {
        starts.iter().find_map(|start| self.reasons.by_start.get(start)).copied().unwrap_or(self.reasons.otherwise)
    }
}
