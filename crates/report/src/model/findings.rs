//! What an analysis found, in plain sentences.

use pegsol_analyzer::{
    Count, Measures,
    analysis::{Finish, Measured, ReasonKind, VerdictKind},
};

use super::{
    study::{Pair, Start, Study},
    words::{self, counted, counted_exactly, grouped, listed},
};

/// The most starts that a sentence names.
const NAMED_STARTS: usize = 6;

/// The findings, the most general first.
pub fn of(study: &Study<'_>) -> Vec<String> {
    let sentences = [starts, pairs, impossible, returns, best_results, featured, shortest, solutions, odds, reachable];
    sentences.into_iter().filter_map(|sentence| sentence(study)).collect()
}

/// One sentence for a comparison of boards.
pub fn headline(study: &Study<'_>) -> String {
    [starts(study), pairs(study)].into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// What is unknown, if anything is.
pub fn gaps(study: &Study<'_>) -> Option<String> {
    let lacks_figure = |pair: &&Pair<'_>| {
        let Finish { verdict, winning, solutions, shortest, odds, levels, .. } = pair.data;
        let unknown = [
            winning.is_unknown(),
            solutions.is_unknown(),
            shortest.is_unknown(),
            odds.is_unknown(),
            levels.is_unknown(),
        ];
        *verdict != VerdictKind::Unknown && unknown.contains(&true)
    };
    let lacks_count = |start: &&Start<'_>| start.data.reachable.is_unknown() || start.data.levels.is_unknown();
    let gaps = [
        ("the verdict of", study.count(VerdictKind::Unknown), "pair"),
        ("some measures of", study.pairs.iter().filter(lacks_figure).count(), "decided pair"),
        ("the reachable positions of", study.starts.iter().filter(lacks_count).count(), "start"),
    ];
    let gaps: Vec<_> = gaps
        .iter()
        .filter(|gap| gap.1 > 0)
        .map(|(what, count, noun)| format!("{what} {}", counted(*count, noun)))
        .collect();
    let stopped = words::stopped(study.analysis.limit());
    if gaps.is_empty() {
        (!study.analysis.complete).then(|| format!("The run {stopped}."))
    } else {
        Some(format!("The run {stopped}. Still unknown: {}.", listed(gaps)))
    }
}

/// Which measures were not asked for, if any.
pub fn not_measured(study: &Study<'_>) -> Option<String> {
    let asked: Measures = study.analysis.request.measures.iter().copied().collect();
    let rest: Vec<_> = Measures::all().iter().filter(|&measure| !asked.has(measure)).map(|m| m.name()).collect();
    (!rest.is_empty()).then(|| format!("Not measured: {}.", listed(rest)))
}

fn starts(study: &Study<'_>) -> Option<String> {
    let finishes = study.finishing_holes();
    let goal = match study.board.hole_names(finishes).join(" or ") {
        _ if finishes == study.board.full() => "one peg".to_owned(),
        names => format!("one peg in {names}"),
    };
    let (all, solvable) = (study.starts.len(), study.solvable_starts());
    let is_open = |start: &&Start<'_>| {
        study.finishes(start, VerdictKind::Solvable).is_empty()
            && !study.finishes(start, VerdictKind::Unknown).is_empty()
    };
    let open = study.starts.iter().filter(is_open).count();
    if let [start] = &study.starts[..] {
        let can = if solvable > 0 {
            "can"
        } else if open > 0 {
            "may or may not"
        } else {
            "cannot"
        };
        return Some(format!(
            "With {} empty, the board {can} be played down to {goal}.",
            listed(study.board.hole_names(start.vacant))
        ));
    }
    Some(match (solvable, open) {
        (0, 0) => format!("None of the {all} starts can be played down to {goal}."),
        (0, _) => format!("None of the {all} starts is known to lead to {goal}; for {open} the answer is unknown."),
        _ if solvable == all => format!("All {all} starts can be played down to {goal}."),
        (_, 0) => format!("Of the {all} starts, {solvable} can be played down to {goal}."),
        _ => format!(
            "Of the {all} starts, {solvable} can be played down to {goal}; for {open} more the answer is unknown."
        ),
    })
}

fn pairs(study: &Study<'_>) -> Option<String> {
    let solvable = study.count(VerdictKind::Solvable);
    let at_least = if study.count(VerdictKind::Unknown) > 0 { "at least " } else { "" };
    (solvable > 0 && study.pairs.len() > 1).then(|| {
        format!(
            "Of the {} pairs of start and finish, {at_least}{} {} solvable: {} up to symmetry.",
            grouped(study.pairs.len()),
            grouped(solvable),
            if solvable == 1 { "is" } else { "are" },
            grouped(study.distinct_solvable().count())
        )
    })
}

