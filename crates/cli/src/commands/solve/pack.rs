//! Solving a level pack. A bad level is reported, and the rest still run.
//!
//! Without a time limit, each level is solved in full and printed. With one, every level first gets a cheap try, and
//! from the first that this does not finish, the results wait until the unfinished ones have had their turns.

use std::{
    ops::ControlFlow,
    time::{Duration, Instant},
};

use anyhow::Result;
use pegsol_analyzer::{Control, SolveFolder};

use super::{
    Args,
    outcome::{FORMAT, Outcome},
    printer::{Layout, Printed, Printer},
    turns::{LEAST_TURN, take_turns, wants_time},
    workers::PackWorkers,
};
use crate::{
    args::{
        flags::Work,
        setup::Head,
        source::{Entries, Entry},
    },
    exit::Exit,
    signals,
    terminal::output::Pipe,
};

/// How many levels are looked at to size the column of names.
const PREVIEW: usize = 100;
/// For this long after the time limit, levels are still read, so that their rows say what they are.
const GRACE: Duration = Duration::from_millis(300);
/// Levels that wait may fill a quarter of the memory, and each takes about this many bytes at most.
const BYTES_PER_WAITING_LEVEL: u64 = 2048;

enum Level {
    Finished(Printed),
    Unfinished(Box<Outcome>),
}

pub fn run(args: &Args, label: &str, mut entries: Entries<'_>, work: &Work, folder: &SolveFolder) -> Result<Exit> {
    let total = entries.len();
    let preview: Vec<_> = entries.by_ref().take(PREVIEW).collect();
    let layout = Layout::new(args, total, &preview)?;
    let workers = PackWorkers::new(total, &work.control)?;
    let mut queue = Queue {
        layout: &layout,
        work,
        folder,
        printer: Printer::new(&layout, label, work, total),
        waiting: Vec::new(),
    };
    let last_read = work.control.time_left().and_then(|left| Instant::now().checked_add(left + GRACE));
    let mut ended = Ok(Pipe::Open);
    workers.run(
        preview.into_iter().chain(entries.take_while(|_| last_read.is_none_or(|last| Instant::now() < last))),
        |entry| first_try(args, &workers, &layout, (folder, &work.control), entry),
        |level| {
            ended = level.and_then(|level| queue.push(level));
            if matches!(ended, Ok(Pipe::Open)) && !signals::stopping() {
                return ControlFlow::Continue(());
            }
            signals::stop();
            ControlFlow::Break(())
        },
    );
    if ended? == Pipe::Closed || queue.flush(1.0)? == Pipe::Closed {
        return Ok(queue.printer.exit());
    }
    if !signals::stopping() {
        queue.printer.run_out_of_time()?;
    }
    queue.printer.summarize()?;
    Ok(if signals::stopping() { Exit::Interrupted } else { queue.printer.exit() })
}

fn first_try(
    args: &Args,
    workers: &PackWorkers,
    layout: &Layout,
    (folder, control): (&SolveFolder, &Control),
    entry: Entry,
) -> Result<Level> {
    let cheaply = control.time_left().is_some();
    let (number, name) = (entry.number, entry.name.clone());
    let outcome = args.start.puzzle(entry, &args.goal).and_then(|puzzle| {
        let problem = args.problem(&puzzle).brisk(true);
        let solved = workers.solve(&puzzle.start.board, cheaply.then_some(LEAST_TURN), |solver, control| {
            let known = folder.recall(solver, &problem)?;
            if cheaply { folder.resume_cheaply(solver, known, control) } else { folder.resume(solver, known, control) }
        })?;
        Ok(args.outcome(puzzle, solved, Some(number), control))
    });
    match outcome {
        Ok(outcome) if cheaply && wants_time(&outcome.solved) => Ok(Level::Unfinished(outcome.into())),
        Ok(outcome) => layout.solved(outcome).map(Level::Finished),
        Err(error) => layout.failed(Head::failed(FORMAT, number, name, &error)).map(Level::Finished),
    }
}

/// Levels on their way to the printer, in order.
struct Queue<'a> {
    layout: &'a Layout,
    work: &'a Work,
    folder: &'a SolveFolder,
    printer: Printer<'a>,
    /// Empty, or an unfinished level and all that came after it.
    waiting: Vec<Level>,
}

impl Queue<'_> {
    fn push(&mut self, level: Level) -> Result<Pipe> {
        match level {
            Level::Finished(printed) if self.waiting.is_empty() => return self.printer.print(printed),
            level => self.waiting.push(level),
        }
        if (self.waiting.len() as u64) * BYTES_PER_WAITING_LEVEL < self.work.control.memory() / 4 {
            return Ok(Pipe::Open);
        }
        // The levels that are yet to come keep their share of the time, and as much again.
        self.flush(0.5 * self.waiting.len() as f64 / self.printer.left() as f64)
    }

    /// Gives the unfinished levels this share of the time that is left, and prints all that wait.
    fn flush(&mut self, share: f64) -> Result<Pipe> {
        let time = self.work.control.time_left().unwrap_or_default().mul_f64(share);
        let unfinished = self.waiting.iter_mut().filter_map(|level| match level {
            Level::Unfinished(outcome) => Some(&mut **outcome),
            Level::Finished(_) => None,
        });
        take_turns(unfinished.collect(), self.folder, &self.work.control.clone().with_time_limit(time))?;
        for level in self.waiting.drain(..) {
            let printed = match level {
                Level::Finished(printed) => printed,
                Level::Unfinished(outcome) => self.layout.solved(*outcome)?,
            };
            if self.printer.print(printed)? == Pipe::Closed {
                return Ok(Pipe::Closed);
            }
        }
        Ok(Pipe::Open)
    }
}
