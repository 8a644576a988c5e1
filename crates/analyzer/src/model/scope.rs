//! What several runs into one folder ask for together.

use indexmap::IndexSet;
use pegsol_core::{Board, BoardError, Hole, Position};

use super::{
    measure_set::Measures,
    request::{Finishes, Request},
    request_info::RequestInfo,
};

/// The union of one or more requests on one board. It does not depend on the order they came in.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scope(Vec<Request>);

impl Scope {
    pub fn new(request: Request) -> Self {
        Self(vec![request])
    }

    pub fn from_info(board: &Board, info: &RequestInfo) -> Result<Self, BoardError> {
        let whole = Request::from_info(board, info)?;
        if info.parts.is_empty() {
            return Ok(Self::new(whole));
        }
        info.parts.iter().map(|part| Request::from_info(board, part)).collect::<Result<_, _>>().map(Self)
    }

    fn add(&mut self, request: Request) {
        if self.0.contains(&request) {
            return;
        }
        let mut requests = std::mem::take(&mut self.0);
        requests.push(request);
        requests.sort_by_cached_key(|request| (request.starts.iter().copied().collect::<Vec<_>>(), request.finishes));
        for request in requests {
            if !self.0.iter().any(|kept| kept.covers(&request)) {
                self.0.retain(|kept| !request.covers(kept));
                self.0.push(request);
            }
        }
        self.0.sort_by_cached_key(|request| {
            (request.vacancies(), request.finishes, Vec::from_iter(request.measures.iter()))
        });
    }

    /// Adds all that `other`, which is of an equal board, asks for.
    pub fn join(&mut self, other: &Self) {
        for request in &other.0 {
            self.add(Request { board: self.board().clone(), ..request.clone() });
        }
    }

    pub fn board(&self) -> &Board {
        &self.0[0].board
    }

    /// Whether `whole`, apart from its parts, has just the starts, finishes and measures of these requests together.
    pub fn has_union(&self, whole: &RequestInfo) -> bool {
        let union = |info: &RequestInfo| Request::from_info(self.board(), info).ok();
        union(whole).zip(union(&self.to_info())).is_some_and(|(a, b)| a.covers(&b) && b.covers(&a))
    }

    /// Whether `other` asks for all that this does.
    pub fn is_covered_by(&self, other: &Self) -> bool {
        self.vacancies().into_iter().all(|vacant| {
            let has = |finish| {
                other.measures(vacant, finish) | self.measures(vacant, finish) == other.measures(vacant, finish)
            };
            self.finishes(vacant).holes().all(|hole| other.finishes(vacant).contains(hole) && has(Some(hole)))
        })
    }

    pub fn requests(&self) -> &[Request] {
        &self.0
    }

    /// The vacant holes of each start, in the order that an analysis lists them.
    pub fn vacancies(&self) -> IndexSet<Position> {
        let mut vacancies: IndexSet<Position> = self.0.iter().flat_map(Request::vacancies).collect();
        if self.0.len() > 1 {
            vacancies.sort_by_key(|&vacant| (vacant.len(), vacant));
        }
        vacancies
    }

    /// The finishes of a start.
    pub fn finishes(&self, vacant: Position) -> Position {
        self.with_start(vacant).fold(Position::EMPTY, |holes, request| holes | request.finishes(vacant))
    }

    /// The measures of a start with one finish, or with any.
    pub fn measures(&self, vacant: Position, finish: Option<Hole>) -> Measures {
        let requests =
            self.with_start(vacant).filter(|request| finish.is_none_or(|hole| request.finishes(vacant).contains(hole)));
        requests.flat_map(|request| request.measures.iter()).collect()
    }

    fn with_start(&self, vacant: Position) -> impl Iterator<Item = &Request> {
        self.0.iter().filter(move |request| request.has_start(vacant))
    }

    pub fn to_info(&self) -> RequestInfo {
        if let [only] = &self.0[..] {
            return only.to_info();
        }
        let vacancies = self.vacancies();
        let board = self.board();
        let has_every_start = vacancies.iter().copied().eq(board.holes().map(Position::from));
        let finishes = self.0.iter().fold(self.0[0].finishes, |all, request| all.union(request.finishes));
        let whole = Request {
            board: board.clone(),
            starts: if has_every_start { IndexSet::new() } else { vacancies.clone() },
            finishes: if finishes == Finishes::Holes(board.full()) { Finishes::All } else { finishes },
            measures: self.0.iter().flat_map(|request| request.measures.iter()).collect(),
        };
        let asks_whole = |&vacant: &Position| {
            self.finishes(vacant) == whole.finishes(vacant)
                && whole.finishes(vacant).holes().all(|hole| self.measures(vacant, Some(hole)) == whole.measures)
        };
        let mut info = whole.to_info();
        if !vacancies.iter().all(asks_whole) {
            info.parts = self.0.iter().map(Request::to_info).collect();
        }
        info
    }
}
