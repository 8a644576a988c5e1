//! Counts by number of pegs, which a report shows as a table and a chart.

use std::collections::{BTreeMap, BTreeSet};

use pegsol_analyzer::{Count, Level, Measured};

use super::{
    checked::CheckedAnalysis,
    entry::CheckedStart,
    quantity::{Quantity, Scalar},
    table::{Datum, TextTable},
};

/// The counts of one distinct start or pair.
pub struct Breakdown {
    /// The id and the name of its start or pair.
    pub id: String,
    pub subject: String,
    /// What is counted, such as `Positions by level`.
    pub topic: &'static str,
    pub series: Vec<Series>,
}

/// One column of a breakdown.
pub struct Series {
    pub title: &'static str,
    pub counts: Measured<BTreeMap<u32, Count>>,
}

impl Series {
    fn of<Row: Clone>(title: &'static str, rows: &Measured<Vec<Row>>, entry: fn(&Row) -> (u32, Count)) -> Self {
        Self { title, counts: rows.clone().map(|rows| rows.iter().map(entry).collect()) }
    }

    fn at(&self, pegs: u32) -> Quantity {
        match &self.counts {
            Measured::Known(counts) => Quantity::Exact(Scalar::Whole(counts.get(&pegs).cloned().unwrap_or_default())),
            Measured::Unknown | Measured::Between(_) => Quantity::Unknown,
            Measured::Absent => Quantity::NotMeasured,
        }
    }
}

impl Breakdown {
    /// A row for each number of pegs, the most first.
    pub fn table(&self) -> TextTable {
        let counts = self.series.iter().filter_map(|series| series.counts.known());
        let pegs: BTreeSet<u32> = counts.flat_map(BTreeMap::keys).copied().collect();
        let row = |pegs: u32| {
            let counts = self.series.iter().map(|series| Datum::Number(series.at(pegs)));
            [Datum::number(pegs)].into_iter().chain(counts).collect()
        };
        TextTable::new(
            format!("{} for {}.", self.topic, self.subject),
            ["Pegs"].into_iter().chain(self.series.iter().map(|series| series.title)).map(String::from),
            pegs.into_iter().rev().map(row).collect(),
        )
    }
}

fn has_rows<Row>(rows: &Measured<Vec<Row>>) -> bool {
    rows.known().is_some_and(|rows| !rows.is_empty())
}

/// Reachable and winning positions, for every distinct start and pair that has some. The featured pair is first.
pub fn levels(checked: &CheckedAnalysis<'_>) -> Vec<Breakdown> {
    let breakdown = |id, subject, reachable, winning| {
        let all = |level: &Level| (level.pegs, level.positions.clone());
        let distinct = |level: &Level| (level.pegs, level.distinct.clone().unwrap_or_default());
        let mut series = vec![
            Series::of("Reachable", reachable, all),
            Series::of("Distinct reachable", reachable, distinct),
            Series::of("Winning", winning, all),
            Series::of("Distinct winning", winning, distinct),
        ];
        series.retain(|series| checked.board.knows_symmetries() || !series.title.starts_with("Distinct"));
        Breakdown { id, subject, topic: "Positions by level", series }
    };
    let pairs = checked.distinct_pairs().filter(|pair| has_rows(&pair.levels)).map(|pair| {
        breakdown(pair.id(), checked.pair_name(pair), &checked.start_of(pair).reachable_levels, &pair.levels)
    });
    let starts = checked
        .distinct_starts()
        .filter(|start| has_rows(&start.reachable_levels))
        .map(|start| breakdown(start.id(), checked.start_subject(start), &start.reachable_levels, &Measured::Absent));
    let mut all: Vec<_> = pairs.chain(starts).collect();
    let featured = checked.featured().id();
    all.sort_by_key(|breakdown| breakdown.id != featured);
    all
}

/// What to say where there are no [`levels`].
pub fn why_no_levels(checked: &CheckedAnalysis<'_>) -> &'static str {
    if checked.pairs.iter().any(|pair| pair.levels.is_unknown()) {
        "Unknown: the run stopped before it had counted positions by level."
    } else if checked.pairs.iter().any(|pair| !pair.levels.is_absent()) {
        "No pair is solvable, so no position is winning, and reachable positions were not counted by level."
    } else {
        "Not measured. The measures levels and reachable add a chart and tables here."
    }
}

/// How games end, for every distinct start where that is known. The start of the featured pair is first.
pub fn endings(checked: &CheckedAnalysis<'_>) -> Vec<Breakdown> {
    let breakdown = |start: &CheckedStart<'_>| {
        let endings = &start.endings;
        let series = vec![
            Series::of("Sequences", endings, |ending| (ending.pegs, ending.sequences.clone())),
            Series::of("Stuck positions", endings, |ending| (ending.pegs, ending.stuck.clone())),
            Series::of("Games", endings, |ending| (ending.pegs, ending.games.clone())),
        ];
        Breakdown { id: start.id(), subject: checked.start_subject(start), topic: "How games end", series }
    };
    let mut all: Vec<_> = checked.distinct_starts().filter(|start| has_rows(&start.endings)).map(breakdown).collect();
    let featured = checked.start_of(checked.featured()).id();
    all.sort_by_key(|breakdown| breakdown.id != featured);
    all
}
