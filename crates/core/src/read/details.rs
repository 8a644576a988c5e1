//! What a file says about a level besides its cells, and what it says that is not understood.

use super::error::{Cause, ReadError, Result, excerpt};
use super::goal::{Wish, Wishes};
use super::interpret::{KeyRole, Legend, Sheet, is_listed, key, other_rules, whole_number};
use super::notice::Notice;
use crate::board::{BoardError, Builtin, Grid, parse_cell};

/// A level that has been cut out of its file.
#[derive(Clone, Debug)]
pub struct Draft {
    pub details: Details,
    pub sheet: Result<Sheet>,
}

pub type Drafts<'a> = Box<dyn Iterator<Item = Draft> + Send + Sync + 'a>;

#[derive(Clone, Debug, Default)]
pub struct Details {
    pub name: Option<String>,
    /// Its ID, or the key that it is under, which names it if nothing else does.
    pub id: Option<String>,
    pub target: Wishes,
    pub grid: Option<Result<Grid>>,
    /// A grid that is named under a key such as `type`, which may mean something else.
    pub hinted_grid: Option<Grid>,
    pub has_diagonals: Option<bool>,
    /// Why the level cannot be read, however sound its cells are.
    pub fault: Option<ReadError>,
    /// Why it cannot be put on a grid: its sides are joined, or it has layers.
    pub other_rules: Option<ReadError>,
    /// Whether it is under a key that no matrix of a graph has.
    pub is_drawn: bool,
    pub notices: Vec<Notice>,
    /// Notices of text that explains symbols. They are given only if the file's own legend goes unused.
    pub legend_notices: Vec<Notice>,
}

impl Details {
    /// Takes a key with a single word, number or string, and says whether it was understood.
    pub fn take(&mut self, name: &str, value: &str, line: usize) -> bool {
        const MOST: i32 = crate::game::MAX_HOLES as i32;
        let (value, number) = (value.trim(), whole_number(value.trim()));
        let is = |list| is_listed(&value.to_ascii_lowercase(), list);
        let grid = if is("orthogonal rectangle rectangular") { Some(Grid::Square) } else { value.parse().ok() };
        let flagged = if is_listed(name, "hex hexagonal") { Some(Grid::Triangular) } else { name.parse().ok() };
        let unknown_grid = || Some(Err(Cause::Board(BoardError::UnknownGrid(excerpt(value))).at(line)));
        let is_grid = name.eq_ignore_ascii_case("grid");
        let names_holes = value.split([' ', ',']).next().and_then(parse_cell).is_some();
        match (key(name).filter(|_| !value.is_empty()), number) {
            (Some(KeyRole::Name), _) if self.name.is_none() => self.name = Some(value.to_owned()),
            (Some(KeyRole::Target), Some(pegs @ 1..=MOST)) => self.target.add(Wish::PegsLeft(pegs as u32), value, line),
            (Some(KeyRole::Target), Some(_)) => self.fault = Some(Cause::BadTarget(excerpt(value)).at(line)),
            (Some(KeyRole::Target | KeyRole::Finish), _) if !is("true false") => {
                self.target.add(Wish::parse(value), value, line)
            }
            (Some(KeyRole::Board | KeyRole::Lattice), _) if grid.is_some() => self.grid = grid.map(Ok),
            (Some(KeyRole::Board), None) if is_grid && Builtin::named(value).is_err() => self.grid = unknown_grid(),
            (Some(KeyRole::Kind), _) if grid.is_some_and(|grid| grid != Grid::Square && grid.is_lattice()) => {
                self.hinted_grid = grid
            }
            (Some(KeyRole::Diagonal), _) if is("true yes on 1") => self.has_diagonals = Some(true),
            (Some(KeyRole::Diagonal), _) if is("false no off 0") => self.has_diagonals = Some(false),
            (Some(KeyRole::Diagonal | KeyRole::Lattice), _) => self.grid = unknown_grid(),
            (Some(KeyRole::Board | KeyRole::Pegs | KeyRole::Holes | KeyRole::Vacant), _) if names_holes => {
                self.refuse(name, line)
            }
            (Some(KeyRole::Vacant), Some(_)) if !name.eq_ignore_ascii_case("empty") => self.refuse(name, line),
            (key, _) if key != Some(KeyRole::Name) && grid == Some(Grid::Diagonal) => self.hinted_grid = grid,
            _ if flagged.is_some_and(|grid| grid == Grid::Triangular) && is("true yes on 1") => {
                self.hinted_grid = flagged
            }
            _ => return false,
        }
        true
    }

    /// Refuses a level whose drawn board would be changed by what is under a key.
    pub fn refuse(&mut self, key: &str, line: usize) {
        self.fault = Some(Cause::Apart(excerpt(key)).at(line));
    }

    pub fn skip(&mut self, text: &str, line: usize) {
        self.note(Notice::Skipped(line, excerpt(text)), text, line);
    }

    /// Looks for a goal, and for other rules, in text that is no part of the position.
    pub fn overhear(&mut self, text: &str, line: usize) {
        self.target.overhear(text, line);
        other_rules(text).into_iter().for_each(|word| self.other_rules = Some(Cause::OtherRules(word).at(line)));
    }

    /// Gives `notice` of text that is not used.
    pub fn note(&mut self, notice: Notice, text: &str, line: usize) {
        self.overhear(text, line);
        notice.add_to(if Legend::is_stated_in(text) { &mut self.legend_notices } else { &mut self.notices });
    }

    /// Takes what a pack says of all its levels, where this level does not say otherwise.
    pub fn inherit(&mut self, outer: &Self) {
        self.append(Self { target: outer.target.beneath(&self.target), ..outer.clone() });
    }

    /// Takes what more is said about the same level.
    pub fn append(&mut self, more: Self) {
        self.target.append(more.target);
        (self.name, self.id) = (self.name.take().or(more.name), self.id.take().or(more.id));
        (self.grid, self.fault) = (self.grid.take().or(more.grid), self.fault.take().or(more.fault));
        self.hinted_grid = self.hinted_grid.or(more.hinted_grid);
        self.other_rules = self.other_rules.take().or(more.other_rules);
        self.has_diagonals = self.has_diagonals.or(more.has_diagonals);
        more.notices.into_iter().for_each(|notice| notice.add_to(&mut self.notices));
        more.legend_notices.into_iter().for_each(|notice| notice.add_to(&mut self.legend_notices));
    }

    pub fn named_grid(&self) -> Result<Option<Grid>> {
        let is_diagonal = self.has_diagonals == Some(true) && matches!(self.grid, None | Some(Ok(Grid::Square)));
        if is_diagonal { Ok(Some(Grid::Diagonal)) } else { self.grid.clone().transpose() }
    }
}
