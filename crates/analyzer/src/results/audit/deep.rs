//! Handing what has no evidence to the checker, which shares nothing with the engines.

use pegsol_checker::{Claim, Limits, Outcome, Prime, Statement, check};
use serde::Serialize;

use super::Audit;
use crate::{
    model::Limit,
    runtime::{Control, Event},
    solver::Adviser,
};

/// The program and the results themselves take this much of the memory bound, or half of a smaller one.
const PROGRAM_BYTES: u64 = 32 << 20;

/// Numbers of claims, by kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ClaimCounts {
    /// Proofs by exhaustion.
    pub exhaustions: usize,
    /// Lower bounds on moves, and so the proved fewest moves.
    pub bounds: usize,
    /// Figures for `reachable` and `solutions`.
    pub counts: usize,
}

/// What [`Audit::recheck`] came to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Recheck {
    /// The claims that were found true or false.
    pub rechecked: ClaimCounts,
    /// The others.
    pub unchecked: ClaimCounts,
    /// A sentence for each of those.
    pub not_reached: Vec<String>,
    /// The prime modulo which solutions were counted.
    pub modulus: u32,
    /// Why some were not reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
}

/// A claim as some result makes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Stated {
    pub subject: String,
    pub claim: Claim,
    /// Whether it is the proof of an "impossible", which for a limit on the moves is a bound.
    pub is_verdict: bool,
}

impl Audit {
    /// An empty audit that also gathers what [`recheck`](Self::recheck) needs.
    pub fn deep() -> Self {
        Self { claims: Some(Vec::new()), ..Self::default() }
    }

    /// Rechecks the proofs by exhaustion, lower bounds and counts of the results so far, the cheapest first. Those that
    /// it reaches no longer count in `exhaustions` and `figures`.
    pub fn recheck(&mut self, control: &Control) -> Recheck {
        let (stated, prime) = (self.claims.take().unwrap_or_default(), Prime::random());
        let limits = Limits {
            memory: control.memory() - PROGRAM_BYTES.min(control.memory() / 2),
            may_go_on: &|| control.check().is_ok(),
            report: &|done, total| control.report(Event::Problems { done: done as u64, total: total as u64 }),
        };
        let claims = Vec::from_iter(stated.iter().map(|it| it.claim.clone()));
        let (rechecked, unchecked, not_reached) = Default::default();
        let mut recheck = Recheck { rechecked, unchecked, not_reached, modulus: prime.get(), limit: None };
        for (stated, outcome) in stated.iter().zip(check(&claims, prime, &Adviser(control), &limits)) {
            let is_settled = matches!(outcome, Outcome::Holds | Outcome::Fails(_));
            let counts = if is_settled { &mut recheck.rechecked } else { &mut recheck.unchecked };
            *match stated.claim.statement {
                _ if stated.is_verdict => &mut counts.exhaustions,
                Statement::AtLeast(..) => &mut counts.bounds,
                _ => &mut counts.counts,
            } += 1;
            let sentence = format!("{}: {}", stated.subject, in_words(&stated.claim.statement));
            match outcome {
                Outcome::Holds => {}
                Outcome::Fails(truth) => self.faults.push(format!("{sentence}, but {truth}")),
                Outcome::TooLarge | Outcome::NotReached => recheck.not_reached.push(sentence),
            }
        }
        self.exhaustions -= recheck.rechecked.exhaustions;
        self.figures -= recheck.rechecked.bounds + recheck.rechecked.counts;
        recheck.limit = (!recheck.not_reached.is_empty()).then(|| control.check().err().unwrap_or(Limit::Memory));
        recheck
    }
}

fn in_words(statement: &Statement) -> String {
    match statement {
        Statement::Impossible(_) => "it is said to be impossible".to_owned(),
        Statement::AtLeast(_, moves) => format!("it is said to need at least {moves} moves"),
        Statement::Solutions(_, count) => format!("it is said to have {count} solutions"),
        Statement::Reachable(count) => format!("it is said to reach {count} positions"),
    }
}
