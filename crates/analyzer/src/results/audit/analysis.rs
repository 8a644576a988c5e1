//! The checks of an analysis as a whole: that it lists what it was asked for, adds up, and agrees with its own images.

use pegsol_core::Position;
use rustc_hash::FxHashSet;

use super::{
    Audit,
    entry::{Auditor, sequences_to},
};
use crate::{
    facts::Facts,
    model::{Count, Field, Figures, Measures, Pair, Scope, Subject, Value, start_name},
    results::{
        analysis::{Analysis, Start},
        summary::Summary,
    },
};

impl Audit {
    /// Rechecks one more analysis, as [`audit`](super::audit()) does.
    pub fn add_analysis(&mut self, analysis: &Analysis) {
        let board = &analysis.board;
        analysis.flaws.iter().for_each(|flaw| self.add_false_evidence(flaw.clone()));
        let scope = match analysis.scope() {
            Ok(scope) => scope,
            Err(error) => return self.faults.push(error.to_string()),
        };
        let (asked, mut seen) = (scope.vacancies(), FxHashSet::default());
        for start in &analysis.starts {
            let subject = &format!("start {}", start_name(board, start.vacant));
            let mut auditor = Auditor { board, subject, audit: self };
            if !seen.insert(start.vacant) {
                auditor.fault("it is listed twice");
            } else if !asked.contains(&start.vacant) {
                auditor.fault("the request does not have it");
            }
            auditor.listed_start(start, &scope);
            for finish in &start.finishes {
                let pair = Pair::new(start.vacant, finish.hole);
                let mut auditor = Auditor { board, subject: &pair.name(board), audit: self };
                auditor.pair((pair, None), &finish.verdict, finish, start);
                let measures = scope.measures(start.vacant, Some(finish.hole));
                auditor.presence(Subject::Pair, finish, measures, finish.verdict.reason().is_some());
                auditor.limit(!finish.is_complete(), finish.limit);
            }
        }
        let missing = asked.iter().filter(|vacant| !seen.contains(vacant)).map(|&vacant| start_name(board, vacant));
        self.faults.extend(missing.map(|name| format!("start {name}: the request has it, but it is not listed")));

        let mut facts = Facts::new(board);
        let clashes = analysis.facts().filter_map(|fact| facts.add(fact).err());
        self.faults.extend(clashes.map(|clash| format!("two images or reversals disagree: {}", clash.0)));
        self.add_totals(analysis, &scope);
    }

    fn add_totals(&mut self, analysis: &Analysis, scope: &Scope) {
        let (stated, actual) = (&analysis.summary, Summary::of(&analysis.board, &analysis.starts));
        for (field, stated, actual) in [
            ("solvable_starts", stated.solvable_starts, actual.solvable_starts),
            ("solvable_pairs", stated.solvable_pairs, actual.solvable_pairs),
            ("distinct_solvable_pairs", stated.distinct_solvable_pairs, actual.distinct_solvable_pairs),
            ("unknown_pairs", stated.unknown_pairs, actual.unknown_pairs),
        ] {
            self.faults.extend(
                (stated != actual).then(|| format!("summary: {field} is {stated}, but the starts give {actual}")),
            );
        }
        let mut fault_if = |is_wrong: bool, fault: &str| self.faults.extend(is_wrong.then(|| fault.to_owned()));
        let is_complete = analysis.starts.iter().all(Start::is_complete);
        fault_if(
            stated.fewest_moves.is_some() && stated.fewest_moves != actual.fewest_moves,
            "summary: fewest_moves is not what the starts give",
        );
        fault_if(analysis.complete && !is_complete, "complete: it is true, but something is unknown");
        fault_if(!analysis.complete && is_complete, "complete: it is false, but nothing is unknown");
        fault_if(!scope.has_union(&analysis.request), "request: it is not the union of its parts");
    }
}

impl Auditor<'_> {
    fn listed_start(&mut self, start: &Start, scope: &Scope) {
        let board = self.board;
        self.start(board.complement(start.vacant), start, Some(start.fewest));
        self.presence(Subject::Start, start, scope.measures(start.vacant, None), false);
        self.limit(start.has_gap(), start.limit);

        let (asked, mut seen) = (scope.finishes(start.vacant), Position::EMPTY);
        for finish in &start.finishes {
            if seen.contains(finish.hole) {
                self.fault(format!("finish {} is listed twice", board.hole_name(finish.hole)));
            }
            seen = seen | finish.hole.into();
        }
        for (holes, fault) in [(asked, "are asked for but not listed"), (seen, "are listed but not asked for")] {
            let odd = holes & (asked ^ seen);
            if !odd.is_empty() && !asked.is_empty() {
                self.fault(format!("these finishes {fault}: {}", board.hole_names(odd).join(", ")));
            }
        }

        let in_class = board.holes().filter(|&hole| Pair::new(start.vacant, hole).passes_class_test(board));
        let open = Vec::from_iter(
            in_class.map(|hole| start.finish(hole)).filter(|it| it.is_none_or(|it| it.verdict.reason().is_none())),
        );
        let fewest = start.fewest.pegs;
        if fewest > 1 && start.finishes.iter().any(|finish| finish.verdict.solution().is_some()) {
            self.fault(format!("fewest_pegs is {fewest}, but a finish is solvable"));
        } else if fewest == 1 && open.is_empty() {
            self.fault("fewest_pegs is 1, but every finish is impossible");
        }
        if start.finishes.iter().filter_map(|finish| finish.odds.known()).sum::<f64>() > 1.0 + 1e-6 {
            self.fault("the odds of its finishes add up to more than 1");
        }
        let counts = Vec::from_iter(open.iter().filter_map(|&finish| finish?.solutions.known()));
        let solutions: Count = counts.iter().copied().sum();
        if let Some(games) = sequences_to(start, 1)
            && (solutions > games || solutions < games && counts.len() == open.len())
        {
            self.fault(format!("its finishes have {solutions} solutions, but {games} of its games leave one peg"));
        }
    }

    /// Checks that the fields are those that were asked for.
    fn presence(&mut self, subject: Subject, figures: &Figures, measures: Measures, is_impossible: bool) {
        for field in Field::of(subject) {
            let is_expected = measures.gives(field) && (!is_impossible || Value::if_impossible(field.kind()).is_some());
            match (is_expected, figures.get(field).is_absent()) {
                (true, true) => self.fault(format!("{} is asked for, but absent", field.name())),
                (false, false) => self.fault(format!("{} should be absent", field.name())),
                _ => {}
            }
        }
    }
}
