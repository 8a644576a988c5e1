//! The tables of starts, pairs, finishing holes and boards.

use pegsol_analyzer::{
    Count,
    analysis::{Finish, Measured, VerdictKind},
};
use pegsol_core::{Hole, Position};

use super::{
    gauge::Gauge,
    study::{Pair, Start, Study, least_image},
    table::{Cell, Table},
    words::{self, counted},
};

/// With no more distinct pairs than this, those that fail the class test are listed too.
const FEW_PAIRS: usize = 12;

pub fn starts(study: &Study<'_>) -> Table {
    let holes = |holes: Position| match holes.len() {
        0 => Cell::text("none").sorted_by(0),
        count => Cell::text(study.board.hole_names(holes).join(", ")).sorted_by(count),
    };
    let any_unknown = study.count(VerdictKind::Unknown) > 0;
    let row = |start: &Start<'_>| {
        vec![
            Cell::text(study.start_name(start)).sorted_by(start.orbit.leader),
            Cell::number(start.orbit.size),
            holes(study.finishes(start, VerdictKind::Solvable)),
            if any_unknown { holes(study.finishes(start, VerdictKind::Unknown)) } else { Cell::blank() },
            fewest_pegs(start),
            Cell::measured(&start.data.reachable, Cell::count),
            Cell::measured(&start.data.most_pegs_stuck, Cell::small),
        ]
    };
    let titles =
        ["Start", "Images", "Solvable finishes", "Unknown finishes", "Fewest pegs", "Reachable", "Most pegs stuck"];
    let rows: Vec<_> = study.distinct_starts().map(row).collect();
    Table::new(format!("{}.", counted(rows.len(), "distinct start")), &titles, rows)
}

pub fn fewest_pegs(start: &Start<'_>) -> Cell {
    Cell::small(&start.data.fewest_pegs).bound('≤', start.data.fewest_pegs_proved)
}

pub fn pairs(study: &Study<'_>) -> Table {
    let all = study.distinct_pairs().count();
    let row = |pair: &Pair<'_>| {
        let detail = pair.reason().map(words::reason).or(pair.data.limit.map(|limit| limit.name()));
        let verdict = match (words::verdict(pair.data.verdict), detail) {
            (verdict, Some(detail)) if !pair.is_solvable() => format!("{verdict} ({detail})"),
            (verdict, _) => verdict.to_owned(),
        };
        let names = [
            Cell::text(study.start_name(&study.starts[pair.start])).sorted_by(pair.start),
            Cell::text(study.board.hole_name(pair.hole)).sorted_by(pair.hole.index()),
            Cell::number(pair.orbit.size),
            Cell::text(verdict),
        ];
        names.into_iter().chain(Gauge::ALL.map(|gauge| gauge.cell(pair.data))).collect()
    };
    let shown = study.distinct_pairs().filter(|pair| all <= FEW_PAIRS || !pair.fails_class_test());
    let rows: Vec<_> = shown.map(row).collect();
    let caption = match (counted(rows.len(), "distinct pair"), all - rows.len()) {
        (_, _) if rows.is_empty() => format!("All {} are impossible by class.", counted(all, "distinct pair")),
        (shown, 0) => format!("{shown}."),
        (shown, rest) => format!("{shown} left by the class test, which rules out {} more.", words::grouped(rest)),
    };
    let titles = [["Start", "Finish", "Images", "Verdict"], Gauge::ALL.map(Gauge::title)].concat();
    Table::new(caption, &titles, rows)
}

/// The pairs that finish in `hole` and are not impossible.
pub fn ending_in<'a>(study: &Study<'a>, hole: Hole) -> Vec<&'a Finish> {
    let open = |pair: &&Pair<'_>| pair.hole == hole && pair.data.verdict != VerdictKind::Impossible;
    study.pairs.iter().filter(open).map(|pair| pair.data).collect()
}

