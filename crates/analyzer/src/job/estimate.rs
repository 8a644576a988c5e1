//! What a job will need, before it starts.

use std::{fmt, path::Path};

use bytesize::ByteSize;
use serde::Serialize;

use super::workload::Workload;
use crate::{
    engines::census,
    facts::Facts,
    model::Limit,
    runtime::{Control, Error, free_disk},
    schedule::Plan,
};

/// The factor by which real time and memory may differ from the estimate, on boards like the classic ones.
const MARGIN: f64 = 3.0;
/// A run that is estimated to take longer than this, in seconds, says so first.
const WORTH_A_WARNING: f64 = 60.0;
/// Fewer units of work than this take less than that on any machine, so it need not be timed.
const WORTH_TIMING: f64 = 15e9;
/// Among ranks, each holds copies of others' chunks and waits for them. On the French census, that takes this many times the
/// memory of its own chunks, and this many times as long.
const MEMORY_AMONG_RANKS: f64 = 2.0;
const TIME_AMONG_RANKS: f64 = 1.25;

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
    /// Peak memory, of each rank.
    pub memory_bytes: u64,
    /// The memory below which the largest census cannot run, even with a disk.
    pub least_memory_bytes: u64,
    /// The memory bound in force.
    pub memory_limit_bytes: u64,
    /// Peak scratch space, before compression, of all ranks together.
    pub disk_bytes: u64,
    /// Wall-clock time.
    pub seconds: f64,
    /// The threads that `seconds` assumes, in each rank.
    pub threads: usize,
    /// The ranks that share each census. The time of their network is left out.
    pub ranks: usize,
    /// The least and the most that `seconds` is likely to be.
    pub seconds_range: [f64; 2],
    /// The same for `memory_bytes`.
    pub memory_range_bytes: [u64; 2],
    /// The free space where scratch files would go, unless that place cannot be used.
    pub free_disk_bytes: Option<u64>,
    /// What stopped the estimate before it had looked at every start. Its figures are then no guide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<Limit>,
}

impl Estimate {
    /// Converts `workload` to this machine, which it times.
    pub(super) fn new(workload: &Workload, folder: Option<&Path>, control: &Control) -> Result<Self, Error> {
        let (total, limit, threads) = (workload.total(), control.memory(), rayon::current_num_threads());
        let cores = std::thread::available_parallelism().map_or(threads, |cores| threads.min(cores.get()));
        let ranks = control.rank_count();
        let [time_share, memory_share] =
            [TIME_AMONG_RANKS, MEMORY_AMONG_RANKS].map(|extra| if ranks > 1 { extra / ranks as f64 } else { 1.0 });
        let work_per_second = census::speed()? * cores as f64 / time_share;
        let (seconds, memory) = (total.work / work_per_second, total.least_memory + total.tables * memory_share);
        // A census that may outlast a checkpoint interval writes out its tables even if they fit.
        let is_saved = |needs: &&census::Needs| {
            folder.is_some() && needs.work / work_per_second * MARGIN > control.save_every().as_secs_f64()
        };
        let saved = workload.needs.iter().filter(is_saved).map(|needs| needs.tables).fold(0.0, f64::max);
        let worst_case = workload.censuses == 0 && !workload.needs.is_empty();
        let lowest = if worst_case || total.is_upper_bound { 0.0 } else { 1.0 / MARGIN };
        Ok(Self {
            format: "pegsol-estimate",
            version: 1,
            verdicts: workload.verdicts,
            censuses: workload.censuses,
            worst_case,
            memory_bytes: (memory as u64).min(limit),
            least_memory_bytes: total.least_memory as u64,
            memory_limit_bytes: limit,
            disk_bytes: saved.max((memory - limit as f64) / memory_share).min(total.tables) as u64,
            seconds,
            threads,
            ranks,
            seconds_range: [lowest, MARGIN].map(|factor| seconds * factor),
            memory_range_bytes: [lowest, MARGIN].map(|factor| ((memory * factor) as u64).min(limit)),
            free_disk_bytes: free_disk(folder, control).ok(),
            limit: workload.limit,
        })
    }

