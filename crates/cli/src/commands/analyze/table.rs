//! An analysis for people.

use std::collections::HashSet;

use console::{Alignment, measure_text_width, pad_str, style};
use pegsol_analyzer::{Analysis, Field, Finish, Measured, Measures, Start, Subject, VerdictKind};
use pegsol_core::{Hole, Notation, Position, Solution, Symmetry, draw};

use crate::{
    terminal::{
        table::{Columns, LINE_WIDTH, wrap},
        text::counted,
    },
    views::{
        figures::{self, figure},
        picture::tinted,
    },
};

/// A start that stands for its mirror images.
struct Distinct<'a> {
    start: &'a Start,
    /// How many of the listed starts it stands for.
    alike: usize,
    /// The finishes that are not impossible, without those that mirror an earlier one.
    finishes: Vec<&'a Finish>,
}

pub fn render(analysis: &Analysis) -> String {
    let distinct = distinct_starts(analysis);
    let sections = [
        maps(analysis),
        starts_table(analysis, &distinct),
        pairs_table(analysis, &distinct),
        details(analysis, &distinct),
        totals(analysis),
    ];
    sections.into_iter().filter(|section| !section.is_empty()).collect::<Vec<_>>().join("\n")
}

fn distinct_starts(analysis: &Analysis) -> Vec<Distinct<'_>> {
    let board = &analysis.board;
    let least_image = |holes: Position, fixed: &[Position]| {
        let keeps = |symmetry: &&Symmetry| fixed.iter().all(|&set| symmetry.fixes(set));
        board.symmetries().iter().filter(keeps).map(|symmetry| symmetry.position(holes)).min()
    };
    let mut rows: Vec<(_, Distinct)> = Vec::new();
    for start in &analysis.starts {
        // With `--finish`, two starts are alike only under a symmetry that keeps that hole in place, unless
        // it moves with the start.
        let (vacant, asked) = (start.vacant, start.finishes.iter().map(|finish| finish.hole).collect());
        let key = least_image(vacant, &[if analysis.request.is_of_complements() { board.full() } else { asked }]);
        if let Some((_, row)) = rows.iter_mut().find(|row| row.0 == key) {
            row.alike += 1;
            continue;
        }
        let mut seen = HashSet::new();
        let finishes = start.finishes.iter().filter(|finish| {
            finish.verdict.kind() != VerdictKind::Impossible
                && seen.insert(least_image(finish.hole.into(), &[asked, vacant]))
        });
        rows.push((key, Distinct { start, alike: 1, finishes: finishes.collect() }));
    }
    rows.into_iter().map(|(_, row)| row).collect()
}

/// Solvable if any is, else unknown if any is; `None` if there are none.
fn best_verdict<'a>(finishes: impl Iterator<Item = &'a Finish>) -> Option<VerdictKind> {
    finishes.map(|finish| finish.verdict.kind()).min_by_key(|verdict| match verdict {
        VerdictKind::Solvable => 0,
        VerdictKind::Unknown => 1,
        VerdictKind::Impossible => 2,
    })
}

/// The board with its solvable starts marked, and with the number of starts that reach each hole.
fn maps(analysis: &Analysis) -> String {
    let (board, mut used) = (&analysis.board, Vec::new());
    let mut mark = |verdict: Option<VerdictKind>, solvable: String| {
        used.push(verdict);
        match verdict {
            Some(verdict @ VerdictKind::Solvable) => tinted(solvable, verdict).bold(),
            Some(verdict @ VerdictKind::Unknown) => tinted("?".to_owned(), verdict),
            Some(VerdictKind::Impossible) => style(".".to_owned()).dim(),
            None => style("-".to_owned()).dim(),
        }
    };
    let finishes = draw(board, |hole: Hole| {
        let ends = || analysis.starts.iter().flat_map(|start| &start.finishes).filter(|finish| finish.hole == hole);
        mark(
            best_verdict(ends()),
            ends().filter(|finish| finish.verdict.kind() == VerdictKind::Solvable).count().to_string(),
        )
    });
    let mut text = format!("{}\n{finishes}", style("Starts that can finish in each hole").bold());
    let mut key = Vec::new();
    if analysis.starts.iter().any(|start| start.vacant.len() == 1) {
        let starts = draw(board, |hole| {
            let starts = analysis.starts.iter().filter(|start| start.vacant == hole.into());
            mark(best_verdict(starts.flat_map(|start| &start.finishes)), "*".to_owned())
        });
        text = beside(&format!("{}\n{starts}", style("Solvable starts").bold()), &text);
        key.push((Some(VerdictKind::Solvable), "* solvable"));
    }
    key.extend([
        (Some(VerdictKind::Impossible), ". impossible"),
        (Some(VerdictKind::Unknown), "? unknown"),
        (None, "- not asked for"),
    ]);
    let key: Vec<_> =
        key.into_iter().filter(|(verdict, _)| used.contains(verdict)).map(|(_, meaning)| meaning).collect();
    if key.is_empty() { text } else { format!("{text}{}\n", style(key.join("   ")).dim()) }
}

/// Two blocks of as many lines, side by side if they fit.
fn beside(left: &str, right: &str) -> String {
    let width = |block: &str| block.lines().map(measure_text_width).max().unwrap_or(0);
    let column = width(left) + 6;
    if column + width(right) > LINE_WIDTH {
        return format!("{left}\n{right}");
    }
    let line = |(left, right)| format!("{}{right}", pad_str(left, column, Alignment::Left, None)).trim_end().to_owned();
    left.lines().zip(right.lines()).map(|pair| line(pair) + "\n").collect()
}