fn impossible(study: &Study<'_>) -> Option<String> {
    let count = |reason| study.pairs.iter().filter(|pair| pair.reason() == Some(reason)).count();
    let reasons = [ReasonKind::Class, ReasonKind::Pagoda, ReasonKind::Exhaustion];
    let used: Vec<_> = reasons.into_iter().filter(|&reason| count(reason) > 0).collect();
    let subject = match study.count(VerdictKind::Impossible) {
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
fn returns(study: &Study<'_>) -> Option<String> {
    let pairs: Vec<_> = study.pairs.iter().filter(|pair| study.starts[pair.start].vacant == pair.hole.into()).collect();
    let solvable = pairs.iter().filter(|pair| pair.is_solvable()).count();
    let open = pairs.iter().any(|pair| pair.data.verdict == VerdictKind::Unknown);
    let subject = match solvable {
        _ if pairs.len() < 2 || pairs.len() < study.starts.len() || study.solvable_starts() == 0 => return None,
        0 if open => return None,
        0 => "No start".to_owned(),
        _ if solvable == pairs.len() => "Every start".to_owned(),
        _ if open => format!("At least {}", counted(solvable, "start")),
        _ => counted(solvable, "start"),
    };
    Some(format!("{subject} can finish in the hole that was empty at first."))
}

fn best_results(study: &Study<'_>) -> Option<String> {
    let mut results: Vec<((u32, bool), Vec<String>)> = Vec::new();
    for start in study.distinct_starts().filter(|start| start.data.fewest_pegs > 1) {
        let result = (start.data.fewest_pegs, start.data.fewest_pegs_proved);
        match results.iter_mut().find(|other| other.0 == result) {
            Some(group) => group.1.push(study.start_name(start)),
            None => results.push((result, vec![study.start_name(start)])),
        }
    }
    let clause = |((pegs, proved), names): ((u32, bool), Vec<String>)| {
        let from = if names.len() > NAMED_STARTS { counted(names.len(), "distinct start") } else { listed(names) };
        format!("{pegs} pegs from {from} ({})", if proved { "proved best" } else { "not proved best" })
    };
    let has_images = study.distinct_starts().any(|start| start.data.fewest_pegs > 1 && start.orbit.size > 1);
    let lead = if has_images { "Up to symmetry, the" } else { "The" };
    match results.len() {
        0 => None,
        1..=3 => Some(format!(
            "{lead} best result found is {}.",
            results.into_iter().map(clause).collect::<Vec<_>>().join("; ")
        )),
        _ => Some("The table of starts gives the best result found from each start.".to_owned()),
    }
}

fn featured(study: &Study<'_>) -> Option<String> {
    let pair = Some(study.featured()).filter(|pair| pair.is_solvable())?;
    let facts = [
        pair.data.solutions.known().map(|count| counted_exactly(count, "solution")),
        pair.data.winning.known().map(|count| counted_exactly(count, "winning position")),
        pair.data.shortest.known().map(|&moves| format!("a shortest solution of {}", counted(moves as usize, "move"))),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    (!facts.is_empty()).then(|| format!("The game {} has {}.", study.pair_name(pair), listed(facts)))
}

/// The least and the greatest of a measure, each with whose it is.
struct Extremes<'a, T> {
    least: (&'a T, String),
    most: (&'a T, String),
    /// A qualification to end the sentence with, if the measure is not known for all.
    scope: &'static str,
}

impl<'a, T: PartialOrd> Extremes<'a, T> {
    fn of(items: impl Iterator<Item = (&'a Measured<T>, String)>) -> Option<Self> {
        let items: Vec<_> = items.collect();
        let known = || items.iter().filter_map(|(measured, name)| Some((measured.known()?, name.clone())));
        Some(Self {
            least: known().reduce(|a, b| if b.0 < a.0 { b } else { a })?,
            most: known().reduce(|a, b| if b.0 > a.0 { b } else { a })?,
            scope: if known().count() == items.len() { "" } else { ", among those that are known" },
        })
    }

    fn of_pairs(study: &Study<'a>, measure: fn(&Finish) -> &Measured<T>) -> Option<Self> {
        let open = study.distinct_pairs().filter(|pair| pair.data.verdict != VerdictKind::Impossible);
        Self::of(open.map(|pair| (measure(pair.data), study.pair_name(pair))))
    }

    /// Such as `from 15 (c2 → c5) to 19 (d2 → d2)`, unless all are equal.
    fn range(&self, text: impl Fn(&T) -> String) -> Option<String> {
        let Self { least, most, scope } = self;
        (least.0 != most.0)
            .then(|| format!("from {} ({}) to {} ({}){scope}", text(least.0), least.1, text(most.0), most.1))
    }
}

fn shortest(study: &Study<'_>) -> Option<String> {
    let moves =
        Extremes::of_pairs(study, |finish| &finish.shortest).filter(|_| study.distinct_solvable().count() > 1)?;
    let text = |&moves: &u32| counted(moves as usize, "move");
    let range = moves.range(text).unwrap_or_else(|| format!("{} for every pair{}", text(moves.least.0), moves.scope));
    Some(format!("Shortest solutions take {range}."))
}

fn solutions(study: &Study<'_>) -> Option<String> {
    let range = Extremes::of_pairs(study, |finish| &finish.solutions)?.range(|count| count.grouped())?;
    Some(format!("The number of solutions runs {range}."))
}

fn odds(study: &Study<'_>) -> Option<String> {
    let Extremes { most: (&odds, pair), scope, .. } = Extremes::of_pairs(study, |finish| &finish.odds)?;
    let chance = match odds.recip() {
        games if !(1.0..f64::MAX).contains(&games) => return None,
        games if games < 10.0 => format!("{:.0}% of games", odds * 100.0),
        games if games < 1e15 => format!("about one game in {}", Count::from(games.round() as u64).grouped()),
        games => format!("about one game in {games:.2e}"),
    };
    let best = if study.distinct_solvable().count() > 1 {
        format!(", the best odds of any pair{scope}")
    } else {
        String::new()
    };
    Some(format!("Random play wins {pair} in {chance}{best}."))
}

fn reachable(study: &Study<'_>) -> Option<String> {
    let counts = Extremes::of(study.distinct_starts().map(|start| (&start.data.reachable, study.start_name(start))))?;
    let (count, start) = &counts.most;
    Some(match counts.range(|count| count.grouped()) {
        Some(range) => format!("The number of reachable positions runs {range}."),
        None => format!("Play from {start} can reach {}.", counted_exactly(count, "position")),
    })
}
