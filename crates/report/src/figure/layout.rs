//! Where a figure's boards, paths and words go.

use pegsol_core::{Board, CountFrom, Grid, Hole, Jump, Notation, Position, Solution};

use super::{
    panel::{DrawnMove, Panel},
    shape::{Disc, Drawing, Element, FONT_SIZE, PAGE, Strip, TextRole},
};
use crate::plane::{self, Point};

/// The distance between neighbouring holes.
const PITCH: f64 = 22.0;
/// From a frame's corner to its first hole, and from its last hole to its far edge.
const MARGINS: (f64, f64) = (1.5 * PITCH, 0.7 * PITCH);
/// Text that stands under all the boards gets at least this width.
const LEAST_NOTE_WIDTH: f64 = 520.0;
/// A narrow board gets this much room anyway, so that a move fits on a line of its caption.
const LEAST_PANEL_WIDTH: f64 = 5.0 * PITCH;
const LINE_HEIGHT: f64 = 1.25 * FONT_SIZE;
/// A generous average for sans-serif type, since the reader's font is not known.
const CHARACTER_WIDTH: f64 = 0.54 * FONT_SIZE;
const ARROWHEAD_LENGTH: f64 = 8.0;
const ARROWHEAD_HALF_WIDTH: f64 = 3.6;
/// An arrow stops this short of its hole's centre, to stay clear of any path through that hole.
const ARROW_GAP: f64 = 2.5;

/// A hole's own name stands this far above its centre.
const NAME_RISE: f64 = 15.0;

/// How holes are written in captions and along the axes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Naming {
    pub notation: Notation,
    pub count_from: CountFrom,
}

/// The panels in rows, each with its caption under it.
///
/// A graph has a board for each move, so a game on one that passes a page is drawn as its start, with the moves in
/// words. One whose names pass a page has numbers, and a key.
pub fn draw(board: &Board, panels: &[Panel], naming: Naming, title: String) -> Drawing {
    let (points, is_lattice) = (plane::points(board), board.grid().is_lattice());
    let (mut frame, mut notes) = (Frame::of(board, &points, naming), Vec::new());
    if !is_lattice && naming.notation == Notation::Standard && frame.width.max(frame.height) > PAGE.0 {
        frame = Frame::of(board, &points, Naming { notation: Notation::Numbers, ..naming });
        let key = board.holes().map(|hole| format!("{}:\u{a0}{}", frame.number(hole), board.hole_name(hole)));
        notes.push(Vec::from_iter(key).join(", "));
    }
    let mut rows = frame.rows(panels);
    if let [first, .., last] = panels
        && !is_lattice
        && !first.moves.is_empty()
        && rows.iter().map(|row| row.height).sum::<f64>() > PAGE.1
    {
        let moves = panels.iter().flat_map(|panel| &panel.moves).map(|each| frame.written(each));
        notes.insert(0, format!("{}: {}", last.caption, Vec::from_iter(moves).join(", ")));
        rows = frame.rows(&[Panel::still(first.pegs)]);
    }

    let least_width = if notes.is_empty() { 0.0 } else { LEAST_NOTE_WIDTH };
    let width = rows.iter().map(|row| row.width).fold(least_width, f64::max);
    rows.extend(notes.iter().flat_map(|note| wrap(note, width - PITCH)).map(|line| {
        let text = Element::Text(TextRole::Caption, (PITCH, LINE_HEIGHT / 2.0), line);
        Strip { width, height: LINE_HEIGHT, shapes: vec![text] }
    }));
    Drawing { title, width, rows }
}

/// The room for one board, with a margin above and to the left for the labels of its columns and rows.
#[derive(Clone, Copy)]
struct Frame<'a> {
    board: &'a Board,
    /// The holes, in units of `pitch`.
    points: &'a [Point],
    pitch: f64,
    naming: Naming,
    left: f64,
    width: f64,
    height: f64,
}

