//! Makes a board of rows of names: edges, lines, lists of neighbours or the rows of a matrix.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use unicode_normalization::UnicodeNormalization;

use crate::board::{Board, BoardError, normal_form};
use crate::game::MAX_HOLES;
use crate::read::error::{Cause, ReadError, Result, excerpt};
use crate::read::{interpret::is_listed, notice::Notice};

#[derive(Clone, Debug, Default)]
pub struct NameRow {
    pub line: usize,
    pub names: Vec<String>,
    /// Whether a colon follows the first name.
    pub has_head: bool,
}

impl NameRow {
    pub fn new(line: usize, names: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { line, names: names.into_iter().map(|name| name.to_string()).collect(), has_head: false }
    }

    fn ends(&self) -> [Cow<'_, str>; 2] {
        [0, 1].map(|end| normal_form(&self.names[end]))
    }

    /// The error that quotes the row, and goes on with `fault`.
    pub fn refuse(&self, fault: &'static str) -> ReadError {
        Cause::GraphRow(excerpt(&self.names.join(" ")), fault).at(self.line)
    }
}

/// A board as it was listed.
pub struct Listing {
    /// How it was written, as a phrase.
    pub form: &'static str,
    /// In order. One that is missing here and joined is refused.
    pub holes: Vec<String>,
    /// All edges of two holes, or all lines of three.
    pub joins: Vec<NameRow>,
}

impl Listing {
    pub const EDGES: &str = "a list of edges";
    pub const LINES: &str = "a list of lines";
    pub const MATRIX: &str = "an adjacency matrix";

    /// The holes are those that `joins` name, as they first come.
    pub fn new(form: &'static str, joins: Vec<NameRow>) -> Self {
        Self { form, holes: distinct(joins.iter().flat_map(|join| &join.names)), joins }
    }

    /// Reads rows of a hole and its neighbours. Each edge is listed from both ends, or with `may_be_half` each from one.
    pub fn of_neighbours(rows: &[NameRow], may_be_half: bool) -> Result<Self> {
        let (mut heads, mut joins) = (HashSet::new(), Vec::new());
        for row in rows {
            if !heads.insert(normal_form(&row.names[0])) || distinct(&row.names[1..]).len() + 1 < row.names.len() {
                return Err(row.refuse("repeats a hole; list each hole's neighbours once, and give one graph a file"));
            }
            joins.extend(row.names[1..].iter().map(|near| NameRow::new(row.line, [&row.names[0], near])));
        }
        let listed = HashSet::<_>::from_iter(joins.iter().map(|join| join.ends().map(Cow::into_owned)));
        let is_mutual = |[from, to]: [Cow<str>; 2]| listed.contains(&[to.into_owned(), from.into_owned()]);
        let is_half = may_be_half && !joins.iter().map(NameRow::ends).any(is_mutual);
        let needs_twin = |join: &&NameRow| !is_half && (!may_be_half || heads.contains(&join.ends()[1]));
        if let Some(join) = joins.iter().filter(needs_twin).find(|join| !is_mutual(join.ends())) {
            return Err(join.refuse("is listed one way only, as in a directed graph; list the edge from both ends"));
        }
        let holes = distinct(rows.iter().map(|row| &row.names[0]).chain(joins.iter().map(|join| &join.names[1])));
        joins.retain(|join| join.ends().is_sorted() || !is_mutual(join.ends()));
        Ok(Self { form: "an adjacency list", holes, joins })
    }

    /// Reads the same without their first names: each row is that of the hole whose number is its place.
    pub fn of_numbered_neighbours(rows: &[NameRow]) -> Result<Self> {
        let first = usize::from(!rows.iter().any(|row| row.names.iter().any(|name| name == "0")));
        let headed =
            |(row, at): (&NameRow, usize)| NameRow::new(row.line, [&at.to_string()].into_iter().chain(&row.names));
        Self::of_neighbours(&Vec::from_iter(rows.iter().zip(first..).map(headed)), false)
    }

