//! Taking pieces of work, one after another or side by side, that other processes may want too.

use std::{sync::Mutex, thread};

use super::driver::Driver;
use crate::{
    runtime::{Event, Halt, lock, parallel::try_for_each},
    store::{POLL, Work},
};

/// How many pieces of work a process holds at once. Each keeps a file open, and a job must run with 64 of those.
pub(super) const MOST_CLAIMS: usize = 16;

/// The driver, for work that runs side by side. No engine may run while it is locked: a thread that waits for others
/// takes up their tasks, which may lock it again.
pub(super) type Shared<'d, 'a> = Mutex<&'d mut Driver<'a>>;

impl Driver<'_> {
    /// Does each item that is needed while holding its lock, in so many `lanes`. Items that another process holds come
    /// last: by then they are done, or this process waits and takes over whatever is left of them.
    pub(super) fn each_claimed<T: Sync>(
        &mut self,
        mut items: Vec<(Work, &T)>,
        lanes: usize,
        is_needed: &(dyn Fn(&Self, &T) -> bool + Sync),
        work: &(dyn Fn(&Shared, &T) -> Result<(), Halt> + Sync),
    ) -> Result<(), Halt> {
        let (board, control, shared, mut waited_for) = (self.board, self.control, Mutex::new(self), None);
        loop {
            let held = Mutex::new(Vec::new());
            try_for_each(items.len(), lanes.min(MOST_CLAIMS), |at| {
                let ((problem, item), mut driver) = (items[at], lock(&shared));
                if !is_needed(&driver, item) {
                    return Ok(());
                }
                control.check()?;
                let Some(_claim) = driver.ledger.try_lock(problem)? else {
                    lock(&held).push(items[at]);
                    return Ok(());
                };
                driver.ledger.refresh(control)?;
                let is_still_needed = is_needed(&driver, item);
                drop(driver);
                if is_still_needed {
                    work(&shared, item)?;
                }
                lock(&shared).report_progress();
                Ok::<(), Halt>(())
            })?;
            items = std::mem::take(&mut lock(&held));
            let Some(&(problem, _)) = items.first() else { return Ok(()) };
            if waited_for.replace(problem) != Some(problem) {
                let notice =
                    format!("waiting for another process, which is at work on the {}", problem.describe(board));
                control.report(Event::Notice(&notice));
            }
            thread::sleep(POLL);
        }
    }
}
