//! Maps of a board, which mark each hole as a start or as a finish.

use askama::Template;
use pegsol_analyzer::VerdictKind;
use pegsol_core::{Board, Hole, Position};

use crate::{
    model::{
        checked::CheckedAnalysis,
        entry::{CheckedPair, CheckedStart},
        scale::heat,
    },
    plane,
    text::counted,
};

/// The distance between neighbours in a row, in SVG units.
pub const PITCH: i32 = 48;
const MARGIN: i32 = 28;
/// The lengths of the strokes that make a dot and a dash.
const DOT: f64 = 0.1;
const DASH: f64 = 16.0;

/// Where a board's holes are drawn.
pub struct Geometry {
    pub width: i32,
    pub height: i32,
    pub points: Vec<(i32, i32)>,
}

impl Geometry {
    pub fn of(board: &Board) -> Self {
        let pitch = f64::from(PITCH) * plane::spacing(board);
        let placed = |length: f64| (length * pitch).round() as i32 + MARGIN;
        let points: Vec<_> = plane::points(board).into_iter().map(|(x, y)| (placed(x), placed(y))).collect();
        let (right, bottom) = points.iter().fold((0, 0), |(right, bottom), &(x, y)| (x.max(right), y.max(bottom)));
        Self { width: right + MARGIN, height: bottom + MARGIN, points }
    }

    /// A path with a stroke of `length` across each of `holes`. A wide pen turns the shortest strokes into dots.
    pub fn strokes(&self, holes: Position, length: f64) -> String {
        let stroke = |(x, y): (i32, i32)| format!("M{} {y}h{length}", x - length as i32 / 2);
        holes.holes().map(|hole| stroke(self.points[hole.index()])).collect()
    }

    /// A path along the edges of a graph, or else along each step of a jump.
    pub fn lines(&self, board: &Board) -> String {
        let is_step =
            |&[a, b]: &[Hole; 2]| board.jumps().iter().any(|jump| [[a, b], [b, a]].contains(&[jump.from, jump.over]));
        let steps = board.edges().filter(|edge| !board.grid().is_lattice() || is_step(edge));
        let ends = steps.map(|edge| edge.map(|hole| self.points[hole.index()]));
        ends.map(|[(x, y), (u, v)]| format!("M{x} {y}L{u} {v}")).collect()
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
    holes: Vec<MarkedHole>,
}

struct MarkedHole {
    x: i32,
    y: i32,
    name: String,
    class: &'static str,
    value: String,
    description: String,
}

impl Map {
    /// The meaning of each mark on the map that is not a number.
    pub fn key(&self) -> String {
        let meanings = [
            ("impossible", "× is none."),
            ("unknown", "? is unknown."),
            ("idle", "A hole with a dash was not analysed."),
        ];
        let used = meanings.into_iter().filter(|(class, _)| self.holes.iter().any(|hole| hole.class == *class));
        used.map(|(_, meaning)| meaning).collect::<Vec<_>>().join(" ")
    }

    /// How many finishes each one-hole start has.
    pub fn of_starts(checked: &CheckedAnalysis<'_>) -> Self {
        let pairs = |hole: Hole| {
            let start = checked.starts.iter().find(|start| start.vacant == hole.into())?;
            Some(checked.pairs_of(start).iter().filter(|pair| !pair.is_impossible()).collect())
        };
        Self::new(&checked.board, "Starting holes", "finishing hole", checked.board.holes().map(pairs).collect())
    }

    /// How many starts reach each finishing hole.
    pub fn of_finishes(checked: &CheckedAnalysis<'_>) -> Self {
        let listed = checked.finishing_holes();
        let pairs = checked.board.holes().map(|hole| listed.contains(hole).then(|| checked.ending_in(hole)));
        Self::new(&checked.board, "Finishing holes", "start", pairs.collect())
    }

    /// `pairs` has, for each hole that was analysed, those of its pairs that are not impossible.
    fn new(board: &Board, label: &'static str, noun: &str, pairs: Vec<Option<Vec<&CheckedPair<'_>>>>) -> Self {
        let geometry = Geometry::of(board);
        let solvable = |pairs: &Vec<&CheckedPair<'_>>| pairs.iter().filter(|pair| pair.is_solvable()).count();
        let counts = || pairs.iter().flatten().map(solvable).filter(|&count| count > 0);
        let (least, most) = (counts().min().unwrap_or(0) as f64, counts().max().unwrap_or(0) as f64);
        let marked = |hole: Hole| {
            let (class, value, description) = match pairs[hole.index()].as_ref().map(|it| (solvable(it), it.len())) {
                None => ("idle", "–".to_owned(), "not analysed".to_owned()),
                Some((0, 0)) => ("impossible", "×".to_owned(), format!("no {noun}")),
                Some((0, _)) => ("unknown", "?".to_owned(), "unknown".to_owned()),
                Some((solvable, possible)) => {
                    let (sign, words) = if solvable < possible { ("≥", "at least ") } else { ("", "") };
                    let description = format!("{words}{}", counted(solvable, noun));
                    (heat(solvable as f64, least, most), format!("{sign}{solvable}"), description)
                }
            };
            let (x, y) = geometry.points[hole.index()];
            MarkedHole { x, y, name: board.hole_name(hole), class, value, description }
        };
        let holes = board.holes().map(marked).collect();
        Self { label, width: geometry.width, height: geometry.height, lines: geometry.lines(board), holes }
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
    /// A path along the edges of a board that is on no lattice.
    edges: Option<String>,
    vacancies: Vec<(i32, i32)>,
}

impl Miniature {
    /// The meaning of each kind of dot in `miniatures`.
    pub fn key(miniatures: &[Self]) -> String {
        let meanings = [
            ("solvable", " Large dot: solvable."),
            ("impossible", " Small dot: impossible."),
            ("unknown", " Square: unknown."),
            ("idle", " Dash: not analysed."),
        ];
        let is_used = |class| miniatures.iter().flat_map(|each| &each.dots).any(|dots| dots.0 == class);
        let used = meanings.into_iter().filter(|&(class, _)| is_used(class)).map(|(_, meaning)| meaning);
        ["Ring: empty at first."].into_iter().chain(used).collect()
    }

    /// One for each distinct start.
    pub fn all(checked: &CheckedAnalysis<'_>) -> Vec<Self> {
        let geometry = Geometry::of(&checked.board);
        let miniature = |start: &CheckedStart<'_>| {
            let kinds = [VerdictKind::Solvable, VerdictKind::Impossible, VerdictKind::Unknown];
            let [solvable, impossible, unknown] = kinds.map(|kind| checked.finishes(start, kind));
            let idle = checked.board.complement(solvable | impossible | unknown);
            let dots = [("idle", idle), ("impossible", impossible), ("unknown", unknown), ("solvable", solvable)];
            let name = checked.start_name(start);
            let at_least = if unknown.is_empty() { "" } else { "at least " };
            Self {
                description: format!(
                    "Start {name}: {at_least}{}",
                    counted(solvable.len() as usize, "solvable finishing hole")
                ),
                name,
                width: geometry.width,
                height: geometry.height,
                dots: dots
                    .iter()
                    .filter(|dots| !dots.1.is_empty())
                    .map(|&(class, holes)| (class, geometry.strokes(holes, if class == "idle" { DASH } else { DOT })))
                    .collect(),
                edges: (!checked.board.grid().is_lattice()).then(|| geometry.lines(&checked.board)),
                vacancies: start.vacant.holes().map(|hole| geometry.points[hole.index()]).collect(),
            }
        };
        checked.distinct_starts().map(miniature).collect()
    }
}