    /// Reads the matrix of 0s and 1s that ends `rows`, if one does, and leaves the rows above it and its labels.
    pub fn of_matrix(rows: &mut Vec<NameRow>) -> Option<Result<Self>> {
        let is_bit = |name: &String| is_listed(&name.to_lowercase(), "0 1 false true");
        let cells = |row: &NameRow| match &row.names[..] {
            [word] if word.bytes().all(|byte| b"01".contains(&byte)) => word.chars().map(String::from).collect(),
            names => names.to_vec(),
        };
        let width = Some(cells(rows.last()?).len()).filter(|&width| width > 2)?;
        let is_bits = |row: &&NameRow| cells(row).len() == width && cells(row)[1..].iter().all(is_bit);
        let size = rows.iter().rev().take_while(is_bits).count();
        let has_labels = !rows[rows.len() - size..].iter().all(|row| is_bit(&cells(row)[0]));
        if size < 3 || size + usize::from(has_labels) != width {
            let damaged = rows[rows.len() - size..].iter().find(|row| size == width && !is_bit(&cells(row)[0]));
            let above = rows.iter().rev().nth(size).filter(|row| row.names.len() >= width);
            let odd = damaged.or(above).or(rows.last())?;
            let error = odd.refuse("does not fit a square matrix of 0s and 1s; correct it, and give one graph a file");
            return (size > 0 && (width > 3 || !has_labels && size > 1)).then_some(Err(error));
        } else if size > MAX_HOLES {
            return Some(Err(BoardError::TooManyHoles(size).into()));
        }
        let body = rows.split_off(rows.len() - size);
        let header = rows.pop_if(|row| {
            row.names.len() == size || row.names.len() == size + 1 && row.names[0].parse::<u32>().is_err()
        });
        let above = header.as_ref().map(|row| &row.names[row.names.len() - size..]);
        let holes = match above {
            _ if has_labels => Vec::from_iter(body.iter().map(|row| row.names[0].clone())),
            Some(names) => names.to_vec(),
            None => (0..size).map(|at| format!("v{at}")).collect(),
        };
        if above.is_some_and(|above| above != holes && above.iter().all(|name| holes.contains(name))) {
            return Some(Err(header?.refuse("is not the order of the rows; sort the rows and the columns alike")));
        }
        let neighbours = |(row, hole): (&NameRow, &String)| {
            let is_set = cells(row).into_iter().skip(width - size).map(|cell| cell.starts_with(['1', 't', 'T']));
            NameRow::new(row.line, [hole].into_iter().chain(holes.iter().zip(is_set).filter(|it| it.1).map(|it| it.0)))
        };
        let rows = Vec::from_iter(body.iter().zip(&holes).map(neighbours));
        let is_upper = rows.iter().enumerate().all(|(at, row)| row.names.iter().all(|it| holes[at..].contains(it)));
        let listing = Self::of_neighbours(&rows, is_upper);
        Some(listing.map(|listing| Self { form: Self::MATRIX, ..listing }))
    }

    /// Refuses a hole that is named only once, and looks like a missing value or a slip for another.
    pub fn refuse_slips(&self) -> Result<()> {
        // `a` and `A` are often two holes.
        let loose = |name: &str| match String::from_iter(name.trim_end_matches('.').nfkc()) {
            name if name.chars().count() > 2 => name.to_lowercase(),
            name => name,
        };
        let loose_names = Vec::from_iter(self.holes.iter().take(MAX_HOLES).map(|name| loose(name)));
        for (name, form) in self.holes.iter().zip(&loose_names) {
            let is_odd =
                loose_names.iter().filter(|it| *it == form).count() > 1 || is_listed(form, "nan n/a inf infinity");
            let mut joins = self.joins.iter().filter(|join| join.names.contains(name));
            if is_odd && let (Some(join), None) = (joins.next(), joins.next()) {
                let fault =
                    "looks like a missing value, or a slip for another hole; correct it, or list the \"holes\" in JSON";
                return Err(NameRow::new(join.line, [name]).refuse(fault));
            }
        }
        Ok(())
    }

    /// A name that Unicode spells in several ways keeps the spelling that it has in `holes`.
    pub fn board(&self, notices: &mut Vec<Notice>) -> Result<Board> {
        let spellings = HashMap::<_, _>::from_iter(self.holes.iter().map(|name| (normal_form(name), name)));
        let name = |join: &NameRow, at: usize| {
            spellings.get(&normal_form(&join.names[at])).map_or(&join.names[at], |it| it).clone()
        };
        let holes = Vec::from_iter(self.holes.iter().map(|name| spellings[&normal_form(name)]));
        let (joins, is_graph) = (self.joins.iter(), self.form != Self::LINES);
        let built = match is_graph {
            true => Board::from_edges("", &holes, &Vec::from_iter(joins.map(|it| [0, 1].map(|at| name(it, at))))),
            false => Board::from_lines("", &holes, &Vec::from_iter(joins.map(|it| [0, 1, 2].map(|at| name(it, at))))),
        };
        let board = built.map_err(|error| {
            let is_at_fault = |join: &&NameRow| match &error {
                BoardError::Loop(_) => distinct(&join.names).len() < join.names.len(),
                BoardError::UnlistedHole(name) | BoardError::BadName(name) => join.names.contains(name),
                _ => false,
            };
            let line = self.joins.iter().find(is_at_fault).map(|join| join.line);
            line.map_or(error.clone().into(), |line| Cause::Board(error).at(line))
        })?;
        if self.joins.len() > if is_graph { board.edges().count() } else { board.jumps().len() / 2 } {
            Notice::Assumed("an edge or a line that is listed twice was counted once").add_to(notices);
        }
        Ok(board)
    }
}

/// Each name once, as it first comes.
pub fn distinct<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    let mut seen = HashSet::new();
    names.into_iter().filter(|name| seen.insert(normal_form(name))).cloned().collect()
}
