//! What one run asks for.

use indexmap::IndexSet;
use pegsol_core::{Board, BoardError, Hole, Position};

use super::{
    measure_set::Measures,
    request_info::{ALL, RequestInfo, START, Selection},
};

/// The finishes that a request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Finishes {
    All,
    Holes(Position),
    /// For each start, the hole that it leaves empty.
    Complement,
}

impl Finishes {
    /// The least that has both.
    pub fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Holes(these), Self::Holes(those)) => Self::Holes(these | those),
            (Self::Complement, Self::Complement) => self,
            _ => Self::All,
        }
    }
}

/// Which starts of a board to play against which finishes, and what to measure.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub(crate) board: Board,
    /// The vacant holes of each start; none stands for every one-hole start.
    pub(super) starts: IndexSet<Position>,
    pub(super) finishes: Finishes,
    pub(crate) measures: Measures,
}

impl Request {
    /// Verdicts for every one-hole start against every finish.
    pub fn new(board: Board) -> Self {
        Self { board, starts: IndexSet::new(), finishes: Finishes::All, measures: Measures::NONE }
    }

    /// Only these starts, each given by its vacant holes. An empty list means every one-hole start.
    pub fn starts(self, vacant: Vec<Position>) -> Self {
        Self { starts: vacant.into_iter().collect(), ..self }
    }

    /// Only this finishing hole.
    pub fn finish(self, hole: Hole) -> Self {
        Self { finishes: Finishes::Holes(hole.into()), ..self }
    }

    /// Only the complement problems: each start must finish in its one vacant hole.
    pub fn complements(self) -> Self {
        Self { finishes: Finishes::Complement, ..self }
    }

    /// These measures, as well as the verdicts.
    pub fn measures(self, measures: Measures) -> Self {
        Self { measures, ..self }
    }

    /// `Err` says why the request is not well formed.
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let full = self.board.full();
        let problem = if self.starts.iter().chain([&self.finishes(Position::EMPTY)]).any(|&holes| holes & full != holes)
        {
            "the request names a hole that the board does not have"
        } else if self.starts.contains(&Position::EMPTY) {
            "a start has no vacant hole; name at least one"
        } else if self.starts.contains(&full) {
            "a start has every hole vacant, so it has no pegs; name fewer holes"
        } else if self.finishes == Finishes::Complement && self.starts.iter().any(|vacant| vacant.len() > 1) {
            "a start with several vacant holes has no one hole to finish in; name a finishing hole instead"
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

    /// The finishes of the start with these holes vacant.
    pub(crate) fn finishes(&self, vacant: Position) -> Position {
        match self.finishes {
            Finishes::All => self.board.full(),
            Finishes::Holes(holes) => holes,
            Finishes::Complement => vacant,
        }
    }

    pub(super) fn has_start(&self, vacant: Position) -> bool {
        if self.starts.is_empty() { vacant.len() == 1 } else { self.starts.contains(&vacant) }
    }

    /// Whether this asks for everything that `other` does.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let has_finishes = |vacant| self.finishes(vacant) & other.finishes(vacant) == other.finishes(vacant);
        other.measures.iter().all(|measure| self.measures.has(measure))
            && other.vacancies().into_iter().all(|vacant| self.has_start(vacant) && has_finishes(vacant))
    }

    pub(super) fn to_info(&self) -> RequestInfo {
        let board = &self.board;
        let starts = self.starts.iter().map(|&vacant| board.hole_names(vacant));
        RequestInfo {
            starts: if self.starts.is_empty() {
                Selection::Word(ALL.into())
            } else {
                Selection::List(starts.collect())
            },
            finish: match self.finishes {
                Finishes::All => Selection::Word(ALL.into()),
                Finishes::Complement => Selection::Word(START.into()),
                Finishes::Holes(holes) => match &board.hole_names(holes)[..] {
                    [name] => Selection::Word(name.clone()),
                    names => Selection::List(names.to_vec()),
                },
            },
            measures: self.measures.iter().collect(),
            parts: Vec::new(),
        }
    }

    /// The inverse of [`to_info`](Self::to_info). It ignores `parts`.
    pub(super) fn from_info(board: &Board, info: &RequestInfo) -> Result<Self, BoardError> {
        let holes = |names: &Vec<String>| board.holes_named(&names.join(","));
        let starts = match &info.starts {
            Selection::Word(word) if word == ALL => IndexSet::new(),
            Selection::Word(word) => IndexSet::from([board.holes_named(word)?]),
            Selection::List(starts) => starts.iter().map(holes).collect::<Result<_, _>>()?,
        };
        let finishes = match &info.finish {
            Selection::Word(word) if word == ALL => Finishes::All,
            Selection::Word(word) if word == START => Finishes::Complement,
            Selection::Word(word) => Finishes::Holes(board.hole(word)?.into()),
            Selection::List(names) => Finishes::Holes(holes(names)?),
        };
        Ok(Self { board: board.clone(), starts, finishes, measures: info.measures.iter().copied().collect() })
    }
}
