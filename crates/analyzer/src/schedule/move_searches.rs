//! The searches for the fewest moves between their steps: their routes, their tables and the effort that they have left.

use pegsol_core::Position;
use rustc_hash::FxHashMap;

use super::task::Target;
use crate::{
    engines::moves::{MoveSearch, SearchBounds, SearchProgress},
    facts::Facts,
    model::Pair,
    runtime::{Control, Error},
    solver::{Effort, Route},
};

/// The searches that wait for their next step keep their tables in one part in this many of the memory.
const SHARE_FOR_WAITING: u64 = 4;

/// A search that goes on from what is known of `pair`, and from this `progress` or else the one that was saved.
pub fn resume_search(facts: &Facts, pair: Pair, progress: Option<SearchProgress>) -> Result<MoveSearch, Error> {
    let (known, (start, goal)) = (facts.pair(pair), pair.ends(&facts.board));
    let progress = progress.unwrap_or_else(|| serde_json::from_str(&known.moves.progress).unwrap_or_default());
    let mut search = MoveSearch::new(&facts.board, start, goal).resumed(progress);
    search.learn(SearchBounds { at_least: known.moves.at_least, best: known.solution().cloned() })?;
    Ok(search)
}

/// The searches of one run, and the effort that they have left.
pub(super) struct MoveSearches {
    /// For each start that lacks the fewest moves of some pair.
    pub routes: FxHashMap<Position, Route>,
    pub waiting: FxHashMap<Pair, WaitingSearch>,
    /// What those hold in all.
    pub bytes: u64,
    /// Shared by the starts that have no census to fall back on.
    pub effort: Effort,
    /// Whether another shard has the proofs.
    only_beams: bool,
}

pub(super) struct WaitingSearch {
    /// `Err` if there was no room for its tables, which are built again for its next step.
    pub search: Result<Box<MoveSearch>, SearchProgress>,
    /// `None` if no further step fits in memory.
    pub next_effort: Option<u64>,
    bytes: u64,
}

impl MoveSearches {
    pub fn new(control: &Control) -> Self {
        Self {
            routes: FxHashMap::default(),
            waiting: FxHashMap::default(),
            bytes: 0,
            effort: Effort::of_a_run(control),
            only_beams: control.shard() > 0,
        }
    }

    pub fn route(&self, vacant: Position) -> Route {
        self.routes.get(&vacant).copied().unwrap_or(Route::CENSUS_AT_ONCE)
    }

    pub fn leave_to_search(&mut self, vacant: Position) {
        self.routes.insert(vacant, Route::Search);
    }

    pub fn is_any_left_to_search(&self) -> bool {
        self.routes.values().any(|&route| route == Route::Search)
    }

    /// What the searches from `vacant` may still spend.
    pub fn account(&mut self, vacant: Position) -> &mut u64 {
        match self.routes.get_mut(&vacant) {
            Some(Route::Census { head_start }) => head_start,
            _ => &mut self.effort.0,
        }
    }

    /// The search of `target`, brought up to date: a reversal, or another process, may have found more.
    pub fn take(&mut self, facts: &Facts, target: &Target) -> Result<Box<MoveSearch>, Error> {
        let (pair, known) = (target.pair, facts.pair(target.pair));
        let waiting = self.waiting.remove(&pair).inspect(|waiting| self.bytes -= waiting.bytes);
        let mut search = match waiting.map(|waiting| waiting.search) {
            Some(Ok(search)) => search,
            other => {
                let search = resume_search(facts, pair, other.and_then(Result::err))?.named(&pair.name(&facts.board));
                Box::new(if self.only_beams { search.only_beams() } else { search })
            }
        };
        let is_shorter = known.bounds().at_most < search.bounds().at_most();
        search.learn(SearchBounds {
            at_least: known.moves.at_least,
            best: known.solution().filter(|_| is_shorter).cloned(),
        })?;
        search.set_target(target.max_moves.filter(|&most| known.bounds().at_most.is_none_or(|moves| moves > most)));
        Ok(search)
    }

    /// `saved` is the size of its progress in the facts.
    pub fn put_back(&mut self, pair: Pair, search: Box<MoveSearch>, saved: usize, memory: u64) {
        let (next_effort, has_room) = (search.next_effort(), self.bytes + search.bytes() <= memory / SHARE_FOR_WAITING);
        let bytes = saved as u64 + if has_room { search.bytes() } else { search.progress().bytes() };
        let search = if has_room { Ok(search) } else { Err(search.progress().clone()) };
        self.bytes += bytes;
        self.waiting.insert(pair, WaitingSearch { search, next_effort, bytes });
    }

    /// Leaves the memory to other work.
    pub fn drop_tables(&mut self) {
        for (pair, waiting) in std::mem::take(&mut self.waiting) {
            match waiting.search {
                Ok(search) => self.put_back(pair, search, 0, 0),
                Err(_) => drop(self.waiting.insert(pair, waiting)),
            }
        }
    }

    /// Lets go of the searches that have no more to do.
    pub fn keep_only(&mut self, open: &[Target]) {
        let open = rustc_hash::FxHashSet::from_iter(open.iter().map(|target| target.pair));
        self.waiting.retain(|pair, _| open.contains(pair));
        self.bytes = self.waiting.values().map(|waiting| waiting.bytes).sum();
    }
}