/// Holes share a row when they are images of each other and have the same figures.
pub fn finishing_holes(study: &Study<'_>) -> Table {
    let mut groups: Vec<([Position; 1], Vec<Cell>, Vec<Hole>)> = Vec::new();
    for hole in study.finishing_holes().holes() {
        let finishes = ending_in(study, hole);
        let solvable = finishes.iter().filter(|finish| finish.verdict == VerdictKind::Solvable).count();
        let figures = vec![
            Cell::number(solvable).bound('≥', solvable == finishes.len()),
            total_solutions(&finishes),
            least_moves(&finishes),
            combined(&finishes, |finish| &finish.odds, |a, b| a.max(*b), Cell::odds, '≥'),
        ];
        let image = least_image(study.board.symmetries(), [hole.into()]);
        match groups.iter_mut().find(|group| group.0 == image && group.1 == figures) {
            Some(group) => group.2.push(hole),
            None => groups.push((image, figures, vec![hole])),
        }
    }
    let row = |(_, figures, holes): (_, Vec<Cell>, Vec<Hole>)| {
        let names = study.board.hole_names(holes.iter().copied().collect()).join(", ");
        [vec![Cell::text(names).sorted_by(holes[0].index())], figures].concat()
    };
    Table::new(
        "The starts that can finish in a hole, taken together. The figures are for each of a row’s holes.".to_owned(),
        &["Finish", "Starts", "Solutions", "Shortest", "Best odds"],
        groups.into_iter().map(row).collect(),
    )
}

pub fn comparison(studies: &[Study<'_>]) -> Table {
    let row = |study: &Study<'_>| {
        let open = study.distinct_pairs().filter(|pair| pair.data.verdict != VerdictKind::Impossible);
        let finishes: Vec<_> = open.map(|pair| pair.data).collect();
        let starts: Vec<_> = study.starts.iter().map(|start| start.data).collect();
        let unknown = study.count(VerdictKind::Unknown);
        let solvable = study.solvable_starts();
        let open_start =
            |start: &&Start<'_>| study.pairs_of(start).iter().any(|pair| pair.data.verdict != VerdictKind::Impossible);
        let greater = |a: Count, b: &Count| a.max(b.clone());
        vec![
            Cell::text(&study.name),
            Cell::number(study.board.hole_count()),
            Cell::number(study.starts.len()),
            Cell::number(solvable).bound('≥', solvable == study.starts.iter().filter(open_start).count()),
            Cell::number(study.count(VerdictKind::Solvable)).bound('≥', unknown == 0),
            Cell::number(study.distinct_solvable().count()).bound('≥', unknown == 0),
            least_moves(&finishes),
            combined(&starts, |start| &start.reachable, greater, Cell::count, '≥'),
            combined(&finishes, |finish| &finish.solutions, greater, Cell::count, '≥'),
        ]
    };
    let titles = [
        "Board",
        "Holes",
        "Starts",
        "Solvable starts",
        "Solvable pairs",
        "Distinct",
        "Shortest",
        "Most reachable",
        "Most solutions",
    ];
    let caption = "Each board over the starts and finishes that were analysed.".to_owned();
    Table::new(caption, &titles, studies.iter().map(row).collect())
}

fn total_solutions(finishes: &[&Finish]) -> Cell {
    let add = |mut sum: Count, count: &Count| {
        sum += count;
        sum
    };
    combined(finishes, |finish| &finish.solutions, add, Cell::count, '≥')
}

fn least_moves(finishes: &[&Finish]) -> Cell {
    combined(finishes, |finish| &finish.shortest, |a, b| a.min(*b), Cell::small, '≤')
}

/// Folds one measure over `items`. If some of them lack it, the result is a bound, marked with `sign`.
fn combined<I, T: Clone>(
    items: &[&I],
    measure: impl Fn(&I) -> &Measured<T>,
    fold: impl Fn(T, &T) -> T,
    cell: impl FnOnce(&T) -> Cell,
    sign: char,
) -> Cell {
    let known: Vec<&T> = items.iter().filter_map(|item| measure(item).known()).collect();
    let result = match known.split_first() {
        Some((&first, rest)) => Measured::Known(rest.iter().copied().fold(first.clone(), fold)),
        None if items.is_empty() => return Cell::blank(),
        None if items.iter().any(|item| measure(item).is_unknown()) => Measured::Unknown,
        None => Measured::Absent,
    };
    Cell::measured(&result, cell).bound(sign, known.len() == items.len())
}
