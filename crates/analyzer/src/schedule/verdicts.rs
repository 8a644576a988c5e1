//! The verdicts of a plan, in three stages of growing cost. No pair gets to a stage until all have had the one before.

use std::sync::Mutex;

use super::{
    claims::{MOST_CLAIMS, Shared},
    driver::Driver,
    turns::Turns,
};
use crate::{
    facts::{Fact, PairFacts},
    model::{Limit, Pair, Verdict},
    runtime::{
        Control, Event, Halt, limited, lock,
        parallel::{ALL, try_for_each},
    },
    store::{Checkpoints, Work},
};

/// What the steps of bounded length may need. With less, they would leave more to a census.
const LANE_MEMORY: u64 = 1 << 30;

/// How far a pair without a verdict has come.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tried {
    Cheap,
    Long,
}

impl Driver<'_> {
    /// Gives each undecided pair its cheap try, many at once. Pairs that others hold are passed over.
    ///
    /// A claim may end before its verdicts are saved. At worst, another process repeats a second of work.
    pub(super) fn quick_verdicts(&mut self) -> Result<(), Halt> {
        let claim = if self.ledger.journal().is_some() { MOST_CLAIMS } else { usize::MAX };
        for pairs in self.plan.undecided(self.facts()).chunks(claim) {
            let mut claimed = Vec::new();
            for &pair in pairs {
                claimed.extend(self.ledger.try_lock(Work::Verdict(pair))?.map(|lock| (pair, lock)));
            }
            self.ledger.refresh(self.control)?;
            claimed.retain(|&(pair, _)| self.facts().pair(pair).verdict.is_none());
            let (done, total) = self.plan.progress(self.facts());
            let shared = Mutex::new((&mut self.ledger, done));
            try_for_each(claimed.len(), ALL, |at| {
                let pair = claimed[at].0;
                let Some(verdict) = self.solver.try_cheap(pair.start(self.board), pair.goal, self.control)? else {
                    return Ok(());
                };
                let (ledger, done) = &mut *lock(&shared);
                ledger.learn(Fact::Pair(pair, verdict.into()))?;
                ledger.save_if_due()?;
                *done += 1;
                self.control.report(Event::Problems { done: *done, total });
                Ok::<(), Halt>(())
            })?;
            self.tried.extend(claimed.iter().map(|&(pair, _)| (pair, Tried::Cheap)));
        }
        Ok(self.ledger.save()?)
    }

    /// Settles the pairs that are left: side by side where the steps have a bound, and then one at a time.
    pub(super) fn hard_verdicts(&mut self, control: &Control) -> Result<(), Halt> {
        // A pair with a checkpoint has had its long try.
        let is_new = |driver: &Self, pair: &Pair| {
            driver.is_open(pair)
                && driver.tried.get(pair) != Some(&Tried::Long)
                && !driver.ledger.has_scratch(Checkpoints::Verdict(*pair))
        };
        let lanes = rayon::current_num_threads().min((control.memory() / LANE_MEMORY) as usize).clamp(1, MOST_CLAIMS);
        self.in_turns(control, lanes, &is_new, try_long)?;
        self.in_turns(control, 1, &Self::is_open, exhaust)
    }

    fn is_open(&self, pair: &Pair) -> bool {
        matches!(self.facts().pair(*pair), PairFacts { verdict: None, limit: None, .. })
    }

    fn in_turns(
        &mut self,
        control: &Control,
        most_lanes: usize,
        is_needed: &(dyn Fn(&Self, &Pair) -> bool + Sync),
        settle: fn(&Shared, Pair, &Control) -> Result<Option<Verdict>, Halt>,
    ) -> Result<(), Halt> {
        let mut turns = Turns::default();
        loop {
            let open = Vec::from_iter(self.plan.undecided(self.facts()).into_iter().filter(|it| is_needed(self, it)));
            if !turns.begin_round(open.len(), control) {
                return Ok(());
            }
            self.moves.drop_tables();
            let (pairs, lanes) = (open.iter().map(|it| (Work::Verdict(*it), it)).collect(), most_lanes.min(open.len()));
            self.each_claimed(pairs, lanes, is_needed, &|shared, &pair| {
                control.check()?;
                let verdict = limited(settle(shared, pair, &turns.next(lanes, &control.for_a_lane(lanes))))?;
                let driver = &mut **lock(shared);
                match verdict {
                    Ok(Some(verdict)) => driver.ledger.learn(Fact::Pair(pair, verdict.into()))?,
                    Err(limit @ Limit::Memory) => {
                        driver.give_up(Fact::Pair(pair, Verdict::Unknown(limit).into()), limit)?
                    }
                    _ => {}
                }
                Ok(driver.ledger.save()?)
            })?;
        }
    }
}

fn try_long(shared: &Shared, pair: Pair, turn: &Control) -> Result<Option<Verdict>, Halt> {
    let Driver { solver, board, control, .. } = **lock(shared);
    let (start, goal) = pair.ends(board);
    // The cheap try is not cut short by the turn.
    let is_untried = lock(shared).tried.insert(pair, Tried::Cheap).is_none();
    if is_untried && let Some(verdict) = solver.try_cheap(start, goal, &control.clone().with_memory(turn.memory()))? {
        return Ok(Some(verdict));
    }
    let scratch = lock(shared).ledger.scratch(Checkpoints::Windows(pair))?;
    solver
        .try_long(start, goal, turn, scratch.as_ref().map(|scratch| &*scratch.path))
        .inspect(|_| _ = lock(shared).tried.insert(pair, Tried::Long))
}

fn exhaust(shared: &Shared, pair: Pair, turn: &Control) -> Result<Option<Verdict>, Halt> {
    let Driver { solver, board, .. } = **lock(shared);
    let scratch = lock(shared).ledger.scratch(Checkpoints::Verdict(pair))?;
    solver.exhaust(pair.start(board), pair.goal, turn, scratch.as_ref().map(|scratch| &*scratch.path)).map(Some)
}
