//! The searches for the fewest moves, which take a step at a time so that all pairs have bounds whenever the run stops.
//!
//! Their shares are of effort and not of time, so that the same command gives the same bounds on any machine.

use std::{collections::hash_map::Entry, sync::Mutex, thread};

use pegsol_core::Position;
use rustc_hash::FxHashMap;

use super::{claims::MOST_CLAIMS, driver::Driver, move_searches::resume_search, task::Target};
use crate::{
    engines::moves::{MINUTE, MoveSearch},
    facts::{Fact, MoveBounds, PairFacts},
    model::{Bounds, Limit, Pair, Verdict},
    runtime::{Control, Error, Event, Halt, lock, parallel::map_parallel},
    solver::Route,
    store::{Checkpoints, Lock, POLL, Work},
};

/// A pair that may yet lower the board's minimum gets this many times the effort of the others.
const MINIMUM_FIRST: u64 = 8;
/// Bounds that are further apart than this say little, so such a pair gets [`WIDE_FIRST`] times the effort.
const USEFUL_GAP: u32 = 3;
const WIDE_FIRST: u64 = 32;
/// After this much effort, a write to the disk is nothing beside it.
const WORTH_SAVING: u64 = MINUTE / 60;
/// Steps are taken together if none is more than this many times as dear as the cheapest, and each has room for the second
/// figure and so many bytes for each unit of its effort. So the threads play no part in the choice.
const TOGETHER: u64 = 4;
const ROOM_FOR_A_STEP: (u64, u64) = (64 << 20, 4);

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

/// The next step of a search.
struct Step {
    target: Target,
    /// What it is expected to take.
    effort: u64,
    /// That, lowered by its pair's urgency.
    price: u64,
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

    /// Always takes the cheapest next steps of any pairs, until no search has one that it can afford.
    pub(super) fn narrow_moves(&mut self, control: &Control) -> Result<(), Halt> {
        loop {
            let queue = self.queue(control)?;
            if queue.is_empty() {
                return Ok(self.ledger.save()?);
            }
            let mut claims = FxHashMap::default();
            let steps = self.choose_steps(queue, &mut claims)?;
            let is_waiting = steps.is_empty();
            if is_waiting {
                thread::sleep(POLL)
            } else {
                self.take_steps(&steps, control)?
            }
            drop(claims);
            if is_waiting || self.ledger.is_due() {
                self.ledger.save()?;
                self.ledger.refresh(self.control)?;
                self.report_progress();
            }
        }
    }