    /// The figures in one sentence, if the plan's measures will take long.
    pub(super) fn warning(
        plan: &Plan,
        facts: &Facts,
        folder: Option<&Path>,
        control: &Control,
    ) -> Result<Option<String>, Error> {
        let workload = Workload::new(plan, facts, 0, control)?;
        if workload.censuses == 0 || workload.limit.is_some() || workload.total().work < WORTH_TIMING {
            return Ok(None);
        }
        let estimate = Self::new(&workload, folder, control)?;
        let (memory, disk, time) = (size(estimate.memory_bytes), size(estimate.disk_bytes), estimate.time());
        let shortage = estimate.free_disk_if_short().map(|free| format!("; only {} of disk is free", size(free)));
        let sentence =
            format!("estimated needs: {memory} of memory, {disk} of disk and {time}{}", shortage.unwrap_or_default());
        Ok((estimate.seconds > WORTH_A_WARNING).then_some(sentence))
    }

    /// Whether the memory bound is enough for every census, with the disk taking the rest.
    pub fn fits(&self) -> bool {
        self.least_memory_bytes <= self.memory_limit_bytes
    }

    fn free_disk_if_short(&self) -> Option<u64> {
        Some(self.free_disk_bytes.unwrap_or(0)).filter(|&free| free < self.disk_bytes)
    }

    fn time(&self) -> String {
        let ranks = if self.ranks > 1 { format!("{} ranks of ", self.ranks) } else { String::new() };
        let threads = format!("on {ranks}{} thread{}", self.threads, if self.threads == 1 { "" } else { "s" });
        let [least, most] = self.seconds_range;
        match self.seconds {
            _ if most < 2.0 => format!("a second or so {threads}"),
            seconds if seconds > AGES => format!("over a million years {threads}"),
            seconds if least == 0.0 => format!("up to about {} {threads}", duration(seconds)),
            seconds => format!("about {} {threads} ({} to {})", duration(seconds), duration(least), duration(most)),
        }
    }
}

const MORE_DISK: &str = "use a larger disk or more nodes, or ask for less";
const YEAR: f64 = 31_557_600.0;
const AGES: f64 = 1e6 * YEAR;

fn duration(seconds: f64) -> String {
    const UNITS: [(f64, &str); 5] =
        [(YEAR, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];
    match UNITS.into_iter().find(|&(unit, _)| seconds >= 2.0 * unit) {
        Some((unit, name)) => format!("{:.0} {name}", seconds / unit),
        None => format!("{seconds:.1} seconds"),
    }
}

fn size(bytes: u64) -> String {
    format!("{}{}", if bytes == u64::MAX { "over " } else { "" }, ByteSize(bytes).display().iec())
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Verdicts left:     {}", self.verdicts)?;
        write!(f, "Censuses left:     {}", self.censuses)?;
        if self.limit.is_some() {
            return write!(f, "\nThe estimate was stopped before it had looked at every start.");
        }
        let ([least, most], limit) = (self.memory_range_bytes.map(size), size(self.memory_limit_bytes));
        let (memory, each) = (size(self.memory_bytes), if self.ranks > 1 { " for each rank" } else { "" });
        writeln!(f, "\nEstimated memory:  {memory}{each} ({least} to {most}; the limit is {limit})")?;
        let free = self
            .free_disk_bytes
            .map_or("its folder cannot be used".to_owned(), |free| format!("{} is free", size(free)));
        writeln!(f, "Estimated disk:    {}, before compression ({free})", size(self.disk_bytes))?;
        write!(f, "Estimated time:    {}", self.time())?;
        if self.worst_case {
            write!(f, "\nThat is if every verdict needs a census. Most need far less.")
        } else if self.disk_bytes as f64 > census::BEYOND_ANY_MACHINE {
            write!(f, "\nNo machine has that much; ask for less.")
        } else {
            let memory = size(self.least_memory_bytes);
            match (self.free_disk_if_short().is_some(), self.fits()) {
                (true, true) => write!(f, "\nThat is more disk than is free; {MORE_DISK}."),
                (true, false) => {
                    write!(f, "\nThat is more disk than is free; {MORE_DISK}. It also needs {memory} of memory.")
                }
                (false, false) => {
                    write!(f, "\nThe largest census needs about {memory} of memory; raise the memory limit.")
                }
                (false, true) => Ok(()),
            }
        }
    }
}