impl<'a> Frame<'a> {
    fn of(board: &'a Board, points: &'a [Point], naming: Naming) -> Self {
        let has_names = board.grid().is_lattice() || naming.notation == Notation::Standard;
        let pitch = PITCH * if has_names { plane::spacing(board) } else { plane::GRAPH_SPACING };
        let (right, bottom) = points.iter().fold((0.0, 0.0), |(right, bottom), (x, y)| (x.max(right), y.max(bottom)));
        // A name may be wider than its hole.
        let width = (right * pitch + (pitch - PITCH) + MARGINS.0 + MARGINS.1).max(LEAST_PANEL_WIDTH);
        Self { board, points, pitch, naming, left: 0.0, width, height: bottom * pitch + MARGINS.0 + MARGINS.1 }
    }

    /// The panels, spread evenly over as few rows as the width of a page allows.
    fn rows(&self, panels: &[Panel]) -> Vec<Strip> {
        let rows = panels.len().div_ceil((((PAGE.0 - PITCH / 2.0) / self.width) as usize).max(1));
        let row = |panels: &[Panel]| {
            let (mut shapes, mut lines) = (if self.board.grid().is_lattice() { self.axes() } else { Vec::new() }, 0);
            for (column, panel) in panels.iter().enumerate() {
                let caption = self.caption(panel);
                shapes.extend(Frame { left: self.width * column as f64, ..*self }.shapes(panel, &caption));
                lines = lines.max(caption.len());
            }
            let height = self.height + LINE_HEIGHT * lines as f64 + PITCH / 2.0;
            Strip { width: self.width * panels.len() as f64 + PITCH / 2.0, height, shapes }
        };
        panels.chunks(panels.len().div_ceil(rows)).map(row).collect()
    }

    fn point(&self, hole: Hole) -> Point {
        let (x, y) = self.points[hole.index()];
        (self.left + MARGINS.0 + (self.pitch - PITCH) / 2.0 + x * self.pitch, MARGINS.0 + y * self.pitch)
    }

    fn number(&self, hole: Hole) -> String {
        (hole.index() as u32 + self.naming.count_from.first_number()).to_string()
    }

    fn written(&self, each: &DrawnMove) -> String {
        let Naming { notation, count_from } = self.naming;
        each.jumps.iter().copied().collect::<Solution>().write_counting(self.board, notation, count_from)
    }

    /// What a board that is on no lattice has in place of axes: its edges, and a name over each hole.
    fn edges_and_names(&self) -> Vec<Element> {
        let has_names = self.naming.notation == Notation::Standard;
        let name = |hole: Hole| {
            let (x, y) = self.point(hole);
            let text = if has_names { self.board.hole_name(hole) } else { self.number(hole) };
            Element::Text(TextRole::Axis, (x, y - NAME_RISE), text)
        };
        let edges = Element::Edges(self.board.edges().map(|edge| edge.map(|hole| self.point(hole))).collect());
        [edges].into_iter().chain(self.board.holes().map(name)).collect()
    }

    /// The labels that tie the captions to the holes. Holes that go by number have only each row's first.
    fn axes(&self) -> Vec<Element> {
        let (board, Naming { notation, count_from }) = (self.board, self.naming);
        let coordinate = |at: i32| (at as u32 + count_from.first_coordinate()).to_string();
        let mut labels = Vec::new();
        for hole in board.holes() {
            let ((row, column), (x, y), name) = (board.cell(hole), self.point(hole), board.hole_name(hole));
            let (row_label, column_label) = match notation {
                Notation::Numbers => (self.number(hole), None),
                Notation::Coords => (coordinate(row), Some(coordinate(column))),
                _ => (name[1..].to_owned(), Some(name[..1].to_owned())),
            };
            if (0..column).all(|before| board.hole_at((row, before)).is_none()) {
                labels.push(Element::Text(TextRole::Axis, (MARGINS.0 - PITCH, y), row_label));
            }
            if (0..row).all(|above| board.hole_at((above, column)).is_none()) {
                // A triangular grid's columns slant, so each label stays next to its column's first hole.
                let (right, down) = board.grid().point((if board.grid() == Grid::Triangular { 1 } else { row + 1 }, 0));
                let at = (x - right * PITCH, y - down * PITCH);
                labels.extend(column_label.map(|text| Element::Text(TextRole::Axis, at, text)));
            }
        }
        labels
    }

