//! Rechecking an analysis with core's checkers, which share nothing with the engines.

mod agreement;
mod entry;

use pegsol_core::{Board, Position};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{
    analysis::{
        document::Analysis,
        entries::{Finish, Start},
        summary::summarize,
    },
    model::{Pair, Scope, start_name},
};

/// What rechecking an analysis found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// A sentence for each thing that is wrong.
    pub faults: Vec<String>,
    /// The first fault that leaves a verdict or a game without evidence that holds.
    #[serde(skip)]
    pub false_evidence: Option<String>,
    /// Solutions that were replayed.
    pub solutions: usize,
    /// Class proofs that were rechecked.
    pub classes: usize,
    /// Pagodas that were rechecked.
    pub pagodas: usize,
    /// Proofs by exhaustion, which only another run can confirm.
    pub exhaustions: usize,
    /// Counts, odds, fewest moves and fewest pegs above 1. They were checked only against each other.
    pub figures: usize,
    /// Pairs without a verdict.
    pub unknown: usize,
}

/// Rechecks every solution, class and pagoda, and that the analysis agrees with itself and its request.
pub fn audit(analysis: &Analysis) -> Audit {
    let parsed = analysis.board.to_board().and_then(|board| Ok((Scope::from_info(&board, &analysis.request)?, board)));
    let (scope, board) = match parsed {
        Ok(parsed) => parsed,
        Err(error) => {
            let fault = error.to_string();
            return Audit { faults: vec![fault.clone()], false_evidence: Some(fault), ..Audit::default() };
        }
    };
    let mut auditor = Auditor { board: &board, scope: &scope, audit: Audit::default() };
    let listing = auditor.listing(analysis);
    for start in &listing {
        auditor.start(start);
        start.finishes.iter().for_each(|&(pair, finish)| auditor.finish(pair, finish, start.start));
    }
    auditor.agreement(&listing);
    auditor.totals(analysis);
    auditor.audit
}

/// A start of the analysis with its names resolved.
struct Listed<'a> {
    vacant: Position,
    start: &'a Start,
    finishes: Vec<(Pair, &'a Finish)>,
}

struct Auditor<'a> {
    board: &'a Board,
    scope: &'a Scope,
    audit: Audit,
}

impl Auditor<'_> {
    fn fault(&mut self, subject: &str, fault: impl std::fmt::Display) {
        self.audit.faults.push(format!("{subject}: {fault}"));
    }

    fn false_evidence(&mut self, subject: &str, fault: String) {
        self.audit.false_evidence.get_or_insert_with(|| format!("{subject}: {fault}"));
        self.fault(subject, fault);
    }

    fn start_subject(&self, vacant: Position) -> String {
        format!("start {}", start_name(self.board, vacant))
    }

    /// Resolves the names, and checks that what is listed is what was asked for, once each.
    fn listing<'a>(&mut self, analysis: &'a Analysis) -> Vec<Listed<'a>> {
        let asked = self.scope.vacancies();
        let (mut listing, mut seen) = (Vec::new(), FxHashSet::default());
        for start in &analysis.starts {
            let vacant = match self.board.holes_named(&start.vacant.join(",")) {
                Ok(vacant) => vacant,
                Err(error) => {
                    self.fault("a start", error);
                    continue;
                }
            };
            let subject = self.start_subject(vacant);
            if !seen.insert(vacant) {
                self.fault(&subject, "it is listed twice");
            } else if !asked.contains(&vacant) {
                self.fault(&subject, "the request does not have it");
            }
            listing.push(Listed { vacant, start, finishes: self.finishes(vacant, start, &subject) });
        }
        for &vacant in asked.iter().filter(|vacant| !seen.contains(vacant)) {
            self.fault(&self.start_subject(vacant), "the request has it, but it is not listed");
        }
        listing
    }

    fn finishes<'a>(&mut self, vacant: Position, start: &'a Start, subject: &str) -> Vec<(Pair, &'a Finish)> {
        let (mut finishes, mut seen) = (Vec::new(), Position::EMPTY);
        for entry in &start.finishes {
            match self.board.hole(&entry.hole) {
                Ok(finish) => {
                    if seen.contains(finish) {
                        self.fault(subject, format!("finish {} is listed twice", self.board.hole_name(finish)));
                    }
                    seen = seen | finish.into();
                    finishes.push((Pair { vacant, finish }, entry));
                }
                Err(error) => self.fault(subject, error),
            }
        }
        let asked = self.scope.finishes(vacant);
        for (holes, fault) in [(asked, "are asked for but not listed"), (seen, "are listed but not asked for")] {
            let odd = holes & (asked ^ seen);
            if !odd.is_empty() && !asked.is_empty() {
                self.fault(subject, format!("these finishes {fault}: {}", self.board.hole_names(odd).join(", ")));
            }
        }
        finishes
    }

    fn totals(&mut self, analysis: &Analysis) {
        let (stated, actual) = (&analysis.summary, summarize(self.board, &analysis.starts));
        for (field, stated, actual) in [
            ("solvable_starts", stated.solvable_starts, actual.solvable_starts),
            ("solvable_pairs", stated.solvable_pairs, actual.solvable_pairs),
            ("distinct_solvable_pairs", stated.distinct_solvable_pairs, actual.distinct_solvable_pairs),
            ("unknown_pairs", stated.unknown_pairs, actual.unknown_pairs),
        ] {
            if stated != actual {
                self.fault("summary", format!("{field} is {stated}, but the starts give {actual}"));
            }
        }
        if stated.fewest_moves.is_some() && stated.fewest_moves != actual.fewest_moves {
            self.fault("summary", "fewest_moves is not what the starts give");
        }
        match (analysis.complete, analysis.starts.iter().all(Start::is_complete)) {
            (true, false) => self.fault("complete", "it is true, but something is unknown"),
            (false, true) => self.fault("complete", "it is false, but nothing is unknown"),
            _ => {}
        }
        if !analysis.request.parts.is_empty() && self.scope.to_info() != analysis.request {
            self.fault("request", "it is not the union of its parts");
        }
    }
}
