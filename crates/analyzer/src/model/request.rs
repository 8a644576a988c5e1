//! What one run asks for.

use indexmap::IndexSet;
use pegsol_core::{Board, BoardError, Hole, Position};

use super::{
    measure_set::Measures,
    request_info::{RequestInfo, Selection},
};

const ALL: &str = "all";

/// Which starts of a board to play against which finishes, and what to measure.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub(crate) board: Board,
    /// The vacant holes of each start; none stands for every one-hole start.
    pub(super) starts: IndexSet<Position>,
    /// `None` stands for every hole.
    pub(super) finishes: Option<Position>,
    pub(crate) measures: Measures,
}

impl Request {
    /// Verdicts for every one-hole start against every finish.
    pub fn new(board: Board) -> Self {
        Self { board, starts: IndexSet::new(), finishes: None, measures: Measures::NONE }
    }

    /// Only these starts, each given by its vacant holes. An empty list means every one-hole start.
    pub fn starts(self, vacant: Vec<Position>) -> Self {
        Self { starts: vacant.into_iter().collect(), ..self }
    }

    /// Only this finishing hole.
    pub fn finish(self, hole: Hole) -> Self {
        Self { finishes: Some(hole.into()), ..self }
    }

    /// These measures, as well as the verdicts.
    pub fn measures(self, measures: Measures) -> Self {
        Self { measures, ..self }
    }

    /// `Err` says why the request is not well formed.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let full = self.board.full();
        let problem = if self.starts.iter().chain(&self.finishes).any(|&holes| holes & full != holes) {
            "the request names a hole that the board does not have"
        } else if self.starts.contains(&Position::EMPTY) {
            "a start has no vacant hole; name at least one"
        } else if self.starts.contains(&full) {
            "a start has every hole vacant, so it has no pegs; name fewer holes"
        } else {
            return Ok(());
        };
        Err(problem)
    }

    /// The vacant holes of each start, in the order that an analysis lists them.
    pub(crate) fn vacancies(&self) -> Vec<Position> {
        if self.starts.is_empty() {
            self.board.holes().map(Position::from).collect()
        } else {
            self.starts.iter().copied().collect()
        }
    }

    pub(crate) fn finishes(&self) -> Position {
        self.finishes.unwrap_or(self.board.full())
    }

    pub(super) fn has_start(&self, vacant: Position) -> bool {
        if self.starts.is_empty() { vacant.len() == 1 } else { self.starts.contains(&vacant) }
    }

    /// Whether this asks for everything that `other` does.
    pub(super) fn covers(&self, other: &Self) -> bool {
        other.measures.iter().all(|measure| self.measures.has(measure))
            && self.finishes() & other.finishes() == other.finishes()
            && other.vacancies().into_iter().all(|vacant| self.has_start(vacant))
    }

    pub(crate) fn to_info(&self) -> RequestInfo {
        let board = &self.board;
        let starts = self.starts.iter().map(|&vacant| board.hole_names(vacant));
        RequestInfo {
            starts: if self.starts.is_empty() {
                Selection::Word(ALL.into())
            } else {
                Selection::List(starts.collect())
            },
            finish: match self.finishes.map(|holes| (holes, holes.single())) {
                None => Selection::Word(ALL.into()),
                Some((_, Some(hole))) => Selection::Word(board.hole_name(hole)),
                Some((holes, None)) => Selection::List(board.hole_names(holes)),
            },
            measures: self.measures.iter().collect(),
            parts: Vec::new(),
        }
    }

    /// The inverse of [`to_info`](Self::to_info). It ignores `parts`.
    pub(crate) fn from_info(board: &Board, info: &RequestInfo) -> Result<Self, BoardError> {
        let holes = |names: &Vec<String>| board.holes_named(&names.join(","));
        let starts = match &info.starts {
            Selection::Word(word) if word == ALL => IndexSet::new(),
            Selection::Word(word) => IndexSet::from([board.holes_named(word)?]),
            Selection::List(starts) => starts.iter().map(holes).collect::<Result<_, _>>()?,
        };
        let finishes = match &info.finish {
            Selection::Word(word) if word == ALL => None,
            Selection::Word(word) => Some(board.hole(word)?.into()),
            Selection::List(names) => Some(holes(names)?),
        };
        Ok(Self { board: board.clone(), starts, finishes, measures: info.measures.iter().copied().collect() })
    }
}
