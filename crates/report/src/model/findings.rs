//! What an analysis found, in plain sentences.

use pegsol_analyzer::{Measures, ReasonKind, VerdictKind};

use super::{
    checked::CheckedAnalysis,
    entry::CheckedPair,
    ranges,
    words::{self, listed},
};
use crate::text::{counted, grouped};

/// The most starts that a sentence names.
const NAMED_STARTS: usize = 6;

/// The most different results that one sentence lists.
const LISTED_RESULTS: usize = 3;

/// The findings, the most general first.
pub fn of(checked: &CheckedAnalysis<'_>) -> Vec<String> {
    let verdicts = [starts, pairs, impossible, complement_problems, best_results];
    let verdicts = verdicts.into_iter().filter_map(|sentence| sentence(checked));
    verdicts.chain(ranges::of(checked)).chain(not_measured(checked)).collect()
}

/// The sentence or two that sum up a board.
pub fn headline(checked: &CheckedAnalysis<'_>) -> Vec<String> {
    [starts(checked), pairs(checked)].into_iter().flatten().collect()
}

/// What is unknown, if anything is.
pub fn unknowns(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let is_partial_pair = |pair: &&CheckedPair<'_>| pair.verdict.kind() != VerdictKind::Unknown && pair.has_gap();
    let gaps = [
        ("the verdict of", checked.count(VerdictKind::Unknown), "pair"),
        ("some measures of", checked.pairs.iter().filter(is_partial_pair).count(), "decided pair"),
        ("some measures of", checked.starts.iter().filter(|start| start.has_gap()).count(), "start"),
    ];
    let gaps: Vec<_> = gaps
        .iter()
        .filter(|gap| gap.1 > 0)
        .map(|(what, count, noun)| format!("{what} {}", counted(*count, noun)))
        .collect();
    let stopped = words::stopped(checked.analysis.limit());
    if gaps.is_empty() {
        (!checked.analysis.complete).then(|| format!("The run {stopped}."))
    } else {
        Some(format!("The run {stopped}. Still unknown: {}.", listed(gaps)))
    }
}

/// Which of the basic measures were not asked for, if any.
fn not_measured(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let asked = checked.measures();
    let rest: Vec<_> = Measures::all().iter().filter(|&measure| !asked.has(measure)).map(|m| m.name()).collect();
    (!rest.is_empty()).then(|| format!("Not measured: {}.", listed(rest)))
}

fn starts(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let finishes = checked.finishing_holes();
    let goal = match checked.board.hole_names(finishes).join(" or ") {
        _ if checked.analysis.request.is_of_complements() => "one peg in the hole that was empty".to_owned(),
        _ if finishes == checked.board.full() => "one peg".to_owned(),
        names => format!("one peg in {names}"),
    };
    let (all, solvable, open) = (checked.starts.len(), checked.solvable_starts(), checked.undecided_starts());
    if let [start] = &checked.starts[..] {
        let can = match (solvable, open) {
            (0, 0) => "cannot",
            (0, _) => "may or may not",
            _ => "can",
        };
        let vacant = listed(checked.board.hole_names(start.vacant));
        return Some(format!("With {vacant} empty, the board {can} be played down to {goal}."));
    }
    Some(match (solvable, open) {
        (0, 0) => format!("None of the {all} starts can be played down to {goal}."),
        (0, _) => format!("None of the {all} starts is known to lead to {goal}; for {open} the answer is unknown."),
        _ if solvable == all => format!("All {all} starts can be played down to {goal}."),
        (_, 0) => format!("Of the {all} starts, {solvable} can be played down to {goal}."),
        _ => format!(
            "Of the {all} starts, at least {solvable} can be played down to {goal}; for {open} more the answer is unknown."
        ),
    })
}

fn pairs(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let solvable = checked.count(VerdictKind::Solvable);
    let at_least = if checked.count(VerdictKind::Unknown) > 0 { "at least " } else { "" };
    let are = if solvable == 1 { "is" } else { "are" };
    let all = grouped(checked.pairs.len());
    let mut sentence =
        format!("Of the {all} pairs of start and finish, {at_least}{} {are} solvable", grouped(solvable));
    if checked.board.knows_symmetries() {
        sentence += &format!(": {at_least}{} up to symmetry", grouped(checked.distinct_solvable().count()));
    }
    (solvable > 0 && checked.pairs.len() > 1).then(|| sentence + ".")
}

fn impossible(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let count = |reason| checked.pairs.iter().filter(|pair| pair.reason() == Some(reason)).count();
    let reasons = [ReasonKind::Class, ReasonKind::Pagoda, ReasonKind::Exhaustion];
    let used: Vec<_> = reasons.into_iter().filter(|&reason| count(reason) > 0).collect();
    let subject = match checked.count(VerdictKind::Impossible) {
        0 => return None,
        1 => "One pair is".to_owned(),
        pairs => format!("{} pairs are", grouped(pairs)),
    };
    let each = used.iter().map(|&reason| format!("{} by {}", grouped(count(reason)), words::reason(reason)));
    Some(match used[..] {
        [reason] => format!("{subject} proved impossible by {}.", words::reason(reason)),
        _ => format!("{subject} proved impossible: {}.", listed(each)),
    })
}

/// The complement problems: to finish in the hole that was empty.
fn complement_problems(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let pairs = checked.complement_problems();
    let solvable = pairs.iter().filter(|pair| pair.is_solvable()).count();
    let open = pairs.iter().any(|pair| pair.verdict.kind() == VerdictKind::Unknown);
    let subject = match solvable {
        _ if pairs.len() < 2 || pairs.len() < checked.starts.len() || checked.solvable_starts() == 0 => return None,
        // The first finding has said it.
        _ if checked.analysis.request.is_of_complements() => return None,
        0 if open => return None,
        0 => "No start".to_owned(),
        _ if solvable == pairs.len() => "Every start".to_owned(),
        _ if open => format!("At least {}", counted(solvable, "start")),
        _ => counted(solvable, "start"),
    };
    Some(format!("{subject} can finish in the hole that was empty at first."))
}

fn best_results(checked: &CheckedAnalysis<'_>) -> Option<String> {
    let mut results: Vec<((u32, bool), Vec<String>)> = Vec::new();
    for start in checked.distinct_starts().filter(|start| start.fewest.pegs > 1) {
        let result = (start.fewest.pegs, start.fewest.proved);
        match results.iter_mut().find(|other| other.0 == result) {
            Some(group) => group.1.push(checked.start_name(start)),
            None => results.push((result, vec![checked.start_name(start)])),
        }
    }
    let clause = |((pegs, proved), names): ((u32, bool), Vec<String>)| {
        let from =
            if names.len() > NAMED_STARTS { checked.counted_distinct(names.len(), "start") } else { listed(names) };
        format!("{pegs} pegs from {from} ({})", if proved { "proved best" } else { "not proved best" })
    };
    let has_images = checked.distinct_starts().any(|start| start.fewest.pegs > 1 && start.orbit.size > 1);
    let lead = if has_images { "Up to symmetry, the" } else { "The" };
    match results.len() {
        0 => None,
        1..=LISTED_RESULTS => Some(format!(
            "{lead} best result found is {}.",
            results.into_iter().map(clause).collect::<Vec<_>>().join("; ")
        )),
        _ => Some("The table of starts gives the best result found from each start.".to_owned()),
    }
}