    /// The lines under a panel: one or more for each move, then its own caption.
    fn caption(&self, panel: &Panel) -> Vec<String> {
        let moves = panel.moves.iter().map(|each| format!("{}. {}", each.number, self.written(each)));
        let text = Vec::from_iter(moves.chain([panel.caption.clone()])).join("\n");
        text.lines().flat_map(|line| wrap(line, self.width - PITCH)).collect()
    }

    fn shapes(&self, panel: &Panel, caption: &[String]) -> Vec<Element> {
        let discs = |disc, holes: Position| {
            (!holes.is_empty()).then(|| Element::Discs(disc, holes.holes().map(|hole| self.point(hole)).collect()))
        };
        let moving =
            if panel.moves.is_empty() { panel.pegs } else { panel.moves.iter().map(DrawnMove::start).collect() };
        let mut shapes = if self.board.grid().is_lattice() { Vec::new() } else { self.edges_and_names() };
        shapes.extend(discs(Disc::Hole, self.board.complement(panel.pegs)));
        shapes.extend(discs(Disc::IdlePeg, panel.pegs ^ moving));
        shapes.extend(panel.moves.iter().flat_map(|each| self.arrows(&each.jumps, moving)));
        shapes.extend(discs(Disc::Peg, moving));
        let number =
            |each: &DrawnMove| Element::Text(TextRole::MoveNumber, self.point(each.start()), each.number.to_string());
        shapes.extend(panel.moves.iter().map(number));
        for (line, text) in caption.iter().enumerate() {
            let at = (self.left + MARGINS.0 - Disc::Peg.radius(), self.height + (line as f64 + 0.5) * LINE_HEIGHT);
            shapes.push(Element::Text(TextRole::Caption, at, text.clone()));
        }
        shapes
    }

    /// One move's path, with an arrowhead at every landing. An arrow stops at the rim of a `black` peg.
    fn arrows(&self, jumps: &[Jump], black: Position) -> Vec<Element> {
        let (mut path, mut shapes) = (Vec::new(), Vec::new());
        for (index, jump) in jumps.iter().enumerate() {
            path.push(self.point(jump.from));
            // Off a lattice, the path bends at the hole that it passes over.
            path.extend((!self.board.grid().is_lattice()).then(|| self.point(jump.over)));
            let (from, to) = (path[path.len() - 1], self.point(jump.to));
            let length = (to.0 - from.0).hypot(to.1 - from.1);
            let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
            let before_end = |back: f64, aside: f64| (to.0 - dx * back - dy * aside, to.1 - dy * back + dx * aside);
            let tip = if black.contains(jump.to) { Disc::Peg.radius() } else { ARROW_GAP };
            let wing = |aside| before_end(tip + ARROWHEAD_LENGTH, aside);
            shapes.push(Element::Arrowhead([
                before_end(tip, 0.0),
                wing(ARROWHEAD_HALF_WIDTH),
                wing(-ARROWHEAD_HALF_WIDTH),
            ]));
            if index + 1 == jumps.len() {
                path.push(before_end(tip + ARROWHEAD_LENGTH / 2.0, 0.0));
            }
        }
        shapes.push(Element::Path(path));
        shapes
    }
}

/// Breaks `text` after hyphens and spaces into lines of at most `width`, where its words allow.
fn wrap(text: &str, width: f64) -> Vec<String> {
    let (mut lines, characters) = (Vec::<String>::new(), (width / CHARACTER_WIDTH) as usize);
    for word in text.split_inclusive(['-', ' ', '\n']) {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.trim_end().chars().count() <= characters => *line += word,
            _ => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}
