//! The searches for the fewest moves, which take a step at a time so that all pairs have bounds whenever the run stops.
//!
//! Their shares are of effort and not of time, so that the same command gives the same bounds on any machine.

use std::thread;

use pegsol_core::Position;
use rustc_hash::FxHashMap;

use super::{driver::Driver, task::Target};
use crate::{
    engines::moves::{MINUTE, MoveSearch, SearchBounds, SearchProgress},
    facts::{Fact, Facts, MoveBounds, PairFacts},
    model::{Bounds, Limit, Pair, Verdict},
    runtime::{Control, Error, Event, Halt},
    solver::{Effort, Route},
    store::{POLL, Work},
};

/// A pair that may yet lower the board's minimum gets this many times the effort of the others.
const MINIMUM_FIRST: u64 = 8;
/// Bounds that are further apart than this say little, so such a pair gets [`WIDE_FIRST`] times the effort.
const USEFUL_GAP: u32 = 3;
const WIDE_FIRST: u64 = 32;
/// After this much effort, a write to the disk is nothing beside it.
const WORTH_SAVING: u64 = MINUTE / 60;
/// The searches that wait for their next step keep their tables in one part in this many of the memory.
const SHARE_FOR_WAITING: u64 = 4;

/// How many times the usual effort a pair gets, when the best solution of any pair has `minimum` moves.
fn urgency(bounds: Bounds, minimum: u32) -> u64 {
    if bounds.at_most.is_none_or(|at_most| at_most > bounds.at_least.saturating_add(USEFUL_GAP)) {
        WIDE_FIRST
    } else if bounds.at_least < minimum {
        MINIMUM_FIRST
    } else {
        1
    }
}

/// A search that goes on from what is known of `pair`, and from this `progress` or else the one that was saved.
fn resume_search(facts: &Facts, pair: Pair, progress: Option<SearchProgress>) -> Result<MoveSearch, Error> {
    let (known, (start, goal)) = (facts.pair(pair), pair.ends(&facts.board));
    let progress = progress.unwrap_or_else(|| serde_json::from_str(&known.moves.progress).unwrap_or_default());
    let mut search = MoveSearch::new(&facts.board, start, goal).resumed(progress);
    search.learn(SearchBounds { at_least: known.moves.at_least, best: known.solution().cloned() })?;
    Ok(search)
}

/// The searches of one run, and the effort that they have left.
pub(super) struct MoveSearches {
    /// For each start that lacks the fewest moves of some pair.
    routes: FxHashMap<Position, Route>,
    waiting: FxHashMap<Pair, WaitingSearch>,
    /// What those hold in all.
    bytes: u64,
    /// Shared by the starts that have no census to fall back on.
    effort: Effort,
}

struct WaitingSearch {
    /// `Err` if there was no room for its tables, which are built again for its next step.
    search: Result<Box<MoveSearch>, SearchProgress>,
    /// `None` if no further step fits in memory.
    next_effort: Option<u64>,
    bytes: u64,
}