/// The fields of a start, or of a pair, that the analysis has.
fn fields(analysis: &Analysis, subject: Subject) -> impl Iterator<Item = Field> {
    Measures::from_iter(analysis.request.measures.iter().copied()).fields(subject)
}

fn starts_table(analysis: &Analysis, distinct: &[Distinct]) -> String {
    let asked: Vec<_> = fields(analysis, Subject::Start).filter(|field| field.kind().is_number()).collect();
    let mut columns = Columns::default().left("start", 0).right("alike", 0).left("best", 0);
    for field in &asked {
        columns = columns.right(field.heading(), 0);
    }
    let mut rows = Vec::new();
    for Distinct { start, alike, .. } in distinct {
        let best = counted(start.fewest.pegs, "peg") + if start.fewest.proved { "" } else { " found" };
        let mut cells = vec![analysis.board.hole_names(start.vacant).join(","), alike.to_string(), best];
        cells.extend(asked.iter().map(|&field| figure(start.get(field)).unwrap_or_default()));
        let holes = start.finishes.iter().filter_map(|finish| match finish.verdict.kind() {
            VerdictKind::Solvable => Some(analysis.board.hole_name(finish.hole)),
            VerdictKind::Unknown => {
                Some(tinted(analysis.board.hole_name(finish.hole) + "?", finish.verdict.kind()).to_string())
            }
            VerdictKind::Impossible => None,
        });
        let holes = Some(holes.collect::<Vec<_>>().join(" ")).filter(|holes| !holes.is_empty());
        for line in wrap(holes.as_deref().unwrap_or("none"), if asked.is_empty() { 50 } else { 32 }) {
            let blanks = vec![String::new(); cells.len()];
            rows.push([std::mem::replace(&mut cells, blanks), vec![line]].concat());
        }
    }
    let mut text = columns.left("finishes", 0).table(&rows);
    if distinct.iter().any(|row| !row.start.fewest.proved) {
        text += &format!("{}\n", style("\"found\" is the best result seen; fewer pegs are not ruled out.").dim());
    }
    text
}

/// The measures of each distinct pair that is not impossible.
fn pairs_table(analysis: &Analysis, distinct: &[Distinct]) -> String {
    let asked: Vec<_> = fields(analysis, Subject::Pair).filter(|field| field.kind().is_number()).collect();
    let row = |start: &Start, finish: &Finish| {
        let mut cells = vec![analysis.board.hole_names(start.vacant).join(","), analysis.board.hole_name(finish.hole)];
        cells.extend(asked.iter().map(|&field| figure(finish.get(field)).unwrap_or_default()));
        cells
    };
    let rows: Vec<_> = distinct.iter().flat_map(|of| of.finishes.iter().map(|finish| row(of.start, finish))).collect();
    if asked.is_empty() || rows.is_empty() {
        return String::new();
    }
    let columns = Columns::default().left("start", 0).left("finish", 0);
    asked.iter().fold(columns, |columns, field| columns.right(field.heading(), 0)).table(&rows)
}

/// Solutions and levels, which are too long to list for more than one start.
fn details(analysis: &Analysis, distinct: &[Distinct]) -> String {
    let [Distinct { start, finishes, .. }] = distinct else {
        let mut all = [Subject::Start, Subject::Pair].into_iter().flat_map(|subject| fields(analysis, subject));
        let has_more = all.any(|field| !field.kind().is_number());
        let advice = "For games and counts by level, choose one --start or use --format json.\n";
        return if has_more { advice.to_owned() } else { String::new() };
    };
    let vacant = analysis.board.hole_names(start.vacant).join(",");
    let write = &|game: &Solution| game.write(&analysis.board, Notation::Standard);
    let mut sections = Vec::new();
    let mut add = |title: String, value| sections.extend(figures::section(&title, value, write));
    for field in Field::of(Subject::Start) {
        add(format!("{} from {vacant}", field.title()), start.get(field));
    }
    for finish in finishes {
        let pair = format!("{vacant} to {}", analysis.board.hole_name(finish.hole));
        if let Some(game) = finish.verdict.solution() {
            add(pair.clone(), Measured::Known(game.clone().into()));
        }
        for field in Field::of(Subject::Pair) {
            add(format!("{}, {pair}", field.title()), finish.get(field));
        }
    }
    sections.join("\n")
}

fn totals(analysis: &Analysis) -> String {
    let summary = &analysis.summary;
    let (at_least_first, at_least) = if summary.unknown_pairs > 0 { ("At least ", "at least ") } else { ("", "") };
    let distinct = format!(", {at_least}{} distinct", summary.distinct_solvable_pairs);
    let mut text = format!(
        "{at_least_first}{} of {} solvable: {at_least}{}{}.\n",
        summary.solvable_starts,
        counted(analysis.starts.len(), "start"),
        counted(summary.solvable_pairs, "solvable pair"),
        if analysis.board.knows_symmetries() { &distinct } else { "" },
    );
    if let Some(moves) =
        summary.fewest_moves.filter(|moves| moves.at_most.is_some()).and_then(|moves| figure(moves.into()))
    {
        text += &format!("Fewest moves of any pair: {moves}.\n");
    }
    if summary.unknown_pairs > 0 {
        text += &format!("{} unknown.\n", counted(summary.unknown_pairs, "pair"));
    }
    text
}
