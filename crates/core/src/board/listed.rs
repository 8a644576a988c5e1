//! Boards that are cut from no lattice: graphs, and lists of lines.

use std::{borrow::Cow, collections::HashMap, sync::LazyLock};

use unicode_normalization::UnicodeNormalization;

use super::error::{BoardError, MAX_JUMPS, MAX_NAME_LENGTH, excerpt};
use crate::game::{Hole, Jump, MAX_HOLES, Position};

/// Where a command or a file takes a hole, these words mean something else.
const RESERVED: [&str; 3] = ["all", "any", "start"];

/// Named holes, and what joins them.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Joins {
    pub names: Cow<'static, [String]>,
    /// For each hole, those that an edge joins it to, or that are next to it in a line.
    pub neighbours: Vec<Position>,
    /// Sorted, each from its lesser end. A graph has `None`: any two edges that meet make a line.
    pub lines: Option<Vec<[Hole; 3]>>,
}

impl Joins {
    /// The graph whose holes are `v0`, `v1` and so on.
    pub fn numbered(neighbours: Vec<Position>) -> Self {
        static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| (0..MAX_HOLES).map(|i| format!("v{i}")).collect());
        Self { names: Cow::Borrowed(&NAMES[..neighbours.len()]), neighbours, lines: None }
    }

    pub fn of_lines(holes: &[impl AsRef<str>], lines: &[[impl AsRef<str>; 3]]) -> Result<Self, BoardError> {
        let (listed, mut lines) = Self::joining(holes, lines)?;
        lines.iter_mut().filter(|line| line[0] > line[2]).for_each(|line| line.reverse());
        lines.sort_unstable();
        lines.dedup();
        Ok(Self { lines: Some(lines), ..listed })
    }

    /// The graph with an edge for each step of `paths`, and the paths as holes.
    pub fn joining<const N: usize>(
        holes: &[impl AsRef<str>],
        paths: &[[impl AsRef<str>; N]],
    ) -> Result<(Self, Vec<[Hole; N]>), BoardError> {
        let by_name = index(holes)?;
        let mut neighbours = vec![Position::EMPTY; holes.len()];
        let mut found = Vec::with_capacity(paths.len());
        for names in paths {
            let mut path = [Hole::new(0); N];
            for (at, name) in names.iter().map(AsRef::as_ref).enumerate() {
                path[at] = *by_name.get(name).ok_or_else(|| BoardError::UnlistedHole(excerpt(name)))?;
                if path[..at].contains(&path[at]) {
                    return Err(BoardError::Loop(name.to_owned()));
                }
            }
            path.array_windows().for_each(|&[a, b]| join(&mut neighbours, a, b));
            found.push(path);
        }
        let names = holes.iter().map(|name| name.as_ref().to_owned()).collect();
        Ok((Self { names, neighbours, lines: None }, found))
    }

    /// Both jumps of every line, in order.
    pub fn jumps(&self) -> Result<Vec<Jump>, BoardError> {
        let pairs_of = |near: &Position| (near.len() * near.len().saturating_sub(1)) as usize;
        let count = self.lines.as_ref().map_or_else(|| self.neighbours.iter().map(pairs_of).sum(), |it| 2 * it.len());
        if count > MAX_JUMPS {
            return Err(BoardError::TooManyJumps(count));
        }
        let mut jumps = Vec::with_capacity(count);
        if let Some(lines) = &self.lines {
            let both = |&[a, over, b]: &[Hole; 3]| [Jump { from: a, over, to: b }, Jump { from: b, over, to: a }];
            jumps.extend(lines.iter().flat_map(both));
            jumps.sort_unstable();
        } else {
            for (near, from) in self.neighbours.iter().zip((0..).map(Hole::new)) {
                for over in near.holes() {
                    let beyond = self.neighbours[over.index()] ^ from.into();
                    beyond.holes().for_each(|to| jumps.push(Jump { from, over, to }));
                }
            }
        }
        Ok(jumps)
    }

    /// Whether these holes are a line. This goes by what was listed, and not by the jumps that were made of it.
    pub fn has_line(&self, [a, middle, b]: [Hole; 3]) -> bool {
        match &self.lines {
            Some(lines) => lines.binary_search(&[a.min(b), middle, a.max(b)]).is_ok(),
            None => a != b && [a, b].iter().all(|&end| self.neighbours[middle.index()].contains(end)),
        }
    }

    /// The hole with just this name, or else the only one that differs from it in letter case or Unicode spelling.
    pub fn hole(&self, name: &str) -> Option<Hole> {
        let is_alike = |&at: &usize| normal_form(&self.names[at]).eq_ignore_ascii_case(&normal_form(name));
        let exact = self.names.iter().position(|other| other == name).map(Hole::new);
        exact.or_else(|| Position::from_iter((0..self.names.len()).filter(is_alike).map(Hole::new)).single())
    }
}

/// What names are compared by. A board keeps its own spelling, since stored results name holes by it.
pub(crate) fn normal_form(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect() }
}

/// Makes two holes neighbours.
pub(super) fn join(neighbours: &mut [Position], a: Hole, b: Hole) {
    for (hole, other) in [(a, b), (b, a)] {
        neighbours[hole.index()] = neighbours[hole.index()] | other.into();
    }
}

/// The hole of each name, if the names will do for a board.
fn index(names: &[impl AsRef<str>]) -> Result<HashMap<&str, Hole>, BoardError> {
    match names.len() {
        0 => return Err(BoardError::NoListedHoles),
        count if count > MAX_HOLES => return Err(BoardError::TooManyHoles(count)),
        _ => {}
    }
    let mut by_name = HashMap::new();
    for (index, name) in names.iter().map(AsRef::as_ref).enumerate() {
        if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) || name.contains(breaks_text) {
            return Err(BoardError::BadName(excerpt(name)));
        } else if RESERVED.iter().any(|word| word.eq_ignore_ascii_case(name)) {
            return Err(BoardError::ReservedName(name.to_owned()));
        } else if by_name.insert(name, Hole::new(index)).is_some() {
            return Err(BoardError::RepeatedHole(name.to_owned()));
        }
    }
    Ok(by_name)
}

/// Whether a character parts the holes of a solution, or would not show as itself.
fn breaks_text(c: char) -> bool {
    let is_unprintable = !matches!(c, '\'' | '"' | '\\') && format!(" {c}").escape_debug().count() > 2;
    c.is_whitespace() || "-,;()".contains(c) || is_unprintable
}