    /// Removes the proofs that other work has made needless, and notes why the pairs that are left open are so.
    pub(super) fn give_up_moves(&mut self) -> Result<(), Error> {
        for &Target { pair, .. } in
            self.plan.targets().filter(|it| self.ledger.has_scratch(Checkpoints::Proof(it.pair)))
        {
            if self.facts().pair(pair).bounds().proved().is_some()
                && self.ledger.try_lock(Work::Census(pair.vacant))?.is_some()
            {
                self.ledger.discard(Checkpoints::Proof(pair));
            }
        }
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

    /// The steps that can be afforded, the most pressing first.
    fn queue(&mut self, control: &Control) -> Result<Vec<Step>, Halt> {
        let open = self.to_search();
        self.moves.keep_only(&open);
        let minimum =
            self.plan.targets().filter_map(|it| self.facts().pair(it.pair).bounds().at_most).min().unwrap_or(0);
        let mut queue = Vec::new();
        for target in open {
            control.check()?;
            if self.moves.waiting.get(&target.pair).is_none_or(|waiting| waiting.search.is_ok()) {
                let search = self.moves.take(&self.ledger.facts, &target)?;
                self.put_back(target.pair, search, 0)?;
            }
            let effort = self.moves.waiting[&target.pair].next_effort;
            let effort = effort.filter(|effort| effort <= self.moves.account(target.pair.vacant));
            let urgency = urgency(self.facts().pair(target.pair).bounds(), minimum);
            queue.extend(effort.map(|effort| Step { target, effort, price: effort / urgency }));
        }
        queue.sort_unstable_by_key(|step| (step.price, step.target.pair));
        Ok(queue)
    }

    /// The first steps of `queue` that no other process is at, as many as go together. Their effort is set aside.
    fn choose_steps(&mut self, queue: Vec<Step>, claims: &mut FxHashMap<Position, Lock>) -> Result<Vec<Step>, Error> {
        let (memory, mut steps, mut room) =
            (self.control.memory().saturating_sub(self.moves.bytes), Vec::<Step>::new(), 0);
        for step in queue {
            let vacant = step.target.pair.vacant;
            room = step.effort.saturating_mul(ROOM_FOR_A_STEP.1).saturating_add(ROOM_FOR_A_STEP.0).max(room);
            if steps.first().is_some_and(|first| {
                step.price > first.price.saturating_mul(TOGETHER) || room > memory / (steps.len() as u64 + 1)
            }) || claims.len() == MOST_CLAIMS
            {
                break;
            }
            let Some(left) = self.moves.account(vacant).checked_sub(step.effort) else { continue };
            let work = if self.control.shard() > 0 { Work::Beams(self.control.shard()) } else { Work::Census(vacant) };
            if let Entry::Vacant(unclaimed) = claims.entry(vacant) {
                let Some(claim) = self.ledger.try_lock(work)? else { continue };
                unclaimed.insert(claim);
            }
            *self.moves.account(vacant) = left;
            steps.push(step);
        }
        Ok(steps)
    }

    /// Takes these steps side by side. One that does not fit in its share of the memory is then taken alone.
    fn take_steps(&mut self, steps: &[Step], control: &Control) -> Result<(), Halt> {
        let mut searches = Vec::new();
        for Step { target, effort, .. } in steps {
            let is_saved = *effort >= WORTH_SAVING && self.control.shard() == 0;
            let scratch = if is_saved { self.ledger.scratch(Checkpoints::Proof(target.pair))? } else { None };
            searches.push((Mutex::new(self.moves.take(&self.ledger.facts, target)?), scratch));
        }
        let whole = control.clone().with_memory(control.memory().saturating_sub(self.moves.bytes));
        let (lane, mut result) = (whole.for_a_lane(steps.len()), Ok(()));
        // The dearest begin first, so that all end at about the same time.
        let outcomes = map_parallel(&Vec::from_iter(searches.iter().rev()), |(search, scratch)| {
            let scratch = scratch.as_ref().map(|scratch| &*scratch.path);
            if steps.len() == 1 { lock(search).step(&whole, scratch) } else { lock(search).try_step(&lane, scratch) }
        });
        for ((step, (search, scratch)), outcome) in steps.iter().zip(searches).zip(outcomes.into_iter().rev()) {
            let mut search = search.into_inner().expect("a panic has been passed on");
            let is_too_large = matches!(outcome, Err(Halt::Limit(Limit::Memory)));
            let outcome =
                if is_too_large { search.step(&whole, scratch.as_ref().map(|it| &*it.path)) } else { outcome };
            // A step that was stopped counts for something, so that the search's note of that is saved.
            let (effort, account) = (*outcome.as_ref().unwrap_or(&1), self.moves.account(step.target.pair.vacant));
            *account = account.saturating_add(step.effort).saturating_sub(effort);
            self.put_back(step.target.pair, search, effort)?;
            result = result.and(outcome.map(drop));
        }
        result
    }

    /// Lets a search wait, after this much more `effort`.
    fn put_back(&mut self, pair: Pair, search: Box<MoveSearch>, effort: u64) -> Result<(), Error> {
        self.note_bounds(pair, &search, effort)?;
        self.moves.put_back(pair, search, self.ledger.facts.pair(pair).moves.progress.len(), self.control.memory());
        Ok(())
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
        facts::Facts,
        model::{Measure, Request, Scope},
        runtime::meter::peak_bytes,
        schedule::Plan,
        solver::{Effort, Solver},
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
