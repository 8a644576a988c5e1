//! What a job will need, before it starts.

use std::fmt;

use bytesize::ByteSize;
use serde::Serialize;

use super::{folder::Ledger, plan::Plan};
use crate::{engines::census, runtime::Control, solver::counts_everything};

/// How many times its estimated time a census may take.
const TIME_MARGIN: f64 = 10.0;

/// Rough needs of the work that a job has left. As text, it is a few lines for people.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Always `pegsol-estimate`.
    pub format: &'static str,
    /// The version of this format.
    pub version: u32,
    /// Distinct pairs that pass the class test and have no verdict yet. A pair and its reversal count once.
    pub verdicts: usize,
    /// Distinct starts that need a census.
    pub censuses: usize,
    /// Whether the figures are for censuses that run only if no cheaper proof is found.
    pub worst_case: bool,
    /// Peak memory.
    pub memory_bytes: u64,
    /// The memory below which the largest census cannot run, even with a disk.
    pub least_memory_bytes: u64,
    /// The memory bound in force.
    pub memory_limit_bytes: u64,
    /// Peak scratch space, before compression.
    pub disk_bytes: u64,
    /// Wall-clock time.
    pub seconds: f64,
    /// The threads that `seconds` assumes.
    pub threads: usize,
}

impl Estimate {
    pub(super) fn new(plan: &Plan, ledger: &Ledger, control: &Control) -> Self {
        let facts = &ledger.facts;
        let open = || plan.tasks.iter().filter(|task| !task.is_done(facts));
        let certain: Vec<_> =
            open().filter(|task| counts_everything(control.engine()) || task.lacks_measures(facts)).collect();
        let censuses = certain.len();
        let tasks = if censuses > 0 { certain } else { open().collect() };
        let needs: Vec<_> = tasks.iter().map(|task| census::estimate(&task.question(facts).0)).collect();
        let most = |of: fn(&census::Needs) -> f64| needs.iter().map(of).fold(0.0, f64::max);
        let (tables, least) = (most(|needs| needs.tables), most(|needs| needs.least_memory) as u64);
        let (limit, threads) = (control.memory(), rayon::current_num_threads());
        // A census that may outlast a checkpoint interval writes out its tables even if they fit.
        let interval = control.save_every().as_secs_f64() * threads as f64;
        let saved = needs.iter().filter(|needs| ledger.folder.is_some() && needs.seconds * TIME_MARGIN > interval);
        let saved = saved.map(|needs| needs.tables).fold(0.0, f64::max) as u64;
        Self {
            format: "pegsol-estimate",
            version: 1,
            verdicts: plan.undecided(facts).len(),
            censuses,
            worst_case: censuses == 0 && !tasks.is_empty(),
            memory_bytes: (tables as u64).max(least).min(limit),
            least_memory_bytes: least,
            memory_limit_bytes: limit,
            disk_bytes: saved.max((tables - limit as f64) as u64),
            seconds: needs.iter().fold(0.0, |sum, needs| sum + needs.seconds) / threads as f64,
            threads,
        }
    }

    /// Whether the memory bound is enough for every census, with the disk taking the rest.
    pub fn fits(&self) -> bool {
        self.least_memory_bytes <= self.memory_limit_bytes
    }

    /// The figures in one sentence.
    pub(super) fn sentence(&self) -> String {
        let (memory, disk) = (size(self.memory_bytes), size(self.disk_bytes));
        format!("estimated needs: {memory} of memory, {disk} of disk and {}", self.time())
    }

    fn time(&self) -> String {
        const UNITS: [(f64, &str); 5] =
            [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];
        let time = match UNITS.into_iter().find(|&(unit, _)| self.seconds >= 2.0 * unit) {
            Some((unit, name)) if self.seconds / unit >= 1e6 => format!("over a million {name}"),
            Some((unit, name)) => format!("about {:.0} {name}", self.seconds / unit),
            None => "a second or so".to_owned(),
        };
        format!("{time} on {} thread{}", self.threads, if self.threads == 1 { "" } else { "s" })
    }
}

fn size(bytes: u64) -> String {
    format!("{}{}", if bytes == u64::MAX { "over " } else { "" }, ByteSize(bytes).display().iec())
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Verdicts left:     {}", self.verdicts)?;
        writeln!(f, "Censuses left:     {}", self.censuses)?;
        writeln!(f, "Estimated memory:  {} (the limit is {})", size(self.memory_bytes), size(self.memory_limit_bytes))?;
        writeln!(f, "Estimated disk:    {}, before compression", size(self.disk_bytes))?;
        write!(f, "Estimated time:    {}", self.time())?;
        if self.worst_case {
            write!(f, "\nThat is if every verdict needs a census. Most need far less.")?;
        } else if !self.fits() {
            write!(
                f,
                "\nThe largest census needs about {} of memory; raise the memory limit.",
                size(self.least_memory_bytes)
            )?;
        }
        Ok(())
    }
}
