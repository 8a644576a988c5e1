//! Boards drawn in their true geometry.

use std::collections::BTreeSet;

use askama::Template;
use pegsol_analyzer::analysis::VerdictKind;
use pegsol_core::{Board, Hole, Position};

use crate::model::{
    gauge::heat,
    study::{Start, Study},
    tables::ending_in,
    words::counted,
};

/// The distance between neighbours in a row, in SVG units.
pub const PITCH: i32 = 48;
const MARGIN: i32 = 28;

/// Where a board's holes are drawn.
pub struct Layout {
    pub width: i32,
    pub height: i32,
    pub points: Vec<(i32, i32)>,
}

impl Layout {
    pub fn of(board: &Board) -> Self {
        let scaled = |length: f64| (length * f64::from(PITCH)).round() as i32;
        let plane =
            || board.holes().map(|hole| board.grid().point(board.cell(hole))).map(|(x, y)| (scaled(x), scaled(y)));
        let left = plane().map(|(x, _)| x).min().unwrap_or(0);
        let points: Vec<_> = plane().map(|(x, y)| (x - left + MARGIN, y + MARGIN)).collect();
        let (right, bottom) = points.iter().fold((0, 0), |(right, bottom), &(x, y)| (x.max(right), y.max(bottom)));
        Self { width: right + MARGIN, height: bottom + MARGIN, points }
    }

    /// A path that a wide stroke turns into a dot on each of `holes`.
    fn dots(&self, holes: Position) -> String {
        holes.holes().map(|hole| self.points[hole.index()]).map(|(x, y)| format!("M{x} {y}h.1")).collect()
    }

    /// A path along every line that a jump can follow.
    fn lines(&self, board: &Board) -> String {
        let steps = board.jumps().iter().map(|jump| (jump.from.min(jump.over), jump.from.max(jump.over)));
        let ends = |(a, b): (Hole, Hole)| (self.points[a.index()], self.points[b.index()]);
        let steps: BTreeSet<_> = steps.map(ends).collect();
        steps.into_iter().map(|((x, y), (u, v))| format!("M{x} {y}L{u} {v}")).collect()
    }
}

/// A board with a name and a figure in each hole.
#[derive(Template)]
#[template(path = "map.svg")]
pub struct Map {
    label: &'static str,
    width: i32,
    height: i32,
    lines: String,
    spots: Vec<Spot>,
}

struct Spot {
    x: i32,
    y: i32,
    name: String,
    class: &'static str,
    value: String,
    description: String,
}

/// How many of a hole's pairs are solvable and how many unknown.
#[derive(Clone, Copy)]
struct Tally {
    solvable: usize,
    unknown: usize,
}

impl Map {
    /// How many finishes each one-hole start has.
    pub fn of_starts(study: &Study<'_>) -> Self {
        let tally = |hole: Hole| {
            let start = study.starts.iter().find(|start| start.vacant == hole.into())?;
            let count = |verdict| study.finishes(start, verdict).len() as usize;
            Some(Tally { solvable: count(VerdictKind::Solvable), unknown: count(VerdictKind::Unknown) })
        };
        Self::new(&study.board, "Starting holes", "finishing hole", tally)
    }

    /// How many starts reach each finishing hole.
    pub fn of_finishes(study: &Study<'_>) -> Self {
        let listed = study.finishing_holes();
        let tally = |hole| {
            let open = listed.contains(hole).then(|| ending_in(study, hole))?;
            let solvable = open.iter().filter(|finish| finish.verdict == VerdictKind::Solvable).count();
            Some(Tally { solvable, unknown: open.len() - solvable })
        };
        Self::new(&study.board, "Finishing holes", "start", tally)
    }

    fn new(board: &Board, label: &'static str, noun: &str, tally: impl Fn(Hole) -> Option<Tally>) -> Self {
        let layout = Layout::of(board);
        let tallies: Vec<_> = board.holes().map(tally).collect();
        let counts = || tallies.iter().flatten().map(|tally| tally.solvable).filter(|&count| count > 0);
        let (least, most) = (counts().min().unwrap_or(0) as f64, counts().max().unwrap_or(0) as f64);
        let spot = |hole: Hole| {
            let (class, value, description) = match tallies[hole.index()] {
                None => ("idle", String::new(), "not analysed".to_owned()),
                Some(Tally { solvable: 0, unknown: 0 }) => ("impossible", "×".to_owned(), format!("no {noun}")),
                Some(Tally { solvable: 0, .. }) => ("unknown", "?".to_owned(), "unknown".to_owned()),
                Some(Tally { solvable, unknown }) => {
                    let (sign, words) = if unknown > 0 { ("≥", "at least ") } else { ("", "") };
                    let description = format!("{words}{}", counted(solvable, noun));
                    (heat(solvable as f64, least, most), format!("{sign}{solvable}"), description)
                }
            };
            let (x, y) = layout.points[hole.index()];
            Spot { x, y, name: board.hole_name(hole), class, value, description }
        };
        let spots = board.holes().map(spot).collect();
        Self { label, width: layout.width, height: layout.height, lines: layout.lines(board), spots }
    }
}

/// A small board that shows one start and the verdict of each finish.
#[derive(Template)]
#[template(path = "miniature.svg")]
pub struct Miniature {
    pub name: String,
    description: String,
    width: i32,
    height: i32,
    /// The class and path of each kind of dot.
    dots: Vec<(&'static str, String)>,
    vacancies: Vec<(i32, i32)>,
}

impl Miniature {
    /// One for each distinct start.
    pub fn all(study: &Study<'_>) -> Vec<Self> {
        let layout = Layout::of(&study.board);
        let miniature = |start: &Start<'_>| {
            let kinds = [VerdictKind::Solvable, VerdictKind::Impossible, VerdictKind::Unknown];
            let [solvable, impossible, unknown] = kinds.map(|kind| study.finishes(start, kind));
            let idle = study.board.complement(solvable | impossible | unknown);
            let dots = [("idle", idle), ("impossible", impossible), ("unknown", unknown), ("solvable", solvable)];
            let name = study.start_name(start);
            Self {
                description: format!("Start {name}: {}", counted(solvable.len() as usize, "solvable finishing hole")),
                name,
                width: layout.width,
                height: layout.height,
                dots: dots
                    .iter()
                    .filter(|dots| !dots.1.is_empty())
                    .map(|&(class, holes)| (class, layout.dots(holes)))
                    .collect(),
                vacancies: start.vacant.holes().map(|hole| layout.points[hole.index()]).collect(),
            }
        };
        study.distinct_starts().map(miniature).collect()
    }
}