impl MoveSearches {
    pub fn new(control: &Control) -> Self {
        Self {
            routes: FxHashMap::default(),
            waiting: FxHashMap::default(),
            bytes: 0,
            effort: Effort::of_a_run(control),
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

    fn allows(&self, vacant: Position, step: u64) -> bool {
        match self.route(vacant) {
            Route::Census { head_start } => Effort(head_start).allows(step),
            Route::Search => self.effort.allows(step),
        }
    }

    fn spend(&mut self, vacant: Position, effort: u64) {
        match self.routes.get_mut(&vacant) {
            Some(Route::Census { head_start }) => *head_start = head_start.saturating_sub(effort),
            _ => self.effort.spend(effort),
        }
    }

    /// The search of `target`, brought up to date: a reversal, or another process, may have found more.
    fn take(&mut self, facts: &Facts, target: &Target) -> Result<Box<MoveSearch>, Error> {
        let (pair, known) = (target.pair, facts.pair(target.pair));
        let waiting = self.waiting.remove(&pair).inspect(|waiting| self.bytes -= waiting.bytes);
        let mut search = match waiting.map(|waiting| waiting.search) {
            Some(Ok(search)) => search,
            other => Box::new(resume_search(facts, pair, other.and_then(Result::err))?.named(&pair.name(&facts.board))),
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
    fn put_back(&mut self, pair: Pair, search: Box<MoveSearch>, saved: usize, memory: u64) {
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
    fn keep_only(&mut self, open: &[Target]) {
        let open = rustc_hash::FxHashSet::from_iter(open.iter().map(|target| target.pair));
        self.waiting.retain(|pair, _| open.contains(pair));
        self.bytes = self.waiting.values().map(|waiting| waiting.bytes).sum();
    }
}

impl Driver<'_> {
    /// Chooses a route for each start that lacks the fewest moves of some pair.
    pub(super) fn choose_routes(&mut self) -> Result<(), Halt> {
        let facts = &self.ledger.facts;
        for task in self.plan.tasks.iter().filter(|task| task.lacks_moves(facts)) {
            self.control.check()?;
            let [with, without] =
                [task, &task.without_moves()].map(|it| self.ledger.has_scratch(it.checkpoints(facts)));
            let choose = || Route::choose(&task.question(facts), self.control);
            self.moves.routes.insert(task.vacant, Route::resumed(with, without).unwrap_or_else(choose));
        }
        Ok(())
    }

    /// Gives each pair without a verdict the lower bound that needs no search. It may yet have the board's minimum.
    pub(super) fn bound_undecided_pairs(&mut self) -> Result<(), Halt> {
        for Target { pair, .. } in self.to_bound(|_, known| known.verdict.is_none()) {
            self.control.check()?;
            self.note_bounds(pair, &resume_search(self.facts(), pair, None)?, 0)?;
        }
        Ok(())
    }

    /// Always takes the cheapest next step of any pair, until no search has one that it can afford.
    pub(super) fn narrow_moves(&mut self, control: &Control) -> Result<(), Halt> {
        loop {
            let queue = self.queue(control)?;
            if queue.is_empty() {
                return Ok(self.ledger.save()?);
            }
            let claim = |&it: &Target| Ok(self.ledger.try_lock(Work::Census(it.pair.vacant))?.map(|lock| (it, lock)));
            let claimed = queue.iter().map(claim).find_map(Result::<_, Error>::transpose).transpose()?;
            let is_waiting = claimed.is_none();
            match claimed {
                Some((target, _lock)) => self.advance(&target, Some(control))?,
                None => thread::sleep(POLL),
            }
            if is_waiting || self.ledger.is_due() {
                self.ledger.save()?;
                self.ledger.refresh(self.control)?;
                self.report_progress();
            }
        }
    }

    /// Notes why the pairs that the searches have left open are so.
    pub(super) fn give_up_moves(&mut self) -> Result<(), Error> {
        for Target { pair, .. } in self.to_search() {
            let fits = self.moves.waiting.get(&pair).is_none_or(|waiting| waiting.next_effort.is_some());
            if !fits {
                let notice = "the next step towards the fewest moves does not fit in the memory limit";
                self.control.report(Event::Notice(&format!("{}: {notice}", pair.name(self.board))));
            }
            let limit = if fits { Limit::Time } else { Limit::Memory };
            self.give_up(Fact::Pair(pair, Verdict::Unknown(limit).into()), limit)?;
        }
        Ok(())
    }

    /// Without a limit on the moves, a search starts from a solution.
    fn to_search(&self) -> Vec<Target> {
        self.to_bound(|target, known| known.verdict.is_some() || target.max_moves.is_some())
    }

    /// The targets whose moves are open and are not left to a census alone, if they are also `chosen`.
    fn to_bound(&self, chosen: fn(&Target, &PairFacts) -> bool) -> Vec<Target> {
        let is_open =
            |it: &&Target| self.moves.route(it.pair.vacant) != Route::CENSUS_AT_ONCE && it.lacks_moves(self.facts());
        self.plan.targets().filter(is_open).filter(|it| chosen(it, self.facts().pair(it.pair))).copied().collect()
    }

    /// The targets that can afford their next step, the most pressing first.
    fn queue(&mut self, control: &Control) -> Result<Vec<Target>, Halt> {
        let open = self.to_search();
        self.moves.keep_only(&open);
        let minimum =
            self.plan.targets().filter_map(|it| self.facts().pair(it.pair).bounds().at_most).min().unwrap_or(0);
        let mut queue = Vec::new();
        for target in open {
            control.check()?;
            if self.moves.waiting.get(&target.pair).is_none_or(|waiting| waiting.search.is_ok()) {
                self.advance(&target, None)?;
            }
            let step =
                self.moves.waiting[&target.pair].next_effort.filter(|&it| self.moves.allows(target.pair.vacant, it));
            queue.extend(step.map(|step| (step / urgency(self.facts().pair(target.pair).bounds(), minimum), target)));
        }
        queue.sort_unstable_by_key(|&(price, target)| (price, target.pair));
        Ok(queue.into_iter().map(|(_, target)| target).collect())
    }

    /// Brings a search up to date and, with a control for it, takes its next step.
    fn advance(&mut self, target: &Target, step: Option<&Control>) -> Result<(), Halt> {
        let (pair, memory) = (target.pair, self.control.memory());
        let mut search = self.moves.take(&self.ledger.facts, target)?;
        let is_allowed = search.next_effort().is_some_and(|next| self.moves.allows(pair.vacant, next));
        let control =
            step.filter(|_| is_allowed).map(|it| it.clone().with_memory(memory.saturating_sub(self.moves.bytes)));
        let outcome = control.map_or(Ok(0), |control| search.step(&control));
        let effort = *outcome.as_ref().unwrap_or(&0);
        self.moves.spend(pair.vacant, effort);
        self.note_bounds(pair, &search, effort)?;
        self.moves.put_back(pair, search, self.ledger.facts.pair(pair).moves.progress.len(), memory);
        outcome.map(drop)
    }

    /// Makes a fact of where a pair's search stands after this much more `effort`, if that is news.
    fn note_bounds(&mut self, pair: Pair, search: &MoveSearch, effort: u64) -> Result<(), Error> {
        let (found, known) = (search.bounds(), &self.facts().pair(pair).moves);
        if effort == 0 && found.at_least <= known.at_least {
            return Ok(());
        }
        let mut moves =
            MoveBounds { effort: known.effort.saturating_add(effort), ..MoveBounds::at_least(found.at_least) };
        if moves.effort >= WORTH_SAVING && found.proved().is_none() {
            moves.progress = serde_json::to_string(search.progress()).unwrap_or_default();
        }
        let verdict = found.best.clone().map(Verdict::Solvable);
        self.ledger.learn(Fact::Pair(pair, PairFacts { verdict, moves, ..PairFacts::default() }))
    }
}

#[cfg(test)]
mod tests {
    use pegsol_core::{Board, Grid};

    use super::*;
    use crate::{
        model::{Measure, Request, Scope},
        runtime::meter::peak_bytes,
        schedule::Plan,
        solver::Solver,
        store::{Asked, Ledger},
    };

    /// The bounds of some sixty pairs after the same effort, and the most bytes that were held for them.
    fn bounds_within(memory: u64) -> (Vec<Bounds>, u64) {
        let board = Board::new("lopsided", Grid::Square, (1..54).map(|cell| (cell / 8, cell % 8))).unwrap();
        let starts = board.holes().take(12).map(Position::from).collect();
        let request = Request::new(board.clone()).starts(starts).measures(Measure::Shortest.into());
        let (solver, plan, control) =
            (Solver::new(&board), Plan::new(&request), Control::default().with_memory(memory));
        let ledger = Ledger::new(Facts::new(&board), Asked::Job(Scope::new(request)), None).unwrap();
        peak_bytes(2, || {
            let mut driver = Driver::new(&solver, ledger, &plan, &control);
            driver.moves.effort = Effort(MINUTE / 100);
            plan.tasks.iter().for_each(|task| driver.moves.leave_to_search(task.vacant));
            driver.quick_verdicts().and_then(|()| driver.narrow_moves(&control)).unwrap();
            plan.targets().map(|target| driver.facts().pair(target.pair).bounds()).collect()
        })
    }

    #[test]
    fn the_searches_of_many_pairs_keep_within_the_memory_bound() {
        const BOUND: u64 = 6 << 20;
        let [(ample, unbounded), (starved, peak)] = [1 << 30, BOUND].map(bounds_within);
        assert!(peak < BOUND && unbounded > BOUND, "{peak} bytes, and {unbounded} without the bound");
        let improved = |all: &[Bounds]| all.iter().filter(|it| it.at_most < Some(it.at_least + 10)).count();
        assert!(improved(&starved) >= improved(&ample).max(2) / 2, "{starved:?}, and {ample:?} without the bound");
    }
}
